package cord_test

import (
	"fmt"

	"github.com/specloom/specloom/internal/machine"
)

// A dial is a model whose state is a number N from 0 to 2. It accepts at 0 and at 2.
type dial struct {
	wobbly bool // it has two initial states, and B has two outcomes
	state  byte

	request string // of both A and B, which are then like two scenarios of one action of a spec
}

func (d dial) starts() []byte {
	if d.wobbly {
		return []byte{0, 1}
	}
	return []byte{0}
}

func (d dial) next(state, letter byte) []byte {
	switch {
	case letter == 'a' && state < 2:
		return []byte{state + 1}
	case letter == 'b' && state > 0 && d.wobbly:
		return []byte{state - 1, state}
	case letter == 'b' && state > 0:
		return []byte{state - 1}
	case letter < 'a' && letter-'0' != state:
		return []byte{letter - '0'}
	}
	return nil
}

func (d dial) Signature() *machine.Signature {
	number := machine.Type{Name: "int", Kind: machine.Int}
	return &machine.Signature{
		Name: "Dial", HasAccepting: true, State: []machine.Param{{Name: "N", Type: number}},
		Actions: []machine.Action{
			{Label: "A", Request: d.request}, {Label: "B", Request: d.request},
			{Label: "C", Params: []machine.Param{{Name: "x", Type: number, Domain: "1, 2"}}},
		},
	}
}

func (d dial) NewStepper(options machine.Options) machine.Stepper {
	return &dialStepper{d, options.Refusals}
}

type dialStepper struct {
	dial
	refusals bool
}

func (d *dialStepper) Load(state []byte)                       { d.state = state[0] }
func (d *dialStepper) Sampled() bool                           { return false }
func (d *dialStepper) Ask(int, []machine.Scalar) (bool, error) { return false, nil }

func (d *dialStepper) Judge() (bool, []machine.Violation, error) { return d.state != 1, nil, nil }

func (d *dialStepper) With(_ []string, value machine.Scalar) ([]byte, error) {
	return []byte{byte(value.Int)}, nil
}

func (d *dialStepper) Values(int, int) ([]machine.Scalar, bool, error) {
	return []machine.Scalar{{Int: 1}, {Int: 2}}, false, nil
}

func (d *dialStepper) Initial(visit machine.Visitor) error {
	for _, start := range d.starts() {
		visit(&machine.Outcome{Action: machine.NoAction, State: []byte{start}})
	}
	return nil
}

func (d *dialStepper) Show() machine.Value {
	n := &machine.Literal{Text: fmt.Sprint(d.state), JSON: fmt.Sprint(d.state)}
	return &machine.Literal{Text: n.Text, JSON: n.JSON, Parts: []machine.Field{{Name: "N", Value: n}}}
}

func (d *dialStepper) Expand(visit machine.Visitor) error {
	for action := range 3 {
		_ = d.Try(action, nil, visit)
	}
	return nil
}

func (d *dialStepper) Try(action int, values [][]machine.Scalar, visit machine.Visitor) error {
	calls := []machine.Call{{Action: action}}
	if action == 2 {
		xs, _, _ := d.Values(0, 0)
		if calls = nil; len(values) > 0 && values[0] != nil {
			xs = values[0]
		}
		for _, x := range xs {
			calls = append(calls, machine.Call{Action: action, Args: []machine.Scalar{x}})
		}
	}
	for _, call := range calls {
		nexts := d.next(d.state, letterOf(call))
		if nexts == nil && d.refusals {
			visit(&machine.Outcome{Call: call, Kind: machine.Refused})
		}
		for _, next := range nexts {
			visit(&machine.Outcome{Call: call, State: []byte{next}})
		}
	}
	return nil
}

func (d *dialStepper) Describe(call *machine.Call) machine.Step {
	return machine.Step{Label: string(letterOf(*call))}
}

func letterOf(call machine.Call) byte {
	if call.Action == 2 {
		return '0' + byte(call.Args[0].Int)
	}
	return 'a' + byte(call.Action)
}
