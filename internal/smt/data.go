package smt

import (
	"slices"

	"github.com/specloom/specloom/internal/sparse"
)

// Construct returns a value of a data sort.
func Construct(sort Sort, tag int, fields ...*Term) *Term {
	if !slices.ContainsFunc(fields, func(field *Term) bool { return !field.IsConst() }) {
		return detailed(&Term{op: OpConst, sort: sort, tag: int32(tag), args: fields})
	}
	if whole := reassembled(sort, fields); whole != nil {
		return whole
	}
	return detailed(&Term{op: OpConstruct, sort: sort, tag: int32(tag), args: fields})
}

// reassembled returns the record of which these are all the fields, or nil.
func reassembled(sort Sort, fields []*Term) *Term {
	for i, field := range fields {
		if field.op != OpField || field.Index() != i || field.args[0].id != fields[0].args[0].id {
			return nil
		}
	}
	if whole := fields[0].args[0]; whole.sort == sort && len(sort.constructors()) == 1 {
		return whole
	}
	return nil
}

// isBuilt reports whether a term of a data sort shows its constructor.
func (t *Term) isBuilt() bool { return t.op == OpConst || t.op == OpConstruct }

// Is tests which constructor built a value.
func Is(t *Term, tag int) *Term {
	switch count := len(t.sort.constructors()); {
	case count == 1:
		return True
	case t.isBuilt():
		return Bool(t.Tag() == tag)
	case t.hasCase((*Term).isBuilt):
		return testCases(t, (*Term).isBuilt, func(part *Term) *Term { return Is(part, tag) })
	case count == 2 && tag == 1:
		return Not(Is(t, 0))
	}
	return detailed(&Term{op: OpIs, sort: BoolSort, tag: int32(tag), args: []*Term{t}})
}

// Field returns a field of a constructor. Of a value that another built, it is zero.
func Field(t *Term, tag, index int) *Term {
	sort := t.sort.constructors()[tag][index]
	switch {
	case t.isBuilt() && t.Tag() == tag:
		return t.args[index]
	case t.isBuilt():
		return sort.Zero()
	case t.hasCase((*Term).isBuilt) && len(t.sort.constructors()) == 1:
		return t.recordFields()[index]
	case t.hasCase((*Term).isBuilt):
		return t.fieldOfCases(tag, index)
	}
	return detailed(&Term{op: OpField, sort: sort, tag: int32(tag), index: int32(index), args: []*Term{t}})
}

func (t *Term) fieldOfCases(tag, index int) *Term {
	return Ite(t.args[0], Field(t.args[1], tag, index), Field(t.args[2], tag, index))
}

// recordFields returns those of a choice between records. It keeps them, since each of many updates in a row reads the one before.
func (t *Term) recordFields() []*Term {
	holder := t.derived.Load()
	if holder == nil {
		holder = &Term{args: make([]*Term, len(t.sort.constructors()[0]))}
		for i := range holder.args {
			holder.args[i] = t.fieldOfCases(0, i)
		}
		t.derived.Store(holder)
	}
	return holder.args
}

// equalData returns a = b if a constructor says more than the bare equation would, and otherwise nil.
func equalData(a, b *Term) *Term {
	switch {
	case !b.isBuilt():
		return nil
	case len(b.args) == 0:
		return Is(a, b.Tag())
	case !b.IsConst() && a.hasCase((*Term).IsConst): // such as what a constant map gives
		each := []*Term{Is(a, b.Tag())}
		for i, field := range b.args {
			each = append(each, Eq(Field(a, b.Tag(), i), field))
		}
		return And(each...)
	case !a.isBuilt():
		return nil
	case a.tag != b.tag:
		return False
	}
	each := make([]*Term, len(a.args))
	for i := range each {
		each[i] = Eq(a.args[i], b.args[i])
	}
	return And(each...)
}

func constantMap(sort Sort, canonical []*Term) *Term {
	return detailed(&Term{op: OpConst, sort: sort, args: canonical})
}

// Table returns a constant map, from a default and then keys and values by turns. The first value of a key wins.
func Table(sort Sort, constants []*Term) *Term {
	return constantMap(sort, sort.keys().Build(constants))
}

// Filled returns the map that has one value for all keys.
func Filled(sort Sort, value *Term) *Term {
	if value.IsConst() {
		return constantMap(sort, []*Term{value})
	}
	return detailed(&Term{op: OpFilled, sort: sort, args: []*Term{value}})
}

// Store returns a map like m, in which the key has the value.
func Store(m, key, value *Term) *Term {
	if m.IsConst() && key.IsConst() && value.IsConst() {
		return constantMap(m.sort, m.sort.keys().Put(nil, m.args, key, value))
	}
	if m.op == OpStore && m.args[1].id == key.id {
		return Store(m.args[0], key, value)
	}
	return node(OpStore, m.sort, m, key, value)
}

// Select returns the value of a key. It looks through what built the map, so that most formulas need no theory of arrays.
func Select(m, key *Term) *Term { return selectShared(m, key, map[ID]*Term{}) }

func selectShared(m, key *Term, done map[ID]*Term) *Term {
	value := done[m.id]
	switch {
	case value != nil:
	case m.IsConst() && key.IsConst():
		value = m.sort.keys().Get(m.args, key)
	case m.IsConst():
		value = selectConstant(m, key)
	case m.op == OpFilled:
		value = m.args[0]
	case m.op == OpStore:
		value = Ite(Eq(key, m.args[1]), m.args[2], selectShared(m.args[0], key, done))
	case m.op == OpIte:
		value = Ite(m.args[0], selectShared(m.args[1], key, done), selectShared(m.args[2], key, done))
	case m.op == OpUnion:
		value = Or(selectShared(m.args[0], key, done), selectShared(m.args[1], key, done))
	case m.op == OpComplement:
		value = Not(selectShared(m.args[0], key, done))
	default:
		value = node(OpSelect, m.sort.declaration().value, m, key)
	}
	done[m.id] = value
	return value
}

// selectConstant has one branch for each value, so that a set becomes one disjunction.
func selectConstant(m, key *Term) *Term {
	var values []*Term
	tests := map[ID][]*Term{}
	for k, v := range sparse.Entries(m.args) {
		if tests[v.id] == nil {
			values = append(values, v)
		}
		tests[v.id] = append(tests[v.id], Eq(key, k))
	}
	chosen := m.args[0]
	for _, v := range values {
		chosen = Ite(Or(tests[v.id]...), v, chosen)
	}
	return chosen
}

// Default returns the value that a map has for almost all keys, of which there must be too many to count.
func Default(m *Term) *Term {
	switch m.op {
	case OpConst, OpFilled:
		return m.args[0]
	case OpStore:
		return Default(m.args[0])
	}
	return node(OpDefault, m.sort.declaration().value, m)
}

// Union joins two maps to booleans.
func Union(a, b *Term) *Term {
	if a.IsConst() && b.IsConst() {
		return constantMap(a.sort, a.sort.keys().Combine(nil, a.args, b.args, func(x, y *Term) *Term { return Or(x, y) }))
	}
	return node(OpUnion, a.sort, a, b)
}

// Complement negates a map to booleans.
func Complement(m *Term) *Term {
	switch m.op {
	case OpConst:
		return constantMap(m.sort, m.sort.keys().Combine(nil, m.args, m.args, func(x, _ *Term) *Term { return Not(x) }))
	case OpComplement:
		return m.args[0]
	}
	return node(OpComplement, m.sort, m)
}
