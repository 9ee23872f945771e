// Package system compiles a spec. Each component gets two forms: a function that the evaluator
// runs on values, and terms over one symbolic input, for the solver. Compiling needs no solver.
package system

import (
	"slices"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml"
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/spec"
)

// A System is a compiled spec. Its lists are parallel to the spec's, broken forms included.
type System struct {
	Spec *spec.Spec

	// While there are BaseErrors, every component is invalid, and there are no types or symbolic input.
	BaseErrors []*diag.Diagnostic
	Program    *iml.Program // nil if the base's own IML is invalid

	State, Action         *types.Type
	S, A                  encode.Value // the symbolic input
	StateVars, ActionVars []*smt.Term  // its leaves
	Output                *types.Type  // nil if the base has no such type

	Inits       []*Init
	Invariants  []*Predicate
	Predicates  []*Predicate
	Transitions []*Transition
	Scenarios   []*Scenario

	// Conditions has all that a literal can be about: the Predicates, and then the unnamed ones.
	Conditions []*Predicate

	places   map[smt.ID]int // of StateVars, and then of ActionVars
	payloads []Payload      // by constructor; see splitAction
	failures int            // of bodies to compile, so far
}

// An Input is a state and an action.
type Input struct{ State, Action eval.Value }

// Compile checks every form of the spec alone, so a broken one spoils no other.
func Compile(sp *spec.Spec) *System {
	sys := &System{Spec: sp}
	sys.Program, sys.BaseErrors = iml.Load(sp.Base)
	if sys.Program != nil {
		sys.State, sys.S, sys.StateVars = sys.declare("state", "s", "{ balance : int }")
		sys.Action, sys.A, sys.ActionVars = sys.declare("action", "a", "Deposit of int | Close")
		sys.Output, sys.places = sys.Program.Type("output"), map[smt.ID]int{}
		for i, variable := range slices.Concat(sys.StateVars, sys.ActionVars) {
			sys.places[variable.ID()] = i
		}
		sys.payloads = sys.splitAction()
	}
	for _, c := range sp.Inits {
		sys.Inits = append(sys.Inits, sys.compileInit(c))
	}
	for i, c := range sp.Invariants {
		sys.Invariants = append(sys.Invariants, sys.compilePredicate(i, c, nil))
	}
	for i, c := range sp.Predicates {
		sys.Predicates = append(sys.Predicates, sys.compilePredicate(i, c, nil))
	}
	for _, c := range sp.Transitions {
		sys.Transitions = append(sys.Transitions, sys.compileTransition(c, nil))
	}
	names := newScope(sys)
	for i, sc := range sp.Scenarios {
		sys.Scenarios = append(sys.Scenarios, names.resolve(i, sc))
	}
	sys.Conditions = slices.Concat(sys.Predicates, names.mergeUnnamed())
	sys.settleOtherwise()
	for i, p := range sys.Conditions {
		p.Index = i
	}
	return sys
}

// CompileBase compiles a file of plain IML, which needs no state or action type.
func CompileBase(src *diag.Source) *System {
	sys := &System{Spec: &spec.Spec{Source: src, Base: src}}
	sys.Program, sys.BaseErrors = iml.Load(src)
	return sys
}

// declare finds one of the two types that a base must define, and makes a symbolic value of it.
func (sys *System) declare(name, variable, example string) (*types.Type, encode.Value, []*smt.Term) {
	var value encode.Value
	fault := diag.Errorf("the base does not define the type `%s`", name).
		Hintf("add it, for example `type %s = %s`", name, example)
	if t := sys.Program.Type(name); t != nil {
		var err error
		if value, err = encode.Fresh(variable, t); err == nil {
			return t, value, encode.Leaves(value, t)
		}
		fault = diag.Errorf("the type `%s` cannot be analysed: %v", name, err)
	}
	fault.File = sys.Spec.Source.Name
	sys.BaseErrors = append(sys.BaseErrors, fault)
	return nil, value, nil
}

// HasInputs reports whether the base is valid and defines the types state and action.
func (sys *System) HasInputs() bool { return sys.State != nil && sys.Action != nil }

// FirstError returns an error of the base or of a form, or nil if there is none.
func (sys *System) FirstError() *diag.Diagnostic {
	all := slices.Clone(sys.BaseErrors)
	for _, init := range sys.Inits {
		all = append(all, init.Errors...)
	}
	for _, p := range slices.Concat(sys.Invariants, sys.Predicates) {
		all = append(all, p.Errors...)
	}
	for _, t := range sys.Transitions {
		all = append(all, t.Errors...)
	}
	for _, sc := range sys.Scenarios {
		all = append(all, sc.Errors...)
	}
	if len(all) == 0 {
		return nil
	}
	return all[0]
}

// Scenario returns the scenario with this name, or nil.
func (sys *System) Scenario(name string) *Scenario {
	if i := slices.IndexFunc(sys.Scenarios, func(sc *Scenario) bool { return sc.Name == name }); i >= 0 {
		return sys.Scenarios[i]
	}
	return nil
}

// IgnoresAction reports whether a valid predicate depends on the state alone, whatever its kind.
func (sys *System) IgnoresAction(p *Predicate) bool {
	return !slices.ContainsFunc(p.Formula.Vars(), func(v *smt.Term) bool {
		place, known := sys.places[v.ID()]
		return known && place >= len(sys.StateVars)
	})
}

// Decode returns the input that a model gives to S and A.
func (sys *System) Decode(m smt.Model) Input {
	return Input{State: encode.Decode(sys.S, sys.State, m), Action: encode.Decode(sys.A, sys.Action, m)}
}

// ShowState returns a state as users see it.
func (sys *System) ShowState(v eval.Value) machine.Value { return eval.Show(v, sys.State) }

// ShowAction returns an action as users see it.
func (sys *System) ShowAction(v eval.Value) machine.Value { return eval.Show(v, sys.Action) }

// Zero returns some value of a type, for where any will do.
func Zero(t *types.Type) eval.Value { return eval.Simplest(t) }

// Leaves returns the constants that StateVars have in a state.
func (sys *System) Leaves(state eval.Value) []*smt.Term {
	return encode.Leaves(encode.Const(state, sys.State), sys.State)
}

// At returns the substitution of these leaves, which must not change, for the state and the action. Nil leaves either symbolic.
func (sys *System) At(state, action []*smt.Term) *smt.Substitution {
	return sys.substitution(state, func(i int, variable *smt.Term) *smt.Term {
		if i < len(action) {
			return action[i]
		}
		return variable
	})
}

// substitution puts in the leaves of a state, and what ofAction returns for each of ActionVars.
func (sys *System) substitution(state []*smt.Term, ofAction func(i int, variable *smt.Term) *smt.Term) *smt.Substitution {
	return smt.SubstituteFunc(func(variable *smt.Term) *smt.Term {
		switch i, known := sys.places[variable.ID()]; {
		case known && i < len(state):
			return state[i]
		case known && i >= len(sys.StateVars):
			return ofAction(i-len(sys.StateVars), variable)
		}
		return variable
	})
}

// Copy returns new variables like the leaves, told apart by the tag.
func Copy(leaves []*smt.Term, tag string) []*smt.Term {
	return smt.SubstituteFunc(func(v *smt.Term) *smt.Term { return smt.Renamed(v, v.Text()+"@"+tag) }).All(leaves)
}
