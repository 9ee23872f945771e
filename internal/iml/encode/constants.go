package encode

import (
	"github.com/specloom/specloom/internal/iml/eval"
	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/smt"
)

// Constants remembers the terms of maps and of recursive values, which must not be in a scratch. The states of a run
// share most of those, so each then costs only what is new in it. The zero value remembers nothing.
type Constants struct {
	terms map[eval.Value]*smt.Term
	size  int
}

// NewConstants returns one that remembers.
func NewConstants() *Constants { return &Constants{terms: map[eval.Value]*smt.Term{}} }

// Size returns roughly how many items and entries it holds on to.
func (c *Constants) Size() int { return c.size }

// term returns a complete value as one term.
func (c *Constants) term(v eval.Value, t *types.Type) *smt.Term {
	switch t.Kind() {
	case types.BoolKind:
		return smt.Bool(v.Bool())
	case types.IntKind:
		return smt.Int(v.Num())
	case types.RealKind:
		return smt.Real(v.Num())
	case types.StringKind:
		return smt.String(v.Text())
	}
	sort := SortOf(t)
	if known := c.terms[v]; known != nil && known.Sort() == sort {
		return known
	}
	term := c.compound(v, t, sort)
	if c.terms != nil && (t.IsRecursive() || t.Kind() == types.MapKind) {
		c.terms[v], c.size = term, c.size+max(1, len(term.Args())/2)
	}
	return term
}

func (c *Constants) compound(v eval.Value, t *types.Type, sort smt.Sort) *smt.Term {
	if t.Kind() == types.MapKind {
		loose := []*smt.Term{c.term(v.Default(), t.Element())}
		for key, value := range v.Entries() {
			loose = append(loose, c.term(key, t.Key()), c.term(value, t.Element()))
		}
		return smt.Table(sort, loose)
	}
	tag, holder := v.Tag(), v
	fields, spread := Fields(t, tag)
	if !isProduct(t) && spread {
		holder = v.Payload()
	}
	terms := make([]*smt.Term, len(fields))
	for i, field := range fields {
		terms[i] = c.term(holder.Part(i), field.Type)
	}
	return smt.Construct(sort, tag, terms...)
}
