package smt

import (
	"math"
	"slices"

	"github.com/specloom/specloom/internal/num"
)

// Bounds are what a formula says about single terms: x + y <= 7 && op <> 2 bounds x + y, and op.
// Every model of the formula lies within them, so formulas whose bounds do not meet exclude
// each other. The zero value is the bounds of True.
type Bounds struct {
	empty  bool
	loose  bool    // the formula may be false at some values of the variables within the limits
	limits []limit // by the subject's ID
}

type limit struct {
	subject *Term
	values  ranges
}

// Bounds returns the bounds that hold wherever the formula does.
func (t *Term) Bounds() Bounds { return t.boundsWhere(true) }

func (t *Term) boundsWhere(holds bool) Bounds {
	if t.op == OpNot {
		return t.args[0].boundsWhere(!holds)
	}
	memo := &t.bounds[0]
	if holds {
		memo = &t.bounds[1]
	}
	if known := memo.Load(); known != nil {
		return *known
	}
	b := t.deriveBounds(holds)
	memo.Store(&b)
	return b
}

// Up to this many levels of a formula each keep their bounds.
const fewLevels = 32

func (t *Term) deriveBounds(holds bool) Bounds {
	// The levels of a long chain of cases would each copy the bounds of all below, so it goes down
	// in strides that double, as in a Fenwick tree. Only where one ends are bounds kept.
	if levels := t.levels(); levels > fewLevels {
		s := strideFrom(literal{t, holds}, levels&-levels)
		return s.aside.join(s.through.Meet(s.rest.bounds()))
	}
	switch t.op {
	case OpConst:
		return Bounds{empty: t.IsTrue() != holds}
	case OpAnd, OpOr:
		combine := Bounds.Meet
		if holds == (t.op == OpOr) {
			combine = Bounds.join
		}
		return combineBounds(t.args, holds, combine)
	case OpIte:
		yes := t.args[0].boundsWhere(true).Meet(t.args[1].boundsWhere(holds))
		return yes.join(t.args[0].boundsWhere(false).Meet(t.args[2].boundsWhere(holds)))
	}
	subject, values := t.comparison()
	if !holds {
		values = values.complement()
	}
	values = values.intersect(domain(subject))
	return Bounds{empty: len(values) == 0, loose: !subject.IsVar() || subject.compound, limits: []limit{{subject, values}}}
}

// A stride reads the top levels of a formula as: aside || through && rest.
type stride struct {
	aside, through Bounds
	rest           literal
}

// strideFrom goes down so many levels, by halves.
func strideFrom(l literal, levels int32) stride {
	switch t := l.term; {
	case t.op == OpNot:
		return strideFrom(literal{t.args[0], !l.holds}, levels)
	case levels > 1:
		upper := strideFrom(l, levels/2)
		lower := strideFrom(upper.rest, levels-levels/2)
		return stride{upper.aside.join(upper.through.Meet(lower.aside)), upper.through.Meet(lower.through), lower.rest}
	case t.op == OpIte:
		i := deepest(t.args[1:])
		enters := literal{t.args[0], i == 0}
		return stride{enters.not().bounds().Meet(t.args[2-i].boundsWhere(l.holds)), enters.bounds(), literal{t.args[1+i], l.holds}}
	}
	args := l.term.args
	i := deepest(args)
	others, rest := slices.Concat(args[:i], args[i+1:]), literal{args[i], l.holds}
	if l.holds == (l.term.op == OpOr) {
		return stride{aside: combineBounds(others, l.holds, Bounds.join), rest: rest}
	}
	return stride{Bounds{empty: true}, combineBounds(others, l.holds, Bounds.Meet), rest}
}

// combineBounds works by halves, so that a long junction is not quadratic.
func combineBounds(terms []*Term, holds bool, combine func(a, b Bounds) Bounds) Bounds {
	half := len(terms) / 2
	if half == 0 {
		return terms[0].boundsWhere(holds)
	}
	return combine(combineBounds(terms[:half], holds, combine), combineBounds(terms[half:], holds, combine))
}

// comparison reads an atom as "subject lies in values". If it compares nothing with a number or a string,
// and tests no constructor, it is its own subject, with the value 1.
func (t *Term) comparison() (subject *Term, values ranges) {
	if t.op == OpIs {
		return t.args[0], tagged(t.Tag())
	}
	if t.op == OpLe || t.op == OpEq && t.args[0].sort.IsScalar() {
		switch a, b := t.args[0], t.args[1]; {
		case a.IsConst():
			return b, ranges{below(a.num), top}
		case b.IsConst() && t.op == OpLe:
			return a, ranges{bottom, above(b.num, b.sort)}
		case b.IsConst():
			return a, only(b)
		}
	}
	return t, ranges{below(num.Int(1)), top}
}

// Empty reports whether nothing lies within the bounds.
func (b Bounds) Empty() bool { return b.empty }

// Inhabited reports whether the bounds show that their formula can be true.
func (b Bounds) Inhabited() bool { return !b.empty && !b.loose }

// Example returns a model of their formula, if they are Inhabited.
func (b Bounds) Example() (model Model, ok bool) {
	if !b.Inhabited() {
		return nil, false
	}
	return b.guess(), true
}

// Implies reports whether the bounds show that a formula holds.
func (b Bounds) Implies(formula *Term) bool {
	// Joining the bounds of two conjuncts copies both, and many conjunctions may share one that is large.
	if formula.op == OpAnd && len(formula.args) <= fewFormulas && slices.ContainsFunc(formula.args, func(conjunct *Term) bool { return conjunct.isAtom() && !b.Implies(conjunct) }) {
		return false
	}
	return formula.boundsWhere(false).Excludes(b)
}

// Excludes reports whether nothing lies within both bounds.
func (b Bounds) Excludes(other Bounds) bool {
	if b.empty || other.empty {
		return true
	}
	if len(b.limits) > len(other.limits) {
		b, other = other, b
	}
	for _, l := range b.limits {
		if i, found := other.find(l.subject); found && !l.values.overlaps(other.limits[i].values) {
			return true
		}
	}
	return false
}

// Admits reports whether the bounds let a variable have this constant value.
func (b Bounds) Admits(variable, value *Term) bool {
	i, found := b.find(variable)
	return !found || b.limits[i].values.has(value)
}

// Distance says roughly how far some values lie outside the bounds: by how much numbers miss, and
// in how many conditions that have no nearer or farther, such as those on enums.
func (b Bounds) Distance(eval func(*Term) *Term) (miss float64, wrong int) {
	for _, l := range b.limits {
		t, value := l.subject, eval(l.subject)
		switch {
		case l.values.has(value):
		case t.IsNumber():
			nearest := math.Inf(1)
			for _, c := range l.values {
				if c.infinite == 0 {
					nearest = min(nearest, math.Abs(c.at.Sub(value.num).Float()))
				}
			}
			miss += 1 + nearest
		case t.op == OpLe || t.op == OpEq && t.args[0].sort.isOrdered():
			miss += 1 + math.Abs(eval(t.args[0]).num.Sub(eval(t.args[1]).num).Float())
		default:
			wrong++
		}
	}
	return miss, wrong
}

// Values returns the values that the bounds admit for a variable, if there are at most limit.
// Otherwise it returns a sample: those at the ends of each range, or else near zero.
func (b Bounds) Values(variable *Term, limit int) (values []*Term, all bool) {
	switch {
	case b.empty:
		return nil, true
	case variable.sort == StringSort:
		values, all = b.valuesOf(variable).texts()
		return values[:min(len(values), limit)], all && len(values) <= limit
	case !variable.sort.isOrdered():
		return []*Term{variable.sort.Zero()}, false
	}
	admitted := b.valuesOf(variable)
	numbers, all := admitted.members(variable.sort, limit)
	if !all {
		numbers = admitted.ends()
	}
	for _, n := range numbers {
		values = append(values, constant(variable.sort, n))
	}
	return values, all
}

// Tags returns the values that the bounds admit for an enum, or the constructors for data.
func (b Bounds) Tags(variable *Term) (tags []int) {
	if b.empty {
		return nil
	}
	numbers, _ := b.valuesOf(variable).members(IntSort, math.MaxInt)
	for _, n := range numbers {
		tag, _ := n.Int64()
		tags = append(tags, int(tag))
	}
	return tags
}

// Turns returns, in order, the values of an integer variable that the bounds admit while they do not admit the one before, or the reverse.
func (b Bounds) Turns(variable *Term) (turns []num.Num) {
	for _, c := range b.valuesOf(variable) {
		if c.infinite == 0 {
			turns = append(turns, c.at)
		}
	}
	return turns
}

func (b Bounds) valuesOf(variable *Term) ranges {
	if i, found := b.find(variable); found {
		return b.limits[i].values
	}
	return domain(variable)
}

// Meet returns the bounds of a conjunction.
func (b Bounds) Meet(other Bounds) Bounds {
	if b.Excludes(other) {
		return Bounds{empty: true}
	}
	met := Bounds{loose: b.loose || other.loose, limits: make([]limit, 0, len(b.limits)+len(other.limits))}
	if len(other.limits) > len(b.limits) {
		b, other = other, b
	}
	for _, l := range other.limits {
		i, found := b.find(l.subject)
		met.limits, b.limits = append(met.limits, b.limits[:i]...), b.limits[i:]
		if found {
			l.values, b.limits = l.values.intersect(b.limits[0].values), b.limits[1:]
		}
		met.limits = append(met.limits, l)
	}
	met.limits = append(met.limits, b.limits...)
	return met
}

// join returns the bounds of a disjunction.
func (b Bounds) join(other Bounds) Bounds {
	if b.empty {
		return other
	}
	if other.empty {
		return b
	}
	var joined Bounds
	for _, l := range b.limits {
		if i, found := other.find(l.subject); found {
			joined.limits = append(joined.limits, limit{l.subject, l.values.union(other.limits[i].values)})
		}
	}
	joined.loose = b.loose || other.loose || len(joined.limits) != 1 || len(b.limits)+len(other.limits) != 2
	return joined
}

// An Extent is roughly where bounds let one term lie. Comparing two settles most pairs of bounds, and is far quicker.
type Extent struct {
	Subject     ID
	first, last stretch // of its values
}

// A stretch is an interval, rounded. Rounding keeps the order of two ends, or makes them equal.
type stretch struct{ from, to float64 }

func (s stretch) meets(other stretch) bool { return s.from < other.to && other.from < s.to }

// Extents returns one for each term that is bounded. Bounds with no subject in common cannot exclude each other.
func (b Bounds) Extents() []Extent {
	extents := make([]Extent, 0, len(b.limits))
	for _, l := range b.limits {
		if r, n := l.values, len(l.values); n > 0 {
			extents = append(extents, Extent{l.subject.id, stretch{r[0].float(), r[1].float()}, stretch{r[n-2].float(), r[n-1].float()}})
		}
	}
	return extents
}

// Apart reports whether two extents of one subject plainly share no value.
func (e *Extent) Apart(other *Extent) bool {
	return e.last.to < other.first.from || other.last.to < e.first.from
}

// Least returns the least of its values, rounded.
func (e *Extent) Least() float64 { return e.first.from }

// Greatest returns where its values end, rounded.
func (e *Extent) Greatest() float64 { return e.last.to }

// HasHoles reports whether it plainly lacks some values between those two.
func (e *Extent) HasHoles() bool { return e.first != e.last }

// Holes returns where the first of them starts and the last ends, rounded.
func (e *Extent) Holes() (from, to float64) { return e.first.to, e.last.from }

// Meets reports whether they plainly share one.
func (e *Extent) Meets(other *Extent) bool {
	return e.first.meets(other.first) || e.last.meets(other.last) || e.first.meets(other.last) || e.last.meets(other.first)
}

func (b Bounds) find(subject *Term) (int, bool) {
	return slices.BinarySearchFunc(b.limits, subject, func(l limit, t *Term) int { return byID(l.subject, t) })
}

// guess gives a value within its bounds to each variable, and to each key of a variable map, that has some.
func (b Bounds) guess() Model {
	m := make(Model, len(b.limits))
	var tables map[string][]*Term // by name: the variable, and then keys and values by turns
	for _, l := range b.limits {
		switch t := l.subject; {
		case t.IsVar() && !t.compound:
			m[t.text] = l.pick()
		case t.op == OpSelect && t.sort.IsScalar() && t.args[0].IsVar() && t.args[1].IsConst():
			if tables == nil {
				tables = map[string][]*Term{}
			}
			name := t.args[0].text
			if tables[name] == nil {
				tables[name] = []*Term{t.args[0]}
			}
			tables[name] = append(tables[name], t.args[1], l.pick())
		}
	}
	for name, loose := range tables {
		sort := loose[0].sort
		loose[0] = sort.declaration().value.Zero()
		m[name] = Table(sort, loose)
	}
	return m
}

func (l limit) pick() *Term {
	if l.subject.sort == StringSort {
		texts, _ := l.values.texts()
		return texts[0]
	}
	return constant(l.subject.sort, l.values.pick())
}
