package study

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/weakness"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode"
)

func inHours(n float64) faults.Span { return faults.Span{Value: n, Unit: faults.Hours} }

// mortalPair can lose only the two processors of node 1, each as a group, with a mean life of 100 hours.
func mortalPair(mission float64, mttr faults.Span) faults.Experiment {
	e := faults.DefaultExperiment()
	c, law := &e.Campaign, faults.Law{MTTF: inHours(100), MTTR: mttr}
	c.Method, c.Model, c.Lifetime.Mission, c.Trials = faults.Structural, faults.ByLifetime, inHours(mission), 20_000
	c.Groups = []faults.Group{{Name: "a", Parts: []string{"proc/1(0)"}, Life: law}, {Name: "b", Parts: []string{"proc/1(1)"}, Life: law}}
	return e
}

func intermittent() faults.Experiment {
	e := faults.DefaultExperiment()
	e.Run.Warmup, e.Run.Cycles, e.Campaign.Model, e.Campaign.Trials = 100, 400, faults.ByLifetime, 70
	e.Campaign.Lifetime.MTTF.All = faults.Span{Value: 10_000, Unit: faults.Cycles}
	e.Campaign.Lifetime.MTTR.All = faults.Span{Value: 50, Unit: faults.Cycles}
	return e
}

func lifetimesOf(t *testing.T, e faults.Experiment) (campaign, times *table.Table, notes string) {
	t.Helper()
	tables := must(Campaign(t.Context(), alone(e), Options{}))
	for i := range tables.Find("notes").Rows {
		notes += tables.Find("notes").Cell(i, "note").String() + "\n"
	}
	return tables[0], tables.Find("lifetime"), notes
}

// holds allows twice the margins of the interval.
func holds(t *testing.T, in *table.Table, row int, column string, want float64) {
	t.Helper()
	v, low, high := in.Cell(row, column).Float(), in.Cell(row, column+table.LowSuffix).Float(), in.Cell(row, column+table.HighSuffix).Float()
	if want < 2*low-v || want > 2*high-v || high-low > 0.25*want {
		t.Errorf("%s in row %d is %v [%v, %v], want %v", column, row, v, low, high, want)
	}
}

func TestLifetimeTablesMatchAParallelPair(t *testing.T) {
	campaign, times, notes := lifetimesOf(t, mortalPair(100, faults.Span{}))
	for i := range times.Rows {
		alive := math.Exp(-float64(i) / 10)
		holds(t, times, i, "reliability", alive*(2-alive))
		holds(t, times, i, "availability", alive*(2-alive))
		holds(t, times, i, "performance_mean", 7+2*alive)
	}
	meanAlive, meanBoth := -math.Expm1(-1), -math.Expm1(-2)/2
	holds(t, campaign, 0, "mttf_hours", 150) // past the mission
	holds(t, campaign, 0, "failure_probability", meanAlive*meanAlive)
	holds(t, campaign, 0, "availability_mean", 2*meanAlive-meanBoth)
	holds(t, campaign, 0, "performance_mean", 7+2*meanAlive)
	holds(t, campaign, 0, "nodes_served_mean", 6+2*meanAlive-meanBoth)
	if len(times.Rows) != 11 || times.Cell(10, "time_hours").Float() != 100 || times.Cell(10, "reliability") != campaign.Cell(0, "survival") || notes != "" {
		t.Errorf("the table ends with %v, beside %v and the notes %q", times.Rows[len(times.Rows)-1], campaign.Rows[0], notes)
	}
}

func TestAMachineThatCannotFailHasNoMTTF(t *testing.T) {
	e := mortalPair(100, inHours(1))
	e.Campaign.Groups, e.Campaign.Precision = e.Campaign.Groups[:1], 0.1
	campaign, _, notes := lifetimesOf(t, e)
	if campaign.Cell(0, "mttf_hours_low") != table.Null() || campaign.Cell(0, "failure_probability_high") != table.Float(0) || !strings.Contains(notes, "has no mttf_hours") {
		t.Errorf("got %v and the notes %q", campaign.Rows[0], notes)
	}
	// A scripted fault on the other processor leaves one in series.
	e.Script, e.Campaign.Precision = []faults.Event{{At: 5, Fail: []string{"proc/1(1)"}}}, 0
	campaign, _, notes = lifetimesOf(t, e)
	if holds(t, campaign, 0, "mttf_hours", 100); !strings.Contains(notes, "down for the whole mission") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestAnMTTFOutOfReachIsNullWithALowerBound(t *testing.T) {
	e := mortalPair(100, inHours(1e-7))
	e.Campaign.Trials = 2
	campaign, _, notes := lifetimesOf(t, e)
	if campaign.Cell(0, "mttf_hours") != table.Null() || campaign.Cell(0, "mttf_hours_high") != table.Null() ||
		campaign.Cell(0, "mttf_hours_low").Float() < 1e7 || !strings.Contains(notes, "only a lower bound") {
		t.Errorf("got %v and the notes %q", campaign.Rows[0], notes)
	}
}

func TestPrecisionAppliesToTheMission(t *testing.T) {
	for _, c := range []struct {
		mission, want float64
		mttr          faults.Span
		estimator     weakness.Estimator
	}{
		{1e-3, math.Pow(math.Expm1(-1e-5), 2), faults.Span{}, weakness.FromFatalSets},
		{30, math.Pow(math.Expm1(-0.3), 2), faults.Span{}, weakness.Sampled},
		{100, 0.019045, inHours(1), weakness.FromFatalSets}, // the chain's 1 - exp(-t/5150) less its start
	} {
		e := mortalPair(c.mission, c.mttr)
		e.Campaign.Precision = 0.05
		campaign, _, notes := lifetimesOf(t, e)
		value, high := campaign.Cell(0, "failure_probability").Float(), campaign.Cell(0, "failure_probability_high").Float()
		if math.Abs(value/c.want-1) > 0.1 || high > 1.05*value || campaign.Cell(0, "estimator").String() != string(c.estimator) || strings.Contains(notes, "not reached") {
			t.Errorf("%+v gives %v and the notes %q", c, campaign.Rows[0], notes)
		}
	}
	e := mortalPair(1, inHours(1))
	e.Campaign.Precision, e.Campaign.MaxTrials, e.Campaign.Groups[0].Life.Shape = 0.05, 100, 0.8
	if campaign, _, notes := lifetimesOf(t, e); must(campaign.Cell(0, "trials").Int()) != 100 || !strings.Contains(notes, "not reached") || !strings.Contains(notes, "shape outside") {
		t.Errorf("got %v and the notes %q", campaign.Rows[0], notes)
	}
}

func TestPrecisionAppliesToAnMTTFFromTrials(t *testing.T) {
	e := mortalPair(100, inHours(50))
	e.Campaign.Precision = 0.015
	campaign, _, notes := lifetimesOf(t, e)
	holds(t, campaign, 0, "mttf_hours", 250) // (3λ + μ) / 2λ²
	if high := campaign.Cell(0, "mttf_hours_high").Float(); high > 1.015*campaign.Cell(0, "mttf_hours").Float() || strings.Contains(notes, "not reached") {
		t.Errorf("got %v and the notes %q", campaign.Rows[0], notes)
	}
}

func TestRareOutagesWithRepair(t *testing.T) {
	const down = 4 / (1e6 + 4) // of one processor
	for crews, unavailability := range []float64{down * down, 2 * down * down} {
		e := mortalPair(87600, inHours(4))
		c := &e.Campaign
		c.Precision, c.Lifetime.Crews = 0.1, crews
		c.Groups[0].Life.MTTF, c.Groups[1].Life.MTTF = inHours(1e6), inHours(1e6)
		tables := must(Campaign(t.Context(), alone(e), Options{}))
		holds(t, tables[0], 0, "unavailability_mean", unavailability)
		holds(t, tables[0], 0, "outages_per_hour", 2e-6*down)
		holds(t, tables[0], 0, "failure_probability", 87600*2e-6*down)
		holds(t, tables[0], 0, "mttf_hours", 1/(2e-6*down))
		holds(t, tables.Find("importance"), 0, "importance", down)
		expect(t, tables.Find("fatal_sets"), "size: 2")
	}
}

func TestRareOutagesAtALeastSpeed(t *testing.T) {
	e := mortalPair(87600, inHours(4))
	c := &e.Campaign
	c.Groups[0].Life.MTTF, c.Groups[1].Life.MTTF = inHours(1e9), inHours(1e9)
	c.Precision, c.MinSpeed, e.Nodes.Replacement = 0.1, 0.75, virtualnode.Fair
	campaign, _, _ := lifetimesOf(t, e)
	holds(t, campaign, 0, "unavailability_mean", 8e-9*(1-4.0/87600)) // either processor leaves only half
}

func TestEmulatedSurvivalMeansNoOutage(t *testing.T) {
	e := intermittent()
	e.Campaign.Precision, e.Campaign.Trials = 0.2, faults.DefaultExperiment().Campaign.Trials
	campaign, times, notes := lifetimesOf(t, e)
	last, trials := len(times.Rows)-1, campaign.Cell(0, "trials").Float()
	if must(times.Cell(last, "time_cycles").Int()) != 500 || times.Cell(last, "reliability") != campaign.Cell(0, "survival") ||
		times.Cell(last, "availability").Float() != campaign.Cell(0, "recovered").Float()/trials ||
		must(campaign.Cell(0, "recovered").Int()) <= must(campaign.Cell(0, "survived").Int()) || trials > 600 || notes != "" {
		t.Errorf("the table ends with %v, beside %v and the notes %q", times.Rows[last], campaign.Rows[0], notes)
	}
	// The same numbers as hours give the same outages, but for the few that begin and end within a cycle.
	e.Campaign.Method, e.Campaign.Precision, e.Campaign.Trials = faults.Structural, 0, int64(trials)
	e.Campaign.Lifetime = faults.Lifetime{Mission: inHours(500)}
	e.Campaign.Lifetime.MTTF.All, e.Campaign.Lifetime.MTTR.All = inHours(10_000), inHours(50)
	structural, _, _ := lifetimesOf(t, e)
	if brief := must(campaign.Cell(0, "survived").Int()) - must(structural.Cell(0, "survived").Int()); brief < 0 || brief > 4 {
		t.Errorf("%d more emulated trials survived than structural ones", brief)
	}
}

func TestLifetimesDoNotDependOnWorkersOrOtherPoints(t *testing.T) {
	sharp := mortalPair(100, inHours(10))
	sharp.Campaign.Precision, sharp.Campaign.Lifetime.MTTF.All, sharp.Campaign.Lifetime.Shape.All = 0.03, inHours(1e4), 2
	points := slices.Concat(byLayout(sharp, virtualnode.Simple, virtualnode.Hybrid), byLayout(intermittent(), virtualnode.Switched))
	var done, total int64
	one := must(Campaign(t.Context(), points, Options{Workers: 1, Progress: func(d, of int64) {
		if d < done || d > of {
			t.Errorf("progress went from %d to %d of %d", done, d, of)
		}
		done, total = d, of
	}}))
	if many := must(Campaign(t.Context(), points, Options{Workers: 5})); !reflect.DeepEqual(one, many) || done != total {
		t.Errorf("five workers give other tables, or progress ended at %d of %d", done, total)
	}
	if second := must(Campaign(t.Context(), points[1:2], Options{}))[0]; second.Cell(0, "mttf_hours") != one[0].Cell(1, "mttf_hours") {
		t.Error("a point's result depends on the other points")
	}
}
