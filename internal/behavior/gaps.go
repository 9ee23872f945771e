package behavior

import "slices"

// A gap is `...`, or another loop of steps with no rules. A gap never ends, so a state of `A -> B -> C …` would hold
// an alternative for each part that it has passed. But beside `...; R`, the alternative `P; ...; R` accepts no run
// of its own, if the gap allows every step of P. It is dropped, unless P proposes values, as F(7) does, and no
// later part that is alike is waiting. Then it is cut down to its offer, `P; ...; Stop`, which is one term for all such parts.

// findGaps works out what a new term has to do with gaps.
func (t *term) findGaps() {
	const mostAhead = 8
	t.isGap = t.op == Repeat && t.min == 0 && t.max == Unbounded &&
		!slices.ContainsFunc(t.kids[0].members(), func(step *term) bool { return step.op != Step || len(step.exprs) > 0 })
	t.atGap = t.isWaiting() || slices.ContainsFunc(t.running(), func(kid *term) bool { return kid.atGap })
	t.isOffer = slices.ContainsFunc(t.running(), func(kid *term) bool { return kid.isOffer })
	if t.op != Sequence {
		return
	}
	rest := t.kids[1]
	t.isOffer = t.isOffer || rest.isOffer || rest.op == Stop
	if t.gapsAhead = rest.gapsAhead; rest.isWaiting() && !slices.Contains(t.gapsAhead, rest.kids[0]) {
		t.gapsAhead = slices.Concat(rest.kids[:1], t.gapsAhead[:min(len(t.gapsAhead), mostAhead-1)])
	}
}

func (t *term) isWaiting() bool { return t.op == Sequence && t.kids[0].isGap }

// running returns the operands that step while t stays around them.
func (t *term) running() []*term {
	switch t.op {
	case Sequence, Within, Bind, Post, Fail:
		return t.kids[:1]
	case Sync, Interleave, Share:
		return t.kids
	case Let:
		if len(t.exprs) == t.index { // an offer with none of its variables would lose its conditions
			return t.kids
		}
	}
	return nil
}

// replacements say what some members of a choice can give way to, which may be nothing. Each relies
// only on members that are smaller than the one that it replaces, so all can be made at once.
type replacements map[*term][]*term

// forgetPassed returns a smaller choice with the runs of these members, or nil if it finds none.
func (e *engine) forgetPassed(members []*term) *term {
	if !mayPass(members) {
		return nil
	}
	if known, _ := e.find(&form{op: Choice, kids: members}); known != nil { // so it had nothing to forget
		return nil
	}
	found := e.passedIn(members, surroundings{table: e.stop})
	if len(found) == 0 {
		return nil
	}
	var kept []*term
	for _, member := range members {
		if others, replaced := found[member]; replaced {
			kept = append(kept, others...)
		} else {
			kept = append(kept, member)
		}
	}
	return e.choice(kept...)
}

func mayPass(members []*term) bool {
	return len(members) > 1 && slices.ContainsFunc(members, func(member *term) bool { return member.atGap })
}

// passedIn looks at the chains that the members are, and then at those that they run in the same frame.
func (e *engine) passedIn(members []*term, around surroundings) replacements {
	if !mayPass(members) {
		return nil
	}
	found := e.passedParts(members, around)
	for _, g := range e.groupByFrame(members) {
		inside := e.passedIn(g.operands, around.enter(g.frame))
		for i, member := range g.members {
			if others, replaced := inside[g.operands[i]]; replaced {
				found[member] = nil
				for _, other := range others {
					found[member] = append(found[member], e.around(g.frame, other))
				}
			}
		}
	}
	return found
}

// A framed is members that differ only in one running operand. Their frame has Stop for it, as its first.
type framed struct {
	frame             *term
	members, operands []*term
}

// groupByFrame returns the groups in which some operand is at a gap.
func (e *engine) groupByFrame(members []*term) (groups []*framed) {
	byFrame := map[*term]*framed{}
	for _, atGap := range []bool{true, false} {
		for _, member := range members {
			for i, operand := range member.running() {
				if operand.atGap != atGap || !atGap && groups == nil {
					continue
				}
				frame := e.framesOf(member)[i]
				if byFrame[frame] == nil && atGap {
					byFrame[frame] = &framed{frame: frame}
					groups = append(groups, byFrame[frame])
				}
				if g := byFrame[frame]; g != nil {
					g.members, g.operands = append(g.members, member), append(g.operands, operand)
				}
			}
		}
	}
	return groups
}

// framesOf returns a frame for each running operand.
func (e *engine) framesOf(t *term) []*term {
	for i := len(t.frames); i < len(t.running()); i++ {
		f := t.form
		f.kids = slices.Concat([]*term{e.stop}, t.kids[:i], t.kids[i+1:])
		t.frames = append(t.frames, e.intern(f))
	}
	return t.frames
}

// Cutting a member down leaves two, so in a crowded chain it pays only if this many links are left when it starts.
// A shorter one keeps the last part of each kind.
const longChain = 8

// passedParts finds the members that lead to a waiting one, over parts that its gap allows.
func (e *engine) passedParts(members []*term, around surroundings) replacements {
	type kind struct{ gap, end, offer *term } // of link; one with no offer stands for all in the chain
	found, present := replacements{}, map[*term]bool{}
	fewest := map[kind]int{} // links left to any member that waits at such a link
	for _, member := range members {
		if present[member] = true; member.isWaiting() {
			l := e.linkOf(member, member.kids[0], around)
			for _, offer := range []*term{nil, l.offer} {
				if least, known := fewest[kind{member.kids[0], l.end, offer}]; !known || l.left < least {
					fewest[kind{member.kids[0], l.end, offer}] = l.left
				}
			}
		}
	}
	for _, member := range members {
		for _, gap := range member.gapsAhead {
			l := e.linkOf(member, gap, around)
			least, waits := fewest[kind{gap, l.end, nil}]
			// An offer has no model, which an assignment beside it would need.
			mayCut := !member.is(runsModel) && (!around.crowded || l.left >= longChain || present[e.deadEnd(gap)])
			var needed *link // the last on the way whose offer no other member makes
			for ; waits && l.left > least; l = e.linkOf(l.next, gap, around) {
				if !l.plain && (l.offer == member || !present[l.offer]) {
					if later, alike := fewest[kind{gap, l.end, l.offer}]; !alike || later >= l.left {
						needed = l
					}
				}
				if !present[l.next] {
					continue
				}
				if needed == nil {
					found[member] = nil
				} else if mayCut && needed.next != e.deadEnd(gap) {
					found[member] = []*term{e.offerFrom(member, needed), e.deadEnd(gap)}
				}
				break
			}
		}
	}
	return found
}
