package formula

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/machine"
)

// An Env holds what formulas read. Its methods Fail if a formula cannot be evaluated.
type Env struct {
	Args, Results []machine.Scalar
	Instances     []machine.Instance
	// Model returns an inspector that has loaded the state that a node reads, or nil if no model runs here.
	Model func(reader *Expr) machine.Inspector
	// MetOpen is set to an Open value when a condition tests it, and Excluded too if that is under a Not.
	MetOpen, Excluded *Expr

	undefined *Expr           // the first division by zero, or element that does not exist
	lists     map[*Expr]*list // the long ones
}

// A list holds the items of an In, so that a value need not be compared with each constant.
type list struct {
	constants map[machine.Scalar]bool
	others    []*Expr
}

const (
	shortList = 16
	maxLists  = 1024 // after which an Env forgets them
	// maxText bounds the bytes of joined text, which can double at each step.
	maxText = 1 << 20
)

// Holds reports whether a condition on values is true. One that divides by zero is not, so that
// the order of the conditions in a block does not matter.
func (env *Env) Holds(e *Expr) bool {
	env.undefined = nil
	return env.eval(e).Int != 0 && env.undefined == nil
}

// Defined returns the value of e, if it has one.
func (env *Env) Defined(e *Expr) (machine.Scalar, bool) {
	env.undefined = nil
	value := env.eval(e)
	return value, env.undefined == nil
}

// Value returns the value of e.
func (env *Env) Value(e *Expr) machine.Scalar {
	value, ok := env.Defined(e)
	if !ok && env.undefined.Op == Element {
		Fail(env.undefined.Place, "test the length first", "this reads an element that does not exist")
	} else if !ok {
		Fail(env.undefined.Place, "test the right operand first", "this divides by zero, or shifts by a negative count")
	}
	return value
}

// Inspector returns the model that e reads.
func (env *Env) Inspector(e *Expr) (inspector machine.Inspector) {
	if env.Model != nil {
		inspector = env.Model(e)
	}
	if inspector == nil {
		Fail(e.Place, "run this behaviour beside the model: `… || construct model program`",
			"`%s` belongs to the model's state, but no model is running here", e.Name)
	}
	return inspector
}

// Bool returns a truth as a scalar.
func Bool(b bool) machine.Scalar {
	if b {
		return machine.Scalar{Int: 1}
	}
	return machine.Scalar{}
}

func (env *Env) undefine(e *Expr) machine.Scalar {
	env.undefined = cmp.Or(env.undefined, e)
	return machine.Scalar{}
}

func (env *Env) eval(e *Expr) machine.Scalar {
	switch e.Op {
	case Const:
		return e.Value
	case Arg:
		return env.Args[e.Index]
	case Result:
		return env.Results[e.Index]
	case Var:
		Fail(e.Place, "give it values with `where`, or use it first as a whole argument of a step", "`%s` has no value yet", e.Name)
	case Now:
		return env.eval(e.Args[0])
	case State:
		return stateField(env.Inspector(e).Show(), e)
	case Ask:
		answer, err := env.Inspector(e).Ask(e.Index, env.all(e.Args))
		Must(err)
		return Bool(answer)
	case Record:
		return MakeRecord(e.Type, env.all(e.Args))
	case Field:
		return field(env.eval(e.Args[0]), e)
	case Not:
		return Bool(env.isFalse(e.Args[0]))
	case And:
		return Bool(!slices.ContainsFunc(e.Args, func(arg *Expr) bool { return env.eval(arg).Int == 0 }))
	case Or:
		return Bool(slices.ContainsFunc(e.Args, func(arg *Expr) bool { return env.eval(arg).Int != 0 }))
	case Choose:
		return env.eval(e.Args[2-env.eval(e.Args[0]).Int])
	case In:
		return Bool(env.isIn(e))
	case Limit:
		return Bool(!slices.ContainsFunc(env.Instances, func(o machine.Instance) bool { return o.Type == e.Name && o.After > int64(e.Index) }))
	}
	return env.operate(e)
}

func (env *Env) all(exprs []*Expr) []machine.Scalar {
	values := make([]machine.Scalar, len(exprs))
	for i, e := range exprs {
		values[i] = env.known(e)
	}
	return values
}

func (env *Env) known(e *Expr) machine.Scalar {
	value := env.eval(e)
	if value == Open() {
		Fail(e.Place, "give it values in the config, with `where "+e.Root().Name+" in {…}`", "`%s` has no values", strings.Join(e.Path(), "."))
	}
	return value
}

func (env *Env) isFalse(e *Expr) bool {
	before := env.MetOpen
	env.MetOpen = nil
	isFalse := env.eval(e).Int == 0
	env.Excluded, env.MetOpen = cmp.Or(env.Excluded, env.MetOpen), cmp.Or(before, env.MetOpen)
	return isFalse
}

func (env *Env) listOf(e *Expr) *list {
	if env.lists[e] != nil {
		return env.lists[e]
	}
	l, kind := &list{constants: map[machine.Scalar]bool{}}, e.Args[0].Type.Kind
	for _, item := range e.Args[1:] {
		if item.Op == Const && item.Type.Kind == kind && kind != machine.Float {
			l.constants[item.Value] = true
		} else {
			l.others = append(l.others, item)
		}
	}
	if env.lists == nil || len(env.lists) >= maxLists {
		env.lists = map[*Expr]*list{}
	}
	env.lists[e] = l
	return l
}

func (env *Env) isIn(e *Expr) bool {
	subject, items := e.Args[0], e.Args[1:]
	value := env.eval(subject)
	if value == Open() {
		env.MetOpen = subject
		return false
	}
	if len(items) > shortList {
		l := env.listOf(e)
		if items = l.others; l.constants[value] {
			return true
		}
	}
	return slices.ContainsFunc(items, func(item *Expr) bool {
		switch item.Op {
		case Instances:
			return value.Int > 0
		case Range:
			low, high := item.Args[0], item.Args[1]
			return compare(env.known(low), value, low, subject) <= 0 && compare(value, env.known(high), subject, high) <= 0
		}
		return compare(value, env.known(item), subject, item) == 0
	})
}

// operate evaluates a node that needs the values of all its operands.
func (env *Env) operate(e *Expr) machine.Scalar {
	left := e.Args[0]
	a := env.known(left)
	switch e.Op {
	case Length:
		return machine.Scalar{Int: int64(length(a, left.Type))}
	case Convert:
		return convert(a, e)
	}
	right := e.Args[1]
	b := env.known(right)
	switch e.Op {
	case Equal:
		return Bool(compare(a, b, left, right) == 0)
	case Less:
		return Bool(compare(a, b, left, right) < 0)
	case LessOrEqual:
		return Bool(compare(a, b, left, right) <= 0)
	case HasPrefix:
		return Bool(strings.HasPrefix(a.Text, b.Text))
	case HasSuffix:
		return Bool(strings.HasSuffix(a.Text, b.Text))
	case Contains:
		return Bool(contains(a, b, left.Type))
	case Element:
		if value, found := element(a, b, left.Type); found {
			return value
		}
		return env.undefine(e)
	}
	switch {
	case e.Type.Kind == machine.String:
		if len(a.Text)+len(b.Text) > maxText {
			Fail(e.Place, "join fewer or shorter texts", "this makes a text of more than %d MB", maxText>>20)
		}
		return machine.Scalar{Text: a.Text + b.Text}
	case (e.Op == Divide || e.Op == Remainder) && b.Int == 0, (e.Op == ShiftLeft || e.Op == ShiftRight) && b.Int < 0:
		return env.undefine(e)
	case e.Type.Kind == machine.Float:
		return calculateFloat(e.Op, FloatOf(a), FloatOf(b))
	}
	n, fits := calculate(e.Op, a.Int, b.Int)
	if bitwise := BitAnd <= e.Op && e.Op <= BitXor; !fits || a.Text+b.Text != "" || !bitwise && (isHuge(a, left) || isHuge(b, right)) {
		Fail(e.Place, "use smaller values", "this arithmetic does not fit in 64 bits")
	}
	return machine.Scalar{Int: n}
}

func isHuge(value machine.Scalar, e *Expr) bool { return e.Type.Kind == machine.Uint && value.Int < 0 }

// compare orders a and b, which are the values of two formulas.
func compare(a, b machine.Scalar, left, right *Expr) int {
	switch hugeA, hugeB := isHuge(a, left), isHuge(b, right); {
	case left.Type.Kind == machine.Float && min(Bits(left.Type), Bits(right.Type)) == 32:
		return cmp.Compare(float32(FloatOf(a)), float32(FloatOf(b)))
	case left.Type.Kind == machine.Float:
		return cmp.Compare(FloatOf(a), FloatOf(b))
	case hugeA != hugeB:
		return int(Bool(hugeA).Int - Bool(hugeB).Int)
	}
	return cmp.Or(cmp.Compare(a.Int, b.Int), cmp.Compare(a.Text, b.Text))
}

func calculate(op Op, a, b int64) (n int64, fits bool) {
	switch op {
	case Add:
		return a + b, (a+b > a) == (b > 0)
	case Subtract:
		return a - b, (a-b < a) == (b > 0)
	case Multiply:
		return a * b, a == 0 || a*b/a == b && (a != -1 || b != math.MinInt64)
	case Divide:
		return a / b, a != math.MinInt64 || b != -1
	case Remainder:
		return a % b, true
	case BitAnd:
		return a & b, true
	case BitOr:
		return a | b, true
	case BitXor:
		return a ^ b, true
	case ShiftLeft:
		return a << b, a<<b>>b == a
	}
	return a >> b, true
}

func calculateFloat(op Op, a, b float64) machine.Scalar {
	switch op {
	case Add:
		return Float(a + b)
	case Subtract:
		return Float(a - b)
	case Multiply:
		return Float(a * b)
	case Divide:
		return Float(a / b)
	}
	return Float(math.Mod(a, b))
}

func convert(value machine.Scalar, e *Expr) machine.Scalar {
	from := e.Args[0].Type.Kind
	switch {
	case e.Type.Kind != machine.Float && from == machine.Float:
		return Wrap(machine.Scalar{Int: int64(FloatOf(value))}, e.Type)
	case e.Type.Kind != machine.Float:
		return Wrap(value, e.Type)
	case from == machine.Composite:
		value = Float(ratio(value.Text))
	case from == machine.Uint:
		value = Float(float64(uint64(value.Int)))
	case from != machine.Float:
		value = Float(float64(value.Int))
	}
	if Bits(e.Type) == 32 {
		return Float(float64(float32(FloatOf(value))))
	}
	return value
}
