package explore

import (
	"slices"

	"github.com/specloom/specloom/internal/machine"
)

func (s *search) result() (*Result, error) {
	r := &Result{
		Machine: s.signature.Name, States: s.log.count, Transitions: s.transitions, Accepting: s.accepting,
		Depth: s.depth, Cut: s.cut, Growing: []string{}, Violations: []Violation{},
	}
	if s.log.count > s.levelEnd {
		r.Depth++
	}
	t := s.newTracer()
	if s.cut != "" && s.cut != CutByError {
		r.Growing = t.growing()
	}
	if s.cut == "" && s.signature.Sampled {
		r.Cut = CutBySampling
	}
	r.Complete = r.Cut == ""
	for _, f := range s.findings {
		violation, err := t.violation(f)
		if err != nil {
			return nil, err
		}
		r.Violations = append(r.Violations, violation)
	}
	var err error
	if s.graph != nil {
		if r.Graph, err = t.finishGraph(); err != nil {
			return nil, err
		}
	}
	r.NeverEnabled, err = t.neverEnabled()
	return r, err
}

// neverEnabled lists the labels that no worker saw fire. Reasons would slow the search, so they
// are gathered afterwards, from states spread over it.
func (t *tracer) neverEnabled() ([]NeverEnabled, error) {
	const samples, maxReasons = 256, 4
	fired := map[string]bool{}
	for i, action := range t.signature.Actions {
		if slices.ContainsFunc(t.workers, func(w *worker) bool { return w != nil && w.fired[i+1] }) {
			fired[action.Label] = true
		}
	}
	never, index := []NeverEnabled{}, map[string]int{}
	for _, action := range t.signature.Actions {
		if _, listed := index[action.Label]; !listed && !fired[action.Label] && !action.Refusal {
			index[action.Label] = len(never)
			never = append(never, NeverEnabled{Label: action.Label, Reasons: []string{}})
		}
	}
	for id := 0; id < t.next && len(never) > 0 && !t.signature.OwnRefusals; id += t.next/samples + 1 {
		t.load(id)
		err := t.stepper.Expand(func(o *machine.Outcome) {
			if o.Kind == machine.Taken || o.Action == machine.NoAction || o.Reason == "" {
				return
			}
			i, listed := index[t.signature.Actions[o.Action].Label]
			if listed && len(never[i].Reasons) < maxReasons && !slices.Contains(never[i].Reasons, o.Reason) {
				never[i].Reasons = append(never[i].Reasons, o.Reason)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return never, nil
}
