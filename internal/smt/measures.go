package smt

import (
	"slices"

	"github.com/specloom/specloom/internal/num"
)

// IsNumber reports whether a term is an integer or a real, and not an enum.
func (t *Term) IsNumber() bool { return isNumber(t.sort) && t.EnumSize() == 0 }

// Strides returns constants that a new value may add to an old one: those that it names, and else one and minus one.
func Strides(old, value *Term) (strides []*Term) {
	if !old.IsNumber() {
		return nil
	}
	dependent := map[ID]bool{old.id: true}
	Walk(func(t *Term) {
		if slices.ContainsFunc(t.args, func(arg *Term) bool { return dependent[arg.id] }) {
			dependent[t.id] = true
		}
	}, value)
	for queue := []*Term{value}; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		switch {
		case !dependent[t.id] || t.id == old.id:
		case t.isOffsetOf(old):
			strides = append(strides, t.args[1])
		case t.op == OpIte:
			queue = append(queue, t.args[1:]...)
		default:
			strides = append(strides, constant(old.sort, num.Int(1)), constant(old.sort, num.Int(-1)))
		}
		delete(dependent, t.id) // branches are shared
	}
	return strides
}

// Gauges returns the measures that some formulas take of the variables, and the variables.
// It leaves out recursive data that is measured, and data and maps that the formulas do not read.
func Gauges(variables, formulas []*Term) []*Term {
	measures := Measures(variables, formulas...)
	measured, read := variablesIn(measures), variablesIn(formulas)
	return append(slices.DeleteFunc(slices.Clone(variables), func(variable *Term) bool {
		return variable.sort.isRecursive() && measured[variable.id] || variable.compound && !read[variable.id]
	}), measures...)
}

func variablesIn(terms []*Term) map[ID]bool {
	found := map[ID]bool{}
	Walk(func(t *Term) {
		if t.IsVar() {
			found[t.id] = true
		}
	}, terms...)
	return found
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
