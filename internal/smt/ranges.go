package smt

import (
	"encoding/binary"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/specloom/specloom/internal/num"
)

// A cut is a place on the number line: just below a number, just above it, or at an infinity.
// A string stands at its hash. Strings are only tested for equality, so their order does not matter.
type cut struct {
	infinite int8 // -1, 0 or 1
	above    bool
	at       num.Num
	text     *Term // the string, if it is one
}

var (
	bottom = cut{infinite: -1}
	top    = cut{infinite: 1}
)

func (c cut) compare(d cut) int {
	if c.infinite != 0 || d.infinite != 0 {
		return int(c.infinite - d.infinite)
	}
	order := c.at.Cmp(d.at)
	if order == 0 && c.text != nil {
		order = byID(c.text, d.text)
	}
	if order != 0 || c.above == d.above {
		return order
	}
	if c.above {
		return 1
	}
	return -1
}

func (c cut) float() float64 {
	if c.infinite != 0 {
		return math.Inf(int(c.infinite))
	}
	return c.at.Float()
}

func below(n num.Num) cut { return cut{at: n} }

// above returns the cut after n. Between integers there is one cut, so no interval lacks a member.
func above(n num.Num, sort Sort) cut {
	if sort == RealSort {
		return cut{at: n, above: true}
	}
	return below(n.Add(num.Int(1)))
}

// ranges is a set of numbers: those between the first and second cuts, the third and fourth, and so on.
type ranges []cut

// only returns the set that has just this constant.
func only(value *Term) ranges {
	switch {
	case value.sort.isData():
		return tagged(value.Tag())
	case value.sort != StringSort:
		return ranges{below(value.num), above(value.num, value.sort)}
	}
	hash := num.Int(int64(binary.BigEndian.Uint32(value.id[8:])))
	return ranges{{at: hash, text: value}, {at: hash, text: value, above: true}}
}

// tagged returns the data that a constructor builds, which stands at its tag.
func tagged(tag int) ranges {
	return ranges{below(num.Int(int64(tag))), below(num.Int(int64(tag + 1)))}
}

// domain returns the values that a term can have whatever the formula.
func domain(t *Term) ranges {
	switch {
	case t.sort == BoolSort:
		return ranges{below(num.Int(0)), below(num.Int(2))}
	case t.EnumSize() > 0:
		return ranges{below(num.Int(0)), below(t.num)}
	case t.sort.isData():
		return ranges{below(num.Int(0)), below(num.Int(int64(len(t.sort.constructors()))))}
	}
	return ranges{bottom, top}
}

// Past this many cuts, a set is searched and not gone through.
const fewCuts = 16

func (r ranges) intersect(other ranges) (common ranges) {
	if len(r) < len(other) {
		r, other = other, r
	}
	if len(r) <= fewCuts || len(other) > fewCuts {
		return r.merge(other, 2)
	}
	for interval := range slices.Chunk(other, 2) {
		if part := r.touching(interval); len(part) > 0 {
			first := len(common)
			common = append(common, part...)
			if interval[0].compare(part[0]) > 0 {
				common[first] = interval[0]
			}
			if interval[1].compare(part[len(part)-1]) < 0 {
				common[len(common)-1] = interval[1]
			}
		}
	}
	return common
}

// touching returns the intervals of the set that share a number with another interval.
func (r ranges) touching(interval ranges) ranges {
	from := sort.Search(len(r)/2, func(i int) bool { return r[2*i+1].compare(interval[0]) > 0 })
	to := sort.Search(len(r)/2, func(i int) bool { return r[2*i].compare(interval[1]) >= 0 })
	return r[2*from : 2*to]
}

func (r ranges) union(other ranges) ranges { return r.merge(other, 1) }

func (r ranges) complement() ranges {
	// A cut that stands twice encloses nothing, and merge drops it.
	return slices.Concat(ranges{bottom}, r, ranges{top}).union(nil)
}

// merge returns the numbers that lie in at least quorum of the two sets.
func (r ranges) merge(other ranges, quorum int) ranges {
	merged := make(ranges, 0, 8) // on the stack
	for i, j := 0, 0; i < len(r) || j < len(other); {
		var here cut
		if j == len(other) || i < len(r) && r[i].compare(other[j]) <= 0 {
			here = r[i]
		} else {
			here = other[j]
		}
		for i < len(r) && r[i].compare(here) == 0 {
			i++
		}
		for j < len(other) && other[j].compare(here) == 0 {
			j++
		}
		if inside := i%2+j%2 >= quorum; inside != (len(merged)%2 == 1) {
			merged = append(merged, here)
		}
	}
	return append(ranges(nil), merged...)
}

func (r ranges) overlaps(other ranges) bool {
	if len(r) < len(other) {
		r, other = other, r
	}
	if len(r) > fewCuts && len(other) == 2 {
		return len(r.touching(other)) > 0
	}
	for len(r) > 0 && len(other) > 0 {
		switch {
		case r[1].compare(other[0]) <= 0:
			r = r[2:]
		case other[1].compare(r[0]) <= 0:
			other = other[2:]
		default:
			return true
		}
	}
	return false
}

func (r ranges) contains(n num.Num) bool { return r.overlaps(ranges{below(n), above(n, RealSort)}) }

func (r ranges) has(value *Term) bool {
	if value.sort.isOrdered() {
		return r.contains(value.num)
	}
	return r.overlaps(only(value))
}

// texts lists a set of strings in order, if it is finite. Otherwise it returns one plain member.
func (r ranges) texts() (texts []*Term, all bool) {
	if r[0] == bottom {
		plain := String("")
		for !r.has(plain) {
			plain = String(plain.text + "a")
		}
		return []*Term{plain}, false
	}
	for point := range slices.Chunk(r, 2) {
		texts = append(texts, point[0].text)
	}
	slices.SortFunc(texts, func(a, b *Term) int { return strings.Compare(a.text, b.text) })
	return texts, true
}

// members lists the set, if it has at most limit members.
func (r ranges) members(sort Sort, limit int) (numbers []num.Num, all bool) {
	for interval := range slices.Chunk(r, 2) {
		from, to := interval[0], interval[1]
		if from.infinite != 0 || to.infinite != 0 || sort == RealSort && from.at.Cmp(to.at) != 0 {
			return nil, false
		}
		for n := from.at; interval.contains(n); n = n.Add(num.Int(1)) {
			if numbers = append(numbers, n); len(numbers) > limit {
				return nil, false
			}
		}
	}
	return numbers, true
}

// ends returns, in order, the first and last members of each range, or members near them.
func (r ranges) ends() (numbers []num.Num) {
	for interval := range slices.Chunk(r, 2) {
		found := []num.Num{}
		for _, end := range interval {
			for _, n := range []num.Num{end.at, end.at.Sub(num.Int(1)), end.at.Add(num.Int(1))} {
				if end.infinite == 0 && interval.contains(n) {
					found = append(found, n)
					break
				}
			}
		}
		if len(found) == 0 {
			found = append(found, interval.pick())
		}
		numbers = append(numbers, found...)
	}
	slices.SortFunc(numbers, num.Num.Cmp)
	return slices.CompactFunc(numbers, func(a, b num.Num) bool { return a.Cmp(b) == 0 })
}

// pick returns a plain member of a set that is not empty: near zero, and not negative if it can be.
func (r ranges) pick() num.Num {
	zero, one := num.Num{}, num.Int(1)
	if r.contains(zero) {
		return zero
	}
	for len(r) > 2 && r[1].compare(below(zero)) <= 0 {
		r = r[2:]
	}
	interval := r[:2]
	candidates := []num.Num{r[0].at, r[0].at.Floor().Add(one)}
	if r[1].compare(below(zero)) <= 0 {
		candidates = []num.Num{r[1].at, r[1].at.Floor(), r[1].at.Sub(one)}
	}
	for _, near := range candidates {
		if interval.contains(near) {
			return near
		}
	}
	return r[0].at.Add(r[1].at).Quo(num.Int(2))
}
