package views

import (
	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/explore"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/report"
)

// A NamedRun is a run that was found, and what it shows. Kind and Name identify it.
type NamedRun struct {
	Kind    string       `json:"kind"`
	Name    string       `json:"name"`
	Wrong   bool         `json:"wrong"`   // it is a counterexample
	Outcome string       `json:"outcome"` // what is so at its end
	Run     *machine.Run `json:"run"`
}

// RunsOf gathers the runs of a report: violations, conflicts, gaps and traps, and then those of the other scenarios.
func RunsOf(r *report.Report) (runs []NamedRun) {
	add := func(kind, name string, wrong bool, outcome string, run *analysis.Run) {
		if run != nil {
			runs = append(runs, NamedRun{kind, name, wrong, outcome, run.Whole()})
		}
	}
	for _, inv := range r.Invariants {
		add("invariant", inv.Name, true, "The invariant `"+inv.Name+"` does not hold in this state.", inv.Run)
	}
	for _, sc := range r.Scenarios {
		if sc.Flags.Bad {
			add("bad", sc.Name, true, "The `bad` scenario `"+sc.Name+"` has fired.", sc.Run)
		}
	}
	for _, c := range r.Conflicts {
		if !c.Alternatives {
			add("conflict", c.A+" and "+c.B, c.Contradictory == analysis.Yes,
				"Both `"+c.A+"` and `"+c.B+"` apply to `"+c.Witness.Action.String()+"` in this state.", c.Run)
		}
	}
	for _, region := range r.Complement.Regions {
		add("gap", region.ID, false, "No scenario covers `"+region.Witness.Action.String()+"` in this state.", region.Run)
	}
	for _, trap := range r.Traps {
		add("trap", trap.Goal, false, "The goal `"+trap.Goal+"` is out of reach from this state.", trap.Run)
	}
	for _, sc := range r.Scenarios {
		if !sc.Flags.Bad {
			add("scenario", sc.Name, false, "The scenario `"+sc.Name+"` has fired.", sc.Run)
		}
	}
	return runs
}

// Counterexamples returns the runs of a search's violations.
func Counterexamples(result *explore.Result) (runs []NamedRun) {
	for _, v := range result.Violations {
		runs = append(runs, NamedRun{v.Kind, v.Name, true, ViolationText(v.Violation), &v.Run})
	}
	return runs
}

// ViolationText says what is wrong, as a sentence.
func ViolationText(v machine.Violation) string {
	text := "`" + v.Name + "`"
	switch v.Kind {
	case "invariant":
		text = "The invariant " + text + " is violated"
	case "panic":
		text += " panics"
	}
	if v.Message != "" {
		text += ": " + v.Message
	}
	if v.Place != "" {
		text += " (" + v.Place + ")"
	}
	return text + "."
}
