package follow

import "github.com/specloom/specloom/internal/machine"

const (
	// largeState is the size in bytes from which a state is held unpacked, which takes many times the memory.
	largeState = 64
	// Once the holds cost heldBudget, a state is held only if it is large beside them: one part in smallestShare.
	// Each costs the bytes of its checkpoint, and holdCost.
	heldBudget, smallestShare, holdCost = 16 << 20, 256, 512
	// trialCalls is how many calls in a large state earn a hold. So a short run has none, and nor, mostly, has one that keeps losing it.
	trialCalls = 8
	// bytesPerCall spaces checkpoints by their size, so that each call pays for packing only this many bytes.
	bytesPerCall = 4
)

// A hold keeps the one state of a run unpacked, so that a call need not pay for its size.
//
// It only ever finds that a call is matched. For any other, the state from before the call is made
// again from the checkpoint and the calls since, and the call is followed like that of any run.
type hold struct {
	machine.Held
	checkpoint []byte
	actions    []int
	args       []machine.Scalar
}

// stepInPlace reports whether the call is matched by a held state. If not, the run's states are packed.
func (f *Follower) stepInPlace(r *run) (matched bool, err error) {
	if r.hold == nil && (len(r.states) != 1 || !f.isWorthHolding(r.states[0].state)) {
		return false, nil
	}
	if r.credit = min(r.credit+1, 4*trialCalls); r.hold == nil && r.credit < trialCalls {
		return false, nil
	}
	if !f.stepper.CanTake(f.action) {
		if r.hold != nil {
			f.setCheckpoint(r.hold, r.hold.Pack())
			f.release(r)
		}
		return false, nil
	}
	if r.hold == nil {
		f.hold(r)
	}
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
	defer f.release(r)
	return false, f.rewind(r.hold)
}

func (f *Follower) isWorthHolding(state []byte) bool {
	return len(state) >= largeState && (f.heldCost < heldBudget || len(state) >= f.heldCost/smallestShare)
}

func (f *Follower) hold(r *run) {
	if len(f.idle) == 0 {
		f.idle = append(f.idle, &hold{Held: f.stepper.NewHeld()})
	}
	r.hold, f.idle, r.credit = f.idle[len(f.idle)-1], f.idle[:len(f.idle)-1], r.credit-trialCalls
	r.hold.Load(r.states[0].state)
	f.setCheckpoint(r.hold, r.states[0].state)
	r.states[0].state, f.heldCost = nil, f.heldCost+holdCost
}

// release leaves the run in the state of its checkpoint.
func (f *Follower) release(r *run) {
	r.states[0].state = r.hold.checkpoint
	f.setCheckpoint(r.hold, nil)
	f.idle, r.hold, f.heldCost = append(f.idle, r.hold), nil, f.heldCost-holdCost
}

func (f *Follower) setCheckpoint(h *hold, state []byte) {
	f.heldCost += len(state) - len(h.checkpoint)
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
	if len(h.actions) > (len(h.checkpoint)+holdCost)/bytesPerCall {
		f.setCheckpoint(h, h.Pack())
	}
}

// rewind makes the checkpoint the state after the last call that was recorded.
func (f *Follower) rewind(h *hold) error {
	if len(h.actions) == 0 {
		return nil
	}
	h.Load(h.checkpoint)
	args := h.args
	for _, action := range h.actions {
		f.values = f.values[:0]
		for range f.signature.Actions[action].Params {
			f.values, args = append(f.values, args[:1]), args[1:]
		}
		if change, _ := h.Take(action, f.values, func(*machine.Outcome) {}); change != machine.Advanced {
			return &machine.Fault{
				Message: "the model is not deterministic: a call of " + f.signature.Actions[action].Label + " ended otherwise when its run was followed again",
				Hint:    "a rule must not use anything that changes outside the model, such as a package variable, the clock or random numbers",
			}
		}
	}
	f.setCheckpoint(h, h.Pack())
	return nil
}
