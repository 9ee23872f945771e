package behavior

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/machine"
)

// Show returns the state of the model. Where none runs, it says which actions may come next.
func (s *stepper) Show() machine.Value {
	value, err := s.show()
	if err != nil { // which Judge reports
		return &machine.Literal{Text: "?", JSON: "null"}
	}
	return value
}

func (s *stepper) show() (value machine.Value, err error) {
	defer formula.Catch(&err)
	var models, scripts []machine.Value
	for _, live := range s.menu().live {
		if !s.holds(live.when) {
			continue
		}
		if _, hasModel := s.modelState(live.term); hasModel {
			models = append(models, s.proposer(live.term).Show())
		} else {
			scripts = append(scripts, s.proposer(live.term).Show())
		}
	}
	runsModel := models != nil
	if !runsModel { // beside a model they are left out, as a test sets and compares its state only if that is shown alone
		models = scripts
	}
	slices.SortFunc(models, func(a, b machine.Value) int { return strings.Compare(a.String(), b.String()) })
	switch models = slices.CompactFunc(models, func(a, b machine.Value) bool { return a.String() == b.String() }); len(models) {
	case 0:
		return s.showNext(), nil
	case 1:
		return models[0], nil
	}
	fields := make([]machine.Field, len(models))
	for i, shown := range models {
		fields[i] = machine.Field{Name: fmt.Sprint("model", i+1), Value: shown}
	}
	state := ownState(fields)
	state.OfCopies = runsModel
	return state, nil
}

func ownState(fields []machine.Field) *machine.Literal {
	state := record(fields, "{", "}")
	state.OfCord = true
	return state
}

func (s *stepper) showNext() machine.Value {
	var labels, quoted []string
	seen := map[string]bool{}
	for _, g := range s.menu().groups {
		if label := s.signature.Actions[g.action].Label; !seen[label] {
			seen[label], labels, quoted = true, append(labels, label), append(quoted, formula.Quote(label))
		}
	}
	next := &machine.Literal{Text: "[" + strings.Join(labels, ", ") + "]", JSON: "[" + strings.Join(quoted, ",") + "]"}
	return ownState([]machine.Field{{Name: "next", Value: next}})
}

func record(fields []machine.Field, before, after string) *machine.Literal {
	texts, members := make([]string, len(fields)), make([]string, len(fields))
	for i, field := range fields {
		data, err := field.Value.MarshalJSON()
		formula.Must(err)
		texts[i], members[i] = field.Name+": "+field.Value.String(), formula.Quote(field.Name)+":"+string(data)
	}
	return &machine.Literal{Text: before + strings.Join(texts, ", ") + after, JSON: "{" + strings.Join(members, ",") + "}", Parts: fields}
}

func (s *stepper) Describe(call *machine.Call) machine.Step {
	known := *call
	if !slices.ContainsFunc(call.Results, func(result machine.Scalar) bool { return result != formula.Open() }) {
		known.Results = nil
	}
	isOpen := slices.Contains(known.Args, formula.Open()) || slices.Contains(known.Results, formula.Open())
	if !isOpen && call.Action < len(s.signature.Actions)-len(s.plan.Actions) {
		return s.helperOf(s.model, reading).Describe(&known)
	}
	action := &s.signature.Actions[call.Action]
	var args []machine.Field
	for i, arg := range call.Args {
		args = append(args, machine.Field{Name: action.Params[i].Name, Value: formula.Show(arg, &action.Params[i].Type)})
	}
	step := machine.Step{Label: action.Label, Action: record(args, "", "")}
	var texts, values []string
	for i, result := range known.Results {
		shown := formula.Show(result, &action.Results[i])
		step.Result, texts, values = shown, append(texts, shown.Text), append(values, shown.JSON)
	}
	if len(texts) > 1 {
		step.Result = &machine.Literal{Text: "(" + strings.Join(texts, ", ") + ")", JSON: "[" + strings.Join(values, ",") + "]"}
	}
	return step
}
