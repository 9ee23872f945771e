package workspace

import (
	"context"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/evidence"
)

// Found is the result of a search.
type Found struct {
	Matches []Match `json:"matches"`
}

// A Match is a line of the spec, or an artifact or link, that holds the text sought.
type Match struct {
	Kind string `json:"kind"` // of the form or artifact, or "base" or "link"
	Name string `json:"name"` // the form's name or the artifact's id; empty for the base
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"` // the line that holds it
}

// Find searches the spec and the evidence for text, in any case.
func (w *Workspace) Find(ctx context.Context, text string) (*Found, error) {
	if strings.TrimSpace(text) == "" {
		return nil, diag.Errorf("there is no text to find").Hintf("give a name, or any part of a description, an expression or an artifact")
	}
	now, err := w.read(ctx)
	if err != nil {
		return nil, err
	}
	text = strings.ToLower(text)
	holds := func(line string) bool { return strings.Contains(strings.ToLower(line), text) }
	found := &Found{Matches: []Match{}}

	src, forms := now.spec.Source, now.spec.Forms()
	offset, number := src.Whole().Start, 1
	for line := range strings.Lines(src.Whole().Text()) {
		for len(forms) > 0 && forms[0].Extent.End <= offset {
			forms = forms[1:]
		}
		match := Match{Kind: "base", File: src.Name, Line: number, Text: strings.TrimSpace(line)}
		if len(forms) > 0 && forms[0].Extent.Start <= offset {
			match.Kind, match.Name = string(forms[0].Kind), forms[0].Name
		}
		if holds(line) {
			found.Matches = append(found.Matches, match)
		}
		offset, number = offset+len(line), number+1
	}

	search := func(kind, name string, place evidence.Place, fields ...string) {
		if i := slices.IndexFunc(fields, holds); i >= 0 {
			lines := strings.Split(fields[i], "\n")
			line := lines[max(0, slices.IndexFunc(lines, holds))]
			found.Matches = append(found.Matches, Match{kind, name, place.File, place.Line, strings.TrimSpace(line)})
		}
	}
	set := w.evidenceOf(now)
	for _, a := range set.Artifacts {
		search(string(a.Kind), a.ID, a.Place, a.Name, a.Text, a.SrcCode, a.Contents, a.Meta, a.Filename, a.FilePath,
			a.Language, string(a.Given), string(a.When), string(a.Then), string(a.Output), a.Run, a.ID)
	}
	for _, link := range set.Links {
		search("link", link.ArtID, link.Place, link.ArtID+" -> "+link.CompName)
	}
	for _, fault := range set.Errors {
		search("faulty line", "", evidence.Place{File: fault.File, Line: fault.Line}, fault.SourceLine)
	}
	return found, nil
}
