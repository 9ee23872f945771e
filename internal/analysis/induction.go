package analysis

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A claim says that no reachable input satisfies a formula.
type claim struct {
	never  *smt.Term
	denial *smt.Term // what the claim says of a state
	target *target   // nil for a lemma
	dogged bool      // it is worth a long search for a proof
}

// proveByGraph settles the targets to which the scenario graph has no path.
func (r *reach) proveByGraph() {
	r.prove(r.openClaims(false), false, "the scenario graph has no path to it from an initial state")
}

// proveByInduction settles the targets that no step can hit from a state that hits none of them,
// with the help of lemmas guessed from states that have been seen. Unless it is thorough, it tries only what is quick.
func (r *reach) proveByInduction(samples []*node, thorough bool) {
	r.prove(append(r.guessLemmas(samples, thorough), r.openClaims(thorough)...), true, "by induction over the steps")
}

func (r *reach) openClaims(dogged bool) (claims []claim) {
	for _, t := range r.openTargets() {
		claims = append(claims, claim{never: t.formula, denial: r.denial(t), target: t, dogged: dogged})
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
	p := newProof(r, claims, assume)
	for p.doubted.Any() {
		for i, ok := p.doubted.PreviousSet(uint(len(claims) - 1)); ok; i, ok = p.doubted.PreviousSet(i) {
			if r.interrupted() {
				return
			}
			if p.doubted.Clear(i); !p.isKept(i) {
				p.drop(i)
			}
		}
	}
	for i := range p.standing.EachSet() {
		if c := claims[i]; c.target != nil {
			r.settle(c.target, how)
		} else {
			r.facts = append(r.facts, c.denial)
		}
	}
}

// A proof asks about a claim again only if something that it rested on has been dropped. Along a chain,
// each pass drops one. Its sets hold indices into its claims.
type proof struct {
	*reach
	claims   []claim
	assume   bool
	standing *bitset.BitSet
	doubted  *bitset.BitSet                      // those of them that are to be asked about
	leaning  *bitset.BitSet                      // those that rest on all the others
	silent   map[*system.Scenario]*bitset.BitSet // the scenarios that are no steps, and the claims that rest on that
}

func newProof(r *reach, claims []claim, assume bool) *proof {
	size := uint(len(claims))
	all := bitset.New(size).FlipRange(0, size)
	p := &proof{r, claims, assume, all, all.Clone(), bitset.New(size), map[*system.Scenario]*bitset.BitSet{}}
	for _, t := range r.targets {
		if t.proof != "" {
			p.silent[t.scenario] = new(bitset.BitSet)
		}
	}
	for _, c := range claims {
		if c.target != nil {
			p.silent[c.target.scenario] = new(bitset.BitSet)
		}
	}
	return p
}

func (p *proof) drop(i uint) {
	if t := p.claims[i].target; t != nil && t.scenario != nil {
		p.doubted.InPlaceUnion(p.silent[t.scenario])
		delete(p.silent, t.scenario)
	}
	p.doubted.InPlaceUnion(p.leaning)
	p.doubted.InPlaceIntersection(p.standing.Clear(i))
}

// manyClaims is how many make it worth trying each by itself first.
const manyClaims = 64

// isKept reports whether no step is able to break a claim.
func (p *proof) isKept(i uint) bool {
	c, ask := p.claims[i], p.Solver.Skim
	if c.dogged || p.effort == Deep {
		ask = p.Solver.Decide
	}
	isSilent := func(sc *system.Scenario) bool {
		resting := p.silent[sc]
		if resting != nil {
			resting.Set(i)
		}
		return resting != nil
	}
	breaksFrom := func(given *smt.Term) smt.Status {
		return anyWay(ask, given, p.waysInto(c.never, given.Bounds(), isSilent, p.assume)).Status
	}
	if !p.assume {
		return breaksFrom(smt.True) == smt.Unsat
	}
	own, aloneFirst := smt.Not(p.Graph().unchanged.Apply(c.never)), p.standing.Count() > manyClaims
	if aloneFirst && breaksFrom(own) == smt.Unsat {
		return true
	}
	p.leaning.Set(i)
	given := append(slices.Clone(p.facts), own)
	for other := range p.standing.EachSet() {
		given = append(given, p.claims[other].denial)
	}
	breaks := breaksFrom(smt.And(given...))
	if breaks == smt.Unknown && c.target != nil && !aloneFirst { // a claim that it does not need may be what is hard
		breaks = breaksFrom(own)
	}
	return breaks == smt.Unsat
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
