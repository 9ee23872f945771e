package encode

import (
	"slices"
	"sync"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/iml/types"
)

// Globals holds what the encodings of one program share: its top-level values, and the solver's functions for its
// recursions. It is safe for concurrent use.
type Globals struct {
	Evaluated *eval.Globals

	values      sync.Map // *ir.Global → *global
	definitions sync.Map // the shape of a call → a *definition that is finished
}

type global struct {
	value Value
	findings
}

// findings are what an encoding meets on the way to its value.
type findings struct {
	hazards []Hazard
	support *support
}

// A support is the recursive functions and opaque values that something rests on, directly or through other supports.
// Nil is the empty one.
type support struct {
	on         []*support
	recursions []Recursion
	opaque     string
}

// restOn adds to the support of what is being encoded.
func (e *encoder) restOn(s *support) {
	if s == nil {
		return
	}
	if e.support == nil {
		e.support = &support{}
	}
	e.support.on = append(e.support.on, s)
}

// addTo lists all that is in the support, each thing once, and after those that it rests on.
func (s *support) addTo(encoding *Encoding) {
	seen := map[*support]bool{nil: true}
	var visit func(*support)
	visit = func(s *support) {
		if seen[s] {
			return
		}
		seen[s] = true
		for _, inner := range s.on {
			visit(inner)
		}
		encoding.Recursions = append(encoding.Recursions, s.recursions...)
		if s.opaque != "" && !slices.Contains(encoding.Opaque, s.opaque) {
			encoding.Opaque = append(encoding.Opaque, s.opaque)
		}
	}
	visit(s)
}

// global runs a definition once, but counts its hazards and its support wherever it is used.
func (e *encoder) global(x *ir.Global) Value {
	known, ok := e.shared.values.Load(x)
	if !ok {
		g := &global{}
		if g.value, ok = e.shared.table(x); !ok {
			g.findings = e.outside(func() { g.value = e.apply(&closure{lambda: x.Value}, nil) })
		}
		known, _ = e.shared.values.LoadOrStore(x, g)
	}
	g := known.(*global)
	e.restOn(g.support)
	for _, hazard := range g.hazards {
		e.warn(hazard)
	}
	if e.outline != nil && g.value.function != nil && slices.Contains(e.outline.Basis, x.Span) && x.Span != e.outline.Subject {
		return Value{function: &whole{source: x, meaning: g.value.function}}
	}
	return g.value
}

// table takes a constant map from the evaluator. Building it here would copy it for each key.
func (g *Globals) table(x *ir.Global) (Value, bool) {
	t, _ := x.Type.(*types.Type)
	if t == nil || t.Kind() != types.MapKind || mayWarn(x) {
		return Value{}, false
	}
	v, ok := g.Evaluated.Value(x)
	if !ok {
		return Value{}, false
	}
	return Const(v, t), true
}

// outside runs something apart from the present path and any outline, and returns what it finds.
func (e *encoder) outside(run func()) findings {
	path, outer, outline, support := e.path, e.hazards, e.outline, e.support
	e.path, e.hazards, e.outline, e.support = nil, hazards{}, nil, nil
	run()
	found := findings{e.hazards.list(), e.support}
	e.path, e.hazards, e.outline, e.support = path, outer, outline, support
	return found
}
