package system

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bits-and-blooms/bitset"
	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/seeded"
	"github.com/specloom/specloom/internal/spec"
)

func TestTableAgreesWithEachGuard(t *testing.T) {
	conditions := []string{
		"s.x = %d", "s.x < %d", "s.x + 1 >= %d", "(s.x = %d || s.x > 2)", "s.x mod 3 = %d", "-s.x <= %d", "s.x + a <= %d",
		"a <> %d", "a > %d", "a * a > %d", "(s.light = Red) = (%d > 0)", "(s.light <> Green && s.x < %d)",
		"s.x >= %d && a <> 2 && s.x * a < 5",
	}
	seeded.Check(t, func(t *rapid.T) {
		var text strings.Builder
		text.WriteString("type light = Red | Amber | Green\ntype state = { light : light; x : int }\ntype action = int\n")
		for i := range rapid.IntRange(1, 12).Draw(t, "scenarios") {
			fmt.Fprintf(&text, "scenario s%d\n  when (true)", i)
			for _, condition := range rapid.SliceOfN(rapid.SampledFrom(conditions), 0, 3).Draw(t, "guard") {
				fmt.Fprintf(&text, ", %s(%s)", rapid.SampledFrom([]string{"", "not "}).Draw(t, "sign"), fmt.Sprintf(condition, rapid.IntRange(0, 3).Draw(t, "bound")))
			}
			text.WriteString("\n")
		}
		sys := Compile(spec.Parse(diag.NewSource("t.spec", text.String())))
		if err := sys.FirstError(); err != nil {
			t.Fatal(err)
		}
		table, allowed := sys.NewTable(sys.Scenarios, nil), new(bitset.BitSet)
		full := rapid.IntRange(0, 400).Draw(t, "when the tree is full")
		for i := range int64(3 * 9 * 9) {
			if int(i) == full {
				table.size.Store(maxTreeSize)
			}
			in := Input{eval.Tuple(eval.Constructor(int(i%3)), eval.Number(num.Int(i/3%9-4))), eval.Number(num.Int(i/27 - 4))}
			if err := table.Allowed(in, allowed); err != nil {
				t.Fatal(err)
			}
			for _, sc := range sys.Scenarios {
				if want, _ := sc.Allows(in); allowed.Test(uint(sc.Index)) != want {
					t.Fatalf("for %s on %s, %s, the guard says %v", sc.Name, sys.ShowState(in.State), sys.ShowAction(in.Action), want)
				}
			}
		}
	})
}

func TestAWideTableAgreesWithEachGuard(t *testing.T) {
	const width = 3 * manyBranches
	keys := []struct {
		declared   string
		conditions []string
		value      func(int) eval.Value
	}{
		{"int", []string{"(a = #)", "(a >= #), (a < # + 3)", "(a = # || a = 7)", "(a > #)", "not (a = #)", "(a > #), (a < 2)", "(a = # && s = 0)"},
			func(i int) eval.Value { return eval.Number(num.Int(int64(i))) }},
		{"string", []string{`(a = "k#")`, `(a = "k#" || a = "")`, `not (a = "k#")`, `(a = "k#"), not (a = "k7")`, `(String.length a = # mod 4)`, `(a = "k#" && s = 0)`, `(a <> "k#" && s < 1)`},
			func(i int) eval.Value { return eval.String(strings.TrimSuffix(fmt.Sprint("k", i), "k0")) }},
		{"key", []string{"(a = K#)", "(a = K# || a = K7)", "not (a = K#)", "(a = K# && s = 0)"}, eval.Constructor},
	}
	seeded.Check(t, func(t *rapid.T) {
		key, text := keys[rapid.IntRange(0, len(keys)-1).Draw(t, "key")], "type key = Other"
		for i := range width {
			text += fmt.Sprint(" | K", i)
		}
		text += "\ntype state = int\ntype action = " + key.declared + "\n"
		for i := range width {
			text += strings.ReplaceAll("scenario s#\n  when "+rapid.SampledFrom(key.conditions).Draw(t, "condition")+"\n", "#", fmt.Sprint(i))
		}
		sys := Compile(spec.Parse(diag.NewSource("t.spec", text)))
		if err := sys.FirstError(); err != nil {
			t.Fatal(err)
		}
		table, allowed := sys.NewTable(sys.Scenarios, nil), new(bitset.BitSet)
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, width), 40, 40).Draw(t, "inputs") {
			in := Input{eval.Number(num.Int(0)), key.value(i)}
			if err := table.Allowed(in, allowed); err != nil {
				t.Fatal(err)
			}
			for _, sc := range sys.Scenarios {
				if want, _ := sc.Allows(in); allowed.Test(uint(sc.Index)) != want {
					t.Fatalf("for %s on %s, the guard says %v", sc.Name, sys.ShowAction(in.Action), want)
				}
			}
		}
	})
}
