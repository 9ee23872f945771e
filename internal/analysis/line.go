package analysis

import (
	"cmp"
	"slices"
	"sort"

	"github.com/bits-and-blooms/bitset"

	"github.com/specloom/specloom/internal/smt"
)

const (
	manyUsers = 128 // of one subject, past which they are put in order
	blockSize = 32  // users that are passed over at once
)

// A line has the users of one subject in order. A literal is then compared only with those near
// its ends and in its holes, as a spec with thousands of states would otherwise compare all their pairs.
type line struct {
	rising  ranking // by their greatest values
	falling ranking // by their least values, negated
	holed   []boundedUsers
}

type ranking struct {
	users  []boundedUsers
	key    func(*smt.Extent) float64
	before []*bitset.BitSet // by block: the scenarios of the users before it
}

func (c *clashes) lineOf(subject smt.ID) *line {
	if c.lines[subject] == nil {
		users := c.bySubject[subject]
		c.lines[subject] = &line{
			rising:  c.rank(users, (*smt.Extent).Greatest),
			falling: c.rank(users, func(e *smt.Extent) float64 { return -e.Least() }),
			holed:   slices.DeleteFunc(slices.Clone(users), func(u boundedUsers) bool { return !u.extent.HasHoles() }),
		}
	}
	return c.lines[subject]
}

func (c *clashes) rank(users []boundedUsers, key func(*smt.Extent) float64) ranking {
	r := ranking{slices.Clone(users), key, []*bitset.BitSet{bitset.New(c.all.Len())}}
	slices.SortFunc(r.users, func(a, b boundedUsers) int { return cmp.Compare(key(&a.extent), key(&b.extent)) })
	for block := range slices.Chunk(r.users, blockSize) {
		set := r.before[len(r.before)-1].Clone()
		for _, u := range block {
			u.addTo(set)
		}
		r.before = append(r.before, set)
	}
	return r
}

// near returns the users that have yet to be compared with an extent. Of the others, it adds those that lie apart from it to the set.
func (l *line) near(extent *smt.Extent, apart *bitset.BitSet) [][]boundedUsers {
	near := [][]boundedUsers{l.holed, l.rising.upTo(extent.Least(), apart), l.falling.upTo(-extent.Greatest(), apart)}
	if extent.HasHoles() {
		from, to := extent.Holes()
		first, end := l.falling.between(-to, -from)
		near = append(near, l.falling.users[first:end])
	}
	return near
}

// upTo adds the blocks that lie below a key to the set, and returns the other users that do not lie above it.
func (r *ranking) upTo(key float64, below *bitset.BitSet) []boundedUsers {
	first, end := r.between(key, key)
	below.InPlaceUnion(r.before[first/blockSize])
	return r.users[first-first%blockSize : end]
}

func (r *ranking) between(least, greatest float64) (first, end int) {
	first = sort.Search(len(r.users), func(i int) bool { return r.key(&r.users[i].extent) >= least })
	return first, sort.Search(len(r.users), func(i int) bool { return r.key(&r.users[i].extent) > greatest })
}
