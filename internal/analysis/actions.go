package analysis

import (
	"math/rand/v2"
	"slices"

	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

const (
	actionsPerScenario = 16
	partsDrawnOn       = 64
	longestNewText     = 32
)

// An actionPool supplies the scout with actions: each scenario's example, and variations on it that
// draw on the constants in the spec and the values in the state, since guards turn on those.
type actionPool struct {
	*actionSource
	random *rand.Rand
	suited map[int][]pooledAction // by scenario index, besides the example
}

// An actionSource is what all the pools of one search share.
type actionSource struct {
	reach     *reach
	any       eval.Value     // for predicates that do not read it
	examples  []pooledAction // by scenario index
	constants map[smt.Sort][]*smt.Term
}

// A pooledAction has the constants that its leaves were given, so that varying it need not take it apart.
type pooledAction struct {
	value   eval.Value
	payload *system.Payload
	leaves  []*smt.Term // of the payload
}

func newPooledAction(payload *system.Payload, leaves []*smt.Term) pooledAction {
	value, _ := encode.ReadLeaves(leaves, payload.Type)
	return pooledAction{payload.Action(value), payload, leaves}
}

func newActionPool(r *reach, random *rand.Rand) *actionPool {
	source := &actionSource{reach: r, any: r.System.Decode(nil).Action, examples: make([]pooledAction, len(r.byScenario))}
	return source.newPool(random)
}

// newPool returns a pool that has learnt nothing yet.
func (s *actionSource) newPool(random *rand.Rand) *actionPool {
	return &actionPool{actionSource: s, random: random, suited: map[int][]pooledAction{}}
}

func (s *actionSource) example(sc *system.Scenario) *pooledAction {
	example := &s.examples[sc.Index]
	if example.payload == nil {
		payload := s.reach.System.PayloadFor(sc.Guard)
		*example = newPooledAction(&payload, smt.SubstituteFunc(s.reach.example(sc).Eval).All(payload.Vars))
	}
	return example
}

// keep remembers an action that the scenario allowed.
func (p *actionPool) keep(sc *system.Scenario, a pooledAction) {
	if suited := p.suited[sc.Index]; len(suited) < actionsPerScenario {
		p.suited[sc.Index] = append(suited, a)
	} else {
		suited[p.random.IntN(len(suited))] = a
	}
}

// vary returns an action that suited the scenario before, or such an action with some leaves changed.
func (p *actionPool) vary(sc *system.Scenario, state eval.Value) (a pooledAction, isNew bool) {
	suited := p.suited[sc.Index]
	if i := p.random.IntN(len(suited) + 1); i < len(suited) {
		a = suited[i]
	} else {
		a = *p.example(sc)
	}
	if p.random.IntN(actionsPerScenario+4) <= len(suited) {
		return a, false
	}
	for i, variable := range a.payload.Vars {
		if !variable.IsVar() || p.random.IntN(2) == 0 {
			continue
		}
		if value := p.draw(variable, state); value.ID() != a.leaves[i].ID() && sc.Guard.Bounds().Admits(variable, value) {
			if !isNew {
				a.leaves, isNew = slices.Clone(a.leaves), true
			}
			a.leaves[i] = value
		}
	}
	if isNew {
		a = newPooledAction(a.payload, a.leaves)
	}
	return a, isNew
}

func (p *actionPool) draw(variable *smt.Term, state eval.Value) *smt.Term {
	sort := variable.Sort()
	switch {
	case sort == smt.BoolSort:
		return smt.Bool(p.random.IntN(2) == 0)
	case variable.EnumSize() > 0:
		return smt.Int(num.Int(p.random.Int64N(int64(variable.EnumSize()))))
	}
	choices := p.specConstants()[sort]
	if p.random.IntN(4) == 0 {
		if own := constantsIn(p.reach.leavesOf(state), sort); len(own) > 0 {
			choices = own
		}
	}
	if len(choices) == 0 {
		return sort.Zero()
	}
	value := choices[p.random.IntN(len(choices))]
	if sort == smt.StringSort && len(value.Text()) < longestNewText && p.random.IntN(4) == 0 { // a set of names fills only with new ones
		return smt.String(value.Text() + string(rune('a'+p.random.IntN(26))))
	}
	if sort != smt.IntSort && sort != smt.RealSort {
		return value
	}
	n := value.Num().Add(num.Int([]int64{0, 0, 1, -1}[p.random.IntN(4)]))
	if p.random.IntN(6) == 0 {
		n = n.Neg()
	}
	if sort == smt.RealSort {
		return smt.Real(n)
	}
	return smt.Int(n)
}

// constantsIn returns those of a sort among the leaves of a state, and among the first parts of its lists and maps.
func constantsIn(leaves []*smt.Term, sort smt.Sort) (found []*smt.Term) {
	for i, most := 0, len(leaves)+partsDrawnOn; i < len(leaves); i++ {
		if leaves[i].Sort() == sort {
			found = append(found, leaves[i])
		}
		parts := leaves[i].Args()
		leaves = append(leaves, parts[:min(len(parts), most-len(leaves))]...)
	}
	return found
}

func (s *actionSource) specConstants() map[smt.Sort][]*smt.Term {
	if s.constants == nil {
		roots := []*smt.Term{smt.Int(num.Int(1)), smt.Real(num.Int(1)), smt.String("a")}
		for _, t := range s.reach.targets {
			roots = append(roots, t.formula)
		}
		// What a list or a map holds at the start may be named nowhere else.
		for _, state := range s.reach.inits {
			roots = append(roots, slices.DeleteFunc(s.reach.leavesOf(state), func(leaf *smt.Term) bool { return leaf.Sort().IsScalar() })...)
		}
		s.constants = map[smt.Sort][]*smt.Term{}
		smt.Walk(func(t *smt.Term) {
			if t.IsConst() {
				s.constants[t.Sort()] = append(s.constants[t.Sort()], t)
			}
		}, roots...)
	}
	return s.constants
}
