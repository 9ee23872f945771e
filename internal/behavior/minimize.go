package behavior

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/behavior/formula"
)

// Shapes are listed ahead of the search only this far. The rest are made as they are met.
const (
	maxListed     = 2000
	listingMemory = 32 << 20 // bytes, or a quarter of those that are left
	// The successor by every set of an action's options is listed, if it has no more than this.
	maxOverlapping = 4
)

// A listing is a shape, as far as it is known without the model.
type listing struct {
	term    *term
	label   string // all that it does, but for its targets
	targets []int
	sources []int
}

// minimize gives one shape to all the terms, reachable from these, that behave alike: they accept
// and fail under the same conditions, and have the same options, which lead to terms that behave
// alike. It reports whether it saw every term that can be reached.
func (a *automaton) minimize(starts []*term) (closed bool) {
	var listings []*listing
	numbers, limit := map[*term]int{}, a.memory+min(listingMemory, (a.allowance()-a.memory)/4)
	number := func(t *term) int {
		if _, known := numbers[t]; !known {
			numbers[t], listings = len(listings), append(listings, &listing{term: t})
		}
		return numbers[t]
	}
	for _, t := range starts {
		number(t)
	}
	closed = true
	for i := 0; i < len(listings); i++ { //nolint:intrange // it grows
		l, foreseen := listings[i], false
		if i < maxListed && a.memory < limit && a.byTerm[l.term] == nil {
			// A fault counts only if the search meets it too.
			foreseen, _ = a.list(l, number)
		}
		if closed = closed && foreseen; l.label == "" {
			l.label, l.targets = fmt.Sprint("only ", l.term.id), nil
		}
		for _, target := range l.targets {
			listings[target].sources = append(listings[target].sources, i)
		}
	}
	shapes := map[int]*shape{}
	for i, class := range partition(listings) {
		if shapes[class] == nil {
			shapes[class] = a.shapeOf(listings[i].term)
		}
		a.byTerm[listings[i].term] = shapes[class]
	}
	return closed
}

// list fills in a listing, and reports whether its targets are all the terms that it can lead to.
func (a *automaton) list(l *listing, number func(*term) int) (foreseen bool, err error) {
	defer formula.Catch(&err)
	f := a.frontOf(l.term)
	var facts []string
	for _, when := range f.accepts {
		facts = append(facts, "accepts "+a.clauseKey(when))
	}
	for _, fail := range f.fails {
		facts = append(facts, "fails "+fail.term.place+a.clauseKey(fail.when))
	}
	for _, live := range f.live {
		facts = append(facts, "runs "+leafKey(live.term)+a.clauseKey(live.when))
	}
	slices.Sort(facts)
	facts = slices.Compact(facts)
	complete := true
	for options := a.optionsOf(f); len(options) > 0; {
		count := 1
		for count < len(options) && options[count].action == options[0].action {
			count++
		}
		for _, o := range options[:count] {
			facts = append(facts, fmt.Sprint(o.action, " ", o.key))
		}
		sets, all := a.overlaps(options[:count])
		for _, set := range sets {
			next := a.choice(set...)
			if abstract, carry := a.foresee(next); abstract != nil {
				facts, l.targets = append(facts, fmt.Sprint("to ", carry)), append(l.targets, number(abstract))
			} else {
				facts, all = append(facts, fmt.Sprint("leaves ", next.id)), false
			}
		}
		complete, options = complete && all, options[count:]
	}
	l.label = "\n" + strings.Join(facts, "\n")
	return complete, nil
}

// overlaps returns what is left by sets of options that one call might match, and whether those
// are all such sets. Each option is in a set with none but those that match whenever any does.
func (e *engine) overlaps(options []*option) (sets [][]*term, all bool) {
	var always []*term
	var others []*option
	for _, o := range options {
		if !slices.ContainsFunc(options, func(other *option) bool { return !e.implies(other, o) }) {
			always = append(always, o.next)
		} else if !o.excludes(o) {
			others = append(others, o)
		}
	}
	if always != nil {
		sets = append(sets, always)
	}
	all = len(others) <= maxOverlapping
	var extend func(chosen []*option, from int)
	extend = func(chosen []*option, from int) {
		for i, o := range others[from:] {
			if slices.ContainsFunc(chosen, o.excludes) {
				continue
			}
			set, with := slices.Clone(always), append(slices.Clip(chosen), o)
			for _, member := range with {
				set = append(set, member.next)
			}
			if sets = append(sets, set); all {
				extend(with, from+i+1)
			}
		}
	}
	extend(nil, 0)
	return sets, all
}

// implies reports whether the other option plainly matches every step that o does.
func (e *engine) implies(o, other *option) bool {
	lacks := func(rule *formula.Expr) bool {
		return !rule.Steers() && (o.reads != other.reads || !slices.ContainsFunc(o.rules, func(own *formula.Expr) bool { return e.key(own) == e.key(rule) }))
	}
	return o == other || o.when.implies(other.when) && !slices.ContainsFunc(other.rules, lacks) &&
		!slices.ContainsFunc(other.takers, func(leaf *term) bool { return !slices.Contains(o.takers, leaf) })
}

// excludes reports whether two options plainly want different constants for one argument.
func (o *option) excludes(other *option) bool {
	isList := func(rule *formula.Expr) bool {
		return rule.Op == formula.In && !slices.ContainsFunc(rule.Args[1:], func(item *formula.Expr) bool { return item.Op != formula.Const })
	}
	return slices.ContainsFunc(o.rules, func(a *formula.Expr) bool {
		return isList(a) && slices.ContainsFunc(other.rules, func(b *formula.Expr) bool {
			return isList(b) && len(a.Args)*len(b.Args) < 1000 && a.Args[0].Key() == b.Args[0].Key() &&
				!slices.ContainsFunc(a.Args[1:], func(x *formula.Expr) bool {
					return slices.ContainsFunc(b.Args[1:], func(y *formula.Expr) bool { return x.Value == y.Value })
				})
		})
	})
}

// partition returns the class of each listing, in the coarsest partition in which the members of
// a class have equal labels, and targets in equal classes. Only listings whose targets have just
// changed class are looked at again, so that a long chain takes linear time.
func partition(listings []*listing) []int {
	classes, byLabel := make([]int, len(listings)), map[string]int{}
	var sizes, dirty []int
	for i, l := range listings {
		if _, known := byLabel[l.label]; !known {
			byLabel[l.label], sizes = len(sizes), append(sizes, 0)
		}
		classes[i], dirty = byLabel[l.label], append(dirty, i)
		sizes[classes[i]]++
	}
	for len(dirty) > 0 {
		var order []string
		alike := map[string][]int{}
		for _, i := range dirty {
			key := binary.AppendUvarint(nil, uint64(classes[i]))
			for _, target := range listings[i].targets {
				key = binary.AppendUvarint(key, uint64(classes[target]))
			}
			if alike[string(key)] == nil {
				order = append(order, string(key))
			}
			alike[string(key)] = append(alike[string(key)], i)
		}
		// The largest set goes last, so it is the one that keeps the class if nothing else does.
		slices.SortStableFunc(order, func(a, b string) int { return len(alike[a]) - len(alike[b]) })
		dirty = nil
		for _, key := range order {
			members := alike[key]
			if class := classes[members[0]]; sizes[class] > len(members) {
				sizes[class] -= len(members)
				for _, i := range members {
					classes[i], dirty = len(sizes), append(dirty, listings[i].sources...)
				}
				sizes = append(sizes, len(members))
			}
		}
		slices.Sort(dirty)
		dirty = slices.Compact(dirty)
	}
	return classes
}
