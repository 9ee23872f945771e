package derive

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/specloom/specloom/internal/iml/syntax"
	"github.com/specloom/specloom/internal/spec"
)

const maxNameSize = 80

var (
	lexemes    = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\[\]|\b[sa]\.|[A-Za-z_][\w']*|\d+|[<>=+*/-]+\.?|&&|\|\|`)
	plainWords = regexp.MustCompile(`\w+`)
	humps      = regexp.MustCompile(`([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])`)
	readings   = map[string]string{
		"=": "is", "<>": "is_not", "<": "below", "<=": "at_most", ">": "above", ">=": "at_least",
		"+": "plus", "-": "minus", "*": "times", "/": "over", "&&": "and", "||": "or", "s": "state", "a": "action", "[]": "empty",
	}
)

// words reads IML aloud, as a name: `s.left <= 0` is left_at_most_0.
func words(text string) string {
	var all []string
	for _, lexeme := range lexemes.FindAllString(text, -1) {
		switch reading := readings[strings.TrimSuffix(lexeme, ".")]; {
		case lexeme == "s." || lexeme == "a.":
		case lexeme[0] == '"':
			all = append(all, cmp.Or(strings.Join(plainWords.FindAllString(strings.ToLower(lexeme), -1), "_"), "empty"))
		case reading != "":
			all = append(all, reading)
		case !strings.ContainsAny(lexeme, "<>=+*/-") && lexeme != "_":
			all = append(all, strings.ToLower(humps.ReplaceAllString(lexeme, "${1}${3}_${2}${4}")))
		}
	}
	return strings.Join(all, "_")
}

// gist returns what an expression says, without the matches that only name payloads.
func gist(e syntax.Expr) syntax.Expr {
	for {
		match, ok := opening(e)
		if !ok {
			return e
		}
		if _, isTest := match.Cases[0].Body.(*syntax.Literal); isTest {
			return e
		}
		e = match.Cases[0].Body
	}
}

func predicateName(condition string) string {
	e := gist(parse(condition))
	if test, ok := opening(e); ok {
		verb := " = "
		if source(test.Cases[0].Body) == "false" {
			verb = " <> "
		}
		return words(source(test.Subject) + verb + source(test.Cases[0].Pattern))
	}
	return words(source(e))
}

// transitionName says where a transition leads, or else which fields it sets.
func transitionName(next string) string {
	e := gist(parse(next))
	record, ok := e.(*syntax.Record)
	if !ok {
		return "to_" + words(source(e))
	}
	var fields []string
	for _, field := range record.Fields {
		if to, ok := field.Value.(*syntax.Construct); ok && to.Payload == nil && to.Constructor.Name != "None" {
			return "to_" + words(to.Constructor.Name)
		}
		fields = append(fields, field.Field.Name)
	}
	return "set_" + strings.Join(fields, "_")
}

// positive returns a condition without its outermost negation, and whether it had one.
func positive(condition string) (string, bool) {
	if call, ok := parse(condition).(*syntax.Apply); ok {
		switch operator, _ := call.Function.(*syntax.Name); {
		case operator == nil || operator.Modules != nil:
		case operator.Name == "not":
			return source(call.Args[0].Value), true
		case operator.Name == "<>":
			return condition[:operator.Span.Start] + "=" + condition[operator.Span.End:], true
		}
	}
	return condition, false
}

// names are those that are in use. Links know only names, so no two forms share one.
// Each has the last number that was put after it, or 1.
type names map[string]int

// take returns the first of the choices that is free, or else the last with a number.
func (n names) take(choices ...string) (name string) {
	for _, choice := range choices {
		if len(choice) > maxNameSize {
			choice = choice[:cmp.Or(max(0, strings.LastIndexByte(choice[:maxNameSize], '_')), maxNameSize)]
		}
		if name = choice; !spec.IsName(name) {
			name = "is_" + name
		}
		if n[name] == 0 {
			break
		}
	}
	for stem := name; n[name] > 0; name = fmt.Sprintf("%s_%d", stem, n[stem]) {
		n[stem]++
	}
	n[name] = 1
	return name
}
