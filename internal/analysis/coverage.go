package analysis

import (
	"slices"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A CoverageChange says how the set of covered inputs differs between two versions of a spec.
// Both truths are Undecided if a base is invalid or the types differ.
type CoverageChange struct {
	Gained, Lost Truth
	LostInput    Witness // if Lost is Yes: an input that was covered, and no longer is
}

// CompareCoverage compares the inputs that two systems cover.
func CompareCoverage(solver *smt.Solver, before, after *system.System) (change CoverageChange) {
	if incomparable(before, after) != "" {
		return change
	}
	change.Gained, _ = coveredOnlyBy(solver, after, before)
	change.Lost, change.LostInput = coveredOnlyBy(solver, before, after)
	return change
}

// incomparable says why two systems have no inputs in common, or is empty.
func incomparable(before, after *system.System) string {
	switch {
	case !before.HasInputs() || !after.HasInputs():
		return "one side has no valid base"
	case before.State.Fingerprint() != after.State.Fingerprint():
		return "the type `state` changed"
	case before.Action.Fingerprint() != after.Action.Fingerprint():
		return "the type `action` changed"
	}
	return ""
}

func wellFormed(sys *system.System) []*system.Scenario {
	return slices.DeleteFunc(slices.Clone(sys.Scenarios), func(sc *system.Scenario) bool { return !sc.WellFormed() })
}

// statedGuard leaves out the flag `otherwise`, which excludes only what another scenario covers.
func statedGuard(sc *system.Scenario) *smt.Term {
	if sc.Otherwise {
		return system.Conjunction(sc.Stated())
	}
	return sc.Guard
}

// coveredOnlyBy looks for an input that sys covers and other does not.
func coveredOnlyBy(solver *smt.Solver, sys, other *system.System) (Truth, Witness) {
	rivals := wellFormed(other)
	shared := map[smt.ID]bool{}
	for _, rival := range rivals {
		shared[statedGuard(rival).ID()] = true
	}
	answer := No
	for _, sc := range sys.Scenarios {
		if !sc.WellFormed() || shared[statedGuard(sc).ID()] {
			continue
		}
		alone := []*smt.Term{statedGuard(sc)}
		for _, rival := range rivals {
			if guard := statedGuard(rival); !alone[0].Bounds().Excludes(guard.Bounds()) {
				alone = append(alone, smt.Not(guard))
			}
		}
		result := solver.Check(alone...)
		if result.Status == smt.Unsat {
			continue
		}
		answer = Undecided
		if result.Status == smt.Sat {
			in, theirs := sys.Decode(result.Model), other.Decode(result.Model)
			mayAllow := func(rival *system.Scenario) bool {
				allows, err := rival.Allows(theirs)
				return allows || err != nil
			}
			if allows, _ := system.AllHold(sc.Stated(), in); allows && !slices.ContainsFunc(rivals, mayAllow) {
				return Yes, show(sys, in)
			}
		}
	}
	return answer, Witness{}
}
