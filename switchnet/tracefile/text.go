package tracefile

import (
	"bytes"
	"encoding/csv"
	"io"
	"io/fs"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// load returns a file's text, with \n at the end of each line and no spaces before that.
func load(r io.Reader) ([]byte, error) {
	tooLarge := mistake(0, "the trace is past the limit of %d MiB or %d lines; split it, and run each piece", MaxBytes>>20, MaxLines)
	var all bytes.Buffer
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
			return nil, tooLarge
		} else if err == nil {
			all.Grow(int(info.Size()) + bytes.MinRead)
		}
	}
	if _, err := all.ReadFrom(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxBytes+1)); err != nil {
		return nil, err
	}
	text := all.Bytes()
	switch {
	case len(text) > MaxBytes || max(bytes.Count(text, []byte("\n")), bytes.Count(text, []byte("\r"))) > MaxLines:
		return nil, tooLarge
	case bytes.IndexByte(text, 0) >= 0:
		return nil, mistake(0, "this is not a text file; unpack it if it is compressed, and save a workbook as CSV in UTF-8")
	}
	tidy, previous := text[:0], byte(0)
	for _, c := range text {
		switch {
		case c == '\n' && previous == '\r':
		case c == '\n' || c == '\r':
			tidy = append(bytes.TrimRight(tidy, " "), '\n') // CSV allows none after a closing quote
		default:
			tidy = append(tidy, c)
		}
		previous = c
	}
	return bytes.TrimRight(tidy, " "), nil
}

// spreadsheetError matches #N/A, #REF! and their like, which stand where a packet was.
var spreadsheetError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])`)

func isComment(line []byte) bool {
	line = bytes.TrimLeft(line, " ")
	return len(line) > 0 && line[0] == '#' && !spreadsheetError.Match(line)
}

// dropComments empties the lines that are comments, in place.
func dropComments(text []byte) []byte {
	kept := text[:0]
	for line := range bytes.Lines(text) {
		if isComment(line) {
			line = []byte("\n")
		}
		kept = append(kept, line...)
	}
	return kept
}

// separators are in the order in which they are tried. A space stands for any run of them.
const separators = "\t;, "

func newReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = separator, -1, true
	r.TrimLeadingSpace = separator != '\t' // or it would pass over empty cells
	return r
}
