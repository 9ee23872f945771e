package smt

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/seeded"
)

// A world has a variable of each kind that bounds know, with every value that its tests can tell apart.
type world struct {
	variables []*Term
	values    [][]*Term
}

func newWorld() world {
	colour := DataSort("colour", func() Shape { return Shape{Constructors: make([][]Sort, 4)} })
	w := world{
		variables: []*Term{Var("text", StringSort), Var("colour", colour), Var("n", IntSort), Var("r", RealSort), Var("flag", BoolSort)},
		values:    [][]*Term{{String(""), String("a"), String("b"), String("aa"), String("\xff")}, nil, nil, nil, {True, False}},
	}
	for i := range 5 {
		w.values[1] = append(w.values[1], Construct(colour, i%4))
		w.values[2] = append(w.values[2], Int(num.Int(int64(i-1))))
		w.values[3] = append(w.values[3], Real(num.Ratio(int64(i-1), 2)))
	}
	return w
}

func (w world) draw(t *rapid.T, depth int) *Term {
	if depth > 0 {
		a, b := w.draw(t, depth-1), w.draw(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
		return rapid.SampledFrom([]*Term{And(a, b), And(a, Not(b)), Or(a, b), Not(And(a, b))}).Draw(t, "junction")
	}
	i := rapid.IntRange(0, len(w.variables)-1).Draw(t, "variable")
	// The last value stands for all those that no test names.
	variable, value := w.variables[i], rapid.SampledFrom(w.values[i][:len(w.values[i])-1]).Draw(t, "value")
	if variable.sort == IntSort || variable.sort == RealSort {
		return rapid.SampledFrom([]*Term{Eq(variable, value), Le(variable, value), Le(value, variable)}).Draw(t, "comparison")
	}
	return Eq(variable, value)
}

func (w world) drawModel(t *rapid.T) Model {
	m := Model{}
	for i, variable := range w.variables {
		m[variable.text] = rapid.SampledFrom(w.values[i]).Draw(t, "value")
	}
	return m
}

func TestBoundsAgreeWithEvaluation(t *testing.T) {
	w := newWorld()
	seeded.Check(t, func(t *rapid.T) {
		formula, other := w.draw(t, 2), w.draw(t, 2)
		bounds := formula.Bounds()
		if example, ok := bounds.Example(); ok && !example.satisfies(formula) {
			t.Fatalf("%v is no example", example)
		}
		simpler := bounds.Simplifier().Apply(other)
		texts, all := bounds.Values(w.variables[0], 10)
		for range 40 {
			m := w.drawModel(t)
			if !m.satisfies(formula) {
				continue
			}
			miss, wrong := bounds.Distance(m.Eval)
			holds := m.satisfies(other)
			if miss != 0 || wrong != 0 || bounds.Excludes(other.Bounds()) && holds || bounds.Implies(other) && !holds || m.satisfies(simpler) != holds ||
				slices.ContainsFunc(w.variables, func(v *Term) bool { return !bounds.Admits(v, m[v.text]) }) ||
				all && !slices.ContainsFunc(texts, func(text *Term) bool { return text.id == m["text"].id }) {
				t.Fatalf("the bounds are wrong about %v", m)
			}
		}
	})
}

// Each level of a chain is asked, since the strides that it takes depend on its depth.
func TestTheBoundsOfALongChainAgreeWithEvaluation(t *testing.T) {
	w, random := newWorld(), rand.New(rand.NewPCG(1, 2))
	n, r := w.variables[2], w.variables[3]
	value := func() *Term { return Int(num.Int(random.Int64N(200))) }
	test := func(mixed bool) *Term {
		if mixed && random.IntN(8) == 0 {
			return And(Eq(n, value()), Le(r, w.values[3][random.IntN(4)]))
		}
		return Eq(n, value())
	}
	for _, mixed := range []bool{false, true} {
		chain := test(false)
		for chain.levels() < 5*fewLevels {
			c := test(mixed)
			if next := []*Term{Or(c, chain), And(Not(c), chain), Ite(c, test(mixed), chain), Not(Ite(Not(c), Not(chain), test(mixed)))}[random.IntN(4)]; !next.IsConst() {
				chain = next
			}
			for _, holds := range []bool{true, false} {
				if got := chain.boundsWhere(holds); !mixed && got.loose {
					t.Fatalf("at level %d, the bounds of one variable are loose", chain.levels())
				}
			}
			for range 6 {
				m := Model{"n": value(), "r": w.values[3][random.IntN(5)]}
				holds := m.satisfies(chain)
				admits := func(b Bounds) bool { return !b.empty && b.Admits(n, m["n"]) && b.Admits(r, m["r"]) }
				if other := chain.boundsWhere(!holds); !admits(chain.boundsWhere(holds)) || !other.loose && admits(other) {
					t.Fatalf("at level %d, the bounds are wrong about %v", chain.levels(), m)
				}
			}
		}
	}
}

func TestADividerLeavesFewerFormulasOnEachSide(t *testing.T) {
	w, divided := newWorld(), map[Sort]bool{}
	seeded.Check(t, func(t *rapid.T) {
		var formulas []*Term
		i := rapid.IntRange(0, len(w.variables)-1).Draw(t, "variable")
		for range 12 {
			formulas = append(formulas, And(Eq(w.variables[i], rapid.SampledFrom(w.values[i]).Draw(t, "value")), w.draw(t, 1)))
		}
		if test := Divider(formulas); test != nil {
			divided[test.Vars()[0].sort] = true
			for _, side := range []*Term{test, Not(test)} {
				if !slices.ContainsFunc(formulas, func(f *Term) bool { return !f.Bounds().Empty() && f.Bounds().Excludes(side.Bounds()) }) {
					t.Fatal("one side has them all")
				}
			}
		}
	})
	if len(divided) < len(w.variables) {
		t.Errorf("only these sorts were divided: %v", divided)
	}
}

func TestLongSetsAreSearchedRightly(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		draw := func(most int) (r ranges) {
			for _, from := range rapid.SliceOfN(rapid.Int64Range(0, 200), 1, most).Draw(t, "starts") {
				r = r.union(ranges{below(num.Int(from)), below(num.Int(from + rapid.Int64Range(1, 200/int64(most)).Draw(t, "length")))})
			}
			return r
		}
		long, short := draw(100).complement(), draw(3)
		if want := long.merge(short, 2); !slices.Equal(long.intersect(short), want) || long.overlaps(short) != (len(want) > 0) {
			t.Fatalf("%v and %v", long, short)
		}
	})
}

func TestADividerFirstSettlesWhatEveryFormulaTests(t *testing.T) {
	on, n := Var("on", BoolSort), Var("n", IntSort)
	formulas := []*Term{Not(on)}
	for i := range int64(100) {
		formulas = append(formulas, And(on, Eq(n, Int(num.Int(i)))))
	}
	if test := Divider(formulas); test.ID() != Not(on).ID() {
		t.Error("the first test is not that of the flag")
	}
	if test := Divider(formulas[1:]); test.ID() != Le(n, Int(num.Int(49))).ID() {
		t.Error("the next does not halve the numbers")
	}
}
