package eval

import (
	"slices"

	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/iml/types"
)

// How many nodes of other functions may be inlined into one. Most of those in a function with given arguments fold away.
const (
	inlinedNodes      = 200
	inlinedNodesGiven = 2000
)

// A compiler turns the body of one function into closures, and measures it.
type compiler struct {
	globals *Globals
	vars    []operand // what each variable of the lambda at hand stands for
	slots   int       // of the frame, so far
	nodes   int
	depth   int     // of the expression at hand
	budget  int     // nodes that may still be inlined
	folder  *thread // computes constants
	trial   *trial  // or nil
	reads   int     // expressions so far whose operand can differ from one compilation to the next

	own map[Value]bool // large constants that no other compilation shares
}

// compile prepares the body of a function. Its frame holds its arguments, then its closure, and then the rest.
func (f *function) compile() *body {
	c := compiler{globals: f.globals, slots: f.arity + 1, budget: inlinedNodes}
	args := make([]operand, f.arity)
	for i := range args {
		if args[i] = inSlot(i); f.given != nil && !f.given[i].IsMissing() {
			args[i], c.budget = constant(f.given[i]), inlinedNodesGiven
		}
	}
	budget := c.budget
	result := c.enter(f.lambda, inSlot(f.arity), args)
	// Calls that were inlined are charged in part, as they are charged even in a branch that is not taken.
	inlined := min(budget-c.budget, c.nodes)
	b := &body{code: result.run(), slots: c.slots, steps: 1 + c.slots + c.nodes - inlined*3/4, constant: result.kind == known}
	f.body.Store(b)
	return b
}

// enter compiles the body of a lambda, and of those directly inside it, for arguments that are not computed.
func (c *compiler) enter(lambda *ir.Lambda, closure operand, args []operand) operand {
	outer := c.vars
	vars, body := bind(lambda, closure, args)
	c.vars = vars
	result := c.expr(body)
	c.vars = outer
	return result
}

// bind returns the body that the arguments lead to, and what its variables stand for.
func bind(lambda *ir.Lambda, closure operand, args []operand) (vars []operand, body ir.Expr) {
	vars = make([]operand, lambda.Slots)
	for i, capture := range lambda.Captures {
		vars[capture.Inner] = closure.part(i)
	}
	for {
		args = args[copy(vars, args[:len(lambda.Params)]):]
		if len(args) == 0 {
			return vars, lambda.Body
		}
		enclosing := vars
		lambda = lambda.Body.(*ir.Lambda)
		vars = make([]operand, lambda.Slots)
		for _, capture := range lambda.Captures {
			vars[capture.Inner] = enclosing[capture.Outer]
		}
	}
}

func (c *compiler) newSlot() int {
	c.slots++
	return c.slots - 1
}

// keep returns an operand that is cheap to use again and again. If that takes an assignment, it adds one.
func (c *compiler) keep(o operand, assignments *[]assignment) operand {
	if o.kind != computed {
		return o
	}
	return c.store(o, assignments)
}

func (c *compiler) store(o operand, assignments *[]assignment) operand {
	slot := c.newSlot()
	*assignments = append(*assignments, assignment{slot, o.run()})
	return inSlot(slot)
}

// fold returns the value of code that reads only the operands, if those are known and it takes little work.
// What fails is left to fail when it runs, as it may never do.
func (c *compiler) fold(run code, operands ...operand) operand {
	if !allKnown(operands) {
		return compute(run)
	}
	if c.folder == nil {
		c.folder = lastingThread()
	}
	const steps = 256
	c.folder.steps = steps
	v, err := c.folder.try(run)
	if err != nil {
		return compute(run)
	}
	return constant(v)
}

func scalar(c *ir.Const) Value {
	if c.Sort == ir.String {
		return String(c.Text)
	}
	return Number(c.Number)
}

func (c *compiler) expr(e ir.Expr) operand {
	c.nodes++
	c.depth++
	defer func() { c.depth-- }()
	switch e := e.(type) {
	case *ir.Const:
		return constant(scalar(e))
	case ir.Local:
		c.reads++
		return c.vars[e]
	case *ir.Global:
		return c.global(e)
	case *ir.Opaque:
		return opaque(e)
	case *ir.LetRec:
		return c.letRec(e)
	case *ir.Lambda:
		c.reads++
		return c.closure(e)
	case *ir.Apply:
		c.reads++
		return c.apply(e)
	case *ir.Primitive:
		return c.primitive(e)
	case *ir.Let:
		return c.let(e)
	case *ir.If:
		return c.conditional(e)
	case *ir.Match:
		return c.match(e)
	case *ir.Tuple:
		return tuple(c.exprs(e.Items))
	case *ir.Update:
		return c.update(e)
	case *ir.Field:
		return c.expr(e.Tuple).part(e.Index)
	}
	return c.construct(e.(*ir.Construct))
}

func (c *compiler) exprs(list []ir.Expr) []operand {
	operands := make([]operand, len(list))
	for i, e := range list {
		operands[i] = c.expr(e)
	}
	return operands
}

func (c *compiler) global(e *ir.Global) operand {
	outcome := c.globals.valueOf(e, nil)
	if outcome.failure != nil {
		return compute(func(*thread) Value { panic(outcome.failure) })
	}
	return constant(outcome.value)
}

func (c *compiler) let(e *ir.Let) operand {
	var assignments []assignment
	c.vars[e.Slot] = c.keep(c.expr(e.Value), &assignments)
	return after(assignments, c.expr(e.Body))
}

func (c *compiler) conditional(e *ir.If) operand {
	test, yes, no := e.Condition, e.Then, e.Else
	if p, ok := test.(*ir.Primitive); ok && p.Op == ir.Not {
		test, yes, no = p.Args[0], no, yes
	}
	switch condition := c.expr(test); {
	case condition.is(true):
		return c.expr(yes)
	case condition.is(false):
		return c.expr(no)
	default:
		return branch(condition, c.expr(yes), c.expr(no))
	}
}

func (c *compiler) captures(e *ir.Lambda) []operand {
	c.nodes += len(e.Captures)
	captured := make([]operand, len(e.Captures))
	for i, capture := range e.Captures {
		captured[i] = c.vars[capture.Outer]
	}
	return captured
}

func (c *compiler) closure(e *ir.Lambda) operand {
	f, captured := c.globals.newFunction(e), c.captures(e)
	if allKnown(captured) || len(captured) > maxUnbuiltParts || slices.ContainsFunc(captured, isUnbuilt) {
		return c.fold(build(f, runAll(captured)), captured...)
	}
	return operand{kind: unbuilt, function: f, parts: captured}
}

// letRec makes all the closures before it fills any, since they capture each other.
func (c *compiler) letRec(e *ir.LetRec) operand {
	first, functions := c.slots, make([]*function, len(e.Members))
	for i, member := range e.Members {
		c.vars[member.Slot], functions[i] = inSlot(c.newSlot()), c.globals.newFunction(member.Lambda)
		functions[i].recursions = 1
	}
	captures := make([][]code, len(functions))
	for i, f := range functions {
		captures[i] = runAll(c.captures(f.lambda))
	}
	rest := c.expr(e.Body)
	body := rest.run()
	return compute(func(t *thread) Value {
		closures := t.stack[t.base+first:]
		for i, f := range functions {
			closures[i] = Value{ref: t.newObject(f.captures)}
			closures[i].ref.function = f
		}
		for i := range functions {
			for k, capture := range captures[i] {
				closures[i].ref.parts[k] = capture(t)
			}
		}
		return body(t)
	})
}

// opaque fails once it has all its arguments.
func opaque(e *ir.Opaque) operand {
	fail := func(*thread) Value {
		panic(&failure{e.Span.Errorf("`%s` is opaque, so it has no value", e.Name).Hintf("only a proof can use it; to run it, give it a definition"), true})
	}
	params, _ := e.Type.(*types.Type).Signature()
	if params == nil {
		return compute(fail)
	}
	f := &function{arity: len(params)}
	f.body.Store(&body{code: fail, slots: f.arity + 1})
	return constant(Value{ref: &object{function: f}})
}

func (c *compiler) apply(e *ir.Apply) operand {
	callee, args := c.expr(e.Function), c.exprs(e.Args)
	if c.trial.isCallOnTail(callee, args) {
		return c.trial.result
	}
	var assignments []assignment
	if f := c.inlinable(callee, len(args)); f != nil {
		for i, arg := range args {
			args[i] = c.keep(arg, &assignments)
		}
		c.budget -= f.size()
		return after(assignments, c.enter(f.lambda, callee, args))
	}
	c.narrow(callee, args, &assignments)
	return after(assignments, call(callee.run(), runAll(args), c.depth))
}

func call(function code, codes []code, depth int) operand {
	return compute(func(t *thread) Value {
		closure, first := function(t).ref, t.reserve(len(codes))
		for i, arg := range codes {
			v := arg(t) // which may move the stack
			t.stack[first+i] = v
		}
		var result Value
		if f := closure.function; f.arity == len(codes) && f.captures == len(closure.parts) {
			result = t.call(closure, first, depth)
		} else {
			result = t.apply(closure, first, len(codes), depth)
		}
		t.top = first
		return result
	})
}

// inlinable returns the function of a callee, if that is known and small enough.
func (c *compiler) inlinable(callee operand, args int) *function {
	if f := callee.taking(args); f != nil && f.recursions == 0 && f.size() <= c.budget {
		return f
	}
	return nil
}

func tuple(items []operand) operand {
	if !allKnown(items) {
		return compute(build(nil, runAll(items)))
	}
	parts := make([]Value, len(items))
	for i := range items {
		parts[i] = items[i].value
	}
	return constant(Tuple(parts...))
}

func (c *compiler) update(e *ir.Update) operand {
	c.nodes += len(e.Items)
	operands := []operand{c.expr(e.Base)}
	base, size := operands[0].run(), len(e.Items)
	var changes []assignment // each to a field, and not a slot
	for i, item := range e.Items {
		if item != nil {
			changed := c.expr(item)
			operands, changes = append(operands, changed), append(changes, assignment{i, changed.run()})
		}
	}
	return c.fold(func(t *thread) Value {
		o := t.newObject(size)
		copy(o.parts, base(t).ref.parts)
		for _, change := range changes {
			o.parts[change.slot] = change.value(t)
		}
		return o.seal()
	}, operands...)
}

func (c *compiler) construct(e *ir.Construct) operand {
	constructor := Constructor(e.Tag)
	if e.Payload == nil {
		return constant(constructor)
	}
	if v, ok := c.globals.literals.Load(e); ok {
		return constant(v.(Value))
	}
	nodes, reads := c.nodes, c.reads
	held := c.expr(e.Payload)
	if held.kind == known {
		v := constructor.With(held.value)
		switch {
		case !v.isLarge():
		case c.reads == reads:
			c.globals.literals.Store(e, v)
			c.nodes = nodes // so that a call costs the same steps, whichever was compiled first
		case c.own == nil:
			c.own = map[Value]bool{v: true}
		default:
			c.own[v] = true
		}
		return constant(v)
	}
	payload := held.run()
	return compute(func(t *thread) Value { return t.with(constructor, payload(t)) })
}
