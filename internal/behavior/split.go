package behavior

import (
	"maps"
	"slices"
)

// apart returns a term for each choice that the model has made in t. It leaves them in one if its copies
// are in different states: their choices would multiply, and a test could not tell a system which to start in.
func (e *engine) apart(t *term) []*term {
	terms := e.split(e.open(t))
	if len(terms) > 1 && slices.ContainsFunc(terms, func(one *term) bool { return len(one.leaves) > 1 && len(e.modelStates(one)) > 1 }) {
		return []*term{e.choice(terms...)}
	}
	return terms
}

// modelStates returns the different states of the model in the leaves of t.
func (e *engine) modelStates(t *term) (states []string) {
	e.mapLeaves(t, func(leaf *term) *term {
		if g := leaf.part.graph; g == nil {
			states = append(states, leaf.text)
		} else if v := g.vertexAt([]byte(leaf.text)); v.hasModel {
			states = append(states, string(v.model))
		}
		return leaf
	})
	slices.Sort(states)
	return slices.Compact(states)
}

// split turns the choices that the model has made into separate terms, whose union is t.
func (e *engine) split(t *term) (terms []*term) {
	if !t.is(hasEither) {
		return []*term{t}
	}
	lists := make([][]*term, len(t.kids))
	for i, kid := range t.kids {
		lists[i] = e.split(kid)
	}
	switch t.op {
	case either:
		return slices.Concat(lists...)
	case Choice:
		for _, group := range e.groupByState(lists) {
			terms = append(terms, e.zip(group)...)
		}
		return terms
	}
	kids := slices.Clone(t.kids)
	for i, list := range lists {
		kids[i] = e.choice(list...)
	}
	side, found := sideToSplit(t, lists)
	if !found {
		return []*term{e.around(t, kids...)}
	}
	for _, one := range lists[side] {
		kids[side] = one
		terms = append(terms, e.around(t, kids...))
	}
	return terms
}

// sideToSplit picks the only operand that chooses, or else the only one of those with a model. The others stay
// unions, or the number of states would multiply. Their order is that of their hashes, so it cannot break a tie.
func sideToSplit(t *term, lists [][]*term) (side int, found bool) {
	var sides []int
	for i, list := range lists {
		if len(list) > 1 {
			sides = append(sides, i)
		}
	}
	if len(sides) > 1 {
		sides = slices.DeleteFunc(sides, func(i int) bool { return !t.kids[i].is(runsModel) })
	}
	if len(sides) != 1 {
		return 0, false
	}
	return sides[0], true
}

// zip returns the choice of the first of each list, then of the second, and so on. A short list repeats its last.
func (e *engine) zip(lists [][]*term) (terms []*term) {
	for i := range len(slices.MaxFunc(lists, func(a, b []*term) int { return len(a) - len(b) })) {
		var members []*term
		for _, list := range lists {
			members = append(members, list[min(i, len(list)-1)])
		}
		terms = append(terms, e.choice(members...))
	}
	return terms
}

// groupByState parts the lists by the state of the model, so that the tests of two constructs are joined only if they
// start alike. It leaves them whole unless there is a graph, and all have the same states, one in each term.
func (e *engine) groupByState(lists [][]*term) (groups [][][]*term) {
	whole, byState := [][][]*term{lists}, map[string][][]*term{}
	isGraph := func(leaf *term) bool { return leaf.part.graph != nil }
	if !slices.ContainsFunc(lists, func(list []*term) bool { return slices.ContainsFunc(list[0].leaves, isGraph) }) {
		return whole
	}
	for _, list := range lists {
		own := map[string][]*term{}
		for _, one := range list {
			states := e.modelStates(one)
			if len(states) != 1 {
				return whole
			}
			own[states[0]] = append(own[states[0]], one)
		}
		for state, terms := range own {
			byState[state] = append(byState[state], terms)
		}
	}
	for _, state := range slices.Sorted(maps.Keys(byState)) {
		if groups = append(groups, byState[state]); len(byState[state]) < len(lists) {
			return whole
		}
	}
	return groups
}
