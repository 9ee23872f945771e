package system

import (
	"slices"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/smt"
)

// A field is a variant, an integer or a string in the input: the state, the action, or a member of theirs.
type field struct {
	number       int // from 1
	inAction     bool
	path         []int          // through records
	constructors int            // 0 unless it is a variant
	variable     *smt.Term      // set once a predicate tests it
	texts        map[string]int // of a string: a number from 1 for each that a predicate names, to treat it as an integer
}

// fields are those of a system, by the name of the variable that stands for the value or the constructor.
type fields map[string]*field

func (sys *System) fields() fields {
	found := fields{}
	var walk func(name string, t *types.Type, inAction bool, path []int)
	walk = func(name string, t *types.Type, inAction bool, path []int) {
		switch t.Kind() {
		case types.VariantKind:
			found[name] = &field{number: len(found) + 1, inAction: inAction, path: path, constructors: len(t.Members())}
		case types.IntKind:
			found[name] = &field{number: len(found) + 1, inAction: inAction, path: path}
		case types.StringKind:
			found[name] = &field{number: len(found) + 1, inAction: inAction, path: path, texts: map[string]int{}}
		case types.RecordKind:
			for i, member := range t.Members() {
				walk(name+"."+member.Name, member.Type, inAction, append(slices.Clip(path), i))
			}
		}
	}
	if sys.HasInputs() {
		walk("s", sys.State, false, nil)
		walk("a", sys.Action, true, nil)
	}
	return found
}

// deciding returns the field that alone decides a predicate, or nil. With an integer or a string come the
// values at which the predicate changes its truth.
func (all fields) deciding(p *Predicate) (f *field, turns []num.Num) {
	if p.Formula == nil || len(p.Formula.Vars()) != 1 {
		return nil, nil
	}
	variable := p.Formula.Vars()[0]
	if f = all[variable.Text()]; f == nil || variable.EnumSize() != f.constructors || !variable.Sort().IsScalar() {
		return nil, nil
	}
	f.variable = variable
	switch bounds := p.Formula.Bounds(); {
	case f.constructors > 0:
	case !bounds.Inhabited():
		return nil, nil
	case f.texts == nil:
		turns = bounds.Turns(variable)
	default:
		for _, text := range constantsIn(p.Formula, variable) {
			turns = append(turns, f.turnsAt(text.Text())...)
		}
		turns = append(turns, f.turnsAt("")...) // which constantsIn leaves out
	}
	return f, turns
}

// withParts returns a scenario's literals, and the further conjuncts of its guard that one field decides. Without them,
// each predicate such as `s.at = 3 && a.key = 7` would have to be tried in turn. The parts are shared through known.
func (all fields) withParts(sc *Scenario, known map[smt.ID]*Predicate) []Literal {
	stated := map[smt.ID]bool{}
	for _, l := range sc.Literals {
		if len(l.Predicate.Formula.Vars()) == 1 {
			for _, conjunct := range l.Formula().Conjuncts() {
				stated[conjunct.ID()] = true
			}
		}
	}
	literals := slices.Clip(sc.Literals)
	for _, conjunct := range sc.Guard.Conjuncts() {
		if stated[conjunct.ID()] || len(conjunct.Vars()) != 1 {
			continue
		}
		part := known[conjunct.ID()]
		if part == nil {
			part = &Predicate{Formula: conjunct}
			if known[conjunct.ID()] = part; conjunct.Bounds().Inhabited() {
				part.partOf, _ = all.deciding(part)
			}
		}
		if part.partOf != nil {
			literals = append(literals, Literal{Predicate: part})
		}
	}
	return literals
}

func (f *field) turnsAt(text string) []num.Num {
	if f.texts[text] == 0 {
		f.texts[text] = len(f.texts) + 1
	}
	return []num.Num{num.Int(int64(f.texts[text])), num.Int(int64(f.texts[text] + 1))}
}

func (f *field) value(in Input) eval.Value {
	v := in.State
	if f.inAction {
		v = in.Action
	}
	for _, index := range f.path {
		v = v.Part(index)
	}
	return v
}

// term returns the constant that the field's variable stands for in an input.
func (f *field) term(in Input) *smt.Term {
	v := f.value(in)
	switch {
	case f.constructors > 0:
		return smt.Int(num.Int(int64(v.Tag())))
	case f.texts != nil:
		return smt.String(v.Text())
	}
	return smt.Int(v.Num())
}

// branch returns the field's constructor or, of an integer, how many of the sorted turns it has reached.
func (f *field) branch(in Input, turns []num.Num) int {
	v := f.value(in)
	switch {
	case f.constructors > 0:
		return v.Tag()
	case f.texts != nil:
		return reached(turns, num.Int(int64(f.texts[v.Text()])))
	}
	return reached(turns, v.Num())
}

// branches returns those that bounds on the field may allow, if they are few.
func (f *field) branches(bounds smt.Bounds, turns []num.Num) (branches []int, few bool) {
	const most = 4
	if f.constructors == 0 && f.texts == nil {
		return spanned(bounds, f.variable, turns, most)
	}
	values, few := bounds.Values(f.variable, most)
	for _, value := range values {
		tag, _ := value.Num().Int64()
		if f.texts != nil {
			tag = int64(reached(turns, num.Int(int64(f.texts[value.Text()]))))
		}
		branches = append(branches, int(tag))
	}
	return branches, few
}

// spanned returns the branches from the least to the greatest integer that the bounds admit, if there are at most so many.
func spanned(bounds smt.Bounds, variable *smt.Term, turns []num.Num, most int) (branches []int, few bool) {
	own := bounds.Turns(variable)
	if len(own) == 0 || len(own)%2 == 1 || !bounds.Admits(variable, smt.Int(own[0])) {
		return nil, false // it has no end
	}
	first, last := reached(turns, own[0]), reached(turns, own[len(own)-1].Sub(num.Int(1)))
	for branch := first; branch <= last && last-first < most; branch++ {
		branches = append(branches, branch)
	}
	return branches, branches != nil
}

func reached(turns []num.Num, value num.Num) int {
	reached, at := slices.BinarySearchFunc(turns, value, num.Num.Cmp)
	if at {
		reached++
	}
	return reached
}
