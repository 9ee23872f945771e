package smt

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/seeded"
)

// drawTests returns enough to make a lookup, most of which confine several variables.
func (w world) drawTests(t *rapid.T) (tests []*Term) {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	for range 2 * manyAlternatives {
		parts := []*Term{w.draw(t, 1)}
		for i, variable := range w.variables {
			if random.IntN(8) > 0 {
				parts = append(parts, Eq(variable, w.values[i][random.IntN(len(w.values[i]))]))
			}
		}
		tests = append(tests, And(parts...))
	}
	return tests
}

func denying(tests []*Term) *Term {
	var denials []*Term
	for _, test := range tests {
		denials = append(denials, Not(test))
	}
	return And(denials...)
}

// chainOf returns the place of the first test that holds, or -1. Every other link has its branches swapped.
func chainOf(tests []*Term) *Term {
	chain := n(-1)
	for i, test := range slices.Backward(tests) {
		if i%2 == 0 {
			chain = Ite(test, n(i), chain)
		} else {
			chain = Ite(Not(test), chain, n(i))
		}
	}
	return chain
}

func TestALookupAgreesWithTryingEachEntry(t *testing.T) {
	w, forked := newWorld(), map[Op]bool{}
	seeded.Check(t, func(t *rapid.T) {
		tests := w.drawTests(t)
		some, none, first := Or(tests...), denying(tests), chainOf(tests)
		beside, narrower := And(w.draw(t, 0), Not(w.draw(t, 0))), Narrower{}
		fixed := w.variables[rapid.IntRange(0, len(w.variables)-1).Draw(t, "fixed")]
		uncovered := []*Term{Pruned(And(beside, Not(some))), narrower.And(none, beside), narrower.And(beside, Lt(first, zero))}
		for range 10 {
			m := w.drawModel(t)
			place := slices.IndexFunc(tests, m.satisfies)
			partly := Substitute([]*Term{fixed}, []*Term{m[fixed.text]})
			for lookup, want := range map[*Term]*Term{some: Bool(place >= 0), none: Bool(place < 0), first: n(place)} {
				if m.Eval(lookup).id != want.id || m.Eval(partly.Apply(lookup)).id != want.id {
					t.Fatalf("operation %d is wrong on %v", lookup.op, m)
				}
				forked[lookup.op] = forked[lookup.op] || lookup.isLookup() && lookup.asLookup().index.root.prongs != nil
			}
			for i, formula := range uncovered {
				if m.satisfies(formula) != (place < 0 && m.satisfies(beside)) {
					t.Fatalf("conjunction %d is wrong on %v", i, m)
				}
			}
		}
	})
	if !forked[OpOr] || !forked[OpAnd] || !forked[OpIte] {
		t.Errorf("not every kind of index parted its tests: %v", forked)
	}
}

func TestAPartOfALookupCanBeReplaced(t *testing.T) {
	x, y := Var("x", IntSort), Var("y", IntSort)
	var tests []*Term
	for i := range 2 * manyAlternatives {
		tests = append(tests, Eq(x, n(i)))
	}
	s := Substitute(nil, nil)
	s.Replace(chainOf(tests).args[2], y)
	s.Replace(tests[1], True)
	if s.Apply(chainOf(tests)).id != Ite(tests[0], zero, y).id || !s.Apply(Or(tests...)).IsTrue() {
		t.Error("a replacement was passed over")
	}
}

func TestAnEntryDecidesOnlyWhereItsRivalsFail(t *testing.T) {
	w := newWorld()
	seeded.Check(t, func(t *rapid.T) {
		tests, m := w.drawTests(t), w.drawModel(t)
		taken := And(w.draw(t, 0), Not(w.draw(t, 0)))
		for _, lookup := range []*Term{Or(tests...), denying(tests), chainOf(tests)} {
			if !lookup.isLookup() {
				continue
			}
			all := lookup.asLookup().tests
			i := rapid.IntRange(0, len(all)-1).Draw(t, "entry")
			others := all[:i]
			if lookup.op != OpIte {
				others = slices.Concat(others, all[i+1:])
			}
			got := path{taken: taken}.past(rivals{lookup, i}).formula()
			if m.satisfies(got) != (m.satisfies(taken) && !slices.ContainsFunc(others, m.satisfies)) {
				t.Fatalf("entry %d of operation %d is wrong on %v", i, lookup.op, m)
			}
		}
	})
}
