package analysis

import (
	"fmt"
	"slices"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A target is a scenario that may fire, or an invariant that may break.
type target struct {
	key       string           // in the cache
	scenario  *system.Scenario // for a probe, one that stands in for it
	invariant *system.Predicate
	probe     *probe
	formula   *smt.Term // the inputs that hit it
	idle      bool      // nobody waits for its verdict, but a proof may pass through it

	run    *node  // a run that hits it
	stored *node  // that run, if the cache holds it
	proof  string // how it was shown that no run does
}

func (t *target) open() bool { return t.run == nil && t.proof == "" }

// A reach decides the targets, cheapest means first: runs and proofs from the cache; searches on
// concrete states, by turns with the scenario graph and induction; a list of all the states, if
// they are few; and last, unrolled loops, plain unrolling and Spacer. Whatever suggests a run, only the evaluator makes one.
type reach struct {
	*Analysis
	origin
	stateTerms
	targets     []*target
	byScenario  []*target // by scenario index; probes come after the spec's scenarios
	invariants  []*target
	breaches    *smt.Index  // of their formulas
	open        int         // targets, not counting idle ones
	facts       []*smt.Term // proved of every reachable state
	gaveUp      string
	shrinkSteps int
	stepOf      map[*node]*storedStep // of the nodes that the cache has
	opaque      []string              // the values that the steps use; nil until a proof is reported
}

func (a *Analysis) decideReachability() {
	r := newReach(a, a.origin())
	r.addInvariants()
	r.addProbes()
	s := r.decide(true)
	r.storeRuns()
	r.report()
	r.rationed(func() { r.reportTraps(s) })
}

func newReach(a *Analysis, from origin) *reach {
	r := &reach{Analysis: a, origin: from, stateTerms: newStateTerms(a.System), stepOf: map[*node]*storedStep{}, byScenario: make([]*target, len(a.System.Scenarios))}
	for _, sc := range a.Steps {
		r.byScenario[sc.Index] = r.add(&target{key: "scenario " + sc.Name, scenario: sc, formula: sc.Guard})
	}
	return r
}

func (r *reach) add(t *target) *target {
	r.targets, r.open = append(r.targets, t), r.open+1
	return t
}

func (r *reach) addInvariants() {
	var breaches []*smt.Term
	for _, p := range r.System.Invariants {
		if p.Valid() && r.unfounded(&p.Component) == "" {
			r.invariants = append(r.invariants, r.add(&target{key: "invariant " + p.Name, invariant: p, formula: smt.Not(p.Formula)}))
			breaches = append(breaches, smt.Not(p.Formula))
		}
	}
	r.breaches = smt.NewIndex(breaches)
}

// decide settles what it can; unless thorough, by the cheap means alone. It returns its scout.
func (r *reach) decide(thorough bool) *scout {
	identity := r.fingerprint()
	proofKey := func(t *target) smt.ID { return smt.Fingerprint(identity, t.formula) }
	for _, t := range r.targets {
		if proof := r.cache.conclusions[proofKey(t)]; proof != "" {
			r.settle(t, proof)
		} else if r.initial.IsFalse() {
			r.settle(t, "there is no initial state")
		}
	}
	s := newScout(r)
	if thorough {
		r.rationed(func() { s.tryFrom(r.replayStoredRuns()) })
	}
	// The searches are seeded, so those that gave up on just these targets would only do so again.
	if r.gaveUp = r.cache.conclusions[r.remainder(identity)]; r.gaveUp == "" {
		r.search(s, thorough)
	}
	if r.open > 0 && r.gaveUp != "" && r.undisturbed() {
		r.cache.conclude(r.remainder(identity), r.gaveUp)
	}
	for _, t := range r.targets {
		if t.proof != "" {
			r.cache.conclude(proofKey(t), t.proof)
		}
	}
	return s
}

func (r *reach) search(s *scout, thorough bool) {
	induction := func(thorough bool) func() { return func() { r.proveByInduction(s.samples, thorough) } }
	unroll := func(steps int) func() { return func() { r.unroll(steps, s.goOnFrom) } }
	stages := []func(){s.lookAround, s.followLeads, r.proveByGraph, s.aim, r.proveByGraph, induction(false)}
	if thorough {
		stages = append(stages, s.climb, s.repeatRuns, induction(true), r.exhaust, s.accelerate, func() { r.extendRuns(s.goOnFrom) },
			s.wander, s.repeatRuns, r.proveByGraph, induction(true), unroll(fewSteps), r.proveBySpacer, unroll(r.mostSteps()))
	}
	for _, stage := range stages {
		if r.busy() {
			r.rationed(stage)
		}
	}
}

// remainder names what is left to decide, and all that a search for it has to go on.
func (r *reach) remainder(identity *smt.Term) smt.ID {
	terms := []*smt.Term{identity, r.Solver.Setting()}
	for _, t := range r.targets {
		terms = append(terms, t.formula, smt.Bool(t.open() && !t.idle))
	}
	return smt.Fingerprint(terms...)
}

// rationed runs a search, which may meet a recursion that takes long on most of the values that it tries.
func (r *reach) rationed(search func()) {
	calls := 5_000_000
	if r.effort == Deep {
		calls *= 30
	}
	defer r.System.Program.Ration(calls)()
	search()
}

// fingerprint returns a term that stands for the initial states and the steps: all that a proof rests on.
func (r *reach) fingerprint() *smt.Term {
	terms := []*smt.Term{r.initial}
	for _, m := range r.Graph().moves() {
		terms = append(append(terms, m.guard()), m.effect...)
	}
	return smt.String(fmt.Sprintf("%x", smt.Fingerprint(slices.Concat(terms, r.System.StateVars)...)))
}

// undisturbed reports whether a search that found nothing would find nothing again.
func (r *reach) undisturbed() bool { return r.Solver.Err() == nil && len(r.Solver.Faults()) == 0 }

// busy reports whether somebody still waits for a verdict.
func (r *reach) busy() bool { return r.open > 0 && !r.interrupted() }

// awaited reports whether somebody still waits for that of this target.
func (r *reach) awaited(t *target) bool { return t.open() && !t.idle && !r.interrupted() }

func (r *reach) openTargets() []*target {
	return slices.DeleteFunc(slices.Clone(r.targets), func(t *target) bool { return !t.open() })
}

// anyOpen returns the inputs that hit some open target.
func (r *reach) anyOpen() *smt.Term {
	var hits []*smt.Term
	for _, t := range r.openTargets() {
		hits = append(hits, t.formula)
	}
	return smt.Or(hits...)
}

// conditions returns all that the state is tested by: the open targets, and then the guards.
func (r *reach) conditions() []*smt.Term {
	return append([]*smt.Term{r.anyOpen()}, system.Guards(r.Steps)...)
}

func (r *reach) settle(t *target, proof string) {
	r.close(t)
	t.proof = proof
	r.facts = append(r.facts, r.denial(t))
}

func (r *reach) close(t *target) {
	if t.open() && !t.idle {
		r.open--
	}
}

// denial returns something true of a state in which the target cannot be hit. "For every action"
// would need a quantifier, so it speaks of one action that is known to suit the scenario.
func (r *reach) denial(t *target) *smt.Term {
	if t.scenario == nil {
		return smt.Not(t.formula)
	}
	return smt.Not(r.System.At(nil, r.exampleAction(t.scenario)).Apply(t.formula))
}

func (r *reach) example(sc *system.Scenario) smt.Model {
	if p := r.byScenario[sc.Index].probe; p != nil {
		return p.example
	}
	return r.examples[sc.Index]
}

// exampleAction returns the leaves of an action that the scenario allows in some state.
func (r *reach) exampleAction(sc *system.Scenario) []*smt.Term { return r.actionIn(r.example(sc)) }

func (r *reach) actionIn(model smt.Model) []*smt.Term {
	leaves := make([]*smt.Term, len(r.System.ActionVars))
	for i, v := range r.System.ActionVars {
		leaves[i] = model.Eval(v)
	}
	return leaves
}

func equalLeaves(xs, ys []*smt.Term) *smt.Term {
	equalities := make([]*smt.Term, len(xs))
	for i := range xs {
		equalities[i] = smt.Eq(xs[i], ys[i])
	}
	return smt.And(equalities...)
}
