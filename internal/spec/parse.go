package spec

import (
	"strings"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/syntax"
	"github.com/specloom/specloom/internal/lexeme"
)

// unnamed stands for the name of a form that has none.
const unnamed = "(unnamed)"

// maxUnclosed bounds the searches for the end of a base comment or string that fail, as each reads
// the whole rest of the file. The base is invalid from the first one on.
const maxUnclosed = 16

// maxForms is the most in a file.
const maxForms = 200_000

// MaxClauseSize is the most names or expressions in a clause.
const MaxClauseSize = 1000

// Parse reads a spec file. It never fails: faults are recorded on the forms that have them.
// A file that cannot be read at all has no forms, and its base has the Refusal.
func Parse(src *diag.Source) *Spec {
	if refusal := syntax.Refusal(src); refusal != nil {
		return refused(src, refusal)
	}
	p := parser{spec: &Spec{Source: src}, open: brackets{src: src}, text: src.Text, pos: src.Whole().Start}
	p.file()
	if len(p.spec.forms) > maxForms {
		return refused(src, p.spec.forms[maxForms].NameSpan.Errorf("this file has more than %d forms", maxForms).Hintf("split it into smaller models"))
	}
	p.spec.markDuplicates()
	p.spec.Base = diag.NewSource(src.Name, p.spec.withoutForms())
	p.spec.Base.Open = src.Open
	return p.spec
}

func refused(src *diag.Source, why *diag.Diagnostic) *Spec {
	return &Spec{Source: src, Base: &diag.Source{Name: src.Name, Refusal: why}}
}

// withoutForms returns the text with spaces in place of the forms, and cut off where nothing else follows.
func (s *Spec) withoutForms() string {
	text, forms := s.Source.Text, s.forms
	for len(forms) > 0 && isBlank(text[forms[len(forms)-1].Extent.End:]) {
		text, forms = text[:forms[len(forms)-1].Extent.Start], forms[:len(forms)-1]
	}
	if len(forms) == 0 {
		return text
	}
	base := []byte(text)
	for _, f := range forms {
		for i := f.Extent.Start; i < f.Extent.End; i++ {
			if base[i] != '\n' {
				base[i] = ' '
			}
		}
	}
	return string(base)
}

type parser struct {
	scanner
	spec *Spec

	open     brackets // of a form; kept here for its memory
	depth    int      // of brackets in the base
	lastCode string   // the base's latest token
}

func (p *parser) file() {
	top, unclosed := p.pos, 0
	startsLine := func(t token) bool { return t.start == top || p.text[t.start-1] == '\n' }
	var previous token
	for t := p.next(); t.kind != lexeme.End && unclosed < maxUnclosed && len(p.spec.forms) <= maxForms; previous, t = t, p.next() {
		if t.kind == lexeme.Word && startsLine(t) {
			line := p.text[t.start:lineEnd(p.text, t.start)]
			h, whole := wholeHeader(line)
			found := whole
			if !whole && p.betweenDefinitions() {
				h, found = nearHeader(line)
			}
			if found {
				description := token{start: t.start, end: t.start}
				if previous.kind == lexeme.Comment && startsLine(previous) && p.describes(previous, t.start) {
					description = previous
				}
				p.form(description, t.start, h, whole)
				continue
			}
		}
		switch text := p.spell(t); {
		case t.kind == lexeme.Comment:
			continue
		case t.kind == lexeme.Unclosed:
			unclosed++
		case text == "(" || text == "[" || text == "{":
			p.depth++
		case text == ")" || text == "]" || text == "}":
			p.depth = max(0, p.depth-1)
		case text == ";" && p.text[max(0, t.start-1):t.end] == ";;":
			p.lastCode = ""
			continue
		}
		p.lastCode = p.spell(t)
	}
}

// betweenDefinitions reports whether the base so far could be complete. If it could not,
// a line that starts with a word like `init` goes on with a record or an expression.
func (p *parser) betweenDefinitions() bool {
	switch p.lastCode {
	case "let", "rec", "and", "in", "if", "then", "else", "match", "with", "when", "fun", "function",
		"of", "type", "not", "mod", "begin", "verify", "instance", "eval":
		return false
	}
	isOperator := len(p.lastCode) == 1 && strings.ContainsAny(p.lastCode, "=<>|&+-*/^@:;,")
	return p.depth == 0 && !isOperator
}

// describes reports whether a comment is a (** description *) on the lines just above a header.
func (p *parser) describes(comment token, header int) bool {
	text := p.spell(comment)
	return len(text) > len("(**)") && text[2] == '*' && text[3] != '*' && lineEnd(p.text, comment.end) == header
}

// form reads the form whose header starts at the offset, and moves past it.
func (p *parser) form(description token, start int, h header, whole bool) {
	src := p.spec.Source
	f := Form{Kind: h.kind, NameSpan: src.Span(start+h.nameStart, start+h.nameEnd), header: start}
	if f.Name = f.NameSpan.Text(); f.Name == "" {
		f.Name = unnamed
	}
	if description.kind == lexeme.Comment {
		f.Description = tidyDescription(p.text[description.start+len("(**") : description.end-len("*)")])
	}
	if !whole {
		f.garble(headerError(&f, src.Span(start, start+len(strings.TrimSpace(p.text[start:start+h.end])))))
	}
	end := p.indentedEnd(start)
	inside := src.Span(start+h.end, end)
	for stray, found := p.stray(end, f.Kind); found; stray, found = p.stray(end, f.Kind) {
		if !f.garbled {
			f.garble(p.strayError(&f, stray))
		}
		end = p.indentedEnd(stray.start)
	}
	f.Extent = src.Span(description.start, end)
	p.pos, p.depth, p.lastCode, p.open.offsets = end, 0, "", p.open.offsets[:0]

	if f.Kind == KindScenario {
		s := parseScenario(f, inside, &p.open)
		p.spec.Scenarios, p.spec.forms = append(p.spec.Scenarios, s), append(p.spec.forms, &s.Form)
		return
	}
	c, list := parseComponent(f, inside, &p.open), p.spec.components(f.Kind)
	*list, p.spec.forms = append(*list, c), append(p.spec.forms, &c.Form)
}

// components returns the list that holds the components of a kind.
func (s *Spec) components(kind Kind) *[]*Component {
	switch kind {
	case KindInit:
		return &s.Inits
	case KindInvariant:
		return &s.Invariants
	case KindTransition:
		return &s.Transitions
	}
	return &s.Predicates
}

// indentedEnd returns the end of the last line that hangs from the line that holds pos.
func (p *parser) indentedEnd(pos int) int {
	end := lineEnd(p.text, pos)
	for next := end; next < len(p.text) && continuesForm(p.text[next:]); {
		start := next
		if next = lineEnd(p.text, start); !isBlank(p.text[start:next]) {
			end = next
		}
	}
	return end
}

// continuesForm reports whether a line is indented, empty, or starts with a closing bracket.
func continuesForm(line string) bool {
	return line == "" || lexeme.IsSpace(line[0]) || strings.IndexByte(")]}", line[0]) >= 0 ||
		strings.HasPrefix(line, "*)") || strings.HasPrefix(line, "|}")
}

// stray finds text after a form that cannot start a definition, and so was meant as part of the form.
// Left in the base, it would silently extend the definition that comes before the form.
func (p *parser) stray(end int, kind Kind) (token, bool) {
	s := scanner{text: p.text, pos: end}
	t := s.nextCode()
	switch text := s.spell(t); strings.ToLower(text) {
	case "", ";", "#":
		return t, false
	case "[":
		return t, !strings.HasPrefix(p.text[t.end:], "@@")
	case "given", "when", "then", "else", "in", "with", "if", "match", "not", "mod", "s", "a", "true", "false":
		return t, true
	case "and", "on", "emits":
		return t, kind == KindScenario
	default:
		return t, text != "(*" && !lexeme.IsLetter(text[0])
	}
}

func (p *parser) strayError(f *Form, t token) *diag.Diagnostic {
	span := p.spec.Source.Span(t.start, t.end)
	if t.start > lineStart(p.text, t.start) {
		return span.Errorf("an unindented comment cuts this line off from %s `%s`", f.Kind.namespace(), f.Name).
			Hintf("indent the comment: a form ends at the first line that is not indented")
	}
	return span.Errorf("this line is not indented, so it is not part of %s `%s`", f.Kind.namespace(), f.Name).
		Hintf("indent it: a form ends at the first line that is not indented")
}

// tidyDescription drops the layout of a description, and keeps its words and line breaks.
func tidyDescription(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, "\n")
}

// A formKey identifies a form in a spec that has no duplicates.
type formKey struct{ namespace, name string }

func (f *Form) key() formKey { return formKey{f.Kind.namespace(), f.Name} }

func (s *Spec) markDuplicates() {
	first, marked := make(map[formKey]*Form, len(s.forms)), map[*Form]bool{}
	mark := func(f, other *Form) {
		marked[f] = true
		f.Errors = append(f.Errors, f.NameSpan.Errorf("%s `%s` is also defined on line %d", f.Kind.namespace(), f.Name, other.NameSpan.Line()).
			Hintf("rename or remove one of them"))
	}
	for _, f := range s.forms {
		earlier := first[f.key()]
		if earlier == nil || f.Name == unnamed {
			first[f.key()] = f
			continue
		}
		if mark(f, earlier); !marked[earlier] {
			mark(earlier, f)
		}
	}
}
