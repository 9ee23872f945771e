package monitor

import (
	"crypto/sha256"
	"fmt"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/evidence"
	"github.com/specloom/specloom/internal/follow"
	"github.com/specloom/specloom/internal/logs"
	"github.com/specloom/specloom/internal/machine"
)

// A Follow takes a model program through a batch of calls, wherever it runs.
type Follow func(*follow.Batch) ([]follow.Failure, error)

type programJudge struct {
	signature *machine.Signature
	digest    [sha256.Size]byte
	follow    Follow
	labels    []string
	actions   map[string]int

	batch follow.Batch
	asked []*Step
}

// ProgramJudge returns the judge of a Go model, whose source has this digest. Every step must be in a run.
func ProgramJudge(signature *machine.Signature, digest [sha256.Size]byte, follow Follow) Judge {
	j := &programJudge{signature: signature, digest: digest, follow: follow, labels: logs.RuleNames(signature), actions: map[string]int{}}
	for i, action := range signature.Actions {
		j.actions[j.labels[i]], j.actions[action.Label] = i, i
	}
	return j
}

func (j *programJudge) Describe() Model {
	m := Model{Digest: fmt.Sprintf("%.8x", j.digest), Scenarios: j.labels, HasInitial: true}
	if j.signature.SampledStart {
		m.Doubts = append(m.Doubts, diag.Errorf("runs were started only in the states that the values of Init's parameters give").Hintf("list all their values"))
	}
	return m
}

func (j *programJudge) newPreparer() func(*Step) {
	reader := &callReader{programJudge: j}
	return func(s *Step) {
		if !s.HasValues() {
			s.Match.Settle(evidence.Raw, nil)
		} else if key, fault := reader.read(s); fault != nil {
			s.Match.Settle(evidence.Invalid, &evidence.Diagnosis{Cause: evidence.Mistyped, Subject: key, Error: fault})
			s.Fault = fault
		}
	}
}

func (j *programJudge) finish(steps []Step) error {
	b := &j.batch
	*b, j.asked = follow.Batch{Runs: b.Runs[:0], Actions: b.Actions[:0], Flags: b.Flags[:0], Ints: b.Ints[:0], Texts: b.Texts[:0]}, j.asked[:0]
	for i := range steps {
		s := &steps[i]
		if !s.judged() || s.run == nil {
			continue
		}
		if j.asked = append(j.asked, s); s.Match.Status != "" {
			b.Add(s.run.number, 0, follow.Unread, nil)
			continue
		}
		if s.Initial {
			s.call.flags |= follow.Initial
		}
		if s.Final {
			s.call.flags |= follow.Final
		}
		b.Add(s.run.number, s.call.action, s.call.flags, s.call.scalars)
	}
	if len(j.asked) == 0 {
		return nil
	}
	failures, err := j.follow(b)
	for i, s := range j.asked {
		switch {
		case len(failures) > 0 && failures[0].Call == i:
			j.fail(s, failures[0])
			failures = failures[1:]
		case s.Match.Status != "":
			s.run.lostAt = s.Line
		default:
			s.Match.Status, s.Match.Scenarios = evidence.Matched, j.labels[s.call.action:s.call.action+1]
		}
	}
	return err
}

func (j *programJudge) fail(s *Step, f follow.Failure) {
	status, d := evidence.Contradicted, &evidence.Diagnosis{Cause: evidence.WrongEffect, Subject: f.Subject, Message: f.Message}
	switch f.Kind {
	case follow.Violates:
		d.Cause = evidence.BrokenInvariant
	case follow.Undecided:
		status, d.Cause = evidence.Unknown, evidence.Limit
	case follow.Lost:
		status, d.Cause, d.Message = evidence.Unchecked, evidence.LostState, fmt.Sprintf("the state is not known since line %d", s.run.lostAt)
	}
	if s.Match.Settle(status, d); f.Kind != follow.Lost {
		s.run.lostAt = s.Line
	}
}
