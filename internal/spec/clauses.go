package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/change"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/lexeme"
)

// editScenario sets the flags and clauses that the change has, one name at a time, so comments stay.
func (f *draft) editScenario(c change.Change) error {
	flags := f.scenario.Flags
	for i, word := range flagWords {
		if value := *c.Flag(word); value != nil {
			*flags.flag(i) = *value
		}
	}
	var want [3][]Ref
	for i, value := range []change.Value{c.Given, c.When, c.Then} {
		var err error
		if want[i], err = f.editedClause(i, value); err != nil {
			return err
		}
	}
	phrases := map[int]string{}
	for i, text := range map[int]*string{onClause: c.On, emitsClause: c.Emits} {
		phrases[i] = strings.TrimSpace(*cmp.Or(text, (*f.scenario.phrase(i)).source(), new("")))
	}
	if word, message, reason := flags.misfit(f.Name, len(want[thenClause]) > 0, phrases[emitsClause] != ""); word != "" {
		return diag.Errorf("%s", message).Hintf("%s: give an empty or false `%s`, or set the flag to false", reason, word)
	}
	ok := f.setFlags(flags)
	for i, refs := range want {
		ok = ok && f.setClause(i, refs)
	}
	for _, i := range []int{onClause, emitsClause} {
		if ok && (!f.setPhrase(i, phrases[i]) || !sameCode(*cmp.Or((*f.scenario.phrase(i)).source(), new("")), phrases[i])) {
			return diag.Errorf("the text given would not stay inside the `%s` of scenario `%s`", clauseWords[i], f.key.name).
				Hintf("close its brackets, strings and comments, and give other clauses by their own keys")
		}
	}
	for i, refs := range want {
		ok = ok && f.scenario.Flags == flags && slices.EqualFunc(*f.scenario.clause(i), refs, sameRef)
	}
	if !ok {
		return diag.Errorf("scenario `%s` is laid out in a way that cannot be edited in place", f.key.name).
			Hintf("edit it in the file, or remove it and add it again")
	}
	return nil
}

func sameRef(a, b Ref) bool { return a.Name == b.Name && a.Negated == b.Negated }

// editedClause returns what a clause should hold after the change.
func (f *draft) editedClause(i int, value change.Value) ([]Ref, error) {
	edit, err := change.ParseClause(value)
	if err != nil {
		return nil, err
	}
	if len(edit.Add)+len(edit.Remove) > MaxClauseSize {
		return nil, diag.Errorf("`%s` is given more than %d parts", clauseWords[i], MaxClauseSize).Hintf(clauseSizeHint)
	}
	var refs []Ref
	if !edit.Replace {
		refs = slices.Clone(*f.scenario.clause(i))
	}
	for n, text := range slices.Concat(edit.Remove, edit.Add) {
		ref, err := parseRef(text, i)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(refs, func(r Ref) bool { return sameRef(r, ref) })
		switch removal := n < len(edit.Remove); {
		case removal && at < 0:
			return nil, diag.Errorf("the `%s` of scenario `%s` has no `%s`", clauseWords[i], f.Name, ref).
				Hintf("it has [%s]", strings.Join(spell(refs, Ref.String), ", ")).Suggest(ref.String(), spell(refs, Ref.String))
		case removal:
			refs = slices.Delete(refs, at, at+1)
		case at >= 0 && i != thenClause && !edit.Replace:
			return nil, diag.Errorf("the `%s` of scenario `%s` already has `%s`", clauseWords[i], f.Name, ref).Hintf("leave it out of the change")
		default:
			refs = append(refs, ref)
		}
	}
	return refs, nil
}

func parseRef(text string, clause int) (Ref, error) {
	src := diag.NewSource("", text)
	p := scenarioParser{text: text, Scenario: &Scenario{Extent: src.Whole()}, open: &brackets{src: src}}
	p.advance()
	ref, fault := p.ref(clause)
	switch {
	case fault != nil && (ref.Name != "" && ref.IsExpression() || fault.Message == negatedTransition):
		return ref, diag.Errorf("in `%s`: %s", text, fault.Message).Hintf("%s", fault.Hint)
	case fault != nil || p.token.kind != lexeme.End:
		return ref, diag.Errorf("`%s` takes names separated by commas, and `%s` is not one", clauseWords[clause], text).Hintf("%s", nameItHint(clause))
	}
	return ref, nil
}

func (f *draft) setFlags(flags Flags) bool {
	if flags == f.scenario.Flags {
		return true
	}
	text := ""
	if flags != (Flags{}) {
		text = " (" + strings.Join(flags.Words(), ", ") + ")"
	}
	old := f.text[f.NameSpan.End:f.scenario.flagsEnd]
	for t := range tokens(old) {
		if t.kind == lexeme.Comment {
			text += " " + old[t.start:t.end]
		}
	}
	return f.splice(f.NameSpan.End, f.scenario.flagsEnd, text)
}

// setClause keeps the references that are already in the wanted order, appends the rest, and drops the others.
func (f *draft) setClause(i int, want []Ref) bool {
	var unwanted []int
	for at, ref := range *f.scenario.clause(i) {
		if len(want) > 0 && sameRef(ref, want[0]) {
			want = want[1:]
		} else {
			unwanted = append(unwanted, at)
		}
	}
	ok := len(want) == 0 || f.appendRefs(i, indented(strings.Join(spell(want, Ref.source), ", "), f.eol))
	for _, at := range slices.Backward(unwanted) {
		ok = ok && f.removeRef(i, at)
	}
	return ok
}

func (f *draft) appendRefs(i int, text string) bool {
	if refs := *f.scenario.clause(i); refs != nil {
		end := refs[len(refs)-1].Span.End
		return f.splice(end, end, ", "+text)
	}
	return f.insertClause(i, text)
}

// insertClause adds a clause that the scenario lacks, before those that usually come after it.
func (f *draft) insertClause(i int, text string) bool {
	text = clauseWords[i] + " " + text
	indent, insertAt := indentation, len(f.text)
	for _, j := range []int{emitsClause, thenClause, whenClause, givenClause, onClause} {
		keyword, later := f.scenario.keywords[j], i == onClause || j > i && j != onClause
		start := lineStart(f.text, keyword)
		switch {
		case keyword == 0:
		case isBlank(f.text[start:keyword]):
			if indent = f.text[start:keyword]; later {
				insertAt = start
			}
		case later:
			return f.splice(keyword, keyword, text+" ")
		}
	}
	return f.splice(insertAt, insertAt, indent+text+f.eol)
}

// removeRef removes a reference with its comma, or with its keyword if it is the only one.
func (f *draft) removeRef(i, at int) bool {
	refs := *f.scenario.clause(i)
	s := scanner{text: f.text, pos: refs[at].start}
	doomed := []token{{start: refs[at].Span.Start, end: refs[at].Span.End}}
	if refs[at].Negated {
		doomed = slices.Insert(doomed, 0, s.nextCode())
	}
	s.pos = refs[at].Span.End
	switch after := s.nextCode(); {
	case s.spell(after) == ",":
		doomed = append(doomed, after)
	case at > 0:
		s.pos = refs[at-1].Span.End
		doomed = slices.Insert(doomed, 0, s.nextCode())
	}
	if len(refs) == 1 {
		s.pos = f.scenario.keywords[i]
		doomed = slices.Insert(doomed, 0, s.nextCode())
	}
	text := f.text
	for _, t := range slices.Backward(doomed) {
		text = withoutToken(text, t)
	}
	return f.splice(0, len(f.text), text)
}

// withoutToken removes a token and the space that set it apart, and its line if nothing else is on it.
func withoutToken(text string, t token) string {
	start, end := lineStart(text, t.start), lineEnd(text, t.end)
	before, after := text[start:t.start], text[t.end:end]
	switch {
	case isBlank(before) && isBlank(after):
		return text[:start] + text[end:]
	case isBlank(after):
		before = strings.TrimRight(before, " \t")
	case lexeme.IsSpace(before[len(before)-1]):
		after = strings.TrimLeft(after, " \t")
	}
	return text[:start] + before + after + text[end:]
}
