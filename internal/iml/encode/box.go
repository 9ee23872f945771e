package encode

import (
	"cmp"
	"slices"
	"sync"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/smt"
)

// A boxed value is one term of a data or map sort. It is opened, one level at a time, where its parts are needed.
// A record or a tuple is a sort with one constructor. A constructor that holds one has its parts as fields.

var sortTypes sync.Map // smt.Sort → *types.Type

var scalarTypes = [...]*types.Type{smt.BoolSort: types.Bool, smt.IntSort: types.Int, smt.RealSort: types.Real, smt.StringSort: types.String}

// TypeOf returns the type whose boxed values have the sort.
func TypeOf(sort smt.Sort) *types.Type {
	if sort.IsScalar() {
		return scalarTypes[sort]
	}
	t, _ := sortTypes.Load(sort)
	return t.(*types.Type)
}

// SortOf returns the sort of a type's boxed values.
func SortOf(t *types.Type) (sort smt.Sort) {
	switch t.Kind() {
	case types.BoolKind:
		return smt.BoolSort
	case types.IntKind:
		return smt.IntSort
	case types.RealKind:
		return smt.RealSort
	case types.StringKind:
		return smt.StringSort
	case types.MapKind:
		sort = smt.MapSort(SortOf(t.Key()), SortOf(t.Element()))
	default:
		sort = smt.DataSort(t.Fingerprint(), func() smt.Shape { return shapeOf(t) })
	}
	if _, known := sortTypes.Load(sort); !known {
		sortTypes.Store(sort, t)
	}
	return sort
}

func shapeOf(t *types.Type) smt.Shape {
	shape := smt.Shape{Simplest: t.Simplest(), Count: t.Count(), Constructors: make([][]smt.Sort, 1)}
	if !isProduct(t) {
		shape.Constructors = make([][]smt.Sort, len(t.Members()))
	}
	for tag := range shape.Constructors {
		fields, _ := Fields(t, tag)
		for _, field := range fields {
			shape.Constructors[tag] = append(shape.Constructors[tag], SortOf(field.Type))
		}
	}
	shape.Values = sync.OnceValue(func() (all []*smt.Term) {
		for _, v := range eval.All(t) {
			all = append(all, new(Constants).term(v, t))
		}
		return all
	})
	return shape
}

// Fields returns those of a constructor of the sort of t, and whether they are the parts of a record or a tuple.
func Fields(t *types.Type, tag int) (fields []types.Member, spread bool) {
	if !isProduct(t) {
		t = t.Members()[tag].Type
	}
	switch {
	case t == nil:
		return nil, false
	case isProduct(t):
		return t.Members(), true
	}
	return []types.Member{{Type: t}}, false
}

// Boxed returns the value for which a term stands.
func Boxed(term *smt.Term) Value { return Value{term: term} }

func (v Value) isBoxed() bool { return v.term != nil && !v.term.Sort().IsScalar() }

// open returns a record, tuple or variant that shows its parts. Any other value stays as it is.
func open(v Value) Value {
	if !v.isBoxed() || v.term.Sort().IsMap() {
		return v
	}
	t := TypeOf(v.term.Sort())
	if isProduct(t) {
		return *v.inside(t, 0)
	}
	last := len(t.Members()) - 1
	opened := Value{term: tagTerm(last)}
	for tag := last; tag >= 0; tag-- {
		is := smt.Is(v.term, tag)
		if opened.term = smt.Ite(is, tagTerm(tag), opened.term); !is.IsFalse() {
			opened.payloads = opened.payloads.put(tag, v.inside(t, tag))
		}
	}
	return opened
}

// inside returns what a constructor of a boxed value holds, or nil if it holds nothing.
func (v Value) inside(t *types.Type, tag int) *Value {
	fields, spread := Fields(t, tag)
	parts := make([]Value, len(fields))
	for i := range parts {
		parts[i] = Value{term: smt.Field(v.term, tag, i), height: v.height}
	}
	switch {
	case spread:
		return &Value{parts: parts}
	case fields == nil:
		return nil
	}
	return &parts[0]
}

// Box returns a value of type t as one term.
func Box(v Value, t *types.Type) *smt.Term { return boxer{}.box(v, t) }

// A boxer remembers the payloads that it has boxed, since branches share them.
type boxer map[boxedPayload]*smt.Term

type boxedPayload struct {
	payload *Value
	sort    smt.Sort
	tag     int
}

func (b boxer) box(v Value, t *types.Type) *smt.Term {
	if v.isBoxed() || !isProduct(t) && t.Kind() != types.VariantKind {
		return v.term
	}
	if isProduct(t) {
		return b.construct(&v, t, 0)
	}
	if len(t.Members()) > fewConstructors {
		return b.byBranch(v, t, map[smt.ID]*smt.Term{})
	}
	return b.byConstructor(v, t)
}

// Up to this many, a variant is boxed as one choice between its constructors, which tests and fields see through.
// With more that is too large, as the test for each one goes through all the conditions in the tag.
const fewConstructors = 16

// byBranch keeps the conditions of a variant's tag, and boxes each branch. It returns nil if none can be taken.
func (b boxer) byBranch(v Value, t *types.Type, done map[smt.ID]*smt.Term) *smt.Term {
	term, known := done[v.term.ID()]
	switch args := v.term.Args(); {
	case known:
	case v.term.Op() == smt.OpIte:
		yes, no := b.byBranch(Value{term: args[1], payloads: v.payloads}, t, done), b.byBranch(Value{term: args[2], payloads: v.payloads}, t, done)
		if term = cmp.Or(yes, no); yes != nil && no != nil {
			term = smt.Ite(args[0], yes, no)
		}
	default:
		term = b.byConstructor(v, t)
	}
	done[v.term.ID()] = term
	return term
}

func (b boxer) byConstructor(v Value, t *types.Type) *smt.Term {
	if known, _ := v.term.Num().Int64(); v.term.IsConst() && (t.Members()[known].Type == nil || v.payload(int(known)) != nil) {
		return b.shared(v, t, int(known))
	}
	var term *smt.Term
	for tag, member := range slices.Backward(t.Members()) {
		is := smt.Eq(v.term, tagTerm(tag))
		if is.IsFalse() || member.Type != nil && v.payload(tag) == nil {
			continue
		}
		built := b.shared(v, t, tag)
		term = smt.Ite(is, built, cmp.Or(term, built))
	}
	return term
}

func (b boxer) shared(v Value, t *types.Type, tag int) *smt.Term {
	key := boxedPayload{v.payload(tag), SortOf(t), tag}
	if b[key] == nil {
		b[key] = b.construct(key.payload, t, tag)
	}
	return b[key]
}

func (b boxer) construct(payload *Value, t *types.Type, tag int) *smt.Term {
	fields, spread := Fields(t, tag)
	var parts []Value
	if spread {
		parts = open(*payload).parts
	} else if fields != nil {
		parts = []Value{*payload}
	}
	terms := make([]*smt.Term, len(fields))
	for i, field := range fields {
		terms[i] = b.box(parts[i], field.Type)
	}
	return smt.Construct(SortOf(t), tag, terms...)
}

// Unbox makes a substitution replace a boxed term by the value v. Each test and field of the term is replaced
// directly, since taking it out of Box(v) goes through all the constructors.
func Unbox(s *smt.Substitution, term *smt.Term, v Value, t *types.Type) {
	s.Replace(term, Box(v, t))
	if isOneLeaf(t) {
		return
	}
	for i, member := range t.Members() {
		if isProduct(t) {
			Unbox(s, smt.Field(term, 0, i), v.parts[i], member.Type)
			continue
		}
		has := HasTag(v, i)
		if is := smt.Is(term, i); is.Op() == smt.OpIs {
			s.Replace(is, has)
		}
		built := boxer{}.construct(v.payload(i), t, i)
		fields, _ := Fields(t, i)
		for k := range fields {
			field := smt.Field(term, i, k)
			s.Replace(field, smt.Ite(has, smt.Field(built, i, k), field.Sort().Zero()))
		}
	}
}

// boxLike boxes both values, of which one is boxed already.
func boxLike(a, b Value) (Value, Value) {
	model := a
	if !a.isBoxed() {
		model = b
	}
	t := TypeOf(model.term.Sort())
	return Value{term: Box(a, t), height: a.height}, Value{term: Box(b, t), height: b.height}
}

// valueOf is the inverse of Constants.term.
func valueOf(term *smt.Term, t *types.Type) eval.Value {
	switch {
	case t.Kind() == types.StringKind:
		return eval.String(term.Text())
	case term.Sort().IsScalar():
		return eval.Number(term.Num())
	}
	parts := make([]eval.Value, len(term.Args()))
	for i, arg := range term.Args() {
		parts[i] = valueOf(arg, TypeOf(arg.Sort()))
	}
	if t.Kind() == types.MapKind {
		return eval.Map(t, parts...)
	}
	if isProduct(t) {
		return eval.Tuple(parts...)
	}
	switch fields, spread := Fields(t, term.Tag()); {
	case spread:
		return eval.Constructor(term.Tag()).With(eval.Tuple(parts...))
	case fields != nil:
		return eval.Constructor(term.Tag()).With(parts[0])
	}
	return eval.Constructor(term.Tag())
}

// payloadOf returns what a constructor holds, or nil if the value cannot have that constructor.
func payloadOf(v Value, tag int) *Value {
	if v.isBoxed() {
		return v.inside(TypeOf(v.term.Sort()), tag)
	}
	return v.payload(tag)
}
