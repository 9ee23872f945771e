package analysis

import (
	"slices"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

const (
	// Making a cube shorter is quadratic, and one that is longer than this would stay too long to read.
	longestCube = 100
	stretchSize = 64 // literals of a branch that are dealt with at once
)

// A cube is a conjunction of literals.
type cube []system.Literal

// and adds a literal, and drops those that it plainly implies.
func (c cube) and(l system.Literal) (kept cube) {
	bounds, whole := l.Formula().Bounds(), append(slices.Clip(c), l)
	for _, old := range c {
		if !bounds.Implies(old.Formula()) || whole.binds(old) {
			kept = append(kept, old)
		}
	}
	return append(kept, l)
}

// binds reports whether a literal is the pattern whose variables another uses. Without it, that one would read badly.
func (c cube) binds(pattern system.Literal) bool {
	return !pattern.Negated && slices.ContainsFunc(c, func(l system.Literal) bool { return l.Predicate.Within == pattern.Predicate })
}

// A branch is the literals that are assumed on the way to a place in the splitter's tree. Thousands of
// tests of one field make it as many deep, so no step along it goes through all that came before.
type branch struct {
	parent       *branch
	last         system.Literal
	depth        int
	older, newer smt.Bounds  // of the whole stretches, and of the literals since
	tangled      []*smt.Term // the variables of the literals that say more than their bounds do
	example      smt.Model   // an input in it, if one is known
	stretch      *stretch    // that ends here, if one does and it may be dropped whole
}

type stretch struct {
	before  *branch
	formula *smt.Term
}

func (b *branch) and(l system.Literal) *branch {
	bounds := l.Formula().Bounds()
	next := &branch{parent: b, last: l, depth: b.depth + 1, older: b.older, newer: b.newer.Meet(bounds), tangled: b.tangled}
	if !bounds.Inhabited() {
		for _, variable := range l.Formula().Vars() {
			if !next.tangles(variable) {
				next.tangled = append(slices.Clip(next.tangled), variable)
			}
		}
	}
	if next.depth%stretchSize == 0 {
		next.older, next.newer, next.stretch = next.older.Meet(next.newer), smt.Bounds{}, next.lastStretch()
	}
	return next
}

func (b *branch) tangles(variable *smt.Term) bool {
	return slices.ContainsFunc(b.tangled, func(v *smt.Term) bool { return v.ID() == variable.ID() })
}

func (b *branch) lastStretch() *stretch {
	var literals []system.Literal
	for ; len(literals) < stretchSize; b = b.parent {
		if literals = append(literals, b.last); b.last.Predicate.IsPattern() && !b.last.Negated {
			return nil // a later literal may use its variables
		}
	}
	return &stretch{b, system.Conjunction(literals)}
}

// isEmpty reports whether no input is shown to lie in the branch. That must not be so of its parent.
func (b *branch) isEmpty(solver *smt.Solver) bool {
	if b.older.Excludes(b.newer) {
		return true
	}
	last := b.last.Formula()
	if example := b.parent.example; example != nil && !last.HasCalls() && example.Eval(last).IsTrue() {
		b.example = example
		return false
	}
	if last.Bounds().Inhabited() && !slices.ContainsFunc(last.Vars(), b.tangles) {
		return false
	}
	result := solver.Check(system.Conjunction(b.cube()))
	b.example = result.Model
	return result.Status == smt.Unsat
}

// cube returns the literals, without those that a later one plainly implies.
func (b *branch) cube() (kept cube) {
	later := make([]smt.Bounds, 0, 16)
	implied := func(formula *smt.Term) bool {
		return slices.ContainsFunc(later, func(bounds smt.Bounds) bool { return bounds.Implies(formula) })
	}
	for b.parent != nil {
		if b.stretch != nil && implied(b.stretch.formula) {
			b = b.stretch.before
			continue
		}
		if l := b.last; !implied(l.Formula()) || kept.binds(l) {
			if kept = append(kept, l); len(kept) <= longestCube || !l.Negated {
				later = append(later, l.Formula().Bounds())
			}
		}
		b = b.parent
	}
	slices.Reverse(kept)
	return kept
}
