package prove

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/seeded"
	"github.com/specloom/specloom/internal/smt"
)

func callOf(name string, args ...*smt.Term) *smt.Term {
	return smt.Opaque(name, name, smt.IntSort, args...)
}

func number(n int) *smt.Term { return smt.Int(num.Int(int64(n))) }

func mayBeSame(x, y *smt.Term) bool {
	return x.Function().ID() == y.Function().ID() && slices.EqualFunc(x.Args(), y.Args(), func(a, b *smt.Term) bool { return !smt.Eq(a, b).IsFalse() })
}

func TestRelatedHasAllThatShareACall(t *testing.T) {
	arg := rapid.SampledFrom([]*smt.Term{number(0), number(1), number(2), number(3), smt.Var("x", smt.IntSort)})
	call := rapid.Custom(func(t *rapid.T) *smt.Term {
		return callOf(rapid.SampledFrom([]string{"f", "g"}).Draw(t, "name"), arg.Draw(t, "first"), arg.Draw(t, "second"))
	})
	seeded.Check(t, func(t *rapid.T) {
		pairs := rapid.SliceOfN(rapid.SliceOfN(call, 2, 2), 1, 12).Draw(t, "calls")
		formula := func(i int) *smt.Term { return smt.Le(smt.Add(pairs[i][0], pairs[i][1]), number(i)) }
		var as assumptions
		for i := 1; i < len(pairs); i++ {
			as.add(assumption{lemmaOf(formula(i)), []string{fmt.Sprint(i)}})
		}
		related := as.related(formula(0))
		for reached, next := []int{0}, 0; next < len(reached); next++ {
			for i, pair := range pairs {
				shares := func(x *smt.Term) bool { return mayBeSame(x, pair[0]) || mayBeSame(x, pair[1]) }
				if slices.Contains(reached, i) || !slices.ContainsFunc(pairs[reached[next]], shares) {
					continue
				}
				if reached = append(reached, i); !slices.ContainsFunc(related, func(a assumption) bool { return a.axioms[0] == fmt.Sprint(i) }) {
					t.Fatalf("assumption %d is left out", i)
				}
			}
		}
	})
}

func TestFewOfManyAssumptionsAreNear(t *testing.T) {
	x := smt.Var("x", smt.IntSort)
	var as assumptions
	for i := range 100 {
		as.add(assumption{Lemma: lemmaOf(smt.Le(x, callOf("f", number(i), x)))})
		as.add(assumption{Lemma: lemmaOf(smt.Le(number(i), callOf("g", x)))})
	}
	apart, together := smt.Le(x, callOf("f", number(50), number(1))), smt.Le(x, callOf("g", x))
	if got := []int{len(as.related(apart)), len(as.related(together)), len(as.nearest(together))}; !slices.Equal(got, []int{1, 100, 16}) {
		t.Errorf("got %v", got)
	}
}
