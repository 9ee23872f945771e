package analysis

import (
	"slices"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

// Conflicts can number the square of the scenarios. Past this many gaps and conflicts, reach is unknown.
const maxProbes = 12_000

// A probe is the inputs of a gap, a conflict or an exercise. To ask whether they can arise, the search treats
// it as one more scenario, which changes nothing.
type probe struct {
	name     string // no scenario's: it has a space
	literals []system.Literal
	formula  *smt.Term
	example  smt.Model
	confirm  func(system.Input) (bool, error) // if the formula says more than the literals
	pair     [2]*system.Scenario              // of a conflict
	target   *target
}

func (r *reach) addProbes() {
	var probes []*probe
	for _, c := range r.Conflicts {
		probes = append(probes, c.probe)
	}
	for _, region := range r.Complement.Regions {
		probes = append(probes, region.probe)
	}
	for _, p := range probes[:min(len(probes), maxProbes)] {
		r.addProbe(p)
	}
}

func (r *reach) addProbe(p *probe) {
	standIn := &system.Scenario{
		Scenario: &spec.Scenario{Name: p.name},
		Index:    len(r.byScenario), Literals: p.literals, Guard: p.formula,
	}
	p.target = r.add(&target{key: p.name, scenario: standIn, probe: p, formula: p.formula})
	r.byScenario = append(r.byScenario, p.target)
}

// subjects returns the valid scenarios, and those that stand in for probes.
func (r *reach) subjects() (all []*system.Scenario) {
	for _, t := range r.targets {
		if t.scenario != nil {
			all = append(all, t.scenario)
		}
	}
	return all
}

// reportProbes says which gaps and conflicts can arise, and ranks those first. They are
// findings either way, so one whose reach is unknown is no open question.
func (r *reach) reportProbes(provable bool) {
	reached := func(p *probe, witness func(system.Input)) Reached {
		switch t := p.target; {
		case t != nil && t.run != nil:
			witness(system.Input{State: t.run.state, Action: t.run.action})
			return Reached{Reach: Reachable, Run: t.run.parent.show(r.System)}
		case provable && t != nil && t.proof != "":
			return Reached{Reach: Unreachable}
		}
		return Reached{Reach: ReachUnknown}
	}
	for i := range r.Conflicts {
		c := &r.Conflicts[i]
		if c.Reached = reached(c.probe, func(in system.Input) { r.showConflict(c, in) }); c.Reach != Reachable {
			r.showConflict(c, r.System.Decode(c.probe.example))
		}
	}
	for i := range r.Complement.Regions {
		region := &r.Complement.Regions[i]
		region.Reached = reached(region.probe, func(in system.Input) { region.Witness = show(r.System, in) })
	}
	rank := map[Reach]int{Reachable: 0, ReachUnknown: 1, Unreachable: 2}
	slices.SortStableFunc(r.Conflicts, func(x, y Conflict) int { return rank[x.Reach] - rank[y.Reach] })
	slices.SortStableFunc(r.Complement.Regions, func(x, y Region) int { return rank[x.Reach] - rank[y.Reach] })
}
