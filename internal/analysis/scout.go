package analysis

import (
	"encoding/binary"
	"math/rand/v2"

	"github.com/bits-and-blooms/bitset"

	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

const (
	plainStates  = 64   // the first states are all expanded, so that small specs get their shortest runs
	maxSamples   = 2000 // states kept for guessing lemmas
	maxFanOut    = 12   // steps tried from a state, besides those of scenarios that have yet to fire
	maxStateSize = 4096 // bytes beyond the initial state's; repeated squaring soon passes it
)

// A scout looks for runs with the evaluator, which takes a step in the time that Z3 reads a line.
// It searches breadth first, but only from states that let a new set of scenarios apply; when that
// runs dry it takes random walks. It is seeded.
type scout struct {
	*reach
	random  *rand.Rand
	actions *actionPool
	table   *system.Table  // of the predicates that read only the state
	onState []bool         // by predicate index: whether it is one of those
	still   *bitset.BitSet // the scenarios that have no effect, and the probes
	closed  *bitset.BitSet // some of those that are no longer open
	allowed *bitset.BitSet

	queue      []*node
	expanded   int
	samples    []*node
	states     map[string]bool             // of the samples
	situations map[string]bool             // the sets of scenarios that states allowed
	pursued    map[*node]bool              // the ends of long runs, once the search has gone on from them
	repeated   map[*target]bool            // whose runs have been taken again
	footholds  map[*node]*smt.Substitution // of the states that leads start from, as many targets try each
	key        []byte
	sizeLimit  int

	fired    *bitset.BitSet
	unfired  int
	refusals map[int]int // by scenario index: how often its example action did not suit a state
}

func newScout(r *reach) *scout {
	sys := r.System
	random, subjects := rand.New(rand.NewPCG(1, 2)), r.subjects()
	onlyOnState := func(p *system.Predicate) bool { return p.Formula != nil && sys.IgnoresAction(p) }
	onState := make([]bool, len(sys.Conditions))
	for i, p := range sys.Conditions {
		onState[i] = onlyOnState(p)
	}
	size := uint(len(r.byScenario))
	still := bitset.New(size)
	for _, sc := range subjects {
		still.SetTo(uint(sc.Index), len(sc.Transitions) == 0)
	}
	return &scout{
		onState: onState, still: still, closed: bitset.New(size),
		reach: r, random: random, actions: newActionPool(r, random), allowed: new(bitset.BitSet),
		table:  sys.NewTable(subjects, onlyOnState),
		states: map[string]bool{}, situations: map[string]bool{},
		fired: bitset.New(size), unfired: len(subjects), refusals: map[int]int{}, pursued: map[*node]bool{},
		repeated: map[*target]bool{}, footholds: map[*node]*smt.Substitution{},
	}
}

// candidates returns the scenarios and probes that the state alone does not rule out, except some.
func (s *scout) candidates(n *node, except *bitset.BitSet) []*system.Scenario {
	if !s.situate(n) {
		return nil
	}
	s.allowed.InPlaceDifference(except)
	found := make([]*system.Scenario, 0, s.allowed.Count())
	for i := range s.allowed.EachSet() {
		found = append(found, s.byScenario[i].scenario)
	}
	return found
}

func (s *scout) situate(n *node) bool {
	return s.table.Allowed(system.Input{State: n.state, Action: s.actions.any}, s.allowed) == nil
}

// tryFrom tries the open scenarios in states that are already known to be reachable.
func (s *scout) tryFrom(nodes []*node) {
	refusals := map[int]int{}
	for _, n := range nodes {
		if !s.busy() {
			return
		}
		for _, sc := range s.candidates(n, s.closed) {
			if s.byScenario[sc.Index].open() {
				s.insist(n, sc, refusals)
			} else {
				s.closed.Set(uint(sc.Index))
			}
		}
	}
}

// insist fires a scenario on its example action, or else on one that the solver fits to the state.
// It asks the solver less and less often.
func (s *scout) insist(n *node, sc *system.Scenario, refusals map[int]int) *node {
	if next := s.fire(n, sc, s.actions.example(sc).value); next != nil {
		return next
	}
	refusals[sc.Index]++
	if count := refusals[sc.Index]; count < 0 || count > 8 && count&(count-1) != 0 {
		return nil
	}
	result := s.Solver.Check(s.guardAt(n, sc))
	if result.Status == smt.Unknown {
		refusals[sc.Index] = -1 << 30
	}
	return s.fireOn(result, n, sc)
}

// fireOn fires a scenario on the action that the solver found, if it found one.
func (r *reach) fireOn(found smt.Result, n *node, sc *system.Scenario) *node {
	if found.Status != smt.Sat {
		return nil
	}
	return r.fire(n, sc, encode.Decode(r.System.A, r.System.Action, found.Model))
}

// step fires a scenario, on a varied action if it can.
func (s *scout) step(n *node, sc *system.Scenario) *node {
	if next := s.tryVaried(n, sc); next != nil {
		return next
	}
	return s.insist(n, sc, s.refusals)
}

// fanOut takes some random steps from a state, until enough returns true for one.
func (s *scout) fanOut(n *node, step func(*node, *system.Scenario) *node, enough func(*node) bool) bool {
	candidates := s.candidates(n, s.still)
	for i := range min(maxFanOut, 3*len(candidates)) {
		if i < len(candidates) {
			j := i + s.random.IntN(len(candidates)-i)
			candidates[i], candidates[j] = candidates[j], candidates[i]
		}
		if next := step(n, candidates[i%len(candidates)]); next != nil && enough(next) {
			return true
		}
	}
	return false
}

func (s *scout) tryVaried(n *node, sc *system.Scenario) *node {
	for range 3 {
		action, isNew := s.actions.vary(sc, n.state)
		if next := s.fire(n, sc, action.value); next != nil {
			if isNew {
				s.actions.keep(sc, action)
			}
			return next
		}
	}
	return nil
}

// tryFitted is tryVaried, and then an action that is solved for, if that is easy.
func (s *scout) tryFitted(n *node, sc *system.Scenario) *node {
	if next := s.tryVaried(n, sc); next != nil {
		return next
	}
	return s.fireOn(smt.Presolve(s.guardAt(n, sc)), n, sc)
}

// meet takes note of a node, and queues it if it is new enough. It reports whether to go on from it.
func (s *scout) meet(n *node) bool {
	if n == nil {
		return false
	}
	if n.scenario != nil {
		s.noteFired(n.scenario)
	}
	s.key = eval.AppendKey(s.key[:0], n.state)
	if n.parent == nil {
		s.sizeLimit = max(s.sizeLimit, len(s.key)+maxStateSize)
	}
	if len(s.key) > s.sizeLimit {
		return false
	}
	if s.states[string(s.key)] {
		return true
	}
	if len(s.samples) < maxSamples {
		s.states[string(s.key)], s.samples = true, append(s.samples, n)
	}
	if !s.situate(n) {
		return false
	}
	s.key = s.key[:0]
	for _, word := range s.allowed.Words() {
		s.key = binary.LittleEndian.AppendUint64(s.key, word)
	}
	if !s.situations[string(s.key)] || len(s.queue) < plainStates {
		s.situations[string(s.key)], s.queue = true, append(s.queue, n)
	}
	return true
}

func (s *scout) noteFired(sc *system.Scenario) {
	if !s.fired.Test(uint(sc.Index)) {
		s.fired.Set(uint(sc.Index))
		s.unfired--
	}
}

// lookAround is the short search, from the initial states.
func (s *scout) lookAround() {
	for _, state := range s.inits {
		s.meet(s.begin(state))
	}
	for _, sc := range s.starters {
		s.meet(s.begin(s.System.Decode(s.examples[sc.Index]).State))
	}
	s.expand()
}

// goOnFrom searches from a state that was hard to find. It often opens the way to many easy ones.
func (s *scout) goOnFrom(n *node) {
	s.meet(n)
	s.tryFrom(n.path())
	s.expand()
}

// expand works through the queue until many states in a row have fired no new scenario.
func (s *scout) expand() {
	const patience = 100
	for idle := 0; s.busy() && s.expanded < len(s.queue) && idle < patience; idle++ {
		n, unfired := s.queue[s.expanded], s.unfired
		s.expanded++
		for _, sc := range s.candidates(n, s.fired) {
			if next := s.insist(n, sc, s.refusals); next != nil {
				s.noteFired(sc)
				s.meet(next)
			}
		}
		s.fanOut(n, s.step, func(next *node) bool {
			s.meet(next)
			return false
		})
		if s.unfired < unfired {
			idle = 0
		}
	}
}

// wander is the long search. It starts with strolls, which keep runs short. Long walks come last,
// and some tend to repeat a step, as filling a counter needs.
func (s *scout) wander() {
	budget, longest := 30_000+50*len(s.Steps), 1500
	if s.effort == Deep {
		budget, longest = 25*budget, 20_000
	}
	for spent := 0; spent < 2*budget && s.busy() && len(s.queue) > 0; {
		before := s.expanded
		s.expand()
		spent += maxFanOut * (s.expanded - before)
		if from := s.queue[s.random.IntN(len(s.queue))]; spent < budget {
			spent += s.walk(from, 8, 0)
		} else {
			spent += s.walk(from, longest>>s.random.IntN(7), []float64{0, 0, 0.9, 1}[s.random.IntN(4)])
		}
	}
}

// walk takes random steps, each the same as the last with the chance habit. It returns how many it tried.
func (s *scout) walk(n *node, length int, habit float64) (steps int) {
	stuck := false
	for steps = 1; steps < length && s.busy(); steps++ {
		var next *node
		if n.parent != nil && !stuck && s.random.Float64() < habit {
			next = s.fire(n, n.scenario, n.action)
		}
		if next == nil {
			candidates := s.candidates(n, s.still)
			if len(candidates) == 0 {
				break
			}
			next = s.step(n, candidates[s.random.IntN(len(candidates))])
		}
		if stuck = !s.meet(next) || eval.Equal(next.state, n.state); !stuck {
			n = next
		}
	}
	return steps
}
