package encode

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/smt"
)

// FromLeaves is the inverse of Leaves. It leaves out the payloads that a tag plainly cannot select.
func FromLeaves(leaves []*smt.Term, t *types.Type) Value {
	v, _ := fromLeaves(leaves, t)
	return v
}

// fromLeaves also returns the leaves after those of the value.
func fromLeaves(leaves []*smt.Term, t *types.Type) (v Value, rest []*smt.Term) {
	switch {
	case isOneLeaf(t):
		return Boxed(leaves[0]), leaves[1:]
	case isProduct(t):
		v.parts = make([]Value, len(t.Members()))
		for i, member := range t.Members() {
			v.parts[i], leaves = fromLeaves(leaves, member.Type)
		}
		return v, leaves
	case hasLeaf(t):
		v.term, leaves = leaves[0], leaves[1:]
	default:
		v.term = tagTerm(0)
	}
	tags, known := possibleTags(v.term)
	for i, member := range t.Members() {
		switch {
		case member.Type == nil:
		case known && !tags.Test(uint(i)):
			leaves = leaves[CountLeaves(member.Type):]
		default:
			var payload Value
			payload, leaves = fromLeaves(leaves, member.Type)
			v.payloads = v.payloads.put(i, &payload)
		}
	}
	return v, leaves
}

// possibleTags returns the branches of a choice between constants, and whether the tag is such a choice.
func possibleTags(tag *smt.Term) (tags bitset.BitSet, known bool) {
	seen := map[smt.ID]bool{}
	var add func(*smt.Term) bool
	add = func(t *smt.Term) bool {
		switch {
		case t.IsConst():
			n, _ := t.Num().Int64()
			tags.Set(uint(n))
		case t.Op() != smt.OpIte:
			return false
		case !seen[t.ID()]:
			seen[t.ID()] = true
			return add(t.Args()[1]) && add(t.Args()[2])
		}
		return true
	}
	known = add(tag)
	return tags, known
}

// CountLeaves returns how many leaves each value of a type has.
func CountLeaves(t *types.Type) (count int) {
	if isOneLeaf(t) {
		return 1
	}
	if hasLeaf(t) {
		count++
	}
	for _, member := range t.Members() {
		if member.Type != nil {
			count += CountLeaves(member.Type)
		}
	}
	return count
}

// UnusedAreZero returns the formula that each leaf is zero which lies in a payload that its tag does not select.
func UnusedAreZero(v Value, t *types.Type) *smt.Term {
	if isOneLeaf(t) {
		return smt.True
	}
	var rules []*smt.Term
	for i, member := range t.Members() {
		if isProduct(t) {
			rules = append(rules, UnusedAreZero(v.parts[i], member.Type))
		} else if payload := v.payload(i); payload != nil {
			rules = append(rules, UnusedAreZero(*payload, member.Type))
			for _, leaf := range Leaves(*payload, member.Type) {
				rules = append(rules, smt.Or(HasTag(v, i), smt.Eq(leaf, leaf.Sort().Zero())))
			}
		}
	}
	return smt.And(rules...)
}

// A leafReader goes through the leaves of a value, in the order of Leaves.
type leafReader struct {
	leaves []*smt.Term
	read   int
	open   int // the first that is not constant and is part of the value, or -1
}

// ReadLeaves returns the value whose leaves these are, and -1. If it depends on one that is not constant, it returns
// the index of the first such instead. A leaf in the payload of a constructor that is not the value's does not count.
func ReadLeaves(leaves []*smt.Term, t *types.Type) (v eval.Value, open int) {
	r := leafReader{leaves: leaves, open: -1}
	v = r.value(t, true)
	return v, r.open
}

// value reads the leaves of a part, which are only passed over unless it is wanted.
func (r *leafReader) value(t *types.Type, wanted bool) (v eval.Value) {
	if isOneLeaf(t) || hasLeaf(t) {
		leaf := r.leaves[r.read]
		if wanted && !leaf.IsConst() {
			r.open = r.read
		}
		if r.read++; wanted && r.open < 0 {
			v = valueOf(leaf, t)
		}
	}
	if isOneLeaf(t) {
		return v
	}
	parts := make([]eval.Value, 0, 8)
	for i, member := range t.Members() {
		switch {
		case r.open >= 0:
			return v
		case member.Type == nil:
		case wanted && isProduct(t):
			parts = append(parts, r.value(member.Type, true))
		case wanted && i == v.Tag():
			v = v.With(r.value(member.Type, true))
		default:
			r.value(member.Type, false)
		}
	}
	if isProduct(t) {
		return eval.Tuple(parts...)
	}
	return v
}
