package params

import (
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/machine"
)

// Selects reports whether a rule picks only some of the rows, or gives values to a result.
func Selects(rule *formula.Expr) bool {
	return rule.Has(formula.Combine, formula.Expansion, formula.Seed, formula.Isolate, formula.Result)
}

// ListsAll reports whether conditions among the rules list the values of every parameter.
func ListsAll(params []machine.Param, rules []*formula.Expr) bool {
	var err error // a fault counts only if the search meets it too
	defer formula.Catch(&err)
	s := New(Problem{Params: params, Rules: slices.DeleteFunc(slices.Clone(rules), (*formula.Expr).Steers), Standalone: true})
	return !slices.ContainsFunc(s.columns, func(c *column) bool {
		return c.subject.Op != formula.Arg || s.listFor(c.subject) == nil || !isFinite(c.list) // else a Prefer would come first
	})
}

// isFinite reports whether a list allows no value that it does not give.
func isFinite(list *formula.Expr) bool {
	kind := list.Args[0].Type.Kind
	return !list.Has(formula.Range) || kind == machine.Int || kind == machine.Uint
}

// ListImplies reports whether a condition lists constants for an argument, and a rule about nothing else holds for each.
func ListImplies(list, rule *formula.Expr) bool {
	if list.Op != formula.In || list.Args[0].Op != formula.Arg || dependent(list) {
		return false
	}
	subject := list.Args[0]
	first := &formula.Expr{Op: formula.Arg, Name: subject.Name, Type: subject.Type}
	alone := isFinite(list)
	both := formula.RewriteAll([]*formula.Expr{list, rule}, func(e *formula.Expr) *formula.Expr {
		if same(e, subject) {
			return first
		}
		alone = alone && !slices.Contains(openOps, e.Op)
		return nil
	})
	if !alone {
		return false
	}
	var err error // a fault counts only if the search meets it too
	defer formula.Catch(&err)
	space := New(Problem{Params: []machine.Param{{Name: first.Name, Type: *first.Type}}, Rules: both[:1], Standalone: true})
	return !slices.ContainsFunc(space.newTable(World{}).values[0], func(value machine.Scalar) bool {
		return !(&formula.Env{Args: []machine.Scalar{value}}).Holds(both[1])
	})
}

// openOps have values that a formula's own text does not give.
var openOps = []formula.Op{formula.Arg, formula.Result, formula.Var, formula.Now, formula.State, formula.Ask, formula.Instances, formula.Limit}
