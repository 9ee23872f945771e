package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A signature is the same for two scenarios that plainly do the same.
type signature struct {
	terms                       smt.ID
	refused, unspecified, event bool
}

// A contender is a well-formed scenario of one of two systems.
type contender struct {
	*system.Scenario
	changed bool // the other system does not have it, term for term
}

func sides(systems ...*system.System) (both [2][]contender) {
	var signatures [2][]signature
	has := [2]map[signature]bool{{}, {}}
	for side, sys := range systems {
		// The guard of an `otherwise` scenario comes last: it is the largest, and changes with all the others.
		for _, last := range []bool{false, true} {
			for _, sc := range sys.Scenarios {
				if sc.WellFormed() && sc.Otherwise == last {
					s := signature{sc.Fingerprint(), sc.Refused, sc.Unspecified, sc.Event}
					both[side], signatures[side], has[side][s] = append(both[side], contender{Scenario: sc}), append(signatures[side], s), true
				}
			}
		}
	}
	for side := range both {
		for i, s := range signatures[side] {
			both[side][i].changed = !has[1-side][s]
		}
	}
	return both
}

// findInput looks, where the conditions hold, for an input on which a scenario has an outcome that none of the other side has.
// If many have changed it halves the inputs, so that no question is about all of a large spec, or all of a long function.
func (c *comparison) findInput(conditions []*smt.Term, both [2][]contender) *BehaviourChange {
	test := divider(both)
	if test == nil {
		if change := c.findAlone(conditions, both[0], both[1]); change != nil {
			return change
		}
		return c.findAlone(conditions, both[1], both[0])
	}
	for _, half := range []*smt.Term{test, smt.Not(test)} {
		narrower := append(slices.DeleteFunc(slices.Clone(conditions), half.Bounds().Implies), half)
		bounds := smt.And(narrower...).Bounds()
		if change := c.findInput(narrower, [2][]contender{within(bounds, both[0]), within(bounds, both[1])}); change != nil {
			return change
		}
	}
	return nil
}

func divider(both [2][]contender) *smt.Term {
	var changed []*smt.Term
	for _, side := range both {
		for _, sc := range side {
			if sc.changed {
				changed = append(changed, sc.Guard)
			}
		}
	}
	return smt.Divider(changed)
}

// within returns the scenarios that the bounds may allow, with their terms as they are there.
func within(bounds smt.Bounds, scenarios []contender) (left []contender) {
	simplifier := bounds.Simplifier()
	for _, sc := range scenarios {
		if !sc.Guard.Bounds().Excludes(bounds) {
			simpler := *sc.Scenario
			simpler.Guard, simpler.Effect = simplifier.Apply(sc.Guard), simplifier.All(sc.Effect)
			if sc.Answer != nil {
				simpler.Answer = sc.Answer.Under(simplifier)
			}
			left = append(left, contender{&simpler, sc.changed})
		}
	}
	return left
}

func (c *comparison) findAlone(conditions []*smt.Term, these, rivals []contender) *BehaviourChange {
	for _, sc := range these {
		if !sc.changed {
			continue
		}
		alone := append(slices.Clip(conditions), sc.Guard)
		bounds := smt.And(alone...).Bounds()
		simplifier := bounds.Simplifier()
		for _, rival := range rivals {
			if sc.Event == rival.Event && !bounds.Excludes(rival.Guard.Bounds()) {
				same := bounds.Meet(rival.Guard.Bounds()).Simplifier().Apply(c.after.SameOutcome(sc.Scenario, rival.Scenario))
				alone = append(alone, smt.Not(smt.And(simplifier.Apply(rival.Guard), same)))
			}
		}
		result := c.solver.Check(alone...)
		if result.Status == smt.Sat {
			change, err := c.replay(c.after.Decode(result.Model))
			if change != nil {
				return change
			}
			result = unconfirmed(err)
		}
		if result.Status == smt.Unknown {
			c.doubt = cmp.Or(c.doubt, fmt.Sprintf("for `%s`, %s", sc.Name, result.Reason))
		}
	}
	return nil
}
