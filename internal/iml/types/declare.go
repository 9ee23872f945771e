package types

import (
	"slices"

	"github.com/specloom/specloom/internal/iml/syntax"
)

// A typeGroup is `type … and …`, whose records and variants exist before their members are checked.
// Its aliases are checked in the order in which they are needed.
type typeGroup struct {
	recursive bool
	sources   map[string]syntax.TypeDeclaration
	started   map[string]*declaration
}

func (c *checker) declareTypes(source *syntax.TypeGroup) {
	group := &typeGroup{recursive: source.Recursive, sources: map[string]syntax.TypeDeclaration{}, started: map[string]*declaration{}}
	for _, d := range source.Declarations {
		if first, ok := c.declared[d.Name.Name]; ok {
			panic(d.Name.Span.Errorf("the type `%s` is already declared, on line %d", d.Name.Name, first.Line()).Hintf("remove one, or give it another name"))
		}
		c.declared[d.Name.Name], group.sources[d.Name.Name] = d.Name.Span, d
	}
	c.group = group
	for _, d := range source.Declarations {
		c.declare(d)
	}
	for _, d := range source.Declarations {
		c.complete(d)
	}
	c.group = nil
	c.findRecursion(source, group)
	for _, d := range source.Declarations {
		c.publish(d, group.started[d.Name.Name])
	}
}

func (c *checker) publish(source syntax.TypeDeclaration, d *declaration) {
	c.names.types[source.Name.Name] = d
	var members []syntax.Member
	switch body := source.Body.(type) {
	case *syntax.RecordType:
		members = body.Fields
	case *syntax.VariantType:
		members = body.Constructors
	}
	for _, member := range members {
		c.names.owners[member.Name.Name] = append(c.names.owners[member.Name.Name], d)
	}
}

// declare gives a declaration its body, but a record or a variant no members yet.
func (c *checker) declare(source syntax.TypeDeclaration) *declaration {
	name := source.Name.Name
	if d := c.group.started[name]; d != nil {
		return d
	}
	d := &declaration{name: name}
	switch {
	case c.prelude == "core" && name == "option":
		d.role = optionRole
	case c.prelude == "LChar":
		d.role = charRole
	}
	if c.prelude != "" {
		d.name = c.path + name
	}
	c.group.started[name] = d
	for i, param := range source.Params {
		if slices.Contains(source.Params[:i], param) {
			panic(source.Name.Span.Errorf("the type `%s` has two parameters called `%s`", name, param).Hintf("rename one"))
		}
		d.params = append(d.params, &Type{kind: variableKind, level: generic})
	}
	switch body := source.Body.(type) {
	case nil:
		d.body = &Type{kind: IntKind, decl: d, args: d.params}
	case *syntax.RecordType:
		d.body = &Type{kind: RecordKind, decl: d, args: d.params}
	case *syntax.VariantType:
		d.body = &Type{kind: VariantKind, decl: d, args: d.params}
	default:
		c.withParams(source, func() { d.body = c.typeExpr(body) })
	}
	return d
}

func (c *checker) withParams(source syntax.TypeDeclaration, check func()) {
	outer := c.typeVariables
	c.typeVariables = map[string]*Type{}
	for i, param := range source.Params {
		c.typeVariables[param] = c.group.started[source.Name.Name].params[i]
	}
	check()
	c.typeVariables = outer
}

func (c *checker) complete(source syntax.TypeDeclaration) {
	c.withParams(source, func() {
		switch d := c.group.started[source.Name.Name]; body := source.Body.(type) {
		case *syntax.RecordType:
			c.declareMembers(d, body.Fields)
		case *syntax.VariantType:
			c.declareMembers(d, body.Constructors)
		}
	})
}

func (c *checker) declareMembers(d *declaration, members []syntax.Member) {
	d.index = make(map[string]int, len(members))
	for i, source := range members {
		member := Member{Name: source.Name.Name}
		if _, repeated := d.index[member.Name]; repeated {
			panic(source.Name.Span.Errorf("`%s` is declared twice in this type", member.Name).Hintf("remove one, or give it another name"))
		}
		switch payload := source.Type.(type) {
		case nil:
		case *syntax.RecordType:
			inline := &declaration{name: member.Name, params: d.params, inline: true}
			inline.body = &Type{kind: RecordKind, decl: inline, args: d.params}
			c.declareMembers(inline, payload.Fields)
			member.Type = inline.body
		default:
			member.Type = c.dataType(payload)
		}
		d.index[member.Name], d.members = i, append(d.members, member)
	}
}

func (c *checker) dataType(source syntax.Type) *Type {
	t := c.typeExpr(source)
	if !markData(t) {
		panic(storedFunction(source.Place()))
	}
	return t
}

func (c *checker) dataTypes(sources []syntax.Type) (list []*Type) {
	for _, source := range sources {
		list = append(list, c.dataType(source))
	}
	return list
}

func (c *checker) typeExpr(source syntax.Type) *Type {
	c.enter(source.Place())
	defer c.leave()
	switch source := source.(type) {
	case *syntax.NamedType:
		return c.namedType(source)
	case *syntax.TupleType:
		return &Type{kind: TupleKind, args: c.dataTypes(source.Items)}
	case *syntax.ArrowType:
		return function(source.Label, c.typeExpr(source.From), c.typeExpr(source.To))
	case *syntax.VariableType:
		return c.typeVariable(source)
	}
	if c.group != nil {
		panic(source.Place().Errorf("`_` cannot stand in the declaration of a type").Hintf("name the type"))
	}
	return c.fresh()
}

func (c *checker) typeVariable(source *syntax.VariableType) *Type {
	if t := c.typeVariables[source.Name]; t != nil {
		return t
	}
	if c.group != nil {
		panic(source.Span.Errorf("unknown type variable `%s`", source.Name).Hintf("make it a parameter, as in `type %s t = …`", source.Name))
	}
	if c.typeVariables == nil {
		c.typeVariables = map[string]*Type{}
	}
	t := c.fresh()
	t.level, c.typeVariables[source.Name] = 1, t
	return t
}

func (c *checker) namedType(source *syntax.NamedType) *Type {
	d := c.declarationOf(source.Name)
	if len(source.Args) != len(d.params) {
		panic(source.Span.Errorf("the type `%s` takes %s, but is given %d", source.Name.Name, count(len(d.params), "argument"), len(source.Args)).
			Hintf("arguments come first, as in `int option` or `(int, string) result`"))
	}
	if len(d.params) == 0 {
		return d.body
	}
	args := c.dataTypes(source.Args)
	return c.replace(d.body, 0, func(param *Type) *Type { return d.apply(param, args, nil) })
}

func (c *checker) declarationOf(id syntax.Ident) *declaration {
	if c.group != nil && c.group.recursive && id.Modules == nil {
		if source, ok := c.group.sources[id.Name]; ok {
			d := c.declare(source)
			if d.body == nil {
				panic(id.Span.Errorf("the alias `%s` stands for itself", id.Name).Hintf("make it a variant or a record"))
			}
			return d
		}
	}
	s := c.scopeOf(id)
	d, ok := find(c, s, typeNames, id.Name)
	if !ok {
		panic(unknownType(id, visible(c, s, typeNames)))
	}
	if d.body == nil {
		panic(alreadyReported{})
	}
	return d
}
