package decompose

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/smt"
)

// A literal is a formula that holds on a path. One that is not stated follows from those before it.
type literal struct {
	formula *smt.Term
	flat    *smt.Term // means the same on this path
	stated  bool
}

func (l literal) opposite(stated bool) literal {
	return literal{smt.Not(l.formula), smt.Not(l.flat), stated}
}

func conjunctions(literals []literal) (shown, flat *smt.Term) {
	var formulas, flats []*smt.Term
	for _, l := range literals {
		formulas, flats = append(formulas, l.formula), append(flats, l.flat)
	}
	return smt.And(formulas...), smt.And(flats...)
}

// stating returns a longer path.
func stating(path []literal, literals ...literal) []literal {
	path = slices.Clip(path)
	for _, l := range literals {
		if negated := atomOf(l.formula); !l.stated || negated != l.formula && negated.Op() != smt.OpLe {
			path = append(path, l) // ruling out one value seldom implies anything
		} else {
			path = superseding(path, l)
		}
	}
	return path
}

// superseding adds a literal to a path, and drops those that it plainly implies. A constructor takes the place of those that were ruled out.
func superseding(path []literal, l literal) (kept []literal) {
	bounds, flat, placed := l.formula.Bounds(), l.flat.Bounds(), false
	for _, old := range path {
		switch {
		case !bounds.Implies(old.formula) || !flat.Implies(old.flat):
			kept = append(kept, old)
		case !placed && tested(l.formula) != nil:
			kept, placed = append(kept, l), true
		}
	}
	if !placed {
		kept = append(kept, l)
	}
	return kept
}

// constructors returns the one that each value has on a path, where that is known.
func constructors(path []literal) map[smt.ID]int {
	known, left := map[smt.ID]int{}, map[smt.ID]*bitset.BitSet{}
	for _, l := range path {
		subject := tested(l.formula)
		if subject == nil {
			continue
		}
		id, tag := subject.ID(), atomOf(l.formula).Tag()
		if l.formula.Op() != smt.OpNot {
			known[id] = tag
			continue
		}
		if left[id] == nil {
			left[id] = bitset.New(uint(len(encode.TypeOf(subject.Sort()).Members()))).SetAll()
		}
		if left[id].Clear(uint(tag)).Count() == 1 {
			last, _ := left[id].NextSet(0)
			known[id] = int(last)
		}
	}
	return known
}

// tidy returns few formulas that say what a path does: a constructor for those that it rules out, and no bound
// that a tighter one implies.
func tidy(path []literal) (formulas []*smt.Term) {
	known, seen := constructors(path), map[smt.ID]bool{}
	for _, l := range path {
		formula := l.formula
		if subject := tested(formula); subject != nil {
			if tag, ok := known[subject.ID()]; ok {
				formula = smt.Is(subject, tag)
			}
		}
		if l.stated && !seen[formula.ID()] {
			formulas, seen[formula.ID()] = append(formulas, formula), true
		}
	}
	return withoutImplied(formulas, nil)
}

// withoutImplied drops, from first to last, each formula that follows from the bounds of those that are left, and the others.
// It works by halves, since bounds grow with each value that they rule out.
func withoutImplied(formulas []*smt.Term, others []smt.Bounds) []*smt.Term {
	if half := len(formulas) / 2; half > 0 {
		kept := withoutImplied(formulas[:half], append(others, smt.And(formulas[half:]...).Bounds()))
		return slices.Concat(kept, withoutImplied(formulas[half:], append(others, smt.And(kept...).Bounds())))
	}
	failing := smt.Not(smt.And(formulas...)).Bounds()
	for _, other := range others {
		failing = failing.Meet(other)
	}
	if failing.Empty() {
		return nil
	}
	return formulas
}
