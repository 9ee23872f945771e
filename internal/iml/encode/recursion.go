package encode

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/smt"
)

// A recursive function is not inlined. It becomes a function of the solver's, which is first-order: there is one for
// each choice of the functions that it is passed or has captured, and the data that those hold becomes further
// parameters. Calls that lead back to each other form a group, which Tarjan's algorithm finds as they are met.

// A function that is in progress for this many choices of functions will go on making new ones.
const maxVariants = 24

// A recursive is one function of a `let rec`, with the arguments that it has so far.
type recursive struct {
	node  *ir.LetRec
	index int
	outer []binding // what the functions capture, apart from each other
	given []Value
}

func (*recursive) isCallable() {}

func (e *encoder) letRec(x *ir.LetRec, frame []Value) {
	var outer []binding
	capture := func(lambda *ir.Lambda) {
		for _, c := range lambda.Captures {
			if e.spend(1 + len(outer)/8); memberAt(x, c.Outer) < 0 && !slices.ContainsFunc(outer, func(b binding) bool { return b.slot == c.Outer }) {
				outer = append(outer, binding{c.Outer, frame[c.Outer]})
			}
		}
	}
	for _, member := range x.Members {
		if capture(member.Lambda); member.Measure != nil {
			capture(member.Measure.(*ir.Lambda))
		}
	}
	for i, member := range x.Members {
		frame[member.Slot] = Value{function: &recursive{node: x, index: i, outer: outer}}
	}
}

func memberAt(x *ir.LetRec, slot ir.Local) int {
	return slices.IndexFunc(x.Members, func(member ir.Recursive) bool { return member.Slot == slot })
}

// close returns a lambda of the `let rec` as a plain closure.
func (r *recursive) close(lambda *ir.Lambda) *closure {
	c := &closure{lambda: lambda}
	for _, capture := range lambda.Captures {
		if i := memberAt(r.node, capture.Outer); i >= 0 {
			c.captured = append(c.captured, Value{function: &recursive{node: r.node, index: i, outer: r.outer}})
		} else {
			c.captured = append(c.captured, r.outer[slices.IndexFunc(r.outer, func(b binding) bool { return b.slot == capture.Outer })].value)
		}
	}
	return c
}

// A definition is a function of the solver's, finished or not.
type definition struct {
	*smt.Function
	call     *recursive // it keeps alive all whose address is in the shape
	shape    string
	member   *ir.Recursive
	params   []*smt.Term
	low      int // the first of the open definitions that it leads to
	sites    []site
	findings // over its parameters; once it is finished, those of its whole recursion
	measure  []*smt.Term
}

type site struct {
	guard  *smt.Term
	callee *definition
	args   []*smt.Term
}

// A Recursion is a recursive function that an encoding depends on. Nothing is proved unless it terminates.
type Recursion struct {
	Name     string
	Span     diag.Span
	Function *smt.Function
}

func (e *encoder) applyRecursive(r *recursive, args []Value) Value {
	member := &r.node.Members[r.index]
	params, result := member.Type.(*types.Type).Signature()
	if args = slices.Concat(r.given, args); len(args) < len(params) {
		return Value{function: &recursive{r.node, r.index, r.outer, args}}
	}
	if e.outline.expands(member) {
		e.restOn(e.outside(func() { e.callRecursive(r, args, params, result) }).support)
		return e.apply(r.close(member.Lambda), args)
	}
	return e.mention(member.Name, member.Span, member.Type, args, false, func() Value { return e.callRecursive(r, args, params, result) })
}

func (e *encoder) callRecursive(r *recursive, args []Value, params []*types.Type, result *types.Type) Value {
	l := lifter{encoder: e}
	inner := slices.Clone(args)
	for i, t := range params {
		if t.Kind() != types.FunctionKind {
			inner[i] = Boxed(Box(args[i], t))
		}
	}
	lifted := l.callable(&recursive{r.node, r.index, r.outer, inner}).(*recursive)
	d := e.definitionOf(string(l.shape))
	if d == nil {
		d = e.define(lifted, string(l.shape), l.args, result)
	}
	if d.Defined() == nil {
		caller, guard := e.defining, e.pathTerm(e.path)
		caller.low, caller.sites = min(caller.low, d.low), append(caller.sites, site{guard, d, l.args})
		return Boxed(caller.Site(guard, d.Function, l.args))
	}
	e.restOn(d.support)
	for _, hazard := range d.hazards {
		hazard.When = smt.Substitute(d.params, l.args).Apply(hazard.When)
		e.warn(hazard)
	}
	return Boxed(d.Call(l.args...))
}

// definitionOf returns the one for a shape of call, or nil if there is none yet.
func (e *encoder) definitionOf(shape string) *definition {
	if own := e.definitions[shape]; own != nil {
		return own
	}
	finished, _ := e.shared.definitions.Load(shape)
	d, _ := finished.(*definition)
	return d
}

func (e *encoder) draft(name string, result smt.Sort, args []*smt.Term) *smt.Function {
	e.drafts++
	return smt.Draft(name, e.drafts, result, args)
}

// define encodes the body of a call whose data has been lifted, and finishes its group if that is complete.
func (e *encoder) define(r *recursive, shape string, args []*smt.Term, result *types.Type) *definition {
	member, first := &r.node.Members[r.index], len(e.open)
	if len(slices.DeleteFunc(slices.Clone(e.open), func(d *definition) bool { return d.member != member })) == maxVariants {
		panic(member.Span.Errorf("the solver cannot take `%s`, which passes itself a new function at each call", member.Name).
			Hintf("collect what remains to be done in a list, and not in a function"))
	}
	d := &definition{Function: e.draft(member.Name, SortOf(result), args), call: r, shape: shape, member: member, low: first}
	d.params = d.Params()
	if e.definitions == nil {
		e.definitions = map[string]*definition{}
	}
	e.definitions[shape], e.open = d, append(e.open, d)
	caller := e.defining
	e.defining = d
	var body *smt.Term
	d.findings = e.outside(func() { body = Box(e.apply(r.close(member.Lambda), r.given), result) })
	if measure, ok := member.Measure.(*ir.Lambda); ok {
		found := e.outside(func() { d.measure = termsIn(e.apply(r.close(measure), r.given[:len(measure.Params)])) })
		d.support = &support{on: []*support{d.support, found.support}}
	}
	d.SetBody(body, d.measure...)
	if e.defining = caller; d.low == first {
		e.finish(e.open[first:])
		e.open = e.open[:first]
	}
	return d
}

func (e *encoder) finish(group []*definition) {
	var drafts []*smt.Function
	var hazards []Hazard
	for _, d := range group {
		drafts = append(drafts, d.Function)
		for _, hazard := range d.hazards {
			if !slices.ContainsFunc(hazards, func(h Hazard) bool { return h.Span == hazard.Span }) {
				hazards = append(hazards, hazard)
			}
		}
	}
	smt.Define(drafts...)
	whole := make([][]Hazard, len(group))
	for _, hazard := range hazards {
		for i, f := range e.hazardFunctions(group, hazard.Span) {
			hazard.When = f.Call(group[i].params...)
			whole[i] = append(whole[i], hazard)
		}
	}
	all := &support{}
	for _, d := range group {
		all.on, all.recursions = append(all.on, d.support), append(all.recursions, Recursion{d.member.Name, d.member.Span, d.Defined()})
	}
	for i, d := range group {
		d.findings = findings{whole[i], all}
		e.shared.definitions.Store(d.shape, d)
	}
}

// hazardFunctions returns, for each of a group, the function that says whether a call meets the hazard at any depth.
func (e *encoder) hazardFunctions(group []*definition, at diag.Span) []*smt.Function {
	drafts := make([]*smt.Function, len(group))
	for i, d := range group {
		drafts[i] = e.draft(d.member.Name, smt.BoolSort, d.params)
	}
	for i, d := range group {
		var ways []*smt.Term
		for _, hazard := range d.hazards {
			if hazard.Span == at {
				ways = append(ways, hazard.When)
			}
		}
		for _, s := range d.sites {
			ways = append(ways, smt.And(s.guard, drafts[i].Site(s.guard, drafts[slices.Index(group, s.callee)], s.args)))
		}
		drafts[i].SetBody(smt.Or(ways...), d.measure...)
	}
	smt.Define(drafts...)
	return drafts
}

// termsIn returns the terms of all the parts of some data.
func termsIn(v Value) (terms []*smt.Term) {
	if v.term != nil && v.payloads == nil {
		return []*smt.Term{v.term}
	}
	for _, part := range v.parts {
		terms = append(terms, termsIn(part)...)
	}
	v.payloads.each(func(_ int, payload Value) { terms = append(terms, termsIn(payload)...) })
	return terms
}

// A lifter copies a function with parameters in place of all the terms that it holds.
type lifter struct {
	*encoder
	shape []byte // all that is left
	args  []*smt.Term
}

func (l *lifter) note(n int) { l.shape = binary.AppendVarint(l.shape, int64(n)) }

// noteIf notes whether a part is there, and returns that.
func (l *lifter) noteIf(present bool) bool {
	l.shape = strconv.AppendBool(l.shape, present)
	return present
}

func (l *lifter) value(v Value) (lifted Value) {
	l.enter()
	defer l.leave()
	if l.noteIf(v.function != nil) {
		return Value{function: l.callable(v.function)}
	}
	if l.noteIf(v.term != nil) {
		l.note(int(v.term.Sort()))
		lifted.term, l.args = smt.Param(len(l.args), v.term.Sort()), append(l.args, v.term)
	}
	lifted.parts = l.values(v.parts)
	v.payloads.each(func(tag int, payload Value) {
		l.note(tag)
		lifted.payloads = lifted.payloads.put(tag, new(l.value(payload)))
	})
	l.note(-1) // no more tags
	return lifted
}

func (l *lifter) values(list []Value) (lifted []Value) {
	l.note(len(list))
	for _, v := range list {
		lifted = append(lifted, l.value(v))
	}
	return lifted
}

func (l *lifter) callable(f callable) callable {
	switch f := f.(type) {
	case *closure:
		l.shape = fmt.Appendf(l.shape, "closure %p ", f.lambda)
		return &closure{f.lambda, l.values(f.captured), l.values(f.given)}
	case *choice:
		l.shape = append(l.shape, "choice"...)
		return &choice{l.value(f.condition), l.callable(f.yes), l.callable(f.no)}
	case *whole:
		l.shape = fmt.Appendf(l.shape, "whole %p ", f.source)
		return &whole{f.source, f.meaning, l.values(f.given)}
	}
	r := f.(*recursive)
	l.shape = fmt.Appendf(l.shape, "recursive %p %d ", r.node, r.index)
	lifted := &recursive{node: r.node, index: r.index, given: l.values(r.given)}
	for _, b := range r.outer {
		lifted.outer = append(lifted.outer, binding{b.slot, l.value(b.value)})
	}
	return lifted
}
