package monitor

import (
	"fmt"
	"math/rand/v2"
	"slices"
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

func checkFromAnyState(t *testing.T, judge Judge, steps []string) *Report {
	var log strings.Builder
	for _, keys := range steps {
		fmt.Fprintf(&log, `{"kind": "log", "run": "r", %s}`+"\n", keys)
	}
	r, err := Check(t.Context(), strings.NewReader(log.String()), logs.Native("log", logs.FromAny), judge, Options{})
	must(t, r, err)
	return r
}

func TestAChoiceBetweenUnknownSetsAgreesWithBruteForce(t *testing.T) {
	a, random := analyzeText(t, register), rand.New(rand.NewPCG(1, 2))
	for range 25 {
		var steps []string
		matched, possible := 0, []int{0, 1, 2, 3, 4, 5, 6, 7} // sets of three keys, as bits
		for len(possible) > 0 && len(steps) < 12 {
			key, puts := random.IntN(3), random.IntN(3) == 0
			var next []int
			for _, set := range possible {
				if !puts {
					next = append(next, set, set&^(1<<key))
				} else if set&(1<<key) == 0 {
					next = append(next, set|1<<key)
				}
			}
			steps = append(steps, fmt.Sprintf(`"when": "%s %d"`, map[bool]string{true: "Put", false: "Lose"}[puts], key))
			if possible = slices.Compact(slices.Sorted(slices.Values(next))); len(possible) > 0 {
				matched++
			}
		}
		if r := checkFromAnyState(t, SpecJudge(a), steps); r.Matched != matched || r.Failed() != len(steps)-matched {
			t.Errorf("%q: %+v, want %d matched", steps, r.Counts, matched)
		}
	}
}

func TestARunThatJoinsAQueueMidwayIsFollowed(t *testing.T) {
	a := analyzeText(t, `type state = int list
type action = Push of int | Pop
type output = int
scenario push
  on Push k
  given (List.length s < 40)
  then (s @ [k])
scenario pop
  on Pop
  given (s <> [])
  then (List.tl s)
  emits (List.hd s)
`)
	var steps []string
	for k := range 30 {
		steps = append(steps, fmt.Sprintf(`"when": "Push %d"`, k), fmt.Sprintf(`"when": "Pop", "output": %d`, k))
	}
	if r := checkFromAnyState(t, SpecJudge(a), steps); r.Matched != len(steps) {
		t.Errorf("%+v", r.Counts)
	}
}
