package smt

import "slices"

// manyAlternatives is how many make a term worth an index.
const manyAlternatives = 64

// A lookup is a long junction, or a long chain of choices of constants, as searching a table gives. It has an index
// of its tests, so that where a variable is confined, the entries that this rules out are not gone through.
type lookup struct {
	entries []*Term // the operands of a junction, or the links of a chain
	tests   []*Term // by entry: where it decides the result
	rest    *Term   // what a chain gives if no test holds
	index   *Index
}

func (t *Term) isLookup() bool {
	if t.op == OpIte {
		return t.levels() >= manyAlternatives && t.hasCase((*Term).IsConst)
	}
	return (t.op == OpAnd || t.op == OpOr) && len(t.args) >= manyAlternatives
}

func (t *Term) asLookup() *lookup {
	if known := t.lookup.Load(); known != nil {
		return known
	}
	l := &lookup{}
	switch t.op {
	case OpOr:
		l.entries, l.tests = t.args, t.args
	case OpAnd:
		l.entries = t.args
		for _, arg := range t.args {
			l.tests = append(l.tests, Not(arg))
		}
	default:
		for l.rest = t; l.rest.hasCase((*Term).IsConst); {
			taken, _, rest := l.rest.firstCase((*Term).IsConst)
			l.entries, l.tests, l.rest = append(l.entries, l.rest), append(l.tests, taken), rest
		}
	}
	l.index = NewIndex(l.tests)
	t.lookup.Store(l)
	return l
}

// leavesAlone reports whether the substitution plainly has nothing to do in a term.
func (s *Substitution) leavesAlone(t *Term) bool {
	if t.calls || s.replacesTerms {
		return false
	}
	return !slices.ContainsFunc(t.Vars(), func(variable *Term) bool {
		return s.Apply(variable).id != variable.id || s.confines(variable)
	})
}

func (s *Substitution) confines(variable *Term) bool {
	if s.confined == nil && s.within.limits != nil {
		s.confined = map[ID]bool{}
		for _, l := range s.within.limits {
			for _, v := range l.subject.Vars() {
				s.confined[v.id] = true
			}
		}
	}
	return s.confined[variable.id]
}

// rewriteLookup returns nil if the term is better rewritten like any other.
func (s *Substitution) rewriteLookup(t *Term) *Term {
	switch {
	case s.leavesAlone(t):
		return t
	case t.op == OpIte && s.replacesTerms: // a link may be one of them
		return nil
	}
	l := t.asLookup()
	places := l.index.Under(s)
	if t.op == OpIte {
		return s.rewriteChain(l, places)
	}
	if len(places) == len(l.entries) {
		return nil
	}
	operands := make([]*Term, len(places))
	for i, place := range places {
		if operands[i] = s.Apply(l.entries[place]); operands[i] == Bool(t.op == OpOr) {
			return operands[i]
		}
	}
	return rebuild(t, operands)
}

// rewriteChain keeps only the links at these places.
func (s *Substitution) rewriteChain(l *lookup, places []int32) (result *Term) {
	if i := slices.IndexFunc(places, func(place int32) bool { return s.Apply(l.tests[place]).IsTrue() }); i >= 0 {
		_, result, _ = l.entries[places[i]].firstCase((*Term).IsConst)
		places = places[:i]
	} else {
		result = s.Apply(l.rest)
	}
	for _, place := range slices.Backward(places) {
		if link := l.entries[place].args; link[1].IsConst() {
			result = Ite(s.Apply(link[0]), link[1], result)
		} else {
			result = Ite(s.Apply(link[0]), result, link[2])
		}
	}
	return result
}
