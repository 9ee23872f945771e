package analysis

import (
	"fmt"
	"slices"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

// A stateSpace lists the reachable states, breadth first, within a budget of steps.
type stateSpace struct {
	*reach
	budget  int
	nodes   []*node
	numbers map[string]int32
	key     []byte
	// listed holds each scenario's actions, if its guard confines them to a few in every state.
	listed map[*system.Scenario]actionList
}

type actionList struct {
	actions []eval.Value
	all     bool
}

// exhaust settles the open targets, if the states are few enough to list.
func (r *reach) exhaust() {
	space := r.newSpace(1_000_000)
	if !space.search(func(int32, int32, *system.Scenario) bool { return r.busy() }) {
		return
	}
	for _, t := range r.openTargets() {
		if t.probe == nil || !slices.ContainsFunc(space.nodes, func(n *node) bool { return space.mayHit(n, t) }) {
			r.settle(t, fmt.Sprintf("all %d reachable states were searched", len(space.nodes)))
		}
	}
}

func (r *reach) newSpace(quickBudget int) *stateSpace {
	s := &stateSpace{reach: r, budget: quickBudget, numbers: map[string]int32{}, listed: map[*system.Scenario]actionList{}}
	if r.effort == Deep {
		s.budget *= 30
	}
	return s
}

// search visits every step, until visit returns false. It reports whether it saw them all.
func (s *stateSpace) search(visit func(from, to int32, sc *system.Scenario) bool) bool {
	starts, all := s.inits, true
	if len(s.starters) > 0 {
		starts, all = system.Enumerate(s.initial, s.System.StateVars, s.System.State, true)
	}
	for _, state := range starts {
		if n := s.begin(state); n != nil {
			s.number(n)
		} else {
			all = false
		}
	}
	for from := 0; all && from < len(s.nodes); from++ {
		n := s.nodes[from]
		for _, t := range s.invariants {
			_, err := t.invariant.Holds(system.Input{State: n.state})
			all = all && err == nil
		}
		for _, sc := range s.Steps {
			all = all && s.tryAll(n, sc, func(next *node) bool { return visit(int32(from), s.number(next), sc) })
		}
	}
	return all
}

func (s *stateSpace) number(n *node) int32 {
	s.key = eval.AppendKey(s.key[:0], n.state)
	id, known := s.numbers[string(s.key)]
	if !known {
		id, s.nodes = int32(len(s.nodes)), append(s.nodes, n)
		s.numbers[string(s.key)] = id
		s.budget -= 8 + len(s.key)/8 // for its memory
	}
	return id
}

// tryAll fires a scenario on every action that it allows in a state, and reports whether it got through them.
func (s *stateSpace) tryAll(n *node, sc *system.Scenario, visit func(*node) bool) bool {
	list, known := s.listed[sc]
	if !known {
		list.actions, list.all = system.Enumerate(sc.Guard, s.System.ActionVars, s.System.Action, true)
		s.listed[sc] = list
	}
	if !list.all {
		list.actions, list.all = system.Enumerate(s.guardAt(n, sc), s.System.ActionVars, s.System.Action, true)
		s.budget -= 20 * (1 + len(list.actions))
	}
	if s.budget -= 1 + len(list.actions); s.budget < 0 || !list.all {
		return false
	}
	for _, action := range list.actions {
		if next, err := s.try(n, sc, action); err != nil || next != nil && !visit(next) {
			return false
		}
	}
	return true
}

// mayHit is false if a probe is shown not to hold in the state. A gap often leaves the action unbounded.
func (s *stateSpace) mayHit(n *node, t *target) bool {
	for _, l := range t.scenario.Literals {
		if l.Predicate.Kind == spec.KindStatePredicate {
			if holds, err := l.Holds(system.Input{State: n.state}); !holds && err == nil {
				return false
			}
		}
	}
	if s.budget -= 20; s.budget < 0 {
		return true
	}
	result := s.Solver.Check(s.guardAt(n, t.scenario))
	s.fireOn(result, n, t.scenario)
	return result.Status != smt.Unsat
}
