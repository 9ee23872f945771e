package behavior

import (
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
)

// make returns the term of a form, simplified by the laws of the operators. Those of Choice are
// what keeps the number of terms of a regular behaviour finite.
func (e *engine) make(f form) *term {
	var simpler *term
	switch f.op {
	case Sequence:
		simpler = f.kids[len(f.kids)-1]
		for _, kid := range slices.Backward(f.kids[:len(f.kids)-1]) {
			simpler = e.then(kid, simpler)
		}
	case Permute:
		simpler = e.choice(e.then(f.kids[0], f.kids[1]), e.then(f.kids[1], f.kids[0]))
	case Choice, either:
		simpler = e.simplifyChoice(&f)
	case Repeat:
		simpler = e.simplifyRepeat(&f)
	case Sync, Interleave, Share:
		simpler = e.simplifyParallel(&f)
	case Pre, Post:
		simpler = e.simplifyConstraint(&f)
	case Let:
		if !slices.ContainsFunc(f.kids[0].free, f.declares) {
			simpler = f.kids[0]
		}
	case Fail:
		if kid := f.kids[0]; kid == e.stop || kid.op == Fail && kid.place == f.place {
			simpler = kid
		}
	case Bind, Within:
		simpler = e.simplifyTable(&f)
	}
	if simpler != nil {
		return simpler
	}
	return e.intern(f)
}

// around returns a term like t, with other operands first.
func (e *engine) around(t *term, kids ...*term) *term {
	f := t.form
	f.kids = slices.Concat(kids, t.kids[len(kids):])
	return e.make(f)
}

func (e *engine) choice(kids ...*term) *term { return e.make(form{op: Choice, kids: kids}) }

func (e *engine) then(first, rest *term) *term {
	switch {
	case first == e.done:
		return rest
	case first == e.stop || rest == e.done:
		return first
	case first.op == Sequence:
		return e.then(first.kids[0], e.then(first.kids[1], rest))
	}
	return e.intern(form{op: Sequence, kids: []*term{first, rest}})
}

func isConstant(e *formula.Expr, truth bool) bool {
	return e.Op == formula.Const && e.Value == formula.Bool(truth)
}

func (e *engine) simplifyChoice(f *form) *term {
	var members []*term
	for _, kid := range f.kids {
		if kid.op == f.op {
			members = append(members, kid.kids...)
		} else if kid != e.stop {
			members = append(members, kid)
		}
	}
	if f.op == Choice {
		slices.SortFunc(members, byHash)
		members = slices.Compact(members)
		if smaller := e.forgetPassed(members); smaller != nil {
			return smaller
		}
	}
	switch f.kids = slices.Compact(members); len(f.kids) {
	case 0:
		return e.stop
	case 1:
		return f.kids[0]
	}
	return nil
}

func (e *engine) simplifyRepeat(f *form) *term {
	switch body := f.kids[0]; {
	case f.max == 0 || body == e.done:
		return e.done
	case f.min == 1 && f.max == 1, body.op == Repeat && body.min == 0 && body.max == Unbounded:
		return body
	}
	return nil
}

// simplifyParallel leaves two equal offers under their `||`, where the chain on each side looks for them.
func (e *engine) simplifyParallel(f *form) *term {
	f.kids = slices.SortedFunc(slices.Values(f.kids), byHash)
	for i, kid := range f.kids {
		other := f.kids[1-i]
		switch {
		case f.op == Interleave && kid == e.done:
			return other
		case kid == other && (kid == e.done || f.op == Sync && !kid.is(assigns) && !kid.isOffer):
			return kid
		case f.op == Sync && kid.op == Choice && kid.is(hasLeaf):
			return e.distribute(*f, i)
		}
	}
	return nil
}

// distribute moves a form into a choice between states of the model, so that its constraints read
// one state each.
func (e *engine) distribute(f form, operand int) *term {
	var members []*term
	for _, member := range f.kids[operand].kids {
		f.kids = slices.Clone(f.kids)
		f.kids[operand] = member
		members = append(members, e.make(f))
	}
	return e.choice(members...)
}

func (e *engine) simplifyConstraint(f *form) *term {
	f.exprs = slices.DeleteFunc(slices.Clone(f.exprs), func(condition *formula.Expr) bool { return isConstant(condition, true) })
	switch kid := f.kids[0]; {
	case len(f.exprs) == 0 && f.started:
		return e.startAt(kid, f.text)
	case len(f.exprs) == 0 || kid == e.stop:
		return kid
	case f.op == Pre && isConstant(f.exprs[0], false):
		return e.stop
	case f.op == Post && kid.op == Choice && kid.is(hasLeaf):
		return e.distribute(*f, 0)
	}
	return nil
}

// simplifyTable drops a table that is already in force, so that recursion does not pile them up.
func (e *engine) simplifyTable(f *form) *term {
	body := f.kids[0]
	if body == e.done || body == e.stop || f.op == Within && f.kids[1] == e.stop {
		return body
	}
	// A call keeps its own table, since a return under another may complete it.
	if body.op == Sequence && body.kids[0].op == f.op && body.kids[0].kids[1] == f.kids[1] && (f.op != Within || !body.kids[0].is(hasCall)) {
		return e.make(form{op: f.op, kids: []*term{e.then(body.kids[0].kids[0], body.kids[1]), f.kids[1]}})
	}
	if f.op == Within && body.op == Within && !body.is(runsModel) && e.hides(body.kids[1], f.kids[1]) {
		return body
	}
	for inner := body; inner.op == Bind || inner.op == Within; inner = inner.kids[0] {
		if inner.op == f.op && inner.kids[1] == f.kids[1] {
			return body
		}
	}
	return nil
}

// hides reports whether a table leaves one around it nothing to add: it has the same defaults, and where blocks of its own.
func (e *engine) hides(inner, outer *term) bool {
	return !slices.ContainsFunc(outer.members(), func(step *term) bool {
		own := inner.entry(step.index)
		return own == nil || len(own.block()) == 0 && len(step.block()) > 0 ||
			!slices.EqualFunc(own.defaults(), step.defaults(), func(a, b *formula.Expr) bool { return e.key(a) == e.key(b) })
	})
}
