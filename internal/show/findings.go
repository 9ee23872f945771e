package show

import (
	"strings"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/report"
	"github.com/specloom/specloom/internal/terminal"
	"github.com/specloom/specloom/internal/views"
)

// Code picks out a name in a sentence.
func Code(name string) terminal.Text { return terminal.Code.Sprintf("`%s`", name) }

// because adds a reason, if there is one, to the end of a sentence.
func because(reason string) terminal.Text {
	if reason == "" {
		return ""
	}
	return ": " + terminal.Prose(reason)
}

func field(label string, value any) []terminal.Text {
	return []terminal.Text{terminal.Faint.Sprintf("%s", label), terminal.Sprintf("%s", value)}
}

func inputRows(w analysis.Witness) [][]terminal.Text {
	return [][]terminal.Text{field("state", w.State), field("action", w.Action)}
}

func details(p *Page, rows [][]terminal.Text) { p.Indent(4, func() { p.Table(rows) }) }

func (p *Page) run(name string, run *machine.Run) {
	if run != nil {
		p.steps(run, "reach run "+quote(name)+" --all")
	}
}

// steps shows a run, without the middle of a long one.
func (p *Page) steps(run *machine.Run, rest string) {
	p.Indent(4, func() { p.More(p.Run(run, p.Limit(len(run.Steps), stepsShown)), rest) })
}

func (p *Page) trap(trap analysis.Trap) {
	p.Item(terminal.Warning, "goal %s can be lost for good, %s", Code(trap.Goal), runLength(trap.Run))
	p.steps(trap.Run.Whole(), "reach liveness --all")
}

func invariantStyle(inv analysis.Invariant) terminal.Style {
	switch inv.Verdict {
	case analysis.Proved:
		return terminal.Good
	case analysis.Violated:
		return terminal.Bad
	}
	return terminal.Unknown
}

func (p *Page) invariant(inv analysis.Invariant) {
	verdict := "undecided" + because(inv.Reason)
	switch inv.Verdict {
	case analysis.Proved:
		verdict = "proved"
	case analysis.Violated:
		verdict = "violated " + runLength(inv.Run)
	}
	p.Item(invariantStyle(inv), "invariant %s is %s", Code(inv.Name), verdict)
	p.run(inv.Name, inv.Run.Whole())
	if inv.BreakingStep != nil {
		p.Hang("    ", "This step breaks it. If no run reaches its start, add an invariant that says why:")
		p.run(inv.Name, inv.BreakingStep)
	}
}

func runLength(run *analysis.Run) terminal.Text {
	if run.Len() == 0 {
		return "in an initial state"
	}
	return "in " + terminal.Count(run.Len(), "step")
}

// reachStyle judges whether a scenario can be reached, by what its flags ask for.
func reachStyle(sc analysis.Scenario) terminal.Style {
	switch reached := sc.Reach == analysis.Reachable; {
	case sc.Reach == analysis.NoStep:
		return terminal.Faint
	case sc.Reach == analysis.ReachUnknown:
		return terminal.Unknown
	case reached && sc.Flags.Bad, !reached && sc.Flags.Goal:
		return terminal.Bad
	case reached, sc.Flags.Bad:
		return terminal.Good
	}
	return terminal.Warning
}

func (p *Page) reach(sc analysis.Scenario) {
	noun := "scenario"
	switch {
	case sc.Flags.Bad:
		noun = "bad scenario"
	case sc.Flags.Goal:
		noun = "goal"
	}
	verdict := "is undecided" + because(sc.Reason)
	switch {
	case sc.Reach == analysis.Reachable:
		verdict = "is reached " + runLength(sc.Run)
	case sc.Reach == analysis.Unreachable:
		verdict = "cannot be reached" + because(sc.Reason)
	case sc.Reach == analysis.NoStep:
		verdict = "is unspecified, so it is no step"
	case sc.Reason == "":
		verdict += terminal.Sprintf(": it has the status %s", sc.Status)
	}
	if p.Item(reachStyle(sc), "%s %s %s", noun, Code(sc.Name), verdict); sc.Flags.Bad {
		p.run(sc.Name, sc.Run.Whole())
	}
}

// leftOut says that an answer is only about the valid scenarios, if there are others.
func (p *Page) leftOut(r *report.Report) {
	if names := views.LeftOut(r); names != nil {
		p.Gap()
		p.Item(terminal.Warning, "This leaves out what is not valid: %s. %s says why.", p.Names(names), Code("specloom check"))
	}
}

func conflictStyle(c analysis.Conflict) terminal.Style {
	if c.Alternatives {
		return terminal.Good
	}
	return [...]terminal.Style{analysis.Yes: terminal.Bad, analysis.No: terminal.Warning, analysis.Undecided: terminal.Unknown}[c.Contradictory]
}

func (p *Page) conflict(c analysis.Conflict) {
	relation := terminal.Sprintf("%s and %s overlap", Code(c.A), Code(c.B))
	if c.Kind == analysis.Consumed {
		relation = terminal.Sprintf("%s is consumed by %s", Code(c.A), Code(c.B))
	}
	rows := inputRows(c.Witness)
	switch {
	case c.Alternatives:
		relation = terminal.Sprintf("%s and %s are both legal answers", Code(c.A), Code(c.B))
	case c.Contradictory == analysis.Yes:
		relation += ", and they contradict each other"
		rows = append(rows, field(c.A, outcomeText(c.Witness.State, c.AfterA, c.OutputA)), field(c.B, outcomeText(c.Witness.State, c.AfterB, c.OutputB)))
	case c.Contradictory == analysis.No:
		relation += ", without contradiction"
	default:
		relation += "; whether they agree is undecided"
	}
	p.Item(conflictStyle(c), "%s", relation)
	details(p, append(rows, reachedRows(c.Reached)...))
}

// outcomeText says what a step does in a state. After is nil if it is refused, and output if it has none.
func outcomeText(before, after, output machine.Value) terminal.Text {
	text := terminal.Text("refuses")
	if after != nil {
		text = terminal.Changes(before, after)
	}
	if output != nil {
		text += terminal.Sprintf("; emits %s", output)
	}
	return text
}

// reachedRows says whether a gap or a conflict can arise, if that is known.
func reachedRows(r analysis.Reached) [][]terminal.Text {
	switch r.Reach {
	case analysis.Reachable:
		return [][]terminal.Text{field("reached", runLength(r.Run))}
	case analysis.Unreachable:
		return [][]terminal.Text{field("reached", "never: no run gets there")}
	}
	return nil
}

// wayThere shows the run to a gap or a conflict, if it has any steps.
func (p *Page) wayThere(r analysis.Reached, rest string) {
	if r.Run != nil && r.Run.Len() > 0 {
		p.steps(r.Run.Whole(), rest)
	}
}

func constraints(list []string) terminal.Text {
	if len(list) == 0 {
		return "every input"
	}
	return terminal.Code.Sprintf("%s", strings.Join(list, ", "))
}

func (p *Page) region(region analysis.Region) {
	p.Item(terminal.Warning, "%s  %s", constraints(region.Constraints), terminal.Faint.Sprintf("%s", region.ID))
	details(p, append(inputRows(region.Witness), reachedRows(region.Reached)...))
}
