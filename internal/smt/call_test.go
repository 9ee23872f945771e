package smt

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/seeded"
)

// searchOver returns the function of a list and a number that joins each item to the result for the rest.
func searchOver(end *Term, join func(item, wanted, rest *Term) *Term) *Function {
	f := Draft("search", 0, BoolSort, []*Term{Param(0, intList), Param(1, IntSort)})
	list, wanted := f.params[0], f.params[1]
	rest := f.Site(Is(list, 1), f, []*Term{Field(list, 1, 1), wanted})
	f.SetBody(Ite(Is(list, 0), end, join(Field(list, 1, 0), wanted, rest)))
	Define(f)
	return f
}

func listOf(items []*Term) *Term {
	list := intList.Zero()
	for _, item := range slices.Backward(items) {
		list = Construct(intList, 1, item, list)
	}
	return list
}

func isOrIsIn(item, wanted, rest *Term) *Term { return Or(Eq(item, wanted), rest) }

func TestASearchUnfoldsAsItWouldLevelByLevel(t *testing.T) {
	x := Var("x", IntSort)
	joins := []func(item, wanted, rest *Term) *Term{
		isOrIsIn,
		func(item, wanted, rest *Term) *Term { return And(Le(item, wanted), rest) },
		func(item, wanted, rest *Term) *Term { return Or(Eq(item, wanted), Not(rest)) },
		func(item, wanted, rest *Term) *Term { return Or(rest, And(Eq(item, wanted), Not(rest))) },
		func(item, wanted, rest *Term) *Term {
			return Ite(Le(item, one), Or(Eq(item, wanted), rest), And(Le(item, wanted), rest))
		},
	}
	seeded.Check(t, func(t *rapid.T) {
		join, end := joins[rapid.IntRange(0, len(joins)-1).Draw(t, "join")], Bool(rapid.Bool().Draw(t, "end"))
		operand := rapid.SampledFrom([]*Term{x, zero, one, n(2), n(3)})
		items, wanted := rapid.SliceOfN(operand, 0, 8).Draw(t, "items"), operand.Draw(t, "wanted")
		want := end
		for _, item := range slices.Backward(items) {
			want = join(item, wanted, want)
		}
		got := searchOver(end, join).Call(listOf(items), wanted)
		for value := range 5 {
			if m := (Model{"x": n(value)}); got.calls || m.satisfies(got) != m.satisfies(want) {
				t.Fatalf("they differ on %d", value)
			}
		}
	})
}

func TestASearchOfALongListIsUnfolded(t *testing.T) {
	x := Var("x", IntSort)
	var items, tests []*Term
	for i := range 5000 {
		items, tests = append(items, n(i)), append(tests, Eq(x, n(i)))
	}
	if searchOver(False, isOrIsIn).Call(listOf(items), x).id != Or(tests...).id {
		t.Error("it is not the disjunction of the tests")
	}
}

func TestSearchesOfEachTailOfAListShareTheirWork(t *testing.T) {
	member := searchOver(False, isOrIsIn)
	occursLast := searchOver(False, func(item, wanted, rest *Term) *Term {
		return Or(And(Eq(item, wanted), Not(member.Call(Field(Param(0, intList), 1, 1), wanted))), rest)
	})
	var items []*Term
	for i := range 400 {
		items = append(items, n(i))
	}
	if occursLast.Call(listOf(items), Var("x", IntSort)).calls {
		t.Error("it was not unfolded")
	}
}
