package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/seeded"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// guarded returns a worker for a spec that has a scenario for each of the guards.
func guarded(t *testing.T, guards ...string) *worker {
	var text strings.Builder
	text.WriteString("type state = int\ntype action = int\n")
	for i, guard := range guards {
		fmt.Fprintf(&text, "action predicate p%d: a > %d\nscenario s%d\n  %s\n", i, i, i, guard)
	}
	return newMatcher(analyze(t, newSolver(t), text.String())).newWorker()
}

func nothingKnown() *smt.Substitution { return smt.Substitute(nil, nil) }

// checkNearest compares near misses with those that sorting all the scenarios gives.
func checkNearest(t *rapid.T, w *worker, got []NearMiss, fails func(system.Literal) bool) {
	failures := map[*system.Scenario]int{}
	for _, sc := range w.analysis.Steps {
		holding := slices.DeleteFunc(slices.Clone(sc.Literals), fails)
		failures[sc] = cmp.Or(len(sc.Literals)-len(holding), len(sc.Literals))
	}
	want := slices.SortedStableFunc(slices.Values(w.analysis.Steps), func(a, b *system.Scenario) int {
		return cmp.Or(failures[a]-failures[b], len(b.Literals)-len(a.Literals))
	})[:maxNearest]
	if !slices.EqualFunc(got, want, func(m NearMiss, sc *system.Scenario) bool {
		return m.Scenario == sc.Name && len(m.Failing) == failures[sc]
	}) {
		t.Fatal(got)
	}
}

func TestNearestAgreesWithSorting(t *testing.T) {
	w := guarded(t, "when p0", "when p1, p2", "when p0, not p3, p2", "when not p1", "when p3, p4", "", "when p4", "when p1, p2, p3", "when p5")
	seeded.Check(t, func(t *rapid.T) {
		failed := map[system.Literal]bool{}
		fails := func(l system.Literal) bool {
			if _, drawn := failed[l]; !drawn {
				failed[l] = rapid.Bool().Draw(t, l.String())
			}
			return failed[l]
		}
		checkNearest(t, w, w.nearest(fails, nothingKnown), fails)
	})
}

// manyGuards returns a worker for scenarios that each ask for their own state and action. In a guard, # stands for that number.
func manyGuards(t *testing.T, count int, guards ...string) *worker {
	var text strings.Builder
	text.WriteString("type state = int\ntype action = Stay | Put of int | Take of int\n")
	for i := range count {
		fmt.Fprintf(&text, "scenario s%d\n  %s\n", i, strings.ReplaceAll(guards[i%len(guards)], "#", strconv.Itoa(i)))
	}
	return newMatcher(analyze(t, newSolver(t), text.String())).newWorker()
}

func TestIndexesOfManyGuardsAgreeWithAScan(t *testing.T) {
	const count = 200
	w := manyGuards(t, count, "given (s = #)\n  on Put k\n  when (k = #)", "given (s >= #), (s <= #)\n  on Take k\n  when (k < #)",
		"given (s = #)\n  on Stay", "given (s = # + 1000)\n  on Put k\n  when (k > #), (k < # + 3)")
	seeded.Check(t, func(t *rapid.T) {
		number := func(label string) eval.Value { return eval.Number(num.Int(rapid.Int64Range(-1, count).Draw(t, label))) }
		in := system.Input{State: number("s"), Action: eval.Constructor(rapid.IntRange(0, 2).Draw(t, "tag"))}
		if in.Action.Tag() > 0 {
			in.Action = in.Action.With(number("k"))
		}
		checkNearest(t, w, w.nearestTo(in), func(l system.Literal) bool {
			holds, _ := l.Holds(in)
			return !holds
		})
		var open []*system.Scenario
		for sc := range w.valid.open(w.sys.AtInput(in)) {
			open = append(open, sc)
		}
		if !slices.Equal(open, slices.DeleteFunc(slices.Clone(w.analysis.Valid), func(sc *system.Scenario) bool {
			allowed, _ := sc.Allows(in)
			return !allowed
		})) {
			t.Fatal(open)
		}
	})
}

func TestNearestLooksAtFewOfManyScenarios(t *testing.T) {
	w := manyGuards(t, 400, "given (s = #)\n  when (a = Put #)")
	in, asked := system.Input{State: eval.Number(num.Int(300)), Action: eval.Constructor(0)}, 0
	misses := w.nearest(func(l system.Literal) bool {
		asked++
		holds, _ := l.Holds(in)
		return !holds
	}, func() *smt.Substitution { return w.sys.AtInput(in) })
	if misses[0].Scenario != "s300" || asked > 8*shortStretch {
		t.Errorf("it asked about %d literals, and found %v", asked, misses)
	}
}

func TestNearestDoesNoNeedlessWork(t *testing.T) {
	w := guarded(t, "when p0", "when p1", "when p2", "when p3", "when p4", "when p5")
	asked := 0
	w.nearest(func(system.Literal) bool { asked++; return true }, nothingKnown)
	if asked != maxNearest {
		t.Errorf("it asked about %d literals", asked)
	}
	w = w.newWorker()
	for _, action := range []int64{-1, -2, -1, -2} {
		w.nearestTo(system.Input{Action: eval.Number(num.Int(action))})
	}
	if w.searches != 2 {
		t.Errorf("%d searches for two inputs", w.searches)
	}
}
