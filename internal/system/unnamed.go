package system

import (
	"cmp"
	"maps"
	"slices"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/spec"
)

// An expression is the code of an unnamed component, with the pattern whose variables it may use.
type expression struct {
	kind          spec.Kind
	code, pattern string
}

// seenBy returns the scenario's pattern, if the code may use its variables.
func (sc *Scenario) seenBy(code string) *spec.Phrase {
	if sc.On == nil || !spec.Mentions(code, sc.On.Code) {
		return nil
	}
	return sc.On
}

func newExpression(kind spec.Kind, code string, on *spec.Phrase) expression {
	if on == nil {
		return expression{kind, code, ""}
	}
	return expression{kind, code, on.Code}
}

// form returns a component for the expression. Its name means the same in any scenario.
func (e expression) form(body diag.Span) *spec.Component {
	name := e.code
	if e.pattern != "" {
		name = "(match a with " + e.pattern + " -> " + e.code + " | _ -> false)"
	}
	return &spec.Component{Kind: e.kind, Name: name, NameSpan: body, Body: body}
}

// condition returns the unnamed predicate for some code, and gives its errors to the scenario.
func (s scope) condition(sc *Scenario, kind spec.Kind, code string, body diag.Span, on *spec.Phrase) *Predicate {
	e := newExpression(kind, code, on)
	p := s.unnamedPredicates[e]
	if p == nil {
		if p = s.sys.compilePredicate(0, e.form(body), on); p.Valid() {
			s.unnamedPredicates[e], p.Pattern = p, e.pattern
		}
		sc.Errors = append(sc.Errors, p.Errors...)
	}
	return p
}

var always = diag.NewSource("", "true").Whole()

// pattern returns the predicate that the action matches the scenario's pattern, or nil if it has none.
func (s scope) pattern(sc *Scenario) *Predicate {
	if sc.On == nil {
		return nil
	}
	return s.condition(sc, spec.KindActionPredicate, always.Text(), always, sc.On)
}

func (s scope) useCondition(sc *Scenario, ref spec.Ref, kind spec.Kind, pattern *Predicate) {
	var p *Predicate
	switch on := sc.seenBy(ref.Name); {
	case on == nil:
		p = s.condition(sc, kind, ref.Name, ref.Span, nil)
	case !pattern.Valid(): // which has been reported
		return
	case sc.Initial && kind == spec.KindStatePredicate:
		sc.fault(ref.Span.Errorf("this reads the action, but the `given` of an `initial` scenario says which states are initial").
			Hintf("move it to `when`"))
		return
	default:
		p = s.condition(sc, spec.KindActionPredicate, ref.Name, ref.Span, on)
		p.Within, p.Code = pattern, ref.Name
	}
	sc.Literals = append(sc.Literals, Literal{p, ref.Negated})
}

func (s scope) useUpdate(sc *Scenario, ref spec.Ref, pattern *Predicate) {
	on := sc.seenBy(ref.Name)
	if on != nil && !pattern.Valid() {
		return
	}
	e := newExpression(spec.KindTransition, ref.Name, on)
	t := s.unnamedTransitions[e]
	if t == nil {
		if t = s.sys.compileTransition(e.form(ref.Span), on); t.Valid() {
			s.unnamedTransitions[e] = t
			simplify := whereMatched(on, pattern)
			for i, leaf := range t.Next {
				t.Next[i] = simplify(leaf)
			}
		}
		sc.Errors = append(sc.Errors, t.Errors...)
	}
	sc.Transitions = append(sc.Transitions, t)
}

// whereMatched drops what code that sees a pattern gives on other actions, which would hide its constants and its lists.
func whereMatched(on *spec.Phrase, pattern *Predicate) func(*smt.Term) *smt.Term {
	if on == nil {
		return func(leaf *smt.Term) *smt.Term { return leaf }
	}
	return pattern.Formula.Bounds().Simplifier().Apply
}

func (s scope) useAnswer(sc *Scenario, pattern *Predicate) {
	switch on := sc.seenBy(sc.Emits.Code); {
	case !s.sys.HasInputs() || on != nil && !pattern.Valid():
	case s.sys.Output == nil:
		sc.fault(sc.Emits.Span.Errorf("`emits` needs the type `output`, which the base does not define").
			Hintf("add it, for example `type output = Done | Denied`"))
	default:
		c, value := s.sys.compile(newExpression(spec.KindTransition, sc.Emits.Code, on).form(sc.Emits.Span), on, s.sys.Output)
		if sc.Errors = append(sc.Errors, c.Errors...); c.Valid() {
			sc.Answer = &Answer{c, encode.Rewrite(value, s.sys.Output, whereMatched(on, pattern))}
		}
	}
}

// mergeUnnamed makes one predicate of the expressions that have the same formula, and returns those
// that are left. The plainest stands for the rest, whatever the order of the spec.
func (s scope) mergeUnnamed() (kept []*Predicate) {
	rank := func(p *Predicate) int {
		return slices.Index([]bool{p.Kind == spec.KindStatePredicate, p.IsPattern(), p.Within == nil, true}, true)
	}
	byFormula := map[smt.ID]*Predicate{}
	for _, p := range slices.SortedFunc(maps.Values(s.unnamedPredicates), func(p, q *Predicate) int {
		return cmp.Or(rank(p)-rank(q), len(p.Name)-len(q.Name), cmp.Compare(p.Name, q.Name))
	}) {
		if first := byFormula[p.Formula.ID()]; first == nil {
			byFormula[p.Formula.ID()], kept = p, append(kept, p)
		} else {
			first.Hazards = append(first.Hazards, p.Hazards...)
			first.Recursions = append(first.Recursions, p.Recursions...)
		}
	}
	for _, p := range kept {
		if p.Within != nil {
			p.Within = byFormula[p.Within.Formula.ID()]
		}
	}
	for _, sc := range s.sys.Scenarios {
		for i, l := range sc.Literals {
			if l.Predicate.Valid() && s.predicates[l.Predicate.Name] != l.Predicate {
				sc.Literals[i].Predicate = byFormula[l.Predicate.Formula.ID()]
			}
		}
	}
	return kept
}

// settleOtherwise gives each `otherwise` scenario one more literal: that no scenario without the flag applies.
func (sys *System) settleOtherwise() {
	var lasts, others []*Scenario
	var guards []*smt.Term
	for _, sc := range sys.Scenarios {
		switch {
		case !sc.WellFormed():
		case sc.Otherwise:
			lasts = append(lasts, sc)
		default:
			others, guards = append(others, sc), append(guards, sc.Guard)
		}
	}
	if lasts == nil {
		return
	}
	covered := &Predicate{Formula: smt.Or(guards...), covering: sys.NewTable(others, nil)}
	covered.Component.Component = &spec.Component{Kind: spec.KindActionPredicate}
	for _, sc := range others {
		for _, l := range sc.Literals {
			covered.Recursions = append(covered.Recursions, l.Predicate.Recursions...)
		}
	}
	sys.Conditions = append(sys.Conditions, covered)
	for _, sc := range lasts {
		sc.Literals = append(sc.Literals, Literal{covered, true})
		sc.Guard = Conjunction(sc.Literals)
	}
}
