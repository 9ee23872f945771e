package smt

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/seeded"
)

var (
	textVariables = []*Term{Var("p", StringSort), Var("q", StringSort), Var("r", StringSort)}
	holderSort    = DataSort("holder", func() Shape { return Shape{Constructors: [][]Sort{nil, {StringSort}}} })
)

func drawText(t *rapid.T) *Term {
	return rapid.SampledFrom(append([]*Term{String(""), String("a"), String("ab")}, textVariables...)).Draw(t, "text")
}

func drawTextTest(t *rapid.T) *Term {
	a, b := drawText(t), drawText(t)
	held := func(text *Term) *Term { return Construct(holderSort, 1, text) }
	table := Table(MapSort(StringSort, holderSort), []*Term{holderSort.Zero(), String("a"), held(String("ab")), String(""), held(String(""))})
	return rapid.SampledFrom([]*Term{
		Eq(a, b),
		Le(Length(a), Length(b)),
		Eq(Add(Length(a), Length(b)), n(rapid.IntRange(0, 4).Draw(t, "sum"))),
		Eq(Select(table, a), held(b)),
		Eq(Select(Store(table, textVariables[0], held(textVariables[1])), a), held(b)),
	}).Draw(t, "test")
}

func TestNumberedStringsAgreeWithBruteForce(t *testing.T) {
	// The constants, and of each length as many others as there are variables.
	texts := strings.Split(",a,ab,x,y,z,xx,yy,zz", ",")
	s := newSolver(t)
	seeded.Check(t, func(t *rapid.T) {
		var conjuncts []*Term
		for _, variable := range textVariables {
			conjuncts = append(conjuncts, Le(Length(variable), n(2)))
		}
		for range 4 {
			conjuncts = append(conjuncts, Eq(drawTextTest(t), Bool(rapid.Bool().Draw(t, "holds"))))
		}
		formula, want := And(conjuncts...), Unsat
		for i, size := 0, len(texts); i < size*size*size && want == Unsat; i++ {
			if (Model{"p": String(texts[i%size]), "q": String(texts[i/size%size]), "r": String(texts[i/size/size])}).satisfies(formula) {
				want = Sat
			}
		}
		if got := s.ask(formula, query.decide); got.Status != want || want == Sat && !got.Model.satisfies(formula) {
			t.Fatalf("got %+v, want status %v", got, want)
		}
	})
}

func TestMoreStringsOfOneLengthThanThereAreLetters(t *testing.T) {
	letter, conjuncts := Var("letter", StringSort), []*Term(nil)
	for c := 'a'; c <= 'z'; c++ {
		conjuncts = append(conjuncts, Not(Eq(letter, String(fmt.Sprintf("%c", c)))))
	}
	formula := And(And(conjuncts...), Eq(Length(letter), one))
	if got := newSolver(t).ask(formula, query.decide); got.Status != Sat || !got.Model.satisfies(formula) {
		t.Errorf("got %+v", got)
	}
}

func TestAStringIsNoLongerThanTheFormulaAccountsFor(t *testing.T) {
	const required = 300
	p, q, r := textVariables[0], textVariables[1], textVariables[2]
	table, keys := Var("table", MapSort(IntSort, IntSort)), Var("keys", MapSort(StringSort, IntSort))
	distinct := And(Not(Eq(p, q)), Not(Eq(Select(keys, p), Select(keys, r))), Le(Select(table, Length(p)), Select(table, Length(q))), Le(Select(table, Length(r)), n(1_000_000)))
	for _, c := range []struct {
		formula *Term
		longest int
	}{{distinct, 20}, {And(distinct, Le(n(required), Length(r))), 3 * required}} {
		got := newSolver(t).ask(c.formula, query.decide)
		if got.Status != Sat {
			t.Fatalf("got %+v", got)
		}
		for _, variable := range []string{"p", "q", "r"} {
			if length := len(got.Model[variable].text); length > c.longest {
				t.Errorf("%s has %d bytes", variable, length)
			}
		}
	}
	// No constant accounts for this length, but nothing shorter will do.
	if got := newSolver(t).ask(And(Eq(Length(p), n(10)), Eq(Length(q), Mul(n(10), Length(p)))), query.decide); got.Status != Sat {
		t.Errorf("got %+v", got)
	}
}
