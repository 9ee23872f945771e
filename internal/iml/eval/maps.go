package eval

import (
	"hash/fnv"
	"iter"
	"slices"
	"sync"

	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/sparse"
)

// A small map is a leaf, whose parts are as in package sparse. So is any map over keys that can be counted.
// A larger one is a fork: its number counts its entries, and its parts are its default and then smaller maps,
// among which a hash deals out the keys. So a change copies only one path. The shape depends on the entries
// alone, which lets maps be compared and packed like any other data.
const (
	maxLeaf   = 32 // entries
	forkBits  = 3
	forkWidth = 1 << forkBits
	maxForks  = 64 / forkBits // on one path, by which the hash is used up
)

// A fork is the parts of a large map.
type fork [1 + forkWidth]Value

// A keySet is the keys of a type of map.
type keySet = sparse.Domain[Value]

func keysOf(t *types.Type) keySet {
	return keySet{Compare: compare, Count: t.Key().Count(), Keys: sync.OnceValue(func() []Value { return All(t.Key()) })}
}

// Map returns a map of type t, from a default and then keys and values by turns. The first value of a key wins.
// All must be complete.
func Map(t *types.Type, loose ...Value) Value {
	keys := keysOf(t)
	return lastingThread().mapOf(&keys, keys.Build(loose), 0)
}

// Default returns the value that a map has for the keys that Entries leaves out.
func (v Value) Default() Value { return v.Part(0) }

// Entries yields the keys of a map that do not have the default, in order, and their values.
func (v Value) Entries() iter.Seq2[Value, Value] { return sparse.Entries(v.flat()) }

func (v Value) isFork() bool { return v.Tag() != 0 }

func (v Value) entryCount() int {
	if v.isFork() {
		return v.Tag()
	}
	return len(v.ref.parts) / 2
}

// flat returns a map in the form of package sparse.
func (v Value) flat() []Value {
	if !v.isFork() {
		return v.ref.parts
	}
	return keySet{Compare: compare}.Build(v.appendEntries(append(make([]Value, 0, 1+2*v.entryCount()), v.Default())))
}

func (v Value) appendEntries(loose []Value) []Value {
	if !v.isFork() {
		return append(loose, v.ref.parts[1:]...)
	}
	for _, part := range v.ref.parts[1:] {
		loose = part.appendEntries(loose)
	}
	return loose
}

func hashOf(key Value) uint64 {
	const spread = 0x9e3779b97f4a7c15 // FNV leaves the high bits of short keys alike
	hash := fnv.New64a()
	hash.Write(AppendKey(make([]byte, 0, 64), key))
	return hash.Sum64() * spread
}

// partFor returns the part that a key's hash belongs to, in a fork that is below so many others.
func partFor(hash uint64, depth int) int { return 1 + int(hash<<(forkBits*depth)>>(64-forkBits)) }

// hashIn returns the hash of a key, if the map has a use for it.
func (v Value) hashIn(key Value) uint64 {
	if !v.isFork() {
		return 0
	}
	return hashOf(key)
}

// get returns the value of a key.
func (v Value) get(key Value) Value {
	for depth, hash := 0, v.hashIn(key); v.isFork(); depth++ {
		v = v.ref.parts[partFor(hash, depth)]
	}
	return keySet{Compare: compare}.Get(v.ref.parts, key)
}

// mapOf makes a map from its flat form.
func (t *thread) mapOf(keys *keySet, flat []Value, depth int) Value {
	if len(flat)/2 <= maxLeaf || keys.Count > 0 || depth == maxForks {
		return t.tuple(flat...)
	}
	return t.join(t.deal(keys, flat, depth))
}

// deal divides a map as a fork does.
func (t *thread) deal(keys *keySet, flat []Value, depth int) fork {
	var hands [len(fork{})][]Value
	for key, value := range sparse.Entries(flat) {
		i := partFor(hashOf(key), depth)
		hands[i] = append(hands[i], key, value)
	}
	parts := fork{flat[0]}
	for i := 1; i < len(parts); i++ {
		parts[i] = t.mapOf(keys, slices.Insert(hands[i], 0, flat[0]), depth+1)
	}
	return parts
}

func (t *thread) divide(keys *keySet, m Value, depth int) fork {
	if m.isFork() {
		return fork(m.ref.parts)
	}
	return t.deal(keys, m.ref.parts, depth)
}

// join makes one map of the parts of a fork.
func (t *thread) join(parts fork) Value {
	count := 0
	for _, part := range parts[1:] {
		count += part.entryCount()
	}
	if count == 0 {
		return t.tuple(parts[0])
	}
	m := Value{Constructor(count).n, t.tuple(parts[:]...).ref}
	if count <= maxLeaf {
		return t.tuple(m.flat()...)
	}
	if shared := parts[0].ref; shared != nil { // every part has the default, but it counts once
		size := len(parts) + int(shared.size)
		for _, part := range parts[1:] {
			size += int(part.ref.size - shared.size)
		}
		m.ref.size = int32(min(size, maxSize))
	}
	return m
}

// put returns the map m, in which the key has the value.
func (t *thread) put(keys *keySet, m, key, value Value, hash uint64, depth int) Value {
	if t.spend(len(m.ref.parts) / 4); !m.isFork() {
		t.table = keys.Put(t.table, m.ref.parts, key, value)
		return t.mapOf(keys, t.table, depth)
	}
	parts, i := fork(m.ref.parts), partFor(hash, depth)
	parts[i] = t.put(keys, parts[i], key, value, hash, depth+1)
	return t.join(parts)
}

// A setOp says whether a key is in the result, from whether it is in each operand.
type setOp func(inA, inB bool) bool

var setOps = map[ir.Op]setOp{
	ir.Union:        func(a, b bool) bool { return a || b },
	ir.Intersection: func(a, b bool) bool { return a && b },
	ir.Difference:   func(a, b bool) bool { return a && !b },
	ir.Complement:   func(a, _ bool) bool { return !a },
}

// combine looks only into the parts in which both sets have a say, so a small set changes a large one quickly.
func (t *thread) combine(keys *keySet, op setOp, a, b Value, depth int) Value {
	inA, inB := a.Default().Bool(), b.Default().Bool()
	switch {
	case b.entryCount() == 0 && op(true, inB) == op(false, inB), a.entryCount() == 0 && op(inA, true) == op(inA, false):
		return t.tuple(Bool(op(inA, inB)))
	case b.entryCount() == 0 && op(true, inB):
		return a
	case a.entryCount() == 0 && op(inA, true):
		return b
	}
	t.spend(len(a.ref.parts) + len(b.ref.parts))
	if !a.isFork() && !b.isFork() {
		t.table = keys.Combine(t.table, a.ref.parts, b.ref.parts, func(x, y Value) Value { return Bool(op(x.Bool(), y.Bool())) })
		return t.mapOf(keys, t.table, depth)
	}
	parts, others := t.divide(keys, a, depth), t.divide(keys, b, depth)
	parts[0] = Bool(op(inA, inB))
	for i := 1; i < len(parts); i++ {
		parts[i] = t.combine(keys, op, parts[i], others[i], depth+1)
	}
	return t.join(parts)
}
