package study

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode"
)

// quiet is a comparison without traffic.
func quiet(trials int64, probability float64) faults.Experiment {
	e := DefaultComparison()
	e.Traffic.Load, e.Campaign.Trials, e.Campaign.Probability = 0, trials, probability
	return e
}

// rival is a case that changes an experiment.
func rival(name string, e faults.Experiment, change func(*faults.Experiment)) Point {
	change(&e)
	return Point{Labels: []Label{{"case", table.Text(name)}}, Experiment: e}
}

func asIs(*faults.Experiment) {}

func covers(t *table.Table, row int, column string, truth float64) bool {
	return t.Cell(row, column+table.LowSuffix).Float() <= truth && truth <= t.Cell(row, column+table.HighSuffix).Float()
}

func TestCompareAgreesWithCampaignOnAnyWorkers(t *testing.T) {
	e := quiet(5003, 0.06)
	e.Campaign.Method, e.Script = faults.Structural, []faults.Event{{Fail: []string{"vns/3(0)~vns/-3(0)"}}} // the first mechanisms lack this link
	points := byLayout(e, virtualnode.Layouts()...)
	one := must(Compare(t.Context(), points, Options{Workers: 1}))
	if !reflect.DeepEqual(one, must(Compare(t.Context(), points, Options{Workers: 5}))) {
		t.Error("the workers change the tables")
	}
	designs, campaign, differences, row := one[0], must(Campaign(t.Context(), points, Options{}))[0], one.Find("differences"), 0
	for i := range points {
		for _, column := range []string{"cost", "failure_probability", "failure_probability_high", "performance_mean", "performance_mean_low"} {
			if got, want := designs.Cell(i, column).Float(), campaign.Cell(i, column).Float(); math.Abs(got-want) > 1e-9 {
				t.Errorf("design %d has %s %v, and %v in a campaign", i, column, got, want)
			}
		}
		for j := i + 1; j < len(points); j, row = j+1, row+1 {
			for _, column := range []string{"cost", "failure_probability", "performance_mean"} {
				if got, want := differences.Cell(row, column).Float(), campaign.Cell(i, column).Float()-campaign.Cell(j, column).Float(); math.Abs(got-want) > 1e-9 {
					t.Errorf("%d minus %d has %s %v, want %v", i, j, column, got, want)
				}
			}
		}
	}
}

// When only processors fail, each step has a closed form at rank 2: five nodes have one processor and two have two.
func TestDifferencesAndMechanismsCoverClosedForms(t *testing.T) {
	for _, c := range []struct {
		p            float64
		seeds, least int
		paired       bool
	}{{0.1, 100, 90, true}, {1e-7, 2, 2, false}} {
		p, q := c.p, 1-c.p
		bare := -math.Expm1(5*math.Log1p(-p) + 2*math.Log1p(-p*p))
		spare := -math.Expm1(5*math.Log1p(-p*p) + 2*math.Log1p(-p*p*p))
		// Node 0's backups cannot be given away. A node with two processors can give away one, to one of its two clients.
		half := q*q*(1-p*p) + 2*p*q*q*q
		unshared := 1 - q*half*half
		covered := map[string]int{}
		for seed := range c.seeds {
			e := quiet(2000, p)
			e.Seed, e.Campaign.Parts, e.Campaign.Precision = uint64(seed), []faults.PartKind{faults.Processors}, 0.3
			tables := must(Compare(t.Context(), []Point{
				rival("bare", e, func(e *faults.Experiment) { e.Nodes.Backups.Auto = false }),
				rival("spare", e, func(e *faults.Experiment) { e.Nodes.Backups.Auto, e.Nodes.Spares = false, 1 }),
				rival("whole", e, asIs),
			}, Options{}))
			differences, steps := tables.Find("differences"), tables.Find("mechanisms")
			for name, holds := range map[string]bool{
				"failure gap":     covers(differences, 0, "failure_probability", bare-spare),
				"performance gap": covers(differences, 0, "performance_mean", -7*q),
				"no backups":      covers(steps, 12, "failure_probability", bare),
				"no sharing":      covers(steps, 13, "failure_probability", unshared),
			} {
				if covered[name] += 0; holds {
					covered[name]++
				}
			}
			width := differences.Cell(0, "failure_probability_high").Float() - differences.Cell(0, "failure_probability_low").Float()
			if must(differences.Cell(0, "paired").Bool()) != c.paired || width > bare/2 || steps.Cell(13, "failure_probability_high").Float() > 1.5*unshared {
				t.Fatalf("p = %v: %v, %v", p, differences.Rows[0], steps.Rows[13])
			}
		}
		for name, count := range covered {
			if count < c.least {
				t.Errorf("p = %v: %s is covered in %d of %d", p, name, count, c.seeds)
			}
		}
	}
}

func TestNoiseNeverBeatsADesign(t *testing.T) {
	e := quiet(20_000, 0.05)
	dear := func(e *faults.Experiment) { e.Costs.Link, e.Network.RetryCycles = 2, 100 } // not a twin of the plain one
	tables := must(Compare(t.Context(), []Point{
		rival("plain", e, asIs),
		rival("dear", e, dear), // the trials cannot show that it fails exactly as often
		rival("dear and frail", e, func(e *faults.Experiment) { dear(e); e.Campaign.Probability = 0.1 }),
		rival("cheap and frail", e, func(e *faults.Experiment) { e.Costs.Link, e.Campaign.Probability = 0, 0.2 }),
	}, Options{}))
	for i, want := range [][3]string{
		{"true", "", ""},
		{"true", "", "plain (within noise: failure probability)"},
		{"false", "plain, dear", ""},
		{"true", "", ""},
	} {
		cell := func(column string) string { return tables[0].Cell(i, column).String() }
		if got := [3]string{cell("pareto"), cell("beaten_by"), cell("perhaps_beaten_by")}; got != want {
			t.Errorf("design %d has %q, want %q", i, got, want)
		}
	}
	if got := tables.Find("choice").Cell(3, "best_in").String(); got != "cost" {
		t.Errorf("the cheapest is best in %q", got)
	}
	for i, want := range []int64{1, 1, 3, 4} {
		if got := must(tables.Find("ranking").Cell(i, "place_equal").Int()); got != want {
			t.Errorf("row %d has place %d, want %d", i, got, want)
		}
	}
}

func TestWithoutRandomFaultsThereIsNoNoise(t *testing.T) {
	designs := must(Compare(t.Context(), byLayout(quiet(64, 0), virtualnode.Direct, virtualnode.Hybrid), Options{}))[0]
	if got := designs.Cell(1, "beaten_by").String(); got != "direct" {
		t.Errorf("hybrid is beaten by %q", got)
	}
}

func TestTheRankingSetsTheRateOfTheVNSAlone(t *testing.T) {
	at := func(vns float64) table.Set {
		e := quiet(20_000, 0)
		e.Campaign.ProbabilityByKind = map[faults.PartKind]float64{faults.Switches: 0.05, faults.Processors: 0.1, faults.VNSUnits: vns}
		return must(Compare(t.Context(), byLayout(e, virtualnode.Switched), Options{}))
	}
	ranking := at(0.3).Find("ranking")
	for column, vns := range map[string]float64{"failure_probability_equal": 0.05, "failure_probability_tenth": 0.005} {
		if got, want := ranking.Cell(0, column), at(vns)[0].Cell(0, "failure_probability"); got != want {
			t.Errorf("%s is %v, want %v", column, got, want)
		}
	}
}

func TestOtherLabelsStartAComparisonOfTheirOwn(t *testing.T) {
	var points []Point
	for _, p := range []float64{0.1, 0.2} {
		for _, point := range byLayout(quiet(2000, p), virtualnode.Simple, virtualnode.Hybrid) {
			point.Labels = append(point.Labels, Label{"campaign.probability", table.Float(p)})
			points = append(points, point)
		}
	}
	if rows := must(Compare(t.Context(), points, Options{})).Find("differences").Rows; len(rows) != 2 {
		t.Errorf("got %v", rows)
	}
}

func TestCompareRefusesWhatItCannotPair(t *testing.T) {
	e := quiet(64, 0.1)
	many := make([]Point, MaxRivals+1)
	for i := range many {
		many[i] = rival("same", e, asIs)
	}
	for want, points := range map[string][]Point{
		"no faults in common": {rival("all", e, func(e *faults.Experiment) { e.Campaign.Model, e.Campaign.Count = faults.Exhaustive, 1 })},
		"more than 64":        many,
	} {
		if _, err := Compare(t.Context(), points, Options{}); !errors.As(err, new(*PointError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCompareTakesLifetimes(t *testing.T) {
	years := func(n string) faults.Span {
		s, err := faults.ParseSpan(n + "y")
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	e := quiet(100_000, 0)
	c := &e.Campaign
	c.Model, c.Lifetime.Mission, c.Lifetime.Shape.All = faults.ByLifetime, years("2"), 2
	c.Lifetime.MTTF.Kinds = map[string]faults.Span{"proc": years("10")}
	c.Groups = []faults.Group{{Name: "board", Parts: []string{"node/1"}, Life: faults.Law{MTTF: years("20")}}}
	p := -math.Expm1(-math.Pow(0.2*math.Gamma(1.5), 2))
	want := 1 - math.Pow(1-p, 5)*(1-p*p)*(1-p*p)*math.Exp(-0.1)
	if got := must(Compare(t.Context(), byLayout(e, virtualnode.Direct), Options{}))[0]; math.Abs(got.Cell(0, "failure_probability").Float()-want) > 0.005 {
		t.Errorf("got %v, want %v", got.Cell(0, "failure_probability"), want)
	}
	// With repair, outages begin as often however long they last, so only the unavailability tells these apart.
	c.Lifetime.MTTF.Kinds, c.Lifetime.Crews, c.Groups[0].Life = nil, 1, faults.Law{MTTF: inHours(1e9), MTTR: inHours(4)}
	tables := must(Compare(t.Context(), []Point{rival("quick", e, asIs), rival("slow", e, func(e *faults.Experiment) {
		e.Campaign.Groups = slices.Clone(c.Groups)
		e.Campaign.Groups[0].Life.MTTR = inHours(8)
	})}, Options{}))
	for row, mttr := range []float64{4, 8} {
		holds(t, tables[0], row, "unavailability_mean", mttr/1e9*(1-mttr/17520))
		holds(t, tables[0], row, "failure_probability", 17520/1e9)
		holds(t, tables[0], row, "mttf_hours", 1e9)
	}
	expect(t, tables.Find("choice"), "best_in: unavailability -")
}

func TestALeadOfUnderOnePercentIsATie(t *testing.T) {
	tables := must(Compare(t.Context(), byLayout(quiet(200_000, 0.01), virtualnode.Simple, virtualnode.SwitchedAdvanced), Options{}))
	if low := tables.Find("differences").Cell(0, "performance_mean_low").Float(); !(low > 0 && low < 0.01) {
		t.Fatalf("simple should be surely and slightly ahead, and is by at least %vP", low)
	}
	if best := tables.Find("choice").Cell(0, "best_in").String(); strings.Contains(best, "performance") {
		t.Errorf("simple is best in %s", best)
	}
	for dearer, front := range map[float64]string{1.009: "pareto: true true", 1.011: "pareto: true false"} {
		points := []Point{rival("a", quiet(64, 0), asIs), rival("b", quiet(64, 0), func(e *faults.Experiment) {
			for _, p := range e.Costs.Prices() {
				*p.Value *= dearer
			}
		})}
		expect(t, must(Compare(t.Context(), points, Options{}))[0], front)
	}
}

func TestADearerTwinIsBeaten(t *testing.T) {
	e := quiet(1000, 0.05)
	points := []Point{rival("plain", e, asIs), rival("dear", e, func(e *faults.Experiment) { e.Costs.Link++ })}
	expect(t, must(Compare(t.Context(), points, Options{}))[0], "pareto: true false")
}
