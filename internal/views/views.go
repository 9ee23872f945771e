// Package views reads a report for the fronts: each function takes a part of it, or works out more with the
// report's solver, and returns a plain value that is ready for JSON. Nothing here touches a file.
package views

import (
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/evidence"
	"github.com/specloom/specloom/internal/report"
	"github.com/specloom/specloom/internal/spec"
)

// A State is the spec, form by form, beside the report on it.
type State struct {
	Spec       string `json:"spec"` // its file
	BaseSource string `json:"base_source"`
	Forms      []Form `json:"forms"` // in the order of the file
	*report.Report
}

// A Form is a form as it is written. Source is its IML, or a scenario's clauses.
type Form struct {
	Kind        spec.Kind `json:"kind"`
	Name        string    `json:"name"`
	Line        int       `json:"line"`
	Source      string    `json:"source"`
	Description string    `json:"description,omitzero"`
}

// StateOf returns the reported spec.
func StateOf(r *report.Report) *State {
	sp := r.Analysis.System.Spec
	sources := map[*spec.Form]string{}
	for _, components := range [][]*spec.Component{sp.Inits, sp.Invariants, sp.Predicates, sp.Transitions} {
		for _, c := range components {
			sources[&c.Form] = c.Body.Text()
		}
	}
	for _, sc := range sp.Scenarios {
		sources[&sc.Form] = strings.Join(sc.Clauses(), " ")
	}
	view := &State{Spec: sp.Source.Name, BaseSource: sp.BaseText(), Report: r}
	for _, f := range sp.Forms() {
		view.Forms = append(view.Forms, Form{f.Kind, f.Name, f.NameSpan.Line(), sources[f], f.Description})
	}
	return view
}

// NeedInputs refuses a question about states and actions while the base does not define them.
// An empty answer would read as "nothing is wrong".
func NeedInputs(r *report.Report) error {
	if r.Base.Valid {
		return nil
	}
	cause := *r.Base.Errors[0]
	cause.Message = "nothing can be analysed: " + cause.Message
	return &cause
}

// LeftOut names the scenarios that the analyses had to do without, so that their answers may be partial.
func LeftOut(r *report.Report) (names []string) {
	for _, sc := range r.Scenarios {
		if sc.Status != analysis.StatusValid && sc.Status != analysis.StatusInconsistent {
			names = append(names, sc.Name)
		}
	}
	return names
}

// Conflicts has the pairs of scenarios whose guards share an input.
type Conflicts struct {
	Conflicts []analysis.Conflict `json:"conflicts"`
	LeftOut   []string            `json:"left_out"`
	Undecided []analysis.Question `json:"undecided"`
}

// ConflictsOf returns the reported conflicts.
func ConflictsOf(r *report.Report) Conflicts {
	return Conflicts{r.Conflicts, LeftOut(r), r.Undecided}
}

// A Complement has the gaps.
type Complement struct {
	analysis.Complement
	LeftOut []string `json:"left_out"`
}

// ComplementOf returns the reported gaps.
func ComplementOf(r *report.Report) Complement { return Complement{r.Complement, LeftOut(r)} }

// Traces has the verdict on every trace.
type Traces struct {
	Traces []evidence.Trace   `json:"traces"`
	Counts evidence.Counts    `json:"counts"`
	Errors []*diag.Diagnostic `json:"errors"` // lines that could not be read, and may be traces
}

// TracesOf returns the reported traces.
func TracesOf(r *report.Report) *Traces {
	return &Traces{r.Evidence.Traces, r.Traces, r.Evidence.Set.Errors}
}

// Links is the map between the spec and the evidence, from both sides.
type Links struct {
	Components []evidence.Component `json:"components"`
	Artifacts  []LinkedArtifact     `json:"artifacts"`
	Errors     []*diag.Diagnostic   `json:"errors"` // faulty lines and dangling links
	Matrix     Matrix               `json:"matrix"`
}

// A LinkedArtifact is an artifact, and the forms that it grounds: by a link, or as a trace that matches.
type LinkedArtifact struct {
	ID   string        `json:"id"`
	Kind evidence.Kind `json:"kind"`
	evidence.Place
	Components []string `json:"components"`
	Stale      bool     `json:"stale"` // its text is no longer in its file
}

// LinksOf returns the reported links.
func LinksOf(r *report.Report) *Links {
	byHand := map[string][]string{}
	for _, c := range r.Evidence.Components {
		for _, id := range c.Artifacts {
			byHand[id] = append(byHand[id], c.Name)
		}
	}
	view := &Links{Components: r.Evidence.Components, Errors: r.EvidenceErrors, Matrix: MatrixOf(r)}
	view.Artifacts = slices.Grow(view.Artifacts, len(r.Evidence.Set.Artifacts))
	stale, traces := r.Evidence.StaleIDs(), r.Evidence.Traces
	for _, a := range r.Evidence.Set.Artifacts {
		var matched []string
		if a.Kind.IsTrace() {
			matched, traces = traces[0].Scenarios, traces[1:]
		}
		view.Artifacts = append(view.Artifacts, LinkedArtifact{a.ID, a.Kind, a.Place, union(matched, byHand[a.ID]), stale[a.ID]})
	}
	return view
}

// union returns some distinct names, and then the others that are new. It may return the first list.
func union(names, others []string) []string {
	if len(others) == 0 {
		return names
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(names, others), func(name string) (again bool) {
		again, seen[name] = seen[name], true
		return again
	})
}
