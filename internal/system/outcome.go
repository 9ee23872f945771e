package system

import (
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/smt"
)

// An Outcome is all that a scenario does on an input.
type Outcome struct {
	Refused bool
	State   eval.Value
	Output  eval.Value // Missing if it emits nothing
}

// Equal reports whether two outcomes are the same.
func (o Outcome) Equal(other Outcome) bool {
	return o.Refused == other.Refused && eval.Equal(o.State, other.State) && eval.Equal(o.Output, other.Output)
}

// Emit evaluates the scenario's output. It is Missing if there is none.
func (sc *Scenario) Emit(in Input) (eval.Value, error) {
	if sc.Answer == nil {
		return eval.Missing, nil
	}
	return sc.Answer.call(nil, in)
}

// Fire evaluates the effect and the output.
func (sc *Scenario) Fire(in Input) (Outcome, error) { return sc.FireIn(nil, in) }

// FireIn is Fire, for a complete input. The next state lives in the scratch, unless that is nil.
func (sc *Scenario) FireIn(s *eval.Scratch, in Input) (o Outcome, err error) {
	o.Refused = sc.Refused
	if o.State, err = sc.apply(s, in); err == nil {
		o.Output, err = sc.Emit(in)
	}
	return o, err
}

// SameOutcome returns the formula that two scenarios have the same outcome, where both guards hold.
// They may be of two systems, if those have the same types.
func (sys *System) SameOutcome(x, y *Scenario) *smt.Term {
	if x.Refused != y.Refused || x.Unspecified != y.Unspecified || (x.Answer == nil) != (y.Answer == nil) {
		return smt.False
	}
	sameState := encode.Equal(encode.FromLeaves(x.Effect, sys.State), encode.FromLeaves(y.Effect, sys.State), sys.State)
	if x.Answer == nil {
		return sameState
	}
	return smt.And(sameState, encode.Equal(x.Answer.Value, y.Answer.Value, sys.Output))
}

// ShowOutput returns an output as users see it, or nil if it is Missing.
func (sys *System) ShowOutput(v eval.Value) machine.Value {
	if v.IsMissing() {
		return nil
	}
	return eval.Show(v, sys.Output)
}
