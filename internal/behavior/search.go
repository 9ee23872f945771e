package behavior

import (
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/behavior/params"
	"github.com/specloom/specloom/internal/explore"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/tour"
)

// A search explores a behaviour for a construct. Unlike package explore, it goes only where it is
// asked to, and from any number of starts.
type search struct {
	*stepper
	bounds  Bounds
	nodes   map[string]*node
	calls   map[string]*machine.Outcome // so that edges share them
	callKey []byte
	steps   int
	walks   int
	size    int64 // bytes
}

// A node is a state that a search has met.
type node struct {
	search *search
	state  string
	depth  int

	judged, accepting, deadlocked, hasModel bool
	model                                   []byte
	violations                              []machine.Violation

	expanded bool
	edges    []edge
	others   []*machine.Outcome // those that are not steps

	parent *node // on a shortest path from a start
	via    int   // the edge of parent
	toward int   // the edge on a shortest path to a goal, from 1; 0 if there is none
	number int   // in a chart
	mark   int   // the last walk that reached it
}

type edge struct {
	*machine.Outcome // with no State
	to               *node
}

func (e *engine) newSearch(bounds Bounds) *search {
	s := e.newAutomaton().newStepper(machine.Options{Calls: true, Refusals: true})
	s.held = true
	return &search{stepper: s, bounds: bounds, nodes: map[string]*node{}, calls: map[string]*machine.Outcome{}}
}

// begin returns the nodes in which t starts.
func (s *search) begin(t *term) (starts []*node) {
	for _, state := range s.start(t, false) {
		starts = append(starts, s.nodeAt(state))
	}
	return starts
}

func (s *search) nodeAt(state string) *node {
	if s.nodes[state] == nil {
		s.nodes[state] = &node{search: s, state: state}
		s.size += nodeCost + 2*int64(len(state))
	}
	return s.nodes[state]
}

func (n *node) judge() {
	s := n.search
	if s.Load([]byte(n.state)); n.judged {
		return
	}
	accepting, violations, err := s.Judge()
	formula.Must(err)
	n.judged, n.accepting, n.violations = true, accepting, slices.Clone(violations)
	for _, live := range s.menu().live {
		if n.model, n.hasModel = s.modelState(live.term); n.hasModel {
			break
		}
	}
	n.deadlocked = !accepting && s.deadlocked()
}

func exceeds(count, bound int) bool { return bound > 0 && count > bound }

// expand finds the edges of a node, as far as the bounds allow.
func (n *node) expand() {
	s := n.search
	if n.expanded {
		return
	}
	n.judge()
	switch n.expanded = true; {
	case s.ctx.Err() != nil:
		s.cutBy(explore.CutByInterrupt)
		return
	case s.size > s.allowance():
		s.cutBy(explore.CutByMemory)
		return
	}
	formula.Must(s.Expand(func(o *machine.Outcome) {
		isNew := s.nodes[string(o.State)] == nil
		switch {
		case o.Kind != machine.Taken:
			if o.Kind != machine.Bounded || o.Violation != nil {
				n.others = append(n.others, s.shared(o))
			}
		case exceeds(n.depth+1, s.bounds.Depth):
			s.cutBy(explore.CutByDepth)
		case exceeds(s.steps+1, s.bounds.Steps):
			s.cutBy(explore.CutBySteps)
		case isNew && exceeds(len(s.nodes)+1, s.bounds.States):
			s.cutBy(explore.CutByStates)
		default:
			to := s.nodeAt(string(o.State))
			if s.steps++; isNew {
				to.depth, to.parent, to.via = n.depth+1, n, len(n.edges)
			}
			n.edges = append(n.edges, edge{s.shared(o), to})
		}
	}))
}

func (s *search) shared(o *machine.Outcome) *machine.Outcome {
	s.size += edgeCost
	s.callKey = params.AppendOutcomeKey(s.callKey[:0], o)
	call := s.calls[string(s.callKey)]
	if call == nil {
		call = cloneOutcome(o)
		call.State, s.calls[string(s.callKey)] = nil, call
		s.size += nodeCost
	}
	return call
}

// reach returns the nodes that can be reached, nearest first. It goes on from those that goOn accepts.
func reach(starts []*node, goOn func(*node) bool) (nodes []*node) {
	seen := map[*node]bool{}
	add := func(n *node) {
		if !seen[n] {
			seen[n], nodes = true, append(nodes, n)
		}
	}
	for _, start := range starts {
		add(start)
	}
	for i := 0; i < len(nodes); i++ { //nolint:intrange // it grows
		n := nodes[i]
		if n.judge(); goOn == nil || goOn(n) {
			n.expand()
			for _, e := range n.edges {
				add(e.to)
			}
		}
	}
	return nodes
}

// A chart numbers some nodes, and has the edges out of them.
type chart struct {
	*tour.Graph[hop]
	nodes []*node
}

// newChart is for nodes that reach has returned, so that it has all their targets.
func newChart(nodes []*node) chart {
	var hops []hop
	for i, n := range nodes {
		n.number = i
		for edge := range n.edges {
			hops = append(hops, hop{n, edge})
		}
	}
	arcOf := func(h hop) tour.Arc { return tour.Arc{From: h.from.number, To: h.to().number, Sure: true} }
	return chart{tour.New(len(nodes), hops, arcOf), nodes}
}

// aim sets each node's way toward a goal.
func (c chart) aim(isGoal func(*node) bool) {
	ways := c.WaysOn(func(number int) bool { return isGoal(c.nodes[number]) })
	for number, n := range c.nodes {
		if next, found := ways.Next(number); found {
			n.toward = next.edge + 1
		}
	}
}

func (n *node) accepts() bool { return n.accepting }

func (n *node) canAccept() bool { return n.accepting || n.toward > 0 }

// A hop is an edge of a node.
type hop struct {
	from *node
	edge int
}

func (h hop) to() *node { return h.from.edges[h.edge].to }

// pathTo returns a shortest path from a start.
func pathTo(n *node) (path []hop) {
	for ; n.parent != nil; n = n.parent {
		path = append(path, hop{n.parent, n.via})
	}
	slices.Reverse(path)
	return path
}

// onward returns a shortest path to an accepting node; none if there is none.
func onward(n *node) (path []hop) {
	for ; n.toward > 0; n = n.edges[n.toward-1].to {
		path = append(path, hop{n, n.toward - 1})
	}
	return path
}

// nearest returns a shortest path from start to a node that is wanted, if there is one.
func nearest(start *node, wanted func(*node) bool) (path []hop, found bool) {
	type visit struct {
		node   *node
		before int // the visit that led here
		edge   int
	}
	start.search.walks++
	mark := start.search.walks
	start.mark = mark
	for i, visits := 0, []visit{{node: start}}; i < len(visits); i++ {
		n := visits[i].node
		if !n.judged {
			n.judge()
		}
		if wanted(n) {
			for ; i > 0; i = visits[i].before {
				path = append(path, hop{visits[visits[i].before].node, visits[i].edge})
			}
			slices.Reverse(path)
			return path, true
		}
		n.expand()
		for j, e := range n.edges {
			if e.to.mark != mark {
				e.to.mark, visits = mark, append(visits, visit{e.to, i, j})
			}
		}
	}
	return nil, false
}

// sameCall reports whether two edges differ only in the system's answer. Which scenario of a spec takes a request is part of that.
func (e *engine) sameCall(a, b edge) bool {
	x, y := &e.signature.Actions[a.Action], &e.signature.Actions[b.Action]
	return (x == y || x.Request != "" && x.Request == y.Request && x.Event == y.Event) && slices.Equal(a.Args, b.Args)
}
