// Package smt builds formulas over booleans, numbers, strings, data and maps, and decides them with Z3.
//
// Starting Z3 costs as much as thousands of evaluations, and most questions about a spec are
// easy or have been asked before. So a [Solver] splits a conjunction into parts that share no
// variable, and tries each part against, in turn: the [Bounds] that it puts on its own terms,
// which refute it or suggest a model; the answers already known, by content; a few splits into
// cases, each settled by bounds; and only then Z3.
// A model from Z3 is evaluated against the formula before it is believed.
//
// Terms are immutable and named by a hash of their structure. Their constructors fold
// constants, with IML's meanings, so substituting constants for all variables evaluates a term.
// Only a call can resist that: that of an opaque function, or one that takes too long.
//
// A formula may call recursive functions. The solver itself shows that they terminate, unfolds
// them and tries induction, so Unsat is a proof for these formulas too.
package smt

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/specloom/specloom/internal/num"
)

// An Op is the outermost operation of a term.
type Op uint8

// The operations. Each takes the arguments of the function that builds it.
const (
	OpConst Op = iota + 1
	OpVar
	OpNot
	OpAnd
	OpOr
	OpIte
	OpEq
	OpLe
	OpAdd
	OpMul
	OpDiv
	OpMod
	OpQuo
	OpToReal
	OpFloor
	OpConcat
	OpLength
	OpHasPrefix
	OpHasSuffix
	OpContains
	OpSubstring
	OpDigits
	OpNatural
	OpConstruct
	OpIs
	OpField
	OpFilled
	OpStore
	OpSelect
	OpDefault
	OpUnion
	OpComplement
	OpCall
	OpSite // only in the body of a function: a guard, and then the arguments
	opIsBytes
	opQuestion
)

// An ID names a term by its structure. It is the same in every process.
type ID [16]byte

func (id ID) compare(other ID) int {
	if a, b := binary.BigEndian.Uint64(id[:]), binary.BigEndian.Uint64(other[:]); a != b {
		return cmp.Compare(a, b)
	}
	return bytes.Compare(id[8:], other[8:])
}

// A Term is a formula or an expression. Compare terms by [Term.ID], not by address.
type Term struct {
	id   ID
	op   Op
	sort Sort
	args []*Term
	num  num.Num // a constant's value, 0 or 1 for a boolean; the size of an enum variable
	text string  // a string constant, or a variable's name

	tag, index int32 // of a constructor, and of a field in it; for a junction or a choice, index holds its levels
	fn         *Function
	calls      bool // there is a call in it
	compound   bool // there is data or a map in it
	searches   bool // there is a lookup in it

	derived atomic.Pointer[Term] // the negation of a formula, or the fields of a choice between records
	lookup  atomic.Pointer[lookup]
	vars    atomic.Pointer[[]*Term]
	bounds  [2]atomic.Pointer[Bounds] // where the term is false, and true
}

// The boolean constants.
var (
	False = leaf(OpConst, BoolSort, num.Int(0), "")
	True  = leaf(OpConst, BoolSort, num.Int(1), "")
)

// smallInts are made once, as tags and unused payloads are in every value.
var smallInts = func() (terms [64]*Term) {
	for i := range terms {
		terms[i] = leaf(OpConst, IntSort, num.Int(int64(i)), "")
	}
	return terms
}()

var zero, one = Int(num.Int(0)), Int(num.Int(1))

// Bool returns True or False.
func Bool(b bool) *Term {
	if b {
		return True
	}
	return False
}

// Int returns an integer constant. n must be whole.
func Int(n num.Num) *Term { return constant(IntSort, n) }

// Real returns a rational constant.
func Real(n num.Num) *Term { return leaf(OpConst, RealSort, n, "") }

// String returns a string constant.
func String(s string) *Term { return leaf(OpConst, StringSort, num.Num{}, s) }

// Var returns a variable. The name may be any text, and means one variable within a formula.
func Var(name string, sort Sort) *Term { return leaf(OpVar, sort, num.Num{}, name) }

// Enum returns an integer variable that ranges from 0 to size-1. With one value, it is the constant 0.
func Enum(name string, size int) *Term {
	if size == 1 {
		return Int(num.Num{})
	}
	return leaf(OpVar, IntSort, num.Int(int64(size)), name)
}

// Renamed returns a variable like v under another name.
func Renamed(v *Term, name string) *Term { return leaf(OpVar, v.sort, v.num, name) }

func constant(sort Sort, n num.Num) *Term {
	if sort == BoolSort {
		return Bool(n.Sign() != 0)
	}
	if small, ok := n.Int64(); ok && sort == IntSort && small >= 0 && small < int64(len(smallInts)) {
		return smallInts[small]
	}
	return leaf(OpConst, sort, n, "")
}

func leaf(op Op, sort Sort, n num.Num, text string) *Term {
	t := &Term{op: op, sort: sort, num: n, text: text, id: ID{byte(op), byte(sort)}, compound: !sort.IsScalar()}
	if small, ok := n.Int64(); t.compound {
		t.id = digest(fmt.Appendf(nil, "variable %x %s", sort.id(), text))
	} else if ok && text == "" {
		binary.BigEndian.PutUint64(t.id[8:], uint64(small))
	} else if _, below := n.Fraction(); below == 0 {
		t.id = digest(n.AppendKey(t.id[:2:2]))
	} else {
		t.id = digest(append(t.id[:2:2], n.String()+" "+text...))
	}
	return t
}

func node(op Op, sort Sort, args ...*Term) *Term {
	return (&Term{op: op, sort: sort, args: args, id: digestTerms(op, args)}).inherit()
}

// detailed names a term that its operation and arguments alone do not determine.
func detailed(t *Term) *Term {
	args, owner := digestTerms(t.op, t.args), t.sort.id()
	if t.fn != nil {
		owner = t.fn.id
	}
	content := append(append(make([]byte, 0, 40), args[:]...), owner[:]...)
	t.id = digest(binary.BigEndian.AppendUint64(content, uint64(t.tag)<<32|uint64(t.index)))
	return t.inherit()
}

func (t *Term) inherit() *Term {
	t.calls, t.compound = t.fn != nil, !t.sort.IsScalar()
	for _, arg := range t.args {
		t.calls, t.compound, t.searches = t.calls || arg.calls, t.compound || arg.compound, t.searches || arg.searches
	}
	return t
}

// Fingerprint names a list of terms by its content.
func Fingerprint(terms ...*Term) ID { return digestTerms(0, terms) }

func digestTerms(op Op, terms []*Term) ID {
	content := append(make([]byte, 0, 128), byte(op))
	for _, t := range terms {
		content = append(content, t.id[:]...)
	}
	return digest(content)
}

func digest(content []byte) ID {
	sum := sha256.Sum256(content)
	return ID(sum[:len(ID{})])
}

// ID returns the name of the term's structure.
func (t *Term) ID() ID { return t.id }

// Sort returns the term's type.
func (t *Term) Sort() Sort { return t.sort }

// Op returns the term's outermost operation.
func (t *Term) Op() Op { return t.op }

// Args returns the operands; of constant data its fields, and of a constant map its form in package sparse.
// The caller must not change the result.
func (t *Term) Args() []*Term { return t.args }

// Tag returns the constructor that the term builds, tests for or takes a field of.
func (t *Term) Tag() int { return int(t.tag) }

// Index returns the position of the field that the term takes.
func (t *Term) Index() int { return int(t.index) }

// Function returns what the term calls, or nil.
func (t *Term) Function() *Function { return t.fn }

// HasCalls reports whether there is a call anywhere in the term.
func (t *Term) HasCalls() bool { return t.calls }

// IsConst reports whether the term is a constant.
func (t *Term) IsConst() bool { return t.op == OpConst }

// IsVar reports whether the term is a variable.
func (t *Term) IsVar() bool { return t.op == OpVar }

// IsTrue reports whether the term is the constant true.
func (t *Term) IsTrue() bool { return t == True }

// IsFalse reports whether the term is the constant false.
func (t *Term) IsFalse() bool { return t == False }

// Num returns the value of a numeric constant.
func (t *Term) Num() num.Num { return t.num }

// Text returns the value of a string constant, or the name of a variable.
func (t *Term) Text() string { return t.text }

// EnumSize returns the number of values of a variable made by [Enum], and 0 for any other term.
func (t *Term) EnumSize() int {
	if t.op != OpVar {
		return 0
	}
	size, _ := t.num.Int64()
	return int(size)
}

// Walk visits each distinct subterm of the roots once, arguments first.
func Walk(visit func(*Term), roots ...*Term) { walkThrough((*Term).Args, visit, roots...) }

func walkThrough(parts func(*Term) []*Term, visit func(*Term), roots ...*Term) {
	seen := map[ID]bool{}
	var walk func(*Term)
	walk = func(t *Term) {
		if seen[t.id] {
			return
		}
		seen[t.id] = true
		for _, part := range parts(t) {
			walk(part)
		}
		visit(t)
	}
	for _, root := range roots {
		walk(root)
	}
}

// Vars returns the variables in the term, by name. The caller must not change the result.
func (t *Term) Vars() []*Term {
	if known := t.vars.Load(); known != nil {
		return *known
	}
	var vars []*Term
	if t.op == OpNot {
		vars = t.args[0].Vars()
	} else {
		// Many formulas can share a lookup, so it is gone through only once.
		parts := func(sub *Term) []*Term {
			if known := sub.vars.Load(); known != nil && sub.isLookup() {
				return *known
			}
			return sub.args
		}
		walkThrough(parts, func(sub *Term) {
			if sub.op == OpVar {
				vars = append(vars, sub)
			}
		}, t)
		slices.SortFunc(vars, func(a, b *Term) int { return strings.Compare(a.text, b.text) })
	}
	t.vars.Store(&vars)
	return vars
}

// Conjuncts returns the terms whose conjunction is t. The caller must not change the result.
func (t *Term) Conjuncts() []*Term {
	switch {
	case t.op == OpAnd:
		return t.args
	case t.IsTrue():
		return nil
	}
	return []*Term{t}
}
