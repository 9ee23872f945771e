package smt

import (
	"fmt"
	"slices"
	"strings"
)

// A Loop is a transition system. Step relates State to Next; other variables in it are free to vary.
type Loop struct {
	State, Next   []*Term // variables, or calls
	Initial, Step *Term
}

// SuitsSpacer reports whether the terms have only booleans and linear arithmetic, outside the arguments of calls.
func SuitsSpacer(terms ...*Term) bool {
	suits := true
	Walk(func(t *Term) { suits = suits && t.sort.isOrdered() && !t.isNonlinear() }, CallsUnknown(terms...).All(terms)...)
	return suits
}

// Reaches asks Z3's Spacer whether some state of the loop satisfies bad, where each call counts as a variable.
// Sat comes with no model. Unsat rests on an invariant that Spacer found and that Z3's ordinary solver has then confirmed.
func (s *Solver) Reaches(loop Loop, bad *Term) Result {
	all := slices.Concat(loop.State, loop.Next, []*Term{loop.Initial, loop.Step, bad})
	if !SuitsSpacer(all...) || len(loop.State) == 0 {
		return Result{Reason: "Spacer handles only booleans and linear arithmetic"}
	}
	plain := CallsUnknown(all...)
	loop, bad = Loop{plain.All(loop.State), plain.All(loop.Next), plain.Apply(loop.Initial), plain.Apply(loop.Step)}, plain.Apply(bad)
	key := String(fmt.Sprintf("reaches %x", Fingerprint(all...)))
	if answer, known := s.Memo.recall(key, s.Budget); known {
		return answer
	}
	return s.ask(key, func(q query) (Result, error) { return q.reaches(loop, bad) })
}

func (q query) reaches(loop Loop, bad *Term) (Result, error) {
	clauses := []string{
		hornClause(loop.Initial, nil, loop.State),
		hornClause(loop.Step, loop.State, loop.Next),
		hornClause(bad, loop.State, nil),
	}
	sorts := make([]string, len(loop.State))
	for i, variable := range loop.State {
		sorts[i] = sortName(variable.sort)
	}
	options := "(set-option :fp.xform.inline_linear false)(set-option :fp.xform.inline_eager false)(set-option :fp.xform.slice false)"
	if q.z3.atLeast(4, 15) {
		options += "(set-option :fp.spacer.global true)" // finds relations between two variables
	}
	q.z3.scoped, q.z3.tainted = true, true
	replies, err := q.z3.exchange(fmt.Sprintf("(reset)%s(set-logic HORN)(declare-fun inv (%s) Bool)(assert %s)%s",
		options, strings.Join(sorts, " "), strings.Join(clauses, ")(assert "), q.limited("(check-sat)")), q.wait)
	undecided := Result{Reason: "Spacer did not decide it within its budget"}
	switch {
	case err != nil:
		return Result{}, err
	case len(replies) != 1 || replies[0].atom != "sat" && replies[0].atom != "unsat":
		return undecided, nil // it reports a spent budget, and what it does not support, as errors
	case replies[0].atom == "unsat":
		return Result{Status: Sat}, nil
	}
	model, err := q.one("(get-model)")
	if err != nil {
		return Result{}, err
	}
	i := slices.IndexFunc(model.list, func(e sexp) bool { return e.is("define-fun", 5) && e.list[1].atom == "inv" })
	if i < 0 {
		return undecided, nil
	}
	verdict, err := q.one(fmt.Sprintf("(reset)%s(assert (not (and %s)))%s", model.list[i], strings.Join(clauses, " "), q.limited("(check-sat)")))
	if err != nil || verdict.atom != "unsat" {
		return undecided, err
	}
	return Result{Status: Unsat}, nil
}

// hornClause writes: for all values, if inv holds of before and the formula holds, inv holds of after.
// With no before, nothing is assumed; with no after, the conclusion is false.
func hornClause(formula *Term, before, after []*Term) string {
	s := &script{names: map[ID]string{}}
	var ranges []string
	s.WriteString("(forall (")
	for _, variable := range slices.Concat(before, after, formula.Vars()) {
		if s.names[variable.id] == "" {
			name := variableName(len(s.names))
			s.names[variable.id] = name
			fmt.Fprintf(s, "(%s %s)", name, sortName(variable.sort))
			ranges = append(ranges, rangeOf(variable, name))
		}
	}
	inv := func(variables []*Term, otherwise string) string {
		if variables == nil {
			return otherwise
		}
		call := []string{"inv"}
		for _, variable := range variables {
			call = append(call, s.names[variable.id])
		}
		return "(" + strings.Join(call, " ") + ")"
	}
	fmt.Fprintf(s, ") (=> (and %s %s ", inv(before, "true"), strings.Join(ranges, " "))
	s.formula(formula)
	fmt.Fprintf(s, ") %s))", inv(after, "false"))
	return s.String()
}
