package system

import (
	"slices"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/spec"
)

// A Scenario is a scenario with its names resolved.
type Scenario struct {
	*spec.Scenario
	Index int
	// Errors has the form's own, and one for each name that is undefined, misplaced or invalid.
	Errors  []*diag.Diagnostic
	Missing []Missing

	// The rest holds only if the scenario is well formed.
	Literals    []Literal // those of Given, On and When, and last, that of the flag `otherwise`
	Transitions []*Transition
	Guard       *smt.Term
	Effect      []*smt.Term // the leaves of the next state
	Answer      *Answer     // nil if it emits nothing
}

// An Answer computes what a scenario emits, from the state before the step and the action.
type Answer struct {
	Component
	Value encode.Value // a result of encode.Rewrite
}

// Under returns the answer with a substitution applied to its value.
func (a *Answer) Under(s *smt.Substitution) *Answer {
	return &Answer{a.Component, encode.Rewrite(a.Value, a.Func().Result, s.Apply)}
}

// Missing is a name that a scenario uses and nothing defines.
type Missing struct {
	Name string    `json:"name"`
	Kind spec.Kind `json:"kind"` // what its clause calls for
}

// A Literal is a predicate or its negation.
type Literal struct {
	Predicate *Predicate
	Negated   bool
}

// Formula returns the literal as a term.
func (l Literal) Formula() *smt.Term {
	if l.Negated {
		return smt.Not(l.Predicate.Formula)
	}
	return l.Predicate.Formula
}

// Not returns the opposite literal.
func (l Literal) Not() Literal { return Literal{l.Predicate, !l.Negated} }

// Holds evaluates the literal.
func (l Literal) Holds(in Input) (bool, error) {
	holds, err := l.Predicate.Holds(in)
	return err == nil && holds != l.Negated, err
}

// String returns the literal as any scenario can have it, whatever its pattern.
func (l Literal) String() string {
	if l.Predicate.covering != nil {
		return "otherwise"
	}
	return spec.Ref{Name: l.Predicate.Name, Negated: l.Negated}.String()
}

// Conjunction returns the formula that all the literals hold.
func Conjunction(literals []Literal) *smt.Term {
	formulas := make([]*smt.Term, len(literals))
	for i, l := range literals {
		formulas[i] = l.Formula()
	}
	return smt.And(formulas...)
}

// AllHold evaluates a conjunction of literals.
func AllHold(literals []Literal, in Input) (bool, error) {
	for _, l := range literals {
		if holds, err := l.Holds(in); !holds {
			return false, err
		}
	}
	return true, nil
}

// WellFormed reports whether the scenario has a guard and an effect.
func (sc *Scenario) WellFormed() bool { return sc.Guard != nil }

// Components returns all that a well-formed scenario computes.
func (sc *Scenario) Components() (all []*Component) {
	for _, l := range sc.Literals {
		all = append(all, &l.Predicate.Component)
	}
	for _, t := range sc.Transitions {
		all = append(all, &t.Component)
	}
	if sc.Answer != nil {
		all = append(all, &sc.Answer.Component)
	}
	return all
}

// Fingerprint names what a well-formed scenario computes: its guard, its effect and its output.
func (sc *Scenario) Fingerprint() smt.ID {
	terms := append(append(make([]*smt.Term, 0, 16), sc.Guard, smt.Bool(sc.Answer != nil)), sc.Effect...)
	if sc.Answer != nil {
		terms = encode.AppendTerms(terms, sc.Answer.Value)
	}
	return smt.Fingerprint(terms...)
}

// Stated returns the literals that the scenario's clauses state, without that of the flag `otherwise`.
func (sc *Scenario) Stated() []Literal {
	if sc.Otherwise {
		return sc.Literals[:len(sc.Literals)-1]
	}
	return sc.Literals
}

// Spell returns some of the scenario's literals as it has them.
func (sc *Scenario) Spell(literals []Literal) []string {
	var written []string
	for _, ref := range sc.Given {
		written = append(written, ref.String())
	}
	if sc.On != nil {
		written = append(written, "on "+sc.On.Code)
	}
	for _, ref := range sc.When {
		written = append(written, ref.String())
	}
	written = append(written, "otherwise")
	texts := make([]string, len(literals))
	for i, l := range literals {
		texts[i] = written[slices.Index(sc.Literals, l)]
	}
	return texts
}

// Allows evaluates the guard.
func (sc *Scenario) Allows(in Input) (bool, error) { return AllHold(sc.Literals, in) }

// Apply evaluates the effect.
func (sc *Scenario) Apply(in Input) (eval.Value, error) { return sc.apply(nil, in) }

func (sc *Scenario) apply(s *eval.Scratch, in Input) (next eval.Value, err error) {
	next = in.State
	for _, t := range sc.Transitions {
		if next, err = t.call(s, Input{next, in.Action}); err != nil {
			break
		}
	}
	return next, err
}

// Effect returns the leaves of the state after valid transitions, applied in order.
func (sys *System) Effect(transitions []*Transition) []*smt.Term {
	if len(transitions) == 0 {
		return sys.StateVars
	}
	effect := transitions[0].Next
	for _, t := range transitions[1:] {
		effect = sys.At(effect, nil).All(t.Next)
	}
	return effect
}

// Guards returns that of each scenario.
func Guards(scenarios []*Scenario) []*smt.Term {
	guards := make([]*smt.Term, len(scenarios))
	for i, sc := range scenarios {
		guards[i] = sc.Guard
	}
	return guards
}
