package prove

import (
	"maps"
	"slices"

	"github.com/specloom/specloom/internal/smt"
)

// An assumption is an axiom, or a theorem that rests on some.
type assumption struct {
	smt.Lemma
	axioms []string
}

// general is the topic of an assumption that calls no function, and so may bear on any formula.
var general smt.ID

// topicsOf returns the functions that a formula depends on.
func topicsOf(formula *smt.Term) (topics []smt.ID) {
	for _, f := range smt.Functions(formula) {
		topics = append(topics, f.ID())
	}
	if topics == nil {
		return []smt.ID{general}
	}
	return topics
}

func (p *Prover) add(a assumption) {
	if p.about == nil {
		p.about = map[smt.ID][]int{}
	}
	for _, topic := range topicsOf(a.Formula) {
		p.about[topic] = append(p.about[topic], len(p.assumed))
	}
	p.assumed = append(p.assumed, a)
}

// related returns, in order, the assumptions that share a topic with the formula, directly or through each other.
func (p *Prover) related(formula *smt.Term) (related []assumption) {
	found, seen := map[int]bool{}, map[smt.ID]bool{}
	for queue := append(topicsOf(formula), general); len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		for _, i := range p.about[queue[0]] {
			if !found[i] {
				found[i], queue = true, append(queue, topicsOf(p.assumed[i].Formula)...)
			}
		}
	}
	for _, i := range slices.Sorted(maps.Keys(found)) {
		related = append(related, p.assumed[i])
	}
	return related
}

// excludes reports whether the formula cannot hold under those of the assumptions that rest only on these sorted axioms.
func (p *Prover) excludes(assumed []assumption, axioms []string, formula *smt.Term) bool {
	search := smt.Search{Depth: 1} // no example is wanted
	lacking := func(name string) bool {
		_, found := slices.BinarySearch(axioms, name)
		return !found
	}
	for _, a := range assumed {
		if !slices.ContainsFunc(a.axioms, lacking) {
			search.Assumed = append(search.Assumed, a.Lemma)
		}
	}
	return len(axioms) > 0 && p.Solver.CheckWith(formula, search).Status == smt.Unsat
}

// neededAxioms returns axioms under which the formula cannot hold, of which none can be spared; or nil.
func (p *Prover) neededAxioms(assumed []assumption, formula *smt.Term) (needed []string) {
	for _, a := range assumed {
		needed = append(needed, a.axioms...)
	}
	if needed = sortedSet(needed); !p.excludes(assumed, needed, formula) {
		return nil
	}
	// Most can be spared, so it tries to drop twice as many after each success.
	for end, count := len(needed), 1; end > 0; count = min(count, end) {
		switch fewer := slices.Concat(needed[:end-count], needed[end:]); {
		case p.excludes(assumed, fewer, formula):
			needed, end, count = fewer, end-count, 2*count
		case count > 1:
			count /= 2
		default:
			end--
		}
	}
	return needed
}
