package cord_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/behavior"
	"github.com/specloom/specloom/internal/cord"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/explore"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/seeded"
)

// In the texts below, GAP is `...` or else `(_?)*`. The two have the same runs, but a chain of the second forgets no part.

func (g *generator) oneOf(texts ...string) string { return texts[g.pick(len(texts))] }

// context returns a config that allows some values of C, or only proposes them.
func (g *generator) context() string {
	return g.oneOf("Wide", "Narrow", "One", "Two", "WideOne", "NotOne")
}

const chainConfigs = `config Wide : All { action void C(int x) where x in 1..3; }
config Narrow : All { action void C(int x) where x in {1}; }
config One : All { domain int = {1}; }
config Two : All { domain int = {2}; }
config WideOne : Wide { domain int = {1}; }
config NotOne : All { domain int = {3}; action void C(int x) where {. Condition.IsTrue(x != 1); .}; }
`

func (g *generator) machine(context, body string) string {
	name := fmt.Sprint("M", len(g.machines))
	g.machines = append(g.machines, fmt.Sprintf("machine %s() : %s { %s }\n", name, context, body))
	return name
}

// part returns a part of a chain in a context. It may use x, if that is in scope.
func (g *generator) part(depth int, context string, hasX bool) string {
	if depth == 0 {
		atoms := []string{"A", "B", "C", "C(1)", "C(2)", "(call C; return C)", "(call C(2); (return C; A | return C))", "(let int x in C(x); C(x))"}
		if hasX {
			atoms = append(atoms, "C(x)", "C(x)", "C(x)", "C((. 3 - x .))")
		}
		if g.model != nil {
			atoms = append(atoms, "({. N != 1 .}: A)", "(C : {. N == 2 .})", "({. N = 0; .}: B)", "(A; _ || construct model program)")
		}
		return g.oneOf(atoms...)
	}
	inner := func(hasX bool) string { return g.part(g.pick(depth), context, hasX) }
	switch g.pick(7) {
	case 0, 1:
		return "(" + inner(hasX) + g.oneOf("; ", "; ", "; GAP; ", " | ", " || ", " ||| ") + inner(hasX) + ")"
	case 2:
		return "(" + fmt.Sprintf(g.oneOf("%s+", "%s?", "%s*", "%s : fail", "bind C(2) in %s"), inner(hasX)) + ")"
	case 3, 4:
		return "(let int x " + g.oneOf("in C(x); ", "in GAP; C(x); ", "where x in 1..2 in ") + inner(true) + ")"
	}
	if g.pick(2) == 0 {
		context = g.context()
	}
	return g.machine(context, g.part(g.pick(depth), context, false))
}

// chain returns one whose parts are often alike.
func (g *generator) chain(context string, hasX bool) string {
	var parts []string
	for range 2 + g.pick(4) {
		if len(parts) > 0 && g.pick(3) == 0 {
			parts = append(parts, g.oneOf(parts...))
		} else {
			parts = append(parts, g.part(g.pick(3), context, hasX))
		}
	}
	return "(" + g.oneOf("", "GAP; ") + strings.Join(parts, "; GAP; ") + ")"
}

// framedChain returns the text of a project whose machine Main runs a chain, with other behaviours around it.
func (g *generator) framedChain() string {
	context, hasX := g.context(), g.pick(5) == 0
	body := g.chain(context, hasX)
	if g.model != nil && g.pick(3) == 0 {
		body = "(" + body + g.oneOf("; ", "; GAP; ", " || ", " ||| ") + "construct model program)"
	}
	if hasX {
		body = "(let int x in " + body + ")"
	}
	for range g.pick(3) {
		other := g.machine(g.context(), g.oneOf("_*", "(_; _)*", "(A | C)*", "C(3); _*", "(C(2); C | B)*", "B; C", "GAP; C(2); GAP; A"))
		switch operator := g.oneOf("||", "||", "||", "|||", "|?|", ";", "|", "*", "machine"); operator {
		case "*":
			body = "(" + body + "*)"
		case "machine":
			body, context = g.machine(context, body), g.context()
		default:
			body = "(" + other + " " + operator + " " + body + ")"
		}
	}
	all := "config All { action void A(); action void B(); action void C(int x); }\n"
	if g.model != nil {
		all, body = "config All { action all Dial; }\n", body+" || construct model program"+g.oneOf("", " from All")
	}
	return all + chainConfigs + strings.Join(g.machines, "") + "machine Main() : " + context + " { " + body + " }"
}

// A follower takes a machine from one set of states to the next.
type follower struct {
	stepper machine.Stepper
	steps   map[string][]string // the states after each call
	refused map[string]bool
}

func (f *follower) add(o *machine.Outcome) {
	switch call := fmt.Sprint(o.Action, o.Args); o.Kind {
	case machine.Taken:
		f.steps[call] = slices.Compact(slices.Sorted(slices.Values(append(f.steps[call], string(o.State)))))
	case machine.Refused:
		f.refused[call] = true
	}
}

// follow finds the steps out of some states, or with none the start, and says all that can be seen of them.
func (f *follower) follow(states []string) (seen string, err error) {
	f.steps, f.refused = map[string][]string{}, map[string]bool{}
	if states == nil {
		return "", f.stepper.Initial(f.add)
	}
	accepts, fails := false, false
	for _, state := range states {
		f.stepper.Load([]byte(state))
		accepting, violations, err := f.stepper.Judge()
		if err != nil {
			return "", err
		}
		accepts, fails = accepts || accepting, fails || len(violations) > 0
		if err := f.stepper.Expand(f.add); err != nil {
			return "", err
		}
	}
	maps.DeleteFunc(f.refused, func(call string, _ bool) bool { return f.steps[call] != nil }) // by another of the states
	return fmt.Sprint("accepts ", accepts, ", fails ", fails, ", takes ", slices.Sorted(maps.Keys(f.steps)), ", refuses ", slices.Sorted(maps.Keys(f.refused))), nil
}

func (g *generator) follower(text string, maxMemory int64) (*follower, error) {
	project, err := cord.Load([]*diag.Source{diag.NewSource("random.cord", text)})
	if err != nil {
		g.Fatal(err)
	}
	models, model := g.models()
	compiled, err := project.Compile("Main", models)
	if err != nil {
		g.Fatal(err)
	}
	m, err := behavior.New(g.Context(), compiled.Plan, model, explore.Options{MaxMemory: maxMemory})
	if err != nil {
		return nil, err
	}
	return &follower{stepper: m.NewStepper(machine.Options{Calls: true, Refusals: true})}, nil
}

func outgrew(err error) bool { return err != nil && strings.Contains(err.Error(), "too many states") }

// compareForms follows both forms of a text for as long as the one that keeps its parts can go on,
// and reports whether that was far enough.
func (g *generator) compareForms(text string) (compared bool) {
	const mostPlaces, memory = 300, 16 << 20
	keeps, err := g.follower(strings.ReplaceAll(text, "GAP", "(_?)*"), memory)
	if outgrew(err) {
		return false
	}
	// A short chain can cost more for its offers.
	forgets, own := g.follower(strings.ReplaceAll(text, "GAP", "..."), 2*memory)
	type place struct {
		run             string
		kept, forgotten []string
	}
	places, known := []place{{}}, map[string]bool{}
	for i := 0; i < len(places) && i < mostPlaces && err == nil && own == nil; i++ {
		var want, got string
		at := places[i]
		if want, err = keeps.follow(at.kept); outgrew(err) {
			return false
		}
		if got, own = forgets.follow(at.forgotten); got != want {
			g.Fatalf("after%s it %s (%v), but should: %s (%v)", at.run, got, own, want, err)
		}
		for _, call := range slices.Sorted(maps.Keys(keeps.steps)) {
			next := place{at.run + " " + call, keeps.steps[call], forgets.steps[call]}
			if key := fmt.Sprintf("%q%q", next.kept, next.forgotten); !known[key] {
				known[key], places = true, append(places, next)
			}
		}
	}
	if outgrew(own) || (err == nil) != (own == nil) {
		g.Fatalf("its error is %v, but should be %v", own, err)
	}
	return err == nil
}

func TestAChainThatForgetsItsPartsHasTheRunsOfOneThatKeepsThem(t *testing.T) {
	cases, compared := 0, 0
	seeded.Check(t, func(t *rapid.T) {
		g := &generator{T: t, model: []*dial{nil, nil, {}, {wobbly: true}}[rapid.IntRange(0, 3).Draw(t, "model")]}
		text := g.framedChain()
		g.Log(text)
		if cases++; g.compareForms(text) {
			compared++
		}
	})
	if compared < cases*4/5 {
		t.Errorf("only %d of %d cases were compared; the reference was too large or at fault in the rest", compared, cases)
	}
}

func TestExploringAChainGrowsWithItsLength(t *testing.T) {
	const config = "config P { action void A(); action void F(int x) where x in 1..2; action void G(int x); domain int = {1}; }\n" +
		"config Q : P { domain int = {2}; } machine Own(int x) : Q { G(x) -> G }\n" +
		"config R : P { action void F(int x) where x in {1}; } machine Fewer() : R { F }\n"
	for _, c := range []struct{ frame, part string }{
		{"%s", "(let int x# in G(x#); G(x#))"},
		{"%s", "(let int x in F(x) -> G(x))"},
		{"%s", "(let int x in F(x); G(x)+)"},
		{"%s", "Own(3)"},
		{"%s", "Fewer"},
		{"%s", "call G(3); return G"},
		{"%s", "(let int x in call F(x); (return F; G(x) | return F))"},
		{"let int x in %s -> G(x)", "A"},
		{"A -> G(7) -> %s", "A"},
		{"(%s) || ...", "G(3)"},
		{"(%s) || (A -> F(2))", "G(3)"},
		{"(%s) ||| A", "(let int x in F(x) -> G(x))"},
	} {
		allocations := func(n int) float64 {
			return testing.AllocsPerRun(1, func() {
				_, err := exploreText(t, config+"machine M() : P { "+fmt.Sprintf(c.frame, series(n, c.part, "; ...; "))+" }", 0)
				check(t, err)
			})
		}
		if small, large := allocations(12), allocations(48); large > 5*small {
			t.Errorf("%v: %.0f allocations for 12 parts, and %.0f for 48", c, small, large)
		}
	}
}

func TestAChainBeforeAModelGrowsWithItsLength(t *testing.T) {
	allocations := func(n int) float64 {
		return testing.AllocsPerRun(1, func() { exploreDial(t, dial{}, series(n, "C(2); ...; ", "")+"construct model program") })
	}
	if small, large := allocations(12), allocations(48); large > 5*small {
		t.Errorf("%.0f allocations for 12 parts, and %.0f for 48", small, large)
	}
}

func TestChainsSideBySideCostLittleMoreThanOnesThatKeepTheirParts(t *testing.T) {
	const config = "config P { action void F(int x); action void G(int x); domain int = {1}; }\n"
	for _, body := range []string{
		series(3, "(F(#); GAP; G(#))", " ||| "), series(3, "(GAP; F(#); GAP; G(#); GAP)", " || "),
		"(GAP; " + series(9, "G(#); GAP", "; ") + ") || (GAP; " + series(9, "G(10#); GAP", "; ") + ")",
	} {
		allocations := func(gap string) float64 {
			return testing.AllocsPerRun(1, func() {
				_, err := exploreText(t, config+"machine M() : P { "+strings.ReplaceAll(body, "GAP", gap)+" }", 0)
				check(t, err)
			})
		}
		if keeps, forgets := allocations("(_?)*"), allocations("..."); forgets > 3*keeps {
			t.Errorf("%s: %.0f allocations, but %.0f if it forgets nothing", body, forgets, keeps)
		}
	}
}
