// Package iml loads programs in IML, the pure part of OCaml with exact numbers, and gives their functions two
// meanings that agree: concrete, for evaluation, and symbolic, for the solver.
//
// Package syntax parses; types checks, and reduces to the core language of ir; eval and encode run that.
// Package prove decides the goals of a program, and decompose splits its functions into regions.
package iml

import (
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/ir"
	"github.com/specloom/specloom/internal/iml/syntax"
	"github.com/specloom/specloom/internal/iml/types"
)

// A Program is a valid IML file, or the base of a spec. It is safe for concurrent use.
type Program struct {
	Goals          []Goal
	Decompositions []Decomposition
	Imported       []*diag.Source     // directly or not
	Notes          []*diag.Diagnostic // about what the file asks for, but is not done

	file     *types.File
	globals  *eval.Globals
	symbolic *encode.Globals
}

// A GoalKind is what a goal asks.
type GoalKind string

// The kinds of goal.
const (
	Verify    GoalKind = "verify"   // is it true for all arguments? Also theorem and lemma.
	Instance  GoalKind = "instance" // is it true for some?
	Eval      GoalKind = "eval"     // what is its value?
	Axiom     GoalKind = "axiom"    // none: it is assumed for all arguments
	Recursion GoalKind = "let"      // do the recursive functions in this definition terminate?
)

// A Goal is a command in a program.
type Goal struct {
	Kind     GoalKind
	Name     string // of the theorem, or of the function that the command names; or ""
	Span     diag.Span
	Func     *Func // takes all the goal's arguments, and returns a bool; for Eval, it takes none and returns the value
	Bound    int   // the depth of recursion at which to stop looking for an example, or 0
	Imported bool  // it stands in another file
}

// A Decomposition asks for the regions of a function.
type Decomposition struct {
	Name     string
	Span     diag.Span
	Func     *Func
	Assuming *Func          // on the same parameters, or nil
	Outline  encode.Outline // to copy, and encode with
}

// PreludeName is the name of the source of all that the prelude defines.
const PreludeName = types.PreludeName

// A Param is a parameter of a Func.
type Param = types.Param

// A Func is a checked function from data to data. It is safe for concurrent use.
type Func struct {
	*eval.Func // its concrete meaning
	Params     []Param
	Result     *types.Type

	program *Program
	span    diag.Span
	code    *ir.Lambda
}

// Load checks a source and computes its constants. It returns a program or errors, never both.
func Load(src *diag.Source) (*Program, []*diag.Diagnostic) {
	file, errs := types.Check(src)
	if errs != nil {
		return nil, errs
	}
	p := &Program{Notes: file.Notes, Imported: file.Imported, file: file, globals: new(eval.Globals)}
	p.symbolic = &encode.Globals{Evaluated: p.globals}
	if err := p.globals.Define(file.Globals); err != nil {
		return nil, []*diag.Diagnostic{err}
	}
	for _, goal := range file.Goals {
		kind := GoalKind(goal.Keyword)
		if goal.Keyword == "theorem" || goal.Keyword == "lemma" {
			kind = Verify
		}
		p.Goals = append(p.Goals, Goal{kind, goal.Name, goal.Span, p.newFunc(goal.Function, goal.Span), goal.Bound, goal.Imported})
	}
	for _, d := range file.Decompositions {
		p.Decompositions = append(p.Decompositions, p.newDecomposition(d))
	}
	return p, nil
}

// Imports returns the paths that a source imports, as it writes them. It reads past any errors.
func Imports(src *diag.Source) []string { return syntax.Imports(src) }

// Decomposition asks for the regions of the function that is named, as `step` or `M.step`.
func (p *Program) Decomposition(name diag.Span) (Decomposition, []*diag.Diagnostic) {
	e, _, _ := syntax.ParseExpr(name)
	named, ok := e.(*syntax.Name)
	if !ok {
		return Decomposition{}, []*diag.Diagnostic{name.Errorf("`%s` is not the name of a function", name.Text()).Hintf("name one, as in `step` or `M.step`")}
	}
	d, errs := p.file.Decomposition(named.Ident)
	if errs != nil {
		return Decomposition{}, errs
	}
	return p.newDecomposition(d), nil
}

func (p *Program) newDecomposition(d types.Decomposition) Decomposition {
	result := Decomposition{Name: d.Name, Span: d.Span, Func: p.newFunc(d.Function, d.Span)}
	if d.Assuming != nil {
		result.Assuming = p.newFunc(d.Assuming, d.Span)
	}
	result.Outline = encode.Outline{Subject: d.Subject, Basis: d.Basis, Visible: p.file.Defines}
	return result
}

// Type returns the type of that name, or nil if there is none, or it has parameters or is a function's.
func (p *Program) Type(name string) *types.Type { return p.file.Type(name) }

// Ration lets the long evaluations from now on make about this many recursive calls in all, after which they fail.
// It returns the function that ends that.
func (p *Program) Ration(calls int) (restore func()) { return p.globals.Ration(calls) }

// Hides reports whether the program gives another meaning to a name of the prelude, such as "+" or "List.hd".
func (p *Program) Hides(name string) bool { return p.file.Hides(name) }

// IsFree reports whether a variable can have this name, and hide nothing.
func (p *Program) IsFree(name string) bool { return p.file.IsFree(name) }

// Terse returns the same program, but its errors get no hint that takes a search through all its names.
func (p *Program) Terse() *Program {
	terse := *p
	terse.file = p.file.Terse()
	return &terse
}

// Compile checks the expression that fills body, which sees the program and the parameters. A nil result is inferred.
func (p *Program) Compile(body diag.Span, params []Param, result *types.Type) (*Func, []*diag.Diagnostic) {
	e, attributes, err := syntax.ParseExpr(body)
	if err != nil {
		return nil, []*diag.Diagnostic{err}
	}
	return p.compile(e, attributes, params, result)
}

func (p *Program) compile(e syntax.Expr, attributes []syntax.Attribute, params []Param, result *types.Type) (*Func, []*diag.Diagnostic) {
	f, errs := p.file.Function(e, attributes, params, result)
	if errs != nil {
		return nil, errs
	}
	return p.newFunc(f, e.Place()), nil
}

func (p *Program) newFunc(f *types.Function, at diag.Span) *Func {
	kind := f.Result.Kind()
	scalar := kind == types.BoolKind || kind == types.IntKind || kind == types.RealKind
	return &Func{Params: f.Params, Result: f.Result, Func: p.globals.Func(f.Code, at, scalar), program: p, span: at, code: f.Code}
}

// ReadText returns the value of an expression, as a t. In its literals, `_` and fields left out become eval.Missing.
// The error is an *eval.MismatchError if a literal does not fit its type, and otherwise a *diag.Diagnostic.
func (p *Program) ReadText(text diag.Span, t *types.Type) (eval.Value, error) {
	e, attributes, err := syntax.ParseExpr(text)
	if err != nil {
		return eval.Value{}, err
	}
	return eval.TextReader(func(part syntax.Expr, t *types.Type) (eval.Value, error) {
		f, errs := p.compile(part, attributes, nil, t)
		if errs != nil {
			return eval.Value{}, errs[0]
		}
		return f.Call()
	}).Read(e, t)
}

// Encoding returns the function's value on symbolic arguments, its hazards, such as a division by zero, and what it
// rests on. The outline may be nil. It fails, with a *diag.Diagnostic, at a limit or at what the solver cannot express.
func (f *Func) Encoding(outline *encode.Outline, args ...encode.Value) (encode.Encoding, error) {
	return f.program.symbolic.Call(f.code, f.span, outline, args...)
}
