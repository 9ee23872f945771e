package evidence

import (
	"slices"
	"strconv"

	"github.com/specloom/specloom/internal/ids"
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

const (
	// maxTerms limits the size of a belief, so that the work on each step of a run is bounded.
	maxTerms = 600
	// nestedCallTerms is what a call on the result of another counts for, as the solver must unfold them through each other.
	nestedCallTerms = 40
	// maxStates is the most states that are listed one by one, in place of a formula that is too large.
	maxStates = 24
)

// A belief is the set of states that a run may be in: one state; or a list of them; or all; or the values that some
// terms take wherever some facts about their variables hold.
type belief struct {
	state  eval.Value // Missing, unless there is one
	forks  []eval.Value
	leaves []*smt.Term
	facts  *smt.Term // nil for one state, a list, and all

	pairs ids.Pairing
	loose []looseID // only beside facts
}

var anyState = belief{state: eval.Missing}

// initialBelief returns the initial states; or all, if there are none or some are not known.
func (m *matcher) initialBelief() belief {
	states, formula := m.analysis.InitialStates()
	switch {
	case formula.IsFalse():
		return anyState
	case len(states) == 1, len(states) > 1 && m.listsForks():
		return beliefIn(states)
	}
	leaves := system.Copy(m.sys.StateVars, "initial")
	return belief{state: eval.Missing, leaves: leaves, facts: m.sys.At(leaves, nil).Apply(formula)}
}

func (b belief) leavesOr(fresh []*smt.Term) []*smt.Term {
	if b.facts == nil {
		return fresh
	}
	return b.leaves
}

// terms returns all that the facts are kept for: the leaves, and then the model's ids for the loose ones.
func (b belief) terms() []*smt.Term {
	terms := slices.Clone(b.leaves)
	for _, id := range b.loose {
		terms = append(terms, id.model)
	}
	return terms
}

// withTerms is the inverse of terms. An id whose term is a constant is no longer loose.
func (b belief) withTerms(terms []*smt.Term) belief {
	loose := b.loose
	b.leaves, b.loose = terms[:len(b.leaves)], nil
	for i, term := range terms[len(b.leaves):] {
		if term.IsConst() {
			b.pairs = withPair(b.pairs, term, loose[i].real)
		} else {
			b.loose = append(b.loose, looseID{loose[i].real, term, loose[i].unordered})
		}
	}
	return b
}

func (b belief) tooLarge() bool {
	size := 0
	if b.facts != nil {
		smt.Walk(func(t *smt.Term) {
			if size++; isNestedCall(t) {
				size += nestedCallTerms
			}
		}, append(slices.Clip(b.leaves), b.facts)...)
	}
	return size > maxTerms+2*len(b.leaves)
}

func isNestedCall(t *smt.Term) bool {
	return t.Op() == smt.OpCall && slices.ContainsFunc(t.Args(), (*smt.Term).HasCalls)
}

// beliefAfter returns exactly the states in which a matched step can end, as briefly as it can.
func (m *matcher) beliefAfter(v verdict) belief {
	if v.ends != nil {
		return beliefIn(v.ends)
	}
	if v.search == nil {
		return belief{state: v.example.after, pairs: v.example.pairs}
	}
	s := v.search
	b := belief{state: eval.Missing, leaves: encode.Leaves(s.after, m.sys.State), facts: s.formula, pairs: s.from.pairs, loose: s.loose}
	b = b.withTerms(m.pinned(b.terms(), b.facts))
	unsorted := slices.ContainsFunc(b.loose, func(id looseID) bool { return id.unordered })
	if !unsorted && m.equal(m.stateOf(b.leaves), encode.Const(v.example.after, m.sys.State)).IsTrue() {
		return belief{state: v.example.after, pairs: b.pairs} // an id that is still loose is in no state
	}
	if b.facts = relevantFacts(b); b.tooLarge() {
		return m.listStates(b, s.step)
	}
	return b
}

// pinned replaces each leaf that can have only one value by that value.
func (m *matcher) pinned(leaves []*smt.Term, facts *smt.Term) []*smt.Term {
	varies, inDoubt := make([]bool, len(leaves)), false
	for i, leaf := range leaves {
		varies[i] = isOpenMap(leaf, facts) || isTangled(leaf)
		inDoubt = inDoubt || !varies[i] && !leaf.IsConst()
	}
	if !inDoubt {
		return leaves
	}
	first := m.check(facts)
	if first.Status != smt.Sat {
		return leaves
	}
	for i, leaf := range leaves {
		if leaf.IsConst() || varies[i] {
			continue
		}
		switch other := m.check(facts, smt.Not(smt.Eq(leaf, first.Model.Eval(leaf)))); other.Status {
		case smt.Unsat:
			leaves[i] = first.Model.Eval(leaf)
		case smt.Sat:
			for j, later := range leaves {
				varies[j] = varies[j] || first.Model.Eval(later).ID() != other.Model.Eval(later).ID()
			}
		}
	}
	return leaves
}

// isTangled reports whether a term has a call on the result of another. The solver is slow to list the values of those.
func isTangled(term *smt.Term) (tangled bool) {
	if term.HasCalls() {
		smt.Walk(func(t *smt.Term) { tangled = tangled || isNestedCall(t) }, term)
	}
	return tangled
}

// isOpenMap reports whether a leaf is an unknown map with endless keys, of which the facts only look some up.
// It has endless values, but Z3 is slow to find even two.
func isOpenMap(leaf, facts *smt.Term) bool {
	for leaf.Op() == smt.OpStore || leaf.Op() == smt.OpIte {
		if leaf.Op() == smt.OpStore {
			leaf = leaf.Args()[0]
		} else {
			leaf = leaf.Args()[1]
		}
	}
	open := leaf.IsVar() && leaf.Sort().IsMap() && encode.TypeOf(leaf.Sort()).Key().Count() == 0
	if open {
		smt.Walk(func(t *smt.Term) {
			if t.Op() == smt.OpCall || t.Op() == smt.OpEq && !t.Args()[0].Sort().IsScalar() {
				open = open && !slices.ContainsFunc(t.Vars(), func(v *smt.Term) bool { return v.ID() == leaf.ID() })
			}
		}, facts)
	}
	return open
}

// relevantFacts drops the facts that have nothing to do with the leaves, which is safe since they
// are known to be satisfiable, and the bounds that a tighter one implies.
func relevantFacts(b belief) *smt.Term {
	var facts []*smt.Term
	all := b.facts.Conjuncts()
	for _, i := range connected(all, b.terms()) {
		implies := func(a, b *smt.Term) bool { return a.Bounds().Excludes(smt.Not(b).Bounds()) }
		if !slices.ContainsFunc(facts, func(kept *smt.Term) bool { return implies(kept, all[i]) }) {
			facts = append(slices.DeleteFunc(facts, func(kept *smt.Term) bool { return implies(all[i], kept) }), all[i])
		}
	}
	return smt.And(facts...)
}

// connected returns the indices of the terms that share a variable with a root, directly or through each other.
func connected(terms, roots []*smt.Term) []int {
	users := map[smt.ID][]int{}
	for i, term := range terms {
		for _, variable := range term.Vars() {
			users[variable.ID()] = append(users[variable.ID()], i)
		}
	}
	var found []int
	seen := make([]bool, len(terms))
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		for _, variable := range queue[0].Vars() {
			for _, i := range users[variable.ID()] {
				if !seen[i] {
					seen[i], found, queue = true, append(found, i), append(queue, terms[i])
				}
			}
			delete(users, variable.ID())
		}
	}
	return found
}

// listStates replaces the facts by a list of the values that they allow, if those are few.
func (m *matcher) listStates(b belief, step int) belief {
	terms, listed, facts := b.terms(), b.terms(), smt.False
	tied := connected(terms, []*smt.Term{b.facts})
	if isTangled(b.facts) || slices.ContainsFunc(tied, func(i int) bool { return isOpenMap(terms[i], b.facts) }) {
		return b
	}
	fresh := system.Copy(slices.Concat(m.sys.StateVars, terms[len(b.leaves):]), strconv.Itoa(step)+" listed")
	rest := b.facts
	for range maxStates + 1 {
		found := m.check(rest)
		if found.Status == smt.Unsat {
			b.facts = facts
			return b.withTerms(listed)
		}
		if found.Status == smt.Unknown {
			break
		}
		var was, is []*smt.Term
		for _, i := range tied {
			value := found.Model.Eval(terms[i])
			was, is, listed[i] = append(was, smt.Eq(terms[i], value)), append(is, smt.Eq(fresh[i], value)), fresh[i]
		}
		rest, facts = smt.And(rest, smt.Not(smt.And(was...))), smt.Or(facts, smt.And(is...))
	}
	return b
}

// widened forgets all but the leaves that are constants.
func (m *matcher) widened(b belief, step int) belief {
	leaves := system.Copy(m.sys.StateVars, strconv.Itoa(step)+" widened")
	for i, leaf := range b.leaves {
		if leaf.IsConst() {
			leaves[i] = leaf
		}
	}
	return belief{state: eval.Missing, leaves: leaves, facts: smt.True, pairs: b.pairs}
}

// beliefFrom knows only what was observed of the state after a step.
func (m *matcher) beliefFrom(q question) belief {
	if q.then.Complete() {
		return belief{state: q.then}
	}
	anyLeaves := m.stateOf(system.Copy(m.sys.StateVars, strconv.Itoa(q.step)+" unspecified"))
	return belief{state: eval.Missing, leaves: encode.Leaves(encode.Fill(q.then, anyLeaves, m.sys.State), m.sys.State), facts: smt.True}
}
