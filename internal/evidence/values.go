package evidence

import (
	"errors"
	"strings"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/ids"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/rawjson"
	"github.com/specloom/specloom/internal/system"
)

// An observation is a trace's values. What was left out is eval.Missing.
type observation struct {
	given, when, then, output eval.Value
	refused                   bool
	// If the trace has ids, the values have the model's in their place, or Missing for one that is not paired.
	real *realIDs
}

// hasGiven reports whether the whole state before the step was observed.
func (o *observation) hasGiven() bool { return o.asWritten().given.Complete() }

// maxTexts is how many values in IML a worker remembers having read.
const maxTexts = 4096

type typedText struct {
	json Value
	t    *types.Type
}

type readText struct {
	value eval.Value
	err   error
}

// observe reads a trace's values. If it is raw or invalid, it gets that status instead.
func (w *worker) observe(t *Trace) (o observation, ok bool) {
	if !t.Given.says(w.sys.State) && !t.When.says(w.sys.Action) && !t.Then.says(w.sys.State) && !t.Output.says(w.sys.Output) {
		t.Status = Raw
		return o, false
	}
	if !w.sys.HasInputs() {
		t.Status, t.Diagnosis = Invalid, &Diagnosis{Cause: NoTypes, Message: NoTypes.Describe("")}
		return o, false
	}
	var real *realIDs
	if w.hasIDs {
		real = new(realIDs)
	}
	read := func(key string, json Value, typ *types.Type) eval.Value {
		v, err := w.read(json, typ, real)
		if real != nil && w.unordered[typ] && !v.IsMissing() {
			real.unordered = true
		}
		if err != nil && t.Diagnosis == nil {
			t.Status, t.Diagnosis = Invalid, mistyped(t.Place, key, err)
		}
		return v
	}
	o = observation{
		given: read("given", t.Given, w.sys.State), when: read("when", t.When, w.sys.Action),
		then: read("then", t.Then, w.sys.State), output: read("output", t.Output, w.sys.Output), refused: t.Refused,
	}
	if t.Diagnosis != nil {
		return o, false
	}
	hasOutput := observed(o.output, w.sys.Output)
	// A refusal keeps the state, so it needs no `then`.
	t.Partial = !o.given.Complete() || !o.when.Complete() || !o.then.Complete() && !o.refused || hasOutput && !o.output.Complete()
	t.Confirms = observed(o.when, w.sys.Action) && (o.refused || hasOutput || observed(o.then, w.sys.State)) // if it turns out to match
	if real != nil && real.list != nil {
		real.observation = o
		o = w.translate(real, ids.Pairing{})
	}
	return o, true
}

// says reports whether a part of a trace was observed. A null is None if the type is an option, and else left out.
func (v Value) says(t *types.Type) bool { return v != "" && (v != "null" || t != nil && t.IsOption()) }

// read reads a value, and adds its ids to those of the trace.
func (w *worker) read(json Value, t *types.Type, real *realIDs) (eval.Value, error) {
	switch {
	case !json.says(t):
		return eval.Missing, nil
	case t == nil:
		return eval.Missing, diag.Errorf("the base does not define the type `output`").Hintf("add it, and give the scenarios an `emits`")
	case json[0] != '"':
		return w.readJSON(json, t, real)
	}
	text, known := w.texts[typedText{json, t}]
	if !known {
		if len(w.texts) == maxTexts {
			clear(w.texts)
		}
		json = Value(strings.Clone(string(json))) // or it would keep its part of a log in memory
		text.value, text.err = w.sys.Program.ReadText(diag.NewSource("", rawjson.Unquote(string(json))).Whole(), t)
		w.texts[typedText{json, t}] = text
	}
	switch {
	case text.err != nil:
		// A string that is not IML may still be the JSON of a value, as "1/3" is of a real.
		if v, err := w.readJSON(json, t, real); err == nil {
			return v, nil
		}
	case real != nil:
		return system.MapIDs(text.value, t, func(id eval.Value) eval.Value { return real.number(ids.ID(id.Num().String())) }), nil
	}
	return text.value, text.err
}

func (w *worker) readJSON(json Value, t *types.Type, real *realIDs) (eval.Value, error) {
	w.json = append(w.json[:0], json...)
	switch {
	case w.hasIDs && w.places[t] != nil:
	case w.scratch != nil:
		return w.scratch.ReadValidJSON(w.json, t)
	default:
		return eval.ReadValidJSON(w.json, t)
	}
	numbered, err := ids.Replace(w.json, w.places[t], func(id ids.ID) (ids.ID, error) { return ids.ID(real.number(id).Num().String()), nil })
	if err != nil {
		return eval.Missing, err
	}
	return eval.ReadJSON(numbered, t)
}

// observed reports whether any of a value was.
func observed(v eval.Value, t *types.Type) bool {
	if v.Complete() || v.IsMissing() || t.Kind() == types.VariantKind {
		return !v.IsMissing()
	}
	for i, member := range t.Members() {
		if observed(v.Part(i), member.Type) {
			return true
		}
	}
	return false
}

func mistyped(place Place, key string, err error) *Diagnosis {
	field, message, hint := key, err.Error(), ""
	if mismatch, ok := errors.AsType[*eval.MismatchError](err); ok {
		field, message, hint = strings.TrimSuffix(key+"."+mismatch.Path, "."), mismatch.Message, mismatch.Hint
	} else if d, ok := errors.AsType[*diag.Diagnostic](err); ok {
		message, hint = d.Message, d.Hint
	}
	d := place.errorAtKey(key, "in `%s`, %s", field, message).Hintf("%s", hint)
	return &Diagnosis{Cause: Mistyped, Subject: field, Error: d, Message: strings.TrimSuffix(d.Message+"; "+hint, "; ")}
}
