package smt

import (
	"fmt"
	"slices"
)

// Unfolding never shows that a length is not negative, or that lengths add up under append. So the solver guesses
// facts of a few such forms about the functions that it meets, and uses those that induction proves.

// knowledge is what a solver has worked out about functions.
type knowledge struct {
	descents map[ID]*descent // by the first of a group
	attempts map[string]bool // to show termination
	facts    map[string]*Term
}

func newKnowledge() knowledge {
	return knowledge{map[ID]*descent{}, map[string]bool{}, map[string]*Term{}}
}

// established returns the guesses that are proved, as one formula over parameters.
func (s *Solver) established(key string, guess func() []*Term) *Term {
	if s.known.facts[key] == nil {
		s.known.facts[key] = True // no guess may rest on itself
		// Without lemmas, what is proved does not depend on when it is first asked for.
		lemmas := s.lemmas
		s.lemmas = library{}
		var proved []*Term
		for _, claim := range guess() {
			if !claim.IsConst() && s.CheckWith(Not(claim), Search{Depth: proofDepth}).Status == Unsat {
				proved = append(proved, claim)
			}
		}
		s.known.facts[key], s.lemmas = And(proved...), lemmas
	}
	return s.known.facts[key]
}

// signs returns the formula that those of the calls whose function is never negative are not.
func (s *Solver) signs(calls []*Term) *Term {
	var facts []*Term
	for _, call := range calls {
		if f := call.fn; isNumber(f.result) {
			sign := func() []*Term { return []*Term{Le(f.result.Zero(), f.Call(f.params...))} }
			if !s.established(fmt.Sprint("sign", f.id), sign).IsTrue() {
				facts = append(facts, Le(f.result.Zero(), call))
			}
		}
	}
	return And(facts...)
}

func isNumber(sort Sort) bool { return sort == IntSort || sort == RealSort }

// relations returns what is known of the calls that observe data, such as a length or a sum, when they are
// applied to the calls that build it.
func (s *Solver) relations(calls []*Term) *Term {
	var facts []*Term
	for _, observer := range calls {
		g := observer.fn
		if !g.result.isOrdered() || len(g.shrinks) != 1 {
			continue
		}
		facts = append(facts, Substitute(g.params, observer.args).Apply(s.established(fmt.Sprint("shift", g.id), g.guessShifts)))
		for _, builder := range calls {
			if f := builder.fn; f.result == g.params[g.shrinks[0]].sort {
				var args []*Term
				for i, param := range f.params {
					args = append(args, Param(len(g.params)+i, param.sort))
				}
				known := s.established(fmt.Sprint("relation", g.id, f.id), func() []*Term { return g.guessRelations(f, args) })
				facts = append(facts, Substitute(slices.Concat(g.params, args), slices.Concat(observer.args, builder.args)).Apply(known))
			}
		}
	}
	return And(facts...)
}

// with returns a call of g on its own parameters, but for one.
func (g *Function) with(index int, arg *Term) *Term {
	args := slices.Clone(g.params)
	args[index] = arg
	return g.Call(args...)
}

// guessShifts guesses that a parameter is an accumulator, which is simply added to the result.
func (g *Function) guessShifts() (guesses []*Term) {
	for i, param := range g.params {
		if param.sort == g.result && isNumber(g.result) {
			guesses = append(guesses, Eq(g.Call(g.params...), Add(param, g.with(i, g.result.Zero()))))
		}
	}
	return guesses
}

// guessRelations guesses that g sees in the result of f what it sees in the arguments of f, or no more.
func (g *Function) guessRelations(f *Function, args []*Term) (guesses []*Term) {
	observe := func(t *Term) *Term { return g.with(g.shrinks[0], t) }
	var wholes, items []*Term
	for _, arg := range args {
		if arg.sort == f.result {
			wholes = append(wholes, observe(arg))
		}
		for tag, fields := range f.result.constructors() {
			if slices.Equal(fields, []Sort{arg.sort, f.result}) {
				items = append(items, observe(Construct(f.result, tag, arg, f.result.Zero())))
			}
		}
	}
	built, empty := observe(f.Call(args...)), observe(f.result.Zero())
	sources := [][]*Term{wholes}
	if items != nil {
		sources = append(sources, slices.Concat(wholes, items))
	}
	for _, parts := range sources {
		if g.result == BoolSort {
			guesses = append(guesses, Implies(And(parts...), built), Implies(built, And(parts...)), Implies(built, Or(parts...)), Implies(Or(parts...), built))
			continue
		}
		sum := empty
		for _, part := range parts {
			sum = Add(sum, Sub(part, empty))
		}
		guesses = append(guesses, Le(built, sum), Le(sum, built))
	}
	return guesses
}
