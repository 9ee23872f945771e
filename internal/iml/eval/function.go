package eval

import (
	"sync/atomic"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/ir"
)

// A function is a lambda, which is compiled when it is first called.
type function struct {
	globals    *Globals
	lambda     *ir.Lambda // nil if it is opaque
	arity      int        // `fun x -> fun y -> …` takes both at once
	captures   int
	recursions int     // 1 if it is recursive
	given      []Value // the arguments that it is compiled for, or Missing; nil for any

	body  atomic.Pointer[body]
	nodes atomic.Int32 // 0 until they are counted
}

type body struct {
	code     code
	slots    int
	steps    int  // a call is charged for the whole body at once, which leaves nothing to count inside it
	constant bool // the code reads no argument, and cannot fail
}

func (g *Globals) newFunction(lambda *ir.Lambda) *function {
	f := &function{globals: g, lambda: lambda, captures: len(lambda.Captures)}
	for inner, ok := lambda, true; ok && len(inner.Params) > 0; inner, ok = inner.Body.(*ir.Lambda) {
		f.arity += len(inner.Params)
	}
	return f
}

func (f *function) compiled() *body {
	if b := f.body.Load(); b != nil {
		return b
	}
	return f.compile()
}

// size returns the number of nodes in the function, as far as it matters to inlining.
func (f *function) size() int {
	if f.nodes.Load() == 0 {
		f.nodes.Store(int32(ir.Size(f.lambda, inlinedNodesGiven+1)))
	}
	return int(f.nodes.Load())
}

// A Func is a function from data to data. It is safe for concurrent calls.
type Func struct {
	closure object
	span    diag.Span
	scalar  bool // its result is a bool or a number
}

// Func returns a function that captures nothing. Errors that have no better place are reported at the span.
// If its result is a scalar, none of the data that it makes outlives a call, and so that needs no allocation.
func (g *Globals) Func(lambda *ir.Lambda, at diag.Span, scalar bool) *Func {
	return &Func{object{function: g.newFunction(lambda)}, at, scalar}
}

// Given returns a function that is compiled for these arguments, and so is quicker on them. It must be called
// with the same ones; any that is Missing here is left open.
func (f *Func) Given(args ...Value) *Func {
	general := f.closure.function
	special := general.globals.Func(general.lambda, f.span, f.scalar)
	special.closure.function.given = args
	return special
}

// Constant returns the function's result, if that is plainly the same for all arguments.
func (f *Func) Constant() (Value, bool) {
	if b := f.closure.function.compiled(); b.constant {
		return b.code(nil), true
	}
	return Value{}, false
}

// Call applies the function to complete values of its parameters' types. It then fails only at a limit, or at an opaque value.
func (f *Func) Call(args ...Value) (Value, error) {
	if arity := f.closure.function.arity; len(args) != arity {
		return Value{}, f.span.Errorf("this takes %d arguments, but is given %d", arity, len(args))
	}
	for _, arg := range args {
		if !arg.Complete() {
			return Value{}, f.span.Errorf("this cannot be evaluated on a value with unobserved parts")
		}
	}
	s := scratches.Get().(*Scratch)
	s.lasting = !f.scalar
	v, err := s.Call(f, args...)
	if err == nil || len(s.stack) <= maxArena { // a runaway recursion leaves a huge one
		s.Release(Mark{})
		scratches.Put(s)
	}
	return v, err
}
