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
	guard   *smt.Term // with what is fixed put in
	leaves  []*smt.Term
	choices []choice // for every state, unless sampled
	sampled bool
}

// plan prepares a rule for these arguments; one that is Missing takes the machine's own values.
func (m *Machine) plan(r *rule, args []eval.Value) *plan {
	sys := m.sys
	p := &plan{leaves: encode.Leaves(encode.Fill(r.build(args), sys.A, sys.Action), sys.Action)}
	p.guard = sys.At(nil, p.leaves).Apply(r.Guard)
	if sys.Action.IsRecursive() && !p.leaves[0].IsConst() {
		// Its one leaf is made of parts of the unknown action, and only a variable can be given values.
		p.guard, p.leaves = smt.And(p.guard, smt.Eq(sys.ActionVars[0], p.leaves[0])), sys.ActionVars
	}
	actions, all := system.Enumerate(p.guard, p.leaves, sys.Action, true)
	if p.sampled = !all; all {
		p.choices = r.choices(actions)
	}
	return p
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
