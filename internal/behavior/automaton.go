package behavior

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/specloom/specloom/internal/explore"
)

// An automaton numbers the shapes of one search. Its methods need the engine's lock.
type automaton struct {
	*engine
	shapes     []*shape
	byTerm     map[*term]*shape
	successors map[*term]*successor
	only       *shape // set if there can be no other, so that states need no tag
	cut        explore.Cut
	exhaustive bool // nothing ends the search before it has visited every state
}

// A shape is a term with a hole in place of its one leaf. One with several leaves keeps them.
type shape struct {
	term *term
	tag  []byte
	menu atomic.Pointer[menu]
}

// A successor is what is left after a step.
type successor struct {
	term  *term
	shape *shape // nil if it depends on the states of the leaves
	carry Op     // hole or after, for the state that fills the shape's hole; or else Done
	// asOne is what is left if copies of the model have no choice to make, and so stay in one state.
	asOne *successor
}

func (e *engine) newAutomaton() *automaton {
	return &automaton{engine: e, byTerm: map[*term]*shape{}, successors: map[*term]*successor{}}
}

// cutBy keeps the same reason whichever worker finds one first.
func (a *automaton) cutBy(reason explore.Cut) {
	if reason != "" && (a.cut == "" || reason < a.cut) {
		a.cut = reason
	}
}

// start returns the states in which t begins. Last says that there will be no other start.
func (a *automaton) start(t *term, last bool) []string {
	var terms []*term
	begun := a.apart(t)
	for _, one := range begun {
		abstract, _ := a.abstract(a.open(one))
		terms = append(terms, abstract)
	}
	if closed := a.minimize(terms); closed && last && len(a.shapes) == 1 {
		a.only, a.shapes[0].tag = a.shapes[0], nil
	}
	return a.states(begun)
}

func (a *automaton) states(terms []*term) (states []string) {
	seen := map[string]bool{}
	for _, one := range terms {
		abstract, filling := a.abstract(a.open(one))
		if state := string(a.shapeOf(abstract).tag) + filling; !seen[state] {
			seen[state], states = true, append(states, state)
		}
	}
	return states
}

// abstract cuts the leaf out of t, if it has just one. Assignments need the leaf itself.
func (e *engine) abstract(t *term) (abstract *term, filling string) {
	leaves := t.leaves
	if len(leaves) != 1 || t.is(assigns) {
		return t, ""
	}
	return e.withHole(t, leaves[0].part), leaves[0].text
}

func (e *engine) withHole(t *term, p *part) *term {
	return e.mapLeaves(t, func(*term) *term { return e.intern(form{op: hole, part: p}) })
}

func (a *automaton) shapeOf(t *term) *shape {
	if a.byTerm[t] == nil {
		a.spend(shapeCost)
		a.byTerm[t] = &shape{term: t, tag: binary.AppendUvarint(nil, uint64(len(a.shapes)))}
		a.shapes = append(a.shapes, a.byTerm[t])
	}
	return a.byTerm[t]
}

// foresee returns the term of the shape that next will have, and what fills its hole; or nil if
// that depends on the step.
func (e *engine) foresee(next *term) (abstract *term, carry Op) {
	leaves := next.leaves
	switch {
	case next.is(binds|hasCopy) || len(leaves) > 1 || len(leaves) == 1 && (leaves[0].op == at || next.is(assigns)):
		return nil, Done
	case len(leaves) == 1 && leaves[0].op == after:
		next, carry = e.withHole(next, leaves[0].kids[0].part), after
	case len(leaves) == 1:
		carry = hole
	}
	if next = e.open(next); next.is(hasEither) || len(next.leaves) != len(leaves) {
		return nil, Done
	}
	return next, carry
}

func (a *automaton) successorOf(next *term) *successor {
	if a.successors[next] == nil {
		s := &successor{term: next}
		if abstract, carry := a.foresee(next); abstract != nil {
			s.shape, s.carry = a.shapeOf(abstract), carry
		}
		if next.is(hasCopy) {
			s.asOne = a.successorOf(a.mapLeaves(next, func(leaf *term) *term {
				if leaf.op == afterCopy {
					return a.intern(form{op: after, kids: leaf.kids})
				}
				return leaf
			}))
		}
		a.successors[next] = s
	}
	return a.successors[next]
}
