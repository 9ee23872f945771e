package iml_test

import (
	"flag"
	"fmt"
	"math/big"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/iml"
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/seeded"
	"github.com/specloom/specloom/internal/smt"
)

// TestMain asks for more cases than rapid would. The flag -rapid.checks still overrides it.
func TestMain(m *testing.M) {
	smt.Quick.Time = smt.Deep.Time // or a busy machine would decide a test
	for name, value := range map[string]string{"rapid.checks": "400", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestEvaluatorAgreesWithZ3(t *testing.T) {
	w, solver := newWorld(t), newSolver(t)
	trials := 0
	seeded.Check(t, func(t *rapid.T) {
		result := w.drawType(t)
		g := &generator{T: t, world: w, scope: w.params}
		text := g.expr(result, 4)
		t.Log(text)
		f := compile(t, w.program, text, w.params, result)
		unknowns := freshArguments(t, f)
		symbolic, _, err := encoded(f, unknowns...)
		if err != nil {
			t.Fatal(err)
		}

		// The arguments are variables, pinned by equations, so that it is Z3 that computes and not the folding of constants.
		var args []eval.Value
		var constants []encode.Value
		var pins []*smt.Term
		for i, param := range f.Params {
			args = append(args, drawValue(t, param.Type, false))
			constants = append(constants, encode.Const(args[i], param.Type))
			pins = append(pins, encode.Equal(unknowns[i], constants[i], param.Type))
			t.Log(param.Name, "=", eval.Show(args[i], param.Type))
		}
		want := call(t, f, args...)
		same := encode.Equal(symbolic, encode.Const(want, result), result)
		if answer := solver.Check(smt.And(pins...), smt.Not(same)); answer.Status != smt.Unsat {
			t.Fatalf("Z3 does not confirm %s: %+v", eval.Show(want, result), answer)
		}
		answer := solver.Check(smt.And(pins...), same)
		if answer.Status != smt.Sat {
			t.Fatalf("Z3 does not allow %s: %+v", eval.Show(want, result), answer)
		}
		checkEqual(t, "in the model", encode.Decode(symbolic, result, answer.Model), want, result)
		folded, _, err := encoded(f, constants...)
		if err != nil {
			t.Fatal(err)
		}
		checkEqual(t, "folded", encode.Decode(folded, result, nil), want, result)
		trials++
	})
	if solver.Queries < trials/3 || len(solver.Faults()) > 0 {
		t.Errorf("%d of %d trials reached Z3; its faults: %v", solver.Queries, trials, solver.Faults())
	}
}

// TestGivenArgumentsChangeNoValue compares what the compiler folds and inlines with what the encoder computes.
func TestGivenArgumentsChangeNoValue(t *testing.T) {
	w := newWorld(t)
	var scratch eval.Scratch
	seeded.Check(t, func(t *rapid.T) {
		result := w.drawType(t)
		text := (&generator{T: t, world: w, scope: w.params}).expr(result, 4)
		t.Log(text)
		f := compile(t, w.program, text, w.params, result)
		var args, given []eval.Value
		var constants []encode.Value
		for i, param := range f.Params {
			args = append(args, drawValue(t, param.Type, false))
			constants = append(constants, encode.Const(args[i], param.Type))
			given = append(given, rapid.SampledFrom([]eval.Value{args[i], eval.Missing}).Draw(t, "given"))
		}
		folded, _, err := encoded(f, constants...)
		if err != nil {
			t.Fatal(err)
		}
		got, err := scratch.Call(f.Given(given...), args...)
		if err != nil {
			t.Fatal(err)
		}
		checkEqual(t, "with given arguments", got, encode.Decode(folded, result, nil), result)
		scratch.Release(eval.Mark{})
	})
}

// TestHazardsAreExact compares a hazard with a twin of the expression that returns whether it divides by zero.
func TestHazardsAreExact(t *testing.T) {
	w := newWorld(t)
	seeded.Check(t, func(t *rapid.T) {
		g := &generator{T: t, world: w, scope: w.params, noHazards: true}
		divisor, subject := g.expr(types.Int, 1), w.drawType(t)
		before := g.expr(types.Bool, 2) + rapid.SampledFrom([]string{" && ", " ==> "}).Draw(t, "operator") +
			"match " + g.expr(subject, 1) + " with " + g.pattern(subject, 2, false) + " when " + g.expr(types.Bool, 1) + " -> false | _ -> "
		f := compile(t, w.program, before+"1 / "+divisor+" = 0", w.params, types.Bool)
		divides := compile(t, w.program, "("+before+divisor+" = 0) <> ("+before+"false)", w.params, types.Bool)

		unknowns := freshArguments(t, f)
		_, hazards, err := encoded(f, unknowns...)
		if err != nil {
			t.Fatal(err)
		}
		var args []eval.Value
		var from, to []*smt.Term
		for i, param := range f.Params {
			args = append(args, drawValue(t, param.Type, false))
			from = append(from, encode.Leaves(unknowns[i], param.Type)...)
			to = append(to, encode.Leaves(encode.Const(args[i], param.Type), param.Type)...)
		}
		got := len(hazards) == 1 && smt.Substitute(from, to).Apply(hazards[0].When).IsTrue()
		if want := call(t, divides, args...).Bool(); got != want || len(hazards) > 1 {
			t.Fatalf("%s1 / %s = 0: %d hazards, which hold: %t; want %t", before, divisor, len(hazards), got, want)
		}
	})
}

// TestExhaustivenessAgreesWithZ3 checks the verdict on random matches, and the example of what is missing.
func TestExhaustivenessAgreesWithZ3(t *testing.T) {
	w, solver := newWorld(t), newSolver(t)
	seeded.Check(t, func(t *rapid.T) {
		g, subject := &generator{T: t, world: w}, w.params[pick(t, len(w.params))]
		text := "match " + subject.Name + " with"
		for range 1 + pick(t, 8) {
			if forms[subject.Type] != nil {
				text = fmt.Sprintf("%s | %s -> false", text, g.pattern(subject.Type, 2, false))
			} else {
				text = fmt.Sprintf("%s | %s -> false", text, g.compound(subject.Type, func(part *types.Type) string { return g.pattern(part, 3, false) }))
			}
		}
		reaches := func(lastCases string) bool {
			f := compile(t, w.program, text+lastCases, []iml.Param{subject}, types.Bool)
			v, _, err := encoded(f, freshArguments(t, f)...)
			if err != nil {
				t.Fatal(err)
			}
			answer := solver.Check(v.Term())
			if answer.Status == smt.Unknown {
				t.Fatal(answer.Reason)
			}
			return answer.Status == smt.Sat
		}
		_, errs := w.program.Compile(span(text), w.params, types.Bool)
		if reaches(" | _ -> true") != (errs != nil) {
			t.Fatalf("%s: %v", text, errs)
		}
		if errs != nil && !reaches(" | "+strings.Split(errs[0].Message, "`")[1]+" -> true | _ -> false") {
			t.Fatalf("%s: the example is covered: %v", text, errs)
		}
	})
}

func TestArithmeticAgreesWithMathBig(t *testing.T) {
	program := load(t, "")
	params := []iml.Param{{Name: "x", Type: types.Int}, {Name: "y", Type: types.Int}}
	f := compile(t, program, `let r = Real.of_int x /. Real.of_int y in
		x + y, x - y, x * y, x / y, x mod y, -x, compare x y, Int.pow x 3, Real.to_int r, r *. r -. r`, params, nil)
	seeded.Check(t, func(t *rapid.T) {
		a, b := drawInt(t), drawInt(t)
		x, y, z := a.Rat().Num(), b.Rat().Num(), func() *big.Int { return new(big.Int) }
		quotient, remainder, truncated, r := z(), x, z(), new(big.Rat)
		if y.Sign() != 0 {
			quotient, remainder, truncated, r = z().Div(x, y), z().Mod(x, y), z().Quo(x, y), r.SetFrac(x, y)
		}
		var want []eval.Value
		for _, n := range []*big.Int{
			z().Add(x, y), z().Sub(x, y), z().Mul(x, y), quotient, remainder, z().Neg(x),
			big.NewInt(int64(x.Cmp(y))), z().Exp(x, big.NewInt(3), nil), truncated,
		} {
			want = append(want, eval.Number(num.FromRat(new(big.Rat).SetInt(n))))
		}
		want = append(want, eval.Number(num.FromRat(new(big.Rat).Sub(new(big.Rat).Mul(r, r), r))))
		checkEqual(t, "arithmetic", call(t, f, eval.Number(a), eval.Number(b)), eval.Tuple(want...), f.Result)
	})
}
