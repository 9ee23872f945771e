package behavior

import (
	"iter"
	"slices"

	"github.com/specloom/specloom/internal/explore"
)

// A suite is a graph of tests, each from an initial vertex of its own. A test follows one run.
// Wherever the system could answer otherwise, or take a step by itself, it has a branch too, which
// goes the shortest way to an accepting state; tests share those branches.
type suite struct {
	*builder
	covered map[hop]bool
	shown   map[*node]bool
	endings map[*node]*vertex
	pending []*vertex // endings that have no steps yet
}

func (b *builder) testCases(starts []*node) {
	s := &suite{builder: b, covered: map[hop]bool{}, shown: map[*node]bool{}, endings: map[*node]*vertex{}}
	for run := range s.runs(starts) {
		if int64(len(b.vertices)+len(run))*vertexCost > b.allowance() {
			b.searches[0].cutBy(explore.CutByMemory)
			break
		}
		s.addTest(append(run, onward(run[len(run)-1].to())...))
	}
	for _, n := range starts {
		if !s.shown[n] {
			b.initial = append(b.initial, s.show(n))
		}
	}
}

// runs lists runs from the starts that between them take every edge.
func (s *suite) runs(starts []*node) iter.Seq[[]hop] {
	c := newChart(reach(starts, nil))
	c.aim((*node).accepts)
	var numbers []int
	for _, n := range starts {
		numbers = append(numbers, n.number)
	}
	ways := c.WaysOut(numbers, nil)
	if s.Long {
		return ways.Tours(func(number int) [][]hop { return slices.Collect(slices.Chunk(hopsOf(c.nodes[number]), 1)) }, 0)
	}
	return func(yield func([]hop) bool) {
		// Going far first covers the near steps on the way.
		for _, number := range slices.Backward(ways.Nodes()) {
			for _, h := range hopsOf(c.nodes[number]) {
				if !s.covered[h] && !yield(append(ways.Append(nil, number), h)) {
					return
				}
			}
		}
	}
}

// hopsOf returns the edges of a node: first those after which a run can accept.
func hopsOf(n *node) (hops []hop) {
	for _, canAccept := range []bool{true, false} {
		for i, e := range n.edges {
			if e.to.canAccept() == canAccept {
				hops = append(hops, hop{n, i})
			}
		}
	}
	return hops
}

// show adds a vertex. The first of a node has its refusals.
func (s *suite) show(n *node) *vertex {
	v := s.add(n)
	if !s.shown[n] {
		s.shown[n], v.others = true, n.others
	}
	return v
}

func (s *suite) addTest(run []hop) {
	v := s.show(run[0].from)
	s.initial = append(s.initial, v)
	for _, h := range run {
		v = s.step(v, h, s.show(h.to()))
	}
	for ; len(s.pending) > 0; s.pending = s.pending[1:] {
		if ending := s.pending[0]; ending.toward > 0 {
			h := hop{ending.node, ending.toward - 1}
			s.step(ending, h, s.ending(h.to()))
		}
	}
}

// step gives a vertex one edge that leads to next, and a branch for each that the system may take instead.
func (s *suite) step(v *vertex, chosen hop, next *vertex) *vertex {
	for i, e := range v.edges {
		to := next
		if i != chosen.edge {
			own := v.edges[chosen.edge]
			isAnswer := s.sameCall(e, own)
			if !isAnswer && !s.signature.Actions[e.Action].Event {
				continue
			}
			// With no model here, a test cannot know which scenario will take its call, so it goes on after any.
			if !isAnswer || v.hasModel || e.Action == own.Action || e.to != own.to {
				to = s.ending(e.to)
			}
		}
		v.arcs = append(v.arcs, arc{e.Outcome, to})
		s.covered[hop{v.node, i}] = true
	}
	return next
}

func (s *suite) ending(n *node) *vertex {
	if s.endings[n] == nil {
		s.endings[n] = s.show(n)
		s.pending = append(s.pending, s.endings[n])
	}
	return s.endings[n]
}
