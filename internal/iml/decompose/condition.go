package decompose

import (
	"slices"

	"github.com/specloom/specloom/internal/smt"
)

// undecided returns the atoms of the outermost conditions in what is left to compute. A bool is itself a condition, and so is a fold.
func (o order) undecided(term *smt.Term) []*smt.Term {
	if term.Sort() == smt.BoolSort {
		return atomsOf(term)
	}
	atoms := atomsOf(conditionsIn(term)...)
	if slices.ContainsFunc(atoms, func(atom *smt.Term) bool { return !isFold(atom) }) {
		return atoms
	}
	// A choice between flags leaves no if-then-else in a term, but only a formula for each.
	flags, onlyFlags := computedFlags(term)
	return append(atoms, slices.DeleteFunc(atomsOf(flags...), func(atom *smt.Term) bool { return !onlyFlags && o[atom.ID()] == 0 })...)
}

// computedFlags returns the bools in data that are not just copied or flipped, and whether the data has only bools.
func computedFlags(data *smt.Term) (flags []*smt.Term, onlyFlags bool) {
	onlyFlags = true
	seen := map[smt.ID]bool{}
	var walk func(*smt.Term)
	walk = func(t *smt.Term) {
		if seen[t.ID()] {
			return
		}
		seen[t.ID()] = true
		switch op := t.Op(); {
		case op == smt.OpConstruct || op == smt.OpNot:
			for _, arg := range t.Args() {
				walk(arg)
			}
		case t.Sort() != smt.BoolSort:
			onlyFlags = false
		case op != smt.OpConst && op != smt.OpVar && op != smt.OpField:
			flags = append(flags, t)
		}
	}
	walk(data)
	return flags, onlyFlags
}

// conditionsIn returns those of the outermost if-then-else inside a term.
func conditionsIn(t *smt.Term) (conditions []*smt.Term) {
	seen := map[smt.ID]bool{}
	var walk func(*smt.Term)
	walk = func(t *smt.Term) {
		switch {
		case seen[t.ID()] || t.IsConst() || t.Op() == smt.OpCall:
		case isFold(t):
			conditions = append(conditions, t)
		case t.Op() == smt.OpIte:
			conditions = append(conditions, t.Args()[0])
		default:
			for _, arg := range t.Args() {
				walk(arg)
			}
		}
		seen[t.ID()] = true
	}
	walk(t)
	return conditions
}

// atomsOf returns the tests that formulas are made of, and for a test with conditions inside it, theirs.
func atomsOf(formulas ...*smt.Term) (atoms []*smt.Term) {
	seen := map[smt.ID]bool{}
	var walk func([]*smt.Term)
	walk = func(formulas []*smt.Term) {
		for _, f := range formulas {
			if seen[f.ID()] || f.IsConst() {
				continue
			}
			seen[f.ID()] = true
			if op := f.Op(); op == smt.OpIte {
				walk(f.Args()[:1])
			} else if op == smt.OpNot || op == smt.OpAnd || op == smt.OpOr {
				walk(f.Args())
			} else if inner := conditionsIn(f); inner != nil && !isFold(f) {
				walk(inner)
			} else {
				atoms = append(atoms, f)
			}
		}
	}
	walk(formulas)
	return atoms
}

// An order has the place of each atom that the source tests. Places are negative, so any other formula comes last.
type order map[smt.ID]int

func newOrder(atoms []*smt.Term) order {
	o := make(order, len(atoms))
	for i, atom := range atoms {
		o[atom.ID()] = i - len(atoms)
	}
	return o
}

func (o order) compare(x, y *smt.Term) int { return o[atomOf(x).ID()] - o[atomOf(y).ID()] }

func (o order) sort(formulas []*smt.Term) []*smt.Term {
	return slices.SortedStableFunc(slices.Values(formulas), o.compare)
}

// atomOf returns a formula without its negation.
func atomOf(formula *smt.Term) *smt.Term {
	if formula.Op() == smt.OpNot {
		return formula.Args()[0]
	}
	return formula
}

// tested returns the value whose constructor a formula tests or rules out, or nil.
func tested(formula *smt.Term) *smt.Term {
	if formula = atomOf(formula); formula.Op() != smt.OpIs {
		return nil
	}
	return formula.Args()[0]
}

// areAlternatives reports whether two atoms test one subject, each for a single constructor, number or string.
func areAlternatives(x, y *smt.Term) bool {
	isPoint := func(t *smt.Term) bool {
		return t.Op() == smt.OpIs || t.Op() == smt.OpEq && t.Args()[1].IsConst() && t.Args()[1].Sort().IsScalar()
	}
	return isPoint(x) && isPoint(y) && x.Args()[0].ID() == y.Args()[0].ID()
}
