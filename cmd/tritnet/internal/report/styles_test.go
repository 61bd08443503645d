package report

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/report/chart"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

func stylesByName(ch *chart.Chart) string {
	return strings.Join(lists.Map(ch.Series, func(s chart.Series) string { return s.Name + amount(float64(s.Style)) }), " ")
}

func TestACaseKeepsItsStyleHoweverATableIsSorted(t *testing.T) {
	trials := table.Trials.Of(9)
	campaign := byCase(table.CampaignTable, "a b c d", trials, trials, trials, trials)
	step := table.Join(table.FinishedByCycle.Of(100), table.FinishedByShare.Of(about(0.5)))
	p, _ := plotted(t, "completion", campaign, byCase(table.CompletionTable, "d b", step, step))
	if got := stylesByName(p.chart); got != "b1 d3" || !strings.Contains(p.caption, "95%") {
		t.Error(got, p.caption)
	}
	p, _ = plotted(t, "completion", campaign, byCase(table.CompletionTable, "d c b a", step, step, step, step))
	if !math.IsNaN(p.chart.Series[0].Points[0].Low) || !strings.Contains(p.caption, "would hide each other") {
		t.Error("four bands are drawn:", p.caption)
	}
	p, _ = plotted(t, "completion-cycles-p90", campaign, byCase(table.JobsTable, "c a", table.CompletionP90.Of(about(1)), table.CompletionP90.Of(about(2))))
	if !slices.Equal(p.chart.RowStyles, []int{2, 0}) {
		t.Error(p.chart.RowStyles)
	}
}

func TestMoreCasesThanStylesStillDifferWithinAPlot(t *testing.T) {
	rs := rowsOf(byCase(table.CampaignTable, "a i j", nil, nil, nil), nil)
	rs[0].places = placesOf(rs, strings.Fields("a b c d e f g h i j"))
	if got := stylesOf(rs.split("case"), "case"); !slices.Equal(got, []int{0, 2, 1}) {
		t.Error(got)
	}
}

func TestRunsShareTheirPlotsOverTime(t *testing.T) {
	summary, timeline, recovery := table.SummaryTable.New(), table.TimelineTable.New(), table.RecoveryTable.New()
	for p, pattern := range []string{"uniform", "worst"} {
		for i, name := range strings.Fields("a b c d e f g h") {
			point := table.Fields{label("case", table.Text(name)), label("traffic.pattern", table.Text(pattern))}
			summary.Add(table.Join(point, table.Outcome.Of("ok"))...)
			recovery.Add(table.Join(point, table.EventAt.Of(int64(100+p*(i/7))), table.FailedParts.Of("proc/0"))...)
			for w := range int64(2) {
				timeline.Add(table.Join(point, table.WindowStart.Of(100*w), table.WindowCycles.Of(100),
					table.WindowOffered.Of(1), table.WindowAccepted.Of(0.5), table.WindowLatency.Of(float64(10+i+20*p)))...)
			}
		}
	}
	all := find(render.Result{Tables: table.Set{summary, timeline, recovery}}).plots
	for _, name := range []string{"latency-over-time", "throughput-over-time"} {
		plots := lists.Filter(all, func(p plot) bool { return p.name == name })
		if len(plots) != 2 {
			t.Fatalf("%d plots are %s", len(plots), name)
		}
		for i, p := range plots {
			if got := stylesByName(p.chart); got != "a0 b1 c2 d3 e4 f5 g6 h7" || len(p.chart.Events) != 1+i || strings.Contains(p.caption, "differ in their events") != (i == 1) {
				t.Error(got, p.chart.Events, p.caption)
			}
		}
		if !strings.HasSuffix(plots[1].chart.Title, "(Traffic pattern: worst)") {
			t.Error(plots[1].chart.Title)
		}
		if name == "latency-over-time" {
			wantPoints(t, lists.Map(plots[1].chart.Series[7].Points, func(p chart.Point) float64 { return p.Y }), 37, 37)
			if !slices.Contains(plots[0].chart.Y.Include, 37) {
				t.Error("the panels have different scales")
			}
		}
	}
}
