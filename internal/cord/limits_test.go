package cord_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/specloom/specloom/internal/cord"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/explore"
)

// The texts below have these actions, and the machine M on their last line.
const plainConfig = "config P { action void A(); action void B(); action void F(int x); action void L(Sequence<int> list); }\n"

// series joins a text for each i from 1 to n. In the text, # stands for i, and @ for i-1.
func series(n int, text, separator string) string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = strings.NewReplacer("#", fmt.Sprint(i+1), "@", fmt.Sprint(i)).Replace(text)
	}
	return strings.Join(texts, separator)
}

func plain(body string) string { return plainConfig + "machine M() : P { " + body + " }" }

// wide joins n different actions.
func wide(n int, operator string) string {
	return "config W { " + series(n, "action void A#();", " ") + " }\nmachine M() : W { " + series(n, "A#", operator) + " }"
}

// levels has n machines, each of which uses the one before it. They are on the lines from 3.
func levels(n int, body string) string {
	return plainConfig + "machine L0(int x) : P { F(x) }\n" + series(n, "machine L#(int x) : P { "+body+" }\n", "") + fmt.Sprintf("machine M() : P { L%d(1) }", n)
}

// inherited has n configs, each the base of the next.
func inherited(n int) string {
	return "config C0 { action void A(); }\n" + series(n, "config C# : C@ { }\n", "") + fmt.Sprintf("machine M() : C%d { A }", n)
}

// combined has an action whose parameters each have some values. In the rule, ALL stands for all of them.
func combined(params, values int, rule string) string {
	return fmt.Sprintf("config R { action void F(%s) where {. %s %s .}; }\nmachine M() : R { F }", series(params, "int p#", ", "),
		series(params, fmt.Sprintf("Condition.In(p#, 1..%d);", values), " "), strings.ReplaceAll(rule, "ALL", series(params, "p#", ", ")))
}

func exploreText(t testing.TB, text string, maxMemory int64) (*explore.Result, error) {
	project, err := cord.Load([]*diag.Source{diag.NewSource("m.cord", text)})
	if err != nil {
		return nil, err
	}
	return (&folder{Project: project}).explore(t, "M", explore.Options{MaxMemory: maxMemory})
}

func TestPastALimitIsRefusedAtItsPlace(t *testing.T) {
	for _, c := range []struct {
		name, text string
		line       int
		says       string
	}{
		{"size", plain("A") + strings.Repeat(" ", 2<<20), 0, "larger than 2 MB"},
		{"brackets", plain(strings.Repeat("(", 501) + "A" + strings.Repeat(")", 501)), 2, "nested more than 500 deep"},
		{"operators", wide(1000, " ||| "), 2, "nested more than 500 deep"},
		{"code", plain("{. " + series(1000, "#", " + ") + " > 0 .}: A"), 2, "nested more than 500 deep"},
		{"count", plain("A{1000000}"), 2, "may count to 100000 at most"},
		{"counts in counts", plain("B;\n(A{1000}){1000}"), 3, "more than 100000 steps long"},
		{"counts in a row", plain("A{60000}; B{60000}"), 2, "more than 100000 steps long"},
		{"machines that double", levels(60, "L@(x); L@(x)"), 19, "more than 100000 steps long"},
		{"interleavings that double", levels(60, "L@(x) ||| L@(x)"), 19, "more than 100000 steps long"},
		{"arguments that double", strings.Replace(levels(60, "L@((. x + x .))"), "L60(1)", "L60", 1), 44, "more than 1000000 parts"},
		{"a chain of machines", levels(1500, "L@(x)"), 503, "more than 1000 deep"},
		{"locals that double", plain("{. int x0 = 1 / 0; " + series(60, "int x# = x@ + x@;", " ") + " .}: A"), 2, "too large"},
		{"text that doubles", plain(`{. string s0 = "ab"; ` + series(60, "string s# = s@ + s@;", " ") + " .}: A"), 2, "too large"},
		{"text that doubles at each step", plain(`T("ab")`) + "\nmachine T(string s) : P { A; T((. s + s .)) }", 2, "too many states"},
		{"uses of a local", plain("{. int x0 = 1 / 0; " + series(11, "int x# = x@ + x@;", " ") + series(300, "int y# = x11;", " ") + " .}: A"), 2, "more than 2000000 parts"},
		{"lets that double", plain(series(40, "let int x# where x# in {1, 2} in ", "") + series(40, "F(x#)", "; ")), 2, "more than 100000 combinations"},
		{"a let", plain("let int x where x in 1..10001 in F(x)"), 2, "more than 10000 combinations"},
		{"a permutation", wide(17, " & "), 2, "may join 16 behaviours at most"},
		{"an interleaving", wide(40, " ||| "), 2, "each set of the 40 behaviours"},
		{"an interleaving of values", plain("A; (" + series(40, "F(#)", " ||| ") + "); B"), 2, "each set of the 40 behaviours"},
		{"a memory of steps", plain("(A | B)*; A; (A | B){40}"), 2, "too many states"},
		{"conditions that multiply", plain("let int x in " + series(30, "((A? : {. x != # .}) | (B? : {. x > # .}))", " ||| ")), 2, "too many states"},
		{"inheritance", inherited(1500), 502, "1000 configs at most"},
		{"parameters", combined(1001, 1, ""), 1, "more than 1000 names"},
		{"a range", plain("F(-9223372036854775807..9223372036854775807)"), 2, "more than 100000 values"},
		{"a product in a value", plain("L(Sequence<int>{1..100, 1..100, 1..100})"), 2, "more than 100000 values"},
		{"long values", plain("L(Sequence<int>{1..10000, " + series(1000, "#", ", ") + "})"), 2, "more than 2000000 parts"},
		{"a product", combined(64, 2, ""), 1, "more than 1000000 combinations"},
		{"a product of wide rows", combined(100, 10, "Condition.IsTrue(p1 != p2);"), 1, "more than 10,000,000 values in all"},
		{"an interaction", combined(20, 10, "Combination.Interaction(ALL);"), 1, "more than 5,000,000 combinations"},
		{"a strength", combined(100, 2, "Combination.NWise(50, ALL);"), 1, "more than 5,000,000 combinations"},
		{"a strength near the count", combined(300, 1, "Combination.NWise(298, ALL);"), 1, "more than 5,000,000 combinations"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var maxMemory int64
			if c.says == "too many states" {
				maxMemory = 16 << 20
			}
			_, err := exploreText(t, c.text, maxMemory)
			if d, ok := errors.AsType[*diag.Diagnostic](err); !ok || d.File != "m.cord" || d.Line != c.line || !strings.Contains(d.Message, c.says) || d.Hint == "" {
				t.Errorf("want %q at line %d, with a hint; got %.300v", c.says, c.line, err)
			}
		})
	}
}

// A workload is a text that grows with n, as do its states and steps.
type workload struct {
	name   string
	n      int
	text   func(n int) string
	counts func(n int) (states, steps int)
}

func workloads() []workload {
	chain := func(n int) (int, int) { return n + 1, n }
	fan := func(n int) (int, int) { return 2, n }
	return []workload{
		{"sequence", 5000, func(n int) string { return plain(series(n, "F(#)", "; ")) }, chain},
		{"count", 10_000, func(n int) string { return plain(fmt.Sprintf("(A{9}; B){%d}", n/10)) }, chain},
		{"optional steps", 1000, func(n int) string { return plain(series(n, "A?", "; ")) }, chain},
		{"actions", 1000, func(n int) string { return wide(n, "; ") }, chain},
		{"choice", 1000, func(n int) string { return plain(series(n, "F(#)", " | ")) }, fan},
		{"list", 5000, func(n int) string { return plain("F({" + series(n, "#", ", ") + "})") }, fan},
		{"let", 1000, func(n int) string { return plain(fmt.Sprintf("let int x where x in 1..%d in F(x); F(x)", n)) }, func(n int) (int, int) { return n + 2, 2 * n }},
		{"nesting", 45, func(n int) string { return plain(strings.Repeat("(A; ", n) + "B" + strings.Repeat("; B)", n)) }, func(n int) (int, int) { return chain(2*n + 1) }},
		{"machines", 90, func(n int) string { return levels(n, "A; L@(x); B") }, func(n int) (int, int) { return chain(2*n + 1) }},
		{"machines that branch", 90, func(n int) string { return levels(n, "A; L@(x) | B; L@(x)") }, func(n int) (int, int) { return n + 2, 2*n + 1 }},
		{"machines with their own values", 90, func(n int) string {
			return plainConfig + "machine L0() : P { A }\n" + series(n, "config C# : P { action void F(int x) where x in {#}; } machine L#() : C# { F; L@ }\n", "") +
				fmt.Sprintf("machine M() : P { L%d }", n)
		}, func(n int) (int, int) { return chain(n + 1) }},
		{"gaps", 2000, func(n int) string { return plain(series(n/2, "A; ...; B", "; ...; ")) }, func(n int) (int, int) { return n + 1, 4*n + 1 }},
		{"gaps between values", 2000, func(n int) string { return plain(series(n/2, "F(1); ...; F(2)", "; ...; ")) }, func(n int) (int, int) { return n + 1, 6 * n }},
		{"gaps between machines", 2000, func(n int) string {
			return "config P { action void A(); action void F(int x) where x in {1, 2}; }\nmachine N() : P { F }\nmachine M() : P { " + series(n/2, "A; ...; N", "; ...; ") + " }"
		}, func(n int) (int, int) { return n + 1, 3*n + 1 }},
		{"inheritance", 90, inherited, func(int) (int, int) { return 2, 1 }},
		{"accepting paths", 1000, func(n int) string { return plain(fmt.Sprintf("construct accepting paths for A{%d}", n)) }, chain},
		{"long tests", 1000, func(n int) string {
			return plain(fmt.Sprintf("construct test cases where Strategy = longtests for A{%d}", n))
		}, chain},
	}
}

func (w workload) check(t testing.TB, n int) {
	result, err := exploreText(t, w.text(n), 0)
	check(t, err)
	if states, steps := w.counts(n); !result.Complete || result.States != states || result.Transitions != steps {
		t.Errorf("got %s, and want %d/%d, complete", describe(result, "counts"), states, steps)
	}
}

func TestLargeTextsWithinTheLimitsWork(t *testing.T) {
	for _, w := range workloads() {
		t.Run(w.name, func(t *testing.T) { w.check(t, w.n) })
	}
}

func TestAWideInterleavingIsRefusedEarlyOnlyIfItCannotFit(t *testing.T) {
	for _, text := range []string{
		wide(9, " ||| "), wide(10, " ||| "), wide(11, " ||| "), wide(12, " ||| "),
		wide(30, "* ||| "),
		plain(series(30, "A", " ||| ")),
		plain("(" + series(30, "F(#)", " ||| ") + ") || (F(1); F(2))"),
		"config P { action void F(int x) where x in 1..3; }\nmachine M() : P { " + series(30, "F(#)", " ||| ") + " }",
	} {
		_, early := exploreText(t, text, 16<<20)
		_, late := exploreText(t, strings.Replace(text, "{ action", "{ switch StateBound = 1000000; action", 1), 16<<20)
		if (early == nil) != (late == nil) {
			t.Errorf("%s\nwith no bound: %v\nwith one that is never met: %v", text, early, late)
		}
	}
}

func TestAPartThatWasPassedStillOffersItsValues(t *testing.T) {
	const configs = `config P { domain int = {1}; action void A(); action void F(int x); action void G(int y) where y in {3}; }
config Q { action void G(int y) where y in {3, 5}; }
machine Other() : Q { G }
config R : P { domain int = {2}; }
machine Own() : P { F }
machine Beside() : R { (A | F | A; A)* }
`
	for _, c := range []struct {
		body          string
		states, steps int
	}{
		{"A -> F(7) -> A -> A", 5, 1 + 4*4},
		// G(5) is no step of the gap before it, so the three states after it lack that step.
		{"A -> Other -> A -> A", 8, 1 + 4*4 + 3*3},
		// Beside another config the gap proposes only F(2), but a machine has its own values too.
		{"(A -> Own -> A) || Beside", 4, 1 + 3*3},
	} {
		result, err := exploreText(t, configs+"machine M() : P { "+c.body+" }", 0)
		if check(t, err); result.States != c.states || result.Transitions != c.steps {
			t.Errorf("%s: got %s, and want %d/%d", c.body, describe(result, "counts"), c.states, c.steps)
		}
	}
}

func TestCheckingAChainOfMachinesGrowsWithItsLength(t *testing.T) {
	for _, body := range []string{"A; L@(x); B", "A; L@(x) | B; M", "A; L@(x) | B; L#(x)"} {
		allocations := func(n int) float64 {
			project, err := cord.Load([]*diag.Source{diag.NewSource("m.cord", levels(n, body))})
			check(t, err)
			return testing.AllocsPerRun(1, func() {
				if report := project.Check(cord.Models{}); report.Errors != nil {
					t.Fatal(report.Errors)
				}
			})
		}
		if small, large := allocations(50), allocations(500); large > 12*small {
			t.Errorf("%s: %.0f allocations for 50 machines, and %.0f for 500", body, small, large)
		}
	}
}

// BenchmarkScaling has each workload at two sizes, a factor of ten apart.
func BenchmarkScaling(b *testing.B) {
	for _, w := range workloads() {
		for _, n := range []int{w.n, 10 * w.n} {
			b.Run(fmt.Sprint(w.name, "/", n), func(b *testing.B) {
				for b.ReportAllocs(); b.Loop(); {
					w.check(b, n)
				}
			})
		}
	}
}
