package derive

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/change"
	"github.com/specloom/specloom/internal/iml/decompose"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/syntax"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

// A writer turns regions into forms. What has the same terms gets one form.
type writer struct {
	*step
	solver *smt.Solver
	forms  []change.Change
	names  names

	// The regions' pieces of IML, compiled, by their text.
	conditions map[string]*system.Predicate
	updates    map[string]*system.Transition

	byFormula   map[smt.ID]predicate
	byVariables map[smt.ID][]predicate
	byExtent    map[smt.Extent][]predicate
	transitions map[smt.ID]string // names, by effect
}

type predicate struct {
	*system.Predicate
	name   string
	extent smt.Extent // for the actions that it was first written for
}

// write returns the additions of the predicates, transitions and scenarios for the regions.
func (st *step) write(regions []decompose.Region, solver *smt.Solver) ([]change.Change, error) {
	w := &writer{step: st, solver: solver, names: names{}, transitions: map[smt.ID]string{smt.Fingerprint(st.sys.StateVars...): ""}}
	w.byFormula, w.byVariables, w.byExtent = map[smt.ID]predicate{}, map[smt.ID][]predicate{}, map[smt.Extent][]predicate{}
	regions = st.byRefusal(regions)
	for i := range regions {
		regions[i].Constraints = fitClause(regions[i].Constraints)
	}
	if err := w.compilePieces(regions); err != nil {
		return nil, err
	}
	for _, region := range regions {
		w.addScenario(region)
	}
	return w.forms, nil
}

// byRefusal gives each region a value whose constructor says whether it refuses. A witness cannot tell: there may be
// none, and a result such as a call may refuse only sometimes. Such a region is split, and a half of it may be empty.
func (st *step) byRefusal(regions []decompose.Region) (split []decompose.Region) {
	if st.refusal < 0 {
		return regions
	}
	accepted, refused := eval.Constructor(1-st.refusal), eval.Constructor(st.refusal)
	values := map[string]eval.Value{"Some": accepted, "Ok": accepted, "None": refused, "Error": refused}
	for _, region := range regions {
		if written, ok := gist(parse(region.Result)).(*syntax.Construct); ok {
			region.Value = values[written.Constructor.Name]
			split = append(split, region)
			continue
		}
		test := fmt.Sprintf("match (%s) with %s -> true | _ -> false", region.Result, strings.Replace(st.state.pattern, "v", "_", 1))
		half := func(constraint string, value eval.Value) decompose.Region {
			return decompose.Region{Constraints: append(slices.Clip(region.Constraints), constraint), Result: region.Result, Value: value}
		}
		split = append(split, half(test, accepted), half("not ("+test+")", refused))
	}
	return split
}

// fitClause joins constraints in groups, if they are too many for a clause of a scenario.
func fitClause(constraints []string) (joined []string) {
	const groupSize = 100
	if len(constraints) <= spec.MaxClauseSize {
		return constraints
	}
	for group := range slices.Chunk(constraints, groupSize) {
		joined = append(joined, "("+strings.Join(group, ") && (")+")")
	}
	return joined
}

func (st *step) refuses(region decompose.Region) bool {
	return st.refusal >= 0 && region.Value.Tag() == st.refusal
}

func (w *writer) compilePieces(regions []decompose.Region) error {
	var pieces []change.Change
	seen := map[[2]string]bool{}
	add := func(piece change.Change) {
		if key := [2]string{piece.PredSrc, piece.TransSrc}; !seen[key] {
			pieces, seen[key] = append(pieces, piece), true
		}
	}
	for _, region := range regions {
		for _, constraint := range region.Constraints {
			condition, _ := positive(constraint)
			add(change.Change{Kind: change.PredicateAdd, PredType: change.ActionPredicate, PredName: fmt.Sprint("p", len(pieces)), PredSrc: condition})
		}
		if !w.refuses(region) {
			add(change.Change{Kind: change.TransitionAdd, TransName: fmt.Sprint("t", len(pieces)), TransSrc: w.nextState(region)})
		}
	}
	sys, err := w.with(pieces)
	if err != nil {
		return err
	}
	w.conditions, w.updates = map[string]*system.Predicate{}, map[string]*system.Transition{}
	for _, piece := range pieces {
		if piece.Kind == change.PredicateAdd {
			w.conditions[piece.PredSrc] = sys.Predicates[len(w.conditions)]
		} else {
			w.updates[piece.TransSrc] = sys.Transitions[len(w.updates)]
		}
	}
	return nil
}

func (w *writer) addScenario(region decompose.Region) {
	var literals []system.Literal
	for _, constraint := range region.Constraints {
		condition, negated := positive(constraint)
		literals = append(literals, system.Literal{Predicate: w.conditions[condition], Negated: negated})
	}
	if region.Witness == nil && w.solver.Check(system.Conjunction(literals)).Status == smt.Unsat {
		return
	}
	add := change.Change{Kind: change.ScenarioAdd}
	pattern, matches := analysis.Constructors(w.solver, w.sys, system.Conjunction(literals))
	if pattern == "" {
		matches = smt.True
	}
	var given, when []string
	last := ""
	for _, l := range literals {
		if w.solver.Check(matches, l.Not().Formula()).Status == smt.Unsat {
			continue
		}
		p, ref := w.refer(l, matches)
		if last = ref.String(); w.readsAction(p) {
			when = append(when, last)
		} else {
			given = append(given, last)
		}
	}
	add.Given, add.When = change.List(given...), change.List(when...)
	subject, outcome := words(strings.ReplaceAll(pattern, "|", "||")), "refused"
	if w.refuses(region) {
		add.Refused = new(true)
	} else if outcome = w.transition(w.nextState(region)); outcome != "" {
		add.Then = change.List(outcome)
	}
	if w.output != nil && (w.refusal < 0 || w.refuses(region)) {
		add.Emits = new(w.output.of(region.Result, w.anyOutput()))
		// The scenario's own pattern can name the payload.
		if match, ok := opening(parse(*add.Emits)); ok && source(match.Subject) == "a" && pattern != "" && !strings.Contains(pattern, "|") {
			pattern, add.Emits = source(match.Cases[0].Pattern), new(source(match.Cases[0].Body))
		}
	}
	add.On, add.ScenarioName = &pattern, w.scenarioName(subject, outcome, last)
	w.forms = append(w.forms, add)
}

// scenarioName says what a scenario does with which action and, if that does not tell it apart, the last thing that it tests.
func (w *writer) scenarioName(action, outcome, test string) string {
	name := strings.TrimPrefix(action+"_"+cmp.Or(outcome, "unchanged"), "_")
	switch {
	case test == "":
		return w.names.take(name)
	case outcome == "" || outcome == "refused":
		return w.names.take(name + "_if_" + words(test))
	}
	return w.names.take(name, name+"_if_"+words(test))
}

func (w *writer) readsAction(p *system.Predicate) bool { return spec.Mentions(p.Body.Text(), "a") }

// refer returns a named predicate that says what the literal does, for actions that match. It adds one if there is none.
func (w *writer) refer(l system.Literal, matches *smt.Term) (*system.Predicate, spec.Ref) {
	formula := l.Predicate.Formula
	if p, known := w.byFormula[formula.ID()]; known {
		return p.Predicate, spec.Ref{Name: p.name, Negated: l.Negated}
	}
	plain, vars := matches.Bounds().Simplifier().Apply(formula), smt.Fingerprint(formula.Vars()...)
	opposite := extentOf(smt.Not(plain))
	// Two tests of one term are opposite only if they turn at the same values.
	candidates := slices.DeleteFunc(latest(w.byVariables[vars]), func(p predicate) bool { return p.extent.Subject == opposite.Subject && p.extent != opposite })
	if opposite != (smt.Extent{}) {
		candidates = append(latest(w.byExtent[opposite]), candidates...)
	}
	for _, p := range candidates {
		if w.areOpposite(p.Formula, formula, matches) {
			return p.Predicate, spec.Ref{Name: p.name, Negated: !l.Negated}
		}
	}
	text := l.Predicate.Body.Text()
	add := change.Change{Kind: change.PredicateAdd, PredType: change.StatePredicate, PredName: w.names.take(predicateName(text)), PredSrc: text}
	if w.readsAction(l.Predicate) {
		add.PredType = change.ActionPredicate
	}
	p := predicate{l.Predicate, add.PredName, extentOf(plain)}
	w.forms, w.byFormula[formula.ID()], w.byVariables[vars] = append(w.forms, add), p, append(w.byVariables[vars], p)
	w.byExtent[p.extent] = append(w.byExtent[p.extent], p)
	return l.Predicate, spec.Ref{Name: add.PredName, Negated: l.Negated}
}

// latest returns a copy of the last few. Only the solver can tell opposites, and one that is missed costs just a spare predicate.
func latest(predicates []predicate) []predicate {
	const few = 6
	return slices.Clone(predicates[max(0, len(predicates)-few):])
}

// extentOf returns that of a formula which bounds just one term, and otherwise the zero value.
func extentOf(formula *smt.Term) (extent smt.Extent) {
	if extents := formula.Bounds().Extents(); len(extents) == 1 {
		return extents[0]
	}
	return extent
}

// areOpposite reports whether exactly one of two formulas holds, wherever the third does.
func (w *writer) areOpposite(x, y, within *smt.Term) bool {
	return w.solver.Refutes(within, x, y) && w.solver.Refutes(within, smt.Not(x), smt.Not(y))
}

// transition returns the name of the transition to a next state, or "" if that is the same state.
func (w *writer) transition(next string) string {
	effect := smt.Fingerprint(w.updates[next].Next...)
	name, known := w.transitions[effect]
	if !known {
		name = w.names.take(transitionName(next))
		w.transitions[effect], w.forms = name, append(w.forms, change.Change{Kind: change.TransitionAdd, TransName: name, TransSrc: next})
	}
	return name
}
