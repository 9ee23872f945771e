package system

import (
	"fmt"
	"strings"
	"testing"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/spec"
)

func TestOnlyTheFirstFaultyBodiesGetSuggestions(t *testing.T) {
	const base = "type state = { level : int }\ntype action = Raise\nlet limit = 1\nmodule Rules = struct let most = 1 end\n"
	for _, body := range []string{"limt = 1", "s.levl = 1", "a = Rase", "Rase = a", "Ruls.most = 1", "Rules.mostt = 1", "(a : acton) = a"} {
		var text strings.Builder
		for i := range maxSuggestions + 1 {
			fmt.Fprintf(&text, "action predicate p%d: %s\n", i, body)
		}
		sys := Compile(spec.Parse(diag.NewSource("test.spec", base+text.String())))
		first := sys.Predicates[0].Errors[0]
		for i, p := range sys.Predicates {
			if d := p.Errors[0]; d.Message != first.Message || d.Hint == "" || strings.HasPrefix(d.Hint, "did you mean") != (i < maxSuggestions) {
				t.Fatalf("%s, number %d: %v (%s)", body, i, d, d.Hint)
			}
		}
	}
}
