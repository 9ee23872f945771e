package prove

import (
	"slices"

	"github.com/specloom/specloom/internal/smt"
)

// An assumption is an axiom, or a theorem that rests on some.
type assumption struct {
	smt.Lemma
	axioms []string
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

// grounds returns the axioms that a formula needs in order not to hold, or nil; and the assumptions that they were found among.
// It tries a few assumptions before it tries more. Even an unrelated one can state a fact of arithmetic that helps.
func (p *Prover) grounds(formula *smt.Term) (axioms []string, assumed []assumption) {
	for _, choose := range []func(*smt.Term) []assumption{p.assumed.nearest, p.assumed.related, func(*smt.Term) []assumption { return p.assumed.all }} {
		if more := choose(formula); len(more) > len(assumed) {
			if axioms, assumed = p.neededAxioms(more, formula), more; axioms != nil {
				break
			}
		}
	}
	return axioms, assumed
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
