package encode

import (
	"slices"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/smt"
)

// The limits of one encoding. Both branches of every condition are run, so they are met sooner than the evaluator's.
const (
	maxSteps = 2_000_000
	maxDepth = 20_000
)

// An encoder is the state of one encoding. An error unwinds it by a panic.
type encoder struct {
	at           diag.Span
	steps, depth int
	path         *path
	hazards      hazards
	support      *support
	outline      *Outline // or nil
	shared       *Globals

	definitions map[string]*definition // by the shape of the call
	open        []*definition          // those whose group is not complete
	defining    *definition
	drafts      int
}

// An Encoding is the value of a call, and what it rests on.
type Encoding struct {
	Value      Value
	Hazards    []Hazard
	Recursions []Recursion
	Opaque     []string // the names of the opaque values that it uses
}

// Call applies a function that captures nothing. It fails at a limit, and for what the solver has no terms for.
// Errors that have no better place are reported at the span. The outline may be nil.
func (g *Globals) Call(lambda *ir.Lambda, at diag.Span, outline *Outline, args ...Value) (result Encoding, err error) {
	if len(args) != len(lambda.Params) {
		return Encoding{}, at.Errorf("this takes %d arguments, but is given %d", len(lambda.Params), len(args))
	}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *diag.Diagnostic:
			err = failure
		default:
			panic(failure)
		}
	}()
	e := encoder{at: at, steps: maxSteps, shared: g, outline: outline}
	value := e.apply(&closure{lambda: lambda}, args)
	result = Encoding{Value: value, Hazards: e.hazards.list()}
	e.support.addTo(&result)
	return result, nil
}

func (e *encoder) spend(steps int) {
	if e.steps -= steps; e.steps < 0 {
		panic(e.at.Errorf("this is too large for the solver: inlining its calls takes more than %d steps", maxSteps).
			Hintf("look for work that doubles from one function to the next"))
	}
}

func (e *encoder) enter() {
	if e.depth++; e.depth > maxDepth {
		panic(e.at.Errorf("this is too deep for the solver: with its calls inlined, it has more than %d levels", maxDepth).
			Hintf("shorten the chain of functions that call each other"))
	}
	e.spend(1)
}

func (e *encoder) leave() { e.depth-- }

// expr may share a frame between branches, since no two variables have the same slot.
func (e *encoder) expr(x ir.Expr, frame []Value) Value {
	e.enter()
	defer e.leave()
	switch x := x.(type) {
	case *ir.Const:
		return e.scalar(x)
	case ir.Local:
		return frame[x]
	case *ir.Global:
		return e.global(x)
	case *ir.Lambda:
		e.spend(len(x.Captures))
		c := &closure{lambda: x}
		for _, capture := range x.Captures {
			c.captured = append(c.captured, frame[capture.Outer])
		}
		return Value{function: c}
	case *ir.Apply:
		return e.apply(e.expr(x.Function, frame).function, e.exprs(x.Args, nil, frame))
	case *ir.Primitive:
		var args [3]Value
		for i, arg := range x.Args {
			args[i] = e.expr(arg, frame)
		}
		return e.primitive(x, args[:len(x.Args)])
	case *ir.Let:
		frame[x.Slot] = e.expr(x.Value, frame)
		return e.expr(x.Body, frame)
	case *ir.LetRec:
		e.letRec(x, frame)
		return e.expr(x.Body, frame)
	case *ir.Opaque:
		return e.applyWhole(&whole{source: x}, nil)
	case *ir.If:
		return e.branch(e.expr(x.Condition, frame), func() Value { return e.expr(x.Then, frame) }, func() Value { return e.expr(x.Else, frame) })
	case *ir.Match:
		return e.match(x, frame)
	case *ir.Tuple:
		return Value{parts: e.exprs(x.Items, nil, frame)}
	case *ir.Update:
		return Value{parts: e.exprs(x.Items, open(e.expr(x.Base, frame)).parts, frame)}
	case *ir.Field:
		tuple := e.expr(x.Tuple, frame)
		if tuple.isBoxed() {
			return Value{term: smt.Field(tuple.term, 0, x.Index), height: tuple.height}
		}
		return tuple.parts[x.Index]
	}
	construct := x.(*ir.Construct)
	if construct.Payload == nil {
		return variant(construct.Tag, nil)
	}
	return variant(construct.Tag, new(e.expr(construct.Payload, frame)))
}

// exprs takes from base where an expression is nil.
func (e *encoder) exprs(list []ir.Expr, base, frame []Value) []Value {
	e.spend(len(base))
	values := make([]Value, len(list))
	copy(values, base)
	for i, x := range list {
		if x != nil {
			values[i] = e.expr(x, frame)
		}
	}
	return values
}

// A callable is a *closure, a *choice, a *recursive or a *whole.
type callable interface{ isCallable() }

type closure struct {
	lambda          *ir.Lambda
	captured, given []Value
}

// A choice is `if condition then yes else no`, between functions.
type choice struct {
	condition Value
	yes, no   callable
}

func (*closure) isCallable() {}
func (*choice) isCallable()  {}

func (e *encoder) apply(f callable, args []Value) Value {
	e.enter()
	defer e.leave()
	switch f := f.(type) {
	case *choice:
		return e.branch(f.condition, func() Value { return e.apply(f.yes, args) }, func() Value { return e.apply(f.no, args) })
	case *recursive:
		return e.applyRecursive(f, args)
	case *whole:
		return e.applyWhole(f, args)
	}
	c := f.(*closure)
	e.spend(c.lambda.Slots)
	needed := len(c.lambda.Params) - len(c.given)
	if len(args) < needed {
		return Value{function: &closure{c.lambda, c.captured, slices.Concat(c.given, args)}}
	}
	frame := make([]Value, c.lambda.Slots)
	copy(frame[copy(frame, c.given):], args[:needed])
	for i, capture := range c.lambda.Captures {
		frame[capture.Inner] = c.captured[i]
	}
	result := e.expr(c.lambda.Body, frame)
	if len(args) == needed {
		return result
	}
	return e.apply(result.function, args[needed:])
}

func (e *encoder) branch(condition Value, yes, no func() Value) Value {
	switch {
	case condition.term.IsTrue():
		return yes()
	case condition.term.IsFalse():
		return no()
	}
	outer := e.path
	e.outline.branchOn(condition)
	e.path = outer.with(condition.term, true)
	first := yes()
	e.path = outer.with(condition.term, false)
	second := no()
	e.path = outer
	return e.merge(condition, first, second)
}

// merge returns `if condition then a else b`.
func (e *encoder) merge(condition, a, b Value) (merged Value) {
	e.enter()
	defer e.leave()
	if a.isBoxed() || b.isBoxed() {
		a, b = boxLike(a, b)
	}
	switch {
	case a.function != nil:
		return Value{function: &choice{condition, a.function, b.function}}
	case a.term == nil:
		if len(a.parts) == 0 || &a.parts[0] == &b.parts[0] {
			return a
		}
		merged.parts = make([]Value, len(a.parts))
		for i := range a.parts {
			merged.parts[i] = e.merge(condition, a.parts[i], b.parts[i])
		}
		return merged
	case a.term.ID() == b.term.ID():
		merged = a
	default:
		merged = e.derive(smt.Ite(condition.term, a.term, b.term), max(sizeOf(a), sizeOf(b)), condition, a, b)
		if a.term.IsConst() || b.term.IsConst() {
			merged.cases = a.cases + b.cases + 1
		}
	}
	merged.payloads = e.union(a.payloads, b.payloads, func(_ int, x, y Value) *Value { return new(e.merge(condition, x, y)) })
	return merged
}
