package analysis

import (
	"slices"

	"github.com/specloom/specloom/internal/smt"
)

const (
	maxClimbFailures = 50
	climbPatience    = 150
)

// climb searches for each open target by how far the numbers in a state are from it. That finds runs
// of thousands of steps, where each turn of a loop brings a counter nearer.
func (s *scout) climb() {
	failures := 0
	// A target that was out of reach may be near the end of a run that was found after it.
	for again := true; again && s.busy(); {
		again = false
		s.pursueLongRuns()
		for _, t := range s.openTargets() {
			if !s.awaited(t) || failures > maxClimbFailures {
				continue
			}
			if s.climbFor(t) {
				again = s.pursueLongRuns() && failures > 0 || again
			} else {
				failures++
			}
		}
	}
}

func (s *scout) climbFor(t *target) bool {
	starts := s.starts(s.leads(t))
	// Mostly the numbers are the hard part. But the nearest numbers may be where the enums can never be right.
	for _, wrongCost := range []float64{0.25, 1e9} {
		for _, summit := range s.summits(t) {
			if s.apart().climbTo(t, starts, summit, wrongCost) {
				return true
			}
		}
	}
	return false
}

// summits returns sets of states in which the target can be hit. Each fixes one action, which
// is best chosen to suit what is proved of all states, such as that some field stays zero.
func (s *scout) summits(t *target) []*smt.Term {
	if t.scenario == nil {
		return []*smt.Term{t.formula}
	}
	summits := []*smt.Term{smt.Not(s.denial(t))}
	if found := smt.Presolve(smt.And(t.formula, smt.And(s.facts...))); found.Status == smt.Sat {
		if fitted := s.System.At(nil, s.actionIn(found.Model)).Apply(t.formula); fitted.ID() != summits[0].ID() {
			summits = slices.Insert(summits, 0, fitted)
		}
	}
	return summits
}

func (s *scout) climbTo(t *target, starts []*node, summit *smt.Term, wrongCost float64) bool {
	rounds := 6000
	if s.effort == Deep {
		rounds = 100_000
	}
	var last *node
	arrivals := 0
	arrived := s.bestFirst(starts, rounds, climbPatience, func(n *node) (float64, bool) {
		last = n
		miss, wrong := summit.Bounds().Distance(s.at(n).Eval)
		distance := miss + wrongCost*float64(wrong)
		// That is worth asking the solver for an action, unless it has proved to be no sign of one.
		if distance == 0 && t.scenario != nil && arrivals < climbPatience {
			arrivals++
			delete(s.refusals, t.scenario.Index)
		}
		return distance, !t.open() || t.scenario != nil && s.fires(n, t.scenario)
	})
	if arrived {
		s.tryFrom([]*node{last})
	}
	return arrived
}

// pursueLongRuns goes on from the ends of the longest runs, and reports whether any was new.
func (s *scout) pursueLongRuns() (anyNew bool) {
	for _, end := range s.longRunEnds() {
		if !s.pursued[end] {
			s.pursued[end], anyNew = true, true
			s.meet(end)
		}
	}
	s.expand()
	return anyNew
}
