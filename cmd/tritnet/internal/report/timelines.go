package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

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

// overTime plots what happened within runs. Of several runs, it does so only if they met faults or their timeline was asked for.
func (s *subject) overTime() []plot {
	points := s.rows(table.SummaryTable)
	keys, alone := points.labels(), len(points.withPending()) == 1
	timeline, asked := s.rows(table.TimelineTable), table.TimelineTable.In(s.Printed()) != nil
	if len(timeline) == 0 || !alone && !asked && len(s.rows(table.RecoveryTable)) == 0 && len(s.rows(table.ClocksTable)) == 0 {
		return nil
	}
	var cuts []string
	by := points.seriesKey(keys)
	others := lists.Without(keys, by)
	series := pick(timeline.split(by), chart.Styles, chart.Styles, "values of "+by, &cuts)
	panels := pick(timeline.split(others...), mostPanels, mostPanels, settingsOf(others), &cuts)
	if have := len(timeline.split(keys...)); have < len(points) {
		cuts = append(cuts, fmt.Sprintf("Only %d of the %s have a timeline; run.window gives one to each.", have, count(len(points), "run")))
	}
	styles := stylesOf(series, cmp.Or(by, "case"))
	var loads, delays, speeds []plot
	for _, panel := range panels {
		o := overlay{heading: panel[0].heading(others...), legend: points.legend(by)}
		for i, own := range series {
			if run := panel.of(own[0], []string{by}); run != nil {
				o.runs, o.lines = append(o.runs, run), append(o.lines, chart.Series{Name: run[0].text(by), Style: styles[i]})
			}
		}
		if o.runs == nil {
			continue
		}
		events, remark := s.eventsOfAll(o.runs, keys)
		add := func(to *[]plot, name string, ch *chart.Chart, remarks ...string) {
			if ch != nil {
				ch.Events = events
				*to = append(*to, captioned(name, ch, table.Definition{}, slices.Concat(remarks, []string{remark}, cuts)...))
			}
		}
		if panel.sum(table.WindowOffered.Name) > 0 && (alone || asked || len(events) > 0 || remark != "") {
			add(&loads, "throughput-over-time", o.throughput(), o.windows())
			add(&delays, "latency-over-time", o.latency(timeline), o.windows(), "A packet counts when it arrives.")
		}
		add(&speeds, "performance-over-time", o.performance(), "A processor counts while it has a role and can do its work.")
	}
	for _, plots := range [][]plot{loads, delays, speeds} {
		shareAxes(plots)
	}
	return slices.Concat(loads, delays, speeds, s.clockPlots(keys))
}

// clockPlots draws the synchronizer of each of a few runs.
func (s *subject) clockPlots(keys []string) (plots []plot) {
	var cuts []string
	for _, run := range pick(s.rows(table.ClocksTable).split(keys...), mostPanels, mostPanels, "recorded runs", &cuts) {
		nodes, name := run.split(table.Node.Name), "phases"
		remarks := []string{"Phases are sampled, and a row is blank while its node is not running."}
		ch := phaseBars(pick(nodes, mostNodes, mostNodes, "nodes", &remarks))
		if ch == nil {
			ch, name, remarks = advances(nodes), "phase-changes", []string{"Each node has a line, and those that keep in step overlap."}
		}
		events, omitted := s.events(run[0], keys)
		ch.Heading, ch.Events, ch.X = run[0].heading(keys...), events, s.rows(table.TimelineTable).timeAxis()
		plots = append(plots, captioned(name, ch, table.Definition{}, slices.Concat(remarks, []string{omitted}, cuts)...))
	}
	return plots
}

func (rs rows) timeAxis() chart.Axis {
	return chart.Axis{Label: rs.axisLabel(table.WindowStart.Name), Whole: true, Include: []float64{0}}
}

// eventsOfAll returns the events of the runs of one plot, and a sentence if they are not all marked or not the same in all.
func (s *subject) eventsOfAll(runs []rows, keys []string) (all []chart.Event, remark string) {
	for i, run := range runs {
		events, omitted := s.events(run[0], keys)
		if omitted != "" {
			return nil, omitted
		}
		if i > 0 && !slices.Equal(events, all) {
			remark = "The runs differ in their events, and those of all are marked."
		}
		for _, e := range events {
			if i == 0 || !slices.Contains(all, e) {
				all = append(all, e)
			}
		}
	}
	if len(all) > mostEvents {
		return nil, tooManyToMark(all)
	}
	return all, remark
}

func tooManyToMark(events []chart.Event) string {
	return "Its " + count(len(events), "event") + " are too many to mark."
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
		return nil, tooManyToMark(events)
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

// advances draws a line for each node. Nodes that keep in step share one line, and those that stop leave it.
func advances(nodes []rows) *chart.Chart {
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
