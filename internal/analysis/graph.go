package analysis

import (
	"slices"
	"sync"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// The Graph has an edge from one valid scenario to another if the first can produce a state in
// which the second can fire. It over-approximates: no path is a proof, but a path proves nothing.
// Edges are worked out when they are asked for, with the analysis's solver.
type Graph struct {
	a          *Analysis
	nextAction []*smt.Term
	effects    map[smt.ID]*effect
	unchanged  *smt.Substitution // moves a formula to the step after one with no effect
	initial    *smt.Term
	moves      func() []*move
	arrivals   func() *arrivals
	guards     func() *smt.Index // of the steps
	edges
}

// Graph returns the scenario graph. The base must be valid.
func (a *Analysis) Graph() *Graph {
	if a.graph == nil {
		g := &Graph{
			a:          a,
			nextAction: system.Copy(a.System.ActionVars, "next"),
			effects:    map[smt.ID]*effect{},
			edges:      newEdges(len(a.System.Scenarios)),
			initial:    a.origin().initial,
			moves:      sync.OnceValue(func() []*move { return movesOf(a.Steps) }),
			guards:     sync.OnceValue(func() *smt.Index { return smt.NewIndex(system.Guards(a.Steps)) }),
		}
		g.unchanged, g.arrivals = g.effectOf(a.System.StateVars).then, sync.OnceValue(g.newArrivals)
		a.graph = g
	}
	return a.graph
}

// Starts says whether the scenario can fire in an initial state.
func (g *Graph) Starts(sc *system.Scenario) Truth {
	return possible(g.a.Solver.Decide(g.initial, sc.Guard))
}

// An effect is what some scenarios do to the state.
type effect struct {
	then  *smt.Substitution // moves a formula to the step after it
	sets  smt.Bounds        // of the state after it, where that is constant
	moved []*part           // by the number of a part
}

func (g *Graph) effectOf(leaves []*smt.Term) *effect {
	id := smt.Fingerprint(leaves...)
	if g.effects[id] == nil {
		g.effects[id] = &effect{then: g.a.System.At(leaves, g.nextAction), sets: g.constantsOf(leaves).Bounds()}
	}
	return g.effects[id]
}

// constantsOf returns what the constant leaves of a state say of its variables.
func (g *Graph) constantsOf(leaves []*smt.Term) *smt.Term {
	var constants []*smt.Term
	for i, leaf := range leaves {
		if leaf.IsConst() {
			constants = append(constants, smt.Eq(g.a.System.StateVars[i], leaf))
		}
	}
	return smt.And(constants...)
}

func (g *Graph) readsState(formula *smt.Term) bool {
	// A variable of the state is the same after a step that changes nothing, and one of the action is not.
	return slices.ContainsFunc(formula.Vars(), func(variable *smt.Term) bool { return g.unchanged.Apply(variable).ID() == variable.ID() })
}

// after returns what must hold before a move, for a formula to hold in the step after it.
func (g *Graph) after(m *move, formula *smt.Term) *smt.Term {
	if m.known == nil {
		m.known = g.effectOf(m.effect)
	}
	if m.known.sets.Excludes(formula.Bounds()) {
		return smt.False
	}
	return m.known.then.Apply(formula)
}

func possible(r smt.Result) Truth {
	return [...]Truth{smt.Unknown: Undecided, smt.Sat: Yes, smt.Unsat: No}[r.Status]
}
