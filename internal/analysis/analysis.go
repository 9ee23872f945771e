// Package analysis answers the questions about a compiled spec: which scenarios are consistent,
// which conflict, which inputs none covers, which can be reached, and which invariants hold.
//
// There is one path through it, from nothing. It is incremental because the solver remembers its
// answers by the content of the question, and the [Cache] keeps those answers, proofs and runs:
// after an edit only the questions that the edit changed are new. So no record of dependencies
// can go wrong. Every witness is replayed by the evaluator before it is reported.
package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// Effort is how much work is spent before a verdict is unknown.
type Effort string

// The efforts. The zero value is Quick.
const (
	Quick Effort = "quick"
	Deep  Effort = "deep"
)

// Options control an analysis.
type Options struct {
	Effort Effort
	Cache  *Cache // nil to start from nothing
}

// An Analysis is a result, and the means to ask further questions about the same system.
type Analysis struct {
	Result
	System *system.System
	Solver *smt.Solver
	// Valid lists the valid scenarios by name. Only they take part in conflicts, gaps, runs and matches.
	Valid []*system.Scenario
	// Steps lists those of them that are not `unspecified`.
	Steps []*system.Scenario

	effort   Effort
	cache    *Cache
	examples []smt.Model // by scenario index: an input that its guard allows
	warned   map[diag.Span]bool
	graph    *Graph
	paired   bool // conflicts have been looked for
}

// Validate decides only which components and scenarios are valid, which is all that matching needs.
func Validate(sys *system.System, solver *smt.Solver, options Options) (*Analysis, error) {
	a := &Analysis{System: sys, Solver: solver, effort: options.Effort, cache: options.Cache, warned: map[diag.Span]bool{}}
	if a.cache == nil {
		a.cache = NewCache()
	}
	solver.Forgive()
	solver.Memo, solver.Budget = a.cache.memo, smt.Quick
	if a.effort == Deep {
		solver.Budget = smt.Deep
	}
	a.checkGoals() // first, as its theorems are lemmas for the rest
	a.checkValidity()
	return a, solver.Err()
}

// Analyze analyses the system. It fails only if a question needed Z3, and Z3 could not be started.
func Analyze(sys *system.System, solver *smt.Solver, options Options) (*Analysis, error) {
	a, err := Validate(sys, solver, options)
	if err != nil {
		return nil, err
	}
	a.decomposeAll()
	if sys.HasInputs() {
		clashes := newClashes(a.Valid)
		a.findConflicts(clashes)
		a.findComplement(clashes)
		a.findHazards()
		a.decideReachability()
	}
	for _, fault := range solver.Faults() {
		a.warn(diag.Errorf("%s", fault).Hintf("it was restarted; if a verdict is unknown, run `specloom doctor`"), nil)
	}
	if err := solver.Err(); err != nil {
		return nil, err
	}
	return a, nil
}

// find looks for an input that satisfies a formula. One that confirm rejects is no answer.
func (a *Analysis) find(formula *smt.Term, confirm func(system.Input) (bool, error)) (system.Input, smt.Result) {
	result := a.Solver.Check(formula)
	if result.Status != smt.Sat {
		return system.Input{}, result
	}
	in := a.System.Decode(result.Model)
	if confirmed, err := confirm(in); !confirmed {
		result = unconfirmed(err)
	}
	return in, result
}

// findWhere looks for an input on which the literals hold.
func (a *Analysis) findWhere(formula *smt.Term, literals []system.Literal) (system.Input, smt.Result) {
	return a.find(formula, func(in system.Input) (bool, error) { return system.AllHold(literals, in) })
}

// interrupted is true once the work is no longer wanted. The solver's Err then says so.
func (a *Analysis) interrupted() bool { return a.Solver.Context.Err() != nil }

func unconfirmed(err error) smt.Result {
	if err != nil {
		return smt.Result{Reason: "the solver's example could not be replayed: " + err.Error()}
	}
	return smt.Result{Reason: "the evaluator rejects the solver's example; please report this as a fault in Specloom"}
}

func show(sys *system.System, in system.Input) Witness {
	return Witness{State: sys.ShowState(in.State), Action: sys.ShowAction(in.Action)}
}

func (a *Analysis) leaveOpen(reason, question string, args ...any) {
	a.Undecided = append(a.Undecided, Question{Question: fmt.Sprintf(question, args...), Reason: reason})
}

func (a *Analysis) warn(d *diag.Diagnostic, witness Bindings) {
	a.Warnings = append(a.Warnings, Warning{Diagnostic: d, Witness: witness})
}

func quoted(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }

func without[T any](list []T, i int) []T { return slices.Concat(list[:i], list[i+1:]) }
