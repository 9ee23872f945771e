// Package encode turns IML into terms for the solver, by running it on symbolic values.
//
// Data is flattened, so the solver mostly sees booleans, numbers and strings. A record or a tuple is the values of its
// parts. A variant is an integer tag, and beside it a payload for each constructor; a payload means something only
// while the tag selects it, and equality takes that into account. Functions are inlined at each call. Where a
// condition is not constant both branches are run, and their values are merged part by part with if-then-else.
// Terms fold constants as they are built, so a branch that cannot be taken is usually seen to be dead, and is skipped.
//
// What cannot be flattened is boxed into one term: a map, an unknown list or other recursive value, all that these
// hold, and what goes in and out of a recursive function. See box.go and recursion.go.
package encode

import (
	"errors"
	"math"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/smt"
)

// A Value is an immutable symbolic value.
type Value struct {
	term     *smt.Term // a scalar, a variant's tag, or a boxed value
	parts    []Value   // of a tuple or record
	payloads *payloads // none for a constructor that the tag cannot select, or that holds nothing
	function callable

	// Terms share their parts, so a small one can stand for a huge number, or for a very long chain of operations.
	size   int // a guess at the bits or bytes of what term evaluates to, if it is not constant
	height int // the longest chain of operations in term
	cases  int // the length of a chain of if-then-else, each with a constant branch
}

// Term returns the term of a bool, number or string, the tag of a variant, or a boxed value.
func (v Value) Term() *smt.Term { return v.term }

func (v Value) payload(tag int) *Value { return v.payloads.at(tag) }

func tagTerm(tag int) *smt.Term { return smt.Int(num.Int(int64(tag))) }

func variant(tag int, payload *Value) Value {
	v := Value{term: tagTerm(tag)}
	v.payloads = v.payloads.put(tag, payload)
	return v
}

func isProduct(t *types.Type) bool {
	return t.Kind() == types.TupleKind || t.Kind() == types.RecordKind
}

// isOneLeaf reports whether a value of type t is a single leaf, which holds all of it.
func isOneLeaf(t *types.Type) bool {
	return t.IsRecursive() || !isProduct(t) && t.Kind() != types.VariantKind
}

// hasLeaf reports whether a value of type t has a term of its own that can vary.
func hasLeaf(t *types.Type) bool {
	return !isProduct(t) && (t.Kind() != types.VariantKind || len(t.Members()) > 1)
}

// Fresh returns a value whose leaves are variables, called name, name.field, name.0, name.Constructor and so on.
// Any assignment of them, with each tag in its range, is a value of the type.
func Fresh(name string, t *types.Type) (Value, error) {
	if name == "" {
		return Value{}, errors.New("a symbolic value needs a name")
	}
	return FromLeaves(appendVariables(nil, name, t), t), nil
}

func appendVariables(leaves []*smt.Term, path string, t *types.Type) []*smt.Term {
	if isOneLeaf(t) {
		return append(leaves, smt.Var(path, SortOf(t)))
	}
	if hasLeaf(t) {
		leaves = append(leaves, smt.Enum(path, len(t.Members())))
	}
	for i, member := range t.Members() {
		if member.Type != nil {
			leaves = appendVariables(leaves, path+"."+t.Step(i), member.Type)
		}
	}
	return leaves
}

// Leaves returns the terms of a value. Their number and order depend only on the type.
// A payload that the value does not have gets constants.
func Leaves(v Value, t *types.Type) []*smt.Term { return appendLeaves(nil, &v, t) }

func appendLeaves(leaves []*smt.Term, v *Value, t *types.Type) []*smt.Term {
	switch {
	case isOneLeaf(t) && v == nil:
		return append(leaves, SortOf(t).Zero())
	case isOneLeaf(t):
		return append(leaves, Box(*v, t))
	case v != nil && v.isBoxed():
		v = new(open(*v))
	}
	switch {
	case !hasLeaf(t):
	case v == nil:
		leaves = append(leaves, tagTerm(0))
	default:
		leaves = append(leaves, v.term)
	}
	for i, member := range t.Members() {
		switch {
		case member.Type == nil:
		case v == nil:
			leaves = appendLeaves(leaves, nil, member.Type)
		case isProduct(t):
			leaves = appendLeaves(leaves, &v.parts[i], member.Type)
		default:
			leaves = appendLeaves(leaves, v.payload(i), member.Type)
		}
	}
	return leaves
}

// Const returns the symbolic form of a value, which must be complete.
func Const(v eval.Value, t *types.Type) Value { return new(Constants).Const(v, t) }

// Const is [Const], but uses and adds to what is remembered.
func (c *Constants) Const(v eval.Value, t *types.Type) Value {
	if !v.Complete() {
		panic("encode.Const: the value has unobserved parts, which need Fill")
	}
	return c.fill(v, nil, t)
}

// Fill is Const, but takes each Missing part from the same place in unknown.
func Fill(v eval.Value, unknown Value, t *types.Type) Value {
	return new(Constants).fill(v, &unknown, t)
}

func (c *Constants) fill(v eval.Value, unknown *Value, t *types.Type) Value {
	switch {
	case v.IsMissing() && unknown == nil:
		return FromLeaves(appendLeaves(nil, nil, t), t)
	case v.IsMissing():
		return *unknown
	case isOneLeaf(t) && v.Complete():
		return Boxed(c.term(v, t))
	case isProduct(t):
		if unknown != nil {
			unknown = new(open(*unknown))
		}
		parts := make([]Value, len(t.Members()))
		for i, member := range t.Members() {
			var part *Value
			if unknown != nil {
				part = &unknown.parts[i]
			}
			parts[i] = c.fill(v.Part(i), part, member.Type)
		}
		return Value{parts: parts}
	case t.Members()[v.Tag()].Type != nil:
		if unknown != nil {
			unknown = payloadOf(*unknown, v.Tag())
		}
		return variant(v.Tag(), new(c.fill(v.Payload(), unknown, t.Members()[v.Tag()].Type)))
	}
	return variant(v.Tag(), nil)
}

// Equal returns the formula that two values of a type are equal.
func Equal(a, b Value, _ *types.Type) *smt.Term {
	unlimited := encoder{steps: math.MaxInt}
	return unlimited.equal(a, b).term
}

// HasTag returns the formula that a variant has this constructor.
func HasTag(v Value, tag int) *smt.Term {
	unlimited := encoder{steps: math.MaxInt}
	return unlimited.hasTag(v, tag).term
}

// Decode returns the value that v has in a model. A part that depends on an opaque value is only a guess.
func Decode(v Value, t *types.Type, m smt.Model) eval.Value {
	return decode(v, t, smt.SubstituteFunc(m.Eval))
}

func decode(v Value, t *types.Type, model *smt.Substitution) eval.Value {
	evaluate := func(term *smt.Term) *smt.Term {
		if term = model.Apply(term); !term.IsConst() {
			return term.Sort().Zero()
		}
		return term
	}
	if v.isBoxed() || !isProduct(t) && t.Kind() != types.VariantKind {
		return valueOf(evaluate(v.term), t)
	}
	if isProduct(t) {
		parts := make([]eval.Value, 0, 8)
		for i, member := range t.Members() {
			parts = append(parts, decode(v.parts[i], member.Type, model))
		}
		return eval.Tuple(parts...)
	}
	result := eval.Number(evaluate(v.term).Num())
	if payload := t.Members()[result.Tag()].Type; payload != nil {
		held := v.payload(result.Tag())
		if held == nil {
			return eval.Simplest(t)
		}
		return result.With(decode(*held, payload, model))
	}
	return result
}
