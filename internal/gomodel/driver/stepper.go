package driver

import (
	"fmt"
	"reflect"
	"runtime"

	"github.com/specloom/specloom/internal/gomodel/call"
	"github.com/specloom/specloom/internal/gomodel/codec"
	"github.com/specloom/specloom/internal/gomodel/wire"
	"github.com/specloom/specloom/internal/machine"
)

// A Stepper is a machine.Stepper. Its exported fields are for generated code.
type Stepper struct {
	Call call.Call
	// Quiet is the status of a call that needs no Finish.
	Quiet  call.Status
	At     [MaxParams]int
	Writer codec.Writer
	Reader codec.Reader

	options machine.Options
	model   *wire.Model
	bind    Binder
	binding *Binding
	init    *rule
	rules   []*rule
	zero    []byte // the state before Init
	layouts map[reflect.Type]*layout

	rule    *rule // being run
	visit   machine.Visitor
	outcome machine.Outcome
	inModel bool   // a panic now is the model's
	place   string // of the last panic
	entries int    // into the model's code, for AwaitStuck
	paths   int    // through the choices of this call, so far
	garbled bool   // a string was printed that is not UTF-8
	err     error

	judged     []int // how often each condition has been
	violations []machine.Violation

	_ [64]byte // other steppers are busy on other cores
}

type rule struct {
	Rule
	wire.Method
	action  int
	params  []*param
	results []reflect.Value
	dynamic bool // some parameter's values have to be made before the rule is run
	mutable bool
	active  bool // it had an outcome in this state
	tally
}

func (s *Stepper) newRule(generated Rule, method wire.Method, action int) *rule {
	r := &rule{Rule: generated, Method: method, action: action, dynamic: true}
	for _, p := range generated.Params {
		r.params = append(r.params, newParam(p))
		r.mutable = r.mutable || p.Mutable
	}
	for _, pointer := range generated.Results {
		r.results = append(r.results, reflect.ValueOf(pointer).Elem())
	}
	return r
}

func (s *Stepper) configure(options machine.Options) {
	s.options, s.Call.Explain, s.Quiet = options, options.Refusals, call.Refused|call.Unchanged
	if options.Refusals {
		s.Quiet = call.Panicked | call.Unchanged // which no call has
	}
}

func (s *Stepper) Load(state []byte) {
	s.Reader.Begin(state)
	s.binding.Decode()
}

func (s *Stepper) Initial(visit machine.Visitor) error {
	s.Load(s.zero)
	options, taken, reason := s.options, false, "its parameters have no values"
	s.configure(machine.Options{Refusals: true})
	defer s.configure(options)
	err := s.run([]*rule{s.init}, nil, func(o *machine.Outcome) {
		switch o.Kind {
		case machine.Taken:
			taken = true
			visit(&machine.Outcome{Action: machine.NoAction, State: o.State})
		case machine.Panicked:
			s.fail(o.Place, "Init starts from the zero value, with every map empty", "Init panics: %s", o.Reason)
		default:
			reason = o.Reason
		}
	})
	if err == nil && !taken {
		s.fail(s.init.Place, "let Init succeed for at least one choice of its parameters", "the model has no initial state: %s", reason)
	}
	return s.err
}

func (s *Stepper) Expand(visit machine.Visitor) error { return s.run(s.rules, nil, visit) }

func (s *Stepper) Try(action int, values [][]machine.Scalar, visit machine.Visitor) error {
	return s.run(s.rules[action:action+1], values, visit)
}

func (s *Stepper) run(rules []*rule, values [][]machine.Scalar, visit machine.Visitor) error {
	s.visit, s.err, s.paths = visit, nil, 0
	s.runAll(rules, values)
	for _, r := range rules {
		if n := r.count(r.active); isSampled(n) {
			s.recheck(r, values, repeats(&r.Method, n))
		}
		r.active = false
	}
	return s.err
}

func (s *Stepper) runAll(rules []*rule, values [][]machine.Scalar) {
	next, resume := 0, false
	s.entries++
	for !s.runFrom(rules, &next, resume, values) {
		if !s.Finish() {
			s.At[max(len(s.rule.params), 1)-1]++
		}
		resume = true
	}
}

// runFrom runs rules[*next:], and returns false if one panics.
func (s *Stepper) runFrom(rules []*rule, next *int, resume bool, values [][]machine.Scalar) (finished bool) {
	defer func() {
		if s.inModel {
			s.caught(recover())
		}
	}()
	for ; *next < len(rules); *next++ {
		r := rules[*next]
		s.rule = r
		if resume || !r.dynamic && values == nil || s.prepare(r, values) {
			s.inModel = true
			r.Run()
			s.inModel = false
		}
		resume = false
	}
	return true
}

// protect calls into the model, and reports whether it ran to its end.
func (s *Stepper) protect(f func()) (finished bool) {
	defer func() {
		if s.inModel {
			s.caught(recover())
		}
	}()
	s.entries++
	s.inModel = true
	f()
	s.inModel = false
	return s.Call.Status == call.Running
}

// caught turns a panic of the model into the status of the call.
func (s *Stepper) caught(value any) {
	s.inModel = false
	if stop, ok := value.(call.Stop); ok {
		s.Call.Stop(stop.Reason, stop.Status)
	}
	if s.Call.Status != call.Running {
		s.Call.Status &^= call.Unchanged
		return
	}
	s.Call.Status, s.Call.Reason, s.place = call.Panicked, fmt.Sprint(value), ""
	var callers [64]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for more := true; more && s.place == ""; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if name, found := s.model.Files[frame.File]; found {
			s.place = fmt.Sprintf("%s:%d", name, frame.Line)
		}
	}
}

// Finish ends a call: it reports the outcome and puts the state back.
// It returns true if the same call must be made again, with other choices.
func (s *Stepper) Finish() bool {
	r, o := s.rule, &s.outcome
	s.inModel, r.active, o.Action = false, true, r.action
	s.binding.Link.Renew(&s.Call)
	if s.Call.Status != call.Running {
		s.finishStopped(r)
	} else {
		o.Kind = machine.Taken
		if r.Encode == nil {
			o.State = s.Reader.State()
		} else {
			r.Encode()
			if o.State = s.Writer.Bytes(); s.Writer.Claimed() || s.Writer.Copied {
				s.checkSharing(r)
			}
		}
		if s.options.Calls {
			s.fillResults(r)
		}
		if s.options.Objects {
			s.fillInstances(r.Objects)
		}
		if r.Restore != nil {
			r.Restore()
		}
		if r.mutable || s.options.Calls {
			s.finishArguments(r)
		}
		if s.err == nil {
			s.visit(o)
		}
	}
	s.Call.Requirements, s.inModel = s.Call.Requirements[:0], true
	return s.Call.Choices.Any() && s.chooseAgain()
}

func (s *Stepper) finishStopped(r *rule) {
	o, changed := &s.outcome, s.Call.Status&call.Unchanged == 0
	if s.fillStopped(); changed && r.Restore != nil {
		r.Restore()
	}
	if s.finishArguments(r); s.err == nil && (o.Kind != machine.Refused || s.options.Refusals) {
		s.visit(o)
	}
	o.Reason, o.Place = "", ""
}

func (s *Stepper) finishArguments(r *rule) {
	if r.mutable {
		s.refresh(r)
	}
	if s.options.Calls {
		s.fillArgs(r)
	}
}

// fillStopped describes a call that did not reach its end, and clears its status.
func (s *Stepper) fillStopped() {
	o := &s.outcome
	o.State, o.Results, o.Requirements, o.Reason = nil, o.Results[:0], nil, s.Call.Reason
	switch s.Call.Status &^ call.Unchanged {
	case call.Refused:
		o.Kind = machine.Refused
	case call.Bounded:
		o.Kind = machine.Bounded
	default:
		o.Kind, o.Place = machine.Panicked, s.place
	}
	s.Call.Status, s.Call.Reason = call.Running, ""
}

// fail keeps the first error.
func (s *Stepper) fail(place, hint, format string, args ...any) {
	if s.err == nil {
		s.err = &machine.Fault{Message: fmt.Sprintf(format, args...), Hint: hint, Place: place}
	}
}

// checkSharing fails if the state that a rule has left cannot be decoded as it is.
func (s *Stepper) checkSharing(r *rule) {
	if a, b, found := s.Writer.Overlap(); found {
		s.failOverlap(a, b)
	}
	if s.Writer.Copied {
		s.Writer.Copied = false // a monitor goes on, with other runs
		s.fail(r.Place, "keep the fields to be saved in a struct of their own", "%s stores a pointer to a copy of the model, which cannot be kept as state", r.Name)
	}
}

func (s *Stepper) failOverlap(a, b int) {
	first, second := s.binding.Fields[min(a, b)], s.binding.Fields[max(a, b)]
	shared := fmt.Sprintf("`%s` and `%s` sharing memory", first, second)
	switch {
	case a == b:
		shared = fmt.Sprintf("two values of `%s` sharing memory", first)
	case min(a, b) == 0:
		shared = fmt.Sprintf("`%s` pointing into another field of `%s`", second, first)
	}
	s.fail(s.rule.Place, "store a copy (slices.Clone, maps.Clone), or an index in place of a pointer; only whole objects can be shared",
		"%s leaves %s, which cannot be kept as state", s.rule.Name, shared)
}
