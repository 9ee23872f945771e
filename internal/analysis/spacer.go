package analysis

import (
	"slices"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// proveBySpacer lets Z3 invent the invariants that guessing did not find.
func (r *reach) proveBySpacer() {
	sys := r.System
	next := system.Copy(sys.StateVars, "next")
	loop := smt.Loop{State: sys.StateVars, Next: next, Initial: r.initial}
	step := r.step(sys.At(nil, nil), next)
	// The budget stays fixed: the stage ends after a few questions that Spacer could not decide.
	patience := 3
	for _, t := range r.openTargets() {
		loop.Step = smt.And(append(slices.Clone(r.facts), step)...)
		switch r.Solver.Reaches(loop, smt.And(append(slices.Clone(r.facts), t.formula)...)).Status {
		case smt.Unsat:
			r.settle(t, "by an invariant that Z3 found")
		case smt.Unknown:
			if patience--; patience == 0 {
				return
			}
		}
	}
}

// step returns the formula that some scenario leads from an input to the next state.
func (r *reach) step(input *smt.Substitution, next []*smt.Term) *smt.Term {
	moves := r.Graph().moves()
	ways := make([]*smt.Term, len(moves))
	for i, m := range moves {
		ways[i] = smt.And(input.Apply(m.guard()), equalLeaves(next, input.All(m.effect)))
	}
	return smt.Or(ways...)
}
