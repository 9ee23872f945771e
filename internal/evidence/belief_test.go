package evidence

import (
	"testing"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

func TestAMapIsOpenOnlyIfItIsJustLookedInto(t *testing.T) {
	const base = "type state = { m : (int, int) Map.t; earlier : (int, int) Map.t list }\ntype action = int\n"
	for guard, want := range map[string]bool{
		"Map.get a s.m > 0 && List.length s.earlier = 2": true,
		"s.m = Map.const a":               false,
		"List.mem s.m s.earlier":          false,
		"s.earlier = [ Map.add a 1 s.m ]": false,
	} {
		sys := system.Compile(spec.Parse(diag.NewSource("t.spec", base+"scenario x\n  when ("+guard+")\n")))
		if err := sys.FirstError(); err != nil {
			t.Fatal(err)
		}
		if got := isOpenMap(sys.StateVars[0], sys.Scenarios[0].Guard); got != want {
			t.Errorf("under %s: %t", guard, got)
		}
	}
}
