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
		for _, other := range c.bySubject[extent.Subject] {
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

// widen joins gaps that the tree cut apart, such as one action left out in each of several states.
// A gap drops a literal if it is still a gap then, and holds each other gap wholly or not at all.
func (c *clashes) widen(gaps []cube) []cube {
	bounds := make([]smt.Bounds, len(gaps))
	for i, gap := range gaps {
		bounds[i] = system.Conjunction(gap).Bounds()
	}
	swallowed := make([]bool, len(gaps))
	for i := range gaps {
		for k := len(gaps[i]) - 1; k >= 0 && !swallowed[i]; k-- {
			if len(gaps[i]) > longestCube && gaps[i][k].Negated {
				continue
			}
			wider := cube(without(gaps[i], k))
			if wider.binds(gaps[i][k]) || c.survivors(wider).Any() {
				continue
			}
			widerBounds := system.Conjunction(wider).Bounds()
			var inside []int
			clean := true
			for j := 0; j < len(gaps) && clean; j++ {
				if j != i && !swallowed[j] && !widerBounds.Excludes(bounds[j]) && !wider.opposes(gaps[j]) {
					inside, clean = append(inside, j), wider.holds(gaps[j], bounds[j])
				}
			}
			if clean {
				gaps[i], bounds[i] = wider, widerBounds
				for _, j := range inside {
					swallowed[j] = true
				}
			}
		}
	}
	var kept []cube
	for i, gap := range gaps {
		if !swallowed[i] {
			kept = append(kept, gap)
		}
	}
	return kept
}

func (c cube) opposes(other cube) bool {
	return slices.ContainsFunc(c, func(l system.Literal) bool { return slices.Contains(other, l.Not()) })
}

// holds reports whether another cube, with these bounds, plainly lies within c.
func (c cube) holds(other cube, bounds smt.Bounds) bool {
	return !slices.ContainsFunc(c, func(l system.Literal) bool {
		return !slices.Contains(other, l) && !bounds.Implies(l.Formula())
	})
}
