package smt

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/seeded"
)

func drawLinear(t *rapid.T, sort Sort, depth int) *Term {
	number := func(limit int64) *Term {
		value := num.Int(rapid.Int64Range(-limit, limit).Draw(t, "number"))
		if sort == RealSort {
			value = value.Quo(num.Int(2))
		}
		return constant(sort, value)
	}
	multiple := func() *Term {
		return Mul(Var(rapid.SampledFrom([]string{"x", "y", "z"}).Draw(t, "name"), sort), number(3))
	}
	part := func() *Term { return drawLinear(t, sort, depth-1) }
	switch kind := rapid.IntRange(0, 2+3*bit(depth > 0)).Draw(t, "kind"); kind {
	case 3:
		return Not(And(part(), part()))
	case 4:
		return Not(Or(part(), part()))
	case 5:
		return Ite(part(), part(), part())
	default:
		left, right := multiple(), number(6)
		if rapid.Bool().Draw(t, "left sum") {
			left = Add(left, multiple())
		}
		if rapid.Bool().Draw(t, "right sum") {
			right = Add(right, multiple())
		}
		return []func(a, b *Term) *Term{Le, Lt, Eq}[kind](left, right)
	}
}

func TestPresolveAgreesWithZ3(t *testing.T) {
	s, counts := newSolver(t), map[Status]int{}
	seeded.Check(t, func(t *rapid.T) {
		sort, formula := rapid.SampledFrom([]Sort{IntSort, RealSort}).Draw(t, "sort"), True
		// It ends at the first formula with no model, which is the one that a small slip would get wrong.
		for range 12 {
			more := drawLinear(t, sort, rapid.IntRange(0, 2).Draw(t, "depth"))
			contradicts := formula.Bounds().Contradicts(more.Bounds())
			formula = And(formula, more)
			got := Presolve(formula)
			if counts[got.Status]++; got.Status == Unsat || contradicts {
				if want := s.ask(formula, query.decide); want.Status != Unsat {
					t.Fatalf("it is refuted, but Z3 says %+v", want)
				}
				break
			}
			if got.Status == Sat && !got.Model.satisfies(formula) {
				t.Fatalf("%v is no model", got.Model)
			}
		}
	})
	if counts[Unsat] == 0 || 2*counts[Sat] < counts[Unknown] {
		t.Errorf("too few were decided: %v", counts)
	}
}

func TestPresolveRefutesAValueOutsideAnEnum(t *testing.T) {
	if got := Presolve(Le(Enum("e", 3), Int(num.Int(-1)))); got.Status != Unsat {
		t.Errorf("got %+v", got)
	}
}

func TestPresolveLooksFarFromZero(t *testing.T) {
	x, y, limit := Var("x", IntSort), Var("y", IntSort), Int(num.Int(780))
	for _, sum := range []*Term{Lt(limit, Add(x, y)), Lt(Add(x, y), Neg(limit))} {
		for _, order := range []*Term{Lt(x, y), Lt(y, x)} {
			if got := Presolve(And(sum, order)); got.Status != Sat {
				t.Errorf("got %+v", got)
			}
		}
	}
}

func TestALookupInAKnownTableNeedsNoZ3(t *testing.T) {
	sort, entries := MapSort(IntSort, IntSort), []*Term{zero}
	for key := range 2000 {
		entries = append(entries, n(3*key), n(key+1))
	}
	table, cash, s := Var("table", sort), Var("cash", IntSort), newSolver(t)
	fee := Select(table, Var("item", IntSort))
	known := And(Eq(table, Table(sort, entries)), Le(zero, cash))
	if got := s.Check(known, Lt(zero, fee), Lt(Add(cash, fee), zero)); got.Status != Unsat || s.Queries > 0 {
		t.Errorf("a positive fee lowers the cash: %v after %d questions", got.Status, s.Queries)
	}
	question := And(known, Eq(fee, n(77)))
	if got := s.Check(question); got.Status != Sat || !got.Model.satisfies(question) || s.Queries > 0 {
		t.Errorf("finding a fee: %v after %d questions", got.Status, s.Queries)
	}
}

func TestATestOfWhatAConstantMapGivesBoundsTheKey(t *testing.T) {
	key := Var("key", IntSort)
	holders := Table(MapSort(IntSort, holderSort), []*Term{holderSort.Zero(), n(7), Construct(holderSort, 1, String("ann"))})
	prices := Table(MapSort(IntSort, IntSort), []*Term{zero, n(7), n(90), n(8), n(50)})
	for _, test := range []*Term{Eq(Select(holders, key), Construct(holderSort, 1, Var("name", StringSort))), Lt(n(50), Select(prices, key))} {
		if keys, all := test.Bounds().Values(key, 1); !all || len(keys) != 1 || keys[0].id != n(7).id {
			t.Errorf("the key is bounded to %d values (all: %v)", len(keys), all)
		}
	}
}
