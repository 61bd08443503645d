package scene

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/topology"
)

// The tables that hold scenes. Each row starts with the column point.
const (
	sceneTable  = "picture"
	partTable   = "picture_parts"
	frameTable  = "picture_frames"
	changeTable = "picture_states"
	eventTable  = "picture_events"
)

// codec moves one row between a table and a struct, in either direction, so that each column is listed once.
type codec interface {
	text(column string, value *string)
	whole(column string, value *int64)
	real(column string, value *float64)
}

func text[T ~string](c codec, column string, value *T) {
	s := string(*value)
	c.text(column, &s)
	*value = T(s)
}

func whole[T ~int | ~int32](c codec, column string, value *T) {
	n := int64(*value)
	c.whole(column, &n)
	*value = T(n)
}

func (s *Scene) columns(c codec) {
	whole(c, "points", &s.Points)
	c.text("labels", &s.Labels)
	c.text("title", &s.Title)
	c.text("machine", &s.Machine)
	text(c, "topology", &s.Topology)
	whole(c, "columns", &s.Columns)
	view := "detail"
	if s.Overview {
		view = "overview"
	}
	c.text("view", &view)
	s.Overview = view == "overview"
	list(c, "route", &s.Route)
	c.text("route_text", &s.RouteText)
	whole(c, "warmup", &s.Warmup)
	whole(c, "cycles", &s.Cycles)
}

func (p *Part) columns(c codec) {
	text(c, "kind", &p.Kind)
	c.text("name", &p.Name)
	c.text("label", &p.Label)
	whole(c, "node", &p.Node)
	whole(c, "a", &p.A)
	whole(c, "b", &p.B)
	text(c, "use", &p.Use)
	whole(c, "size", &p.Size)
	c.real("utilization", &p.Utilization)
	optional(c, "tier", &p.Tier)
	optional(c, "width", &p.Width)
}

// optional moves a column that older results lack.
func optional(c codec, column string, value *int) {
	if r, reading := c.(*reader); !reading || r.table.Index(column) >= 0 {
		whole(c, column, value)
	}
}

func (f *Frame) columns(c codec) {
	whole(c, "cycle", &f.Start)
	whole(c, "cycles", &f.Cycles)
	c.whole("delivered", &f.Delivered)
	whole(c, "nodes_served", &f.NodesServed)
	list(c, "flits", &f.Flits)
	list(c, "tunnelled", &f.Tunnelled)
	list(c, "dropped", &f.Dropped)
	var clocks []int
	for _, clock := range f.Clocks {
		clocks = append(clocks, clock.Parent, clock.Phase, clock.Advances)
	}
	list(c, "clocks", &clocks)
	for f.Clocks = nil; len(clocks) >= 3; clocks = clocks[3:] {
		f.Clocks = append(f.Clocks, Clock{clocks[0], clocks[1], clocks[2]})
	}
}

func (ch *Change) columns(c codec, frame *int) {
	whole(c, "frame", frame)
	whole(c, "part", &ch.Part)
	whole(c, "failed", &ch.Failed)
	whole(c, "lost", &ch.Lost)
	text(c, "role", &ch.Role)
	c.text("serves", &ch.Serves)
	c.text("speed", &ch.Speed)
	optional(c, "down", &ch.Down)
	optional(c, "epoch", &ch.Progress.Epoch)
	optional(c, "agreeing", &ch.Progress.Agreeing)
	optional(c, "computing", &ch.Progress.Computing)
	optional(c, "installed", &ch.Progress.Installed)
	optional(c, "no_routes", &ch.Progress.NoRoutes)
	optional(c, "no_lease", &ch.Progress.NoLease)
}

func (e *Event) columns(c codec) {
	whole(c, "cycle", &e.Cycle)
	c.text("event", &e.Kind)
	c.text("detail", &e.Text)
	optional(c, "part", &e.Part)
}

// list keeps whole numbers in one cell, with spaces between them. A row for each would make the tables large.
func list[T int | int64](c codec, column string, values *[]T) {
	var written []byte
	for _, v := range *values {
		written = append(strconv.AppendInt(written, int64(v), 10), ' ')
	}
	cell := strings.TrimSpace(string(written))
	c.text(column, &cell)
	r, reading := c.(*reader)
	if !reading {
		return
	}
	for word := range strings.FieldsSeq(cell) {
		n, err := strconv.ParseInt(word, 10, 64)
		r.require(err == nil, column)
		*values = append(*values, T(n))
	}
}

// writer collects the fields of a row.
type writer []table.Field

func (w *writer) text(column string, v *string) { *w = append(*w, table.Keep(column, table.Text(*v))) }
func (w *writer) whole(column string, v *int64) { *w = append(*w, table.Keep(column, table.Int(*v))) }
func (w *writer) real(column string, v *float64) {
	*w = append(*w, table.Keep(column, table.Float(*v)))
}

// AddTo adds the scene's rows to a set of tables, and the tables themselves, as Extra, where the set lacks them.
func (s *Scene) AddTo(tables table.Set) table.Set {
	add := func(name string, columns func(codec)) {
		t := tables.Find(name)
		if t == nil {
			t = &table.Table{Name: name, Extra: true}
			tables = append(tables, t)
		}
		var row writer
		whole(&row, "point", &s.Point)
		columns(&row)
		t.Add(row...)
	}
	add(sceneTable, s.columns)
	for _, p := range s.Parts {
		add(partTable, p.columns)
	}
	for i, f := range s.Frames {
		add(frameTable, f.columns)
		for _, change := range f.Changes {
			add(changeTable, func(c codec) { change.columns(c, &i) })
		}
	}
	for _, e := range s.Events {
		add(eventTable, e.columns)
	}
	return tables
}

// reader reads one row at a time, and keeps the first error.
type reader struct {
	table *table.Table
	row   int
	err   error
}

func (r *reader) require(ok bool, column string) bool {
	if !ok && r.err == nil {
		r.err = fmt.Errorf("the table %s is damaged: row %d has a bad %s; compute the result again", r.table.Name, r.row+1, column)
	}
	return r.err == nil
}

func (r *reader) cell(column string, kinds ...table.Kind) table.Cell {
	at := r.table.Index(column)
	if !r.require(at >= 0 && slices.Contains(kinds, r.table.Rows[r.row][at].Kind()), column) {
		return table.Null()
	}
	return r.table.Rows[r.row][at]
}

func (r *reader) text(column string, v *string) { *v = r.cell(column, table.KindText).String() }
func (r *reader) whole(column string, v *int64) { *v, _ = r.cell(column, table.KindInt).Int() } // cell has kept the error
func (r *reader) real(column string, v *float64) {
	*v = r.cell(column, table.KindFloat, table.KindInt).Float()
}

func within(i, count int) bool { return i >= 0 && i < count }

// Read returns the scenes that some tables hold, which may be none. Every index in them is in range.
func Read(tables table.Set) (scenes []*Scene, err error) {
	r := &reader{}
	byPoint := map[int]*Scene{}
	each := func(name string, read func(point int)) {
		r.table = tables.Find(name)
		for r.row = 0; r.table != nil && r.row < len(r.table.Rows) && r.err == nil; r.row++ {
			var point int
			whole(r, "point", &point)
			if r.require(byPoint[point] != nil || name == sceneTable, "point") {
				read(point)
			}
		}
	}
	each(sceneTable, func(point int) {
		s := &Scene{Point: point}
		s.columns(r)
		r.require(byPoint[point] == nil && within(point, s.Points) && len(scenes) < MostPoints, "point")
		scenes, byPoint[point] = append(scenes, s), s
	})
	each(partTable, func(point int) { r.readPart(byPoint[point]) })
	each(frameTable, func(point int) { r.readFrame(byPoint[point]) })
	each(changeTable, func(point int) {
		s, change, frame := byPoint[point], Change{}, 0
		change.columns(r, &frame)
		if r.require(within(frame, len(s.Frames)), "frame") && r.require(within(change.Part, len(s.Parts)), "part") {
			s.Frames[frame].Changes = append(s.Frames[frame].Changes, change)
		}
	})
	each(eventTable, func(point int) {
		e := Event{Part: None}
		e.columns(r)
		r.require(e.Part == None || within(e.Part, len(byPoint[point].Parts)), "part")
		byPoint[point].Events = append(byPoint[point].Events, e)
	})
	each(sceneTable, func(point int) {
		s := byPoint[point]
		r.require(len(s.Parts) > 0 && len(s.Frames) > 0, "point")
		r.require(s.Columns == 0 || s.Columns > 0 && s.Nodes()%s.Columns == 0, "columns")
		for _, p := range s.Route {
			r.require(within(p, len(s.Parts)), "route")
		}
	})
	if r.err != nil {
		return nil, r.err
	}
	return scenes, nil
}

// isPlace reports whether a link can end at a part.
func (s *Scene) isPlace(p int) bool {
	return within(p, len(s.Parts)) && s.Parts[p].Kind != Link && (s.Overview || s.Parts[p].Kind != Node)
}

func (r *reader) readPart(s *Scene) {
	var p Part
	p.columns(r)
	switch p.Kind {
	case Node:
		r.require(s.Nodes() == len(s.Parts), "kind")
	case Switch, Processor, VNS, InnerNetwork:
		r.require((!s.Overview || p.Tier > 0) && within(p.Node, s.Nodes()), "node")
	case Link:
		r.require(s.isPlace(p.A) && s.isPlace(p.B) && p.A != p.B, "end")
	default:
		r.require(false, "kind")
	}
	r.require(p.Size > 0, "size")
	r.require(p.Tier == 0 || p.Kind == Switch && s.Columns == 0 && within(p.Tier, MostTiers+1), "tier")
	r.require(within(p.Width, topology.MaxWidth+1), "width")
	s.Parts = append(s.Parts, p)
}

func (r *reader) readFrame(s *Scene) {
	var f Frame
	f.columns(r)
	counted := len(f.Flits)
	r.require((counted == 0 || counted == len(s.Parts)) && len(f.Tunnelled) == counted && len(f.Dropped) == counted, "flits")
	nodes := s.Nodes()
	orphan := func(c Clock) bool { return c.Parent != None && !within(c.Parent, nodes) }
	r.require((f.Clocks == nil || len(f.Clocks) == nodes) && !slices.ContainsFunc(f.Clocks, orphan), "clocks")
	s.Frames = append(s.Frames, f)
}
