package analysis

import (
	"slices"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// An origin is a set of initial states.
type origin struct {
	inits    []eval.Value
	keys     map[string]bool    // of the inits
	starters []*system.Scenario // every state that satisfies the `given` of one is initial too
	initial  *smt.Term
}

// origin returns the spec's own initial states.
func (a *Analysis) origin() origin { return originOf(a.System, a.Valid) }

// originOf returns the initial states of a system, given at least those of its consistent scenarios that are `initial`.
func originOf(sys *system.System, consistent []*system.Scenario) origin {
	var inits []eval.Value
	for _, init := range sys.Inits {
		if init.Valid() {
			inits = append(inits, init.State)
		}
	}
	if len(sys.Inits) > 0 {
		return newOrigin(sys, inits, nil)
	}
	return newOrigin(sys, nil, slices.DeleteFunc(slices.Clone(consistent), func(sc *system.Scenario) bool { return !sc.Initial }))
}

func newOrigin(sys *system.System, inits []eval.Value, starters []*system.Scenario) origin {
	var cases []*smt.Term
	keys := make(map[string]bool, len(inits))
	for _, state := range inits {
		cases = append(cases, equalLeaves(sys.StateVars, sys.Leaves(state)))
		keys[string(eval.AppendKey(nil, state))] = true
	}
	for _, sc := range starters {
		cases = append(cases, system.Conjunction(sc.Literals[:len(sc.Given)]))
	}
	return origin{inits, keys, starters, smt.Or(cases...)}
}

func (o origin) isInitial(state eval.Value) bool {
	return o.keys[string(eval.AppendKey(nil, state))] ||
		slices.ContainsFunc(o.starters, func(sc *system.Scenario) bool {
			holds, _ := system.AllHold(sc.Literals[:len(sc.Given)], system.Input{State: state})
			return holds
		})
}
