package evidence

import (
	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/smt"
)

// maxAnswers is how many of the solver's answers a stream keeps before it starts again with none.
const maxAnswers = 20_000

// A Stream matches traces as [Options.Match] does, but one at a time, and keeps nothing but what each run knows.
// Its traces get no assumed values.
type Stream struct{ inOrder *worker }

// NewStream takes over the analysis's solver, so that no value from a log reaches the project's cache.
func NewStream(a *analysis.Analysis) *Stream {
	m := newMatcher(a)
	m.streaming, a.Solver.Memo = true, smt.NewMemo()
	return &Stream{m.newWorker()}
}

// A Pending is a trace on its way through a stream.
type Pending struct {
	Trace
	observation observation
	waiting     bool
	finished    bool
}

// NewPreparer returns a function that does all that needs no order. Each goroutine needs its own.
func (s *Stream) NewPreparer() func(*Pending) {
	w := s.inOrder.newWorker()
	return func(p *Pending) { p.waiting = w.prepare(&p.Trace, &p.observation) }
}

// Settle gives a trace a status in place of preparing it. Its run loses its state.
func (p *Pending) Settle(status Status, d *Diagnosis) {
	p.Status, p.Diagnosis, p.waiting = status, d, false
}

// A Run is what a stream knows of one run. The zero Run has had no step.
type Run struct {
	run
	deferred int // its steps that an attempt has left for Finish
}

// NewAttempter returns a function that finishes a prepared step of a run, if it plainly matches and no earlier one is
// unfinished. Goroutines, each with its own, may do so for different runs at once, but not while Finish is called.
func (s *Stream) NewAttempter() func(*Pending, *Run) {
	w := s.inOrder.newWorker()
	w.offline = true
	return func(p *Pending, r *Run) {
		if p.finished = r.deferred == 0 && r.stepOn(w, p); !p.finished {
			r.deferred++
		}
	}
}

func (r *Run) stepOn(w *worker, p *Pending) (done bool) {
	if r.worker == nil {
		r.known = anyState
	}
	if r.worker = w; !p.waiting {
		return r.step(&p.Trace, nil)
	}
	return r.step(&p.Trace, &p.observation)
}

// Finish gives its verdict to a prepared trace that stands alone, and so has a nil run, or to a step that has been attempted.
// The steps of a run must come in order. It fails only if Z3 was needed, and could not be started.
func (s *Stream) Finish(p *Pending, r *Run) error {
	switch {
	case r == nil && p.waiting:
		s.inOrder.finish(&p.Trace, &p.observation, nil)
	case r != nil && !p.finished:
		r.stepOn(s.inOrder, p)
		r.deferred--
	default:
		return nil
	}
	solver := s.inOrder.analysis.Solver
	if solver.Memo.Len() > maxAnswers {
		solver.Memo = smt.NewMemo()
	}
	return solver.Err()
}
