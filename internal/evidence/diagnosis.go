package evidence

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/system"
)

func undecided(reason string) verdict {
	return verdict{status: Unknown, diagnosis: &Diagnosis{Cause: Limit, Message: reason}}
}

func contradiction(cause Cause, subject, detail string) verdict {
	return verdict{status: Contradicted, diagnosis: &Diagnosis{Cause: cause, Subject: subject, Message: cause.Describe(subject) + detail}}
}

func stateJump(differences []Difference) verdict {
	v := contradiction(StateJump, "", spell(differences, "the state", "the run had"))
	v.diagnosis.Differences = differences
	return v
}

func differences(expected, observed eval.Value, t *types.Type) []Difference {
	var found []Difference
	for _, d := range eval.Differences(expected, observed, t) {
		found = append(found, Difference{Path: d.Path, Expected: d.Want, Observed: d.Got})
	}
	return found
}

// spell continues a message with the differences, if there are any.
func spell(differences []Difference, whole, source string) string {
	var text strings.Builder
	for i, d := range differences {
		separator, field := "; ", whole
		if i == 0 {
			separator = ": "
		}
		if d.Path != "" {
			field = "`" + d.Path + "`"
		}
		fmt.Fprintf(&text, "%s%s is %s, but %s %s", separator, field, d.Observed, source, d.Expected)
	}
	return text.String()
}

// wrongEffect lists how each scenario that applies differs from the trace, the closest first.
func (m *matcher) wrongEffect(q question, in system.Input, firings []firing) verdict {
	var all []Disagreement
	for _, f := range firings {
		d := Disagreement{
			Scenario: f.scenario.Name, Refusal: f.Refused != q.refused,
			Differences: differences(f.State, q.then, m.sys.State), Output: differences(f.Output, q.output, m.sys.Output),
		}
		if _, clash := m.pairOutcome(q, f.Outcome); clash != nil {
			d.Fault = clash.Error()
		} else if q.hasUnwantedOutput(f.Outcome) {
			d.Fault = "the trace has an output, but it emits none"
		}
		all = append(all, d)
	}
	distance := func(d Disagreement) int {
		if d.Refusal {
			return math.MaxInt
		}
		return 2*(len(d.Differences)+len(d.Output)) - min(len(d.Fault), 1)
	}
	slices.SortStableFunc(all, func(a, b Disagreement) int { return cmp.Compare(distance(a), distance(b)) })
	closest := all[0]
	detail := cmp.Or(spell(closest.Differences, "the state", "it gives"), spell(closest.Output, "the output", "it emits"))
	switch {
	case closest.Refusal && q.refused:
		detail = ": it accepts the action, which the trace refuses"
	case closest.Refusal:
		detail = ": it refuses the action, which the trace accepts"
	case closest.Fault != "":
		detail = ": " + closest.Fault
	}
	v := contradiction(WrongEffect, closest.Scenario, detail)
	v.diagnosis.Disagreements, v.example = all, move{Input: in, after: eval.Missing, output: eval.Missing}
	return v
}

func quoted(names []string, separator string) string {
	return "`" + strings.Join(names, "`"+separator+"`") + "`"
}
