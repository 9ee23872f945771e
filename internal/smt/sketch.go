package smt

import (
	"fmt"
	"slices"
)

const (
	shortSketch       = 3    // lists up to this long are all tried
	longestSketch     = 2048 // of those that a call suggests
	unfoldingsPerItem = 32
)

// presolveCalls is Presolve for a formula with calls. It is refuted if it cannot hold whatever the calls return.
// An example is sought among lists of unknown items, along which the calls unfold and leave plain arithmetic:
// short lists, and then each as long as what a call on it has to return, since that may be its length.
func presolveCalls(formula *Term) Result {
	unknown := CallsUnknown(formula)
	abstract := Presolve(unknown.Apply(formula))
	if abstract.Status == Unsat {
		return abstract
	}
	if !slices.ContainsFunc(formula.Vars(), func(variable *Term) bool { return variable.sort.isRecursive() }) {
		return Result{}
	}
	for length := range shortSketch + 1 {
		if found := presolveSketched(formula, func(*Term) int { return length }); found.Status == Sat {
			return found
		}
	}
	lengths := map[ID]int{}
	for _, call := range callsIn(formula) {
		if length := lengthFor(call, abstract.Model.Eval(unknown.Apply(call))); length > 0 {
			for _, variable := range call.Vars() {
				lengths[variable.id] = max(lengths[variable.id], length)
			}
		}
	}
	if len(lengths) == 0 {
		return Result{}
	}
	return presolveSketched(formula, func(variable *Term) int { return lengths[variable.id] })
}

// lengthFor guesses how long the lists in a call must be for it to return a large value, or returns 0.
// It allows for items that are added or dropped before they are counted.
func lengthFor(call, value *Term) int {
	wanted, isSmall := value.num.Int64()
	if !isSmall || wanted <= shortSketch || wanted > longestSketch {
		return 0
	}
	result := sketching(call, func(*Term) int { return int(wanted) }).Apply(call)
	if got, isSmall := result.num.Int64(); result.IsConst() && isSmall && 0 < got && got < 2*wanted {
		return int(2*wanted - got)
	}
	return int(wanted)
}

// sketching returns the substitution that writes out each list in a term to a given length.
func sketching(t *Term, length func(variable *Term) int) *Substitution {
	s, longest := SubstituteFunc(func(variable *Term) *Term { return sketch(variable.text, variable, length(variable)) }), 0
	for _, variable := range t.Vars() {
		longest = max(longest, length(variable))
	}
	s.work = newFolding(unfoldingsPerItem*(1+longest), nil)
	return s
}

// presolveSketched looks for a model in which each list has a given length.
func presolveSketched(formula *Term, length func(variable *Term) int) Result {
	sketched := sketching(formula, length)
	plain := sketched.Apply(formula)
	if plain.calls {
		return Result{}
	}
	found := Presolve(plain)
	if found.Status != Sat {
		return Result{}
	}
	model := Model{}
	for _, variable := range formula.Vars() {
		model[variable.text] = found.Model.Eval(sketched.Apply(variable))
	}
	if !model.satisfies(formula) {
		return Result{}
	}
	return Result{Status: Sat, Model: model}
}

// CallsUnknown returns the substitution of a variable for each call in a term.
func CallsUnknown(t *Term) *Substitution { return unknowns(callsIn(t)) }

func unknowns(terms []*Term) *Substitution {
	s := Substitute(nil, nil)
	for _, t := range terms {
		s.Replace(t, Var("#"+string(t.id[:]), t.sort))
	}
	return s
}

// sketch writes out a variable's records, and its recursive data along one branch, with new variables for all else.
func sketch(name string, variable *Term, length int) *Term {
	sort := variable.sort
	if !sort.isData() || !sort.isRecursive() && len(sort.constructors()) > 1 {
		return variable
	}
	tag, branch := 0, -1
	if sort.isRecursive() {
		if length == 0 {
			return sort.Zero()
		}
		recurs := func(field Sort) bool { return slices.Contains(sort.family(), field) }
		tag = slices.IndexFunc(sort.constructors(), func(fields []Sort) bool { return slices.ContainsFunc(fields, recurs) })
		branch = slices.IndexFunc(sort.constructors()[tag], recurs)
	}
	fields := make([]*Term, len(sort.constructors()[tag]))
	for i, field := range sort.constructors()[tag] {
		part := Var(fmt.Sprint(name, "#", length, "#", i), field)
		switch {
		case i == branch:
			fields[i] = sketch(name, part, length-1)
		case branch >= 0:
			fields[i] = sketch(part.text, part, min(length-1, 1))
		default:
			fields[i] = sketch(part.text, part, length)
		}
	}
	return Construct(sort, tag, fields...)
}
