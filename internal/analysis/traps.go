package analysis

import (
	"slices"
	"sync"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/system"
)

const (
	trapsPerGoal = 3
	trapSuspects = 100 // states to try, where not all can be listed
	fewGoals     = 16  // each of which gets a search for suspects of its own
	trapTrials   = 6   // of those, how many may go on to a proof
)

// trapped is what a search for traps finds.
type trapped struct {
	complete bool
	goals    []string
	ends     []*node // of a run that has lost each
}

// reportTraps lists states that have lost a goal. States after the goal do not count: most systems end somewhere.
func (r *reach) reportTraps(s *scout) {
	goals := slices.DeleteFunc(slices.Clone(r.Steps), func(sc *system.Scenario) bool { return !sc.Goal || r.byScenario[sc.Index].run == nil })
	if r.TrapsComplete = r.doubt() == ""; len(goals) == 0 || !r.TrapsComplete {
		return
	}
	found := r.cachedTraps(goals, func() trapped { return r.findTraps(s, goals) })
	r.TrapsComplete = found.complete
	for i, end := range found.ends {
		r.Traps = append(r.Traps, Trap{Goal: found.goals[i], Run: end.show(r.System)})
	}
}

func (r *reach) findTraps(s *scout, goals []*system.Scenario) (found trapped) {
	space := r.newSpace(200_000)
	var edges []edge
	found.complete = space.search(func(from, to int32, sc *system.Scenario) bool {
		if from != to || sc.Goal {
			edges = append(edges, edge{from, to, sc})
		}
		return true
	})
	// One search serves all the goals that it does not meet.
	shared := sync.OnceValues(func() ([]*node, map[*system.Scenario]bool) {
		suspects, met := s.suspects(nil), map[*system.Scenario]bool{}
		for _, suspect := range suspects {
			for _, n := range suspect.path() {
				met[n.scenario] = true
			}
		}
		return suspects, met
	})
	suspectsFor := func(goal *system.Scenario) []*node {
		if len(goals) > fewGoals {
			if suspects, met := shared(); !met[goal] {
				return suspects
			}
		}
		return s.suspects(goal)
	}
	for _, goal := range goals {
		var traps []*node
		switch {
		case r.interrupted():
		case found.complete:
			traps = space.traps(goal, edges)
		default:
			traps = s.provenTraps(goal, suspectsFor(goal))
		}
		for _, n := range traps {
			found.goals, found.ends = append(found.goals, goal.Name), append(found.ends, n)
		}
	}
	return found
}

type edge struct {
	from, to int32
	scenario *system.Scenario
}

// traps returns the first traps on the way from the start, at most one for each scenario that leads into one.
func (s *stateSpace) traps(goal *system.Scenario, edges []edge) (traps []*node) {
	into, outOf := make([][]int32, len(s.nodes)), make([][]edge, len(s.nodes))
	var hopeful []int32
	for _, e := range edges {
		if e.scenario == goal {
			hopeful = append(hopeful, e.from)
		} else {
			into[e.to], outOf[e.from] = append(into[e.to], e.from), append(outOf[e.from], e)
		}
	}
	hasHope := make([]bool, len(s.nodes))
	for i := 0; i < len(hopeful); i++ {
		if id := hopeful[i]; !hasHope[id] {
			hasHope[id], hopeful = true, append(hopeful, into[id]...)
		}
	}
	// The runs in nodes may pass through the goal, so others are made that do not.
	runs := make([]*node, len(s.nodes))
	var queue []int32
	for id := 0; id < len(s.nodes) && s.nodes[id].parent == nil; id++ {
		runs[id], queue = s.nodes[id], append(queue, int32(id))
	}
	for i := 0; i < len(queue) && len(traps) < trapsPerGoal; i++ {
		from := queue[i]
		if !hasHope[from] {
			traps = addTrap(traps, runs[from])
			continue
		}
		for _, e := range outOf[from] {
			if runs[e.to] == nil {
				s.budget = 1 << 30
				s.tryAll(runs[from], e.scenario, func(next *node) bool {
					runs[e.to] = next
					return !eval.Equal(next.state, s.nodes[e.to].state)
				})
				queue = append(queue, e.to)
			}
		}
	}
	return traps
}

func addTrap(traps []*node, n *node) []*node {
	if slices.ContainsFunc(traps, func(other *node) bool { return other.scenario == n.scenario }) {
		return traps
	}
	return append(traps, n)
}

// suspects returns states of many kinds that runs reach without the goal, if there is one, nearest first. The cache has no say in them.
func (s *scout) suspects(goal *system.Scenario) []*node {
	aimless := *s.Analysis
	aimless.Steps = slices.DeleteFunc(slices.Clone(s.Steps), func(sc *system.Scenario) bool { return sc == goal })
	r := newReach(&aimless, s.origin)
	r.open++ // so that the search does not end when every scenario has fired
	fresh := newScout(r)
	fresh.lookAround()
	var varied, rest []*node
	situations := map[string]bool{}
	for _, n := range fresh.queue {
		fresh.situate(n)
		if situation := fresh.allowed.String(); situations[situation] {
			rest = append(rest, n)
		} else {
			situations[situation], varied = true, append(varied, n)
		}
	}
	return slices.Concat(varied, rest)[:min(len(fresh.queue), trapSuspects)]
}

// provenTraps tries for the goal from each suspect, and where that fails, tries to prove that it must.
func (s *scout) provenTraps(goal *system.Scenario, suspects []*node) (traps []*node) {
	trials := 0
	for _, n := range suspects {
		if trials == trapTrials || len(traps) == trapsPerGoal {
			break
		}
		// A run that takes the step of a known trap most likely only repeats it.
		settled := func(on *node) bool { return len(addTrap(traps, on)) == len(traps) }
		if slices.ContainsFunc(n.path(), settled) || s.apart().aimAt(goal, []*node{n}, climbPatience) {
			continue
		}
		trials++
		from := newReach(s.Analysis, newOrigin(s.System, []eval.Value{n.state}, nil))
		for _, t := range from.targets {
			t.idle = t.scenario != goal
		}
		from.open = 1
		if from.decide(s.effort == Deep); from.byScenario[goal.Index].proof != "" {
			traps = append(traps, n)
		}
	}
	return traps
}
