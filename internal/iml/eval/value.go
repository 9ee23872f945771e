// Package eval holds IML's values, computes them, and reads and writes them as text and JSON.
//
// A function is compiled to Go closures when it is first called. The compiler folds constants and inlines small
// functions, so one that is compiled for a given argument keeps only the code that matters to it. Variables live on one
// stack that is reused from call to call, a small number is held in the Value itself, and data that is needed only
// for a moment lives in a [Scratch]; so a predicate, or a step of an exploration, allocates nothing.
//
// A value does not know its type; whatever needs names takes the type beside it.
package eval

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/specloom/specloom/internal/num"
)

// A Value is immutable. The zero Value is false, 0, "", () and the first constructor, if that has no payload.
type Value struct {
	n   num.Num // a number, 1 or 0 for a bool, a constructor's tag, or the size of a large map
	ref *object // nil if there is nothing more
}

type object struct {
	parts    []Value // items, fields, one payload, those of a map (see maps.go), or what a closure holds
	text     string
	function *function
	size     int32 // what it may cost to compare or write; at most maxSize
	partial  bool  // there is a Missing inside
}

const maxSize = 1 << 20

// Missing stands for a part of a value that was not observed.
var Missing = Value{ref: &object{partial: true}}

var trueValue = Value{n: num.Int(1)}

// Bool returns a bool.
func Bool(b bool) Value {
	if b {
		return trueValue
	}
	return Value{}
}

// Number returns an int, for which n must be whole, or a real.
func Number(n num.Num) Value { return Value{n: n} }

// String returns a string, of any bytes.
func String(s string) Value {
	if s == "" {
		return Value{}
	}
	return Value{ref: &object{text: s, size: int32(min(len(s)/16, maxSize-1))}}
}

// Tuple returns a tuple, or a record with its fields in the order of its type. With no parts it is ().
func Tuple(parts ...Value) Value {
	if len(parts) == 0 {
		return Value{}
	}
	o := newObject(len(parts))
	copy(o.parts, parts)
	return o.seal()
}

// Constructor returns the constructor that has this position in its type, and no payload.
func Constructor(tag int) Value { return Value{n: num.Int(int64(tag))} }

// With returns a constructor with a payload.
func (v Value) With(payload Value) Value { return Value{n: v.n, ref: Tuple(payload).ref} }

// newObject returns an object whose parts are to be filled in. A small one takes a single allocation.
func newObject(parts int) *object {
	switch {
	case parts <= 2:
		both := new(struct {
			object
			room [2]Value
		})
		both.parts = both.room[:parts]
		return &both.object
	case parts <= 5:
		both := new(struct {
			object
			room [5]Value
		})
		both.parts = both.room[:parts]
		return &both.object
	}
	return &object{parts: make([]Value, parts)}
}

// seal returns the value of an object whose parts are filled in.
func (o *object) seal() Value {
	size, partial := len(o.parts), false
	for i := range o.parts {
		if part := &o.parts[i]; part.ref != nil {
			size += int(part.ref.size)
			partial = partial || part.ref.partial
		} else if !isSmall(part.n) {
			size += part.n.Bits() / 32
		}
	}
	o.size, o.partial = int32(min(size, maxSize)), partial
	return Value{ref: o}
}

func isSmall(n num.Num) bool {
	_, small := n.Int64()
	return small
}

// Bool returns the value of a bool.
func (v Value) Bool() bool { return v.Tag() != 0 }

// Num returns the value of an int or a real.
func (v Value) Num() num.Num { return v.n }

// Text returns the value of a string.
func (v Value) Text() string {
	if v.ref == nil {
		return ""
	}
	return v.ref.text
}

// Part returns an item of a tuple or a field of a record. Every part of Missing is Missing.
func (v Value) Part(index int) Value {
	if v.IsMissing() {
		return v
	}
	return v.ref.parts[index]
}

// Tag returns the position of a variant's constructor in its type.
func (v Value) Tag() int { return int(v.word()) }

// word returns a number that is known to be small.
func (v Value) word() int64 {
	n, _ := v.n.Int64()
	return n
}

// Payload returns what a constructor holds. It must be one that holds something.
func (v Value) Payload() Value { return v.Part(0) }

// IsMissing reports whether v is Missing.
func (v Value) IsMissing() bool { return v.ref == Missing.ref }

// Complete reports whether there is no Missing anywhere in v.
func (v Value) Complete() bool { return v.ref == nil || !v.ref.partial }

// Equal compares two values of one type. Missing equals only itself.
func Equal(a, b Value) bool {
	switch {
	case a.n != b.n && (isSmall(a.n) || isSmall(b.n) || a.n.Cmp(b.n) != 0):
		return false
	case a.ref == b.ref:
		return true
	case a.ref == nil || b.ref == nil:
		return false
	}
	return a.ref.size == b.ref.size && a.ref.text == b.ref.text && slices.EqualFunc(a.ref.parts, b.ref.parts, Equal)
}

// The flags that begin the key of a value.
const (
	largeKey byte = 1 << iota
	fractionKey
	textKey
	partsKey
	missingKey
)

// AppendKey appends bytes that are the same for two values of one type exactly when they are Equal.
// No key is the beginning of another, so keys may be joined.
func AppendKey(buf []byte, v Value) []byte { return AppendKeyStart(buf, v, math.MaxInt) }

// AppendKeyStart is AppendKey, but takes no further part once buf has this length.
func AppendKeyStart(buf []byte, v Value, length int) []byte {
	flags := len(buf)
	buf = append(buf, 0)
	switch above, below := v.n.Fraction(); below {
	case 0:
		buf[flags] |= largeKey
		buf = v.n.AppendKey(buf)
	case 1:
		buf = binary.AppendVarint(buf, above)
	default:
		buf[flags] |= fractionKey
		buf = binary.AppendVarint(binary.AppendVarint(buf, above), below)
	}
	switch {
	case v.ref == nil:
	case v.IsMissing():
		buf[flags] |= missingKey
	case v.ref.text != "":
		buf[flags] |= textKey
		buf = append(binary.AppendUvarint(buf, uint64(len(v.ref.text))), v.ref.text...)
	default:
		buf[flags] |= partsKey
		buf = binary.AppendUvarint(buf, uint64(len(v.ref.parts))) // the type does not say it of a map
		for i := 0; i < len(v.ref.parts) && len(buf) < length; i++ {
			buf = AppendKeyStart(buf, v.ref.parts[i], length)
		}
	}
	return buf
}
