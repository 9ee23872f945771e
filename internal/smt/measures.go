package smt

import (
	"slices"

	"github.com/specloom/specloom/internal/num"
)

// IsNumber reports whether a term is an integer or a real, and not an enum.
func (t *Term) IsNumber() bool { return (t.sort == IntSort || t.sort == RealSort) && t.EnumSize() == 0 }

// Strides returns constants that a new value may add to an old one: that which it names, or else one and minus one.
func Strides(old, value *Term) []*Term {
	dependent := false
	Walk(func(t *Term) { dependent = dependent || t.id == old.id }, value)
	switch {
	case !old.IsNumber() || value.id == old.id || !dependent:
		return nil
	case value.isOffsetOf(old):
		return value.args[1:]
	case value.op == OpIte:
		return slices.Concat(Strides(old, value.args[1]), Strides(old, value.args[2]))
	}
	return []*Term{constant(old.sort, num.Int(1)), constant(old.sort, num.Int(-1))}
}

// Gauges returns the measures that some formulas take of the variables, and the variables, but for recursive data that is measured.
func Gauges(variables, formulas []*Term) []*Term {
	measures := Measures(variables, formulas...)
	return append(slices.DeleteFunc(slices.Clone(variables), func(variable *Term) bool {
		return variable.sort.isRecursive() && slices.ContainsFunc(measures, func(m *Term) bool { return has(m.Vars(), variable) })
	}), measures...)
}

// Measures returns the calls in some terms that give a number, and have no variables but these.
func Measures(variables []*Term, terms ...*Term) (calls []*Term) {
	Walk(func(t *Term) {
		if t.op == OpCall && t.IsNumber() && onlyOf(t, variables) {
			calls = append(calls, t)
		}
	}, terms...)
	return calls
}

// Limits returns the comparisons with a constant that a formula plainly implies of some variables or calls.
// x + y > 9 && y <= 2 implies x >= 8.
func Limits(formula *Term, subjects []*Term) (limits []*Term) {
	b := formula.Bounds()
	if b = b.narrowed(b.sums()); b.empty {
		return nil
	}
	for _, subject := range subjects {
		values := b.valuesOf(subject)
		for i, end := range []cut{values[0], values[len(values)-1]} {
			if end.infinite != 0 {
				continue
			}
			beyond := Le(constant(subject.sort, end.at), subject)
			if end.above {
				beyond = Lt(constant(subject.sort, end.at), subject)
			}
			limits = append(limits, Eq(beyond, Bool(i == 0)))
		}
	}
	return limits
}
