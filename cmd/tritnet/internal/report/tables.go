package report

import (
	"bytes"
	"html"
	"html/template"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/faults/table"
)

// Limits on the tables of a page. The CSV files hold everything.
const (
	mostRows       = 2000
	mostTableBytes = 3_500_000
	mostPageBytes  = 5_000_000 // of all tables
	reservedBytes  = 50_000    // for each table, whatever those before it took
	mostLetters    = 2000      // in a cell
	openRows       = 100       // a longer table starts closed, unless it is the first
)

type pageTable struct {
	Name, Meaning string
	Glossary      []explanation
	Columns       []pageColumn
	Body          template.HTML
	Rows, Shown   string // Shown is empty if all rows are
	Hidden        int    // columns
	Open          bool
}

type pageColumn struct {
	Name    []string // in the pieces between which a line may break
	Unit    table.Unit
	Class   string
	Words   bool // it holds no numbers, whatever its text looks like
	Leads   bool // it says what a row is about
	Meaning string
}

// pageTables sets the tables that have rows, and gives the meanings of the units that they use.
func pageTables(r render.Result) (set []pageTable, units map[string]string) {
	units = map[string]string{}
	room := mostPageBytes
	for i, t := range r.Printed() {
		if len(t.Rows) == 0 {
			continue
		}
		wanted := !render.IsDetail(t) || t.Name == table.WinnerTable.Name
		p := pageTable{Name: render.Printable(t.Name), Rows: count(len(t.Rows), "row"), Open: i == 0 || wanted && len(t.Rows) <= openRows}
		columns, known := render.Readables(t), render.DefinitionsOf(t, r.Protocols)
		anyMain := slices.ContainsFunc(columns, func(c render.Readable) bool { return c.Main && !c.Label })
		// Where a point has several rows, the first column after the labels tells them apart.
		first := slices.IndexFunc(columns, func(c render.Readable) bool { return !c.Label })
		p.Meaning = plainText(table.SchemaOf(t).Meaning)
		for _, c := range columns {
			column := pageColumn{Name: strings.SplitAfter(render.Printable(c.Name), "_"), Unit: known[c.Name].Unit, Words: !slices.ContainsFunc(t.Rows, func(row []table.Cell) bool {
				return !slices.Contains([]table.Kind{table.KindNull, table.KindText, table.KindBool}, row[c.Index].Kind())
			})}
			if c.Text {
				column.Class, column.Unit = "t", ""
			}
			if anyMain && !c.Main {
				column.Class += "x"
				p.Hidden++
			}
			if meaning := column.Unit.Meaning(); meaning != "" {
				units[string(column.Unit)] = meaning
			}
			column.Leads = c.Label || len(p.Columns) == first && rowsOf(t, nil).onePerPoint() == nil
			p.Columns = append(p.Columns, column)
		}
		p.explain(columns, known)
		var body bytes.Buffer
		shown := 0
		for ; shown < min(len(t.Rows), mostRows) && body.Len() < max(min(room, mostTableBytes), reservedBytes); shown++ {
			p.writeRow(&body, columns, t.Rows[shown])
		}
		room -= body.Len()
		if shown < len(t.Rows) {
			p.Shown = amount(float64(shown))
		}
		p.Body = template.HTML(body.String())
		set = append(set, p)
	}
	return set, units
}

// writeRow leaves out the end tags and quotes that HTML does not need, which halves a large table.
func (p *pageTable) writeRow(b *bytes.Buffer, columns []render.Readable, row []table.Cell) {
	b.WriteString("\n<tr>")
	for i, c := range columns {
		b.WriteString("<td")
		if p.Columns[i].Class != "" {
			b.WriteString(" class=" + p.Columns[i].Class)
		}
		text := c.Plain(row)
		if row[c.Index].Kind() == table.KindNull {
			text = "–"
		} else if len(text) > mostLetters {
			letters := []rune(text)
			text = string(letters[:min(len(letters), mostLetters)]) + "… (see the CSV file)"
		}
		b.WriteString(">" + html.EscapeString(text))
		if interval := c.Interval(row); interval != "" {
			b.WriteString(" <i>" + html.EscapeString(interval) + "</i>")
		}
	}
}
