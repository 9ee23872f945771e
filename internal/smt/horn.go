package smt

import (
	"fmt"
	"slices"
	"strings"
)

// A Loop is a transition system. Step relates State to Next; other variables in it are free to vary.
type Loop struct {
	State, Next   []*Term // variables, or readings
	Initial, Step *Term
}

// maxReadings is how many readings of the state are worth a place in it.
const maxReadings = 32

// LinearGauges is [Gauges] for Spacer. It knows strings, data and maps only by some of the readings
// that the formulas take of them, such as whether a list is empty; those of the first formulas come first.
func LinearGauges(variables, formulas []*Term) []*Term {
	gauges := slices.DeleteFunc(Gauges(variables, formulas), func(gauge *Term) bool { return !gauge.sort.isOrdered() })
	most := len(gauges) + maxReadings
	for _, reading := range readingsIn(formulas) {
		if len(gauges) < most && onlyOf(reading, variables) && !has(gauges, reading) {
			gauges = append(gauges, reading)
		}
	}
	return gauges
}

// isReading reports whether a boolean or a number comes from something other than logic and linear arithmetic.
func (t *Term) isReading() bool {
	return t.fn != nil || t.isNonlinear() || slices.ContainsFunc(t.args, func(arg *Term) bool { return !arg.sort.isOrdered() })
}

// readingsIn returns the outermost ones in some booleans and numbers.
func readingsIn(terms []*Term) (readings []*Term) {
	parts := func(t *Term) []*Term {
		if t.isReading() {
			readings = append(readings, t)
			return nil
		}
		return t.args
	}
	walkThrough(parts, func(*Term) {}, terms...)
	return readings
}

// Reaches asks Z3's Spacer whether some state of the loop satisfies bad, where each reading counts as a variable.
// Sat comes with no model. Unsat rests on an invariant that Spacer found and that Z3's ordinary solver has then confirmed.
func (s *Solver) Reaches(loop Loop, bad *Term) Result {
	if len(loop.State) == 0 {
		return Result{Reason: "the state has no booleans or numbers"}
	}
	loop.Step = And(loop.Step, s.knownOfCalls(loop.Step))
	all := slices.Concat(loop.State, loop.Next, []*Term{loop.Initial, loop.Step, bad})
	plain := unknowns(readingsIn(all))
	loop, bad = Loop{plain.All(loop.State), plain.All(loop.Next), plain.Apply(loop.Initial), plain.Apply(loop.Step)}, plain.Apply(bad)
	key := String(fmt.Sprintf("reaches %x", Fingerprint(all...)))
	if answer, known := s.Memo.recall(key, s.Budget); known {
		return answer
	}
	return s.ask(key, func(q query) (Result, error) { return q.reaches(loop, bad) })
}

// knownOfCalls returns what plainly holds of the calls in a formula, such as the length of a list that is appended to.
func (s *Solver) knownOfCalls(formula *Term) *Term {
	u := newUnrolling(formula)
	if len(u.calls) == 0 || len(u.calls) > maxProofCalls || s.endless(formula) != nil {
		return True
	}
	facts := s.relations(u.calls)
	u.note(facts)
	u.deepen(2 * maxProofCalls)
	return And(facts, And(u.equations...), s.signs(u.calls))
}

func (q query) reaches(loop Loop, bad *Term) (Result, error) {
	clauses := []string{
		hornClause(loop.Initial, nil, loop.State),
		hornClause(loop.Step, loop.State, loop.Next),
		hornClause(bad, loop.State, nil),
	}
	sorts := make([]string, len(loop.State))
	for i, variable := range loop.State {
		sorts[i] = new(script).sortName(variable.sort)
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
			fmt.Fprintf(s, "(%s %s)", name, s.sortName(variable.sort))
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
