package behavior

import (
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
)

func (e *engine) frontOf(t *term) *front {
	if t.front != nil {
		return t.front
	}
	if t.busy {
		formula.Fail(e.plan.Place, "put the `return` beside its `call`", "a `call` is followed by its own machine, which may begin with a `return`")
	}
	t.busy = true
	defer func() { t.busy = false }()
	if t.unfolds() {
		t.front = e.frontOf(e.open(t))
		return t.front
	}
	f := e.newFront(t)
	f.dropRepeats()
	e.spend(moveCost * (len(f.moves) + 1))
	t.front = f
	return f
}

func (e *engine) newFront(t *term) *front {
	f := &front{}
	switch t.op {
	case Stop:
	case Done:
		f.addAccept(nil)
	case Step, Call, Return:
		f.moves = []move{{action: t.index, part: t.op, rules: t.exprs, next: e.done}}
	case at, hole:
		return e.leafFront(t)
	case Choice, either:
		return e.choiceFront(t)
	case Sequence:
		return e.sequenceFront(t.kids[0], t.kids[1])
	case Repeat:
		return e.repeatFront(t)
	case Sync, Interleave, Share:
		return e.parallelFront(t)
	case Pre:
		return e.preFront(t)
	case Let:
		return e.letFront(t)
	default:
		return e.wrappedFront(t)
	}
	return f
}

func (e *engine) choiceFront(t *term) *front {
	count := 0
	for _, kid := range t.kids {
		count += len(e.frontOf(kid).moves)
	}
	e.spend(passingMoveCost * count)
	f := &front{moves: make([]move, 0, count)}
	for _, kid := range t.kids {
		f.include(e.frontOf(kid), nil, nil)
	}
	return f
}

func (e *engine) leafFront(leaf *term) *front {
	f := &front{accepts: []clause{{{leaf: leaf}}}, live: []item{{term: leaf}}}
	m := move{part: Step, takers: []*term{leaf}, next: e.intern(form{op: after, kids: []*term{leaf}})}
	if leaf.is(runsModel) {
		m.reads = leaf
	}
	if leaf.part.graph != nil {
		m.rank = ofModel // its steps were chosen when it was built
	}
	for m.action = range leaf.part.Signature().Actions {
		f.moves = append(f.moves, m)
	}
	return f
}

func (e *engine) sequenceFront(first, rest *term) *front {
	head, f := e.frontOf(first), &front{}
	f.addItems(head, nil, nil)
	for _, m := range head.moves {
		if m.part == Call && m.next == e.done && e.mayBeginWithReturn(rest, map[*term]bool{}) {
			f.moves = append(f.moves, e.completions(m, rest)...)
			continue
		}
		m.next = e.then(m.next, rest)
		f.moves = append(f.moves, m)
	}
	for _, when := range head.accepts {
		following := e.frontOf(rest)
		e.spend(passingMoveCost*len(following.moves) + comparisonCost*len(following.accepts)*len(f.accepts))
		f.include(following, when, head.firstLeaf())
	}
	return f
}

func (e *engine) mayBeginWithReturn(t *term, seen map[*term]bool) bool {
	kids := t.kids
	switch {
	case seen[t] || t.op == Build:
		return false
	case t.op == Use:
		kids = e.definitions[t.index : t.index+1]
	case t.op == Sequence && (kids[0].op == Step || kids[0].op == Call):
		kids = nil
	}
	seen[t] = true
	return t.op == Return || slices.ContainsFunc(kids, func(kid *term) bool { return e.mayBeginWithReturn(kid, seen) })
}

// completions joins a call with each return that follows it. Where something else follows, the
// call is a whole step.
func (e *engine) completions(call move, rest *term) (moves []move) {
	following := e.frontOf(rest)
	goesOn := len(following.accepts) > 0
	for _, m := range following.moves {
		switch {
		case m.part != Return:
			goesOn = true
		case m.action == call.action:
			joined := together(call, m)
			joined.part, joined.next = Step, m.next
			moves = append(moves, joined)
		}
	}
	if call.next = rest; slices.ContainsFunc(following.moves, func(m move) bool { return m.part == Return }) {
		call.next = e.intern(form{op: unreturned, kids: []*term{rest}})
	}
	if goesOn || call.next == rest {
		moves = append(moves, call)
	}
	return moves
}

func (e *engine) repeatFront(t *term) *front {
	body, f := e.frontOf(t.kids[0]), &front{}
	f.addItems(body, nil, nil)
	if f.accepts = body.accepts; t.min == 0 {
		f.accepts = []clause{nil}
	}
	goOn := func(least int, when clause) {
		remaining := t.form
		if remaining.min = least; t.max != Unbounded {
			remaining.max--
		}
		rest := e.make(remaining)
		for _, m := range body.moves {
			m.next = e.then(m.next, rest)
			f.moves = append(f.moves, m.under(when))
		}
	}
	if !body.alwaysAccepts() || t.min <= 1 {
		goOn(max(t.min-1, 0), nil)
	}
	if t.min > 1 { // where the body accepts, the rounds that are still owed can be empty
		for _, when := range body.accepts {
			goOn(0, when)
		}
	}
	return f
}

func (e *engine) preFront(t *term) *front {
	inner, f := e.frontOf(t.kids[0]), &front{}
	if !hasAssignment(t.exprs) {
		f.include(inner, guards(t.exprs, nil), nil)
		return f
	}
	// What follows an assignment is judged only once the assignment is made, which is at the first step.
	first := slices.IndexFunc(t.exprs, func(statement *formula.Expr) bool { return statement.Op == formula.Assign })
	f.include(&front{accepts: inner.accepts, fails: inner.fails}, guards(t.exprs[:first], nil), nil)
	for _, m := range inner.moves {
		m.effects = slices.Concat(t.exprs, m.effects)
		f.moves = append(f.moves, m)
	}
	return f
}

// wrappedFront is for the forms that stay around their first operand as it steps.
func (e *engine) wrappedFront(t *term) *front {
	inner, f := e.frontOf(t.kids[0]), &front{}
	f.addItems(inner, nil, nil)
	var table map[int][]*term
	if len(t.kids) > 1 {
		table = t.kids[1].byAction()
		for i := range f.live {
			f.live[i].tables = append(slices.Clip(f.live[i].tables), t.kids[1])
		}
	}
	for _, when := range inner.accepts {
		switch t.op {
		case Post:
			when = when.and(guards(t.exprs, inner.firstLeaf()))
		case Fail:
			f.fails = append(f.fails, item{term: t, when: when})
		}
		f.addAccept(when)
	}
	for _, m := range inner.moves {
		if t.op != unreturned {
			m.next = e.around(t, m.next)
		}
		steps := table[m.action]
		if steps == nil && t.op != restrict && (t.op != unreturned || m.part != Return) {
			f.moves = append(f.moves, m)
		}
		for _, step := range steps {
			f.moves = append(f.moves, m.ruledBy(step, t.op))
		}
	}
	return f
}

// byAction returns the steps of a table.
func (t *term) byAction() map[int][]*term {
	if t.steps == nil {
		t.steps = map[int][]*term{}
		for _, step := range t.members() {
			t.steps[step.index] = append(t.steps[step.index], step)
		}
	}
	return t.steps
}

// entry returns the step that a context's table has for an action, or nil.
func (t *term) entry(action int) *term {
	if steps := t.byAction()[action]; steps != nil {
		return steps[0]
	}
	return nil
}

func (t *term) defaults() []*formula.Expr { return t.exprs[:t.min] }

func (t *term) block() []*formula.Expr { return t.exprs[t.min:] }

// ruledBy returns the move under a step of the table of a Bind, a Within or a restrict.
func (m move) ruledBy(step *term, op Op) move {
	if op == Bind {
		m.rules = slices.Concat(m.rules, step.exprs)
		return m
	}
	m.rules = slices.Concat(m.rules, step.defaults())
	if m.rank == 0 && len(step.block()) > 0 {
		if m.block, m.rank = step.block(), ofContext; op == restrict {
			m.rank = ofModel
		}
	}
	return m
}
