package smt

import (
	"fmt"
	"testing"
)

func TestALongFormulaThatTheOlderArithmeticGivesUpOnIsDecided(t *testing.T) {
	x, y := Var("x", IntSort), Var("y", IntSort)
	var all []*Term
	for i := range manyTerms {
		all = append(all, Not(Eq(Var(fmt.Sprint("p", i), IntSort), x)))
	}
	for i := range 3 {
		all = append(all, Lt(Mod(Add(x, n(i)), n(10+2*i)), Mod(Add(y, Div(x, n(3+i))), n(3))))
	}
	s := newSolver(t)
	s.Budget.Steps /= 5
	if got := s.ask(And(all...), query.decide); got.Status != Sat {
		t.Errorf("got %+v", got)
	}
}
