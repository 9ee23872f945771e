package smt

// A Substitution replaces variables by terms. It remembers its results, so that applying it
// to many terms with common parts is cheap. It is not safe for concurrent use.
type Substitution struct {
	replace func(variable *Term) *Term
	done    map[ID]*Term
	work    *folding                             // shared by all calls; nil gives each its own
	calls   Calls                                // what the foldings of its own know already; may be nil
	atSite  func(site *Term, args []*Term) *Term // nil makes each a call
	within  Bounds                               // see [Bounds.Simplifier]

	confined      map[ID]bool // the variables that those bounds speak of; nil until it is needed
	replacesTerms bool        // and not only variables
}

// Substitute replaces each variable in from by the term at the same index in to.
// Anything in from that is not a variable is passed over.
func Substitute(from, to []*Term) *Substitution {
	s := SubstituteFunc(func(variable *Term) *Term { return variable })
	for i, variable := range from {
		if variable.IsVar() {
			s.done[variable.id] = to[i]
		}
	}
	return s
}

// SubstituteFunc replaces each variable by what replace returns for it.
func SubstituteFunc(replace func(variable *Term) *Term) *Substitution {
	return &Substitution{replace: replace, done: map[ID]*Term{}}
}

// Replace makes the substitution replace a term, wherever it occurs, by another.
func (s *Substitution) Replace(old, by *Term) {
	s.done[old.id], s.replacesTerms = by, s.replacesTerms || !old.IsVar()
}

// Sharing makes the substitution use these calls, and add to them. It returns s.
func (s *Substitution) Sharing(calls Calls) *Substitution {
	s.calls = calls
	return s
}

// Eval is Apply, where every variable gets a constant. If a call cannot be evaluated the result is only a guess: zero.
func (s *Substitution) Eval(t *Term) *Term {
	if t.IsVar() {
		return s.replace(t)
	}
	if value := s.Apply(t); value.IsConst() {
		return value
	}
	return t.sort.Zero()
}

// All applies the substitution to each term.
func (s *Substitution) All(terms []*Term) []*Term {
	results := make([]*Term, len(terms))
	for i, t := range terms {
		results[i] = s.Apply(t)
	}
	return results
}

// Apply returns t with its variables replaced, and constants folded.
func (s *Substitution) Apply(t *Term) *Term {
	if t.IsConst() {
		return t
	}
	result, known := s.done[t.id]
	if !known {
		result = s.rewrite(t)
		s.done[t.id] = result
	}
	return result
}

func (s *Substitution) rewrite(t *Term) *Term {
	if s.within.limits != nil && t.isAtom() {
		switch {
		case s.within.Implies(t):
			return True
		case s.within.Excludes(t.Bounds()):
			return False
		}
	}
	if t.IsVar() {
		return s.replace(t)
	}
	if t.isLookup() {
		if result := s.rewriteLookup(t); result != nil {
			return result
		}
	}
	args, changed := make([]*Term, len(t.args)), false
	for i, arg := range t.args {
		args[i] = s.Apply(arg)
		changed = changed || args[i].id != arg.id
		switch {
		case t.op == OpAnd && args[i].IsFalse(), t.op == OpOr && args[i].IsTrue():
			return args[i]
		case t.op == OpIte && args[0].IsTrue():
			return s.Apply(t.args[1])
		case t.op == OpIte && args[0].IsFalse():
			return s.Apply(t.args[2])
		case t.op == OpSite && args[0].IsFalse():
			return t.sort.Zero() // it is not reached, so any value will do
		}
	}
	switch {
	case t.op == OpSite && s.atSite != nil:
		return s.atSite(t, args)
	case t.op == OpSite:
		return t.fn.call(args[1:], s.work, s.calls)
	case !changed:
		return t
	case t.op == OpCall:
		return t.fn.call(args, s.work, s.calls)
	}
	return rebuild(t, args)
}

var (
	unary = [...]func(a *Term) *Term{
		OpNot: Not, OpToReal: ToReal, OpFloor: floor, OpLength: Length, OpDigits: Digits, OpNatural: Natural,
		OpDefault: Default, OpComplement: Complement,
	}
	dyadic = [...]func(a, b *Term) *Term{
		OpEq: Eq, OpLe: Le, OpAdd: Add, OpMul: Mul, OpDiv: Div, OpMod: Mod, OpQuo: Quo,
		OpConcat: Concat, OpHasPrefix: HasPrefix, OpHasSuffix: HasSuffix, OpContains: Contains, OpSelect: Select, OpUnion: Union,
	}
)

// rebuild applies the operation of t to other arguments.
func rebuild(t *Term, args []*Term) *Term {
	op := t.op
	switch {
	case op == OpAnd:
		return And(args...)
	case op == OpOr:
		return Or(args...)
	case op == OpIte:
		return Ite(args[0], args[1], args[2])
	case op == OpSubstring:
		return Substring(args[0], args[1], args[2])
	case op == OpStore:
		return Store(args[0], args[1], args[2])
	case op == OpFilled:
		return Filled(t.sort, args[0])
	case op == OpConstruct:
		return Construct(t.sort, t.Tag(), args...)
	case op == OpIs:
		return Is(args[0], t.Tag())
	case op == OpField:
		return Field(args[0], t.Tag(), t.Index())
	case len(args) == 1:
		return unary[op](args[0])
	}
	return dyadic[op](args[0], args[1])
}

// A Model gives constants to variables, by name. A variable that it leaves out is the zero of its sort.
type Model map[string]*Term

// Eval returns the constant that t has in the model, as [Substitution.Eval] does.
func (m Model) Eval(t *Term) *Term {
	switch t.op {
	case OpConst:
		return t
	case OpVar:
		return m.value(t)
	}
	return SubstituteFunc(m.value).Eval(t)
}

func (m Model) value(variable *Term) *Term {
	if value, ok := m[variable.text]; ok {
		return value
	}
	return variable.sort.Zero()
}

// satisfies reports whether the model gives the variables legal values that make the formula true.
func (m Model) satisfies(formula *Term) bool {
	for _, variable := range formula.Vars() {
		value := m.value(variable)
		if value.sort != variable.sort || value.sort == IntSort && !value.num.IsInt() || !domain(variable).contains(value.num) {
			return false
		}
	}
	return m.Eval(formula).IsTrue()
}
