package system

import (
	"slices"
	"sort"

	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/smt"
)

// A Payload is the part of the symbolic action that one constructor uses, or else the whole of it.
// ActionVars has the leaves of every constructor; work on a payload does not grow with their number.
type Payload struct {
	Type *types.Type // Unit, if the constructor holds nothing
	Vars []*smt.Term // its leaves

	sys   *System
	tag   int // -1 for the whole
	first int // the place of Vars among ActionVars
}

// splitAction returns the payload of each constructor, if the action's leaves are a tag and then those of the payloads.
func (sys *System) splitAction() (payloads []Payload) {
	if t := sys.Action; t == nil || t.Kind() != types.VariantKind || t.IsRecursive() || len(t.Members()) == 1 {
		return nil
	}
	first := 1
	for tag, member := range sys.Action.Members() {
		p := Payload{Type: types.Unit, sys: sys, tag: tag, first: first}
		if member.Type != nil {
			end := first + encode.CountLeaves(member.Type)
			p.Type, p.Vars, first = member.Type, sys.ActionVars[first:end:end], end
		}
		payloads = append(payloads, p)
	}
	return payloads
}

func (sys *System) wholeAction() Payload {
	return Payload{Type: sys.Action, Vars: sys.ActionVars, sys: sys, tag: -1}
}

// PayloadFor returns the part that is used by every action which a formula allows.
func (sys *System) PayloadFor(formula *smt.Term) Payload {
	if sys.payloads != nil {
		if tags := sys.ActionTags(formula); len(tags) == 1 {
			return sys.payloads[tags[0]]
		}
	}
	return sys.wholeAction()
}

// WithoutAbsentPayloads drops the conjuncts of a condition that read what a constructor holds, though the condition
// rules that constructor out. Taking a guard apart makes those, and they speak of no action.
func (sys *System) WithoutAbsentPayloads(condition *smt.Term) *smt.Term {
	if sys.payloads == nil {
		return condition
	}
	tag := sys.ActionVars[0]
	isAbsent := func(variable *smt.Term) bool {
		place := sys.places[variable.ID()] - len(sys.StateVars)
		holder := sort.Search(len(sys.payloads), func(i int) bool { return sys.payloads[i].first > place }) - 1
		return holder >= 0 && !condition.Bounds().Admits(tag, smt.Int(num.Int(int64(holder))))
	}
	return smt.And(slices.DeleteFunc(slices.Clone(condition.Conjuncts()), func(conjunct *smt.Term) bool {
		testsTag := slices.ContainsFunc(conjunct.Vars(), func(variable *smt.Term) bool { return variable.ID() == tag.ID() })
		return !testsTag && slices.ContainsFunc(conjunct.Vars(), isAbsent)
	})...)
}

// PayloadOf returns the part that an action uses, and its value there. Any of the action may be Missing.
func (sys *System) PayloadOf(action eval.Value) (Payload, eval.Value) {
	if sys.payloads == nil || action.IsMissing() {
		return sys.wholeAction(), action
	}
	p := sys.payloads[action.Tag()]
	if sys.Action.Members()[p.tag].Type == nil {
		return p, eval.Tuple()
	}
	return p, action.Payload()
}

// Action is the inverse of [System.PayloadOf].
func (p Payload) Action(value eval.Value) eval.Value {
	switch {
	case p.tag < 0:
		return value
	case p.sys.Action.Members()[p.tag].Type == nil:
		return eval.Constructor(p.tag)
	}
	return eval.Constructor(p.tag).With(value)
}

// At is [System.At] for the action whose payload has these leaves. Those of the other constructors are zero.
func (p Payload) At(state, leaves []*smt.Term) *smt.Substitution {
	return p.sys.substitution(state, func(i int, variable *smt.Term) *smt.Term {
		switch {
		case i >= p.first && i-p.first < len(leaves):
			return leaves[i-p.first]
		case i == 0:
			return smt.Int(num.Int(int64(p.tag)))
		}
		return variable.Sort().Zero()
	})
}

// AtInput returns the substitution of an input's constants for the state and the action.
func (sys *System) AtInput(in Input) *smt.Substitution {
	p, value := sys.PayloadOf(in.Action)
	return p.At(sys.Leaves(in.State), encode.Leaves(encode.Const(value, p.Type), p.Type))
}
