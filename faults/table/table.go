package table

import (
	"cmp"
	"slices"
	"strings"
)

// The bounds of the 95% interval of a sampled figure X are the columns X_low and X_high.
const (
	LowSuffix  = "_low"
	HighSuffix = "_high"
)

// Column describes one column.
type Column struct {
	Name string
	// Heading is what the terminal prints above the column: its name or a shorter form of it.
	// It is empty if the terminal leaves the column out.
	Heading string
	// Label marks `case` and the swept keys, which say what a row is about.
	Label bool
}

// ChoosesDesign reports whether a label chooses a machine, and not what that is put through.
func ChoosesDesign(label string) bool {
	section, _, _ := strings.Cut(label, ".")
	return slices.Contains([]string{"case", "topology", "nodes", "network"}, section)
}

// Terminal reports whether the terminal shows the column.
func (c Column) Terminal() bool { return c.Heading != "" }

// Table is a named table. Every row has a cell for every column.
type Table struct {
	Name    string
	Columns []Column
	Rows    [][]Cell
	// Detail marks a table that the terminal shows only when it is asked for by name.
	Detail bool
	// Extra marks a table that was made only for pictures. A results folder keeps it, and nothing prints it.
	Extra bool
}

// Add appends a row. A column that the table lacks is inserted after the row's previous
// field, and missing cells are null, so rows with different columns fit one table.
// The terminal shows a column if any row asks for that.
func (t *Table) Add(fields ...Field) {
	row := make([]Cell, len(t.Columns))
	next := 0
	for _, f := range fields {
		at := next
		if at == len(t.Columns) || t.Columns[at].Name != f.Name {
			at = t.Index(f.Name)
		}
		if at < 0 {
			at = next
			t.Columns = slices.Insert(t.Columns, at, f.Column)
			for i := range t.Rows {
				t.Rows[i] = slices.Insert(t.Rows[i], at, Null())
			}
			row = slices.Insert(row, at, Null())
		}
		if !t.Columns[at].Terminal() {
			t.Columns[at].Heading = f.Heading
		}
		row[at] = f.Cell
		next = at + 1
	}
	t.Rows = append(t.Rows, row)
}

// Declare gives the table the columns of these fields without adding a row,
// so that a table without rows still has a header.
func (t *Table) Declare(fields ...Field) {
	t.Add(fields...)
	t.Rows = t.Rows[:len(t.Rows)-1]
}

// Index returns the position of a column, or -1.
func (t *Table) Index(column string) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == column })
}

// Cell returns the cell of a row in the named column. If the table is nil or lacks it, the cell is of KindAbsent.
// The Read method of a declared column is safer, since it returns an error.
func (t *Table) Cell(row int, column string) Cell {
	if t == nil || row < 0 || row >= len(t.Rows) || t.Index(column) < 0 {
		return Cell{kind: KindAbsent}
	}
	return t.Rows[row][t.Index(column)]
}

// Bounds returns the positions of the bounds of a column's interval, if it has one.
func (t *Table) Bounds(column int) (low, high int, ok bool) {
	name := t.Columns[column].Name
	low, high = t.Index(name+LowSuffix), t.Index(name+HighSuffix)
	return low, high, low >= 0 && high >= 0
}

// Set is the result of a command. Its first table is the main one.
type Set []*Table

// Find returns the named table, or nil.
func (s Set) Find(name string) *Table {
	for _, t := range s {
		if t.Name == name {
			return t
		}
	}
	return nil
}

// Names lists the tables in order.
func (s Set) Names() []string {
	names := make([]string, len(s))
	for i, t := range s {
		names[i] = t.Name
	}
	return names
}

// Field is a cell and the column that it belongs in.
type Field struct {
	Column
	Cell Cell
}

// Keep returns a field without a declaration, which every format but the terminal shows.
func Keep(name string, c Cell) Field { return Field{Column{Name: name}, c} }

// Show is like Keep, but the terminal shows the field too.
func Show(name string, c Cell) Field { return Field{Column{Name: name, Heading: name}, c} }

// Fields is a row or a part of one. Its methods change it in place, and return it.
type Fields []Field

// Join puts the parts of a row together.
func Join(parts ...Fields) Fields { return slices.Concat(parts...) }

// Append is like Join, but it adds the parts to a row whose memory it reuses.
func (f Fields) Append(parts ...Fields) Fields {
	for _, part := range parts {
		f = append(f, part...)
	}
	return f
}

// If makes the cells null unless their figure exists.
func (f Fields) If(exists bool) Fields {
	for i := range f {
		f[i].Cell = f[i].Cell.If(exists)
	}
	return f
}

// Index returns the position of a column, or -1.
func (f Fields) Index(column string) int {
	for i := range f { // slices.IndexFunc would copy each field
		if f[i].Name == column {
			return i
		}
	}
	return -1
}

// As lets the terminal show the named column under a heading, unless it has one already.
func (f Fields) As(column, heading string) Fields {
	at := f.Index(column)
	if at >= 0 && f[at].Heading == "" {
		f[at].Heading = heading
	}
	return f
}

// Show lets the terminal show some columns that are not always of interest.
func (f Fields) Show(columns ...Declared) Fields {
	for _, c := range columns {
		d := c.definition()
		f.As(d.Name, cmp.Or(d.Short, d.Name))
	}
	return f
}

// ShowBounds is like Show for a column with its interval.
func (f Fields) ShowBounds(c Declared) Fields {
	name := c.definition().Name
	return f.Show(c).As(name+LowSuffix, "low").As(name+HighSuffix, "high")
}
