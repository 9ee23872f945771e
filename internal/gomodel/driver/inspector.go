package driver

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"

	"github.com/specloom/specloom/internal/gomodel/call"
	"github.com/specloom/specloom/internal/gomodel/codec"
	"github.com/specloom/specloom/internal/machine"
)

// Values implements [machine.Inspector].
func (s *Stepper) Values(action, index int) (values []machine.Scalar, varying bool, err error) {
	r := s.rules[action]
	p := r.params[index]
	s.err, s.visit = nil, func(o *machine.Outcome) {
		if o.Kind == machine.Panicked {
			s.fail(o.Place, "", "a domain of %s panics: %s", r.Name, o.Reason)
		}
	}
	if r.dynamic, p.supplied, p.filled = true, nil, false; s.fill(r, index) {
		values = slices.Clone(s.scalarsOf(r, p))
	}
	return values, p.Dynamic, s.err
}

// Ask implements [machine.Inspector].
func (s *Stepper) Ask(query int, args []machine.Scalar) (answer bool, err error) {
	method, function := &s.model.Queries[query], reflect.ValueOf(s.binding.Queries[query])
	values := []reflect.Value{reflect.ValueOf(s.binding.Model)}
	s.err = nil
	for i, arg := range args {
		values = append(values, reflect.New(function.Type().In(i+1)).Elem())
		if _, err := s.assign(values[i+1], arg); err != nil {
			s.fail(method.Place, "", "Cord calls %s with a wrong argument: %v", method.Name, err)
			return false, s.err
		}
	}
	finished := s.protect(func() { answer = function.Call(values)[0].Bool() })
	if s.Call.Status == call.Panicked {
		s.fail(s.place, "let it return false where it has no answer", "%s panics when Cord calls it: %s", method.Name, s.Call.Reason)
	} else if !finished || s.Call.Choices.Any() {
		s.fail(method.Place, "return false in place of a failed guard", "Cord calls %s, so it cannot use Require, RequireBound or Choose", method.Name)
	}
	s.clearCall()
	s.binding.Decode() // in case it changed something
	return answer, s.err
}

// With implements [machine.Inspector].
func (s *Stepper) With(path []string, value machine.Scalar) ([]byte, error) {
	field := reflect.ValueOf(s.binding.Model).Elem()
	for _, name := range path {
		field = field.FieldByName(name)
	}
	if _, err := s.assign(reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem(), value); err != nil {
		return nil, err
	}
	s.rule = s.init
	s.init.Encode()
	s.Writer.Overlap() // which also ends the record of what was written
	return bytes.Clone(s.Writer.Bytes()), nil
}

// Sampled implements [machine.Inspector]: a Go model's domains are all its values.
func (s *Stepper) Sampled() bool { return false }

// A numbering is for finding the numbers of all of some objects. It scans a few, and indexes more.
type numbering struct {
	objects []codec.Object
	index   map[unsafe.Pointer]int
}

func (s *Stepper) newNumbering(objects []codec.Object) numbering {
	const few = 32
	if len(objects) <= few {
		return numbering{objects: objects}
	}
	return numbering{index: s.objectNumbers(objects)}
}

func (n numbering) of(address unsafe.Pointer) int {
	if n.index == nil {
		return objectNumber(n.objects, address)
	}
	return n.index[address]
}

// fillInstances lists the objects after a step. Written says that the step wrote them.
func (s *Stepper) fillInstances(written bool) {
	o, before := &s.outcome, s.Reader.Objects()
	after := before
	if written {
		after = s.Writer.Objects()
	}
	o.Instances = o.Instances[:0]
	was, is := s.newNumbering(before), s.newNumbering(after)
	for _, object := range after {
		o.Instances = append(o.Instances, machine.Instance{
			Type:   s.model.Signature.Objects[object.Type].Name,
			Before: int64(was.of(object.Address)),
			After:  int64(is.of(object.Address)),
		})
	}
}
