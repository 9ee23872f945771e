package analysis

import (
	"slices"
	"strconv"

	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

const (
	lapSteps     = 3 // in a loop
	betweenSteps = 4 // before and after one
	maxLoops     = 2 // in a run
)

// A course is an unrolling in which a few steps may be taken again and again, as a loop that fills a counter.
// If each turn adds the same to the state, and linear guards allow the first turn and the last, they allow all
// between. So the solver sees only those two (acceleration), and the evaluator checks the rest.
type course struct {
	*reach
	start, end []*smt.Term
	laps       []lap
	formulas   []*smt.Term
	copies     int
}

// A lap is some steps, which are taken once and then a number of times more.
type lap struct {
	steps []lapStep
	more  *smt.Term
}

type lapStep struct {
	action []*smt.Term
	ways   []*smt.Term // for each of the spec's steps, that it is taken here. If none is, the state stays.
}

// accelerate looks for runs that need both long loops and exact values, and tells found of the end of each.
func (r *reach) accelerate(found func(*node)) {
	strides := r.strides()
	if !slices.ContainsFunc(strides, func(of []*smt.Term) bool { return len(of) > 0 }) {
		return
	}
	c := &course{reach: r}
	c.start = c.copy(r.System.StateVars)
	c.end, c.formulas = c.start, []*smt.Term{r.System.At(c.start, nil).Apply(r.initial)}
	c.addSteps()
	for range maxLoops {
		c.addLoop(strides)
		c.addSteps()
		for r.busy() && c.findRun(found) {
		}
	}
}

// strides returns, for each leaf of the state, what a turn of a loop may add to it.
func (r *reach) strides() [][]*smt.Term {
	strides := make([][]*smt.Term, len(r.System.StateVars))
	for _, m := range r.Graph().moves() {
		for i, leaf := range r.System.StateVars {
			for _, stride := range smt.Strides(leaf, m.effect[i]) {
				if !slices.ContainsFunc(strides[i], func(known *smt.Term) bool { return known.ID() == stride.ID() }) {
					strides[i] = append(strides[i], stride)
				}
			}
		}
	}
	return strides
}

func (c *course) copy(leaves []*smt.Term) []*smt.Term {
	c.copies++
	return system.Copy(leaves, strconv.Itoa(c.copies))
}

func (c *course) addSteps() {
	l := lap{more: smt.IntSort.Zero()}
	for range betweenSteps {
		c.end = c.addStep(&l, c.end)[0]
	}
	c.laps = append(c.laps, l)
}

func (c *course) addLoop(strides [][]*smt.Term) {
	maxTurns := int64(5000)
	if c.effort == Deep {
		maxTurns = 100_000
	}
	l := lap{more: smt.Var("turns@"+strconv.Itoa(len(c.laps)), smt.IntSort)}
	first, last := c.end, c.copy(c.System.StateVars)
	ends := [][]*smt.Term{first, last}
	for range lapSteps {
		ends = c.addStep(&l, ends...)
	}
	c.formulas = append(c.formulas, smt.Le(smt.IntSort.Zero(), l.more), smt.Le(l.more, smt.Int(num.Int(maxTurns))))
	for i, from := range first {
		ways := []*smt.Term{smt.And(smt.Eq(ends[0][i], from), smt.Eq(last[i], from), smt.Eq(ends[1][i], from))}
		for _, stride := range strides[i] {
			more := l.more
			if from.Sort() == smt.RealSort {
				more = smt.ToReal(more)
			}
			ways = append(ways, smt.And(smt.Eq(ends[0][i], smt.Add(from, stride)),
				smt.Eq(last[i], smt.Add(from, smt.Mul(more, stride))), smt.Eq(ends[1][i], smt.Add(last[i], stride))))
		}
		c.formulas = append(c.formulas, smt.Or(ways...))
	}
	c.end, c.laps = ends[1], append(c.laps, l)
}

// addStep takes one scenario, on one action, from each of some states. It returns the states after.
func (c *course) addStep(l *lap, states ...[]*smt.Term) (after [][]*smt.Term) {
	step := lapStep{c.copy(c.System.ActionVars), slices.Repeat([]*smt.Term{smt.True}, len(c.Steps))}
	stay := smt.True
	for _, state := range states {
		at, next := c.System.At(state, step.action), c.copy(c.System.StateVars)
		for i, sc := range c.Steps {
			step.ways[i] = smt.And(step.ways[i], at.Apply(sc.Guard), equalLeaves(next, at.All(sc.Effect)))
		}
		stay, after = smt.And(stay, equalLeaves(next, state)), append(after, next)
	}
	l.steps, c.formulas = append(l.steps, step), append(c.formulas, smt.Or(smt.Or(step.ways...), stay))
	return after
}

// findRun reports whether it found a run to an open target.
func (c *course) findRun(found func(*node)) bool {
	sys, open := c.System, c.open
	action := system.Copy(sys.ActionVars, "last")
	result := c.Solver.Check(smt.And(c.formulas...), sys.At(c.end, action).Apply(c.anyOpen()))
	if result.Status != smt.Sat {
		return false
	}
	n := c.begin(c.stateFrom(c.start, result.Model))
	for _, l := range c.laps {
		steps := c.stepsOf(l, result.Model)
		more, _ := result.Model.Eval(l.more).Num().Int64()
		for range more + 1 {
			n = c.retake(n, steps)
		}
	}
	if n != nil {
		c.fireAll(n, c.actionFrom(action, result.Model))
		found(n)
	}
	return c.open < open
}

func (c *course) stepsOf(l lap, m smt.Model) (steps []*node) {
	at := smt.SubstituteFunc(m.Eval)
	for _, step := range l.steps {
		if i := slices.IndexFunc(step.ways, func(way *smt.Term) bool { return at.Eval(way).IsTrue() }); i >= 0 {
			steps = append(steps, &node{scenario: c.Steps[i], action: c.actionFrom(step.action, m)})
		}
	}
	return steps
}
