package derive

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/seeded"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

// derive returns the forms that are derived from `step`, after checking them as any user would.
func derive(t interface{ Fatal(...any) }, solver *smt.Solver, text string) string {
	d, err := From(diag.NewSource("test.iml", text), "step", solver)
	if err != nil {
		t.Fatal(text, err)
	}
	written := d.Spec.Source.Text
	a, err := analysis.Analyze(system.Compile(spec.Parse(diag.NewSource("test.spec", written))), solver, analysis.Options{})
	if err != nil || d.Verdict != analysis.Proved || len(a.Valid) != d.Scenarios || len(a.Conflicts)+len(a.Complement.Regions) > 0 || !a.Complement.Complete {
		t.Fatal(written, d, err)
	}
	return written[d.Spec.Forms()[0].Extent.Start:]
}

// Each file in testdata is a program, and then the forms that are derived from it.
func TestExamples(t *testing.T) {
	solver := smt.NewSolver()
	defer solver.Close()
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no examples")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if got := derive(t, solver, string(archive.Comment)); got != string(archive.Files[0].Data) {
			t.Errorf("%s: got\n%s", path, got)
		}
	}
}

func drawBody(t *rapid.T, depth int, amount string, results []string) string {
	pick := func(choices ...string) string {
		return strings.ReplaceAll(rapid.SampledFrom(choices).Draw(t, "choice"), "#", amount)
	}
	switch rapid.IntRange(0, min(depth, 1)*4).Draw(t, "shape") {
	case 0:
		return fmt.Sprintf(pick(results...), pick("m", "{ m with n = m.n + # }", "{ m with mode = On }", "{ m with n = (match e with Put k -> k | _ -> 0) }", "{ n = #; mode = Off; memo = Some m.n; armed = m.armed }"))
	case 1:
		return fmt.Sprintf("(match e with Put k -> %s | Go { far; _ } -> %s | _ -> %s)",
			drawBody(t, depth-1, "k", results), drawBody(t, depth-1, "far", results), drawBody(t, depth-1, amount, results))
	case 2:
		return fmt.Sprintf("(match m.memo with Some kept -> %s | None -> %s)", drawBody(t, depth-1, "kept", results), drawBody(t, depth-1, amount, results))
	}
	return fmt.Sprintf("(if %s then %s else %s)", pick("m.mode = On", "# > 0", "m.n <> #", "e = Stop || m.n < #", "m.armed", "not (m.memo = None)"),
		drawBody(t, depth-1, amount, results), drawBody(t, depth-1, amount, results))
}

func TestRandomStepsGiveSpecsWithNoGapOrConflict(t *testing.T) {
	solver := smt.NewSolver()
	defer solver.Close()
	seeded.Check(t, func(t *rapid.T) {
		names := rapid.Permutation([]string{"state", "action", "output", "thing"}).Draw(t, "names")
		params := rapid.Permutation([]string{"(m : " + names[1] + ")", "(e : " + names[2] + ")"}).Draw(t, "params")
		result := rapid.SampledFrom([][]string{
			{names[1], "%s"}, {names[1] + " * int", "(%s, #)", "(%s, 0)"}, {names[0] + " * " + names[1], "(On, %s)", "(m.mode, %s)"},
			{names[1] + " option", "Some (%s)", "None%.0s"}, {"(" + names[1] + ", int) result", "Ok (%s)", "Error #%.0s"},
		}).Draw(t, "result")
		derive(t, solver, fmt.Sprintf(`type %s = On | Off
type %s = { mode : %[1]s; n : int; memo : int option; armed : bool }
type %[3]s = Put of int | Go of { far : int; fast : bool } | Stop
let step %s : %s = %s
`, names[0], names[1], names[2], strings.Join(params, " "), result[0], drawBody(t, 3, "1", result[1:])))
	})
}

func TestARefusalIsNotReadFromAWitness(t *testing.T) {
	solver := smt.NewSolver()
	defer solver.Close()
	const count = "let rec count n = if n <= 0 then 0 else 1 + count (n - 1)\n"
	for text, scenarios := range map[string]int{
		"let h : int -> int = () [@@opaque]\nlet step s a = if h a > 0 then Some (s + 1) else None":                2,
		"let h : int -> int = () [@@opaque]\nlet step s a = if h a > 0 then Ok (s + 1) else Error a":               2,
		count + "let step (s : int) a = if count a = 100 then Some 1 else None":                                    2,
		"let rec f n = if n <= 0 then Some 0 else if n = 50 then None else f (n - 1)\nlet step s a = f (s + a)":    2,
		"let rec f n = if n <= 0 then Ok 0 else if n = 5 then Error true else f (n - 1)\nlet step s a = f (s + a)": 2,
		"type action = Load of int option | Keep\nlet step s = function Load saved -> saved | Keep -> Some s":      3,
	} {
		d, err := From(diag.NewSource("test.iml", text), "step", solver)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if d.Verdict != analysis.Proved || d.Scenarios != scenarios {
			t.Errorf("got %s: %s\n%s", d.Verdict, d.Reason, d.Spec.Source.Text)
		}
	}
}

func TestParameterNamesSayWhichIsTheState(t *testing.T) {
	solver := smt.NewSolver()
	defer solver.Close()
	d, err := From(diag.NewSource("test.iml", "let step (s : int) (a : int option) = a"), "step", solver)
	if err != nil || d.Verdict != analysis.Proved || system.Compile(d.Spec).State.String() != "int" {
		t.Errorf("got %+v and %v", d, err)
	}
}

func TestALongStepNeedsFewQuestions(t *testing.T) {
	series := func(text string) (all string) {
		for i := range 100 {
			all += strings.ReplaceAll(text, "#", fmt.Sprint(i+1))
		}
		return all
	}
	for text, scenarios := range map[string]int{
		"let step s a = " + series("if s = # && a > # then s + 1 else ") + "s":                                                            201,
		"let step s a = " + series("if s + a < #0 then s + # else ") + "s":                                                                101,
		"let step s a = " + series(`if a = "k#" then s + # else `) + "s":                                                                  101,
		"type t = " + series("| A# of int ") + "let step s a = match a with " + series("| A# k -> if k > # then Some (s + #) else None "): 200,
	} {
		solver := smt.NewSolver()
		d, err := From(diag.NewSource("test.iml", text), "step", solver)
		if solver.Close(); err != nil || d.Verdict != analysis.Proved || d.Scenarios != scenarios || solver.Queries > scenarios/2 {
			t.Errorf("%.60s: got %+v and %v, after %d queries", text, d, err, solver.Queries)
		}
	}
}

func TestARegionMayHaveMoreConstraintsThanAClause(t *testing.T) {
	solver := smt.NewSolver()
	defer solver.Close()
	text := "let step s a = match a with"
	for i := range spec.MaxClauseSize + 1 {
		text += fmt.Sprintf(" | %d -> %d", 2*i, i%2)
	}
	d, err := From(diag.NewSource("test.iml", text+" | _ -> s"), "step", solver)
	if err != nil || d.Verdict != analysis.Proved || d.Scenarios != spec.MaxClauseSize+2 {
		t.Errorf("got %+v and %v", d, err)
	}
}
