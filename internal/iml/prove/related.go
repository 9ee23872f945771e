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
	links    []link          // of each
	about    map[topic][]int // their positions
	patterns map[smt.ID][]pattern
}

// A link is how an assumption leads a search on to others.
type link struct {
	calls []call
	waits bool // for one of those calls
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
	topics, calls := map[topic]bool{}, callsOf(a.Formula)
	for _, c := range calls {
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
	as.all, as.links = append(as.all, a), append(as.links, link{calls, waitsForCalls(a.Formula)})
}

// topicsOf returns those of the assumptions that bear directly on some calls, the rarest first.
func (as *assumptions) topicsOf(calls []call) (topics []topic) {
	for _, c := range calls {
		for _, p := range as.patterns[c.function] {
			topics = append(topics, c.topic(p))
		}
	}
	slices.SortStableFunc(topics, func(x, y topic) int { return len(as.about[x]) - len(as.about[y]) })
	return topics
}

// related returns, in order, the assumptions that bear on the formula, directly or through each other, as far as the solver can follow.
func (as *assumptions) related(formula *smt.Term) []assumption {
	return as.search(formula, math.MaxInt, func(all []int) []int { return all })
}

// nearest returns a few of those.
func (as *assumptions) nearest(formula *smt.Term) []assumption {
	const enough = 16
	return as.search(formula, enough, smt.FirstAndLast)
}

// maxHops is how many assumptions in a row may each wait for the calls that the one before brings in.
// The solver follows four, and may do so from both ends; see the thresholds in smt's query.
const maxHops = 16

// waitsForCalls reports whether the solver makes use of a lemma only where it meets one of its calls. It does not wait
// if a call has no variable, if it may be able to solve for one, or if it can match another term, such as `x :: rest`.
func waitsForCalls(formula *smt.Term) bool {
	waits, bare := true, map[smt.ID]bool{} // the terms that have a variable outside any call
	smt.Walk(func(t *smt.Term) {
		switch {
		case t.IsVar():
			bare[t.ID()], waits = true, waits && t.Sort() != smt.BoolSort
		case t.Function() != nil:
			waits = waits && len(t.Vars()) > 0
		case slices.ContainsFunc(t.Args(), func(arg *smt.Term) bool { return bare[arg.ID()] }):
			bare[t.ID()], waits = true, waits && slices.Contains(inert, t.Op())
		}
	}, formula)
	return waits
}

// inert are the operations that the solver neither matches nor solves.
var inert = []smt.Op{smt.OpNot, smt.OpAnd, smt.OpOr, smt.OpLe, smt.OpAdd, smt.OpMul}

// search goes outward from a formula, taking its pick of the assumptions about each topic, until it has enough.
func (as *assumptions) search(formula *smt.Term, enough int, pick func([]int) []int) (related []assumption) {
	type lead struct {
		topic
		hops int // that are left
	}
	var queue []lead
	found, seen := map[int]int{}, map[topic]int{} // with the most hops that each has had
	follow := func(topics []topic, hops int) {
		for _, t := range topics {
			if seen[t] < hops {
				seen[t], queue = hops, append(queue, lead{t, hops})
			}
		}
	}
	for follow(append(as.topicsOf(callsOf(formula)), general), maxHops); len(queue) > 0 && len(found) < enough; queue = queue[1:] {
		next := queue[0]
		for _, i := range pick(as.about[next.topic]) {
			hops := maxHops
			if as.links[i].waits {
				hops = next.hops - 1
			}
			if before, known := found[i]; !known || before < hops {
				found[i] = hops
				follow(as.topicsOf(as.links[i].calls), hops)
			}
		}
	}
	for _, i := range slices.Sorted(maps.Keys(found)) {
		related = append(related, as.all[i])
	}
	return related
}
