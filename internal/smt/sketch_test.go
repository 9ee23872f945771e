package smt

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/seeded"
)

var intList = DataSort("a list of integers", func() Shape {
	return Shape{Constructors: [][]Sort{{}, {IntSort, DataSort("a list of integers", nil)}}}
})

// sumOver returns the function that adds up what weigh makes of each item.
func sumOver(weigh func(item *Term) *Term) *Function {
	f := Draft("sum", 0, IntSort, []*Term{Param(0, intList)})
	list := f.params[0]
	f.SetBody(Ite(Is(list, 0), zero, Add(weigh(Field(list, 1, 0)), f.Site(Is(list, 1), f, []*Term{Field(list, 1, 1)}))))
	Define(f)
	return f
}

func TestPresolvingCallsAgreesWithUnrolling(t *testing.T) {
	list := Var("list", intList)
	total, count := sumOver(func(item *Term) *Term { return item }), sumOver(func(*Term) *Term { return one })
	toCalls := Substitute([]*Term{Var("x", IntSort), Var("y", IntSort)}, []*Term{total.Call(list), count.Call(list)})
	s, counts := newSolver(t), map[Status]int{}
	seeded.Check(t, func(t *rapid.T) {
		formula := toCalls.Apply(And(drawLinear(t, IntSort, 1), drawLinear(t, IntSort, 0), drawLinear(t, IntSort, 0)))
		if !formula.calls || formula.Bounds().Empty() {
			return
		}
		got := presolveCalls(formula)
		if counts[got.Status]++; got.Status == Unknown {
			return
		}
		if want := s.CheckWith(formula, Search{}); want.Status != got.Status {
			t.Fatalf("got %+v, but unrolling gives %+v", got, want)
		}
	})
	if counts[Unsat] == 0 || counts[Sat] == 0 {
		t.Errorf("too few were decided: %v", counts)
	}
}

func TestAShortListNeedsNoZ3(t *testing.T) {
	list, s := Var("list", intList), newSolver(t)
	total, count := sumOver(func(item *Term) *Term { return item }).Call(list), sumOver(func(*Term) *Term { return one }).Call(list)
	got := s.Check(Lt(n(500), Add(total, Var("x", IntSort))), Le(Var("x", IntSort), n(7)), Lt(one, count))
	if got.Status != Sat || s.Queries > 0 || got.Model.Eval(total).num.Cmp(n(493).num) <= 0 {
		t.Errorf("got %+v after %d questions", got, s.Queries)
	}
}

func TestEachListIsAsLongAsItHasToBe(t *testing.T) {
	count := sumOver(func(*Term) *Term { return one })
	a, b := count.Call(Var("a", intList)), count.Call(Var("b", intList))
	got := Presolve(And(Eq(a, n(300)), Eq(Add(a, b), n(370))))
	if got.Status != Sat || !got.Model.Eval(a).is(300) || !got.Model.Eval(b).is(70) {
		t.Errorf("got %v", got.Status)
	}
}
