package smt

import (
	"encoding/hex"
	"fmt"
	"slices"
)

// Z3 never sees a definition. It sees each call as an unknown, and equations that unfold some of the calls,
// as in Suter, Köksal and Kuncak, "Satisfiability modulo recursive programs" (2011). If the formula cannot hold
// even so, that is a proof, provided that the functions terminate: the equations of one that does not can
// contradict each other. A model counts only if it reaches no call that is still folded, and survives evaluation.

const (
	proofDepth     = 4  // where the search for a model pauses, to try lemmas and induction
	callsPerDepth  = 12 // times Budget.Depth is the most calls that are unfolded
	unrollingShare = 3  // one question of many gets this fraction of the budget
)

// An unrolling is the calls that a formula leads to, some of them unfolded.
type unrolling struct {
	calls     []*Term
	seen      map[ID]bool
	equations []*Term
	unfolded  int           // the first calls
	inner     map[ID][]step // of those
	reached   map[ID]*Term  // when evaluating the formula makes each call
	frontier  []*Term       // the calls that it makes at the present depth
	depth     int
}

func newUnrolling(formula *Term) *unrolling {
	u := &unrolling{seen: map[ID]bool{}, inner: map[ID][]step{}, reached: map[ID]*Term{}}
	u.frontier = u.note(formula)
	for _, call := range u.frontier {
		u.reached[call.id] = True
	}
	return u
}

// note returns the calls in a term that can be unfolded, and remembers them.
func (u *unrolling) note(t *Term) []*Term {
	calls := slices.DeleteFunc(callsIn(t), func(call *Term) bool { return call.fn.body == nil })
	for _, call := range calls {
		if !u.seen[call.id] {
			u.seen[call.id], u.calls = true, append(u.calls, call)
		}
	}
	return calls
}

// deepen unfolds all the calls that are known, unless they are more than the limit.
func (u *unrolling) deepen(limit int) bool {
	if len(u.calls) > limit {
		return false
	}
	known := u.calls[u.unfolded:]
	u.unfolded, u.depth = len(u.calls), u.depth+1
	for _, call := range known {
		body, steps := unfold(call)
		u.equations = append(u.equations, Eq(call, body))
		u.inner[call.id] = u.stepsIn(body, steps)
	}
	reached, frontier := map[ID]*Term{}, []*Term(nil)
	for _, call := range u.frontier {
		for _, next := range u.inner[call.id] {
			when := And(u.reached[call.id], next.guard)
			if other := reached[next.call.id]; other != nil {
				when = Or(when, other)
			} else {
				frontier = append(frontier, next.call)
			}
			reached[next.call.id] = when
		}
	}
	u.reached, u.frontier = reached, frontier
	return true
}

// stepsIn returns a step for each call in a body. One outside all sites counts as always made.
func (u *unrolling) stepsIn(body *Term, sites []step) (steps []step) {
	for _, call := range u.note(body) {
		var guards []*Term
		for _, site := range sites {
			if has(callsIn(site.call), call) {
				guards = append(guards, site.guard)
			}
		}
		if guards == nil {
			guards = []*Term{True}
		}
		steps = append(steps, step{Or(guards...), call})
	}
	return steps
}

// shallow returns the formula that evaluation goes no deeper than what is unfolded.
func (u *unrolling) shallow() *Term {
	var deeper []*Term
	for _, call := range u.frontier {
		deeper = append(deeper, u.reached[call.id])
	}
	return Not(Or(deeper...))
}

// A Search widens or narrows the work on a formula that has calls.
type Search struct {
	Assumed []Lemma // taken on trust
	Depth   int     // of the recursion in a model, in place of the budget's
	direct  bool    // no induction is tried
}

// CheckWith is Check, for one formula.
func (s *Solver) CheckWith(formula *Term, search Search) Result {
	if !formula.calls && search.Assumed == nil {
		return s.Check(formula)
	}
	if search.Depth == 0 {
		search.Depth = s.Budget.Depth
	}
	endless, lemmas := s.endless(formula), slices.Concat(s.lemmasFor(formula), search.Assumed)
	key := question(fmt.Sprint("unrolled ", search.Depth, search.direct, endless == nil), formula, lemmas)
	if answer, known := s.Memo.recall(key, s.Budget); known {
		return answer
	}
	faults := len(s.strikes)
	answer := s.unroll(formula, lemmas, search, endless == nil)
	if answer.Status != Sat && endless != nil {
		answer = Result{Reason: fmt.Sprintf("no example was found, and no proof can rest on `%s`, which is not shown to terminate", endless.Name)}
	}
	if s.err == nil && faults == len(s.strikes) && faults < maxStrikes {
		s.Memo.remember(key, answer, s.Budget)
	}
	return answer
}

// question returns the term under which the memo keeps an answer that is not simply Z3's on the formula.
func question(kind string, formula *Term, lemmas []Lemma) *Term {
	text := []byte(kind)
	for _, lemma := range lemmas {
		id := lemma.id()
		text = hex.AppendEncode(append(text, ' '), id[:])
	}
	return node(opQuestion, BoolSort, String(string(text)), formula)
}

func (s *Solver) unroll(formula *Term, lemmas []Lemma, search Search, total bool) Result {
	maxDepth := search.Depth
	u, open, untried := newUnrolling(formula), Result{Reason: "it makes too many recursive calls for the solver"}, total
	proved := func() bool {
		try := untried
		untried = false
		return try && (s.contradicts(formula, lemmas) || !search.direct && s.inducts(formula, lemmas))
	}
	for u.depth < maxDepth {
		before := u.depth
		for u.depth < min(max(1, 2*before), maxDepth) {
			if !u.deepen(callsPerDepth * max(maxDepth, s.Budget.Depth)) {
				break
			}
		}
		if u.depth == before {
			break
		}
		known := And(formula, And(u.equations...))
		answer := s.abstractly(And(known, u.shallow()), nil)
		if answer.Status == Sat && answer.Model.satisfies(formula) {
			return answer
		}
		if answer.Status == Sat {
			open = Result{Reason: unevaluated(formula)}
			break
		}
		if answer.Status == Unknown {
			open.Reason = answer.Reason
			break
		}
		open.Depth = u.depth
		if total && (len(u.frontier) == 0 || s.abstractly(And(known, s.signs(u.calls)), nil).Status == Unsat) || u.depth >= proofDepth && proved() {
			return Result{Status: Unsat}
		}
	}
	if proved() {
		return Result{Status: Unsat}
	}
	if open.Depth > 0 {
		open.Reason = fmt.Sprintf("there is no example whose recursion is up to %d deep, but no proof was found", open.Depth)
	}
	return open
}

func unevaluated(formula *Term) string {
	for _, f := range Functions(formula) {
		if f.body == nil {
			return fmt.Sprintf("it depends on what the opaque `%s` returns, so no example can be replayed", f.Name)
		}
	}
	return "the solver's example is too large to evaluate"
}

// abstractly decides a formula in which calls are unknowns. A model is not checked, and with lemmas there is none.
func (s *Solver) abstractly(formula *Term, lemmas []Lemma) Result {
	if formula.Bounds().Empty() {
		return Result{Status: Unsat}
	}
	key := question("abstract", formula, lemmas)
	if answer, known := s.Memo.recall(key, s.Budget); known {
		return answer
	}
	return s.ask(key, func(q query) (Result, error) {
		q.formula, q.lemmas, q.steps, q.abstract = formula, lemmas, q.steps/unrollingShare, true
		return q.decide()
	})
}
