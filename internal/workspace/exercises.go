package workspace

import (
	"bytes"
	"encoding/gob"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/system"
	"github.com/specloom/specloom/internal/testgen"
)

// exercises are the runs that the solver finds for a spec, and the purposes that it could not serve.
type exercises struct {
	Found  []testgen.Exercise
	Missed []string
}

// exercises searches only if the spec is not the one that it searched last: a system is tested far more often than its spec changes.
func (s *subject) exercises() (e exercises, err error) {
	cache := s.catalogue.exercised()
	if gob.NewDecoder(bytes.NewReader(cache.Attached())).Decode(&e) == nil {
		return e, nil
	}
	var data bytes.Buffer
	if e, err = s.findExercises(); err == nil && len(s.solver.Faults()) == 0 && gob.NewEncoder(&data).Encode(e) == nil {
		cache.Attach(data.Bytes())
		cache.save()
	}
	return e, err
}

func (s *subject) findExercises() (e exercises, err error) {
	spec := s.catalogue.spec
	defer s.solver.Close()
	var found []analysis.Exercise
	if found, e.Missed, err = analysis.Exercises(spec.System(), s.solver); err != nil {
		return e, err
	}
	for _, exercise := range found {
		var scenarios []*system.Scenario
		var actions []eval.Value
		for _, step := range exercise.Steps {
			scenarios, actions = append(scenarios, step.Scenario), append(actions, step.Action)
		}
		if states, calls, ok := spec.Replay(exercise.Initial, scenarios, actions); ok {
			e.Found = append(e.Found, testgen.Exercise{Purpose: exercise.Purpose, States: states, Calls: calls})
		} else {
			e.Missed = append(e.Missed, exercise.Purpose)
		}
	}
	return e, nil
}
