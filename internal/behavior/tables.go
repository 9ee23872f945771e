package behavior

import (
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/behavior/params"
)

// An entry is the step that the table of a context has for an action, or nil.
func (t *term) entry(action int) *term {
	if steps := t.byAction()[action]; steps != nil {
		return steps[0]
	}
	return nil
}

func (t *term) defaults() []*formula.Expr { return t.exprs[:t.min] }

func (t *term) block() []*formula.Expr {
	if t == nil {
		return nil
	}
	return t.exprs[t.min:]
}

// nest returns one table that rules a step as the table of a context does inside that of another.
func (e *engine) nest(inner, outer *term) *term {
	pair := [2]*term{inner, outer}
	if e.nested[pair] == nil {
		entries := slices.DeleteFunc(slices.Clone(outer.members()), func(entry *term) bool { return inner.entry(entry.index) != nil })
		for _, entry := range inner.members() {
			entries = append(entries, e.nestEntry(entry, outer.entry(entry.index)))
		}
		e.spend(passingMoveCost * len(entries))
		e.nested[pair] = e.choice(entries...)
	}
	return e.nested[pair]
}

// inForce joins two lists of rules, but for those that earlier ones make needless.
func (e *engine) inForce(first, second []*formula.Expr) []*formula.Expr {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(first, second), func(rule *formula.Expr) bool {
		key := e.key(rule)
		if rule.Op == formula.Prefer { // of which the first for each subject counts
			key = "prefer " + e.key(rule.Args[0].Args[0])
		}
		known := seen[key]
		seen[key] = true
		return known
	})
}

func (e *engine) nestEntry(inner, outer *term) *term {
	if outer == nil || outer == inner {
		return inner
	}
	defaults := e.inForce(inner.defaults(), outer.defaults())
	block := inner.block()
	if len(block) == 0 {
		block = outer.block()
	}
	return e.intern(form{op: Step, index: inner.index, min: len(defaults), exprs: append(defaults, block...)})
}

// narrows reports whether it is plain that one entry's block allows no call that the other's does not.
func (e *engine) narrows(own, other *term) bool {
	pair := [2]*term{own, other}
	narrows, known := e.narrower[pair]
	if !known {
		given := formula.Test(formula.And, own.block()...).Conjuncts(nil)
		narrows = !slices.ContainsFunc(formula.Test(formula.And, other.block()...).Conjuncts(nil), func(rule *formula.Expr) bool {
			return !rule.Steers() && !slices.ContainsFunc(given, func(g *formula.Expr) bool { return e.key(g) == e.key(rule) || params.ListImplies(g, rule) })
		})
		e.narrower[pair] = narrows
	}
	return narrows
}

// blocksListAll reports whether, wherever a where block rules an action, every call that matches is proposed.
func (e *engine) blocksListAll(action int) bool {
	if e.selective == nil {
		e.selective = make([]bool, len(e.signature.Actions))
		e.findSelective(e.plan.Root, false)
		for _, d := range e.plan.Definitions {
			e.findSelective(d.Body, false)
		}
	}
	return !e.selective[action]
}

func (e *engine) findSelective(n *Node, inTable bool) {
	for i, kid := range n.Kids {
		e.findSelective(kid, inTable || n.Op == Model || n.Op == Within && i == 1)
	}
	if n.Op == Step || n.Op == Call || n.Op == Return {
		e.selective[n.Index] = e.selective[n.Index] || slices.ContainsFunc(n.Exprs, params.Selects) ||
			inTable && len(n.Exprs) > n.Min && !params.ListsAll(e.signature.Actions[n.Index].Params, n.Exprs[n.Min:])
	}
}
