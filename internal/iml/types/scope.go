package types

import (
	"maps"
	"slices"

	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/iml/syntax"
)

// A binding is what the name of a value stands for.
type binding struct {
	name        string
	typ         *Type // nil if its definition failed
	polymorphic bool
	value       ir.Expr
	frame       *frame                  // the function whose ir.Local the value is, or nil
	primitive   *primitive              // in place of a value
	template    bool                    // value is a global that each use copies for its type
	recheck     func() (ir.Expr, *Type) // in place of a value, for a local template
}

// A namespace holds the definitions of a module, or of a file.
type namespace struct {
	values  map[string]*binding
	types   map[string]*declaration
	owners  map[string][]*declaration    // by the name of a field or constructor, the latest last
	modules map[string]func() *namespace // nil for one that failed
}

func newNamespace() *namespace {
	return &namespace{map[string]*binding{}, map[string]*declaration{}, map[string][]*declaration{}, map[string]func() *namespace{}}
}

// include adds the definitions of another namespace, which hide those of the same name.
func (n *namespace) include(other *namespace) {
	maps.Copy(n.values, other.values)
	maps.Copy(n.types, other.types)
	maps.Copy(n.modules, other.modules)
	for name, declarations := range other.owners {
		again := map[*declaration]bool{}
		for _, d := range declarations {
			again[d] = true
		}
		n.owners[name] = append(slices.DeleteFunc(n.owners[name], func(d *declaration) bool { return again[d] }), declarations...)
	}
}

// size returns the number of entries.
func (n *namespace) size() int {
	size := len(n.values) + len(n.types) + len(n.modules)
	for _, declarations := range n.owners {
		size += len(declarations)
	}
	return size
}

func values(n *namespace) map[string]*binding           { return n.values }
func typeNames(n *namespace) map[string]*declaration    { return n.types }
func owners(n *namespace) map[string][]*declaration     { return n.owners }
func modules(n *namespace) map[string]func() *namespace { return n.modules }

// A scope is a chain, innermost first. Each link is a namespace or one local variable.
type scope struct {
	outer *scope
	names *namespace
	local *binding
}

// scopeOf returns where to look for a name: in its module, if it has one.
func (c *checker) scopeOf(id syntax.Ident) *scope {
	s := c.scope
	for _, name := range id.Modules {
		s = &scope{names: c.module(s, syntax.Ident{Node: id.Node, Name: name})}
	}
	return s
}

func (c *checker) module(s *scope, id syntax.Ident) *namespace {
	module, ok := find(c, s, modules, id.Name)
	if !ok {
		panic(unknownModule(id, visible(c, s, modules)))
	}
	if module == nil {
		panic(alreadyReported{})
	}
	return module()
}

func (c *checker) open(id syntax.Ident) {
	c.scope = &scope{outer: c.scope, names: c.module(c.scopeOf(id), id)}
}

func find[T any](c *checker, s *scope, table func(*namespace) map[string]T, name string) (found T, ok bool) {
	for ; s != nil && !ok; s = s.outer {
		if c.spend(1); s.names != nil {
			found, ok = table(s.names)[name]
		}
	}
	return found, ok
}

// visible returns, for a hint, the names of one sort in a scope, but not its local variables.
func visible[T any](c *checker, s *scope, table func(*namespace) map[string]T) (names []string) {
	for ; s != nil && !c.terse; s = s.outer {
		if s.names != nil {
			names = slices.AppendSeq(names, maps.Keys(table(s.names)))
		}
	}
	return names
}

// lookup returns a value's binding, and the type of this use of it.
func (c *checker) lookup(id syntax.Ident) (*binding, *Type) {
	var b *binding
	for s := c.scopeOf(id); s != nil && b == nil; s = s.outer {
		if c.spend(1); s.names != nil {
			b = s.names.values[id.Name]
		} else if s.local.name == id.Name {
			b = s.local
		}
	}
	switch {
	case b == nil:
		panic(c.unknownName(id))
	case b.typ == nil:
		panic(alreadyReported{})
	case b.recheck != nil:
		value, t := b.recheck()
		return &binding{name: b.name, typ: t, value: value}, t
	case b.polymorphic:
		return b, c.instantiate(b.typ)
	}
	return b, b.typ
}

func (c *checker) bind(variables []*binding) {
	for _, b := range variables {
		c.scope = &scope{outer: c.scope, local: b}
	}
}

// A frame is a function that is being checked.
type frame struct {
	outer    *frame
	lambda   *ir.Lambda
	captured map[*binding]ir.Local
}

// inFunction builds a function around what body returns.
func (c *checker) inFunction(arity int, body func() ir.Expr) *ir.Lambda {
	lambda, outerScope := &ir.Lambda{Params: make([]string, arity), Slots: arity}, c.scope
	c.frame = &frame{outer: c.frame, lambda: lambda}
	lambda.Body = body()
	c.frame, c.scope = c.frame.outer, outerScope
	return lambda
}

func (f *frame) newSlot() ir.Local {
	f.lambda.Slots++
	return ir.Local(f.lambda.Slots - 1)
}

// reach returns a binding's value as this function sees it, capturing it if it belongs to an enclosing one.
func (f *frame) reach(b *binding) ir.Expr {
	if b.frame == nil || b.frame == f {
		return b.value
	}
	slot, ok := f.captured[b]
	if !ok {
		if f.captured == nil {
			f.captured = map[*binding]ir.Local{}
		}
		slot = f.newSlot()
		f.captured[b] = slot
		f.lambda.Captures = append(f.lambda.Captures, ir.Capture{Outer: f.outer.reach(b).(ir.Local), Inner: slot})
	}
	return slot
}
