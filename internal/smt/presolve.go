package smt

import "slices"

// maxPresolveWork is how many alternatives are looked at before a formula is left to Z3.
const maxPresolveWork = 400

// A presolver splits a formula into cases, and settles each by its [Bounds]. It decides the small
// questions that an edit raises in less time than Z3 takes to start, and gives up early on the rest.
type presolver struct {
	formula *Term
	work    int
}

// A literal is a formula or its negation.
type literal struct {
	term  *Term
	holds bool
}

func (l literal) bounds() Bounds { return l.term.boundsWhere(l.holds) }

func (l literal) not() literal { return literal{l.term, !l.holds} }

// Presolve decides a formula if that is easy, and never starts Z3. It gives no reason with Unknown.
func Presolve(formula *Term) Result {
	if formula.Bounds().Empty() {
		return Result{Status: Unsat}
	}
	if formula.isPin() {
		return Result{Status: Sat, Model: Model{formula.args[0].text: formula.args[1]}}
	}
	if guess := formula.Bounds().guess(); guess.satisfies(formula) {
		return Result{Status: Sat, Model: guess}
	}
	if formula.calls {
		return presolveCalls(formula)
	}
	p := presolver{formula: formula}
	return p.search(Bounds{}, nil, literal{formula, true})
}

// search decides the case in which assumed holds within the bounds, and so does one literal of each clause.
func (p *presolver) search(within Bounds, clauses [][]literal, assumed literal) Result {
	if within = within.Meet(assumed.bounds()); within.Empty() {
		return Result{Status: Unsat}
	}
	var open [][]literal
	for _, clause := range p.appendClauses(slices.Clip(clauses), assumed) {
		if p.work += len(clause); p.work > maxPresolveWork {
			return Result{}
		}
		if slices.ContainsFunc(clause, func(l literal) bool { return within.Excludes(l.not().bounds()) }) {
			continue
		}
		open = append(open, slices.DeleteFunc(slices.Clone(clause), func(l literal) bool { return within.Excludes(l.bounds()) }))
	}
	if len(open) == 0 {
		return within.solveFor(p.formula)
	}
	slices.SortStableFunc(open, func(a, b []literal) int { return len(a) - len(b) })
	for _, alternative := range open[0] {
		if result := p.search(within, open[1:], alternative); result.Status != Unsat {
			return result
		}
	}
	return Result{Status: Unsat}
}

// appendClauses adds the disjunctions that a literal asserts. Its bounds say all the rest.
func (p *presolver) appendClauses(clauses [][]literal, l literal) [][]literal {
	switch t := l.term; {
	case t.op == OpNot:
		return p.appendClauses(clauses, literal{t.args[0], !l.holds})
	case t.op == OpIte:
		return append(clauses, []literal{{t.args[0], false}, {t.args[1], l.holds}}, []literal{{t.args[0], true}, {t.args[2], l.holds}})
	case t.op != OpAnd && t.op != OpOr:
		return clauses
	}
	parts := make([]literal, len(l.term.args))
	for i, arg := range l.term.args {
		parts[i] = literal{arg, l.holds}
	}
	if l.holds == (l.term.op == OpOr) {
		return append(clauses, parts)
	}
	// Shared parts could make this walk exponential. Leaving clauses out only weakens the case.
	for _, part := range parts {
		if p.work++; p.work <= maxPresolveWork {
			clauses = p.appendClauses(clauses, part)
		}
	}
	return clauses
}
