package report

import (
	"slices"

	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

// labelFields returns what a row is about, for a row of a table that is derived from it.
func (r row) labelFields() table.Fields {
	return lists.Map(slices.Concat(r.labels, lists.Without(r.keys, r.labels...)), func(key string) table.Field {
		return table.Field{Column: table.Column{Name: key, Label: true}, Cell: r.cell(key)}
	})
}

// sideBySide plots some columns of one unit together, with a line of the plot for each. X says what they differ in.
func (s *subject) sideBySide(name string, rs rows, x string, y table.Definition, remark string, columns ...string) []plot {
	t := &table.Table{}
	columns = lists.Filter(columns, func(column string) bool { return len(rs.with(column)) > 0 })
	for _, r := range rs {
		for _, column := range columns {
			e := r.estimate(column)
			figure := table.Estimated{Definition: y}.Of(table.Estimate{Value: e.value, Low: e.low, High: e.high})
			t.Add(table.Join(append(r.labelFields(), table.Keep(x, table.Text(rs.noun(column)))), figure)...)
		}
	}
	return curves{name: name, rows: s.derived(t, y), x: x, y: y.Name, remark: remark}.plots()
}

// derived reads a table that the report has made, and which no schema declares.
func (s *subject) derived(t *table.Table, columns ...table.Definition) rows {
	rs := rowsOf(t, nil)
	if len(rs) == 0 {
		return nil
	}
	for _, d := range columns {
		rs[0].columns[d.Name] = d
	}
	return s.adopt(rs)
}
