package smt

import (
	"slices"

	"github.com/specloom/specloom/internal/num"
)

// IsNumber reports whether a term is an integer or a real, and not an enum.
func (t *Term) IsNumber() bool { return (t.sort == IntSort || t.sort == RealSort) && t.EnumSize() == 0 }

// Strides returns constants that a new value may add to a variable: the one that it names, or else one and minus one.
func Strides(variable, value *Term) []*Term {
	switch {
	case !variable.IsNumber() || value.id == variable.id || !has(value.Vars(), variable):
		return nil
	case value.isOffsetOf(variable):
		return value.args[1:]
	case value.op == OpIte:
		return slices.Concat(Strides(variable, value.args[1]), Strides(variable, value.args[2]))
	}
	return []*Term{constant(variable.sort, num.Int(1)), constant(variable.sort, num.Int(-1))}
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
	unknown := callsUnknown(formula)
	b := unknown.Apply(formula).Bounds()
	if b = b.narrowed(b.sums()); b.empty {
		return nil
	}
	for _, subject := range subjects {
		values := b.valuesOf(unknown.Apply(subject))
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
