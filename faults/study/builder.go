package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode"
)

// builder holds the plans of a study and collects its tables.
type builder struct {
	options Options
	points  []Point
	plans   []*faults.Plan
	shown   []int // the points that get a scene
	tables  table.Set
	notes   table.Table
	extras  table.Set    // for pictures
	row     table.Fields // reused, since a timeline may have 100,000 rows
	node    table.Fields // likewise, for the fields of one node
}

// newBuilder checks all points, with a command's own checks last.
func newBuilder(command string, points []Point, o Options, checks ...func(*faults.Plan) error) (*builder, error) {
	experiments := make([]faults.Experiment, len(points))
	for i, p := range points {
		experiments[i] = p.Experiment
	}
	plans, culprit, err := faults.NewPlansFor(JobOf(command, o.Table), experiments)
	if err != nil {
		return nil, &PointError{culprit, points[culprit].Labels, err}
	}
	b := &builder{options: o, points: points, plans: plans, notes: *table.NotesTable.New()}
	for i, p := range plans {
		for _, check := range checks {
			if err := check(p); err != nil {
				return nil, &PointError{i, points[i].Labels, err}
			}
		}
		b.notes.Declare(b.labelled(i, table.Note("", ""))...)
	}
	if o.Pictures {
		b.shown = pointsToShow(points)
	}
	b.options.fitWorkers(plans)
	return b, nil
}

// table returns a table, which it adds if need be. Tables keep the order of their first mention.
func (b *builder) table(s *table.Schema) *table.Table {
	t := s.In(b.tables)
	if t == nil {
		t = s.New()
		b.tables = append(b.tables, t)
	}
	return t
}

// reserve fixes the order of a command's tables.
func (b *builder) reserve(c table.Command) {
	for _, s := range c.Tables {
		b.table(s)
	}
}

// asked reports whether the user has asked for a table by name.
func (o Options) asked(s *table.Schema) bool { return o.Table == s.Name }

// add appends a row about a point.
func (b *builder) add(s *table.Schema, point int, parts ...table.Fields) {
	b.table(s).Add(s.Show(b.labelled(point, parts...))...)
}

// declare gives columns to a table that may stay without rows.
func (b *builder) declare(s *table.Schema, point int, parts ...table.Fields) {
	b.table(s).Declare(s.Show(b.labelled(point, parts...))...)
}

// offer declares a table that is left out while it has no rows, unless it was asked for.
func (b *builder) offer(s *table.Schema, point int, parts ...table.Fields) {
	if b.options.asked(s) {
		b.declare(s, point, parts...)
	}
}

// labelled joins a point's labels and the parts of a row. The result is valid until the next call.
func (b *builder) labelled(point int, parts ...table.Fields) table.Fields {
	b.row = b.row[:0]
	for _, l := range b.points[point].Labels {
		f := table.Show(l.Name, l.Value)
		f.Label = true
		b.row = append(b.row, f)
	}
	b.row = b.row.Append(parts...)
	return b.row
}

func (b *builder) note(point int, notes ...virtualnode.Note) {
	for _, n := range notes {
		b.notes.Add(b.labelled(point, table.Note(n.Key, n.Text))...)
	}
}

func (b *builder) notef(point int, key, format string, args ...any) {
	b.note(point, virtualnode.Note{Key: key, Text: fmt.Sprintf(format, args...)})
}

// finish returns the tables that have columns.
func (b *builder) finish() table.Set {
	b.addSizing()
	return slices.Concat(slices.DeleteFunc(b.tables, func(t *table.Table) bool { return len(t.Columns) == 0 }), b.extras, table.Set{&b.notes})
}

// ratio is not finite, and so null in a table, if the count is zero.
func ratio(sum, count int64) float64 { return float64(sum) / float64(count) }

func list(names []string) string { return strings.Join(names, ", ") }

// listIn is null without names.
func listIn(column table.Typed[string], names []string) table.Fields {
	return column.Of(list(names)).If(len(names) > 0)
}
