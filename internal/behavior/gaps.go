package behavior

import (
	"encoding/binary"
	"slices"
	"unique"
)

// A gap is `...`, or another loop of steps with no rules. A gap never ends, so a state of
// `A -> B -> C …` would hold an alternative for each part that it has passed. But `...; B; ...; R`
// has no run that `...; R` lacks, and neither has `B; ...; R`, so beside that they are dropped.
//
// A part such as F(7) also proposes its values, which the gap may not, unless a where block lists them all.
// Its alternative then stays until a later one waits for a like part. One whose config allows a call that
// the gap's does not stays for good.

func (t *term) isGap() bool {
	return t.op == Repeat && t.min == 0 && t.max == Unbounded &&
		!slices.ContainsFunc(t.kids[0].members(), func(step *term) bool { return step.op != Step || len(step.exprs) > 0 })
}

// chainSide returns the operand that is running a chain while t stays around it, or -1. Two chains side by side
// are left whole: what could be dropped would depend on the way there, and so multiply the states.
func (t *term) chainSide() int {
	switch t.op {
	case Sequence, Within, Bind, Post, Fail, Let:
		if t.kids[0].inChain {
			return 0
		}
	case Sync, Interleave, Share:
		if t.kids[0].inChain != t.kids[1].inChain {
			return slices.IndexFunc(t.kids, func(kid *term) bool { return kid.inChain })
		}
	}
	return -1
}

// findChain reports whether a new term is running a chain: a sequence that has a gap before its end.
func (t *term) findChain() bool {
	return t.chainSide() >= 0 || t.op == Sequence && (t.kids[1].op == Sequence && t.kids[1].inChain || t.kids[0].isGap())
}

// A waiter is a member of a state, and a sequence that it is running.
type waiter struct {
	member, sequence *term
	frame            string  // all that is around the sequence
	tables           []*term // of the machines around it, from the outermost
}

// appendWaiters appends one for each chain that a member is running, as one may be a part of another.
func (e *engine) appendWaiters(waiters []waiter, member *term) []waiter {
	var frame []byte
	var tables []*term
	for t := member; t.inChain; {
		switch t.op {
		case Sequence:
			waiters = append(waiters, waiter{member, t, string(frame), tables})
		case Within:
			tables = append(tables, t.kids[1])
		}
		side := t.chainSide()
		if side < 0 {
			break
		}
		if frame = e.appendContent(frame, &t.form); len(t.kids) == 2 {
			frame = binary.AppendUvarint(frame, uint64(t.kids[1-side].id))
		}
		t = t.kids[side]
	}
	return waiters
}

// dropPassed drops the members of a whole state that a later part of the same chain makes needless.
func (e *engine) dropPassed(state *term) *term {
	if state.op != Choice {
		return state
	}
	var waiters []waiter
	for _, member := range state.kids {
		waiters = e.appendWaiters(waiters, member)
	}
	if len(waiters) < 2 {
		return state
	}
	byFrame := map[string][]waiter{}
	for _, w := range waiters {
		byFrame[w.frame] = append(byFrame[w.frame], w)
	}
	type chain struct {
		frame string
		gap   *term
	}
	seen, dropped := map[chain]bool{}, map[*term]bool{}
	for _, w := range waiters {
		if c := (chain{w.frame, w.sequence.kids[0]}); len(byFrame[c.frame]) > 1 && !seen[c] && c.gap.isGap() {
			seen[c] = true
			e.markPassed(byFrame[c.frame], c.gap, dropped)
		}
	}
	if len(dropped) == 0 {
		return state
	}
	return e.choice(slices.DeleteFunc(slices.Clone(state.kids), func(member *term) bool { return dropped[member] })...)
}

// markPassed adds to the dropped members, among some that differ only in their sequences.
func (e *engine) markPassed(waiters []waiter, gap *term, dropped map[*term]bool) {
	inGap := func(w waiter) bool { return w.sequence.kids[0] == gap }
	ahead := func(w waiter) *link {
		if inGap(w) {
			return e.linkOf(w.sequence.kids[1], gap)
		}
		return e.linkOf(w.sequence, gap)
	}
	waiters = slices.DeleteFunc(slices.Clone(waiters), func(w waiter) bool { return dropped[w.member] || !inGap(w) && ahead(w).next == nil })
	slices.SortStableFunc(waiters, func(a, b waiter) int { return ahead(a).left - ahead(b).left })
	kept := map[*term]bool{}
	// A member in the gap can begin its part at any time. One in the middle of a part only keeps step with others that are.
	awaited, begun := map[unique.Handle[outline]]bool{}, map[unique.Handle[outline]]bool{}
	isPassed := func(w waiter) bool {
		for l, offered := ahead(w), !inGap(w) && begun[ahead(w).outline]; l.left > ahead(waiters[0]).left; l, offered = e.linkOf(l.next.kids[1], gap), false {
			if takes, proposes := e.compare(l, w.tables); !takes || !proposes && !offered && !awaited[l.outline] {
				break
			}
			if kept[l.next] {
				return true
			}
		}
		return false
	}
	for _, w := range waiters {
		switch {
		case isPassed(w):
			dropped[w.member] = true
		case inGap(w):
			kept[w.sequence], awaited[ahead(w).outline] = true, true
		default:
			begun[ahead(w).outline] = true
		}
	}
}
