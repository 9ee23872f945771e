package evidence

import (
	"slices"
	"strconv"

	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// maxForks is the most states that a run of a stream is followed through one by one.
const maxForks = 512

// Those states are filed by so many bytes of their keys. A whole key would cost as much as a large map.
const forkKeyLength = 256

// listsForks reports whether a run that may be in several states keeps a list of them, and not a formula.
// That spares the solver, but leaves no way back to assumed values, and has no room for ids that are not paired.
func (m *matcher) listsForks() bool { return m.streaming && !m.hasIDs }

func beliefIn(states []eval.Value) belief {
	if len(states) == 1 {
		return belief{state: states[0]}
	}
	return belief{state: eval.Missing, forks: states}
}

// asFormula returns a belief that has no list of states.
func (m *matcher) asFormula(b belief, step int) belief {
	if b.forks == nil {
		return b
	}
	leaves := system.Copy(m.sys.StateVars, strconv.Itoa(step)+" forks")
	var cases []*smt.Term
	for _, state := range b.forks {
		cases = append(cases, m.equal(m.stateOf(leaves), encode.Const(state, m.sys.State)))
	}
	return belief{state: eval.Missing, leaves: leaves, facts: smt.Or(cases...)}
}

// followForks evaluates a step from each state that its run may be in. Unless the step plainly matches, it leaves it to the solver.
func (w *worker) followForks(q question) (v verdict, matched bool) {
	states := q.from.forks
	switch {
	case !w.listsForks() || !q.inRun || !q.when.Complete() || q.from.facts != nil:
		return v, false
	case states != nil:
		states = slices.DeleteFunc(slices.Clone(states), func(state eval.Value) bool { return !fits(state, q.given, w.sys.State) })
	case q.from.state.Complete():
		states = []eval.Value{q.from.state}
	case q.given.Complete():
		states = []eval.Value{q.given}
	}
	allowed, agreed, reached := map[int]int{}, []int(nil), map[string][]eval.Value{}
	for _, state := range states {
		in := system.Input{State: state, Action: q.when}
		firings, err := w.fire(in)
		if err != nil || len(firings) > 0 && !slices.ContainsFunc(firings, func(f firing) bool { return !f.scenario.Unspecified }) {
			return v, false
		}
		for _, f := range firings {
			allowed[f.scenario.Index]++
			isBad := func(other firing) bool {
				return other.scenario.Bad && eval.Equal(other.State, f.State) && w.agrees(other.Outcome, q.observation)
			}
			if f.scenario.Unspecified || !w.agrees(f.Outcome, q.observation) || slices.ContainsFunc(firings, isBad) {
				continue
			}
			step := w.checkInvariants(verdict{status: Matched, example: move{Input: in, after: f.State, output: f.Output}})
			if step.status == Unknown {
				return v, false
			} else if step.status != Matched {
				continue
			}
			v.example, agreed = step.example, append(agreed, f.scenario.Index)
			w.json = eval.AppendKeyStart(w.json[:0], f.State, forkKeyLength)
			if alike := reached[string(w.json)]; !slices.ContainsFunc(alike, func(end eval.Value) bool { return eval.Equal(end, f.State) }) {
				reached[string(w.json)], v.ends = append(alike, f.State), append(v.ends, f.State)
			}
		}
	}
	slices.Sort(agreed)
	for _, i := range slices.Compact(agreed) {
		if allowed[i] == len(states) {
			v.linked = append(v.linked, w.names[i])
		} else {
			v.possible = append(v.possible, w.names[i])
		}
	}
	v.status = Matched
	return v, 0 < len(v.ends) && len(v.ends) <= maxForks
}
