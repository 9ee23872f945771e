package analysis

import (
	"math/rand/v2"
	"slices"

	"github.com/specloom/specloom/internal/system"
)

const (
	aimStarts   = 256 // states to set out from
	aimPatience = 40
)

// aim searches for each open scenario from the states in which the fewest of its predicates fail.
// A guard with several conditions is then met one condition at a time.
func (s *scout) aim() {
	for _, t := range s.openTargets() {
		if t.scenario != nil && s.awaited(t) {
			s.apart().aimAt(t.scenario, s.starts(s.leads(t)), aimPatience)
			s.share(t)
		}
	}
}

// starts returns the states to set out from: the leads, and the first and the latest that the scout has queued.
func (s *scout) starts(leads []*node) []*node {
	first := min(len(s.queue), aimStarts*3/4)
	return slices.Concat(leads, s.queue[:first], s.queue[max(first, len(s.queue)-aimStarts/4):])
}

// apart returns a scout with dice of its own, so that one search does not depend on which others ran.
func (s *scout) apart() *scout {
	own := *s
	own.random = rand.New(rand.NewPCG(3, 4))
	own.actions, own.refusals = s.actions.newPool(own.random), map[int]int{}
	return &own
}

// aimAt reports whether it made the scenario fire.
func (s *scout) aimAt(sc *system.Scenario, starts []*node, patience int) bool {
	return s.bestFirst(starts, 1000, patience, func(n *node) (float64, bool) {
		failing := 0
		for _, l := range sc.Literals {
			if holds, _ := l.Holds(system.Input{State: n.state, Action: s.actions.example(sc).value}); !holds {
				failing++
			}
		}
		// A step costs a little, so that runs stay short.
		return float64(4*failing + n.depth), s.fires(n, sc)
	})
}

// fires tries a scenario in a state, unless the state alone rules it out.
func (s *scout) fires(n *node, sc *system.Scenario) bool {
	for _, l := range sc.Literals {
		if !s.onState[l.Predicate.Index] {
			continue
		}
		if holds, _ := l.Holds(system.Input{State: n.state, Action: s.actions.any}); !holds {
			return false
		}
	}
	return s.insist(n, sc, s.refusals) != nil
}
