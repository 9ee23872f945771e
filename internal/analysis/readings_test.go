package analysis

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// These specs have strings, lists, sets and maps in the state. The evaluator lists some of the
// states that they reach, and no proof may deny one of those.

const richBase = `type state = { n : int; k : int; name : string; owner : string option; queue : int list; seen : string Set.t; stock : (string, int) Map.t }
type action = Put of string * int | Take of string * int | Hold of string option * int list | Tick
type output = int list
let rec sum = function [] -> 0 | x :: rest -> x + sum rest
let rest = function [] -> [] | _ :: rest -> rest
`

const richInit = `{ n = #; k = 0; name = $; owner = None; queue = []; seen = Set.empty; stock = Map.const 0 }`

// In these, # stands for a number and $ for a string. Each pattern binds w and i.
var (
	richActions  = []string{"Put ($, #)", "Take ($, #)", "Hold (Some $, [#])", "Hold (Some $, [#; 1])", "Hold (None, [])", "Tick"}
	richPatterns = []string{
		"Put (w, i)", "Take (w, i)", "Put (w, i) | Take (w, i)", "Put (($ as w), i)", "Take (w, (0 | 2 as i))",
		"Hold (Some w, [i])", "Hold (Some w, i :: _) | Put (w, (1 as i))", "Put (($ as w), i) | Take (w, (# as i))",
	}
	richTests = []string{
		"s.n = #", "s.n <= #", "s.k <= #", "s.n = s.k", "s.n * s.k <= #", "s.n / s.k = #", "s.n mod s.k = 0", "s.n / 0 = #", "s.n * s.n = s.k",
		"s.name = $", "String.length s.name <= #", "String.length s.name = s.n", "String.prefix $ s.name",
		"s.owner = None", "s.owner = Some $", "s.owner = Some s.name",
		"s.queue = []", "s.queue = [#]", "List.length s.queue <= #", "List.length s.queue = s.n", "List.mem # s.queue", "sum s.queue <= #", "sum s.queue = s.k",
		"List.for_all (fun x -> x < #) s.queue", "List.rev s.queue = s.queue", "(match s.queue with x :: _ -> x = # | [] -> true)",
		"Set.mem $ s.seen", "Set.mem s.name s.seen", "s.seen = Set.empty", "Map.get $ s.stock <= #", "Map.get s.name s.stock = s.k",
	}
	richGuards  = []string{"i = #", "i > 0", "w = $", "w <> s.name", "Set.mem w s.seen", "List.mem i s.queue", "Map.get w s.stock < i", "s.owner = Some w"}
	richUpdates = []string{
		"n = s.n + 1", "n = s.n - 1", "n = i", "k = s.k + i", "k = s.n; n = s.k", "k = s.n * i", "k = s.n / i", "n = List.length s.queue",
		"name = w", "name = $", "name = s.name ^ w", "owner = Some w", "owner = None", "owner = Some s.name; name = w",
		"queue = i :: s.queue; n = s.n + 1", "queue = s.queue @ [i]; k = s.k + i", "queue = rest s.queue", "queue = List.rev s.queue", "queue = []; n = 0",
		"queue = List.filter (fun x -> x <> i) s.queue", "queue = (match a with Hold (_, all) -> all | Put (_, 1) -> [] | _ -> [i])",
		"seen = Set.add w s.seen", "seen = Set.remove w s.seen", "stock = Map.add w (Map.get w s.stock + i) s.stock",
		"k = (if w = $ then 1 else if i = # then 2 else 0)",
	}
	richTexts = []string{`""`, `"a"`, `"ab"`}
)

func drawRich(t *rapid.T, forms ...string) string {
	var b strings.Builder
	for _, c := range rapid.SampledFrom(forms).Draw(t, "form") {
		switch c {
		case '#':
			fmt.Fprint(&b, rapid.IntRange(0, 2).Draw(t, "number"))
		case '$':
			b.WriteString(rapid.SampledFrom(richTexts).Draw(t, "text"))
		default:
			b.WriteRune(c)
		}
	}
	return b.String()
}

func drawRichSpec(t *rapid.T) string {
	literal := func(forms []string) string { return drawRich(t, "", "not ") + "(" + drawRich(t, forms...) + ")" }
	text := richBase
	if rapid.IntRange(0, 3).Draw(t, "start") < 3 {
		text += "init start: " + drawRich(t, richInit) + "\n"
	} else {
		text += fmt.Sprintf("scenario start (initial)\n  given (s.n = 0 && s.k = 0 && s.queue = []), %s\n", literal(richTests))
	}
	for i := range 3 {
		text += fmt.Sprintf("invariant always%d: %s || %s\n", i, literal(richTests), literal(richTests))
	}
	for i := range rapid.IntRange(2, 4).Draw(t, "scenarios") {
		text += fmt.Sprintf("scenario rule%d\n  on %s\n  given %s\n  when %s\n  then ({ s with %s }), ({ s with %s })\n  emits if w = \"a\" then [i] else s.queue\n",
			i, drawRich(t, richPatterns...), literal(richTests), literal(richGuards), drawRich(t, richUpdates...), drawRich(t, richUpdates...))
	}
	return text
}

// valuesOf evaluates forms with each number and each string.
func valuesOf(t *testing.T, sys *system.System, of *types.Type, forms ...string) (values []eval.Value) {
	for _, form := range forms {
		known := map[string]bool{}
		for i := range 3 * len(richTexts) {
			code := strings.NewReplacer("#", fmt.Sprint(i%3), "$", richTexts[i/3]).Replace(form)
			if known[code] {
				continue
			}
			known[code] = true
			fn, errs := sys.Program.Compile(diag.NewSource("", code).Whole(), nil, of)
			if len(errs) > 0 {
				t.Fatal(errs)
			}
			value, err := fn.Call()
			if err != nil {
				t.Fatal(err)
			}
			values = append(values, value)
		}
	}
	return values
}

// someRuns returns the first states that a spec reaches, and the keys of the targets that they hit.
// It checks that the terms of each step give what the evaluator does.
func someRuns(t *testing.T, r *reach) (nodes []*node, hit map[string]bool) {
	sys, seen := r.System, map[string]bool{}
	visit := func(state eval.Value) {
		if key := string(eval.AppendKey(nil, state)); !seen[key] && len(nodes) < 150 {
			seen[key], nodes = true, append(nodes, &node{state: state})
		}
	}
	for _, state := range valuesOf(t, sys, sys.State, richInit) {
		if r.isInitial(state) {
			visit(state)
		}
	}
	hit, actions := map[string]bool{}, valuesOf(t, sys, sys.Action, richActions...)
	for i := 0; i < len(nodes); i++ { //nolint:intrange // the list grows
		for _, target := range r.invariants {
			if holds, _ := target.invariant.Holds(system.Input{State: nodes[i].state}); !holds {
				hit[target.key] = true
			}
		}
		for _, action := range actions {
			in := system.Input{State: nodes[i].state, Action: action}
			for _, sc := range r.Steps {
				if allowed, _ := sc.Allows(in); !allowed {
					continue
				}
				next, err := sc.Apply(in)
				if err != nil {
					t.Fatal(err)
				}
				hit[r.byScenario[sc.Index].key] = true
				visit(next)
				at := sys.At(sys.Leaves(in.State), encode.Leaves(encode.Const(action, sys.Action), sys.Action))
				agree := equalLeaves(at.All(sc.Effect), sys.Leaves(next))
				if sc.Answer != nil {
					answer, _ := sc.Emit(in)
					agree = smt.And(agree, encode.Equal(sc.Answer.Under(at).Value, encode.Const(answer, sys.Output), sys.Output))
				}
				if !agree.IsTrue() {
					t.Fatalf("%s\nthe terms of %s differ on %v in %v", sys.Spec.Source.Text, sc.Name, sys.ShowAction(action), sys.ShowState(in.State))
				}
			}
		}
	}
	return nodes, hit
}

func TestProofsAboutStringsListsAndMapsAreSoundAlone(t *testing.T) {
	solver, proofs := newSolver(t), map[string]int{}
	for seed := range 12 { // fewer than rapid's hundred, as each takes Z3 a while
		text := rapid.Custom(drawRichSpec).Example(seed)
		a, err := Validate(compile(text), solver, Options{})
		if err != nil || a.System.FirstError() != nil {
			t.Fatal(text, err, a.System.FirstError())
		}
		fresh := func() *reach {
			r := newReach(a, a.origin())
			r.addInvariants()
			return r
		}
		nodes, hit := someRuns(t, fresh())
		few := nodes[:min(len(nodes), 3)] // so that many of the guesses are false
		for name, stage := range map[string]func(*reach){
			"spacer":    (*reach).proveBySpacer,
			"induction": func(r *reach) { r.proveByInduction(few, false) },
		} {
			r := fresh()
			stage(r)
			for _, target := range r.targets {
				if target.proof == "" {
					continue
				}
				if proofs[name]++; hit[target.key] {
					t.Fatalf("%s\n%s: %s can be hit, but has a proof", text, name, target.key)
				}
			}
			for _, n := range nodes {
				if r.at(n).Apply(smt.And(r.facts...)).IsFalse() {
					t.Fatalf("%s\n%s: a fact is false of %v", text, name, a.System.ShowState(n.state))
				}
			}
		}
	}
	if proofs["spacer"] == 0 || proofs["induction"] == 0 {
		t.Errorf("a stage proves nothing: %v", proofs)
	}
}
