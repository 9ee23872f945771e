package driver

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/specloom/specloom/internal/gomodel/codec"
	"github.com/specloom/specloom/internal/machine"
)

// scalar returns an argument or a result as a scalar. Objects are those of the state.
func (s *Stepper) scalar(v reflect.Value, objects []codec.Object) machine.Scalar {
	switch {
	case v.CanInt():
		return machine.Scalar{Int: v.Int()}
	case v.CanUint():
		return machine.Scalar{Int: int64(v.Uint())}
	case v.CanFloat():
		return machine.Scalar{Int: int64(math.Float64bits(v.Float()))}
	case v.Kind() == reflect.Bool:
		return machine.Scalar{Int: int64(codec.Bit(v.Bool()))}
	case v.Kind() == reflect.String:
		return machine.Scalar{Text: v.String()}
	case v.Kind() == reflect.Pointer:
		if number := objectNumber(objects, v.UnsafePointer()); number > 0 || v.IsNil() {
			return machine.Scalar{Int: int64(number)}
		}
	}
	return machine.Scalar{Text: s.newPrinter(objects, false).print(v).JSON}
}

// exactScalar fails for a value that assign could not read back.
func (s *Stepper) exactScalar(r *rule, v reflect.Value, objects []codec.Object) machine.Scalar {
	s.garbled = false
	scalar := s.scalar(v, objects)
	if s.garbled {
		s.fail(r.Place, "use a []byte for data that is not text", "an argument or result of %s holds a string that is not UTF-8: %.100s", r.Name, s.newPrinter(objects, false).print(v).Text)
	}
	return scalar
}

// objectNumber returns the number of an object among those of its type, or 0 if it is not there.
func objectNumber(objects []codec.Object, address unsafe.Pointer) int {
	i := slices.IndexFunc(objects, func(o codec.Object) bool { return o.Address == address })
	number := 0
	for _, o := range objects[:i+1] {
		if o.Type == objects[i].Type {
			number++
		}
	}
	return number
}

// objectNumbers returns the objectNumber of each object.
func (s *Stepper) objectNumbers(objects []codec.Object) map[unsafe.Pointer]int {
	numbers, counts := make(map[unsafe.Pointer]int, len(objects)), make([]int, len(s.binding.Objects))
	for _, o := range objects {
		if counts[o.Type]++; numbers[o.Address] == 0 {
			numbers[o.Address] = counts[o.Type]
		}
	}
	return numbers
}

// rank keeps objects in the order that they had, then puts those that the step returns.
// That way the number of a result never depends on an address.
func (s *Stepper) rank(address unsafe.Pointer) int {
	before := s.Reader.Objects()
	if i := slices.IndexFunc(before, func(o codec.Object) bool { return o.Address == address }); i >= 0 {
		return i
	}
	for i, result := range s.rule.results {
		if result.Kind() == reflect.Pointer && result.UnsafePointer() == address {
			return len(before) + i
		}
	}
	return math.MaxInt
}

// assign is the inverse of scalar. It returns false for an object that the state does not have.
func (s *Stepper) assign(v reflect.Value, scalar machine.Scalar) (exists bool, err error) {
	switch {
	case v.CanInt() && v.OverflowInt(scalar.Int), v.CanUint() && v.OverflowUint(uint64(scalar.Int)):
		return false, fmt.Errorf("%d does not fit in %s", scalar.Int, v.Type())
	case v.CanInt():
		v.SetInt(scalar.Int)
	case v.CanUint():
		v.SetUint(uint64(scalar.Int))
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(uint64(scalar.Int)))
	case v.Kind() == reflect.Bool:
		v.SetBool(scalar.Int != 0)
	case v.Kind() == reflect.String:
		v.SetString(scalar.Text)
	case v.Kind() == reflect.Pointer && scalar.Text == "":
		return s.assignObject(v, int(scalar.Int)), nil
	default:
		return true, s.parse(v, json.RawMessage(scalar.Text))
	}
	return true, nil
}

func (s *Stepper) assignObject(v reflect.Value, number int) (exists bool) {
	v.SetZero()
	typ := slices.IndexFunc(s.binding.Objects, func(o any) bool { return reflect.TypeOf(o).Elem() == v.Type().Elem() })
	for _, o := range s.Reader.Objects() {
		if o.Type == typ && number > 0 {
			if number--; number == 0 {
				v.Set(reflect.NewAt(v.Type().Elem(), o.Address))
			}
		}
	}
	return number == 0
}

func (s *Stepper) Describe(c *machine.Call) machine.Step {
	action, r := &s.model.Signature.Actions[c.Action], s.rules[c.Action]
	step := machine.Step{Label: action.Label, Requirements: c.Requirements}
	var args []machine.Field
	for i, arg := range c.Args {
		args = append(args, machine.Field{Name: action.Params[i].Name, Value: new(s.describe(r.params[i].values.Type().Elem(), arg))})
	}
	arguments := record(args)
	arguments.Text = strings.TrimSuffix(arguments.Text[1:], "}")
	step.Action = &arguments
	result := func(i int) machine.Literal { return s.describe(r.results[i].Type(), c.Results[i]) }
	if len(c.Results) == 1 {
		step.Result = new(result(0))
	} else if len(c.Results) > 1 {
		step.Result = new(list("(", len(c.Results), result, ")"))
	}
	return step
}

func (s *Stepper) describe(t reflect.Type, scalar machine.Scalar) machine.Literal {
	if t.Kind() == reflect.Pointer && scalar.Int > 0 {
		return reference(objectName(t, int(scalar.Int)))
	}
	v := reflect.New(t).Elem()
	if _, err := s.assign(v, scalar); err != nil {
		return machine.Literal{Text: scalar.Text, JSON: scalar.Text} // it has objects or an error in it
	}
	return s.newPrinter(nil, false).marking().print(v)
}
