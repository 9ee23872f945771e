package decompose

import (
	"slices"

	"github.com/specloom/specloom/internal/smt"
)

// undecided returns the atoms of the outermost conditions in what is left to compute. A bool is itself a condition, and so is a fold.
// If many more must be decided however those go, as in a running total, it has theirs too, so that a ladder among them is seen.
func (o order) undecided(term *smt.Term) []*smt.Term {
	if term.Sort() == smt.BoolSort {
		return atomsOf(term)
	}
	choices := choicesIn(term)
	if beneath := heldOnBothSides(choices); len(beneath) > longChain {
		choices = append(choices, beneath...)
	}
	atoms := atomsOf(conditionsOf(choices)...)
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

// choicesIn returns the outermost if-then-else, and folds, inside a term.
func choicesIn(t *smt.Term) (choices []*smt.Term) {
	seen := map[smt.ID]bool{}
	var walk func(*smt.Term)
	walk = func(t *smt.Term) {
		switch {
		case seen[t.ID()] || t.IsConst() || t.Op() == smt.OpCall:
		case isFold(t) || t.Op() == smt.OpIte:
			choices = append(choices, t)
		default:
			for _, arg := range t.Args() {
				walk(arg)
			}
		}
		seen[t.ID()] = true
	}
	walk(t)
	return choices
}

func conditionOf(choice *smt.Term) *smt.Term {
	if isFold(choice) {
		return choice
	}
	return choice.Args()[0]
}

func conditionsOf(choices []*smt.Term) (conditions []*smt.Term) {
	for _, choice := range choices {
		conditions = append(conditions, conditionOf(choice))
	}
	return conditions
}

// sharedBy returns the choices in one side of a choice that the other side has to make too, such as that of x in `if c then x + 1 else x`.
func sharedBy(choice *smt.Term) []*smt.Term {
	if isFold(choice) {
		return nil
	}
	yes := choicesIn(choice.Args()[1])
	if yes == nil {
		return nil
	}
	no := map[smt.ID]bool{}
	for _, inner := range choicesIn(choice.Args()[2]) {
		no[conditionOf(inner).ID()] = true
	}
	return slices.DeleteFunc(yes, func(inner *smt.Term) bool { return !no[conditionOf(inner).ID()] })
}

// heldOnBothSides returns the choices, at any depth, that must be made however these go.
func heldOnBothSides(choices []*smt.Term) (held []*smt.Term) {
	seen := map[smt.ID]bool{}
	for pending := slices.Clone(choices); len(pending) > 0; pending = pending[1:] {
		for _, inner := range sharedBy(pending[0]) {
			if !seen[inner.ID()] {
				seen[inner.ID()], held, pending = true, append(held, inner), append(pending, inner)
			}
		}
	}
	return held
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
			} else if inner := choicesIn(f); inner != nil && !isFold(f) {
				walk(conditionsOf(inner))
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
