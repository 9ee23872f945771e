package eval

import (
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/iml/types"
)

// Lists, maps and characters are written in forms of their own.

// members returns the keys of a map to bools that have true. If those cannot be listed, it returns the others.
func members(v Value, t *types.Type) (keys []Value, listed bool) {
	const few = 256
	if count := t.Key().Count(); v.Default().Bool() && count > 0 && count <= few {
		keys = slices.DeleteFunc(All(t.Key()), func(key Value) bool { return !v.get(key).Bool() })
		slices.SortFunc(keys, compare)
		return keys, true
	}
	for key := range v.Entries() {
		keys = append(keys, key)
	}
	return keys, !v.Default().Bool()
}

// appendAll writes values in square brackets.
func appendAll(buf []byte, values []Value, t *types.Type, separator string, write func([]byte, Value, *types.Type) []byte) []byte {
	buf = append(buf, '[')
	for i, v := range values {
		if i > 0 {
			buf = append(buf, separator...)
		}
		buf = write(buf, v, t)
	}
	return append(buf, ']')
}

func appendListText(buf []byte, v Value, t *types.Type) []byte {
	items, end := v.Items()
	if end.IsMissing() {
		for _, item := range items {
			buf = append(appendArgument(buf, item, t.Element()), " :: "...)
		}
		return append(buf, '_')
	}
	if t.Element().IsChar() && v.Complete() && len(items) > 0 {
		text := make([]byte, len(items))
		for i, item := range items {
			text[i] = item.byte()
		}
		if !slices.ContainsFunc(text, func(b byte) bool { return b < ' ' || b > '~' }) && !strings.Contains(string(text), "|l}") {
			return fmt.Appendf(buf, "{l|%s|l}", text)
		}
	}
	return appendAll(buf, items, t.Element(), "; ", appendText)
}

func appendCharText(buf []byte, b byte) []byte {
	if b < ' ' || b > '~' || b == '\'' || b == '\\' {
		return fmt.Appendf(buf, `'\x%02x'`, b)
	}
	return append(buf, '\'', b, '\'')
}

func appendMapText(buf []byte, v Value, t *types.Type) []byte {
	if t.Element().Kind() == types.BoolKind {
		keys, listed := members(v, t)
		if listed {
			return appendAll(append(buf, "Set.of_list "...), keys, t.Key(), "; ", appendText)
		}
		return append(appendAll(append(buf, "Set.complement (Set.of_list "...), keys, t.Key(), "; ", appendText), ')')
	}
	if v.entryCount() == 0 {
		return appendArgument(append(buf, "Map.const "...), v.Default(), t.Element())
	}
	buf, before := appendArgument(append(buf, "Map.of_list ~default:"...), v.Default(), t.Element()), " [("
	for key, value := range v.Entries() {
		buf = append(appendText(append(buf, before...), key, t.Key()), ", "...)
		buf, before = append(appendText(buf, value, t.Element()), ')'), "; ("
	}
	return append(buf, ']')
}

func appendMapJSON(buf []byte, v Value, t *types.Type) []byte {
	if t.Element().Kind() == types.BoolKind {
		if keys, listed := members(v, t); listed {
			return appendAll(buf, keys, t.Key(), ",", appendJSON)
		}
	}
	buf, before := append(appendJSON(append(buf, `{"default":`...), v.Default(), t.Element()), `,"entries":[`...), "["
	for key, value := range v.Entries() {
		buf = append(appendJSON(append(buf, before...), key, t.Key()), ',')
		buf, before = append(appendJSON(buf, value, t.Element()), ']'), ",["
	}
	return append(buf, "]}"...)
}

func appendCharJSON(buf []byte, b byte) []byte {
	if quoted, err := jsontext.AppendQuote(nil, []byte{b}); err == nil {
		return append(buf, quoted...)
	}
	return fmt.Append(buf, b)
}
