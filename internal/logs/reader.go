package logs

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/specloom/specloom/internal/diag"
)

const (
	readSize = 64 << 10
	maxLine  = 16 << 20
	// maxLines is the most that are returned at once, which bounds the memory of those who work on them.
	maxLines = 2048
)

// A Line is one entry of a log, without its line end. A row of CSV can span lines, and FIX messages can share one.
type Line struct {
	Number int
	Text   string

	heading bool
	unended bool // the log stops with it, before any line end
}

// A framing is the part of a format that needs the lines in order.
type framing interface {
	// length returns that of the first entry, which is usually that of its line. It is -1 if more text is needed to tell.
	length(text string, line int, atEnd bool) int
	// begin sees the lines that are not blank, until it is done. A heading is not data.
	begin(line Line) (heading, done bool)
	// missing says what is wrong with a log in which begin has not been done after some lines, if anything is.
	missing(lines int, atEnd bool) *diag.Diagnostic
}

// byLines is the framing of a format that has an entry on each line, and no header.
type byLines struct{}

func (byLines) length(_ string, line int, _ bool) int { return line }
func (byLines) begin(Line) (heading, done bool)       { return false, true }
func (byLines) missing(int, bool) *diag.Diagnostic    { return nil }

// A Reader cuts a stream into lines. It may be compressed by gzip, and may be UTF-16 if it has a byte order mark.
type Reader struct {
	log    *Log
	source io.Reader
	opened bool
	err    error // of the last read

	buffer  []byte
	pending string // read, but not yet returned as lines
	more    bool   // whether that may have whole lines
	lineEnd int    // in pending, of its first line; -1 if it has not been looked for
	afterCR bool
	number  int // of the line at which pending starts
	begun   bool
	head    int // the lines that begin has seen
}

// NewReader returns a reader that has read nothing yet. A log is for one reader.
func (l *Log) NewReader(source io.Reader) *Reader { return &Reader{log: l, source: source, number: 1} }

// A CutShort is the error of a stream that could not be read to its end.
type CutShort struct{ *diag.Diagnostic }

func (r *Reader) open() error {
	buffered := bufio.NewReader(r.source)
	if start, _ := buffered.Peek(2); string(start) == "\x1f\x8b" {
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return err
		}
		buffered = bufio.NewReader(unpacked)
	}
	r.source = buffered
	// The decoder works in small pieces, so text that it would only copy is spared it.
	if start, _ := buffered.Peek(1); len(start) == 1 && start[0] >= 0xfe {
		r.source = transform.NewReader(buffered, unicode.BOMOverride(transform.Nop))
	}
	return nil
}

// Next appends the lines that have arrived, which may be none. With the last it returns io.EOF or a [CutShort].
// Any other error says that the stream is not of the format at all.
func (r *Reader) Next(lines []Line) ([]Line, error) {
	if !r.opened {
		r.opened, r.err = true, r.open()
	}
	if r.err == nil && !r.more {
		r.err = r.fill()
	}
	if lines = r.cut(lines); r.more {
		return lines, nil
	}
	err := r.err
	if !r.begun {
		if d := r.log.framing.missing(r.head, err != nil); d != nil {
			d.File = r.log.Name
			return nil, d
		}
	}
	hint := "check that the file is whole, and that it is text or gzip"
	if err == nil && len(r.pending) > maxLine {
		err, hint = fmt.Errorf("the line is longer than %d MiB", maxLine>>20), "a log has one entry on each line; a JSON array can be split with `jq -c '.[]'`"
	}
	if err == nil || errors.Is(err, io.EOF) {
		return lines, err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the compressed data ends too soon")
	}
	d := diag.Errorf("the log could not be read from here on: %v", err).Hintf("%s", hint)
	d.File, d.Line = r.log.Name, r.number
	return lines, CutShort{d}
}

// fill reads once, and makes every line end a line feed.
func (r *Reader) fill() error {
	// A long line is read in growing pieces, so that it is not searched and copied again for each small one.
	size := max(readSize, min(len(r.pending), maxLine+1-len(r.pending)))
	r.buffer = slices.Grow(r.buffer[:0], size)[:size]
	n, err := r.source.Read(r.buffer)
	fresh := r.buffer[:n]
	if n > 0 && (r.afterCR || bytes.IndexByte(fresh, '\r') >= 0) {
		if r.afterCR {
			fresh = bytes.TrimPrefix(fresh, []byte("\n"))
		}
		r.afterCR = bytes.HasSuffix(fresh, []byte("\r"))
		fresh = bytes.ReplaceAll(bytes.ReplaceAll(fresh, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	var joined strings.Builder // `+` would copy the fresh part twice
	joined.Grow(len(r.pending) + len(fresh))
	joined.WriteString(r.pending)
	joined.Write(fresh)
	r.pending, r.lineEnd = joined.String(), -1
	return err
}

// cut takes whole lines from what is pending.
func (r *Reader) cut(lines []Line) []Line {
	// The end of a line is looked for once, however many entries the line has.
	text, end, atEnd, most := r.pending, r.lineEnd, r.err != nil, len(lines)+maxLines
	for text != "" && len(lines) < most {
		if end < 0 {
			if end = strings.IndexByte(text, '\n'); end < 0 {
				end = len(text)
			}
		}
		length := r.log.framing.length(text, end, atEnd)
		if length < 0 || length == len(text) && !atEnd {
			break
		}
		// Files that were joined have a mark at the start of each part.
		line := Line{Number: r.number, Text: strings.TrimPrefix(text[:length], diag.ByteOrderMark), unended: length == len(text)}
		if length > end {
			r.number += strings.Count(line.Text, "\n")
		}
		if text, end = text[length:], end-length; end <= 0 && text != "" {
			text, end = text[1:], -1
			r.number++
		}
		if !r.begun && strings.TrimSpace(line.Text) != "" {
			r.head++
			line.heading, r.begun = r.log.framing.begin(line)
		}
		lines = append(lines, line)
	}
	r.pending, r.lineEnd, r.more = text, end, len(lines) == most
	return lines
}
