// Package behavior runs a Cord machine, alone or around a model, as a [machine.Machine].
//
// A state is a term: what is left of the behaviour, with the model's states at its leaves. The
// front of a term says when it accepts, and lists its moves: an action, rules on the arguments, the
// leaves that must take the step too, and the term that is then left. To expand a state, each move
// proposes calls, the model runs them, and the successor is the choice of what is left by all the
// moves that match. So the behaviour is deterministic, and is unfolded only as far as the search
// goes; only a choice that the model itself makes leads to separate states.
//
// Terms are interned, which would be too slow for each state of a model. So where a term has one
// model state, that is cut out, and the state is stored as the number of the remaining shape and
// the model's own bytes. A shape's moves and successors are worked out once. Before the search,
// the first shapes are listed and those that behave alike are merged, so that counts are those of
// the language; if one shape is left, its number is not stored.
//
// A construct explores its operand when it is entered, and makes a finite graph of the result,
// which is then a leaf like the model.
//
// The runner of a Go model links this package, so it uses only the standard library.
package behavior

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/behavior/params"
	"github.com/specloom/specloom/internal/explore"
	"github.com/specloom/specloom/internal/machine"
)

// A Machine is a plan that can be stepped.
type Machine struct {
	*automaton
	initial []string
}

// An engine holds the terms of a plan, and all that is known about them. Its methods need the lock,
// and formula.Fail.
type engine struct {
	plan      *Plan
	signature machine.Signature
	model     *part // nil if there is none
	samples   bool  // the model may try only some values
	ctx       context.Context
	maxMemory int64
	bounds    Bounds // of the options

	lock        sync.Mutex
	terms       map[string]*term
	scratch     []byte // for the key of a term
	keys        map[*formula.Expr]string
	spaces      map[string]*params.Space
	links       map[linkKey]*link
	copies      sync.Map // the leaves that formulas name, which are read with or without the lock
	definitions []*term
	traits      []traits // of each definition
	done, stop  *term
	parts       int
	rows        int   // the product of those of the lets that are being entered
	memory      int64 // a rough count of bytes
	notes       []string

	origins []string          // the model's initial states
	editor  machine.Inspector // of the model, for code that runs before it
}

// A part is a machine whose states are leaves: the model, or the graph of a construct.
type part struct {
	machine.Machine
	index int
	hash  uint64
	graph *graph // nil for the model
}

// New returns the machine of a plan. The model may be nil; its steppers must be machine.Inspectors.
// Constructs stop exploring when ctx ends, or at the bounds of the options, which outrank the plan's.
func New(ctx context.Context, plan *Plan, model machine.Machine, options explore.Options) (m *Machine, err error) {
	defer formula.Catch(&err)
	e := &engine{
		plan: plan, ctx: ctx, maxMemory: cmp.Or(options.MaxMemory, explore.DefaultMaxMemory), parts: 1, rows: 1,
		bounds: Bounds{options.StateBound, options.StepBound, options.PathDepthBound},
		terms:  map[string]*term{}, keys: map[*formula.Expr]string{}, spaces: map[string]*params.Space{}, links: map[linkKey]*link{},
	}
	root := e.compile()
	e.signature = machine.Signature{Name: plan.Name, HasAccepting: true}
	if model != nil {
		own := model.Signature()
		e.model, e.samples, e.signature.Actions = &part{Machine: model}, own.Sampled, own.Actions
		e.signature.Starts, e.signature.Objects, e.signature.OwnRefusals = own.Starts, own.Objects, own.OwnRefusals
		e.signature.HasAccepting = own.HasAccepting || !root.is(runsModel)
	}
	e.signature.Actions = slices.Concat(e.signature.Actions, plan.Actions)
	for _, action := range plan.Events {
		e.signature.Actions[action].Event = true
	}
	m = &Machine{automaton: e.newAutomaton()}
	if model != nil && model.Signature().SampledStart && root.is(runsModel) {
		m.cutBy(explore.CutBySampling)
	}
	m.initial = m.start(root, true)
	return m, nil
}

// Signature implements [machine.Machine].
func (m *Machine) Signature() *machine.Signature { return &m.signature }

// NewStepper implements [machine.Machine].
func (m *Machine) NewStepper(options machine.Options) machine.Stepper {
	s := m.newStepper(options)
	s.initial = m.initial
	return s
}

// Cut says why the states that have been stepped so far may lack steps: a construct met a bound,
// or values were sampled. It is empty if they lack none.
func (m *Machine) Cut() explore.Cut {
	m.lock.Lock()
	defer m.lock.Unlock()
	return m.cut
}

// Explore searches the machine of a plan, within the plan's bounds; or the model alone, if the plan is nil.
func Explore(ctx context.Context, plan *Plan, model machine.Machine, options explore.Options) (*explore.Result, error) {
	if plan == nil {
		return explore.Run(ctx, model, options)
	}
	m, err := New(ctx, plan, model, options)
	if err != nil {
		return nil, err
	}
	bounds := m.bounds.or(plan.Bounds)
	options.StateBound, options.StepBound, options.PathDepthBound = bounds.States, bounds.Steps, bounds.Depth
	options.StopAtError = options.StopAtError || plan.StopAtError
	m.exhaustive = bounds == Bounds{} && !options.StopAtError
	result, err := explore.Run(ctx, m, options)
	if err != nil {
		return nil, err
	}
	result.Cut = cmp.Or(result.Cut, m.Cut())
	result.Complete = result.Cut == ""
	result.Notes = slices.Compact(slices.Sorted(slices.Values(m.notes)))
	result.NeverEnabled = slices.DeleteFunc(result.NeverEnabled, func(never explore.NeverEnabled) bool {
		return !slices.ContainsFunc(plan.Expected, func(action int) bool { return m.signature.Actions[action].Label == never.Label })
	})
	return result, nil
}
