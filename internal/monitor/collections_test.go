package monitor

import (
	"fmt"
	"strings"
	"testing"

	"github.com/specloom/specloom/internal/logs"
)

const register = `type state = { seen : int Set.t; order : int list }
type action = Put of int | Lose of int
init empty: { seen = Set.empty; order = [] }
scenario put
  on Put k
  when (not (Set.mem k s.seen))
  then ({ seen = Set.add k s.seen; order = k :: s.order })
scenario keep (may)
  on Lose k
scenario lose (may)
  on Lose k
  then ({ s with seen = Set.remove k s.seen })
`

func TestRunsThatFillAListAndASet(t *testing.T) {
	for _, c := range []struct {
		start  logs.Start
		puts   int
		last   []string
		failed int
	}{
		{logs.FromAny, 260, []string{"Put 259"}, 1}, // by then too much is known of the state for one formula
		{logs.FromAny, 40, []string{"Put 99"}, 0},
		{logs.FromInit, 260, []string{"Lose 200", "Put 300", "Put 200"}, 0},
		{logs.FromInit, 40, []string{"Lose 20", "Put 50", "Put 21"}, 1},
	} {
		var log strings.Builder
		var steps []string
		for k := range c.puts {
			steps = append(steps, fmt.Sprint("Put ", k))
		}
		steps = append(steps, c.last...)
		for _, step := range steps {
			fmt.Fprintf(&log, `{"kind": "log", "run": "r", "when": %q}`+"\n", step)
		}
		r, err := Check(t.Context(), strings.NewReader(log.String()), logs.Native("log", c.start), SpecJudge(analyzeText(t, register)), Options{})
		if must(t, r, err); r.Failed() != c.failed || r.Matched != len(steps)-c.failed {
			t.Errorf("from %s, ending in %q: %+v", c.start, c.last, r.Counts)
		}
	}
}
