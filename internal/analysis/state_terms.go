package analysis

import (
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// maxRemembered is how many constants and calls are kept before starting again with none.
const maxRemembered = 1 << 17

// A stateTerms puts the states of a search into formulas. One state shares most of its lists and maps with the
// state before, so it remembers their terms, and what recursive functions make of them.
type stateTerms struct {
	sys       *system.System
	constants *encode.Constants
	calls     smt.Calls
	last      *node // the state that atLast puts in
	atLast    *smt.Substitution
}

func newStateTerms(sys *system.System) stateTerms {
	return stateTerms{sys: sys, constants: encode.NewConstants(), calls: smt.Calls{}}
}

func (s *stateTerms) leavesOf(state eval.Value) []*smt.Term {
	if s.constants.Size()+len(s.calls) > maxRemembered {
		s.constants = encode.NewConstants()
		clear(s.calls)
	}
	return encode.Leaves(s.constants.Const(state, s.sys.State), s.sys.State)
}

func (s *stateTerms) at(n *node) *smt.Substitution {
	if s.last != n {
		s.last, s.atLast = n, s.sys.At(s.leavesOf(n.state), nil).Sharing(s.calls)
	}
	return s.atLast
}

func (s *stateTerms) guardAt(n *node, sc *system.Scenario) *smt.Term { return s.at(n).Apply(sc.Guard) }
