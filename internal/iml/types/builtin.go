package types

import (
	"slices"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/num"
)

// A primitive is a function that is built in. A call with all its arguments is expanded in place.
type primitive struct {
	arity int
	build builder
	typed bool // build gives an *ir.Primitive that needs its type
}

type builder = func(args []ir.Expr, at diag.Span) ir.Expr

func operation(op ir.Op) builder {
	return func(args []ir.Expr, at diag.Span) ir.Expr { return &ir.Primitive{Op: op, Args: args, Span: at} }
}

func negated(op ir.Op) builder {
	return func(args []ir.Expr, at diag.Span) ir.Expr {
		return operation(ir.Not)([]ir.Expr{operation(op)(args, at)}, at)
	}
}

func swapped(build builder) builder {
	return func(args []ir.Expr, at diag.Span) ir.Expr { return build([]ir.Expr{args[1], args[0]}, at) }
}

var (
	falseConst = &ir.Const{Sort: ir.Bool}
	trueConst  = &ir.Const{Sort: ir.Bool, Number: num.Int(1)}
)

func and(args []ir.Expr, _ diag.Span) ir.Expr {
	return &ir.If{Condition: args[0], Then: args[1], Else: falseConst}
}

func or(args []ir.Expr, _ diag.Span) ir.Expr {
	return &ir.If{Condition: args[0], Then: trueConst, Else: args[1]}
}

func implies(args []ir.Expr, _ diag.Span) ir.Expr {
	return &ir.If{Condition: args[0], Then: args[1], Else: trueConst}
}

// power is `(fun x n -> if n < 0 then (1 / x)^|n| else x^|n|) args…`, with the division placed at the call.
// That equals 1 / x^|n| for ints too, and the solver sees without induction when it divides by zero.
func power(sort ir.Sort, divide ir.Op) builder {
	return func(args []ir.Expr, at diag.Span) ir.Expr {
		const x, n ir.Local = 0, 1
		inverse := operation(divide)([]ir.Expr{&ir.Const{Sort: sort, Number: num.Int(1)}, x}, at)
		body := &ir.If{
			Condition: operation(ir.Less)([]ir.Expr{n, &ir.Const{Sort: ir.Int}}, at),
			Then:      operation(ir.Power)([]ir.Expr{inverse, n}, at),
			Else:      operation(ir.Power)([]ir.Expr{x, n}, at),
		}
		return &ir.Apply{Function: &ir.Lambda{Params: make([]string, 2), Slots: 2, Body: body}, Args: args}
	}
}

// builtins returns what every file sees, and what only the prelude sees, to put in its modules.
func builtins() (public, private *namespace) {
	public, private = newNamespace(), newNamespace()
	for _, t := range []*Type{Bool, Int, Real, String, Unit} {
		public.types[t.String()] = &declaration{body: t}
	}
	public.types["list"] = listDeclaration
	data, other := &Type{kind: variableKind, level: generic, isData: true}, &Type{kind: variableKind, level: generic, isData: true}
	mapOf := func(key, value *Type) *Type { return &Type{kind: MapKind, args: []*Type{key, value}} }
	private.types["total_map"] = &declaration{params: []*Type{data, other}, body: mapOf(data, other)}
	names := public
	define := func(name string, build builder, signature ...*Type) {
		arity := len(signature) - 1
		t := signature[arity]
		for _, param := range slices.Backward(signature[:arity]) {
			t = function("", param, t)
		}
		names.values[name] = &binding{name: name, typ: t, polymorphic: t.mentions(isGeneric), primitive: &primitive{arity: arity, build: build}}
	}
	defineTyped := func(name string, op ir.Op, signature ...*Type) {
		define(name, operation(op), signature...)
		names.values[name].primitive.typed = true
	}
	define("=", operation(ir.Equal), data, data, Bool)
	define("<>", negated(ir.Equal), data, data, Bool)
	define("not", operation(ir.Not), Bool, Bool)
	define("&&", and, Bool, Bool, Bool)
	define("||", or, Bool, Bool, Bool)
	define("==>", implies, Bool, Bool, Bool)
	define("<==", swapped(implies), Bool, Bool, Bool)
	define("<==>", operation(ir.Equal), Bool, Bool, Bool)
	for suffix, t := range map[string]*Type{"": Int, ".": Real} {
		define("+"+suffix, operation(ir.Add), t, t, t)
		define("-"+suffix, operation(ir.Subtract), t, t, t)
		define("*"+suffix, operation(ir.Multiply), t, t, t)
		define("~-"+suffix, operation(ir.Negate), t, t)
		define("<"+suffix, operation(ir.Less), t, t, Bool)
		define("<="+suffix, operation(ir.LessEqual), t, t, Bool)
		define(">"+suffix, negated(ir.LessEqual), t, t, Bool)
		define(">="+suffix, negated(ir.Less), t, t, Bool)
	}
	define("/", operation(ir.Divide), Int, Int, Int)
	define("mod", operation(ir.Modulo), Int, Int, Int)
	define("/.", operation(ir.Quotient), Real, Real, Real)
	define("^", operation(ir.Concat), String, String, String)

	names = private
	private.types["chosen_id"] = &declaration{body: ID}
	define("id_of_int", func(args []ir.Expr, _ diag.Span) ir.Expr { return args[0] }, Int, ID)
	define("int_pow", power(ir.Int, ir.Divide), Int, Int, Int)
	define("real_pow", power(ir.Real, ir.Quotient), Real, Int, Real)
	define("real_of_int", operation(ir.ToReal), Int, Real)
	define("real_to_int", operation(ir.Truncate), Real, Int)
	define("string_length", operation(ir.Length), String, Int)
	define("string_prefix", swapped(operation(ir.HasPrefix)), String, String, Bool)
	define("string_suffix", swapped(operation(ir.HasSuffix)), String, String, Bool)
	define("string_contains", operation(ir.Contains), String, String, Bool)
	define("string_digits", operation(ir.Digits), Int, String)
	define("string_natural", operation(ir.Natural), String, Int)
	define("string_sub", operation(ir.Substring), String, Int, Int, String)
	defineTyped("list_head", ir.Head, listOf(data), data)
	define("list_tail", operation(ir.Tail), listOf(data), listOf(data))
	table, set := mapOf(data, other), mapOf(data, Bool)
	defineTyped("map_const", ir.MapConst, other, table)
	defineTyped("map_add", ir.MapAdd, table, data, other, table)
	define("map_get", operation(ir.MapGet), table, data, other)
	defineTyped("map_default", ir.MapDefault, table, other)
	defineTyped("set_union", ir.Union, set, set, set)
	defineTyped("set_inter", ir.Intersection, set, set, set)
	defineTyped("set_diff", ir.Difference, set, set, set)
	defineTyped("set_complement", ir.Complement, set, set)
	return public, private
}
