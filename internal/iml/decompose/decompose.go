// Package decompose splits the arguments of a function into regions, in each of which it computes one expression.
//
// The function is encoded once, as a single term. The search takes the first condition that the term still depends on,
// assumes it true and then false, and goes on with what is left, until no condition is. A side that cannot happen
// is dropped, so the regions are disjoint, none is empty, and together they are all the arguments.
// A split costs little however long the function is, since only the next case of a long chain is in view: see chain.go and ladder.go.
//
// Constraints and results are written back as IML. They are compiled against the program, and each witness is
// replayed through that text as well as through the function, so what is shown is what was checked.
package decompose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/iml"
	"github.com/specloom/specloom/internal/iml/encode"
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/prove"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/smt"
)

// maxRegions is where the list stops.
const maxRegions = 10_000

// A Decomposition is the regions of a function. Its text is IML that sees the program and the parameters.
type Decomposition struct {
	Params  []iml.Param
	Result  *types.Type
	Regions []Region
	// Doubt says why the regions may not be all, or one may be empty. It is "" if they are exact.
	Doubt string
}

// A Region is the arguments that satisfy all its constraints.
type Region struct {
	Constraints []string
	Result      string
	Witness     []eval.Value // nil if none was found
	Value       eval.Value   // of the function on the witness
}

// Named decomposes the function of that name, with these names for its parameters. Unlike Regions, it refuses one with too many regions.
func Named(program *iml.Program, name string, solver *smt.Solver, names ...string) (*Decomposition, error) {
	request, errs := program.Decomposition(diag.NewSource("", name).Whole())
	if errs != nil {
		return nil, errs[0]
	}
	if takes := len(request.Func.Params); len(names) != takes {
		return nil, request.Span.Errorf("`%s` must take %d arguments, but takes %d", request.Name, len(names), takes).
			Hintf("name a function of `%s`", strings.Join(names, "` and `"))
	}
	s := newSearch(program, request, solver)
	for i, name := range names {
		s.Params[i].Name = name
	}
	leaves, err := s.splitAll()
	switch {
	case err != nil:
		return nil, err
	case s.cut:
		return nil, diag.Errorf("`%s` has more than %d regions", name, maxRegions).Hintf("take a part of it at a time")
	}
	return s.write(leaves)
}

// Regions computes a decomposition that the program asks for. It fails with a *diag.Diagnostic.
func Regions(program *iml.Program, request iml.Decomposition, solver *smt.Solver) (*Decomposition, error) {
	s := newSearch(program, request, solver)
	leaves, err := s.splitAll()
	if err != nil {
		return nil, err
	}
	return s.write(leaves)
}

func newSearch(program *iml.Program, request iml.Decomposition, solver *smt.Solver) *search {
	d := &Decomposition{Params: slices.Clone(request.Func.Params), Result: request.Func.Result}
	return &search{Decomposition: d, program: program, request: request, solver: solver, compiled: map[string]*iml.Func{}, hidden: map[string]bool{}}
}

func (s *search) splitAll() (leaves []branch, err error) {
	result, assumed, err := s.encode()
	if err != nil {
		return nil, err
	}
	s.order = newOrder(atomsOf(s.outline.Conditions...))
	root := branch{flat: s.flat.Apply(assumed).Bounds()}
	root.term, s.folds = fold(result, s.order)
	for _, conjunct := range s.order.sort(assumed.Conjuncts()) {
		root.path = append(root.path, literal{conjunct, s.flat.Apply(conjunct), true})
	}
	if root.example = s.solver.Check(s.flat.Apply(assumed)); root.example.Status == smt.Unsat {
		return nil, nil
	}
	s.split(root)
	return s.leaves, nil
}

func (s *search) write(leaves []branch) (*Decomposition, error) {
	for _, leaf := range leaves {
		if s.addRegion(leaf); s.err != nil {
			return nil, s.err
		}
	}
	return s.Decomposition, nil
}

type search struct {
	*Decomposition
	program  *iml.Program
	request  iml.Decomposition
	solver   *smt.Solver
	outline  encode.Outline
	order    order
	folds    *folds
	unknowns []encode.Value
	flat     *smt.Substitution // from the terms that are shown to those that the solver is quickest on
	compiled map[string]*iml.Func
	hidden   map[string]bool // what Program.Hides has said
	leaves   []branch
	reached  int  // leaves, with those that were then merged
	cut      bool // at maxRegions
	err      error
}

func (s *search) doubt(reason string) { s.Doubt = cmp.Or(s.Doubt, reason) }

func (s *search) encode() (result, assumed *smt.Term, err error) {
	s.outline = s.request.Outline
	s.outline.Mentions = map[smt.ID]encode.Mention{}
	s.flat = smt.SubstituteFunc(func(mentioned *smt.Term) *smt.Term { return s.flat.Apply(s.outline.Mentions[mentioned.ID()].Meaning) })
	var args []encode.Value
	for _, param := range s.Params {
		unknown, err := encode.Fresh(param.Name, param.Type)
		if err != nil {
			return nil, nil, err
		}
		variable := smt.Var(param.Name, encode.SortOf(param.Type))
		args, s.unknowns = append(args, encode.Boxed(variable)), append(s.unknowns, unknown)
		encode.Unbox(s.flat, variable, unknown, param.Type)
	}
	terms := []*smt.Term{nil, smt.True}
	for i, f := range []*iml.Func{s.request.Func, s.request.Assuming} {
		if f == nil {
			continue
		}
		encoding, err := f.Encoding(&s.outline, args...)
		if err != nil {
			return nil, nil, err
		}
		terms[i] = encode.Box(encoding.Value, f.Result)
		s.doubt(prove.Unfounded(s.solver, encoding.Recursions))
	}
	return terms[0], terms[1], nil
}

func (s *search) addRegion(b branch) {
	w := newWriter(s, b.path)
	region := Region{Result: w.result(b.term)}
	for _, formula := range tidy(b.path) {
		region.Constraints = append(region.Constraints, w.constraint(formula))
	}
	if w.trouble != "" {
		s.err = s.request.Span.Errorf("the regions of `%s` cannot be written as IML: %s", s.request.Name, w.trouble).
			Hintf("put the function that computes it in a `~basis`")
		return
	}
	if b.example.Status == smt.Sat {
		region.Witness = []eval.Value{}
		for i, param := range s.Params {
			region.Witness = append(region.Witness, encode.Decode(s.unknowns[i], param.Type, b.example.Model))
		}
	} else {
		s.doubt("a region may be empty: " + b.example.Reason)
	}
	s.replay(&region)
	s.Regions = append(s.Regions, region)
}

// replay compiles the text of a region, and keeps its witness only if that text and the function agree on it.
func (s *search) replay(region *Region) {
	expect := func(f *iml.Func, want *eval.Value) (got eval.Value) {
		if f == nil || region.Witness == nil {
			return got
		}
		got, err := f.Call(region.Witness...)
		if err != nil {
			region.Witness = nil
			s.doubt("a witness could not be replayed: " + err.Error())
		} else if want != nil && !eval.Equal(got, *want) {
			s.err = s.request.Span.Errorf("the evaluator rejects a region of `%s`", s.request.Name).Hintf("please report this as a fault in Specloom")
		}
		return got
	}
	region.Value = expect(s.request.Func, nil)
	expect(s.request.Assuming, new(eval.Bool(true)))
	expect(s.compile(region.Result, s.Result), &region.Value)
	for _, constraint := range region.Constraints {
		expect(s.compile(constraint, types.Bool), new(eval.Bool(true)))
	}
}

func (s *search) compile(text string, t *types.Type) *iml.Func {
	if s.compiled[text] == nil {
		var errs []*diag.Diagnostic
		if s.compiled[text], errs = s.program.Compile(diag.NewSource("", text).Whole(), s.Params, t); errs != nil {
			s.err = s.request.Span.Errorf("the regions of `%s` cannot be written as IML: in `%.200s`, %s", s.request.Name, text, errs[0].Message).
				Hintf("open the module that defines it, or rename what hides it")
		}
	}
	return s.compiled[text]
}
