// Package formula holds Cord's expressions, typed and with their names resolved, and evaluates them.
//
// Argument patterns, where blocks and pre- and postconstraints all become formulas. The same trees
// are evaluated here, searched for values by package params, and put to the solver by package cord.
//
// The runner of a Go model links this package, so it uses only the standard library.
package formula

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/specloom/specloom/internal/machine"
)

// An Expr is a node of a formula. It is never changed once it is made.
type Expr struct {
	Op    Op
	Type  *machine.Type
	Args  []*Expr
	Value machine.Scalar
	Index int
	Name  string // of a field, variable or parameter
	Place string // "file:line"
}

// An Op is a kind of node.
type Op uint8

// The kinds.
const (
	Const    Op = iota // Value
	Arg                // the step's argument Index
	Result             // the step's result Index
	Var                // the variable Index, of a let or a machine
	Now                // Args[0], as it is at the step that is being taken
	State              // the field Name of the model's state; Value.Text may say of which copy
	Ask                // the model's query Index, on Args; likewise
	Field              // Args[0].Name
	Element            // Args[0][Args[1]]
	Length             // of Args[0]
	Contains           // Args[0] has the member, key or substring Args[1]
	HasPrefix
	HasSuffix
	Record  // Args are the fields
	Convert // Args[0], to Type
	Not
	And
	Or
	Choose // Args[0] ? Args[1] : Args[2]
	Equal
	Less
	LessOrEqual
	Add
	Subtract
	Multiply
	Divide
	Remainder
	BitAnd
	BitOr
	BitXor
	ShiftLeft
	ShiftRight
	In        // Args[0] is one of Args[1:], which may be ranges or Instances
	Range     // from Args[0] to Args[1], inclusive
	Instances // every object of the state
	Assign    // Args[0] = Args[1]
	Limit     // after the step there are at most Index objects of the type Name

	// The rest steer the choice of values, and are true of every step.

	Prefer    // try the values of the In at Args[0], rather than the model's own
	Offer     // try those, if nothing else gives the parameter values
	Sample    // like Offer, but they are only some of those that the conditions allow
	Combine   // cover every Index of Args together, or all of them if Index is 0
	Expansion // like a Combine of all the parameters, if there is no other
	Seed      // some row satisfies Args[0]
	Isolate   // Args[0] holds in one row only
	Expand    // Args must have values when a let is entered
	Shuffle   // Index seeds the choice of rows
)

// Steers reports whether e only steers the choice of values.
func (e *Expr) Steers() bool { return e.Op >= Prefer }

// Open stands for any value, where nothing gives one: no pattern, no domain and no model.
func Open() machine.Scalar { return machine.Scalar{Int: math.MinInt64, Text: "_"} }

// BoolType returns the type of conditions.
func BoolType() *machine.Type { return &machine.Type{Name: "bool", Kind: machine.Bool} }

// Test returns a boolean node, at the place of its first operand.
func Test(op Op, args ...*Expr) *Expr {
	e := &Expr{Op: op, Type: BoolType(), Args: args}
	if len(args) > 0 {
		e.Place = args[0].Place
	}
	return e
}

// Constant returns a value of the type of e, at its place.
func (e *Expr) Constant(value machine.Scalar) *Expr {
	return &Expr{Op: Const, Type: e.Type, Value: value, Place: e.Place}
}

// Member returns a field of e.
func (e *Expr) Member(field *machine.Param) *Expr {
	return &Expr{Op: Field, Type: &field.Type, Name: field.Name, Args: []*Expr{e}, Place: e.Place}
}

// Walk visits e and all its parts.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// Has reports whether any node of e has one of the ops.
func (e *Expr) Has(ops ...Op) bool {
	return slices.Contains(ops, e.Op) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Has(ops...) })
}

// ReadsState reports whether e needs a state of the model.
func (e *Expr) ReadsState() bool { return e.Has(State, Ask) }

// Root returns what e is a field of, at any depth; or else e.
func (e *Expr) Root() *Expr {
	for e.Op == Field {
		e = e.Args[0]
	}
	return e
}

// Path returns the names on the way from the root of e to e.
func (e *Expr) Path() []string {
	if e.Op == Field {
		return append(e.Args[0].Path(), e.Name)
	}
	return []string{e.Name}
}

// Conjuncts appends the conditions whose conjunction is e.
func (e *Expr) Conjuncts(to []*Expr) []*Expr {
	if e.Op != And {
		return append(to, e)
	}
	for _, arg := range e.Args {
		to = arg.Conjuncts(to)
	}
	return to
}

// Rewrite replaces, from the top down, each node for which replace returns another.
// A part that is left with only constant operands becomes a constant.
func (e *Expr) Rewrite(replace func(*Expr) *Expr) *Expr {
	if replacement := replace(e); replacement != nil {
		return replacement
	}
	args := RewriteAll(e.Args, replace)
	if slices.Equal(args, e.Args) {
		return e
	}
	changed := *e
	changed.Args = args
	return changed.Folded()
}

// RewriteAll rewrites each of the formulas.
func RewriteAll(exprs []*Expr, replace func(*Expr) *Expr) []*Expr {
	rewritten := slices.Clone(exprs)
	for i, e := range exprs {
		rewritten[i] = e.Rewrite(replace)
	}
	return rewritten
}

// Folded returns the value of e if its operands are constants, and otherwise e.
func (e *Expr) Folded() (folded *Expr) {
	if e.Op < Field || e.Op > In || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Op != Const }) {
		return e
	}
	var err error // a failure counts only if the formula is ever evaluated
	folded = e
	defer Catch(&err)
	return e.Constant(new(Env).Value(e))
}

// Key returns a text that two formulas share if they mean the same, wherever they were written.
func (e *Expr) Key() string { return string(e.appendKey(nil)) }

func (e *Expr) appendKey(key []byte) []byte {
	key = strconv.AppendInt(append(key, '(', 'A'+byte(e.Op), '0'+byte(e.Type.Kind)), int64(e.Index), 10)
	switch e.Op {
	case Const:
		// The digits are padded so that keys sort as numbers do.
		key = fmt.Appendf(key, " %016x%q", uint64(e.Value.Int)^1<<63, e.Value.Text)
	case State:
		key = append(append(append(key, ' '), e.Name...), e.Value.Text...)
	case Ask:
		key = append(key, e.Value.Text...)
	case Field, Limit:
		key = append(append(key, ' '), e.Name...)
	case Convert, Var:
		key = append(append(key, ' '), e.Type.Name...)
	}
	for _, arg := range e.Args {
		key = arg.appendKey(key)
	}
	return append(key, ')')
}

// Fail stops the work with a fault, which Catch turns into an error.
func Fail(place, hint, format string, args ...any) {
	panic(failure{&machine.Fault{Message: fmt.Sprintf(format, args...), Hint: hint, Place: place}})
}

// Must is like Fail, for an error that may be nil.
func Must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

type failure struct{ error }

// Catch, when deferred, stores what Fail or Must was called with.
func Catch(err *error) {
	if problem := recover(); problem != nil {
		failed, ok := problem.(failure)
		if !ok {
			panic(problem)
		}
		*err = failed.error
	}
}
