package analysis

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/specloom/specloom/internal/system"
)

const tariff = `type state = { balance : int; vip : bool; strikes : int }
type action = Deposit of int | Withdraw of int | Upgrade
let amount a = match a with Deposit n | Withdraw n -> n | Upgrade -> 0
init fresh: { balance = 0; vip = false; strikes = 0 }
action predicate depositing: match a with Deposit n -> 0 < n && n <= 5000 | _ -> false
action predicate withdrawing: match a with Withdraw n -> n >= 10 && n <= s.balance | _ -> false
transition credit: { s with balance = s.balance + amount a + (if s.vip && amount a > 777 then 1 else 0) }
transition debit: { s with balance = s.balance - amount a; strikes = 0 }
scenario deposit
  when depositing
  then credit
scenario withdraw
  when withdrawing
  then debit
scenario upgrade
  when (a = Upgrade)
  then ({ s with vip = true; strikes = s.strikes + 1 })
scenario decline (refused, otherwise)
`

// Each wanted step is the only kind that catches some likely bug.
func TestExercisesReachTheStepsThatCatchBugs(t *testing.T) {
	a := analyzeWith(t, newSolver(t), tariff, Options{})
	exercises, missed, err := Exercises(a.System, a.Solver)
	if err != nil || len(missed) > 0 {
		t.Errorf("missed %v: %v", missed, err)
	}
	type step struct {
		scenario, kind           string
		amount, balance, strikes int64
		vip                      bool
	}
	var steps []step
	for _, e := range exercises {
		state := e.Initial
		for _, s := range e.Steps {
			in := system.Input{State: state, Action: s.Action}
			if allowed, _ := s.Scenario.Allows(in); !allowed {
				t.Fatalf("%s: %s does not allow %v", e.Purpose, s.Scenario.Name, a.System.ShowAction(s.Action))
			}
			got := step{scenario: s.Scenario.Name, vip: state.Part(1).Bool()}
			_, _ = fmt.Sscan(a.System.ShowAction(s.Action).String(), &got.kind, &got.amount)
			got.balance, _ = state.Part(0).Num().Int64()
			got.strikes, _ = state.Part(2).Num().Int64()
			steps = append(steps, got)
			state, _ = s.Scenario.Apply(in)
		}
	}
	for name, wanted := range map[string]func(step) bool{
		"the largest deposit":   func(s step) bool { return s.scenario == "deposit" && s.amount == 5000 },
		"one more":              func(s step) bool { return s.kind == "Deposit" && s.amount == 5001 },
		"just no bonus":         func(s step) bool { return s.scenario == "deposit" && s.vip && s.amount == 777 },
		"just a bonus":          func(s step) bool { return s.scenario == "deposit" && s.vip && s.amount == 778 },
		"no bonus without vip":  func(s step) bool { return s.scenario == "deposit" && !s.vip && s.amount > 777 },
		"adding to a balance":   func(s step) bool { return s.scenario == "deposit" && s.balance > 0 },
		"taking it all":         func(s step) bool { return s.scenario == "withdraw" && s.amount == s.balance },
		"overdrawing by one":    func(s step) bool { return s.kind == "Withdraw" && s.amount >= 10 && s.amount == s.balance+1 },
		"too little, but there": func(s step) bool { return s.kind == "Withdraw" && s.amount == 9 && s.balance >= 9 },
		"a visible reset":       func(s step) bool { return s.scenario == "withdraw" && s.strikes > 0 },
		"refusing with a state": func(s step) bool { return s.scenario == "decline" && s.balance > 0 },
	} {
		found := false
		for _, s := range steps {
			found = found || wanted(s)
		}
		if !found {
			t.Errorf("no step for %s", name)
		}
	}
	t.Log(len(exercises), "exercises")
}

func TestNoAimNeedsAFrozenFieldToChange(t *testing.T) {
	a := analyzeWith(t, newSolver(t), `type state = { n : int; late : int; never : int; copy : int; log : int list; mode : int }
type action = Tick | Copy
init one: { n = 0; late = 0; never = 0; copy = 0; log = []; mode = 0 }
init two: { n = 0; late = 0; never = 0; copy = 0; log = []; mode = 1 }
scenario ticks
  on Tick
  then ({ s with n = s.n + 1; late = if s.n > 3 then 1 else s.late })
scenario copies
  on Copy
  then ({ s with copy = s.never })
`, Options{})
	var set []string
	for _, aim := range a.exerciseAims(a.liveSteps()) {
		if field, ok := strings.CutPrefix(aim.purpose, "`copies` with "); ok {
			set = append(set, strings.TrimSuffix(field, " already set"))
		}
	}
	if want := []string{"`s.n`", "`s.late`", "`s.mode`"}; !slices.Equal(set, want) {
		t.Errorf("it aims to set %v, not %v", set, want)
	}
}

func TestEveryScenarioIsExercisedWhateverTheLimit(t *testing.T) {
	a := analyzeWith(t, newSolver(t), tariff, Options{})
	exercises, missed, err := findExercises(a.System, a.Solver, 1)
	if err != nil || len(missed) == 0 {
		t.Fatalf("the limit left out %v: %v", missed, err)
	}
	for _, sc := range a.Steps {
		if !slices.ContainsFunc(exercises, func(e Exercise) bool { return e.Steps[len(e.Steps)-1].Scenario == sc }) {
			t.Errorf("no exercise ends in %s", sc.Name)
		}
	}
}

func TestEachEntryOfATableIsExercisedWithItsNeighbours(t *testing.T) {
	const entries = 70
	var keys, pairs, scenarios []string
	for i := range entries {
		keys, pairs = append(keys, fmt.Sprint(5*i)), append(pairs, fmt.Sprintf("(%d, %d)", 5*i, i+1))
		scenarios = append(scenarios, fmt.Sprintf("scenario s%d\n  when (a = %d)\n", i, 5*i))
	}
	list, table := "["+strings.Join(keys, "; ")+"]", "["+strings.Join(pairs, "; ")+"]"
	for name, text := range map[string]string{
		"member":     "scenario listed\n  when (List.mem a " + list + ")\n",
		"for all":    "scenario unlisted\n  when (List.for_all (fun k -> k <> a) " + list + ")\n",
		"map":        "scenario priced\n  when (Map.get a (Map.of_list ~default:0 " + table + ") > 0)\n",
		"pairs":      "scenario found\n  when (List.assoc a " + table + " <> None)\n",
		"one by one": strings.Join(scenarios, ""),
	} {
		a := analyzeWith(t, newSolver(t), "type state = int\ntype action = int\ninit start: 0\n"+text+"scenario rest (otherwise, refused)\n", Options{})
		exercises, missed, err := Exercises(a.System, a.Solver)
		if err != nil || len(missed) > 0 {
			t.Errorf("%s: missed %v: %v", name, missed, err)
		}
		tried := map[int64]bool{}
		for _, e := range exercises {
			action, _ := e.Steps[len(e.Steps)-1].Action.Num().Int64()
			tried[action] = true
		}
		for i := range int64(entries) {
			if !tried[5*i-1] || !tried[5*i] || !tried[5*i+1] {
				t.Errorf("%s: %d or a neighbour is not tried", name, 5*i)
			}
		}
	}
}

func TestNoAimReadsThePayloadOfAnotherConstructor(t *testing.T) {
	sys := compile(`type state = { shelf : string list }
type action = Add of string | Take of string | Count
init empty: { shelf = [] }
scenario add
  on Add title
  when (title <> "" && s.shelf = [])
  then ({ shelf = [title] })
scenario take
  on Take title
  when (List.mem title s.shelf)
  then ({ shelf = [] })
scenario no (otherwise, refused)
`)
	if _, missed, err := Exercises(sys, newSolver(t)); err != nil || len(missed) > 0 {
		t.Errorf("missed %v: %v", missed, err)
	}
}
