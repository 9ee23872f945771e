package smt

import (
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/num"
)

// Not negates a formula.
func Not(t *Term) *Term {
	switch t.op {
	case OpConst:
		return Bool(t.IsFalse())
	case OpNot:
		return t.args[0]
	}
	negation := t.derived.Load()
	if negation == nil {
		negation = node(OpNot, BoolSort, t)
		t.derived.Store(negation)
	}
	return negation
}

// And returns the conjunction of the formulas; True if there are none.
func And(terms ...*Term) *Term { return junction(OpAnd, True, False, terms) }

// Or returns the disjunction of the formulas; False if there are none.
func Or(terms ...*Term) *Term { return junction(OpOr, False, True, terms) }

// junction flattens, sorts and drops repeats, so that order and grouping do not change the ID.
func junction(op Op, neutral, decisive *Term, terms []*Term) *Term {
	args := make([]*Term, 0, len(terms))
	for _, t := range terms {
		switch {
		case t == decisive:
			return decisive
		case t.op == op:
			args = append(args, t.args...)
		case t != neutral:
			args = append(args, t)
		}
	}
	slices.SortFunc(args, byID)
	args = slices.CompactFunc(args, func(a, b *Term) bool { return a.id == b.id })
	for _, t := range args {
		if t.op == OpNot {
			if _, opposed := slices.BinarySearchFunc(args, t.args[0], byID); opposed {
				return decisive
			}
		}
	}
	switch len(args) {
	case 0:
		return neutral
	case 1:
		return args[0]
	}
	return node(op, BoolSort, args...).over(args)
}

// over notes that a formula is one level above the deepest of its alternatives. It is no field, so its index is free for that.
func (t *Term) over(alternatives []*Term) *Term {
	t.index = alternatives[deepest(alternatives)].levels() + 1
	t.searches = t.searches || t.isLookup()
	return t
}

// levels returns how deeply conjunctions, disjunctions and choices are nested in a formula.
func (t *Term) levels() int32 {
	switch t.op {
	case OpNot:
		return t.args[0].levels()
	case OpAnd, OpOr, OpIte:
		return t.index
	}
	return 0
}

func deepest(formulas []*Term) (place int) {
	for i, formula := range formulas {
		if formula.levels() > formulas[place].levels() {
			place = i
		}
	}
	return place
}

func byID(a, b *Term) int { return a.id.compare(b.id) }

// Implies returns a ==> b.
func Implies(a, b *Term) *Term { return Or(Not(a), b) }

// Ite returns "if condition then yes else no".
func Ite(condition, yes, no *Term) *Term {
	switch {
	case condition.IsTrue() || yes.id == no.id:
		return yes
	case condition.IsFalse():
		return no
	case yes.IsTrue():
		return Or(condition, no)
	case yes.IsFalse():
		return And(Not(condition), no)
	case no.IsTrue():
		return Implies(condition, yes)
	case no.IsFalse():
		return And(condition, yes)
	}
	t := node(OpIte, yes.sort, condition, yes, no)
	return t.over(t.args[1:])
}

// Eq returns a = b, for terms of one sort.
func Eq(a, b *Term) *Term {
	if a.IsConst() || !b.IsConst() && byID(a, b) > 0 {
		a, b = b, a
	}
	switch {
	case a.id == b.id:
		return True
	case a.IsConst():
		return False
	case b.IsTrue():
		return a
	case b.IsFalse():
		return Not(a)
	case a.sort.isData() && (a.isBuilt() || b.isBuilt()):
		if equal := equalData(a, b); equal != nil {
			return equal
		}
		if equal := equalData(b, a); equal != nil {
			return equal
		}
	case !b.IsConst():
	case a.op == OpAdd && a.args[1].IsConst():
		return Eq(a.args[0], Sub(b, a.args[1]))
	case a.isNegation():
		return Eq(Neg(a), Neg(b))
	}
	if b.IsConst() && a.hasCase((*Term).IsConst) {
		return testCases(a, (*Term).IsConst, func(part *Term) *Term { return Eq(part, b) })
	}
	return node(OpEq, BoolSort, a, b)
}

// hasCase reports whether t is an if-then-else with a branch that is known.
func (t *Term) hasCase(known func(*Term) bool) bool {
	return t.op == OpIte && (known(t.args[1]) || known(t.args[2]))
}

// fewChoices is how many an order test is spread over. That bounds the key of a table but no longer its value,
// which must then be found case by case.
const fewChoices = 64

// choosesConstants reports whether a term is a short chain of choices among constants alone, such as what a constant map gives.
func (t *Term) choosesConstants() bool {
	for i := 0; i < fewChoices && t.hasCase((*Term).IsConst); i++ {
		_, _, t = t.firstCase((*Term).IsConst)
	}
	return t.IsConst()
}

// firstCase reads a term that has a case as: if taken then branch else rest.
func (t *Term) firstCase(known func(*Term) bool) (taken, branch, rest *Term) {
	if known(t.args[1]) {
		return t.args[0], t.args[1], t.args[2]
	}
	return Not(t.args[0]), t.args[2], t.args[1]
}

// testCases applies a test along a chain of if-then-else. The test must give a constant on a known branch.
// Neighbours with one answer are joined at once, since joining them one by one would be quadratic.
func testCases(t *Term, known func(*Term) bool, test func(*Term) *Term) *Term {
	type run struct {
		passes   bool
		operands []*Term
	}
	var runs []run
	for t.hasCase(known) {
		taken, branch, rest := t.firstCase(known)
		passes := test(branch).IsTrue()
		if !passes {
			taken = Not(taken)
		}
		if len(runs) == 0 || runs[len(runs)-1].passes != passes {
			runs = append(runs, run{passes: passes})
		}
		last := &runs[len(runs)-1]
		last.operands, t = append(last.operands, taken), rest
	}
	result := test(t)
	for _, r := range slices.Backward(runs) {
		if r.passes {
			result = Or(append(r.operands, result)...)
		} else {
			result = And(append(r.operands, result)...)
		}
	}
	return result
}

// Le returns a <= b. Constants move to one side, where [Bounds] can see them.
func Le(a, b *Term) *Term {
	switch {
	case a.id == b.id:
		return True
	case a.IsConst() && b.IsConst():
		return Bool(a.num.Cmp(b.num) <= 0)
	case b.IsConst() && a.op == OpAdd && a.args[1].IsConst():
		return Le(a.args[0], Sub(b, a.args[1]))
	case a.IsConst() && b.op == OpAdd && b.args[1].IsConst():
		return Le(Sub(a, b.args[1]), b.args[0])
	case b.IsConst() && a.isNegation(), a.IsConst() && b.isNegation():
		return Le(Neg(b), Neg(a))
	case a.isOffsetOf(b):
		return Bool(a.args[1].num.Sign() <= 0)
	case b.isOffsetOf(a):
		return Bool(b.args[1].num.Sign() >= 0)
	case b.IsConst() && a.choosesConstants():
		return testCases(a, (*Term).IsConst, func(part *Term) *Term { return Le(part, b) })
	case a.IsConst() && b.choosesConstants():
		return testCases(b, (*Term).IsConst, func(part *Term) *Term { return Le(a, part) })
	}
	return node(OpLe, BoolSort, a, b)
}

// Lt returns a < b.
func Lt(a, b *Term) *Term { return Not(Le(b, a)) }

// Add returns a + b, for two integers or two reals.
func Add(a, b *Term) *Term {
	if a.IsConst() {
		a, b = b, a
	}
	switch {
	case a.IsConst():
		return constant(a.sort, a.num.Add(b.num))
	case b.is(0):
		return a
	case b.IsConst() && a.op == OpAdd && a.args[1].IsConst():
		return Add(a.args[0], Add(a.args[1], b))
	}
	return node(OpAdd, a.sort, a, b)
}

// Sub returns a - b.
func Sub(a, b *Term) *Term { return Add(a, Neg(b)) }

// Neg returns -a.
func Neg(a *Term) *Term { return Mul(a, constant(a.sort, num.Int(-1))) }

// Mul returns a * b.
func Mul(a, b *Term) *Term {
	if a.IsConst() {
		a, b = b, a
	}
	switch {
	case a.IsConst():
		return constant(a.sort, a.num.Mul(b.num))
	case b.is(0):
		return b
	case b.is(1):
		return a
	case b.IsConst() && a.op == OpMul && a.args[1].IsConst():
		return Mul(a.args[0], Mul(a.args[1], b))
	}
	return node(OpMul, a.sort, a, b)
}

// Div returns the Euclidean quotient of two integers; 0 if b is 0.
func Div(a, b *Term) *Term {
	if b.is(0) || a.IsConst() && b.IsConst() {
		quotient, _ := a.num.DivMod(b.num)
		return Int(quotient)
	}
	return node(OpDiv, IntSort, a, b)
}

// Mod returns the Euclidean remainder of two integers; a if b is 0.
func Mod(a, b *Term) *Term {
	switch {
	case b.is(0):
		return a
	case a.IsConst() && b.IsConst():
		_, remainder := a.num.DivMod(b.num)
		return Int(remainder)
	}
	return node(OpMod, IntSort, a, b)
}

// Quo returns the quotient of two reals; 0 if b is 0.
func Quo(a, b *Term) *Term {
	if b.IsConst() {
		return Mul(a, Real(num.Int(1).Quo(b.num)))
	}
	return node(OpQuo, RealSort, a, b)
}

// ToReal converts an integer.
func ToReal(a *Term) *Term {
	if a.IsConst() {
		return Real(a.num)
	}
	return node(OpToReal, RealSort, a)
}

// Trunc rounds a real toward zero.
func Trunc(a *Term) *Term { return Ite(Le(Real(num.Num{}), a), floor(a), Neg(floor(Neg(a)))) }

func floor(a *Term) *Term {
	switch a.op {
	case OpConst:
		return Int(a.num.Floor())
	case OpToReal:
		return a.args[0]
	}
	return node(OpFloor, IntSort, a)
}

// Concat joins two strings.
func Concat(a, b *Term) *Term {
	if a.IsConst() && b.IsConst() {
		return String(a.text + b.text)
	}
	return node(OpConcat, StringSort, a, b)
}

// Length returns the number of bytes in a string.
func Length(s *Term) *Term {
	if s.IsConst() {
		return Int(num.Int(int64(len(s.text))))
	}
	return node(OpLength, IntSort, s)
}

// HasPrefix is true if s starts with prefix.
func HasPrefix(s, prefix *Term) *Term { return stringTest(OpHasPrefix, strings.HasPrefix, s, prefix) }

// HasSuffix is true if s ends with suffix.
func HasSuffix(s, suffix *Term) *Term { return stringTest(OpHasSuffix, strings.HasSuffix, s, suffix) }

// Contains is true if part occurs in s.
func Contains(s, part *Term) *Term { return stringTest(OpContains, strings.Contains, s, part) }

func stringTest(op Op, test func(s, part string) bool, s, part *Term) *Term {
	if s.IsConst() && part.IsConst() {
		return Bool(test(s.text, part.text))
	}
	return node(op, BoolSort, s, part)
}

// Substring returns as much of the bytes from start on as there is, up to length; "" if start lies outside s.
func Substring(s, start, length *Term) *Term {
	if s.IsConst() && start.IsConst() && length.IsConst() {
		return String(num.Substring(s.text, start.num, length.num))
	}
	return node(OpSubstring, StringSort, s, start, length)
}

// Digits writes an integer in decimal; "" if it is negative.
func Digits(n *Term) *Term {
	switch {
	case !n.IsConst():
		return node(OpDigits, StringSort, n)
	case n.num.Sign() < 0:
		return String("")
	}
	return String(n.num.String())
}

// Natural reads a string of decimal digits; -1 if it is anything else.
func Natural(s *Term) *Term {
	if s.IsConst() {
		return Int(num.Natural(s.text))
	}
	return node(OpNatural, IntSort, s)
}

func (t *Term) isOffsetOf(base *Term) bool {
	return t.op == OpAdd && t.args[1].IsConst() && t.args[0].id == base.id
}

func (t *Term) is(n int64) bool { return t.IsConst() && t.num.Cmp(num.Int(n)) == 0 }

func (t *Term) isNegation() bool { return t.op == OpMul && t.args[1].is(-1) }
