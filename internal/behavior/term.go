package behavior

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"slices"
	"strconv"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/machine"
)

// A form is the content of a term, with the meanings that a Node has.
type form struct {
	op          Op
	kids        []*term
	exprs       []*formula.Expr
	index       int
	min, max    int
	actions     []int
	name, place string
	part        *part
	text        string // a state of the part; or of the model, to start from
	started     bool   // text is one to start from, in place of the initial states
}

// A term is an interned form, so equal terms are one pointer.
type term struct {
	form
	id     int
	hash   uint64 // of its content: unlike the id, the same whichever worker comes first
	traits traits
	free   []int   // variables
	leaves []*term // different ones, and two at most: it only matters whether there are several

	isGap     bool
	atGap     bool    // it is a sequence that begins with a gap, or is running one
	isOffer   bool    // it is a sequence that leads nowhere, or is running one
	gapsAhead []*term // the next few different ones in a sequence, after its first operand

	frames []*term
	front  *front
	opened *term
	steps  map[int][]*term // of a table, by action
	busy   bool            // its front is being worked out
}

// Traits say what a term has anywhere in it.
type traits uint8

const (
	runsModel traits = 1 << iota // the model or a graph, entered or not
	hasLeaf                      // entered
	hasEither
	hasCopy  // an afterCopy
	hasCall  // apart from its return
	assigns  // to a model that runs beside it
	binds    // a value of the step that is being taken
	volatile // a value that depends on more than that step's arguments and results
)

func (t *term) is(any traits) bool { return t.traits&any != 0 }

func (t *term) isLeaf() bool { return t.op == at || t.op == hole || t.op == after || t.op == afterCopy }

// members returns the alternatives of a choice, or the steps of a table.
func (t *term) members() []*term {
	switch t.op {
	case Choice:
		return t.kids
	case Stop:
		return nil
	}
	return []*term{t}
}

func byHash(a, b *term) int { return cmp.Or(cmp.Compare(a.hash, b.hash), a.id-b.id) }

// compile makes terms of the plan, and returns the root.
func (e *engine) compile() *term {
	e.done, e.stop = e.intern(form{op: Done}), e.intern(form{op: Stop})
	e.traits, e.definitions = make([]traits, len(e.plan.Definitions)), make([]*term, len(e.plan.Definitions))
	// A definition has the traits of those that it uses, which may include itself.
	e.plan.Settle(func(i int) bool {
		before := e.traits[i]
		e.definitions[i] = e.fromNode(e.plan.Definitions[i].Body)
		e.traits[i] |= e.definitions[i].traits
		return e.traits[i] != before
	})
	return e.fromNode(e.plan.Root)
}

func (e *engine) fromNode(n *Node) *term {
	f := form{op: n.Op, exprs: n.Exprs, index: n.Index, min: n.Min, max: n.Max, actions: n.Actions, name: n.Name, place: n.Place}
	f.kids = e.appendOperands(nil, n)
	return e.make(f)
}

// appendOperands looks through a sequence in a sequence, and a choice in a choice. Making a term of
// each would take the square of their depth.
func (e *engine) appendOperands(terms []*term, n *Node) []*term {
	for _, kid := range n.Kids {
		if kid.Op == n.Op && (n.Op == Sequence || n.Op == Choice) {
			terms = e.appendOperands(terms, kid)
		} else {
			terms = append(terms, e.fromNode(kid))
		}
	}
	return terms
}

func (e *engine) key(expr *formula.Expr) string {
	key, known := e.keys[expr]
	if !known {
		size := 0
		expr.Walk(func(*formula.Expr) {
			if size++; size > maxFormula {
				formula.Fail(expr.Place, "let a step give the variable its value before it is passed on",
					"this expression has more than %d parts, with the machine's arguments written out", maxFormula)
			}
		})
		key = expr.Key()
		e.spend(2 * len(key))
		e.keys[expr] = key
	}
	return key
}

// find returns the term of a form, or nil. It leaves the key in the scratch, where its content comes first.
func (e *engine) find(f *form) (known *term, content int) {
	key := e.appendContent(e.scratch[:0], f)
	content = len(key)
	if f.part != nil {
		key = binary.AppendUvarint(key, uint64(f.part.index))
	}
	for _, kid := range f.kids {
		key = binary.AppendUvarint(key, uint64(kid.id))
	}
	e.scratch = key
	return e.terms[string(key)], content
}

func (e *engine) intern(f form) *term {
	known, content := e.find(&f)
	if known != nil {
		return known
	}
	key := e.scratch
	e.spend(termCost + 2*len(key) + 8*len(f.kids))
	t := &term{form: f, id: len(e.terms)}
	e.terms[string(key)] = t
	e.inherit(t)
	if key = key[:content]; f.part != nil {
		key = binary.LittleEndian.AppendUint64(key, f.part.hash)
	}
	for _, kid := range f.kids {
		key = binary.LittleEndian.AppendUint64(key, kid.hash)
	}
	hash := fnv.New64a()
	_, _ = hash.Write(key) // a hash never fails
	t.hash = hash.Sum64()
	return t
}

// appendContent appends all that tells a form from others, but for its part and its kids.
func (e *engine) appendContent(key []byte, f *form) []byte {
	var used traits // which grow while the plan is compiled
	if f.op == Use {
		used = e.traits[f.index]
	}
	key = strconv.AppendBool(append(key, byte(f.op), byte(used)), f.started)
	for _, n := range [...]int{f.index, f.min, f.max, len(f.actions), len(f.exprs), len(f.text)} {
		key = binary.AppendVarint(key, int64(n))
	}
	for _, action := range f.actions {
		key = binary.AppendVarint(key, int64(action))
	}
	for _, expr := range f.exprs {
		key = append(key, e.key(expr)...)
	}
	if key = append(key, f.text...); f.op == Fail {
		key = append(key, f.place...)
	}
	return key
}

// inherit works out the traits, the free variables and the leaves of a new term.
func (e *engine) inherit(t *term) {
	for _, kid := range t.kids {
		t.traits |= kid.traits
		t.free = append(t.free, kid.free...)
		t.addLeaves(kid.leaves)
	}
	for _, expr := range t.exprs {
		expr.Walk(func(part *formula.Expr) {
			isObject := part.Type.Kind == machine.Object
			switch {
			case part.Op == formula.Var:
				t.free = append(t.free, part.Index)
			case part.Op == formula.Assign && !t.kids[0].is(runsModel):
				t.traits |= assigns
			case part.Op == formula.Now && (isObject || part.ReadsState()), part.Op == formula.Const && isObject && part.Value.Int > 0:
				t.traits |= binds | volatile
			case part.Op == formula.Now:
				t.traits |= binds
			}
		})
	}
	slices.Sort(t.free)
	t.free = slices.Compact(t.free)
	switch t.op {
	case Pick, Let:
		t.free = slices.DeleteFunc(t.free, t.declares)
	case Use:
		t.traits |= e.traits[t.index]
	case Model:
		t.traits |= runsModel
	case Call:
		t.traits |= hasCall
	case Build:
		t.traits, t.leaves = t.traits&(runsModel|binds|volatile), nil // the rest stay inside it
	case afterCopy:
		t.traits |= hasCopy
	case either:
		t.traits |= hasEither
	case at, hole:
		if t.traits |= hasLeaf; t.part.graph == nil || t.part.graph.runsModel {
			t.traits |= runsModel
		}
	}
	if t.findGaps(); t.isLeaf() {
		t.leaves = []*term{t}
	}
}

func (t *term) addLeaves(leaves []*term) {
	if t.leaves == nil {
		t.leaves = slices.Clip(leaves)
	}
	for _, leaf := range leaves {
		if len(t.leaves) == 1 && t.leaves[0] != leaf {
			t.leaves = append(t.leaves, leaf)
		}
	}
}

// declares reports whether a Let or Pick has the variable.
func (f *form) declares(variable int) bool {
	return slices.ContainsFunc(f.exprs[:f.index], func(v *formula.Expr) bool { return v.Index == variable })
}
