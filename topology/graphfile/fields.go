package graphfile

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A line of an edge list is nearly CSV, but NetworkX writes tuples and dictionaries without quotes,
// and spaces may separate the fields. No CSV reader takes that.

// spaces, as a separator, is any run of white space.
const spaces = " "

// field is a piece of a line.
type field struct {
	text   string
	quoted bool
}

func (f field) isDict() bool { return !f.quoted && strings.HasPrefix(f.text, "{") }

var (
	errUnclosed = errors.New("a quote or bracket is not closed; close it, or put the whole name in double quotes")
	errHash     = errors.New("# may start a comment or be part of a name; put a space before it, or put the name in double quotes")
)

// indexOutside returns the place of the first wanted character outside quotes and brackets, or len(text).
// A double quote opens only at the start of a word, and a single one only in brackets, so 6" and O'Hare are names.
func indexOutside(text string, wanted func(rune) bool) (at int, closed bool) {
	depth, previous, open := 0, ' ', rune(0)
	for i, r := range text {
		switch {
		case open != 0:
			if previous == '\\' && depth > 0 {
				r = 0 // escaped, as in Python
			} else if r == open {
				open = 0
			}
		case depth == 0 && wanted(r):
			return i, true
		case r == '"' && (depth > 0 || previous == '"' || isSeparator(previous)), r == '\'' && depth > 0:
			open = r
		case r == '(' || r == '[' || r == '{':
			depth++
		case (r == ')' || r == ']' || r == '}') && depth > 0:
			depth--
		}
		previous = r
	}
	return len(text), depth == 0 && open == 0
}

func isDelimiter(r rune) bool { return r == ',' || r == ';' }

func isSeparator(r rune) bool { return isDelimiter(r) || unicode.IsSpace(r) }

// cutComment returns what comes before a comment, without empty fields at its end, and the comment's text.
func cutComment(line string) (data, comment string, err error) {
	trimmed := strings.TrimSpace(line)
	if strings.HasPrefix(trimmed, "%") || strings.HasPrefix(trimmed, "//") {
		return "", "", nil
	}
	at, closed := indexOutside(line, func(r rune) bool { return r == '#' })
	if !closed {
		return "", "", errUnclosed
	}
	data = strings.TrimRightFunc(line[:at], isSeparator)
	if at < len(line) {
		if data != "" && len(data) == at {
			return "", "", errHash
		}
		comment = line[at+1:]
	}
	return data, comment, nil
}

// separatorOf returns the first comma or semicolon of a line, or else spaces.
func separatorOf(line string) string {
	if at, _ := indexOutside(line, isDelimiter); at < len(line) {
		return line[at : at+1]
	}
	return spaces
}

// maxFields bounds the memory for one line. The last field takes the rest.
const maxFields = 1000

// split appends the fields of a line.
func split(fields []field, line, separator string) []field {
	ends := func(r rune) bool { return r == rune(separator[0]) }
	if separator == spaces {
		ends = unicode.IsSpace
	}
	for {
		if separator == spaces {
			line = strings.TrimSpace(line)
		}
		at, _ := indexOutside(line, ends)
		if len(fields) == maxFields {
			at = len(line)
		}
		f := field{text: strings.TrimSpace(line[:at])}
		if n := len(f.text); n >= 2 && f.text[0] == '"' && f.text[n-1] == '"' {
			if inner := f.text[1 : n-1]; strings.Count(inner, `"`) == 2*strings.Count(inner, `""`) {
				f = field{strings.ReplaceAll(inner, `""`, `"`), true}
			}
		}
		if fields = append(fields, f); at == len(line) {
			return fields
		}
		_, size := utf8.DecodeRuneInString(line[at:])
		line = line[at+size:]
	}
}

// eachEntry passes on the keys and values of a dictionary as Python or JSON writes it. It reports whether text is one.
func eachEntry(text string, do func(key, value string)) bool {
	rest, ok := strings.CutSuffix(text[1:], "}")
	if !ok {
		return false
	}
	// Python writes strings in single quotes, which indexOutside heeds only in brackets.
	next := func(stop byte) string {
		depth, open, i := 0, byte(0), 0
		for ; i < len(rest) && (rest[i] != stop || depth > 0 || open != 0); i++ {
			switch c := rest[i]; {
			case open != 0 && c == '\\':
				i++
			case open != 0:
				if c == open {
					open = 0
				}
			case c == '"' || c == '\'':
				open = c
			case c == '(' || c == '[' || c == '{':
				depth++
			case c == ')' || c == ']' || c == '}':
				depth--
			}
		}
		piece := rest[:min(i, len(rest))]
		rest = rest[min(i+1, len(rest)):]
		return strings.Trim(piece, ` '"`)
	}
	for strings.TrimSpace(rest) != "" {
		key := next(':')
		if rest == "" {
			return false
		}
		value := next(',')
		if _, inner, wrapped := strings.Cut(value, "("); wrapped && strings.HasPrefix(value, "np.") {
			value = strings.TrimSuffix(inner, ")") // NumPy 2 writes np.int64(3)
		}
		do(key, value)
	}
	return true
}
