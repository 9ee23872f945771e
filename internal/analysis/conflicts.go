package analysis

import (
	"slices"

	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// findConflicts lists each pair of scenarios whose guards share an input.
func (a *Analysis) findConflicts(clashes *clashes) {
	for i, x := range a.Valid {
		rivals := clashes.survivors(x.Stated())
		for j, ok := rivals.NextSet(uint(i + 1)); ok; j, ok = rivals.NextSet(j + 1) {
			if y := a.Valid[j]; x.Otherwise == y.Otherwise {
				a.checkPair(x, y)
			}
		}
	}
	a.paired = true
}

// KnowsAllConflicts reports whether two valid scenarios that are not among the Conflicts are proved to share no input.
func (a *Analysis) KnowsAllConflicts() bool { return a.paired && a.OpenPairs == 0 }

// checkPair compares two scenarios, of which x is the first by name.
func (a *Analysis) checkPair(x, y *system.Scenario) {
	both := slices.Concat(x.Literals, y.Literals)
	overlap := smt.And(x.Guard, y.Guard)
	shared, result := a.findWhere(overlap, both)
	if result.Status == smt.Unknown {
		a.OpenPairs++
		a.leaveOpen(result.Reason, "whether `%s` and `%s` overlap", x.Name, y.Name)
	}
	if result.Status != smt.Sat {
		return
	}
	c := Conflict{Kind: Overlap, Alternatives: x.May && y.May}
	if a.implies(x, y) {
		c.Kind = Consumed
	} else if a.implies(y, x) {
		c.Kind, x, y = Consumed, y, x
	}
	c.A, c.B = x.Name, y.Name
	c.probe = &probe{name: "conflict " + c.A + " " + c.B, literals: both, formula: overlap, example: result.Model, pair: [2]*system.Scenario{x, y}}
	c.Contradictory = a.contradiction(c.probe, shared)
	a.Conflicts = append(a.Conflicts, c)
}

func (a *Analysis) showConflict(c *Conflict, in system.Input) {
	c.Witness = show(a.System, in)
	if c.Contradictory == Yes {
		c.AfterA, c.OutputA = showOutcome(a.System, c.probe.pair[0], in)
		c.AfterB, c.OutputB = showOutcome(a.System, c.probe.pair[1], in)
	}
}

// showOutcome returns the state after a step, or nil if it is refused; and its output, if it has one.
func showOutcome(sys *system.System, sc *system.Scenario, in system.Input) (after, output machine.Value) {
	if state, err := sc.Apply(in); err == nil && !sc.Refused {
		after = sys.ShowState(state)
	}
	if emitted, err := sc.Emit(in); err == nil {
		output = sys.ShowOutput(emitted)
	}
	return after, output
}

// implies reports whether the guard of x is shown to imply that of y. It asks literal by literal,
// since small questions are mostly answered by bounds, or have been asked for another pair.
func (a *Analysis) implies(x, y *system.Scenario) bool {
	reason := ""
	for _, l := range y.Literals {
		if slices.Contains(x.Literals, l) {
			continue
		}
		switch result := a.Solver.Decide(x.Guard, l.Not().Formula()); result.Status {
		case smt.Sat:
			return false
		case smt.Unknown:
			reason = result.Reason
		}
	}
	if reason != "" {
		a.OpenPairs++
		a.leaveOpen(reason, "whether `%s` is consumed by `%s`, or only overlaps it", x.Name, y.Name)
	}
	return reason == ""
}

// contradiction says whether a pair disagrees on a shared input. If so, it narrows the probe to such inputs.
func (a *Analysis) contradiction(p *probe, example system.Input) Truth {
	x, y := p.pair[0], p.pair[1]
	switch {
	case x.May && y.May, x.Unspecified, y.Unspecified:
		return No
	case x.Refused != y.Refused:
		return Yes
	}
	disagree := func(in system.Input) (bool, error) {
		if both, err := system.AllHold(p.literals, in); !both {
			return false, err
		}
		afterX, err := x.Fire(in)
		if err != nil {
			return false, err
		}
		afterY, err := y.Fire(in)
		return err == nil && !afterX.Equal(afterY), err
	}
	formula := smt.And(p.formula, smt.Not(a.System.SameOutcome(x, y)))
	result := smt.Result{Status: smt.Sat, Model: p.example}
	if differ, _ := disagree(example); !differ {
		_, result = a.find(formula, disagree)
	}
	switch result.Status {
	case smt.Sat:
		p.formula, p.example, p.confirm = formula, result.Model, disagree
	case smt.Unknown:
		a.leaveOpen(result.Reason, "whether `%s` and `%s` contradict each other", x.Name, y.Name)
	}
	return possible(result)
}
