package decompose

import (
	"slices"

	"github.com/specloom/specloom/internal/smt"
)

// A ladder is tests of which each has a side, its exit, that settles the next: `k = 1`, `k = 2`, or `k > 10`, `k > 20`.
// When many are in view at once, as in a sum of `if`s, each split would rewrite them all. So they are made into a chain.

// ladderIn returns the exits of the ladder that the first of the atoms starts, if it is long.
func (o order) ladderIn(atoms []*smt.Term) (exits []*smt.Term) {
	if len(atoms) <= longChain {
		return nil
	}
	atoms = o.sort(slices.DeleteFunc(slices.Clone(atoms), isFold))
	for i := 1; i < len(atoms); i++ {
		sides := []*smt.Term{atoms[i-1], smt.Not(atoms[i-1])}
		exit := slices.IndexFunc(sides, func(side *smt.Term) bool {
			return side.Bounds().Implies(atoms[i]) || side.Bounds().Excludes(atoms[i].Bounds())
		})
		if exit < 0 {
			break
		}
		exits = append(exits, sides[exit])
	}
	if len(exits) <= longChain {
		return nil
	}
	return exits
}

// chainOf returns a chain that tries each exit in turn, and is equal to the term within the bounds.
func (o order) chainOf(term *smt.Term, exits []*smt.Term, within smt.Bounds) *link {
	none := within.Meet(smt.Not(smt.Or(exits...)).Bounds())
	return o.prepend(lastLink(none.Simplifier().Apply(term)), term, exits, within)
}

// prepend puts a link for each exit before a chain. It works by halves, each of which settles the tests of the other.
func (o order) prepend(l *link, term *smt.Term, exits []*smt.Term, within smt.Bounds) *link {
	if within = within.Meet(smt.Or(exits...).Bounds()); within.Empty() {
		return l
	}
	term = within.Simplifier().Apply(term)
	if len(exits) == 1 {
		return l.after(exits[0], term, o[atomOf(exits[0]).ID()])
	}
	first, second := exits[:len(exits)/2], exits[len(exits)/2:]
	l = o.prepend(l, term, second, within.Meet(smt.Not(smt.Or(first...)).Bounds()))
	return o.prepend(l, term, first, within)
}
