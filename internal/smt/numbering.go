package smt

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/specloom/specloom/internal/num"
)

// A numbering stands an integer in for each string, in a formula that only compares strings and takes their lengths.
// Z3 decides that several times sooner. There are as many integers as strings, so a formula that cannot hold
// with the one cannot with the other. A nil numbering leaves strings as they are.
type numbering struct {
	numbers map[string]string // by text
	texts   map[string]string // by number
	named   []string          // the constants of the formula, by number
	lengths []*Term           // that it takes
	tried   map[int64]int     // by length: how many new texts
}

// lengthName is the function, unknown to Z3, that gives the length of a numbered string.
const lengthName = "len"

const longestNewText = 1 << 16

var errNoText = errors.New("no strings have the lengths in its example")

// newNumbering returns nil if the formula or the lemmas look inside a string.
func newNumbering(formula *Term, lemmas []Lemma) *numbering {
	all := []*Term{formula}
	for _, lemma := range lemmas {
		all = append(all, lemma.Formula)
	}
	n, suits := &numbering{numbers: map[string]string{}, texts: map[string]string{}, tried: map[int64]int{}}, true
	Walk(func(t *Term) {
		switch t.op {
		case OpConcat, OpHasPrefix, OpHasSuffix, OpContains, OpSubstring, OpDigits, OpNatural:
			suits = false
		case OpLength:
			n.lengths, suits = append(n.lengths, t), suits && lemmas == nil
		}
	}, all...)
	if !suits {
		return nil
	}
	n.numberOf("")
	return n
}

func (n *numbering) numberOf(text string) string {
	if n.numbers[text] == "" {
		n.pair(strconv.Itoa(len(n.named)), text)
		n.named = append(n.named, text)
	}
	return n.numbers[text]
}

func (n *numbering) pair(number, text string) { n.numbers[text], n.texts[number] = number, text }

// lengthFacts says what Z3 needs to know of the lengths that the formula takes.
func (n *numbering) lengthFacts() *Term {
	facts := make([]*Term, len(n.lengths))
	for i, length := range n.lengths {
		facts[i] = Or(Eq(length.args[0], String("")), Lt(IntSort.Zero(), length))
	}
	return And(facts...)
}

// constantLengths asserts those of the constants, once the whole formula has been written.
func (n *numbering) constantLengths() string {
	var text strings.Builder
	for number, constant := range n.named {
		fmt.Fprintf(&text, "(assert (= (%s %d) %d))", lengthName, number, len(constant))
	}
	return text.String()
}

// shortness returns a limit on the lengths, if a new text is much longer than any constant of the formula accounts for; or else True.
// Z3 gives a length that hardly matters some value in the thousands, and people read these examples.
func (n *numbering) shortness(formula *Term) *Term {
	const slack = 16
	var longest, explained int64
	for length := range n.tried {
		longest = max(longest, length)
	}
	if longest <= slack {
		return True
	}
	Walk(func(t *Term) {
		if size, fits := t.num.Int64(); t.op == OpConst && fits {
			if size = max(size, -size, int64(len(t.text))); size <= longest+1 {
				explained = max(explained, size)
			}
		}
	}, formula)
	limit := 2*explained + slack
	if longest <= limit {
		return True
	}
	limits := make([]*Term, len(n.lengths))
	for i, length := range n.lengths {
		limits[i] = Le(length, Int(num.Int(limit)))
	}
	return And(limits...)
}

// invent gives a number of a model a text of its own, of this length, unless it has one.
func (n *numbering) invent(number string, length int64) error {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	for {
		if _, known := n.texts[number]; known {
			return nil
		}
		if length < 1 || length > longestNewText {
			return errNoText
		}
		text, rest := make([]byte, length), n.tried[length]
		for i := len(text) - 1; i >= 0; i-- {
			text[i], rest = letters[rest%len(letters)], rest/len(letters)
		}
		if rest > 0 {
			return errNoText
		}
		if n.tried[length]++; n.numbers[string(text)] == "" {
			n.pair(number, string(text))
		}
	}
}

// textOf returns the string that a number of a model stands for. If its length does not matter, that is a short one.
func (n *numbering) textOf(number string) string {
	for length := int64(1); n.invent(number, length) != nil; {
		length++
	}
	return n.texts[number]
}
