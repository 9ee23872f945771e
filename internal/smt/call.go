package smt

import (
	"cmp"
	"slices"
)

// Folding one call stops at these limits, and leaves the call as it is.
const (
	maxUnfoldings   = 50_000
	maxConstantSize = 1 << 20 // bits or bytes
)

// A folding is the work on one call, and on those that it leads to.
type folding struct {
	left int // unfoldings
	done Calls
}

// Calls are those that have been folded, with their results. One that a search has only passed through has nil.
type Calls map[ID]*Term

// Call applies a function, or a draft that has been defined. It is unfolded as far as its arguments decide
// the course of the recursion: wholly if they are constants, and along a list that is written out.
func (f *Function) Call(args ...*Term) *Term { return f.call(args, nil, nil) }

// call begins a new folding if work is nil, which adds to the earlier calls if there are any.
func (f *Function) call(args []*Term, work *folding, earlier Calls) *Term {
	if f.final != nil {
		f, args = f.final, f.keep(args)
	}
	call := f.node(OpCall, args)
	if !f.unfoldsOn(args) {
		return call
	}
	if work == nil {
		work = newFolding(maxUnfoldings, earlier)
	}
	if known := work.done[call.id]; known != nil {
		return known
	}
	if work.left--; work.left < 0 || slices.ContainsFunc(args, isHuge) {
		work.left = -1
		return call
	}
	work.done[call.id] = call // for a call that leads to itself
	result := f.bodyOn(args, work)
	// Each level of a recursion may keep a longer junction than the last, which is quadratic.
	if work.left -= len(result.args) / 16; isHuge(result) {
		work.left = -1
	}
	if work.left < 0 {
		delete(work.done, call.id)
		return call
	}
	work.done[call.id] = result
	return result
}

// bodyOn returns the body of a call. Where each level of a recursion only adds operands to a junction,
// as in List.mem, they are joined at once, since joining them level by level would be quadratic.
func (f *Function) bodyOn(args []*Term, work *folding) *Term {
	var first *Term
	var operands []*Term
	for f.isSearch(args) && work.left >= 0 {
		var next *Term
		s := f.substitution(args, work)
		s.atSite = func(_ *Term, args []*Term) *Term {
			next = f.node(OpCall, args[1:])
			return next
		}
		level := s.Apply(f.body)
		if next == nil || !f.unfoldsOn(next.args) || slices.ContainsFunc(next.args, isHuge) {
			break
		}
		// A tail that is wanted again is worth a result of its own, as where each tail of a list is searched.
		_, wantedBefore := work.done[next.id]
		others, joined := level.beside(next, cmp.Or(first, level).op)
		if wantedBefore || !joined {
			break
		}
		first, operands, args = cmp.Or(first, level), append(operands, others...), next.args
		work.done[next.id] = nil
		work.left--
	}
	last := f.substitution(args, work).Apply(f.body)
	if first == nil {
		return last
	}
	return rebuild(first, append(operands, last))
}

// isSearch reports whether a call tests something unknown along a list, or other data with one branch.
func (f *Function) isSearch(args []*Term) bool {
	return f.result == BoolSort && len(f.sites) == 1 && f.shrinks != nil &&
		slices.ContainsFunc(args, func(arg *Term) bool { return !arg.IsConst() })
}

// beside returns the other operands, if the term only joins a call to them by And or Or.
func (t *Term) beside(call *Term, op Op) (others []*Term, joined bool) {
	if op != OpAnd && op != OpOr {
		return nil, false
	}
	if t.op != op {
		return nil, t.id == call.id
	}
	others = slices.DeleteFunc(slices.Clone(t.args), func(arg *Term) bool { return arg.id == call.id })
	return others, len(others) < len(t.args) && !slices.ContainsFunc(others, func(other *Term) bool { return has(callsIn(other), call) })
}

func (f *Function) substitution(args []*Term, work *folding) *Substitution {
	s := Substitute(f.params, args)
	s.work = work
	return s
}

func newFolding(unfoldings int, done Calls) *folding {
	if done == nil {
		done = Calls{}
	}
	return &folding{unfoldings, done}
}

func isHuge(t *Term) bool { return t.IsConst() && t.num.Bits()+len(t.text) > maxConstantSize }

func (f *Function) unfoldsOn(args []*Term) bool {
	return f.body != nil && (slices.ContainsFunc(f.shrinks, func(i int) bool { return args[i].isBuilt() }) ||
		!slices.ContainsFunc(f.controls, func(i int) bool { return !args[i].IsConst() }))
}

// A step is a call that is made wherever a guard holds.
type step struct{ guard, call *Term }

// unfold returns the body of a call, and the calls that its sites become.
func unfold(call *Term) (body *Term, steps []step) {
	s := call.fn.substitution(call.args, newFolding(maxUnfoldings/10, nil))
	s.atSite = func(site *Term, args []*Term) *Term {
		next := site.fn.call(args[1:], s.work, nil)
		steps = append(steps, step{args[0], next})
		return next
	}
	return s.Apply(call.fn.body), steps
}

// sizeOf returns the number of constructors in a value, outside maps.
func sizeOf(t *Term) *Term { return sizeFunction(t.sort).Call(t) }

func sizeFunction(sort Sort) *Function {
	family := sort.family()
	if len(family) == 0 {
		family = []Sort{sort}
	}
	drafts := make([]*Function, len(family))
	for i, member := range family {
		drafts[i] = Draft("size", i, IntSort, []*Term{Param(0, member)})
	}
	for i, f := range drafts {
		whole, size := f.params[0], one
		for tag, fields := range family[i].constructors() {
			for index, field := range fields {
				part := Field(whole, tag, index)
				if k := slices.Index(family, field); k >= 0 {
					size = Add(size, Ite(Is(whole, tag), f.Site(Is(whole, tag), drafts[k], []*Term{part}), zero))
				} else if field.isData() {
					size = Add(size, Ite(Is(whole, tag), sizeOf(part), zero))
				}
			}
		}
		f.SetBody(size)
	}
	Define(drafts...)
	return drafts[slices.Index(family, sort)]
}

// Power returns a number to the magnitude of an integer.
func Power(base, exponent *Term) *Term {
	args := []*Term{base, Ite(Le(zero, exponent), exponent, Neg(exponent))}
	f := Draft("pow", 0, base.sort, args)
	x, n := f.params[0], f.params[1]
	f.SetBody(Ite(Le(n, zero), constant(x.sort, one.num), Mul(x, f.Site(Lt(zero, n), f, []*Term{x, Sub(n, one)}))))
	Define(f)
	return f.Call(args...)
}
