package driver

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/specloom/specloom/internal/gomodel/call"
	"github.com/specloom/specloom/internal/machine"
)

// A held state is a further copy of the model, on which calls are not undone.
//
// A rule can tell a decoded state from the one that was encoded: its maps are never nil, its empty
// slices are, its capacities are fixed, and it shares memory with nothing. So after each call the
// copy is settled, which makes it what decoding would give. That is quick for a part whose maps and
// slices hold no others. Any other part is encoded and decoded, if the rule may have written it.
type held struct {
	stepper    *Stepper
	binding    *Binding
	rules      []*rule
	containers []container
	change     machine.Change
}

// CanTake implements [machine.Holder].
func (s *Stepper) CanTake(action int) bool {
	r := s.rules[action]
	// A call that writes cannot be repeated in place to see that it is deterministic. So ever fewer are, packed.
	next := r.runs + 1
	needsRecheck := r.Writes != 0 && (r.MapOrder != "" || next&(next-1) == 0 && repeats(&r.Method, next) > 0)
	return !needsRecheck && !r.ReturnsObjects && !s.options.Objects &&
		!slices.ContainsFunc(s.binding.Conditions, func(c Condition) bool { return c.Restore != nil })
}

// MaxHeld implements [machine.Holder]. Each has its own rules, and its own arrays however empty.
func (s *Stepper) MaxHeld() int {
	const most, room = 32, 32 << 20
	return min(most, 1+room/int(1+reflect.TypeOf(s.binding.Model).Elem().Size()))
}

// NewHeld implements [machine.Holder].
func (s *Stepper) NewHeld() machine.Held {
	h := &held{stepper: s}
	h.binding, h.rules = s.newCopy()
	for _, r := range h.rules {
		if r.Encode = nil; r.Restore != nil {
			r.Restore = h.keepWrites
		}
	}
	for _, part := range h.binding.Parts {
		for _, c := range part.Containers {
			h.containers = append(h.containers, container{field: reflect.ValueOf(c.Field).Elem(), spare: c.Spare})
		}
	}
	return h
}

// swap has the stepper work on this copy, or on its own again.
func (h *held) swap() { h.stepper.binding, h.binding = h.binding, h.stepper.binding }

func (h *held) Load(state []byte) {
	h.stepper.Reader.Begin(state)
	h.binding.Decode()
	for i := range h.containers {
		h.containers[i].adopt()
	}
}

func (h *held) Take(action int, values [][]machine.Scalar, visit machine.Visitor) (machine.Change, error) {
	s, r := h.stepper, h.rules[action]
	h.swap()
	defer h.swap()
	s.Reader.Begin(nil)
	h.change, s.visit, s.err, s.paths = machine.Untouched, visit, nil, 0
	s.runAll(h.rules[action:action+1], values)
	if n := s.rules[action].count(true); r.Writes == 0 && isSampled(n) {
		s.recheck(r, values, repeats(&r.Method, n))
	}
	if s.err != nil || h.change == machine.Advanced && !h.settle(r.Writes) {
		return machine.Spoiled, s.err
	}
	return h.change, nil
}

// keepWrites stands in for undoing a call.
func (h *held) keepWrites() {
	s := h.stepper
	if h.change = machine.Advanced; s.outcome.Kind != machine.Taken || s.Call.Choices.Any() {
		h.change, s.Call.Choices = machine.Spoiled, call.Choices{} // no other path may start from here
	}
}

// settle returns false if the state cannot be decoded as it is.
func (h *held) settle(written uint64) bool {
	w, r, parts := &h.stepper.Writer, &h.stepper.Reader, h.stepper.binding.Parts
	for again := true; again; again = w.Again() {
		w.Begin()
		for i, part := range parts {
			if part.Put != nil && written>>i&1 != 0 {
				part.Put()
			}
		}
	}
	model := reflect.ValueOf(h.stepper.binding.Model)
	w.Claim(model.UnsafePointer(), model.Type().Elem().Size())
	for i := range h.containers {
		w.Claim(h.containers[i].memory())
	}
	if _, _, shared := w.Overlap(); shared || w.Copied {
		w.Copied = false
		return false
	}
	for i := range h.containers {
		h.containers[i].settle()
	}
	r.Begin(w.Bytes())
	for i, part := range parts {
		if part.Get != nil && written>>i&1 != 0 {
			part.Get()
		}
	}
	return true
}

func (h *held) Judge() (accepting bool, violations []machine.Violation, err error) {
	h.swap()
	defer h.swap()
	return h.stepper.Judge()
}

func (h *held) Pack() []byte {
	h.binding.Init.Encode()
	h.stepper.Writer.Overlap() // which ends the record of what was written
	return bytes.Clone(h.stepper.Writer.Bytes())
}
