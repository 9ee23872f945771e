package analysis

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/change"
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

// newRegion words a gap as the clauses of a scenario that would cover just that gap.
func (a *Analysis) newRegion(gap cube, witness Witness) Region {
	r := Region{Witness: witness}
	pattern, rest := a.patternOf(gap)
	for _, l := range rest {
		switch p := l.Predicate; {
		case p.Kind == spec.KindStatePredicate:
			r.given = append(r.given, l.String())
		case p.Within != nil && p.Pattern == pattern:
			r.when = append(r.when, spec.Ref{Name: p.Code, Negated: l.Negated}.String())
		default:
			r.when = append(r.when, l.String())
		}
	}
	if r.on = pattern; pattern != "" {
		r.Constraints = []string{"on " + pattern}
	}
	r.Constraints = slices.Concat(r.Constraints, r.given, r.when)
	sum := sha256.Sum256([]byte(strings.Join(slices.Sorted(slices.Values(r.Constraints)), ",")))
	r.ID = "r" + hex.EncodeToString(sum[:5])
	return r
}

// Cover returns the addition of a scenario that has the region as its guard, and no effect.
func (r Region) Cover(name string) change.Change {
	add := change.Change{Kind: change.ScenarioAdd, ScenarioName: name}
	if r.on != "" {
		add.On = &r.on
	}
	if len(r.given) > 0 {
		add.Given = change.List(r.given...)
	}
	if len(r.when) > 0 {
		add.When = change.List(r.when...)
	}
	return add
}

// patternOf returns a pattern that all the gap's actions match, if it can find one, and what the gap says besides.
func (a *Analysis) patternOf(gap cube) (string, cube) {
	implied := func(given *smt.Term, l system.Literal) bool {
		return a.Solver.Refutes(given, l.Not().Formula())
	}
	take := func(pattern string, matches *smt.Term) (string, cube) {
		rest := slices.DeleteFunc(slices.Clone(gap), func(l system.Literal) bool { return l.Predicate.IsPattern() && implied(matches, l) })
		if slices.ContainsFunc(rest, func(l system.Literal) bool { return captures(pattern, l.Predicate) }) {
			return "", gap
		}
		return pattern, rest
	}
	whole := system.Conjunction(gap)
	for _, l := range gap {
		if p := l.Predicate; p.Within != nil && implied(whole, system.Literal{Predicate: p.Within}) {
			return take(p.Pattern, p.Within.Formula)
		}
	}
	patterns := slices.DeleteFunc(slices.Clone(gap), func(l system.Literal) bool { return !l.Predicate.IsPattern() })
	if len(patterns) == 0 {
		return "", gap
	}
	pattern, matches := Constructors(a.Solver, a.System, system.Conjunction(patterns))
	for _, l := range patterns {
		if !l.Negated && (pattern == "" || !implied(matches, l)) {
			return take(l.Predicate.Pattern, l.Formula())
		}
	}
	if pattern == "" {
		return "", gap
	}
	return take(pattern, matches)
}

// captures reports whether a pattern's variables would change the meaning of an expression that was not written under it.
func captures(pattern string, p *system.Predicate) bool {
	return p.Pattern != pattern && strings.HasPrefix(p.Name, "(") && spec.Mentions(p.Name, pattern)
}

// Constructors returns the pattern for the constructors that a formula on the action leaves possible,
// and that pattern's own formula. It is empty unless some constructor is ruled out.
func Constructors(solver *smt.Solver, sys *system.System, formula *smt.Term) (string, *smt.Term) {
	if sys.Action.Kind() != types.VariantKind || sys.Action.IsList() {
		return "", nil
	}
	var choices []string
	var tests []*smt.Term
	for _, tag := range sys.ActionTags(formula) {
		test, constructor := encode.HasTag(sys.A, tag), sys.Action.Members()[tag]
		if !formula.Bounds().Inhabited() && solver.Refutes(formula, test) {
			continue
		}
		if constructor.Type != nil {
			constructor.Name += " _"
		}
		choices, tests = append(choices, constructor.Name), append(tests, test)
	}
	if len(choices) == len(sys.Action.Members()) {
		return "", nil
	}
	return strings.Join(choices, " | "), smt.Or(tests...)
}
