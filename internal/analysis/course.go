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
// A list that guards measure is known only by its measures, such as its length, which are counters too.
type course struct {
	*reach
	gauges   []*smt.Term   // what is followed of the state: leaves and measures
	effects  [][]*smt.Term // by step: the gauges after it
	strides  [][]*smt.Term // by gauge: what a turn of a loop may add to it
	starts   []*node
	startsAt []*smt.Term // for each, that the run starts there
	laps     []lap
	end      []*smt.Term
	formulas []*smt.Term
	copies   int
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

// accelerate looks for runs that need both long loops and exact values.
func (s *scout) accelerate() {
	c := newCourse(s.reach)
	counts := slices.ContainsFunc(c.strides, func(of []*smt.Term) bool { return len(of) > 0 })
	if !counts || slices.ContainsFunc(c.gauges, func(gauge *smt.Term) bool { return gauge.Sort().IsMap() }) {
		return // with a map, Z3 mostly spends its budget in vain
	}
	initial := slices.DeleteFunc(slices.Clone(s.queue), func(n *node) bool { return n.parent != nil })
	c.setOut(append(initial, s.longRunEnds()...))
	c.addSteps()
	for range maxLoops {
		c.addLoop()
		c.addSteps()
		for s.busy() && c.findRun(s.goOnFrom) {
		}
	}
}

func newCourse(r *reach) *course {
	c := &course{reach: r, gauges: r.gauges()}
	c.strides = make([][]*smt.Term, len(c.gauges))
	for _, sc := range r.Steps {
		effect := r.System.At(sc.Effect, nil).All(c.gauges)
		for i, gauge := range c.gauges {
			c.strides[i] = append(c.strides[i], smt.Strides(gauge, effect[i])...)
		}
		c.effects = append(c.effects, effect)
	}
	return c
}

// gauges returns the leaves of the state, with measures in place of the lists that guards and open targets measure.
func (r *reach) gauges() []*smt.Term {
	return smt.Gauges(r.System.StateVars, append(system.Guards(r.Steps), r.anyOpen()))
}

func (c *course) setOut(starts []*node) {
	c.starts, c.end = starts, c.copy(c.System.StateVars)
	for _, n := range starts {
		c.startsAt = append(c.startsAt, equalLeaves(c.gaugesOf(c.end), c.at(n).All(c.gauges)))
	}
	c.formulas = append(c.formulas, smt.Or(c.startsAt...))
}

func (c *course) gaugesOf(state []*smt.Term) []*smt.Term {
	return c.System.At(state, nil).All(c.gauges)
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

func (c *course) addLoop() {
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
	firstEnd, lastStart, lastEnd := c.gaugesOf(ends[0]), c.gaugesOf(last), c.gaugesOf(ends[1])
	for i, from := range c.gaugesOf(first) {
		more := l.more
		if from.Sort() == smt.RealSort {
			more = smt.ToReal(more)
		}
		ways := []*smt.Term{smt.And(smt.Eq(firstEnd[i], from), smt.Eq(lastStart[i], from), smt.Eq(lastEnd[i], from))}
		for _, stride := range c.strides[i] {
			ways = append(ways, smt.And(smt.Eq(firstEnd[i], smt.Add(from, stride)),
				smt.Eq(lastStart[i], smt.Add(from, smt.Mul(more, stride))), smt.Eq(lastEnd[i], smt.Add(lastStart[i], stride))))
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
		gauges := c.gaugesOf(next)
		for i, sc := range c.Steps {
			step.ways[i] = smt.And(step.ways[i], at.Apply(sc.Guard), equalLeaves(gauges, at.All(c.effects[i])))
		}
		stay, after = smt.And(stay, equalLeaves(gauges, at.All(c.gauges))), append(after, next)
	}
	l.steps, c.formulas = append(l.steps, step), append(c.formulas, smt.Or(smt.Or(step.ways...), stay))
	return after
}

// withFewTurns looks for a model, and then for one with half as many turns, since Z3 often takes all that it may.
func (c *course) withFewTurns(formula *smt.Term) smt.Result {
	const few = 64
	turns := smt.IntSort.Zero()
	for _, l := range c.laps {
		turns = smt.Add(turns, l.more)
	}
	result := c.Solver.Glance(formula)
	for result.Status == smt.Sat {
		taken, _ := result.Model.Eval(turns).Num().Int64()
		if taken <= few {
			break
		}
		fewer := c.Solver.Glance(formula, smt.Le(turns, smt.Int(num.Int(taken/2))))
		if fewer.Status != smt.Sat {
			break
		}
		result = fewer
	}
	return result
}

// findRun reports whether it found a run to an open target, and tells found of its end.
func (c *course) findRun(found func(*node)) bool {
	action, open := system.Copy(c.System.ActionVars, "last"), c.open
	whole := smt.And(smt.And(c.formulas...), c.System.At(c.end, action).Apply(c.anyOpen()))
	unknown := smt.CallsUnknown(whole)
	result := c.withFewTurns(unknown.Apply(whole))
	if result.Status != smt.Sat {
		return false
	}
	values := smt.SubstituteFunc(result.Model.Eval)
	holds := func(formula *smt.Term) bool { return values.Eval(unknown.Apply(formula)).IsTrue() }
	n := c.starts[slices.IndexFunc(c.startsAt, holds)]
	for _, l := range c.laps {
		var steps []*node
		for _, step := range l.steps {
			if i := slices.IndexFunc(step.ways, holds); i >= 0 {
				steps = append(steps, &node{scenario: c.Steps[i], action: c.actionFrom(step.action, result.Model)})
			}
		}
		more, _ := values.Eval(l.more).Num().Int64()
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
