package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/iml/types"
)

// Prepend returns a list of the items, and then those of rest.
func Prepend(items []Value, rest Value) Value {
	for _, item := range slices.Backward(items) {
		rest = Constructor(ir.Cons).With(Tuple(item, rest))
	}
	return rest
}

// List returns a list of the items.
func List(items ...Value) Value { return Prepend(items, Constructor(ir.Nil)) }

// Items returns the items of a list, and its end: the empty list, or Missing.
func (v Value) Items() (items []Value, end Value) {
	for ; v.Tag() == ir.Cons; v = v.Payload().Part(1) {
		items = append(items, v.Payload().Part(0))
	}
	return items, v
}

// compare orders complete values of one type.
func compare(a, b Value) int {
	if a.ref == b.ref && isSmall(a.n) && isSmall(b.n) {
		return cmp.Compare(a.word(), b.word())
	}
	if order := a.n.Cmp(b.n); order != 0 || a.ref == b.ref {
		return order
	}
	if a.ref == nil || b.ref == nil {
		return strings.Compare(a.Text(), b.Text())
	}
	return cmp.Or(strings.Compare(a.ref.text, b.ref.text), slices.CompareFunc(a.ref.parts, b.ref.parts, compare))
}

// All returns the values of a type that has few enough to count.
func All(t *types.Type) (values []Value) {
	switch t.Kind() {
	case types.BoolKind:
		return []Value{Bool(false), Bool(true)}
	case types.VariantKind:
		for tag, member := range t.Members() {
			if member.Type == nil {
				values = append(values, Constructor(tag))
				continue
			}
			for _, payload := range All(member.Type) {
				values = append(values, Constructor(tag).With(payload))
			}
		}
		return values
	}
	rows := [][]Value{nil}
	for _, member := range t.Members() {
		var longer [][]Value
		for _, part := range All(member.Type) {
			for _, row := range rows {
				longer = append(longer, append(slices.Clip(row), part))
			}
		}
		rows = longer
	}
	for _, row := range rows {
		values = append(values, Tuple(row...))
	}
	return values
}

// Simplest returns the plainest value of a type: false, 0, "", or data that holds only those.
func Simplest(t *types.Type) Value {
	switch t.Kind() {
	case types.MapKind:
		return Map(t, Simplest(t.Element()))
	case types.VariantKind:
		tag := t.Simplest()
		if payload := t.Members()[tag].Type; payload != nil {
			return Constructor(tag).With(Simplest(payload))
		}
		return Constructor(tag)
	}
	var parts []Value
	for _, member := range t.Members() {
		parts = append(parts, Simplest(member.Type))
	}
	return Tuple(parts...)
}

// Char returns the value of a character.
func Char(b byte) Value {
	bits := make([]Value, 8)
	for i := range bits {
		bits[i] = Bool(b>>(7-i)&1 != 0)
	}
	return Constructor(0).With(Tuple(bits...))
}

func (v Value) byte() (b byte) {
	for _, bit := range v.Payload().ref.parts {
		b = b<<1 | byte(bit.Tag())
	}
	return b
}

// collection compiles an operation on lists or maps.
func collection(e *ir.Primitive, args []code) code {
	first, last := args[0], args[len(args)-1]
	switch e.Op {
	case ir.Tail:
		return func(t *thread) Value { return first(t).cell(1, Constructor(ir.Nil)) }
	case ir.MapGet:
		return func(t *thread) Value { return first(t).get(t.comparable(last(t))) }
	case ir.MapDefault:
		return func(t *thread) Value { return first(t).Default() }
	case ir.MapConst:
		return func(t *thread) Value { return t.tuple(first(t)) }
	}
	_, result := e.Type.(*types.Type).Signature()
	if e.Op == ir.Head {
		otherwise := Simplest(result)
		return func(t *thread) Value { return first(t).cell(0, otherwise) }
	}
	keys := keysOf(result)
	switch op := setOps[e.Op]; e.Op {
	case ir.MapAdd:
		return func(t *thread) Value {
			m, key := first(t), t.comparable(args[1](t))
			return t.put(&keys, m, key, t.comparable(last(t)), m.hashIn(key), 0)
		}
	case ir.Complement:
		return func(t *thread) Value {
			set := first(t)
			return t.combine(&keys, op, set, set, 0)
		}
	default:
		return func(t *thread) Value { return t.combine(&keys, op, first(t), last(t), 0) }
	}
}

// cell returns the head or the tail of a list.
func (v Value) cell(index int, ifEmpty Value) Value {
	if v.Tag() == ir.Nil {
		return ifEmpty
	}
	return v.Payload().Part(index)
}
