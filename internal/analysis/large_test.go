package analysis

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/system"
)

// largeStates is enough for every index to be used, and for a branch to have several stretches.
const largeStates = manyInvariants + stretchSize

// largeMachine returns a spec whose state is a number below largeStates, written in some way, and whose action is one of three.
func largeMachine(random *rand.Rand, stateType, value string, tests ...string) *system.System {
	spell := func(form string, state int) string { return strings.ReplaceAll(form, "#", fmt.Sprint(state)) }
	text := "type state = " + stateType + "\ntype action = A | B | C\ninit start: " + spell(value, 0) + "\n"
	for state := range largeStates {
		text += spell("invariant never#: s <> "+value+"\n", state)
		for _, action := range []string{"A", "B"} {
			next := []int{state + 2, state + 2, 2 * random.IntN(largeStates), state - 1}[random.IntN(3+state%2)] % largeStates
			if random.IntN(12) > 0 {
				text += spell("scenario s#"+action+"\n  on "+action+"\n  given "+tests[random.IntN(len(tests))], state) + spell("\n  then ("+value+")\n", next)
			}
		}
	}
	return compile(text)
}

func TestALargeMachineAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var constructors, numbers, texts []eval.Value
	var names []string
	for i := range largeStates + 1 {
		constructors, numbers = append(constructors, eval.Constructor(i)), append(numbers, eval.Number(num.Int(int64(i))))
		texts, names = append(texts, eval.String(fmt.Sprint("s", i))), append(names, fmt.Sprint("S", i))
	}
	checkLarge(t, largeMachine(random, strings.Join(names, " | "), "S#", "(s = S#)"), constructors)
	checkLarge(t, largeMachine(random, "int", "#", "(s = #)", "(s >= #), (s <= #)"), append(numbers, eval.Number(num.Int(-1))))
	checkLarge(t, largeMachine(random, "string", `"s#"`, `(s = "s#")`), texts)
}

// checkLarge is given each state that the spec can tell apart, in the order of their numbers.
func checkLarge(t *testing.T, sys *system.System, states []eval.Value) {
	a, err := Validate(sys, newSolver(t), Options{})
	if err != nil || len(a.Valid) != len(sys.Scenarios) {
		t.Fatal(err, sys.FirstError())
	}
	// Analyze would also have Z3 look for shorter runs, which takes long.
	a.findComplement(newClashes(a.Valid))
	r := newReach(a, a.origin())
	r.addInvariants()
	r.addProbes()
	r.decide(true)
	r.report()
	next, fires := make([][]int, len(states)), make([][]int, len(states))
	for i, state := range states {
		for action := range 3 {
			in, covers := system.Input{State: state, Action: eval.Constructor(action)}, 0
			for _, sc := range sys.Scenarios {
				if allowed, _ := sc.Allows(in); allowed {
					after, _ := sc.Apply(in)
					next[i] = append(next[i], slices.IndexFunc(states, func(v eval.Value) bool { return eval.Equal(v, after) }))
					fires[i], covers = append(fires[i], sc.Index), covers+1
				}
			}
			for _, region := range a.Complement.Regions {
				if holds, _ := system.AllHold(region.probe.literals, in); holds {
					covers++
				}
			}
			if covers != 1 {
				t.Fatalf("%d scenarios and gaps have %+v", covers, show(sys, in))
			}
		}
	}
	reached := []int{0}
	for i := 0; i < len(reached); i++ {
		for _, state := range next[reached[i]] {
			if !slices.Contains(reached, state) {
				reached = append(reached, state)
			}
		}
	}
	if len(reached) < largeStates/4 || len(reached) == largeStates {
		t.Errorf("%d states are reachable, which tests little", len(reached))
	}
	for state := range largeStates {
		reach, verdict := Unreachable, Proved
		if slices.Contains(reached, state) {
			reach, verdict = Reachable, Violated
		}
		if got := a.Invariants[state]; got.Verdict != verdict {
			t.Errorf("`%s` is %s, want %s", got.Name, got.Verdict, verdict)
		}
		for _, index := range fires[state] {
			if got := a.Scenarios[index]; got.Reach != reach {
				t.Errorf("`%s` is %s, want %s", got.Name, got.Reach, reach)
			}
		}
	}
}
