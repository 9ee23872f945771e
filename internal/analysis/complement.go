package analysis

import (
	"cmp"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

const (
	maxRegions = 10_000
	// Heavy overlap can make the tree exponential with few regions, so its size has a limit too.
	maxSplits = 200_000
	fewSplits = 200
)

// A splitter finds the uncovered inputs with a decision tree over predicates. A branch ends where
// it is empty, where a scenario covers it, or where no scenario is left: that is a gap. Branches
// are disjoint, so gaps are. Every choice rests on names, bounds or a proof, never on a model
// from the solver, so the gaps depend on the spec alone.
type splitter struct {
	*Analysis
	clashes      *clashes
	actionsFirst bool
	assumed      map[system.Literal]bool // on the way to the current branch
	gaps         []cube
	splits       int
	cut          string // why some gaps may be missing
}

func (a *Analysis) findComplement(clashes *clashes) {
	s := a.findGaps(clashes, false)
	// Splitting on actions first often gives fewer regions. That is worth a second try where a person may read them all.
	if len(s.gaps) > 1 && s.splits <= fewSplits {
		if other := a.findGaps(clashes, true); other.cut == "" && len(other.gaps) < len(s.gaps) {
			s = other
		}
	}
	for _, gap := range s.gaps {
		switch in, result := a.findWhere(system.Conjunction(gap), gap); {
		case len(a.Complement.Regions) == maxRegions:
			s.cut = "there are more than 10,000 regions"
		case result.Status == smt.Sat:
			r := a.newRegion(gap, show(a.System, in))
			r.probe = &probe{name: "gap " + r.ID, literals: gap, formula: system.Conjunction(gap), example: result.Model}
			a.Complement.Regions = append(a.Complement.Regions, r)
		case result.Status == smt.Unknown:
			s.cut = result.Reason
		}
	}
	slices.SortFunc(a.Complement.Regions, func(x, y Region) int {
		return cmp.Or(cmp.Compare(len(x.Constraints), len(y.Constraints)), slices.Compare(x.Constraints, y.Constraints))
	})
	if a.Complement.Complete = s.cut == ""; s.cut != "" {
		a.leaveOpen(s.cut, "which other inputs are uncovered")
	}
}

func (a *Analysis) findGaps(clashes *clashes, actionsFirst bool) *splitter {
	s := &splitter{Analysis: a, clashes: clashes, actionsFirst: actionsFirst, assumed: map[system.Literal]bool{}}
	if !slices.ContainsFunc(a.Valid, s.isAssumed) {
		s.split(&branch{}, clashes.all)
	}
	for i, gap := range s.gaps {
		s.gaps[i] = a.shorten(clashes.rephrase(gap))
	}
	if s.cut == "" && len(s.gaps) <= maxRegions {
		s.gaps = clashes.widen(s.gaps)
	}
	return s
}

// split adds the gaps within a branch that is not empty, where only the live scenarios can apply.
// It reports whether any of the branch may be covered.
func (s *splitter) split(b *branch, live *bitset.BitSet) (covered bool) {
	if s.splits++; s.splits > maxSplits || len(s.gaps) > maxRegions {
		s.cut = "the uncovered inputs split into too many cases"
		return true
	}
	// A scenario that covers this branch, and not the one before, has its last literal.
	if u := s.clashes.users[b.last]; u != nil && slices.ContainsFunc(u.scenarios, func(i uint) bool { return live.Test(i) && s.isAssumed(s.Valid[i]) }) {
		return true
	}
	first := len(s.gaps)
	if live.Any() {
		p := s.choose(live)
		for _, l := range []system.Literal{{Predicate: p}, {Predicate: p, Negated: true}} {
			if next := b.and(l); !next.isEmpty(s.Solver) {
				s.assumed[l] = true
				covered = s.split(next, live.Difference(s.clashes.with(l))) || covered
				delete(s.assumed, l)
			}
		}
	}
	if !covered {
		s.gaps = append(s.gaps[:first], b.cube())
	}
	return covered
}

func (s *splitter) isAssumed(sc *system.Scenario) bool {
	return !slices.ContainsFunc(sc.Stated(), func(l system.Literal) bool { return !s.assumed[l] })
}

// choose returns the open predicate that leaves the fewest scenarios live on both of its sides.
func (s *splitter) choose(live *bitset.BitSet) *system.Predicate {
	var best *system.Predicate
	bestScore, perfect := uint(0), live.Count()
	tried := map[*system.Predicate]bool{}
	for i := range live.EachSet() {
		literals := s.Valid[i].Stated()
		if given := len(s.Valid[i].Given); s.actionsFirst {
			literals = slices.Concat(literals[given:], literals[:given])
		}
		for _, l := range literals {
			// An expression is read best after the pattern whose variables it uses.
			pattern := system.Literal{Predicate: l.Predicate.Within}
			if s.assumed[l] || tried[l.Predicate] || pattern.Predicate != nil && !s.assumed[pattern] && slices.Contains(literals, pattern) {
				continue
			}
			tried[l.Predicate] = true
			score := live.IntersectionCardinality(s.clashes.with(l)) + live.IntersectionCardinality(s.clashes.with(l.Not()))
			if score >= perfect {
				return l.Predicate
			}
			if score > bestScore {
				best, bestScore = l.Predicate, score
			}
		}
	}
	return best
}
