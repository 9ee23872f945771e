package analysis

import (
	"encoding/binary"
	"math"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// edges holds what the graph's edges have in common. There can be millions, but they are made of
// few questions: each about some parts of one guard, and of another after an effect.
type edges struct {
	vertices []*vertex // by scenario index
	parts    map[smt.ID]*part
	bits     map[smt.ID]int   // of variables
	answers  map[string]Truth // by the numbers of the parts
	samples  smt.Samples

	pending, group []*part
	sampled        []*smt.Sampled
	key            []byte
}

func newEdges(scenarios int) edges {
	return edges{vertices: make([]*vertex, scenarios), parts: map[smt.ID]*part{}, bits: map[smt.ID]int{}, answers: map[string]Truth{}}
}

// A part is a formula that shares no variable with the rest of its guard, or such a formula after an effect.
type part struct {
	formula *smt.Term
	bounds  smt.Bounds
	number  int
	reads   uint64 // a bit for each variable. Two may share one, which only makes a question larger.

	sampled *smt.Sampled
}

type vertex struct {
	guard   []*part
	onState []*part // those that a step before can matter to. The others can hold, as the scenario is valid.
	effect  *effect
	bounds  smt.Bounds // of the guard
}

// Edge says whether to can fire straight after from. Both must be valid. Only No rules the edge out.
func (g *Graph) Edge(from, to *system.Scenario) Truth {
	source, target := g.vertexOf(from), g.vertexOf(to)
	if source.effect.sets.Excludes(target.bounds) {
		return No
	}
	g.pending = g.pending[:0]
	for _, p := range target.onState {
		switch moved := g.moved(p, source.effect); {
		case moved.formula.IsTrue():
		case source.bounds.Excludes(moved.bounds):
			return No
		default:
			g.pending = append(g.pending, moved)
		}
	}
	edge, asked := Yes, len(g.pending)
	g.pending = append(g.pending, source.guard...)
	for i := range asked {
		if g.pending[i] == nil {
			continue
		}
		switch g.canHold(g.takeGroup(i)) {
		case No:
			return No
		case Undecided:
			edge = Undecided
		}
	}
	return edge
}

// Candidates returns, in order, at least the steps to which a scenario has an edge. In a state machine they are few.
func (g *Graph) Candidates(from *system.Scenario) []*system.Scenario {
	places := g.guards().Possible(g.endOf(from).Bounds())
	candidates := make([]*system.Scenario, len(places))
	for i, place := range places {
		candidates[i] = g.a.Steps[place]
	}
	return candidates
}

// takeGroup removes a pending part, and all that share a variable with it or with each other.
func (e *edges) takeGroup(first int) []*part {
	reads := e.pending[first].reads
	e.group, e.pending[first] = append(e.group[:0], e.pending[first]), nil
	for size := 0; size < len(e.group); {
		size = len(e.group)
		for i, p := range e.pending {
			if p != nil && p.reads&reads != 0 {
				e.group, e.pending[i], reads = append(e.group, p), nil, reads|p.reads
			}
		}
	}
	return e.group
}

func (g *Graph) canHold(parts []*part) Truth {
	g.key = g.key[:0]
	for _, p := range parts {
		g.key = binary.AppendUvarint(g.key, uint64(p.number))
	}
	answer, known := g.answers[string(g.key)]
	if known {
		return answer
	}
	g.sampled = g.sampled[:0]
	for _, p := range parts {
		g.sampled = append(g.sampled, p.sampled)
	}
	if g.samples.Satisfy(g.sampled) {
		return Yes
	}
	formulas := make([]*smt.Term, len(parts))
	for i, p := range parts {
		formulas[i] = p.formula
	}
	result := g.a.Solver.Check(formulas...)
	if result.Status == smt.Sat {
		g.samples.Add(g.sampled, result.Model)
	}
	// An answer that is lacking may come from an interruption.
	if answer = possible(result); answer != Undecided && len(g.answers) < maxEdgeAnswers {
		g.answers[string(g.key)] = answer
	}
	return answer
}

const maxEdgeAnswers = 1 << 20

func (g *Graph) vertexOf(sc *system.Scenario) *vertex {
	if known := g.vertices[sc.Index]; known != nil {
		return known
	}
	v := &vertex{effect: g.effectOf(sc.Effect), bounds: sc.Guard.Bounds()}
	for _, formula := range smt.IndependentParts(sc.Guard) {
		p := g.partOf(formula)
		if v.guard = append(v.guard, p); formula.CallsOpaque() || g.readsState(formula) {
			v.onState = append(v.onState, p)
		}
	}
	g.vertices[sc.Index] = v
	return v
}

func (e *edges) partOf(formula *smt.Term) *part {
	if known := e.parts[formula.ID()]; known != nil {
		return known
	}
	p := &part{formula: formula, bounds: formula.Bounds(), number: len(e.parts), sampled: e.samples.Of(formula)}
	for _, variable := range formula.Vars() {
		if _, known := e.bits[variable.ID()]; !known {
			e.bits[variable.ID()] = len(e.bits) % 64
		}
		p.reads |= 1 << e.bits[variable.ID()]
	}
	if formula.CallsOpaque() {
		p.reads = math.MaxUint64
	}
	e.parts[formula.ID()] = p
	return p
}

func (e *edges) moved(p *part, by *effect) *part {
	if missing := p.number + 1 - len(by.moved); missing > 0 {
		by.moved = append(by.moved, make([]*part, missing)...)
	}
	if by.moved[p.number] == nil {
		by.moved[p.number] = e.partOf(by.then.Apply(p.formula))
	}
	return by.moved[p.number]
}
