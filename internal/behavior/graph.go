package behavior

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/explore"
	"github.com/specloom/specloom/internal/machine"
)

// A graph is the result of a construct, as a machine. Its states are the numbers of its vertices.
type graph struct {
	*engine
	place     string
	runsModel bool
	cut       explore.Cut
	vertices  []*vertex
	initial   []*vertex

	configured map[parameter]bool
}

// A vertex shows a node, with some of its steps. A node may have several.
type vertex struct {
	*node
	number    int
	accepting bool
	arcs      []arc
	others    []*machine.Outcome
}

type arc struct {
	*machine.Outcome
	to *vertex
}

func (g *graph) add(n *node) *vertex {
	if !n.judged {
		n.judge()
	}
	v := &vertex{node: n, number: len(g.vertices), accepting: n.accepting}
	g.vertices = append(g.vertices, v)
	return v
}

func (v *vertex) encode(to []byte) []byte { return binary.AppendUvarint(to, uint64(v.number)) }

func (g *graph) vertexAt(state []byte) *vertex {
	number, _ := binary.Uvarint(state)
	return g.vertices[number]
}

func (g *graph) Signature() *machine.Signature { return &g.signature }

func (g *graph) NewStepper(options machine.Options) machine.Stepper {
	return &graphStepper{graph: g, options: options, viewers: map[*search]*stepper{}}
}

type graphStepper struct {
	*graph
	options machine.Options
	vertex  *vertex
	outcome machine.Outcome
	buffer  []byte
	viewers map[*search]*stepper
}

func (s *graphStepper) Initial(visit machine.Visitor) error {
	for _, v := range s.initial {
		visit(&machine.Outcome{Action: machine.NoAction, State: v.encode(nil)})
	}
	return nil
}

func (s *graphStepper) Load(state []byte) { s.vertex = s.vertexAt(state) }

func (s *graphStepper) viewer(of *search) *stepper {
	if s.viewers[of] == nil {
		s.viewers[of] = of.newStepper(machine.Options{})
	}
	return s.viewers[of]
}

func (s *graphStepper) Show() machine.Value {
	viewer := s.viewer(s.vertex.search)
	viewer.Load([]byte(s.vertex.state))
	return viewer.Show()
}

func (s *graphStepper) Describe(call *machine.Call) machine.Step {
	return s.viewer(s.vertices[0].search).Describe(call)
}

func (s *graphStepper) Judge() (bool, []machine.Violation, error) {
	return s.vertex.accepting, s.vertex.violations, nil
}

func (s *graphStepper) Expand(visit machine.Visitor) error {
	s.each(func(*machine.Outcome) bool { return true }, visit)
	return nil
}

func (s *graphStepper) Try(action int, values [][]machine.Scalar, visit machine.Visitor) (err error) {
	s.each(func(o *machine.Outcome) bool {
		for i, list := range values[:min(len(values), len(o.Args))] {
			if list != nil && o.Action == action && o.Args[i] == formula.Open() {
				err = errOpen(&s.signature.Actions[action], s.place)
			}
			if list != nil && !slices.Contains(list, o.Args[i]) {
				return false
			}
		}
		return o.Action == action
	}, visit)
	return err
}

func errOpen(action *machine.Action, place string) error {
	return &machine.Fault{
		Message: fmt.Sprintf("a construct has a step of %s that leaves a value open, and a behaviour outside it asks for a particular one", action.Label),
		Hint:    "give the value inside the construct, or move the behaviour into it",
		Place:   place,
	}
}

func (s *graphStepper) each(wanted func(*machine.Outcome) bool, visit machine.Visitor) {
	for _, a := range s.vertex.arcs {
		if wanted(a.Outcome) {
			s.buffer = a.to.encode(s.buffer[:0])
			s.outcome = *a.Outcome
			s.outcome.State = s.buffer
			visit(&s.outcome)
		}
	}
	for _, o := range s.vertex.others {
		if s.outcome = *o; o.Kind == machine.Refused && !s.options.Refusals {
			if s.outcome.Kind = machine.Bounded; o.Violation == nil {
				continue
			}
		}
		if wanted(o) {
			visit(&s.outcome)
		}
	}
}

// A selection builds a graph that has one vertex for each node that it keeps.
type selection struct {
	*graph
	kept  map[*node]*vertex
	taken map[hop]bool
}

func (g *graph) newSelection() *selection {
	return &selection{graph: g, kept: map[*node]*vertex{}, taken: map[hop]bool{}}
}

func (s *selection) keep(n *node) *vertex {
	if s.kept[n] == nil {
		s.kept[n] = s.add(n)
		s.kept[n].others = n.others
	}
	return s.kept[n]
}

func (s *selection) begin(starts []*node) {
	for _, n := range starts {
		s.initial = append(s.initial, s.keep(n))
	}
}

// take keeps an edge, and reports whether it is new.
func (s *selection) take(h hop) bool {
	if s.taken[h] {
		return false
	}
	s.taken[h] = true
	from := s.keep(h.from)
	from.arcs, from.others = append(from.arcs, arc{h.from.edges[h.edge].Outcome, s.keep(h.to())}), h.from.others
	return true
}

// takeCall keeps an edge and the other answers to its call, and returns those that are new.
func (s *selection) takeCall(h hop) (taken []hop) {
	for i, e := range h.from.edges {
		if answer := (hop{h.from, i}); s.sameCall(e, h.from.edges[h.edge]) && s.take(answer) {
			taken = append(taken, answer)
		}
	}
	return taken
}

// takeAll keeps the nodes, with the edges whose targets are wanted.
func (s *selection) takeAll(nodes []*node, wanted func(*node) bool) {
	for _, n := range nodes {
		for i, e := range n.edges {
			if wanted == nil || wanted(e.to) {
				s.take(hop{n, i})
			}
		}
	}
}
