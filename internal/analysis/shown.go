package analysis

import (
	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/system"
)

// A Run is a [machine.Run] that shares its steps with the other runs that begin alike, and has the same JSON.
// Copies would cost a spec that is one long chain the square of its length.
type Run struct {
	before *Run         // nil if it has no steps
	last   machine.Step // with no steps, only its State
	length int
}

// Len returns the number of steps.
func (r *Run) Len() int { return r.length }

// Whole returns the run with steps of its own, or nil if there is no run.
func (r *Run) Whole() *machine.Run {
	if r == nil {
		return nil
	}
	return r.Last(r.length)
}

// Last returns the end of the run, with at most so many steps.
func (r *Run) Last(most int) *machine.Run {
	steps := make([]machine.Step, min(most, r.length))
	for i := len(steps) - 1; i >= 0; i-- {
		steps[i], r = r.last, r.before
	}
	return &machine.Run{Initial: r.last.State, Steps: steps}
}

// MarshalJSONTo writes the whole run.
func (r *Run) MarshalJSONTo(to *jsontext.Encoder) error { return json.MarshalEncode(to, r.Whole()) }

func (n *node) show(sys *system.System) *Run {
	if n == nil {
		return nil
	}
	for _, at := range n.since(func(at *node) bool { return at.shown != nil }) {
		run := &Run{last: machine.Step{State: sys.ShowState(at.state)}, length: at.depth}
		if at.parent != nil {
			run.before, run.last.Label, run.last.Action = at.parent.shown, at.scenario.Name, sys.ShowAction(at.action)
			if output, err := at.scenario.Emit(system.Input{State: at.parent.state, Action: at.action}); err == nil {
				run.last.Result = sys.ShowOutput(output)
			}
		}
		at.shown = run
	}
	return n.shown
}
