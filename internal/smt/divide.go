package smt

import (
	"cmp"
	"slices"
	"sort"

	"github.com/specloom/specloom/internal/num"
)

// Simplifier returns the substitution that replaces each test that the bounds decide by its truth.
// What it gives is equal to the term only within the bounds.
func (b Bounds) Simplifier() *Substitution {
	s := Substitute(nil, nil)
	s.within = b
	return s
}

func (t *Term) isAtom() bool {
	return t.sort == BoolSort && t.op != OpNot && t.op != OpAnd && t.op != OpOr && t.op != OpIte
}

// Divider returns a test that parts the formulas: each of its sides excludes many of them, so that
// far fewer pairs are left to compare. It returns nil if there is none, or if they are few.
func Divider(formulas []*Term) *Term {
	all := anyDivisions(formulas)
	if len(all) == 0 || !all[0].isWorthMaking(len(formulas)) {
		return nil
	}
	// A test that all but a few formulas settle comes first, however unevenly it parts them.
	// Otherwise its smaller side would be in every part, and the test itself never settled.
	best := all[0]
	for _, d := range all {
		if d.astride < min(best.astride, fewFormulas) {
			best = d
		}
	}
	return best.test()
}

const fewFormulas = 8

// A division parts formulas by whether they can hold with a term below a cut, or above it.
type division struct {
	*spread
	place   cut
	pairs   int // that are left on its two sides
	astride int // formulas that are on both
}

func (d division) isWorthMaking(formulas int) bool { return d.pairs < formulas*formulas*7/8 }

// divisions returns those that are worth making, one for each term, and the best first.
func divisions(formulas []*Term) []division {
	return slices.DeleteFunc(anyDivisions(formulas), func(d division) bool { return !d.isWorthMaking(len(formulas)) })
}

// anyDivisions is divisions, with those that only exclude something on each side.
func anyDivisions(formulas []*Term) (all []division) {
	if len(formulas) <= fewFormulas {
		return nil
	}
	spreads := map[ID]*spread{}
	for _, formula := range formulas {
		for _, l := range formula.Bounds().limits {
			if spreads[l.subject.id] == nil {
				spreads[l.subject.id] = &spread{subject: l.subject}
			}
			spreads[l.subject.id].add(l.values)
		}
	}
	for _, s := range spreads {
		if 3*len(s.starts) < 2*len(formulas) {
			continue // the others are on both sides of any cut, and alone leave too many pairs
		}
		if d := s.bestDivision(len(formulas)); d.spread != nil {
			all = append(all, d)
		}
	}
	slices.SortFunc(all, func(a, b division) int { return cmp.Or(a.pairs-b.pairs, byID(a.subject, b.subject)) })
	return all
}

// A spread is where the values that formulas leave one subject start and end.
type spread struct {
	subject      *Term
	starts, ends []cut
	texts        []cut // of the finite sets, if the subject is a string
}

func (s *spread) add(values ranges) {
	if len(values) == 0 {
		return
	}
	s.starts, s.ends = append(s.starts, values[0]), append(s.ends, values[len(values)-1])
	if values[0].text != nil {
		s.texts = append(s.texts, values...)
	}
}

// bestDivision returns the one that leaves the fewest pairs among count formulas, or the zero value if none leaves fewer than all.
func (s *spread) bestDivision(count int) (best division) {
	slices.SortFunc(s.starts, cut.compare)
	slices.SortFunc(s.ends, cut.compare)
	fewest := count * count
	for i, end := range s.ends {
		before := sort.Search(len(s.starts), func(k int) bool { return s.starts[k].compare(end) >= 0 })
		low, high := count-(len(s.starts)-before), count-(i+1)
		if pairs := low*low + high*high; pairs < fewest {
			best, fewest = division{s, end, pairs, low + high - count}, pairs
		}
	}
	return best
}

// test returns the formula that the subject lies below the cut.
func (d division) test() *Term {
	s, place := d.spread, d.place
	switch sort := s.subject.sort; {
	case sort == BoolSort:
		return Not(s.subject)
	case sort == StringSort:
		var each []*Term
		for _, c := range s.texts {
			if !c.above && c.compare(place) < 0 {
				each = append(each, Eq(s.subject, c.text))
			}
		}
		return Or(each...)
	case sort.isData():
		var each []*Term
		for tag := 0; tagged(tag)[0].compare(place) < 0; tag++ {
			each = append(each, Is(s.subject, tag))
		}
		return Or(each...)
	case sort == IntSort:
		return Le(s.subject, Int(place.at.Sub(num.Int(1))))
	case place.above:
		return Le(s.subject, Real(place.at))
	}
	return Lt(s.subject, Real(place.at))
}
