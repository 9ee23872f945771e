package prove

import (
	"maps"
	"math"
	"slices"

	"github.com/specloom/specloom/internal/smt"
)

// Two formulas bear on each other only if they have calls that may be the same call. Calls of an opaque function
// are not, if they have different constants for one argument: what is assumed of `f 1 x` says nothing of `f 2 y`.

// assumptions are filed by the calls that they depend on. The zero value is empty.
type assumptions struct {
	all      []assumption
	about    map[topic][]int // their positions
	patterns map[smt.ID][]pattern
}

// A pattern has a bit for each argument of a call that is constant. Any past the last bit count as not constant.
type pattern uint64

// A topic is the calls of a function that have a pattern and, unless they are left out, these constants.
type topic struct {
	function  smt.ID
	pattern   pattern
	constants smt.ID
}

// general is the topic of an assumption that calls no function, and so may bear on any formula.
var general topic

type call struct {
	function smt.ID
	args     []*smt.Term
	pattern  pattern
}

// callsOf returns those that a formula depends on. One of a recursive function may lead to any other, so it has no pattern.
func callsOf(formula *smt.Term) (calls []call) {
	smt.Walk(func(t *smt.Term) {
		switch f := t.Function(); {
		case f == nil:
		case f.Body() == nil:
			c := call{function: f.ID(), args: t.Args()}
			for i, arg := range c.args {
				if arg.IsConst() {
					c.pattern |= 1 << i
				}
			}
			calls = append(calls, c)
		default:
			for _, reached := range smt.Functions(t) {
				calls = append(calls, call{function: reached.ID()})
			}
		}
	}, formula)
	return calls
}

// topic returns that of the calls with a pattern which this one may equal.
func (c call) topic(p pattern) topic {
	if p&^c.pattern != 0 {
		return topic{function: c.function, pattern: p}
	}
	var constants []*smt.Term
	for i, arg := range c.args {
		if p&(1<<i) != 0 {
			constants = append(constants, arg)
		}
	}
	return topic{c.function, p, smt.Fingerprint(constants...)}
}

func (as *assumptions) add(a assumption) {
	if as.all == nil {
		as.about, as.patterns = map[topic][]int{}, map[smt.ID][]pattern{}
	}
	topics := map[topic]bool{}
	for _, c := range callsOf(a.Formula) {
		topics[c.topic(c.pattern)], topics[topic{function: c.function, pattern: c.pattern}] = true, true
		if !slices.Contains(as.patterns[c.function], c.pattern) {
			as.patterns[c.function] = append(as.patterns[c.function], c.pattern)
		}
	}
	if len(topics) == 0 {
		topics[general] = true
	}
	for t := range topics {
		as.about[t] = append(as.about[t], len(as.all))
	}
	as.all = append(as.all, a)
}

// topicsOf returns those of the assumptions that bear directly on a formula, the rarest first.
func (as *assumptions) topicsOf(formula *smt.Term) (topics []topic) {
	for _, c := range callsOf(formula) {
		for _, p := range as.patterns[c.function] {
			topics = append(topics, c.topic(p))
		}
	}
	slices.SortStableFunc(topics, func(x, y topic) int { return len(as.about[x]) - len(as.about[y]) })
	return topics
}

// related returns, in order, the assumptions that bear on the formula, directly or through each other.
func (as *assumptions) related(formula *smt.Term) []assumption {
	return as.search(formula, math.MaxInt, func(all []int) []int { return all })
}

// nearest returns a few of those.
func (as *assumptions) nearest(formula *smt.Term) []assumption {
	const enough = 16
	return as.search(formula, enough, smt.FirstAndLast)
}

// search goes outward from a formula, taking its pick of the assumptions about each topic, until it has enough.
func (as *assumptions) search(formula *smt.Term, enough int, pick func([]int) []int) (related []assumption) {
	found, seen := map[int]bool{}, map[topic]bool{}
	for queue := append(as.topicsOf(formula), general); len(queue) > 0 && len(found) < enough; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		for _, i := range pick(as.about[queue[0]]) {
			if !found[i] {
				found[i], queue = true, append(queue, as.topicsOf(as.all[i].Formula)...)
			}
		}
	}
	for _, i := range slices.Sorted(maps.Keys(found)) {
		related = append(related, as.all[i])
	}
	return related
}
