package smt

import (
	"fmt"
	"slices"
	"strconv"
)

// A Function is recursive, or opaque. It is named by the content of its definition, so two that compute
// alike are one function to the solver, wherever they were written.
//
// A recursive one begins as a draft. Its body calls the drafts of its group only through sites, each of which
// says when it is reached. That makes evaluation lazy, and tells the termination check what to look at.
// [Define] then finishes the group.
type Function struct {
	Name string // for people

	id       ID
	params   []*Term
	result   Sort
	body     *Term   // nil if it is opaque
	sites    []*Term // also those whose result the body ignores
	measures []*Term // integers that its author says decrease
	group    []*Function
	controls []int // the parameters that decide which sites are reached
	shrinks  []int // those of which every site takes a part

	// Of a draft, once it is defined.
	final *Function
	kept  []bool // by parameter
}

// Param returns the variable that stands for a parameter in a definition.
func Param(index int, sort Sort) *Term { return Var("#"+strconv.Itoa(index), sort) }

func paramsLike(args []*Term) []*Term {
	params := make([]*Term, len(args))
	for i, arg := range args {
		params[i] = Param(i, arg.sort)
	}
	return params
}

// Opaque returns a call of a function about which nothing is known. The key tells it from all others.
func Opaque(name, key string, result Sort, args ...*Term) *Term {
	f := &Function{Name: name, params: paramsLike(args), result: result}
	f.id = digest(fmt.Appendf(nil, "opaque %s %x %x", key, result.id(), Fingerprint(f.params...)))
	return f.node(OpCall, args)
}

// Draft begins a function that takes arguments of these sorts. No two drafts in progress may have one serial.
func Draft(name string, serial int, result Sort, args []*Term) *Function {
	return &Function{Name: name, id: digest(fmt.Appendf(nil, "draft %d", serial)), params: paramsLike(args), result: result}
}

// Site returns a call that the body of the draft f makes, of a draft that is not yet defined, wherever the guard holds.
func (f *Function) Site(guard *Term, callee *Function, args []*Term) *Term {
	site := callee.node(OpSite, slices.Concat([]*Term{guard}, args))
	f.sites = append(f.sites, site)
	return site
}

// SetBody completes a draft. The integers in the measures are hints for the termination check.
func (f *Function) SetBody(body *Term, measures ...*Term) {
	f.body = body
	seen := map[ID]bool{}
	for queue := slices.Clone(measures); len(queue) > 0; queue = queue[1:] {
		switch t := queue[0]; {
		case t.IsConst() || t.sort == BoolSort || seen[t.id]:
		case t.sort == IntSort:
			f.measures, seen[t.id] = append(f.measures, t), true
		default:
			queue, seen[t.id] = append(queue, t.args...), true
		}
	}
}

// Defined returns the function that Define made of a draft, and nil until then.
func (f *Function) Defined() *Function { return f.final }

// Params returns the variables in a function's body.
func (f *Function) Params() []*Term { return f.params }

// Body returns a function's definition, and nil if it is opaque.
func (f *Function) Body() *Term { return f.body }

// Group returns the functions that were defined together with f, and f itself.
func (f *Function) Group() []*Function { return f.group }

// ID returns the name of the function's content.
func (f *Function) ID() ID { return f.id }

// Define finishes drafts that call each other. It drops the parameters that do not matter, such as the
// fields of a captured record that are never read, so that a change to those leaves a call as it was.
func Define(drafts ...*Function) {
	markKept(drafts)
	// A name cannot depend on itself, so sites first stand for any member, and then for a member by its place.
	if len(drafts) > 1 {
		outlines := map[*Function]ID{}
		for i, f := range rename(drafts, func(int) ID { return ID{} }) {
			outlines[drafts[i]] = f.content()
		}
		drafts = slices.SortedStableFunc(slices.Values(drafts), func(a, b *Function) int { return outlines[a].compare(outlines[b]) })
	}
	var content []byte
	for _, f := range rename(drafts, func(i int) ID { return digest(strconv.AppendInt(nil, int64(i), 10)) }) {
		content = fmt.Appendf(content, "%x", f.content())
	}
	for i, f := range rename(drafts, func(i int) ID { return digest(fmt.Appendf(nil, "%s %d", content, i)) }) {
		drafts[i].final = f
		f.findControls()
	}
}

func (f *Function) content() ID { return Fingerprint(slices.Concat([]*Term{f.body}, f.sites)...) }

func markKept(drafts []*Function) {
	for _, f := range drafts {
		f.kept = make([]bool, len(f.params))
	}
	for grown := true; grown; {
		grown = false
		for _, f := range drafts {
			used := f.usedTerms(drafts)
			for i, param := range f.params {
				if used[param.id] && !f.kept[i] {
					f.kept[i], grown = true, true
				}
			}
		}
	}
}

// usedTerms returns the parts of a draft, but for arguments that the callee is not yet known to need.
func (f *Function) usedTerms(drafts []*Function) map[ID]bool {
	used := map[ID]bool{}
	for queue := append([]*Term{f.body}, f.sites...); len(queue) > 0; queue = queue[1:] {
		switch t := queue[0]; {
		case used[t.id]:
		case t.op == OpSite && slices.Contains(drafts, t.fn):
			used[t.id], queue = true, append(append(queue, t.args[0]), t.fn.keep(t.args[1:])...)
		default:
			used[t.id], queue = true, append(queue, t.args...)
		}
	}
	return used
}

func (f *Function) keep(args []*Term) (kept []*Term) {
	for i, arg := range args {
		if f.kept[i] {
			kept = append(kept, arg)
		}
	}
	return kept
}

// rename copies drafts under new ids, with only the parameters that are kept.
func rename(drafts []*Function, id func(index int) ID) []*Function {
	group := make([]*Function, len(drafts))
	for i, draft := range drafts {
		group[i] = &Function{Name: draft.Name, id: id(i), params: paramsLike(draft.keep(draft.params)), result: draft.result, group: group}
	}
	for i, draft := range drafts {
		f, kept := group[i], draft.keep(draft.params)
		s := Substitute(kept, f.params)
		s.atSite = func(site *Term, args []*Term) *Term {
			if k := slices.Index(drafts, site.fn); k >= 0 {
				return group[k].node(OpSite, slices.Concat(args[:1], site.fn.keep(args[1:])))
			}
			return site.fn.Call(args[1:]...)
		}
		f.body = s.Apply(draft.body)
		f.sites = slices.DeleteFunc(s.All(draft.sites), (*Term).IsConst)
		for _, measure := range draft.measures {
			if onlyOf(measure, kept) {
				f.measures = append(f.measures, s.Apply(measure))
			}
		}
	}
	return group
}

// onlyOf reports whether a term has no variables but these.
func onlyOf(t *Term, variables []*Term) bool {
	return !slices.ContainsFunc(t.Vars(), func(v *Term) bool { return !has(variables, v) })
}

func has(terms []*Term, wanted *Term) bool {
	return slices.ContainsFunc(terms, func(t *Term) bool { return t.id == wanted.id })
}

func (f *Function) findControls() {
	for i, param := range f.params {
		if slices.ContainsFunc(f.sites, func(site *Term) bool { return has(site.args[0].Vars(), param) }) {
			f.controls = append(f.controls, i)
		}
		if len(f.group) == 1 && param.sort.isRecursive() && !slices.ContainsFunc(f.sites, func(site *Term) bool {
			return !plainly(site.args[0], partOf(site.args[1+i], param, true))
		}) {
			f.shrinks = append(f.shrinks, i)
		}
	}
}

// plainly reports whether an implication needs no solver.
func plainly(premise, conclusion *Term) bool { return And(premise, Not(conclusion)).Bounds().Empty() }

// partOf returns a formula that implies that t lies inside whole. Unless strict is set, t may be all of it.
func partOf(t, whole *Term, strict bool) *Term {
	done := map[ID]*Term{}
	var inside func(t *Term) *Term
	within := func(t *Term) *Term {
		if t.id == whole.id {
			return True
		}
		return inside(t)
	}
	inside = func(t *Term) *Term {
		switch {
		case done[t.id] != nil:
		case t.op == OpField:
			done[t.id] = And(Is(t.args[0], t.Tag()), within(t.args[0]))
		case t.op == OpIte && strict:
			done[t.id] = Ite(t.args[0], inside(t.args[1]), inside(t.args[2]))
		case t.op == OpIte:
			done[t.id] = Ite(t.args[0], within(t.args[1]), within(t.args[2]))
		default:
			return False
		}
		return done[t.id]
	}
	if strict {
		return inside(t)
	}
	return within(t)
}

func (f *Function) node(op Op, args []*Term) *Term {
	return detailed(&Term{op: op, sort: f.result, fn: f, args: args})
}

// Functions returns those that the terms call, directly or through each other.
func Functions(terms ...*Term) (found []*Function) {
	seen := map[ID]bool{}
	for queue := slices.Clone(terms); len(queue) > 0; queue = queue[1:] {
		for _, call := range callsIn(queue[0]) {
			if f := call.fn; !seen[f.id] {
				if seen[f.id], found = true, append(found, f); f.body != nil {
					queue = append(append(queue, f.body), f.sites...)
				}
			}
		}
	}
	return found
}

// CallsOpaque reports whether the term leads to a function about which nothing is known.
// Such a function ties together all the formulas that call it, as a variable does.
func (t *Term) CallsOpaque() bool {
	return t.calls && slices.ContainsFunc(Functions(t), func(f *Function) bool { return f.body == nil })
}

// callsIn returns the calls and sites in a term, inner ones first.
func callsIn(t *Term) (calls []*Term) {
	if t.calls {
		Walk(func(part *Term) {
			if part.fn != nil {
				calls = append(calls, part)
			}
		}, t)
	}
	return calls
}
