package analysis

import (
	"slices"

	"github.com/specloom/specloom/internal/smt"
)

const (
	leadsPerPart = 6
	triesPerPart = 60
)

// followLeads tries for each open target by one step, from where a scenario is known to fire.
func (s *scout) followLeads() {
	for _, t := range s.openTargets() {
		if s.awaited(t) {
			s.stepsInto(t.formula, func(n *node) bool {
				return !t.open() || t.scenario != nil && s.insist(n, t.scenario, map[int]int{}) != nil
			})
			s.share(t)
		}
	}
}

// share tries the open scenarios where one has just been made to fire. What was hard for one is often hard for several.
func (s *scout) share(t *target) {
	if t.run != nil && t.run.parent != nil {
		s.tryFrom([]*node{t.run.parent})
	}
}

// leads returns states in which some condition of the target can hold. Each is one step
// from where a scenario is known to fire, on an action that is solved for. Random actions seldom
// put a field into a narrow range, and fewer still do in the one scenario of hundreds that sets it.
func (s *scout) leads(t *target) (leads []*node) {
	for _, part := range smt.IndependentParts(t.formula) {
		// The plain search has been through the values of enums.
		if slices.ContainsFunc(part.Vars(), func(v *smt.Term) bool { return v.EnumSize() == 0 }) {
			enough := len(leads) + leadsPerPart
			s.stepsInto(part, func(n *node) bool {
				leads = append(leads, n)
				return len(leads) == enough
			})
		}
	}
	return leads
}

// stepsInto takes steps after which some action satisfies the formula, until enough returns true for one.
func (s *scout) stepsInto(formula *smt.Term, enough func(*node) bool) {
	graph, tries := s.Graph(), 0
	if !graph.readsState(formula) {
		return
	}
	unchanged := graph.unchanged.Apply(formula)
	for m, steps := range graph.movesInto(formula) {
		after := graph.after(m, formula)
		if after.ID() == unchanged.ID() || after.Bounds().Empty() {
			continue
		}
		for _, sc := range steps {
			run := s.byScenario[sc.Index].run
			if run == nil || after.Bounds().Excludes(sc.Guard.Bounds()) {
				continue
			}
			if tries++; tries > triesPerPart {
				return
			}
			if s.footholds[run.parent] == nil {
				s.footholds[run.parent] = s.at(run.parent)
			}
			at := s.footholds[run.parent]
			found := smt.Presolve(smt.And(at.Apply(after), at.Apply(sc.Guard)))
			if next := s.fireOn(found, run.parent, sc); next != nil && enough(next) {
				return
			}
		}
	}
}
