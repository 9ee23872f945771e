// Package driver makes a Go model a machine, inside its runner.
//
// A stepper keeps one live copy of the model. Loading a state decodes into it. To take a step, it
// calls the rule on that copy, encodes what the rule may have changed, and restores the same
// fields. All that depends on the model's types is generated, and handed over as a Binding.
//
// The generated loop of a rule goes through its arguments and keeps its place in Stepper.At, so
// one deferred recover serves a whole state: after a panic the loop is entered again where it was.
package driver

import (
	"reflect"

	"github.com/specloom/specloom/internal/gomodel/call"
	"github.com/specloom/specloom/internal/gomodel/wire"
	"github.com/specloom/specloom/internal/machine"
)

// MaxParams is the most parameters that a rule may have.
const MaxParams = 32

// A Binder makes a new, zero copy of the model, and ties it to a stepper.
type Binder func(*Stepper) *Binding

// A Binding is the generated code for one copy of the model.
type Binding struct {
	Model      any // a pointer to the copy
	Link       *call.Link
	Decode     func()
	Init       Rule
	Rules      []Rule
	Conditions []Condition
	Parts      []Part
	Queries    []any    // a method expression for each
	Objects    []any    // a nil pointer to each type of object, by number
	Fields     []string // by the numbers in codec.Writer.Field
}

// A Rule is the generated code for a rule, or for Init.
type Rule struct {
	Run            func() // tries the arguments from Stepper.At on, with a call of Finish after each
	Encode         func() // nil if the rule changes nothing
	Restore        func() // nil if the rule changes nothing
	Writes         uint64 // a bit for each part that it may change
	Objects        bool   // Encode writes the objects
	Params         []Param
	Results        []any // pointers to where Run leaves them
	ReturnsObjects bool  // there are pointers in its results
}

// A Part is the generated code for some fields of the model. It has Put and Get, or lists all its maps and slices.
type Part struct {
	Put, Get   func() // encode and decode the part alone
	Containers []Container
}

// A Container is a map or a slice that holds no others.
type Container struct {
	Field any // a pointer to it
	Spare int // the room that a decoded slice has to grow
}

// A Param is the generated code for a parameter.
type Param struct {
	Values   any    // a pointer to the slice that Run takes values from
	Own      func() // fills it with the model's own values; nil if there are none
	Dynamic  bool   // those depend on the state
	Distinct bool   // Own gives no value twice, and gives them in the same order every time
	Mutable  bool   // a rule could change a value, so each call needs new ones
}

// A Condition is the generated code for an invariant or an accepting condition.
type Condition struct {
	Holds   func() bool
	Restore func() // nil if it changes nothing
}

type goMachine struct {
	model *wire.Model
	bind  Binder
}

// NewMachine returns the machine of a model.
func NewMachine(model *wire.Model, bind Binder) machine.Machine { return &goMachine{model, bind} }

func (m *goMachine) Signature() *machine.Signature { return &m.model.Signature }

func (m *goMachine) NewStepper(options machine.Options) machine.Stepper {
	s := &Stepper{model: m.model, bind: m.bind, layouts: map[reflect.Type]*layout{}}
	s.configure(options)
	s.binding, s.rules = s.newCopy()
	s.Writer.Rank = s.rank
	s.init = s.newRule(s.binding.Init, m.model.Init, machine.NoAction)
	s.judged = make([]int, len(s.binding.Conditions))
	s.binding.Init.Encode()
	s.Writer.Overlap()
	s.zero = append(s.zero, s.Writer.Bytes()...)
	watched.Store(s, nil)
	return s
}

// newCopy makes a zero copy of the model, and the rules that work on it.
func (s *Stepper) newCopy() (binding *Binding, rules []*rule) {
	binding = s.bind(s)
	binding.Link.Attach(&s.Call)
	for i, generated := range binding.Rules {
		rules = append(rules, s.newRule(generated, s.model.Rules[i], i))
	}
	return binding, rules
}
