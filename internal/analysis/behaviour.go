package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/prove"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// The verdicts on two versions of a spec, beside VerdictUnknown.
const (
	Same      Verdict = "same"
	Different Verdict = "different"
)

// A BehaviourChange says whether two versions of a spec have the same initial states and, on every
// input, the same set of outcomes. If they are Different, it has either an Input or an initial state.
type BehaviourChange struct {
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitzero"` // why it is unknown

	Input  *Witness  `json:"input,omitzero"`
	Before []Outcome `json:"before,omitzero"` // on the input; empty if nothing covers it
	After  []Outcome `json:"after,omitzero"`

	InitialAdded   machine.Value `json:"initial_added,omitzero"`
	InitialRemoved machine.Value `json:"initial_removed,omitzero"`
}

// An Outcome is what a scenario does on an input.
type Outcome struct {
	Scenario    string        `json:"scenario"`
	Refused     bool          `json:"refused"`
	Unspecified bool          `json:"unspecified,omitzero"`
	Event       bool          `json:"event,omitzero"`
	State       machine.Value `json:"state,omitzero"` // nil if it is refused or unspecified
	Output      machine.Value `json:"output,omitzero"`
}

// A comparison looks for something that one system can do and the other cannot.
type comparison struct {
	solver        *smt.Solver
	before, after *system.System
	doubt         string // why some part was not shown to be the same
}

// CompareBehaviour finds a difference between two systems, or proves that there is none.
// It asks the solver only about the scenarios that the other side does not have, term for term.
func CompareBehaviour(solver *smt.Solver, before, after *system.System) BehaviourChange {
	reason := incomparable(before, after)
	if reason == "" && emits(before) && emits(after) && before.Output.Fingerprint() != after.Output.Fingerprint() {
		reason = "the type `output` changed"
	}
	if reason != "" {
		return BehaviourChange{Verdict: VerdictUnknown, Reason: reason}
	}
	c := &comparison{solver: solver, before: before, after: after, doubt: cmp.Or(brokenForm(after), brokenForm(before))}
	if change := c.findInput(nil, sides(after, before)); change != nil {
		return *change
	}
	started, starts := c.origin(before), c.origin(after)
	if state := c.initialOnlyIn(starts, started); state != nil {
		return BehaviourChange{Verdict: Different, InitialAdded: state}
	}
	if state := c.initialOnlyIn(started, starts); state != nil {
		return BehaviourChange{Verdict: Different, InitialRemoved: state}
	}
	if c.doubt = cmp.Or(c.doubt, c.unfounded()); c.doubt != "" {
		return BehaviourChange{Verdict: VerdictUnknown, Reason: c.doubt}
	}
	return BehaviourChange{Verdict: Same}
}

func emits(sys *system.System) bool {
	return slices.ContainsFunc(sys.Scenarios, func(sc *system.Scenario) bool { return sc.Answer != nil })
}

// brokenForm keeps a typo from passing for a refactoring.
func brokenForm(sys *system.System) string {
	for _, sc := range sys.Scenarios {
		if !sc.WellFormed() {
			return fmt.Sprintf("the scenario `%s` is broken on one side", sc.Name)
		}
	}
	for _, init := range sys.Inits {
		if !init.Valid() {
			return fmt.Sprintf("the init `%s` is broken on one side", init.Name)
		}
	}
	return ""
}

// unfounded keeps a call that never returns from passing for a refactoring: terms lack it if its result is ignored.
func (c *comparison) unfounded() string {
	var recursions []encode.Recursion
	for _, sc := range slices.Concat(wellFormed(c.after), wellFormed(c.before)) {
		for _, component := range sc.Components() {
			recursions = append(recursions, component.Recursions...)
		}
	}
	return prove.Unfounded(c.solver, recursions)
}

// A firing is an outcome as it is compared.
type firing struct {
	system.Outcome
	scenario *system.Scenario
}

func (f firing) equal(other firing) bool {
	return f.Equal(other.Outcome) && f.scenario.Event == other.scenario.Event && f.scenario.Unspecified == other.scenario.Unspecified
}

// replay evaluates both sides on an input. It returns nil unless their outcomes differ.
func (c *comparison) replay(in system.Input) (*BehaviourChange, error) {
	was, before, err := fireAll(c.before, in)
	if err != nil {
		return nil, err
	}
	now, after, err := fireAll(c.after, in)
	within := func(these, those []firing) bool {
		return !slices.ContainsFunc(these, func(f firing) bool { return !slices.ContainsFunc(those, f.equal) })
	}
	if err != nil || within(was, now) && within(now, was) {
		return nil, err
	}
	return &BehaviourChange{Verdict: Different, Input: new(show(c.after, in)), Before: before, After: after}, nil
}

func fireAll(sys *system.System, in system.Input) (firings []firing, shown []Outcome, err error) {
	scenarios, allowed := wellFormed(sys), new(bitset.BitSet)
	if err := sys.NewTable(scenarios, nil).Allowed(in, allowed); err != nil {
		return nil, nil, err
	}
	shown = []Outcome{}
	for i := range allowed.EachSet() {
		sc := sys.Scenarios[i]
		outcome, err := sc.Fire(in)
		if err != nil {
			return nil, nil, err
		}
		o := Outcome{Scenario: sc.Name, Refused: sc.Refused, Unspecified: sc.Unspecified, Event: sc.Event}
		if !sc.Unspecified {
			o.State, o.Output = showOutcome(sys, sc, in)
		}
		firings, shown = append(firings, firing{outcome, sc}), append(shown, o)
	}
	return firings, shown, nil
}

func (c *comparison) origin(sys *system.System) origin {
	return originOf(sys, slices.DeleteFunc(wellFormed(sys), func(sc *system.Scenario) bool {
		if !sc.Initial || len(sys.Inits) > 0 {
			return true
		}
		result := c.solver.Check(sc.Guard)
		if result.Status == smt.Unknown {
			c.doubt = cmp.Or(c.doubt, fmt.Sprintf("for `%s`, %s", sc.Name, result.Reason))
		}
		return result.Status == smt.Unsat
	}))
}

// initialOnlyIn returns a state that is initial in o and not in the other, if it finds one.
func (c *comparison) initialOnlyIn(o, other origin) machine.Value {
	sys, candidates := c.after, slices.Clone(o.inits)
	if len(o.starters) > 0 && o.initial.ID() != other.initial.ID() {
		// The origin's own formula also fixes the payloads that a state does not have.
		outside := []*smt.Term{o.initial, smt.Not(newOrigin(sys, nil, other.starters).initial)}
		for _, init := range other.inits {
			outside = append(outside, smt.Not(encode.Equal(sys.S, encode.Const(init, sys.State), sys.State)))
		}
		result := c.solver.Check(outside...)
		if result.Status == smt.Sat {
			candidates, result = append(candidates, sys.Decode(result.Model).State), unconfirmed(nil)
		}
		if result.Status == smt.Unknown {
			c.doubt = cmp.Or(c.doubt, "for the initial states, "+result.Reason)
		}
	}
	if i := slices.IndexFunc(candidates, func(state eval.Value) bool { return o.isInitial(state) && !other.isInitial(state) }); i >= 0 {
		return sys.ShowState(candidates[i])
	}
	return nil
}
