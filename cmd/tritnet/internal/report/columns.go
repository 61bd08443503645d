package report

import (
	"slices"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/faults/table"
)

// column returns the declaration of a column. One that is unknown has only its name.
func (r row) column(name string) table.Definition {
	d := r.columns[name]
	d.Name = name
	return d
}

func (rs rows) column(name string) table.Definition {
	if len(rs) == 0 {
		return table.Definition{Name: name}
	}
	return rs[0].column(name)
}

func (rs rows) noun(column string) string { return render.Noun(rs.column(column)) }

// axisLabel names a column or key with its unit.
func (rs rows) axisLabel(column string) string {
	d, name := rs.column(column), capital(rs.noun(column))
	switch {
	case d.Unit == "" && (d.Kind != table.KindNull || strings.Contains(column, ".") && rs.whole(column)):
		return name + " (count)"
	case d.Unit == "", strings.Contains(name, string(table.UnitProbability)):
		return name
	}
	return name + " (" + string(d.Unit) + ")"
}

func (rs rows) whole(column string) bool {
	return !slices.ContainsFunc(rs, func(r row) bool { return r.has(column) && r.cell(column).Kind() != table.KindInt })
}
