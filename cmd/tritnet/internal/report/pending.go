package report

import (
	"cmp"
	"slices"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/report/chart"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

// expect tells the rows of a partial result's table which points were planned. Their labels are then
// those in which the points will differ, so that a plot has the axis and legend that it will have in the end.
func (rs rows) expect(planned rows) rows {
	if len(rs) == 0 || len(planned) == 0 {
		return rs
	}
	h := rs[0].header
	placeholder := &header{at: planned[0].at, columns: h.columns, places: h.places, pending: true}
	h.keys = planned.labels()
	h.planned = lists.Map(planned, func(point row) row { return row{placeholder, point.cells} })
	all := rs.withPending()
	h.labels = append(slices.DeleteFunc(slices.Clone(h.keys), func(key string) bool { return !all.vary(key) }), lists.Without(h.labels, h.keys...)...)
	for _, key := range h.keys {
		h.columns[key] = render.KeyDefinition(key)
	}
	placeholder.labels = h.labels
	return rs
}

// withPending adds a pending row, in its place, for each unfinished point that has none among the rows.
func (rs rows) withPending() rows {
	if len(rs) == 0 || rs[0].planned == nil {
		return rs
	}
	keys, byPoint := rs[0].keys, map[string]rows{}
	for _, own := range rs.split(keys...) {
		byPoint[own[0].identity(keys)] = own
	}
	var all rows
	for _, point := range rs[0].planned {
		identity := point.identity(keys)
		own, found := byPoint[identity]
		if !found && !point.yes(table.Complete.Name) {
			own = rows{point}
		}
		all, byPoint[identity] = append(all, own...), nil // a sweep may list a value twice
	}
	return all
}

func (rs rows) computed() rows   { return rs.where(func(r row) bool { return !r.pending }) }
func (rs rows) uncomputed() rows { return rs.where(func(r row) bool { return r.pending }) }

func notComputed(name string) string { return cmp.Or(name, unnamed) + " " + chart.NotComputed }

// pendingRemark counts the pending rows for a caption, or is empty.
func (rs rows) pendingRemark() string {
	if n := len(rs.uncomputed()); n > 0 {
		return "Not computed: " + count(n, "point") + "."
	}
	return ""
}

// pendingAnswer names the points that the rest of an answer leaves out, or is empty.
func (rs rows) pendingAnswer() string {
	absent := rs.uncomputed()
	if absent == nil {
		return ""
	}
	return "What follows, with any ranking, leaves out " + count(len(absent), "point") + " not yet computed: " + list(absent.names(rs.labels()...)) + "."
}
