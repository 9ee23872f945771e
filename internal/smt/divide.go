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
	if all := divisions(formulas); all != nil {
		return all[0].test()
	}
	return nil
}

// A division parts formulas by whether they can hold with a term below a cut, or above it.
type division struct {
	*spread
	place cut
	pairs int // that are left on its two sides
}

// divisions returns those that are worth making, one for each term, and the best first.
func divisions(formulas []*Term) (all []division) {
	const few = 8
	if len(formulas) <= few {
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
		if place, pairs := s.bestPlace(len(formulas)); pairs < len(formulas)*len(formulas)*7/8 {
			all = append(all, division{s, place, pairs})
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

// bestPlace returns the cut that leaves the fewest pairs, among count formulas, on its two sides.
func (s *spread) bestPlace(count int) (best cut, fewest int) {
	slices.SortFunc(s.starts, cut.compare)
	slices.SortFunc(s.ends, cut.compare)
	fewest = count * count
	for i, end := range s.ends {
		before := sort.Search(len(s.starts), func(k int) bool { return s.starts[k].compare(end) >= 0 })
		low, high := count-(len(s.starts)-before), count-(i+1)
		if pairs := low*low + high*high; pairs < fewest {
			best, fewest = end, pairs
		}
	}
	return best, fewest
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
