package generate

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/gomodel/inspect"
	"github.com/specloom/specloom/internal/gomodel/shape"
)

// rule returns the body of a driver.Rule literal. Id names its members.
func (g *generator) rule(rule *inspect.Rule, id string) string {
	var changed shape.Mask
	if rule.Method != nil {
		changed = rule.Effects.Writes
	}
	if rule == g.Init {
		changed = g.State.All()
	}
	encode := "nil"
	if changed != 0 || rule == g.Init {
		encode = g.encoder(changed)
	}
	var params, values, results []string
	for i, p := range rule.Params {
		values = append(values, fmt.Sprintf("values%s_%d", id, i))
		g.members.line("%s []%s", values[i], g.spell(p.Type))
		params = append(params, g.param(rule, p, values[i]))
	}
	var targets []string
	for i, result := range rule.Results {
		g.members.line("result%s_%d %s", id, i, g.spell(result))
		targets = append(targets, expand("$g.result%s_%d", id, i))
		results = append(results, "&"+targets[i])
	}
	run := g.once("run"+id, func(name string) { g.writeRun(name, rule, values, targets) })
	return expand("{Run: $g.%s, Encode: %s, Restore: %s, Writes: %d, Objects: %t, Params: []$driver.Param{%s}, Results: []any{%s}, ReturnsObjects: %t}",
		run, encode, g.restorer(changed), changed, g.hasObjects(changed), strings.Join(params, ", "), strings.Join(results, ", "),
		slices.ContainsFunc(rule.Results, shape.Reaches[*types.Pointer]))
}

// writeRun writes the loop that tries a rule with each combination of arguments.
func (g *generator) writeRun(name string, rule *inspect.Rule, values, targets []string) {
	g.line("func ($g *$copy) %s() {\n$s := $g.s", name)
	var args []string
	loops, quiet := max(len(values), 1), true
	for i := range loops {
		count := "1"
		if i < len(values) {
			count = expand("len($g.%s)", values[i])
			args, quiet = append(args, expand("$g.%s[$i%d]", values[i], i)), quiet && !mutable(rule.Params[i])
		}
		g.line("for $i%[1]d := $s.At[%[1]d]; $i%[1]d < %[2]s; $i%[1]d++ {\n$s.At[%[1]d] = $i%[1]d", i, count)
	}
	g.line("for {")
	if rule.Method != nil {
		method := rule.Func.Name()
		if fast := g.fastCopy(rule.Func); fast != "" {
			method, args = fast, append([]string{expand("&$s.Call")}, args...)
		}
		if len(targets) > 0 {
			g.WriteString(strings.Join(targets, ", ") + " = ")
		}
		g.line("$g.m.%s(%s)", method, strings.Join(args, ", "))
	}
	if quiet {
		g.line("if $s.Call.Status == $s.Quiet { $s.Call.Status = $call.Running; break }")
	}
	g.line("if !$s.Finish() { break }\n}")
	for i := loops - 1; i >= 0; i-- {
		g.line("}\n$s.At[%d] = 0", i)
	}
	g.line("}")
}

func mutable(p *inspect.Param) bool { return !shape.Flat(p.Type) && !p.Objects }

// param returns a driver.Param literal.
func (g *generator) param(rule *inspect.Rule, p *inspect.Param, values string) string {
	var own code
	dynamic, distinct := p.Objects, true
	switch {
	case p.Objects:
		own.line("for _, $object := range $g.pools%d.%s.Used() { $values = append($values, $object) }",
			g.pointerPart(), g.objectPool(shape.Inside(p.Type)[0]))
	case p.Source != nil:
		dynamic, distinct = g.fromSource(&own, p)
	case p.Items != nil:
		own.line("$values = %s($values)", g.listFunction(rule, p))
		distinct = len(p.Items) == 1
	case p.Members != nil:
		for _, member := range p.Members {
			own.line("$values = append($values, %s)", member.Value.ExactString())
		}
	default:
		return expand("{Values: &$g.%s, Mutable: %t}", values, mutable(p))
	}
	return expand("{Values: &$g.%[1]s, Dynamic: %[2]t, Distinct: %[3]t, Mutable: %[4]t, Own: func() {\n$values := $g.%[1]s[:0]\n%[5]s$g.%[1]s = $values\n}}",
		values, dynamic, distinct, mutable(p), &own)
}

func (g *generator) fromSource(own *code, p *inspect.Param) (dynamic, distinct bool) {
	source, variables := p.Source.Name, "_, $value"
	dynamic = p.Source.Keys
	if p.Source.Keys {
		variables = "$value"
	}
	if method := p.Source.Method; method != nil {
		if source, dynamic = source+"()", true; method.Func.Signature().Recv() != nil {
			source = expand("$g.m.") + source
		}
	}
	own.line("for "+variables+" := range %s { $values = append($values, $value) }", source)
	if method := p.Source.Method; method != nil && method.Effects.Writes != 0 {
		own.line("%s()", g.restorer(method.Effects.Writes))
	}
	if distinct = dynamic && shape.Flat(p.Type) && !g.mirrored(p.Type); distinct {
		own.line("$values = $codec.Distinct($values, %s)", g.comparer(p.Type))
	}
	return dynamic, distinct
}

// listFunction returns a function that appends the values of a list. It goes in the rule's own
// file, whose imports the list may use.
func (g *generator) listFunction(rule *inspect.Rule, p *inspect.Param) string {
	g.once(p.Alias, func(string) { g.line("type %s = %s", p.Alias, g.spell(p.Type)) })
	name, out := p.Alias+"_list", g.appendAt(rule.Declaration.Pos())
	out.WriteString(expand("func %[1]s($values []%[2]s) []%[2]s { ", name, p.Alias))
	for _, item := range p.Items {
		if item.Text != "" {
			out.WriteString(expand("$values = append($values, []%s{%s}...); ", p.Alias, item.Text))
		} else {
			out.WriteString(expand("for $i := int64(0); $i <= %d; $i++ { $values = append($values, %s(%d+$i)) }; ", item.High-item.Low, p.Alias, item.Low))
		}
	}
	out.line("return $values }")
	return name
}

// zeros returns variables that hold the zero results of a function. Their names cannot be shadowed.
func (g *generator) zeros(signature *types.Signature) string {
	var names []string
	for result := range signature.Results().Variables() {
		t := result.Type()
		names = append(names, g.once(expand("$zero%d", g.number(t)), func(name string) { g.line("var %s %s", name, g.spell(t)) }))
	}
	return strings.Join(names, ", ")
}
