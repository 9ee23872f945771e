// Package testgen plans the tests of a machine.
//
// A [Space] is the machine as a tester sees it. Where the machine has rules or scenarios, it has
// calls, and all the legal answers to each: a call that several scenarios allow is one [Move].
// States are opened only when something asks, so a walk or a shrunk run may leave the part that was planned.
//
// A [Planner] covers the edges of a space, by the ways and tours of package tour.
// To take an edge shows little of where it led, unless the
// system reports its state. So each edge is followed by checks: short runs whose answers differ
// between its target and the states that a faulty system would be likely to reach instead.
// That finds a wrong target among the model's states. A system may also be in a state that the model
// lacks, which shows only after more history, so the default suite adds long tours of the same edges.
package testgen

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/behavior/params"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/harness"
	"github.com/specloom/specloom/internal/ids"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/tour"
)

// A Space holds the states that have been met. It is for one goroutine.
// After an error every state that it opens is empty, so callers check Err before they trust a result.
type Space struct {
	Machine   machine.Machine
	Signature *machine.Signature
	Starts    []*Node
	Stateless bool // it starts in a state of Cord's own, which says nothing of a system's
	Spec      Spec // nil for any other machine, whose JSON is that of patterns already

	ctx       context.Context
	stepper   machine.Stepper
	batcher   batcher // the same stepper, or nil
	sampled   bool
	passive   bool
	hasEvents bool
	asked     int              // counts the questions to single actions, which are the cost of a sampled machine
	namesakes map[string][]int // the actions that share a request
	nodes     map[string]*Node
	calls     map[string]*Call
	labels    map[string]*Label
	answers   map[Answer]*Answer
	renamings map[string]Renaming
	key       []byte
	gathering gathering
	err       error
}

// A batcher is a stepper in another process, which is slow to ask about one state at a time.
type batcher interface {
	// Prefetch readies states to be loaded, in place of those that it had.
	Prefetch(states []string)
	Has(state string) bool
	// Outline is like Show, but the value has only its JSON.
	Outline() machine.Value
}

// A dispatcher is a machine that knows which of its actions to ask about a call.
type dispatcher interface {
	// Takers returns, in order, at least the actions that can take its request and its arguments.
	Takers(call machine.Call) ([]int, error)
}

// A Spec says how its values look to a system under test.
type Spec interface {
	// ReadCall turns a request into a call, for arguments that the machine would not try by itself.
	ReadCall(request string, args []byte) (machine.Call, error)
	// The rest turn JSON into patterns.
	MarkState(text string) string
	MarkResult(text string) string
	MarkArgs(request, text string) string
}

// A Call is a request with its arguments, or an event.
type Call struct {
	Name  string
	Args  string // a pattern
	Event bool

	index  int
	own    machine.Call
	takers *[]int // nil until they are needed
}

func (c *Call) String() string {
	if c.Args == "{}" {
		return c.Name
	}
	return c.Name + " " + c.Args
}

// An Answer is what can be seen of the end of a call. Equal answers are the same pointer.
type Answer struct {
	Refused bool
	Result  string // a pattern; empty if there is none
	Open    bool   // the machine does not say what the result is, so any will do
}

// NewSpace returns the space of a machine. It fails once ctx has ended.
func NewSpace(ctx context.Context, m machine.Machine) (*Space, error) {
	s := &Space{
		Machine: m, Signature: m.Signature(), ctx: ctx, stepper: m.NewStepper(machine.Options{Calls: true, Refusals: true, Objects: true}),
		namesakes: map[string][]int{}, nodes: map[string]*Node{}, calls: map[string]*Call{}, labels: map[string]*Label{}, answers: map[Answer]*Answer{},
		renamings: map[string]Renaming{},
	}
	s.batcher, _ = s.stepper.(batcher)
	for i, action := range s.Signature.Actions {
		s.namesakes[RequestOf(action)] = append(s.namesakes[RequestOf(action)], i)
		s.hasEvents = s.hasEvents || action.Event
		s.sampled = s.sampled || s.hasSampledArguments(i)
	}
	s.fail(s.stepper.Initial(func(o *machine.Outcome) {
		if o.Kind == machine.Taken && s.nodes[string(o.State)] == nil {
			s.Starts = append(s.Starts, s.Node(o.State))
		}
	}))
	for _, start := range s.Starts {
		if start.load() {
			s.noteStart(s.stepper.Show())
		}
	}
	if s.err == nil && len(s.Starts) == 0 {
		s.err = diag.Errorf("%s has no initial state, so there is nothing to test", s.Signature.Name).Hintf("`specloom explore` shows what is left of it")
	}
	return s, s.err
}

func (s *Space) noteStart(state machine.Value) {
	s.Stateless = s.Stateless || isOfCord(state)
	if literal, ok := state.(*machine.Literal); ok && literal.OfCopies {
		s.fail(diag.Errorf("%s starts with copies of its model in different states, so a test cannot tell a system which to start in", s.Signature.Name).
			Hintf("use the model once, as in `Slice1 || Slice2 || Model`, or give it one initial state"))
	}
}

func (s *Space) hasSampledArguments(action int) bool {
	return slices.ContainsFunc(s.Signature.Actions[action].Params, func(p machine.Param) bool { return p.Sampled })
}

// OnlyJudge makes the space take the arguments that it is given, and try none of its own but those of events.
// That suits the model behind a slice, whose values may all come from Cord.
func (s *Space) OnlyJudge() { s.sampled, s.passive = true, true }

// RequestOf returns the name by which a system under test knows an action.
func RequestOf(action machine.Action) string { return cmp.Or(action.Request, action.Label) }

// Err returns the first reason why the machine could not be stepped, or cannot judge a system.
func (s *Space) Err() error { return cmp.Or(s.ctx.Err(), s.err) }

func (s *Space) fail(err error) { s.err = cmp.Or(s.err, err) }

func (s *Space) violated(v machine.Violation) {
	problem := fmt.Sprintf("%s `%s`", v.Kind, v.Name)
	if v.Message != "" {
		problem += ": " + v.Message
	}
	if v.Place != "" {
		problem += " (" + v.Place + ")"
	}
	s.fail(diag.Errorf("the model has a violation, so it cannot judge a system: %s", problem).
		Hintf("`specloom explore`, or `specloom check` for a spec, shows a run that leads to it"))
}

// Node returns the node of a state.
func (s *Space) Node(state []byte) *Node {
	n := s.nodes[string(state)]
	if n == nil {
		n = s.newNode(string(state))
		s.nodes[n.bytes] = n
	}
	return n
}

func (s *Space) newNode(state string) *Node {
	return &Node{space: s, bytes: state, index: tour.Outside, depth: unseen}
}

// prefetch says that these nodes are about to be opened, in this order.
func (s *Space) prefetch(nodes []*Node) {
	const batch = 512
	if s.batcher == nil || nodes[0].opened || s.batcher.Has(nodes[0].bytes) {
		return
	}
	states := make([]string, min(len(nodes), batch))
	for i := range states {
		states[i] = nodes[i].bytes
	}
	s.batcher.Prefetch(states)
}

// Trim forgets every state but the initial ones, if there are many. No other node may be used afterwards.
func (s *Space) Trim() {
	const many = 100_000
	if len(s.nodes) > many {
		s.nodes, s.labels = map[string]*Node{}, map[string]*Label{}
		for _, n := range s.Starts {
			*n = *s.newNode(n.bytes)
			s.nodes[n.bytes] = n
		}
	}
}

// Call returns the call that a system is given for one of the machine's.
func (s *Space) Call(call machine.Call) *Call {
	return s.labelOf(&machine.Outcome{Call: call}).Call
}

// Find returns the call or event with this name and these arguments, or nil if the node cannot know of one.
func (s *Space) Find(n *Node, name string, args []byte, event bool) *Call {
	for _, move := range n.Moves() {
		if !event && move.Name == name && sameJSON([]byte(move.Args), args) {
			return move.Call
		}
	}
	i := slices.IndexFunc(s.namesakes[name], func(action int) bool { return s.Signature.Actions[action].Event == event })
	if s.Spec != nil && i >= 0 {
		plain := harness.Fill(harness.Decode(args), func(id ids.ID) any { return harness.Decode([]byte(id)) })
		if call, err := s.Spec.ReadCall(name, harness.Encode(plain)); err == nil {
			return s.Call(machine.Call{Action: s.namesakes[name][i], Args: call.Args})
		}
	}
	return nil
}

func (s *Space) labelOf(o *machine.Outcome) *Label {
	s.key = params.AppendCallKey(append(s.key[:0], byte(o.Kind)), &o.Call)
	l := s.labels[string(s.key)]
	if l == nil {
		l = s.newLabel(o)
		s.labels[string(s.key)] = l
	}
	return l
}

func (s *Space) newLabel(o *machine.Outcome) *Label {
	action := &s.Signature.Actions[o.Action]
	l := &Label{Step: s.stepper.Describe(&o.Call), Labels: []string{action.Label}, due: action.Due}
	l.Step.Requirements = slices.Clone(o.Requirements)
	if slices.Contains(o.Args, formula.Open()) || l.Step.Result != nil && slices.Contains(o.Results, formula.Open()) {
		s.fail(diag.Errorf("%s leaves a value of %s open, so a test cannot know it", s.Signature.Name, l.Step.Call()).
			Hintf("give it values, in the behaviour or in a `where` block, or let the model take the step"))
	}
	if s.Spec == nil && slices.ContainsFunc(o.Args, func(arg machine.Scalar) bool { return !utf8.ValidString(arg.Text) }) { // a spec's go as hex
		s.fail(diag.Errorf("%s has an argument that is not UTF-8, which JSON cannot carry to a system", l.Step.Call()).
			Hintf("give the parameter other values, or make it a list of bytes"))
	}
	answer := Answer{Refused: o.Kind == machine.Refused}
	answer.Open = l.Step.Result == nil && (answer.Refused || len(action.Results) > 0)
	if l.Step.Result != nil {
		if answer.Result = s.jsonOf(l.Step.Result); s.Spec != nil {
			answer.Result = s.Spec.MarkResult(answer.Result)
		}
	}
	if l.Answer = s.answers[answer]; l.Answer == nil {
		l.Answer, s.answers[answer] = &answer, &answer
	}
	args := l.Step.Args
	if args == "" {
		args = s.jsonOf(l.Step.Action)
	} else if s.Spec != nil {
		args = s.Spec.MarkArgs(RequestOf(*action), args)
	}
	call := Call{Name: RequestOf(*action), Args: args, Event: action.Event, index: len(s.calls)}
	key := fmt.Sprint(call.Event, call.Name, call.Args)
	if l.Call = s.calls[key]; l.Call == nil {
		call.own = machine.Call{Action: o.Action, Args: slices.Clone(o.Args)}
		l.Call, s.calls[key] = &call, &call
	}
	return l
}

func (s *Space) jsonOf(value machine.Value) string {
	if value == nil {
		return "{}"
	}
	text, err := value.MarshalJSON()
	s.fail(err)
	return cmp.Or(string(text), "{}")
}

// Recall returns a call of a slice as one of its whole model, or nil if the model lacks the action.
func (s *Space) Recall(call *Call) *Call {
	if call.own.Action >= len(s.Signature.Actions) {
		return nil
	}
	return s.Call(call.own)
}

// Start returns the initial state that has this pattern, or nil.
func (s *Space) Start(state []byte) *Node {
	for _, n := range s.Starts {
		if sameJSON([]byte(n.Name()), state) {
			return n
		}
	}
	return nil
}

func sameJSON(a, b []byte) bool { return reflect.DeepEqual(harness.Decode(a), harness.Decode(b)) }
