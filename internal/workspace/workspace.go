// Package workspace holds Specloom's operations on a project. The command line and other fronts
// call them and show what they return: plain values, ready for JSON. Nothing here prints.
//
// Every operation reads the files afresh, since they are the truth. A change goes through
// parse, apply, analyse, diff and save, and nothing is written before the last of those.
// Errors that a user can act on are of type *diag.Diagnostic.
package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/history"
	"github.com/specloom/specloom/internal/report"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

// A Workspace is an open project. Between operations it keeps the solver and its answers, but no lock,
// so it can live long beside other processes. It and its reports are not safe for concurrent use.
type Workspace struct {
	root   *os.Root
	solver *smt.Solver
	cache  cacheFile
	kept   *keptCheck // until the solver serves another analysis

	changing bool // a change or a diff is being worked out

	mayStart bool // see OpenOrStart
}

// Open opens the project in dir or, if dir is empty, the nearest at or above the current folder.
func Open(dir string) (*Workspace, error) {
	var err error
	if dir == "" {
		dir, err = Locate(".")
	} else if !isProject(dir) {
		err = diag.Errorf("there is no project in %s", dir).Hintf("run `specloom init --project %s` to start one there", dir)
	}
	if err != nil {
		return nil, err
	}
	return openFolder(dir)
}

func openFolder(dir string) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, unreadable(dir, err)
	}
	return &Workspace{root: root, solver: smt.NewSolver()}, nil
}

// Dir returns the project's folder. The names of its files, in results and messages, start there.
func (w *Workspace) Dir() string { return w.root.Name() }

// Close ends the solver, and keeps what it has learnt.
func (w *Workspace) Close() {
	w.cache.save()
	w.solver.Close()
	_ = w.root.Close() // it was only a handle on a folder
}

// read reads and parses the project for an operation that does not use the history.
func (w *Workspace) read(ctx context.Context) (*snapshot, error) {
	return w.readWith(ctx, w.readOrBlank)
}

func (w *Workspace) readWith(ctx context.Context, readFiles func() (history.Files, error)) (*snapshot, error) {
	var files history.Files
	var err error
	interrupted, busy := history.Steady(ctx, w.root, func() { files, err = readFiles() })
	if err := cmp.Or(busy, err); err != nil {
		return nil, err
	}
	now, err := parseFiles(files)
	if err == nil && interrupted != nil {
		now.doubt = diag.Errorf("a change was interrupted, and may be in only some of the files: %v", interrupted).
			Hintf("look the files over; `specloom doctor` says how to mend the history")
	}
	return now, err
}

// Check analyses the project and matches its evidence. It uses the cache, and writes no history.
// The views take all they show from its report, which can be asked more until the workspace's next operation.
func (w *Workspace) Check(ctx context.Context, effort analysis.Effort) (*report.Report, error) {
	now, err := w.read(ctx)
	if err != nil {
		return nil, err
	}
	return w.check(now, effort)
}

func (w *Workspace) check(now *snapshot, effort analysis.Effort) (*report.Report, error) {
	defer w.cache.save()
	r, err := w.report(now, effort)
	if err != nil {
		return nil, err
	}
	for _, d := range []*diag.Diagnostic{now.doubt, w.strayEvidence()} {
		if d != nil {
			r.Warnings = append(r.Warnings, analysis.Warning{Diagnostic: d})
		}
	}
	return r, nil
}

func (w *Workspace) report(s *snapshot, effort analysis.Effort) (*report.Report, error) {
	w.kept = nil
	go s.set()
	a, err := analysis.Analyze(s.system(), w.solver, analysis.Options{Effort: effort, Cache: w.verdicts()})
	if err != nil {
		return nil, err
	}
	matches, err := w.match(s, a)
	if err != nil {
		return nil, err
	}
	return report.New(a, matches), nil
}

// CheckFile analyses one .spec or .iml file alone, from nothing. It reads no cache and writes nothing.
func CheckFile(name string, effort analysis.Effort) (*report.Report, error) {
	extension := strings.ToLower(filepath.Ext(name))
	if extension != specExtension && extension != imlExtension {
		return nil, diag.Errorf("%s is not a %s or %s file", name, specExtension, imlExtension).
			Hintf("to check a project, run `specloom check` in it, or name its folder with --project")
	}
	src, err := ReadSource(name)
	if err != nil {
		return nil, err
	}
	if src.Open, err = loneOpener(name); err != nil {
		return nil, err
	}
	var sys *system.System
	if extension == imlExtension {
		sys = system.CompileBase(src)
	} else {
		sys = system.Compile(spec.Parse(src))
	}
	solver := smt.NewSolver()
	defer solver.Close()
	a, err := analysis.Analyze(sys, solver, analysis.Options{Effort: effort})
	if err != nil {
		return nil, err
	}
	return report.ForFile(a), nil
}
