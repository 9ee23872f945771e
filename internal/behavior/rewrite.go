package behavior

import (
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
)

// rewrite replaces, from the top down, each part of t for which replace returns a term. It goes
// only into those that replace leaves alone and that enter accepts, and changes their formulas too.
func (e *engine) rewrite(t *term, enter func(*term) bool, replace func(*term) *term, change func(*formula.Expr) *formula.Expr) *term {
	rewritten := map[*term]*term{}
	var visit func(t *term) *term
	visit = func(t *term) *term {
		if !enter(t) {
			return t
		}
		result := rewritten[t]
		if result == nil && replace != nil {
			result = replace(t)
		}
		if result == nil {
			f := t.form
			if f.kids = make([]*term, len(t.kids)); change != nil {
				f.exprs = formula.RewriteAll(t.exprs, change)
			}
			for i, kid := range t.kids {
				f.kids[i] = visit(kid)
			}
			result = e.make(f)
		}
		rewritten[t] = result
		return result
	}
	return visit(t)
}

// mapLeaves replaces each leaf of t.
func (e *engine) mapLeaves(t *term, replace func(leaf *term) *term) *term {
	return e.rewrite(t, func(t *term) bool { return t.is(hasLeaf) }, func(t *term) *term {
		if t.isLeaf() {
			return replace(t)
		}
		return nil
	}, nil)
}

// substitute puts a value in place of a variable.
func (e *engine) substitute(t *term, variable int, value *formula.Expr) *term {
	return e.rewrite(t, func(t *term) bool { return slices.Contains(t.free, variable) }, func(t *term) *term {
		if t.op == Let || t.op == Pick {
			value.Walk(func(part *formula.Expr) {
				if part.Op == formula.Var && t.declares(part.Index) {
					formula.Fail(part.Place, "let a step give it a value first", "`%s` is passed to its own machine before it has a value", part.Name)
				}
			})
		}
		return nil
	}, replacing(variable, value))
}

// renumber numbers the variables of the lets in t by their depth, so that terms which differ only in
// their names become one. The scope is the variables that are declared around t, from the innermost.
func (e *engine) renumber(t *term, scope []*formula.Expr) *term {
	const first = 1 << 30 // above those of any plan
	numbering := func(scope []*formula.Expr) func(*formula.Expr) *formula.Expr {
		return func(expr *formula.Expr) *formula.Expr {
			if expr.Op != formula.Var {
				return nil
			}
			variable := *expr
			variable.Index = first + len(scope) - slices.IndexFunc(scope, func(declared *formula.Expr) bool { return declared.Index == expr.Index })
			return &variable
		}
	}
	return e.rewrite(t, func(t *term) bool { return len(t.kids)+len(t.free) > 0 }, func(t *term) *term {
		if t.op != Let && t.op != Pick {
			return nil
		}
		f, inner := t.form, t.exprs[:t.index]
		if len(t.free) > 0 {
			inner = slices.Concat(inner, scope)
		}
		f.exprs, f.kids = formula.RewriteAll(t.exprs, numbering(inner)), []*term{e.renumber(t.kids[0], inner)}
		return e.make(f)
	}, numbering(scope))
}

func replacing(variable int, value *formula.Expr) func(*formula.Expr) *formula.Expr {
	return func(e *formula.Expr) *formula.Expr {
		if e.Op == formula.Var && e.Index == variable {
			return value
		}
		return nil
	}
}
