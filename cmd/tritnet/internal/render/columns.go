package render

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/internal/notation"
)

// CheckColumns refuses a name that is not among the columns of a table.
func CheckColumns(tableName string, asked, known []string) error {
	const few = 6
	for _, name := range asked {
		if slices.Contains(known, name) {
			continue
		}
		near := lists.Filter(known, func(k string) bool {
			bound := strings.HasSuffix(k, table.LowSuffix) || strings.HasSuffix(k, table.HighSuffix)
			return !bound && strings.Contains(strings.ToLower(k), strings.ToLower(name))
		})
		if miss := notation.NearMiss(name, slices.Values(known)); miss != "" && !slices.Contains(near, miss) {
			near = append(near, miss)
		}
		advice := "docs/output.md lists its columns, as does the first line of --format csv"
		if near != nil {
			advice = "did you mean " + strings.Join(near[:min(len(near), few)], " or ") + "?"
		}
		return fmt.Errorf("--columns: the table %s has no column %q; %s", tableName, name, advice)
	}
	return nil
}

// Names lists the columns that are declared, with their bounds.
func (known Definitions) Names() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(known)) {
		names = append(names, known[name].Names()...)
	}
	return names
}

// CheckColumns refuses a chosen column that the table neither has nor could have.
func (r Result) CheckColumns() error {
	t := r.Tables.Find(r.Only)
	if t == nil || r.Columns == nil {
		return nil
	}
	present := lists.Map(t.Columns, func(c table.Column) string { return c.Name })
	return CheckColumns(t.Name, r.Columns, append(present, lists.Without(DefinitionsOf(t, r.Protocols).Names(), present...)...))
}

// narrowed keeps only the notes and the table that was asked for, with its labels and the chosen columns.
// A column that only other experiments give is null, so that scripts get the same header from all.
func (r Result) narrowed() Result {
	whole := r.Tables.Find(r.Only)
	r.known = DefinitionsOf(whole, r.Protocols)
	t := &table.Table{Name: whole.Name, Columns: lists.Filter(whole.Columns, func(c table.Column) bool { return c.Label })}
	notes := table.NotesTable.New()
	if old := table.NotesTable.In(r.Tables); old != nil {
		notes.Columns, notes.Rows = slices.Clone(old.Columns), lists.Map(old.Rows, slices.Clone)
	}
	for _, name := range withOutcome(whole, r.Columns) {
		names := []string{name}
		if at := whole.Index(name); at < 0 {
			names = append(names, lists.Without(r.known[name].Names(), name, "")...)
			notes.Add(table.Note("--columns", "this experiment gives no "+name+", so that column is empty")...)
		} else if _, _, ok := whole.Bounds(at); ok {
			names = append(names, name+table.LowSuffix, name+table.HighSuffix)
		}
		for _, name := range names {
			if t.Index(name) < 0 {
				t.Columns = append(t.Columns, table.Column{Name: name})
			}
		}
	}
	from := lists.Map(t.Columns, func(c table.Column) int { return whole.Index(c.Name) })
	for _, row := range whole.Rows {
		t.Rows = append(t.Rows, lists.Map(from, func(at int) table.Cell {
			if at < 0 {
				return table.Null()
			}
			return row[at]
		}))
	}
	if r.Tables = (table.Set{t}); t.Name != notes.Name {
		r.Tables = append(r.Tables, notes)
	}
	return r
}

// withOutcome adds that column if a chosen delay is of a run that went wrong, since it then depends on the run's length.
func withOutcome(t *table.Table, chosen []string) []string {
	at := t.Index(table.Outcome.Name)
	isDelay := regexp.MustCompile(`^(message_)?(latency|source_wait|network_time)_`).MatchString
	if at >= 0 && slices.ContainsFunc(chosen, isDelay) && slices.ContainsFunc(t.Rows, func(row []table.Cell) bool { return row[at] != table.Null() && row[at].String() != "ok" }) {
		return append(slices.Clone(chosen), table.Outcome.Name)
	}
	return chosen
}

// spellChosen writes out every column of a narrowed table, under its name and with its interval.
func spellChosen(t *table.Table) []column {
	all := Readables(t)
	for i := range all {
		all[i].Heading = all[i].Name
	}
	columns := spell(t, all, true)
	for _, c := range lists.Filter(columns, func(c column) bool { return !c.text }) {
		for row, cell := range c.cells {
			c.cells[row] = strings.TrimPrefix(cell, "- ") // a figure that is known only by its bounds
		}
	}
	return columns
}
