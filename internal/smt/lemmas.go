package smt

import "slices"

// A Lemma is true for all values of its variables.
type Lemma struct {
	Vars    []*Term
	Formula *Term
}

func (l Lemma) id() ID { return Fingerprint(append([]*Term{l.Formula}, l.Vars...)...) }

// A library holds the lemmas that a solver has learnt. Its zero value is empty.
type library struct {
	all   []Lemma
	needs [][]ID       // the functions that each one calls
	filed map[ID][]int // each one under just one of those functions
	has   map[ID]bool
}

// Learn adds a theorem that has been proved. It helps with formulas that call recursive functions.
func (s *Solver) Learn(lemma Lemma) {
	l := &s.lemmas
	if !lemma.Formula.calls || l.has[lemma.id()] {
		return
	}
	if l.all == nil {
		l.filed, l.has = map[ID][]int{}, map[ID]bool{}
	}
	var needs []ID
	for _, call := range callsIn(lemma.Formula) {
		needs = append(needs, call.fn.id)
	}
	// Under a function that all use, such as List.length, it would be looked at for every goal.
	rarest := slices.MinFunc(needs, func(a, b ID) int { return len(l.filed[a]) - len(l.filed[b]) })
	l.filed[rarest], l.has[lemma.id()] = append(l.filed[rarest], len(l.all)), true
	l.all, l.needs = append(l.all, lemma), append(l.needs, needs)
}

// lemmasFor returns, in the order of learning, the lemmas that speak only of functions that the formula depends on.
func (s *Solver) lemmasFor(formula *Term) (lemmas []Lemma) {
	relevant := map[ID]bool{}
	var candidates []int
	for _, f := range Functions(formula) {
		relevant[f.id], candidates = true, append(candidates, s.lemmas.filed[f.id]...)
	}
	slices.Sort(candidates)
	for _, i := range candidates {
		if !slices.ContainsFunc(s.lemmas.needs[i], func(id ID) bool { return !relevant[id] }) {
			lemmas = append(lemmas, s.lemmas.all[i])
		}
	}
	return lemmas
}
