package eval

import (
	"bytes"
	"encoding/hex"
	"encoding/json/jsontext"
	"errors"
	"fmt"

	"github.com/specloom/specloom/internal/iml/syntax"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/rawjson"
)

// ReadJSON reads a value of type t. A field or a payload that is left out becomes Missing.
// The error is a *MismatchError if the value does not fit the type, and another if it is not JSON or repeats a key.
//
// JSON strings hold only UTF-8, and IML's hold any bytes. Those that are not UTF-8 are written {"hex": "ff00"}.
func ReadJSON(data []byte, t *types.Type) (Value, error) {
	if rawjson.Valid(data) {
		return ReadValidJSON(data, t)
	}
	offset, err := rawjson.Fault(string(data))
	if errors.Is(err, rawjson.ErrShort) || errors.Is(err, rawjson.ErrMore) {
		return Value{}, fmt.Errorf("malformed JSON: %w", err)
	}
	return Value{}, fmt.Errorf("malformed JSON, at byte %d: %w", offset+1, err)
}

// ReadValidJSON is ReadJSON for data that is known to be JSON.
func ReadValidJSON(data []byte, t *types.Type) (Value, error) {
	r := jsonReader{rawjson.NewCursor(data), &arena{lasting: true}}
	return r.value(t)
}

// ReadValidJSON is [ReadValidJSON], for a value that lasts only until the scratch is released.
func (s *Scratch) ReadValidJSON(data []byte, t *types.Type) (Value, error) {
	r := jsonReader{rawjson.NewCursor(data), &s.arena}
	return r.value(t)
}

type jsonReader struct {
	rawjson.Cursor
	records *arena
}

func (r *jsonReader) value(t *types.Type) (Value, error) {
	if t.Kind() == types.IntKind {
		if n, ok := r.ReadCount(); ok {
			return Number(num.Int(n)), nil
		}
	}
	switch kind, next := t.Kind(), r.PeekKind(); {
	case kind == types.RecordKind && next == '{':
		return r.record(t)
	case t.IsList() && next == '[':
		items, err := r.items(t.Element())
		return List(items...), err
	case kind == types.MapKind && next == '{':
		return r.table(t)
	case kind == types.MapKind && next == '[' && t.Element().Kind() == types.BoolKind:
		return r.set(t)
	case kind == types.TupleKind && next == '[':
		return r.tuple(t)
	case kind == types.StringKind && next == '{':
		return r.hexString()
	case t.IsOption() && next == 'n':
		r.ReadValue()
		return Constructor(noneTag), nil
	case isPlainOption(t):
		payload, err := r.value(t.Members()[someTag].Type)
		return Constructor(someTag).With(payload), inside(err, t, someTag)
	case kind == types.VariantKind && next == '{' && !t.IsList():
		return r.tagged(t)
	}
	return jsonScalar(r.ReadValue(), t)
}

func jsonScalar(raw jsontext.Value, t *types.Type) (Value, error) {
	switch kind, next := t.Kind(), raw.Kind(); {
	case t.IsList():
	case t.IsChar():
		if v, ok := jsonChar(raw); ok {
			return v, nil
		}
	case kind == types.BoolKind && (next == 't' || next == 'f'):
		return Bool(next == 't'), nil
	case kind == types.StringKind && next == '"':
		return String(string(unquote(raw))), nil
	case (kind == types.IntKind || kind == types.RealKind) && next == '0':
		n, ok := parseNumber(raw)
		if !ok {
			return Value{}, fmt.Errorf("the number %s is too large: it may have %d digits, and four in its exponent", brief(string(raw)), syntax.MaxDigits)
		}
		if kind == types.RealKind || n.IsInt() {
			return Number(n), nil
		}
	case kind == types.RealKind && next == '"':
		if n, ok := parseNumber(unquote(raw)); ok {
			return Number(n), nil
		}
	case kind == types.VariantKind && next == '"':
		name := unquote(raw)
		tag, ok := t.Index(string(name))
		if !ok {
			return Value{}, unknownConstructor(t, string(name), nil)
		}
		if constructor := t.Members()[tag]; constructor.Type != nil {
			return Value{}, lacksPayload(constructor, `{"tag":"`+constructor.Name+`"}`)
		}
		return Constructor(tag), nil
	}
	found := jsonSample(raw)
	if raw.Kind() == 'n' {
		found.typ = t.String() + " option"
		if t.Kind() == types.TupleKind && len(t.Members()) > 0 {
			found.typ = "(" + t.String() + ") option"
		}
	}
	return Value{}, wrongType(t, found, jsonForm(t))
}

var jsonForms = [...]string{
	types.BoolKind:    "true or false",
	types.IntKind:     "a whole number, without quotes",
	types.RealKind:    `a number, or a fraction such as "1/3"`,
	types.StringKind:  "a string",
	types.TupleKind:   "an array",
	types.RecordKind:  "an object",
	types.VariantKind: `"Name", or {"tag":"Name","value":…}`,
}

func jsonSample(raw jsontext.Value) sample {
	found := sample{text: string(raw)}
	switch raw.Kind() {
	case 't', 'f':
		found.typ = "bool"
	case '"':
		found.typ = "string"
	case '0':
		if found.typ = "int"; bytes.ContainsAny(raw, ".eE") {
			found.typ = "real"
		}
	}
	return found
}

func parseNumber(text []byte) (num.Num, bool) {
	if len(text) > syntax.MaxDigits {
		return num.Num{}, false
	}
	return num.Parse(string(text))
}

// unquote returns the bytes of a string that the decoder has accepted. They may be part of it.
func unquote(raw jsontext.Value) []byte {
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, raw)
	return text
}

// object calls member with each key of an object. It must read the key's value.
func (r *jsonReader) object(member func(key []byte) error) error {
	r.SkipBracket()
	for r.PeekKind() != '}' {
		if err := member(unquote(r.ReadValue())); err != nil {
			return err
		}
	}
	r.SkipBracket()
	return nil
}

func repeatedKey(key []byte) error { return fmt.Errorf("the key %q is given twice", key) }

func (r *jsonReader) record(t *types.Type) (_ Value, err error) {
	fields := t.Members()
	o := r.records.newObject(len(fields))
	for i := range o.parts {
		o.parts[i] = Missing
	}
	r.SkipBracket()
	for index := 0; r.PeekKind() != '}'; index++ {
		// Keys mostly come in the order of the fields.
		if index == len(fields) || !r.SkipKey(fields[index].Name) {
			key, known := unquote(r.ReadValue()), false
			if index, known = t.Index(string(key)); !known {
				return Value{}, unknownField(t, string(key), jsonSample(r.ReadValue()))
			}
		}
		if !o.parts[index].IsMissing() {
			return Value{}, repeatedKey([]byte(fields[index].Name))
		}
		if o.parts[index], err = r.value(fields[index].Type); err != nil {
			return Value{}, inside(err, t, index)
		}
	}
	r.SkipBracket()
	return o.seal(), nil
}

func (r *jsonReader) tuple(t *types.Type) (Value, error) {
	var items []Value
	count := 0
	err := r.array(func(index int) error {
		if count++; index >= len(t.Members()) {
			r.ReadValue()
			return nil
		}
		item, err := r.value(t.Members()[index].Type)
		items = append(items, item)
		return inside(err, t, index)
	})
	if err == nil && count != len(t.Members()) {
		err = wrongLength(t, count)
	}
	return Tuple(items...), err
}

func (r *jsonReader) hexString() (Value, error) {
	v := Missing
	notHex := func() error { return wrongType(types.String, sample{text: "{…}"}, `a string, or {"hex":"ff00"}`) }
	err := r.object(func(key []byte) error {
		if string(key) != "hex" {
			return notHex()
		}
		if !v.IsMissing() {
			return repeatedKey(key)
		}
		digits := r.ReadValue()
		if digits.Kind() != '"' {
			return notHex()
		}
		text, err := hex.AppendDecode(nil, unquote(digits))
		if v = String(string(text)); err != nil {
			return notHex()
		}
		return nil
	})
	if err == nil && v.IsMissing() {
		err = notHex()
	}
	return v, err
}

// tagged reads {"tag": …, "value": …}.
func (r *jsonReader) tagged(t *types.Type) (Value, error) {
	var name string
	var hasName bool
	var unread jsontext.Value // a payload whose type was not known when it came
	payload := Missing
	notTagged := func() error { return wrongType(t, sample{text: "{…}"}, jsonForms[types.VariantKind]) }
	err := r.object(func(key []byte) (err error) {
		switch isTag := string(key) == "tag"; {
		case !isTag && string(key) != "value":
			return notTagged()
		case isTag && hasName, !isTag && (unread != nil || !payload.IsMissing()):
			return repeatedKey(key)
		case isTag:
			raw := r.ReadValue()
			if raw.Kind() != '"' {
				return notTagged()
			}
			name, hasName = string(unquote(raw)), true
			return nil
		}
		if tag, known := t.Index(name); known && t.Members()[tag].Type != nil {
			payload, err = r.value(t.Members()[tag].Type)
			return inside(err, t, tag)
		}
		unread = r.ReadValue()
		return nil
	})
	tag, known := t.Index(name)
	switch {
	case err != nil:
		return Value{}, err
	case !hasName:
		return Value{}, notTagged()
	case !known && unread == nil:
		return Value{}, unknownConstructor(t, name, nil)
	case !known:
		return Value{}, unknownConstructor(t, name, new(jsonSample(unread)))
	case t.Members()[tag].Type == nil && unread == nil:
		return Constructor(tag), nil
	case t.Members()[tag].Type == nil:
		return Value{}, unwantedPayload(t, name, jsonSample(unread))
	case unread != nil:
		payload, err = ReadValidJSON(unread, t.Members()[tag].Type)
	}
	return Constructor(tag).With(payload), inside(err, t, tag)
}
