package generate

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/specloom/specloom/internal/gomodel/shape"
)

func (g *generator) claimMap(put *code, t types.Type) {
	if g.State.Shareable(t) {
		put.line("$g.w.Claim(*(*$unsafe.Pointer)($unsafe.Pointer($v)), 1)")
	}
}

// entryCodec returns the type of a map's entries, and statements that encode $entries[$i] and decode $e.
func (g *generator) entryCodec(m *types.Map) (entry, put, get string) {
	return expand("$codec.Entry[%s, %s]", g.view(m.Key()), g.view(m.Elem())),
		g.put(expand("$entries[$i].Key"), m.Key()) + "; " + g.put(expand("$entries[$i].Value"), m.Elem()),
		g.get(expand("$e.Key"), m.Key()) + "; " + g.get(expand("$e.Value"), m.Elem())
}

func (g *generator) mapCodec(put, get *code, t types.Type, m *types.Map) {
	g.claimMap(put, t)
	entry, putEntry, getEntry := g.entryCodec(m)
	getEntry = expand("var $e %s; %s; $m[$e.Key] = $e.Value", entry, getEntry)
	pool := g.pool(fmt.Sprint("maps", g.number(t)), g.view(t))
	if shape.Reaches[*types.Pointer](m.Key()) {
		put.line("var $entries []%s; $field := $g.w.Field", entry)
		put.line("for $key, $value := range *$v { $entries = append($entries, %s{$key, $value}) }", entry)
		put.line("$g.w.Later(len($entries), func($i int) { $g.w.Field = $field; %s })", putEntry)
		get.line("$m := $codec.Map(&$p.%s, 0); *$v = $m", pool)
		get.line("$g.r.Later(func() { %s })", getEntry)
		return
	}
	// The entries are a stack, as a map may hold maps of its own type.
	stack := fmt.Sprint("entries", g.number(t))
	g.members.line("%s []%s", stack, entry)
	put.line("%s", putInt(expand("len(*$v)")))
	put.line("if len(*$v) == 0 { return }")
	put.line("$start := len($g.%s)", stack)
	put.line("for $key, $value := range *$v { $g.%[1]s = append($g.%[1]s, %[2]s{$key, $value}) }", stack, entry)
	put.line("$entries := $g.%s[$start:]", stack)
	put.line("%s", g.sortEntries(m))
	g.inEach(put, m.Elem(), expand("for $i := range $entries"), putEntry)
	put.line("$g.%[1]s = $g.%[1]s[:$start]", stack)
	get.line("$size := int($g.r.Int()); $m := $codec.Map(&$p.%s, $size); *$v = $m", pool)
	get.line("for range $size { %s }", getEntry)
}

// sortEntries returns a statement that sorts $entries by their keys.
func (g *generator) sortEntries(m *types.Map) string {
	if shape.Has(m.Key(), types.IsInteger|types.IsString) {
		return expand("$codec.SortByKey($entries)")
	}
	return expand("$codec.Sort($entries, func($a, $b *$codec.Entry[%s, %s]) int { return %s(&$a.Key, &$b.Key) })", g.view(m.Key()), g.view(m.Elem()), g.comparer(m.Key()))
}

// tableOf returns the type of a part that a codec.Table can look after, or nil.
func (g *generator) tableOf(index int) *types.Map {
	fields := g.State.Parts[index].Fields
	m, ok := g.State.Struct.Field(fields[0]).Type().Underlying().(*types.Map)
	if !ok || len(fields) > 1 || !plain(m.Key()) || !plain(m.Elem()) {
		return nil
	}
	return m
}

// plain reports whether two values of t are the same state exactly when they are ==. Floats may not be.
func plain(t types.Type) bool {
	return shape.Flat(t) && types.Comparable(t) &&
		!slices.ContainsFunc(shape.Reach(t), func(part types.Type) bool { return shape.Has(part, types.IsFloat|types.IsComplex) })
}

func (g *generator) tableCodec(put, get *code, index int, m *types.Map) {
	number := g.State.Parts[index].Fields[0]
	t, field := g.State.Struct.Field(number).Type(), g.field(expand("$g.m"), g.State.Root, number)
	entry, putEntry, getEntry := g.entryCodec(m)
	g.members.line("table%d $codec.Table[%s, %s, %s]", index, g.view(t), g.view(m.Key()), g.view(m.Elem()))
	g.nameField(put, g.State.Root, number)
	put.line("$v := &%s", field)
	g.claimMap(put, t)
	put.line("$entries := $g.table%d.Entries(*$v)\n%s\n%s", index, g.sortEntries(m), putInt(expand("len($entries)")))
	put.line("for $i := range $entries { %s }", putEntry)
	get.line("var $p *$pools; _ = $p\n$size := int($g.r.Int()); %s = $g.table%d.Begin($size)", field, index)
	get.line("for range $size { var $e %s; %s; $g.table%d.Add($e) }", entry, getEntry, index)
}
