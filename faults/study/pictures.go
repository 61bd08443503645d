package study

import (
	"context"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/scene"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Ends are the nodes at which a route starts and ends.
type Ends struct{ From, To topology.Node }

// Picture describes a point's machine after all scripted faults, with a route unless ends is nil.
// Its tables are those of one scene, and notes.
func Picture(ctx context.Context, point Point, scope virtualnode.Scope, ends *Ends) (table.Set, error) {
	var checks []func(*faults.Plan) error
	if ends != nil {
		checks = ends.checks()
	}
	b, err := newBuilder("export", []Point{point}, Options{}, checks...)
	if err != nil {
		return nil, err
	}
	p := b.plans[0]
	if ends != nil && scope == virtualnode.SwitchesOnly {
		return nil, &PointError{Err: topology.Refuse("--scope", "switches leaves out the processors that a route passes; drop it, or --from and --to")}
	}
	stage := still(p, scope)
	b.note(0, p.Notes...)
	if ends != nil {
		found, err := followRoute(p, ends.From, ends.To)
		if err != nil {
			return nil, err
		}
		b.note(0, found.notes...)
		stage.Follow(ends.From, ends.To, found.Journey)
	}
	b.addScene(0, stage.Scene)
	return b.finish(), ctx.Err()
}

// still shows a machine after all scripted faults.
func still(p *faults.Plan, scope virtualnode.Scope) *scene.Builder {
	stage, failed := scene.New(p.Machine, scope), p.ScriptedFailures()
	stage.Show(0, failed, p.Serve(failed))
	return stage
}

// pictured reports whether a plan's point gets a scene.
func (b *builder) pictured(p *faults.Plan) bool {
	return slices.ContainsFunc(b.shown, func(point int) bool { return b.plans[point] == p })
}

// pointsToShow shares the scenes equally among the designs, so that each is seen under the same conditions.
func pointsToShow(points []Point) (shown []int) {
	var designs [][]int
	at := map[string]int{}
	for i, p := range points {
		name := spellLabels(lists.Filter(p.Labels, func(l Label) bool { return table.ChoosesDesign(l.Name) }))
		if _, seen := at[name]; !seen {
			at[name], designs = len(designs), append(designs, nil)
		}
		designs[at[name]] = append(designs[at[name]], i)
	}
	designs = lists.Spread(designs, scene.MostPoints)
	for _, own := range designs {
		if len(points) > scene.MostPoints {
			own = lists.Spread(own, scene.MostPoints/len(designs))
		}
		shown = append(shown, own...)
	}
	return shown
}

func (b *builder) addScene(point int, s *scene.Scene) {
	s.Point, s.Points, s.Labels, s.Title = point, len(b.points), spellLabels(b.points[point].Labels), b.plans[point].Name
	b.extras = s.AddTo(b.extras)
}

// addRecording adds the scene of a run, the synchronizer's phases at the start of its frames, and perhaps its timeline.
func (b *builder) addRecording(point int, e emulation, timeline bool) {
	for _, w := range e.Timeline {
		if timeline {
			b.addExtra(table.TimelineTable, point, windowFields(b.plans[point], w))
		}
	}
	b.addScene(point, e.scene)
	nodes := b.plans[point].Machine.Nodes()
	for _, frame := range e.scene.Frames {
		for a, clock := range frame.Clocks {
			b.addExtra(table.ClocksTable, point,
				table.WindowStart.Of(int64(frame.Start)),
				table.Node.Of(int64(nodes[a].Number)),
				table.ClockPhase.Of(int64(clock.Phase)).If(clock.Phase != scene.None),
				table.ClockAdvances.Of(int64(clock.Advances)),
				table.ClockParent.Of(int64(nodes[max(clock.Parent, 0)].Number)).If(clock.Parent != scene.None),
			)
		}
	}
}

// addExtra appends a row to a table that is made only for pictures.
func (b *builder) addExtra(s *table.Schema, point int, parts ...table.Fields) {
	if s.In(b.extras) == nil {
		b.extras = append(b.extras, &table.Table{Name: s.Name, Extra: true})
	}
	s.In(b.extras).Add(s.Show(b.labelled(point, parts...))...)
}
