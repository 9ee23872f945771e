package smt

import "slices"

// Pruned returns a conjunction without what its other conjuncts rule out of a lookup that it denies,
// as the guard of an `otherwise` scenario does.
func Pruned(whole *Term) *Term {
	if !slices.ContainsFunc(whole.Conjuncts(), func(t *Term) bool { return t.op == OpNot && t.args[0].isLookup() }) {
		return whole
	}
	short, long := partition(whole.Conjuncts(), func(t *Term) bool { return !t.searches })
	rest := And(short...)
	if rest.Bounds().limits == nil {
		return whole
	}
	return And(append(rest.Bounds().Simplifier().All(long), rest)...)
}

// A Narrower makes many conjunctions that share their lookups. It remembers what each condition makes of those.
type Narrower map[ID]*Substitution

// And returns a conjunction, without what its short conjuncts rule out of the lookups in the others.
func (n Narrower) And(a, b *Term) *Term {
	if !a.searches && !b.searches {
		return And(a, b)
	}
	var conjuncts []*Term
	for _, t := range []*Term{a, b} {
		if t.isLookup() {
			conjuncts = append(conjuncts, t)
		} else {
			conjuncts = append(conjuncts, t.Conjuncts()...)
		}
	}
	short, long := partition(conjuncts, func(t *Term) bool { return !t.searches })
	// That a term is not some value rules out little, and would keep conditions that differ only so from sharing the work.
	denials, others := partition(short, func(t *Term) bool { return t.op == OpNot && t.args[0].op == OpEq })
	confining := And(others...)
	if n[confining.id] == nil {
		n[confining.id] = confining.Bounds().Simplifier()
	}
	narrowed := And(append(n[confining.id].All(long), confining)...)
	return And(append(slices.DeleteFunc(denials, narrowed.Bounds().Implies), narrowed)...)
}

func partition(terms []*Term, test func(*Term) bool) (passing, failing []*Term) {
	for _, t := range terms {
		if test(t) {
			passing = append(passing, t)
		} else {
			failing = append(failing, t)
		}
	}
	return passing, failing
}
