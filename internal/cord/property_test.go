package cord_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specloom/specloom/internal/behavior"
	"github.com/specloom/specloom/internal/cord"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/explore"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/seeded"
)

// A sample is a random behaviour: its text, the actions that it offers, and what it means for
// each value, '1' or '2', of the variable x.
type sample struct {
	text, offers string
	means        func(x string) meaning
	models       int
}

type generator struct {
	*rapid.T
	model    *dial // nil for Cord alone
	plain    bool  // no arguments
	machines []string
}

func (g *generator) pick(n int) int { return rapid.IntRange(0, n-1).Draw(g.T, "pick") }

func fixed(text, offers string, m meaning) sample {
	return sample{text: text, offers: offers, means: func(string) meaning { return m }}
}

func (g *generator) atom(hasX bool) sample {
	atoms := []sample{
		fixed("A", "a", oneOf("a")), fixed("B", "b", oneOf("b")), fixed("C", "c", oneOf("12")),
		fixed("_", "abc", oneOf(letters)), fixed("...", "abc", oneOf(letters).star()), fixed("!A", "abc", oneOf("b12")),
	}
	if !g.plain {
		atoms = append(atoms, fixed("C(1)", "c", oneOf("1")), fixed("C({1, 2})", "c", oneOf("12")), fixed("!C(2)", "abc", oneOf("ab1")),
			fixed("(call C(2); return C)", "c", oneOf("2")))
	}
	if hasX {
		atoms = append(atoms, slices.Repeat([]sample{{text: "C(x)", offers: "c", means: oneOf}}, 5)...)
	}
	if d := g.model; d != nil {
		const model = "(construct model program)"
		for _, m := range []sample{
			fixed(model, "abc", d.meaning(d.starts(), "02")),
			fixed(model, "abc", d.meaning(d.starts(), "02")),
			fixed("({. N = 1; .}: "+model+")", "abc", d.meaning([]byte{1}, "02")),
			fixed("("+model+" : {. N == 2 .})", "abc", d.meaning(d.starts(), "2")),
			fixed("(construct accepting paths for "+model+")", "abc", d.meaning(d.starts(), "02")),
		} {
			m.models = 1
			atoms = append(atoms, m)
		}
	}
	return atoms[g.pick(len(atoms))]
}

func common(a, b string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(b, r) {
			return r
		}
		return -1
	}, a)
}

func (g *generator) behavior(depth int, hasX bool) sample {
	if depth == 0 || g.pick(8) == 7 {
		return g.atom(hasX)
	}
	form := g.pick(16)
	if form < 8 {
		return g.binary(form, g.behavior(depth-1, hasX), g.behavior(depth-1, hasX))
	}
	if g.plain && form >= 13 {
		form -= 5
	}
	a := g.behavior(depth-1, form == 14 || form == 15 || hasX && form != 12)
	wrap := func(format string, f func(x string) meaning) sample {
		return sample{"(" + fmt.Sprintf(format, a.text) + ")", a.offers, f, a.models}
	}
	switch least, more := g.pick(3), g.pick(3); form {
	case 8:
		return wrap("%s*", func(x string) meaning { return a.means(x).star() })
	case 9:
		return wrap(fmt.Sprintf("%%s{%d,}", least), func(x string) meaning { return a.means(x).repeat(least, longest+3) })
	case 10:
		return wrap(fmt.Sprintf("%%s{%d,%d}", least, least+more), func(x string) meaning { return a.means(x).repeat(least, least+more) })
	case 11:
		return wrap("%s : fail", func(x string) meaning {
			m := a.means(x)
			return meaning{m.taken, m.accepted, union(m.failed, m.accepted)}
		})
	case 12:
		g.machines = append(g.machines, fmt.Sprintf("machine M%d() : All { %s }\n", len(g.machines), a.text))
		return sample{fmt.Sprint("M", len(g.machines)-1), "abc", a.means, a.models}
	case 13:
		return wrap("bind C(1) in %s", func(x string) meaning { return a.means(x).without("2") })
	}
	either := a.means("1").or(a.means("2"))
	return wrap([]string{"let int x in %s", "let int x where x in 1..2 in %s"}[form-14], func(string) meaning { return either })
}

func (g *generator) binary(form int, a, b sample) sample {
	operator := []string{";", ";", "|", "&", "->", "|||", "||", "|?|"}[form]
	// Many copies of a model that chooses have more states than memory.
	if form >= 5 && a.models+b.models > 3 && g.model.wobbly {
		operator = ";"
	}
	s := sample{text: "(" + a.text + " " + operator + " " + b.text + ")", offers: a.offers + b.offers, models: a.models + b.models}
	switch operator {
	case "->":
		s.offers = "abc"
	case "||":
		s.offers = common(a.offers, b.offers)
	}
	s.means = func(x string) meaning {
		left, right := a.means(x), b.means(x)
		switch operator {
		case ";":
			return left.then(right)
		case "|":
			return left.or(right)
		case "&":
			return left.then(right).or(right.then(left))
		case "->":
			return left.then(oneOf(letters).star()).then(right)
		case "|||":
			return left.beside(right, "")
		case "||":
			return left.beside(right, "abc")
		}
		return left.beside(right, common(a.offers, b.offers))
	}
	return s
}

func (g *generator) models() (cord.Models, machine.Machine) {
	if g.model == nil {
		return cord.Models{}, nil
	}
	return cord.Models{Names: []string{"Dial"}, Signature: func(string) (*machine.Signature, error) { return g.model.Signature(), nil }}, g.model
}

func (g *generator) compile(body string) (*behavior.Plan, machine.Machine) {
	text := "config All { action void A(); action void B(); action void C(int x) where x in {1, 2}; }\n"
	models, model := g.models()
	if model != nil {
		text = "config All { action all Dial; }\n"
	}
	text += strings.Join(g.machines, "") + "machine Main() : All { " + body + " }"
	g.Log(text)
	project, err := cord.Load([]*diag.Source{diag.NewSource("random.cord", text)})
	if err != nil {
		g.Fatal(err)
	}
	compiled, err := project.Compile("Main", models)
	if err != nil {
		g.Fatal(err)
	}
	return compiled.Plan, model
}

// observe finds the meaning of a behaviour by stepping its machine, with Expand or with Try.
func (g *generator) observe(body string, byTrying bool) meaning {
	plan, model := g.compile(body)
	m, err := behavior.New(g.Context(), plan, model, explore.Options{})
	if err != nil {
		g.Fatal(err)
	}
	stepper, seen := m.NewStepper(machine.Options{Calls: true}), meaning{runs{}, runs{}, runs{}}
	type visit struct{ run, state string }
	var pending []visit
	known, run := map[visit]bool{}, ""
	add := func(o *machine.Outcome) {
		next := visit{run, string(o.State)}
		if o.Kind == machine.Taken && o.Action != machine.NoAction {
			next.run += string(letterOf(o.Call))
		}
		if o.Kind == machine.Taken && !known[next] {
			if seen.taken[next.run] && (g.model == nil || !g.model.wobbly) {
				g.Fatalf("the run %q leads to two states", next.run)
			}
			known[next], seen.taken[next.run], pending = true, true, append(pending, next)
		}
	}
	check := func(err error) {
		if err != nil {
			g.Fatal(err)
		}
	}
	for check(stepper.Initial(add)); len(pending) > 0; pending = pending[1:] {
		run = pending[0].run
		stepper.Load([]byte(pending[0].state))
		accepting, violations, err := stepper.Judge()
		if check(err); accepting {
			seen.accepted[run] = true
		}
		if len(violations) > 0 {
			seen.failed[run] = true
		}
		switch {
		case len(run) == longest:
		case byTrying:
			check(stepper.Try(0, nil, add))
			check(stepper.Try(1, nil, add))
			check(stepper.Try(2, [][]machine.Scalar{{{Int: 1}}}, add))
			check(stepper.Try(2, [][]machine.Scalar{{{Int: 2}}}, add))
		default:
			check(stepper.Expand(add))
		}
	}
	return seen
}

func (g *generator) compare(got, want meaning) {
	for name, sets := range map[string][2]runs{"takes": {got.taken, want.taken}, "accepts": {got.accepted, want.accepted}, "fails after": {got.failed, want.failed}} {
		for _, run := range slices.Sorted(maps.Keys(union(sets[:]...))) {
			if sets[0][run] != sets[1][run] {
				g.Fatalf("%s %q: it is %v, but by the definitions it is %v", name, run, sets[0][run], sets[1][run])
			}
		}
	}
}

func TestBehavioursHaveTheRunsOfTheirDefinitions(t *testing.T) {
	for name, model := range map[string]*dial{"alone": nil, "with a model": {}, "with a model that chooses": {wobbly: true}} {
		t.Run(name, func(t *testing.T) {
			seeded.Check(t, func(t *rapid.T) {
				g := &generator{T: t, model: model}
				s := g.behavior(1+g.pick(4), false)
				g.compare(g.observe(s.text, g.pick(4) == 0), s.means(""))
			})
		})
	}
}

func TestChainsOfGapsHaveTheRunsOfTheirDefinitions(t *testing.T) {
	const loose = 4 // the form of `->`
	seeded.Check(t, func(t *rapid.T) {
		g := &generator{T: t, model: []*dial{nil, {}, {wobbly: true}}[rapid.IntRange(0, 2).Draw(t, "model")]}
		s := g.atom(false)
		for range 2 + g.pick(3) {
			s = g.binary(loose, g.behavior(g.pick(2), false), s)
		}
		s = g.binary(g.pick(8), s, g.atom(false))
		g.compare(g.observe(s.text, false), s.means(""))
	})
}

// Which longer runs it has depends on which of them lead to one state.
func TestABoundedExplorationHasAllShortRunsAndInventsNone(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		g := &generator{T: t, model: []*dial{nil, {}, {wobbly: true}}[rapid.IntRange(0, 2).Draw(t, "model")]}
		s, depth := g.behavior(1+g.pick(3), false), g.pick(longest)
		got, all := g.observe(fmt.Sprintf("construct bounded exploration where PathDepth = %d for %s", depth, s.text), false), s.means("")
		expected := func(all, got runs) runs {
			kept := maps.Clone(all)
			maps.DeleteFunc(kept, func(run string, _ bool) bool { return len(run) > depth && !got[run] })
			return kept
		}
		g.compare(got, meaning{expected(all.taken, got.taken), expected(all.accepted, got.accepted), expected(all.failed, got.failed)})
	})
}

// A path is a place in a run of the dial.
type path struct {
	run   string
	state byte
}

// scenario returns a behaviour with constraints on the dial beside it, and where it can accept from a path.
func (g *generator) scenario(depth int) (text string, ends func(path) []path) {
	form, n := g.pick(7), byte(g.pick(3))
	if depth == 0 || form == 6 {
		letter := letters[g.pick(4)]
		return map[byte]string{'a': "A", 'b': "B", '1': "C(1)", '2': "C(2)"}[letter], func(p path) (to []path) {
			for _, next := range g.model.next(p.state, letter) {
				to = append(to, path{p.run + string(letter), next})
			}
			return slices.DeleteFunc(to, func(p path) bool { return len(p.run) > longest })
		}
	}
	textA, a := g.scenario(depth - 1)
	textB, b := g.scenario(depth - 1)
	then := func(from []path, next func(path) []path) (to []path) {
		for _, p := range from {
			to = append(to, next(p)...)
		}
		return to
	}
	isNot := func(p path) bool { return p.state == n }
	switch form {
	case 0:
		return "(" + textA + "; " + textB + ")", func(p path) []path { return then(a(p), b) }
	case 1:
		return "(" + textA + " | " + textB + ")", func(p path) []path { return append(a(p), b(p)...) }
	case 2:
		return "(" + textA + "?; " + textB + "{1,2})", func(p path) []path {
			once := then(append(a(p), p), b)
			return append(then(once, b), once...)
		}
	case 3:
		return fmt.Sprintf("({. N != %d .}: %s)", n, textA), func(p path) []path { return then(slices.DeleteFunc([]path{p}, isNot), a) }
	case 4:
		return fmt.Sprintf("(%s : {. N != %d .})", textA, n), func(p path) []path { return slices.DeleteFunc(a(p), isNot) }
	}
	return fmt.Sprintf("({. N = %d; .}: %s)", n, textA), func(p path) []path { return a(path{p.run, n}) }
}

func TestConstraintsReadAndSetTheModelBesideThem(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		g := &generator{T: t, model: &dial{wobbly: rapid.Bool().Draw(t, "wobbly")}}
		text, ends := g.scenario(1 + g.pick(4))
		want := runs{}
		for _, start := range g.model.starts() {
			for _, end := range ends(path{"", start}) {
				if end.state != 1 {
					want[end.run] = true
				}
			}
		}
		g.compare(meaning{accepted: g.observe(text+" || construct model program", false).accepted}, meaning{accepted: want})
	})
}

func TestNoTwoStatesOfAPlainBehaviourAreAlike(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		g := &generator{T: t, plain: true}
		body := strings.ReplaceAll(g.behavior(1+g.pick(3), false).text, " : fail", "")
		for i, m := range g.machines {
			g.machines[i] = strings.ReplaceAll(m, " : fail", "")
		}
		plan, _ := g.compile(body)
		result, err := behavior.Explore(t.Context(), plan, nil, explore.Options{KeepGraph: true, Workers: 2})
		if err != nil {
			t.Fatal(err)
		}
		classes, count := make([]int, result.States), 0
		for before := -1; before != count; {
			futures, numbers := make([]string, result.States), map[string]int{}
			for _, edge := range result.Graph.Edges {
				futures[edge.From] += fmt.Sprint(" ", edge.Label, ">", classes[edge.To])
			}
			for i, state := range result.Graph.States {
				future := fmt.Sprint(state.Accepting, futures[i])
				if numbers[future] == 0 {
					numbers[future] = len(numbers) + 1
				}
				classes[i] = numbers[future]
			}
			before, count = count, len(numbers)
		}
		if count != result.States {
			t.Fatalf("it has %d states, of which only %d differ", result.States, count)
		}
	})
}
