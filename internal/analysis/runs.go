package analysis

import (
	"slices"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/system"
)

// A node is a reachable state with the run that leads to it. Only begin and fire make one.
type node struct {
	parent   *node // nil for an initial state
	scenario *system.Scenario
	action   eval.Value
	state    eval.Value
	depth    int
	shown    *Run
}

// begin starts a run. It returns nil if the state is not an initial one.
func (r *reach) begin(state eval.Value) *node {
	if !r.isInitial(state) {
		return nil
	}
	return r.arrive(&node{state: state})
}

// fire extends a run. It returns nil if the scenario does not allow the action there.
func (r *reach) fire(from *node, sc *system.Scenario, action eval.Value) *node {
	n, _ := r.try(from, sc, action) // a step past the evaluator's limits is no use in a run
	return n
}

// fireAll hits each target that an action hits at the end of a run.
func (r *reach) fireAll(from *node, action eval.Value) {
	for _, sc := range r.subjects() {
		r.fire(from, sc, action)
	}
}

func (r *reach) try(from *node, sc *system.Scenario, action eval.Value) (*node, error) {
	t, in, allows := r.byScenario[sc.Index], system.Input{State: from.state, Action: action}, sc.Allows
	if t.probe != nil && t.probe.confirm != nil {
		allows = t.probe.confirm
	}
	if allowed, err := allows(in); !allowed {
		return nil, err
	}
	state, err := sc.Apply(in)
	if err != nil {
		return nil, err
	}
	n := &node{parent: from, scenario: sc, action: action, state: state, depth: from.depth + 1}
	if r.hit(t, n); t.probe != nil {
		return from, nil // a probe is no step of any run
	}
	return r.arrive(n), nil
}

func (r *reach) arrive(n *node) *node {
	for _, t := range r.atRisk(n.state) {
		if t.run == nil || n.depth < t.run.depth {
			if holds, err := t.invariant.Holds(system.Input{State: n.state}); !holds && err == nil {
				r.hit(t, n)
			}
		}
	}
	return n
}

// manyInvariants is how many take longer to evaluate than to look up.
const manyInvariants = 128

// atRisk returns at least the invariants that a state breaks.
func (r *reach) atRisk(state eval.Value) (some []*target) {
	if len(r.invariants) <= manyInvariants {
		return r.invariants
	}
	for _, place := range r.breaches.Possible(equalLeaves(r.System.StateVars, r.leavesOf(state)).Bounds()) {
		some = append(some, r.invariants[place])
	}
	return some
}

// retake takes the steps of another run from a state. It returns nil if one is not allowed.
func (r *reach) retake(from *node, steps []*node) *node {
	for i := 0; i < len(steps) && from != nil; i++ {
		from = r.fire(from, steps[i].scenario, steps[i].action)
	}
	return from
}

// hit keeps the shortest run to the target.
func (r *reach) hit(t *target, n *node) {
	r.close(t)
	if t.run == nil || n.depth < t.run.depth {
		t.run = n
	}
}

// longRunEnds returns where the longest of the targets' runs end, if they are long at all.
func (r *reach) longRunEnds() (ends []*node) {
	const short, most = 8, 32
	for _, t := range r.targets {
		end := t.run
		if end != nil && t.probe != nil {
			end = end.parent
		}
		if end != nil && end.depth > short {
			ends = append(ends, end)
		}
	}
	slices.SortStableFunc(ends, func(a, b *node) int { return b.depth - a.depth })
	return ends[:min(len(ends), most)]
}

// path returns the nodes of the run, from its initial state.
func (n *node) path() []*node {
	nodes := make([]*node, n.depth+1)
	for ; n != nil; n = n.parent {
		nodes[n.depth] = n
	}
	return nodes
}

// since returns the nodes of the run that come after the last which is done, in order.
func (n *node) since(done func(*node) bool) (nodes []*node) {
	for ; n != nil && !done(n); n = n.parent {
		nodes = append(nodes, n)
	}
	slices.Reverse(nodes)
	return nodes
}

// Shrinking a run is quadratic, and only a courtesy, so it replays only so many steps for each run and for all.
const maxShrinkSteps, maxShrinkStepsInAll = 20_000, 500_000

// shrink replays the target's run with stretches left out. One that still hits it is kept by hit.
func (r *reach) shrink(t *target) {
	limit := r.shrinkSteps + maxShrinkSteps
	if t.scenario != nil && !t.scenario.Bad { // people study the runs to violations
		limit = min(limit, maxShrinkStepsInAll)
	}
	for size := (t.run.depth + 1) / 2; size > 0; size /= 2 {
		for start := 0; start+size <= t.run.depth && r.shrinkSteps < limit; {
			path := t.run.path()
			r.shrinkSteps += len(path)
			r.retake(path[start], path[start+size+1:])
			if t.run.depth == len(path)-1 {
				start += max(1, size/2)
			}
		}
	}
}
