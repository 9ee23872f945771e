package analysis

import (
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/system"
)

// A storedStep ends a run in the cache. Runs that begin alike share those steps.
// It holds its value as JSON, which outlives many changes of type.
type storedStep struct {
	before   *storedStep // nil for an initial state
	scenario string
	value    []byte // the action, or the initial state
}

// storedRuns is how the cache's file holds runs. Each step comes after the one before it.
type storedRuns struct {
	Before    []int // from 1; 0 for an initial state
	Scenarios []string
	Values    [][]byte
	Ends      map[string]int // by target
}

func flatten(runs map[string]*storedStep) *storedRuns {
	flat, numbers := &storedRuns{Ends: make(map[string]int, len(runs))}, map[*storedStep]int{}
	var number func(step *storedStep) int
	number = func(step *storedStep) int {
		if step != nil && numbers[step] == 0 {
			before := number(step.before)
			flat.Before, flat.Scenarios, flat.Values = append(flat.Before, before), append(flat.Scenarios, step.scenario), append(flat.Values, step.value)
			numbers[step] = len(flat.Before)
		}
		return numbers[step]
	}
	for key, end := range runs {
		flat.Ends[key] = number(end)
	}
	return flat
}

func (flat *storedRuns) link() map[string]*storedStep {
	steps, runs := make([]storedStep, len(flat.Before)), make(map[string]*storedStep, len(flat.Ends))
	for i, before := range flat.Before {
		if steps[i] = (storedStep{scenario: flat.Scenarios[i], value: flat.Values[i]}); before > 0 {
			steps[i].before = &steps[before-1]
		}
	}
	for key, end := range flat.Ends {
		runs[key] = &steps[end-1]
	}
	return runs
}

// A replayer follows stored runs, and each step that they share only once.
type replayer struct {
	*reach
	named map[string]*system.Scenario
	done  map[*storedStep]replayed
}

type replayed struct {
	end   *node // as far as the run still goes; nil if it has no start
	steps int   // of the whole run
	whole bool
}

func (r *reach) newReplayer(runs int) replayer {
	p := replayer{r, make(map[string]*system.Scenario, len(r.Valid)), make(map[*storedStep]replayed, runs)}
	for _, sc := range r.subjects() {
		p.named[sc.Name] = sc
	}
	return p
}

// replayStoredRuns follows each run in the cache as far as it still goes, and returns where they ended.
func (r *reach) replayStoredRuns() (ends []*node) {
	p := r.newReplayer(len(r.cache.runs))
	for _, t := range r.targets {
		if last := r.cache.runs[t.key]; last != nil {
			run := p.replay(last)
			if run.end != nil {
				ends = append(ends, run.end)
			}
			if run.whole && t.run != nil && t.run.depth == run.steps {
				t.stored = t.run
			}
		}
	}
	return ends
}

func (p replayer) replay(step *storedStep) replayed {
	run, known := p.done[step]
	if known {
		return run
	}
	var next *node
	if step.before == nil {
		if state, err := eval.ReadJSON(step.value, p.System.State); err == nil && state.Complete() {
			next = p.begin(state)
		}
	} else {
		run = p.replay(step.before)
		if run.steps++; run.whole && p.named[step.scenario] != nil {
			if action, err := eval.ReadJSON(step.value, p.System.Action); err == nil && action.Complete() {
				next = p.fire(run.end, p.named[step.scenario], action)
			}
		}
	}
	if run.whole = next != nil; run.whole && next != run.end { // a probe stays where it is
		run.end, p.stepOf[next] = next, step
	}
	p.done[step] = run
	return run
}

// Cutting a run short puts all the steps to Z3, and is only a courtesy. It stops once it has put this many.
const maxStepsUnrolled = 2000

// storeRuns shrinks the new runs, and puts them in the cache.
func (r *reach) storeRuns() {
	unrolled := 0
	for _, t := range r.targets {
		if t.run == t.stored {
			continue
		}
		if r.shrink(t); (t.scenario == nil || t.scenario.Bad) && t.run.depth > 2 && unrolled < maxStepsUnrolled {
			unrolled += len(r.Steps)
			r.cutShort(t)
			r.shrink(t)
		}
	}
	for _, t := range r.targets {
		if t.run != nil && t.run != t.stored {
			r.cache.runs[t.key], r.cache.changed = r.store(t.run), true
		}
	}
}

// store returns the last step of a run. A value that cannot be written does not read back, and its run is found again.
func (r *reach) store(end *node) *storedStep {
	for _, n := range end.since(func(n *node) bool { return r.stepOf[n] != nil }) {
		step := &storedStep{before: r.stepOf[n.parent]}
		if n.parent == nil {
			step.value, _ = r.System.ShowState(n.state).MarshalJSON()
		} else {
			step.scenario = n.scenario.Name
			step.value, _ = r.System.ShowAction(n.action).MarshalJSON()
		}
		r.stepOf[n] = step
	}
	return r.stepOf[end]
}
