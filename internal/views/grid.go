package views

import (
	"fmt"
	"slices"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/report"
	"github.com/specloom/specloom/internal/smt"
	"github.com/specloom/specloom/internal/system"
)

// A grid with more rows or columns than this is no easier to read than the list of gaps.
const maxGridSide = 24

// A Grid sorts all inputs by the conditions of the valid scenarios: those on the state make its rows, and
// those on the action its columns. A cell fixes every condition, so a guard holds on all of it or on none.
type Grid struct {
	Rows    [][]GridCondition `json:"rows"`
	Columns [][]GridCondition `json:"columns"`
	Cells   [][]GridCell      `json:"cells"`           // by row
	Absent  string            `json:"absent,omitzero"` // why there is no grid
}

// A GridCondition is a predicate, and its value throughout a row or a column.
type GridCondition struct {
	Name  string `json:"name"`
	Holds bool   `json:"holds"`
}

// A GridCell has the inputs that are in both a row and a column.
type GridCell struct {
	Status    CellStatus        `json:"status"`
	Scenarios []string          `json:"scenarios"`
	Witness   *analysis.Witness `json:"witness,omitzero"`
}

// CellStatus says how the scenarios cover a cell.
type CellStatus string

// The statuses.
const (
	CellEmpty         CellStatus = "empty" // no input is in it
	CellGap           CellStatus = "gap"
	CellCovered       CellStatus = "covered"
	CellRefused       CellStatus = "refused"
	CellUnspecified   CellStatus = "unspecified"
	CellOverlap       CellStatus = "overlap"
	CellContradictory CellStatus = "contradictory"
	CellUnknown       CellStatus = "unknown"
)

// GridOf works out the coverage grid, with the report's solver.
func GridOf(r *report.Report) (*Grid, error) {
	if err := NeedInputs(r); err != nil {
		return nil, err
	}
	a := r.Analysis
	var onState, onAction []*system.Predicate
	seen := map[*system.Predicate]bool{}
	for _, sc := range a.Valid {
		for _, l := range sc.Stated() {
			switch {
			case seen[l.Predicate]:
			case a.System.IgnoresAction(l.Predicate):
				onState = append(onState, l.Predicate)
			default:
				onAction = append(onAction, l.Predicate)
			}
			seen[l.Predicate] = true
		}
	}
	rows, columns := combinations(a.Solver, nil, onState, nil), combinations(a.Solver, nil, onAction, nil)
	if len(rows) > maxGridSide || len(columns) > maxGridSide {
		return &Grid{Absent: fmt.Sprintf("it would have more than %d rows or columns", maxGridSide)}, a.Solver.Err()
	}
	grid := &Grid{Rows: gridHeadings(rows), Columns: gridHeadings(columns)}
	for _, row := range rows {
		var cells []GridCell
		for _, column := range columns {
			cells = append(cells, gridCell(a, smt.And(inputsOf(row), inputsOf(column))))
		}
		grid.Cells = append(grid.Cells, cells)
	}
	return grid, a.Solver.Err()
}

// inputsOf is the conjunction of some literals, without those that the earlier ones plainly imply.
// What the expressions of other patterns say would make each question as hard as the hardest of them.
func inputsOf(literals []system.Literal) *smt.Term {
	inputs := smt.True
	for _, l := range literals {
		if !inputs.Bounds().Implies(l.Formula()) {
			inputs = smt.And(inputs, l.Formula())
		}
	}
	return inputs
}

// combinations adds the ways of fixing the open predicates that are not proved impossible, until there are too many.
func combinations(solver *smt.Solver, fixed []system.Literal, open []*system.Predicate, found [][]system.Literal) [][]system.Literal {
	switch {
	case len(found) > maxGridSide || solver.Check(inputsOf(fixed)).Status == smt.Unsat:
		return found
	case len(open) == 0:
		return append(found, slices.Clone(fixed))
	}
	for _, negated := range []bool{false, true} {
		found = combinations(solver, append(fixed, system.Literal{Predicate: open[0], Negated: negated}), open[1:], found)
	}
	return found
}

func gridHeadings(lines [][]system.Literal) [][]GridCondition {
	headings := make([][]GridCondition, len(lines))
	for i, literals := range lines {
		for _, l := range literals {
			name := l.Predicate.Name
			switch within := l.Predicate.Within; {
			case l.Predicate.IsPattern():
				name = "on " + l.Predicate.Pattern
			case within != nil && slices.Contains(literals, system.Literal{Predicate: within, Negated: true}):
				continue // it speaks of variables that are not there
			case within != nil && slices.Contains(literals, system.Literal{Predicate: within}):
				name = l.Predicate.Code
			}
			headings[i] = append(headings[i], GridCondition{name, !l.Negated})
		}
	}
	return headings
}

func gridCell(a *analysis.Analysis, inputs *smt.Term) GridCell {
	some := a.Solver.Check(inputs)
	switch some.Status {
	case smt.Unsat:
		return GridCell{Status: CellEmpty}
	case smt.Unknown:
		return GridCell{Status: CellUnknown}
	}
	var cell GridCell
	var covering []*system.Scenario
	input := a.System.Decode(some.Model)
	for _, sc := range a.Valid {
		if allowed, err := sc.Allows(input); err != nil {
			return GridCell{Status: CellUnknown}
		} else if allowed {
			covering, cell.Scenarios = append(covering, sc), append(cell.Scenarios, sc.Name)
		}
	}
	var differ []*smt.Term
	for i, x := range covering {
		for _, y := range covering[:i] {
			if !x.May || !y.May {
				differ = append(differ, smt.Not(a.System.SameOutcome(x, y)))
			}
		}
	}
	switch {
	case covering == nil:
		cell.Status = CellGap
	case differ != nil:
		clash := a.Solver.Check(inputs, smt.Or(differ...))
		cell.Status = [...]CellStatus{smt.Unknown: CellUnknown, smt.Sat: CellContradictory, smt.Unsat: CellOverlap}[clash.Status]
		if clash.Status == smt.Sat {
			input = a.System.Decode(clash.Model)
		}
	case covering[0].Unspecified:
		cell.Status = CellUnspecified
	case !slices.ContainsFunc(covering, func(sc *system.Scenario) bool { return !sc.Refused }):
		cell.Status = CellRefused
	default:
		cell.Status = CellCovered
	}
	cell.Witness = &analysis.Witness{State: a.System.ShowState(input.State), Action: a.System.ShowAction(input.Action)}
	return cell
}
