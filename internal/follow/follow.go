// Package follow takes a machine through the calls that a log recorded, many runs at once.
//
// A run is in one of a set of states, since a model may leave the system a choice that the log does
// not show. Calls come in batches, because the machine of a Go model is in another process.
// Its runner links this package, so it uses only the standard library.
package follow

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/specloom/specloom/internal/machine"
)

// maxStates is the most states that a run may be in at once.
const maxStates = 4096

// A Batch is some calls, in order. It is laid out in columns, which are cheap to send.
type Batch struct {
	Runs, Actions []int
	Flags         []byte
	// Ints and Texts have the scalars: each call's arguments, and then its results if they were observed.
	// An object is its id in the log, as Text.
	Ints  []int64
	Texts []string
}

// The flags of a call.
const (
	Initial    byte = 1 << iota // its run starts with it
	Refused                     // the system refused it
	HasResults                  // they were observed
	Unread                      // it is not known what it was, so its run loses its state
	Final                       // its run ends with it
)

// Add appends a call.
func (b *Batch) Add(run, action int, flags byte, scalars []machine.Scalar) {
	b.Runs, b.Actions, b.Flags = append(b.Runs, run), append(b.Actions, action), append(b.Flags, flags)
	for _, s := range scalars {
		b.Ints, b.Texts = append(b.Ints, s.Int), append(b.Texts, s.Text)
	}
}

// A Failure is a call that was not matched, other than one that is Unread.
type Failure struct {
	Call    int // its position in the batch
	Kind    Kind
	Subject string // the action, or the invariant
	Message string
}

// A Kind says why a call was not matched.
type Kind uint8

// The kinds.
const (
	Differs   Kind = iota // the model refuses it, accepts it, or answers otherwise
	Violates              // it breaks an invariant
	Undecided             // the model stops at a bound, or fails
	Lost                  // an earlier call of its run was not matched
)

// A Follower has the states of every run.
type Follower struct {
	signature *machine.Signature
	stepper   machine.Holder
	initial   []candidate
	runs      []run

	holds []*hold
	calls int // so far

	// Of the call being followed.
	action        int
	flags         byte
	args, results []machine.Scalar
	values        [][]machine.Scalar
	from          *candidate
	next          []candidate
	differs       string // how some outcome did
	undecided     string
	unpaired      string // about an id that no call has returned
	visit         machine.Visitor
}

// A run has no states once it has lost its state. While it is held, it has one, with no bytes.
type run struct {
	states []candidate
	hold   *hold
	number int
	credit int // its latest calls in a large state, less trialCalls for each time that it asked for a hold
	asked  int // when it last did, by the count of calls
}

// A candidate is a state that a run may be in, and what the log's ids stand for there.
type candidate struct {
	state []byte
	names names
}

// New returns a follower that has no runs. The machine's steppers must be holders.
func New(m machine.Machine) (*Follower, error) {
	stepper := m.NewStepper(machine.Options{Calls: true, Refusals: true, Objects: hasObjects(m.Signature())})
	f := &Follower{signature: m.Signature(), stepper: stepper.(machine.Holder)}
	f.visit = f.consider
	err := f.stepper.Initial(func(o *machine.Outcome) { f.initial = append(f.initial, candidate{state: bytes.Clone(o.State)}) })
	return f, err
}

// Follow takes each run through its calls.
func (f *Follower) Follow(b *Batch) (failures []Failure, err error) {
	used := 0
	take := func(into []machine.Scalar, count int) []machine.Scalar {
		for into = into[:0]; len(into) < count; used++ {
			into = append(into, machine.Scalar{Int: b.Ints[used], Text: b.Texts[used]})
		}
		return into
	}
	for i, number := range b.Runs {
		for len(f.runs) <= number {
			f.runs = append(f.runs, run{number: len(f.runs)})
		}
		r := &f.runs[number]
		if f.action, f.flags = b.Actions[i], b.Flags[i]; f.flags&Unread != 0 {
			r.forget()
			continue
		}
		action := &f.signature.Actions[f.action]
		if f.args, f.results = take(f.args, len(action.Params)), f.results[:0]; f.flags&HasResults != 0 {
			f.results = take(f.results, len(action.Results))
		}
		if f.flags&Initial != 0 {
			f.start(r)
		}
		failure, err := f.step(r)
		if err != nil {
			return nil, err
		}
		if failure != nil {
			failure.Call, f.next = i, f.next[:0]
			failures = append(failures, *failure)
		}
		if r.states, f.next = f.next, r.states[:0]; f.flags&Final != 0 {
			r.forget()
		}
	}
	return failures, nil
}

func (f *Follower) start(r *run) {
	r.forget()
	for _, c := range f.initial {
		r.states = appendCandidate(r.states, c.state, names{})
	}
}

func (r *run) forget() {
	if r.hold != nil {
		r.release()
	}
	r.states, r.credit = r.states[:0], 0
}

// step leaves in next the states that the call can lead to.
func (f *Follower) step(r *run) (*Failure, error) {
	from := r.states
	if len(from) == 0 {
		return &Failure{Kind: Lost}, nil
	}
	f.clearOutcomes()
	f.calls++
	label := f.signature.Actions[f.action].Label
	if matched, err := f.stepInPlace(r); errors.Is(err, errUnrepeatable) {
		return &Failure{Kind: Undecided, Subject: label, Message: err.Error()}, nil
	} else if matched || err != nil {
		return nil, err
	}
	for i := range from {
		if f.from = &from[i]; f.bindArguments() {
			f.stepper.Load(f.from.state)
			if err := f.stepper.Try(f.action, f.values, f.visit); err != nil {
				f.undecided = err.Error()
			}
		}
	}
	if len(f.next) > maxStates {
		f.undecided = fmt.Sprintf("its run may be in more than %d states", maxStates)
	}
	if len(f.next) == 0 && f.undecided == "" {
		f.undecided = f.unpaired // it may have been returned by a call whose results were not observed
	}
	// Even if another outcome fits, the run may have gone where the model cannot follow.
	if f.undecided != "" {
		return &Failure{Kind: Undecided, Subject: label, Message: f.undecided}, nil
	}
	if len(f.next) > 0 {
		return f.keepSafe()
	}
	f.stepper.Load(from[0].state)
	where := "its run had reached " + f.stepper.Show().String()
	if len(from) > 1 {
		where += fmt.Sprintf(" or one of %d other states", len(from)-1)
	}
	if f.differs == "" {
		f.differs = "cannot be called with these arguments"
	}
	return &Failure{Kind: Differs, Subject: label, Message: fmt.Sprintf("%s, where `%s` %s", where, label, f.differs)}, nil
}

func (f *Follower) clearOutcomes() {
	f.next, f.differs, f.undecided, f.unpaired = f.next[:0], "", "", ""
}

func (f *Follower) consider(o *machine.Outcome) {
	switch refused := f.flags&Refused != 0; {
	case o.Kind == machine.Bounded:
		f.undecided = "the model stops at one of its own bounds: " + o.Reason
	case o.Kind == machine.Panicked:
		f.undecided = fmt.Sprintf("the model panics at %s: %s", o.Place, o.Reason)
	case o.Kind == machine.Refused && refused:
		f.add(f.from.state, f.from.names)
	case o.Kind == machine.Refused:
		f.differs = "is refused, but the log accepts it: " + o.Reason
	case refused:
		f.differs = "is accepted, but the log refuses it"
	default:
		if named, agrees := f.agrees(o); agrees {
			f.add(o.State, named)
		} else {
			f.differs = fmt.Sprintf("returns %s, which is not what the log has", f.stepper.Describe(&o.Call).Result)
		}
	}
}

func (f *Follower) add(state []byte, named names) {
	if len(f.next) > maxStates || slices.ContainsFunc(f.next, func(c candidate) bool { return bytes.Equal(c.state, state) && c.names.equal(named) }) {
		return
	}
	f.next = appendCandidate(f.next, state, named)
}

// appendCandidate uses the memory of a candidate that is no longer needed, if there is one.
func appendCandidate(list []candidate, state []byte, named names) []candidate {
	list = slices.Grow(list, 1)[:len(list)+1]
	c := &list[len(list)-1]
	c.state, c.names = append(c.state[:0], state...), named
	return list
}

// keepSafe drops the next states that break an invariant, and fails if they all do.
func (f *Follower) keepSafe() (*Failure, error) {
	var failure *Failure
	for i, c := range slices.Backward(f.next) {
		f.stepper.Load(c.state)
		_, violations, err := f.stepper.Judge()
		if err != nil {
			return nil, err
		}
		if len(violations) == 0 {
			continue
		}
		v := violations[0]
		if v.Kind == "panic" {
			return &Failure{Kind: Undecided, Subject: v.Name, Message: fmt.Sprintf("the model panics at %s: %s", v.Place, v.Message)}, nil
		}
		failure = &Failure{Kind: Violates, Subject: v.Name, Message: fmt.Sprintf("it breaks the invariant `%s`, in the state %s", v.Name, f.stepper.Show())}
		f.next = slices.Delete(f.next, i, i+1)
	}
	if len(f.next) > 0 {
		return nil, nil
	}
	return failure, nil
}
