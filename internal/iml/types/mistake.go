package types

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/syntax"
)

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func storedFunction(at diag.Span) *diag.Diagnostic {
	return at.Errorf("a function cannot be stored in data, or compared").
		Hintf("if it lacks an argument, add that; otherwise store a variant that names the function, and `match` on it")
}

func unknownModule(id syntax.Ident, known []string) *diag.Diagnostic {
	switch id.Name {
	case "Hashtbl":
		return id.Span.Errorf("nothing in IML is mutable").Hintf("use a `Map`")
	case "Char":
		return id.Span.Errorf("unknown module `Char`").Hintf("IML's characters are in `LChar`")
	case "Array":
		return id.Span.Errorf("IML has no arrays").Hintf("use a list, or a `Map`")
	case "Float":
		return id.Span.Errorf("IML has no floats").Hintf("use the module `Real`, which is exact")
	}
	err := id.Span.Errorf("unknown module `%s`", id.Name)
	if known == nil {
		return err.Hintf("a module must be defined before it is used")
	}
	slices.Sort(known)
	return err.Hintf("the modules are %s", strings.Join(known, ", ")).Suggest(id.Name, known)
}

func unknownType(id syntax.Ident, known []string) *diag.Diagnostic {
	err := id.Span.Errorf("unknown type `%s`", id.Name)
	switch id.Name {
	case "char":
		return err.Hintf("IML's characters have type `LChar.t`")
	case "float", "double":
		return err.Hintf("IML has no floats: write `real`, which is exact")
	case "array", "ref":
		return err.Hintf("nothing in IML is mutable: use a record, and return a new one")
	}
	return err.Hintf("a type must be declared before it is used").Suggest(id.Name, known)
}

// misusedName returns the hint for a name that OCaml or another language has, but IML lacks.
func misusedName(name string) string {
	switch name {
	case "failwith", "raise", "invalid_arg", "assert":
		return "IML has no exceptions: return an `option` or a `result`"
	case "ref", "incr", "decr":
		return "nothing in IML is mutable: return a new value, as in `{ s with x = 1 }`"
	case "!":
		return "negation is written `not`, and IML has no references"
	case "min_int", "max_int":
		return "integers are unbounded: use an `option` for \"none yet\""
	case "==", "===":
		return "equality is written `=`"
	case "!=", "/=", "!==":
		return "inequality is written `<>`"
	case "=.", "<>.":
		return "`=` and `<>` work on reals too"
	case "%":
		return "the remainder is written `mod`"
	case "&":
		return "the conjunction is written `&&`"
	case "=>":
		return "an implication is written `==>`"
	case "**":
		return "use `Int.pow` or `Real.pow`"
	case "float", "float_of_int":
		return "IML has no floats: use `Real.of_int`"
	case "int_of_float", "truncate":
		return "use `Real.to_int`"
	case "string_of_int":
		return "use `Int.to_string`"
	case "Option.bind", "Result.bind":
		return "use `" + strings.TrimSuffix(name, "bind") + "flat_map f x`, which takes the function first"
	case "Option.value", "Option.get":
		return "use `Option.get_or ~default:d x`"
	case "List.find_opt", "List.nth_opt", "List.assoc_opt":
		return "use `" + strings.TrimSuffix(name, "_opt") + "`, which gives an option"
	case "List.concat", "List.flatten":
		return "use `List.flat_map id`"
	case "List.concat_map":
		return "use `List.flat_map`"
	case "List.iter":
		return "IML has no effects: use `List.map` or `List.fold_left`"
	case "Map.empty":
		return "a map has a value for every key: start from `Map.const default`, or from `Map.const None`"
	case "Map.find", "Map.find_opt", "Map.mem":
		return "a map has a value for every key: use `Map.get key map`, and options for the values that may be absent"
	case "Map.remove":
		return "a map has a value for every key: put the default back with `Map.add`"
	case "Map.fold", "Map.bindings", "Map.cardinal", "Set.fold", "Set.elements", "Set.cardinal":
		return "a map or a set may be infinite, so it cannot be listed: keep a list of the keys beside it"
	case "let*", "let+", "and*", "and+", ">>=", ">|=":
		return "open the module that defines it first, as in `let open Option in …`"
	}
	return ""
}

func (c *checker) unknownName(id syntax.Ident) *diag.Diagnostic {
	prefix := strings.Join(append(slices.Clone(id.Modules), ""), ".")
	name := prefix + id.Name
	err := id.Span.Errorf("unknown name `%s`", name)
	if err.Hint = misusedName(name); err.Hint != "" {
		return err
	}
	if len(name) > 1 && strings.HasSuffix(name, "-") {
		return err.Hintf("put a space before the `-`")
	}
	s := c.scopeOf(id)
	known := visible(c, s, values)
	for ; s != nil; s = s.outer {
		if s.local != nil {
			known = append(known, s.local.name)
			if _, isField := s.local.typ.follow().Index(name); isField {
				return err.Hintf("did you mean `%s.%s`?", s.local.name, name)
			}
		}
	}
	if nearest := diag.Nearest(id.Name, known); nearest != "" && !c.terse {
		return err.Hintf("did you mean `%s%s`?", prefix, nearest)
	}
	if prefix != "" && !c.terse {
		slices.Sort(known)
		return err.Hintf("the module has %s", strings.Join(known, " "))
	}
	return err.Hintf("a name must be defined, by `let`, before it is used")
}

func memberNoun(kind Kind) string {
	if kind == RecordKind {
		return "field"
	}
	return "constructor"
}

func unknownMember(kind Kind, id syntax.Ident, known []string) *diag.Diagnostic {
	err := id.Span.Errorf("unknown %s `%s`", memberNoun(kind), id.Name)
	if id.Name == "True" || id.Name == "False" {
		return err.Hintf("write `%s`", strings.ToLower(id.Name))
	}
	known = slices.DeleteFunc(known, func(name string) bool { return unicode.IsUpper(rune(name[0])) != (kind == VariantKind) })
	return err.Hintf("declare it in a type first").Suggest(id.Name, known)
}

// foreignMember reports a field or constructor that t does not have.
func (c *checker) foreignMember(t *Type, id syntax.Ident) *diag.Diagnostic {
	err := id.Span.Errorf("%s has no %s `%s`", t.Declared(), memberNoun(t.kind), id.Name)
	if other := c.bestOwner([]syntax.Ident{id}, false); other != nil && other.body != nil {
		if t.IsOption() {
			return err.Hintf("wrap it in `Some`")
		}
		return err.Hintf("it belongs to type `%s`; if that type is meant, say so, as in `(x : %s)`", other.name, other.name)
	}
	if c.terse {
		return err.Hintf("correct the name, or add it to the type")
	}
	return err.Hintf("it has `%s`", strings.Join(t.Names(), "`, `")).Suggest(id.Name, t.Names())
}

func notARecord(e *syntax.Select, t *Type) *diag.Diagnostic {
	err := e.Field.Span.Errorf("a value of type `%s` has no field `%s`", t, e.Field.Name)
	switch t.kind {
	case VariantKind:
		return err.Hintf("use `match` to get at what a constructor holds")
	case FunctionKind:
		return err.Hintf("a field binds tighter than a call: write `(f x).%s`", e.Field.Name)
	}
	return err.Hintf("only a record has fields")
}

func unwantedArgument(e *syntax.Apply, callee *Type, params []parameter, arg syntax.Arg) *diag.Diagnostic {
	switch {
	case len(params) == 0:
		return e.Function.Place().Errorf("this has type `%s`, so it cannot be applied to an argument", callee).
			Hintf("look for a missing operator, `;` or `in` after it")
	case arg.Label == "":
		return arg.Value.Place().Errorf("too many arguments for a function of type `%s`", callee).
			Hintf("look for missing parentheses, operator or label")
	}
	var labels []string
	for _, param := range params {
		labels = append(labels, "~"+param.label)
	}
	return arg.Value.Place().Errorf("a function of type `%s` has no place for the argument `~%s`", callee, arg.Label).
		Hintf("remove the label").Suggest("~"+arg.Label, labels)
}

func (c *checker) mismatch(at diag.Span, got, want *Type, why clash) *diag.Diagnostic {
	if why == functionInData {
		return storedFunction(at)
	}
	var p printer
	wanted, found := p.text(want), p.text(got)
	err := at.Errorf("expected `%s`, but this has type `%s`", wanted, found)
	callee := ""
	if c.operand.at == at {
		callee = c.operand.callee
	}
	switch {
	case why == circular:
		return err.Hintf("the type would have to contain itself")
	case wanted == found:
		return err.Hintf("these are two types with one name: the later hides the earlier")
	}
	return err.Hintf("%s", mismatchHint(at.Text(), callee, got.follow(), want.follow()))
}

// realTwins pairs each function on ints with the one on reals.
var realTwins = [][2]string{
	{"+", "+."}, {"-", "-."}, {"*", "*."}, {"/", "/."}, {"<", "<."}, {"<=", "<=."}, {">", ">."}, {">=", ">=."},
	{"~-", "~-."}, {"min", "min_r"}, {"max", "max_r"}, {"abs", "Real.abs"},
}

func mismatchHint(text, callee string, got, want *Type) string {
	if want == Real && got == Int && strings.Trim(text, "-0123456789_") == "" {
		return fmt.Sprintf("write `%s.0`: a real needs its point", text)
	}
	for _, twins := range realTwins {
		onInts, onReals := strings.TrimPrefix(twins[0], "~"), strings.TrimPrefix(twins[1], "~")
		switch {
		case want == Int && got == Real && callee == twins[0]:
			return fmt.Sprintf("`%s` is for ints; for reals, write `%s`", onInts, onReals)
		case want == Real && got == Int && callee == twins[1]:
			return fmt.Sprintf("`%s` is for reals; write `%s` for ints, or convert with `Real.of_int`", onReals, onInts)
		}
	}
	switch {
	case callee == "nth" && (want == Int && got.IsList() || want.IsList() && got == Int):
		return "the index comes first: write `List.nth i l`, which gives an option"
	case want.IsList() && !got.IsList() && callee == "@":
		return "`@` joins two lists: write `[x]` for one item"
	case want == Real && got == Int:
		return "convert it with `Real.of_int`"
	case want == Int && got == Real:
		return "convert it with `Real.to_int`, which rounds toward zero"
	case got == String && callee == "+":
		return "strings are joined with `^`"
	case got.kind == FunctionKind && want.kind != FunctionKind:
		return "it lacks an argument; a negative argument needs parentheses, as in `f (-1)`"
	case got.IsOption() && !want.IsOption():
		return "get at its value with `match`, or with `Option.get_or ~default:…`"
	case want.IsOption() && !got.IsOption():
		return "wrap it in `Some`"
	case want == Bool:
		return "a condition is needed here: compare it with something"
	case want.kind == RecordKind && got == Bool:
		return "`=` compares; a changed record is written `{ r with field = value }`"
	}
	return "change it, or the annotation or earlier use that fixed the expected type"
}
