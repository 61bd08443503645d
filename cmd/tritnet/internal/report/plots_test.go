package report

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/report/chart"
	"github.com/tritnet/tritnet/faults/table"
)

// byCase makes a table whose rows begin with the name of a case.
func byCase(schema *table.Schema, cases string, rows ...table.Fields) *table.Table {
	t := &table.Table{Name: schema.Name}
	for i, name := range strings.Fields(cases) {
		t.Add(append(table.Fields{label("case", table.Text(name))}, rows[i]...)...)
	}
	return t
}

// plotted returns a plot of some tables, and the coordinates of its points in turn.
func plotted(t *testing.T, name string, tables ...*table.Table) (_ plot, at []float64) {
	t.Helper()
	plots := find(render.Result{Tables: tables}).plots
	i := slices.IndexFunc(plots, func(p plot) bool { return p.name == name })
	if i < 0 {
		t.Fatalf("no plot %s among %v", name, plots)
	}
	plots[i].chart.Draw()
	for _, s := range plots[i].chart.Series {
		for _, p := range s.Points {
			if !math.IsNaN(p.Y) {
				at = append(at, p.X, p.Y)
			}
		}
	}
	return plots[i], at
}

func wantPoints(t *testing.T, got []float64, want ...float64) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("the points are at %v, want %v", got, want)
	}
}

func about(value float64) table.Estimate {
	return table.Estimate{Value: value, Low: value / 2, High: 2 * value}
}

func TestRareOutagesAreToldApartOnALogarithmicAxis(t *testing.T) {
	row := func(cost, rare float64) table.Fields {
		return table.Join(table.Cost.Of(cost), table.Pareto.Of(true), table.Trials.Of(9), table.FailureProbability.Of(about(rare)),
			table.UnavailabilityMean.Of(about(rare)), table.HalfSpeedFailure.Of(about(rare)), table.OutagesPerHour.Of(about(rare)))
	}
	for _, name := range []string{"cost-unavailability", "cost-half-speed"} {
		p, at := plotted(t, name, byCase(table.DesignsTable, "a b", row(300, 1e-4), row(400, 1e-8)))
		if wantPoints(t, at, 300, 1e-4, 400, 1e-8); !p.chart.Y.Log {
			t.Errorf("%s is linear", name)
		}
	}
	p, at := plotted(t, "outages-per-hour", byCase(table.CampaignTable, "a b", row(300, 1e-4), row(400, 1e-8)))
	if wantPoints(t, at, 1e-4, 0, 1e-8, 1); !p.chart.X.Log {
		t.Error("the outage rate is linear")
	}
}

func TestAPercentileThatJobsMayNeverReachIsNotDrawnAsExact(t *testing.T) {
	open, never := table.Estimate{Value: 500, Low: 300, High: math.NaN()}, table.CompletionP90.Null()
	jobs := byCase(table.JobsTable, "a b c", table.CompletionP90.Of(open), never, table.CompletionP90.Of(about(200)))
	trials := table.Trials.Of(9)
	p, at := plotted(t, "completion-cycles-p90", byCase(table.CampaignTable, "a b c", trials, trials, trials), jobs)
	wantPoints(t, at, 500, 0, 200, 2)
	if !strings.Contains(p.caption, "has no bound") || !strings.Contains(p.caption, "never finish") {
		t.Error(p.caption)
	}
	if said := rowsOf(jobs, nil)[0].say(table.CompletionP90.Name); !strings.HasSuffix(said, " [300 or more]") {
		t.Error(said)
	}
}

func TestASearchForSaturationPlotsItsBounds(t *testing.T) {
	row := func(bound float64) table.Fields {
		return table.Join(table.Outcome.Of("ok"), table.SaturationLoad.Of(about(0.2)), table.ThroughputBound.Of(bound))
	}
	_, at := plotted(t, "throughput-bound", byCase(table.SummaryTable, "a b", row(0.5), row(0.9)))
	wantPoints(t, at, 0.5, 0, 0.9, 1)
}

func TestARewiredDesignIsSetAgainstTheStandardDistance(t *testing.T) {
	design := func(schema *table.Schema, name string, cost, distance float64) *table.Table {
		return byCase(schema, "a", table.Join(table.DesignName.Of(name), table.Cost.Of(cost), table.MeanDistance.Of(distance)))
	}
	_, at := plotted(t, "front-distance", design(table.FoundTable, "design-1", 390, 2.4), design(table.StandardTable, "hybrid", 400, 2.8))
	wantPoints(t, at, 390, 2.4, 400, 2.8)
}

func TestFlowsArePlottedByLatencyOrElseByWhatGetsThrough(t *testing.T) {
	flow := func(accepted, latency float64) table.Fields {
		return table.Join(table.FlowOffered.Of(4), table.FlowAccepted.Of(accepted), table.FlowLatency.Of(latency))
	}
	summary := byCase(table.SummaryTable, "calm full", table.Outcome.Of("ok"), table.Outcome.Of("saturated"))
	flows := byCase(table.FlowsTable, "calm calm calm calm full full", flow(4, 30), flow(0, math.NaN()), flow(4, 10), flow(4, 20), flow(3, 900), flow(1, 800))
	p, at := plotted(t, "flows-latency", summary, flows)
	if wantPoints(t, at, 10, 0, 10, 0.25, 20, 0.5, 30, 0.75); p.chart.Y.Log || p.chart.Series[0].Shape != chart.Stairs {
		t.Errorf("%+v", p.chart)
	}
	_, at = plotted(t, "flows-accepted", summary, flows)
	wantPoints(t, at, 0.25, 0, 0.25, 0.5, 0.75, 1)
}

func TestEachTrialCountsInTheDistributionOfSamples(t *testing.T) {
	samples := byCase(table.SamplesTable, "a a", table.SampleLossless.Of(0.8), table.SampleLossless.Of(0))
	_, at := plotted(t, "samples-lossless-throughput", byCase(table.CampaignTable, "a", table.Trials.Of(2)), samples)
	wantPoints(t, at, 0, 0, 0, 0.5, 0.8, 1)
}
