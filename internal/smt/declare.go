package smt

import (
	"fmt"
	"slices"
	"strings"
)

// Sorts and functions are named by their content, so that a name never changes its meaning within one Z3.

func (n *numbering) sortName(sort Sort) string {
	switch {
	case sort == StringSort && n != nil:
		return "Int"
	case sort.IsScalar():
		return [...]string{BoolSort: "Bool", IntSort: "Int", RealSort: "Real", StringSort: "String"}[sort]
	case sort.IsMap():
		return fmt.Sprintf("(Array %s %s)", n.sortName(sort.declaration().key), n.sortName(sort.declaration().value))
	case n != nil:
		return fmt.Sprintf("n%.8x", sort.id())
	}
	return fmt.Sprintf("d%.8x", sort.id())
}

func (n *numbering) constructorName(sort Sort, tag int) string {
	return fmt.Sprintf("%s_%d", n.sortName(sort), tag)
}

func (n *numbering) fieldName(sort Sort, tag, index int) string {
	return fmt.Sprintf("%s_%d", n.constructorName(sort, tag), index)
}

func functionName(f *Function) string { return fmt.Sprintf("f%x", f.id) }

// declare writes the sorts and functions of the formulas.
func (s *script) declare(formulas ...*Term) {
	sorts, functions := map[Sort]bool{}, map[ID]bool{}
	Walk(func(t *Term) {
		s.declareSort(t.sort, sorts)
		if t.fn == nil || functions[t.fn.id] {
			return
		}
		functions[t.fn.id] = true
		params := make([]string, len(t.args))
		for i, arg := range t.args {
			params[i] = s.sortName(arg.sort)
		}
		fmt.Fprintf(s, "(declare-fun %s (%s) %s)", functionName(t.fn), strings.Join(params, " "), s.sortName(t.sort))
	}, formulas...)
}

func (s *script) declareSort(sort Sort, done map[Sort]bool) {
	if sort.IsScalar() || done[sort] {
		return
	}
	family := slices.Clone(sort.family())
	if len(family) == 0 {
		family = []Sort{sort}
	}
	slices.SortFunc(family, func(a, b Sort) int { return a.id().compare(b.id()) })
	for _, member := range family {
		done[member] = true
	}
	for _, member := range family {
		for _, part := range member.parts() {
			s.declareSort(part, done)
		}
	}
	if sort.IsMap() {
		return
	}
	s.WriteString("(declare-datatypes (")
	for _, member := range family {
		fmt.Fprintf(s, "(%s 0)", s.sortName(member))
	}
	s.WriteString(") (")
	for _, member := range family {
		s.WriteByte('(')
		for tag, fields := range member.constructors() {
			s.WriteString("(" + s.constructorName(member, tag))
			for index, field := range fields {
				fmt.Fprintf(s, " (%s %s)", s.fieldName(member, tag, index), s.sortName(field))
			}
			s.WriteByte(')')
		}
		s.WriteByte(')')
	}
	s.WriteString("))")
}

// withFieldDefaults adds what SMT-LIB leaves open: the field of another constructor is zero.
func withFieldDefaults(formula *Term) *Term {
	all := []*Term{formula}
	Walk(func(t *Term) {
		if t.op == OpField {
			all = append(all, Or(Is(t.args[0], t.Tag()), Eq(t, t.sort.Zero())))
		}
	}, formula)
	return And(all...)
}

// Maps with up to this many keys are also compared key by key.
const fewKeys = 64

// keyByKey spells out the equations between maps with few keys, for which Z3 otherwise finds wrong models.
func keyByKey(formula *Term) *Term {
	var all []*Term
	Walk(func(t *Term) {
		if t.op != OpEq || !t.args[0].sort.IsMap() {
			return
		}
		if domain := t.args[0].sort.keys(); 0 < domain.Count && domain.Count <= fewKeys {
			var each []*Term
			for _, key := range domain.Keys() {
				each = append(each, Eq(Select(t.args[0], key), Select(t.args[1], key)))
			}
			agree := And(each...)
			all = append(all, Eq(t, agree), keyByKey(agree))
		}
	}, formula)
	return And(all...)
}

// bytesOnly returns the formula that the strings that it takes from variables and data are made of bytes.
func bytesOnly(formula *Term) *Term {
	var all []*Term
	Walk(func(t *Term) {
		if t.sort == StringSort && (t.IsVar() || t.op == OpField || t.op == OpSelect || t.op == OpDefault) {
			all = append(all, node(opIsBytes, BoolSort, t))
		}
	}, formula)
	return And(all...)
}
