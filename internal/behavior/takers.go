package behavior

import (
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/behavior/params"
	"github.com/specloom/specloom/internal/machine"
)

// A step may have several takers: copies of the model, and graphs. Their order is that of their
// hashes, so nothing that the user sees may depend on it.

func isScript(leaf *term) bool { return !leaf.is(runsModel) }

// cast says which takers propose an option's calls. A graph has its calls ready. But a script,
// which is a graph with no model, knows no results and no refusals, so a model runs its calls.
func (o *option) cast() {
	var graphs, copies, scripts []*term
	for _, leaf := range o.takers {
		switch {
		case isScript(leaf):
			scripts = append(scripts, leaf)
		case leaf.part.graph != nil:
			graphs = append(graphs, leaf)
		default:
			copies = append(copies, leaf)
		}
	}
	switch {
	case graphs != nil:
		o.proposers = graphs
	case copies != nil && scripts != nil:
		o.proposers, o.script = copies, scripts[0]
	case o.takers != nil:
		o.proposers = o.takers
	default:
		o.proposers = []*term{nil}
	}
}

// callsOf returns a request for each different call that a script has.
func (s *stepper) callsOf(script *term, action int, values [][]machine.Scalar) (requests [][][]machine.Scalar) {
	seen := map[string]bool{}
	formula.Must(s.loaded(script, consulting).Try(action, values, func(o *machine.Outcome) {
		if slices.Contains(o.Args, formula.Open()) {
			formula.Must(errOpen(&s.signature.Actions[action], script.part.graph.place))
		}
		if key := string(params.AppendKey(nil, o.Args)); !seen[key] {
			seen[key], requests = true, append(requests, requestFor(o.Args))
		}
	}))
	return requests
}

// requestFor asks for the call with these arguments, and for any value of one that is open.
func requestFor(args []machine.Scalar) [][]machine.Scalar {
	request := make([][]machine.Scalar, len(args))
	for i := range request {
		if args[i] != formula.Open() {
			request[i] = args[i : i+1]
		}
	}
	return request
}

// checkOpen fails if a graph has proposed a step that leaves a value open, where another taker has a particular one.
func (s *stepper) checkOpen(proposed *machine.Outcome, o *option, leaf *term) {
	if !slices.Contains(proposed.Args, formula.Open()) && !slices.Contains(proposed.Results, formula.Open()) {
		return
	}
	for _, taker := range o.takers {
		if taker == leaf {
			continue
		}
		particular := false
		formula.Must(s.loaded(taker, consulting).Try(o.action, requestFor(proposed.Args), func(other *machine.Outcome) {
			particular = particular || other.Kind == machine.Taken && !covers(other, proposed)
		}))
		if particular {
			formula.Must(errOpen(&s.signature.Actions[o.action], leaf.part.graph.place))
		}
	}
}

// covers reports whether an outcome of a request for the proposed call is that step, with some results perhaps left open.
func covers(o, proposed *machine.Outcome) bool {
	return o.Kind == machine.Taken &&
		slices.EqualFunc(o.Args, proposed.Args, func(own, other machine.Scalar) bool { return own == other || other != formula.Open() }) &&
		slices.EqualFunc(o.Results, proposed.Results, func(own, other machine.Scalar) bool { return own == other || own == formula.Open() })
}

// mustRefuse reports whether a leaf's refusal binds the system: the call is in the slice, the
// copies of the model that take it together all refuse it, and no other option could take it.
func (s *stepper) mustRefuse(refusal *machine.Outcome, proposer *option, leaf *term) bool {
	has := func(taker *term, kind machine.OutcomeKind) (found bool) {
		s.repeat(taker, refusal, func(o *machine.Outcome) { found = found || o.Kind == kind })
		return found
	}
	blocks := func(taker *term) bool {
		if isScript(taker) {
			return !has(taker, machine.Taken)
		}
		return taker == leaf || has(taker, machine.Refused)
	}
	// A script must allow the call, and a model must not.
	if slices.ContainsFunc(proposer.takers, func(taker *term) bool { return blocks(taker) == isScript(taker) }) {
		return false
	}
	// A graph has only the refusals of its own slice.
	cannotTake := func(taker *term) bool {
		return blocks(taker) || taker.part.graph != nil && !has(taker, machine.Taken) && s.modelRefuses(taker, refusal)
	}
	return !slices.ContainsFunc(s.candidates(refusal.Args), func(i int) bool {
		o := s.group.options[i]
		return !slices.ContainsFunc(o.takers, cannotTake) && s.matches(o, refusal, leaf)
	})
}

// modelRefuses reports whether the model in a graph refuses a call. It is true if none runs there.
func (s *stepper) modelRefuses(leaf *term, refusal *machine.Outcome) (refuses bool) {
	state, found := s.modelState(leaf)
	if !found {
		return true
	}
	h := s.helperOf(s.model, consulting)
	h.leaf = nil
	h.Load(state)
	formula.Must(h.Try(refusal.Action, requestFor(refusal.Args), func(o *machine.Outcome) { refuses = refuses || o.Kind == machine.Refused }))
	return refuses
}
