package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/report/chart"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/scene"
	"github.com/tritnet/tritnet/faults/table"
)

func TestAPartialPlotKeepsEverySeriesInItsPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const counts = 3
		campaign, planned := &table.Table{}, &table.Table{Name: table.PlannedTable.Name, Extra: true}
		done := rapid.SliceOfN(rapid.SliceOfN(rapid.Bool(), counts, counts), 2, 4).Draw(t, "done")
		for i, series := range done {
			for j, complete := range series {
				labels := []table.Field{label("case", table.Text(fmt.Sprint("d", i))), label("campaign.count", table.Int(j))}
				if planned.Add(append(labels, table.Keep("complete", table.Bool(complete)))...); complete {
					addCampaign(campaign, float64(100+i), estimate{0.3, 0.2, 0.4}, labels...)
				}
			}
		}
		if len(campaign.Rows) < 2 {
			return
		}
		found := find(result(campaign, planned))
		absent := len(planned.Rows) - len(campaign.Rows)
		if strings.Contains(found.answer[0], fmt.Sprint("leaves out ", absent)) != (absent > 0) {
			t.Fatalf("%d points are missing, and the answer begins: %s", absent, found.answer[0])
		}
		ch := found.plots[0].chart
		if len(ch.Series) != len(done) {
			t.Fatalf("got %d series", len(ch.Series))
		}
		for i, s := range ch.Series {
			name := fmt.Sprint("d", i)
			if !slices.Contains(done[i], true) {
				name += " (not computed)"
			}
			if s.Name != name || s.Style != i || !slices.EqualFunc(s.Points, done[i], func(p chart.Point, complete bool) bool { return math.IsNaN(p.Y) != complete }) {
				t.Fatalf("series %d is %+v", i, s)
			}
		}
		for _, p := range found.plots {
			if strings.Contains(string(p.chart.Draw().SVG()), "NaN") {
				t.Fatalf("%s draws a missing point", p.name)
			}
		}
	})
}

func TestAPartialResultMarksEachRunsOwnCorruptions(t *testing.T) {
	summary, planned := &table.Table{Name: "summary"}, &table.Table{}
	for seed := range 2 {
		planned.Add(label("seed", table.Int(seed)), table.Keep("complete", table.Bool(seed == 1)))
	}
	summary.Add(label("seed", table.Int(1)))
	recording := &scene.Scene{Point: 1, Events: []scene.Event{{Cycle: 7, Kind: string(faults.Corruption)}}}
	s := &subject{Result: result(summary), scenes: []*scene.Scene{recording}, read: map[string]rows{}, planned: rowsOf(planned, nil)}
	if events, _ := s.events(s.rows(table.SummaryTable)[0], []string{"seed"}); len(events) != 1 {
		t.Errorf("got %v", events)
	}
}
