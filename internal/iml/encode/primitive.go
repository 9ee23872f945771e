package encode

import (
	"fmt"

	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/smt"
)

// variableSize is the guess at the bits or bytes of a variable's value.
const variableSize = 64

func sizeOf(v Value) int {
	switch {
	case !v.term.IsConst():
		return max(v.size, variableSize)
	case v.term.Sort() == smt.StringSort:
		return len(v.term.Text())
	}
	return v.term.Num().Bits()
}

// derive returns the value of a term that was built from the operands. Building one flattens and rewrites the chain
// of operations below it, so the charge grows with that chain.
func (e *encoder) derive(term *smt.Term, size int, operands ...Value) Value {
	v := Value{term: term}
	if !term.IsConst() {
		for _, operand := range operands {
			v.height = max(v.height, operand.height+1)
		}
		v.size = size
	}
	e.spend(1 + v.height/16 + len(term.Args())/3)
	return v
}

func (e *encoder) scalar(c *ir.Const) Value {
	e.spend(ir.Effort(c.Number) + len(c.Text)/64)
	switch c.Sort {
	case ir.Bool:
		return Value{term: smt.Bool(c.Number.Sign() != 0)}
	case ir.Int:
		return Value{term: smt.Int(c.Number)}
	case ir.Real:
		return Value{term: smt.Real(c.Number)}
	}
	return Value{term: smt.String(c.Text)}
}

// numberLike returns n in the sort of v.
func numberLike(v Value, n int64) Value {
	if v.term.Sort() == smt.RealSort {
		return Value{term: smt.Real(num.Int(n))}
	}
	return Value{term: smt.Int(num.Int(n))}
}

func (e *encoder) primitive(x *ir.Primitive, args []Value) Value {
	const hint = "rule it out with a guard, unless you mean `x / 0 = 0` and `x mod 0 = x`"
	if x.Op >= ir.Head {
		return e.collection(x, args)
	}
	switch x.Op {
	case ir.Equal:
		return e.equal(args[0], args[1])
	case ir.Power:
		return e.power(x, args[0], args[1])
	case ir.Divide, ir.Quotient:
		e.warn(Hazard{x.Span, "this can divide by zero, which gives 0", hint, e.equal(args[1], numberLike(args[1], 0)).term})
	case ir.Modulo:
		e.warn(Hazard{x.Span, "this can take a remainder by zero, which gives the dividend", hint, e.equal(args[1], numberLike(args[1], 0)).term})
	case ir.Substring:
		return e.derive(smt.Substring(args[0].term, args[1].term, args[2].term), sizeOf(args[0]), args...)
	}
	return e.operate(x, x.Op, args...)
}

func (e *encoder) operate(x *ir.Primitive, op ir.Op, args ...Value) Value {
	for _, arg := range args {
		if arg.term.IsConst() {
			e.spend(ir.Effort(arg.term.Num()) + len(arg.term.Text())/64)
		}
	}
	a, b := args[0], args[len(args)-1]
	size := max(sizeOf(a), sizeOf(b))
	switch op {
	case ir.Multiply, ir.Concat:
		size = sizeOf(a) + sizeOf(b)
	case ir.Quotient:
		size = sizeOf(a) + 2*sizeOf(b) // twice, since x + 1/x doubles the size of x
	case ir.Length:
		size = 0
	}
	result := e.derive(term(op, a.term, b.term), size, args...)
	if a.term.IsConst() != b.term.IsConst() || op == ir.Negate {
		result.cases = max(a.cases, b.cases) // equality sees through an offset or a sign
	}
	switch sort := result.term.Sort(); {
	case sort == smt.StringSort && sizeOf(result) > ir.MaxBytes:
		panic(ir.StringTooLong(x.Span))
	case (sort == smt.IntSort || sort == smt.RealSort) && sizeOf(result) > ir.MaxBits:
		panic(ir.NumberTooLarge(x.Span))
	}
	return result
}

// term ignores b if the operation has one operand.
func term(op ir.Op, a, b *smt.Term) *smt.Term {
	switch op {
	case ir.Not:
		return smt.Not(a)
	case ir.Less:
		return smt.Lt(a, b)
	case ir.LessEqual:
		return smt.Le(a, b)
	case ir.Add:
		return smt.Add(a, b)
	case ir.Subtract:
		return smt.Sub(a, b)
	case ir.Multiply:
		return smt.Mul(a, b)
	case ir.Negate:
		return smt.Neg(a)
	case ir.Divide:
		return smt.Div(a, b)
	case ir.Modulo:
		return smt.Mod(a, b)
	case ir.Quotient:
		return smt.Quo(a, b)
	case ir.ToReal:
		return smt.ToReal(a)
	case ir.Truncate:
		return smt.Trunc(a)
	case ir.Digits:
		return smt.Digits(a)
	case ir.Natural:
		return smt.Natural(a)
	case ir.Concat:
		return smt.Concat(a, b)
	case ir.Length:
		return smt.Length(a)
	case ir.HasPrefix:
		return smt.HasPrefix(a, b)
	case ir.HasSuffix:
		return smt.HasSuffix(a, b)
	case ir.Contains:
		return smt.Contains(a, b)
	}
	panic("encode: an operation has no term")
}

func (e *encoder) power(x *ir.Primitive, base, exponent Value) Value {
	if !exponent.term.IsConst() {
		return Boxed(smt.Power(base.term, exponent.term))
	}
	n, fits := exponent.term.Num().Int64()
	if !fits {
		panic(ir.ExponentTooLarge(x.Span))
	}
	return ir.Raise(base, n, numberLike(base, 1), func(a, b Value) Value { return e.operate(x, ir.Multiply, a, b) })
}

// collection returns the result of an operation on lists or maps.
func (e *encoder) collection(x *ir.Primitive, args []Value) Value {
	first := args[0].term
	var term *smt.Term
	switch x.Op {
	case ir.Head:
		_, item := x.Type.(*types.Type).Signature()
		return e.cell(x, args[0], 0, Const(eval.Simplest(item), item))
	case ir.Tail:
		return e.cell(x, args[0], 1, variant(ir.Nil, nil))
	case ir.MapConst:
		_, t := x.Type.(*types.Type).Signature()
		term = smt.Filled(SortOf(t), Box(args[0], t.Element()))
	case ir.MapAdd:
		t := TypeOf(first.Sort())
		term = smt.Store(first, Box(args[1], t.Key()), Box(args[2], t.Element()))
	case ir.MapGet:
		term = smt.Select(first, Box(args[1], TypeOf(first.Sort()).Key()))
	case ir.MapDefault:
		term = smt.Default(first)
	case ir.Union:
		term = smt.Union(first, args[1].term)
	case ir.Intersection:
		term = smt.Complement(smt.Union(smt.Complement(first), smt.Complement(args[1].term)))
	case ir.Difference:
		term = smt.Complement(smt.Union(smt.Complement(first), args[1].term))
	default:
		term = smt.Complement(first)
	}
	if first != nil {
		e.spend(len(first.Args()) / 4)
	}
	return e.derive(term, 0, args...)
}

// cell returns the head or the tail of a list.
func (e *encoder) cell(x *ir.Primitive, list Value, index int, ifEmpty Value) Value {
	isEmpty := e.hasTag(list, ir.Nil)
	e.warn(Hazard{
		Span: x.Span, When: isEmpty.term, Hint: "rule it out with a guard, or `match` on the list",
		Message: fmt.Sprintf("this can take the %s of an empty list, which gives a fixed default", [...]string{"head", "tail"}[index]),
	})
	pair := payloadOf(list, ir.Cons)
	if pair == nil {
		return ifEmpty
	}
	part := open(*pair).parts[index]
	if list.isBoxed() {
		return part // the field of an empty list is that default already
	}
	return e.branch(isEmpty, func() Value { return ifEmpty }, func() Value { return part })
}
