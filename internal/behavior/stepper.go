package behavior

import (
	"encoding/binary"
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/explore"
	"github.com/specloom/specloom/internal/machine"
)

type stepper struct {
	*automaton
	options machine.Options
	initial []string
	held    bool // its user holds the engine's lock

	known      []*shape // the automaton's, as last seen
	shape      *shape
	filling    []byte
	generation int // counts the loads
	helpers    [][roles]*helper
	reported   explore.Cut

	env        formula.Env
	reads      *term // the leaf that env reads
	violations []machine.Violation
	firing

	_ [64]byte // other steppers are busy on other cores
}

// A helper is a stepper of a part. There is one for each role, as a stepper is busy while its visitor runs.
type helper struct {
	machine.Stepper
	leaf       *term
	generation int

	judged, accepting bool
	violations        []machine.Violation
}

type role uint8

const (
	plainSteps role = iota // proposes steps, without their calls
	fullSteps              // proposes steps
	consulting             // is asked about a step that another proposed
	reading                // is read by formulas
	roles
)

func (a *automaton) newStepper(options machine.Options) *stepper {
	s := &stepper{automaton: a, options: options}
	s.env.Model, s.relayPlain, s.relayMatched = s.readModel, s.takePlain, s.takeMatched
	s.seen, s.joined, s.learned = map[string]int{}, map[string]bool{}, map[string]*successor{}
	return s
}

func (s *stepper) locked(do func()) {
	if !s.held {
		s.lock.Lock()
		defer s.lock.Unlock()
	}
	do()
}

func (s *stepper) report(reason explore.Cut) {
	if reason != "" && reason != s.reported {
		s.reported = reason
		s.locked(func() { s.cutBy(reason) })
	}
}

func (s *stepper) Initial(visit machine.Visitor) error {
	for _, state := range s.initial {
		visit(&machine.Outcome{Action: machine.NoAction, State: []byte(state)})
	}
	return nil
}

func (s *stepper) Load(state []byte) {
	if s.generation++; s.only != nil {
		s.shape, s.filling = s.only, state
		return
	}
	number, size := binary.Uvarint(state)
	if number >= uint64(len(s.known)) {
		s.locked(func() { s.known = s.shapes })
	}
	s.shape, s.filling = s.known[number], state[size:]
}

func (s *stepper) menu() *menu {
	if s.shape.menu.Load() == nil {
		s.locked(func() {
			if s.shape.menu.Load() == nil {
				if s.exhaustive {
					s.refuseWide(s.shape.term)
				}
				s.shape.menu.Store(s.menuOf(s.shape.term))
			}
		})
	}
	return s.shape.menu.Load()
}

func (s *stepper) stateOf(leaf *term) []byte {
	if leaf.op == hole {
		return s.filling
	}
	return []byte(leaf.text)
}

// helperOf returns a stepper of a part, whatever it has loaded.
func (s *stepper) helperOf(p *part, r role) *helper {
	for len(s.helpers) <= p.index {
		s.helpers = append(s.helpers, [roles]*helper{})
	}
	slot := &s.helpers[p.index][r]
	if *slot == nil {
		options := machine.Options{Calls: r != plainSteps || s.options.Calls, Refusals: s.options.Refusals && r != reading}
		options.Objects = s.plan.Objects && options.Calls
		if *slot = (&helper{Stepper: p.NewStepper(options)}); p.graph != nil {
			s.report(p.graph.cut)
		}
	}
	return *slot
}

// loaded returns a stepper that has the leaf's state loaded.
func (s *stepper) loaded(leaf *term, r role) *helper {
	h := s.helperOf(leaf.part, r)
	if h.leaf != leaf || h.generation != s.generation {
		h.leaf, h.generation, h.judged = leaf, s.generation, false
		h.Load(s.stateOf(leaf))
	}
	return h
}

func (s *stepper) proposer(leaf *term) *helper {
	if s.menu().needsCalls && !s.options.Calls {
		return s.loaded(leaf, fullSteps)
	}
	return s.loaded(leaf, plainSteps)
}

// modelState returns the state of the model in a leaf, which may be nil.
func (s *stepper) modelState(leaf *term) (state []byte, found bool) {
	switch {
	case leaf == nil:
		return nil, false
	case leaf.part.graph == nil:
		return s.stateOf(leaf), true
	}
	v := leaf.part.graph.vertexAt(s.stateOf(leaf))
	return v.model, v.hasModel
}

func (s *stepper) readModel(reader *formula.Expr) machine.Inspector {
	if reader.Value.Text == "" {
		return s.inspect(s.reads)
	}
	leaf, _ := s.copies.Load(reader.Value.Text)
	return s.inspect(leaf.(*term))
}

// inspect returns nil if the leaf has no model.
func (s *stepper) inspect(leaf *term) machine.Inspector {
	state, found := s.modelState(leaf)
	if !found {
		return nil
	}
	h := s.helperOf(s.model, reading)
	if h.leaf != leaf || h.generation != s.generation {
		h.leaf, h.generation = leaf, s.generation
		h.Load(state)
	}
	return h.Stepper.(machine.Inspector)
}

func (s *stepper) judged(leaf *term) *helper {
	h := s.proposer(leaf)
	if !h.judged {
		var err error
		h.accepting, h.violations, err = h.Judge()
		formula.Must(err)
		h.judged = true
	}
	return h
}

func (s *stepper) holds(c clause) bool {
	for _, g := range c {
		if g.condition == nil {
			if !s.judged(g.leaf).accepting {
				return false
			}
		} else if s.reads = g.leaf; s.env.Value(g.condition).Int == 0 {
			return false
		}
	}
	return true
}

func (s *stepper) accepts() bool { return slices.ContainsFunc(s.menu().accepts, s.holds) }

func (s *stepper) Judge() (accepting bool, violations []machine.Violation, err error) {
	defer formula.Catch(&err)
	m := s.menu()
	s.violations = s.violations[:0]
	for i := range m.live {
		if live := &m.live[i]; s.holds(live.when) {
			s.violations = append(s.violations, s.judged(live.term).violations...)
		}
	}
	for _, fail := range m.fails {
		if s.holds(fail.when) {
			s.violations = append(s.violations, machine.Violation{
				Kind: "fail", Name: fail.term.name, Message: "a behaviour that is marked `fail` can happen", Place: fail.term.place,
			})
		}
	}
	// The search finds a deadlock by the lack of steps, which steps beside the model would hide.
	if accepting = s.accepts(); m.mixed && s.deadlocked() {
		s.violations = append(s.violations, machine.Deadlock())
	}
	return accepting, s.violations, nil
}
