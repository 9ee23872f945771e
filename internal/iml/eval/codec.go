package eval

import (
	"encoding/binary"
	"math/bits"

	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/num"
)

// A Codec packs the complete values of one type into few bytes, which are equal exactly when the values are.
// A bool or a constructor takes the bits that it needs. It is safe for concurrent use.
type Codec struct {
	kind    codecKind
	width   uint     // of a tag, in bits
	members []*Codec // of a tuple; a variant's payloads, or nil for none; a map's key and value
}

type codecKind uint8

const (
	tagCodec codecKind = iota // a bool, or a variant with no payloads
	numberCodec
	textCodec
	tupleCodec
	variantCodec
	mapCodec
)

// NewCodec returns the codec of a type.
func NewCodec(t *types.Type) *Codec { return codecOf(t, map[string]*Codec{}) }

func codecOf(t *types.Type, recursive map[string]*Codec) *Codec {
	c := &Codec{}
	if t.IsRecursive() {
		if outer := recursive[t.Fingerprint()]; outer != nil {
			return outer
		}
		recursive[t.Fingerprint()] = c
	}
	switch t.Kind() {
	case types.BoolKind:
		c.width = 1
	case types.IntKind, types.RealKind:
		c.kind = numberCodec
	case types.StringKind:
		c.kind = textCodec
	case types.MapKind:
		c.kind, c.members = mapCodec, []*Codec{codecOf(t.Key(), recursive), codecOf(t.Element(), recursive)}
	case types.VariantKind:
		c.width, c.members = uint(bits.Len(uint(len(t.Members())-1))), make([]*Codec, len(t.Members()))
		for i, member := range t.Members() {
			if member.Type != nil {
				c.kind, c.members[i] = variantCodec, codecOf(member.Type, recursive)
			}
		}
	default: // unit is left as a tag of no bits
		for _, member := range t.Members() {
			c.kind, c.members = tupleCodec, append(c.members, codecOf(member.Type, recursive))
		}
	}
	return c
}

// Append adds the bytes of a value to data.
func (c *Codec) Append(data []byte, v Value) []byte {
	w := bitWriter{data: data}
	w.value(c, v)
	for ; w.count > 0; w.count -= min(w.count, 8) {
		w.data, w.pending = append(w.data, byte(w.pending)), w.pending>>8
	}
	return w.data
}

// Read returns the value whose bytes these are. It lives in the scratch, or on the heap if that is nil.
func (c *Codec) Read(data []byte, s *Scratch) Value {
	if s == nil {
		s = &Scratch{*lastingThread()}
	}
	r := bitReader{thread: &s.thread, data: data}
	return r.value(c)
}

// A count is written in groups of this many bits, each followed by one that says whether more follow.
const countBits = 7

type bitWriter struct {
	data    []byte
	pending uint64
	count   uint // of the pending bits; below 32
}

// bits writes at most 32.
func (w *bitWriter) bits(n uint64, width uint) {
	w.pending |= n << (w.count & 63)
	if w.count += width; w.count >= 32 {
		w.data, w.pending, w.count = binary.LittleEndian.AppendUint32(w.data, uint32(w.pending)), w.pending>>32, w.count-32
	}
}

func (w *bitWriter) natural(n uint64) {
	for ; n >= 1<<countBits; n >>= countBits {
		w.bits(n&(1<<countBits-1)|1<<countBits, countBits+1)
	}
	w.bits(n, countBits+1)
}

func (w *bitWriter) text(text string) {
	w.natural(uint64(len(text)))
	for i := range len(text) {
		w.bits(uint64(text[i]), 8)
	}
}

// number writes an integer as a count from 1. Any other number is 0 and its denominator, and then its numerator;
// or, if those are too long, 0 twice and its key.
func (w *bitWriter) number(x num.Num) {
	above, below := x.Fraction()
	count := uint64(above<<1^above>>63) + 1 // with the sign in the lowest bit
	if count == 0 {
		below = 0
	}
	if below != 1 {
		w.natural(0)
		w.natural(uint64(below))
	}
	if below == 0 {
		w.text(string(x.AppendKey(nil)))
	} else {
		w.natural(count)
	}
}

func (w *bitWriter) value(c *Codec, v Value) {
	switch c.kind {
	case tagCodec:
		w.bits(uint64(v.Tag()), c.width)
	case numberCodec:
		w.number(v.n)
	case textCodec:
		w.text(v.Text())
	case tupleCodec:
		parts := v.ref.parts[:len(c.members)]
		for i, member := range c.members {
			if member.kind == tagCodec {
				w.bits(uint64(parts[i].Tag()), member.width)
			} else {
				w.value(member, parts[i])
			}
		}
	case variantCodec:
		if w.bits(uint64(v.Tag()), c.width); v.ref != nil {
			w.value(c.members[v.Tag()], v.ref.parts[0])
		}
	case mapCodec:
		w.mapValue(c, v)
	}
}

// mapValue writes a leaf's entries as a count from 1, and 0 for a fork.
func (w *bitWriter) mapValue(c *Codec, v Value) {
	if v.isFork() {
		w.natural(0)
		for _, part := range v.ref.parts[1:] {
			w.mapValue(c, part)
		}
		return
	}
	w.natural(uint64(1 + len(v.ref.parts)/2))
	for i, part := range v.ref.parts {
		w.value(c.members[1-i%2], part)
	}
}

type bitReader struct {
	*thread
	data    []byte
	pending uint64
	count   uint // of the pending bits
}

func (r *bitReader) bits(width uint) uint64 {
	for ; r.count < width; r.count += 8 {
		r.pending, r.data = r.pending|uint64(r.data[0])<<(r.count&63), r.data[1:]
	}
	n := r.pending & (1<<(width&63) - 1)
	r.pending, r.count = r.pending>>(width&63), r.count-width
	return n
}

func (r *bitReader) natural() (n uint64) {
	for shift := 0; ; shift += countBits {
		group := r.bits(countBits + 1)
		if n |= group & (1<<countBits - 1) << shift; group < 1<<countBits {
			return n
		}
	}
}

// text returns a string. States mostly hold the same few short ones, so it keeps some to give out again.
func (r *bitReader) text() Value {
	const short, few = 64, 1024
	text := make([]byte, 0, short)
	for range r.natural() {
		text = append(text, byte(r.bits(8)))
	}
	v, known := r.texts[string(text)]
	if !known {
		if v = String(string(text)); len(text) <= short {
			if r.texts == nil || len(r.texts) == few {
				r.texts = map[string]Value{}
			}
			r.texts[v.Text()] = v
		}
	}
	return v
}

func (r *bitReader) number() Value {
	signed := func(count uint64) int64 { return int64((count-1)>>1) ^ -int64((count-1)&1) }
	if count := r.natural(); count != 0 {
		return Number(num.Int(signed(count)))
	}
	if below := r.natural(); below != 0 {
		return Number(num.Ratio(signed(r.natural()), int64(below)))
	}
	return Number(num.FromKey([]byte(r.text().Text())))
}

func (r *bitReader) value(c *Codec) Value {
	switch c.kind {
	case numberCodec:
		return r.number()
	case textCodec:
		return r.text()
	case tupleCodec:
		o := r.newObject(len(c.members))
		for i, member := range c.members {
			if member.kind == tagCodec {
				o.parts[i] = Constructor(int(r.bits(member.width)))
			} else {
				o.parts[i] = r.value(member)
			}
		}
		return o.seal()
	case mapCodec:
		return r.mapValue(c)
	}
	v := Constructor(int(r.bits(c.width)))
	if c.kind == variantCodec && c.members[v.Tag()] != nil {
		return r.with(v, r.value(c.members[v.Tag()]))
	}
	return v
}

func (r *bitReader) mapValue(c *Codec) Value {
	count := int(r.natural())
	if count == 0 {
		var parts fork
		for i := 1; i < len(parts); i++ {
			parts[i] = r.mapValue(c)
		}
		parts[0] = parts[1].Default()
		return r.join(parts)
	}
	o := r.newObject(2*count - 1)
	for i := range o.parts {
		o.parts[i] = r.value(c.members[1-i%2])
	}
	return o.seal()
}
