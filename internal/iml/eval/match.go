package eval

import (
	"slices"

	"github.com/specloom/specloom/internal/iml/ir"
)

// A pattern is compiled to a list of tests. Its variables stand for parts of the subject, so most bind at no cost.

type compiledCase struct {
	pattern ir.Pattern
	tag     int // that the subject must have, or anyTag
	tests   []code
	body    code
}

const anyTag = -1

func (c *compiler) match(e *ir.Match) operand {
	var assignments []assignment
	subject := c.subject(e.Subject, &assignments)
	var cases []compiledCase
	for _, source := range e.Cases {
		next := compiledCase{pattern: source.Pattern, tag: anyTag}
		var can bool
		if tagged, ok := source.Pattern.(*ir.Tagged); ok && subject.kind != known {
			next.tag, can = tagged.Tag, c.partPattern(tagged.Payload, subject, 0, &next.tests)
		} else {
			can = c.pattern(source.Pattern, subject, &next.tests)
		}
		if !can || source.Guard != nil && !require(c.expr(source.Guard), &next.tests) {
			continue
		}
		body, always := c.expr(source.Body), next.tag == anyTag && next.tests == nil
		if always && cases == nil {
			return after(assignments, body)
		}
		next.body = body.run()
		if cases = append(cases, next); always {
			break
		}
	}
	if len(cases) > manyCases {
		return after(assignments, compute(dispatch(subject, cases)))
	}
	return after(assignments, compute(firstThatFits(subject, cases)))
}

func firstThatFits(subject operand, cases []compiledCase) code {
	if subject.kind == unbuilt {
		subject = knownFalse // it has no tag
	}
	value := subject.run()
	return func(t *thread) Value {
		tag := value(t).Tag()
		for i := 0; ; i++ {
			if next := &cases[i]; (next.tag == tag || next.tag == anyTag) && t.passes(next.tests) {
				return next.body(t)
			}
		}
	}
}

func (t *thread) passes(tests []code) bool {
	for _, test := range tests {
		if !test(t).Bool() {
			return false
		}
	}
	return true
}

// subject compiles what is matched. The tuple in `match x, y with` is left unbuilt.
func (c *compiler) subject(e ir.Expr, assignments *[]assignment) operand {
	items, isTuple := e.(*ir.Tuple)
	if !isTuple || len(items.Items) == 0 || len(items.Items) > maxUnbuiltParts {
		return c.keep(c.expr(e), assignments)
	}
	parts := c.exprs(items.Items)
	for i, part := range parts {
		parts[i] = c.keep(part, assignments)
	}
	if slices.ContainsFunc(parts, isUnbuilt) {
		return c.keep(tuple(parts), assignments)
	}
	return operand{kind: unbuilt, parts: parts}
}

// require adds a test, unless it is known to pass. It reports whether it can pass.
func require(test operand, tests *[]code) bool {
	if test.kind != known {
		*tests = append(*tests, test.run())
	}
	return !test.is(false)
}

// pattern adds the tests that a value fits, and binds the pattern's variables. It reports whether the value can fit.
func (c *compiler) pattern(p ir.Pattern, v operand, tests *[]code) bool {
	c.nodes++
	switch p := p.(type) {
	case *ir.Const:
		return require(c.equal(v, constant(scalar(p))), tests)
	case *ir.Bind:
		c.vars[p.Slot] = v
		return c.pattern(p.Inner, v, tests)
	case *ir.Tagged:
		return require(hasTag(v, p.Tag), tests) && c.partPattern(p.Payload, v, 0, tests)
	case *ir.Items:
		for i, item := range p.Patterns {
			if !c.partPattern(item, v, i, tests) {
				return false
			}
		}
	case *ir.Either:
		return c.either(p, v, tests)
	}
	return true
}

func (c *compiler) partPattern(p ir.Pattern, whole operand, index int, tests *[]code) bool {
	if p == nil {
		return true
	}
	var assignments []assignment
	part := c.keep(whole.part(index), &assignments)
	require(after(assignments, knownTrue), tests)
	return c.pattern(p, part, tests)
}

func hasTag(v operand, tag int) operand {
	if v.kind == known {
		return constant(Bool(v.value.Tag() == tag))
	}
	value := v.run()
	return compute(func(t *thread) Value { return Bool(value(t).Tag() == tag) })
}

// either gives each variable a slot, which the choice that fits fills in.
func (c *compiler) either(p *ir.Either, v operand, tests *[]code) bool {
	variables, first := appendVariables(nil, p), c.slots
	c.slots += len(variables)
	var choices [][]code
	for _, choice := range p.Choices {
		var own []code
		if !c.pattern(choice, v, &own) {
			continue
		}
		assignments := make([]assignment, len(variables))
		for i, variable := range variables {
			assignments[i] = assignment{first + i, c.vars[variable].run()}
		}
		if require(after(assignments, knownTrue), &own); own == nil && choices == nil {
			return true
		}
		choices = append(choices, own)
	}
	for i, variable := range variables {
		c.vars[variable] = inSlot(first + i)
	}
	*tests = append(*tests, func(t *thread) Value { return Bool(slices.ContainsFunc(choices, t.passes)) })
	return choices != nil
}

func appendVariables(variables []ir.Local, p ir.Pattern) []ir.Local {
	switch p := p.(type) {
	case *ir.Bind:
		return appendVariables(append(variables, p.Slot), p.Inner)
	case *ir.Tagged:
		return appendVariables(variables, p.Payload)
	case *ir.Items:
		for _, item := range p.Patterns {
			variables = appendVariables(variables, item)
		}
	case *ir.Either:
		return appendVariables(variables, p.Choices[0])
	}
	return variables
}
