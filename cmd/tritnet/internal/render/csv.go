package render

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

func writeCSV(w *bufio.Writer, aside io.Writer, r Result) error {
	t := r.Tables[0]
	if r.Only != "" {
		t = r.Tables.Find(r.Only)
	}
	out := csv.NewWriter(w)
	record := lists.Map(t.Columns, func(c table.Column) string { return csvText(c.Name) })
	if r.Partial != "" {
		record = append(record, partialColumn)
	}
	_ = out.Write(record) // out.Error reports it
	if r.Partial != "" {
		record[len(t.Columns)] = csvText(r.ShortWarning())
	}
	for _, row := range t.Rows {
		for i, cell := range row {
			record[i] = cell.String()
			if cell.Kind() == table.KindText {
				record[i] = csvText(record[i])
			}
		}
		_ = out.Write(record)
	}
	out.Flush()
	if notes := r.Tables.Find(table.NotesTable.Name); out.Error() == nil && notes != nil && notes != t {
		return writeAside(aside, notes)
	}
	if out.Error() == nil && r.Partial != "" {
		_, err := fmt.Fprintln(aside, Printable(r.Warning()))
		return err
	}
	return out.Error()
}

// withPartNames returns the table nodes with its codes as the names of parts, and any other table as it is.
func withPartNames(t *table.Table) *table.Table {
	codes := t.Index(table.Codes.Name)
	if t.Name != table.NodesTable.Name || codes < 0 {
		return t
	}
	named := *t
	named.Rows = lists.Map(t.Rows, slices.Clone)
	for r, row := range named.Rows {
		row[codes] = table.Text(partNames(row[codes].String(), t.Cell(r, table.NodeSwitches.Name)))
	}
	return &named
}

// partNames writes a node's codes as the names of parts, since a spreadsheet would take 000 for a number.
// A name from a graph file may hold spaces. Folders of the first release do not have the count.
func partNames(codes string, count table.Cell) string {
	const prefix = "switch/"
	if n, err := count.Int(); err != nil || int(n) == strings.Count(codes, " ")+1 {
		codes = strings.ReplaceAll(codes, " ", " "+prefix)
	}
	return prefix + codes
}

// converted matches the text that a spreadsheet would turn into a number, date, time or truth value.
var converted = regexp.MustCompile(`(?i)^(true|false|[$€£(.]*\d([\d\s.,:/%$€£)-]|e[+-]?\d|[ap]m$)*|\d+-\d+-\d+T\d[\d:.,z+-]*|` +
	`(\d+[ /-]?)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ /-]?\d+)$`)

// afterSemicolon guards the spreadsheets that also split lines at semicolons.
var afterSemicolon = strings.NewReplacer(";=", ";'=", ";+", ";'+", ";-", ";'-", ";@", ";'@", `;"`, `;'"`)

// csvText puts an apostrophe before text that a spreadsheet would run as a formula or convert,
// and before an apostrophe, so that different names stay different.
func csvText(s string) string {
	s = afterSemicolon.Replace(Printable(s))
	if bare := strings.TrimSpace(s); strings.IndexAny(bare, "=+-@'") == 0 || converted.MatchString(bare) {
		return "'" + s
	}
	return s
}

func writeAside(aside io.Writer, notes *table.Table) error {
	for _, row := range notes.Rows {
		line := []string{"note"}
		for i, cell := range row {
			switch c := notes.Columns[i]; {
			case cell.Kind() == table.KindNull:
			case c.Label:
				line = append(line, c.Name+"="+cell.String())
			default:
				line = append(line, cell.String())
			}
		}
		if _, err := fmt.Fprintln(aside, Printable(strings.Join(line, ": "))); err != nil {
			return err
		}
	}
	return nil
}
