package analysis

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// TestMain keeps Z3's timer from deciding a test on a busy machine.
func TestMain(m *testing.M) {
	smt.Quick.Time = smt.Deep.Time
	m.Run()
}

func newSolver(t *testing.T) *smt.Solver {
	solver := smt.NewSolver()
	t.Cleanup(solver.Close)
	return solver
}

func analyzeWith(t interface{ Fatal(...any) }, solver *smt.Solver, text string, options Options) *Analysis {
	a, err := Analyze(compile(text), solver, options)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// verdicts writes all that must not depend on the solver's version, the cache or the order of forms.
func verdicts(a *Analysis) string {
	word := func(t Truth) string { return [...]string{Undecided: "null", No: "false", Yes: "true"}[t] }
	lines := []string{"safe " + word(a.Safe) + ", live " + word(a.Live)}
	add := func(parts ...any) { lines = append(lines, strings.TrimSpace(fmt.Sprintln(parts...))) }
	for _, sc := range a.Scenarios {
		add("scenario", sc.Name, sc.Status, sc.Reach, strings.Join(sc.Clash, ", "))
	}
	for _, c := range slices.Concat(a.Inits, a.Predicates, a.Transitions) {
		if !c.Valid {
			add("invalid", c.Name)
		}
	}
	for _, i := range a.Invariants {
		add("invariant", i.Name, i.Verdict)
		if i.BreakingStep != nil {
			add("invariant", i.Name, "is broken by", i.BreakingStep.Steps[0].Label)
		}
	}
	for _, c := range a.Conflicts {
		add(c.Kind, c.A, c.B, "contradictory", word(c.Contradictory), c.Reach)
	}
	for _, r := range a.Complement.Regions {
		add("gap", strings.Join(r.Constraints, ", "), r.Reach)
	}
	for _, trap := range a.Traps {
		add("trap for", trap.Goal)
	}
	for _, v := range a.Verifications {
		add(v.Kind, "on line", v.Line, v.Verdict)
	}
	for _, e := range a.Evaluations {
		add("eval", e.Value)
	}
	for _, w := range a.Warnings {
		add("warning on line", w.Line)
	}
	for _, q := range a.Undecided {
		add("undecided:", q.Question)
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n") + "\n"
}

// Each file in testdata is a spec, and then its verdicts, worked out from the definitions.
func TestExamples(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no examples")
	}
	solver := newSolver(t)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := verdicts(analyzeWith(t, solver, string(archive.Comment), Options{})), string(archive.Files[0].Data); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", path, got, want)
		}
	}
}

func example(t *testing.T, name string) string {
	archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	return string(archive.Comment)
}

func TestCacheSparesTheSolver(t *testing.T) {
	text, path := example(t, "bank"), filepath.Join(t.TempDir(), "cache")
	queries := func(text, version string) int {
		solver, cache := newSolver(t), LoadCache(path, version)
		analyzeWith(t, solver, text, Options{Cache: cache})
		if err := cache.Save(path, version); err != nil {
			t.Fatal(err)
		}
		return solver.Queries
	}
	cold := queries(text, "1")
	if again := queries("(* a comment *)\n"+text, "1"); cold == 0 || again != 0 {
		t.Errorf("%d queries from nothing, and %d with the cache", cold, again)
	}
	if queries(text, "2") == 0 {
		t.Error("a cache of another version was used")
	}
	data, _ := os.ReadFile(path)
	data[len(data)/2] ^= 1
	if err := os.WriteFile(path, data, 0o600); err != nil || queries(text, "2") == 0 {
		t.Error("a damaged cache was used", err)
	}
}

func TestWhatDeepEffortDecidesIsKept(t *testing.T) {
	const text = `type state = int
type action = unit
init zero: 0
invariant small: s < 150_000
transition tick: s + 1
scenario count
  then tick
`
	solver, cache := newSolver(t), NewCache()
	var got []Verdict
	for _, effort := range []Effort{Quick, Deep, Quick} {
		got = append(got, analyzeWith(t, solver, text, Options{Effort: effort, Cache: cache}).Invariants[0].Verdict)
	}
	if want := []Verdict{VerdictUnknown, Violated, Violated}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestComplementStopsAtItsCap(t *testing.T) {
	var fields, forms []string
	for i := range 14 {
		fields = append(fields, fmt.Sprintf("x%d : bool; y%[1]d : bool", i))
		forms = append(forms, fmt.Sprintf("state predicate x%d: s.x%[1]d\nstate predicate y%[1]d: s.y%[1]d\nscenario both%[1]d\n  given x%[1]d, y%[1]d\n", i))
	}
	text := "type action = unit\ntype state = { " + strings.Join(fields, "; ") + " }\n" + strings.Join(forms, "")
	a := analyzeWith(t, newSolver(t), text, Options{})
	if len(a.Complement.Regions) != maxRegions || a.Complement.Complete || len(a.Undecided) != 1 {
		t.Errorf("%d regions, complete %v, undecided %v", len(a.Complement.Regions), a.Complement.Complete, a.Undecided)
	}
}

func TestRegionsOverPatternsCanBeCovered(t *testing.T) {
	for _, name := range []string{"patterns", "captured-name"} {
		checkCovering(t, analyzeWith(t, newSolver(t), example(t, name), Options{}))
	}
}

func TestAChainWithGapsTakesLinearMemory(t *testing.T) {
	bytes := func(length int) uint64 {
		text := []byte("type state = int\ntype action = Go | Back | Stop\ninit start: 0\n")
		for i := range length {
			text = fmt.Appendf(text, "scenario s%d\n  on Go\n  given (s = %[1]d)\n  then (s + 1)\n", i)
			text = fmt.Appendf(text, "scenario back%d\n  on Back\n  given (s = %[1]d)\n  then (s / 2)\n", i)
		}
		sys, solver, path := compile(string(text)), newSolver(t), filepath.Join(t.TempDir(), "cache")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range 2 { // the second time, from the cache
			cache := LoadCache(path, "")
			a, err := Analyze(sys, solver, Options{Cache: cache})
			if err != nil || cache.Save(path, "") != nil {
				t.Fatal(err)
			}
			for i := range length {
				if sc := a.Scenarios[2*i]; sc.Run == nil || sc.Run.Len() != i+1 || sc.Run.Last(1).Steps[0].Label != sc.Name || sc.Run.Last(1).Steps[0].State.String() != fmt.Sprint(i+1) {
					t.Fatalf("%s has the run %+v", sc.Name, sc.Run)
				}
			}
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if short, long := bytes(100), bytes(1000); long > 15*short {
		t.Errorf("%d bytes for 100 states, and %d for 1,000", short, long)
	}
}

func TestTheShortSearchFollowsAChainWhosePredicatesAlsoReadTheAction(t *testing.T) {
	text := []byte("type state = { x : int }\ntype action = { k : int }\ninit start: { x = 0 }\nscenario rest (otherwise, refused)\n")
	for i := range 3 * plainStates {
		text = fmt.Appendf(text, "scenario s%d\n  when (s.x = %[1]d && a.k = %[1]d)\n  then ({ x = %d })\n", i, i+1)
	}
	a, err := Validate(compile(string(text)), newSolver(t), Options{})
	if err != nil {
		t.Fatal(err)
	}
	r := newReach(a, a.origin())
	if newScout(r).lookAround(); r.open > 0 {
		t.Errorf("%d scenarios are left to the slower searches", r.open)
	}
}

func TestAnInterruptedAnalysisGivesNoResult(t *testing.T) {
	solver, cache := newSolver(t), NewCache()
	sys := compile("type state = int\ntype action = unit\ninit start: 0\nscenario up\n  then (s + 1)\ninvariant low: s < 5\n")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	solver.Context = ended
	if a, err := Analyze(sys, solver, Options{Cache: cache}); a != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v and %v", a, err)
	}
	solver.Context = t.Context()
	if a, err := Analyze(sys, solver, Options{Cache: cache}); err != nil || a.Invariants[0].Verdict != Violated {
		t.Errorf("afterwards, got %+v and %v", a, err)
	}
}

func TestACachedTrapFollowsConstructorsThatSwapNames(t *testing.T) {
	const text = `type mode = Start | Good | Lost
type state = { mode : mode }
type action = Pick of mode
init first: { mode = Start }
scenario pick
  on Pick m
  when (s.mode = Start)
  then ({ mode = m })
scenario win (goal)
  when (s.mode = Good)
scenario no (otherwise, refused)
`
	cache, swapped := NewCache(), strings.NewReplacer("Good", "Lost", "Lost", "Good").Replace(text)
	for _, c := range []struct{ text, trap string }{{text, "Lost"}, {text, "Lost"}, {swapped, "Good"}} {
		a := analyzeWith(t, newSolver(t), c.text, Options{Cache: cache})
		if len(a.Traps) != 1 || !a.TrapsComplete || !strings.Contains(a.Traps[0].Run.last.State.String(), c.trap) {
			t.Errorf("got %+v, want one trap in %s", a.Traps, c.trap)
		}
	}
}

func TestATrapIsFoundAmongManyGoals(t *testing.T) {
	text := []byte(`type state = { paid : bool; n : int }
type action = int
init start: { paid = false; n = 0 }
scenario tick
  when (a = -1)
  then ({ s with n = s.n + 1 })
scenario pay (goal)
  when (a = -2), (not s.paid)
  then ({ s with paid = true })
scenario skip
  when (a = -3), (not s.paid)
  then ({ s with paid = true })
`)
	for i := range fewGoals {
		text = fmt.Appendf(text, "scenario other%d (goal)\n  when (a = %[1]d)\n", i)
	}
	a, err := Analyze(compile(string(text)), newSolver(t), Options{})
	if err != nil || len(a.Traps) != 1 || a.Traps[0].Goal != "pay" || a.Traps[0].Run.Whole().Steps[0].Label != "skip" {
		t.Errorf("got %+v and %v", a.Traps, err)
	}
}

func TestCandidatesHaveEveryEdgeAndFewOthers(t *testing.T) {
	const states = 100
	text := []byte("type state = { at : int; who : string }\ntype action = int\ninit start: { at = 0; who = \"\" }\nscenario rest (otherwise, refused)\n")
	for i := range states {
		text = fmt.Appendf(text, "scenario next%d\n  given (s.at = %[1]d)\n  when (a > 0)\n  then ({ at = s.at + 1; who = \"w%[1]d\" })\n", i)
		text = fmt.Appendf(text, "scenario back%d\n  given (s.at >= %[1]d), (s.at <= %[1]d + 1), (s.who = \"w%[1]d\")\n  when (a = 0)\n  then ({ s with at = %[1]d / 2 })\n", i)
	}
	a, err := Validate(compile(string(text)), newSolver(t), Options{})
	if err != nil {
		t.Fatal(err)
	}
	tried := 0
	for _, from := range a.Steps {
		candidates := a.Graph().Candidates(from)
		tried += len(candidates)
		for _, to := range a.Steps {
			if a.Graph().Edge(from, to) != No && !slices.Contains(candidates, to) {
				t.Fatalf("`%s` is not among the candidates of `%s`", to.Name, from.Name)
			}
		}
	}
	if len(a.Steps) != 2*states+1 || tried > 12*len(a.Steps) {
		t.Errorf("%d candidates for %d steps", tried, len(a.Steps))
	}
}

func TestALineRulesOutWhatComparingAllDoes(t *testing.T) {
	const count = 2 * manyUsers
	random := rand.New(rand.NewPCG(1, 2))
	for _, shapes := range [][]string{{"(a = #)"}, {"(a = #)", "(a >= # && a < # + 3)"}, {"(a = #)", "not (a = #)", "(a > #)", "(a < #)", "(a = # || a = 40)", "(a <> # && a <> 9)"}} {
		text := "type state = int\ntype action = int\n"
		for i := range count {
			text += fmt.Sprintf("scenario s%d\n  when %s\n", i, strings.ReplaceAll(shapes[random.IntN(len(shapes))], "#", fmt.Sprint(random.IntN(2*count))))
		}
		scenarios := compile(text).Scenarios
		c := newClashes(scenarios)
		for _, sc := range scenarios {
			for _, l := range []system.Literal{sc.Literals[0], sc.Literals[0].Not()} {
				for i, other := range scenarios {
					if want := l.Formula().Bounds().Excludes(other.Guard.Bounds()); c.with(l).Test(uint(i)) != want {
						t.Fatalf("whether %s rules out %s is %v", l, other.Literals[0], want)
					}
				}
			}
		}
		if len(c.lines) == 0 {
			t.Error("no line was made")
		}
	}
}
