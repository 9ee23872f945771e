package smt

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/seeded"
)

func TestSamplesAgreeWithTryingEach(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var samples Samples
		var models []Model
		conditions := make([]*Term, 6)
		for i := range conditions {
			conditions[i] = drawLinear(t, IntSort, i%2)
		}
		condition, loose := rapid.SampledFrom(conditions), []*Sampled{samples.Of(Le(Var("x", IntSort), Var("y", IntSort)))}
		for range 3 {
			for range sampleBatch {
				model := Model{}
				for _, name := range []string{"x", "y", "z"} {
					model[name] = Int(num.Int(rapid.Int64Range(-3, 3).Draw(t, name)))
				}
				models = append(models, model)
				samples.Add(loose, model)
			}
			for range 4 {
				a, b := And(condition.Draw(t, "a"), Not(condition.Draw(t, "not"))), condition.Draw(t, "b")
				question := []*Sampled{samples.Of(a), samples.Of(b)}
				want := suitSamples(question) && slices.ContainsFunc(models, func(m Model) bool { return m.satisfies(And(a, b)) })
				if samples.Satisfy(question) != want {
					t.Fatalf("whether one of %d samples satisfies it is %v", len(models), want)
				}
			}
		}
	})
}
