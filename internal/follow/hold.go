package follow

import (
	"errors"
	"slices"

	"github.com/specloom/specloom/internal/machine"
)

const (
	// largeState is the size in bytes from which a state is held unpacked, which takes many times the memory.
	largeState = 64
	// trialCalls is how many calls in a large state earn a hold. So a short run has none, and nor, mostly, has one that keeps losing it.
	trialCalls = 8
	// bytesPerCall spaces checkpoints by their size, so that each call pays for packing only this many bytes.
	bytesPerCall = 4
	// fewestCalls lie between two checkpoints, however small.
	fewestCalls = 128
)

// A hold keeps the one state of a run unpacked, so that a call need not pay for its size.
//
// It only ever finds that a call is matched. For any other, the state from before the call is made
// again from the checkpoint and the calls since, and the call is followed like that of any run.
type hold struct {
	machine.Held
	owner      int // the number of a run
	used       int // when, by the count of calls; 0 if it has no owner
	checkpoint []byte
	actions    []int
	args       []machine.Scalar
}

// stepInPlace reports whether the call is matched by a held state. If not, the run's states are packed.
func (f *Follower) stepInPlace(r *run) (matched bool, err error) {
	if r.hold == nil && (len(r.states) != 1 || len(r.states[0].state) < largeState) {
		return false, nil
	}
	if r.credit = min(r.credit+1, 4*trialCalls); r.hold == nil && r.credit < trialCalls {
		return false, nil
	}
	if !f.stepper.CanTake(f.action) {
		if r.hold != nil {
			r.pack()
		}
		return false, nil
	}
	if r.hold == nil && !f.hold(r) {
		return false, nil
	}
	r.hold.used = f.calls
	change, fault := machine.Spoiled, error(nil)
	if f.from = &r.states[0]; f.bindArguments() {
		change, fault = r.hold.Take(f.action, f.values, f.visit)
	}
	if change != machine.Spoiled && f.undecided == "" && len(f.next) == 1 {
		if _, violations, err := r.hold.Judge(); err != nil || len(violations) == 0 {
			f.record(r.hold, change)
			return true, err
		}
	}
	if f.clearOutcomes(); fault != nil { // it may be one that shows only now and then
		f.undecided = fault.Error()
	}
	if !f.rewind(r.hold) {
		err = errUnrepeatable
	}
	r.release()
	return false, err
}

// hold spends a run's credit on a hold, and reports whether it got one. There are few, so it
// takes one from another run only if that has made no call since this one last asked.
func (f *Follower) hold(r *run) bool {
	if len(f.holds) < f.stepper.MaxHeld() && !slices.ContainsFunc(f.holds, func(h *hold) bool { return h.used == 0 }) {
		f.holds = append(f.holds, &hold{Held: f.stepper.NewHeld()})
	}
	h, asked := slices.MinFunc(f.holds, func(a, b *hold) int { return a.used - b.used }), r.asked
	if r.asked, r.credit = f.calls, r.credit-trialCalls; h.used > asked {
		return false
	}
	if h.used > 0 {
		f.runs[h.owner].pack()
	}
	h.Load(r.states[0].state)
	h.setCheckpoint(r.states[0].state)
	r.hold, h.owner, r.states[0].state = h, r.number, nil
	return true
}

// pack ends a run's hold, and leaves it in the state that it has reached.
func (r *run) pack() {
	r.hold.setCheckpoint(r.hold.Pack())
	r.release()
}

// release leaves the run in the state of its checkpoint.
func (r *run) release() {
	r.states[0].state = r.hold.checkpoint
	r.hold.setCheckpoint(nil)
	r.hold.used, r.hold = 0, nil
}

func (h *hold) setCheckpoint(state []byte) {
	h.checkpoint, h.actions, h.args = state, h.actions[:0], h.args[:0]
}

func (f *Follower) record(h *hold, change machine.Change) {
	if change == machine.Untouched {
		return
	}
	h.actions = append(h.actions, f.action)
	for _, value := range f.values {
		h.args = append(h.args, value[0])
	}
	if len(h.actions) > fewestCalls+len(h.checkpoint)/bytesPerCall {
		h.setCheckpoint(h.Pack())
	}
}

var errUnrepeatable = errors.New("the model is not deterministic: an earlier call ended otherwise when its run was followed again")

// rewind makes the checkpoint the state after the last call that was recorded. It fails if a call ends otherwise than it did.
func (f *Follower) rewind(h *hold) bool {
	if len(h.actions) == 0 {
		return true
	}
	h.Load(h.checkpoint)
	args := h.args
	for _, action := range h.actions {
		f.values = f.values[:0]
		for range f.signature.Actions[action].Params {
			f.values, args = append(f.values, args[:1]), args[1:]
		}
		if change, _ := h.Take(action, f.values, func(*machine.Outcome) {}); change != machine.Advanced {
			return false
		}
	}
	h.setCheckpoint(h.Pack())
	return true
}
