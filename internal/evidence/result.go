package evidence

import (
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/spec"
)

// A Result is what the evidence says about a spec.
type Result struct {
	Set    *Set
	Traces []Trace // in the order of the set
	Counts Counts
	// Components has every form of the spec, in the order of its file.
	Components []Component
	// Unlinked lists the artifacts that link nothing, other than traces that failed to match.
	Unlinked []*Artifact
	Dangling []DanglingLink
	Stale    []StaleArtifact
	// Errors has those of the set, then those of the dangling links.
	Errors []*diag.Diagnostic
}

// Status is the verdict on a trace.
type Status string

// The statuses.
const (
	Matched      Status = "matched"
	Contradicted Status = "contradicted"
	Uncovered    Status = "uncovered"
	Invalid      Status = "invalid"
	Raw          Status = "raw"
	Unspecified  Status = "unspecified" // only an `unspecified` scenario applies, so it can be neither right nor wrong
	Unknown      Status = "unknown"     // the solver or the evaluator reached a limit
	Unchecked    Status = "unchecked"   // an earlier step of its run failed, and the state is not known
)

// Failed reports whether the spec and a trace with this status cannot both be right.
func (s Status) Failed() bool { return s == Contradicted || s == Uncovered || s == Invalid }

// Counts has the number of traces of each status.
type Counts struct {
	Matched      int `json:"matched"`
	Contradicted int `json:"contradicted"`
	Uncovered    int `json:"uncovered"`
	Invalid      int `json:"invalid"`
	Raw          int `json:"raw"`
	Unknown      int `json:"unknown"`
	Unchecked    int `json:"unchecked"`
	Unspecified  int `json:"unspecified"`
}

// Failed returns the number of traces that are contradicted, uncovered or invalid.
func (c Counts) Failed() int { return c.Contradicted + c.Uncovered + c.Invalid }

// Merge adds other counts to these.
func (c *Counts) Merge(other Counts) {
	c.Matched += other.Matched
	c.Contradicted += other.Contradicted
	c.Uncovered += other.Uncovered
	c.Invalid += other.Invalid
	c.Raw += other.Raw
	c.Unknown += other.Unknown
	c.Unchecked += other.Unchecked
	c.Unspecified += other.Unspecified
}

// Add counts a trace.
func (c *Counts) Add(status Status) {
	switch status {
	case Matched:
		c.Matched++
	case Contradicted:
		c.Contradicted++
	case Uncovered:
		c.Uncovered++
	case Invalid:
		c.Invalid++
	case Raw:
		c.Raw++
	case Unknown:
		c.Unknown++
	case Unchecked:
		c.Unchecked++
	case Unspecified:
		c.Unspecified++
	}
}

// A Trace is the result for a test or log trace.
type Trace struct {
	*Artifact
	Status Status `json:"status"`
	// Partial says that a field or a part was left out, and had to be assumed.
	Partial bool `json:"partial"`
	// Confirms says that it links a scenario, and that its action and its outcome were both observed.
	Confirms bool `json:"confirms"`
	// Scenarios are those that it matches and links. The caller must not change the list.
	Scenarios []string `json:"scenarios"`
	// Possible are those that it matches for some of the values left out, without forcing their guards.
	Possible []string `json:"possible,omitempty"`
	// Assumed has values for all that a partial trace left out, if it is matched or contradicted.
	Assumed *Step `json:"assumed,omitzero"`
	// Diagnosis is nil if it is matched, raw or unspecified.
	Diagnosis *Diagnosis `json:"diagnosis,omitzero"`
}

// A Step is a trace with every value filled in. Then is nil if the trace is contradicted.
type Step struct {
	Given  machine.Value `json:"given"`
	When   machine.Value `json:"when"`
	Then   machine.Value `json:"then,omitzero"`
	Output machine.Value `json:"output,omitzero"`
}

// A Diagnosis says why a trace did not match. Its message says all of it in a sentence or two.
type Diagnosis struct {
	Cause   Cause  `json:"cause"`
	Message string `json:"message"`
	// Subject names what the cause is about: the nearest or first scenario, the invariant, or the mistyped field.
	Subject string `json:"subject,omitempty"`

	Error         *diag.Diagnostic `json:"error,omitzero"`          // for Mistyped
	Disagreements []Disagreement   `json:"disagreements,omitempty"` // for WrongEffect
	Nearest       []NearMiss       `json:"nearest,omitempty"`       // for NoGuard
	Differences   []Difference     `json:"differences,omitempty"`   // for StateJump, if the state was known
	Previous      string           `json:"previous,omitempty"`      // the earlier step of its run that it is about
	// NoEdge says that the scenario graph has no edge from a scenario of the previous step to one of this.
	NoEdge bool `json:"no_edge,omitzero"`
}

// Cause is the kind of a diagnosis.
type Cause string

// The causes. From StateJump on, they arise only in runs.
const (
	NoTypes     Cause = "no_types"     // the base is invalid
	Mistyped    Cause = "mistyped"     // a value does not fit its type
	NoGuard     Cause = "no_guard"     // no guard holds
	WrongEffect Cause = "wrong_effect" // a guard holds, but the effect, the output or the refusal differs
	Limit       Cause = "limit"        // the solver or the evaluator gave up

	StateJump       Cause = "state_jump"       // `given` does not fit the state that the run had reached
	BrokenInvariant Cause = "broken_invariant" // an invariant fails before or after the step
	BadScenario     Cause = "bad_scenario"     // the step is that of a `bad` scenario
	LostState       Cause = "lost_state"       // an earlier step failed
)

// Describe says in a few words what a diagnosis with this cause and subject says in full.
func (c Cause) Describe(subject string) string {
	switch c {
	case NoTypes:
		return "the base is invalid, so there are no types for its values"
	case Mistyped:
		return "`" + subject + "` does not fit the types"
	case NoGuard:
		return "no guard holds"
	case WrongEffect:
		return "`" + subject + "` applies, but has another outcome"
	case StateJump:
		return "it does not start where the step before it ended"
	case BrokenInvariant:
		return "it breaks the invariant `" + subject + "`"
	case BadScenario:
		return "it is a step of the `bad` scenario `" + subject + "`"
	case LostState:
		return "an earlier step of its run did not match"
	}
	return "it could not be decided"
}

// A Disagreement is a scenario whose guard holds, but whose outcome is not the trace's.
type Disagreement struct {
	Scenario    string       `json:"scenario"`
	Refusal     bool         `json:"refusal"` // one refuses the action and the other does not
	Differences []Difference `json:"differences"`
	// Output has those of the output. Fault says what else is wrong: that there is none, or that an id clashes.
	Output []Difference `json:"output,omitempty"`
	Fault  string       `json:"fault,omitempty"`
}

// A Difference is a field in which the spec and a trace differ. Path is empty for the whole state.
type Difference struct {
	Path     string        `json:"path"`
	Expected machine.Value `json:"expected"`
	Observed machine.Value `json:"observed"`
}

// A NearMiss is a scenario, and the parts of its guard that a trace fails.
type NearMiss struct {
	Scenario string   `json:"scenario"`
	Failing  []string `json:"failing"`
}

// A Component is a form of the spec, with its evidence.
type Component struct {
	Kind spec.Kind `json:"kind"`
	Name string    `json:"name"`
	// Artifacts has the ids of those linked to it by hand.
	Artifacts []string `json:"artifacts"`
	// Traces counts those that link a scenario by matching it. Example is the id of one; one that confirms it, if any does.
	Traces    int    `json:"traces"`
	Example   string `json:"example,omitempty"`
	Confirmed bool   `json:"confirmed"`

	unspecified bool
}

// Linked reports whether any artifact is linked to the component.
func (c Component) Linked() bool { return len(c.Artifacts) > 0 || c.Traces > 0 }

// NeedsLink reports whether the component counts toward linked_artifacts_pct.
func (c Component) NeedsLink() bool {
	return c.Kind != spec.KindInit && c.Kind != spec.KindInvariant && !c.unspecified
}

// A DanglingLink is a link whose artifact or name does not exist.
type DanglingLink struct {
	Link
	Error *diag.Diagnostic `json:"error"`
	// Meant is the form whose name it probably misspells, if its artifact exists. Only the first few names get one.
	Meant string `json:"meant,omitempty"`
}
