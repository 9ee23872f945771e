package smt

import (
	"testing"

	"github.com/specloom/specloom/internal/num"
)

func TestSparingLosesNoLemma(t *testing.T) {
	positive := func(n int64) *Term { return Lt(zero, Opaque("f", "f", IntSort, Int(num.Int(n)))) }
	s := newSolver(t)
	for n := range int64(20) {
		s.Learn(Lemma{Formula: positive(n)})
	}
	for n := range int64(22) {
		if got := s.CheckSparingly(Not(positive(n)), Search{}); (got.Status == Unsat) != (n < 20) {
			t.Errorf("f %d: got %+v", n, got)
		}
	}
}
