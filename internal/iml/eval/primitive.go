package eval

import (
	"cmp"
	"strings"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/num"
)

func (c *compiler) primitive(e *ir.Primitive) operand {
	args := c.exprs(e.Args)
	switch {
	case e.Op == ir.Equal:
		return c.equal(args[0], args[1])
	case e.Op >= ir.Head:
		return c.fold(collection(e, runAll(args)), args...)
	case len(args) == 1:
		return c.fold(unary(e, args[0].run()), args...)
	}
	return c.fold(binaryOp(e, runAll(args)), args...)
}

func (c *compiler) equal(a, b operand) operand {
	if equal, ok := c.trial.supposes(a, b); ok {
		return constant(Bool(equal))
	}
	if a.isWord() {
		a, b = b, a
	}
	left := a.run()
	if word := b.value; b.isWord() {
		return c.fold(func(t *thread) Value { return Bool(left(t) == word) }, a)
	}
	right := b.run()
	return c.fold(func(t *thread) Value { return Bool(t.equal(left(t), right(t))) }, a, b)
}

// binaryOp compiles an operation on numbers or strings that has more than one operand.
func binaryOp(e *ir.Primitive, args []code) code {
	left, right := args[0], args[1]
	arithmetic := func(op func(x, y num.Num) num.Num) code {
		return func(t *thread) Value {
			x, y := left(t), right(t)
			if isSmall(x.n) && isSmall(y.n) {
				return Number(op(x.n, y.n))
			}
			return Number(bounded(op(t.operand(x), t.operand(y)), &e.Span))
		}
	}
	search := func(found func(whole, part string) bool) code {
		return func(t *thread) Value { return Bool(found(t.text(left(t)), t.text(right(t)))) }
	}
	switch e.Op {
	case ir.Less:
		return func(t *thread) Value { return Bool(t.order(left(t), right(t)) < 0) }
	case ir.LessEqual:
		return func(t *thread) Value { return Bool(t.order(left(t), right(t)) <= 0) }
	case ir.Add:
		return arithmetic(num.Num.Add)
	case ir.Subtract:
		return arithmetic(num.Num.Sub)
	case ir.Multiply:
		return arithmetic(num.Num.Mul)
	case ir.Divide:
		return arithmetic(func(x, y num.Num) num.Num { quotient, _ := x.DivMod(y); return quotient })
	case ir.Modulo:
		return arithmetic(func(x, y num.Num) num.Num { _, remainder := x.DivMod(y); return remainder })
	case ir.Quotient:
		return arithmetic(num.Num.Quo)
	case ir.Power:
		return func(t *thread) Value { return t.power(left(t), right(t), &e.Span) }
	case ir.Substring:
		return func(t *thread) Value { return String(num.Substring(left(t).Text(), right(t).n, args[2](t).n)) }
	case ir.HasPrefix:
		return search(strings.HasPrefix)
	case ir.HasSuffix:
		return search(strings.HasSuffix)
	case ir.Contains:
		return search(strings.Contains)
	}
	return func(t *thread) Value {
		first, second := t.text(left(t)), t.text(right(t))
		if len(first)+len(second) > ir.MaxBytes {
			panic(ir.StringTooLong(e.Span))
		}
		return String(first + second)
	}
}

func unary(e *ir.Primitive, arg code) code {
	switch e.Op {
	case ir.Not:
		return func(t *thread) Value { return Bool(!arg(t).Bool()) }
	case ir.Negate:
		return func(t *thread) Value { return Number(t.operand(arg(t)).Neg()) }
	case ir.Truncate:
		return func(t *thread) Value { return Number(t.operand(arg(t)).Trunc()) }
	case ir.Digits:
		return func(t *thread) Value { return String(t.operand(arg(t)).String()) }
	case ir.Natural:
		return func(t *thread) Value {
			text := arg(t).Text()
			t.spend(len(text) * (1 + len(text)/4096) / 16)
			return Number(bounded(num.Natural(text), &e.Span))
		}
	case ir.Length:
		return func(t *thread) Value { return Number(num.Int(int64(len(arg(t).Text())))) }
	}
	return arg // ir.ToReal: ints and reals are held alike
}

// operand returns a number, and charges for arithmetic on it.
func (t *thread) operand(v Value) num.Num {
	if !isSmall(v.n) {
		t.spendOn(v.n)
	}
	return v.n
}

func (t *thread) spendOn(n num.Num) {
	const allocations = 16
	t.spend(allocations + ir.Effort(n))
}

// text returns a string, and charges for a pass over it.
func (t *thread) text(v Value) string {
	t.spend(len(v.Text()) / 16)
	return v.Text()
}

func bounded(n num.Num, at *diag.Span) num.Num {
	if !isSmall(n) && n.Bits() > ir.MaxBits {
		panic(ir.NumberTooLarge(*at))
	}
	return n
}

func (t *thread) power(base, exponent Value, at *diag.Span) Value {
	n, fits := exponent.n.Int64()
	if !fits {
		panic(ir.ExponentTooLarge(*at))
	}
	t.spend(exponent.n.Bits())
	return ir.Raise(base, n, Number(num.Int(1)), func(x, y Value) Value {
		return Number(bounded(t.operand(x).Mul(t.operand(y)), at))
	})
}

func (t *thread) order(a, b Value) int {
	if isSmall(a.n) && isSmall(b.n) {
		return cmp.Compare(a.word(), b.word())
	}
	return t.operand(a).Cmp(t.operand(b))
}

func (t *thread) equal(a, b Value) bool {
	if a.ref == nil && isSmall(a.n) {
		return a == b
	}
	if b.ref == nil || a.ref != nil && b.ref.size < a.ref.size {
		a, b = b, a
	}
	return Equal(t.comparable(a), b)
}

// comparable returns a value, and charges for comparing it.
func (t *thread) comparable(v Value) Value {
	// Sharing lets a few steps build a value that is far too large to walk.
	if v.ref != nil {
		if t.spend(int(v.ref.size)); v.ref.size == maxSize {
			panic(tooDeep)
		}
	}
	t.operand(v)
	return v
}
