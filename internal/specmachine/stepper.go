package specmachine

import (
	"encoding/binary"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A stepper forgets its plans or sampled actions when it has this many, as a model with no end has no end of them.
const maxRemembered = 1 << 14

type stepper struct {
	*Machine
	options machine.Options
	outcome machine.Outcome
	buffer  []byte
	result  [1]machine.Scalar

	scratch eval.Scratch
	bytes   []byte
	state   eval.Value     // in the scratch
	allowed *bitset.BitSet // the scenarios that the state alone does not rule out
	known   bool           // whether allowed is of this state
	atState *smt.Substitution
	sampled bool // some step has been taken with only a sample of its values

	plans   map[string]*plan // by action and fixed arguments
	samples map[sampleKey][]choice
	held    int // the size of samples
}

type sampleKey struct {
	plan  *plan
	guard smt.ID
}

// NewStepper implements [machine.Machine].
func (m *Machine) NewStepper(options machine.Options) machine.Stepper {
	return &stepper{Machine: m, options: options, allowed: new(bitset.BitSet), plans: map[string]*plan{}, samples: map[sampleKey][]choice{}}
}

func (s *stepper) Initial(visit machine.Visitor) error {
	for _, state := range s.initial {
		s.buffer = s.codec.Append(s.buffer[:0], state)
		s.outcome = machine.Outcome{Action: machine.NoAction, State: s.buffer}
		visit(&s.outcome)
	}
	return nil
}

func (s *stepper) Load(state []byte) {
	s.scratch.Release(eval.Mark{})
	s.bytes, s.state, s.known, s.atState = state, s.codec.Read(state, &s.scratch), false, nil
}

func (s *stepper) Show() machine.Value { return s.sys.ShowState(s.codec.Read(s.bytes, nil)) }

func (s *stepper) Judge() (accepting bool, violations []machine.Violation, err error) {
	for _, invariant := range s.sys.Invariants {
		holds, err := s.scratch.Call(invariant.Func().Func, s.state)
		if err != nil {
			return false, nil, err
		}
		if !holds.Bool() {
			violations = append(violations, machine.Violation{Kind: "invariant", Name: invariant.Name, Place: place(invariant.NameSpan)})
		}
	}
	return true, violations, nil
}

func (s *stepper) Expand(visit machine.Visitor) error {
	if err := s.situate(); err != nil {
		return err
	}
	for scenario := range s.allowed.EachSet() {
		for action := s.firstRule[scenario]; action < s.firstRule[scenario+1]; action++ {
			if err := s.follow(action, s.rules[action].own, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *stepper) Try(action int, values [][]machine.Scalar, visit machine.Visitor) error {
	r := s.rules[action]
	if possible, err := s.mayFire(r); !possible {
		return err
	}
	args := make([]eval.Value, len(r.params))
	var fix func(i int) error
	fix = func(i int) (err error) {
		switch {
		case i == len(args):
			return s.follow(action, s.planFor(action, args), visit)
		case i >= len(values) || values[i] == nil:
			args[i] = eval.Missing
			return fix(i + 1)
		}
		for k := 0; k < len(values[i]) && err == nil; k++ {
			if args[i], err = fromScalar(values[i][k], r.params[i]); err == nil {
				err = fix(i + 1)
			}
		}
		return err
	}
	return fix(0)
}

func (s *stepper) planFor(action int, args []eval.Value) *plan {
	// The evaluator judges one whole call sooner than a plan for it is made.
	if r := s.rules[action]; len(args) > 0 && !slices.ContainsFunc(args, eval.Value.IsMissing) {
		return &plan{choices: r.choices([]eval.Value{r.build(args)})}
	}
	key := binary.AppendUvarint(make([]byte, 0, 64), uint64(action))
	for _, arg := range args {
		key = eval.AppendKey(key, arg)
	}
	p := s.plans[string(key)]
	if p == nil {
		if len(s.plans) >= maxRemembered {
			clear(s.plans)
		}
		p = s.plan(s.rules[action], args)
		s.plans[string(key)] = p
	}
	return p
}

// mayFire reports whether a rule's outcomes are wanted, and the state alone does not rule it out.
func (s *stepper) mayFire(r *rule) (bool, error) {
	err := s.situate()
	return err == nil && s.allowed.Test(uint(r.Index)) && (!r.Refused || r.Bad || s.options.Refusals), err
}

func (s *stepper) situate() (err error) {
	if !s.known {
		err = s.table.Allowed(system.Input{State: s.state, Action: s.anyAction}, s.allowed)
		s.known = err == nil
	}
	return err
}

// follow visits the outcomes of the plan's actions that the guard allows. Any other lies in a gap,
// or in another scenario, and is no refusal.
func (s *stepper) follow(action int, p *plan, visit machine.Visitor) (err error) {
	r, choices := s.rules[action], p.choices
	if possible, err := s.mayFire(r); !possible {
		return err
	}
	if p.sampled {
		choices, err = s.sampleFor(r, p)
		s.sampled = s.sampled || !r.Refused || r.Bad
	}
	mark := s.scratch.Mark()
	for i := 0; i < len(choices) && err == nil; i++ {
		var allowed bool
		c := &choices[i]
		program := s.programFor(r, c)
		if allowed, err = program.allows(&s.scratch, s.state, c.action); allowed {
			err = s.fire(action, c, program, visit)
		}
		s.scratch.Release(mark)
	}
	return err
}

func (s *stepper) sampleFor(r *rule, p *plan) ([]choice, error) {
	if s.atState == nil {
		s.atState = s.sys.At(s.sys.Leaves(s.state), nil)
	}
	guard := s.atState.Apply(p.guard)
	choices, known := s.samples[sampleKey{p, guard.ID()}]
	if !known {
		values, _, err := s.sample(guard, p.leaves, p.payload.Type)
		if err != nil {
			return nil, err
		}
		if s.held += 1 + len(values); s.held > 4*maxRemembered {
			s.held = 1 + len(values)
			clear(s.samples)
		}
		choices = r.choices(p.actions(values))
		s.samples[sampleKey{p, guard.ID()}] = choices
	}
	return choices, nil
}

func (s *stepper) fire(action int, c *choice, p *program, visit machine.Visitor) error {
	r := s.rules[action]
	s.outcome = machine.Outcome{Action: action, Args: c.args, Violation: r.violation}
	if p.answer != nil && s.options.Calls {
		output, err := p.answer.call(&s.scratch, s.state, c.action)
		if err != nil {
			return err
		}
		s.result[0] = toScalar(output, s.sys.Output)
		s.outcome.Results = s.result[:]
	}
	switch {
	case !r.Refused:
		next, err := p.apply(&s.scratch, s.state, c.action)
		if err != nil {
			return err
		}
		s.buffer = s.codec.Append(s.buffer[:0], next)
		s.outcome.State = s.buffer
	case s.options.Refusals:
		s.outcome.Kind, s.outcome.Reason = machine.Refused, r.Name
	default:
		s.outcome.Kind = machine.Bounded // only to carry the violation
	}
	visit(&s.outcome)
	return nil
}

func (s *stepper) Describe(call *machine.Call) machine.Step {
	r := s.rules[call.Action]
	args := make([]eval.Value, len(r.params))
	for i, param := range r.params {
		var err error
		if args[i], err = fromScalar(call.Args[i], param); err != nil {
			args[i] = eval.Missing
		}
	}
	step := machine.Step{Label: r.Name, Action: s.sys.ShowAction(r.build(args)), Args: r.argsJSON(args)}
	for _, result := range call.Results {
		if output, err := fromScalar(result, types.Member{Name: "output", Type: s.sys.Output}); err == nil {
			step.Result = s.sys.ShowOutput(output)
		}
	}
	return step
}
