package behavior

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/behavior/params"
	"github.com/specloom/specloom/internal/explore"
	"github.com/specloom/specloom/internal/machine"
)

// A firing is a stepper's work on the steps out of one state.
type firing struct {
	visit                    machine.Visitor
	relayPlain, relayMatched machine.Visitor
	offered                  *menu
	stepped                  bool // the state has a step, or a reason for having none

	group    *group
	enabled  []int // the group's options whose guards hold
	turns    []turn
	current  int             // the turn that is proposing calls
	seen     map[string]int  // which turn proposed each call
	joined   map[string]bool // the calls that have led to one state for all choices
	matching []*option
	answers  []answer // about the current call
	learned  map[string]*successor

	key, buffer []byte
}

// A turn is an option that proposes calls, and the leaf that runs them, if it has one.
type turn struct {
	*option
	leaf *term
}

// An answer is what a leaf makes of a call that another proposed.
type answer struct {
	leaf     *term
	outcomes []*machine.Outcome
}

func (s *stepper) Expand(visit machine.Visitor) (err error) {
	defer formula.Catch(&err)
	m := s.menu()
	s.visit, s.offered, s.stepped = visit, m, false
	if m.whole != nil {
		h := s.proposer(m.whole)
		s.check(m.whole, h, h.Expand(s.relayPlain))
	} else {
		for _, g := range m.groups {
			s.fire(g, nil)
		}
	}
	if !s.stepped && !s.accepts() && !s.deadlocked() {
		visit(&machine.Outcome{Action: machine.NoAction, Kind: machine.Bounded})
	}
	return nil
}

func (s *stepper) Try(action int, values [][]machine.Scalar, visit machine.Visitor) (err error) {
	defer formula.Catch(&err)
	s.visit, s.offered = visit, s.menu()
	if g := s.offered.groupOf(action); g != nil {
		s.fire(g, values)
	}
	return nil
}

// check follows the steps of a leaf.
func (s *stepper) check(leaf *term, h *helper, err error) {
	if formula.Must(err); leaf.part.graph == nil && s.samples && h.Stepper.(machine.Inspector).Sampled() {
		s.report(explore.CutBySampling)
	}
}

// fire visits the steps of one action, with the given values where there are some.
func (s *stepper) fire(g *group, values [][]machine.Scalar) {
	if g.plain {
		leaf := g.options[0].takers[0]
		h := s.proposer(leaf)
		s.check(leaf, h, h.Try(g.action, values, s.relayPlain))
		return
	}
	s.group, s.enabled, s.turns = g, s.enabled[:0], s.turns[:0]
	for i, o := range g.options {
		if s.holds(o.when) {
			s.enabled = append(s.enabled, i)
			for _, leaf := range o.proposers {
				s.turns = append(s.turns, turn{o, leaf})
			}
		}
	}
	clear(s.seen)
	clear(s.joined)
	for i, t := range s.turns {
		s.current = i
		requests := [][][]machine.Scalar{values}
		if t.space != nil {
			choice := s.choose(s.pinned(t.option, values), g.action, t.reads, cmp.Or(t.leaf, t.reads))
			if requests = choice.Requests; choice.Sampled && !s.signature.Actions[g.action].Refusal {
				s.report(explore.CutBySampling)
			}
		} else if t.script != nil {
			requests = s.selectEvents(t, s.callsOf(t.script, g.action, values), values)
		}
		for _, request := range requests {
			s.propose(t, request)
		}
	}
}

func (s *stepper) pinned(o *option, values [][]machine.Scalar) *params.Space {
	if values == nil {
		return o.space
	}
	rules := slices.Clone(o.rules)
	for i, list := range values {
		param := &s.signature.Actions[o.action].Params[i]
		pin := formula.Test(formula.In, &formula.Expr{Op: formula.Arg, Index: i, Name: param.Name, Type: &param.Type})
		for _, value := range list {
			pin.Args = append(pin.Args, pin.Args[0].Constant(value))
		}
		if list != nil {
			rules = append(rules, pin)
		}
	}
	return s.newSpace(o.action, params.Problem{Rules: rules, Standalone: o.takers == nil})
}

// choose finds the calls of a space, whose rules read one leaf. The model's own values are those in another.
func (s *stepper) choose(space *params.Space, action int, reads, runs *term) *params.Choice {
	if choice := space.Fixed(); choice != nil {
		return choice
	}
	s.reads = reads
	return space.Choose(params.World{Model: s.readModel, Own: func(param int) ([]machine.Scalar, bool) {
		inspector := s.inspect(runs)
		if inspector != nil {
			values, varying, err := inspector.Values(action, param)
			formula.Must(err)
			return values, varying
		}
		// No model runs here, so only values that are the same in every state will do.
		h := s.helperOf(s.model, reading)
		s.locked(func() { h.Load([]byte(s.initialStates()[0])) })
		h.leaf = nil
		values, varying, err := h.Stepper.(machine.Inspector).Values(action, param)
		if formula.Must(err); varying {
			return nil, true
		}
		return values, false
	}})
}

func (s *stepper) propose(t turn, request [][]machine.Scalar) {
	if t.leaf != nil {
		h := s.proposer(t.leaf)
		s.check(t.leaf, h, h.Try(t.action, request, s.relayMatched))
		return
	}
	count := len(s.signature.Actions[t.action].Params)
	params.Calls(request, func(values []machine.Scalar) {
		s.takeMatched(&machine.Outcome{Action: t.action, Args: values[:count], Results: values[count:]})
	})
}

// takePlain passes on an outcome of a plain group.
func (s *stepper) takePlain(o *machine.Outcome) {
	if o.Kind != machine.Taken {
		s.pass(o)
		return
	}
	g := s.offered.groupOf(o.Action)
	next := g.next.Load()
	if next == nil {
		s.locked(func() { next = s.successorOf(g.options[0].next) })
		g.next.Store(next)
	}
	if s.only != nil && next.carry == after {
		s.stepped = true
		s.visit(o)
		return
	}
	s.answers = s.answers[:0]
	s.arrive(o, next, g.options[0].takers[0])
}

func (s *stepper) pass(o *machine.Outcome) {
	s.stepped = s.stepped || o.Kind != machine.Refused
	s.visit(o)
}

// takeMatched passes on an outcome that the current option proposed, if that option does match it.
func (s *stepper) takeMatched(o *machine.Outcome) {
	g, proposer, leaf := s.group, s.turns[s.current].option, s.turns[s.current].leaf
	if len(o.Args) < len(s.signature.Actions[g.action].Params) { // the model failed to make its values
		s.pass(o)
		return
	}
	s.env.Args, s.env.Results, s.env.Instances, s.answers = o.Args, o.Results, o.Instances, s.answers[:0]
	if len(proposer.takers) > 1 {
		s.checkOpen(o, proposer, leaf)
	}
	if !s.matches(proposer, o, leaf) {
		return
	}
	if o.Kind == machine.Refused && !s.mustRefuse(o, proposer, leaf) {
		if o.Violation == nil {
			return
		}
		o = &machine.Outcome{Call: o.Call, Kind: machine.Bounded, Violation: o.Violation}
	}
	if s.isRepeat(o) {
		return
	}
	if o.Kind != machine.Taken {
		s.pass(o)
		return
	}
	s.matching, s.key = s.matching[:0], binary.AppendUvarint(append(s.key[:0], s.shape.tag...), uint64(g.action))
	var needs traits
	for _, i := range s.candidates(o.Args) {
		if other := g.options[i]; other == proposer || s.matches(other, o, leaf) {
			s.matching, s.key, needs = append(s.matching, other), binary.AppendUvarint(s.key, uint64(i+1)), needs|other.next.traits
		}
	}
	if needs&binds != 0 {
		s.key = params.AppendKey(params.AppendKey(append(s.key, 0), o.Args), o.Results)
	}
	next := s.learned[string(s.key)]
	if next == nil {
		if next = s.learn(); needs&volatile == 0 {
			s.learned[string(s.key)] = next
		}
	}
	s.arrive(o, next, leaf)
}

func (s *stepper) isRepeat(o *machine.Outcome) bool {
	if len(s.turns) == 1 {
		return false
	}
	s.key = params.AppendKey(params.AppendKey(append(append(s.key[:0], byte(o.Kind)), o.Place...), o.Args), o.Results)
	first, seen := s.seen[string(s.key)]
	if !seen && s.current != len(s.turns)-1 {
		s.seen[string(s.key)] = s.current
	}
	return seen && first != s.current
}

// matches reports whether an option allows a call of the leaf, which may be nil.
func (s *stepper) matches(o *option, outcome *machine.Outcome, leaf *term) bool {
	tests := o.tests
	if outcome.Kind != machine.Taken {
		tests = o.argumentTests
	}
	s.reads, s.env.MetOpen, s.env.Excluded = o.reads, nil, nil
	allowed := !slices.ContainsFunc(tests, func(test *formula.Expr) bool { return !s.env.Holds(test) })
	if s.env.MetOpen != nil && leaf != nil {
		formula.Must(errOpen(&s.signature.Actions[o.action], s.plan.Place))
	}
	if open := s.env.Excluded; allowed && open != nil { // the step would be shown with `_`, as if any value would do
		name := strings.Join(open.Path(), ".")
		formula.Fail(open.Place, "give it values in the config, with `where "+name+" in {…}`, or run this behaviour beside the model",
			"this excludes some values of `%s`, but nothing says which others it has", name)
	}
	return allowed && !slices.ContainsFunc(o.takers, func(taker *term) bool {
		return taker != leaf && outcome.Kind == machine.Taken && len(s.consult(taker, outcome)) == 0
	})
}
