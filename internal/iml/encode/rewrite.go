package encode

import (
	"slices"

	"github.com/specloom/specloom/internal/iml/types"
	"github.com/specloom/specloom/internal/smt"
)

// Rewrite changes each leaf of a value, and leaves out the payloads that a tag then plainly cannot select.
// Unlike going through [Leaves], it costs nothing for the constructors that the value cannot have.
func Rewrite(v Value, t *types.Type, change func(*smt.Term) *smt.Term) (changed Value) {
	if isOneLeaf(t) {
		return Boxed(change(Box(v, t)))
	}
	if v = open(v); isProduct(t) {
		changed.parts = make([]Value, len(v.parts))
		for i, member := range t.Members() {
			changed.parts[i] = Rewrite(v.parts[i], member.Type, change)
		}
		return changed
	}
	changed.term = change(v.term)
	tags, known := possibleTags(changed.term)
	v.payloads.each(func(tag int, payload Value) {
		if !known || tags.Test(uint(tag)) {
			changed.payloads = changed.payloads.put(tag, new(Rewrite(payload, t.Members()[tag].Type, change)))
		}
	})
	return changed
}

// AppendTerms adds those of some data in order, with constants among them that say which payloads it has.
// So two results of [Rewrite], of one type, are the same value if they have the same terms.
func AppendTerms(terms []*smt.Term, v Value) []*smt.Term {
	for _, part := range v.parts {
		terms = AppendTerms(terms, part)
	}
	if v.term == nil {
		return terms
	}
	var tags []int
	v.payloads.each(func(tag int, _ Value) { tags = append(tags, tag) })
	slices.Sort(tags)
	terms = append(terms, v.term, tagTerm(len(tags)))
	for _, tag := range tags {
		terms = AppendTerms(append(terms, tagTerm(tag)), *v.payload(tag))
	}
	return terms
}
