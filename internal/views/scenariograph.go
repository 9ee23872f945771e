package views

import (
	"slices"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/report"
	"github.com/specloom/specloom/internal/system"
)

// A ScenarioGraph says which valid scenarios may follow which. See [analysis.Graph].
type ScenarioGraph struct {
	Nodes   []ScenarioNode `json:"nodes"`
	Edges   []ScenarioEdge `json:"edges"`
	LeftOut []string       `json:"left_out"`
}

// A ScenarioNode is a valid scenario.
type ScenarioNode struct {
	Name    string         `json:"name"`
	Flags   []string       `json:"flags"`
	Initial analysis.Truth `json:"initial"` // whether it can fire in an initial state
	Reach   analysis.Reach `json:"reach"`
}

// A ScenarioEdge says that To can fire in a state that From can produce, or that this is undecided.
type ScenarioEdge struct {
	From      string `json:"from"`
	To        string `json:"to"`
	Undecided bool   `json:"undecided"`
}

// GraphOf works out the whole scenario graph, with the report's solver.
func GraphOf(r *report.Report) (*ScenarioGraph, error) {
	view, err := NodesOf(r)
	if err != nil {
		return nil, err
	}
	eachEdge(r, func(e ScenarioEdge) { view.Edges = append(view.Edges, e) })
	return view, r.Analysis.Solver.Err()
}

func eachEdge(r *report.Report, visit func(ScenarioEdge)) {
	for _, from := range r.Analysis.Steps {
		for _, to := range r.Analysis.Graph().Candidates(from) {
			visitEdge(r, from, to, visit)
		}
	}
}

func visitEdge(r *report.Report, from, to *system.Scenario, visit func(ScenarioEdge)) {
	if edge := r.Analysis.Graph().Edge(from, to); edge != analysis.No {
		visit(ScenarioEdge{from.Name, to.Name, edge == analysis.Undecided})
	}
}

// A Selection is the valid scenarios that answer a question about the graph.
type Selection struct {
	Scenarios []string `json:"scenarios"`
	Unknown   []string `json:"unknown"` // those for which it is undecided
	LeftOut   []string `json:"left_out"`
}

// Complete reports whether the answer is whole.
func (s *Selection) Complete() bool { return len(s.Unknown)+len(s.LeftOut) == 0 }

func selectScenarios(r *report.Report, test func(*analysis.Graph, *system.Scenario) analysis.Truth) (*Selection, error) {
	if err := NeedInputs(r); err != nil {
		return nil, err
	}
	names := map[analysis.Truth][]string{}
	for _, sc := range r.Analysis.Steps {
		answer := test(r.Analysis.Graph(), sc)
		names[answer] = append(names[answer], sc.Name)
	}
	return &Selection{names[analysis.Yes], names[analysis.Undecided], LeftOut(r)}, r.Analysis.Solver.Err()
}

// Successors selects the scenarios that may fire straight after the named one.
func Successors(r *report.Report, name string) (*Selection, error) {
	from, err := graphNode(r, name)
	if err != nil {
		return nil, err
	}
	return selectScenarios(r, func(g *analysis.Graph, to *system.Scenario) analysis.Truth { return g.Edge(from, to) })
}

// Predecessors selects the scenarios after which the named one may fire.
func Predecessors(r *report.Report, name string) (*Selection, error) {
	to, err := graphNode(r, name)
	if err != nil {
		return nil, err
	}
	return selectScenarios(r, func(g *analysis.Graph, from *system.Scenario) analysis.Truth { return g.Edge(from, to) })
}

// Frontier selects the scenarios that none can follow.
func Frontier(r *report.Report) (*Selection, error) {
	return selectScenarios(r, func(g *analysis.Graph, from *system.Scenario) analysis.Truth {
		last := analysis.Yes
		for _, to := range g.Candidates(from) {
			switch g.Edge(from, to) {
			case analysis.Yes:
				return analysis.No
			case analysis.Undecided:
				last = analysis.Undecided
			}
		}
		return last
	})
}

func graphNode(r *report.Report, name string) (*system.Scenario, error) {
	if err := NeedInputs(r); err != nil {
		return nil, err
	}
	var names []string
	for _, sc := range r.Scenarios {
		names = append(names, sc.Name)
	}
	switch i := slices.Index(names, name); {
	case i < 0:
		return nil, noSuchName("scenario", name, names)
	case r.Scenarios[i].Status != analysis.StatusValid:
		return nil, diag.Errorf("the scenario `%s` has the status %s, and only valid ones are in the graph", name, r.Scenarios[i].Status).
			Hintf("`specloom check` says why")
	case r.Scenarios[i].Flags.Unspecified:
		return nil, diag.Errorf("the scenario `%s` is `unspecified`, so it is no step and is not in the graph", name).Hintf("name another")
	default:
		return r.Analysis.System.Scenarios[i], nil
	}
}

// NodesOf returns the scenario graph without its edges, which can number the square of the spec's size.
func NodesOf(r *report.Report) (*ScenarioGraph, error) {
	if err := NeedInputs(r); err != nil {
		return nil, err
	}
	view := &ScenarioGraph{LeftOut: LeftOut(r)}
	for _, sc := range r.Analysis.Steps {
		view.Nodes = append(view.Nodes, ScenarioNode{sc.Name, sc.Words(), r.Analysis.Graph().Starts(sc), r.Scenarios[sc.Index].Reach})
	}
	return view, r.Analysis.Solver.Err()
}

// Neighbours returns the edges of the scenario graph that start or end at the named scenario.
func Neighbours(r *report.Report, name string) (edges []ScenarioEdge, err error) {
	centre, err := graphNode(r, name)
	if err != nil {
		return nil, err
	}
	add := func(e ScenarioEdge) { edges = append(edges, e) }
	for _, other := range r.Analysis.Steps {
		if visitEdge(r, centre, other, add); other != centre {
			visitEdge(r, other, centre, add)
		}
	}
	return edges, r.Analysis.Solver.Err()
}
