package analysis

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/change"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/seeded"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/spec"
)

// forRandomSpecs runs a check on the analysis of each of many random specs.
func forRandomSpecs(t *testing.T, check func(*rapid.T, *smallSpec, *Analysis)) {
	solver := newSolver(t)
	seeded.Check(t, func(t *rapid.T) {
		sp := drawSpec(t)
		t.Log("\n", sp)
		check(t, sp, analyzeWith(t, solver, sp.String(), Options{}))
	})
}

func truth(b bool) Truth { return map[bool]Truth{false: No, true: Yes}[b] }

func TestStatusesAgreeWithBruteForce(t *testing.T) {
	forRandomSpecs(t, func(t *rapid.T, sp *smallSpec, a *Analysis) {
		satisfiable := func(literals []string) bool { return exists(func(in input) bool { return sp.holds(in, literals...) }) }
		for i, sc := range sp.scenarios {
			got := a.Scenarios[i]
			if want := map[bool]Status{true: StatusValid, false: StatusInconsistent}[satisfiable(sc.guard())]; got.Status != want {
				t.Fatalf("%s is %s, want %s: %v", sc.name, got.Status, want, got.Errors)
			}
			if got.Status == StatusInconsistent && satisfiable(got.Clash) {
				t.Fatalf("%v is no clash", got.Clash)
			}
			for k, literal := range got.Clash {
				// A pattern is also named if it only gives a later expression its variable.
				binds := strings.HasPrefix(literal, "on ") && strings.Contains(strings.Join(got.Clash[k+1:], ""), "(")
				if !binds && !satisfiable(without(got.Clash, k)) {
					t.Fatalf("the clash %v is not minimal", got.Clash)
				}
			}
		}
	})
}

func TestConflictsAgreeWithBruteForce(t *testing.T) {
	forRandomSpecs(t, func(t *rapid.T, sp *smallSpec, a *Analysis) {
		share := func(x, y smallScenario, in input) bool { return sp.allows(x, in) && sp.allows(y, in) }
		// Brute force cannot see a transition change a `turn` or `level` that lies outside its few values.
		mayDifferUnseen := func(x, y smallScenario) bool {
			return slices.ContainsFunc(slices.Concat(x.then, y.then), func(i int) bool {
				return strings.HasPrefix(sp.transitions[i].text, "turn") || strings.HasPrefix(sp.transitions[i].text, "level")
			})
		}
		disagree := func(x, y smallScenario, in input) bool {
			return share(x, y, in) && sp.contradict(x, y, in)
		}
		implies := func(x, y smallScenario) bool {
			return !exists(func(in input) bool { return sp.allows(x, in) && !sp.allows(y, in) })
		}
		var want, got []string
		for i, x := range sp.scenarios {
			for _, y := range sp.scenarios[i+1:] {
				switch {
				case !exists(func(in input) bool { return share(x, y, in) }):
				case implies(x, y):
					want = append(want, fmt.Sprint(Consumed, x.name, y.name))
				case implies(y, x):
					want = append(want, fmt.Sprint(Consumed, y.name, x.name))
				default:
					want = append(want, fmt.Sprint(Overlap, x.name, y.name))
				}
			}
		}
		for _, c := range a.Conflicts {
			got = append(got, fmt.Sprint(c.Kind, c.A, c.B))
			x, y, witness := sp.scenario(c.A), sp.scenario(c.B), read(t, c.Witness.State, c.Witness.Action)
			if !share(x, y, witness) {
				t.Fatalf("the witness of %+v is not shared", c)
			}
			if c.Contradictory == Yes && mayDifferUnseen(x, y) && fmt.Sprint(c.AfterA) != fmt.Sprint(c.AfterB) {
				continue
			}
			contradictory := exists(func(in input) bool { return disagree(x, y, in) })
			if c.Contradictory != truth(contradictory) || disagree(x, y, witness) != contradictory {
				t.Fatalf("%+v: want contradictory = %v", c, contradictory)
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestRegionsPartitionTheGap(t *testing.T) {
	forRandomSpecs(t, func(t *rapid.T, sp *smallSpec, a *Analysis) {
		for _, in := range everyInput {
			count := 0
			for _, r := range a.Complement.Regions {
				if sp.holds(in, r.Constraints...) {
					count++
				}
			}
			if count > 1 || (count == 0) != sp.covers(in) || !a.Complement.Complete {
				t.Fatalf("%+v is in %d regions of %+v", in, count, a.Complement)
			}
		}
		for _, r := range a.Complement.Regions {
			if !sp.holds(read(t, r.Witness.State, r.Witness.Action), r.Constraints...) {
				t.Fatalf("the witness of %+v lies outside it", r)
			}
		}
	})
}

func TestCoveringEachRegionAsItIsWordedLeavesNoGapOrConflict(t *testing.T) {
	forRandomSpecs(t, func(t *rapid.T, _ *smallSpec, a *Analysis) { checkCovering(t, a) })
}

func checkCovering(t interface{ Fatal(...any) }, a *Analysis) {
	var changes []change.Change
	for _, r := range a.Complement.Regions {
		changes = append(changes, r.Cover(r.ID))
	}
	covered, err := spec.Apply(a.System.Spec, changes)
	if err != nil {
		t.Fatal(err)
	}
	after := analyzeWith(t, a.Solver, covered.Source.Text, Options{})
	if len(after.Complement.Regions) > 0 || len(after.Conflicts) != len(a.Conflicts) || len(after.Valid) != len(a.Valid)+len(changes) {
		t.Fatal(covered.Source.Text, verdicts(after))
	}
}

// follow checks a run step by step, and returns its last state.
func (sp *smallSpec) follow(t *rapid.T, run *machine.Run) input {
	state := run.Initial
	if !sp.initialStates()[read(t, state).state] {
		t.Fatalf("%v is not initial", state)
	}
	for _, step := range run.Steps {
		sc, in := sp.scenario(step.Label), read(t, state, step.Action)
		if state = step.State; !sp.allows(sc, in) || sp.after(sc, in) != read(t, state).state ||
			sc.flag == "unspecified" || fmt.Sprint(step.Result) != answers[sc.emits].of(in) {
			t.Fatalf("%+v is not a step of %+v", step, run)
		}
	}
	return read(t, state)
}

func TestReachabilityAgreesWithBruteForce(t *testing.T) {
	forRandomSpecs(t, func(t *rapid.T, sp *smallSpec, a *Analysis) {
		reached := sp.reachableStates()
		violated := exists(func(in input) bool { return reached[in.state] && !sp.invariant.holds(in) })
		safe, live := !violated, true
		for i, sc := range sp.scenarios {
			fires := exists(func(in input) bool { return reached[in.state] && sp.allows(sc, in) })
			safe, live = safe && (sc.flag != "bad" || !fires), live && (sc.flag != "goal" || fires)
			got, want := a.Scenarios[i], map[bool]Reach{true: Reachable, false: Unreachable}[fires]
			if sc.flag == "unspecified" {
				want, fires = NoStep, false
			}
			if got.Reach != want {
				t.Fatalf("%s is %s (%s), want %s", sc.name, got.Reach, got.Reason, want)
			}
			if fires {
				if sp.follow(t, got.Run.Whole()); got.Run.Last(1).Steps[0].Label != sc.name {
					t.Fatalf("%+v does not end with %s", got.Run, sc.name)
				}
			}
		}
		verdict, wantSafe, wantLive := map[bool]Verdict{true: Violated, false: Proved}[violated], truth(safe), truth(live)
		if len(reached) == 0 {
			verdict, wantSafe, wantLive = VerdictUnknown, Undecided, Undecided
		}
		got := a.Invariants[0]
		if got.Verdict != verdict || a.Safe != wantSafe || a.Live != wantLive {
			t.Fatalf("got %s, safe %v, live %v; want %s, %v, %v", got.Verdict, a.Safe, a.Live, verdict, wantSafe, wantLive)
		}
		if violated && sp.invariant.holds(sp.follow(t, got.Run.Whole())) {
			t.Fatalf("%+v does not break the invariant", got.Run)
		}
	})
}

func TestGapsAndConflictsSayWhetherTheyArise(t *testing.T) {
	forRandomSpecs(t, func(t *rapid.T, sp *smallSpec, a *Analysis) {
		reached := sp.reachableStates()
		check := func(got Reached, witness Witness, inside func(input) bool) {
			want := map[bool]Reach{true: Reachable, false: Unreachable}[exists(func(in input) bool { return reached[in.state] && inside(in) })]
			if len(reached) == 0 {
				want = ReachUnknown
			}
			if got.Reach != want || want == Reachable && sp.follow(t, got.Run.Whole()) != read(t, witness.State) {
				t.Fatalf("got %+v for %+v, want %s", got, witness, want)
			}
		}
		for _, r := range a.Complement.Regions {
			check(r.Reached, r.Witness, func(in input) bool { return sp.holds(in, r.Constraints...) })
		}
		for _, c := range a.Conflicts {
			x, y := sp.scenario(c.A), sp.scenario(c.B)
			if len(sp.inits) > 0 { // or states outside the few values are reachable, and pairs can differ there alone
				check(c.Reached, c.Witness, func(in input) bool {
					return sp.allows(x, in) && sp.allows(y, in) && (c.Contradictory == No || sp.contradict(x, y, in))
				})
			}
		}
	})
}

func TestTrapsAgreeWithBruteForce(t *testing.T) {
	solver, found := newSolver(t), map[bool]int{}
	seeded.Check(t, func(t *rapid.T) {
		sp := drawSpec(t)
		for i := range sp.scenarios {
			if sp.scenarios[i].flag == "" {
				sp.scenarios[i].flag = "goal"
			}
		}
		if rapid.Bool().Draw(t, "few actions") {
			sp.predicates["few"] = smallPredicate{"-1 <= a.n && a.n <= 3", func(input) bool { return true }}
			for i := range sp.scenarios {
				sp.scenarios[i].when = append(sp.scenarios[i].when, "few")
			}
		}
		text := sp.String() + "action predicate few: -1 <= a.n && a.n <= 3\n"
		t.Log("\n", text)
		a := analyzeWith(t, solver, text, Options{})
		canFire := func(goal smallScenario, from map[state]bool) bool {
			reached := sp.closure(from, "")
			return exists(func(in input) bool { return reached[in.state] && sp.allows(goal, in) })
		}
		trapped := map[string]bool{}
		for _, trap := range a.Traps {
			trapped[trap.Goal] = true
			found[a.TrapsComplete]++
			if canFire(sp.scenario(trap.Goal), map[state]bool{sp.follow(t, trap.Run.Whole()).state: true}) ||
				slices.ContainsFunc(trap.Run.Whole().Steps, func(s machine.Step) bool { return s.Label == trap.Goal }) {
				t.Fatalf("%+v is no trap for %s", trap.Run, trap.Goal)
			}
		}
		for _, goal := range sp.scenarios {
			if a.TrapsComplete && goal.flag == "goal" && !trapped[goal.name] && canFire(goal, sp.initialStates()) {
				for s := range sp.closure(sp.initialStates(), goal.name) {
					if !canFire(goal, map[state]bool{s: true}) {
						t.Fatalf("%+v is a trap for %s", s, goal.name)
					}
				}
			}
		}
	})
	if found[true] == 0 || found[false] == 0 {
		t.Errorf("traps found by listing and by proof: %d and %d", found[true], found[false])
	}
}

// The scout finds nearly every run in a small spec, which would hide a false proof from a later stage.
func TestEachProofStageIsSoundAlone(t *testing.T) {
	forRandomSpecs(t, func(t *rapid.T, sp *smallSpec, a *Analysis) {
		reached := sp.reachableStates()
		var guessFrom []*node
		for _, init := range a.System.Inits {
			guessFrom = append(guessFrom, &node{state: init.State})
		}
		for name, stage := range map[string]func(*reach){
			"listing":   (*reach).exhaust,
			"spacer":    (*reach).proveBySpacer,
			"graph":     (*reach).proveByGraph,
			"induction": func(r *reach) { r.proveByInduction(guessFrom, true) },
			"unrolling": func(r *reach) { r.unroll(r.mostSteps(), func(*node) {}) },
		} {
			r := newReach(a, a.origin())
			r.addInvariants()
			stage(r)
			for _, target := range r.targets {
				hit := exists(func(in input) bool {
					if target.scenario == nil {
						return reached[in.state] && !sp.invariant.holds(in)
					}
					return reached[in.state] && sp.allows(sp.scenarios[target.scenario.Index], in)
				})
				if hit && target.proof != "" || hit && name == "unrolling" && target.run == nil {
					t.Fatalf("%s: %s can be hit, but has the proof %q and no run (%s)", name, target.key, target.proof, r.gaveUp)
				}
			}
		}
	})
}

func TestGraphAgreesWithBruteForce(t *testing.T) {
	forRandomSpecs(t, func(t *rapid.T, sp *smallSpec, a *Analysis) {
		for _, y := range a.Valid {
			enabled := map[state]bool{}
			for _, in := range everyInput {
				enabled[in.state] = enabled[in.state] || sp.allows(sp.scenarios[y.Index], in)
			}
			for _, x := range a.Valid {
				from := sp.scenarios[x.Index]
				want := exists(func(in input) bool { return sp.allows(from, in) && enabled[sp.after(from, in)] })
				if got := a.Graph().Edge(x, y); got != truth(want) {
					t.Fatalf("edge from %s to %s: got %v, want %v", x.Name, y.Name, got, want)
				}
			}
		}
	})
}

func (sp *smallSpec) edit(t *rapid.T, newName string) {
	i := rapid.IntRange(0, 3).Draw(t, "index")
	switch rapid.IntRange(0, 4).Draw(t, "edit") {
	case 0:
		sp.predicates[fmt.Sprint("p", i)] = drawPredicate(t, false, 1)
	case 1:
		sp.predicates[fmt.Sprint("q", i)] = drawPredicate(t, true, 1)
	case 2:
		sp.transitions[i] = drawTransition(t)
	case 3:
		sp.scenarios = append(sp.scenarios, sp.drawScenario(t, newName))
	case 4:
		if i < len(sp.scenarios) {
			sp.scenarios = without(sp.scenarios, i)
		}
	}
}

func TestEditsGiveTheVerdictsOfACheckFromNothing(t *testing.T) {
	path, warm := filepath.Join(t.TempDir(), "cache"), newSolver(t)
	forRandomSpecs(t, func(t *rapid.T, sp *smallSpec, before *Analysis) {
		for step := range 3 {
			covered := make([]bool, len(everyInput))
			for i, in := range everyInput {
				covered[i] = sp.covers(in)
			}
			sp.edit(t, fmt.Sprint("added", step))
			cache := LoadCache(path, "test")
			after := analyzeWith(t, warm, sp.String(), Options{Cache: cache})
			if err := cache.Save(path, "test"); err != nil {
				t.Fatal(err)
			}
			slices.Reverse(sp.scenarios) // the order of forms must not matter either
			if got, want := verdicts(after), verdicts(analyzeWith(t, before.Solver, sp.String(), Options{})); got != want {
				t.Fatalf("%s\nwith the cache:\n%s\nfrom nothing:\n%s", sp, got, want)
			}
			checkCoverageChange(t, warm, sp, covered, before, after)
			after.Solver, before = before.Solver, after
		}
	})
}

func checkCoverageChange(t *rapid.T, solver *smt.Solver, sp *smallSpec, covered []bool, before, after *Analysis) {
	gained, lost := false, false
	for i, in := range everyInput {
		gained, lost = gained || !covered[i] && sp.covers(in), lost || covered[i] && !sp.covers(in)
	}
	if got := CompareCoverage(solver, before.System, after.System); got.Gained != truth(gained) || got.Lost != truth(lost) {
		t.Fatalf("got %+v, want gained %v and lost %v", got, gained, lost)
	}
}
