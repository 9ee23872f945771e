package terminal

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Text is one line that is safe to print: the only escape sequences in it are this package's styles.
type Text string

// Sprintf formats a line. Every argument that is not a [Text] is neutralised.
func Sprintf(format string, args ...any) Text {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch value := arg.(type) {
		case Text, int, int32, int64, uint64, float64:
			safe[i] = arg
		case string:
			safe[i] = Plain(value)
		default:
			safe[i] = Plain(fmt.Sprint(arg))
		}
	}
	if format == "%s" && len(safe) == 1 { // by far the most common
		if text, ok := safe[0].(Text); ok {
			return text
		}
	}
	return Text(fmt.Sprintf(format, safe...))
}

// Plain spells out, as escapes, all in the text that a terminal would act on rather than show.
func Plain(text string) Text {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return Text(text)
	}
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\t':
			b.WriteString("    ")
		case r == utf8.RuneError && size == 1, unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			b.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		default:
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return Text(b.String())
}

// OneLine is [Plain], with each stretch of white space as one blank.
func OneLine(text string) Text { return Plain(strings.Join(strings.Fields(text), " ")) }

// Prose is [Plain], with what stands between backquotes picked out.
func Prose(text string) Text {
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 {
		return Plain(text)
	}
	var line strings.Builder
	for i, part := range parts {
		if i%2 == 0 {
			line.WriteString(string(Plain(part)))
		} else {
			line.WriteString(string(Code.Sprintf("`%s`", part)))
		}
	}
	return Text(line.String())
}

// Join joins the parts that are not empty.
func Join[T ~string](parts []T, separator Text) Text {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, string(Sprintf("%s", part)))
		}
	}
	return Text(strings.Join(kept, string(separator)))
}

// Count returns a number with its noun: "1 gap", "1,200 gaps".
func Count(n int, noun string) Text {
	return Plain(humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, ""))
}

// Width returns the number of columns that the text takes.
func (t Text) Width() int { return ansi.StringWidth(string(t)) }

// Cut shortens the text to a number of columns.
func (t Text) Cut(width int) Text { return Text(ansi.Truncate(string(t), width, "…")) }

// Pad fills the text with blanks up to a number of columns.
func (t Text) Pad(width int) Text { return t + blanks(width-t.Width()) }

func blanks(n int) Text { return Text(strings.Repeat(" ", max(0, n))) }

// A Style says what a piece of text means.
type Style int

// The styles.
const (
	Good Style = iota
	Bad
	Warning
	Unknown
	Strong
	Faint
	Code
)

// Only the terminal's own palette is used, so that the colours suit any background without asking for it.
var styles = [...]string{
	Good:    ansi.NewStyle(ansi.AttrGreenForegroundColor).String(),
	Bad:     ansi.NewStyle(ansi.AttrRedForegroundColor).String(),
	Warning: ansi.NewStyle(ansi.AttrYellowForegroundColor).String(),
	Unknown: ansi.NewStyle(ansi.AttrMagentaForegroundColor).String(),
	Strong:  ansi.NewStyle(ansi.AttrBold).String(),
	Faint:   ansi.NewStyle(ansi.AttrFaint).String(),
	Code:    ansi.NewStyle(ansi.AttrCyanForegroundColor).String(),
}

// Sprintf is the package's [Sprintf], in this style.
func (s Style) Sprintf(format string, args ...any) Text {
	text := Sprintf(format, args...)
	if text == "" {
		return ""
	}
	return Text(styles[s]) + text + ansi.ResetStyle
}

// Mark returns the sign for Good, Bad, Warning or Unknown, which says the same without colour.
// Any other style has a dot.
func (s Style) Mark() Text {
	if marks := [...]string{Good: "✓", Bad: "✗", Warning: "!", Unknown: "?"}; int(s) < len(marks) {
		return s.Sprintf("%s", marks[s])
	}
	return s.Sprintf("·")
}
