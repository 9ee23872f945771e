package generate

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/gomodel/codec"
	"github.com/specloom/specloom/internal/gomodel/shape"
)

// spareCapacity is the room that a decoded slice has to grow, so that append need not allocate.
const spareCapacity = 4

// put returns a statement that encodes the variable x.
func (g *generator) put(x string, t types.Type) string {
	switch {
	case shape.Has(t, types.IsBoolean):
		return expand("$g.w.Bits($codec.Bit(bool(%s)), 1)", x)
	case shape.Has(t, types.IsInteger):
		return putInt(x)
	case shape.Has(t, types.IsFloat):
		return expand("$g.w.Float(float64(%s))", x)
	case shape.Has(t, types.IsComplex):
		return expand("$g.w.Complex(complex128(%s))", x)
	case shape.Has(t, types.IsString):
		return expand("$g.put%s(string(%s))", g.texts(), x)
	}
	return expand("$g.put%s(&%s)", g.codec(t), x)
}

// get returns a statement that decodes into the variable x, with the pools $p.
func (g *generator) get(x string, t types.Type) string {
	read := ""
	switch {
	case shape.Has(t, types.IsBoolean):
		read = expand("$g.r.Bits(1) != 0")
	case shape.Has(t, types.IsInteger):
		return expand("{ %s; %s = (%s)($n) }", getInt(), x, g.view(t))
	case shape.Has(t, types.IsFloat):
		read = expand("$g.r.Float()")
	case shape.Has(t, types.IsComplex):
		read = expand("$g.r.Complex()")
	case shape.Has(t, types.IsString):
		read = expand("$g.get%s()", g.texts())
	default:
		return expand("$g.get%s($p, &%s)", g.codec(t), x)
	}
	return fmt.Sprintf("%s = (%s)(%s)", x, g.view(t), read)
}

// putInt returns a statement that is Writer.Int, with no call for a small value.
func putInt(x string) string {
	return expand("if $n := int64(%s); uint64($n+1) < $codec.Small { $g.w.Bits(uint64($n+1), 4) } else { $g.w.Int($n) }", x)
}

// getInt returns statements that declare $n as Reader.Int, with no call for a small value.
func getInt() string {
	return expand("$n := int64($g.r.Bits(4)) - 1; if $n+1 >= $codec.Small { $n = $g.r.Large(uint64($n+1)) }")
}

// codec returns the suffix of the two methods that encode and decode a composite type.
func (g *generator) codec(t types.Type) string {
	return g.once(fmt.Sprint("Type", g.number(t)), func(name string) {
		var put, get code
		switch u := t.Underlying().(type) {
		case *types.Struct:
			for i := range shape.Fields(u) {
				g.fieldCodec(&put, &get, expand("(*$v)"), t, i)
			}
		case *types.Array:
			g.arrayCodec(&put, &get, u)
		case *types.Slice:
			g.sliceCodec(&put, &get, t, u.Elem())
		case *types.Map:
			g.mapCodec(&put, &get, t, u)
		case *types.Pointer:
			g.pointerCodec(&put, &get, u.Elem())
		}
		g.line("func ($g *$copy) put%s($v *%s) {\n%s}", name, g.view(t), &put)
		g.line("func ($g *$copy) get%s($p *$pools, $v *%s) {\n%s}", name, g.view(t), &get)
	})
}

func (g *generator) fieldCodec(put, get *code, x string, owner types.Type, index int) {
	t := owner.Underlying().(*types.Struct).Field(index).Type()
	g.nameField(put, owner, index)
	put.line("%s", g.put(g.field(x, owner, index), t))
	get.line("%s", g.get(g.field(x, owner, index), t))
}

// nameField tells the writer which field comes next, if a message may have to name it.
func (g *generator) nameField(put *code, owner types.Type, index int) {
	field := owner.Underlying().(*types.Struct).Field(index)
	if shape.Flat(field.Type()) || !g.claims(field.Type()) {
		return
	}
	name := field.Name()
	if named, ok := types.Unalias(owner).(*types.Named); ok && named != g.State.Root {
		name = named.Obj().Name() + "." + name
	}
	put.line("$g.w.Field = %d", len(g.fields))
	g.fields = append(g.fields, name)
}

// claims reports whether anything in a value of t has to be checked for shared memory.
func (g *generator) claims(t types.Type) bool {
	return g.State.Interior || slices.ContainsFunc(shape.Reach(t), func(reached types.Type) bool {
		return (shape.Is[*types.Slice](reached) || shape.Is[*types.Map](reached)) && g.State.Shareable(reached)
	})
}

// inEach repeats a statement that may change the writer's current field, without letting it.
func (g *generator) inEach(put *code, t types.Type, loop string, body ...string) {
	if g.claims(t) {
		put.line("$field := $g.w.Field")
		body = append(body, expand("$g.w.Field = $field"))
	}
	put.line("%s {", loop)
	for _, statement := range body {
		put.line("%s", statement)
	}
	put.line("}")
}

// arrayCodec writes a short array with no loop, in the form that GetInts or GetBools reads.
func (g *generator) arrayCodec(put, get *code, array *types.Array) {
	const maxUnrolled = 16
	n := int(array.Len())
	or := func(term string) string { // of each index
		terms := make([]string, n)
		for i := range terms {
			terms[i] = expand(term, i)
		}
		return strings.Join(terms, " | ")
	}
	switch {
	case n == 0 || n > maxUnrolled:
	case shape.Has(array.Elem(), types.IsBoolean):
		put.line("$g.w.Bits(%s, %d)", or("$codec.Bit(bool($v[%[1]d]))<<%[1]d"), n)
		get.line("$packed := $g.r.Bits(%d)", n)
		for i := range n {
			get.line("$v[%[1]d] = $packed&(1<<%[1]d) != 0", i)
		}
		return
	case shape.Has(array.Elem(), types.IsInteger):
		put.line("if $width := $codec.Width(%s); $width <= %d {", or("uint64($v[%d])"), min((codec.MaxBits-4)/n, codec.Small-2))
		put.line("$g.w.Bits((%s)<<4|uint64($width+1), 4+%d*$width); return\n}", or("uint64($v[%[1]d])<<(%[1]d*$width&63)"), n)
	}
	g.sequenceCodec(put, get, array.Elem())
}

func (g *generator) sequenceCodec(put, get *code, element types.Type) {
	switch {
	case shape.Has(element, types.IsInteger):
		put.line("$codec.PutInts($g.w, (*$v)[:])")
		get.line("$codec.GetInts($g.r, (*$v)[:])")
	case shape.Has(element, types.IsBoolean):
		put.line("$codec.PutBools($g.w, (*$v)[:])")
		get.line("$codec.GetBools($g.r, (*$v)[:])")
	default:
		g.inEach(put, element, expand("for $i := range *$v"), g.put(expand("(*$v)[$i]"), element))
		get.line("for $i := range *$v { %s }", g.get(expand("(*$v)[$i]"), element))
	}
}

// pool returns the member of $pools that holds values of a type, which is given as source.
func (g *generator) pool(name, item string) string {
	return g.once(name, func(string) {
		g.pools.line("%s $codec.Pool[%s]", name, item)
		g.resets.line("$p.%s.Reset()", name)
	})
}

func (g *generator) objectPool(object types.Type) string {
	return g.pool(fmt.Sprint("objects", g.number(object)), "*"+g.view(object))
}

func (g *generator) spare(element types.Type) int {
	if g.Analysis.SpareCapacityIsSafe(element) {
		return spareCapacity
	}
	return 0
}

func (g *generator) sliceCodec(put, get *code, t, element types.Type) {
	if g.State.Interior || g.State.Shareable(t) {
		put.line("if len(*$v) > 0 { $g.w.Claim($unsafe.Pointer(&(*$v)[0]), uintptr(len(*$v))*$unsafe.Sizeof((*$v)[0])) }")
	}
	put.line("%s", putInt(expand("len(*$v)")))
	pool := g.pool(fmt.Sprint("slices", g.number(element)), "[]"+g.view(element))
	get.line("%s; *$v = $codec.Slice(&$p.%s, int($n), %d)", getInt(), pool, g.spare(element))
	g.sequenceCodec(put, get, element)
}

func (g *generator) pointerCodec(put, get *code, target types.Type) {
	number := shape.Index(g.State.Objects, target)
	if number == 0 {
		put.line("if $g.w.Pointer($unsafe.Pointer(*$v), 0) { $g.w.Copied = true }")
		get.line("$address, _ := $g.r.Pointer(); *$v = (*%s)($address)", g.Name)
		return
	}
	put.line("if !$g.w.Pointer($unsafe.Pointer(*$v), %d) { return }", number)
	if g.State.Interior {
		put.line("$g.w.Claim($unsafe.Pointer(*$v), $unsafe.Sizeof(**$v))")
	}
	put.line("%s", g.put(expand("(**$v)"), target))
	get.line("$address, $isNew := $g.r.Pointer()")
	get.line("if !$isNew { *$v = (*%s)($address); return }", g.view(target))
	get.line("$object := $codec.New(&$p.%s)", g.objectPool(target))
	get.line("*$v = $object; $g.r.Add($unsafe.Pointer($object), %d)", number)
	get.line("%s", g.get(expand("(*$object)"), target))
}
