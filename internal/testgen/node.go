package testgen

import (
	"slices"

	"github.com/specloom/specloom/internal/harness"
	"github.com/specloom/specloom/internal/ids"
	"github.com/specloom/specloom/internal/machine"
)

// A Node is a state.
type Node struct {
	space *Space
	bytes string
	index int // among the planner's nodes; tour.Outside if it is not one
	depth int // the planner's steps to it, or unseen

	judged, accepting bool
	json              string // empty until it is needed
	state             string

	opened bool
	moves  []Move // in the order of their calls' indices
	tried  map[*Call]*Move
	events []*Edge
	beyond []string // the events at which only the model stops

	checks [][]*Edge // nil until they are needed
}

const (
	unseen = -1
	// sampleCost is how many questions to an action cost as much as finding one of its sample.
	sampleCost = 100
)

func (n *Node) load() bool {
	if n.space.Err() != nil {
		return false
	}
	n.space.stepper.Load([]byte(n.bytes))
	return true
}

// accepts also makes a violation in the state an error of the space.
func (n *Node) accepts() bool {
	if s := n.space; !n.judged && n.load() {
		accepting, violations, err := s.stepper.Judge()
		s.fail(err)
		for _, v := range violations {
			s.violated(v)
		}
		n.judged, n.accepting = true, accepting
	}
	return n.accepting
}

// look finds the JSON and the pattern of the state.
func (n *Node) look() *Node {
	if n.json != "" {
		return n
	}
	n.accepts()
	s, value := n.space, machine.Value(nil)
	if s.batcher != nil && n.load() {
		value = s.batcher.Outline()
	} else {
		value = n.Value()
	}
	n.json = s.jsonOf(value)
	switch {
	case s.Stateless:
	case isOfCord(value):
		n.state = `{"` + harness.MarkAny + `":true}`
	case s.Spec != nil:
		n.state = s.Spec.MarkState(n.json)
	default:
		n.state = n.json
	}
	return n
}

func isOfCord(state machine.Value) bool {
	literal, ok := state.(*machine.Literal)
	return ok && literal.OfCord
}

// Value returns the state as users see it.
func (n *Node) Value() machine.Value {
	if !n.load() {
		return &machine.Literal{JSON: "{}"}
	}
	return n.space.stepper.Show()
}

// State returns the pattern of the state. It is empty if the space is stateless.
func (n *Node) State() string { return n.look().state }

// Name returns JSON that tells an initial state from the others that a system can tell apart.
func (n *Node) Name() string { return n.look().json }

// Reset returns the request that puts a system in this initial state.
func (n *Node) Reset() harness.Request {
	start := n.space.Signature.Starts[n.look().json]
	request := harness.Request{Op: "reset", Init: start.Name, Args: []byte("{}"), State: harness.Concrete(n.state, ids.Pairing{})}
	if start.Args != "" {
		request.Args = harness.Concrete(start.Args, ids.Pairing{})
	}
	return request
}

// Moves returns the calls that the machine tries here by itself.
func (n *Node) Moves() []Move { return n.open().moves }

// Events returns the steps that the system may take by itself.
func (n *Node) Events() []*Edge {
	if !n.space.hasEvents { // so it need not be opened, which may take the solver
		return nil
	}
	return n.open().events
}

// Due returns the events of which the system must take one. It is empty if the system may stay quiet.
func (n *Node) Due() []*Edge {
	if slices.ContainsFunc(n.Events(), n.isDue) {
		return n.events
	}
	return nil
}

// Beyond reports whether the model stops at an event of this name only to stay finite.
func (n *Node) Beyond(event string) bool { return slices.Contains(n.open().beyond, event) }

// AtRest reports whether a test may end here.
func (n *Node) AtRest() bool {
	return (n.accepts() || !n.space.Signature.HasAccepting) && n.Due() == nil
}

// Move returns the legal ends of a call. It is nil where the model does not say: in a gap, or at a bound.
func (n *Node) Move(call *Call) *Move {
	if n.opened || !n.space.sampled {
		moves := n.Moves()
		if i := call.index; i < len(moves) && moves[i].Call == call { // as where every state has every call
			return &moves[i]
		}
		if i, found := slices.BinarySearchFunc(moves, call.index, func(m Move, index int) int { return m.index - index }); found {
			return &moves[i]
		}
	}
	move, known := n.tried[call]
	if !known && n.space.sampled && n.load() {
		move = n.try(call)
	}
	return move
}

// try asks every action that could take a call, as a sample of each may have missed it.
func (n *Node) try(call *Call) (move *Move) {
	s, found := n.space, n.gather()
	if s.Err() != nil {
		return nil
	}
	values := make([][]machine.Scalar, len(call.own.Args))
	for i := range values {
		values[i] = call.own.Args[i : i+1]
	}
	s.asked += len(s.namesakes[call.Name])
	for _, action := range s.takers(call) {
		if s.Signature.Actions[action].Event == call.Event {
			s.fail(s.stepper.Try(action, values, found.add))
		}
	}
	if moves := found.finish(); len(moves) > 0 {
		move = &moves[0]
	}
	n.remember(call, move)
	return move
}

// takers returns at least the actions that can take a call.
func (s *Space) takers(call *Call) []int {
	const few = 16 // are quicker to ask than to look up
	m, dispatches := s.Machine.(dispatcher)
	if !dispatches || len(s.namesakes[call.Name]) <= few {
		return s.namesakes[call.Name]
	}
	if call.takers == nil {
		takers, err := m.Takers(call.own)
		s.fail(err)
		call.takers = &takers
	}
	return *call.takers
}

func (n *Node) remember(call *Call, move *Move) {
	if n.tried == nil {
		n.tried = map[*Call]*Move{}
	}
	n.tried[call] = move
}

// open finds the node's moves and events, once.
func (n *Node) open() *Node {
	if !n.opened {
		n.expand()
	}
	return n
}

func (n *Node) expand() {
	s := n.space
	if n.accepts(); s.batcher != nil {
		n.look() // which would later take another round trip
	}
	if !n.load() {
		return
	}
	found := n.gather()
	if s.passive {
		for i := range s.Signature.Actions {
			if s.Signature.Actions[i].Event {
				s.fail(s.stepper.Try(i, nil, found.add))
			}
		}
	} else {
		s.fail(s.stepper.Expand(found.add))
		s.asked += sampleCost * len(found.edges)
	}
	n.keep(found.finish())
	n.opened = true
}

// keep parts the moves that the machine has tried into calls and events.
func (n *Node) keep(moves []Move) {
	n.moves = moves[:0]
	for _, own := range moves {
		move, tried := n.tried[own.Call]
		if !tried && n.space.sampled && len(n.space.namesakes[own.Name]) > 1 {
			move = n.try(own.Call)
		} else if !tried {
			move = &own
		}
		if move != nil && move.Event {
			n.events = append(n.events, move.Edges...)
			n.remember(move.Call, new(*move))
		} else if move != nil {
			n.moves = append(n.moves, *move)
		}
	}
	mustWait := slices.ContainsFunc(n.events, n.isDue)
	for _, e := range n.events {
		e.Sure = mustWait && len(n.events) == 1
	}
	for _, move := range n.moves {
		for _, e := range move.Edges {
			e.Sure = e.Sure && !mustWait
		}
	}
}

func (n *Node) isDue(event *Edge) bool { return event.due || !n.accepts() }

// edges lists the calls' edges, then the events.
func (n *Node) edges(yield func(*Edge) bool) {
	for _, move := range n.Moves() {
		for _, e := range move.Edges {
			if !yield(e) {
				return
			}
		}
	}
	for _, e := range n.events {
		if !yield(e) {
			return
		}
	}
}
