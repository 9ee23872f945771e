package evidence

import (
	"iter"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A guardIndex finds the scenarios that may apply to an input of which only a part is known.
type guardIndex struct {
	scenarios []*system.Scenario
	guards    *smt.Index
}

func newGuardIndex(scenarios []*system.Scenario) guardIndex {
	return guardIndex{scenarios, smt.NewIndex(system.Guards(scenarios))}
}

// open lists, in their order, the scenarios whose guards a substitution does not make false, with what is left of each guard.
func (x guardIndex) open(at *smt.Substitution) iter.Seq2[*system.Scenario, *smt.Term] {
	return func(yield func(*system.Scenario, *smt.Term) bool) {
		for _, i := range x.guards.Under(at) {
			if guard := at.Apply(x.scenarios[i].Guard); !guard.IsFalse() && !yield(x.scenarios[i], guard) {
				return
			}
		}
	}
}
