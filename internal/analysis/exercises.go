package analysis

import (
	"fmt"
	"slices"
	"sync"

	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// An Exercise is a run whose last step is worth testing.
type Exercise struct {
	Purpose string
	Initial eval.Value
	Steps   []ExerciseStep
}

// An ExerciseStep is a scenario firing.
type ExerciseStep struct {
	Scenario *system.Scenario
	Action   eval.Value
}

// An exerciseAim is a scenario firing under a further condition.
type exerciseAim struct {
	scenario *system.Scenario
	purpose  string
	probe    *probe
	rank     int // past maxProbes, the aims of the highest ranks are left out
}

// The ranks of aims.
const (
	anyFiring = iota
	onBoundary
	onField
	nearMiss
)

// exerciseShare is the fraction of Z3's budget for a question about aims. No verdict rests on those, and some stay open whatever is spent.
const exerciseShare = 5

// Exercises returns runs that fire each reachable scenario: on both sides of each boundary, through
// each branch, with each field of the state in play, and just missing another scenario. Missed lists
// the purposes for which it found neither a run nor a proof that there is none.
func Exercises(sys *system.System, solver *smt.Solver) (found []Exercise, missed []string, err error) {
	return findExercises(sys, solver, maxProbes)
}

func findExercises(sys *system.System, solver *smt.Solver, limit int) (found []Exercise, missed []string, err error) {
	// The same spec must give the same suite, so neither a cache nor Z3's past may have a say.
	solver.Close()
	a, err := Validate(sys, solver, Options{})
	if err != nil || !sys.HasInputs() || a.origin().initial.IsFalse() {
		return nil, nil, err
	}
	live := a.liveSteps()
	r := newReach(a, a.origin())
	r.addInvariants()
	for _, t := range r.targets {
		t.idle = true
	}
	r.open = 0
	aims, first := a.exerciseAims(live), newReach(a, r.origin)
	for i, aim := range slices.SortedStableFunc(slices.Values(aims), func(x, y exerciseAim) int { return x.rank - y.rank }) {
		if (i < limit || aim.rank == anyFiring) && aim.probe.example != nil && !first.hitsAtOnce(aim.probe) {
			r.addProbe(aim.probe)
		}
	}
	budget := solver.Budget
	solver.Budget.Steps /= exerciseShare
	r.decide(true)
	solver.Budget = budget
	seen := map[string]bool{}
	for _, aim := range aims {
		switch t := aim.probe.target; {
		case t == nil || t.open():
			missed = append(missed, aim.purpose)
		case t.run != nil:
			r.shrink(t)
			if exercise, key := newExercise(aim, t.run.path()); !seen[key] {
				seen[key], found = true, append(found, exercise)
			}
		}
	}
	return found, slices.Compact(missed), solver.Err()
}

// hitsAtOnce adds a probe, and reports whether its example hits it in the first initial state.
// Most do, and there can be so many that they would spend the ration of a search.
func (r *reach) hitsAtOnce(p *probe) bool {
	if r.addProbe(p); len(r.inits) == 0 {
		return false
	}
	start := r.begin(r.inits[0])
	return start != nil && r.fireOn(smt.Result{Status: smt.Sat, Model: p.example}, start, p.target.scenario) != nil
}

func newExercise(aim exerciseAim, path []*node) (Exercise, string) {
	e := Exercise{Purpose: aim.purpose, Initial: path[0].state}
	for _, n := range path[1:] {
		e.Steps = append(e.Steps, ExerciseStep{n.scenario, n.action})
	}
	e.Steps[len(e.Steps)-1].Scenario = aim.scenario
	key := eval.AppendKey(nil, e.Initial)
	for _, step := range e.Steps {
		key = eval.AppendKey(fmt.Append(key, step.Scenario.Index, " "), step.Action)
	}
	return e, string(key)
}

// liveSteps returns those that are not proved never to fire.
func (a *Analysis) liveSteps() (live []exercised) {
	r := newReach(a, a.origin())
	r.addInvariants()
	r.decide(true)
	doubted := r.doubt() != ""
	for _, sc := range a.Steps {
		if doubted || r.byScenario[sc.Index].proof == "" {
			live = append(live, newExercised(sc))
		}
	}
	return live
}

func (a *Analysis) exerciseAims(live []exercised) (aims []exerciseAim) {
	known, sys, reachable := map[string]bool{}, a.System, a.reachableBounds()
	simplifier, narrower := reachable.Simplifier(), smt.Narrower{}
	plain := sync.OnceValue(func() *smt.Term {
		return smt.And(encode.UnusedAreZero(sys.S, sys.State), encode.UnusedAreZero(sys.A, sys.Action))
	})
	add := func(rank int, sc exercised, purpose string, conditions ...*smt.Term) {
		for _, condition := range conditions {
			condition = sys.WithoutAbsentPayloads(condition)
			if bounds := sc.guard.Bounds(); a.interrupted() || bounds.Excludes(condition.Bounds()) || rank != anyFiring && bounds.Implies(condition) {
				continue
			}
			formula := narrower.And(sc.guard, condition)
			if name := fmt.Sprintf("exercise %s %x", sc.Name, formula.ID()); !known[name] && !reachable.Excludes(simplifier.Apply(formula).Bounds()) {
				known[name] = true
				if p := a.probeOf(name, sc.Scenario, condition, formula, plain); p != nil {
					aims = append(aims, exerciseAim{sc.Scenario, "`" + sc.Name + "`" + purpose, p, rank})
				}
			}
		}
	}
	for _, sc := range live {
		add(anyFiring, sc, "", smt.True)
		terms := append([]*smt.Term{sc.guard}, sc.Effect...)
		if sc.Answer != nil {
			terms = encode.AppendTerms(terms, sc.Answer.Value)
		}
		branches, boundaries := smt.Cases(terms...)
		add(onBoundary, sc, " on a boundary", boundaries...)
		add(onBoundary, sc, " through a branch", branches...)
		eachField("s", sys.State, sys.StateVars, sc.Effect, func(name string, t *types.Type, before, after encode.Value) {
			changes := smt.Not(encode.Equal(before, after, t))
			add(onField, sc, " changing `"+name+"`", changes)
			// Only this tells adding from setting, and keeping from resetting.
			set := smt.Not(encode.Equal(before, encode.Const(system.Zero(t), t), t))
			add(onField, sc, " with `"+name+"` already set", smt.And(set, smt.Or(changes, smt.Bool(changes.IsFalse()))))
		})
	}
	refusals := slices.DeleteFunc(slices.Clone(live), func(sc exercised) bool { return !sc.Refused })
	liveWithin, refusalsWithin := indexByGuard(live), indexByGuard(refusals)
	for _, sc := range live {
		if sc.Refused {
			continue
		}
		for i, near := range smt.NearMisses(sc.guard) {
			for _, other := range refusalsWithin(near.Bounds()) {
				add(nearMiss, other, " missing `"+sc.Name+"` by one condition", near)
			}
			_, edges := smt.Cases(sc.guard.Conjuncts()[i])
			for _, edge := range edges {
				outside := narrower.And(near, edge)
				for _, other := range liveWithin(outside.Bounds()) {
					add(nearMiss, other, " just outside `"+sc.Name+"`", outside)
				}
			}
		}
	}
	return aims
}

// An exercised is a scenario to aim at. If it is `otherwise`, its guard leaves out the others that cannot apply.
type exercised struct {
	*system.Scenario
	guard *smt.Term
}

func newExercised(sc *system.Scenario) exercised {
	if sc.Otherwise {
		return exercised{sc, smt.Pruned(sc.Guard)}
	}
	return exercised{sc, sc.Guard}
}

// indexByGuard returns a function that lists at least those of the scenarios that can fire within some bounds.
func indexByGuard(scenarios []exercised) func(smt.Bounds) []exercised {
	guards := make([]*smt.Term, len(scenarios))
	for i, sc := range scenarios {
		guards[i] = sc.guard
	}
	index, anywhere := smt.NewIndex(guards), smt.Or(guards...).Bounds()
	return func(within smt.Bounds) (possible []exercised) {
		if anywhere.Excludes(within) {
			return nil
		}
		for _, place := range index.Possible(within) {
			possible = append(possible, scenarios[place])
		}
		return possible
	}
}

// reachableBounds returns what induction plainly proves of each leaf of the state, such as that it never changes.
// An aim outside them would take a whole search before it was ruled out, and there is one for each scenario and field.
func (a *Analysis) reachableBounds() smt.Bounds {
	r := newReach(a, a.origin())
	r.rationed(func() {
		s := newScout(r)
		s.lookAround()
		// A limit that the search has moved is mostly false, and each false claim is asked about with all the others.
		atStart := map[smt.ID]bool{}
		for _, c := range r.guessLemmas(slices.DeleteFunc(slices.Clone(s.samples), func(n *node) bool { return n.parent != nil }), false) {
			atStart[c.denial.ID()] = true
		}
		r.prove(slices.DeleteFunc(r.guessLemmas(s.samples, false), func(c claim) bool { return !atStart[c.denial.ID()] }), true, "")
	})
	return smt.And(r.facts...).Bounds()
}

// probeOf returns a probe for the inputs of a scenario that satisfy a condition, or nil if there are none.
// It has no example if the solver could not tell.
func (a *Analysis) probeOf(name string, sc *system.Scenario, condition, formula *smt.Term, plain func() *smt.Term) *probe {
	sys := a.System
	confirm := func(in system.Input) (bool, error) {
		if allowed, err := sc.Allows(in); !allowed {
			return false, err
		}
		return sys.AtInput(in).Apply(condition).IsTrue(), nil
	}
	_, result := a.find(formula, confirm)
	if result.Status == smt.Unknown {
		// A part of a guard, torn from the rest, can speak of the payload of a constructor that is not there.
		formula = smt.And(formula, plain())
		_, result = a.find(formula, confirm)
	}
	if result.Status == smt.Unsat {
		return nil
	}
	return &probe{name: name, literals: sc.Literals, formula: formula, example: result.Model, confirm: confirm}
}

// eachField visits the innermost fields of two values, given by their leaves, and returns how many leaves that took.
func eachField(name string, t *types.Type, before, after []*smt.Term, visit func(string, *types.Type, encode.Value, encode.Value)) (size int) {
	if t.Kind() != types.RecordKind && t.Kind() != types.TupleKind || t.IsRecursive() {
		visit(name, t, encode.FromLeaves(before, t), encode.FromLeaves(after, t))
		return encode.CountLeaves(t)
	}
	for i, member := range t.Members() {
		size += eachField(name+"."+t.Step(i), member.Type, before[size:], after[size:], visit)
	}
	return size
}
