package system

import (
	"errors"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml"
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/spec"
)

// A Component is a compiled init, invariant, predicate or transition.
type Component struct {
	*spec.Component
	// Errors has the form's own and those of its IML. It can be empty when the base is at fault.
	Errors  []*diag.Diagnostic
	Hazards []encode.Hazard
	// What its terms rest on.
	Recursions []encode.Recursion
	Opaque     []string

	fn    *iml.Func
	arity int // how many of s and a it sees
	// If it sees the variables of a pattern, this is its value on an action that does not match.
	unmatched *eval.Value
}

func (c *Component) call(s *eval.Scratch, in Input) (eval.Value, error) {
	switch {
	case c.unmatched != nil:
		return s.Call(c.fn.Func, in.State, in.Action, *c.unmatched)
	case c.arity == 2:
		return s.Call(c.fn.Func, in.State, in.Action)
	}
	return s.Call(c.fn.Func, in.State)
}

// Func returns the compiled body. It is nil if the component is invalid, or is the predicate that `otherwise` denies.
func (c *Component) Func() *iml.Func { return c.fn }

// Valid reports whether the component compiled.
func (c *Component) Valid() bool { return c.fn != nil }

// An Init is an initial state.
type Init struct {
	Component
	State eval.Value
}

// A Predicate is a state predicate, an action predicate or an invariant.
type Predicate struct {
	Component
	Index   int // among the system's Conditions, or its Invariants
	Formula *smt.Term

	// An unnamed one that is a pattern, or that sees the variables of one, has the pattern's code.
	Pattern string
	Within  *Predicate // of the latter: that the action matches the pattern
	Code    string     // of the latter: the expression, as it is written after `on`

	covering *Table // only of the one that `otherwise` denies
	partOf   *field // only of a part of another, which its bounds on this field decide
}

// IsPattern reports whether the predicate only says that the action matches a pattern.
func (p *Predicate) IsPattern() bool { return p.Pattern != "" && p.Within == nil }

// Holds evaluates a valid predicate. It fails only at the evaluator's limits.
func (p *Predicate) Holds(in Input) (bool, error) {
	if p.covering != nil {
		leaf, err := p.covering.leafOf(in)
		return len(leaf.rows) > 0, err
	}
	if f := p.partOf; f != nil {
		return p.Formula.Bounds().Admits(f.variable, f.term(in)), nil
	}
	v, err := p.call(nil, in)
	return err == nil && v.Bool(), err
}

// A Transition computes the next state.
type Transition struct {
	Component
	Next []*smt.Term // the leaves of that state
}

func (sys *System) compileInit(form *spec.Component) *Init {
	c, _ := sys.compile(form, nil, sys.State)
	init := &Init{Component: c}
	if c.Valid() {
		var err error
		if init.State, err = c.fn.Call(); err != nil {
			init.fail(err)
		}
	}
	return init
}

func (sys *System) compilePredicate(index int, form *spec.Component, on *spec.Phrase) *Predicate {
	c, value := sys.compile(form, on, types.Bool)
	p := &Predicate{Component: c, Index: index}
	if c.Valid() {
		p.Formula = value.Term()
	}
	return p
}

func (sys *System) compileTransition(form *spec.Component, on *spec.Phrase) *Transition {
	c, value := sys.compile(form, on, sys.State)
	t := &Transition{Component: c}
	if c.Valid() {
		t.Next = encode.Leaves(value, sys.State)
	}
	return t
}

var arities = map[spec.Kind]int{spec.KindInvariant: 1, spec.KindStatePredicate: 1, spec.KindActionPredicate: 2, spec.KindTransition: 2}

// compile checks and encodes a body, which sees the variables of the pattern if there is one.
func (sys *System) compile(form *spec.Component, on *spec.Phrase, result *types.Type) (c Component, value encode.Value) {
	c = Component{Component: form, Errors: slices.Clone(form.Errors), arity: arities[form.Kind]}
	if len(c.Errors) > 0 || !sys.HasInputs() {
		return c, value
	}
	params := []iml.Param{{Name: "s", Type: sys.State}, {Name: "a", Type: sys.Action}}
	args := []encode.Value{sys.S, sys.A}[:c.arity]
	program := sys.Program
	if sys.failures >= maxSuggestions {
		program = program.Terse()
	}
	if on == nil {
		c.fn, c.Errors = program.Compile(form.Body, params[:c.arity], result)
	} else {
		c.fn, c.Errors = program.CompileCase(on.Span, form.Body, params, result)
		c.unmatched = new(Zero(result))
		args = append(args, encode.Const(*c.unmatched, result))
	}
	if len(c.Errors) > 0 {
		c.fn = nil
		sys.failures++
		for _, d := range c.Errors {
			sys.explainScope(form, d)
		}
		return c, value
	}
	encoding, err := c.fn.Encoding(nil, args...)
	if c.Hazards, c.Recursions, c.Opaque = encoding.Hazards, encoding.Recursions, encoding.Opaque; err != nil {
		c.fail(err)
	}
	return c, encoding.Value
}

func (c *Component) fail(err error) {
	d, ok := errors.AsType[*diag.Diagnostic](err)
	if !ok {
		d = c.Body.Errorf("%v", err)
	}
	c.fn, c.Errors = nil, append(c.Errors, d)
}

// explainScope improves the hint for a name that exists in the spec, but that this form cannot see.
func (sys *System) explainScope(form *spec.Component, d *diag.Diagnostic) {
	unknown := func(name string) bool { return d.Message == "unknown name `"+name+"`" }
	switch kind := form.Kind; {
	case kind == spec.KindInit && (unknown("s") || unknown("a")):
		d.Hint = "an init is one whole state, and sees neither `s` nor `a`: give every field a value"
	case kind == spec.KindInvariant && unknown("a"):
		d.Hint = "an invariant sees only the state `s`; to forbid an action, write a scenario with the flag `bad`"
	case unknown("a") && strings.HasPrefix(form.Name, "("):
		d.Hint = "`given` sees only the state `s`; move this expression to `when` to read `a`"
	case unknown("a"):
		d.Hint = "a state predicate sees only the state `s`; make it an action predicate to read `a`"
	}
	name, isUnknown := strings.CutPrefix(strings.TrimSuffix(d.Message, "`"), "unknown name `")
	named := func(other *spec.Component) bool { return other.Name == name }
	if isUnknown && sys.failures <= maxSuggestions && name != "s" && name != "a" && (slices.ContainsFunc(sys.Spec.Predicates, named) || slices.ContainsFunc(sys.Spec.Transitions, named)) {
		d.Hint = "components do not see each other: move what `" + name + "` computes to a function in the base"
	}
}
