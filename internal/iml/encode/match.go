package encode

import (
	"slices"

	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/smt"
)

var always, never = Value{term: smt.True}, Value{term: smt.False}

type binding struct {
	slot  ir.Local
	value Value
}

func (e *encoder) match(x *ir.Match, frame []Value) Value {
	subject, outer := e.expr(x.Subject, frame), e.path
	var conditions, results []Value
	for _, c := range x.Cases {
		taken, bindings := e.fit(c.Pattern, subject, nil)
		if taken.term.IsFalse() {
			continue
		}
		for _, b := range bindings {
			frame[b.slot] = b.value
		}
		untaken := e.path
		e.outline.branchOn(taken)
		if c.Guard != nil {
			e.path = untaken.with(taken.term, true)
			guard := e.expr(c.Guard, frame)
			e.outline.branchOn(guard)
			taken = e.all(taken, guard)
		}
		if !taken.term.IsFalse() {
			e.path = untaken.with(taken.term, true)
			conditions, results = append(conditions, taken), append(results, e.expr(c.Body, frame))
		}
		if e.path = untaken.with(taken.term, false); taken.term.IsTrue() {
			break
		}
	}
	e.path = outer
	// The match is exhaustive, so the last case that can be taken is taken whenever the others are not.
	result := results[len(results)-1]
	for i := len(results) - 2; i >= 0; i-- {
		result = e.merge(conditions[i], results[i], result)
	}
	return result
}

// fit returns when v fits the pattern. Unless that is never, it adds all the pattern's variables to bindings.
func (e *encoder) fit(p ir.Pattern, v Value, bindings []binding) (Value, []binding) {
	e.spend(1)
	switch p := p.(type) {
	case *ir.Const:
		return e.equal(v, e.scalar(p)), bindings
	case *ir.Bind:
		return e.fit(p.Inner, v, append(bindings, binding{p.Slot, v}))
	case *ir.Tagged:
		if p.Payload == nil {
			return e.hasTag(v, p.Tag), bindings
		}
		payload := payloadOf(v, p.Tag)
		if payload == nil {
			return never, bindings
		}
		fits, bindings := e.fit(p.Payload, *payload, bindings)
		return e.all(e.hasTag(v, p.Tag), fits), bindings
	case *ir.Items:
		v, each := open(v), make([]Value, len(p.Patterns))
		for i, item := range p.Patterns {
			each[i], bindings = e.fit(item, v.parts[i], bindings)
		}
		return e.all(each...), bindings
	case *ir.Either:
		fits, chosen := e.fitEither(p, v)
		return fits, append(bindings, chosen...)
	}
	return always, bindings
}

func (e *encoder) fitEither(p *ir.Either, v Value) (Value, []binding) {
	var terms []*smt.Term
	var conditions []Value
	var later []binding
	for _, choice := range slices.Backward(p.Choices) {
		fits, bindings := e.fit(choice, v, nil)
		if fits.term.IsFalse() {
			continue
		}
		slices.SortFunc(bindings, func(a, b binding) int { return int(a.slot - b.slot) })
		for i := range later {
			bindings[i].value = e.merge(fits, bindings[i].value, later[i].value)
		}
		terms, conditions, later = append(terms, fits.term), append(conditions, fits), bindings
	}
	return e.derive(smt.Or(terms...), 0, conditions...), later
}

func (e *encoder) hasTag(v Value, tag int) Value {
	if v.isBoxed() {
		return e.derive(smt.Is(v.term, tag), 0, v)
	}
	return e.equalTerms(v, variant(tag, nil))
}

func (e *encoder) equalTerms(a, b Value) Value {
	// A constant is compared with each case.
	if cases := a.cases + b.cases; (a.term.IsConst() || b.term.IsConst()) && a.term.Sort() != smt.BoolSort {
		e.spend(cases / 4)
	}
	return e.derive(smt.Eq(a.term, b.term), 0, a, b)
}

func (e *encoder) all(conditions ...Value) Value {
	terms := make([]*smt.Term, len(conditions))
	for i, condition := range conditions {
		terms[i] = condition.term
	}
	return e.derive(smt.And(terms...), 0, conditions...)
}

func (e *encoder) equal(a, b Value) Value {
	e.enter()
	defer e.leave()
	if a.isBoxed() || b.isBoxed() {
		return e.equalTerms(boxLike(a, b))
	}
	if a.term != nil && a.payloads == nil {
		return e.equalTerms(a, b)
	}
	each := make([]Value, 0, 1+len(a.parts))
	if a.term != nil {
		each = append(each, e.equalTerms(a, b))
	}
	for i := range a.parts {
		each = append(each, e.equal(a.parts[i], b.parts[i]))
	}
	// If only one side can have a constructor, equal tags already exclude it.
	e.union(a.payloads, b.payloads, func(tag int, x, y Value) *Value {
		// A constant tag settles the test, which leaves a plain conjunction.
		selector := a
		if b.term.IsConst() {
			selector = b
		}
		selected, same := e.hasTag(selector, tag), e.equal(x, y)
		each = append(each, e.derive(smt.Implies(selected.term, same.term), 0, selected, same))
		return nil
	})
	if len(each) == 1 {
		return each[0]
	}
	return e.all(each...)
}
