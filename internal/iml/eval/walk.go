package eval

import (
	"slices"

	"github.com/specloom/specloom/internal/iml/ir"
)

// A walk is a function that goes through a list: it matches the list, and uses the tail only to call itself.
// So it cannot tell whether an item that it passes over is there at all.
type walk struct {
	closure operand
	list    int       // the position of that argument
	varies  []bool    // whether a call on the tail may change each argument
	onItem  *ir.Match // the cases for a list that is not empty, with the first item in the place of the list
	tails   []ir.Local
}

// walkOf returns nil unless the closure is a walk through this argument.
func walkOf(closure operand, list int) *walk {
	f := closure.value.ref.function
	params := make([]operand, f.arity)
	for i := range params {
		params[i] = inSlot(i)
	}
	vars, body := bind(f.lambda, closure, params)
	stands := func(e ir.Expr, o operand) bool {
		variable, ok := e.(ir.Local)
		return ok && same(vars[variable], o)
	}
	match, ok := body.(*ir.Match)
	if !ok || !stands(match.Subject, params[list]) {
		return nil
	}
	w := &walk{closure: closure, list: list, varies: make([]bool, f.arity), onItem: &ir.Match{Subject: match.Subject}}
	if slices.ContainsFunc(match.Cases, func(c ir.Case) bool { return !w.addCase(c) }) {
		return nil
	}
	isTail := func(e ir.Expr) bool {
		variable, ok := e.(ir.Local)
		return ok && slices.Contains(w.tails, variable)
	}
	escapes := false
	var visit func(ir.Expr) ir.Expr
	visit = func(e ir.Expr) ir.Expr {
		if lambda, ok := e.(*ir.Lambda); ok {
			for _, capture := range lambda.Captures {
				visit(capture.Outer)
			}
		} else if call, ok := e.(*ir.Apply); ok && stands(call.Function, closure) && len(call.Args) == f.arity && isTail(call.Args[list]) {
			for i, arg := range call.Args {
				if w.varies[i] = w.varies[i] || !stands(arg, params[i]); i != list {
					visit(arg)
				}
			}
		} else if ir.MapParts(e, visit); isTail(e) || stands(e, params[list]) {
			escapes = true
		}
		return e
	}
	if visit(&ir.Match{Cases: match.Cases}); escapes {
		return nil
	}
	return w
}

// addCase reports whether the case looks no further than the first item.
func (w *walk) addCase(c ir.Case) bool {
	tagged, ok := c.Pattern.(*ir.Tagged)
	switch {
	case c.Pattern == nil:
	case !ok:
		return false
	case tagged.Tag != ir.Cons:
		return true
	default:
		cell, ok := tagged.Payload.(*ir.Items)
		if !ok || len(cell.Patterns) != 2 {
			return false
		}
		if tail, ok := cell.Patterns[1].(*ir.Bind); ok && tail.Inner == nil {
			w.tails = append(w.tails, tail.Slot)
		} else if cell.Patterns[1] != nil {
			return false
		}
		c.Pattern = cell.Patterns[0]
	}
	w.onItem.Cases = append(w.onItem.Cases, c)
	return true
}

// A key is a part of each item, and what a walk compares it with.
type key struct {
	part   place
	wanted operand // known, or stored before the walk starts
}

// maxKeys bounds how often one step is compiled.
const maxKeys = 8

// is compares constants by value, since each compilation makes them anew.
func (k key) is(other key) bool {
	a, b := k.wanted, other.wanted
	return k.part == other.part && a.kind == b.kind && a.place == b.place && Equal(a.value, b.value)
}

// keys returns those that an item must all have for a call not to pass over it. The caller's frame has so many slots.
// It compiles a step of the walk as if a comparison failed, and sees whether only the call on the tail is left.
func (w *walk) keys(args []operand, slots int) []key {
	f := w.closure.value.ref.function
	p := &trial{closure: w.closure, args: slices.Clone(args), item: slots, result: inSlot(slots + 1)}
	slots += 2
	for i := range args {
		if w.varies[i] || i == w.list {
			p.args[i] = inSlot(slots)
			slots++
		}
	}
	for range maxKeys {
		c := compiler{globals: f.globals, slots: slots, budget: inlinedNodes, trial: p}
		c.vars, _ = bind(f.lambda, w.closure, p.args)
		c.vars[w.onItem.Subject.(ir.Local)] = inSlot(p.item)
		for _, tail := range w.tails {
			c.vars[tail] = p.args[w.list]
		}
		if p.lacks = nil; !same(c.expr(w.onItem), p.result) || p.lacks == nil {
			break
		}
		p.has = append(p.has, *p.lacks)
	}
	return p.has
}

// A trial is what a compiler supposes about one step of a walk. The code that it makes is never run.
type trial struct {
	closure operand
	args    []operand // of a call on the tail that changes nothing else
	result  operand   // of that call
	item    int       // its slot, which is the first after the caller's
	has     []key
	lacks   *key // the first other one that is met
}

func (p *trial) isCallOnTail(callee operand, args []operand) bool {
	return p != nil && same(callee, p.closure) && slices.EqualFunc(args, p.args, same)
}

// supposes returns the outcome of a comparison, and whether it supposes one.
func (p *trial) supposes(a, b operand) (equal, ok bool) {
	if p == nil {
		return false, false
	}
	isOfItem := func(o operand) bool { return o.kind == stored && int(o.place.slot) == p.item }
	if isOfItem(b) {
		a, b = b, a
	}
	if fixed := b.kind == known || b.kind == stored && int(b.place.slot) < p.item; !fixed || !isOfItem(a) {
		return false, false
	}
	k := key{a.place, b}
	if slices.ContainsFunc(p.has, k.is) {
		return true, true
	}
	if p.lacks == nil {
		p.lacks = &k
	}
	return false, k.is(*p.lacks)
}
