package study

import (
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode"
)

func atHalfSpeed(policy virtualnode.Replacement, change func(*faults.Campaign)) faults.Experiment {
	return structuralOf(func(e *faults.Experiment, c *faults.Campaign) {
		e.Nodes, e.Protocols, e.Traffic.Load = DefaultComparison().Nodes, nil, 0
		e.Nodes.Replacement, c.MinSpeed, c.Parts = policy, 0.5, deviceKinds
		change(c)
	})
}

func pairs(c *faults.Campaign) { c.Model, c.Count = faults.Exhaustive, 2 }

func TestEveryEstimatorMeansTheLevel(t *testing.T) {
	// The count is that of virtualnode/testdata/service-level.csv.
	expect(t, campaignRows(t, atHalfSpeed(virtualnode.Fair, pairs)), "failures: 25", "smallest_fatal_set_count: 25", "min_speed: 0.5")
	for _, policy := range []virtualnode.Replacement{virtualnode.Fair, virtualnode.GiveAway, virtualnode.Share} {
		const chance = 1e-6
		rare := func(c *faults.Campaign) { c.Probability, c.Precision, c.MaxTrials = chance, 0.02, 1000 }
		emulated := atHalfSpeed(policy, pairs)
		emulated.Campaign.Method, emulated.Run.Warmup, emulated.Run.Cycles = faults.Emulate, 0, 50
		got := campaignRows(t, atHalfSpeed(policy, pairs), emulated, atHalfSpeed(policy, rare))
		fatal := got.Cell(0, "failures").Float()
		if ratio := got.Cell(2, "failure_probability").Float() / (fatal * chance * chance); got.Cell(1, "failures").Float() != fatal || !(ratio > 0.98 && ratio < 1.02) {
			t.Errorf("%s: %v pairs are fatal, %v if emulated, and the rare estimate is %v times theirs", policy, fatal, got.Cell(1, "failures"), ratio)
		}
	}
}

// At half speed a machine can be down with every node served.
func TestLifetimesMeanTheLevel(t *testing.T) {
	wearing := func(c *faults.Campaign) {
		c.Model, c.Trials = faults.ByLifetime, 20_000
		c.Lifetime.Mission, c.Lifetime.MTTF.All = faults.Span{Value: 1, Unit: faults.Years}, faults.Span{Value: 20, Unit: faults.Years}
	}
	e := atHalfSpeed(virtualnode.Fair, wearing)
	e.Campaign.MinSpeed = 0.7
	once := e
	once.Campaign, _ = e.Campaign.AtMissionEnd()
	tables, want := must(Campaign(t.Context(), []Point{{Experiment: e}}, Options{})), campaignRows(t, once).Cell(0, "survival").Float()
	times := table.LifetimeTable.In(tables)
	for _, column := range []string{"reliability", "availability"} {
		if got := times.Cell(len(times.Rows)-1, column).Float(); got < want-0.02 || got > want+0.02 {
			t.Errorf("%s ends at %v, want about %v", column, got, want)
		}
	}

	// Under the paper's rule, surviving all faults together does not prove that it cannot fail.
	e = atHalfSpeed(virtualnode.GiveAway, wearing)
	e.Campaign.Parts = []faults.PartKind{faults.VNSUnits}
	e.Campaign.Precision, e.Campaign.MaxTrials = 0.1, 500
	expect(t, campaignRows(t, e), "failures: 0", "exact: false", "mttf_hours: -")
	bare := e
	bare.Campaign.MinSpeed, bare.Campaign.Lifetime.MTTR.All = 0, faults.Span{Value: 1, Unit: faults.Days}
	expect(t, table.DesignsTable.In(must(Compare(t.Context(), []Point{{Experiment: bare}}, Options{}))), "half_speed_failure: 0")
}

func TestCompareShowsHalfSpeed(t *testing.T) {
	half := atHalfSpeed(virtualnode.GiveAway, func(c *faults.Campaign) { c.Probability, c.Trials = 0.05, 20_000 })
	bare := half
	bare.Campaign.MinSpeed = 0
	designs := table.DesignsTable.In(must(Compare(t.Context(), []Point{{Experiment: bare}}, Options{})))
	want := campaignRows(t, bare, half)
	expect(t, designs, "failure_probability: "+want.Cell(0, "failure_probability").String(), "half_speed_failure: "+want.Cell(1, "failure_probability").String())
	if want.Cell(0, "failures").Float() >= want.Cell(1, "failures").Float() {
		t.Error("half speed is no harder to keep")
	}
}

// Under the paper's rule, only plain trials measure half speed with repair, and they see no outage here.
func TestHalfSpeedNeverFailsLessThanBareSurvival(t *testing.T) {
	e := atHalfSpeed(virtualnode.GiveAway, func(c *faults.Campaign) {
		c.Model, c.MinSpeed, c.Parts, c.MaxTrials = faults.ByLifetime, 0, []faults.PartKind{faults.Processors}, 256
		c.Lifetime.Mission, c.Lifetime.MTTF.All, c.Lifetime.MTTR.All = inHours(1e4), inHours(1e6), inHours(4)
	})
	designs := table.DesignsTable.In(must(Compare(t.Context(), alone(e), Options{})))
	bare := designs.Cell(0, "failure_probability_low")
	expect(t, designs, "half_speed_failure: -", "half_speed_failure_low: "+bare.String())
	if high := designs.Cell(0, "half_speed_failure_high").Float(); !(bare.Float() > 0 && high > 0.01) {
		t.Errorf("256 trials put failure at half speed between %v and %v", bare, high)
	}
}
