package smt

import "sync"

// An Index finds, among many formulas, those that can hold within some bounds.
type Index struct{ root *fork }

// NewIndex does its work only as the index is used.
func NewIndex(formulas []*Term) *Index { return &Index{newFork(formulas)} }

// Possible returns, in order, the places of at least the formulas that the bounds do not exclude.
// The caller must not change the result.
func (x *Index) Possible(within Bounds) []int32 { return x.Under(within.Simplifier()) }

// Under is Possible, for the formulas that a substitution does not make false.
func (x *Index) Under(s *Substitution) []int32 { return s.possible(x.root).places }

// A fork files formulas by the side of a cut on which they can hold. It has a cut for each of several terms,
// since it is not known which will be confined, and grows as it is used.
type fork struct {
	all    []*Term // of the whole index
	places []int32 // of those that are filed here
	once   sync.Once
	prongs []prong
}

type prong struct {
	subject   *Term
	place     cut
	low, high *fork
}

func newFork(formulas []*Term) *fork {
	f := &fork{all: formulas, places: make([]int32, len(formulas))}
	for i := range f.places {
		f.places[i] = int32(i)
	}
	return f
}

func (f *fork) formulas() []*Term {
	formulas := make([]*Term, len(f.places))
	for i, place := range f.places {
		formulas[i] = f.all[place]
	}
	return formulas
}

func (f *fork) grow() {
	for _, d := range divisions(f.formulas()) {
		p := prong{d.subject, d.place, &fork{all: f.all}, &fork{all: f.all}}
		for _, place := range f.places {
			low, high := p.sides(f.all[place].Bounds().valuesOf(p.subject))
			if low {
				p.low.places = append(p.low.places, place)
			}
			if high {
				p.high.places = append(p.high.places, place)
			}
		}
		f.prongs = append(f.prongs, p)
	}
}

func (p prong) sides(values ranges) (low, high bool) {
	return len(values) > 0 && values[0].compare(p.place) < 0, len(values) > 0 && values[len(values)-1].compare(p.place) > 0
}

// possible returns a fork with at least those of the formulas that the substitution may leave true.
func (s *Substitution) possible(f *fork) *fork {
	f.once.Do(f.grow)
	for _, p := range f.prongs {
		values := s.within.valuesOf(p.subject)
		if value := s.Apply(p.subject); value.IsConst() {
			values = only(value)
		}
		if low, high := p.sides(values); !high {
			return s.possible(p.low)
		} else if !low {
			return s.possible(p.high)
		}
	}
	return f
}
