package evidence

import (
	"slices"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/system"
)

// A firing is a scenario whose guard holds on an input, and what it does there.
type firing struct {
	scenario *system.Scenario
	system.Outcome
}

// fire returns the firings on an input, in the order of the spec. They last until the next call.
func (w *worker) fire(in system.Input) ([]firing, error) {
	if err := w.table.Allowed(in, &w.allowed); err != nil {
		return nil, err
	}
	w.firings = w.firings[:0]
	for i, more := w.allowed.NextSet(0); more; i, more = w.allowed.NextSet(i + 1) {
		sc := w.sys.Scenarios[i]
		outcome, err := sc.FireIn(w.scratch, in)
		if err != nil {
			return nil, err
		}
		w.firings = append(w.firings, firing{sc, outcome})
	}
	return w.firings, nil
}

// fits reports whether a value agrees with all that was observed of it.
func fits(v, observed eval.Value, t *types.Type) bool {
	if observed.Complete() {
		return eval.Equal(v, observed)
	}
	return eval.Differences(v, observed, t) == nil
}

// agrees reports whether an outcome is the one observed, but for how its ids are paired.
func (m *matcher) agrees(outcome system.Outcome, o observation) bool {
	return outcome.Refused == o.refused && fits(outcome.State, o.then, m.sys.State) &&
		fits(outcome.Output, o.output, m.sys.Output) && !o.hasUnwantedOutput(outcome)
}

func (o *observation) hasUnwantedOutput(outcome system.Outcome) bool {
	return outcome.Output.IsMissing() && !o.asWritten().output.IsMissing()
}

// evaluate answers a question whose input is known. It turns to the solver only if a run forks.
func (w *worker) evaluate(q question, in system.Input) verdict {
	firings, err := w.fire(in)
	switch {
	case err != nil:
		return undecided(err.Error())
	case len(firings) == 0:
		return uncovered(w.nearestTo(in))
	}
	first := firings[0].scenario
	if firings = slices.DeleteFunc(firings, func(f firing) bool { return f.scenario.Unspecified }); len(firings) == 0 {
		return verdict{status: Unspecified, linked: []string{first.Name}}
	}
	v := verdict{status: Matched}
	var bad *system.Scenario
	for _, f := range firings {
		if !w.agrees(f.Outcome, q.observation) {
			continue
		}
		pairs, clash := w.pairOutcome(q, f.Outcome)
		switch i := f.scenario.Index; {
		case clash != nil:
			continue
		case v.linked == nil:
			v.linked = w.names[i : i+1 : i+1] // which saves an allocation for most traces
			v.example = move{in, f.State, f.Output, pairs}
		case q.inRun && (!eval.Equal(f.State, v.example.after) || !slices.Equal(pairs.Pairs(), v.example.pairs.Pairs())):
			return w.solve(q)
		default:
			v.linked = append(v.linked, w.names[i])
		}
		if f.scenario.Bad {
			bad = f.scenario
		}
	}
	switch {
	case v.linked == nil:
		return w.wrongEffect(q, in, firings)
	case !q.inRun:
		return v
	case bad != nil:
		return contradiction(BadScenario, bad.Name, "")
	}
	return w.checkInvariants(v)
}

func (w *worker) checkInvariants(v verdict) verdict {
	for _, state := range [...]eval.Value{v.example.State, v.example.after} {
		for _, invariant := range w.invariants {
			switch holds, err := invariant.Holds(system.Input{State: state}); {
			case err != nil:
				return undecided(err.Error())
			case !holds:
				return contradiction(BrokenInvariant, invariant.Name, ", in the state "+w.sys.ShowState(state).String())
			}
		}
	}
	return v
}

// replay evaluates a move that the solver found, as a complete trace.
func (w *worker) replay(q question, mv move) verdict {
	o := q.observation
	if o.real != nil {
		o = w.translate(o.real, mv.pairs)
	}
	if !fits(mv.State, o.given, w.sys.State) || !fits(mv.Action, o.when, w.sys.Action) || eval.Differences(mv.after, o.then, w.sys.State) != nil {
		return notReplayed()
	}
	if o.given, o.when = mv.State, mv.Action; !mv.after.IsMissing() {
		o.then = mv.after
	}
	return w.evaluate(question{observation: o, from: belief{state: eval.Missing, pairs: mv.pairs}, inRun: q.inRun}, mv.Input)
}

// replays reports whether the evaluator agrees that a move which the solver found is a step of the scenario.
func (w *worker) replays(q question, mv move, scenario string) bool {
	return slices.Contains(w.replay(q, mv).linked, scenario)
}

func notReplayed() verdict {
	return undecided("the evaluator could not replay the values that the solver found")
}
