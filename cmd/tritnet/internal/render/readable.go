package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults/table"
)

// Readable is a column as people read it: rounded, and with the bounds of its figures.
type Readable struct {
	table.Column
	Index int  // among the table's columns
	Text  bool // it is aligned to the left
	// Main marks the columns that a page of limited width shows.
	Main bool

	low, high int  // -1 without an interval
	bare      bool // the terminal has no room for the interval
	spell     func(table.Cell) string
}

// Readables returns the columns of a table, without those that are another's bounds.
func Readables(t *table.Table) []Readable {
	var columns []Readable
	bounds := map[int]bool{}
	for i, c := range t.Columns {
		if bounds[i] {
			continue
		}
		r := Readable{Column: c, Index: i, Text: isText(t, i), Main: c.Terminal() && !repeatsLabel(t, i), low: -1, high: -1, spell: formatter(t, i)}
		if low, high, ok := t.Bounds(i); ok && !c.Label {
			r.low, r.high = low, high
			bounds[low], bounds[high] = true, true
		}
		columns = append(columns, r)
	}
	return columns
}

// Value spells the column's cell of a row, and is empty for null. Speeds are written as in the paper.
func (r Readable) Value(row []table.Cell) string {
	c := row[r.Index]
	if c.Kind() != table.KindPerformance {
		return r.Plain(row)
	}
	if s, ok := spellSpeed(c.Float()); ok && r.low < 0 {
		return s
	}
	return r.Plain(row) + "P"
}

// Plain is like Value, but a speed is a plain number.
func (r Readable) Plain(row []table.Cell) string {
	return cmp.Or(r.bound(row), Printable(r.spell(row[r.Index])))
}

// bound spells a sampled 0 or 1 as its other bound, as in "<0.003682", since the figure itself would claim certainty.
// It is empty for any other figure, and for a delivered or connected share, whose bound would rank it wrongly beside machines that lose some.
func (r Readable) bound(row []table.Cell) string {
	if r.low < 0 || r.Name == table.DeliveredShare.Name || r.Name == table.ConnectedShare.Name {
		return ""
	}
	switch c, low, high := row[r.Index], row[r.low], row[r.high]; {
	case !isReal(c) || !isReal(low) || !isReal(high) || low == high:
	case c.Float() == 0 && low == c:
		return "<" + spellReal(high.Float(), 0, true)
	case c.Float() == 1 && high == c:
		return ">" + spellReal(low.Float(), 0, true)
	}
	return ""
}

// Interval spells the bounds of the column's cell, as in "[0.1, 0.2]", or is empty. A missing bound is a dash.
// It is empty too where the figure is spelled as a bound.
func (r Readable) Interval(row []table.Cell) string {
	if r.low < 0 || row[r.low].Kind() == table.KindNull && row[r.high].Kind() == table.KindNull || r.bound(row) != "" {
		return ""
	}
	return "[" + cmp.Or(r.spell(row[r.low]), "-") + ", " + cmp.Or(r.spell(row[r.high]), "-") + "]"
}

// repeatsLabel reports whether a column only repeats a swept key, as `layout` does `nodes.layout`.
func repeatsLabel(t *table.Table, column int) bool {
	label := slices.IndexFunc(t.Columns, func(c table.Column) bool {
		return c.Label && strings.HasSuffix(c.Name, "."+t.Columns[column].Name)
	})
	return label >= 0 && !slices.ContainsFunc(t.Rows, func(row []table.Cell) bool { return row[label] != row[column] })
}

// layOut fits the main columns into lines of so many characters, and leaves out the minor ones if that saves a block.
// Without allIntervals, only the intervals that the table asks for are shown.
func layOut(t *table.Table, allIntervals bool, room int) [][]column {
	main := slices.DeleteFunc(Readables(t), func(r Readable) bool { return !r.Main })
	full := fit(spell(t, main, allIntervals), room)
	if len(full) < 2 {
		return full
	}
	schema := table.SchemaOf(t)
	var major []Readable
	for _, r := range main {
		entry, _ := schema.Find(r.Name)
		r.bare = entry.Priority == table.BoundsIfRoom && main[1].Label
		if entry.Priority != table.IfRoom && entry.Priority != table.OnDemand {
			major = append(major, r)
		}
	}
	narrow := fit(spell(t, major, allIntervals), room)
	if len(narrow) < len(full) {
		return narrow
	}
	return full
}

// spell writes out the cells of some columns.
func spell(t *table.Table, main []Readable, allIntervals bool) []column {
	var columns []column
	for _, r := range main {
		bounded := allIntervals || !r.bare && r.low >= 0 && t.Columns[r.low].Terminal() && t.Columns[r.high].Terminal()
		col := column{heading: Printable(r.Heading), text: r.Text, repeat: r.Label}
		for _, row := range t.Rows {
			s := r.Value(row)
			if row[r.Index].Kind() == table.KindNull {
				s = "-"
			}
			bounds := r.Interval(row)
			if bounded && bounds != "" {
				s += " " + bounds
			}
			col.cells = append(col.cells, s)
		}
		columns = append(columns, col)
	}
	// Where the labels do not tell rows apart, the first column after them does, as `node` would.
	if first := slices.IndexFunc(columns, func(c column) bool { return !c.repeat }); first >= 0 && len(t.Rows) > 1 {
		columns[first].repeat = !slices.ContainsFunc(columns[:first], func(c column) bool { return c.cells[0] != c.cells[1] })
	}
	return columns
}
