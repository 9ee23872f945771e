package smt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/specloom/specloom/internal/num"
	"github.com/specloom/specloom/internal/sparse"
)

// A script is one formula in SMT-LIB. Variables are numbered, so users' names never reach Z3.
type script struct {
	strings.Builder
	*numbering
	names     map[ID]string // of variables, and of subterms that are written once and shared
	nonlinear bool
	terms     int
}

var opNames = [...]string{
	OpNot: "not", OpAnd: "and", OpOr: "or", OpIte: "ite", OpEq: "=", OpLe: "<=", OpAdd: "+", OpMul: "*",
	OpDiv: "div", OpMod: "mod", OpQuo: "/", OpToReal: "to_real", OpFloor: "to_int", OpConcat: "str.++",
	OpLength: "str.len", OpHasPrefix: "str.prefixof", OpHasSuffix: "str.suffixof", OpContains: "str.contains",
	OpSubstring: "str.substr", OpDigits: "str.from_int", OpNatural: "str.to_int",
	OpStore: "store", OpSelect: "select", OpDefault: "default", OpUnion: "(_ map or)", OpComplement: "(_ map not)",
}

func variableName(index int) string { return "v" + strconv.Itoa(index) }

// newScript declares what the formula and the lemmas need, and asserts them. The first variables are the formula's.
func newScript(formula *Term, lemmas []Lemma, numbers *numbering) *script {
	s := &script{names: map[ID]string{}, numbering: numbers}
	all, variables := []*Term{formula}, slices.Clone(formula.Vars())
	for _, lemma := range lemmas {
		all, variables = append(append(all, lemma.Formula), lemma.Vars...), append(variables, lemma.Formula.Vars()...)
	}
	if formula.compound {
		all[0] = withFieldDefaults(And(formula, keyByKey(formula)))
	}
	if formula.compound || formula.calls || lemmas != nil {
		s.declare(slices.Concat(all, variables)...)
	}
	for _, variable := range variables {
		if s.names[variable.id] != "" {
			continue
		}
		name := variableName(len(s.names))
		s.names[variable.id] = name
		fmt.Fprintf(s, "(declare-const %s %s)", name, s.sortName(variable.sort))
		if variable.EnumSize() > 0 {
			fmt.Fprintf(s, "(assert %s)", rangeOf(variable, name))
		}
	}
	for _, lemma := range lemmas {
		s.assert(lemma.Formula, lemma.Vars)
	}
	if numbers == nil || numbers.lengths == nil {
		s.assert(all[0], nil)
		return s
	}
	fmt.Fprintf(s, "(declare-fun %s (Int) Int)", lengthName)
	s.assert(And(all[0], s.lengthFacts()), nil)
	s.WriteString(s.constantLengths())
	return s
}

// expression returns a part of the formula as Z3 is to read it.
func (s *script) expression(t *Term) string {
	own := &script{names: s.names, numbering: s.numbering}
	own.formula(t)
	return own.String()
}

// assert writes that a formula holds for all values of the bound variables, which hide those of the same name.
func (s *script) assert(formula *Term, bound []*Term) {
	s.WriteString("(assert ")
	bound = slices.DeleteFunc(slices.Clone(bound), func(v *Term) bool { return !has(formula.Vars(), v) })
	if len(bound) == 0 {
		s.formula(formula)
		s.WriteByte(')')
		return
	}
	s.WriteString("(forall (")
	for _, variable := range bound {
		fmt.Fprintf(s, "(%s %s)", s.names[variable.id], s.sortName(variable.sort))
		formula = Implies(inRange(variable, variable), formula)
	}
	s.WriteString(") ")
	s.formula(formula)
	s.WriteString("))")
}

func rangeOf(variable *Term, name string) string {
	if variable.EnumSize() == 0 {
		return "true"
	}
	return fmt.Sprintf("(and (<= 0 %[1]s) (< %[1]s %d))", name, variable.EnumSize())
}

// formula writes a term whose variables have names, with each shared part written once.
func (s *script) formula(formula *Term) {
	uses := map[ID]int{}
	var inner []*Term
	Walk(func(t *Term) {
		for _, arg := range t.args {
			uses[arg.id]++
			if t.dividesByVariable() {
				uses[arg.id]++
			}
		}
		if len(t.args) > 0 {
			inner = append(inner, t)
		}
		s.nonlinear = s.nonlinear || t.isNonlinear()
	}, formula)
	s.terms += len(inner)

	shared := 0
	for _, t := range inner {
		if uses[t.id] > 1 {
			shared++
			fmt.Fprintf(s, "(let ((t%d ", shared)
			s.term(t)
			s.WriteString("))")
			s.names[t.id] = "t" + strconv.Itoa(shared)
		}
	}
	s.term(formula)
	s.WriteString(strings.Repeat(")", shared))
	for _, t := range inner {
		delete(s.names, t.id)
	}
}

func (t *Term) isNonlinear() bool {
	return t.dividesByVariable() || t.op == OpMul && !t.args[1].IsConst()
}

func (t *Term) dividesByVariable() bool {
	return (t.op == OpDiv || t.op == OpMod || t.op == OpQuo) && !t.args[1].IsConst()
}

func (s *script) term(t *Term) {
	if name, named := s.names[t.id]; named {
		s.WriteString(name)
		return
	}
	switch {
	case t.IsConst() && t.sort.IsScalar():
		s.constant(t)
	case t.IsConst() && t.sort.IsMap():
		s.table(t)
	case t.isBuilt():
		s.apply(s.constructorName(t.sort, t.Tag()), t.args...)
	case t.op == OpIs:
		s.apply("(_ is "+s.constructorName(t.args[0].sort, t.Tag())+")", t.args...)
	case t.op == OpField:
		s.apply(s.fieldName(t.args[0].sort, t.Tag(), t.Index()), t.args...)
	case t.op == OpFilled:
		s.apply("(as const "+s.sortName(t.sort)+")", t.args...)
	case t.op == OpCall:
		s.apply(functionName(t.fn), t.args...)
	case t.op == OpLength && s.numbering != nil:
		s.apply(lengthName, t.args...)
	case t.op == opIsBytes:
		s.WriteString("(str.in_re ")
		s.term(t.args[0])
		s.WriteString(` (re.* (re.range "\u{0}" "\u{ff}")))`)
	case t.op == OpHasPrefix || t.op == OpHasSuffix:
		s.apply(opNames[t.op], t.args[1], t.args[0])
	case t.dividesByVariable():
		// SMT-LIB leaves division by zero open; IML does not.
		zero := constant(t.sort, num.Num{})
		s.WriteString("(ite ")
		s.apply("=", t.args[1], zero)
		s.WriteByte(' ')
		s.term(rebuild(t, []*Term{t.args[0], zero}))
		s.WriteByte(' ')
		s.apply(opNames[t.op], t.args...)
		s.WriteByte(')')
	default:
		s.apply(opNames[t.op], t.args...)
	}
}

func (s *script) table(t *Term) {
	s.WriteString(strings.Repeat("(store ", len(t.args)/2))
	s.apply("(as const "+s.sortName(t.sort)+")", t.args[0])
	for key, value := range sparse.Entries(t.args) {
		s.WriteByte(' ')
		s.term(key)
		s.WriteByte(' ')
		s.term(value)
		s.WriteByte(')')
	}
}

func (s *script) apply(name string, args ...*Term) {
	if len(args) == 0 {
		s.WriteString(name)
		return
	}
	s.WriteByte('(')
	s.WriteString(name)
	for _, arg := range args {
		s.WriteByte(' ')
		s.term(arg)
	}
	s.WriteByte(')')
}

func (s *script) constant(t *Term) {
	switch {
	case t.sort == BoolSort:
		s.WriteString(strconv.FormatBool(t.IsTrue()))
	case t.sort == StringSort && s.numbering != nil:
		s.WriteString(s.numberOf(t.text))
	case t.sort == StringSort:
		s.WriteByte('"')
		for _, b := range []byte(t.text) {
			if needsEscape(b) {
				fmt.Fprintf(s, `\u{%x}`, b)
			} else {
				s.WriteByte(b)
			}
		}
		s.WriteByte('"')
	case t.num.Sign() < 0:
		s.WriteString("(- ")
		s.constant(Neg(t))
		s.WriteByte(')')
	case t.sort == IntSort:
		s.WriteString(t.num.String())
	default:
		fmt.Fprintf(s, "(/ %s.0 %s.0)", t.num.Rat().Num(), t.num.Rat().Denom())
	}
}

func needsEscape(b byte) bool { return b < ' ' || b > '~' || b == '"' || b == '\\' }
