package eval

import (
	"sync"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/ir"
)

// Globals holds the values of top-level definitions, each computed when code first names it.
// It is safe for concurrent use, and its zero value is ready.
type Globals struct {
	values sync.Map // *ir.Global → *outcome
	// A function may be compiled for thousands of arguments, and all those copies share these.
	literals sync.Map // *ir.Construct → Value, if that is large and is written out
	indexes  sync.Map // indexName → *listIndex
	ration   ration
}

// An outcome is a value, or why there is none.
type outcome struct {
	value   Value
	failure *failure
}

// Define computes the constants of a file, within one limit. One that needs an opaque value fails only where it is used.
func (g *Globals) Define(definitions []*ir.Global) *diag.Diagnostic {
	t := lastingThread()
	for _, definition := range definitions {
		if isFunction(definition.Value.Body) {
			continue
		}
		if failure := g.valueOf(definition, t).failure; failure != nil && !failure.opaque {
			return failure.Diagnostic
		}
	}
	return nil
}

// Value returns that of a definition, if it has one that is not too large to go through.
func (g *Globals) Value(definition *ir.Global) (Value, bool) {
	found := g.valueOf(definition, nil)
	return found.value, found.failure == nil && (found.value.ref == nil || found.value.ref.size < maxSize)
}

// isFunction reports whether an expression only makes a closure, which cannot fail.
func isFunction(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Lambda, ir.Local:
		return true
	case *ir.LetRec:
		return isFunction(e.Body)
	}
	return false
}

func lastingThread() *thread {
	return &thread{lasting: true, steps: maxSteps, recursions: maxSteps}
}

// valueOf takes a new thread if t is nil.
func (g *Globals) valueOf(definition *ir.Global, t *thread) *outcome {
	if known, ok := g.values.Load(definition); ok {
		return known.(*outcome)
	}
	if t == nil {
		t = lastingThread()
	}
	var found outcome
	found.value, found.failure = t.run(g.Func(definition.Value, definition.Span, false), nil)
	g.values.Store(definition, &found)
	return &found
}
