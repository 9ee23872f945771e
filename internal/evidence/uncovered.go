package evidence

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// maxNearest is the number of scenarios that are shown with an uncovered trace.
const maxNearest = 3

// byPreference orders scenarios as they rank when equally much of their guards fails: the longest guard first.
// One with no guard comes before all, since no less can fail of another.
func byPreference(scenarios []*system.Scenario) []*system.Scenario {
	return slices.SortedStableFunc(slices.Values(scenarios), func(a, b *system.Scenario) int {
		return cmp.Or(min(len(a.Literals), 1)-min(len(b.Literals), 1), len(b.Literals)-len(a.Literals))
	})
}

// A nearness is what a worker keeps from one search for near scenarios to the next.
type nearness struct {
	searches int
	answers  [][2]literalAnswer               // by predicate, and then for its negation
	misses   map[[sha256.Size]byte][]NearMiss // by the digest of an input
}

// A literalAnswer says whether a literal fails. It holds for one search, by its number.
type literalAnswer struct {
	search int
	fails  bool
}

// nearestTo finds the near misses of an input. A log repeats its inputs, so the latest are remembered.
func (w *worker) nearestTo(in system.Input) []NearMiss {
	const maxInputs = 1 << 10
	key := sha256.Sum256(eval.AppendKey(eval.AppendKey(nil, in.State), in.Action))
	if misses, known := w.misses[key]; known {
		return misses
	}
	if w.misses == nil || len(w.misses) == maxInputs {
		w.misses = map[[sha256.Size]byte][]NearMiss{}
	}
	w.misses[key] = w.nearest(func(l system.Literal) bool {
		holds, err := l.Holds(in)
		return !holds && err == nil
	}, sync.OnceValue(func() *smt.Substitution { return w.sys.AtInput(in) }))
	return w.misses[key]
}

// nearest finds the scenarios of whose guards the least fails. It asks about each literal at most once.
// A literal that cannot hold under the substitution must be one that fails.
func (w *worker) nearest(fails func(system.Literal) bool, at func() *smt.Substitution) (misses []NearMiss) {
	if w.searches++; w.answers == nil {
		w.answers = make([][2]literalAnswer, len(w.sys.Conditions))
	}
	wanted := maxNearest
	if w.streaming {
		wanted = 1 // only the message is shown
	}
	failing := func(sc *system.Scenario, into []system.Literal) []system.Literal {
		for _, l := range sc.Literals {
			a := &w.answers[l.Predicate.Index][0]
			if l.Negated {
				a = &w.answers[l.Predicate.Index][1]
			}
			if a.search != w.searches {
				*a = literalAnswer{w.searches, fails(l)}
			}
			if a.fails {
				into = append(into, l)
			}
		}
		if len(into) == 0 { // each can hold, but not all together
			into = append(into, sc.Literals...)
		}
		return into
	}
	type candidate struct {
		*system.Scenario
		failures int
	}
	var nearest []candidate
	var scratch []system.Literal
	mayBeNearer := func(s *stretch) bool {
		return len(nearest) < wanted || !s.failsAtLeast(nearest[wanted-1].failures, at)
	}
	w.preferred().walk(mayBeNearer, func(sc *system.Scenario) (goOn bool) {
		scratch = failing(sc, scratch[:0])
		place := len(nearest)
		for place > 0 && len(scratch) < nearest[place-1].failures {
			place--
		}
		if place < wanted {
			nearest = slices.Insert(nearest[:min(len(nearest), wanted-1)], place, candidate{sc, len(scratch)})
		}
		return len(nearest) < wanted || nearest[wanted-1].failures > 1 // or none of the rest can be nearer
	})
	for _, c := range nearest {
		misses = append(misses, NearMiss{c.Name, c.Spell(failing(c.Scenario, nil))})
	}
	return misses
}

func uncovered(nearest []NearMiss) verdict {
	d := &Diagnosis{Cause: NoGuard, Message: NoGuard.Describe(""), Nearest: nearest}
	if len(d.Nearest) > 0 {
		d.Subject = d.Nearest[0].Scenario
		d.Message += fmt.Sprintf("; the nearest is that of `%s`, which needs %s", d.Subject, quoted(d.Nearest[0].Failing, " and "))
	}
	return verdict{status: Uncovered, diagnosis: d}
}
