package behavior

import (
	"cmp"
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
)

func (e *engine) parallelFront(t *term) *front {
	left, right, f := e.frontOf(t.kids[0]), e.frontOf(t.kids[1]), &front{}
	f.addItems(left, nil, right.firstLeaf())
	f.addItems(right, nil, left.firstLeaf())
	for _, a := range left.accepts {
		for _, b := range right.accepts {
			e.spend(comparisonCost * len(f.accepts))
			f.addAccept(a.beside(right.firstLeaf()).and(b.beside(left.firstLeaf())))
		}
	}
	for side, own := range t.kids {
		for _, m := range e.frontOf(own).moves {
			f.moves = e.appendParallel(f.moves, t, side, m)
		}
	}
	return f
}

// appendParallel appends the moves of t that begin with a move of one side. A pair of moves begins
// with the one that changes the other's model, or else with the left.
func (e *engine) appendParallel(moves []move, t *term, side int, m move) []move {
	own, other := t.kids[side], t.kids[1-side]
	changes := m.effects != nil && other.is(runsModel)
	if changes {
		if other, m.effects = e.apply(m.effects, other), nil; other == e.stop {
			return moves
		}
	}
	partner := e.frontOf(other)
	if t.op == Interleave || t.op == Share && !slices.Contains(t.actions, m.action) {
		m.part, m.next = Step, e.around(t, m.next, other)
		return append(moves, m.beside(partner.firstLeaf()))
	}
	if side == 1 && !changes {
		return moves
	}
	for _, n := range partner.movesOf(m.action) {
		e.spend(moveCost)
		if n.effects != nil && own.is(runsModel) && (side == 1 || !changes) {
			continue
		}
		m, n := m.beside(cmp.Or(n.reads, partner.firstLeaf())), n.beside(cmp.Or(m.reads, e.frontOf(own).firstLeaf()))
		if m.reads != n.reads && m.reads != nil && n.reads != nil {
			m, n = e.tiedToCopy(m), e.tiedToCopy(n)
		}
		both := together(m, n)
		both.part, both.next = Step, e.around(t, m.next, e.asCopy(n, m.takers))
		moves = append(moves, both)
		// The first default for a parameter counts. Neither side comes first, unless it alone runs a model, so both propose.
		if (m.takers == nil) == (n.takers == nil) && e.defaultsDiffer(m.rules, n.rules) {
			both.rules = slices.Concat(n.rules, m.rules)
			moves = append(moves, both)
		}
	}
	return moves
}

// defaultsDiffer reports whether two lists of rules prefer different values for one parameter.
func (e *engine) defaultsDiffer(a, b []*formula.Expr) bool {
	return slices.ContainsFunc(a, func(rule *formula.Expr) bool {
		if rule.Op != formula.Prefer {
			return false
		}
		sameSubject := func(other *formula.Expr) bool {
			return other.Op == formula.Prefer && e.key(other.Args[0].Args[0]) == e.key(rule.Args[0].Args[0])
		}
		theirs := slices.IndexFunc(b, sameSubject)
		return theirs >= 0 && e.key(b[theirs]) != e.key(a[slices.IndexFunc(a, sameSubject)])
	})
}

// asCopy returns what a move leaves, when a move beside it has these takers. Copies of a model that
// are in the same state are one leaf, but each makes its own choices.
func (e *engine) asCopy(m move, takers []*term) *term {
	if !slices.ContainsFunc(m.takers, func(leaf *term) bool { return slices.Contains(takers, leaf) }) {
		return m.next
	}
	return e.mapLeaves(m.next, func(leaf *term) *term {
		if leaf.op == after && slices.Contains(takers, leaf.kids[0]) {
			return e.intern(form{op: afterCopy, kids: leaf.kids})
		}
		return leaf
	})
}

// tiedToCopy returns a move whose formulas name the leaf that they read, so that it can join one that reads another.
func (e *engine) tiedToCopy(m move) move {
	name := "@" + leafKey(m.reads)
	e.copies.Store(name, m.reads)
	var tie func(*formula.Expr) *formula.Expr
	tie = func(expr *formula.Expr) *formula.Expr {
		if expr.Op != formula.State && expr.Op != formula.Ask || expr.Value.Text != "" {
			return nil
		}
		tied := *expr
		tied.Value.Text, tied.Args = name, formula.RewriteAll(expr.Args, tie)
		return &tied
	}
	m.rules, m.block = formula.RewriteAll(m.rules, tie), formula.RewriteAll(m.block, tie)
	m.next = e.rewrite(m.next, func(t *term) bool { return t.is(volatile) }, nil, func(expr *formula.Expr) *formula.Expr {
		if expr.Op != formula.Now {
			return nil
		}
		return expr.Rewrite(tie)
	})
	return m
}

// together returns a move that needs all that two moves need.
func together(a, b move) move {
	if a.takers == nil && b.takers != nil {
		a, b = b, a // the defaults of the model's config come first
	}
	a.rules, a.effects, a.when = slices.Concat(a.rules, b.rules), slices.Concat(a.effects, b.effects), a.when.and(b.when)
	if a.reads = cmp.Or(a.reads, b.reads); a.rank == b.rank {
		a.block = slices.Concat(a.block, b.block)
	} else if a.rank < b.rank {
		a.block, a.rank = b.block, b.rank
	}
	for _, leaf := range b.takers {
		switch {
		case slices.Contains(a.takers, leaf):
		case leaf.part.graph != nil: // a graph has all its calls ready, so it proposes them
			a.takers = append([]*term{leaf}, a.takers...)
		default:
			a.takers = append(slices.Clip(a.takers), leaf)
		}
	}
	return a
}
