package workspace

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/evidence"
	"github.com/specloom/specloom/internal/history"
	"github.com/specloom/specloom/internal/report"
)

// A keptCheck is a report, and all that it was made from. A server is asked about the same files many times over.
type keptCheck struct {
	report *report.Report
	effort analysis.Effort
	files  history.Files
	stray  string            // the warning about a file that is not read
	quoted map[string]string // the text of each file that evidence quotes, or why it has none
}

// Recheck is Check, but gives its last report again if nothing that it rests on has changed. The report must not be modified.
func (w *Workspace) Recheck(ctx context.Context, effort analysis.Effort) (*report.Report, error) {
	now, err := w.read(ctx)
	if err != nil {
		return nil, err
	}
	// These are read before the check reads them, so an edit between the two shows as a difference next time.
	next := &keptCheck{effort: effort, files: now.files, stray: fmt.Sprint(w.strayEvidence()), quoted: map[string]string{}}
	if last := w.kept; last != nil {
		for _, a := range last.report.Evidence.Set.Artifacts {
			if _, known := next.quoted[a.FilePath]; a.FilePath != "" && !known {
				next.quoted[a.FilePath] = fmt.Sprint(w.readQuoted(a.FilePath))
			}
		}
		if now.doubt == nil && last.equal(next) && w.solver.Err() == nil && len(w.solver.Faults()) == 0 {
			return last.report, nil
		}
	}
	if next.report, err = w.check(now, effort); err == nil && now.doubt == nil && isSettled(next.report) {
		w.kept = next
	}
	return next.report, err
}

func (k *keptCheck) equal(other *keptCheck) bool {
	return k.effort == other.effort && k.stray == other.stray && maps.Equal(k.quoted, other.quoted) && k.isOf(other.files)
}

func (k *keptCheck) isOf(files history.Files) bool {
	return maps.EqualFunc(k.files, files, func(a, b *history.File) bool { return bytes.Equal(a.Data, b.Data) })
}

// evidenceOf parses the evidence, unless the kept check has.
func (w *Workspace) evidenceOf(now *snapshot) *evidence.Set {
	if w.kept != nil && w.kept.isOf(now.files) {
		return w.kept.report.Evidence.Set
	}
	return now.set()
}

// isSettled reports whether nothing is undecided. If something is, another process may decide it, or a new Z3.
func isSettled(r *report.Report) bool {
	return len(r.Undecided) == 0 && !slices.ContainsFunc(r.Findings(false), func(f report.Finding) bool { return f.Severity == report.Undecided })
}

// CheckSpec is Check for a question about the spec alone. It reads no evidence, and its report has none.
func (w *Workspace) CheckSpec(ctx context.Context, effort analysis.Effort) (*report.Report, error) {
	now, err := w.readWith(ctx, w.readSpecFiles)
	if err != nil {
		return nil, err
	}
	defer w.cache.save()
	w.kept = nil
	a, err := analysis.Analyze(now.system(), w.solver, analysis.Options{Effort: effort, Cache: w.verdicts()})
	if err != nil {
		return nil, err
	}
	if now.doubt != nil {
		a.Warnings = append(a.Warnings, analysis.Warning{Diagnostic: now.doubt})
	}
	return report.New(a, evidence.None(now.spec)), nil
}
