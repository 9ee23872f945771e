package analysis

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// An unrolling is the system's steps, copied once for each step of a run. It finds the runs that
// need exact values, and proves what induction over one step cannot (k-induction).
type unrolling struct {
	*reach
	frames []frame
	starts []*node // if it sets out from these, and not from the initial states
	// Proofs stop after this many questions that the solver could not decide, or the budget would not be fixed.
	patience int
}

// A frame is the input at one step of a run.
type frame struct {
	state, action []*smt.Term
	at            *smt.Substitution
	step          *smt.Term // some scenario leads from the frame before to this one
}

// fewSteps are unrolled in far less time than Spacer takes to give up.
const fewSteps = 4

func (r *reach) mostSteps() int {
	if r.effort == Deep {
		return 512
	}
	return 32
}

// unroll decides what it can, and tells found of the end of each run that it finds.
func (r *reach) unroll(maxDepth int, found func(*node)) {
	u := &unrolling{reach: r, patience: 2}
	for depth := 0; depth <= maxDepth && r.open > 0; depth = max(1, 2*depth) {
		u.extend(depth)
		for r.open > 0 {
			result := u.findRun(found)
			if result.Status == smt.Unsat {
				break
			}
			if result.Status == smt.Unknown {
				r.gaveUp = fmt.Sprintf("no proof was found, and the search for a run ended at %d steps: %s", depth, result.Reason)
				return
			}
		}
		r.gaveUp = fmt.Sprintf("no run of up to %d steps leads to it, but no proof was found", depth)
		if depth > 0 && r.open > 0 {
			u.prove()
		}
	}
}

// extendRuns looks for runs that go a few steps further than the longest that are known.
// A counter may take hundreds of steps to fill, and the steps after that need exact values.
func (r *reach) extendRuns(found func(*node)) {
	for depth := 2; depth <= 8 && r.open > 0; {
		u := &unrolling{reach: r, starts: r.longRunEnds()}
		if u.starts == nil {
			return
		}
		u.extend(depth)
		switch u.findRun(found).Status {
		case smt.Unsat:
			depth *= 2
		case smt.Unknown:
			return
		}
	}
}

func (u *unrolling) extend(depth int) {
	sys := u.System
	for i := len(u.frames); i <= depth; i++ {
		f := frame{state: system.Copy(sys.StateVars, strconv.Itoa(i)), action: system.Copy(sys.ActionVars, strconv.Itoa(i))}
		f.at = sys.At(f.state, f.action)
		if i > 0 {
			f.step = u.step(u.frames[i-1].at, u.System.StateVars, f.state)
		}
		u.frames = append(u.frames, f)
	}
}

func (u *unrolling) last() frame { return u.frames[len(u.frames)-1] }

// findRun looks for a run, as long as the frames or shorter, to any open target. If the result is
// Sat, there is at least one open target fewer.
func (u *unrolling) findRun(found func(*node)) smt.Result {
	result := u.runTo(u.anyOpen())
	if result.Status != smt.Sat {
		return result
	}
	open := u.open
	if end := u.follow(result.Model); end != nil {
		found(end)
	}
	if u.open == open {
		return unconfirmed(nil)
	}
	return result
}

func (u *unrolling) runTo(hit *smt.Term) smt.Result {
	start := u.frames[0].at.Apply(u.initial)
	if u.starts != nil {
		start = smt.False
		for _, n := range u.starts {
			start = smt.Or(start, equalLeaves(u.frames[0].state, u.System.Leaves(n.state)))
		}
	}
	run := []*smt.Term{start, u.last().at.Apply(hit)}
	for i, f := range u.frames[1:] {
		run = append(run, smt.Or(f.step, equalLeaves(f.state, u.frames[i].state)))
	}
	return u.Solver.Seek(run...)
}

// cutShort looks for a much shorter run to a violation, which is a run that people will study.
func (r *reach) cutShort(t *target) {
	u := &unrolling{reach: r}
	for depth := 1; depth <= 8 && depth+1 < t.run.depth; depth *= 2 {
		u.extend(depth)
		result := u.runTo(t.formula)
		if result.Status == smt.Sat {
			u.follow(result.Model)
		}
		if result.Status != smt.Unsat {
			return
		}
	}
}

// follow replays the run in a model.
func (u *unrolling) follow(m smt.Model) *node {
	sys := u.System
	input := func(f frame) system.Input {
		return system.Input{State: encode.Decode(encode.FromLeaves(f.state, sys.State), sys.State, m), Action: u.actionFrom(f.action, m)}
	}
	in := input(u.frames[0])
	n := u.begin(in.State)
	if i := slices.IndexFunc(u.starts, func(start *node) bool { return eval.Equal(start.state, in.State) }); n == nil && i >= 0 {
		n = u.starts[i]
	}
	for i := 1; i < len(u.frames) && n != nil; i++ {
		action, from := in.Action, n
		in = input(u.frames[i])
		for k := 0; k < len(u.Steps) && (n == nil || !eval.Equal(n.state, in.State)); k++ {
			n = u.fire(from, u.Steps[k], action)
		}
	}
	if n != nil {
		u.fireAll(n, in.Action)
	}
	return n
}

func (r *reach) actionFrom(leaves []*smt.Term, m smt.Model) eval.Value {
	return encode.Decode(encode.FromLeaves(leaves, r.System.Action), r.System.Action, m)
}

// prove needs it known that no run as short as the frames hits an open target. A shortest run that
// hits one would then end in as many steps through different states, none of which hits it earlier.
func (u *unrolling) prove() {
	path := []*smt.Term{}
	for i, f := range u.frames {
		path = append(path, f.at.Apply(smt.And(u.facts...)))
		if i > 0 {
			path = append(path, f.step)
		}
		// Saying that all states differ is quadratic, so long paths only avoid short loops.
		for _, earlier := range u.frames[max(0, i-16):i] {
			path = append(path, smt.Not(equalLeaves(f.state, earlier.state)))
		}
	}
	depth := len(u.frames) - 1
	noLongerRun := u.impossible(path, u.frames[0].at.Apply(u.initial))
	for _, t := range u.openTargets() {
		hit := []*smt.Term{u.last().at.Apply(t.formula)}
		for _, f := range u.frames[:depth] {
			hit = append(hit, smt.Not(f.at.Apply(t.formula)), smt.Not(u.System.At(f.state, u.last().action).Apply(t.formula)))
		}
		if noLongerRun {
			u.settle(t, fmt.Sprintf("every reachable state is fewer than %d steps from the start, and all were searched", depth))
		} else if u.impossible(path, hit...) {
			u.settle(t, fmt.Sprintf("by induction over %d steps at a time", depth))
		}
	}
}

func (u *unrolling) impossible(path []*smt.Term, more ...*smt.Term) bool {
	if u.patience == 0 {
		return false
	}
	status := u.Solver.Seek(slices.Concat(path, more)...).Status
	if status == smt.Unknown {
		u.patience--
	}
	return status == smt.Unsat
}
