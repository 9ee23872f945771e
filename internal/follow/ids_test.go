package follow

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestIDListsThatShareATableAgreeWithPlainCopies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	lists, copies := []idList{{}}, [][]idPair{nil}
	for range 3000 {
		from := max(0, len(lists)-1-random.IntN(3))
		near := func() int { return max(0, len(copies[from])+3-random.IntN(4)*random.IntN(8)) }
		pair, want := idPair{strconv.Itoa(near()), int64(near())}, copies[from]
		if !slices.ContainsFunc(want, func(p idPair) bool { return p.id == pair.id || p.number == pair.number }) {
			want = append(slices.Clone(want), pair)
		}
		got, fits := lists[from].with(pair)
		if fits != slices.Contains(want, pair) || !slices.Equal(got.pairs(), want) || got.equal(lists[len(lists)-1]) != slices.Equal(want, copies[len(lists)-1]) {
			t.Fatalf("%v with %v is %v, %t", copies[from], pair, got.pairs(), fits)
		}
		lists, copies = append(lists, got), append(copies, want)
	}
	if last := lists[len(lists)-1]; last.count < 2*scannedIDs {
		t.Errorf("the last list has only %d pairs", last.count)
	}
}
