package tracefile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/internal/notation"
)

// topLine is a line near the top of a file, split by the first separator that gives it three cells.
type topLine struct {
	number, start, end int
	comment            bool
	text               string // without the # of a comment
	separator          rune
	cells              []string
	numbers            int // among the cells
}

func splitTop(line []byte) (l topLine) {
	l.comment = isComment(line)
	if l.comment {
		line = bytes.TrimLeft(line, " #")
	}
	l.text, l.separator = strings.TrimSpace(string(line)), ','
	for _, separator := range separators {
		r := newReader(line, separator)
		r.LazyQuotes = true // a title may hold anything
		if cells, _ := r.Read(); len(lists.Filter(cells, isFilled)) >= 3 {
			l.separator, l.cells = separator, cells
			break
		}
	}
	l.numbers = len(lists.Filter(l.cells, isNumber))
	return l
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

func isNumber(cell string) bool {
	_, err := notation.RealCell(cell)
	return err == nil
}

func (l topLine) isRow() bool {
	return !l.comment && l.numbers >= 3 && (l.separator != ' ' || isNumber(l.cells[0]))
}

// isHeader also takes a comment that holds nothing but headings, as NumPy writes it.
func (f *format) isHeader(l topLine) bool {
	columns := f.rolesOf(l.cells)
	return f.missing(columns) == "" && (!l.comment || !slices.Contains(columns, ignored))
}

// Bounds on the search for the header.
const (
	maxTopLines     = 1000
	maxTopLineBytes = 4096
)

// findLayout reads the top of a file, as far as its first row.
func (f *format) findLayout(text []byte) (*layout, error) {
	var top []topLine
	number, end := 0, 0
	for line := range bytes.Lines(text) {
		number, end = number+1, end+len(line)
		if len(bytes.Trim(line, separators+"\"\n")) == 0 {
			continue
		}
		l := splitTop(line[:min(len(line), maxTopLineBytes)])
		l.number, l.start, l.end = number, end-len(line), end
		top = append(top, l)
		if l.isRow() || len(top) == maxTopLines {
			break
		}
	}
	// A title may happen to hold the words of a header, so the last one counts.
	for i, l := range slices.Backward(top) {
		if f.isHeader(l) && (!l.comment || !slices.ContainsFunc(top, func(o topLine) bool { return !o.comment && f.isHeader(o) })) {
			return f.underHeader(l, top[i+1:])
		}
	}
	return f.withoutHeader(top)
}

func (f *format) underHeader(header topLine, below []topLine) (*layout, error) {
	y := &layout{format: f, headed: true, start: header.end, linesAbove: header.number, separator: header.separator, columns: f.rolesOf(header.cells)}
	if i := slices.IndexFunc(below, topLine.isRow); i >= 0 && header.comment {
		y.separator = below[i].separator
	}
	y.like = fmt.Sprintf("the header on line %d", header.number)
	if y.columns[0] == unnamed {
		y.columns[0] = ignored // the row numbers that pandas and R add, or a margin
	}
	var others []string
	for i, r := range y.columns {
		heading := notation.Quote(strings.TrimSpace(header.cells[i]))
		if first := slices.Index(y.columns, r); r < roles && first < i {
			return nil, mistake(header.number, "both %s and %s could be the %s; rename or remove one",
				notation.Quote(strings.TrimSpace(header.cells[first])), heading, roleNames[r])
		}
		if r == ignored && !isBlank(header.cells[i]) {
			others = append(others, heading)
		}
	}
	if len(others) > 0 {
		y.notes = []string{"the " + f.file + "'s other columns are ignored: " + strings.Join(others, ", ")}
	}
	return y, nil
}

// withoutHeader takes the columns in their usual order, unless some line may have meant another.
func (f *format) withoutHeader(top []topLine) (*layout, error) {
	for i, l := range top {
		words := f.rolesOf(strings.FieldsFunc(l.text, isSign))
		switch isLast := i == len(top)-1; {
		case l.isRow() && len(l.cells) > len(f.columns) && !isBlank(strings.Join(l.cells[len(f.columns):], "")):
			return nil, mistake(l.number, "this row has more than %s cells and there is no header; %s", f.most, f.headerRemedy())
		case l.isRow():
			y := &layout{format: f, start: l.start, linesAbove: l.number - 1, separator: l.separator, columns: f.columns[:required]}
			y.like = fmt.Sprintf("line %d", l.number)
			if len(l.cells) > required && !isBlank(l.cells[required]) {
				y.columns = f.columns
			}
			return y, nil
		case !l.comment && l.separator != ' ' && l.cells != nil && l.numbers == 0 && (isLast || top[i+1].numbers > 0):
			return nil, mistake(l.number, "the header %s has no %s column; %s", notation.Quote(l.text), f.missing(f.rolesOf(l.cells)), f.headerRemedy())
		case slices.Contains(words, source) && slices.Contains(words, destination):
			return nil, mistake(l.number, "%s may name the columns, but is no header of %s; %s", notation.Quote(l.text), f.needs, f.headerRemedy())
		case !l.comment && !isTitle(l, top[len(top)-1]):
			return nil, mistake(l.number, "%s is neither a header nor a %s of %s; correct it, or %s",
				notation.Quote(l.text), f.row, f.cells, f.headerRemedy())
		}
	}
	return nil, f.errEmpty()
}

// isTitle reports whether a line cannot be a damaged row or an unknown header, above a row like this one.
func isTitle(l, packet topLine) bool {
	text := strings.Trim(l.text, separators+`"`)
	return packet.isRow() && !strings.ContainsRune(text, packet.separator) && l.numbers < 2 &&
		strings.IndexFunc(text, unicode.IsLetter) == 0
}
