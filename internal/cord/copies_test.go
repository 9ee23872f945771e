package cord_test

import (
	"fmt"
	"slices"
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

// shownStates returns the different states of a graph as users see them; or only the initial ones, with repeats.
func shownStates(r *explore.Result, initial bool) (states []string) {
	for _, state := range r.Graph.States {
		if state.Initial || !initial && !slices.Contains(states, state.JSON) {
			states = append(states, state.JSON)
		}
	}
	slices.Sort(states)
	return states
}

// A test can start a system in a state, and compare it with one, only if that is shown alone.
func TestAConstructWithNoModelIsNoCopyOfIt(t *testing.T) {
	const scenario = "(A | C(2)); B; _"
	want := shownStates(exploreDial(t, dial{wobbly: true}, "("+scenario+") || Model"), false)
	for _, construct := range []string{"accepting paths", "test cases", "accept completion", "bounded exploration where PathDepth = 3"} {
		for _, format := range []string{"(construct %s for %s) || Model", "construct bounded exploration where PathDepth = 3 for (construct %s for %s) || Model"} {
			body := fmt.Sprintf(format, construct, scenario)
			if got := shownStates(exploreDial(t, dial{wobbly: true}, body), false); !slices.Equal(got, want) {
				t.Errorf("%s has the states %v, not %v", body, got, want)
			}
		}
	}
}

func TestJoinedTestsStartInOneStateOfTheModel(t *testing.T) {
	const body = "(construct test cases for _ || Model) | (construct test cases for C(2) || Model)"
	if got := slices.Compact(shownStates(exploreDial(t, dial{wobbly: true}, body), true)); !slices.Equal(got, []string{"0", "1"}) {
		t.Errorf("the tests start in %v", got)
	}
}

// Only the state 1 of the first copy proposes C(0), and only its state 0 can go on to B.
func TestWhichCopyChoosesFirstMakesNoDifference(t *testing.T) {
	for n := range 8 {
		body := fmt.Sprintf("(({. N == 1 .}: C((. N + 1 .)); A? | {. N == 0 .}: C; B; A? | (A{%d} || B)) || Model) || ((... | (B{%[1]d} || A)) || Model)", n+1)
		result := exploreDial(t, dial{wobbly: true}, body)
		if got, want := shownStates(result, true), []string{`{"model1":0,"model2":1}`}; !slices.Equal(got, want) {
			t.Errorf("%s starts in %v, not %v", body, got, want)
		}
	}
}

// B leaves either copy a choice. A part that never runs decides which of them proposes it.
func TestCopiesThatChooseAtOneStepLeadToOneState(t *testing.T) {
	for _, second := range []string{"Model", "{. N = 2; .}: Model", "construct accepting paths for Model"} {
		for n := range 4 {
			body := fmt.Sprintf("{. N = 1; .}: (((B | (A{%d} || B)) || Model) || %s)", n+1, second)
			if got := describe(exploreDial(t, dial{wobbly: true}, body), "counts"); got != "2/1" {
				t.Errorf("%s has %s states and steps, not 2/1", body, got)
			}
		}
	}
}
