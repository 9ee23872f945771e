package behavior

import (
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
)

// A link is a part of a chain, or what is left of one: all of a sequence until it next comes to a certain gap.
type link struct {
	start *term
	next  *term // the sequence from that gap; nil if there is none, or the gap does not allow every step on the way
	plain bool  // the part proposes no call that the gap does not
	offer *term // the part, and then a dead end
	end   *term // the start of the chain's last link
	left  int   // the links before that one
}

type linkKey struct {
	start, gap *term
	around     surroundings
}

// Surroundings are what is known of the forms around a chain. Any others may be around those.
type surroundings struct {
	table   *term // of the nearest machine; Stop if none is known
	joint   bool  // inside that machine, another behaviour may take the same steps, whose config then comes first for a gap
	crowded bool  // an operand beside it has alternatives of its own, which multiply with the chain's
}

func (s surroundings) enter(frame *term) surroundings {
	switch frame.op {
	case Within:
		s.table, s.joint = frame.kids[1], false
	case Sync:
		s.joint, s.crowded = true, s.crowded || frame.kids[1].atGap || frame.kids[1].gapsAhead != nil
	case Share:
		s.joint, s.crowded = true, true
	case Interleave:
		s.crowded = true
	}
	return s
}

// deadEnd returns a gap that leads nowhere.
func (e *engine) deadEnd(gap *term) *term { return e.then(gap, e.stop) }

func (e *engine) linkOf(t, gap *term, around surroundings) *link {
	key := linkKey{t, gap, around}
	if e.links[key] == nil {
		e.spend(linkCost)
		e.links[key] = e.newLink(t, gap, around)
	}
	return e.links[key]
}

func (e *engine) newLink(t, gap *term, around surroundings) *link {
	last := &link{start: t, end: t}
	if t.gapsAhead == nil {
		return last
	}
	first, rest := t.kids[0], t.kids[1]
	if halves, _ := t.wholeCall(); halves != nil {
		first, rest = e.then(first, rest.kids[0]), rest.kids[1]
	}
	allowed, plain := e.compareWithGap(first, gap, around)
	if !allowed {
		return last
	}
	l := *e.linkOf(rest, gap, around)
	if rest.isWaiting() && rest.kids[0] == gap {
		l.next, l.plain, l.offer, l.left = rest, true, e.deadEnd(gap), l.left+1
	}
	switch l.start, l.plain = t, l.plain && plain; l.next {
	case nil:
		return last
	case e.deadEnd(gap):
		l.offer = t
	default:
		l.offer = e.then(e.renumber(first, nil), l.offer)
	}
	return &l
}

// offerFrom returns a sequence as far as the end of one of its links, and then a dead end.
func (e *engine) offerFrom(t *term, last *link) *term {
	if t == last.start {
		return last.offer
	}
	return e.then(e.renumber(t.kids[0], nil), e.offerFrom(t.kids[1], last))
}

// compareWithGap reports whether a gap allows all that an operand of its sequence does, and whether it proposes all that too.
func (e *engine) compareWithGap(operand, gap *term, around surroundings) (allowed, plain bool) {
	if operand == gap {
		return true, true
	}
	steps, tables, allowed, plain := map[int]bool{}, []*term(nil), len(operand.free) == 0, true
	seen := map[*term]bool{}
	for pending := []*term{operand}; allowed && len(pending) > 0; {
		t := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[t] {
			continue
		}
		seen[t] = true
		kids := t.kids
		switch t.op {
		case Done, Stop, Choice, Repeat, Sync, Interleave, Share, Post, Bind:
		case Step:
			steps[t.index], plain = true, plain && len(t.exprs) == 0
		case Sequence:
			if halves, rests := t.wholeCall(); halves != nil {
				for _, half := range halves {
					steps[half.index] = true
				}
				kids, plain = rests, false
			}
		case Pre:
			allowed = !hasAssignment(t.exprs)
		case Let, Pick:
			plain = false
		case Within:
			kids, tables = kids[:1], append(tables, kids[1])
		case Use:
			kids = e.definitions[t.index : t.index+1]
			allowed = kids[0] != nil // until it is compiled
		default: // it may fail, run a model, or be half of a step whose other half is outside it
			allowed = false
		}
		pending = append(pending, kids...)
	}
	for action := range steps {
		allowed = allowed && gap.kids[0].byAction()[action] != nil
		for _, table := range tables {
			if own, gaps := table.entry(action), around.table.entry(action); own != nil {
				plain = plain && own == gaps && !around.joint
				allowed = allowed && (len(own.block()) == 0 || gaps != nil && e.narrows(own.block(), gaps.block()))
			}
		}
	}
	return allowed, plain
}

// wholeCall splits a sequence that begins with a call, and then surely its return, into those and all that follows them.
func (t *term) wholeCall() (halves, rests []*term) {
	calls, between := t.kids[0].beginnings(Call)
	if calls == nil || between != nil {
		return nil, nil
	}
	returns, rests := t.kids[1].beginnings(Return)
	if returns == nil {
		return nil, nil
	}
	return append(calls, returns...), rests
}

// beginnings splits the first steps off t, if each run plainly begins with one of this form.
func (t *term) beginnings(op Op) (steps, rests []*term) {
	switch t.op {
	case op:
		return []*term{t}, nil
	case Sequence:
		steps, rests = t.kids[0].beginnings(op)
		return steps, append(rests, t.kids[1])
	case Choice:
		for _, member := range t.kids {
			own, after := member.beginnings(op)
			if own == nil {
				return nil, nil
			}
			steps, rests = append(steps, own...), append(rests, after...)
		}
	}
	return steps, rests
}

// narrows reports whether a where block plainly allows no call that another forbids. An empty one may yet give way to any block around it.
func (e *engine) narrows(block, other []*formula.Expr) bool {
	return len(other) > 0 && !slices.ContainsFunc(other, func(rule *formula.Expr) bool {
		return !rule.Steers() && !slices.ContainsFunc(block, func(own *formula.Expr) bool { return e.key(own) == e.key(rule) || holdsForList(rule, own) })
	})
}

// holdsForList reports whether a list gives constants to an argument, and the rule is true of each whatever else is.
func holdsForList(rule, list *formula.Expr) bool {
	if list.Op != formula.In || list.Args[0].Op != formula.Arg {
		return false
	}
	var err error // a fault counts only if the search meets it too
	defer formula.Catch(&err)
	return !slices.ContainsFunc(list.Args[1:], func(item *formula.Expr) bool {
		if item.Op != formula.Const {
			return true
		}
		ofItem := rule.Rewrite(func(part *formula.Expr) *formula.Expr {
			if part.Op == formula.Arg && part.Index == list.Args[0].Index {
				return part.Constant(item.Value)
			}
			return nil
		})
		return ofItem.Has(formula.Arg, formula.Result, formula.State, formula.Ask, formula.Instances, formula.Limit) || !new(formula.Env).Holds(ofItem)
	})
}
