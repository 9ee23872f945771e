package machine

import (
	"encoding/json"
	"strings"
)

// A Value is a state or an action as users see it: as JSON, and as text in the model's language.
type Value interface {
	json.Marshaler
	String() string
	// Fields returns the parts of a record or struct, in order, and nil for anything else.
	Fields() []Field
}

// A Field is a named part of a value.
type Field struct {
	Name  string
	Value Value
}

// A Run is a start state and the steps taken from it. Counterexamples, tests and evidence are all runs.
type Run struct {
	Initial Value  `json:"initial"`
	Steps   []Step `json:"steps"`
}

// A Step is one step of a run.
type Step struct {
	Label  string `json:"label"`  // the scenario or rule
	Action Value  `json:"action"` // the action value, or the rule's arguments
	State  Value  `json:"state"`  // the state after the step

	Result       Value    `json:"output,omitempty"` // nil if the step returns nothing
	Requirements []string `json:"requirements,omitempty"`
	Args         string   `json:"-"` // the JSON object that a system under test is given, if not Action
}

// Arguments returns the text of each field of the action, or of the whole action if it is no record.
func (s Step) Arguments() []string {
	arguments := []string{}
	if s.Action == nil {
		return arguments
	}
	fields := s.Action.Fields()
	if text := s.Action.String(); fields == nil && text != "" {
		return append(arguments, text)
	}
	for _, field := range fields {
		arguments = append(arguments, field.Value.String())
	}
	return arguments
}

// Call returns the step as "Label(arguments) / result".
func (s Step) Call() string {
	text := s.Label + "(" + strings.Join(s.Arguments(), ", ") + ")"
	if s.Result != nil {
		text += " / " + s.Result.String()
	}
	return text
}

// A Literal is a value that is already written out.
type Literal struct {
	Text  string
	JSON  string
	Parts []Field

	OfCord   bool // it is a state of a behaviour, and not that of one model
	OfCopies bool // in it, copies of the model are in different states
}

func (l *Literal) MarshalJSON() ([]byte, error) { return []byte(l.JSON), nil }
func (l *Literal) String() string               { return l.Text }
func (l *Literal) Fields() []Field              { return l.Parts }
