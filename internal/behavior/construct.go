package behavior

import (
	"fmt"
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/machine"
)

// A builder makes the graph of one construct.
type builder struct {
	*selection
	*Construct
	term     *term
	searches []*search
}

// build returns a construct's graph, in its initial states.
func (e *engine) build(t *term) *term {
	c := &e.plan.Constructs[t.index]
	g := &graph{engine: e, place: c.Place}
	b := &builder{selection: g.newSelection(), Construct: c, term: t}
	operand := t.kids[Operand]
	if t.started {
		operand = e.startAt(operand, t.text)
	}
	switch starts := b.explore().begin(operand); c.Kind {
	case AcceptingPaths:
		b.acceptingPaths(starts)
	case BoundedExploration, AcceptCompletion:
		b.begin(starts)
		b.takeAll(reach(starts, b.withinDepth), nil)
	case PointShoot:
		b.pointShoot(starts)
	case RequirementCoverage:
		b.coverRequirements(starts)
	case TestCases:
		b.testCases(starts)
	}
	if c.Completes {
		b.complete()
	}
	for _, s := range b.searches[1:] {
		b.searches[0].cutBy(s.cut)
	}
	g.cut, g.configured = b.searches[0].cut, configuredIn(b.searches)
	// The operands may have a model that never runs, such as a completer with no end to complete.
	g.runsModel = slices.ContainsFunc(g.vertices, func(v *vertex) bool { return v.hasModel })
	p := &part{Machine: g, graph: g, index: e.parts, hash: t.hash}
	e.parts++
	var leaves []*term
	for _, v := range g.initial {
		leaves = append(leaves, e.leaf(p, string(v.encode(nil))))
	}
	return e.make(form{op: either, kids: leaves})
}

func (b *builder) explore() *search {
	b.searches = append(b.searches, b.newSearch(b.bounds.or(b.Bounds)))
	return b.searches[len(b.searches)-1]
}

func (b *builder) isCut() bool {
	return slices.ContainsFunc(b.searches, func(s *search) bool { return s.cut != "" })
}

func (b *builder) withinDepth(n *node) bool { return b.Depth == Unbounded || n.depth < b.Depth }

func (b *builder) notef(format string, args ...any) {
	b.notes = append(b.notes, b.Place+": "+fmt.Sprintf(format, args...))
}

// beginKept makes initial those starts that are kept; or all, if none is, as a machine needs one.
func (b *builder) beginKept(starts []*node) {
	kept := slices.DeleteFunc(slices.Clone(starts), func(n *node) bool { return b.kept[n] == nil })
	if len(kept) == 0 {
		kept = starts
	}
	b.begin(kept)
}

func (b *builder) acceptingPaths(starts []*node) {
	nodes := reach(starts, nil)
	newChart(nodes).aim((*node).accepts)
	for _, n := range starts {
		if n.canAccept() {
			b.keep(n)
		}
	}
	if len(b.kept) == 0 && !b.isCut() {
		b.notef("no run ends in an accepting state, so `accepting paths` keeps no step")
	}
	b.takeAll(nodes, (*node).canAccept)
	b.beginKept(starts)
}

// keepViolations keeps a path to each different violation among the nodes, so that a construct that
// picks some runs hides nothing.
func (b *builder) keepViolations(nodes []*node) {
	seen := map[machine.Violation]bool{}
	note := func(v machine.Violation, end *node, last ...hop) {
		if v.Message = ""; !seen[v] {
			seen[v] = true
			b.keep(end)
			for _, h := range append(pathTo(end), last...) {
				b.take(h)
			}
		}
	}
	for _, n := range nodes {
		for _, v := range n.violations {
			note(v, n)
		}
		if n.deadlocked {
			note(machine.Deadlock(), n)
		}
		for _, o := range n.others {
			if o.Violation != nil {
				note(*o.Violation, n)
			} else if o.Kind == machine.Panicked {
				note(machine.Violation{Name: fmt.Sprint(o.Action), Place: o.Place}, n)
			}
		}
		for i, e := range n.edges {
			if e.Violation != nil {
				note(*e.Violation, n, hop{n, i})
			}
		}
	}
}

// continuing returns the node in which a behaviour starts, with the model as it is in another.
func (b *builder) continuing(s *search, t *term, from *node) []*node {
	switch {
	case from.hasModel:
		t = b.startAt(t, string(from.model))
	case t.is(runsModel) && b.term.kids[Operand].is(runsModel):
		formula.Fail(b.Place, "let the model run to the end of the operand, as in `Scenario || Model`",
			"this construct must go on from a state in which the model has already stopped")
	}
	return s.begin(t)
}

// graft gives a vertex the steps of the nodes that go on from it.
func (b *builder) graft(v *vertex, nodes []*node) {
	v.accepting = false
	for _, n := range nodes {
		w := b.keep(n)
		v.accepting, v.arcs, v.others = v.accepting || w.accepting, slices.Concat(v.arcs, w.arcs), slices.Concat(v.others, w.others)
	}
}

func (b *builder) pointShoot(starts []*node) {
	var points []*node
	nodes := reach(starts, func(n *node) bool {
		isPoint := n.accepting
		if s := n.search; b.term.exprs != nil {
			s.reads = s.menu().firstLeaf()
			isPoint = s.env.Value(b.term.exprs[0]).Int != 0
		}
		if isPoint {
			points = append(points, n)
		}
		return !isPoint
	})
	if len(points) == 0 && !b.isCut() {
		formula.Fail(b.Place, "check the condition after `with`, or let the behaviour go further", "`point shoot` reaches no state to shoot from")
	}
	shots, shotStarts := b.explore(), make([][]*node, len(points))
	for i, point := range points {
		shotStarts[i] = b.continuing(shots, b.term.kids[Shoot], point)
	}
	b.takeAll(reach(slices.Concat(shotStarts...), b.withinDepth), nil)
	for i, point := range points {
		if len(shotStarts[i]) == 1 && len(point.violations) == 0 {
			b.kept[point] = b.keep(shotStarts[i][0]) // they are one state, to which the shot may come back
		} else {
			b.graft(b.keep(point), shotStarts[i])
		}
	}
	isPoint := func(n *node) bool { return !n.expanded }
	newChart(nodes).aim(isPoint)
	b.takeAll(nodes, func(n *node) bool { return n.toward > 0 || isPoint(n) })
	b.keepViolations(nodes)
	b.beginKept(starts)
}

// complete extends each end that does not accept, by a shortest run of the completer.
func (b *builder) complete() {
	s, stranded := b.explore(), 0
	for _, v := range b.reachable() {
		if v.accepting || len(v.arcs) > 0 {
			continue
		}
		starts := b.continuing(s, b.term.kids[Completer], v.node)
		for pending := slices.Clone(starts); len(pending) > 0; pending = pending[1:] {
			path, found := nearest(pending[0], (*node).canAccept)
			if !found {
				stranded++
			}
			for _, h := range path {
				h.from.toward = h.edge + 1
				for _, answer := range b.takeCall(h) {
					pending = append(pending, answer.to())
				}
			}
		}
		b.graft(v, starts)
	}
	if stranded > 0 && !b.isCut() {
		b.notef("the completer has no run to an accepting state from %d of the ends, which are left as they are", stranded)
	}
}

// reachable returns the vertices that the initial ones lead to.
func (g *graph) reachable() []*vertex {
	found, seen := slices.Clone(g.initial), make([]bool, len(g.vertices))
	for _, v := range found {
		seen[v.number] = true
	}
	for i := 0; i < len(found); i++ {
		for _, a := range found[i].arcs {
			if !seen[a.to.number] {
				seen[a.to.number], found = true, append(found, a.to)
			}
		}
	}
	return found
}
