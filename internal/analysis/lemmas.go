package analysis

import "github.com/specloom/specloom/internal/smt"

// Up to this many values of a leaf, or states in all, are guessed to be the only ones.
const (
	fewValues = 8
	fewStates = 128
)

// guessLemmas returns claims that the samples do not refute: the sign, the extremes or the few values
// of each leaf of the state, and that there are no other states at all; and if asked, relations between
// leaves. Induction drops the false ones.
func (r *reach) guessLemmas(samples []*node, relations bool) (claims []claim) {
	known := map[smt.ID]bool{}
	for _, fact := range r.facts {
		known[fact.ID()] = true
	}
	guess := func(lemma *smt.Term) {
		if !lemma.IsConst() && !known[lemma.ID()] {
			claims, known[lemma.ID()] = append(claims, claim{never: smt.Not(lemma), denial: lemma}), true
		}
	}
	states := make([][]*smt.Term, len(samples))
	for i, n := range samples {
		states[i] = r.leavesOf(n.state)
	}
	if len(states) == 0 {
		return nil
	}
	for i, leaf := range r.System.StateVars {
		seen := map[smt.ID]bool{}
		var cases []*smt.Term
		least, greatest := states[0][i], states[0][i]
		for _, state := range states {
			value := state[i]
			if len(cases) <= fewValues && !seen[value.ID()] {
				seen[value.ID()], cases = true, append(cases, smt.Eq(leaf, value))
			}
			if value.Num().Cmp(least.Num()) < 0 {
				least = value
			} else if value.Num().Cmp(greatest.Num()) > 0 {
				greatest = value
			}
		}
		if len(cases) <= fewValues && len(cases) != leaf.EnumSize() {
			guess(smt.Or(cases...))
		}
		if sort := leaf.Sort(); (sort == smt.IntSort || sort == smt.RealSort) && leaf.EnumSize() == 0 {
			guess(smt.Le(least, leaf))
			guess(smt.Le(leaf, greatest))
			if zero := smt.Model(nil).Eval(leaf); least.Num().Sign() > 0 {
				guess(smt.Le(zero, leaf))
			}
		}
	}
	if len(states) <= fewStates {
		cases := make([]*smt.Term, len(states))
		for i, state := range states {
			cases[i] = equalLeaves(r.System.StateVars, state)
		}
		guess(smt.Or(cases...))
	}
	if relations {
		for _, lemma := range guessRelations(r.System.StateVars, states) {
			guess(lemma)
		}
	}
	return claims
}
