package prove

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml"
	"github.com/specloom/specloom/internal/smt"
)

// repeat numbers the copies of a text, at each #.
func repeat(count int, text string) (all string) {
	for i := range count {
		all += strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	return all
}

// lastProof returns the axioms that the last goal of a program rests on, and the queries that it took.
func lastProof(t *testing.T, text string) (axioms []string, queries int) {
	program, errs := iml.Load(diag.NewSource("text", text))
	if errs != nil {
		t.Fatal(errs)
	}
	p := Prover{Solver: smt.NewSolver()}
	defer p.Solver.Close()
	for _, goal := range program.Goals {
		q, err := Pose(goal)
		if err != nil {
			t.Fatal(err)
		}
		if before := p.Solver.Queries; goal.Kind != iml.Axiom {
			axioms = p.Decide(q).Axioms
			queries = p.Solver.Queries - before
		} else if reason := p.Assume(q); reason != "" {
			t.Fatal(reason)
		}
	}
	return axioms, queries
}

func TestUnrelatedAxiomsCostNothing(t *testing.T) {
	const unit = `let f# (x : int) : int = 0 [@@opaque]
let g# (x : int) : int = 0 [@@opaque]
axiom a# x = g# x > #
axiom b# x = f# x > g# x
`
	const goal = "verify fun x -> f0 x > 0"
	_, alone := lastProof(t, repeat(1, unit)+goal)
	if axioms, queries := lastProof(t, repeat(5, unit)+goal); !slices.Equal(axioms, []string{"a0", "b0"}) || queries != alone {
		t.Errorf("%v, in %d queries and not %d", axioms, queries, alone)
	}
}

func TestSpareAxiomsAreDroppedTogether(t *testing.T) {
	const many = 80
	text := "let f (x : int) : int = 0 [@@opaque]\n" + repeat(many, "axiom a# = f # > 0\n") + "verify fun x y -> x = 20 && y = 50 ==> f x + f y > 0"
	if axioms, queries := lastProof(t, text); !slices.Equal(axioms, []string{"a20", "a50"}) || queries > many/2 {
		t.Errorf("%v, in %d queries", axioms, queries)
	}
}

func TestAContradictionIsFoundAlongAChainThatNeedsNoCalls(t *testing.T) {
	const last = 48
	for _, c := range []struct{ param, link, arg string }{
		{"int list", "x l = f%d (x :: l) <= f%d (x :: l)", "[1]"},
		{"(int, int) Map.t", "k m = f%d (Map.add k 0 m) <= f%d (Map.add k 0 m)", "(Map.add k 0 m)"},
		{"string", "a b = f%d (a ^ b) <= f%d (a ^ b)", "(s ^ s)"},
	} {
		text := "let k : int = () [@@opaque]\nlet m : (int, int) Map.t = () [@@opaque]\nlet s : string = () [@@opaque]\n" +
			repeat(last+1, "let f# : "+c.param+" -> int = () [@@opaque]\n")
		for i := range last {
			text += fmt.Sprintf("axiom a%d "+c.link+"\n", i, i, i+1)
		}
		program, errs := iml.Load(diag.NewSource("text", text+fmt.Sprintf("axiom bad = f0 %s > f%d %[1]s", c.arg, last)))
		if errs != nil {
			t.Fatal(errs)
		}
		p := Prover{Solver: smt.NewSolver()}
		for i, goal := range program.Goals {
			q, err := Pose(goal)
			if err != nil {
				t.Fatal(err)
			}
			if reason := p.Assume(q); strings.Contains(reason, "contradict each other") != (i == last) {
				t.Errorf("with %s, of %s: %q", c.arg, goal.Name, reason)
			}
		}
		p.Solver.Close()
	}
}
