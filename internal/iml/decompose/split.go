package decompose

import (
	"fmt"
	"slices"

	"github.com/specloom/specloom/internal/smt"
)

// A branch is the arguments that satisfy a path, and what is left to compute on them.
type branch struct {
	term    *smt.Term
	path    []literal
	bounds  smt.Bounds // of the path, flat
	example smt.Result
}

// A literal is a formula that holds on a path. One that is not stated follows from those before it.
type literal struct {
	formula *smt.Term
	flat    *smt.Term // means the same on this path
	stated  bool
}

// split returns the branches in which no condition is left.
func (s *search) split(b branch) (leaves []branch) {
	atoms := s.order.undecided(b.term)
	switch {
	case s.leaves == maxRegions:
		s.cut = true
		s.doubt(fmt.Sprintf("there are more than %d regions; put some of its functions in a `~basis`", maxRegions))
		return nil
	case len(atoms) == 0:
		s.leaves++
		return []branch{b}
	}
	atom := slices.MinFunc(atoms, s.order.compare)
	flat := b.bounds.Simplifier().Apply(s.flat.Apply(atom))
	sides := [2]literal{{formula: atom, flat: flat}, {formula: smt.Not(atom), flat: smt.Not(flat)}}
	halves := [2]branch{s.narrowed(b, sides[0]), s.narrowed(b, sides[1])}
	var found [2][]branch
	for i, half := range halves {
		if half.example.Status == smt.Unsat {
			continue
		}
		if halves[1-i].example.Status == smt.Unsat {
			half.path = append(slices.Clip(b.path), sides[i])
		}
		// All that the side plainly settles goes too: once `x = 1` holds, a long chain of other tests of x need not be gone through.
		given := sides[i].formula.Bounds().Simplifier()
		given.Replace(atom, smt.Bool(i == 0))
		half.term = given.Apply(b.term)
		found[i] = s.split(half)
	}
	if len(found[0]) == 1 && len(found[1]) == 1 && found[0][0].term.ID() == found[1][0].term.ID() && s.leaves < maxRegions {
		b.term = found[0][0].term // the condition made no difference after all
		return []branch{b}
	}
	return append(found[0], found[1]...)
}

// narrowed returns the part of a branch in which a literal holds too, and looks for an example of it.
func (s *search) narrowed(b branch, l literal) branch {
	b.path, b.bounds = stating(b.path, l), b.bounds.Meet(l.flat.Bounds())
	if b.example.Status == smt.Sat && !l.flat.HasCalls() && b.example.Model.Eval(l.flat).IsTrue() {
		return b
	}
	if model, plain := b.bounds.Example(); plain {
		b.example = smt.Result{Status: smt.Sat, Model: model}
		return b
	}
	var all []*smt.Term
	for _, l := range b.path {
		all = append(all, l.flat)
	}
	b.example = s.solver.Check(all...)
	return b
}

// stating adds a literal to a path, and drops those that it plainly implies. A constructor takes the place of those that were ruled out.
func stating(path []literal, l literal) (kept []literal) {
	l.stated = true
	if negated := atomOf(l.formula); negated != l.formula && negated.Op() != smt.OpLe {
		return append(slices.Clip(path), l) // ruling out one value seldom implies anything
	}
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
