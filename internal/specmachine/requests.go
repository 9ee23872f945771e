package specmachine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/system"
)

// A system under test is asked for a constructor of the action, and never learns a scenario's name.
// The arguments are the fields of a record, and any other payload as "value".

func (s shape) request() string { return cmp.Or(s.constructor, "step") }

func (s shape) isRecord() bool { return s.payload != nil && s.payload.Kind() == types.RecordKind }

func (s shape) argsJSON(args []eval.Value) string {
	if s.payload == nil {
		return "{}"
	}
	payload := s.build(args)
	if s.constructor != "" {
		payload = payload.Payload()
	}
	if s.isRecord() {
		return jsonOf(payload, s.payload)
	}
	return `{"value":` + jsonOf(payload, s.payload) + "}"
}

func jsonOf(v eval.Value, t *types.Type) string {
	data, _ := eval.Show(v, t).MarshalJSON() // every value has a JSON form
	return string(data)
}

func (m *Machine) nameStart(name string, state eval.Value) {
	if m.signature.Starts == nil {
		m.signature.Starts = map[string]machine.Start{}
	}
	if text := jsonOf(state, m.sys.State); m.signature.Starts[text].Name == "" {
		m.signature.Starts[text] = machine.Start{Name: name}
	}
}

// shapeFor returns the shape that a request asks for.
func (m *Machine) shapeFor(request string) (s shape, found bool) {
	if s = m.shapes[0]; s.constructor == "" {
		return s, request == s.request()
	}
	tag, found := m.sys.Action.Index(request)
	if found {
		s = m.shapes[tag]
	}
	return s, found
}

// ActionJSON returns the action value that a request stands for.
func (m *Machine) ActionJSON(request string, args []byte) ([]byte, error) {
	s, found := m.shapeFor(request)
	switch {
	case !found:
		return nil, fmt.Errorf("the spec has no action %q", request)
	case s.payload == nil:
		return json.Marshal(request)
	case !s.isRecord():
		var wrapped map[string]json.RawMessage
		if err := json.Unmarshal(args, &wrapped); err != nil || len(wrapped) != 1 || wrapped["value"] == nil {
			return nil, fmt.Errorf(`the arguments of %s are {"value": …}`, request)
		}
		args = wrapped["value"]
	}
	if s.constructor == "" || m.sys.Action.IsOption() {
		return args, nil
	}
	return json.Marshal(map[string]any{"tag": request, "value": json.RawMessage(args)})
}

// ReadCall returns the call that a request makes. Its ids are the spec's own numbers.
func (m *Machine) ReadCall(request string, args []byte) (machine.Call, error) {
	text, err := m.ActionJSON(request, args)
	if err != nil {
		return machine.Call{}, err
	}
	action, err := eval.ReadJSON(text, m.sys.Action)
	if err != nil {
		return machine.Call{}, err
	}
	i, taken := m.firstTaker[m.tagOf(action)]
	if !taken || !action.Complete() {
		return machine.Call{}, fmt.Errorf("no scenario takes %s", text)
	}
	return machine.Call{Action: i, Args: m.rules[i].arguments(action)}, nil
}

// Takers returns, in order, at least the actions that can take the request and the arguments of a call.
func (m *Machine) Takers(call machine.Call) (actions []int, err error) {
	r := m.rules[call.Action]
	args := make([]eval.Value, len(r.params))
	for i, param := range r.params {
		if args[i], err = fromScalar(call.Args[i], param); err != nil {
			return nil, err
		}
	}
	action := r.build(args)
	payload, leaves := m.leavesOf(action)
	for _, place := range m.guards.Under(payload.At(nil, leaves)) {
		if taker, found := m.ruleFor(m.sys.Scenarios[place], action); found {
			actions = append(actions, taker)
		}
	}
	return actions, nil
}

// System returns the spec that the machine steps.
func (m *Machine) System() *system.System { return m.sys }

// Replay returns the states and calls of a run from the solver, or false if the machine cannot take it.
func (m *Machine) Replay(state eval.Value, scenarios []*system.Scenario, actions []eval.Value) (states [][]byte, calls []machine.Call, ok bool) {
	states = append(states, m.codec.Append(nil, state))
	for i, sc := range scenarios {
		action, taken := m.ruleFor(sc, actions[i])
		var err error
		if state, err = sc.Apply(system.Input{State: state, Action: actions[i]}); err != nil || !taken {
			return nil, nil, false
		}
		states = append(states, m.codec.Append(nil, state))
		calls = append(calls, machine.Call{Action: action, Args: m.rules[action].arguments(actions[i])})
	}
	return states, calls, true
}

// ruleFor returns the scenario's rule for the action's constructor.
func (m *Machine) ruleFor(sc *system.Scenario, action eval.Value) (index int, found bool) {
	first, end := m.firstRule[sc.Index], m.firstRule[sc.Index+1]
	index, found = slices.BinarySearchFunc(m.rules[first:end], m.tagOf(action), func(r *rule, tag int) int { return r.tag - tag })
	return first + index, found
}

// tagOf returns the index of an action's shape.
func (m *Machine) tagOf(action eval.Value) int {
	if m.shapes[0].constructor == "" {
		return 0
	}
	return action.Tag()
}
