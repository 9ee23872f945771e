package evidence

import (
	"iter"
	"slices"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A guardIndex finds the scenarios that may apply to an input of which only a part is known.
type guardIndex struct {
	scenarios []*system.Scenario
	guards    *smt.Index
	places    map[smt.ID][]int // among the scenarios, of those with each guard
}

func newGuardIndex(scenarios []*system.Scenario) guardIndex {
	var guards []*smt.Term
	places := make(map[smt.ID][]int, len(scenarios))
	for i, sc := range scenarios {
		if places[sc.Guard.ID()] == nil {
			guards = append(guards, sc.Guard)
		}
		places[sc.Guard.ID()] = append(places[sc.Guard.ID()], i)
	}
	return guardIndex{scenarios, smt.NewIndex(guards), places}
}

// open lists, in their order, the scenarios whose guards a substitution does not make false, with what is left of each guard.
func (x guardIndex) open(at *smt.Substitution) iter.Seq2[*system.Scenario, *smt.Term] {
	return func(yield func(*system.Scenario, *smt.Term) bool) {
		var places []int
		for _, guard := range x.guards.Under(at) {
			places = append(places, x.places[guard.ID()]...)
		}
		slices.Sort(places)
		for _, i := range places {
			if guard := at.Apply(x.scenarios[i].Guard); !guard.IsFalse() && !yield(x.scenarios[i], guard) {
				return
			}
		}
	}
}
