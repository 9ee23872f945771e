package behavior

import (
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/machine"
)

// The arguments of an event are the system's to choose. So where the model has values for one, a
// pattern or a script only selects among them, and it takes a config to give it others.

// A parameter is one of an action.
type parameter struct{ action, index int }

func (e *engine) isSystemsChoice(p parameter) bool {
	action := &e.signature.Actions[p.action]
	return action.Event && action.Params[p.index].Domain != "" && !action.Params[p.index].Sampled
}

// proposing returns the rules that choose an option's calls.
func (e *engine) proposing(o *option) []*formula.Expr {
	if !e.signature.Actions[o.action].Event || o.takers == nil {
		return o.rules
	}
	return slices.DeleteFunc(slices.Clone(o.rules), func(rule *formula.Expr) (selects bool) {
		rule.Walk(func(part *formula.Expr) {
			selects = selects || part.Op == formula.Arg && e.isSystemsChoice(parameter{o.action, part.Index})
		})
		return selects && !rule.Steers() && !slices.ContainsFunc(o.block, func(own *formula.Expr) bool { return e.key(own) == e.key(rule) })
	})
}

// isConfigured reports whether a config has a say in the values of an option's parameter.
func (o *option) isConfigured(index int) (found bool) {
	mentions := func(part *formula.Expr) { found = found || part.Op == formula.Arg && part.Index == index }
	for _, rule := range o.block {
		rule.Walk(mentions)
	}
	for _, rule := range o.rules {
		if rule.Op == formula.Prefer {
			rule.Walk(mentions)
		}
	}
	return found || slices.ContainsFunc(o.takers, func(leaf *term) bool {
		return leaf.part.graph != nil && leaf.part.graph.configured[parameter{o.action, index}]
	})
}

// configuredIn returns the parameters of events in whose values a config had a say, in some searches.
func configuredIn(searches []*search) map[parameter]bool {
	configured := map[parameter]bool{}
	for _, s := range searches {
		for _, shape := range s.shapes {
			m := shape.menu.Load()
			if m == nil {
				continue
			}
			for _, g := range m.groups {
				for i := range s.signature.Actions[g.action].Params {
					if p := (parameter{g.action, i}); s.isSystemsChoice(p) && slices.ContainsFunc(g.options, func(o *option) bool { return o.isConfigured(i) }) {
						configured[p] = true
					}
				}
			}
		}
	}
	return configured
}

// selectEvents drops the requests of a script for values that the model never chooses, unless those values were asked for.
func (s *stepper) selectEvents(t turn, requests [][][]machine.Scalar, asked [][]machine.Scalar) [][][]machine.Scalar {
	for i := range s.signature.Actions[t.action].Params {
		if !s.isSystemsChoice(parameter{t.action, i}) || i < len(asked) && asked[i] != nil || t.isConfigured(i) {
			continue
		}
		own, _, err := s.inspect(t.leaf).Values(t.action, i)
		formula.Must(err)
		requests = slices.DeleteFunc(requests, func(request [][]machine.Scalar) bool { return !slices.Contains(own, request[i][0]) })
	}
	return requests
}
