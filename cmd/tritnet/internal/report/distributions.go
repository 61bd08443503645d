package report

import (
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

// mostSteps is more than a plot's width can show.
const mostSteps = 500

// distribution plots, for each point, the share of its rows whose figure is at most some value. Things are what the rows stand for.
func (s *subject) distribution(name string, rs rows, x table.Definition, figure func(row) float64, things, remark string) []plot {
	share := table.Definition{Name: "share", Title: things + " up to this value", Unit: table.UnitShare}
	t, varies := &table.Table{}, false
	for _, own := range rs.split(rs.labels()...) {
		step := func(value float64, count int) table.Fields {
			return append(own[0].labelFields(), table.Keep(x.Name, table.Float(value)), table.Keep(share.Name, table.Float(float64(count)/float64(len(own)))))
		}
		values := slices.DeleteFunc(lists.Map(own, figure), math.IsNaN)
		slices.Sort(values)
		counts := make([]int, len(values))
		for i := range counts {
			counts[i] = i + 1
		}
		if len(values) > 0 {
			t.Add(step(values[0], 0)...)
		}
		for _, count := range lists.Spread(counts, mostSteps) {
			t.Add(step(values[count-1], count)...)
		}
		varies = varies || len(values) > 0 && (len(values) < len(own) || values[0] < values[len(values)-1])
	}
	if !varies {
		return nil
	}
	return curves{name: name, rows: s.derived(t, x, share), x: x.Name, y: share.Name, steps: true, remark: remark}.plots()
}

// flowPlots shows how fairly the network treats the pairs of nodes: by latency if it carries all, and otherwise by who gets through.
func (s *subject) flowPlots() []plot {
	flows, summary := s.rows(table.FlowsTable), s.rows(table.SummaryTable)
	overloaded := map[string]bool{}
	for _, run := range summary {
		overloaded[run.identity(flows.labels())] = run.overloaded()
	}
	steady := flows.where(func(r row) bool { return !overloaded[r.identity(r.labels)] })
	latency := func(r row) float64 { return r.number(table.FlowLatency.Name) }
	choked := flows.where(func(r row) bool { return overloaded[r.identity(r.labels)] && r.number(table.FlowOffered.Name) > 0 })
	carried := func(r row) float64 { return r.number(table.FlowAccepted.Name) / r.number(table.FlowOffered.Name) }
	return slices.Concat(
		s.distribution("flows-latency", steady, flows.column(table.FlowLatency.Name), latency, "pairs",
			"It covers the pairs of nodes in the runs with steady traffic. A curve ends below 1 if no packet of some pairs arrived."),
		s.distribution("flows-accepted", choked, table.Definition{Name: "carried", Title: "accepted over offered", Unit: "ratio"}, carried, "pairs",
			"It covers the pairs of nodes in the runs that saturated or deadlocked."))
}

// samplePlots shows the bad trials that a mean hides, by a figure that a loss of nodes or pairs cannot improve.
func (s *subject) samplePlots() []plot {
	samples, column := s.rows(table.SamplesTable), table.SampleLossless.Name
	if len(samples.with(column)) == 0 {
		column = table.SampleEfficiency.Name
	}
	figure := func(r row) float64 { return r.number(column) }
	return s.distribution("samples-"+stem(column), samples, samples.column(column), figure, "trials", "It counts the trials in the table samples.")
}
