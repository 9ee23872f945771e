package analysis

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/seeded"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

func compile(text string) *system.System {
	return system.Compile(spec.Parse(diag.NewSource("test.spec", text)))
}

// behaviour lists, for each input, the outcomes that the spec allows, and then its initial states.
func (sp *smallSpec) behaviour() (outcomes map[input]string, initial map[state]bool) {
	outcomes = map[input]string{}
	for _, in := range everyInput {
		var all []string
		for _, sc := range sp.scenarios {
			if sp.allows(sc, in) {
				all = append(all, fmt.Sprint(sp.outcome(sc, in), sc.flag == "event"))
			}
		}
		slices.Sort(all)
		outcomes[in] = strings.Join(slices.Compact(all), ";")
	}
	return outcomes, sp.initialStates()
}

func TestBehaviouralDiffsAgreeWithBruteForce(t *testing.T) {
	solver, seen := newSolver(t), map[string]bool{}
	seeded.Check(t, func(t *rapid.T) {
		sp := drawSpec(t)
		before := compile(sp.String())
		was, started := sp.behaviour()
		switch i := rapid.IntRange(-3, len(sp.scenarios)-1).Draw(t, "edit"); {
		case i == -1:
			sp.inits = sp.inits[min(1, len(sp.inits)):]
		case i < 0:
			sp.edit(t, "added")
		default: // which is most often only a refactoring
			half := sp.scenarios[i]
			half.name, half.when = "half", append(slices.Clip(half.when), "not q0")
			sp.scenarios[i].when = append(slices.Clip(sp.scenarios[i].when), "q0")
			half.emits = rapid.SampledFrom([]int{half.emits, half.emits, 0}).Draw(t, "emits")
			sp.scenarios = append(sp.scenarios, half)
		}
		now, starts := sp.behaviour()
		got := CompareBehaviour(solver, before, compile(sp.String()))
		var right bool
		switch {
		case got.Verdict == Same:
			seen["same"], right = true, maps.Equal(was, now) && maps.Equal(started, starts)
		case got.Input != nil:
			// Brute force cannot tell apart the values of `turn` and `level` that lie outside its few.
			in, unseen := read(t, got.Input.State, got.Input.Action), regexp.MustCompile(`with (turn|level)`).MatchString(sp.String()+before.Spec.Source.Text)
			seen["input"], right = true, was[in] != now[in] || unseen && fmt.Sprint(got.Before) != fmt.Sprint(got.After)
		case got.InitialAdded != nil:
			seen["added"], right = true, starts[read(t, got.InitialAdded).state] && (!started[read(t, got.InitialAdded).state] || len(before.Inits) > 0)
		case got.InitialRemoved != nil:
			seen["removed"], right = true, started[read(t, got.InitialRemoved).state] && !starts[read(t, got.InitialRemoved).state]
		}
		if !right {
			t.Fatalf("from\n%s\nto\n%s\ngot %+v", before.Spec.Source.Text, sp, got)
		}
	})
	if len(seen) < 4 {
		t.Errorf("only these answers came up: %v", seen)
	}
}

func TestABehaviouralDiffAsksOnlyAboutWhatChanged(t *testing.T) {
	forms := []byte("type state = int\ntype action = int\n")
	for i := range 200 {
		forms = fmt.Appendf(forms, "scenario s%d\n  when (a = %[1]d), (s mod 7 < a)\n  then (s * 2 + a)\n", i)
	}
	text, solver := string(forms), newSolver(t)
	if got := CompareBehaviour(solver, compile(text), compile(strings.Replace(text, "s * 2 + a", "a + s + s", 1))); got.Verdict != Same || solver.Queries > 2 {
		t.Errorf("got %+v after %d queries", got, solver.Queries)
	}
}

func TestACallThatMayNeverReturnIsNoRefactoring(t *testing.T) {
	const text = "let rec loop n = if n > 0 then loop n else 0\ntype state = int\ntype action = int\nscenario step\n  then (%s)\n"
	plain, endless := compile(fmt.Sprintf(text, "1")), compile(fmt.Sprintf(text, "let _ = loop s in 1"))
	for _, pair := range [][2]*system.System{{plain, endless}, {endless, plain}} {
		if got := CompareBehaviour(newSolver(t), pair[0], pair[1]); got.Verdict != VerdictUnknown || !strings.Contains(got.Reason, "`loop`") {
			t.Errorf("got %+v", got)
		}
	}
}

// rewritten returns a table of many rows, and one expression that does the same, except perhaps at one key.
func rewritten(t *rapid.T) (table, expression string, slip int) {
	key := rapid.SampledFrom([][2]string{{"int", "a = %d"}, {"string", `a = "k%d"`}, {"real", "a = %d.5"}, {"int", "a / 3 = %d"}, {"int", "a >= %d && a < %[1]d + 1"},
		{"key", "a = K%d"}, {"tree", "(match a with T%d _ -> true | _ -> false)"}}).Draw(t, "key")
	rows := rapid.IntRange(9, 40).Draw(t, "rows")
	slip = rapid.IntRange(-rows, rows-1).Draw(t, "slip")
	keys, trees, chain := "type key = Other", "type tree = Leaf", ""
	for i := range rows {
		test, limit := fmt.Sprintf(key[1], i), rapid.IntRange(0, 5).Draw(t, "limit")
		keys, trees = keys+fmt.Sprint(" | K", i), trees+fmt.Sprint(" | T", i, " of tree")
		table += fmt.Sprintf("scenario row%d\n  when (%s), (s > %d)\n  then (s + %[1]d + 1)\n", i, test, limit)
		if i == slip {
			limit++
		}
		chain += fmt.Sprintf("if %s && s > %d then s + %d + 1 else ", test, limit, i)
	}
	base := fmt.Sprintf("%s\n%s\ntype state = int\ntype action = %s\n", keys, trees, key[0])
	return base + table + "scenario rest (otherwise)\n", base + "scenario all\n  then (" + chain + "s)\n", slip
}

func TestOneSlipIsFoundInASpecThatIsAllRewritten(t *testing.T) {
	solver := newSolver(t)
	seeded.Check(t, func(t *rapid.T) {
		table, expression, slip := rewritten(t)
		got := CompareBehaviour(solver, compile(expression), compile(table))
		if slip < 0 && got.Verdict != Same || slip >= 0 && (got.Verdict != Different || got.After[0].Scenario != fmt.Sprint("row", slip)) {
			t.Fatalf("from\n%s\nto\n%s\ngot %+v", expression, table, got)
		}
	})
}
