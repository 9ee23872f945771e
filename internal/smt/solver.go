package smt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Status is the answer to "can this formula be true?".
type Status uint8

// The answers.
const (
	Unknown Status = iota
	Sat
	Unsat
)

// A Result is a status, with a model if it is Sat and a reason if it is Unknown.
type Result struct {
	Status Status
	Model  Model
	Reason string
	Depth  int // if it is Unknown: no model has recursion up to this deep
}

// A Budget limits each query to Z3.
type Budget struct {
	Steps int           // Z3's own count of work, which is the same on every machine
	Time  time.Duration // when to kill a Z3 that has stopped counting
	Depth int           // of the recursion in a model
}

// The budgets of --effort quick and deep.
var (
	Quick = Budget{Steps: 3_000_000, Time: 10 * time.Second, Depth: 32}
	Deep  = Budget{Steps: 100_000_000, Time: 2 * time.Minute, Depth: 256}
)

// A Solver decides formulas. It starts Z3 at the first question that needs it, and keeps it
// until Close. It is not safe for concurrent use.
type Solver struct {
	Budget Budget
	Memo   *Memo
	// Isolated makes each model depend on its formula alone, not on earlier ones. It is slower.
	Isolated bool
	// Queries counts the questions that reached Z3.
	Queries int
	// Context, once it ends, stops Z3. That question and later ones are Unknown, and Err is the context's.
	Context context.Context

	lemmas  library
	known   knowledge
	easy    map[ID]Result // cheaper to work out again than to store in the memo
	hasty   bool          // during a Glance
	z3      *process
	err     error
	strikes []string // each time that Z3 died, hung or answered nonsense
}

// NewSolver returns a solver with the quick budget that knows no answers yet.
func NewSolver() *Solver {
	return &Solver{Budget: Quick, Memo: NewMemo(), Context: context.Background(), known: newKnowledge(), easy: map[ID]Result{}}
}

// Close ends Z3, if it is running. The solver can still be used.
func (s *Solver) Close() {
	if s.z3 != nil {
		s.z3.stop()
		s.z3 = nil
	}
}

// Err says why Z3 could not be started, if a question needed it, or that the context has ended. Questions since then may be Unknown.
func (s *Solver) Err() error { return cmp.Or(s.err, s.Context.Err()) }

// Faults lists the different ways in which Z3 has died, hung or answered nonsense.
func (s *Solver) Faults() []string { return slices.Compact(slices.Sorted(slices.Values(s.strikes))) }

// Forgive clears Err, Faults and the lemmas, so that a long-lived solver starts each job afresh.
func (s *Solver) Forgive() { s.err, s.strikes, s.lemmas, s.known = nil, nil, library{}, newKnowledge() }

// Setting returns a term that stands for all that an answer depends on, besides its question.
func (s *Solver) Setting() *Term { return question(fmt.Sprint(s.Budget), True, s.lemmas.all) }

// Check decides whether the formulas can all be true at once.
func (s *Solver) Check(formulas ...*Term) Result { return s.check(formulas, true, s.searchCalls) }

// Decide is Check, where no model is wanted.
func (s *Solver) Decide(formulas ...*Term) Result { return s.check(formulas, false, s.searchCalls) }

// Glance is Check, for a search that has other means to go on with. Z3 gets no second try at a long formula.
func (s *Solver) Glance(formulas ...*Term) Result {
	s.hasty = true
	defer func() { s.hasty = false }()
	return s.Check(formulas...)
}

// Seek is Check without induction, which takes long to fail on a formula as large as several steps of a system.
func (s *Solver) Seek(formulas ...*Term) Result {
	return s.check(formulas, true, func(part *Term) Result { return s.CheckWith(part, Search{direct: true}) })
}

// Skim is Decide, where only a proof is of use, and only if it is quick. Finding that a formula
// with calls can hold, or that no induction refutes it, takes many times as long.
func (s *Solver) Skim(formulas ...*Term) Result {
	return s.check(formulas, false, func(part *Term) Result {
		if s.obviouslyFalse(part) {
			return Result{Status: Unsat}
		}
		return Result{Reason: "unfolding its calls a few times does not refute it"}
	})
}

func (s *Solver) searchCalls(formula *Term) Result { return s.CheckWith(formula, Search{}) }

// Refutes reports whether the formulas are proved not to be all true at once.
func (s *Solver) Refutes(formulas ...*Term) bool { return s.Decide(formulas...).Status == Unsat }

func (s *Solver) check(formulas []*Term, wantModel bool, withCalls func(*Term) Result) Result {
	whole := Pruned(And(formulas...))
	switch bounds := whole.Bounds(); {
	case bounds.Empty():
		return Result{Status: Unsat}
	case bounds.Inhabited() && wantModel:
		return Result{Status: Sat, Model: bounds.guess()}
	case bounds.Inhabited():
		return Result{Status: Sat}
	}
	result := Result{Status: Sat, Model: Model{}}
	settle := func(answer Result) {
		if wantModel {
			maps.Copy(result.Model, answer.Model)
		}
		if answer.Status != Sat {
			result.Status, result.Reason, result.Depth = answer.Status, answer.Reason, answer.Depth
		}
	}
	var open []*Term
	for _, part := range IndependentParts(pinned(whole)) {
		if answer, known := s.withoutZ3(part); !known {
			open = append(open, part)
		} else if settle(answer); answer.Status == Unsat {
			return answer
		}
	}
	for _, part := range open {
		var answer Result
		if part.calls {
			answer = withCalls(part)
		} else {
			answer = s.ask(part, query.decide)
		}
		if settle(answer); answer.Status == Unsat {
			return answer
		}
	}
	if result.Status != Sat {
		result.Model = nil
	}
	return result
}

// pinned puts the constant in place of each map or list that a conjunct equates with one. Lookups
// in it then fold, and the equation is left as a part of its own.
func pinned(whole *Term) *Term {
	if !whole.compound {
		return whole
	}
	var equations, variables, values []*Term
	for _, t := range whole.Conjuncts() {
		if t.isPin() && !has(variables, t.args[0]) {
			equations, variables, values = append(equations, t), append(variables, t.args[0]), append(values, t.args[1])
		}
	}
	if equations == nil {
		return whole
	}
	return And(append(equations, Substitute(variables, values).Apply(whole))...)
}

func (t *Term) isPin() bool {
	return t.op == OpEq && t.args[0].IsVar() && t.args[0].compound && t.args[1].IsConst()
}

// maxEasy is how many easy answers are kept before all are dropped.
const maxEasy = 20_000

// withoutZ3 answers a question that is easy, or that Z3 has been asked before.
func (s *Solver) withoutZ3(formula *Term) (answer Result, known bool) {
	if answer, known = s.easy[formula.id]; known {
		return answer, true
	}
	if answer, known = s.Memo.recall(formula, s.Budget); known {
		return answer, true
	}
	if answer = Presolve(formula); answer.Status == Unknown {
		return answer, false
	}
	if len(s.easy) == maxEasy {
		clear(s.easy)
	}
	s.easy[formula.id] = answer
	return answer, true
}

// IndependentParts splits a conjunction into conjunctions that share no variable, and no opaque function.
func IndependentParts(whole *Term) []*Term {
	conjuncts := whole.Conjuncts()
	if len(conjuncts) < 2 {
		return conjuncts
	}
	if whole.CallsOpaque() {
		return []*Term{whole}
	}
	leader := make([]int, len(conjuncts)) // a union-find forest, rooted at each part's first conjunct
	find := func(i int) int {
		for leader[i] != i {
			leader[i] = leader[leader[i]]
			i = leader[i]
		}
		return i
	}
	firstUse := map[ID]int{}
	for i, conjunct := range conjuncts {
		leader[i] = i
		for _, variable := range conjunct.Vars() {
			if j, used := firstUse[variable.id]; used {
				a, b := find(i), find(j)
				leader[max(a, b)] = min(a, b)
			} else {
				firstUse[variable.id] = i
			}
		}
	}
	groups := make([][]*Term, len(conjuncts))
	for i, conjunct := range conjuncts {
		groups[find(i)] = append(groups[find(i)], conjunct)
	}
	var parts []*Term
	for _, group := range groups {
		if group != nil {
			parts = append(parts, And(group...))
		}
	}
	return parts
}
