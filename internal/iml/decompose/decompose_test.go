package decompose_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml"
	"github.com/specloom/specloom/internal/iml/decompose"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/seeded"
	"github.com/specloom/specloom/internal/smt"
)

type tester interface {
	Helper()
	Fatalf(string, ...any)
}

func newSolver(t *testing.T) *smt.Solver {
	solver := smt.NewSolver()
	t.Cleanup(solver.Close)
	return solver
}

func regionsOf(t tester, solver *smt.Solver, text string) (*iml.Program, *decompose.Decomposition) {
	t.Helper()
	program, errs := iml.Load(diag.NewSource("test.iml", text))
	if errs != nil {
		t.Fatalf("%s\n%v", text, errs)
	}
	d, err := decompose.Regions(program, program.Decompositions[0], solver)
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	return program, d
}

func show(d *decompose.Decomposition) string {
	var lines []string
	for _, r := range d.Regions {
		lines = append(lines, strings.Join(r.Constraints, ", ")+" => "+r.Result)
	}
	return strings.TrimSpace(strings.Join(append(lines, d.Doubt), "\n"))
}

func TestWording(t *testing.T) {
	solver := newSolver(t)
	for _, c := range []struct{ text, want string }{{
		`let f x = if x > 0 then (if x > 10 then x - 10 else if x < 0 then 99 else 2 * x) else -x [@@decomp top ()]`,
		"x <= 0 => 0 - x\nx > 0, x <= 10 => x * 2\nx > 10 => x - 10",
	}, {
		`type status = Open | Shut | Lost
		type s = { status : status; n : int }
		type a = Add of { qty : int } | Close
		let f s a = match s.status, a with
		  | Open, Add r when r.qty > 0 -> { s with n = s.n + r.qty }
		  | (Open | Shut), Close -> { s with status = Lost }
		  | _ -> s
		let live s (_ : a) = s.status <> Shut
		let g s a = f s a [@@decomp top ~assuming:[%id live] ()]`,
		`s.status = Open, a <> Close, match a with Add add -> add.qty <= 0 | _ -> false => s
s.status = Open, a <> Close, match a with Add add -> add.qty > 0 | _ -> false => match a with Add add -> { s with n = s.n + add.qty } | _ -> s
s.status = Open, a = Close => { s with status = Lost }
s.status = Lost => s`,
	}, {
		`let fee x = if x > 5 then 1.5 else 0.0
		let f x l = if List.exists (fun y -> y > x) l then fee x else Real.of_int (List.length l) [@@decomp top ~basis:[[%id fee]] ()]`,
		"List.exists (fun x1 -> x1 > x) l => fee x\nnot (List.exists (fun x1 -> x1 > x) l) => Real.of_int (List.length l)",
	}, {
		`let rec f = function [] -> 0 | x :: rest -> x + f rest [@@decomp top ()]`,
		"arg1 = [] => 0\narg1 <> [] => List.hd arg1 + f (List.tl arg1)",
	}, {
		`type r = { low : bool; high : bool }
		let f x = { low = x < 3; high = x > 7 } [@@decomp top ()]`,
		"x >= 3, x <= 7 => { low = false; high = false }\nx > 7 => { low = false; high = true }\nx < 3 => { low = true; high = false }",
	}, {
		`type r = { n : int; big : bool; locked : bool }
		let f s x = if x > 7 then { s with locked = true } else { s with big = s.n > 9 } [@@decomp top ()]`,
		"x <= 7 => { s with big = s.n > 9 }\nx > 7 => { s with locked = true }",
	}, {
		`let f (a, b, c) = a + b * c [@@decomp top ()]`,
		"=> match arg1 with (item, item1, item2) -> item + item1 * item2",
	}, {
		`let next n = n + 1
		open Real
		let f n = next n [@@decomp top ()]`,
		"=> Int.( + ) n 1",
	}, {
		`let rec spin n = spin n
		let f n = if n > 0 then spin n else 0 [@@decomp top ()]`,
		"n <= 0 => 0\nn > 0 => spin n\nno proof can rest on `spin`, which is not shown to terminate",
	}} {
		if _, d := regionsOf(t, solver, c.text); show(d) != c.want {
			t.Errorf("%s\ngot\n%s\nwant\n%s", c.text, show(d), c.want)
		}
	}
}

func TestNamed(t *testing.T) {
	solver := newSolver(t)
	program, _ := iml.Load(diag.NewSource("", "module M = struct let step n up = if up then n + 1 else n end"))
	d, err := decompose.Named(program, "M.step", solver, "s", "a")
	if err != nil || show(d) != "a => s + 1\nnot a => s" {
		t.Errorf("got %+v, %v", d, err)
	}
	for name, want := range map[string]string{"M.stop": "unknown name", "1 + 1": "not the name of a function", "List.map": "takes a function", "abs": "must take 2 arguments"} {
		if _, err := decompose.Named(program, name, solver, "s", "a"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

const base = `
type kind = Plain | Sized of int | Pair of { low : bool; high : int } | Both of bool * kind option
type state = { n : int; kind : kind }
type wide = W0 | W1 | W2 | W3 | W4 | W5 | W6 | W7 | W8 | W9 | W10 | W11 | W12 | W13 | W14 | W15 | W16 of int
let half x = if x > 0 then x / 2 else 0
let weight = function Sized n -> n | Pair p -> p.high | _ -> 1
let sum l = let rec go acc = function [] -> acc | x :: rest -> go (acc + x) rest in go 0 l
let sane (_ : state) x (_ : int list) = x <> 2
`

// forms give the expressions of each type: $i is an int, $b a bool, $k a kind, $s a state and $p two bools. The first two need no others.
var forms = map[byte][]string{
	'i': {
		"x", "s.n", "1", "$i + $i", "$i - $i", "half $i", "weight $k", "max $i $i", "$i mod 2", "sum l", "List.length l", "List.hd l",
		"if $b then $i else $i", "match $k with Both (true, Some (Sized n)) | Sized n -> n | Pair { low; _ } when low -> $i | _ -> $i",
		"Map.get $i (Map.add $i 1 (Map.const 0))", "Real.to_int (Real.of_int $i /. 2.0)",
	},
	'b': {"x > 0", "l = []", "$i < $i", "$i = $i", "$b && $b", "$b || $b", "not $b", "$k = $k", "List.for_all (fun y -> y <> $i) l"},
	'k': {"s.kind", "Plain", "Sized $i", "Pair { low = $b; high = $i }", "Both ($b, Some $k)", "if $b then $k else $k"},
	's': {"s", "{ s with n = x }", "{ $s with kind = $k }", "{ n = $i; kind = $k }", "if $b then $s else $s"},
	'p': {"(true, x > 1)", "(l = [], false)", "($b, $b)", "if $b then $p else $p"},
}

func drawExpr(t *rapid.T, letter byte, depth int) string {
	choices := forms[letter]
	if depth == 0 {
		choices = choices[:2]
	}
	// rapid favours small indices, so the leaves are put last.
	parts := strings.Split(choices[len(choices)-1-rapid.IntRange(0, 4*len(choices)-1).Draw(t, "form")%len(choices)], "$")
	for i := 1; i < len(parts); i++ {
		parts[i] = drawExpr(t, parts[i][0], depth-1) + parts[i][1:]
	}
	return "(" + strings.Join(parts, "") + ")"
}

const inputs = `let open List in
	let* n = [-1; 0; 2] and* x = -1 -- 4 and* l = [[]; [1]; [0; 3]]
	and* kind = [Plain; Sized 0; Sized 3; Pair { low = true; high = 1 }; Pair { low = false; high = 0 }; Both (true, None); Both (true, Some (Sized 2))] in
	[{ n; kind }, x, l]`

func TestRegionsAgreeWithBruteForce(t *testing.T) {
	solver := newSolver(t)
	seeded.Check(t, func(t *rapid.T) {
		options := rapid.SampledFrom([]string{"", "~basis:[[%id half]; [%id weight]]", "~assuming:[%id sane]"}).Draw(t, "options")
		body := drawExpr(t, rapid.SampledFrom([]byte("ibksp")).Draw(t, "result"), 3)
		checkByBruteForce(t, solver, body, options)
	})
}

// drawChain returns cases enough to be folded. In a test and a result, # is a small number.
func drawChain(t *rapid.T) string {
	fill := func(choices []string) string {
		return strings.ReplaceAll(rapid.SampledFrom(choices).Draw(t, "form"), "#", fmt.Sprintf("(%d)", rapid.IntRange(-20, 20).Draw(t, "number")))
	}
	tests := rapid.SampledFrom([][]string{
		{"x = #"}, {"x = #", "x = # && s.n > 0", "s.kind = Plain && x = #"}, {"x = #", "x > # && x < 3", "x < # - 20"}, {"x = # && s.n = 2", "x = 1 && s.n = #"},
	}).Draw(t, "tests")
	results := rapid.SampledFrom([][]string{
		{"#", "0", "half s.n"}, {"true", "false", "s.n > 0"}, {"Plain", "Sized #"}, {"(#, true)", "(0, false)"}, {"(true, s.n > 0)", "(false, true)"}, {"W0", "W9", "W16 x", "W16 #"},
	}).Draw(t, "results")
	body := fill(results)
	for range 40 {
		if rapid.IntRange(0, 4).Draw(t, "nesting") == 4 {
			body = fmt.Sprintf("if not (%s) then (%s) else %s", fill(tests), body, fill(results))
		} else {
			body = fmt.Sprintf("if %s then %s else %s", fill(tests), fill(results), body)
		}
	}
	return fmt.Sprintf(rapid.SampledFrom([]string{"%s", "Some (%s)", "(%[1]s) = (let x = x + 1 in %[1]s)", "List.length ((%s) :: List.map (fun _ -> " + fill(results) + ") l)"}).Draw(t, "use"), body)
}

func TestLongChainsAgreeWithBruteForce(t *testing.T) {
	solver := newSolver(t)
	seeded.Check(t, func(t *rapid.T) { checkByBruteForce(t, solver, drawChain(t), "") })
}

// drawSum returns a sum of tests enough to be a ladder, which may be kept as a running total. In a test and a result, # is a number, which mostly runs in order.
func drawSum(t *rapid.T) string {
	test := rapid.SampledFrom([]string{"x = #", "x <> #", "x > #", "x <= #", "x = # && s.n > 0", "x > # && x < # + 3"}).Draw(t, "test")
	results := rapid.SampledFrom([][]string{{"1"}, {"0", "#"}, {"0", "0", "s.n"}, {"0", "1", "(if x = 2 then 5 else #)"}}).Draw(t, "results")
	direction, sum := rapid.SampledFrom([]int{1, -1}).Draw(t, "direction"), ""
	form := rapid.SampledFrom([]struct{ item, whole string }{
		{" + (if %s then %s else %s)", "s.n%s"},
		{"let n = if %s then n + %s else n + %s in ", "(let n = s.n in %sn)"},
		{"let n = if %s then n + %[2]s else n in ", "(let n = s.n in %sn)"},
		{"let r = if %s then { r with n = r.n + %[2]s } else r in ", "(let r = s in %sr.n)"},
	}).Draw(t, "form")
	for i := range 30 {
		number := direction * (i - 15)
		if rapid.IntRange(0, 9).Draw(t, "stray") == 9 {
			number = rapid.IntRange(-3, 6).Draw(t, "number")
		}
		item := fmt.Sprintf(form.item, test, rapid.SampledFrom(results).Draw(t, "yes"), rapid.SampledFrom([]string{"0", "2"}).Draw(t, "no"))
		sum += strings.ReplaceAll(item, "#", fmt.Sprintf("(%d)", number))
	}
	return fmt.Sprintf(rapid.SampledFrom([]string{"%s", "%s > 30", "if x = 3 then 7 else %s", "if x < 1 then Plain else Sized (%s)"}).Draw(t, "use"), fmt.Sprintf(form.whole, sum))
}

func TestLongSumsAgreeWithBruteForce(t *testing.T) {
	solver := newSolver(t)
	seeded.Check(t, func(t *rapid.T) { checkByBruteForce(t, solver, drawSum(t), "") })
}

func TestARunningTotalGrowsWithItsLength(t *testing.T) {
	solver := newSolver(t)
	for _, item := range []string{"let n = if k > # then n + 1 else n in ", "let n = if k = # then n + # else n - 1 in ", "let r = if k > # then { r with n = r.n + 1 } else r in "} {
		allocations := func(length int) float64 {
			text := "type r = { n : int; on : bool }\nlet f k n r = "
			for i := range length {
				text += strings.ReplaceAll(item, "#", fmt.Sprint(i))
			}
			return testing.AllocsPerRun(1, func() { regionsOf(t, solver, text+"n, r [@@decomp top ()]") })
		}
		if small, large := allocations(60), allocations(300); large > 8*small {
			t.Errorf("%s: %.0f allocations for 60, and %.0f for 300", item, small, large)
		}
	}
}

func checkByBruteForce(t *rapid.T, solver *smt.Solver, body, options string) {
	program, d := regionsOf(t, solver, fmt.Sprintf("%slet f (s : state) (x : int) (l : int list) = %s [@@decomp top %s ()]", base, body, options))
	compile := func(text string, params []iml.Param, result *types.Type) func(...eval.Value) eval.Value {
		f, errs := program.Compile(diag.NewSource("", text).Whole(), params, result)
		if errs != nil {
			t.Fatalf("%s: %v", text, errs)
		}
		return func(args ...eval.Value) eval.Value {
			v, err := f.Call(args...)
			if err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			return v
		}
	}
	var tests, results []func(...eval.Value) eval.Value
	for _, r := range d.Regions {
		tests = append(tests, compile("("+strings.Join(append(slices.Clip(r.Constraints), "true"), ") && (")+")", d.Params, types.Bool))
		results = append(results, compile(r.Result, d.Params, d.Result))
		if r.Witness == nil && d.Doubt == "" {
			t.Fatalf("%s\n%v has no witness", body, r.Constraints)
		}
	}
	f, sane := compile("f s x l", d.Params, d.Result), compile("sane s x l", d.Params, types.Bool)
	all, _ := compile(inputs, nil, nil)().Items()
	for _, input := range all {
		args, missing := []eval.Value{input.Part(0), input.Part(1), input.Part(2)}, 1
		if strings.Contains(options, "sane") && !sane(args...).Bool() {
			missing = 0
		}
		for i, holds := range tests {
			if !holds(args...).Bool() {
				continue
			}
			if missing--; !eval.Equal(results[i](args...), f(args...)) {
				t.Fatalf("%s\nregion %d has the wrong result:\n%s", body, i, show(d))
			}
		}
		if missing != 0 {
			t.Fatalf("%s\nan input is in %d regions too few:\n%s", body, missing, show(d))
		}
	}
}
