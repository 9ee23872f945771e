package workspace

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/evidence"
	"github.com/specloom/specloom/internal/history"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

// A snapshot is a project's files at one moment, parsed.
type snapshot struct {
	files    history.Files
	spec     *spec.Spec
	evidence []evidence.File
	system   func() *system.System // the spec, compiled on first use
	set      func() *evidence.Set  // the evidence, parsed on first use
	doubt    *diag.Diagnostic      // why the files may not belong together
	// quoted has the text of files that its evidence quotes, if that is not what the project has now.
	quoted map[string]string
}

func newSnapshot(files history.Files, sp *spec.Spec) *snapshot {
	return &snapshot{files: files, spec: sp, system: sync.OnceValue(func() *system.System { return system.Compile(sp) })}
}

func parseFiles(files history.Files) (*snapshot, error) {
	name, err := specName(files)
	if err != nil {
		return nil, err
	}
	src, err := decodeText(name, files[name].Text())
	if err != nil {
		return nil, err
	}
	src.Open = instanceOpener(name, files)
	s := newSnapshot(files, spec.Parse(src))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) != evidence.Extension {
			continue
		}
		src, err := decodeText(name, files[name].Text())
		if err != nil {
			return nil, err
		}
		s.evidence = append(s.evidence, evidence.File{Name: name, Text: src.Text})
	}
	s.set = sync.OnceValue(func() *evidence.Set { return evidence.Parse(s.evidence) })
	return s, nil
}

// specHash names the spec, with the files that it imports.
func (s *snapshot) specHash() string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		if path.Ext(name) != evidence.Extension {
			_, _ = fmt.Fprintf(hash, "%q %x\n", name, sha256.Sum256(s.files[name].Data)) // a hash never fails
		}
	}
	return string(hash.Sum(nil))
}

// with returns the snapshot that has another spec and, unless set is nil, other evidence.
// It is s itself if no file differs.
func (s *snapshot) with(sp *spec.Spec, set *evidence.Set) *snapshot {
	next := newSnapshot(maps.Clone(s.files), sp)
	next.evidence, next.set = s.evidence, s.set
	put := func(name, text string) { next.files[name] = s.files[name].WithText(text) }
	put(sp.Source.Name, sp.Source.Text)
	if set != nil {
		next.evidence, next.set = set.Files, func() *evidence.Set { return set }
		for _, file := range set.Files {
			put(file.Name, file.Text)
		}
	}
	if maps.Equal(next.files, s.files) {
		return s
	}
	return next
}
