package system

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/bits-and-blooms/bitset"

	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/smt"
)

// maxTreeSize bounds the tree, in words of memory. Independent predicates would double it one by one.
const maxTreeSize = 1 << 22

// Filing a row costs about as much as looking at it this many times.
const manyBranches = 64

// A Table finds the scenarios whose guards hold on an input. It is a tree of decisions that grows as inputs
// take its paths. One look at a field decides all the predicates that are about that field alone.
// Sets of scenarios are sets of their indices. It is safe for concurrent use.
type Table struct {
	root    *node
	size    atomic.Int64
	width   uint     // of its sets
	columns []column // in the order of decision; those of one field together
}

type column struct {
	predicate *Predicate
	users     int
	field     *field    // if the predicate is about nothing else
	turns     []num.Num // see fields.deciding
	end       int       // after the last column of its field
}

// A row is a scenario, with those of its literals that are not yet decided, by column.
type row struct {
	scenario uint
	cells    []cell
}

type cell struct {
	column  int
	negated bool
}

type node struct {
	rows   []row   // the scenarios that are not ruled out
	column *column // the first that matters to them; nil at a leaf
	turns  []num.Num
	next   []atomic.Pointer[node]
	// If it has many rows and branches, those that can take only a few are filed under them.
	filed  [][]row
	others []boundedRow
	set    *bitset.BitSet // of the rows of a leaf, if they are many
}

// A boundedRow has bounds on a node's field, in place of its cells on that field if they say no more.
// There can be a cell for each value that the other rows name.
type boundedRow struct {
	row
	bounds smt.Bounds
}

// NewTable indexes well-formed scenarios by those predicates that use selects; by all, if use is nil.
// It is also asked about their parts, which have only a Formula.
func (sys *System) NewTable(scenarios []*Scenario, use func(*Predicate) bool) *Table {
	fields, parts := sys.fields(), map[smt.ID]*Predicate{}
	literals := make([][]Literal, len(scenarios))
	for i, sc := range scenarios {
		literals[i] = fields.withParts(sc, parts)
	}
	t := &Table{width: uint(len(sys.Scenarios)), columns: columnsOf(literals, fields, use)}
	places := make(map[*Predicate]int, len(t.columns))
	for i, c := range t.columns {
		places[c.predicate] = i
	}
	rows := make([]row, len(scenarios))
	for i, sc := range scenarios {
		r := row{uint(sc.Index), make([]cell, 0, len(literals[i]))}
		for _, l := range literals[i] {
			if place, used := places[l.Predicate]; used {
				r.cells = append(r.cells, cell{place, l.Negated})
			}
		}
		slices.SortFunc(r.cells, func(a, b cell) int { return a.column - b.column })
		rows[i], t.width = r, max(t.width, r.scenario+1)
	}
	t.root = t.newNode(rows)
	return t
}

// columnsOf puts first what rules out the most: enums and integers that are tested for equality, and then the most used.
func columnsOf(guards [][]Literal, fields fields, use func(*Predicate) bool) (columns []column) {
	places := map[*Predicate]int{}
	for _, literals := range guards {
		for _, l := range literals {
			if _, placed := places[l.Predicate]; !placed {
				c := column{predicate: l.Predicate}
				c.field, c.turns = fields.deciding(l.Predicate)
				places[l.Predicate], columns = len(columns), append(columns, c)
			}
			columns[places[l.Predicate]].users++
		}
	}
	columns = slices.DeleteFunc(columns, func(c column) bool { return use != nil && !use(c.predicate) })
	type worth struct{ selecting, users, number int }
	ofField := map[*field]worth{}
	for _, c := range columns {
		if w := ofField[c.field]; c.field != nil {
			if c.field.constructors > 0 || len(c.turns) > 1 {
				w.selecting += c.users
			}
			ofField[c.field] = worth{w.selecting, w.users + c.users, c.field.number}
		}
	}
	slices.SortStableFunc(columns, func(a, b column) int {
		x, y := cmp.Or(ofField[a.field], worth{users: a.users}), cmp.Or(ofField[b.field], worth{users: b.users})
		return cmp.Or(y.selecting-x.selecting, y.users-x.users, y.number-x.number)
	})
	for i, c := range slices.Backward(columns) {
		if columns[i].end = i + 1; c.field != nil && i+1 < len(columns) && columns[i+1].field == c.field {
			columns[i].end = columns[i+1].end
		}
	}
	return columns
}

// Allowed sets into to the scenarios that allow the input. It fails only at the evaluator's limits.
func (t *Table) Allowed(in Input, into *bitset.BitSet) error {
	if into.Len() != t.width {
		*into = *bitset.New(t.width)
	}
	leaf, err := t.leafOf(in)
	if leaf.set != nil {
		leaf.set.Copy(into)
		return nil
	}
	into.ClearAll()
	for _, r := range leaf.rows {
		into.Set(r.scenario)
	}
	return err
}

// leafOf returns the rows that allow the input, or none if it fails.
func (t *Table) leafOf(in Input) (*node, error) {
	at := t.root
	for at.column != nil {
		branch, err := at.branch(in)
		if err != nil {
			return &node{}, err
		}
		next := at.next[branch].Load()
		if next == nil && t.size.Load() >= maxTreeSize {
			rows, err := t.sift(at.rowsOf(branch, in), in, len(t.columns))
			return &node{rows: rows}, err
		}
		if next == nil {
			rows, err := t.sift(at.rowsOf(branch, in), in, at.column.end)
			if err != nil {
				return &node{}, err
			}
			next = t.newNode(rows)
			at.next[branch].Store(next)
		}
		at = next
	}
	return at, nil
}

// rowsOf returns at least the rows that the input's branch keeps.
func (n *node) rowsOf(branch int, in Input) []row {
	if n.filed == nil {
		return n.rows
	}
	f := n.column.field
	rows, value := slices.Clone(n.filed[branch]), f.term(in)
	for _, other := range n.others {
		if other.bounds.Admits(f.variable, value) {
			rows = append(rows, other.row)
		}
	}
	return rows
}

// file spares each branch a look at all the rows.
func (t *Table) file(n *node) {
	n.filed = make([][]row, len(n.next))
	for _, r := range n.rows {
		var literals []Literal
		for _, c := range r.cells {
			if c.column < n.column.end {
				literals = append(literals, Literal{t.columns[c.column].predicate, c.negated})
			}
		}
		bounds := Conjunction(literals).Bounds()
		branches, few := n.column.field.branches(bounds, n.turns)
		if bounds.Inhabited() && !few {
			r.cells = r.cells[len(literals):]
		}
		if !few {
			n.others = append(n.others, boundedRow{r, bounds})
			continue
		}
		for _, branch := range branches {
			n.filed[branch] = append(n.filed[branch], r)
		}
	}
}

func (n *node) branch(in Input) (int, error) {
	if f := n.column.field; f != nil {
		return f.branch(in, n.turns), nil
	}
	holds, err := n.column.predicate.Holds(in)
	if holds {
		return 1, err
	}
	return 0, err
}

// sift decides the columns before end, and returns what is left of the rows that they allow.
func (t *Table) sift(rows []row, in Input, end int) (kept []row, err error) {
	type answer struct {
		column       int32
		known, holds bool
	}
	var answers [256]answer // the latest, as there can be far more columns than these rows have
	for _, r := range rows {
		allowed := true
		for ; allowed && len(r.cells) > 0 && r.cells[0].column < end; r.cells = r.cells[1:] {
			column := r.cells[0].column
			a := &answers[column%len(answers)]
			if !a.known || a.column != int32(column) {
				holds, err := t.columns[column].predicate.Holds(in)
				if err != nil {
					return nil, err
				}
				*a = answer{int32(column), true, holds}
			}
			allowed = a.holds != r.cells[0].negated
		}
		if allowed {
			kept = append(kept, r)
		}
	}
	return kept, nil
}

func (t *Table) newNode(rows []row) *node {
	n, first := &node{rows: rows}, len(t.columns)
	for _, r := range rows {
		if len(r.cells) > 0 {
			first = min(first, r.cells[0].column)
		}
	}
	if first < len(t.columns) {
		n.column = &t.columns[first]
		branches := 2
		if f := n.column.field; f != nil {
			n.turns = t.turnsOf(rows, n.column.end)
			branches = max(f.constructors, len(n.turns)+1)
		}
		if n.next = make([]atomic.Pointer[node], branches); min(branches, len(rows)) > manyBranches {
			t.file(n)
		}
	} else if len(rows) > max(manyBranches, int(t.width/64)) {
		n.set = bitset.New(t.width)
		for _, r := range rows {
			n.set.Set(r.scenario)
		}
	}
	t.size.Add(int64(10 + 4*len(rows) + 2*len(n.turns) + len(n.next)))
	return n
}

// turnsOf returns, in order, the turns of the columns before end that the rows have yet to decide.
func (t *Table) turnsOf(rows []row, end int) (turns []num.Num) {
	for _, r := range rows {
		for _, c := range r.cells {
			if c.column < end {
				turns = append(turns, t.columns[c.column].turns...)
			}
		}
	}
	slices.SortFunc(turns, num.Num.Cmp)
	return slices.Clone(slices.CompactFunc(turns, func(a, b num.Num) bool { return a.Cmp(b) == 0 }))
}
