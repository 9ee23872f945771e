package analysis

import (
	"fmt"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

// A Result is all that the analysis found. Its lists of forms are parallel to the spec's.
type Result struct {
	// Safe and Live are Undecided if a verdict is unknown or there is no initial state.
	Safe            Truth `json:"safe"`
	Live            Truth `json:"live"`
	HasInitialState bool  `json:"has_initial_state"`

	Base           Validity        `json:"base"`
	Inits          []Component     `json:"inits"`
	Predicates     []Component     `json:"predicates"`
	Transitions    []Component     `json:"transitions"`
	Scenarios      []Scenario      `json:"scenarios"`
	Invariants     []Invariant     `json:"invariants"`
	Conflicts      []Conflict      `json:"conflicts"`
	Complement     Complement      `json:"complement"`
	Verifications  []Verification  `json:"verifications"`
	Decompositions []Decomposition `json:"decompositions"`
	Evaluations    []Evaluation    `json:"evaluations"`
	Traps          []Trap          `json:"traps"`
	// TrapsComplete is set if every reachable state was looked at, or there is no goal to lose.
	TrapsComplete bool      `json:"traps_complete"`
	Warnings      []Warning `json:"warnings"`
	// Undecided lists every question about valid forms that was left open. It is empty if nothing is unknown.
	Undecided []Question `json:"undecided"`
	// OpenPairs counts those of the questions that are about whether, or how, two guards overlap.
	OpenPairs int `json:"-"`
}

// Truth is true, false or, in JSON, null.
type Truth int8

// The truths.
const (
	Undecided Truth = iota
	No
	Yes
)

// MarshalJSON writes null, false or true.
func (t Truth) MarshalJSON() ([]byte, error) {
	return []byte([...]string{Undecided: "null", No: "false", Yes: "true"}[t]), nil
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (t *Truth) UnmarshalJSON(data []byte) error {
	*t = map[string]Truth{"false": No, "true": Yes}[string(data)]
	return nil
}

// Validity says whether some IML compiled.
type Validity struct {
	Valid  bool               `json:"valid"`
	Errors []*diag.Diagnostic `json:"errors"`
}

// A Component is the result for an init, a predicate or a transition.
// If the base is invalid so is every component, with no errors of its own.
type Component struct {
	Name        string `json:"name"`
	Kind        string `json:"kind,omitempty"` // of a predicate: "state" or "action"
	Description string `json:"description,omitempty"`
	Line        int    `json:"line"`
	Validity
	// Orphaned marks a predicate or transition that no scenario names.
	Orphaned bool `json:"orphaned,omitzero"`
}

// Status is the first of these that applies to a scenario.
type Status string

// The statuses.
const (
	StatusMissing      Status = "missing"
	StatusInvalid      Status = "invalid"
	StatusInconsistent Status = "inconsistent"
	StatusUnknown      Status = "unknown"
	StatusValid        Status = "valid"
)

// Reach says whether a scenario can fire.
type Reach string

// Reachable comes with a run, and Unreachable with a proof.
const (
	Reachable    Reach = "reachable"
	Unreachable  Reach = "unreachable"
	ReachUnknown Reach = "unknown"
	NoStep       Reach = "unspecified" // of a scenario with that flag, which never fires
)

// A Scenario is the result for a scenario.
type Scenario struct {
	Name        string             `json:"name"`
	Description string             `json:"description,omitempty"`
	Line        int                `json:"line"`
	Flags       spec.Flags         `json:"flags"`
	Status      Status             `json:"status"`
	Errors      []*diag.Diagnostic `json:"errors"` // an inconsistent scenario has one too
	Missing     []system.Missing   `json:"missing,omitempty"`
	Clash       []string           `json:"clash,omitempty"` // a minimal set of its predicates that cannot all hold
	Reach       Reach              `json:"reach"`
	Reason      string             `json:"reason,omitempty"` // why it is unreachable, or unknown
	Run         *Run               `json:"run,omitzero"`
}

// Verdict is the answer for an invariant or a goal.
type Verdict string

// An invariant is Proved or Violated, a verify Proved or Refuted, an instance Found or Refuted; or any is unknown.
const (
	Proved         Verdict = "proved"
	Violated       Verdict = "violated"
	Refuted        Verdict = "refuted"
	Found          Verdict = "found"
	Bounded        Verdict = "bounded" // a verify that is not proved, but holds up to some depth of recursion
	VerdictUnknown Verdict = "unknown"
)

// An Invariant is the result for an invariant.
type Invariant struct {
	Component
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitempty"` // how it was proved, or why it is unknown
	Run     *Run    `json:"run,omitzero"`
	// BreakingStep shows why an unknown invariant is not inductive: one step, from a state in which all
	// invariants hold, that breaks it. That state may be unreachable; another invariant can say so.
	BreakingStep *machine.Run `json:"breaking_step,omitzero"`
}

// A Trap is a reachable state from which a goal, which its run has not yet met, is proved out of reach.
type Trap struct {
	Goal string `json:"goal"`
	Run  *Run   `json:"run"`
}

// Reached says whether a gap or a conflict can arise. If so, Run leads to the state of its witness.
type Reached struct {
	Reach Reach `json:"reach"`
	Run   *Run  `json:"run,omitzero"`
}

// A Witness is an input that the evaluator has confirmed.
type Witness struct {
	State  machine.Value `json:"state"`
	Action machine.Value `json:"action"`
}

// ConflictKind says how two guards share inputs.
type ConflictKind string

// In a Consumed conflict, the guard of A implies that of B.
const (
	Overlap  ConflictKind = "overlap"
	Consumed ConflictKind = "consumed"
)

// A Conflict is two scenarios whose guards share an input.
type Conflict struct {
	Kind          ConflictKind `json:"kind"`
	A             string       `json:"a"`
	B             string       `json:"b"`
	Contradictory Truth        `json:"contradictory"`
	// Alternatives says that both are `may` scenarios, so that the overlap is meant.
	Alternatives bool    `json:"alternatives,omitzero"`
	Witness      Witness `json:"witness"`
	// The states to which the witness leads under each, if they contradict; nil for one that refuses.
	AfterA machine.Value `json:"after_a,omitzero"`
	AfterB machine.Value `json:"after_b,omitzero"`
	// What each emits there, if they contradict; nil for one that emits nothing.
	OutputA machine.Value `json:"output_a,omitzero"`
	OutputB machine.Value `json:"output_b,omitzero"`
	Reached

	probe *probe
}

// The Complement is the set of inputs that no valid scenario covers.
type Complement struct {
	// Complete is false if the regions are only a part of the set, or the base is invalid.
	Complete bool     `json:"complete"`
	Regions  []Region `json:"regions"`
}

// A Region is a conjunction of a pattern, predicates and negated predicates. With none, it is every input.
type Region struct {
	ID          string   `json:"id"`
	Constraints []string `json:"constraints"` // "on PATTERN", then those on states, then those on actions
	Witness     Witness  `json:"witness"`
	Reached

	on          string
	given, when []string
	probe       *probe
}

// A Verification is the result of a verify, a theorem or an instance in the base.
type Verification struct {
	Line    int      `json:"line"`
	Kind    string   `json:"kind"` // "verify" or "instance"
	Name    string   `json:"name,omitempty"`
	Source  string   `json:"source"`
	Verdict Verdict  `json:"verdict"`
	Reason  string   `json:"reason,omitempty"`
	Witness Bindings `json:"witness,omitzero"`
	File    string   `json:"file,omitempty"` // if it is imported
	Depth   int      `json:"depth,omitzero"` // if it is bounded
	// What a proof rests on: it holds for any definition of the opaque values that satisfies the axioms.
	Axioms []string `json:"axioms,omitempty"`
	Opaque []string `json:"opaque,omitempty"`
}

// Place says where the claim stands.
func (v Verification) Place() string {
	if v.File != "" {
		return fmt.Sprintf("line %d of %s", v.Line, v.File)
	}
	return fmt.Sprintf("line %d", v.Line)
}

// Failed reports whether a claim was refuted. An instance that does not exist is an answer, not a failure.
func (v Verification) Failed() bool { return v.Kind == "verify" && v.Verdict == Refuted }

// A Decomposition is the result of a [@@decomp] in the base.
type Decomposition struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	// Complete is false if the regions may not be all, or one may be empty.
	Complete bool             `json:"complete"`
	Reason   string           `json:"reason,omitempty"`
	Regions  []FunctionRegion `json:"regions"`
}

// A FunctionRegion is the arguments that satisfy some constraints, on all of which a function gives one result. Both are IML.
type FunctionRegion struct {
	Constraints []string      `json:"constraints"`
	Result      string        `json:"result"`
	Witness     Bindings      `json:"witness,omitzero"`
	Value       machine.Value `json:"value,omitzero"` // of the function on the witness
}

// An Evaluation is the result of an eval in the base.
type Evaluation struct {
	Line   int           `json:"line"`
	Source string        `json:"source"`
	Type   string        `json:"type"`
	Value  machine.Value `json:"value"`
}

// A Warning points at IML that is valid but may not do what was meant, or at a fault of the solver.
type Warning struct {
	*diag.Diagnostic
	Witness Bindings `json:"witness,omitzero"`
}

// A Question is something that was not decided.
type Question struct {
	Question string `json:"question"`
	Reason   string `json:"reason"`
}
