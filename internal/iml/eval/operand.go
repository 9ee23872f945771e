package eval

import "slices"

// code computes an expression in the current frame.
type code = func(*thread) Value

// An operand is a compiled expression, with as much as is known of its value before it runs.
// Any but a computed one is cheap and cannot fail, so it may stand for a variable at each of its uses.
type operand struct {
	kind     operandKind
	value    Value     // if it is known
	place    place     // if it is stored
	parts    []operand // if it is unbuilt: the items of a tuple, or what a closure captures
	function *function // of an unbuilt closure
	code     code      // if it is computed
}

type operandKind uint8

const (
	computed operandKind = iota
	known                // a constant
	stored               // in the frame, or inside a value there
	unbuilt              // a tuple or a closure, which is built only if it is needed whole
)

// A place is a slot of the frame, and then a part of that, and so on.
type place struct {
	slot   int32
	length int32
	path   [3]int32
}

// An unbuilt operand is compiled anew at each use, so it has at most this many parts, and none of them is unbuilt.
const maxUnbuiltParts = 8

var knownTrue, knownFalse = constant(Bool(true)), constant(Bool(false))

func constant(v Value) operand     { return operand{kind: known, value: v} }
func compute(code code) operand    { return operand{code: code} }
func inSlot(slot int) operand      { return operand{kind: stored, place: place{slot: int32(slot)}} }
func isNotKnown(o operand) bool    { return o.kind != known }
func isUnbuilt(o operand) bool     { return o.kind == unbuilt }
func (o *operand) is(b bool) bool  { return o.kind == known && o.value.Bool() == b }
func allKnown(list []operand) bool { return !slices.ContainsFunc(list, isNotKnown) }

// isWord reports whether the operand is a constant that is equal to a value only if their bits are.
func (o *operand) isWord() bool { return o.kind == known && o.value.ref == nil && isSmall(o.value.n) }

// same reports whether two operands plainly have the same value.
func same(a, b operand) bool {
	return a.kind == b.kind && a.kind != computed && a.value == b.value && a.place == b.place && a.function == b.function && slices.EqualFunc(a.parts, b.parts, same)
}

// taking returns the function of a closure, if that is known, has a body, and takes exactly so many arguments.
func (o *operand) taking(args int) *function {
	f := o.function
	if o.kind == known && len(o.value.ref.parts) == o.value.ref.function.captures {
		f = o.value.ref.function
	}
	if f == nil || f.lambda == nil || f.arity != args {
		return nil
	}
	return f
}

// run returns the code for the operand's value.
func (o *operand) run() code {
	switch o.kind {
	case known:
		v := o.value
		return func(*thread) Value { return v }
	case stored:
		return o.place.load()
	case unbuilt:
		return build(o.function, runAll(o.parts))
	}
	return o.code
}

func runAll(list []operand) []code {
	codes := make([]code, len(list))
	for i := range list {
		codes[i] = list[i].run()
	}
	return codes
}

func (p place) load() code {
	slot, i, j, k := int(p.slot), p.path[0], p.path[1], p.path[2]
	switch p.length {
	case 0:
		return func(t *thread) Value { return t.stack[t.base+slot] }
	case 1:
		return func(t *thread) Value { return t.stack[t.base+slot].ref.parts[i] }
	case 2:
		return func(t *thread) Value { return t.stack[t.base+slot].ref.parts[i].ref.parts[j] }
	}
	return func(t *thread) Value { return t.stack[t.base+slot].ref.parts[i].ref.parts[j].ref.parts[k] }
}

// hasCheapParts reports whether no part of the operand is a computed one.
func (o *operand) hasCheapParts() bool {
	return o.kind != computed && (o.kind != stored || int(o.place.length) < len(o.place.path))
}

// part returns an item of a tuple, the payload of a constructor, or something that a closure has captured.
func (o operand) part(index int) operand {
	switch {
	case !o.hasCheapParts():
		whole := o.run()
		return compute(func(t *thread) Value { return whole(t).ref.parts[index] })
	case o.kind == known:
		return constant(o.value.ref.parts[index])
	case o.kind == unbuilt:
		return o.parts[index]
	}
	o.place.path[o.place.length] = int32(index)
	o.place.length++
	return o
}

// build returns the code that makes a closure of the function; or, if that is nil, a tuple.
func build(f *function, parts []code) code {
	return func(t *thread) Value {
		o := t.newObject(len(parts))
		for i, part := range parts {
			o.parts[i] = part(t)
		}
		if o.function = f; f != nil {
			return Value{ref: o}
		}
		return o.seal()
	}
}

// branch returns `if condition then yes else no`.
func branch(condition, yes, no operand) operand {
	if condition.kind == stored && same(yes, no) {
		return yes
	}
	test, then := condition.run(), yes.run()
	if no.kind == known {
		otherwise := no.value
		return compute(func(t *thread) Value {
			if test(t).Bool() {
				return then(t)
			}
			return otherwise
		})
	}
	otherwise := no.run()
	return compute(func(t *thread) Value {
		if test(t).Bool() {
			return then(t)
		}
		return otherwise(t)
	})
}

// An assignment keeps a value in a slot.
type assignment struct {
	slot  int
	value code
}

// after returns an operand that makes the assignments, and then gives the result.
func after(assignments []assignment, result operand) operand {
	if len(assignments) == 0 {
		return result
	}
	body := result.run()
	return compute(func(t *thread) Value {
		for _, a := range assignments {
			v := a.value(t) // which may move the stack
			t.stack[t.base+a.slot] = v
		}
		return body(t)
	})
}
