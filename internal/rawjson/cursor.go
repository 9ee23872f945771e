package rawjson

import "encoding/json/jsontext"

// A Cursor reads text that is [Valid], as a [jsontext.Decoder] would.
type Cursor struct {
	text []byte
	at   int
}

// NewCursor returns a cursor at the start of valid text.
func NewCursor(text []byte) Cursor { return Cursor{text: text} }

// PeekKind returns the kind of the next token, which must exist.
func (c *Cursor) PeekKind() jsontext.Kind {
	text, at := c.text, c.at
	for kinds[text[at]] == 0 {
		at++
	}
	c.at = at
	return kinds[text[at]]
}

// kinds has that of the token which starts with a byte, or 0 if none does.
var kinds = func() (table [256]jsontext.Kind) {
	for _, first := range `"{}[]tfn` {
		table[first] = jsontext.Kind(first)
	}
	for _, first := range "-0123456789" {
		table[first] = '0'
	}
	return table
}()

// SkipBracket passes the bracket that comes next.
func (c *Cursor) SkipBracket() {
	c.PeekKind()
	c.at++
}

// SkipKey passes the key that has just been peeked at, if it is spelt as this name, and reports whether it is.
// The name must need no escapes.
func (c *Cursor) SkipKey(name string) bool {
	end := c.at + 1 + len(name)
	if end >= len(c.text) || c.text[end] != '"' || string(c.text[c.at+1:end]) != name {
		return false
	}
	c.at = end + 1
	return true
}

// ReadCount reads the next value if it is nothing but a few digits, and reports whether it is.
func (c *Cursor) ReadCount() (n int64, ok bool) {
	const mostDigits = 18
	c.PeekKind()
	text, at := c.text, c.at
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		n = 10*n + int64(text[at]-'0')
	}
	if at == c.at || at > c.at+mostDigits || at < len(text) && (text[at] == '.' || text[at]|0x20 == 'e') {
		return 0, false
	}
	c.at = at
	return n, true
}

// ReadValue returns the next value or key, as a part of the text.
func (c *Cursor) ReadValue() jsontext.Value {
	kind := c.PeekKind()
	start := c.at
	if kind == '"' {
		c.at = quoteEnd(c.text, start)
	} else {
		c.at = valueEnd(c.text, start, 0)
	}
	return c.text[start:c.at:c.at]
}
