package smt

import "slices"

// FirstAndLast returns those of many facts that a proof is likeliest to need: the earliest, which are basic, and the latest.
func FirstAndLast[T any](facts []T) []T {
	const each = 8
	if len(facts) <= 2*each {
		return facts
	}
	return slices.Concat(facts[:each], facts[len(facts)-each:])
}

// CheckSparingly is CheckWith, but first tries only a few of the lemmas about each function.
// In a long series of theorems, each then costs no more than the first, unless it needs one from the middle.
func (s *Solver) CheckSparingly(formula *Term, search Search) Result {
	all, few, spared := s.lemmas.filed, map[ID][]int{}, false
	for _, f := range Functions(formula) {
		few[f.id] = FirstAndLast(all[f.id])
		spared = spared || len(few[f.id]) < len(all[f.id])
	}
	// Termination is settled first, as a failure to show it is remembered.
	if spared && s.endless(formula) == nil {
		s.lemmas.filed = few
		answer := s.CheckWith(formula, search)
		if s.lemmas.filed = all; answer.Status != Unknown {
			return answer
		}
	}
	return s.CheckWith(formula, search)
}
