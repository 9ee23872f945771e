package evidence

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A search is a question as terms, with a variable for each thing that is not known.
type search struct {
	question
	payload       system.Payload
	state, action encode.Value      // of the action, only the payload
	at            *smt.Substitution // of those, for the system's own
	premise       *smt.Term         // all that is known before the step
	loose         []looseID         // those of the belief, and then the new ones
	idTerms       []*smt.Term       // by position in the trace's list

	// Once it has matched:
	after   encode.Value
	formula *smt.Term // the premise, and that some scenario leads to after
}

// An option is a way in which a scenario could match.
type option struct {
	scenario *system.Scenario
	guard    *smt.Term
	matches  *smt.Term // includes the guard
	after    []*smt.Term
}

func (m *matcher) newSearch(q question) *search {
	sys, tag := m.sys, strconv.Itoa(q.step)
	q.from = m.asFormula(q.from, q.step)
	s := &search{question: q, premise: smt.True}
	prior := encode.Fill(q.from.state, m.stateOf(q.from.leavesOr(system.Copy(sys.StateVars, tag))), sys.State)
	if s.loose = q.from.loose; q.real != nil {
		s.premise = s.nameIDs()
	}
	s.state = s.fill(q.asWritten().given, prior, sys.State)
	var when eval.Value
	s.payload, when = sys.PayloadOf(q.asWritten().when)
	t := s.payload.Type
	s.action = s.fill(when, encode.FromLeaves(system.Copy(s.payload.Vars, tag), t), t)
	s.at = s.payload.At(encode.Leaves(s.state, sys.State), encode.Leaves(s.action, t))
	if q.from.facts != nil || q.real != nil && q.from.state.Complete() {
		s.premise = smt.And(s.premise, cmp.Or(q.from.facts, smt.True), m.equal(s.state, prior))
	}
	return s
}

func (m *matcher) stateOf(leaves []*smt.Term) encode.Value {
	return encode.FromLeaves(leaves, m.sys.State)
}

func (m *matcher) equal(a, b encode.Value) *smt.Term { return encode.Equal(a, b, m.sys.State) }

func (m *matcher) check(formulas ...*smt.Term) smt.Result {
	return m.analysis.Solver.Check(formulas...)
}

// input returns the input that a model gives to the search.
func (m *matcher) input(s *search, model smt.Model) system.Input {
	return system.Input{State: encode.Decode(s.state, m.sys.State, model), Action: s.payload.Action(encode.Decode(s.action, s.payload.Type, model))}
}

// doubt returns a scenario that takes no part in matching only for being undecided, and that might apply.
func (m *matcher) doubt(q question) *system.Scenario {
	if len(m.doubtful.scenarios) > 0 {
		for sc := range m.doubtful.open(m.newSearch(q).at) {
			return sc
		}
	}
	return nil
}

// options returns those that constants alone do not rule out, in the order of the spec.
func (m *matcher) options(s *search) []option {
	var options []option
	written := s.asWritten()
	for sc, guard := range m.valid.open(s.at) {
		if sc.Unspecified || sc.Refused != s.refused || sc.Answer == nil && !written.output.IsMissing() {
			continue
		}
		effect := m.stateOf(s.at.All(sc.Effect))
		after := s.fill(written.then, effect, m.sys.State)
		matches := smt.And(guard, m.equal(effect, after))
		if t := m.sys.Output; !written.output.IsMissing() {
			output := sc.Answer.Under(s.at).Value
			matches = smt.And(matches, encode.Equal(output, s.fill(written.output, output, t), t))
		}
		options = append(options, option{sc, guard, matches, encode.Leaves(after, m.sys.State)})
	}
	slices.SortFunc(options, func(a, b option) int { return a.scenario.Index - b.scenario.Index })
	if s.inRun {
		return m.safeOptions(s, options)
	}
	return options
}

// safeOptions narrows the options to the steps that keep the invariants, and that no `bad` scenario matches.
func (m *matcher) safeOptions(s *search, options []option) []option {
	var safe []option
	for _, o := range options {
		conditions := []*smt.Term{o.matches}
		atEnd := m.sys.At(o.after, nil)
		for _, invariant := range m.invariants {
			conditions = append(conditions, s.at.Apply(invariant.Formula), atEnd.Apply(invariant.Formula))
		}
		for _, bad := range options {
			if bad.scenario.Bad {
				conditions = append(conditions, smt.Not(smt.And(bad.matches, m.equal(m.stateOf(bad.after), m.stateOf(o.after)))))
			}
		}
		o.matches = smt.And(conditions...)
		safe = append(safe, o)
	}
	return safe
}

// solve answers a question that leaves something out.
func (w *worker) solve(q question) verdict {
	if v, matched := w.followForks(q); matched {
		return v
	}
	if w.offline {
		return verdict{status: Unknown}
	}
	s := w.newSearch(q)
	v := verdict{status: Matched, search: s}
	var open []option
	for _, o := range w.options(s) {
		found := w.check(s.premise, o.matches)
		if found.Status == smt.Unsat {
			continue
		}
		if found.Status == smt.Unknown {
			return undecided("for `" + o.scenario.Name + "`, " + found.Reason)
		}
		forced := w.analysis.Solver.Refutes(s.premise, smt.Not(o.guard))
		example := move{Input: w.input(s, found.Model), after: encode.Decode(w.stateOf(o.after), w.sys.State, found.Model), pairs: w.pairsIn(s, found.Model, true)}
		var err error
		if example.output, err = o.scenario.Emit(example.Input); err != nil || !w.replays(q, example, o.scenario.Name) {
			return notReplayed()
		}
		if open = append(open, o); len(open) == 1 || forced && v.linked == nil {
			v.example = example
		}
		if forced {
			v.linked = append(v.linked, o.scenario.Name)
		} else {
			v.possible = append(v.possible, o.scenario.Name)
		}
	}
	if len(open) == 0 || q.inRun {
		switch left := w.unspecified(s); {
		case left.status == Unknown, left.status == Unspecified && len(open) == 0:
			return left
		case left.status == Unspecified:
			v.adrift = true
		}
	}
	switch {
	case len(open) == 0 && q.inRun:
		return w.unsafeOrUnmatched(q)
	case len(open) == 0:
		return w.unmatched(s)
	case q.inRun:
		w.merge(s, open)
	}
	return v
}

// unspecified looks for values on which only an `unspecified` scenario applies. Its verdict has no status if there are none.
func (w *worker) unspecified(s *search) verdict {
	if len(w.analysis.Steps) == len(w.analysis.Valid) {
		return verdict{}
	}
	var open, specified []*smt.Term
	for sc, guard := range w.valid.open(s.at) {
		if sc.Unspecified {
			open = append(open, guard)
		} else {
			specified = append(specified, guard)
		}
	}
	switch found := w.check(s.premise, smt.Or(open...), smt.Not(smt.Or(specified...))); found.Status {
	case smt.Unsat:
		return verdict{}
	case smt.Unknown:
		return undecided("for the `unspecified` scenarios, " + found.Reason)
	default:
		if v := w.replayInput(s, found.Model); v.status == Unspecified {
			return verdict{status: Unspecified, possible: v.linked}
		}
		return notReplayed()
	}
}

// coveredSomewhere reports whether a guard may hold on a whole action, in any state that fits. It first tries those in which one has.
func (w *worker) coveredSomewhere(o observation) bool {
	const maxCovering = 32
	for _, state := range w.covering {
		if firings, _ := w.fire(system.Input{State: state, Action: o.when}); len(firings) > 0 && fits(state, o.given, w.sys.State) {
			return true
		}
	}
	s := w.newSearch(question{observation: o, from: anyState})
	var guards []*smt.Term
	for _, guard := range w.valid.open(s.at) {
		guards = append(guards, guard)
	}
	found := w.check(smt.Or(guards...))
	if found.Status == smt.Sat {
		w.covering = slices.Insert(w.covering[:min(len(w.covering), maxCovering-1)], 0, w.input(s, found.Model).State)
	}
	return found.Status != smt.Unsat
}

// replayInput evaluates the trace on the input of a model, with its outcome as it was observed.
func (w *worker) replayInput(s *search, model smt.Model) verdict {
	return w.replay(s.question, move{Input: w.input(s, model), after: eval.Missing, pairs: w.pairsIn(s, model, false)})
}

// merge gives the search one state after, whichever option is taken. A leaf on which they differ becomes a variable;
// but a map becomes a choice between theirs, as lookups see through that and Z3 is slow on equations between maps.
func (m *matcher) merge(s *search, options []option) {
	leaves, tag := slices.Clone(options[0].after), strconv.Itoa(s.step)+" after"
	fresh, choice := system.Copy(m.sys.StateVars, tag), smt.Enum("option@"+tag, len(options))
	taken := func(k int) *smt.Term { return smt.Eq(choice, smt.Int(num.Int(int64(k)))) }
	for i, leaf := range leaves {
		switch {
		case !slices.ContainsFunc(options, func(o option) bool { return o.after[i].ID() != leaf.ID() }):
		case leaf.Sort().IsMap():
			for k, o := range options {
				leaves[i] = smt.Ite(taken(k), o.after[i], leaves[i])
			}
		default:
			leaves[i] = fresh[i]
		}
	}
	s.after = m.stateOf(leaves)
	var ways []*smt.Term
	for k, o := range options {
		after, chosen := slices.Clone(o.after), smt.True
		for i, leaf := range leaves {
			if leaf.Sort().IsMap() && leaf.ID() != after[i].ID() {
				after[i], chosen = leaf, taken(k)
			}
		}
		ways = append(ways, smt.And(o.matches, chosen, m.equal(s.after, m.stateOf(after))))
	}
	s.formula = smt.And(s.premise, smt.Or(ways...))
}

// unsafeOrUnmatched explains why no safe step fits: by a step that is not safe, if there is one.
func (w *worker) unsafeOrUnmatched(q question) verdict {
	anyStep := q
	anyStep.inRun = false
	v := w.solve(anyStep)
	if v.status != Matched {
		return v
	}
	if v = w.replay(q, v.example); v.status == Matched {
		return notReplayed()
	}
	return v
}

// unmatched explains why no scenario matches, whatever the values that were left out.
func (w *worker) unmatched(s *search) verdict {
	if w.check(s.premise).Status == smt.Unsat {
		return stateJump(nil)
	}
	for sc, guard := range w.valid.open(s.at) {
		if sc.Unspecified {
			continue
		}
		switch found := w.check(s.premise, guard); found.Status {
		case smt.Unknown:
			return undecided("for `" + sc.Name + "`, " + found.Reason)
		case smt.Sat:
			v := w.replayInput(s, found.Model)
			if v.status != Contradicted {
				return notReplayed()
			}
			return v
		}
	}
	fails := func(l system.Literal) bool { return w.check(s.premise, s.at.Apply(l.Formula())).Status == smt.Unsat }
	return uncovered(w.nearest(fails, func() *smt.Substitution { return s.at }))
}

// arriveAt returns a move that matches the search and ends in the state.
func (w *worker) arriveAt(s *search, state eval.Value) (move, bool) {
	found := w.check(s.formula, w.equal(s.after, encode.Const(state, w.sys.State)))
	if found.Status != smt.Sat {
		return move{}, false
	}
	v := w.replay(s.question, move{Input: w.input(s, found.Model), after: state, pairs: w.pairsIn(s, found.Model, true)})
	return v.example, v.status == Matched
}
