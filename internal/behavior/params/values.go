package params

import (
	"slices"

	"github.com/specloom/specloom/internal/behavior/formula"
	"github.com/specloom/specloom/internal/covering"
	"github.com/specloom/specloom/internal/machine"
)

const (
	// MaxValues is the most values that one parameter may take.
	MaxValues = 100_000
	// maxRows is the most rows that one step may have.
	maxRows = 1_000_000
	// A space forgets its choices when they have about this many bytes.
	maxKnown = 16 << 20
)

// A Choice is the calls to try. Each request stands for the product of its lists, one for each
// parameter, as in machine.Stepper.Try. No call is in two requests.
type Choice struct {
	Requests [][][]machine.Scalar
	Sampled  bool // the rules allow other values too
}

// A World is the state in which values are chosen.
type World struct {
	Model func(*formula.Expr) machine.Inspector // as in formula.Env
	// Own returns the model's values for a parameter, and whether they can differ in another state.
	Own func(param int) (values []machine.Scalar, varying bool)
}

// A table is a space in one state.
type table struct {
	*Space
	world   World
	env     formula.Env
	values  [][]machine.Scalar // by column
	varying bool
	sampled bool
	anyRow  bool // one ordinary row will do
	grouped int  // see maxGrouped
}

// Fixed returns the choice, if it is known to be the same in every state.
func (s *Space) Fixed() *Choice { return s.fixed.Load() }

func (s *Space) newTable(world World) *table {
	t := &table{Space: s, world: world, values: make([][]machine.Scalar, len(s.columns))}
	t.env = formula.Env{Model: world.Model, Args: make([]machine.Scalar, len(s.columns))}
	for i := range s.columns {
		t.column(i)
	}
	return t
}

// Check fails if it can tell, without the model, that the rules allow no row, or none that a seed
// or an isolated condition asks for.
func (s *Space) Check() {
	if !s.IsExact() || slices.ContainsFunc(s.columns, func(c *column) bool { return c.source == fromModel && c.subject.Type.Kind != machine.Bool }) {
		return
	}
	if slices.ContainsFunc(s.Rules, func(rule *formula.Expr) bool {
		return rule.Has(formula.State, formula.Ask, formula.Var, formula.Instances)
	}) {
		return
	}
	t := s.newTable(World{Own: func(param int) ([]machine.Scalar, bool) { return formula.Finite(&s.Params[param].Type), false }})
	t.anyRow = true
	if t.narrow(); t.isEmpty() || len(t.rows()) == 0 {
		formula.Fail(s.Place, "loosen a condition, or give more values", "no values of %s satisfy these conditions", s.Name)
	}
}

// Choose returns the calls to try.
func (s *Space) Choose(world World) *Choice {
	t := s.newTable(world)
	if s.readsState {
		return t.choose()
	}
	var key []byte
	for _, values := range t.values {
		key = AppendKey(key, values)
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	choice := s.known[string(key)]
	if choice == nil {
		if s.knownSize > maxKnown {
			s.known, s.knownSize = map[string]*Choice{}, 0
		}
		choice = t.choose()
		s.known[string(key)] = choice
		s.knownSize += 16*len(key) + 64*len(choice.Requests)*len(s.columns)
	}
	if !t.varying {
		s.fixed.Store(choice)
	}
	return choice
}

// column returns the values of a column, which are never nil.
func (t *table) column(i int) []machine.Scalar {
	if t.values[i] != nil {
		return t.values[i]
	}
	c, values := t.columns[i], []machine.Scalar{}
	t.sampled = t.sampled || c.source >= sampled
	switch {
	case c.list != nil:
		values = t.listed(c)
	case c.source == fromModel || c.source == sampledByModel:
		if values = append(values, t.own(c)...); len(values) > 0 || !t.Standalone {
			break
		}
		fallthrough
	case c.source == fromType || t.Standalone:
		if values = formula.Finite(c.subject.Type); values == nil {
			values = []machine.Scalar{formula.Open()}
		}
	default:
		name := nameOf(c.subject)
		formula.Fail(t.Place, "give it some in the config: `where "+name+" in {…}`, or fix it in the scenario, or with //specloom:domain",
			"parameter `%s` of %s has no values", name, t.Name)
	}
	t.values[i] = values
	return values
}

func (t *table) own(c *column) []machine.Scalar {
	if c.subject.Op != formula.Arg || t.Params[c.subject.Index].Domain == "" {
		formula.Fail(t.Place, "use it for a parameter of a rule, or leave the variable without `where`", "`instances` cannot give `%s` its values", nameOf(c.subject))
	}
	values, varying := t.world.Own(c.subject.Index)
	t.varying = t.varying || varying
	return values
}

// listed evaluates a column's list, for all values of the columns that it reads.
func (t *table) listed(c *column) []machine.Scalar {
	values, seen, tried := []machine.Scalar{}, map[machine.Scalar]bool{}, 0
	add := func(value machine.Scalar) {
		if tried++; tried > covering.MaxCells { // as ranges that overlap may bring about
			t.must(covering.ErrTooHard)
		}
		if kind := c.subject.Type.Kind; (kind == machine.Int || kind == machine.Uint) && formula.Wrap(value, c.subject.Type) != value || seen[value] {
			return
		}
		if seen[value], values = true, append(values, value); len(values) > MaxValues {
			formula.Fail(c.list.Place, "list the values that matter, such as those at the boundaries", "`%s` has more than %d values", nameOf(c.subject), MaxValues)
		}
	}
	t.varying = t.varying || c.list.ReadsState()
	if hasOwn, _ := t.Space.own(c.subject); hasOwn && c.source == sampled {
		for _, value := range t.own(c) {
			add(value)
		}
	}
	inputs := columnsOf(c.list.Args[1:]...)
	sizes, cases := make([]int, len(inputs)), 0
	for i, input := range inputs {
		sizes[i] = len(t.column(input))
	}
	t.must(covering.All(sizes, nil, func(row []int) bool {
		for i, input := range inputs {
			t.env.Args[input] = t.values[input][row[i]]
		}
		for _, item := range c.list.Args[1:] {
			t.visitItem(c, item, add)
		}
		cases++
		t.checkRows(cases)
		return true
	}))
	return values
}

func (t *table) visitItem(c *column, item *formula.Expr, add func(machine.Scalar)) {
	switch item.Op {
	case formula.Instances:
		for _, value := range t.own(c) {
			add(value)
		}
	case formula.Range:
		low, high := t.env.Value(item.Args[0]).Int, t.env.Value(item.Args[1]).Int
		if c.subject.Type.Kind == machine.Uint && item.Args[0].Type.Kind != machine.Uint {
			low = max(low, 0)
		}
		if low <= high && uint64(high-low) >= MaxValues || high < 0 && item.Args[1].Type.Kind == machine.Uint {
			formula.Fail(item.Place, "list the values that matter, such as those at the boundaries",
				"this range gives `%s` more than %d values", nameOf(c.subject), MaxValues)
		}
		for n := low; n <= high && n >= low; n++ {
			add(machine.Scalar{Int: n})
		}
	default:
		if value, ok := t.env.Defined(item); ok {
			add(value)
		}
	}
}

func (t *table) checkRows(count int) {
	if count > maxRows {
		formula.Fail(t.Place, "use Combination.Pairwise, or fewer values", "%s has more than %d combinations of values", t.Name, maxRows)
	}
}

func (t *table) must(err error) {
	if err != nil {
		formula.Fail(t.Place, "use fewer values, smaller groups, or Combination.Pairwise", "the values of %s cannot be chosen: %v", t.Name, err)
	}
}

func (t *table) choose() *Choice {
	choice := &Choice{Sampled: t.sampled}
	if t.narrow(); t.isEmpty() {
		return choice
	}
	if t.isProduct() {
		request, count := make([][]machine.Scalar, len(t.whole)), 1
		for i, param := range t.whole {
			if param != nil {
				request[i] = t.values[param.Index]
				count *= len(request[i])
				t.checkRows(count)
			}
		}
		choice.Requests = append(choice.Requests, request)
		return choice
	}
	every := t.everyColumn()
	for _, row := range t.rows() {
		t.load(row, every)
		request, values := make([][]machine.Scalar, len(t.whole)), make([]machine.Scalar, len(t.whole))
		for i, param := range t.whole {
			if param != nil {
				values[i], request[i] = t.env.Value(param), values[i:i+1]
			}
		}
		choice.Requests = append(choice.Requests, request)
	}
	return choice
}

func (t *table) isEmpty() bool {
	return slices.ContainsFunc(t.values, func(values []machine.Scalar) bool { return len(values) == 0 })
}

// isStrict reports whether a row that is missing here would be missing in every state.
func (t *table) isStrict() bool { return t.Strict && !t.varying && !t.readsState && !t.sampled }

// narrow drops the values that a condition on their column alone forbids.
func (t *table) narrow() {
	for _, test := range t.tests {
		if columns := columnsOf(test); len(columns) == 1 {
			i := columns[0]
			t.values[i] = slices.DeleteFunc(t.values[i], func(value machine.Scalar) bool {
				t.env.Args[i] = value
				return !t.env.Holds(test)
			})
		}
	}
}

// isProduct reports whether every combination of the parameters' values is wanted.
func (t *table) isProduct() bool {
	return len(t.groups)+len(t.isolated) == 0 && (len(t.seeds) == 0 || !t.isStrict()) &&
		!slices.ContainsFunc(t.tests, func(test *formula.Expr) bool { return len(columnsOf(test)) != 1 }) &&
		!slices.ContainsFunc(t.whole, func(param *formula.Expr) bool { return param != nil && param.Op == formula.Record })
}

// Calls visits every call of a request that leaves no parameter to the model. The call is reused.
func Calls(request [][]machine.Scalar, visit func([]machine.Scalar)) {
	call := make([]machine.Scalar, len(request))
	var from func(i int)
	from = func(i int) {
		if i == len(request) {
			visit(call)
			return
		}
		for _, value := range request[i] {
			call[i] = value
			from(i + 1)
		}
	}
	from(0)
}
