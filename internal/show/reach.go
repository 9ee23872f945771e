package show

import (
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/report"
	"github.com/specloom/specloom/internal/terminal"
	"github.com/specloom/specloom/internal/views"
)

// A property is an invariant, a bad scenario, a goal or a trap.
type property struct {
	style terminal.Style
	show  func(*Page)
}

func safetyOf(r *report.Report) (properties []property) {
	for _, inv := range r.Invariants {
		properties = append(properties, property{invariantStyle(inv), func(p *Page) { p.invariant(inv) }})
	}
	return append(properties, flagged(r, func(sc analysis.Scenario) bool { return sc.Flags.Bad })...)
}

func livenessOf(r *report.Report) []property {
	return flagged(r, func(sc analysis.Scenario) bool { return sc.Flags.Goal })
}

func trapsOf(r *report.Report) (properties []property) {
	for _, trap := range r.Traps {
		properties = append(properties, property{terminal.Warning, func(p *Page) { p.trap(trap) }})
	}
	if r.Live == analysis.Yes && !r.TrapsComplete {
		properties = append(properties, property{terminal.Faint, func(p *Page) {
			p.Item(terminal.Faint, "Not every reachable state was searched for traps")
		}})
	}
	return properties
}

func flagged(r *report.Report, has func(analysis.Scenario) bool) (properties []property) {
	for _, sc := range r.Scenarios {
		if has(sc) {
			properties = append(properties, property{reachStyle(sc), func(p *Page) { p.reach(sc) }})
		}
	}
	return properties
}

func (p *Page) properties(heading string, properties []property, usual int, rest string) {
	properties = worstFirst(properties, func(x property) terminal.Style { return x.style })
	part(p, heading, properties, usual, rest, func(x property) { x.show(p) })
}

func (p *Page) noStart() {
	p.Item(terminal.Warning, "%s", terminal.Prose("There is no initial state, so nothing can happen, and safety and liveness are not checked: add an `init`."))
}

// TruthStyle judges some answers by the worst.
func TruthStyle(truths ...analysis.Truth) terminal.Style {
	switch {
	case slices.Contains(truths, analysis.No):
		return terminal.Bad
	case slices.Contains(truths, analysis.Undecided):
		return terminal.Unknown
	}
	return terminal.Good
}

// An Aspect is safety or liveness.
type Aspect struct {
	heading, rest string
	truth         analysis.Truth
	verdicts      [3]string // by truth
	properties    []property
	ifNone        string
}

// Safety has the invariants and the bad scenarios.
func Safety(r *report.Report) Aspect {
	return Aspect{
		"Safety", "reach safety --all", r.Safe,
		[...]string{analysis.Undecided: "safety is undecided", analysis.No: "UNSAFE", analysis.Yes: "SAFE"},
		safetyOf(r), " (there is no invariant or bad scenario)",
	}
}

// Liveness has the goals and the traps.
func Liveness(r *report.Report) Aspect {
	return Aspect{
		"Liveness", "reach liveness --all", r.Live,
		[...]string{analysis.Undecided: "liveness is undecided", analysis.No: "NOT LIVE", analysis.Yes: "LIVE"},
		append(livenessOf(r), trapsOf(r)...), " (there is no goal)",
	}
}

// Aspects shows the properties of each, and one verdict on them all.
func (p *Page) Aspects(r *report.Report, aspects ...Aspect) {
	var truths []analysis.Truth
	var verdicts []string
	for _, x := range aspects {
		verdict := x.verdicts[x.truth]
		if x.truth == analysis.Yes && x.properties == nil {
			verdict += x.ifNone
		}
		truths, verdicts = append(truths, x.truth), append(verdicts, verdict)
		if r.HasInitialState {
			p.properties(x.heading, x.properties, Several, x.rest)
		}
	}
	if !r.HasInitialState {
		p.Gap()
		p.noStart()
	}
	p.leftOut(r)
	p.Gap()
	p.Verdict(TruthStyle(truths...), "%s", Capital(strings.Join(verdicts, ", ")))
}

// ReachOverview shows the size of the scenario graph, what is reached, and both aspects.
func (p *Page) ReachOverview(r *report.Report, overview *views.ReachOverview) {
	rows := [][]terminal.Text{field("graph", terminal.Count(overview.Nodes, "scenario")+", "+terminal.Count(overview.Edges, "edge"))}
	add := func(label string, names []string) {
		if len(names) > 0 {
			rows = append(rows, field(label, p.Names(names)))
		}
	}
	add("first steps", overview.Initials)
	add("reachable", overview.Reachable)
	add("unreachable", overview.Unreachable)
	add("undecided", overview.Unknown)
	p.Table(rows)
	p.Aspects(r, Safety(r), Liveness(r))
}

// Unreachable shows the scenarios that no run is known to reach.
func (p *Page) Unreachable(r *report.Report, sorted views.Reachability) {
	style, verdict := terminal.Good, terminal.Sprintf("%d of %s cannot be reached", len(sorted.Unreachable), terminal.Count(len(r.Scenarios), "scenario"))
	switch {
	case len(sorted.Unknown) > 0:
		style, verdict = terminal.Unknown, verdict+terminal.Sprintf(", and %d undecided", len(sorted.Unknown))
	case len(sorted.Unreachable) == 0:
		verdict = "No scenario is unreachable"
	case slices.ContainsFunc(r.Scenarios, func(sc analysis.Scenario) bool { return sc.Reach == analysis.Unreachable && !sc.Flags.Bad }):
		style = terminal.Warning
	}
	others := only(r.Scenarios, func(sc analysis.Scenario) bool { return sc.Reach != analysis.Reachable && sc.Reach != analysis.NoStep })
	List(p, worstFirst(others, reachStyle), Screenful, "reach unreachable --all", p.reach)
	p.Gap()
	p.Verdict(style, "%s", verdict)
}

// Selection shows the scenarios that have a relation, such as "may follow `pay`".
func (p *Page) Selection(r *report.Report, s *views.Selection, relation, rest string) {
	style := terminal.Faint
	if !s.Complete() {
		style = terminal.Unknown
	}
	p.Verdict(style, "%s %s", terminal.Count(len(s.Scenarios), "scenario"), relation)
	p.Indent(2, func() { List(p, s.Scenarios, Screenful, rest, func(name string) { p.Line("%s", name) }) })
	if len(s.Unknown) > 0 {
		p.Item(terminal.Unknown, "It is undecided for %s", p.Names(s.Unknown))
	}
	p.leftOut(r)
}

// RunToStyle judges whether there is a run, by what the scenario or the invariant asks for.
func RunToStyle(to *views.RunTo) terminal.Style {
	if to.Invariant != nil {
		return invariantStyle(*to.Invariant)
	}
	return reachStyle(*to.Scenario)
}

// RunTo shows the verdict on a scenario or an invariant, and its run.
func (p *Page) RunTo(to *views.RunTo) {
	if to.Invariant != nil {
		p.invariant(*to.Invariant)
	} else if p.reach(*to.Scenario); !to.Scenario.Flags.Bad { // the run of a bad one is always shown
		p.run(to.Name, to.Run.Whole())
	}
}
