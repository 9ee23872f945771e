// Package prove decides the goals of a program, in order. What it proves becomes a lemma for what follows.
//
// An answer is a witness that the evaluator has replayed, or a proof that rests on no function that is not shown
// to terminate. A proof uses axioms only if it must, and then names them. Axioms that can be refuted prove nothing.
package prove

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/specloom/specloom/internal/iml"
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/smt"
)

// A Prover decides the goals of one program.
type Prover struct {
	Solver *smt.Solver

	assumed assumptions
}

// An Answer says whether there are arguments that make an instance true, or a verify false.
type Answer struct {
	Status  smt.Status
	Reason  string       // why it is Unknown
	Depth   int          // if it is Unknown: there are none whose recursion is up to this deep
	Witness []eval.Value // if it is Sat
	// What an Unsat rests on. It holds whatever the opaque values are, provided that the axioms do.
	Axioms, Opaque []string
}

// A Question is a goal, encoded on unknown arguments.
type Question struct {
	iml.Goal
	encode.Encoding
	args []encode.Value
}

// Pose encodes a goal. It fails with a *diag.Diagnostic.
func Pose(goal iml.Goal) (*Question, error) {
	q, err := pose(goal, false)
	if err == nil && (q.Recursions != nil || q.Opaque != nil) {
		// Induction and lemmas need each argument to be one variable.
		return pose(goal, true)
	}
	return q, err
}

func pose(goal iml.Goal, boxed bool) (q *Question, err error) {
	q = &Question{Goal: goal}
	for i, param := range goal.Func.Params {
		name := strconv.Itoa(i)
		var arg encode.Value
		if boxed {
			arg = encode.Boxed(smt.Var(name, encode.SortOf(param.Type)))
		} else if arg, err = encode.Fresh(name, param.Type); err != nil {
			return nil, err
		}
		q.args = append(q.args, arg)
	}
	q.Encoding, err = goal.Func.Encoding(nil, q.args...)
	return q, err
}

// Arguments returns those that a model gives to the goal.
func (q *Question) Arguments(m smt.Model) []eval.Value {
	values := make([]eval.Value, len(q.args))
	for i, param := range q.Func.Params {
		values[i] = encode.Decode(q.args[i], param.Type, m)
	}
	return values
}

// Endless returns those of the recursive functions that are not shown to terminate.
func Endless(solver *smt.Solver, recursions []encode.Recursion) []encode.Recursion {
	endless := slices.DeleteFunc(slices.Clone(recursions), func(r encode.Recursion) bool { return solver.Terminates(r.Function) })
	// One of the prelude's fails only together with a function that it is passed.
	own := slices.DeleteFunc(slices.Clone(endless), func(r encode.Recursion) bool { return r.Span.Source.Name == iml.PreludeName })
	if len(own) > 0 {
		return own
	}
	return endless
}

// Unfounded says why nothing is proved about what uses these recursive functions, or returns "".
func Unfounded(solver *smt.Solver, recursions []encode.Recursion) string {
	if endless := Endless(solver, recursions); len(endless) > 0 {
		return fmt.Sprintf("no proof can rest on `%s`, which is not shown to terminate", endless[0].Name)
	}
	return ""
}

// Assume takes an axiom on trust, unless it can be refuted. It returns why it cannot be used, or "".
func (p *Prover) Assume(axiom *Question) string {
	if reason := Unfounded(p.Solver, axiom.Recursions); reason != "" {
		return reason
	}
	claim := axiom.Value.Term()
	if result := p.Solver.Check(smt.Not(claim)); result.Status == smt.Sat {
		if answer := axiom.replay(result.Model, false); answer.Status == smt.Sat {
			return "it is false" + axiom.describe(answer.Witness) + ", so it is not used"
		}
	}
	added := assumption{lemmaOf(claim), []string{axiom.Name}}
	assumed := append(p.assumed.related(claim), added)
	if clash := p.neededAxioms(assumed, claim); clash != nil {
		if p.excludes(assumed, added.axioms, claim) {
			clash = nil
		}
		return contradiction(append(clash, axiom.Name)) + ", so it is not used"
	}
	p.assumed.add(added)
	return ""
}

// describe returns " for x = 1, y = 2", or "" if there are no arguments.
func (q *Question) describe(args []eval.Value) (text string) {
	before := " for "
	for i, param := range q.Func.Params {
		text, before = fmt.Sprintf("%s%s%s = %s", text, before, param.Name, eval.Show(args[i], param.Type)), ", "
	}
	return text
}

func contradiction(axioms []string) string {
	if axioms = sortedSet(axioms); len(axioms) == 1 {
		return "the axiom `" + axioms[0] + "` contradicts itself"
	}
	return "the axioms `" + strings.Join(axioms, "`, `") + "` contradict each other"
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func lemmaOf(formula *smt.Term) smt.Lemma { return smt.Lemma{Vars: formula.Vars(), Formula: formula} }

// Decide answers a verify or an instance.
func (p *Prover) Decide(q *Question) Answer {
	wanted := q.Kind == iml.Instance
	formula := smt.Eq(q.Value.Term(), smt.Bool(wanted))
	result := p.Solver.CheckSparingly(formula, smt.Search{Depth: q.Bound})
	if result.Status == smt.Sat {
		return q.replay(result.Model, wanted)
	}
	if reason := Unfounded(p.Solver, q.Recursions); reason != "" {
		return Answer{Reason: "no example was found, and " + reason}
	}
	answer := Answer{Status: result.Status, Reason: result.Reason, Depth: result.Depth}
	if result.Status == smt.Unknown {
		var assumed []assumption
		if answer.Axioms, assumed = p.grounds(formula); answer.Axioms == nil {
			return answer
		}
		// A contradiction may show only on the calls that this goal makes.
		if p.excludes(assumed, answer.Axioms, smt.Not(formula)) {
			return Answer{Reason: contradiction(answer.Axioms) + ": both this and its opposite follow"}
		}
	}
	if lemma := lemmaOf(smt.Not(formula)); answer.Axioms != nil {
		p.assumed.add(assumption{lemma, answer.Axioms})
	} else {
		p.Solver.Learn(lemma)
	}
	return Answer{Status: smt.Unsat, Axioms: answer.Axioms, Opaque: q.Opaque}
}

func (q *Question) replay(m smt.Model, wanted bool) Answer {
	witness := q.Arguments(m)
	switch value, err := q.Func.Call(witness...); {
	case err != nil:
		return Answer{Reason: "the solver's example could not be replayed: " + err.Error()}
	case value.Bool() != wanted:
		return Answer{Reason: "the evaluator rejects the solver's example; please report this as a fault in Specloom"}
	}
	return Answer{Status: smt.Sat, Witness: witness}
}
