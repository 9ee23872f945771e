package analysis

import (
	"slices"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// rephrase says `green` in place of `not red, not amber`, if some scenario does.
func (c *clashes) rephrase(gap cube) cube {
	bounds, mentions := system.Conjunction(gap).Bounds(), map[smt.ID]int{}
	for _, l := range gap {
		for _, extent := range l.Formula().Bounds().Extents() {
			mentions[extent.Subject]++
		}
	}
	for _, extent := range bounds.Extents() {
		repeated := mentions[extent.Subject] > 1
		for _, other := range c.usersLike(&extent) {
			// It must stand for two literals at least.
			if l := other.literal; (repeated || other.subjects > 1) && !l.Negated && bounds.Implies(l.Formula()) {
				if shorter := gap.and(l); len(shorter) < len(gap) {
					gap = shorter
				}
			}
		}
	}
	return gap
}

// shorten describes the same inputs with fewer literals. Negations go first: they read worse.
func (a *Analysis) shorten(c cube) cube {
	if len(c) > longestCube {
		return c
	}
	for _, negated := range []bool{true, false} {
		for i, l := range slices.Backward(c) {
			if l.Negated != negated || c.binds(l) {
				continue
			}
			if rest := without(c, i); a.Solver.Refutes(system.Conjunction(rest), l.Not().Formula()) {
				c = rest
			}
		}
	}
	return c
}

// usersLike returns the users of an extent's subject. Of many, it returns only those that share an end with it, if they are few.
func (c *clashes) usersLike(extent *smt.Extent) []boundedUsers {
	users := c.bySubject[extent.Subject]
	if len(users) <= manyUsers {
		return users
	}
	l := c.lineOf(extent.Subject)
	for _, r := range []*ranking{&l.rising, &l.falling} {
		if first, end := r.between(r.key(extent), r.key(extent)); end-first <= manyUsers {
			return r.users[first:end]
		}
	}
	return nil
}
