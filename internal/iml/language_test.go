package iml_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml"
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/prove"
	"github.com/specloom/specloom/internal/smt"
)

// TestLanguage runs the files in testdata. Lines of "---" split a file into programs. A comment that ends a line
// says what must be reported on that line, and nothing else may be:
//
//	(* error: TEXT … TEXT *)  parts of "message; hint", in order. Likewise note:, hazard:,
//	                          unknown: and assuming:
//	(* = VALUE *)             the value of an eval
//	(* refuted *)             a verify that is false, or an instance that has no witness
//	(* endless *)             a function that is not shown to terminate
func TestLanguage(t *testing.T) {
	for path, text := range testdata(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			// Z3's time on a hard question depends on what it was asked before, and the files come in any order.
			solver, lines := newSolver(t), 0
			solver.Budget.Time = smt.Deep.Time
			for program := range strings.SplitSeq(text, "\n---\n") {
				checkProgram(t, solver, diag.NewSource(path, strings.Repeat("\n", lines)+program))
				lines += strings.Count(program, "\n") + 2
			}
		})
	}
}

func TestReferenceExamples(t *testing.T) {
	const path = "../../docs/iml.md"
	text, solver := readFile(t, path), newSolver(t)
	examples := regexp.MustCompile("(?s)```ocaml\n(.*?)```").FindAllStringSubmatchIndex(text, -1)
	if len(examples) == 0 {
		t.Fatal("the reference has no examples")
	}
	for _, at := range examples {
		checkProgram(t, solver, diag.NewSource(path, strings.Repeat("\n", strings.Count(text[:at[2]], "\n"))+text[at[2]:at[3]]))
	}
}

func readFile(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func testdata(t testing.TB) map[string]string {
	paths, err := filepath.Glob("testdata/*.iml")
	if len(paths) == 0 {
		t.Fatal("no testdata", err)
	}
	files := map[string]string{}
	for _, path := range paths {
		files[path] = readFile(t, path)
	}
	return files
}

func newSolver(t *testing.T) *smt.Solver {
	if _, err := smt.Find(); err != nil {
		t.Fatal(err)
	}
	solver := smt.NewSolver()
	t.Cleanup(solver.Close)
	return solver
}

var expectation = regexp.MustCompile(`\(\* ((?:error:|note:|hazard:|unknown:|assuming:|=) .*|refuted|endless) \*\)$`)

func checkProgram(t *testing.T, solver *smt.Solver, source *diag.Source) {
	t.Helper()
	reports := map[int]string{}
	report := func(line int, text string) {
		if reports[line] != "" && reports[line] != text {
			t.Errorf("%s:%d: reported both %q and %q", source.Name, line, reports[line], text)
		}
		reports[line] = text
	}
	program, errs := iml.Load(source)
	for _, err := range errs {
		report(err.Line, describe("error", err))
	}
	if program != nil {
		for _, note := range program.Notes {
			report(note.Line, describe("note", note))
		}
		solver.Forgive()
		prover := &prove.Prover{Solver: solver}
		for _, goal := range program.Goals {
			if err := runGoal(t, prover, program, goal, report); err != nil {
				report(err.Line, describe("error", err))
			}
		}
		if faults := solver.Faults(); faults != nil {
			t.Errorf("%s: %v", source.Name, faults)
		}
	}
	for i, line := range strings.Split(source.Text, "\n") {
		want, got := "", reports[i+1]
		if match := expectation.FindStringSubmatch(line); match != nil {
			want = match[1]
		}
		if got != want && !hasParts(got, want) {
			t.Errorf("%s:%d: %s\n\tgot: %s", source.Name, i+1, line, got)
		}
	}
}

func describe(kind string, d *diag.Diagnostic) string { return kind + ": " + d.Message + "; " + d.Hint }

func hasParts(got, want string) bool {
	kind, parts, isMessage := strings.Cut(want, ": ")
	found := isMessage && !strings.HasPrefix(kind, "=") && strings.HasPrefix(got, kind)
	for part := range strings.SplitSeq(parts, " … ") {
		if found {
			_, got, found = strings.Cut(got, part)
		}
	}
	return found
}

func diagnostic(t *testing.T, err error) *diag.Diagnostic {
	t.Helper()
	d, ok := errors.AsType[*diag.Diagnostic](err)
	if !ok || d.Line == 0 {
		t.Fatalf("want a located error, got %v", err)
	}
	return d
}

// runGoal gives a goal to both back ends, which must agree.
func runGoal(t *testing.T, prover *prove.Prover, program *iml.Program, goal iml.Goal, report func(int, string)) *diag.Diagnostic {
	t.Helper()
	f, line := goal.Func, goal.Span.Line()
	question, err := prove.Pose(goal)
	if err != nil {
		return diagnostic(t, err)
	}
	switch goal.Kind {
	case iml.Axiom:
		if reason := prover.Assume(question); reason != "" {
			report(line, "unknown: "+reason)
		}
	case iml.Recursion:
		for _, r := range prove.Endless(prover.Solver, question.Recursions) {
			report(r.Span.Line(), "endless")
		}
	case iml.Eval:
		v, err := f.Call()
		if err != nil {
			return diagnostic(t, err)
		}
		if folded := encode.Decode(question.Value, f.Result, nil); !eval.Equal(v, folded) {
			t.Errorf("line %d: the encoder gives %s", line, eval.Show(folded, f.Result))
		}
		checkRoundTrips(t, program, v, f.Result)
		report(line, "= "+eval.Show(v, f.Result).String())
	default:
		for _, hazard := range question.Hazards {
			if prover.Solver.Check(hazard.When).Status != smt.Unsat {
				report(hazard.Span.Line(), "hazard: "+hazard.Message)
			}
		}
		switch answer := prover.Decide(question); {
		case answer.Status == smt.Unknown:
			report(line, "unknown: "+answer.Reason)
		case (answer.Status == smt.Sat) != (goal.Kind == iml.Instance):
			report(line, "refuted")
		case answer.Axioms != nil:
			report(line, "assuming: "+strings.Join(answer.Axioms, " "))
		}
	}
	return nil
}
