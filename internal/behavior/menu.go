package behavior

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/behavior/params"
	"github.com/specloom/specloom/internal/machine"
)

// A menu is the front of a shape, arranged for stepping.
type menu struct {
	*front
	groups     []*group // in the order of their actions
	needsCalls bool
	whole      *term // the leaf, if every step of it is wanted, and no other
	mixed      bool  // a step can leave a live leaf behind
}

// A group is the moves of one action.
type group struct {
	action  int
	options []*option
	sieves  []*sieve // nil if the options are few
	plain   bool     // it has one option, which takes every step of one leaf
	next    atomic.Pointer[successor]
}

// An option is the moves that need the same.
type option struct {
	move
	key           string
	tests         []*formula.Expr
	argumentTests []*formula.Expr // those that read no result
	pinned        bool            // a pattern narrows its values
	space         *params.Space   // nil if a taker has the calls
	script        *term           // the taker that has them, if another runs them
	proposers     []*term         // the takers that run them, in turn; or one nil
}

// groupOf returns nil for an action that has no move.
func (m *menu) groupOf(action int) *group {
	if action < len(m.groups) && m.groups[action].action == action { // as where every action has one
		return m.groups[action]
	}
	if i, found := slices.BinarySearchFunc(m.groups, action, func(g *group, action int) int { return g.action - action }); found {
		return m.groups[i]
	}
	return nil
}

func (e *engine) clauseKey(c clause) string {
	keys := make([]string, len(c))
	for i, g := range c {
		if keys[i] = leafKey(g.leaf); g.condition != nil {
			keys[i] += e.key(g.condition)
		}
	}
	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), "&")
}

func leafKey(leaf *term) string {
	if leaf == nil {
		return ""
	}
	return strconv.FormatUint(leaf.hash, 16) + "." + strconv.Itoa(leaf.id)
}

// optionsOf merges the moves of a front that need the same, and puts them in a fixed order.
func (e *engine) optionsOf(f *front) (options []*option) {
	type identity struct {
		action int
		key    string
	}
	nexts := map[identity][]*term{}
	for _, m := range f.moves {
		if m.effects != nil {
			formula.Fail(m.effects[len(m.effects)-1].Place, "run this behaviour beside the model: `… || construct model program`",
				"this sets a field of the model, but no model is running here")
		}
		o, key, seen := &option{move: m}, []byte(nil), map[string]bool{}
		o.pinned = slices.ContainsFunc(m.rules, func(rule *formula.Expr) bool { return !rule.Steers() && rule.Op != formula.Limit })
		o.rules = slices.DeleteFunc(slices.Concat(m.rules, m.block), func(rule *formula.Expr) bool {
			known := seen[e.key(rule)]
			if seen[e.key(rule)] = true; !known {
				key = append(key, e.key(rule)...)
			}
			return known
		})
		key = append(append(key, '/'), e.clauseKey(m.when)...)
		for _, leaf := range append([]*term{m.reads}, m.takers...) {
			key = append(append(key, '/'), leafKey(leaf)...)
		}
		o.key = string(key)
		id := identity{m.action, o.key}
		if nexts[id] == nil {
			options = append(options, o)
		}
		nexts[id] = append(nexts[id], m.next)
	}
	for _, o := range options {
		o.next = e.choice(nexts[identity{o.action, o.key}]...)
	}
	slices.SortFunc(options, func(a, b *option) int {
		return cmp.Or(a.action-b.action, len(b.takers)-len(a.takers), strings.Compare(a.key, b.key))
	})
	return options
}

func (e *engine) menuOf(t *term) *menu {
	m := &menu{front: e.frontOf(t)}
	options := e.optionsOf(m.front)
	e.spend(2 * moveCost * len(options))
	for _, o := range options {
		o.tests = slices.DeleteFunc(slices.Clone(o.rules), (*formula.Expr).Steers)
		o.argumentTests = slices.DeleteFunc(slices.Clone(o.tests), func(test *formula.Expr) bool { return test.Has(formula.Result) })
		lacksValues := slices.ContainsFunc(e.signature.Actions[o.action].Params, func(p machine.Param) bool { return p.Domain == "" })
		if o.takers == nil || o.takers[0].part.graph == nil && (len(o.rules) > 0 || lacksValues) {
			o.space = e.spaceOf(o.action, params.Problem{Rules: e.proposing(o), Standalone: o.takers == nil, Strict: !o.pinned})
		}
		o.cast()
		g := m.groupOf(o.action)
		if g == nil {
			g = &group{action: o.action}
			m.groups = append(m.groups, g)
		}
		g.options = append(g.options, o)
		g.plain = len(g.options) == 1 && o.space == nil && len(o.takers) == 1 && len(o.rules)+len(o.when) == 0 && !o.next.is(binds|hasCopy)
		m.needsCalls = m.needsCalls || !g.plain
		m.mixed = m.mixed || slices.ContainsFunc(m.live, func(live item) bool { return !slices.Contains(o.takers, live.term) })
	}
	for _, g := range m.groups {
		g.sieves = sievesOf(g.options)
	}
	if !m.needsCalls && len(options) > 0 {
		leaf := options[0].takers[0]
		if len(options) == len(leaf.part.Signature().Actions) && !slices.ContainsFunc(options, func(o *option) bool { return o.takers[0] != leaf }) {
			m.whole = leaf
		}
	}
	return m
}

func (e *engine) spaceOf(action int, p params.Problem) *params.Space {
	key := fmt.Append(nil, action, p.Standalone, p.Strict)
	for _, rule := range p.Rules {
		key = append(key, e.key(rule)...)
	}
	if e.spaces[string(key)] == nil {
		e.spend(termCost*(len(p.Rules)+2) + len(key))
		e.spaces[string(key)] = e.newSpace(action, p)
	}
	return e.spaces[string(key)]
}

// newSpace needs no lock. Where no model takes the step, its results are chosen too, as further parameters.
func (e *engine) newSpace(action int, p params.Problem) *params.Space {
	a, rules := &e.signature.Actions[action], p.Rules
	p.Name, p.Place, p.Params = a.Label, e.plan.Place, a.Params
	if len(rules) > 0 {
		p.Place = cmp.Or(rules[len(rules)-1].Place, p.Place)
	}
	if p.Standalone {
		p.Rules = formula.RewriteAll(rules, func(result *formula.Expr) *formula.Expr {
			if result.Op != formula.Result {
				return nil
			}
			return &formula.Expr{Op: formula.Arg, Index: len(a.Params) + result.Index, Type: result.Type, Name: result.Name, Place: result.Place}
		})
		for i, t := range a.Results {
			if !slices.ContainsFunc(rules, func(rule *formula.Expr) bool { return mentionsResult(rule, i) }) {
				t = machine.Type{Kind: machine.Composite} // which has no values, so it is left open
			}
			p.Params = append(slices.Clip(p.Params), machine.Param{Name: "result", Type: t})
		}
	}
	return params.New(p)
}

func mentionsResult(rule *formula.Expr, index int) (found bool) {
	rule.Walk(func(e *formula.Expr) { found = found || e.Op == formula.Result && e.Index == index })
	return found
}
