package behavior

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// A gap is `...`, or another loop of steps with no rules. A gap never ends, so a state of
// `A -> B -> C …` would hold an alternative for each part that it has passed. But `...; B; ...; R`
// has no run that `...; R` lacks, so beside that it is dropped.
//
// A part such as F(7) also proposes its values, which the gap may not. Its alternative stays until
// a later one waits for the same part.

// A link is the start of a sequence `gap; part; gap; …`.
type link struct {
	part  *term // nil if no more gaps follow, or the gap cannot take all its steps
	plain bool  // the part has no rules
	table *term // of the machines in the part, if they have one
	next  *term // the sequence from the second gap
	left  int   // the links from here to the end
}

func (t *term) isGap() bool {
	return t.op == Repeat && t.min == 0 && t.max == Unbounded &&
		!slices.ContainsFunc(t.kids[0].members(), func(step *term) bool { return step.op != Step || len(step.exprs) > 0 })
}

// findGap reports whether a new term is a gap, or is running one in just one of its operands.
func (t *term) findGap() bool {
	switch t.op {
	case Sequence, Within, Bind, Post, Fail:
		return t.kids[0].atGap
	case Sync, Interleave, Share:
		return t.kids[0].atGap != t.kids[1].atGap
	}
	return t.isGap()
}

// linkOf is for a sequence that begins with a gap.
func (e *engine) linkOf(t *term) *link {
	if t.link != nil {
		return t.link
	}
	gap, rest, l := t.kids[0], t.kids[1], &link{plain: true}
	t.link = l
	entered := map[int]bool{}
	var fits func(t *term) bool
	fits = func(t *term) bool {
		switch t.op {
		case Step:
			l.plain = l.plain && len(t.exprs) == 0
			return len(t.free) == 0 && !t.is(binds|volatile) && gap.kids[0].byAction()[t.index] != nil
		case Sequence, Choice, Repeat:
			return !slices.ContainsFunc(t.kids, func(kid *term) bool { return !fits(kid) })
		case Within:
			l.table = cmp.Or(l.table, t.kids[1])
			return l.table == t.kids[1] && fits(t.kids[0])
		case Use:
			again, body := entered[t.index], e.definitions[t.index] // which is nil until it is compiled
			entered[t.index] = true
			return len(t.exprs) == 0 && !t.started && (again || body != nil && fits(body))
		}
		return false
	}
	parts := []*term{e.done}
	for ; rest.op == Sequence && rest.kids[0] != gap && fits(rest.kids[0]); rest = rest.kids[1] {
		parts = append(parts, rest.kids[0])
	}
	if rest.op == Sequence && rest.kids[0] == gap {
		l.part, l.next, l.left = e.make(form{op: Sequence, kids: parts}), rest, e.linkOf(rest).left+1
	}
	return l
}

// A frame is all that is around a sequence that begins with a gap.
type frame struct {
	key   string
	table *term // of the nearest machine, which rules the gap's steps
}

// waiting returns the sequence in t that begins with a gap, or nil.
func (e *engine) waiting(t *term) (sequence *term, around frame) {
	var key []byte
	for t.atGap && t.op != Repeat {
		if t.op == Sequence && t.kids[0].op == Repeat {
			return t, frame{string(binary.AppendUvarint(key, uint64(t.kids[0].id))), around.table}
		}
		if t.op == Within {
			around.table = t.kids[1]
		}
		inner := slices.IndexFunc(t.kids, func(kid *term) bool { return kid.atGap })
		if key = e.appendContent(key, &t.form); len(t.kids) == 2 {
			key = binary.AppendUvarint(key, uint64(t.kids[1-inner].id))
		}
		t = t.kids[inner]
	}
	return nil, frame{}
}

// dropPassed drops the members of a choice that a later part of the same chain makes needless.
func (e *engine) dropPassed(members []*term) []*term {
	type place struct {
		term  *term
		frame frame
	}
	type waiter struct {
		place
		member *term
	}
	var waiters []waiter
	for _, member := range members {
		if sequence, around := e.waiting(member); sequence != nil {
			waiters = append(waiters, waiter{place{sequence, around}, member})
		}
	}
	if len(waiters) < 2 {
		return members
	}
	slices.SortStableFunc(waiters, func(a, b waiter) int { return e.linkOf(a.term).left - e.linkOf(b.term).left })
	kept, awaited, dropped, fewest := map[place]bool{}, map[place]bool{}, map[*term]bool{}, waiters[0].term.link.left
	for _, w := range waiters {
		at := w.place
		for !kept[at] && at.term.link.left > fewest {
			l := at.term.link
			if l.table != nil && l.table != w.frame.table || !l.plain && !awaited[place{l.part, w.frame}] {
				break
			}
			at.term = l.next
		}
		if dropped[w.member] = kept[at]; !kept[at] {
			kept[w.place], awaited[place{w.term.link.part, w.frame}] = true, true
		}
	}
	return slices.DeleteFunc(members, func(member *term) bool { return dropped[member] })
}
