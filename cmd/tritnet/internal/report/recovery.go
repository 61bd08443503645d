package report

import (
	"slices"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/report/chart"
	"github.com/tritnet/tritnet/faults/table"
)

// recoveryPlots shows how long the steps after each event of one run took, or the slowest recovery of each of several runs.
func (s *subject) recoveryPlots() []plot {
	events := s.rows(table.RecoveryTable).where(func(r row) bool { return r.number(table.EventAt.Name) > 0 })
	if summary := s.rows(table.SummaryTable); len(summary.withPending()) > 1 {
		var slowest rows
		for _, run := range events.split(summary.labels()...) {
			run = run.sorted(table.RecoveryCycles.Name)
			if run[0].has(table.RecoveryCycles.Name) {
				run = run[len(run)-1:]
			}
			slowest = append(slowest, run[0])
		}
		return curves{
			name: "slowest-recovery", rows: slowest, y: table.RecoveryCycles.Name, prefer: byLoad,
			remark: "It is the longest among the events of a run, which has no value unless it got over them all.",
		}.plots()
	}
	ch := &chart.Chart{
		Title: "The steps of recovery from each event", X: chart.Axis{Label: "Time of the event (cycles)", Whole: true, Include: []float64{0}},
		Y: chart.Axis{Label: "Time after the event (cycles)", Whole: true, Include: []float64{0}},
	}
	for style, step := range []struct{ column, name string }{
		{table.DetectedCycles.Name, "detected"}, {table.ReroutedCycles.Name, "rerouted"}, {table.RecoveryCycles.Name, "recovered"},
	} {
		if dots := events.with(step.column).dots(table.EventAt.Name, step.column, false, style); len(dots.Points) > 0 {
			dots.Name = step.name
			ch.Series = append(ch.Series, dots)
		}
	}
	if ch.Series == nil {
		return nil
	}
	remark := ""
	if n := len(events) - len(events.with(table.RecoveryCycles.Name)); n > 0 {
		remark = "The machine did not get over " + count(n, "event") + "."
	}
	return []plot{captioned("recovery-steps", ch, table.Definition{}, remark)}
}

// phasePlots sets the traffic before, during and after a recovery side by side.
func (s *subject) phasePlots() (plots []plot) {
	phases := s.rows(table.TrafficPhasesTable)
	if !phases.vary(table.TrafficPhase.Name) {
		return nil
	}
	add := func(y, remark string) {
		plots = append(plots, curves{name: stem(y) + "-by-phase", rows: phases, x: table.TrafficPhase.Name, y: y, remark: remark}.plots()...)
	}
	// Under overload, latency only tells how long a phase was.
	if !slices.ContainsFunc(slices.Concat(s.rows(table.SummaryTable), s.rows(table.CampaignTable)), row.overloaded) {
		add(table.Latency.Mean.Name, "It counts only the packets that arrived.")
	}
	if phases.with(table.DeliveredShare.Name).vary(table.DeliveredShare.Name) && len(s.rows(table.CampaignTable)) > 0 {
		add(table.DeliveredShare.Name, "")
	}
	return plots
}
