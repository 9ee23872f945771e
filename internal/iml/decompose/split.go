package decompose

import (
	"fmt"
	"slices"

	"github.com/specloom/specloom/internal/smt"
)

// A branch is the arguments that satisfy a path, and what is left to compute on them.
type branch struct {
	term        *smt.Term
	path        []literal
	shown, flat smt.Bounds // of the path
	example     smt.Result
}

// split adds the branches in which no condition is left to the leaves.
func (s *search) split(b branch) {
	if s.reached == maxRegions {
		s.cut = true
		s.doubt(fmt.Sprintf("there are more than %d regions; put some of its functions in a `~basis`", maxRegions))
		return
	}
	cases, otherwise := s.casesOf(b)
	if b.term = otherwise; cases == nil {
		s.reached, s.leaves = s.reached+1, append(s.leaves, b)
		return
	}
	sides, ruledOut := s.sidesOf(b, cases)
	var single []side // the last sides, while each gives one leaf and all compute the same
	for _, side := range sides {
		before := len(s.leaves)
		switch s.split(side.branch); {
		case len(s.leaves) != before+1 || s.cut:
			single = nil
		case single != nil && s.leaves[before-1].term.ID() == s.leaves[before].term.ID():
			single = append(single, side)
		default:
			single = append(single[:0], side)
		}
	}
	if len(single) > 1 { // the tests between them made no difference after all
		first := len(s.leaves) - len(single)
		b.term = s.leaves[first].term
		s.leaves = append(s.leaves[:first], s.narrowed(b, ruledOut[:single[0].passed]...))
	}
}

// An outcome is what is left to compute where a test holds.
type outcome struct{ test, term *smt.Term }

// casesOf returns the next test that a branch depends on, and those after it that try other values of the same subject.
// Each excludes the others, so none needs a path that rules out those before it.
func (s *search) casesOf(b branch) (cases []outcome, otherwise *smt.Term) {
	failed, chained := map[smt.ID]bool{}, false
	for otherwise = b.term; ; {
		atoms := s.order.undecided(otherwise)
		if len(atoms) == 0 {
			return cases, otherwise
		}
		atom := s.next(atoms, failed)
		if !chained && !isFold(atom) {
			if exits := s.order.ladderIn(atoms); exits != nil {
				otherwise, chained = s.folds.termOf(s.order.chainOf(otherwise, exits, b.shown)), true
				continue
			}
		}
		switch {
		case isFold(atom):
			otherwise = s.folds.unfold(otherwise, atom, b.shown)
		case failed[atom.ID()]:
			otherwise = given(atom, false).Apply(otherwise)
		case cases == nil || areAlternatives(cases[0].test, atom):
			cases, failed[atom.ID()] = append(cases, outcome{atom, given(atom, true).Apply(otherwise)}), true
			otherwise = given(atom, false).Apply(otherwise)
		default:
			return cases, otherwise
		}
	}
}

// next returns an atom that has failed already, or else the one that is first in the source.
func (s *search) next(atoms []*smt.Term, failed map[smt.ID]bool) *smt.Term {
	if i := slices.IndexFunc(atoms, func(atom *smt.Term) bool { return failed[atom.ID()] }); i >= 0 {
		return atoms[i]
	}
	place := func(atom *smt.Term) int {
		if isFold(atom) {
			return 2*s.folds.chains[atom.ID()].place + 1 // after a test in the same place
		}
		return 2 * s.order[atom.ID()]
	}
	return slices.MinFunc(atoms, func(x, y *smt.Term) int { return place(x) - place(y) })
}

// given settles an atom, and all that plainly follows: once `x = 1` holds, other tests of x need not be gone through.
func given(atom *smt.Term, holds bool) *smt.Substitution {
	settled := smt.Eq(atom, smt.Bool(holds)).Bounds().Simplifier()
	settled.Replace(atom, smt.Bool(holds))
	return settled
}

// A side is a part of a branch, which is not known to be empty.
type side struct {
	branch
	passed int // how many of the cases come before it
}

// sidesOf returns the part of a branch for each case, and for none; and the literal that rules out each case.
func (s *search) sidesOf(b branch, cases []outcome) (sides []side, ruledOut []literal) {
	simplifier := b.flat.Simplifier()
	for i, c := range cases {
		holds := literal{c.test, simplifier.Apply(s.flat.Apply(c.test)), true}
		part := s.narrowed(b, holds)
		possible := part.example.Status != smt.Unsat
		if part.term = c.term; possible {
			sides = append(sides, side{part, i})
		}
		ruledOut = append(ruledOut, holds.opposite(possible))
	}
	if rest := s.narrowed(b, ruledOut...); rest.example.Status != smt.Unsat {
		sides = append(sides, side{rest, len(cases)})
	} else if sides != nil { // the last is all that the others leave, so its test goes without saying
		last := &sides[len(sides)-1]
		last.path = stating(stating(b.path, ruledOut[:last.passed]...), ruledOut[last.passed].opposite(false))
	}
	if subject := tested(cases[0].test); subject != nil && len(sides) > 1 {
		last := &sides[len(sides)-1]
		if tag, known := constructors(last.path)[subject.ID()]; known { // which is shorter than all that it is not
			is := smt.Is(subject, tag)
			last.path = stating(b.path, literal{is, simplifier.Apply(s.flat.Apply(is)), true})
		}
	}
	return sides, ruledOut
}

// narrowed returns the part of a branch in which some literals hold too, and looks for an example of it.
func (s *search) narrowed(b branch, literals ...literal) branch {
	shown, flat := conjunctions(literals)
	b.path, b.shown, b.flat = stating(b.path, literals...), b.shown.Meet(shown.Bounds()), b.flat.Meet(flat.Bounds())
	if b.shown.Empty() {
		b.example = smt.Result{Status: smt.Unsat}
		return b
	}
	if b.example.Status == smt.Sat && !flat.HasCalls() && b.example.Model.Eval(flat).IsTrue() {
		return b
	}
	if model, plain := b.flat.Example(); plain {
		b.example = smt.Result{Status: smt.Sat, Model: model}
		return b
	}
	_, flat = conjunctions(b.path)
	b.example = s.solver.Check(flat)
	return b
}
