package encode

import (
	"slices"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/smt"
)

// A Hazard is an operation that has a defined result, but probably not the one meant, whenever When holds.
type Hazard struct {
	Span    diag.Span
	Message string
	Hint    string
	When    *smt.Term
}

// A path is the branches taken to reach an expression, the latest first. Its term is built only if a hazard needs it.
type path struct {
	outer     *path
	condition *smt.Term
	holds     bool
	term      *smt.Term
}

func (p *path) with(condition *smt.Term, holds bool) *path {
	return &path{outer: p, condition: condition, holds: holds}
}

func (e *encoder) pathTerm(p *path) *smt.Term {
	if p == nil {
		return smt.True
	}
	if p.term == nil {
		condition := p.condition
		if !p.holds {
			condition = smt.Not(condition)
		}
		p.term = smt.And(e.pathTerm(p.outer), condition)
		e.spend(1 + len(p.term.Conjuncts())/4)
	}
	return p.term
}

// warn records a hazard on the current path.
func (e *encoder) warn(hazard Hazard) {
	if hazard.When.IsFalse() {
		return
	}
	when := smt.And(e.pathTerm(e.path), hazard.When)
	if e.spend(1 + len(when.Conjuncts())/4); when.IsFalse() {
		return
	}
	if e.hazards.when == nil {
		e.hazards.when = map[diag.Span][]*smt.Term{}
	}
	if e.hazards.when[hazard.Span] == nil {
		e.hazards.found = append(e.hazards.found, hazard)
	}
	e.hazards.when[hazard.Span] = append(e.hazards.when[hazard.Span], when)
}

// hazards has one entry for each place, however many calls reach it.
type hazards struct {
	found []Hazard
	when  map[diag.Span][]*smt.Term
}

func (h hazards) list() []Hazard {
	for i, hazard := range h.found {
		h.found[i].When = smt.Or(h.when[hazard.Span]...)
	}
	return h.found
}

// mayWarn reports whether a definition, or one that it uses, has an operation that can be a hazard.
func mayWarn(definition *ir.Global) (found bool) {
	seen := map[*ir.Global]bool{}
	var search func(ir.Expr) ir.Expr
	search = func(e ir.Expr) ir.Expr {
		switch e := e.(type) {
		case *ir.Primitive:
			found = found || slices.Contains([]ir.Op{ir.Divide, ir.Quotient, ir.Modulo, ir.Head, ir.Tail}, e.Op)
		case *ir.Global:
			if !seen[e] {
				seen[e] = true
				search(e.Value)
			}
		}
		ir.MapParts(e, search)
		return e
	}
	search(definition)
	return found
}
