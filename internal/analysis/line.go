package analysis

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/bits-and-blooms/bitset"

	"github.com/specloom/specloom/internal/smt"
)

const (
	manyUsers = 128 // of one subject, past which they are put in order
	blockSize = 32  // users that are passed over at once
)

// A line has the users of one subject in the order of their least values. A literal is then compared
// only with those near it, as a spec with thousands of states would otherwise compare all their pairs.
type line struct {
	users        []boundedUsers
	starts       []float64
	reach        []float64        // the greatest value of the users up to each
	before, from []*bitset.BitSet // by block: the scenarios of the users before it, and of those from it on
}

func (c *clashes) lineOf(subject smt.ID) *line {
	if known := c.lines[subject]; known != nil {
		return known
	}
	start := func(u boundedUsers) float64 {
		from, _ := u.extent.Ends()
		return from
	}
	l := &line{users: slices.SortedFunc(slices.Values(c.bySubject[subject]), func(a, b boundedUsers) int { return cmp.Compare(start(a), start(b)) })}
	farthest := math.Inf(-1)
	for _, u := range l.users {
		from, to := u.extent.Ends()
		farthest = max(farthest, to)
		l.starts, l.reach = append(l.starts, from), append(l.reach, farthest)
	}
	with := func(set *bitset.BitSet, block []boundedUsers) *bitset.BitSet {
		set = set.Clone()
		for _, u := range block {
			u.addTo(set)
		}
		return set
	}
	blocks, none := slices.Collect(slices.Chunk(l.users, blockSize)), bitset.New(c.all.Len())
	l.before, l.from = []*bitset.BitSet{none}, []*bitset.BitSet{none}
	for i := range blocks {
		l.before, l.from = append(l.before, with(l.before[i], blocks[i])), append(l.from, with(l.from[i], blocks[len(blocks)-1-i]))
	}
	slices.Reverse(l.from)
	c.lines[subject] = l
	return l
}

// near returns the users that have yet to be compared with an extent. Of the others, it adds those that lie apart from it to the set.
func (l *line) near(extent smt.Extent, apart *bitset.BitSet) []boundedUsers {
	from, to := extent.Ends()
	first := sort.SearchFloat64s(l.reach, from) / blockSize
	end := (l.startingBy(to) + blockSize - 1) / blockSize
	apart.InPlaceUnion(l.before[first])
	apart.InPlaceUnion(l.from[end])
	// A user that starts outside the extent's gaps shares that value with it.
	gapsFrom, gapsTo := extent.Gaps()
	low, high := max(first*blockSize, sort.SearchFloat64s(l.starts, gapsFrom)), min(end*blockSize, l.startingBy(gapsTo))
	return l.users[min(low, high):high]
}

// startingBy counts the users whose least value is at most this.
func (l *line) startingBy(value float64) int {
	return sort.Search(len(l.starts), func(i int) bool { return l.starts[i] > value })
}
