package behavior

import (
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/machine"
)

// leadingCode splits off the code with assignments that every run of t begins with, if there is any.
func (e *engine) leadingCode(t *term) (code []*formula.Expr, rest *term) {
	switch t.op {
	case Pre:
		if hasAssignment(t.exprs) {
			return t.exprs, t.kids[0]
		}
	case Sequence, Post, Fail, Let, Bind, Within:
		if code, rest = e.leadingCode(t.kids[0]); code != nil {
			return code, e.around(t, rest)
		}
	}
	return nil, t
}

func hasAssignment(code []*formula.Expr) bool {
	return slices.ContainsFunc(code, func(statement *formula.Expr) bool { return statement.Op == formula.Assign })
}

// startAt makes every model that t enters begin in the given state.
func (e *engine) startAt(t *term, state string) *term {
	return e.rewrite(t, func(t *term) bool { return t.is(runsModel) }, func(t *term) *term {
		if !t.unfolds() || t.op == Pick {
			return nil
		}
		f := t.form
		f.text, f.started = state, true
		return e.make(f)
	}, nil)
}

// startsOf returns the states in which the model begins, when t is entered.
func (e *engine) startsOf(t *term) []string {
	if t.started {
		return []string{t.text}
	}
	return e.initialStates()
}

func (e *engine) initialStates() []string {
	if e.origins == nil {
		var origins []string
		seen := map[string]bool{}
		formula.Must(e.inspector().Initial(func(o *machine.Outcome) {
			if state := string(o.State); !seen[state] {
				seen[state], origins = true, append(origins, state)
			}
		}))
		e.origins = origins
	}
	return e.origins
}

func (e *engine) inspector() machine.Inspector {
	if e.editor == nil {
		e.editor = e.model.NewStepper(machine.Options{}).(machine.Inspector)
	}
	return e.editor
}

// run returns a state of the model after some code, and whether the conditions in it hold.
func (e *engine) run(code []*formula.Expr, state string) (string, bool) {
	env := formula.Env{Model: func(*formula.Expr) machine.Inspector { return e.inspector() }}
	for _, statement := range code {
		e.inspector().Load([]byte(state))
		if statement.Op != formula.Assign {
			if env.Value(statement).Int == 0 {
				return state, false
			}
			continue
		}
		changed, err := e.inspector().With(statement.Args[0].Path(), env.Value(statement.Args[1]))
		if err != nil {
			formula.Fail(statement.Place, "", "this assignment cannot be made: %v", err)
		}
		state = string(changed)
	}
	return state, true
}

// apply runs code on the model of t. It returns Stop if a condition in it is false.
func (e *engine) apply(code []*formula.Expr, t *term) *term {
	if !t.is(hasLeaf) {
		return e.open(e.make(form{op: Pre, exprs: code, kids: []*term{t}}))
	}
	held := false
	t = e.mapLeaves(t, func(leaf *term) *term {
		if leaf.part.graph != nil {
			formula.Fail(code[0].Place, "put the assignment inside the construct, or just before it", "the result of a construct is fixed, so its fields cannot be set")
		}
		state, ok := e.run(code, leaf.text)
		if held = held || ok; !ok {
			return e.stop
		}
		return e.leaf(leaf.part, state)
	})
	if !held {
		return e.stop
	}
	return t
}
