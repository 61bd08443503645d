package goal

import (
	"bytes"
	"math"

	"github.com/tritnet/tritnet/internal/notation"
	"github.com/tritnet/tritnet/topology/graphfile"
)

// line takes the words of a file's lines. As in LogGOPSim, they need no blanks between them, and ATLAHS writes "cpu 3nic 0".
// It keeps the first mistake, so that a statement can be read to its end before that is looked at.
type line struct {
	rest      []byte // begins with a word, or is empty
	number    uint32
	commentAt uint32 // the line of a /* that has yet to be closed, or 0
	err       *graphfile.Error
}

func (l *line) fail(format string, args ...any) {
	if l.err == nil {
		l.err = mistake(l.number, format, args...)
	}
}

func (l *line) expected(what string) {
	found := "the end of the line"
	if len(l.rest) > 0 {
		found = notation.Quote(string(bytes.TrimSpace(l.rest)))
	}
	l.fail("expected %s, but found %s", what, found)
}

// skip drops some bytes, and then blanks and comments.
func (l *line) skip(n int) {
	rest := l.rest[n:]
	for len(rest) > 0 {
		switch c := rest[0]; {
		case l.commentAt != 0:
			var closed bool
			if _, rest, closed = bytes.Cut(rest, []byte("*/")); closed {
				l.commentAt = 0
			}
		case c == ' ' || c == '\t' || c == '\r':
			rest = rest[1:]
		case c == '/' && bytes.HasPrefix(rest, []byte("//")):
			rest = nil
		case c == '/' && bytes.HasPrefix(rest, []byte("/*")):
			rest, l.commentAt = rest[2:], l.number
		default:
			l.rest = rest
			return
		}
	}
	l.rest = nil
}

// has takes a word if it comes next.
func (l *line) has(word string) bool {
	if len(l.rest) < len(word) || l.rest[0] != word[0] || string(l.rest[:len(word)]) != word {
		return false
	}
	l.skip(len(word))
	return true
}

func (l *line) expect(word string) {
	if !l.has(word) {
		l.expected(notation.Quote(word))
	}
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// word takes a letter with the letters, digits and underscores after it.
func (l *line) word(what string) []byte {
	if len(l.rest) == 0 || !isLetter(l.rest[0]) {
		l.expected(what)
		return nil
	}
	n := 1
	for n < len(l.rest) && (isDigit(l.rest[n]) || isLetter(l.rest[n]) || l.rest[n] == '_') {
		n++
	}
	name := l.rest[:n]
	l.skip(n)
	return name
}

// whole takes a number from 0 to most. It returns 0 after a mistake.
func (l *line) whole(what string, most uint64) uint64 {
	n, value, overflow := 0, uint64(0), false
	for ; n < len(l.rest) && isDigit(l.rest[n]); n++ {
		digit := uint64(l.rest[n] - '0')
		overflow = overflow || value > (math.MaxUint64-digit)/10
		value = 10*value + digit
	}
	switch {
	case n == 0 || n < len(l.rest) && (l.rest[n] == '.' || l.rest[n] == ','):
		l.expected(what + " as a whole number without a sign")
	case overflow || value > most:
		l.fail("%s is %s, but must be from 0 to %d", what, notation.Shorten(string(l.rest[:n])), most)
	default:
		l.skip(n)
		return value
	}
	return 0
}

// end demands that a statement is the last of its line or its block.
func (l *line) end(alternatives string) {
	if len(l.rest) > 0 && l.rest[0] != '}' {
		l.expected(alternatives + "the end of the line")
	}
}
