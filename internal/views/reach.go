package views

import (
	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/report"
)

// Safety says whether a `bad` scenario can fire or an invariant can break.
type Safety struct {
	Safe             analysis.Truth    `json:"safe"`
	BadsReachable    []string          `json:"bads_reachable"`
	SafetyViolations []SafetyViolation `json:"safety_violations"`
	SafetyUnknown    []string          `json:"safety_unknown"` // the `bad` scenarios and invariants that are undecided
}

// A SafetyViolation names a `bad` scenario or an invariant. Path has the scenarios of its run.
type SafetyViolation struct {
	Bad       string        `json:"bad,omitzero"`
	Invariant string        `json:"invariant,omitzero"`
	Path      []string      `json:"path"`
	Run       *analysis.Run `json:"run"`
}

// SafetyOf answers the question of safety from a report.
func SafetyOf(r *report.Report) Safety {
	s := Safety{Safe: r.Safe}
	violate := func(v SafetyViolation) {
		for _, step := range v.Run.Whole().Steps {
			v.Path = append(v.Path, step.Label)
		}
		s.SafetyViolations = append(s.SafetyViolations, v)
	}
	for _, inv := range r.Invariants {
		switch inv.Verdict {
		case analysis.Violated:
			violate(SafetyViolation{Invariant: inv.Name, Run: inv.Run})
		case analysis.VerdictUnknown:
			s.SafetyUnknown = append(s.SafetyUnknown, inv.Name)
		}
	}
	for _, sc := range r.Scenarios {
		switch {
		case sc.Flags.Bad && sc.Reach == analysis.Reachable:
			s.BadsReachable = append(s.BadsReachable, sc.Name)
			violate(SafetyViolation{Bad: sc.Name, Run: sc.Run})
		case sc.Flags.Bad && sc.Reach == analysis.ReachUnknown:
			s.SafetyUnknown = append(s.SafetyUnknown, sc.Name)
		}
	}
	return s
}

// Liveness says whether every `goal` scenario can fire.
type Liveness struct {
	Live               analysis.Truth      `json:"live"`
	GoalsUnreachable   []string            `json:"goals_unreachable"`
	LivenessViolations []LivenessViolation `json:"liveness_violations"`
	LivenessUnknown    []string            `json:"liveness_unknown"` // the goals that are undecided
	Traps              []analysis.Trap     `json:"traps"`
	TrapsComplete      bool                `json:"traps_complete"`
}

// A LivenessViolation is a goal, and how it was proved unreachable.
type LivenessViolation struct {
	Goal   string `json:"goal"`
	Reason string `json:"reason"`
}

// LivenessOf answers the question of liveness from a report.
func LivenessOf(r *report.Report) Liveness {
	l := Liveness{Live: r.Live, Traps: r.Traps, TrapsComplete: r.TrapsComplete}
	for _, sc := range r.Scenarios {
		switch {
		case !sc.Flags.Goal || sc.Reach == analysis.Reachable:
		case sc.Reach == analysis.Unreachable && r.HasInitialState:
			l.GoalsUnreachable = append(l.GoalsUnreachable, sc.Name)
			l.LivenessViolations = append(l.LivenessViolations, LivenessViolation{sc.Name, sc.Reason})
		default:
			l.LivenessUnknown = append(l.LivenessUnknown, sc.Name)
		}
	}
	return l
}

// Properties is safety and liveness together.
type Properties struct {
	Safety
	Liveness
}

// PropertiesOf answers both questions from a report.
func PropertiesOf(r *report.Report) Properties {
	return Properties{SafetyOf(r), LivenessOf(r)}
}

// Reachability sorts the scenarios by whether they can fire.
type Reachability struct {
	HasInitialState bool     `json:"has_initial_state"`
	Reachable       []string `json:"reachable"`
	Unreachable     []string `json:"unreachable"`
	Unknown         []string `json:"unknown"`
}

// ReachabilityOf sorts the reported scenarios.
func ReachabilityOf(r *report.Report) Reachability {
	names := map[analysis.Reach][]string{}
	for _, sc := range r.Scenarios {
		names[sc.Reach] = append(names[sc.Reach], sc.Name)
	}
	return Reachability{r.HasInitialState, names[analysis.Reachable], names[analysis.Unreachable], names[analysis.ReachUnknown]}
}

// A ReachOverview is the size of the scenario graph, and the verdicts on reachability.
type ReachOverview struct {
	Nodes    int      `json:"nodes"`
	Edges    int      `json:"edges"`    // with those that are undecided
	Initials []string `json:"initials"` // the scenarios that can fire in an initial state
	Reachability
	Properties
}

// ReachOverviewOf works out the scenario graph, and sums up the report.
func ReachOverviewOf(r *report.Report) (*ReachOverview, error) {
	g, err := NodesOf(r)
	if err != nil {
		return nil, err
	}
	overview := &ReachOverview{Nodes: len(g.Nodes), Reachability: ReachabilityOf(r), Properties: PropertiesOf(r)}
	for _, node := range g.Nodes {
		if node.Initial == analysis.Yes {
			overview.Initials = append(overview.Initials, node.Name)
		}
	}
	eachEdge(r, func(ScenarioEdge) { overview.Edges++ })
	return overview, r.Analysis.Solver.Err()
}

// A RunTo says whether a run fires a scenario, or breaks an invariant, and gives one.
type RunTo struct {
	Name   string         `json:"name"`
	Reach  analysis.Reach `json:"reach"`
	Reason string         `json:"reason,omitzero"`
	Run    *analysis.Run  `json:"run"`

	// One of these is the form that has the name.
	Scenario  *analysis.Scenario  `json:"-"`
	Invariant *analysis.Invariant `json:"-"`
}

// FindRun finds the reported run for a scenario or, if none has the name, for an invariant.
func FindRun(r *report.Report, name string) (*RunTo, error) {
	var names []string
	for _, sc := range r.Scenarios {
		if names = append(names, sc.Name); sc.Name == name {
			return &RunTo{Name: name, Reach: sc.Reach, Reason: sc.Reason, Run: sc.Run, Scenario: &sc}, nil
		}
	}
	reaches := map[analysis.Verdict]analysis.Reach{
		analysis.Violated: analysis.Reachable, analysis.Proved: analysis.Unreachable, analysis.VerdictUnknown: analysis.ReachUnknown,
	}
	for _, inv := range r.Invariants {
		if names = append(names, inv.Name); inv.Name == name {
			return &RunTo{Name: name, Reach: reaches[inv.Verdict], Reason: inv.Reason, Run: inv.Run, Invariant: &inv}, nil
		}
	}
	return nil, noSuchName("scenario or invariant", name, names)
}

func noSuchName(what, name string, names []string) error {
	return diag.Errorf("there is no %s `%s`", what, name).Hintf("`specloom view state` lists what the spec has").Suggest(name, names)
}
