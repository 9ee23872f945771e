package specmachine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/explore"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

func load(text string) (*Machine, error) {
	return New(system.Compile(spec.Parse(diag.NewSource("test.spec", text))))
}

func run(t testing.TB, text string, options explore.Options) *explore.Result {
	m, err := load(text)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	result, err := explore.Run(t.Context(), m, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// twoPhase writes Lamport's two-phase commit for n managers.
func twoPhase(n int) string {
	each := func(format, separator string) string {
		parts := make([]string, n)
		for i := range parts {
			parts[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
		}
		return strings.Join(parts, separator)
	}
	return `type phase = Working | Prepared | Committed | Aborted
type manager = { phase : phase; sent : bool; heard : bool }
type state = { tm : phase; ` + each("m# : manager", "; ") + ` }
type op = Prepare | Hear | Quit | Obey | Commit | Abort
type action = { op : op; who : int }
let get s i = ` + each("if i = # then s.m# else", " ") + ` s.m0
let put s i m = ` + each("if i = # then { s with m# = m } else", " ") + ` s
let any p s = ` + each("p s.m#", " || ") + `
init start: { tm = Working; ` + each("m# = { phase = Working; sent = false; heard = false }", "; ") + ` }
invariant agreed: not (any (fun m -> m.phase = Committed) s && any (fun m -> m.phase = Aborted) s)
state predicate undecided: s.tm = Working
state predicate all_heard: not (any (fun m -> not m.heard) s)
action predicate member: 0 <= a.who && a.who < ` + fmt.Sprint(n) + `
action predicate preparing: a.op = Prepare && (get s a.who).phase = Working
action predicate quitting: a.op = Quit && (get s a.who).phase = Working
action predicate hearing: a.op = Hear && (get s a.who).sent
action predicate obeying: a.op = Obey
action predicate committing: a = { op = Commit; who = 0 }
action predicate aborting: a = { op = Abort; who = 0 }
transition prepare: put s a.who { (get s a.who) with phase = Prepared; sent = true }
transition quit: put s a.who { (get s a.who) with phase = Aborted }
transition hear: put s a.who { (get s a.who) with heard = true }
transition obey: put s a.who { (get s a.who) with phase = s.tm }
transition commit: { s with tm = Committed }
transition abort: { s with tm = Aborted }
scenario prepare
  when member, preparing
  then prepare
scenario quit
  when member, quitting
  then quit
scenario hear
  given undecided
  when member, hearing
  then hear
scenario obey
  given not undecided
  when member, obeying
  then obey
scenario commit
  given undecided, all_heard
  when committing
  then commit
scenario abort
  given undecided
  when aborting
  then abort
`
}

const wallet = `type state = { coins : int; note : (string * real) option }
type action = Add of int | Take of { count : int; why : string } | Swap of bool option | Rest
init empty: { coins = 0; note = None }
state predicate has_room: s.coins < 4
state predicate rich: s.coins = 5
action predicate adding: match a with Add n -> 0 < n && n <= 2 | _ -> false
action predicate idle: match a with Swap _ | Rest -> true | _ -> false
transition add: match a with Add n -> { s with coins = s.coins + n } | _ -> s
scenario add
  given has_room
  when adding
  then add
scenario full (refused)
  given not has_room
  when adding
scenario gloat (bad)
  given rich
  when idle
`

func calls(run machine.Run) (all []string) {
	for _, step := range run.Steps {
		all = append(all, fmt.Sprint(step.Label, " ", step.Action))
	}
	return all
}

func TestBoundedActionsAreAllTried(t *testing.T) {
	r := run(t, wallet, explore.Options{KeepGraph: true})
	// Two amounts in each of four states, and four idle actions in one; two amounts refused in each of two.
	if r.States != 6 || r.Transitions != 12 || len(r.Graph.Refusals) != 4 || !r.Complete || len(r.NeverEnabled) > 0 {
		t.Errorf("%+v", r)
	}
	want := []string{"add Add 1", "add Add 2", "add Add 2", "gloat Swap None"}
	if len(r.Violations) != 1 || !slices.Equal(calls(r.Violations[0].Run), want) {
		t.Errorf("got %+v, want the run %v", r.Violations, want)
	}
}

const spending = wallet + `action predicate taking:
  match a with Take t -> 0 < t.count && t.count <= s.coins && t.why = "rent" | _ -> false
transition take: match a with Take t -> { coins = s.coins - t.count; note = Some (t.why, 1. /. 3.) } | _ -> s
scenario take
  when taking
  then take
`

func TestUnboundedActionsAreSampledToFitTheState(t *testing.T) {
	if r := run(t, spending, explore.Options{}); r.States != 12 || r.Complete || r.Cut != explore.CutBySampling {
		t.Errorf("%+v", r)
	}
	const hidden = `type state = bool
type action = int * int
init shut: false
invariant stays_shut: not s
action predicate key: fst a + snd a = 1000 && fst a - snd a = 2
transition unlock: true
scenario unlock
  when key
  then unlock
`
	if r := run(t, hidden, explore.Options{}); len(r.Violations) != 1 || calls(r.Violations[0].Run)[0] != "unlock (501, 499)" {
		t.Errorf("%+v", r)
	}
}

func TestGivenArgumentsReplaceTheSample(t *testing.T) {
	m, err := load(strings.Replace(spending, "coins = 0", "coins = 100000000000000000000", 1))
	if err != nil {
		t.Fatal(err)
	}
	take := slices.IndexFunc(m.Signature().Actions, func(a machine.Action) bool { return a.Alias == "Take" })
	s := m.NewStepper(machine.Options{Calls: true})
	var states [][]byte
	keep := func(o *machine.Outcome) { states = append(states, slices.Clone(o.State)) }
	if err := s.Initial(keep); err != nil {
		t.Fatal(err)
	}
	s.Load(states[0])
	if err := s.Try(take, [][]machine.Scalar{{{Int: -1}, {Int: 7}}}, keep); err != nil || len(states) != 2 {
		t.Fatal(len(states), err)
	}
	s.Load(states[1])
	if got := s.Show().String(); !strings.Contains(got, "99999999999999999993") || !strings.Contains(got, "rent") {
		t.Errorf("got %s", got)
	}
}

func TestInitialScenariosGiveTheInitialStates(t *testing.T) {
	const text = "type state = int\ntype action = unit\nstate predicate low: 0 <= s && s < 3\nscenario start (initial)\n  given low\n"
	if r := run(t, text, explore.Options{}); r.States != 3 || !r.Complete {
		t.Errorf("%+v", r)
	}
	if r := run(t, strings.Replace(text, "0 <= s && ", "", 1), explore.Options{}); r.Complete {
		t.Errorf("%+v", r)
	}
}

func TestBrokenSpecsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(wallet, "then add", "then ad", 1):        "test.spec:12:8: there is no transition `ad`",
		strings.Replace(wallet, "init empty:", "let empty =", 1): "no initial state",
	} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOutputsEventsAndIDsReachTheMachine(t *testing.T) {
	m, err := load(`type state = { last : Id.t option }
type action = Open | Expire | Other
type output = Opened of { id : Id.t } | Busy
init none: { last = None }
scenario open (may)
  on Open
  then ({ last = Some (Id.of_int 4) })
  emits Opened { id = Id.of_int 4 }
scenario busy (may, refused)
  on Open
  emits Busy
scenario expire (event)
  on Expire
scenario rest (otherwise, unspecified)
`)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	var got []string
	s := m.NewStepper(machine.Options{Calls: true, Refusals: true})
	var start []byte
	if err := s.Initial(func(o *machine.Outcome) { start = slices.Clone(o.State) }); err != nil {
		t.Fatal(err)
	}
	s.Load(start)
	err = s.Expand(func(o *machine.Outcome) {
		got = append(got, fmt.Sprint(s.Describe(&o.Call).Call(), o.Results, o.Kind == machine.Refused, m.Signature().Actions[o.Action].Event))
	})
	want := []string{
		`open(Open) / Opened { id = Id.of_int 4 }[{0 {"tag":"Opened","value":{"id":4}}}] false false`,
		`busy(Open) / Busy[{0 "Busy"}] true false`,
		`expire(Expire)[] false true`,
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if result := m.MarkResult(`{"tag":"Opened","value":{"id":4}}`); result != `{"tag":"Opened","value":{"id":{"$id":4}}}` {
		t.Errorf("the id is not marked in %s", result)
	}
}

func TestStatesWithListsAndMaps(t *testing.T) {
	result := run(t, `type who = Ann | Bob
type state = { waiting : who list; served : who Set.t }
type action = Join of who | Serve
init empty: { waiting = []; served = Set.empty }
scenario join
  on Join w
  when (not (List.mem w s.waiting))
  then ({ s with waiting = s.waiting @ [ w ] })
scenario serve
  given (s.waiting <> [])
  on Serve
  then ({ waiting = List.tl s.waiting; served = Set.add (List.hd s.waiting) s.served })
`, explore.Options{})
	// Five queues, each with four sets.
	if result.States != 20 || !result.Complete {
		t.Errorf("got %+v", result)
	}
}

func TestStringsAndRecursiveActionsAreEachTriedOnce(t *testing.T) {
	for _, c := range []struct {
		action, clause string
		steps          int
		complete       bool
	}{
		{"string", `when (a = "x" || a = "y")`, 2, true},
		{"string", `when (a <> ""), (a = "a" || String.length a > 3)`, 1, false},
		{"A | W of action", "on W A", 1, false},
		{"A of int | B of int | W of action", "on B 2", 1, false},
	} {
		text := fmt.Sprintf("type state = int\ntype action = %s\ninit start: 0\nscenario once\n  given (s = 0)\n  %s\n  then (1)\n", c.action, c.clause)
		if got := run(t, text, explore.Options{}); got.States != 2 || got.Transitions != c.steps || got.Complete != c.complete {
			t.Errorf("%s: got %+v", c.clause, got)
		}
	}
}

func TestTakersIncludeEveryActionThatTakesACall(t *testing.T) {
	const scenarios = 40
	text := "type state = int\ntype action = Put of int | Get of int\ninit start: 0\nscenario rest (otherwise, refused)\n"
	for i := range scenarios {
		text += fmt.Sprintf("scenario s%d\n  on %s k\n  when (k >= %d && k < %d + s + 5)\n", i, []string{"Put", "Get"}[i%2], i, i)
		text += fmt.Sprintf("scenario t%d\n  on Put k\n  when (k = %d)\n", i, -i)
	}
	m, err := load(text)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	stepper := m.NewStepper(machine.Options{Refusals: true})
	stepper.Load(m.State(m.initial[0]))
	for k := -scenarios; k < 2*scenarios; k++ {
		call, err := m.ReadCall("Put", fmt.Appendf(nil, `{"value":%d}`, k))
		if err != nil {
			t.Fatal(err)
		}
		takers, err := m.Takers(call)
		if err != nil || !slices.IsSorted(takers) || len(takers) > scenarios {
			t.Fatalf("Put %d is taken by %v: %v", k, takers, err)
		}
		for i, action := range m.signature.Actions {
			takes := false
			if action.Request == "Put" {
				err = stepper.Try(i, [][]machine.Scalar{call.Args}, func(*machine.Outcome) { takes = true })
			}
			if listed := slices.Contains(takers, i); err != nil || takes && !listed || listed && action.Request != "Put" {
				t.Fatalf("Put %d is taken by %v, which is wrong of %s: %v", k, takers, action.Label, err)
			}
		}
	}
}
