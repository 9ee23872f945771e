package smt

import (
	"fmt"
	"slices"
	"testing"
)

func TestOnlyRelevantLemmasAreLookedAt(t *testing.T) {
	x := Var("x", IntSort)
	call := func(name any) *Term { return Opaque("f", fmt.Sprint(name), IntSort, x) }
	about := func(a, b any) Lemma { return Lemma{[]*Term{x}, Le(call(a), call(b))} }
	s := newSolver(t)
	for range 2 {
		for i := range 100 {
			s.Learn(about("common", i))
			s.Learn(about(i, "common"))
		}
	}
	got := s.lemmasFor(Lt(Add(call(7), call(3)), call("common")))
	want := []Lemma{about("common", 3), about(3, "common"), about("common", 7), about(7, "common")}
	if !slices.EqualFunc(got, want, func(a, b Lemma) bool { return a.id() == b.id() }) {
		t.Errorf("got %d lemmas, which are not the four, in order", len(got))
	}
	if filed := len(s.lemmas.filed[call("common").fn.id]); filed > 2 {
		t.Errorf("every goal about the common function looks at %d lemmas", filed)
	}
}
