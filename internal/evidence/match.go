package evidence

import (
	"slices"
	"sync"

	"github.com/bits-and-blooms/bitset"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/ids"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/system"
)

// Options let matching reach beyond the evidence's own files.
type Options struct {
	// ReadFile reads a file that an artifact quotes. Without it, none is stale.
	ReadFile func(name string) (string, error)
	// Memo has the verdicts of an earlier matching, and gets those of this one.
	Memo *Memo
	// WithoutAssumed lets partial traces lack Assumed, so that their verdicts too can come from the memo.
	WithoutAssumed bool
}

// Match matches every trace against the analysed spec, and follows the links. It uses the
// analysis's solver, and fails only if a question needed Z3, and Z3 could not be started.
func (o Options) Match(set *Set, a *analysis.Analysis) (*Result, error) {
	r := &Result{Set: set, Traces: make([]Trace, len(set.traces)), Stale: FindStale(set, o.ReadFile)}
	for i, artifact := range set.traces {
		r.Traces[i].Artifact = artifact
	}
	switch {
	case len(r.Traces) == 0:
	case o.Memo == nil:
		matchRest(a, r.Traces)
	default:
		o.Memo.follow(a)
		o.Memo.recall(set.groups, r.Traces, o.WithoutAssumed)
		matchRest(a, r.Traces)
		o.Memo.remember(set.groups, r.Traces)
	}
	if err := a.Solver.Err(); err != nil {
		return nil, err
	}
	r.account(a.System.Spec)
	return r, nil
}

// matchRest matches the traces that have no verdict yet.
func matchRest(a *analysis.Analysis, traces []Trace) {
	var rest []*Trace
	for i := range traces {
		if traces[i].Status == "" {
			rest = append(rest, &traces[i])
		}
	}
	if len(rest) > 0 {
		newMatcher(a).matchAll(rest)
	}
}

// None returns the result for a spec that has no evidence.
func None(sp *spec.Spec) *Result {
	r := &Result{Set: Parse(nil)}
	r.account(sp)
	return r
}

// A matcher is what matching needs to know about a spec. Goroutines share it, but only one may use the solver.
type matcher struct {
	analysis   *analysis.Analysis
	sys        *system.System
	table      *system.Table
	names      []string            // of the scenarios, by index
	invariants []*system.Predicate // the valid ones
	valid      guardIndex
	doubtful   guardIndex                   // those whose status is unknown
	places     map[*types.Type]*machine.IDs // of the state, the action and the output
	unordered  map[*types.Type]bool         // whether it has ids in a set or a map
	hasIDs     bool
	initial    func() belief
	preferred  func() *stretch // the steps, by preference
	streaming  bool            // nothing is kept of a trace once it has its verdict
}

// A worker is a matcher with one goroutine's scratch space.
type worker struct {
	*matcher
	offline  bool // it may not use the solver
	allowed  bitset.BitSet
	firings  []firing
	covering []eval.Value // states in which some guard has held
	json     []byte
	scratch  *eval.Scratch // if set, values are read and computed in it
	spare    *eval.Scratch // one that holds no value
	texts    map[typedText]readText
	nearness
}

func newMatcher(a *analysis.Analysis) *matcher {
	m := &matcher{analysis: a, sys: a.System, table: a.System.NewTable(a.Valid, nil)}
	m.initial = sync.OnceValue(m.initialBelief)
	m.preferred = sync.OnceValue(func() *stretch { return newStretch(byPreference(a.Steps)) })
	m.places, m.unordered = map[*types.Type]*machine.IDs{}, map[*types.Type]bool{}
	for _, t := range []*types.Type{m.sys.State, m.sys.Action, m.sys.Output} {
		m.places[t] = system.IDsOf(t)
		m.unordered[t] = hasUnordered(m.places[t], map[*machine.IDs]bool{})
		m.hasIDs = m.hasIDs || m.places[t] != nil
	}
	var doubtful []*system.Scenario
	for i, sc := range a.System.Scenarios {
		m.names = append(m.names, sc.Name)
		if a.Scenarios[i].Status == analysis.StatusUnknown {
			doubtful = append(doubtful, sc)
		}
	}
	m.valid, m.doubtful = newGuardIndex(a.Valid), newGuardIndex(doubtful)
	m.invariants = slices.DeleteFunc(slices.Clone(a.System.Invariants), func(p *system.Predicate) bool { return !p.Valid() })
	return m
}

func (m *matcher) newWorker() *worker { return &worker{matcher: m, texts: map[typedText]readText{}} }

// matchAll first does, on all cores, what needs neither the solver nor an order.
func (m *matcher) matchAll(traces []*Trace) {
	waiting := make([]*observation, len(traces))
	inParallel(len(traces), func() func(int) {
		w := m.newWorker()
		return func(i int) {
			var o observation
			if w.prepare(traces[i], &o) {
				waiting[i] = new(o)
			}
		}
	})
	w := m.newWorker()
	runs := map[string]*run{}
	var inOrder []*run
	for i, t := range traces {
		if t.Run != "" && runs[t.Run] == nil {
			runs[t.Run] = w.newRun()
			inOrder = append(inOrder, runs[t.Run])
		}
		if w.finish(t, waiting[i], runs[t.Run]); t.Final {
			delete(runs, t.Run)
		}
	}
	for _, r := range inOrder {
		r.settle()
	}
}

// prepare reads a trace's values into o, and matches it if that needs neither the solver nor its run.
// It reports whether o is still to be matched.
func (w *worker) prepare(t *Trace, o *observation) (waiting bool) {
	if t.Run == "" {
		if w.scratch, w.spare = w.spare, nil; w.scratch == nil {
			w.scratch = new(eval.Scratch)
		}
	}
	if *o, waiting = w.observe(t); waiting && t.Run == "" && o.given.Complete() && o.when.Complete() && !o.real.needsSolver(ids.Pairing{}) {
		w.record(t, w.alone(*o))
		waiting = false
	}
	if w.scratch != nil && !waiting && t.Status == Matched && t.Assumed == nil { // so nothing has kept its values
		w.scratch.Release(eval.Mark{})
		w.spare = w.scratch
	}
	w.scratch = nil
	return waiting
}

// finish does what prepare left. Its observation is nil if none is waiting, and its run if it has none.
func (w *worker) finish(t *Trace, o *observation, r *run) {
	if r != nil {
		r.step(t, o)
	} else if o != nil {
		w.record(t, w.alone(*o))
	}
}

func (w *worker) newRun() *run { return &run{worker: w, known: anyState} }

// A question asks whether a step can be taken from what is known of the state.
type question struct {
	observation
	from belief
	// step tells the variables of one step of a run from those of the others.
	step int
	// inRun asks also that the step be safe, and for what is known after it.
	inRun bool
}

// A move is a step with every value filled in.
type move struct {
	system.Input
	after  eval.Value // Missing if the step is contradicted
	output eval.Value // Missing then too, or if there is none
	pairs  ids.Pairing
}

// A verdict answers a question.
type verdict struct {
	status           Status
	linked, possible []string
	example          move
	diagnosis        *Diagnosis
	search           *search      // if the solver found the example
	ends             []eval.Value // all the states that it can lead to, if they were listed
	// adrift says that a step of a run may also have been an `unspecified` one, which can end anywhere.
	adrift bool
}

func (w *worker) alone(o observation) verdict {
	return w.judge(question{observation: o, from: anyState})
}

func (w *worker) judge(q question) verdict {
	if q.real != nil {
		if q.from.state.Complete() {
			var clash *ids.Clash
			if q.from.pairs, clash = w.learn(q.from.pairs, q.real, q.from.state, q.real.given, w.sys.State); clash != nil {
				return contradiction(StateJump, "", ": "+clash.Error())
			}
		}
		q.observation = w.translate(q.real, q.from.pairs)
	}
	state := q.given
	if q.from.state.Complete() {
		if differences := differences(q.from.state, q.given, w.sys.State); differences != nil {
			return stateJump(differences)
		}
		state = q.from.state
	}
	var v verdict
	if state.Complete() && q.when.Complete() && q.from.facts == nil && q.from.forks == nil && !q.real.needsSolver(q.from.pairs) {
		v = w.evaluate(q, system.Input{State: state, Action: q.when})
	} else {
		v = w.solve(q)
	}
	if v.status.Failed() {
		if sc := w.doubt(q); sc != nil {
			return undecided("the scenario `" + sc.Name + "` may apply, but its status is unknown")
		}
	}
	return v
}

// record gives the trace its verdict.
func (w *worker) record(t *Trace, v verdict) {
	t.Status, t.Scenarios, t.Possible, t.Diagnosis, t.Assumed = v.status, v.linked, v.possible, v.diagnosis, nil
	t.Confirms = t.Confirms && len(v.linked) > 0 && v.status == Matched
	t.Partial = t.Partial || v.status == Matched && t.Output == "" && !v.example.output.IsMissing()
	if t.Partial && !w.streaming && (v.status == Matched || v.diagnosis != nil && v.diagnosis.Cause == WrongEffect) {
		t.Assumed = w.show(v.example)
	}
}

func (m *matcher) show(mv move) *Step {
	step := &Step{Given: m.sys.ShowState(mv.State), When: m.sys.ShowAction(mv.Action), Output: m.sys.ShowOutput(mv.output)}
	if !mv.after.IsMissing() {
		step.Then = m.sys.ShowState(mv.after)
	}
	return step
}
