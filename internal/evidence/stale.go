package evidence

import (
	"index/suffixarray"
	"strings"

	"github.com/specloom/specloom/internal/diag"
)

// A StaleArtifact is a piece of a document or of code that is no longer in its file. Its links do not count.
type StaleArtifact struct {
	*Artifact
	Warning *diag.Diagnostic
}

// StaleIDs returns the ids of the stale artifacts.
func (r *Result) StaleIDs() map[string]bool {
	stale := map[string]bool{}
	for _, s := range r.Stale {
		stale[s.ID] = true
	}
	return stale
}

// FindStale looks for each artifact's text in its file, whatever the spacing and the line ends.
func FindStale(set *Set, readFile func(name string) (string, error)) (stale []StaleArtifact) {
	files := map[string]*quotedFile{}
	for _, a := range set.Artifacts {
		if a.FilePath == "" || readFile == nil {
			continue
		}
		file := files[a.FilePath]
		if file == nil {
			text, err := readFile(a.FilePath)
			file = &quotedFile{text: squeeze(text), err: err}
			files[a.FilePath] = file
		}
		const stem = "the %s `%s` is stale, so its links do not count: "
		switch {
		case file.err != nil:
			stale = append(stale, StaleArtifact{a, a.errorAtKey("file_path", stem+"%v", a.Kind, a.ID, file.err).
				Hintf("give its `file_path` from the project's folder, or leave that out if the file is kept elsewhere")})
		case !file.contains(squeeze(a.Text + a.SrcCode)):
			stale = append(stale, StaleArtifact{a, a.errorAtKey("file_path", stem+"its text is no longer in %s", a.Kind, a.ID, a.FilePath).
				Hintf("check that the spec still agrees with the file; then import the file again, or correct the artifact")})
		}
	}
	return stale
}

// maxScans is about how many searches through a text take as long as making its index.
const maxScans = 100

// A quotedFile is searched from its start for the first few quotes, and by an index for the rest.
type quotedFile struct {
	text  string
	err   error
	scans int
	index *suffixarray.Index
}

func (f *quotedFile) contains(quote string) bool {
	if f.scans < maxScans {
		f.scans++
		return strings.Contains(f.text, quote)
	}
	if f.index == nil {
		f.index = suffixarray.New([]byte(f.text))
	}
	return quote == "" || f.index.Lookup([]byte(quote), 1) != nil
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
