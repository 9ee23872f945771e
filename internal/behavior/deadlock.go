package behavior

import (
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/behavior/params"
	"github.com/specloom/specloom/internal/machine"
)

// deadlocked reports whether the model itself is stuck in this state. That a slice offers it no
// step does not count.
func (s *stepper) deadlocked() bool {
	live := s.menu().live
	return slices.ContainsFunc(live, func(one item) bool {
		if !s.holds(one.when) {
			return false
		}
		if graph := one.term.part.graph; graph != nil {
			return graph.vertexAt(s.stateOf(one.term)).deadlocked
		}
		if !s.model.Signature().HasAccepting || s.judged(one.term).accepting {
			return false
		}
		var tables []*term
		for _, other := range live {
			if other.term == one.term {
				tables = append(tables, other.tables...)
			}
		}
		for action := range s.model.Signature().Actions {
			if !s.isRefused(one.term, action, tables) {
				return false
			}
		}
		return true
	})
}

// isRefused reports whether the model refuses an action with its own values, and with those of
// each table. It is false if none of them gives every parameter values.
func (s *stepper) isRefused(leaf *term, action int, tables []*term) bool {
	var spaces []*params.Space
	s.locked(func() {
		spaces = append(spaces, s.spaceOf(action, params.Problem{}))
		var all []*formula.Expr
		for _, table := range tables {
			for _, step := range table.byAction()[action] {
				if len(step.exprs) > 0 && step.free == nil {
					spaces, all = append(spaces, s.spaceOf(action, params.Problem{Rules: step.exprs})), append(all, step.exprs...)
				}
			}
		}
		if !slices.ContainsFunc(spaces, (*params.Space).HasAllValues) {
			spaces = append(spaces, s.spaceOf(action, params.Problem{Rules: all}))
		}
	})
	spaces = slices.DeleteFunc(spaces, func(space *params.Space) bool { return !space.HasAllValues() })
	refused := len(spaces) > 0
	for _, space := range spaces {
		for _, request := range s.choose(space, action, leaf, leaf).Requests {
			formula.Must(s.loaded(leaf, consulting).Try(action, request, func(o *machine.Outcome) {
				refused = refused && o.Kind == machine.Refused
			}))
			if !refused {
				return false
			}
		}
	}
	return refused
}
