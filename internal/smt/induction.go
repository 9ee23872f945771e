package smt

import "slices"

// Induction follows the recursion of a call in the formula, as in Boyer and Moore's prover. If some input
// satisfies the formula, so does one from which that recursion leads to no other. So the formula may be
// assumed false wherever the call goes next, and if it then cannot hold, it never does.

const (
	maxSchemes    = 5
	maxProofCalls = 150
	proofRounds   = 3 // of unfolding
)

// obviouslyFalse reports whether a formula is shown never to hold, without induction.
func (s *Solver) obviouslyFalse(formula *Term) bool {
	if !formula.calls {
		return s.Refutes(formula)
	}
	return s.endless(formula) == nil && s.contradicts(formula, s.lemmasFor(formula))
}

// inducts reports whether induction shows that a formula never holds. Its functions must terminate.
func (s *Solver) inducts(formula *Term, lemmas []Lemma) bool {
	tried := map[ID]bool{}
	for _, call := range slices.Backward(callsIn(formula)) {
		hypotheses := s.hypotheses(formula, call)
		key := question("", formula, hypotheses).id
		if hypotheses == nil || len(tried) == maxSchemes || tried[key] {
			continue
		}
		tried[key] = true
		assumed, general := []*Term{formula}, slices.Clone(lemmas)
		for _, h := range hypotheses {
			if h.Vars == nil {
				assumed = append(assumed, h.Formula)
			} else {
				general = append(general, h)
			}
		}
		if s.contradicts(And(assumed...), general) {
			return true
		}
	}
	return false
}

// contradicts looks for a contradiction in a few rounds of unfolding.
func (s *Solver) contradicts(formula *Term, lemmas []Lemma) bool {
	u, known := newUnrolling(formula), []*Term{formula}
	if len(lemmas) > 0 {
		lemmas = slices.Concat(lemmas, equationsOf(Functions(formula)))
	}
	for range proofRounds {
		if len(u.calls) > maxProofCalls {
			break
		}
		facts := s.relations(u.calls)
		u.note(facts)
		if known = append(known, facts); !u.deepen(2 * maxProofCalls) {
			break
		}
		if s.abstractly(And(And(known...), And(u.equations...), s.signs(u.calls)), lemmas).Status == Unsat {
			return true
		}
		if u.unfolded == len(u.calls) {
			break
		}
	}
	return false
}

// equationsOf says what functions give on each constructor, for the calls that only a lemma brings in.
func equationsOf(functions []*Function) (equations []Lemma) {
	for _, f := range functions {
		if len(f.shrinks) == 0 {
			continue
		}
		sort := f.params[f.shrinks[0]].sort
		for tag, sorts := range sort.constructors() {
			args, fields := slices.Clone(f.params), make([]*Term, len(sorts))
			for i, field := range sorts {
				fields[i] = Param(len(args)+i, field)
			}
			args[f.shrinks[0]] = Construct(sort, tag, fields...)
			equation := Eq(f.node(OpCall, args), f.Call(args...))
			equations = append(equations, Lemma{equation.Vars(), equation})
		}
	}
	return equations
}

// hypotheses returns those that the recursion of a call allows: none, unless enough of its
// arguments are variables for it to end by those alone.
func (s *Solver) hypotheses(formula, call *Term) []Lemma {
	f := call.fn
	if len(f.group) != 1 {
		return nil
	}
	d, matched := s.descentOf(f), variableArguments(call)
	endsBy := func(positions []int) bool {
		return d.ends(func(_ int, quantity *Term) bool { return onlyOf(quantity, pick(f.params, positions)) })
	}
	if d == nil || !endsBy(matched) {
		return nil
	}
	needed := slices.Clone(matched)
	for i := range slices.Backward(matched) {
		if fewer := slices.Delete(slices.Clone(needed), i, i+1); endsBy(fewer) {
			needed = fewer
		}
	}
	// Variables that the recursion does not end by may take any value in a hypothesis.
	ending := pick(call.args, needed)
	others := slices.DeleteFunc(slices.Clone(formula.Vars()), func(v *Term) bool { return has(ending, v) })
	var bound []*Term
	for _, v := range others {
		bound = append(bound, Renamed(v, "any "+v.text))
	}
	var particular, general []Lemma
	at := Substitute(f.params, call.args)
	for _, site := range f.sites {
		args := at.All(site.args)
		hypothesis := func(from, to []*Term) *Term {
			legal := []*Term{args[0]}
			for i, v := range from {
				legal = append(legal, inRange(v, to[i]))
			}
			return Implies(And(legal...), Not(Substitute(from, to).Apply(formula)))
		}
		particular = append(particular, Lemma{Formula: hypothesis(pick(call.args, matched), pick(args[1:], matched))})
		if bound != nil {
			general = append(general, Lemma{bound, hypothesis(slices.Concat(ending, others), slices.Concat(pick(args[1:], needed), bound))})
		}
	}
	return slices.Concat(particular, general)
}

// variableArguments returns the positions at which a call has a variable for the first time.
func variableArguments(call *Term) (positions []int) {
	for i, arg := range call.args {
		if arg.IsVar() && !has(call.args[:i], arg) {
			positions = append(positions, i)
		}
	}
	return positions
}

func pick(terms []*Term, positions []int) (picked []*Term) {
	for _, i := range positions {
		picked = append(picked, terms[i])
	}
	return picked
}

// inRange returns the formula that a variable can have the value.
func inRange(variable, value *Term) *Term {
	if variable.EnumSize() == 0 {
		return True
	}
	return And(Le(zero, value), Lt(value, Int(variable.num)))
}
