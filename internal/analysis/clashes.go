package analysis

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// clashes knows which scenarios each literal plainly rules out: those with its opposite, or with a
// literal whose bounds exclude its own. That settles most pairs of scenarios with no solver, and
// depends on the spec alone. It leaves `otherwise` aside, which changes nothing about what is covered.
// Its sets hold indices into Analysis.Valid.
type clashes struct {
	valid     []*system.Scenario
	all       *bitset.BitSet
	users     map[system.Literal]*users
	bySubject map[smt.ID][]boundedUsers
	lines     map[smt.ID]*line // of the subjects that have many users
	ruledOut  map[system.Literal]*bitset.BitSet
}

// users are the scenarios that have a literal.
type users struct {
	literal   system.Literal
	bounds    smt.Bounds
	subjects  int // of those bounds
	scenarios []uint
}

func (u *users) addTo(set *bitset.BitSet) {
	for _, i := range u.scenarios {
		set.Set(i)
	}
}

type boundedUsers struct {
	extent smt.Extent
	*users
}

func newClashes(valid []*system.Scenario) *clashes {
	size := uint(len(valid))
	c := &clashes{
		valid:     valid,
		all:       bitset.New(size).FlipRange(0, size),
		users:     map[system.Literal]*users{},
		bySubject: map[smt.ID][]boundedUsers{},
		lines:     map[smt.ID]*line{},
		ruledOut:  map[system.Literal]*bitset.BitSet{},
	}
	for i, sc := range valid {
		for _, l := range sc.Stated() {
			u := c.users[l]
			if u == nil {
				u = &users{literal: l, bounds: l.Formula().Bounds()}
				c.users[l] = u
				for _, extent := range u.bounds.Extents() {
					u.subjects++
					c.bySubject[extent.Subject] = append(c.bySubject[extent.Subject], boundedUsers{extent, u})
				}
			}
			u.scenarios = append(u.scenarios, uint(i))
		}
	}
	return c
}

// with returns the scenarios that clash with a literal. The caller must not change the result.
func (c *clashes) with(l system.Literal) *bitset.BitSet {
	if set := c.ruledOut[l]; set != nil {
		return set
	}
	set := bitset.New(c.all.Len())
	if opposed := c.users[l.Not()]; opposed != nil {
		opposed.addTo(set)
	}
	bounds := l.Formula().Bounds()
	for _, extent := range bounds.Extents() {
		near := [][]boundedUsers{c.bySubject[extent.Subject]}
		if len(near[0]) > manyUsers {
			near = c.lineOf(extent.Subject).near(&extent, set)
		}
		for _, others := range near {
			for i := range others {
				if other := &others[i]; !extent.Meets(&other.extent) && (extent.Apart(&other.extent) || bounds.Excludes(other.bounds)) {
					other.addTo(set)
				}
			}
		}
	}
	c.ruledOut[l] = set
	return set
}

// fewSurvivors is how many scenarios are quicker to compare with a literal than all the literals on its subjects are.
const fewSurvivors = 16

// survivors returns the scenarios that clash with none of the literals. The most used literals go first:
// their sets are shared, and seldom leave enough for a literal that is written only once to need a set of its own.
func (c *clashes) survivors(literals []system.Literal) *bitset.BitSet {
	set := c.all.Clone()
	for _, l := range slices.SortedFunc(slices.Values(literals), func(l, m system.Literal) int { return c.uses(m) - c.uses(l) }) {
		if c.ruledOut[l] != nil || set.Count() > fewSurvivors {
			set.InPlaceDifference(c.with(l))
			continue
		}
		bounds := l.Formula().Bounds()
		for i := range set.EachSet() {
			if slices.ContainsFunc(c.valid[i].Stated(), func(m system.Literal) bool { return m == l.Not() || bounds.Excludes(c.users[m].bounds) }) {
				set.Clear(i)
			}
		}
	}
	return set
}

func (c *clashes) uses(l system.Literal) int {
	if u := c.users[l]; u != nil {
		return len(u.scenarios)
	}
	return 0
}
