package analysis

import (
	"slices"

	"github.com/specloom/specloom/internal/smt"
)

// Up to this many values of a leaf, or states in all, are guessed to be the only ones.
const (
	fewValues = 8
	fewStates = 128
)

// guessLemmas returns claims that the samples do not refute: the sign, the extremes or the few values
// of each leaf of the state, and that there are no other states at all; and if asked, relations between
// leaves, and bounds on measures. Induction drops the false ones.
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
		if leaf.IsNumber() {
			guess(smt.Le(least, leaf))
			guess(smt.Le(leaf, greatest))
			if zero := smt.Model(nil).Eval(leaf); least.Num().Sign() > 0 {
				guess(smt.Le(zero, leaf))
			}
		}
	}
	// Z3 takes seconds over a long choice of maps.
	if len(states) <= fewValues || len(states) <= fewStates && !slices.ContainsFunc(r.System.StateVars, func(leaf *smt.Term) bool { return leaf.Sort().IsMap() }) {
		cases := make([]*smt.Term, len(states))
		for i, state := range states {
			cases[i] = equalLeaves(r.System.StateVars, state)
		}
		guess(smt.Or(cases...))
	}
	if relations {
		measures := smt.Measures(r.System.StateVars, r.conditions()...)
		measures = measures[:min(len(measures), maxMeasures)]
		for i, n := range samples {
			for _, measure := range measures {
				states[i] = append(states[i], r.at(n).Eval(measure))
			}
		}
		for _, lemma := range slices.Concat(guessRelations(slices.Concat(r.System.StateVars, measures), states), r.guessBounds(samples)) {
			guess(lemma)
		}
	}
	return claims
}

const (
	maxMeasures      = 4 // in relations
	maxGuessedBounds = 64
)

// guessBounds returns the extremes of the measures that open targets take of the state, such as the length of a list;
// and that a number never gets as far as such a target needs, though the samples stop well short of that.
func (r *reach) guessBounds(samples []*node) (lemmas []*smt.Term) {
	var measures []*smt.Term
	numbers := slices.DeleteFunc(slices.Clone(r.System.StateVars), func(leaf *smt.Term) bool { return !leaf.IsNumber() })
	for _, t := range r.openTargets() {
		own := smt.Measures(r.System.StateVars, t.formula)
		for _, limit := range smt.Limits(t.formula, slices.Concat(numbers, own)) {
			lemmas = append(lemmas, smt.Not(limit))
		}
		if measures = append(measures, own...); len(lemmas)+len(measures) > maxGuessedBounds {
			break
		}
	}
	values := make([][]*smt.Term, len(measures))
	for _, n := range samples {
		at := r.at(n)
		lemmas = slices.DeleteFunc(lemmas, func(lemma *smt.Term) bool { return at.Apply(lemma).IsFalse() })
		for i, measure := range measures {
			values[i] = append(values[i], at.Eval(measure))
		}
	}
	byValue := func(a, b *smt.Term) int { return a.Num().Cmp(b.Num()) }
	for i, measure := range measures {
		lemmas = append(lemmas, smt.Le(slices.MinFunc(values[i], byValue), measure), smt.Le(measure, slices.MaxFunc(values[i], byValue)))
	}
	return lemmas
}
