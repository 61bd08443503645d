package render

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Format names a way to write a result.
type Format string

// The formats.
const (
	Terminal Format = "table"
	Markdown Format = "markdown"
	CSV      Format = "csv"
	JSON     Format = "json"
	LaTeX    Format = "latex"
)

// Formats lists the formats, the default first.
func Formats() []Format { return []Format{Terminal, Markdown, CSV, JSON, LaTeX} }

// Result is what a command found.
type Result struct {
	Title string
	// Command is the command line that gives this result again: "tritnet", the command's name, and its arguments.
	Command []string
	// Partial says what is missing from a result that is not complete, and is empty otherwise.
	// Up to any semicolon it must make sense alone.
	Partial string
	// Settings are printed under the title, by the formats that have one.
	Settings []string
	Version  string
	Config   json.RawMessage // the resolved experiment; only JSON needs it
	Tables   table.Set
	// Cases lists all cases of the file if only some were kept, so that plots give each its usual style.
	Cases []string
	// Protocols declares the columns of the protocols' tables, whose units the report shows.
	Protocols protocol.Registry
	// Only names the one table that was asked for, or is empty. JSON holds every table regardless.
	Only string
	// Columns names the columns of that table to write, or is nil. With them, JSON too holds only that table and the notes.
	Columns []string

	known Definitions // of the table's columns before they were chosen
}

// Write writes a result to out. Notes that the format has no room for go to aside.
func Write(out, aside io.Writer, format Format, r Result) error {
	w := bufio.NewWriter(out) // keeps the first error for Flush
	r.Tables = r.Printed()
	all := format == JSON && r.Columns == nil || format == Markdown && r.Only == ""
	for _, s := range []*table.Schema{table.ImportanceTable, table.FatalSetsTable} {
		if !all && r.Only != s.Name && r.Only != table.NotesTable.Name {
			r.Tables = withoutNotesOn(s, r.Tables)
		}
	}
	if format == CSV {
		r.Tables = lists.Map(r.Tables, withPartNames)
	}
	if r.Tables.Find(r.Only) == nil {
		r.Columns = nil
	} else if r.Columns != nil {
		r = r.narrowed()
	}
	var err error
	switch format {
	case Terminal:
		err = writeTerminal(w, r)
	case Markdown:
		writeMarkdown(w, r)
	case LaTeX:
		if r.Columns != nil {
			err = writePaperTable(w, aside, r)
		} else {
			writeLaTeX(w, r)
		}
	case JSON:
		err = writeJSON(w, r)
	case CSV:
		err = writeCSV(w, aside, r)
	default:
		panic("render: no format " + format)
	}
	if err != nil {
		return err
	}
	return w.Flush()
}

// Printed returns the tables that are not Extra. The notes of a partial result begin by saying what it lacks.
func (r Result) Printed() table.Set {
	tables := slices.DeleteFunc(slices.Clone(r.Tables), func(t *table.Table) bool { return t.Extra && t.Name != r.Only })
	if r.Partial == "" {
		return tables
	}
	notes := &table.Table{Name: table.NotesTable.Name}
	if old := tables.Find(table.NotesTable.Name); old == nil {
		tables = append(tables, notes)
	} else {
		notes.Columns, notes.Rows = slices.Clone(old.Columns), lists.Map(old.Rows, slices.Clone)
		tables[slices.Index(tables, old)] = notes
	}
	notes.Add(table.Note("partial", r.Warning())...)
	last := len(notes.Rows) - 1
	notes.Rows = slices.Concat(notes.Rows[last:], notes.Rows[:last])
	return tables
}

// withoutNotesOn leaves out the notes that speak only of one table.
func withoutNotesOn(s *table.Schema, tables table.Set) table.Set {
	return lists.Map(tables, func(t *table.Table) *table.Table {
		key := t.Index(table.NoteKey.Name)
		if t.Name != table.NotesTable.Name || key < 0 {
			return t
		}
		notes := *t
		notes.Rows = slices.DeleteFunc(slices.Clone(t.Rows), func(row []table.Cell) bool { return row[key].String() == s.Name })
		return &notes
	})
}

// chosen returns the table that was asked for and the notes, or else every table that has rows.
func (r Result) chosen() table.Set {
	return slices.DeleteFunc(slices.Clone(r.Tables), func(t *table.Table) bool {
		return t.Name != r.Only && (len(t.Rows) == 0 || r.Only != "" && t.Name != table.NotesTable.Name)
	})
}

// screenRows is the most rows of a table that the terminal lists only if it is short.
var screenRows = map[table.Listing]int{table.IfShort: 64, table.IfBrief: 30}

// IsDetail reports whether the terminal prints a table only if it is asked for by name.
func IsDetail(t *table.Table) bool {
	most, limited := screenRows[table.SchemaOf(t).Listing]
	return t.Detail || limited && len(t.Rows) > most
}

// brief returns the chosen tables without the detailed ones, and a line that names those.
func (r Result) brief() (tables table.Set, more string) {
	var names []string
	for _, t := range r.chosen() {
		if IsDetail(t) && t.Name != r.Only {
			names = append(names, t.Name)
		} else {
			tables = append(tables, t)
		}
	}
	return tables, unlessFirst(len(names), "Also available with --table: "+Printable(strings.Join(names, ", ")))
}

// put writes strings. Write reports the error, if any, when it flushes.
func put(w *bufio.Writer, pieces ...string) {
	for _, s := range pieces {
		_, _ = w.WriteString(s)
	}
}

// partialColumn is the last column of each CSV file of a partial result. In front, it would shift the columns that scripts read by position.
const partialColumn = "partial_result"

// Warning returns the line that stands above a partial result, or "".
func (r Result) Warning() string {
	if r.Partial == "" {
		return ""
	}
	return "PARTIAL RESULT: " + r.Partial
}

// ShortWarning is the first clause of Warning, for a picture or a cell.
func (r Result) ShortWarning() string {
	clause, _, _ := strings.Cut(r.Warning(), "; ")
	return clause
}

// Printable spells out the characters that could control a terminal or reorder a line, such as \u001b.
// The escapes are JSON's, so it can also be applied to a JSON string.
func Printable(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, isControl) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if isControl(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
