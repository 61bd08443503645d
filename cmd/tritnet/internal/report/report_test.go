package report

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/table"
)

func label(name string, c table.Cell) table.Field {
	f := table.Show(name, c)
	f.Label = true
	return f
}

func sampled(name string, value, low, high float64) []table.Field {
	return []table.Field{table.Show(name, table.Float(value)), table.Keep(name+"_low", table.Float(low)), table.Keep(name+"_high", table.Float(high))}
}

// addCampaign adds a point with a failure probability and its bounds.
func addCampaign(t *table.Table, cost float64, failure estimate, labels ...table.Field) {
	t.Name = "campaign"
	row := slices.Concat(labels, []table.Field{table.Show("cost", table.Float(cost)), table.Show("trials", table.Int(1000))})
	row = append(row, sampled("survival", 1-failure.value, 1-failure.high, 1-failure.low)...)
	t.Add(append(row, sampled("failure_probability", failure.value, failure.low, failure.high)...)...)
}

func result(tables ...*table.Table) render.Result { return render.Result{Version: "1", Tables: tables} }

func ExampleFiles() {
	t := &table.Table{}
	addCampaign(t, 375, estimate{0.002, 0.001, 0.003}, label("case", table.Text("lean")))
	addCampaign(t, 448, estimate{0, 0, 0.0004}, label("case", table.Text("sturdy")))
	files, _ := Files(result(t))
	for _, f := range files {
		fmt.Println(f.Name)
	}
	// Output:
	// report.html
	// plots/failure-probability.svg
	// plots/failure-probability.pdf
	// plots/cost-dependability.svg
	// plots/cost-dependability.pdf
}

func TestAWinnerIsNamedOnlyIfItsIntervalIsClear(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		campaign := &table.Table{}
		var designs []estimate
		for i := range rapid.IntRange(2, 5).Draw(t, "designs") {
			value, margin := float64(rapid.IntRange(3, 20).Draw(t, "value"))/100, float64(rapid.IntRange(0, 3).Draw(t, "margin"))/100
			if margin == 0.03 {
				margin = math.NaN()
			}
			designs = append(designs, estimate{value, value - margin, value + margin})
			addCampaign(campaign, 1, designs[i], label("case", table.Text(fmt.Sprint("d", i))))
		}
		answer := strings.Join(find(result(campaign)).answer, " ")
		for i, d := range designs {
			wins := true
			for j, rival := range designs {
				wins = wins && (i == j || d.high < rival.low)
			}
			if strings.Contains(answer, fmt.Sprint("lowest failure probability is that of “d", i)) != wins {
				t.Fatalf("d%d wins: %v, but the answer is: %s", i, wins, answer)
			}
		}
	})
}

func TestDesignsAreComparedOnlyUnderTheSameConditions(t *testing.T) {
	campaign := &table.Table{}
	for i, failure := range []estimate{{0.1, 0.09, 0.11}, {0.2, 0.19, 0.21}, {0.5, 0.4, 0.6}, {0.6, 0.5, 0.7}} {
		addCampaign(campaign, 1, failure, label("case", table.Text("ab"[i%2:][:1])), label("campaign.count", table.Int(i/2)))
	}
	const want = "Of the 2 settings of campaign.count, the lowest failure probability is clearly that of “a” (at count 0); in 1, no single case is shown to lead."
	if got := find(result(campaign)).answer[1]; got != want {
		t.Errorf("got %s", got)
	}
}

func TestTheSentenceAboutAMachineCountsItsInnerNetworks(t *testing.T) {
	for inner, want := range map[int64]string{0: "7 VNS units and 60 links", 2: "7 VNS units, 2 inner networks and 60 links"} {
		machine := &table.Table{Name: table.MachineTable.Name}
		machine.Add(table.Join(table.Switches.Of(9), table.Processors.Of(9), table.Nodes.Of(7), table.VNSUnits.Of(7), table.InnerNetworks.Of(inner), table.Links.Of(60), table.Cost.Of(1))...)
		if got := strings.Join(find(result(machine)).answer, " "); !strings.Contains(got, want) {
			t.Errorf("got %s", got)
		}
	}
}

func TestFiguresInSentences(t *testing.T) {
	for want, e := range map[string]estimate{
		"7.60×10⁻¹¹ [7.59×10⁻¹¹, 7.90×10⁻¹¹]": {7.6e-11, 7.593e-11, 7.9e-11},
		"0.9999998 [0.999999, 1]":             {0.9999998, 0.999999, 1},
		"11.70 [11.67, 11.74]":                {11.7, 11.67, 11.74},
		"146,726":                             {146725.5451, math.NaN(), math.NaN()},
	} {
		tab := &table.Table{}
		tab.Add(sampled("x", e.value, e.low, e.high)...)
		if got := rowsOf(tab, nil)[0].say("x"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestNoFailureIsDrawnAsABoundAndAnExactZeroAsZero(t *testing.T) {
	campaign := &table.Table{}
	for i, failure := range []estimate{{0, 0, 0}, {0, 0, 0.003}, {0.01, 0.005, 0.02}} {
		addCampaign(campaign, 1, failure, label("campaign.count", table.Int(i)))
	}
	p := find(result(campaign)).plots[0]
	points := p.chart.Series[0].Points
	if !p.chart.Y.Log || points[0].Y != 0 || points[0].Bound || points[1].Y != 0.003 || !points[1].Bound || points[2].Bound ||
		!strings.Contains(p.caption, "upper bound") || !strings.Contains(p.caption, "Exact zeros") {
		t.Errorf("%+v\n%s", p.chart, p.caption)
	}
}

func TestKeysBecomeAxisSeriesAndPanelsAndCutsAreSaid(t *testing.T) {
	campaign := &table.Table{}
	for i := range 1000 {
		design, count, seed := i/100, i/10%10, i%10
		failure := float64(i+1) / 1e5
		addCampaign(campaign, 1, estimate{failure, failure, failure},
			label("case", table.Text(fmt.Sprint(design))), label("campaign.count", table.Int(count)), label("seed", table.Int(seed)))
	}
	plots := find(result(campaign)).plots
	last := plots[len(plots)-1]
	series := last.chart.Series[len(last.chart.Series)-1]
	if len(plots) != mostPanels || last.chart.Heading != "Seed: 9" || series.Name != "9" || series.Points[3].X != 3 || series.Points[3].Y != 940/1e5 {
		t.Errorf("%d plots, ending with %+v", len(plots), last.chart)
	}
	for _, want := range []string{"5 of the 10 values of case", "4 of the 10 settings of seed"} {
		if !strings.Contains(last.caption, want) {
			t.Errorf("no %q in %s", want, last.caption)
		}
	}
}

func TestAFrontHoldsOnlyTheDesignsThatImproveOnCheaperOnes(t *testing.T) {
	found, standard := &table.Table{}, &table.Table{}
	for i, failure := range []float64{1e-6, 1e-3, 1e-4} {
		addCampaign(found, float64(500-50*i), estimate{failure, failure / 2, failure * 2}, table.Show("design", table.Text("found")))
	}
	addCampaign(standard, 448, estimate{1e-3, 9e-4, 2e-3}, table.Show("design", table.Text("hybrid")))
	addCampaign(standard, 420, estimate{3e-4, 1e-4, 4e-4}, table.Show("design", table.Text("simple")))
	found.Name, standard.Name = "designs", "standard"
	f := find(result(found, standard))
	s, answer := f.plots[0].chart.Series, strings.Join(f.answer, " ")
	if len(s[0].Points) != 2 || s[1].Points[0].X != 450 || s[2].Points[0].Label != "hybrid" ||
		!strings.Contains(answer, "no more than hybrid, and are clearly better") || !strings.Contains(answer, "None is shown to improve on simple") {
		t.Errorf("%+v\n%s", s, answer)
	}
	other := result(found, standard)
	other.Config = []byte(`{"optimize": {"objective": "performance"}}`)
	if s := find(other).plots[0].chart.Series[0]; s.Name != "designs found" || len(s.Points) != 3 {
		t.Errorf("a figure that was not sought has %+v", s)
	}
}

func TestEventsAreMarkedAllOrNone(t *testing.T) {
	for events, want := range map[int]int{mostEvents: mostEvents, mostEvents + 1: 0} {
		recovery := &table.Table{Name: "recovery"}
		for at := range events {
			recovery.Add(table.Show("at", table.Int(at)), table.Show("fail", table.Text("proc/0")))
		}
		s := &subject{Result: result(recovery), read: map[string]rows{}}
		if marked, omitted := s.events(s.rows(table.RecoveryTable)[0], nil); len(marked) != want || (omitted == "") != (want > 0) {
			t.Errorf("%d of %d events are marked: %q", len(marked), events, omitted)
		}
	}
}

func TestAnySweepGivesSoundPictures(t *testing.T) {
	number := rapid.SampledFrom([]float64{0, 1, 2, 0.5, 0.5000000001, 1 - 1e-16, 1e-300, 1e-9, 9e18, -3})
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.OneOf(rapid.Map(number, table.Float), rapid.Map(number, table.Float), rapid.Map(rapid.String(), table.Text), rapid.Just(table.Null()))
		share := rapid.SampledFrom([]float64{0, 0, 1, 1e-300, 1e-9, 0.3, 0.3000000001, math.NaN()})
		keys := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"case", "campaign.probability", "nodes.spares", "seed"}), 0, 3, rapid.ID).Draw(t, "keys")
		kinds := []*rapid.Generator[table.Cell]{rapid.Map(number, table.Float), cell}
		campaign := &table.Table{}
		kind := rapid.SliceOfN(rapid.IntRange(0, 1), 3, 3).Draw(t, "kinds")
		for range rapid.IntRange(1, 6).Draw(t, "points") {
			var labels []table.Field
			for i, key := range keys {
				labels = append(labels, label(key, kinds[kind[i]].Draw(t, key)))
			}
			p := share.Draw(t, "failure")
			addCampaign(campaign, math.Abs(number.Draw(t, "cost")), estimate{p, p * share.Draw(t, "low"), p + (1-p)*share.Draw(t, "high")}, labels...)
		}
		for _, p := range find(result(campaign)).plots {
			svg := p.chart.Draw().SVG()
			var parsed struct {
				Paths []struct {
					D string `xml:"d,attr"`
				} `xml:"path"`
			}
			if err := xml.Unmarshal(svg, &parsed); err != nil || len(svg) > 50_000 || strings.ContainsAny(fmt.Sprint(parsed), "NI") { // NaN, Inf
				t.Fatalf("%s: %v\n%s", p.name, err, svg)
			}
		}
	})
}

func TestAHugeResultStaysBoundedAndSaysWhatWasCut(t *testing.T) {
	r := result(&table.Table{})
	for i := range 20_000 {
		addCampaign(r.Tables[0], 1, estimate{float64(i%97) / 100, 0, 1}, label("campaign.probability", table.Float(float64(i)/20_000)))
	}
	for _, name := range []string{"a", "b", "c", "last"} {
		wordy := &table.Table{Name: name}
		for range 1500 {
			wordy.Add(table.Show("text", table.Text(strings.Repeat("<", 3000))))
		}
		r.Tables = append(r.Tables, wordy)
	}
	files, err := Files(r)
	if err != nil {
		t.Fatal(err)
	}
	page := files[0].Data
	if len(page) > 10e6 || !bytes.Contains(page, []byte("first 2,000 of 20,000 rows")) || !bytes.Contains(page, []byte("last.csv holds them all")) {
		t.Errorf("the page has %d bytes, or does not say what it lacks", len(page))
	}
	if again, _ := Files(r); !reflect.DeepEqual(files, again) {
		t.Error("the same tables gave other bytes")
	}
}

func TestUnitsComeFromTheTableAndTheColumn(t *testing.T) {
	for _, c := range []struct{ table, column, want string }{
		{"campaign", "mttf_hours", "Mean time to failure (hours)"},
		{"campaign", "failures", "Failures (trials)"},
		{"importance", "failures", "Failures (count)"},
		{"phase-sync", "stabilization_cycles_mean", "Mean stabilization time (cycles)"},
		{"tuplespace", "availability", "Availability (share)"},
		{"unknown", "cost", "Cost"},
	} {
		stored := &table.Table{Name: c.table}
		stored.Add(table.Keep(c.column, table.Int(1)))
		if got := rowsOf(stored, configs.Builtin().Protocols).axisLabel(c.column); got != c.want {
			t.Errorf("%s.%s: %q, want %q", c.table, c.column, got, c.want)
		}
	}
}
