package analysis

import (
	"iter"
	"slices"

	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A claim says that no reachable input satisfies a formula.
type claim struct {
	never  *smt.Term
	denial *smt.Term // what the claim says of a state
	target *target   // nil for a lemma
}

// proveByGraph settles the targets to which the scenario graph has no path.
func (r *reach) proveByGraph() {
	r.prove(r.openClaims(), false, "the scenario graph has no path to it from an initial state")
}

// proveByInduction settles the targets that no step can hit from a state that hits none of them,
// with the help of lemmas guessed from states that have been seen.
func (r *reach) proveByInduction(samples []*node, relations bool) {
	r.prove(append(r.guessLemmas(samples, relations), r.openClaims()...), true, "by induction over the steps")
}

func (r *reach) openClaims() (claims []claim) {
	for _, t := range r.openTargets() {
		claims = append(claims, claim{never: t.formula, denial: r.denial(t), target: t})
	}
	return claims
}

// prove finds the largest set of claims that hold at the start and that every step keeps, by
// dropping those that fail until none does. A scenario that is claimed never to fire is not a step.
// If assume is set, the step starts from a state in which all the claims hold.
func (r *reach) prove(claims []claim, assume bool, how string) {
	claims = slices.DeleteFunc(claims, func(c claim) bool {
		return !r.initial.Bounds().Excludes(c.never.Bounds()) && !r.Solver.Refutes(r.initial, c.never)
	})
	silent := map[*system.Scenario]bool{}
	for _, t := range r.targets {
		silent[t.scenario] = t.proof != ""
	}
	hasTarget := func(c claim) bool { return c.target != nil }
	for _, c := range claims {
		if hasTarget(c) {
			silent[c.target.scenario] = true
		}
	}
	for stable := false; !stable; {
		stable = true
		for i, c := range slices.Backward(claims) {
			if r.interrupted() {
				return
			}
			if r.isKept(c, claims, silent, assume) {
				continue
			}
			if claims, stable = slices.Delete(claims, i, i+1), false; hasTarget(c) {
				silent[c.target.scenario] = false
			}
		}
	}
	for _, c := range claims {
		if hasTarget(c) {
			r.settle(c.target, how)
		} else {
			r.facts = append(r.facts, c.denial)
		}
	}
}

// manyClaims is how many make it worth trying each by itself first.
const manyClaims = 64

// isKept reports whether no step is able to break a claim.
func (r *reach) isKept(c claim, claims []claim, silent map[*system.Scenario]bool, assume bool) bool {
	keptFrom := func(given *smt.Term) bool {
		return anyWay(r.Solver.Decide, given, r.waysInto(c.never, given.Bounds(), silent, assume)).Status == smt.Unsat
	}
	if !assume {
		return keptFrom(smt.True)
	}
	own := smt.Not(r.Graph().unchanged.Apply(c.never))
	if len(claims) > manyClaims && keptFrom(own) {
		return true
	}
	given := append(slices.Clone(r.facts), own)
	for _, other := range claims {
		given = append(given, other.denial)
	}
	return keptFrom(smt.And(given...))
}

// waysAtOnce is how many ways go into one question. Z3's time grows faster than a disjunction's length.
const waysAtOnce = 32

// anyWay returns the first answer other than Unsat to whether one of the ways can be taken.
func anyWay(ask func(...*smt.Term) smt.Result, given *smt.Term, ways iter.Seq[*smt.Term]) smt.Result {
	var some []*smt.Term
	for way := range ways {
		if some = append(some, way); len(some) == waysAtOnce {
			if result := ask(given, smt.Or(some...)); result.Status != smt.Unsat {
				return result
			}
			some = nil
		}
	}
	return ask(given, smt.Or(some...))
}

// waysInto yields, move by move, the formula that a step within the bounds leads to an input that satisfies never.
// With changing set, it leaves out the steps that cannot change whether never holds.
func (r *reach) waysInto(never *smt.Term, within smt.Bounds, silent map[*system.Scenario]bool, changing bool) iter.Seq[*smt.Term] {
	graph := r.Graph()
	unchanged := graph.unchanged.Apply(never).ID()
	return func(yield func(*smt.Term) bool) {
		for m, steps := range graph.movesInto(never) {
			after := graph.after(m, never)
			if after.Bounds().Excludes(within) || changing && after.ID() == unchanged {
				continue
			}
			bounds := after.Bounds().Meet(within)
			var guards []*smt.Term
			for _, sc := range steps {
				switch {
				case silent[sc] || bounds.Contradicts(sc.Guard.Bounds()):
				case sc.Otherwise: // its guard is as long as the spec
					guards = append(guards, bounds.Simplifier().Apply(sc.Guard))
				default:
					guards = append(guards, sc.Guard)
				}
			}
			if len(guards) > 0 && !yield(smt.And(after, smt.Or(guards...))) {
				return
			}
		}
	}
}

// breakingStep looks for a step that breaks an invariant, from a state that nothing known rules out.
func (r *reach) breakingStep(invariant *system.Predicate) *machine.Run {
	given := slices.Clone(r.facts)
	for _, t := range r.invariants {
		if t.run == nil {
			given = append(given, t.invariant.Formula)
		}
	}
	result := anyWay(r.Solver.Check, smt.And(given...), r.waysInto(smt.Not(invariant.Formula), smt.Bounds{}, nil, true))
	if result.Status != smt.Sat {
		return nil
	}
	in := r.System.Decode(result.Model)
	held, _ := invariant.Holds(in)
	for _, sc := range r.Steps {
		allowed, _ := sc.Allows(in)
		if after, err := sc.Apply(in); held && allowed && err == nil {
			if holds, err := invariant.Holds(system.Input{State: after}); !holds && err == nil {
				return (&node{parent: &node{state: in.State}, scenario: sc, action: in.Action, state: after, depth: 1}).show(r.System).Whole()
			}
		}
	}
	return nil
}
