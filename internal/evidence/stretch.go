package evidence

import (
	"slices"
	"sync"

	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A stretch of at most this many scenarios is gone through sooner than it is ruled out.
const shortStretch = 16

// A stretch is a run of scenarios, and a node of a tree of shorter runs. It can show that each of its guards
// has many literals that fail, without a look at each.
type stretch struct {
	scenarios []*system.Scenario
	parts     []*stretch
	// A column has the literals at one place in the guards. There are as many as the shortest guard has.
	columns func() []smt.Hull
}

func newStretch(scenarios []*system.Scenario) *stretch {
	const parts = 4
	s := &stretch{scenarios: scenarios, columns: sync.OnceValue(func() []smt.Hull { return columnsOf(scenarios) })}
	if len(scenarios) > shortStretch {
		for part := range slices.Chunk(scenarios, (len(scenarios)+parts-1)/parts) {
			s.parts = append(s.parts, newStretch(part))
		}
	}
	return s
}

func columnsOf(scenarios []*system.Scenario) (columns []smt.Hull) {
	for i := 0; ; i++ {
		literals := make([]*smt.Term, len(scenarios))
		for k, sc := range scenarios {
			if i == len(sc.Literals) {
				return columns
			}
			literals[k] = sc.Literals[i].Formula()
		}
		columns = append(columns, smt.NewHull(literals))
	}
}

// failsAtLeast reports whether it is plain that the substitution makes so many literals of each guard false.
func (s *stretch) failsAtLeast(count int, at func() *smt.Substitution) bool {
	columns := s.columns()
	for ; count > 0 && count <= len(columns); columns = columns[1:] {
		if columns[0].Excludes(at()) {
			count--
		}
	}
	return count == 0
}

// walk visits the scenarios in order, but for those of parts that are not wanted, until visit returns false.
func (s *stretch) walk(wanted func(*stretch) bool, visit func(*system.Scenario) bool) bool {
	if s.parts == nil {
		return !slices.ContainsFunc(s.scenarios, func(sc *system.Scenario) bool { return !visit(sc) })
	}
	return !slices.ContainsFunc(s.parts, func(part *stretch) bool { return wanted(part) && !part.walk(wanted, visit) })
}
