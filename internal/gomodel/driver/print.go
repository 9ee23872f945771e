package driver

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/gomodel/call"
	"github.com/specloom/specloom/internal/gomodel/codec"
	"github.com/specloom/specloom/internal/harness"
	"github.com/specloom/specloom/internal/machine"
)

// A printer writes a Go value as text and as JSON. It calls none of the model's own String or
// MarshalJSON methods, which could hide a difference between states.
type printer struct {
	stepper *Stepper
	numbers map[unsafe.Pointer]int // of the state's objects
	whole   bool                   // write each of those out where it first appears
	marks   bool
	seen    map[unsafe.Pointer]bool // objects written out, or being written
}

func (s *Stepper) newPrinter(objects []codec.Object, whole bool) *printer {
	return &printer{stepper: s, numbers: s.objectNumbers(objects), whole: whole, seen: map[unsafe.Pointer]bool{}}
}

func (s *Stepper) Show() machine.Value {
	show := func(p *printer) machine.Literal {
		model := reflect.ValueOf(s.binding.Model)
		p.seen[model.UnsafePointer()] = true
		return p.print(model.Elem())
	}
	state := show(s.newPrinter(s.Reader.Objects(), true).marking())
	if s.model.Marks && (len(s.Reader.Objects()) > 1 || harness.HasMarks(state.JSON)) {
		state.Parts = show(s.newPrinter(s.Reader.Objects(), true)).Parts // Cord reads the fields, as plain values
	}
	return &state
}

// A layout is what the printer needs to know of a type, which is slow to ask reflect for.
type layout struct {
	constants []machine.Constant
	words     map[int64]machine.Literal // the first name of each constant
	fields    []reflect.StructField     // those that are state
}

func (s *Stepper) layoutOf(t reflect.Type) *layout {
	if known := s.layouts[t]; known != nil {
		return known
	}
	l := &layout{constants: s.model.Enums[t.PkgPath()+"."+t.Name()], words: map[int64]machine.Literal{}}
	for _, constant := range slices.Backward(l.constants) {
		l.words[constant.Value.Int] = word(constant.Name)
	}
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if field.Name != "_" && !isProgram(field.Type) {
				l.fields = append(l.fields, field)
			}
		}
	}
	s.layouts[t] = l
	return l
}

func (p *printer) print(v reflect.Value) machine.Literal {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return plain(strconv.FormatBool(v.Bool()))
	case v.CanInt():
		return p.integer(v, strconv.FormatInt(v.Int(), 10))
	case v.CanUint():
		return p.integer(v, strconv.FormatUint(v.Uint(), 10))
	case v.CanFloat() && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
		return plain(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()))
	case v.CanFloat():
		return word(fmt.Sprint(v.Float()))
	case v.CanComplex():
		return word(fmt.Sprint(v.Complex()))
	case kind == reflect.String:
		p.stepper.garbled = p.stepper.garbled || !utf8.ValidString(v.String())
		return text(v.String())
	case kind == reflect.Struct:
		return p.structure(v)
	case kind == reflect.Map:
		return p.mapping(v)
	case kind == reflect.Array && isUUID(v.Type()):
		id, _ := harness.ArrayText(v)
		return word(id)
	case kind == reflect.Slice, kind == reflect.Array:
		return list("[", v.Len(), func(i int) machine.Literal { return p.print(v.Index(i)) }, "]")
	case v.IsNil():
		return machine.Literal{Text: "nil", JSON: "null"}
	case kind == reflect.Pointer:
		return p.pointer(v)
	}
	return text(fmt.Sprint(v)) // an error, which only a result can be
}

func (p *printer) integer(v reflect.Value, digits string) machine.Literal {
	if name, found := p.stepper.layoutOf(v.Type()).words[p.stepper.scalar(v, nil).Int]; found {
		return name
	}
	return p.markedNumber(v, digits)
}

func (p *printer) structure(v reflect.Value) machine.Literal {
	declared := p.stepper.layoutOf(v.Type()).fields
	fields := slices.Grow([]machine.Field(nil), len(declared))
	for i := range declared {
		fields = append(fields, machine.Field{Name: declared[i].Name, Value: new(p.print(v.Field(declared[i].Index[0])))})
	}
	return record(fields)
}

func isProgram(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Type == reflect.TypeFor[call.Link]()
}

// isUUID does not import the package, which would add its random numbers to every runner.
func isUUID(t reflect.Type) bool { return t.PkgPath() == "uuid" && t.Name() == "UUID" }

func isSet(t reflect.Type) bool { return t.Elem().Kind() == reflect.Struct && t.Elem().NumField() == 0 }

func (p *printer) mapping(v reflect.Value) machine.Literal {
	type entry struct {
		key, value reflect.Value
		order      machine.Scalar
	}
	var entries []entry
	for key, value := range v.Seq2() {
		entries = append(entries, entry{key, value, p.order(key)})
	}
	slices.SortFunc(entries, func(a, b entry) int { return compareScalars(a.order, b.order) })
	keyKind := v.Type().Key().Kind()
	asObject := !p.marks && (keyKind == reflect.String || reflect.Bool <= keyKind && keyKind <= reflect.Uintptr)
	items := make([]machine.Literal, len(entries))
	for i, e := range entries {
		key := p.print(e.key)
		if items[i] = key; isSet(v.Type()) {
			continue
		}
		value := p.print(e.value)
		items[i] = machine.Literal{Text: key.Text + ": " + value.Text, JSON: "[" + key.JSON + "," + value.JSON + "]"}
		if asObject {
			if key.JSON[0] != '"' {
				key.JSON = formula.Quote(key.JSON)
			}
			items[i].JSON = key.JSON + ":" + value.JSON
		}
	}
	all := list("{", len(items), func(i int) machine.Literal { return items[i] }, "}")
	if asObject && !isSet(v.Type()) {
		all.JSON = "{" + all.JSON[1:len(all.JSON)-1] + "}"
	}
	return p.markedMap(v, all)
}

// order returns what a key is sorted by.
func (p *printer) order(key reflect.Value) machine.Scalar {
	switch kind := key.Kind(); {
	case key.CanInt(), key.CanUint(), kind == reflect.String:
		return p.stepper.scalar(key, nil)
	case kind == reflect.Pointer && p.numbers[key.UnsafePointer()] > 0:
		return machine.Scalar{Int: int64(p.numbers[key.UnsafePointer()])}
	}
	brief := *p
	brief.whole = false
	return machine.Scalar{Text: brief.print(key).Text}
}

func compareScalars(a, b machine.Scalar) int {
	return cmp.Or(cmp.Compare(a.Int, b.Int), cmp.Compare(a.Text, b.Text))
}

func (p *printer) pointer(v reflect.Value) machine.Literal {
	address := v.UnsafePointer()
	number := p.numbers[address]
	name := objectName(v.Type(), number)
	if p.seen[address] || number > 0 && !p.whole {
		return reference(name)
	}
	p.seen[address] = true
	target := p.print(v.Elem())
	if number == 0 {
		delete(p.seen, address)
		return machine.Literal{Text: "&" + target.Text, JSON: target.JSON}
	}
	id := `{"$id":` + formula.Quote(name)
	switch {
	case p.marks:
		return machine.Literal{Text: name + target.Text, JSON: target.JSON}
	case v.Elem().Kind() != reflect.Struct:
		return machine.Literal{Text: name + "(" + target.Text + ")", JSON: id + `,"value":` + target.JSON + "}"}
	case target.Parts != nil:
		id += ","
	}
	return machine.Literal{Text: name + target.Text, JSON: id + target.JSON[1:]}
}

func objectName(pointer reflect.Type, number int) string {
	name, _, _ := strings.Cut(pointer.Elem().Name(), "[")
	return cmp.Or(name, "object") + "#" + strconv.Itoa(number)
}

func plain(s string) machine.Literal { return machine.Literal{Text: s, JSON: s} }
func word(s string) machine.Literal  { return machine.Literal{Text: s, JSON: formula.Quote(s)} }
func text(s string) machine.Literal {
	if !utf8.ValidString(s) {
		return machine.Literal{Text: strconv.Quote(s), JSON: string(harness.Encode(harness.Text(s)))}
	}
	return machine.Literal{Text: strconv.Quote(s), JSON: formula.Quote(s)}
}

func reference(name string) machine.Literal {
	return machine.Literal{Text: name, JSON: `{"$ref":` + formula.Quote(name) + "}"}
}

// scratchSize is enough for most values to be put together on the stack.
const scratchSize = 256

func list(before string, count int, item func(i int) machine.Literal, after string) machine.Literal {
	texts, values := append(make([]byte, 0, scratchSize), before...), append(make([]byte, 0, scratchSize), '[')
	for i := range count {
		if i > 0 {
			texts, values = append(texts, ", "...), append(values, ',')
		}
		next := item(i)
		texts, values = append(texts, next.Text...), append(values, next.JSON...)
	}
	return machine.Literal{Text: string(append(texts, after...)), JSON: string(append(values, ']'))}
}

// record joins fields whose values are literals, and whose names are Go's, and so need no escapes.
func record(fields []machine.Field) machine.Literal {
	texts, members := append(make([]byte, 0, scratchSize), '{'), append(make([]byte, 0, scratchSize), '{')
	for i, field := range fields {
		if i > 0 {
			texts, members = append(texts, ", "...), append(members, ',')
		}
		value := field.Value.(*machine.Literal)
		texts = append(append(append(texts, field.Name...), ": "...), value.Text...)
		members = append(append(append(append(members, '"'), field.Name...), `":`...), value.JSON...)
	}
	return machine.Literal{Text: string(append(texts, '}')), JSON: string(append(members, '}')), Parts: fields}
}
