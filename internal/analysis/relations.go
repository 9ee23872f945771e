package analysis

import (
	"slices"

	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/smt"
)

// Each guess costs queries, so larger states get fewer kinds of them.
const (
	maxRelated  = 24 // numbers in one equation
	maxCompared = 6  // numbers compared in pairs
	maxModes    = 16 // values of enums and booleans that get equations of their own
)

// guessRelations returns what the sampled states suggest about numbers together: linear equations,
// overall and in each mode; strides; and bounds on differences.
func guessRelations(leaves []*smt.Term, states [][]*smt.Term) (lemmas []*smt.Term) {
	for _, sort := range []smt.Sort{smt.IntSort, smt.RealSort} {
		n := numbers{leaves: leaves, constant: map[smt.Sort]func(num.Num) *smt.Term{smt.IntSort: smt.Int, smt.RealSort: smt.Real}[sort]}
		for i, leaf := range leaves {
			if leaf.Sort() == sort && leaf.EnumSize() == 0 && len(n.columns) < maxRelated {
				n.columns = append(n.columns, i)
			}
		}
		overall := n.equations(states)
		lemmas = slices.Concat(lemmas, overall, n.differences(states), n.byMode(states, len(overall)))
		if sort == smt.IntSort {
			lemmas = append(lemmas, n.strides(states)...)
		}
	}
	return lemmas
}

// numbers are some leaves of the state that have one numeric sort.
type numbers struct {
	leaves   []*smt.Term
	columns  []int
	constant func(num.Num) *smt.Term
}

// equations returns a basis of the linear equations that all the states satisfy. It starts with
// every equation, and each state that breaks one uses that one to mend the others.
func (n numbers) equations(states [][]*smt.Term) (lemmas []*smt.Term) {
	basis := make([][]num.Num, len(n.columns)+1) // a coefficient for each column, then a constant
	for i := range basis {
		basis[i] = make([]num.Num, len(basis))
		basis[i][i] = num.Int(1)
	}
	for _, state := range states {
		residue := func(equation []num.Num) num.Num {
			sum := equation[len(n.columns)]
			for k, column := range n.columns {
				sum = sum.Add(equation[k].Mul(state[column].Num()))
			}
			return sum
		}
		broken := slices.IndexFunc(basis, func(equation []num.Num) bool { return residue(equation).Sign() != 0 })
		if broken < 0 {
			continue
		}
		pivot, off := basis[broken], residue(basis[broken])
		basis = slices.Delete(basis, broken, broken+1)
		for _, equation := range basis {
			factor := residue(equation).Quo(off)
			for k := range equation {
				equation[k] = equation[k].Sub(factor.Mul(pivot[k]))
			}
		}
	}
	for _, equation := range basis {
		scale := num.Int(1)
		for _, coefficient := range equation {
			scale = scale.Mul(coefficient.Mul(scale).Denominator())
		}
		sum := n.constant(equation[len(n.columns)].Mul(scale))
		for k, column := range n.columns {
			sum = smt.Add(smt.Mul(n.leaves[column], n.constant(equation[k].Mul(scale))), sum)
		}
		lemmas = append(lemmas, smt.Eq(sum, n.constant(num.Num{})))
	}
	return lemmas
}

// byMode returns the equations for each value of an enum or a boolean, where there are more than overall.
func (n numbers) byMode(states [][]*smt.Term, overall int) (lemmas []*smt.Term) {
	modes := 0
	for i, leaf := range n.leaves {
		if leaf.Sort() != smt.BoolSort && leaf.EnumSize() == 0 {
			continue
		}
		values, _ := smt.Bounds{}.Values(leaf, maxModes)
		for _, value := range values {
			within := slices.DeleteFunc(slices.Clone(states), func(state []*smt.Term) bool { return state[i].ID() != value.ID() })
			if modes++; modes > maxModes || len(within) == 0 {
				continue
			}
			if equations := n.equations(within); len(equations) > overall {
				for _, equation := range equations {
					lemmas = append(lemmas, smt.Implies(smt.Eq(leaf, value), equation))
				}
			}
		}
	}
	return lemmas
}

func (n numbers) differences(states [][]*smt.Term) (lemmas []*smt.Term) {
	// A false guess about a measure is slow to drop, and nearly all of these are false.
	columns := slices.DeleteFunc(slices.Clone(n.columns[:min(len(n.columns), maxCompared)]), func(i int) bool { return !n.leaves[i].IsVar() })
	for _, i := range columns {
		for _, j := range columns {
			gap := func(state []*smt.Term) num.Num { return state[i].Num().Sub(state[j].Num()) }
			widest := slices.MaxFunc(states, func(a, b []*smt.Term) int { return gap(a).Cmp(gap(b)) })
			if i != j {
				lemmas = append(lemmas, smt.Le(n.leaves[i], smt.Add(n.leaves[j], n.constant(gap(widest)))))
			}
		}
	}
	return lemmas
}

// strides says, of an integer that moves only in steps of k, what it leaves when divided by k.
func (n numbers) strides(states [][]*smt.Term) (lemmas []*smt.Term) {
	for _, column := range n.columns {
		var stride num.Num
		for _, state := range states {
			for rest := state[column].Num().Sub(states[0][column].Num()); rest.Sign() != 0; {
				_, remainder := stride.DivMod(rest)
				stride, rest = rest, remainder
			}
		}
		if k := smt.Int(stride); stride.Mul(stride).Cmp(num.Int(1)) > 0 {
			lemmas = append(lemmas, smt.Eq(smt.Mod(n.leaves[column], k), smt.Mod(states[0][column], k)))
		}
	}
	return lemmas
}
