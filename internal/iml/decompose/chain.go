package decompose

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/smt"
)

// Each split rewrites what is left of the function, so that must be small. A long chain of cases is therefore folded
// into a variable, and unfolded a case at a time. Cases that a branch's bounds rule out are skipped in runs.

const (
	longChain  = 24       // a shorter one is left in view, where equal outcomes cancel before any split
	foldPrefix = "cases " // which no name in a program has
)

// A link is `if taken then result else next`. A conjunction or a disjunction is a chain too, with constant results.
type link struct {
	taken, result *smt.Term // the last link has only a result
	next          *link
	length        int
	place         int // in the order: when to unfold it

	far     *link     // spaced as in Myers, "An applicative random-access stack" (1983), so any link is a few jumps away
	skipped *smt.Term // that a case from here until far is taken
}

func lastLink(result *smt.Term) *link {
	l := &link{result: result}
	l.far = l
	return l
}

// after returns the chain that tries one case, and then those of l.
func (l *link) after(taken, result *smt.Term, place int) *link {
	first := &link{taken: taken, result: result, next: l, length: l.length + 1, place: place, far: l, skipped: taken}
	if l.far.length > 0 && l.length-l.far.length == l.far.length-l.far.far.length {
		first.far, first.skipped = l.far.far, smt.Or(taken, l.skipped, l.far.skipped)
	}
	return first
}

// firstPossible returns the first link that the bounds do not rule out.
func (l *link) firstPossible(within smt.Bounds) *link {
	for l.next != nil && within.Excludes(l.taken.Bounds()) {
		if within.Excludes(l.skipped.Bounds()) {
			l = l.far
		} else {
			l = l.next
		}
	}
	return l
}

// chainsIn returns the chain that starts at each choice in a term. Chains share their tails.
func chainsIn(term *smt.Term, o order) map[smt.ID]*link {
	chains, places := map[smt.ID]*link{}, map[smt.ID]int{} // of the latest test in each term
	chainOf := func(t *smt.Term) *link {
		if l := chains[t.ID()]; l != nil {
			return l
		}
		return lastLink(t)
	}
	smt.Walk(func(t *smt.Term) {
		args := t.Args()
		places[t.ID()] = o.latest(t, places)
		switch t.Op() {
		case smt.OpIte:
			if yes, no := chainOf(args[1]), chainOf(args[2]); yes.length > no.length {
				chains[t.ID()] = yes.after(smt.Not(args[0]), args[2], earliest)
			} else {
				chains[t.ID()] = no.after(args[0], args[1], earliest)
			}
		case smt.OpAnd, smt.OpOr:
			args = slices.SortedStableFunc(slices.Values(args), func(x, y *smt.Term) int {
				return cmp.Or(places[y.ID()]-places[x.ID()], chainOf(y).length-chainOf(x).length)
			})
			l, decisive := chainOf(args[0]), smt.Bool(t.Op() == smt.OpOr)
			for _, operand := range args[1:] {
				l = l.after(smt.Eq(operand, decisive), decisive, places[operand.ID()])
			}
			chains[t.ID()] = l
		}
	}, term)
	return chains
}

// earliest is a place before that of any test.
const earliest = math.MinInt32

// latest returns the place of the last test in a term, given those of its arguments.
func (o order) latest(t *smt.Term, places map[smt.ID]int) int {
	place := earliest
	for _, arg := range t.Args() {
		place = max(place, places[arg.ID()])
	}
	if place == earliest && t.Sort() == smt.BoolSort && !t.IsConst() {
		return o[t.ID()]
	}
	return place
}

// folds are the variables that stand for chains.
type folds struct {
	folding   *smt.Substitution
	variables map[*link]*smt.Term
	chains    map[smt.ID]*link
}

func isFold(t *smt.Term) bool { return t.IsVar() && strings.HasPrefix(t.Text(), foldPrefix) }

// fold returns a term with its long chains folded.
func fold(term *smt.Term, o order) (*smt.Term, *folds) {
	f, chains := &folds{smt.Substitute(nil, nil), map[*link]*smt.Term{}, map[smt.ID]*link{}}, chainsIn(term, o)
	smt.Walk(func(t *smt.Term) {
		if t.Op() == smt.OpCall {
			f.folding.Replace(t, t) // the search does not look inside, so it would never unfold them
		} else if l := chains[t.ID()]; l != nil && l.length > longChain && !accumulates(t, l) {
			f.folding.Replace(t, f.termOf(l))
		}
	}, term)
	return f.folding.Apply(term), f
}

// accumulates reports whether the first case of a chain builds on the rest, and can hold with those far down it, as in
// `let x = if k > 10 then x + 1 else x`. Each region would unfold all of such a chain, so it stays in view, like a sum.
func accumulates(t *smt.Term, l *link) bool {
	if t.Op() != smt.OpIte {
		return false
	}
	middle := l
	for middle.length > l.length/2 {
		if middle.far.length >= l.length/2 {
			middle = middle.far
		} else {
			middle = middle.next
		}
	}
	return !l.taken.Bounds().Excludes(middle.taken.Bounds()) && len(sharedBy(t)) > 0
}

func (f *folds) termOf(l *link) *smt.Term {
	if l.next == nil {
		return f.folding.Apply(l.result)
	}
	if f.variables[l] == nil {
		variable := smt.Var(fmt.Sprint(foldPrefix, len(f.variables)), l.result.Sort())
		f.variables[l], f.chains[variable.ID()] = variable, l
	}
	return f.variables[l]
}

// unfold brings the next case of a chain into view. What it returns is equal to the term only within the bounds.
func (f *folds) unfold(term, variable *smt.Term, within smt.Bounds) *smt.Term {
	l := f.chains[variable.ID()].firstPossible(within)
	next := f.folding.Apply(l.result)
	if l.next != nil {
		next = smt.Ite(f.folding.Apply(l.taken), next, f.termOf(l.next))
	}
	return smt.Substitute([]*smt.Term{variable}, []*smt.Term{within.Simplifier().Apply(next)}).Apply(term)
}
