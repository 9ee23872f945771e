package analysis

import (
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// proveBySpacer lets Z3 invent the invariants that guessing did not find. Z3 knows strings, lists and maps only by
// their gauges, and lets all else that is read of them be anything: more runs than the spec has, so a proof still holds.
func (r *reach) proveBySpacer() {
	sys := r.System
	gauges := smt.LinearGauges(sys.StateVars, r.conditions())
	next := sys.At(system.Copy(sys.StateVars, "next"), nil).All(gauges)
	loop := smt.Loop{State: gauges, Next: next, Initial: r.initialGauges(gauges)}
	step := r.step(sys.At(nil, nil), gauges, next)
	// The budget stays fixed: the stage ends after a few questions that Spacer could not decide.
	patience := 3
	for _, t := range r.openTargets() {
		facts := smt.And(r.facts...)
		loop.Step = smt.And(facts, step)
		switch r.Solver.Reaches(loop, smt.And(facts, t.formula)).Status {
		case smt.Unsat:
			r.settle(t, "by an invariant that Z3 found")
		case smt.Unknown:
			if patience--; patience == 0 {
				return
			}
		}
	}
}

// initialGauges returns a formula that the gauges of each initial state satisfy.
func (r *reach) initialGauges(gauges []*smt.Term) *smt.Term {
	if len(r.starters) > 0 {
		return r.initial
	}
	var cases []*smt.Term
	for _, state := range r.inits {
		cases = append(cases, equalLeaves(gauges, r.System.At(r.leavesOf(state), nil).All(gauges)))
	}
	return smt.Or(cases...)
}

// step returns the formula that some scenario leads from an input to a state in which the gauges read next.
func (r *reach) step(input *smt.Substitution, gauges, next []*smt.Term) *smt.Term {
	moves := r.Graph().moves()
	ways := make([]*smt.Term, len(moves))
	for i, m := range moves {
		guard := m.guard()
		ways[i] = smt.And(input.Apply(guard), equalLeaves(next, input.All(r.gaugesAfter(guard, m.effect, gauges))))
	}
	return smt.Or(ways...)
}

// gaugesAfter returns what they read after an effect, where its guard holds. An effect may test
// the action again, and that would hide from a measure what is added to a list.
func (r *reach) gaugesAfter(guard *smt.Term, effect, gauges []*smt.Term) []*smt.Term {
	return r.System.At(guard.Bounds().Simplifier().All(effect), nil).All(gauges)
}
