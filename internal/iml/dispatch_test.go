package iml_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/seeded"
)

func TestALongMatchTakesTheFirstCaseThatFits(t *testing.T) {
	program := load(t, "type t = A | B | C | D of int")
	columns := [][]string{
		{"A", "B", "C", "D 1", "D 2"}, {`""`, `"a"`, `"b"`, `"c"`, `"d"`}, {"0", "1", "(-1)", "99999999999999999999", "99999999999999999998"},
	}
	seeded.Check(t, func(t *rapid.T) {
		used := rapid.Permutation(columns).Draw(t, "columns")[:rapid.IntRange(1, 3).Draw(t, "width")]
		var values []string
		for _, column := range used {
			values = append(values, rapid.SampledFrom(column).Draw(t, "value"))
		}
		const count = 48
		want, cases := count, ""
		for i := range count {
			var patterns []string
			passes := rapid.IntRange(0, 3).Draw(t, "guard") == 0
			fits := passes
			for k, column := range used {
				pattern := rapid.SampledFrom(append(column, "_")).Draw(t, "pattern")
				patterns, fits = append(patterns, pattern), fits && (pattern == "_" || pattern == values[k])
			}
			if cases += fmt.Sprintf("| %s when on = %t -> %d ", strings.Join(patterns, ", "), passes, i); fits {
				want = min(want, i)
			}
		}
		// Recursion keeps the arguments from being folded into the match.
		text := fmt.Sprintf("let rec f on x = if not on then f true x else match x with %s| _ -> %d in f false (%s)", cases, count, strings.Join(values, ", "))
		if got := call(t, compile(t, program, text, nil, types.Int)).Tag(); got != want {
			t.Fatalf("%s is %d, but should be %d", text, got, want)
		}
	})
}
