package smt

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/specloom/specloom/internal/num"
)

var errUnreadable = errors.New("the solver's example has a form that cannot be read")

// A valueReader turns the values in a model into constants.
type valueReader struct {
	bound map[string]boundValue // by let
	*numbering
}

type boundValue struct {
	sexp
	valueReader
}

// resolve looks through `let` and `as`.
func (r valueReader) resolve(e sexp) (sexp, valueReader) {
	switch named, isBound := r.bound[e.atom]; {
	case isBound && !e.quoted:
		return named.resolve(named.sexp)
	case e.is("as", 3):
		return r.resolve(e.list[1])
	case e.is("let", 3):
		inner := valueReader{map[string]boundValue{}, r.numbering}
		maps.Copy(inner.bound, r.bound)
		for _, pair := range e.list[1].list {
			if len(pair.list) == 2 {
				inner.bound[pair.list[0].atom] = boundValue{pair.list[1], r}
			}
		}
		return inner.resolve(e.list[2])
	}
	return e, r
}

func (r valueReader) value(e sexp, sort Sort) (*Term, error) {
	e, r = r.resolve(e)
	switch {
	case sort == StringSort && r.numbering != nil:
		n, err := r.number(e)
		return String(r.textOf(n.String())), err
	case sort == StringSort:
		return readString(e)
	case sort.IsMap():
		return r.table(e, sort)
	case !sort.IsScalar():
		return r.data(e, sort)
	case e.is("root-obj", 3):
		return nil, errIrrational
	}
	n, err := r.number(e)
	if err == nil && sort == IntSort && !n.IsInt() {
		err = errUnreadable
	}
	return constant(sort, n), err
}

// number reads a rational, or a boolean as 0 or 1.
func (r valueReader) number(e sexp) (num.Num, error) {
	switch e, r := r.resolve(e); {
	case e.atom == "true":
		return num.Int(1), nil
	case e.atom == "false":
		return num.Int(0), nil
	case e.is("-", 2):
		n, err := r.number(e.list[1])
		return n.Neg(), err
	case e.is("/", 3):
		a, aErr := r.number(e.list[1])
		b, bErr := r.number(e.list[2])
		return a.Quo(b), errors.Join(aErr, bErr)
	default:
		if n, ok := num.Parse(e.atom); ok {
			return n, nil
		}
		return num.Num{}, errUnreadable
	}
}

var escape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\u\{[0-9a-f]+\}`) })

func readString(e sexp) (t *Term, err error) {
	if !e.quoted {
		return nil, errUnreadable
	}
	if !strings.Contains(e.atom, `\`) {
		return String(e.atom), nil
	}
	return String(escape().ReplaceAllStringFunc(e.atom, func(written string) string {
		code, tooLarge := strconv.ParseUint(written[3:len(written)-1], 16, 8)
		if tooLarge != nil {
			err = errNotBytes
		} else if !needsEscape(byte(code)) {
			return written // Z3 does not escape a backslash, so this one stands for itself
		}
		return string([]byte{byte(code)})
	})), err
}

func (r valueReader) data(e sexp, sort Sort) (*Term, error) {
	parts := e.list
	if parts == nil {
		parts = []sexp{e}
	}
	for tag, sorts := range sort.constructors() {
		if parts[0].atom == r.constructorName(sort, tag) && len(parts) == 1+len(sorts) {
			fields, err := r.values(parts[1:], sorts...)
			if err != nil {
				return nil, err
			}
			return Construct(sort, tag, fields...), nil
		}
	}
	return nil, errUnreadable
}

func (r valueReader) values(list []sexp, sorts ...Sort) (values []*Term, err error) {
	values = make([]*Term, len(list))
	for i := 0; i < len(list) && err == nil; i++ {
		values[i], err = r.value(list[i], sorts[i])
	}
	return values, err
}

func (r valueReader) table(e sexp, sort Sort) (*Term, error) {
	key, value := sort.declaration().key, sort.declaration().value
	switch {
	case e.is("store", 4):
		args, err := r.values(e.list[1:], sort, key, value)
		if err != nil {
			return nil, err
		}
		return Store(args[0], args[1], args[2]), nil
	case len(e.list) == 2 && e.list[0].is("as", 3):
		filler, err := r.value(e.list[1], value)
		if err != nil {
			return nil, err
		}
		return Filled(sort, filler), nil
	case e.is("lambda", 3) && len(e.list[1].list) == 1 && len(e.list[1].list[0].list) == 2:
		return (&lambdaReader{variable: e.list[1].list[0].list[0].atom, key: key}).table(r, e.list[2], sort)
	}
	return nil, errUnreadable
}

// A lambdaReader reads a map that is written as a function, which compares its key with constants.
type lambdaReader struct {
	variable string
	key      Sort
	tests    map[ID]*Term // the constant in each comparison
}

func (l *lambdaReader) table(r valueReader, e sexp, sort Sort) (*Term, error) {
	l.tests = map[ID]*Term{}
	body, err := l.term(r, e, sort.declaration().value)
	if err != nil {
		return nil, err
	}
	valueAt := func(key *Term) *Term {
		return SubstituteFunc(func(test *Term) *Term { return Bool(key != nil && l.tests[test.id].id == key.id) }).Apply(body)
	}
	return constantMap(sort, sort.keys().Tabulate(valueAt(nil), slices.Collect(maps.Values(l.tests)), valueAt)), nil
}

// term stands a boolean variable in for each comparison.
func (l *lambdaReader) term(r valueReader, e sexp, sort Sort) (*Term, error) {
	e, r = r.resolve(e)
	test := func(key *Term, err error) (*Term, error) {
		if err != nil {
			return nil, err
		}
		variable := Var(string(key.id[:]), BoolSort)
		l.tests[variable.id] = key
		return variable, nil
	}
	if e.atom == l.variable && !e.quoted && sort == BoolSort {
		return test(True, nil)
	}
	for side := 1; e.is("=", 3) && side <= 2; side++ {
		if own := e.list[side]; own.atom == l.variable && !own.quoted {
			return test(r.value(e.list[3-side], l.key))
		}
	}
	op := Op(0)
	if len(e.list) > 1 {
		op = Op(max(0, slices.Index(opNames[:OpIte+1], e.list[0].atom)))
	}
	if op == 0 || op == OpIte && len(e.list) != 4 || op == OpNot && len(e.list) != 2 {
		return r.value(e, sort)
	}
	args := make([]*Term, len(e.list)-1)
	for i := range args {
		wanted := BoolSort
		if op == OpIte && i > 0 {
			wanted = sort
		}
		var err error
		if args[i], err = l.term(r, e.list[1+i], wanted); err != nil {
			return nil, err
		}
	}
	return rebuild(&Term{op: op}, args), nil
}
