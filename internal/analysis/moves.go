package analysis

import (
	"iter"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A move is the steps that have one effect. There are often far fewer effects than scenarios.
type move struct {
	effect    []*smt.Term
	scenarios []*system.Scenario
	known     *effect // see Graph.after
}

func (m *move) guard() *smt.Term { return smt.Or(system.Guards(m.scenarios)...) }

func movesOf(steps []*system.Scenario) (moves []*move) {
	byEffect := map[smt.ID]*move{}
	for _, sc := range steps {
		effect := smt.Fingerprint(sc.Effect...)
		if byEffect[effect] == nil {
			byEffect[effect] = &move{effect: sc.Effect}
			moves = append(moves, byEffect[effect])
		}
		byEffect[effect].scenarios = append(byEffect[effect].scenarios, sc)
	}
	return moves
}

// arrivals files the steps by the states in which they can end.
type arrivals struct {
	index *smt.Index
	steps []*system.Scenario // move by move
	moves []*move            // of each
}

func (g *Graph) newArrivals() *arrivals {
	a, ends := &arrivals{}, make([]*smt.Term, 0, len(g.a.Steps))
	for _, m := range g.moves() {
		for _, sc := range m.scenarios {
			a.steps, a.moves, ends = append(a.steps, sc), append(a.moves, m), append(ends, g.endOf(sc))
		}
	}
	a.index = smt.NewIndex(ends)
	return a
}

// endOf returns what is plainly so after a step: the constants that it leaves in the state.
func (g *Graph) endOf(sc *system.Scenario) *smt.Term {
	pinned := smt.SubstituteFunc(func(variable *smt.Term) *smt.Term {
		if values, all := sc.Guard.Bounds().Values(variable, 1); all && len(values) == 1 {
			return values[0]
		}
		return variable
	})
	return g.constantsOf(pinned.All(sc.Effect))
}

// movesInto yields, each with its move, at least the steps after which some action satisfies the formula.
// The caller must not keep a list of them.
func (g *Graph) movesInto(formula *smt.Term) iter.Seq2[*move, []*system.Scenario] {
	return func(yield func(*move, []*system.Scenario) bool) {
		a := g.arrivals()
		var steps []*system.Scenario
		places := a.index.Possible(formula.Bounds())
		for i, place := range places {
			steps = append(steps, a.steps[place])
			if m := a.moves[place]; i+1 == len(places) || a.moves[places[i+1]] != m {
				if !yield(m, steps) {
					return
				}
				steps = steps[:0]
			}
		}
	}
}

// waysAtOnce is how many ways go into one question. Z3's time grows faster than a disjunction's length.
const waysAtOnce = 32

// fewFacts is how many can be gone through again for each way.
const fewFacts = 16

// anyWay returns the first answer other than Unsat to whether one of the ways can be taken.
func anyWay(ask func(...*smt.Term) smt.Result, given *smt.Term, ways iter.Seq[*smt.Term]) smt.Result {
	var some []*smt.Term
	for way := range ways {
		// One way is mostly easy where all of them together would start Z3.
		if len(given.Conjuncts()) <= fewFacts {
			if result := smt.Presolve(smt.And(given, way)); result.Status == smt.Sat {
				return result
			} else if result.Status == smt.Unsat {
				continue
			}
		}
		if some = append(some, way); len(some) == waysAtOnce {
			if result := ask(given, smt.Or(some...)); result.Status != smt.Unsat {
				return result
			}
			some = nil
		}
	}
	return ask(given, smt.Or(some...))
}

// firstSteps is how many of a move go into a way of their own.
const firstSteps = 16

// waysInto yields, move by move, the formula that a step within the bounds leads to an input that satisfies never.
// With changing set, it leaves out the steps that cannot change whether never holds.
func (r *reach) waysInto(never *smt.Term, within smt.Bounds, isSilent func(*system.Scenario) bool, changing bool) iter.Seq[*smt.Term] {
	graph := r.Graph()
	unchanged := graph.unchanged.Apply(never).ID()
	return func(yield func(*smt.Term) bool) {
		for m, steps := range graph.movesInto(never) {
			after := graph.after(m, never)
			if after.Bounds().Excludes(within) || changing && after.ID() == unchanged {
				continue
			}
			bounds := after.Bounds().Meet(within)
			var guards []*smt.Term
			for i, sc := range steps {
				switch {
				case isSilent != nil && isSilent(sc) || bounds.Contradicts(sc.Guard.Bounds()):
				case sc.Otherwise: // its guard is as long as the spec
					guards = append(guards, bounds.Simplifier().Apply(sc.Guard))
				default:
					guards = append(guards, sc.Guard)
				}
				// If a way can be taken, that is mostly so of an early one, and the rest need no look.
				if len(guards) > 0 && (i+1 == len(steps) || i+1 == firstSteps) {
					if !yield(smt.And(after, smt.Or(guards...))) {
						return
					}
					guards = nil
				}
			}
		}
	}
}
