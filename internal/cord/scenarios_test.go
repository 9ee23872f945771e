package cord_test

import "testing"

func TestTheScenariosOfOneRequestAreAnswersToOneCall(t *testing.T) {
	for _, c := range []struct{ body, aspect, want string }{
		{"{. N = 1; .}: construct test cases for (A | B) || Model", "counts", "3/2"},
		{"{. N = 1; .}: construct accept completion for C{0} || Model", "first", "a b"},
		{"(construct test cases for (A | B); (C(2) | C(0))) || Model", "runs", "[a 0] [a 2]"},
		{"(construct test cases for (A | B); (C(2) | C(0))) || {. N = 1; .}: Model", "runs", "[a 0] [b 2]"},
	} {
		if got := describe(exploreDial(t, dial{request: "Turn"}, c.body), c.aspect); got != c.want {
			t.Errorf("%s: %s are %q, not %q", c.body, c.aspect, got, c.want)
		}
	}
}
