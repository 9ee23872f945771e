package smt

import (
	"slices"

	"github.com/specloom/specloom/internal/num"
)

// A subterm is visited on at most this many paths, as a shared one can lie on very many.
const maxPaths = 4

// Cases returns the conditions that a thorough test of the terms would meet: each branch taken, each
// alternative deciding alone, and each comparison of numbers, where it decides, just true and just false.
func Cases(terms ...*Term) (branches, boundaries []*Term) {
	visits := map[ID]int{}
	var visit func(t *Term, p path)
	visit = func(t *Term, p path) {
		if visits[t.id]++; visits[t.id] > maxPaths || p.taken.Bounds().Empty() {
			return
		}
		for _, edge := range t.edges() {
			boundaries = append(boundaries, p.and(edge).formula())
		}
		switch {
		case t.op == OpAnd || t.op == OpOr:
			for i, arg := range t.args {
				way := p.toOperand(t, i)
				branches = append(branches, way.and(Eq(arg, Bool(t.op == OpOr))).formula())
				visit(arg, way)
			}
		case t.isLookup():
			l := t.asLookup()
			for i, test := range l.tests {
				way := p.past(rivals{t, i})
				visit(test, way)
				branches = append(branches, way.and(test).formula())
			}
			way := p.past(rivals{t, len(l.tests)})
			branches = append(branches, way.formula())
			visit(l.rest, way)
		default:
			for i, arg := range t.args {
				way := p
				if t.op == OpIte && i > 0 {
					way = p.and(Eq(t.args[0], Bool(i == 1)))
					branches = append(branches, way.formula())
				}
				visit(arg, way)
			}
		}
	}
	for _, t := range terms {
		visit(t, path{taken: True})
	}
	return branches, boundaries
}

// NearMisses returns, for each conjunct of a formula, the condition that it alone is false.
func NearMisses(formula *Term) (misses []*Term) {
	if formula.op != OpAnd && !formula.IsTrue() {
		return []*Term{Not(formula)}
	}
	for i, conjunct := range formula.args {
		misses = append(misses, path{taken: True}.toOperand(formula, i).and(Not(conjunct)).formula())
	}
	return misses
}

// A path is the condition under which a subterm decides. The tests of a lookup that must fail
// are left out until the rest is known, as that rules out most of them.
type path struct {
	taken  *Term
	passed []rivals
}

// rivals are the tests of a lookup that could decide it in place of one: in a chain, only those before it.
type rivals struct {
	of    *Term
	place int
}

func (p path) and(condition *Term) path { return path{And(p.taken, condition), p.passed} }

func (p path) past(r rivals) path { return path{p.taken, append(slices.Clip(p.passed), r)} }

// toOperand goes on to where no other operand of a junction decides it.
func (p path) toOperand(junction *Term, i int) path {
	if junction.isLookup() {
		return p.past(rivals{junction, i})
	}
	others := rebuild(junction, slices.Concat(junction.args[:i], junction.args[i+1:]))
	return p.and(Eq(others, Bool(junction.op == OpAnd)))
}

func (p path) formula() *Term {
	conjuncts := []*Term{p.taken}
	for _, r := range p.passed {
		conjuncts = append(conjuncts, r.fail(p.taken.Bounds()))
	}
	return And(conjuncts...)
}

// fail returns a formula that, within the bounds, says that none of the rivals holds.
func (r rivals) fail(within Bounds) *Term {
	l := r.of.asLookup()
	places := l.index.Possible(within)
	if r.of.op == OpOr && len(places) >= manyAlternatives && within.Excludes(l.tests[r.place].Bounds()) {
		return Not(r.of) // which all such paths share
	}
	var failures []*Term
	for _, place := range places {
		isRival := int(place) < r.place || int(place) > r.place && r.of.op != OpIte
		if isRival && !within.Excludes(l.tests[place].Bounds()) {
			failures = append(failures, Not(l.tests[place]))
		}
	}
	return And(failures...)
}

// edges returns the nearest ways for a comparison of numbers to be true and false.
func (t *Term) edges() []*Term {
	if t.op != OpLe && t.op != OpEq {
		return nil
	}
	a, b, step := t.args[0], t.args[1], num.Int(1)
	switch {
	case a.sort != IntSort && a.sort != RealSort, a.EnumSize() > 0, b.EnumSize() > 0:
		return nil
	case a.sort == RealSort:
		step = step.Quo(num.Int(100))
	}
	edges := []*Term{Eq(a, b), Eq(a, Add(b, constant(a.sort, step)))}
	if t.op == OpEq {
		edges = append(edges, Eq(a, Sub(b, constant(a.sort, step))))
	}
	return edges
}
