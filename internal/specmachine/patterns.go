package specmachine

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/harness"
	"github.com/specloom/specloom/internal/iml/types"
)

// MarkState turns the JSON of a state into a pattern, as package harness reads them.
func (m *Machine) MarkState(text string) string { return marked(text, m.sys.State) }

// MarkResult is [Machine.MarkState] for an output.
func (m *Machine) MarkResult(text string) string { return marked(text, m.sys.Output) }

// MarkArgs is [Machine.MarkState] for the arguments of a request.
func (m *Machine) MarkArgs(request, text string) string {
	switch s, found := m.shapeFor(request); {
	case !found:
		return text
	case s.isRecord():
		return marked(text, s.payload)
	default:
		return markedFields(text, types.Member{Name: "value", Type: s.payload})
	}
}

// marked marks ids, and what is in no order. It leaves alone all that does not have the shape of its type.
func marked(text string, t *types.Type) string {
	switch {
	case t == nil || text == "null":
	case t == types.ID:
		return mark(harness.MarkID, text)
	case t.IsList():
		return markedItems(text, func(int) *types.Type { return t.Element() })
	case t.Kind() == types.MapKind && text[0] == '[':
		return mark(harness.MarkSet, markedItems(text, func(int) *types.Type { return t.Key() }))
	case t.Kind() == types.MapKind:
		var table struct{ Default, Entries json.RawMessage }
		if json.Unmarshal([]byte(text), &table) == nil && table.Default != nil && table.Entries != nil {
			entries := markedItems(string(table.Entries), func(int) *types.Type { return t.Entry() })
			return `{"default":` + marked(string(table.Default), t.Element()) + `,"entries":` + mark(harness.MarkSet, entries) + "}"
		}
	case t.Kind() == types.TupleKind:
		return markedItems(text, func(i int) *types.Type { return t.Members()[min(i, len(t.Members())-1)].Type })
	case t.Kind() == types.RecordKind:
		return markedFields(text, t.Members()...)
	case t.IsOption() && !t.Members()[1].Type.IsOption():
		return marked(text, t.Members()[1].Type)
	case t.Kind() == types.VariantKind && text[0] == '{':
		var tagged struct{ Tag string }
		_ = json.Unmarshal([]byte(text), &tagged) // if it fails, no constructor has the tag
		if i, known := t.Index(tagged.Tag); known {
			return markedFields(text, types.Member{Name: "tag"}, types.Member{Name: "value", Type: t.Members()[i].Type})
		}
	}
	return text
}

func mark(key, text string) string { return `{"` + key + `":` + text + "}" }

func markedItems(text string, typeOf func(int) *types.Type) string {
	var items []json.RawMessage
	if json.Unmarshal([]byte(text), &items) != nil {
		return text
	}
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = marked(string(item), typeOf(i))
	}
	return "[" + strings.Join(parts, ",") + "]"
}

func markedFields(text string, members ...types.Member) string {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &fields) != nil || len(fields) != len(members) ||
		slices.ContainsFunc(members, func(member types.Member) bool { return fields[member.Name] == nil }) {
		return text
	}
	parts := make([]string, len(members))
	for i, member := range members {
		parts[i] = string(harness.Encode(member.Name)) + ":" + marked(string(fields[member.Name]), member.Type)
	}
	return "{" + strings.Join(parts, ",") + "}"
}
