package eval

import "sync"

// A Scratch evaluates functions in memory that it uses again and again. A value that it makes lasts only until
// an earlier mark is released. It is for one goroutine, and its zero value is ready.
type Scratch struct{ thread }

var scratches = sync.Pool{New: func() any { return new(Scratch) }}

// A Mark is how much of a Scratch was in use at some time. The zero Mark is none.
type Mark struct{ objects, parts int }

// An arena hands out objects from two arrays, and from the heap once those are used up.
type arena struct {
	objects []object
	parts   []Value
	used    Mark
	wanted  Mark // the most that did not fit, since the arrays were made
	lasting bool // take everything from the heap
}

// The arrays grow no longer than this, so a long evaluation leaves its garbage to the collector.
const maxArena = 1 << 12

// newObject returns an object whose parts must all be filled in.
func (a *arena) newObject(parts int) *object {
	if a.lasting {
		return newObject(parts)
	}
	at := a.used
	a.used = Mark{at.objects + 1, at.parts + parts}
	if at.objects >= len(a.objects) || a.used.parts > len(a.parts) {
		a.wanted = Mark{max(a.wanted.objects, a.used.objects), max(a.wanted.parts, a.used.parts)}
		return newObject(parts)
	}
	o := &a.objects[at.objects]
	o.parts, o.function = a.parts[at.parts:a.used.parts], nil
	return o
}

// tuple is Tuple, for at least one part.
func (a *arena) tuple(parts ...Value) Value {
	o := a.newObject(len(parts))
	copy(o.parts, parts)
	return o.seal()
}

// with is Value.With.
func (a *arena) with(constructor, payload Value) Value {
	o := a.newObject(1)
	o.parts[0] = payload
	return Value{constructor.n, o.seal().ref}
}

// Mark returns the present mark.
func (s *Scratch) Mark() Mark { return s.used }

// Release ends the life of all the values that were made since the mark.
func (s *Scratch) Release(mark Mark) {
	if s.used = mark; s.wanted != (Mark{}) {
		s.grow()
	}
}

// grow leaves the old arrays to the values that are still in them.
func (a *arena) grow() {
	if size := min(2*a.wanted.objects, maxArena); size > len(a.objects) {
		a.objects = make([]object, size)
	}
	if size := min(2*a.wanted.parts, 4*maxArena); size > len(a.parts) {
		a.parts = make([]Value, size)
	}
	a.wanted = Mark{}
}

// Call is Func.Call, for arguments that are known to be complete and of the right number.
// If s is nil, the result lasts.
func (s *Scratch) Call(f *Func, args ...Value) (Value, error) {
	if s == nil {
		return f.Call(args...)
	}
	ration := &f.closure.function.globals.ration
	allowed := ration.allowance()
	s.steps, s.recursions = maxSteps, allowed
	v, err := s.run(f, args)
	ration.charge(allowed - s.recursions)
	switch {
	case err != nil:
		return Value{}, err.Diagnostic
	case v.ref != nil && v.ref.size == maxSize:
		return Value{}, f.span.Errorf("the value of this has more than %d parts", maxSize).Hintf("look for data that doubles again and again")
	}
	return v, nil
}
