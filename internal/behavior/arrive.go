package behavior

import (
	"bytes"
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/behavior/params"
	"github.com/specloom/specloom/internal/machine"
)

// A stepper forgets the successors that it has learned when it has this many.
const maxLearned = 1 << 16

// consult returns the outcomes of a leaf that have the same call.
func (s *stepper) consult(leaf *term, proposed *machine.Outcome) []*machine.Outcome {
	if i := slices.IndexFunc(s.answers, func(a answer) bool { return a.leaf == leaf }); i >= 0 {
		return s.answers[i].outcomes
	}
	a := answer{leaf: leaf}
	s.repeat(leaf, proposed, func(o *machine.Outcome) {
		if covers(o, proposed) {
			a.outcomes = append(a.outcomes, cloneOutcome(o))
		} else if o.Kind == machine.Panicked {
			s.pass(o)
		}
	})
	s.answers = append(s.answers, a)
	return a.outcomes
}

// hasChoice reports whether the leaf that proposed a step can take the same step to another state.
func (s *stepper) hasChoice(leaf *term, proposed *machine.Outcome) (found bool) {
	s.repeat(leaf, proposed, func(o *machine.Outcome) {
		found = found || endsAlike(o, proposed) && !bytes.Equal(o.State, proposed.State)
	})
	return found
}

// repeat visits the outcomes of a leaf for the call of another outcome.
func (s *stepper) repeat(leaf *term, proposed *machine.Outcome, visit machine.Visitor) {
	if leaf.part.graph != nil || !slices.Contains(proposed.Args, formula.Open()) {
		formula.Must(s.loaded(leaf, consulting).Try(proposed.Action, requestFor(proposed.Args), visit))
	}
}

func endsAlike(o, proposed *machine.Outcome) bool {
	return o.Kind == machine.Taken && slices.Equal(o.Results, proposed.Results)
}

func cloneOutcome(o *machine.Outcome) *machine.Outcome {
	c := *o
	c.Args, c.Results, c.Requirements = slices.Clone(o.Args), slices.Clone(o.Results), slices.Clone(o.Requirements)
	c.State, c.Instances = slices.Clone(o.State), slices.Clone(o.Instances)
	return &c
}

// learn returns what is left by the matching options.
func (s *stepper) learn() (next *successor) {
	if len(s.learned) >= maxLearned {
		clear(s.learned)
	}
	s.locked(func() {
		nexts := make([]*term, len(s.matching))
		for i, o := range s.matching {
			s.reads = o.reads
			nexts[i] = s.fillIn(o.next, &s.env)
		}
		next = s.successorOf(s.choice(nexts...))
	})
	return next
}

// arrive visits the states that an outcome of the leaf leads to.
func (s *stepper) arrive(o *machine.Outcome, next *successor, leaf *term) {
	s.stepped = true
	if next.asOne != nil && len(s.answers) == 0 && !s.hasChoice(leaf, o) {
		next = next.asOne
	}
	if s.hasPeer(leaf, next.term) { // the leaf is consulted like its peers, once for all its choices
		if call := string(params.AppendKey(params.AppendKey(nil, o.Args), o.Results)); !s.joined[call] {
			s.joined[call] = true
			s.arriveSlowly(o, next.term, nil)
		}
		return
	}
	if next.shape == nil || len(s.answers) > 0 {
		s.arriveSlowly(o, next.term, leaf)
		return
	}
	own := o.State
	switch s.buffer = append(s.buffer[:0], next.shape.tag...); next.carry {
	case after:
		s.buffer = append(s.buffer, own...)
	case hole:
		s.buffer = append(s.buffer, s.filling...)
	}
	o.State = s.buffer // copying the outcome would cost more than the rest of the step
	s.visit(o)
	o.State = own
}

// hasPeer reports whether another copy of the model takes the step too.
// Where objects are followed, each choice numbers them in its own way, so they stay apart.
func (s *stepper) hasPeer(leaf, next *term) bool {
	isPeer := func(taker *term) bool { return taker != leaf && !isScript(taker) }
	return leaf != nil && !s.plan.Objects && (next.is(hasCopy) ||
		len(s.answers) > 0 && slices.ContainsFunc(s.matching, func(o *option) bool { return slices.ContainsFunc(o.takers, isPeer) }))
}

func (s *stepper) arriveSlowly(o *machine.Outcome, next, proposer *term) {
	var states []string
	merged := cloneOutcome(o)
	s.locked(func() {
		states = s.states(s.apart(s.mapLeaves(next, func(leaf *term) *term {
			switch {
			case leaf.op == at || leaf.op == hole:
				return s.leaf(leaf.part, string(s.stateOf(leaf)))
			case leaf.op == after && leaf.kids[0] == proposer:
				return s.leaf(proposer.part, string(o.State))
			}
			var targets []*term
			for _, other := range s.consult(leaf.kids[0], o) {
				targets = append(targets, s.leaf(leaf.kids[0].part, string(other.State)))
				for _, requirement := range other.Requirements {
					if !slices.Contains(merged.Requirements, requirement) {
						merged.Requirements = append(merged.Requirements, requirement)
					}
				}
				if other.Violation != nil {
					merged.Violation = other.Violation
				}
			}
			return s.make(form{op: either, kids: targets})
		})))
	})
	for _, state := range states {
		merged.State = []byte(state)
		s.visit(merged)
	}
}
