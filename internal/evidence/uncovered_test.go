package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/seeded"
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

func TestNearestAgreesWithSorting(t *testing.T) {
	w := guarded(t, "when p0", "when p1, p2", "when p0, not p3, p2", "when not p1", "when p3, p4", "", "when p4", "when p1, p2, p3", "when p5")
	seeded.Check(t, func(t *rapid.T) {
		failed := map[system.Literal]bool{}
		failures := func(sc *system.Scenario) (count int) {
			for _, l := range sc.Literals {
				if _, drawn := failed[l]; !drawn {
					failed[l] = rapid.Bool().Draw(t, l.String())
				}
				if failed[l] {
					count++
				}
			}
			return cmp.Or(count, len(sc.Literals))
		}
		want := slices.SortedStableFunc(slices.Values(w.analysis.Steps), func(a, b *system.Scenario) int {
			return cmp.Or(failures(a)-failures(b), len(b.Literals)-len(a.Literals))
		})[:maxNearest]
		got := w.nearest(func(l system.Literal) bool { return failed[l] })
		if !slices.EqualFunc(got, want, func(m NearMiss, sc *system.Scenario) bool {
			return m.Scenario == sc.Name && len(m.Failing) == failures(sc)
		}) {
			t.Fatal(got)
		}
	})
}

func TestNearestDoesNoNeedlessWork(t *testing.T) {
	w := guarded(t, "when p0", "when p1", "when p2", "when p3", "when p4", "when p5")
	asked := 0
	w.nearest(func(system.Literal) bool { asked++; return true })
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
