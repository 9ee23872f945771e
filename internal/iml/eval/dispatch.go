package eval

import "github.com/specloom/specloom/internal/iml/ir"

// A match with more cases than this looks them up, and does not try them all.
const manyCases = 32

// A caseKey is the same for a value and for every pattern that fits it and has a key.
type caseKey struct {
	word int64
	text string
}

func keyOfValue(v Value) caseKey {
	if !isSmall(v.n) {
		return caseKey{}
	}
	return caseKey{v.word(), v.Text()}
}

// keyOfPattern returns that of an item of a pattern for a tuple, or of the whole if item is negative.
func keyOfPattern(p ir.Pattern, item int) (caseKey, bool) {
	switch p := p.(type) {
	case *ir.Bind:
		return keyOfPattern(p.Inner, item)
	case *ir.Const:
		return keyOfValue(scalar(p)), true
	case *ir.Tagged:
		return caseKey{word: int64(p.Tag)}, true
	case *ir.Items:
		if item >= 0 {
			return keyOfPattern(p.Patterns[item], -1)
		}
	}
	return caseKey{}, false
}

// A caseIndex has the positions of the cases that each key may fit, and of those that any may.
type caseIndex struct {
	keyed  map[caseKey][]int
	others []int
}

func newCaseIndex(cases []compiledCase, item int) caseIndex {
	index := caseIndex{keyed: map[caseKey][]int{}}
	for i := range cases {
		if key, ok := keyOfPattern(cases[i].pattern, item); ok {
			index.keyed[key] = append(index.keyed[key], i)
		} else {
			index.others = append(index.others, i)
		}
	}
	return index
}

// dispatch is firstThatFits, by the subject or by that item of it which has the most keys.
func dispatch(subject operand, cases []compiledCase) code {
	index, selector := newCaseIndex(cases, -1), subject
	if items, ok := cases[0].pattern.(*ir.Items); ok {
		for item := range items.Patterns {
			if byItem := newCaseIndex(cases, item); len(byItem.keyed) > len(index.keyed) {
				index, selector = byItem, subject.part(item)
			}
		}
	}
	if len(index.keyed) <= 1 {
		return firstThatFits(subject, cases)
	}
	value := selector.run()
	return func(t *thread) Value {
		keyed, others := index.keyed[keyOfValue(value(t))], index.others
		for {
			var next *compiledCase
			if len(others) == 0 || len(keyed) > 0 && keyed[0] < others[0] {
				next, keyed = &cases[keyed[0]], keyed[1:]
			} else {
				next, others = &cases[others[0]], others[1:]
			}
			if t.passes(next.tests) {
				return next.body(t)
			}
		}
	}
}
