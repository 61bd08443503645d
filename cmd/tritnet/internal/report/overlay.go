package report

import (
	"slices"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/report/chart"
	"github.com/tritnet/tritnet/faults/table"
)

// overlay holds the timelines of the runs that share a plot.
type overlay struct {
	heading, legend string
	runs            []rows
	lines           []chart.Series // the name and style of each run
}

// chart draws a line for each run. Through is as for [rows.trace].
func (o overlay) chart(title string, y chart.Axis, column string, shape chart.Shape, through float64) *chart.Chart {
	ch := &chart.Chart{Title: title, Heading: o.heading, Legend: o.legend, X: o.runs[0].timeAxis(), Y: y}
	for i, line := range o.lines {
		line.Shape, line.Points = shape, o.runs[i].trace(column, through)
		ch.Series = append(ch.Series, line)
	}
	return ch
}

func (o overlay) single() bool { return len(o.lines) == 1 && o.lines[0].Name == "" }

// shape gives markers to lines that must be told apart.
func (o overlay) shape() chart.Shape {
	if o.single() {
		return chart.Trace
	}
	return chart.Curve
}

func (o overlay) windows() string {
	cycles := o.runs[0][0].number(table.WindowCycles.Name)
	span := count(cycles, "cycle")
	if slices.ContainsFunc(o.runs, func(run rows) bool { return run[0].number(table.WindowCycles.Name) != cycles }) {
		span = "a window"
	}
	return "Each value covers " + span + " of one run, so there are no intervals."
}

// throughput sets what a single run accepted against what it was offered.
func (o overlay) throughput() *chart.Chart {
	run, accepted := o.runs[0], table.WindowAccepted.Name
	ch := o.chart("Accepted throughput over time", chart.Axis{Label: run.axisLabel(accepted), Include: []float64{0}}, accepted, o.shape(), 0.5)
	if o.single() {
		ch.Title, ch.Y.Label = "Throughput over time", "Load ("+string(table.WindowOffered.Unit)+")"
		ch.Series = []chart.Series{
			{Name: "offered", Style: 1, Shape: chart.Trace, Points: run.trace(table.WindowOffered.Name, 0.5)},
			{Name: "accepted", Shape: chart.Trace, Points: ch.Series[0].Points},
		}
	}
	return ch
}

// latency takes its kind of axis from the whole timeline, so that all panels have the same.
func (o overlay) latency(timeline rows) *chart.Chart {
	if len(slices.Concat(o.runs...).numbers(table.WindowLatency.Name)) < 2 {
		return nil
	}
	y := timeline.valueAxis(table.WindowLatency.Name)
	if !y.Log {
		y.Include = []float64{0}
	}
	return o.chart("Mean latency over time", y, table.WindowLatency.Name, o.shape(), 0.5)
}

func (o overlay) performance() *chart.Chart {
	column := table.WindowPerformance.Name
	if !slices.ContainsFunc(o.runs, func(run rows) bool { return run.vary(column) }) {
		return nil
	}
	return o.chart("Performance over time", chart.Axis{Label: o.runs[0].axisLabel(column), Include: []float64{0}}, column, chart.Stairs, 1)
}
