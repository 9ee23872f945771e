// Package specmachine makes a spec a [machine.Machine], so that it is explored like any other model.
//
// Each scenario but an `unspecified` one is an action; if the type action is a variant, one for each constructor that its
// guard admits. Its parameters are the fields of the action. Where the type or the guard confines
// them to a few values, all are tried. Elsewhere the values are a sample, fitted to each state:
// those on the guard's boundaries, or else one from the solver.
//
// A step allocates nothing: the state is unpacked into the stepper's scratch memory, and a scenario is compiled anew
// for each action that is tried often, which leaves only the code that matters to that action.
package specmachine

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A Machine steps a spec. Close it after use.
type Machine struct {
	sys        *system.System
	signature  machine.Signature
	shapes     []shape     // by constructor
	rules      []*rule     // by action
	firstRule  []int       // by scenario index, and one more
	firstTaker map[int]int // by constructor: the first rule that has it
	queries    []*system.Predicate
	table      *system.Table
	guards     *smt.Index  // of the scenarios
	codec      *eval.Codec // of the state
	initial    []eval.Value
	anyAction  eval.Value // for predicates that ignore it

	compiledChoices atomic.Int32

	lock   sync.Mutex // of the solver
	solver *smt.Solver
}

// A rule is a scenario, on one constructor of the action.
type rule struct {
	*system.Scenario
	shape
	program   *program // for any action
	violation *machine.Violation
	own       *plan
}

// New returns the machine of a spec. A spec with a broken form has none: its steps are not those that were meant.
func New(sys *system.System) (*Machine, error) {
	if d := sys.FirstError(); d != nil {
		return nil, d
	}
	m := &Machine{sys: sys, solver: smt.NewSolver(), table: sys.NewTable(sys.Scenarios, sys.IgnoresAction)}
	m.codec, m.anyAction = eval.NewCodec(sys.State), system.Zero(sys.Action)
	m.solver.Isolated = true // or the sample would depend on which worker asked first
	m.signature = machine.Signature{Name: sys.Spec.Source.Name, HasAccepting: true, OwnRefusals: true}
	m.shapes, m.guards = shapes(sys.Action), smt.NewIndex(system.Guards(sys.Scenarios))
	m.firstRule, m.firstTaker = []int{0}, map[int]int{}
	for _, sc := range sys.Scenarios {
		if !sc.Unspecified {
			for _, shape := range m.shapesOf(sc) {
				m.addRule(sc, shape)
			}
		}
		m.firstRule = append(m.firstRule, len(m.rules))
	}
	m.describeForCord()
	if err := m.findInitialStates(); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// shapesOf leaves out the constructors that the guard plainly excludes.
func (m *Machine) shapesOf(sc *system.Scenario) (possible []shape) {
	if len(m.shapes) == 1 {
		return m.shapes
	}
	for _, tag := range m.sys.ActionTags(sc.Guard) {
		possible = append(possible, m.shapes[tag])
	}
	return possible
}

func (m *Machine) addRule(sc *system.Scenario, shape shape) {
	r := &rule{Scenario: sc, shape: shape}
	r.own = m.plan(r, slices.Repeat([]eval.Value{eval.Missing}, len(shape.params)))
	if !r.own.sampled && len(r.own.choices) == 0 && shape.constructor != "" {
		return
	}
	r.program, r.violation = m.newProgram(sc, eval.Missing), ViolationOf(sc)
	action := machine.Action{Label: sc.Name, Alias: shape.constructor, Refusal: sc.Refused, Event: sc.Event}
	action.Request, action.Due = shape.request(), sc.Event && !sc.May
	if sc.Answer != nil {
		action.Results = []machine.Type{describe(m.sys.Output)}
	}
	for i, p := range shape.params {
		param := machine.Param{Name: p.Name, Type: describe(p.Type), Domain: "every value that the guard allows"}
		if r.own.sampled {
			if _, all := m.fewValues(r, i); !all {
				param.Sampled, param.Domain = true, "a sample, from the boundaries of the guard"
			}
		}
		action.Params = append(action.Params, param)
	}
	if _, taken := m.firstTaker[shape.tag]; !taken {
		m.firstTaker[shape.tag] = len(m.rules)
	}
	m.rules, m.signature.Actions = append(m.rules, r), append(m.signature.Actions, action)
	m.signature.Sampled = m.signature.Sampled || r.own.sampled
}

// ViolationOf returns what is wrong with a scenario's firing: nil, unless it is `bad`.
func ViolationOf(sc *system.Scenario) *machine.Violation {
	if !sc.Bad {
		return nil
	}
	return &machine.Violation{Kind: "bad", Name: sc.Name, Message: "a scenario with the flag `bad` can fire", Place: place(sc.NameSpan)}
}

// fewValues returns an action for each value of one parameter, and whether those are all its values,
// given any for the others.
func (m *Machine) fewValues(r *rule, param int) (actions []eval.Value, all bool) {
	args := make([]eval.Value, len(r.params))
	for i, p := range r.params {
		args[i] = system.Zero(p.Type)
	}
	args[param] = eval.Missing
	payload, leaves := m.leavesOf(r.build(args))
	values, all := system.Enumerate(r.own.guard, leaves, payload.Type, true)
	return r.own.actions(values), all
}

func (m *Machine) findInitialStates() error {
	for _, init := range m.sys.Inits {
		m.initial = append(m.initial, init.State)
		m.nameStart(init.Name, init.State)
	}
	for _, sc := range m.sys.Scenarios {
		if len(m.sys.Inits) > 0 || !sc.Initial {
			continue
		}
		if m.solver.Check(sc.Guard).Status == smt.Unsat {
			continue
		}
		states, all, err := m.sample(system.Conjunction(sc.Literals[:len(sc.Given)]), m.sys.StateVars, m.sys.State)
		if err != nil {
			return err
		}
		m.initial = append(m.initial, states...)
		m.signature.SampledStart = m.signature.SampledStart || !all
	}
	if m.signature.Sampled = m.signature.Sampled || m.signature.SampledStart; len(m.initial) == 0 {
		d := diag.Errorf("the spec has no initial state").Hintf("add one: `init NAME: STATE`")
		d.File = m.sys.Spec.Source.Name
		return d
	}
	return m.solver.Err()
}

func place(span diag.Span) string {
	return (&diag.Diagnostic{File: span.Source.Name, Line: span.Line()}).Place()
}

// Signature implements [machine.Machine].
func (m *Machine) Signature() *machine.Signature { return &m.signature }

// State returns the bytes of a state that may not have come from a step, for a stepper to load.
func (m *Machine) State(value eval.Value) []byte { return m.codec.Append(nil, value) }

// Close ends the solver, if sampling started it.
func (m *Machine) Close() { m.solver.Close() }
