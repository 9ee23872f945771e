package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/lexeme"
)

const (
	negatedTransition = "a transition cannot be negated"
	bareExpression    = "an expression in a clause needs parentheses"
	clauseSizeHint    = "join some of them in one predicate or transition"
	negationHint      = "`not` belongs in `given` and `when`"
)

type scenarioParser struct {
	scanner
	*Scenario
	open  *brackets
	token token
	word  string // the token's text
}

// parseScenario reads the flags and clauses after a scenario's name. It stops at the first fault of syntax.
func parseScenario(f Form, inside diag.Span, open *brackets) *Scenario {
	p := scenarioParser{
		text: inside.Source.Text[:inside.End], pos: inside.Start,
		Scenario: &Scenario{Form: f, flagsEnd: inside.Start},
		open:     open,
	}
	p.advance()
	d := p.flags()
	for d == nil && p.token.kind != lexeme.End {
		d = p.nextClause()
	}
	switch {
	case p.garbled: // its first error explains the rest
	case p.token.kind == lexeme.Unclosed:
		p.garble(unclosedError(p.span()))
	case d != nil:
		p.garble(d)
	default:
		p.checkFlags()
	}
	return p.Scenario
}

// checkFlags points at the flag or the clause that another flag rules out.
func (p *scenarioParser) checkFlags() {
	word, message, hint := p.misfit(p.Name, p.Then != nil, p.Emits != nil)
	if word == "" {
		return
	}
	at := p.NameSpan
	if i := slices.Index(clauseWords[:], word); i >= 0 {
		at = at.Source.Span(p.keywords[i], p.keywords[i]+len(word))
	}
	p.Errors = append(p.Errors, at.Errorf("%s", message).Hintf("%s: remove the `%s`, or the flag", hint, word))
}

// misfit returns a flag or a clause that these flags rule out, and why.
func (f Flags) misfit(name string, hasThen, hasEmits bool) (word, message, reason string) {
	cannot := func(flag, word, reason string) (string, string, string) {
		verb := "be"
		if slices.Contains(clauseWords[:], word) {
			verb = "have " + strings.TrimSuffix(article(word), " "+word)
		}
		return word, fmt.Sprintf("scenario `%s` is `%s`, so it cannot %s `%s`", name, flag, verb, word), reason
	}
	const open = "it says nothing of what happens"
	others := f
	others.Unspecified, others.Otherwise = false, false
	switch {
	case f.Refused && hasThen:
		return cannot("refused", "then", "a refused action keeps the state")
	case f.Refused && f.Event:
		return cannot("refused", "event", "the system cannot refuse a step that it takes by itself")
	case !f.Unspecified:
	case hasThen:
		return cannot("unspecified", "then", open)
	case hasEmits:
		return cannot("unspecified", "emits", open)
	case others != Flags{}:
		return cannot("unspecified", others.Words()[0], open)
	}
	return "", "", ""
}

func (p *scenarioParser) advance() {
	p.token = p.nextCode()
	p.word = p.spell(p.token)
}

func (p *scenarioParser) span() diag.Span { return p.Extent.Source.Span(p.token.start, p.token.end) }

func (p *scenarioParser) flags() *diag.Diagnostic {
	if p.word != "(" {
		return nil
	}
	opener := p.span()
	for p.advance(); p.word != ")"; {
		i := slices.Index(flagWords[:], p.word)
		switch {
		case p.token.kind == lexeme.End || slices.Contains(clauseWords[:], p.word):
			return opener.Errorf("this `(` is not closed").Hintf("add `)` after the flags")
		case i < 0:
			return p.span().Errorf("unknown flag `%s`", p.word).
				Hintf("the flags are %s", strings.Join(flagWords[:], ", ")).Suggest(p.word, flagWords[:])
		}
		*p.flag(i) = true
		if p.advance(); p.word == "," {
			p.advance()
		} else if slices.Contains(flagWords[:], p.word) {
			return p.span().Errorf("expected `,` before `%s`", p.word).Hintf("flags are separated by commas")
		}
	}
	p.flagsEnd = p.token.end
	p.advance()
	return nil
}

func (p *scenarioParser) nextClause() *diag.Diagnostic {
	i := slices.Index(clauseWords[:], p.word)
	if i < 0 {
		return p.notAClause()
	}
	keyword := p.span()
	if p.keywords[i] != 0 {
		d := keyword.Errorf("scenario `%s` has a second `%s`", p.Name, p.word)
		if i == onClause {
			return d.Hintf("join the patterns with `|`")
		}
		return d.Hintf("put all the names in one `%s`, separated by commas", p.word)
	}
	if p.keywords[i] = p.token.start; i > thenClause {
		return p.phraseClause(i)
	}
	refs := make([]Ref, 0, 8)
	defer func() { *p.clause(i) = append([]Ref(nil), refs...) }()
	for more := true; more; more = p.word == "," {
		if p.advance(); p.endsList() {
			break // after a trailing comma, or an empty clause
		}
		ref, d := p.ref(i)
		if d != nil {
			return d
		}
		if refs = append(refs, ref); len(refs) > MaxClauseSize {
			return keyword.Errorf("this clause has more than %d parts", MaxClauseSize).Hintf(clauseSizeHint)
		}
	}
	if len(refs) == 0 {
		return keyword.Errorf("`%s` names nothing", keyword.Text()).Hintf("add a name, or leave the clause out")
	}
	return nil
}

// endsList reports whether the token is no name. `on` and `emits` are names too, if nothing follows that they could introduce.
func (p *scenarioParser) endsList() bool {
	if p.word != "on" && p.word != "emits" {
		return p.token.kind == lexeme.End || slices.Contains(clauseWords[:], p.word)
	}
	ahead := p.scanner
	next := ahead.spell(ahead.nextCode())
	return next != "" && next != "," && !slices.Contains(clauseWords[:], next)
}

func (p *scenarioParser) phraseClause(i int) *diag.Diagnostic {
	keyword, read, wanted := p.span(), p.readAnswer, "an expression of the type `output`"
	if i == onClause {
		read, wanted = p.readPattern, "a pattern, such as `Fill r`"
	}
	p.advance()
	span, fault := read()
	if fault == nil && span.Start == span.End {
		fault = keyword.Errorf("nothing follows `%s`", keyword.Text()).Hintf("add %s, or leave the clause out", wanted)
	}
	if fault == nil {
		*p.phrase(i) = &Phrase{span, oneLine(span.Text())}
	}
	return fault
}

func (p *scenarioParser) ref(clause int) (Ref, *diag.Diagnostic) {
	ref, before := Ref{start: p.token.start, Negated: p.word == "not"}, p.span()
	if ref.Negated {
		if clause == thenClause {
			return ref, before.Errorf(negatedTransition).Hintf(negationHint)
		}
		p.advance()
	}
	switch {
	case p.word == "(":
		span, fault := p.readExpression()
		ref.Name, ref.Span = oneLine(span.Text()), span
		return ref, fault
	case p.word == "{":
		return ref, p.span().Errorf(bareExpression).Hintf("%s", nameItHint(clause))
	case p.token.kind == lexeme.End:
		return ref, before.Errorf("`not` needs a predicate after it")
	case !IsName(p.word):
		return ref, p.span().Errorf("expected a name, but found `%s`", p.word).Hintf("%s", nameItHint(clause))
	}
	ref.Name, ref.Span = p.word, p.span()
	if p.advance(); p.token.kind == lexeme.Symbol && strings.ContainsAny(p.word, ".=<>") {
		return ref, ref.Span.Errorf(bareExpression).Hintf("%s", nameItHint(clause))
	}
	return ref, nil
}

func nameItHint(clause int) string {
	if clause == thenClause {
		return "put the whole expression in parentheses, or define `transition NAME: EXPRESSION`, and use its name here"
	}
	return "put the whole expression in parentheses, or define `" + [...]string{"state", "action"}[clause] + " predicate NAME: EXPRESSION`, and use its name here"
}

// notAClause explains a token that stands where a clause should start.
func (p *scenarioParser) notAClause() *diag.Diagnostic {
	at := p.span()
	_, isHeader := wholeHeader(p.text[at.Start:lineEnd(p.text, at.Start)])
	switch nearest := diag.Nearest(p.word, clauseWords[:]); {
	case isHeader:
		return at.Errorf("this header is indented, so it is part of scenario `%s`", p.Name).Hintf("a form's header starts at the start of its line")
	case p.word == ":":
		return at.Errorf("a scenario has no colon").Hintf("remove it")
	case p.word == "(":
		return at.Errorf("unexpected `(`").Hintf("flags go right after the scenario's name, a name in a clause takes no arguments, and a comma goes before an expression")
	case slices.Contains(flagWords[:], p.word):
		return at.Errorf("the flag `%s` needs parentheses", p.word).Hintf("write `scenario %s (%s)`", p.Name, p.word)
	case p.keywords == [len(clauseWords)]int{} || nearest != "" && isBlank(p.text[lineStart(p.text, at.Start):at.Start]):
		return at.Errorf("expected `on`, `given`, `when`, `then` or `emits`, but found `%s`", p.word).
			Hintf("a scenario's name is one word, and its clauses follow it").Suggest(p.word, clauseWords[:])
	}
	return at.Errorf("expected `,` or another clause, but found `%s`", p.word).Hintf("names are separated by commas, and a guard needs all of them to hold")
}
