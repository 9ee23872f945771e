package smt

import (
	"fmt"
	"slices"
)

const (
	maxSketchDepth   = 3   // the longest list that is tried
	sketchUnfoldings = 100 // for one formula at one depth
)

// presolveCalls is Presolve for a formula with calls. It is refuted if it cannot hold whatever the calls return.
// An example is sought among short lists of unknown items, along which the calls unfold and leave plain arithmetic.
func presolveCalls(formula *Term) Result {
	if Presolve(callsUnknown(formula).Apply(formula)).Status == Unsat {
		return Result{Status: Unsat}
	}
	if !slices.ContainsFunc(formula.Vars(), func(variable *Term) bool { return variable.sort.isRecursive() }) {
		return Result{}
	}
	for depth := range maxSketchDepth + 1 {
		sketched := SubstituteFunc(func(variable *Term) *Term { return sketch(variable, depth) })
		sketched.work = newFolding(sketchUnfoldings, nil)
		plain := sketched.Apply(formula)
		if plain.calls {
			break
		}
		if found := Presolve(plain); found.Status == Sat {
			model := Model{}
			for _, variable := range formula.Vars() {
				model[variable.text] = found.Model.Eval(sketched.Apply(variable))
			}
			if model.satisfies(formula) {
				return Result{Status: Sat, Model: model}
			}
		}
	}
	return Result{}
}

// callsUnknown returns the substitution of a variable for each call in a formula.
func callsUnknown(formula *Term) *Substitution {
	s := Substitute(nil, nil)
	for _, call := range callsIn(formula) {
		s.Replace(call, Var("#"+string(call.id[:]), call.sort))
	}
	return s
}

// sketch writes out a variable's recursive data to a depth, and its records, with new variables for all else.
func sketch(variable *Term, depth int) *Term {
	sort := variable.sort
	if !sort.isData() {
		return variable
	}
	constructors, tag := sort.constructors(), 0
	if sort.isRecursive() {
		if depth == 0 {
			return sort.Zero()
		}
		depth--
		tag = slices.IndexFunc(constructors, func(fields []Sort) bool {
			return slices.ContainsFunc(fields, func(field Sort) bool { return slices.Contains(sort.family(), field) })
		})
	} else if len(constructors) > 1 {
		return variable
	}
	fields := make([]*Term, len(constructors[tag]))
	for i, field := range constructors[tag] {
		fields[i] = sketch(Var(fmt.Sprint(variable.text, "#", i), field), depth)
	}
	return Construct(sort, tag, fields...)
}
