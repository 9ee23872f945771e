package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/specloom/specloom/internal/iml/eval"
)

const (
	searchWidth  = 64 // states kept in hand
	plateauWidth = 16 // of those, how many may cost the same
	longestLoop  = 12 // steps
	// Each visit adds this to the cost of a plateau, so that the search leaves one that has no end.
	boredom = 0.05
)

// A judge says what a state costs, and whether it will do.
type judge func(*node) (cost float64, done bool)

// A descent is a best-first search.
type descent struct {
	*scout
	judge  judge
	inHand []costed // cheapest first
	seen   map[string]bool
	visits map[float64]int // by cost
	best   costed
	rounds int // how many more states it may expand, and loops it may turn
}

type costed struct {
	*node
	cost float64
}

// bestFirst expands the cheapest state in hand until the judge says that one will do. It gives
// up after so many rounds, or when it has come no nearer in as many as its patience allows.
func (s *scout) bestFirst(starts []*node, rounds, patience int, judge judge) bool {
	d := &descent{scout: s, judge: judge, seen: map[string]bool{}, visits: map[float64]int{}, rounds: rounds}
	if slices.ContainsFunc(starts, d.consider) {
		return true
	}
	for idle := 0; d.rounds > 0 && idle < patience && len(d.inHand) > 0; idle++ {
		from, best, step := d.takeCheapest(), d.best.node, s.tryVaried
		if from == best {
			step = s.tryFitted
		}
		if s.fanOut(from, step, d.consider) {
			return true
		}
		if d.best.node != best {
			if idle = -1; d.repeatLoops() {
				return true
			}
		}
	}
	return false
}

func (d *descent) takeCheapest() *node {
	at, least := 0, math.Inf(1)
	for i, c := range d.inHand {
		if i > 0 && c.cost == d.inHand[i-1].cost {
			continue
		}
		if cost := c.cost + boredom*float64(d.visits[c.cost]); cost < least {
			at, least = i, cost
		}
	}
	next := d.inHand[at]
	d.inHand = slices.Delete(d.inHand, at, at+1)
	d.visits[next.cost]++
	d.rounds--
	return next.node
}

// consider takes a state in hand, if it is new and cheap enough. It reports whether the state will do.
func (d *descent) consider(n *node) bool {
	if d.key = eval.AppendKey(d.key[:0], n.state); d.seen[string(d.key)] || len(d.key) > d.sizeLimit+maxStateSize {
		return false
	}
	d.seen[string(d.key)] = true
	cost, done := d.judge(n)
	if d.best.node == nil || cost < d.best.cost {
		d.best = costed{n, cost}
	}
	// Among equals the newest goes first, which crosses a plateau.
	if i, _ := slices.BinarySearchFunc(d.inHand, cost, func(c costed, cost float64) int { return cmp.Compare(c.cost, cost) }); i < searchWidth {
		d.inHand = slices.Insert(d.inHand[:min(len(d.inHand), searchWidth)], i, costed{n, cost})
		if oldest := i + plateauWidth; oldest < len(d.inHand) && d.inHand[oldest].cost == cost {
			d.inHand = slices.Delete(d.inHand, oldest, oldest+1)
		}
	}
	return done
}

// repeatLoops takes the last steps to the best state again and again, while that brings it nearer.
// A loop that was hit on once by chance then fills a counter. It reports whether a state will do.
func (d *descent) repeatLoops() bool {
	var loop []*node
	for end := d.best.node; end.parent != nil && len(loop) < longestLoop; end = end.parent {
		loop = slices.Insert(loop, 0, end)
		start := d.best.node
		for last := (*node)(nil); last != d.best.node && d.rounds > 0; {
			last = d.best.node
			if n := d.repeat(last, loop); n != nil {
				if d.rounds--; d.consider(n) {
					return true
				}
			}
		}
		if d.best.node != start {
			return d.repeatLoops() // a longer one may bring what this one has used up
		}
	}
	return false
}
