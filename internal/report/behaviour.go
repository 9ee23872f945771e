package report

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/change"
	"github.com/specloom/specloom/internal/evidence"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

func (ad *adviser) initialState() {
	sys := ad.Analysis.System
	if !sys.HasInputs() || ad.HasInitialState || len(sys.Inits) > 0 {
		return
	}
	blank := sys.ShowState(sys.Decode(smt.Model{}).State).String()
	ad.add(NoInitialState, advice("Say where the system starts: without an initial state nothing is reachable, and safety is not checked.").
		ready("guesses `"+blank+"`; change the values if it starts elsewhere",
			change.Change{Kind: change.InitAdd, InitName: ad.freshName("start"), InitSrc: blank}))
}

// freshName returns a name that no form and no earlier recommendation has, as links know only names.
func (ad *adviser) freshName(stem string) string {
	taken := func(name string) bool {
		return slices.ContainsFunc(ad.Summary.Forms, func(f Form) bool { return f.Name == name }) ||
			slices.ContainsFunc(ad.list, func(rec Recommendation) bool { return len(rec.Batch) > 0 && rec.Batch[0].Subject() == name })
	}
	name := stem
	for n := 2; taken(name); n++ {
		name = fmt.Sprintf("%s_%d", stem, n)
	}
	return name
}

func (ad *adviser) violations() {
	var unsafe []Recommendation
	for _, inv := range ad.Invariants {
		if inv.Verdict == analysis.Violated {
			unsafe = append(unsafe, brokenInvariant(inv))
		}
	}
	for _, sc := range ad.Scenarios {
		if sc.Flags.Bad && sc.Reach == analysis.Reachable {
			unsafe = append(unsafe, firingBad(sc))
		}
	}
	adviseEach(ad, Safety, unsafe, "safety violation", "reach safety", func(rec Recommendation) Recommendation { return rec })

	lost := only(ad.Scenarios, func(sc analysis.Scenario) bool { return sc.Flags.Goal && ad.outOfReach(sc) })
	adviseEach(ad, Liveness, lost, "liveness violation", "reach liveness", lostGoal)
	adviseEach(ad, Refuted, only(ad.Verifications, analysis.Verification.Failed), "refuted claim", "check", falseClaim)
}

func brokenInvariant(inv analysis.Invariant) Recommendation {
	return advice("Invariant `%s` is violated %s", inv.Name, showRun(inv.Run))
}

func firingBad(sc analysis.Scenario) Recommendation {
	return advice("The `bad` scenario `%s` can fire, %s", sc.Name, showRun(sc.Run))
}

func lostGoal(sc analysis.Scenario) Recommendation {
	return advice("The goal `%s` cannot be reached%s. Add a scenario that leads to a state in which it can fire, or relax its guard.", sc.Name, because(sc.Reason))
}

func neverReached(sc analysis.Scenario) Recommendation {
	return advice("Scenario `%s` can never be reached%s.", sc.Name, because(sc.Reason))
}

func falseClaim(v analysis.Verification) Recommendation {
	values := each(v.Witness, func(f machine.Field) string { return f.Name + " = " + f.Value.String() })
	return advice("The claim on line %d is false%s. Correct the claim, or the functions that it is about.", v.Line, because(strings.Join(values, ", ")))
}

func because(reason string) string {
	if reason == "" {
		return ""
	}
	return " (" + reason + ")"
}

// showRun ends the sentence about a safety violation, and says what to do.
func showRun(run *analysis.Run) string {
	const shown = 4
	end := run.Last(shown)
	if run.Len() == 0 {
		return fmt.Sprintf("in the initial state %s. Correct that state, or the invariant.", end.Initial)
	}
	last := end.Steps
	return fmt.Sprintf("in a run of %s that ends with %s, at %s. Narrow a guard, or correct a transition, on that run.",
		plural(run.Len(), "step"), strings.Join(each(last, func(s machine.Step) string { return "`" + s.Label + "`" }), ", then "), last[len(last)-1].State)
}

// outOfReach leaves out scenarios whose real trouble is something else.
func (ad *adviser) outOfReach(sc analysis.Scenario) bool {
	return ad.HasInitialState && sc.Status == analysis.StatusValid && sc.Reach == analysis.Unreachable
}

func (ad *adviser) unreachable() {
	idle := only(ad.Scenarios, func(sc analysis.Scenario) bool { return !sc.Flags.Goal && !sc.Flags.Bad && ad.outOfReach(sc) })
	adviseEach(ad, Unreachable, idle, "unreachable scenario", "reach unreachable", func(sc analysis.Scenario) Recommendation {
		rec := neverReached(sc)
		const fix = "add a scenario that leads to it, or correct the initial state."
		if slices.ContainsFunc(ad.Evidence.Components, func(c evidence.Component) bool { return c.Name == sc.Name && c.Traces > 0 }) {
			rec.Message += " But a trace shows it happening, so " + fix
			return rec
		}
		rec.Message += " If it should be, " + fix
		return rec.ready("instead marks it `bad`: it must never happen, and it is an error if it ever can",
			change.Change{Kind: change.ScenarioEdit, ScenarioName: sc.Name, Bad: new(true)})
	})
}

func (ad *adviser) contradictions() {
	conflicts := only(ad.Conflicts, func(c analysis.Conflict) bool { return c.Contradictory == analysis.Yes })
	adviseEach(ad, Contradictory, conflicts, "contradictory conflict", "view conflicts", func(c analysis.Conflict) Recommendation {
		return ad.separate(c, contradiction(c))
	})
}

func contradiction(c analysis.Conflict) Recommendation {
	return advice("Two scenarios contradict each other: on %s%s, %s but %s.",
		showInput(c.Witness), arising(c.Reached), showOutcome(c.A, c.AfterA, c.OutputA), showOutcome(c.B, c.AfterB, c.OutputB))
}

func showOutcome(scenario string, after, output machine.Value) string {
	text := "`" + scenario + "` refuses"
	if after != nil {
		text = fmt.Sprintf("`%s` gives %s", scenario, after)
	}
	if output != nil {
		text += " and emits " + output.String()
	}
	return text
}

// arising says whether a run leads to an input.
func arising(r analysis.Reached) string {
	switch {
	case r.Reach == analysis.Unreachable:
		return " (no run gets there)"
	case r.Reach != analysis.Reachable:
		return ""
	case r.Run.Len() == 0:
		return " (in an initial state)"
	}
	return " (reached in " + plural(r.Run.Len(), "step") + ")"
}

func (ad *adviser) overlaps() {
	conflicts := only(ad.Conflicts, func(c analysis.Conflict) bool { return c.Contradictory == analysis.No && !c.Alternatives })
	adviseEach(ad, Overlap, conflicts, "harmless conflict", "view conflicts", func(c analysis.Conflict) Recommendation {
		remark := "and agree on them"
		if sys := ad.Analysis.System; sys.Scenario(c.A).Unspecified != sys.Scenario(c.B).Unspecified {
			remark = "though one is `unspecified`"
		}
		return ad.separate(c, advice("Scenarios `%s` and `%s` share inputs, such as %s, %s.", c.A, c.B, showInput(c.Witness), remark))
	})
}

// separate says how to narrow one guard of a conflict, by denying it a part of the other's.
func (ad *adviser) separate(c analysis.Conflict, rec Recommendation) Recommendation {
	sys := ad.Analysis.System
	winner, loser := sys.Scenario(c.A), sys.Scenario(c.B)
	literals := ad.dividers(winner, loser)
	if c.Kind == analysis.Overlap {
		if others := ad.dividers(loser, winner); len(others) > 0 && len(others) < len(literals) {
			winner, loser, literals = loser, winner, others
		}
	}
	if len(literals) == 0 {
		rec.Message += " Their guards hold on the same inputs: remove one, or add a predicate that tells them apart."
		return rec.template("scenario-edit %s --when +PREDICATE", shellescape.Quote(loser.Name))
	}
	denial := literals[0].Not()
	if loser.On != nil && strings.HasPrefix(denial.Predicate.Name, "(") && spec.Mentions(denial.Predicate.Name, loser.On.Code) {
		rec.Message += " Narrow the guard of the one that should give way."
		return rec.template("scenario-edit %s --when '+(CONDITION)'", shellescape.Quote(loser.Name)) // its pattern might capture the other's names
	}
	edit := change.Change{Kind: change.ScenarioEdit, ScenarioName: loser.Name, When: change.ValueOf("+" + denial.String())}
	if denial.Predicate.Kind == spec.KindStatePredicate {
		edit.Given, edit.When = edit.When, nil
	}
	does := fmt.Sprintf("adds `%s` to `%s`, which leaves the shared inputs to `%s`", denial, loser.Name, winner.Name)
	if len(literals) > 1 {
		does += ", and may open a gap"
	}
	rec.Message += " Narrow the guard of the one that should give way."
	return rec.ready(does, edit)
}

// dividers returns the parts of one guard that may be false on inputs of another.
func (ad *adviser) dividers(of, other *system.Scenario) []system.Literal {
	return only(of.Stated(), func(l system.Literal) bool {
		return !ad.Analysis.Solver.Refutes(other.Guard, l.Not().Formula())
	})
}

func (ad *adviser) gaps() {
	if len(ad.Complement.Regions) > 0 && slices.ContainsFunc(ad.Scenarios, func(sc analysis.Scenario) bool {
		return sc.Status == analysis.StatusMissing || sc.Status == analysis.StatusInvalid
	}) {
		ad.add(Gap, advice("Mend the broken scenarios before covering the %s: they cover nothing now, and may be meant to.", plural(len(ad.Complement.Regions), "gap")))
		return
	}
	adviseEach(ad, Gap, ad.Complement.Regions, "gap", "view complement", func(region analysis.Region) Recommendation {
		if len(region.Constraints) == 0 {
			return ad.firstScenario()
		}
		return advice("No scenario covers %s%s.", allOf(region.Constraints), arising(region.Reached)).
			ready("covers it with no effect; add `--then`, `--refused` or `--unspecified`", region.Cover(ad.freshName(nameFor(region))))
	})
}

// nameFor names a scenario after the words of its region.
func nameFor(region analysis.Region) string {
	words := strings.FieldsFunc(strings.ToLower(strings.Join(region.Constraints, " ")), func(r rune) bool { return r == ' ' || r == '|' })
	name := strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "_" }), "_")
	if len(region.Constraints) == 1 && !strings.HasPrefix(region.Constraints[0], "on ") {
		name = "on_" + name
	}
	if len(name) > 40 || !oneName.MatchString(name) {
		return "gap"
	}
	return name
}

// firstScenario has no command: one scenario that covers everything would close the gap, and say nothing.
func (ad *adviser) firstScenario() Recommendation {
	rec := advice("No scenario says what happens on any input.")
	switch {
	case len(ad.Predicates) == 0:
		rec.Message += " First name a condition on the state `s` or the action `a`."
		return rec.template("pred-add --pred-type action --pred-name NAME --pred-src 'a.FIELD > 0'")
	case len(ad.Transitions) == 0:
		rec.Message += " First name a way in which the state changes."
		return rec.template("trans-add --trans-name NAME --trans-src '{ s with FIELD = IML }'")
	}
	rec.Message += " Add one for a case that you know, and the gaps will show the other cases."
	return rec.template("scenario-add NAME --when PREDICATE --then TRANSITION")
}

func (ad *adviser) undecided() {
	count := len(ad.Undecided) + ad.Traces.Unknown
	if count == 0 {
		return
	}
	example := "whether some traces match"
	if len(ad.Undecided) > 0 {
		example = ad.Undecided[0].Question + because(ad.Undecided[0].Reason)
	}
	rec := advice("The analysis left %s open, such as: %s.", plural(count, "question"), example)
	if i := slices.IndexFunc(ad.Invariants, func(inv analysis.Invariant) bool { return inv.BreakingStep != nil }); i >= 0 {
		inv := ad.Invariants[i]
		rec.Message += fmt.Sprintf(" `%s` breaks the invariant `%s` from %s; if no run reaches that state, add an invariant that says why.",
			inv.BreakingStep.Steps[0].Label, inv.Name, inv.BreakingStep.Initial)
	}
	if ad.Analysis.Solver.Budget == smt.Deep {
		rec.Message += " More effort did not help: avoid multiplying or dividing by variables, or add an invariant that bounds the state."
	} else {
		rec.Message += " `--effort deep` spends longer on them, and what it decides is kept."
		rec.Command = "specloom check --effort deep"
	}
	ad.add(Open, rec)
}
