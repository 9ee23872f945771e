package types

import (
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/iml/syntax"
)

// A File is a checked source, with those that it imports. Its methods do not change it.
type File struct {
	Globals        []*ir.Global // but for templates
	Goals          []Goal
	Decompositions []Decomposition
	Imported       []*diag.Source
	Notes          []*diag.Diagnostic // about what was accepted, but not acted on

	scope  *scope
	copies *copies
	terse  bool
}

// A Param is a parameter of a function.
type Param struct {
	Name string
	Type *Type
}

// A Function takes data and returns data.
type Function struct {
	Params []Param
	Result *Type
	Code   *ir.Lambda
}

type checker struct {
	file *File // that it adds to; nil if it checks only an expression
	place
	prelude string // the name of the prelude's file, if that is what is checked
	imports
	copies  *copies
	opaques int
	errs    []*diag.Diagnostic
	terse   bool // hints do not list or suggest names
	stopped bool // whatever follows would fail for a reason that is already reported
	work    int  // steps left
	serial  int32

	// Within an item.
	scope         *scope
	frame         *frame
	level         int32
	depth         int
	at            diag.Span        // the expression last entered
	operand       operand          // the argument being checked
	typeVariables map[string]*Type // 'a means one type throughout an item
	group         *typeGroup
	needed        []*Type // the types in the code so far
	listItems     int
	recursions    int // the `let rec` so far
}

// alreadyReported abandons an item that uses something that failed.
type alreadyReported struct{}

// newChecker returns a checker for a whole source.
func newChecker(outer *scope, source *diag.Source) *checker {
	file := &File{scope: outer, copies: &copies{}}
	c := file.checker(source.Whole())
	c.file, c.level = file, 0
	return &c
}

// checker returns one for an expression that follows the file.
func (f *File) checker(text diag.Span) checker {
	return checker{scope: f.scope, copies: f.copies, terse: f.terse, level: 1, at: text, work: baseWork + workPerByte*(text.End-text.Start)}
}

// Terse returns the same file, but the errors in its expressions get no hint that lists or suggests names.
func (f *File) Terse() *File {
	terse := *f
	terse.terse = true
	return &terse
}

// Check parses and checks a source, after the prelude.
func Check(source *diag.Source) (*File, []*diag.Diagnostic) {
	c := newChecker(core(), source)
	c.source(source, "")
	if c.errs != nil {
		return nil, c.errs
	}
	c.file.scope = c.scope
	return c.file, nil
}

// try runs a check, and reports whether it came to its end.
func (c *checker) try(check func()) (ok bool) {
	outer := c.scope
	defer func() {
		switch failure := recover().(type) {
		case nil:
			return
		case *diag.Diagnostic:
			c.errs = append(c.errs, failure)
		case alreadyReported:
		default:
			panic(failure)
		}
		c.scope, c.frame, c.level, c.depth, c.group, c.needed = outer, nil, 0, 0, nil, nil
	}()
	check()
	return true
}

func (c *checker) enter(at diag.Span) {
	c.at = at
	if c.depth++; c.depth > syntax.MaxDepth {
		panic(syntax.TooDeep(at))
	}
}

func (c *checker) leave() { c.depth-- }

// Type returns the declared type of that name, or nil if there is none or it is not plain data.
func (f *File) Type(name string) *Type {
	for s := f.scope; s != nil; s = s.outer {
		if d := s.names.types[name]; d != nil {
			if len(d.params) > 0 || d.body.kind == FunctionKind {
				return nil
			}
			return d.body
		}
	}
	return nil
}

// Function checks an expression as the body of a function that follows the file. A nil result is inferred.
func (f *File) Function(body syntax.Expr, attributes []syntax.Attribute, params []Param, result *Type) (*Function, []*diag.Diagnostic) {
	c := f.checker(body.Place())
	checked := &Function{Params: params, Result: result}
	if !c.try(func() {
		refuseAttributes(attributes)
		want := result
		if want == nil {
			want = c.fresh()
		}
		checked.Code = c.inFunction(len(params), func() ir.Expr {
			for i, param := range params {
				c.frame.lambda.Params[i] = param.Name
				c.bind([]*binding{{name: param.Name, typ: param.Type, value: ir.Local(i), frame: c.frame}})
			}
			return c.expr(body, want)
		})
		checked.Code = c.ground(checked.Code)
		if result == nil {
			checked.Result = c.exportValue(want, body.Place())
		}
	}) {
		return nil, c.errs
	}
	return checked, nil
}

func (c *checker) exportValue(t *Type, at diag.Span) *Type {
	if !markData(t) {
		panic(at.Errorf("this is a function, of type `%s`, and not a value", t).Hintf("give it all its arguments"))
	}
	return c.export(t, at)
}
