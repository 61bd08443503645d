package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/report/chart"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

const (
	mostEvents  = 40
	mostNodes   = 32
	mostShades  = 6
	mostSamples = 60 // of one node's count of phase changes
)

// overTime plots what happened within runs. Of several runs, it takes only those that met faults or whose timeline was asked for.
func (s *subject) overTime() []plot {
	points := s.rows(table.SummaryTable)
	keys, total := points.labels(), len(points.withPending())
	timeline, asked := s.rows(table.TimelineTable), table.TimelineTable.In(s.Printed()) != nil
	var plots []plot
	runs := timeline.split(keys...)
	if total > 1 && !asked && len(s.rows(table.RecoveryTable)) == 0 && len(s.rows(table.ClocksTable)) == 0 {
		return nil
	}
	cut := ""
	runs = lists.Spread(runs, mostPanels)
	if len(runs) < len(points) {
		cut = fmt.Sprintf("Only %d of the %s are drawn over time.", len(runs), count(len(points), "run"))
	}
	for _, run := range runs {
		events, omitted := s.events(run[0], keys)
		add := func(name string, ch *chart.Chart, remark string) {
			if ch != nil {
				ch.Heading, ch.Events, ch.X = run[0].about(keys...), events, chart.Axis{Label: run.axisLabel(table.WindowStart.Name), Whole: true, Include: []float64{0}}
				plots = append(plots, captioned(name, ch, table.Definition{}, remark, omitted, cut))
			}
		}
		if run.sum(table.WindowOffered.Name) > 0 && (total == 1 || asked || len(events) > 0 || omitted != "") {
			window := "Each value covers " + count(run[0].number(table.WindowCycles.Name), "cycle") + " of this one run, so there are no intervals."
			add("throughput-over-time", throughput(run), window)
			add("latency-over-time", latency(run), window+" A packet counts when it arrives.")
		}
		add("performance-over-time", performance(run), "A processor counts while it has a role and can do its work.")
		nodes := s.rows(table.ClocksTable).of(run[0], keys).split(table.Node.Name)
		var some []string
		if bars := phaseBars(pick(nodes, mostNodes, mostNodes, "nodes", &some)); bars != nil {
			add("phases", bars, strings.Join(append([]string{"Phases are sampled, and a row is blank while its node is not running."}, some...), " "))
		} else {
			add("phase-changes", advances(nodes), "Each node has a line, and those that keep in step overlap.")
		}
	}
	return plots
}

// events returns the faults, repairs and corruptions of a run, or else a sentence if they are too many to mark.
func (s *subject) events(run row, keys []string) (events []chart.Event, omitted string) {
	for _, r := range s.rows(table.RecoveryTable).of(run, keys) {
		for style, kind := range []struct{ column, name string }{{table.FailedParts.Name, "fault"}, {table.RepairedParts.Name, "repair"}} {
			if r.text(kind.column) != "" {
				events = append(events, chart.Event{X: r.number(table.EventAt.Name), Name: kind.name, Style: style})
			}
		}
	}
	point := slices.IndexFunc(s.rows(table.SummaryTable).withPending(), func(r row) bool { return r.identity(keys) == run.identity(keys) })
	for _, recording := range s.scenes {
		for _, e := range recording.Events {
			if recording.Point == point && e.Kind == string(faults.Corruption) {
				events = append(events, chart.Event{X: float64(e.Cycle), Name: e.Kind, Style: 2})
			}
		}
	}
	events = slices.Compact(events) // several nodes may be corrupted at once
	if len(events) > mostEvents {   // marking only the first would suggest that no more came
		return nil, "Its " + count(len(events), "event") + " are too many to mark."
	}
	return events, ""
}

// trace plots a column over time. Through places each value in its window, from 0 at the start to 1 at the end.
func (rs rows) trace(column string, through float64) []chart.Point {
	return lists.Map(rs, func(r row) chart.Point {
		x := r.number(table.WindowStart.Name)
		if through > 0 {
			x += through * r.number(table.WindowCycles.Name)
		}
		return r.point(x, column, false)
	})
}

func throughput(run rows) *chart.Chart {
	return &chart.Chart{
		Title: "Throughput over time", Y: chart.Axis{Label: "Load (" + string(table.WindowOffered.Unit) + ")", Include: []float64{0}},
		Series: []chart.Series{
			{Name: "offered", Style: 1, Shape: chart.Trace, Points: run.trace(table.WindowOffered.Name, 0.5)},
			{Name: "accepted", Shape: chart.Trace, Points: run.trace(table.WindowAccepted.Name, 0.5)},
		},
	}
}

func latency(run rows) *chart.Chart {
	if len(run.numbers(table.WindowLatency.Name)) < 2 {
		return nil
	}
	y := run.valueAxis(table.WindowLatency.Name)
	y.Include = []float64{0}
	return &chart.Chart{Title: "Mean latency over time", Y: y, Series: []chart.Series{{Shape: chart.Trace, Points: run.trace(table.WindowLatency.Name, 0.5)}}}
}

func performance(run rows) *chart.Chart {
	if !run.vary(table.WindowPerformance.Name) {
		return nil
	}
	return &chart.Chart{
		Title: "Performance over time", Y: chart.Axis{Label: run.axisLabel(table.WindowPerformance.Name), Include: []float64{0}},
		Series: []chart.Series{{Shape: chart.Stairs, Points: run.trace(table.WindowPerformance.Name, 1)}},
	}
}

// advances draws a line for each node. Nodes that keep in step share one line, and those that stop leave it.
func advances(nodes []rows) *chart.Chart {
	if len(nodes) == 0 {
		return nil
	}
	ch := &chart.Chart{Title: "Phase changes of each node over time", Y: chart.Axis{Label: "Phase changes so far (count)", Whole: true, Include: []float64{0}}}
	up, down := chart.Series{Name: "a node that always ran", Shape: chart.Trace}, chart.Series{Name: "one that stopped", Style: 1, Shape: chart.Trace}
	for _, node := range nodes {
		s := &up
		if started := slices.IndexFunc(node, func(r row) bool { return r.has(table.ClockPhase.Name) }); started < 0 || len(node.with(table.ClockPhase.Name)) < len(node)-started {
			s = &down
		}
		s.Points = append(append(s.Points, lists.Spread(node, mostSamples).trace(table.ClockAdvances.Name, 0)...), chart.Point{Y: math.NaN()})
	}
	ch.Series = slices.DeleteFunc([]chart.Series{up, down}, func(s chart.Series) bool { return s.Points == nil })
	return ch
}

// phaseBars gives each node a row that is shaded by its phase. It is nil if the samples are too far apart
// to see every phase, since the pattern would then be false.
func phaseBars(nodes []rows) *chart.Chart {
	ch := &chart.Chart{Title: "Phase of each node over time", Legend: "phase", Y: chart.Axis{Label: "Node"}}
	for place, node := range nodes {
		ch.Y.Names = append(ch.Y.Names, node[0].text(table.Node.Name))
		for i := 1; i < len(node); i++ {
			from, to := node[i-1], node[i]
			if to.number(table.ClockAdvances.Name)-from.number(table.ClockAdvances.Name) > 2 || from.number(table.ClockPhase.Name) >= mostShades {
				return nil
			}
			if !from.has(table.ClockPhase.Name) {
				continue
			}
			phase := int(from.number(table.ClockPhase.Name))
			for len(ch.Series) <= phase {
				ch.Series = append(ch.Series, chart.Series{Name: strconv.Itoa(len(ch.Series)), Shape: chart.Bars})
			}
			bars := &ch.Series[phase].Points
			if i == 1 || node[i-2].cell(table.ClockPhase.Name) != from.cell(table.ClockPhase.Name) {
				*bars = append(*bars, chart.Point{X: from.number(table.WindowStart.Name), Y: float64(place), Low: from.number(table.WindowStart.Name)})
			}
			(*bars)[len(*bars)-1].High = to.number(table.WindowStart.Name)
		}
	}
	if ch.Series == nil {
		return nil
	}
	return ch
}
