package analysis

import (
	"slices"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A piece is a gap that may be widened, or swallowed by one that is.
type piece struct {
	cube
	formula *smt.Term
	bounds  smt.Bounds
	set     map[system.Literal]bool // of its literals, if they are many
	within  *piece                  // once it is swallowed
}

func pieceOf(c cube) piece {
	formula := system.Conjunction(c)
	p := piece{cube: c, formula: formula, bounds: formula.Bounds()}
	if len(c) > longestCube {
		p.set = make(map[system.Literal]bool, len(c))
		for _, l := range c {
			p.set[l] = true
		}
	}
	return p
}

func (p *piece) has(l system.Literal) bool {
	if p.set != nil {
		return p.set[l]
	}
	return slices.Contains(p.cube, l)
}

// avoids reports whether two pieces plainly share no input.
func (p *piece) avoids(other *piece) bool {
	return p.bounds.Excludes(other.bounds) || slices.ContainsFunc(p.cube, func(l system.Literal) bool { return other.has(l.Not()) })
}

// holds reports whether another piece plainly lies within this one.
func (p *piece) holds(other *piece) bool {
	return !slices.ContainsFunc(p.cube, func(l system.Literal) bool { return !other.has(l) && !other.bounds.Implies(l.Formula()) })
}

// owner returns the piece that has not been swallowed, and has all of this one.
func (p *piece) owner() *piece {
	for p.within != nil {
		p = p.within
	}
	return p
}

// A widener has all the gaps. So a wider piece is made of some of them, and an index of those finds it too.
type widener struct {
	pieces   []piece
	index    *smt.Index
	obstacle *piece // of the last try that failed, as many fail on one
}

// widen joins gaps that the tree cut apart, such as one action left out in each of several states.
// A gap drops a literal if it is still a gap then, and holds each other gap wholly or not at all.
func (c *clashes) widen(gaps []cube) (kept []cube) {
	w, formulas := &widener{pieces: make([]piece, len(gaps))}, make([]*smt.Term, len(gaps))
	for i, gap := range gaps {
		w.pieces[i] = pieceOf(gap)
		formulas[i] = w.pieces[i].formula
	}
	w.index = smt.NewIndex(formulas)
	for i := range w.pieces {
		p := &w.pieces[i]
		for k := len(p.cube) - 1; k >= 0 && p.within == nil; k-- {
			if len(p.cube) > longestCube && p.cube[k].Negated {
				continue
			}
			if wider := cube(without(p.cube, k)); !wider.binds(p.cube[k]) && c.survivors(wider).None() {
				w.try(p, pieceOf(wider))
			}
		}
	}
	for _, p := range w.pieces {
		if p.within == nil {
			kept = append(kept, p.cube)
		}
	}
	return kept
}

// try puts a wider piece in the place of one, unless it would cut through another.
func (w *widener) try(p *piece, wider piece) {
	meets := func(other *piece) bool { return other != p && !wider.avoids(other) }
	if w.obstacle != nil && meets(w.obstacle.owner()) && !wider.holds(w.obstacle.owner()) {
		return
	}
	var inside []*piece
	for _, place := range w.index.Possible(wider.bounds) {
		if other := w.pieces[place].owner(); meets(other) {
			if inside = append(inside, other); !wider.holds(other) {
				w.obstacle = other
				return
			}
		}
	}
	*p = wider
	for _, other := range inside {
		other.within = p
	}
}
