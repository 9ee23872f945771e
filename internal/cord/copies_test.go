package cord_test

import (
	"fmt"
	"testing"

	"github.com/specloom/specloom/internal/behavior"
	"github.com/specloom/specloom/internal/cord"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/explore"
	"github.com/specloom/specloom/internal/machine"
)

func exploreDial(t *testing.T, model dial, body string) *explore.Result {
	models := cord.Models{Names: []string{"Dial"}, Signature: func(string) (*machine.Signature, error) { return model.Signature(), nil }}
	text := "config All { action all Dial; } machine Model() : All { construct model program } machine M() : All { " + body + " }"
	project, err := cord.Load([]*diag.Source{diag.NewSource("m.cord", text)})
	check(t, err)
	compiled, err := project.Compile("M", models)
	check(t, err)
	result, err := behavior.Explore(t.Context(), compiled.Plan, model, explore.Options{KeepGraph: true})
	check(t, err)
	return result
}

// Each run needs the two copies of the dial to choose differently: at the start, or at B.
func TestCopiesOfAModelMakeTheirOwnChoices(t *testing.T) {
	for body, want := range map[string]string{
		`({. N == 0 .}: C(2) || Model) || ({. N == 1 .}: C(2) || Model)`:                       "[2]",
		`{. N = 1; .}: ((B; {. N == 0 .}: C(2) || Model) || (B; {. N == 1 .}: C(2) || Model))`: "[b 2]",
	} {
		if got := describe(exploreDial(t, dial{wobbly: true}, body), "runs"); got != want {
			t.Errorf("%s accepts %q, not %q", body, got, want)
		}
	}
}

// The first copy starts at 0, and the second at 1. The operands of `||` are ordered by their hashes, which a part that never runs changes.
func TestCopiesInDifferentStatesAreTreatedAlike(t *testing.T) {
	for _, c := range []struct{ first, second, aspect, want string }{
		{"C((. N + 2 .))", "C", "runs", "[2]"},
		{"C((. N + 2 .))", "C((. N + 1 .))", "runs", "[2]"},
		{"C((. N + 2 .))", "C((. N + 2 .))", "runs", ""},
		{"let int x where {. x == N .} in C(2); C(x)", "let int y where {. y + 1 == N .} in C(2); C(y)", "runs", "[2 0]"},
		{"B | C(1)", "_", "refused", ""},
		{"C(2); A", "_; _", "refused", "a"},
	} {
		for n := range 8 {
			body := fmt.Sprintf("(((%s) | (A{%d} || B)) || Model) || {. N = 1; .}: ((%s) || Model)", c.first, n+1, c.second)
			if got := describe(exploreDial(t, dial{}, body), c.aspect); got != c.want {
				t.Errorf("%s: %s are %q, not %q", body, c.aspect, got, c.want)
			}
		}
	}
}
