// Package derive writes a spec from an IML step function: a scenario for each of its regions.
//
// The regions' constraints become predicates, and their results transitions, each written once and
// named after what it says. The spec is then compiled like any other, and compared with one that only
// calls the function, so nothing here needs to be trusted.
package derive

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/change"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/decompose"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

// A Derivation is a spec that does what a function does.
type Derivation struct {
	Function    string `json:"function"`
	Scenarios   int    `json:"scenarios"`
	Predicates  int    `json:"predicates"`
	Transitions int    `json:"transitions"`
	// Verdict is proved if the spec has no gap and no conflict, and equals the function on every input.
	Verdict analysis.Verdict `json:"verdict"`
	Reason  string           `json:"reason,omitzero"` // why it is unknown

	Spec *spec.Spec `json:"-"`
}

// From derives a spec from a function of an IML file, which becomes its base.
func From(file *diag.Source, function string, solver *smt.Solver) (*Derivation, error) {
	st, err := newStep(file, function)
	if err != nil {
		return nil, err
	}
	regions, err := decompose.Named(st.sys.Program, function, solver, st.params...)
	if err = cmp.Or(solver.Err(), err); err != nil {
		return nil, err
	}
	changes, err := st.write(regions.Regions, solver)
	if err != nil {
		return nil, err
	}
	derived, err := st.with(changes)
	if err != nil {
		return nil, err
	}
	sp := derived.Spec
	d := &Derivation{Function: function, Scenarios: len(sp.Scenarios), Predicates: len(sp.Predicates), Transitions: len(sp.Transitions), Spec: sp}
	return d, st.prove(d, derived, solver)
}

// compile changes a spec, and compiles it as if it stood in the place of the function's file.
func (st *step) compile(sp *spec.Spec, changes ...change.Change) (*system.System, error) {
	sp, err := spec.Apply(sp, changes)
	if err != nil {
		return nil, err
	}
	sp.Source.Open, sp.Base.Open = st.file.Open, st.file.Open
	return system.Compile(sp), nil
}

// with returns the spec that has the step's base and these forms, which must all be valid.
func (st *step) with(forms []change.Change) (*system.System, error) {
	sys, err := st.compile(st.sys.Spec, forms...)
	if err != nil {
		return nil, err
	}
	if fault := sys.FirstError(); fault != nil {
		return nil, st.errorf("a part of `%s` cannot be written in a spec: in `%s`, %s", st.name, fault.SourceLine, fault.Message).
			Hintf("rename what is called `s` or `a` at the top of the file, and open the modules that the function uses")
	}
	return sys, nil
}

// prove gives the derivation its verdict. It fails if the spec is wrong.
func (st *step) prove(d *Derivation, derived *system.System, solver *smt.Solver) error {
	reference, err := st.with(st.reference())
	if err != nil {
		return err
	}
	behaviour := analysis.CompareBehaviour(solver, reference, derived)
	if behaviour.Verdict == analysis.Different {
		return st.errorf("the regions of `%s` do not say what it does on s = %s, a = %s", st.name, behaviour.Input.State, behaviour.Input.Action).
			Hintf("make the function build its result with a constructor or a tuple in each of its branches")
	}
	d.Verdict, d.Reason = analysis.Proved, cmp.Or(behaviour.Reason, overlap(derived.Scenarios, solver))
	if d.Reason != "" {
		d.Verdict = analysis.VerdictUnknown
	}
	return solver.Err()
}

// overlap says why the scenarios were not shown to be apart, or is empty. That there is no gap follows from the function's having none.
func overlap(scenarios []*system.Scenario, solver *smt.Solver) string {
	guards := make([]*smt.Term, len(scenarios))
	for i, sc := range scenarios {
		guards[i] = sc.Guard
	}
	if test := smt.Divider(guards); test != nil {
		side := func(half *smt.Term) string {
			return overlap(slices.DeleteFunc(slices.Clone(scenarios), func(sc *system.Scenario) bool { return sc.Guard.Bounds().Excludes(half.Bounds()) }), solver)
		}
		return cmp.Or(side(test), side(smt.Not(test)))
	}
	for i, sc := range scenarios {
		others := slices.DeleteFunc(slices.Clone(guards[:i]), func(other *smt.Term) bool { return sc.Guard.Bounds().Excludes(other.Bounds()) })
		if !solver.Refutes(sc.Guard, smt.Or(others...)) {
			return fmt.Sprintf("`%s` may overlap an earlier scenario", sc.Name)
		}
	}
	return ""
}
