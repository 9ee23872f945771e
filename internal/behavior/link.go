package behavior

import (
	"encoding/binary"
	"slices"
	"unique"

	"github.com/specloom/specloom/internal/behavior/formula"
)

// A link is a part of a chain, or what is left of one: all of a sequence up to the next gap.
type link struct {
	next    *term // the sequence from that gap; nil if there is none, or it cannot take all the part's actions
	left    int   // the links from here to the end
	outline unique.Handle[outline]
	steps   []ruledStep
}

// Parts have the same outline if they differ only in the names of their variables and machines,
// and in what their configs say of other actions.
type outline struct {
	first string
	rest  unique.Handle[outline]
}

// A ruledStep is a step of a part that has rules of its own, or an entry in the config of one of the part's machines.
type ruledStep struct {
	action   int
	hasRules bool
	entry    *term
}

func (e *engine) linkOf(t, gap *term) *link {
	l := e.links[[2]*term{t, gap}]
	if l == nil {
		l = new(e.newLink(t, gap))
		e.links[[2]*term{t, gap}] = l
	}
	return l
}

func (e *engine) newLink(t, gap *term) link {
	if t.op != Sequence || !t.inChain {
		return link{}
	}
	first, rest := t.kids[0], t.kids[1]
	if first == gap {
		return link{next: t, left: e.linkOf(rest, gap).left + 1}
	}
	o := &outliner{engine: e, gap: gap, variables: map[int]int{}, visited: map[[2]*term]int{}}
	// A return past the gap could complete a call that is left open.
	if len(first.free) > 0 || first.is(endsInCall) && !rest.beginsWithReturn() || !o.visit(first, e.stop) {
		return link{}
	}
	e.spend(linkCost + len(o.key))
	l := *e.linkOf(rest, gap)
	l.outline = unique.Make(outline{string(o.key), l.outline})
	for _, step := range o.steps {
		if !slices.Contains(l.steps, step) {
			l.steps = append(slices.Clip(l.steps), step)
		}
	}
	return l
}

// compare says whether a gap under these tables, from the outermost, takes all the calls of a link, and whether it proposes them too.
func (e *engine) compare(l *link, tables []*term) (takes, proposes bool) {
	proposes = true
	for _, step := range l.steps {
		var nearest, ruling *term // the gap's entries: its machine's, and that whose block applies
		for _, table := range tables {
			if nearest = table.entry(step.action); len(nearest.block()) > 0 {
				ruling = nearest
			}
		}
		if len(step.entry.block()) > 0 && ruling != nil && !e.narrows(step.entry, ruling) {
			return false, false
		}
		asTheGap := !step.hasRules && (step.entry == nil || e.nestEntry(step.entry, nearest) == nearest)
		proposes = proposes && (asTheGap || ruling != nil && e.blocksListAll(step.action))
	}
	return true, proposes
}

// An outliner goes through an operand of a sequence, and the machines that it uses.
type outliner struct {
	*engine
	gap       *term
	key       []byte
	steps     []ruledStep
	variables map[int]int
	visited   map[[2]*term]int // under a table
}

// visit reports whether t only takes steps of the gap's actions. It must not fail, nor run or change a model.
func (o *outliner) visit(t, table *term) bool {
	if t.is(runsModel | assigns | binds) {
		return false
	}
	number, again := o.visited[[2]*term{t, table}]
	if o.key = binary.AppendUvarint(o.key, uint64(number)); again {
		return true
	}
	o.visited[[2]*term{t, table}] = len(o.visited) + 1
	f := form{op: t.op, index: t.index, min: t.min, max: t.max, exprs: o.renamed(t.exprs)}
	kids := t.kids
	switch t.op {
	case Step, Call, Return:
		if o.gap.kids[0].entry(t.index) == nil {
			return false
		}
		entry := table.entry(t.index)
		if entry != nil {
			f.max = entry.id
		}
		if entry != nil || len(t.exprs) > 0 {
			o.steps = append(o.steps, ruledStep{t.index, len(t.exprs) > 0, entry})
		}
	case Within:
		kids, table = kids[:1], o.nest(kids[1], table)
	case Use:
		f.index, f.exprs = 0, slices.Concat(f.exprs, o.renamed(o.plan.Definitions[t.index].Params))
		kids = o.definitions[t.index : t.index+1]
	case Done, Stop, Sequence, Choice, Repeat, Interleave, Pre, Post, Pick, Let, Bind:
	default:
		return false
	}
	o.key = binary.AppendUvarint(o.appendContent(o.key, &f), uint64(len(kids)))
	return !slices.ContainsFunc(kids, func(kid *term) bool { return !o.visit(kid, table) })
}

// renamed numbers variables in the order in which they are met.
func (o *outliner) renamed(exprs []*formula.Expr) []*formula.Expr {
	return formula.RewriteAll(exprs, func(e *formula.Expr) *formula.Expr {
		if e.Op != formula.Var {
			return nil
		}
		if o.variables[e.Index] == 0 {
			o.variables[e.Index] = len(o.variables) + 1
			o.key = append(append(o.key, e.Type.Name...), 0)
		}
		return &formula.Expr{Op: formula.Var, Type: e.Type, Index: o.variables[e.Index]}
	})
}
