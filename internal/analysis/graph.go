package analysis

import (
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// The Graph has an edge from one valid scenario to another if the first can produce a state in
// which the second can fire. It over-approximates: no path is a proof, but a path proves nothing.
// Edges are worked out when they are asked for, with the analysis's solver.
type Graph struct {
	a          *Analysis
	nextAction []*smt.Term
	after      map[smt.ID]*smt.Substitution // by effect
	unchanged  *smt.Substitution            // moves a formula to the step after one with no effect
	initial    *smt.Term
	edges
}

// Graph returns the scenario graph. The base must be valid.
func (a *Analysis) Graph() *Graph {
	if a.graph == nil {
		a.graph = &Graph{
			a:          a,
			nextAction: system.Copy(a.System.ActionVars, "next"),
			after:      map[smt.ID]*smt.Substitution{},
			initial:    a.origin().initial,
		}
		a.graph.unchanged = a.graph.then(a.System.StateVars)
	}
	return a.graph
}

// Starts says whether the scenario can fire in an initial state.
func (g *Graph) Starts(sc *system.Scenario) Truth {
	return possible(g.a.Solver.Decide(g.initial, sc.Guard))
}

// then returns the substitution that moves a formula to the step after an effect.
func (g *Graph) then(effect []*smt.Term) *smt.Substitution {
	id := smt.Fingerprint(effect...)
	if g.after[id] == nil {
		g.after[id] = g.a.System.At(effect, g.nextAction)
	}
	return g.after[id]
}

// afterMove is then, for a move.
func (g *Graph) afterMove(m *move) *smt.Substitution {
	if m.then == nil {
		m.then = g.then(m.effect)
	}
	return m.then
}

func possible(r smt.Result) Truth {
	return [...]Truth{smt.Unknown: Undecided, smt.Sat: Yes, smt.Unsat: No}[r.Status]
}
