package system

import (
	"slices"

	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/smt"
)

// More values than this, of one leaf or of all together, are only sampled.
const (
	maxLeafValues = 1000
	maxCases      = 100_000
)

// Enumerate fixes the variables among the leaves one by one, within the formula's bounds, and returns
// the values that leave the formula not plainly false. With exact set, it stops once it has to sample.
func Enumerate(formula *smt.Term, leaves []*smt.Term, t *types.Type, exact bool) (values []eval.Value, all bool) {
	all, leaves = true, slices.Clone(leaves)
	cases := 0
	var fix func(formula *smt.Term)
	fix = func(formula *smt.Term) {
		cases++
		if all = all && cases <= maxCases; exact && !all || cases > maxCases || formula.Bounds().Empty() {
			return
		}
		value, i := encode.ReadLeaves(leaves, t)
		if i < 0 {
			values = append(values, value)
			return
		}
		variable := leaves[i]
		options, few := formula.Bounds().Values(variable, max(maxLeafValues, variable.EnumSize()))
		if !exact && !few {
			options = withConstants(options, formula, variable)
		}
		all = all && few
		for _, leaves[i] = range options {
			fix(smt.Substitute([]*smt.Term{variable}, leaves[i:i+1]).Apply(formula))
		}
		leaves[i] = variable
	}
	fix(formula)
	return values, all
}

// ActionTags returns the constructors of the action, which must be a variant, that a formula does not plainly exclude.
func (sys *System) ActionTags(formula *smt.Term) []int {
	if !sys.A.Term().IsVar() {
		return []int{0}
	}
	return formula.Bounds().Tags(sys.A.Term())
}

func withConstants(options []*smt.Term, formula, variable *smt.Term) []*smt.Term {
	has := map[smt.ID]bool{}
	for _, option := range options {
		has[option.ID()] = true
	}
	return append(options, slices.DeleteFunc(constantsIn(formula, variable), func(t *smt.Term) bool { return has[t.ID()] })...)
}

// constantsIn returns the strings, lists or maps that a formula names, if the variable is one. They are its boundaries.
func constantsIn(formula, variable *smt.Term) (found []*smt.Term) {
	if sort := variable.Sort(); sort == smt.StringSort || !sort.IsScalar() {
		smt.Walk(func(t *smt.Term) {
			if t.IsConst() && t.Sort() == sort && t.ID() != sort.Zero().ID() {
				found = append(found, t)
			}
		}, formula)
	}
	return found
}
