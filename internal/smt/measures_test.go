package smt

import (
	"slices"
	"testing"
)

func TestStridesOfSharedBranchesAreFoundOnce(t *testing.T) {
	x := Var("x", IntSort)
	value := Add(x, n(5))
	for i := range 60 {
		value = Ite(Le(Var("a", IntSort), n(i)), value, Ite(Le(Var("b", IntSort), n(i)), value, x))
	}
	if got := Strides(x, value); len(got) != 1 || !got[0].is(5) {
		t.Errorf("got %d strides", len(got))
	}
}

func TestLimitsFollowFromASum(t *testing.T) {
	x, y := Var("x", IntSort), Var("y", IntSort)
	got := Limits(And(Lt(n(9), Add(x, y)), Le(y, n(2)), Le(x, n(20))), []*Term{x})
	if want := []*Term{Le(n(8), x), Not(Le(n(21), x))}; !slices.EqualFunc(got, want, func(a, b *Term) bool { return a.id == b.id }) {
		t.Errorf("got %d other limits", len(got))
	}
}
