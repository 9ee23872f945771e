package types

import (
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/iml/syntax"
)

// owner returns the record or variant type that has the members. It is the known type, if that is of the right kind;
// otherwise the latest that has them all. If complete, one that has no other members is preferred.
func (c *checker) owner(kind Kind, members []syntax.Ident, known *Type, complete bool) *Type {
	if t := known.follow(); t.kind == kind {
		for _, member := range members {
			c.scopeOf(member) // its module must exist, though the type decides
		}
		return t
	}
	best := c.bestOwner(members, complete)
	if best == nil {
		panic(unknownMember(kind, members[0], visible(c, c.scope, owners)))
	}
	if best.body == nil {
		panic(alreadyReported{})
	}
	if len(best.params) == 0 {
		return best.body
	}
	return &Type{kind: kind, decl: best, args: c.freshData(len(best.params))}
}

// bestOwner returns the latest declaration that has all the members, and if complete, no others.
// Failing that it asks for less: all the members, and then only the first.
func (c *checker) bestOwner(members []syntax.Ident, complete bool) *declaration {
	var superset *declaration
	for s := c.scopeOf(members[0]); s != nil; s = s.outer {
		if c.spend(1); s.names == nil {
			continue
		}
		// Thousands of records may share a field such as `id`, so the search goes by the rarest.
		rarest := slices.MinFunc(members, func(a, b syntax.Ident) int { return len(s.names.owners[a.Name]) - len(s.names.owners[b.Name]) })
		for _, d := range slices.Backward(s.names.owners[rarest.Name]) {
			c.spend(len(members))
			switch {
			case d.body == nil:
				return d
			case slices.ContainsFunc(members, func(id syntax.Ident) bool { _, ok := d.index[id.Name]; return !ok }):
			case !complete || len(members) == len(d.members):
				return d
			case superset == nil:
				superset = d
			}
		}
	}
	if superset == nil && len(members) > 1 {
		return c.bestOwner(members[:1], false)
	}
	return superset
}

// member returns the position and type of a field or constructor.
func (c *checker) member(t *Type, id syntax.Ident) (int, *Type) {
	i, ok := t.Index(id.Name)
	if !ok {
		panic(c.foreignMember(t, id))
	}
	return i, t.Members()[i].Type
}

// constructor resolves a constructor, in an expression or a pattern, and returns its tag and its payload's type.
func (c *checker) constructor(at diag.Span, id syntax.Ident, hasPayload bool, want *Type) (int, *Type) {
	t := c.owner(VariantKind, []syntax.Ident{id}, want, false)
	tag, payload := c.member(t, id)
	switch {
	case payload == nil && hasPayload:
		panic(at.Errorf("the constructor `%s` takes no argument", id.Name).Hintf("write `%s` alone", id.Name))
	case payload != nil && !hasPayload:
		panic(at.Errorf("the constructor `%s` needs an argument, of type `%s`", id.Name, payload).
			Hintf("write `%s x`; as an argument it needs parentheses, and in a pattern `%s _` fits any", id.Name, id.Name))
	}
	c.expect(at, t, want)
	return tag, payload
}

func (c *checker) construct(e *syntax.Construct, want *Type) ir.Expr {
	tag, payload := c.constructor(e.Span, e.Constructor, e.Payload != nil, want)
	if payload == nil {
		return &ir.Construct{Tag: tag}
	}
	return &ir.Construct{Tag: tag, Payload: c.expr(e.Payload, payload)}
}

// positions returns where each of the fields stands in a record type.
func (c *checker) positions(t *Type, fields []syntax.Ident) []int {
	c.spend(len(t.Members()))
	positions, seen := make([]int, len(fields)), make([]bool, len(t.Members()))
	for i, field := range fields {
		if positions[i], _ = c.member(t, field); seen[positions[i]] {
			panic(field.Span.Errorf("the field `%s` is given twice", field.Name).Hintf("remove one"))
		}
		seen[positions[i]] = true
	}
	return positions
}

func (c *checker) record(e *syntax.Record, want *Type) ir.Expr {
	if e.Fields == nil {
		panic(e.Span.Errorf("a record needs its fields").Hintf("write `{ name = value; … }`"))
	}
	fields := make([]syntax.Ident, len(e.Fields))
	for i, field := range e.Fields {
		fields[i] = field.Field
	}
	var base ir.Expr
	known, baseType := want, c.fresh()
	if e.Base != nil {
		if base = c.expr(e.Base, baseType); baseType.follow().kind == RecordKind {
			known = baseType
		}
	}
	t := c.owner(RecordKind, fields, known, base == nil)
	positions := c.positions(t, fields)
	if base != nil {
		t = c.updated(t, positions, e.Base.Place(), baseType)
	}
	c.expect(e.Span, t, want)
	items := make([]ir.Expr, len(t.Members()))
	for i, position := range positions {
		items[position] = c.expr(e.Fields[i].Value, t.Members()[position].Type)
	}
	if base != nil {
		return &ir.Update{Base: base, Items: items}
	}
	var absent []string
	for i, item := range items {
		if item == nil {
			absent = append(absent, t.Members()[i].Name)
		}
	}
	if absent != nil {
		panic(e.Span.Errorf("this record lacks %s of %s: `%s`", count(len(absent), "field"), t.Declared(), strings.Join(absent, "`, `")).
			Hintf("add `%s = …`, or copy the rest from another record with `{ r with … }`", absent[0]))
	}
	return &ir.Tuple{Items: items}
}

// updated returns the type of `{ base with … }`. A type argument may change, if only the replaced fields use it.
func (c *checker) updated(t *Type, replaced []int, baseAt diag.Span, base *Type) *Type {
	c.expect(baseAt, base, t)
	if len(t.args) == 0 {
		return t
	}
	result := &Type{kind: RecordKind, decl: t.decl, args: c.freshData(len(t.args))}
	for i, member := range t.Members() {
		if !slices.Contains(replaced, i) {
			c.expect(baseAt, member.Type, result.Members()[i].Type)
		}
	}
	return result
}

func (c *checker) selectField(e *syntax.Select, want *Type) ir.Expr {
	known := c.fresh()
	record := c.expr(e.Record, known)
	if kind := known.follow().kind; kind != RecordKind && kind != variableKind {
		panic(notARecord(e, known.follow()))
	}
	t := c.owner(RecordKind, []syntax.Ident{e.Field}, known, false)
	c.expect(e.Record.Place(), known, t)
	index, field := c.member(t, e.Field)
	c.expect(e.Span, field, want)
	return &ir.Field{Tuple: record, Index: index}
}
