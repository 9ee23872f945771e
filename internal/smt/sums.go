package smt

import (
	"slices"

	"github.com/specloom/specloom/internal/num"
)

const (
	maxAddends = 8 // in a sum that is worth narrowing by
	maxPasses  = 3 // narrowing need not end: x < y < x creeps along a long range
)

// A sum says that a linear combination of variables lies in a set.
type sum struct {
	addends  []addend
	constant num.Num
	sort     Sort
	values   ranges
}

type addend struct {
	variable        *Term
	factor, inverse num.Num
}

// solveFor looks within the bounds for a model of the formula. It narrows each variable to what
// the bounded sums leave it, and then fixes them one by one. Unsat means that nothing is within.
func (b Bounds) solveFor(formula *Term) Result {
	sums := b.sums()
	if b = b.narrowed(sums); b.empty {
		return Result{Status: Unsat}
	}
	for _, s := range sums {
		for _, a := range s.addends {
			if b = b.fixed(a.variable, sums); b.empty {
				return Result{}
			}
		}
	}
	if guess := b.guess(); guess.satisfies(formula) {
		return Result{Status: Sat, Model: guess}
	}
	return Result{}
}

// fixed gives a variable the plainest value that the sums plainly allow, or else one that is far out:
// x > y && x + y > 780 leaves x unbounded, but does not hold at 0.
func (b Bounds) fixed(variable *Term, sums []sum) Bounds {
	values := b.valuesOf(variable)
	try := func(part ranges) Bounds {
		if len(part) == 0 {
			return Bounds{empty: true}
		}
		value := part.pick()
		return b.confine(variable, ranges{below(value), above(value, variable.sort)}).narrowed(sums)
	}
	if plain := try(values); !plain.empty {
		return plain
	}
	far := beyond(sums)
	if high := try(values.intersect(ranges{below(far), top})); !high.empty {
		return high
	}
	return try(values.intersect(ranges{bottom, above(far.Neg(), variable.sort)}))
}

// beyond returns an integer that is greater than all the constants of the sums, whatever their signs.
func beyond(sums []sum) num.Num {
	var greatest num.Num
	for _, s := range sums {
		for _, c := range s.values {
			for _, n := range []num.Num{c.at.Sub(s.constant), s.constant.Sub(c.at)} {
				if c.infinite == 0 && n.Cmp(greatest) > 0 {
					greatest = n
				}
			}
		}
	}
	return greatest.Floor().Add(num.Int(1))
}

// Contradicts is Excludes that also adds bounds up: x + y < 0 contradicts x >= 0 && y >= 0.
func (b Bounds) Contradicts(other Bounds) bool {
	b = b.Meet(other)
	return b.empty || b.narrowed(b.sums()).empty
}

// sums returns the limits that are on linear terms, or on comparisons of two such terms.
func (b Bounds) sums() (sums []sum) {
	for _, l := range b.limits {
		t := l.subject
		s, linear := sum{sort: t.sort, values: l.values}, false
		switch {
		case t.op == OpAdd || t.op == OpMul:
			linear = s.add(t, num.Int(1))
		case (t.op == OpLe || t.op == OpEq) && isNumber(t.args[0].sort):
			s.sort = t.args[0].sort
			whereTrue := ranges{bottom, above(num.Num{}, s.sort)}
			if t.op == OpEq {
				whereTrue[0] = below(num.Num{})
			}
			switch {
			case !l.values.contains(num.Int(0)):
				s.values = whereTrue
			case !l.values.contains(num.Int(1)):
				s.values = whereTrue.complement()
			default:
				continue
			}
			linear = s.add(t.args[0], num.Int(1)) && s.add(t.args[1], num.Int(-1))
		}
		if linear {
			sums = append(sums, s)
		}
	}
	return sums
}

// add adds a multiple of a term, and reports whether the sum is still short. What is not linear counts as a variable.
func (s *sum) add(t *Term, factor num.Num) bool {
	switch {
	case t.op == OpConst:
		s.constant = s.constant.Add(t.num.Mul(factor))
		return true
	case t.op == OpMul && t.args[1].IsConst():
		return s.add(t.args[0], factor.Mul(t.args[1].num))
	case t.op == OpAdd:
		return s.add(t.args[0], factor) && s.add(t.args[1], factor)
	}
	s.addends = append(s.addends, addend{t, factor, num.Int(1).Quo(factor)})
	return len(s.addends) <= maxAddends
}

// narrowed confines each variable to the values at which its sums can still lie in their sets.
func (b Bounds) narrowed(sums []sum) Bounds {
	for range maxPasses {
		changed := false
		for _, s := range sums {
			for i, a := range s.addends {
				was := b.valuesOf(a.variable)
				if left := was.intersect(b.leftFor(s, i)); !slices.EqualFunc(left, was, func(c, d cut) bool { return c.compare(d) == 0 }) {
					if b, changed = b.confine(a.variable, left), true; b.empty {
						return b
					}
				}
			}
		}
		if !changed {
			break
		}
	}
	return b
}

// leftFor returns the values of one variable of a sum that some values of the others make up for.
func (b Bounds) leftFor(s sum, index int) (left ranges) {
	others := span{below(s.constant), above(s.constant, RealSort)}
	for i, a := range s.addends {
		if values := b.valuesOf(a.variable); i != index {
			others = others.plus(spanOf(values[0], values[len(values)-1], s.sort).times(a.factor))
		}
	}
	others = others.times(num.Int(-1))
	for interval := range slices.Chunk(s.values, 2) {
		share := spanOf(interval[0], interval[1], s.sort).plus(others).times(s.addends[index].inverse)
		left = left.union(share.members(s.sort))
	}
	return left
}

func (b Bounds) confine(variable *Term, values ranges) Bounds {
	return b.Meet(Bounds{empty: len(values) == 0, limits: []limit{{variable, values}}})
}

// A span is an interval of reals that is not empty.
type span struct{ from, to cut }

// spanOf returns the least span that has all the numbers of a sort between two cuts.
func spanOf(from, to cut, sort Sort) span {
	if sort == IntSort && to.infinite == 0 {
		to = above(to.at.Sub(num.Int(1)), RealSort)
	}
	return span{from, to}
}

func (s span) plus(other span) span {
	total := span{bottom, top}
	if s.from.infinite == 0 && other.from.infinite == 0 {
		total.from = cut{at: s.from.at.Add(other.from.at), above: s.from.above || other.from.above}
	}
	if s.to.infinite == 0 && other.to.infinite == 0 {
		total.to = cut{at: s.to.at.Add(other.to.at), above: s.to.above && other.to.above}
	}
	return total
}

// times multiplies by a number that is not zero.
func (s span) times(factor num.Num) span {
	s.from.at, s.to.at = s.from.at.Mul(factor), s.to.at.Mul(factor)
	if factor.Sign() > 0 {
		return s
	}
	mirror := func(c cut) cut { return cut{infinite: -c.infinite, at: c.at, above: !c.above} }
	return span{mirror(s.to), mirror(s.from)}
}

// members returns the numbers of a sort that lie in the span.
func (s span) members(sort Sort) ranges {
	members := ranges{s.from, s.to}
	for i, c := range members {
		if sort == IntSort && c.infinite == 0 && (c.above || !c.at.IsInt()) {
			members[i] = above(c.at.Floor(), IntSort)
		}
	}
	if members[0].compare(members[1]) >= 0 {
		return nil
	}
	return members
}
