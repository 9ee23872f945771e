package specmachine

import (
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A plan is the actions to try for a rule, some of whose arguments may be fixed.
type plan struct {
	payload system.Payload
	leaves  []*smt.Term // of the payload
	guard   *smt.Term   // with what is fixed put in
	choices []choice    // for every state, unless sampled
	sampled bool
}

// plan prepares a rule for these arguments; one that is Missing takes the machine's own values.
func (m *Machine) plan(r *rule, args []eval.Value) *plan {
	p := &plan{}
	p.payload, p.leaves = m.leavesOf(r.build(args))
	p.guard = p.payload.At(nil, p.leaves).Apply(smt.Pruned(r.Guard))
	if p.payload.Type.IsRecursive() && !p.leaves[0].IsConst() {
		// Its one leaf is made of parts of the unknown action, and only a variable can be given values.
		p.guard, p.leaves = smt.And(p.guard, smt.Eq(p.payload.Vars[0], p.leaves[0])), p.payload.Vars
	}
	values, all := system.Enumerate(p.guard, p.leaves, p.payload.Type, true)
	if p.sampled = !all; all {
		p.choices = r.choices(p.actions(values))
	}
	return p
}

// leavesOf returns those of an action's payload, with variables for what is Missing.
func (m *Machine) leavesOf(action eval.Value) (system.Payload, []*smt.Term) {
	p, value := m.sys.PayloadOf(action)
	return p, encode.Leaves(encode.Fill(value, encode.FromLeaves(p.Vars, p.Type), p.Type), p.Type)
}

// actions turns values of the payload into actions, in place.
func (p *plan) actions(values []eval.Value) []eval.Value {
	for i, value := range values {
		values[i] = p.payload.Action(value)
	}
	return values
}

func (r *rule) choices(actions []eval.Value) []choice {
	choices := make([]choice, len(actions))
	for i, action := range actions {
		choices[i].action, choices[i].args = action, r.arguments(action)
	}
	return choices
}

// sample returns values of the leaves that satisfy a formula on them alone, and whether those are all.
func (m *Machine) sample(formula *smt.Term, leaves []*smt.Term, t *types.Type) ([]eval.Value, bool, error) {
	values, all := system.Enumerate(formula, leaves, t, false)
	if all || len(values) > 0 {
		return values, all, nil
	}
	m.lock.Lock()
	defer m.lock.Unlock()
	result := m.solver.Check(formula)
	if result.Status == smt.Sat {
		values = append(values, encode.Decode(encode.FromLeaves(leaves, t), t, result.Model))
	}
	return values, result.Status == smt.Unsat, m.solver.Err()
}
