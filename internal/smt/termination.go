package smt

import (
	"fmt"
	"slices"
)

// Termination follows Lee, Jones and Ben-Amram, "The size-change principle for program termination" (2001).
// Each function has some quantities that cannot fall for ever: the sizes of its data, and integers while they are
// not negative. A change says which quantities of the callee are below, or not above, which of the caller's.
// If every cycle of changes makes some quantity fall, no run is endless. That covers lexicographic orders
// and mutual recursion, and a wrong measure can only fail to help.

const (
	maxQuantities = 12
	maxChanges    = 2000
)

type fall byte

const (
	mayRise fall = iota
	neverRises
	falls
)

// A change describes a site, or a chain of them.
type change struct {
	from, to int      // members of the group
	arcs     [][]fall // by the caller's quantity, and then the callee's
}

// A descent is what is known about the sites of a group.
type descent struct {
	quantities [][]*Term // by member; one of a data sort stands for its size
	changes    []change
}

// Terminates reports whether a function is shown to return for all arguments, given that those outside its group do.
func (s *Solver) Terminates(f *Function) bool { return f.body == nil || s.descentOf(f) != nil }

// endless returns a function that the formula depends on and that is not shown to terminate, or nil.
func (s *Solver) endless(formula *Term) *Function {
	for _, f := range Functions(formula) {
		if !s.Terminates(f) {
			return f
		}
	}
	return nil
}

// descentOf returns the reason that a function terminates, or nil.
func (s *Solver) descentOf(f *Function) *descent {
	id := f.group[0].id
	if d := s.known.descents[id]; d != nil {
		return d
	}
	// A failure is tried again only with other measures, or more lemmas.
	var measures []*Term
	for _, member := range f.group {
		measures = append(measures, member.measures...)
	}
	attempt := fmt.Sprint(id, len(s.lemmas.all), Fingerprint(measures...))
	if s.known.attempts[attempt] {
		return nil
	}
	s.known.attempts[attempt] = true
	for _, withSolver := range []bool{false, true} {
		if d := s.describe(f.group, withSolver); d.ends(func(int, *Term) bool { return true }) {
			s.known.descents[id] = d
			return d
		}
	}
	return nil
}

func (s *Solver) describe(group []*Function, withSolver bool) *descent {
	d := &descent{}
	for _, f := range group {
		d.quantities = append(d.quantities, f.quantities())
	}
	for from, f := range group {
		// Nothing is known yet of what the group returns.
		blind := SubstituteFunc(func(variable *Term) *Term { return variable })
		blind.atSite = func(site *Term, _ []*Term) *Term { return Var(fmt.Sprintf("%x", site.id), site.sort) }
		for _, site := range f.sites {
			args := blind.All(site.args)
			c, at := change{from: from, to: slices.Index(group, site.fn)}, Substitute(site.fn.params, args[1:])
			for i, before := range d.quantities[from] {
				row := make([]fall, len(d.quantities[c.to]))
				for j, quantity := range d.quantities[c.to] {
					// Asking about every pair would cost far more than it finds.
					row[j] = s.compare(args[0], before, at.Apply(quantity), withSolver && (from != c.to || i == j))
				}
				c.arcs = append(c.arcs, row)
			}
			d.changes = append(d.changes, c)
		}
	}
	return d
}

// quantities returns the author's measures, the parameters, and the slack in each comparison that guards a site.
func (f *Function) quantities() (found []*Term) {
	add := func(t *Term) {
		if len(found) < len(f.measures)+maxQuantities && !has(found, t) && !slices.ContainsFunc(callsIn(t), func(call *Term) bool { return call.op == OpSite }) {
			found = append(found, t)
		}
	}
	for _, measure := range f.measures {
		add(measure)
	}
	for _, param := range f.params {
		if param.sort.isData() && slices.ContainsFunc(param.sort.inside(), Sort.isRecursive) {
			add(param)
		}
	}
	for _, i := range f.controls {
		if f.params[i].sort == IntSort {
			add(f.params[i])
		}
	}
	for _, site := range f.sites {
		known := site.args[0].Conjuncts()
		Walk(func(t *Term) {
			if t.op != OpLe || t.args[0].sort != IntSort {
				return
			}
			if !has(known, t) {
				add(Sub(t.args[0], t.args[1]))
			}
			if !has(known, Not(t)) {
				add(Sub(t.args[1], t.args[0]))
			}
		}, site.args[0])
	}
	return found
}

// compare says how a quantity after a call stands to one before it.
func (s *Solver) compare(guard, before, after *Term, withSolver bool) fall {
	var claims [][2]*Term // that it falls, and that it does not rise
	switch {
	case before.id == after.id:
		return neverRises
	case before.sort == IntSort && after.sort == IntSort:
		claims = append(claims, [2]*Term{And(Le(zero, before), Lt(after, before)), Or(Lt(after, zero), Le(after, before))})
	case before.sort != IntSort && after.sort != IntSort:
		claims = append(claims, [2]*Term{partOf(after, before, true), partOf(after, before, false)})
		if withSolver {
			before, after = sizeOf(before), sizeOf(after)
			claims = append(claims, [2]*Term{Lt(after, before), Le(after, before)})
		}
	}
	for i, verdict := range []fall{falls, neverRises} {
		for _, claim := range claims {
			if plainly(guard, claim[i]) || withSolver && s.obviouslyFalse(And(guard, Not(claim[i]))) {
				return verdict
			}
		}
	}
	return mayRise
}

// ends reports whether the quantities that count show that no run is endless.
func (d *descent) ends(counts func(member int, quantity *Term) bool) bool {
	var chains []change
	seen := map[string]bool{}
	add := func(c change) {
		if key := fmt.Sprint(c); !seen[key] {
			seen[key], chains = true, append(chains, c)
		}
	}
	for _, c := range d.changes {
		c.arcs = slices.Clone(c.arcs)
		for i, quantity := range d.quantities[c.from] {
			if !counts(c.from, quantity) {
				c.arcs[i] = make([]fall, len(c.arcs[i]))
			}
		}
		add(c)
	}
	single := len(chains)
	for next := 0; ; next++ {
		if next == len(chains) {
			return true
		}
		c := chains[next]
		if len(chains) > maxChanges || c.from == c.to && !c.fallsOnRepeat() && slices.EqualFunc(c.arcs, d.chain(c, c).arcs, slices.Equal) {
			return false
		}
		for _, last := range chains[:single] {
			if c.to == last.from {
				add(d.chain(c, last))
			}
		}
	}
}

func (c change) fallsOnRepeat() bool {
	for i, row := range c.arcs {
		if row[i] == falls {
			return true
		}
	}
	return false
}

func (d *descent) chain(first, second change) change {
	both := change{from: first.from, to: second.to}
	for _, row := range first.arcs {
		joined := make([]fall, len(d.quantities[second.to]))
		for middle, a := range row {
			for j, b := range second.arcs[middle] {
				if a != mayRise && b != mayRise {
					joined[j] = max(joined[j], a, b)
				}
			}
		}
		both.arcs = append(both.arcs, joined)
	}
	return both
}
