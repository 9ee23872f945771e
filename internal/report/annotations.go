package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/spec"
)

// Remark is the kind of an annotation that is behind no finding, such as a warning about IML.
const Remark Kind = "remark"

// An Annotation is one of the things that a finding counts, at its line.
type Annotation struct {
	Kind     Kind
	Severity Severity
	*diag.Diagnostic
	// Steps has the start and the steps of a run that shows it, each at the line of its scenario.
	Steps []*diag.Diagnostic
}

// An annotator collects annotations.
type annotator struct {
	*Report
	lines     map[string]int // of forms; a scenario has the name if several forms do
	findings  []Finding
	collected []Annotation
}

// Annotations spells out findings: the report's own and, unless it is nil, those of a diff that leads to it.
// Each finding has at least one. What has no line of its own is at the spec's first.
func (r *Report) Annotations(findings []Finding, since *Diff) []Annotation {
	an := &annotator{Report: r, lines: map[string]int{}, findings: findings}
	for _, form := range r.Analysis.System.Spec.Forms() {
		if an.lines[form.Name] == 0 || form.Kind == spec.KindScenario {
			an.lines[form.Name] = form.NameSpan.Line()
		}
	}
	an.faults()
	if r.Base.Valid {
		an.properties()
		an.coverage()
		an.evidence()
	}
	if since != nil {
		for _, regression := range since.Regressions {
			an.add(Regressed, an.at(an.lines[regression.Name], "%s", regression.Message), nil)
		}
	}
	for _, f := range findings {
		if !slices.ContainsFunc(an.collected, func(a Annotation) bool { return a.Kind == f.Kind }) {
			an.add(f.Kind, an.at(0, "%s", f.Message), nil)
		}
	}
	return an.collected
}

func (an *annotator) at(line int, format string, args ...any) *diag.Diagnostic {
	return &diag.Diagnostic{Message: fmt.Sprintf(format, args...), File: an.Analysis.System.Spec.Source.Name, Line: max(line, 1)}
}

func (an *annotator) add(kind Kind, d *diag.Diagnostic, shared *analysis.Run) {
	a := Annotation{Kind: kind, Severity: Warning, Diagnostic: d}
	if i := slices.IndexFunc(an.findings, func(f Finding) bool { return f.Kind == kind }); i >= 0 {
		a.Severity = an.findings[i].Severity
	}
	if d.File == "" {
		a.Diagnostic = an.at(0, "%s", d.Message).Hintf("%s", d.Hint)
	}
	if run := shared.Whole(); run != nil {
		a.Steps = append(a.Steps, an.at(0, "start in %s", run.Initial))
		for _, step := range run.Steps {
			a.Steps = append(a.Steps, an.at(an.lines[step.Label], "%s gives %s", step.Call(), step.State))
		}
	}
	an.collected = append(an.collected, a)
}

func (an *annotator) faults() {
	kinds := map[*diag.Diagnostic]Kind{}
	for _, sc := range an.Scenarios {
		for _, d := range sc.Errors {
			kinds[d] = map[analysis.Status]Kind{analysis.StatusMissing: MissingName, analysis.StatusInconsistent: Inconsistent}[sc.Status]
		}
	}
	for _, d := range an.EvidenceErrors {
		kinds[d] = FaultyEvidence
	}
	for _, d := range an.Errors() {
		an.add(cmp.Or(kinds[d], InvalidIML), d, nil)
	}
	for _, w := range an.Warnings {
		an.add(Remark, w.Diagnostic, nil)
	}
	for _, q := range an.Undecided {
		an.add(Open, an.at(0, "Undecided: %s%s.", q.Question, because(q.Reason)), nil)
	}
}

func (an *annotator) properties() {
	for _, inv := range an.Invariants {
		if inv.Verdict == analysis.Violated {
			an.add(Safety, an.at(inv.Line, "%s", brokenInvariant(inv).Message), inv.Run)
		}
	}
	for _, sc := range an.Scenarios {
		switch {
		case sc.Flags.Bad && sc.Reach == analysis.Reachable:
			an.add(Safety, an.at(sc.Line, "%s", firingBad(sc).Message), sc.Run)
		case sc.Reach != analysis.Unreachable:
		case sc.Flags.Goal && an.HasInitialState:
			an.add(Liveness, an.at(sc.Line, "%s", lostGoal(sc).Message), nil)
		case !sc.Flags.Bad && sc.Status == analysis.StatusValid:
			an.add(Unreachable, an.at(sc.Line, "%s", neverReached(sc).Message), nil)
		}
	}
	for _, trap := range an.Traps {
		an.add(Trap, an.at(an.lines[trap.Goal], "After a run of %s, the goal `%s` can no longer be reached.", plural(trap.Run.Len(), "step"), trap.Goal), trap.Run)
	}
	for _, v := range only(an.Verifications, analysis.Verification.Failed) {
		d := an.at(v.Line, "%s", falseClaim(v).Message)
		d.File = cmp.Or(v.File, d.File)
		an.add(Refuted, d, nil)
	}
}

func (an *annotator) coverage() {
	for _, c := range an.Conflicts {
		line := max(an.lines[c.A], an.lines[c.B])
		if c.Contradictory == analysis.Yes {
			an.add(Contradictory, an.at(line, "%s", contradiction(c).Message), c.Run)
		} else if !c.Alternatives {
			an.add(Overlap, an.at(line, "Scenarios `%s` and `%s` share inputs, such as %s.", c.A, c.B, showInput(c.Witness)), c.Run)
		}
	}
	for _, region := range an.Complement.Regions {
		inputs, line := "any input", 0
		if len(region.Constraints) > 0 {
			inputs = allOf(region.Constraints)
		}
		for _, constraint := range region.Constraints {
			line = cmp.Or(an.lines[strings.TrimPrefix(constraint, "not ")], line)
		}
		an.add(Gap, an.at(line, "No scenario covers %s, such as %s%s.", inputs, showInput(region.Witness), arising(region.Reached)), region.Run)
	}
}

func (an *annotator) evidence() {
	for _, t := range an.Evidence.Traces {
		if t.Diagnosis == nil {
			continue
		}
		kind := Open
		if t.Status.Failed() {
			kind = UnmatchedTrace
		}
		an.add(kind, t.Errorf("Trace `%s` is %s: %s", t.ID, t.Status, t.Diagnosis.Message), nil)
	}
	forms := an.Analysis.System.Spec.Forms()
	for i, c := range an.Evidence.Components {
		if !an.lone && c.NeedsLink() && !c.Linked() {
			an.add(UnlinkedComponent, an.at(forms[i].NameSpan.Line(), "No evidence is linked to the %s `%s`.", c.Kind, c.Name), nil)
		}
	}
}
