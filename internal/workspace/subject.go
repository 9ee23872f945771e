package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/specloom/specloom/internal/behavior"
	"github.com/specloom/specloom/internal/cord"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/explore"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/testgen"
)

// SuiteOptions say which tests are planned.
type SuiteOptions struct {
	Strategy  testgen.Strategy // empty for the default
	StepBound int              // the most transitions and refusals to cover; 0 for the default
}

// A subject is a machine that tests are made from.
type subject struct {
	*runnable
	catalogue *catalogue
	space     *testgen.Space
	cut       func() explore.Cut // of a Cord machine
	solver    *smt.Solver        // plans the tests of a spec
	printed   io.Writer
	closers   []func()
}

// subject opens the machine of a target. Close the result after use.
func (t Target) subject(ctx context.Context, printed io.Writer) (*subject, error) {
	c, err := t.open(ctx)
	if err != nil {
		return nil, err
	}
	s := &subject{catalogue: c, printed: cmp.Or(printed, io.Discard), solver: smt.NewSolver(), closers: []func(){c.close}}
	s.solver.Context = ctx
	if s.runnable, err = c.machineToTest(t.Machine); err == nil {
		s.space, s.cut, err = s.spaceOf(ctx, s.plan)
	}
	if err != nil {
		s.close()
		return nil, s.explain(err)
	}
	return s, nil
}

// machineToTest falls back on the one Cord machine that has TestEnabled, where no name means no machine.
func (c *catalogue) machineToTest(name string) (*runnable, error) {
	r, err := c.machine(name)
	if err == nil || name != "" {
		return r, err
	}
	if project, broken := c.cord(); broken == nil {
		if enabled := slices.DeleteFunc(project.Machines(), func(o cord.Outline) bool { return !o.TestEnabled }); len(enabled) == 1 {
			return c.machine(enabled[0].Name)
		}
	}
	return nil, err
}

func (s *subject) close() {
	for _, release := range s.closers {
		release()
	}
}

// spaceOf returns the space of the model, or of a Cord machine around it.
func (s *subject) spaceOf(ctx context.Context, plan *behavior.Plan) (*testgen.Space, func() explore.Cut, error) {
	m, cut := s.model, func() explore.Cut { return "" }
	if s.goModel != nil {
		remote, err := s.goModel.Through(plan, s.sources).Start(ctx, s.printed)
		if err != nil {
			return nil, nil, err
		}
		m, cut, s.closers = remote, remote.Cut, append(s.closers, remote.Close)
	} else if plan != nil {
		sliced, err := behavior.New(ctx, plan, s.model, explore.Options{})
		if err != nil {
			return nil, nil, err
		}
		m, cut = sliced, sliced.Cut
	}
	space, err := testgen.NewSpace(ctx, m)
	if s.catalogue.spec != nil {
		space.Spec = s.catalogue.spec
	}
	return space, cut, err
}

// whole returns the model behind a Cord machine, or nil. A slice forbids nothing, so only the model can say that an answer is wrong.
func (s *subject) whole(ctx context.Context) (*testgen.Space, error) {
	if s.plan == nil || s.space.Stateless {
		return nil, nil
	}
	space, _, err := s.spaceOf(ctx, nil)
	if err == nil {
		space.OnlyJudge()
	}
	return space, err
}

// explain gives a fault of Cord its source line, and words an interruption.
func (s *subject) explain(err error) error {
	if errors.Is(err, context.Canceled) {
		return diag.Errorf("interrupted before the tests were done")
	}
	if fault, ok := errors.AsType[*machine.Fault](err); ok && s.runnable != nil && s.plan != nil {
		return diag.At(s.sources, cmp.Or(fault.Place, s.plan.Place), fault.Message).Hintf("%s", fault.Hint)
	}
	return err
}

func (s *subject) planner(suite SuiteOptions) (*testgen.Planner, error) {
	options := testgen.Options{Strategy: suite.Strategy, Bound: suite.StepBound}
	var missed []string
	if s.plan != nil {
		options.Bound, options.States, options.Depth = cmp.Or(options.Bound, s.plan.Bounds.Steps), s.plan.Bounds.States, s.plan.Bounds.Depth
	} else if s.catalogue.spec != nil {
		e, err := s.exercises()
		if err != nil {
			return nil, err
		}
		options.Exercises, missed = append([]testgen.Exercise{}, e.Found...), e.Missed
	}
	p, err := testgen.NewPlanner(s.space, options)
	if err != nil {
		return nil, err
	}
	if len(missed) > 0 {
		p.Notes = append(p.Notes, "No run was found, and no proof that there is none, for: "+diag.List(missed, "; ", 20)+".")
	}
	if cut := s.cut(); cut != "" && cut != explore.CutBySampling {
		p.Doubts = append(p.Doubts, fmt.Sprintf("A construct of the machine was cut short (%s), so it lacks some steps.", cut))
	}
	if p.Strategy == testgen.Requirements && len(p.AllAims()) == 0 {
		return nil, diag.Errorf("no step of %s captures a requirement", s.space.Signature.Name).Hintf("call Capture in its rules, or choose another --strategy")
	}
	return p, nil
}
