package study

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// setKey does what a user would do with a row of the sensitivity table.
func setKey(t *testing.T, e *faults.Experiment, key string, value float64) {
	for _, p := range e.Costs.Prices() {
		if p.Key == key {
			*p.Value = value
			return
		}
	}
	n, c := &e.Network, &e.Campaign
	delay := map[string]*switchnet.Cycle{
		"network.link_cycles": &n.LinkCycles, "network.switch_cycles": &n.SwitchCycles, "network.vns_cycles": &n.VNSCycles,
		"network.processor_cycles": &n.ProcessorCycles, "network.cycles_per_doubling": &n.CyclesPerDoubling,
	}[key]
	switch path := strings.Split(key, "."); {
	case delay != nil:
		*delay = switchnet.Cycle(value)
	case key == "campaign.per_port":
		c.PerPort = value
	case key == "campaign.probability":
		c.Probability = value
	case key == "campaign.mttf":
		c.Lifetime.MTTF.All = inHours(value)
	case path[1] == "probability":
		c.ProbabilityByKind = map[faults.PartKind]float64{}
		for _, kind := range c.Parts {
			c.ProbabilityByKind[kind] = c.Probability
		}
		c.ProbabilityByKind[faults.PartKind(path[2])] = value
	case path[1] == "mttf":
		c.Lifetime.MTTF.Kinds = map[string]faults.Span{}
		for _, kind := range c.Parts {
			c.Lifetime.MTTF.Kinds[string(kind)] = c.Lifetime.MTTF.All
		}
		c.Lifetime.MTTF.Kinds[path[2]] = inHours(value)
	default:
		t.Fatalf("unknown key %s", key)
	}
}

// checkRanges compares again just inside and outside each end of the rows of some criterion.
// It returns the keys at which a rival was seen to take over.
func checkRanges(t *testing.T, points []Point, criterion, column string) (flipped []string) {
	t.Helper()
	first := must(Compare(t.Context(), points, Options{}))
	ranges := first.Find("sensitivity")
	for row := range ranges.Rows {
		if ranges.Cell(row, "criterion").String() != criterion {
			continue
		}
		key, assumed := ranges.Cell(row, "key").String(), ranges.Cell(row, "assumed").Float()
		design := slices.IndexFunc(points, func(p Point) bool { return p.Labels[0].Value == ranges.Rows[row][0] })
		holdsAt := func(value float64) bool {
			changed := slices.Clone(points)
			for i := range changed {
				setKey(t, &changed[i].Experiment, key, value)
			}
			designs := designsOf(t, changed, column)
			if criterion == table.ParetoCriterion {
				return designs.Cell(design, column) == first[0].Cell(design, column)
			}
			for i := range points {
				if i != design && designs.Cell(i, column).Float() <= designs.Cell(design, column).Float() {
					return false
				}
			}
			return true
		}
		for _, end := range []struct {
			column, rival, near, far string
			outward                  float64
		}{{"lowest", "below", "_high", "_low", -1}, {"highest", "above", "_low", "_high", 1}} {
			inside, outside := ranges.Cell(row, end.column).Float(), math.NaN()
			if ranges.Cell(row, end.rival) != table.Null() {
				inside, outside = ranges.Cell(row, end.column+end.near).Float(), ranges.Cell(row, end.column+end.far).Float()
			}
			switch {
			case criterion == "latency":
				outside += end.outward
			case math.IsNaN(inside): // a price without a limit
				inside = 1e9
			default:
				inside, outside = inside*(1-end.outward*1e-6), outside*(1+end.outward*1e-6)+end.outward*1e-12
			}
			if (inside-assumed)*end.outward > 0 && !holdsAt(inside) {
				t.Errorf("the choice does not hold at %v: %v", inside, ranges.Rows[row])
			}
			if outside >= 0 {
				if flipped = append(flipped, key); holdsAt(outside) {
					t.Errorf("the choice still holds at %v: %v", outside, ranges.Rows[row])
				}
			}
		}
	}
	return flipped
}

// designsOf gives the figures of compare's designs, from a quicker command where one gives the same.
func designsOf(t *testing.T, points []Point, column string) *table.Table {
	switch column {
	case "cost":
		return must(Inspect(t.Context(), points, Options{}))[0]
	case "latency_mean":
		return must(Run(t.Context(), points, Options{}))[0]
	case "failure_probability", "unavailability_mean":
		for i := range points {
			points[i].Experiment.Seed++ // the ranges must hold for other faults than they came from
		}
		return must(Campaign(t.Context(), points, Options{}))[0]
	}
	return must(Compare(t.Context(), points, Options{}))[0]
}

func wantFlips(t *testing.T, flipped []string, keys ...string) {
	t.Helper()
	for _, key := range keys {
		if !slices.Contains(flipped, key) {
			t.Errorf("no rival takes over by %s, only by %v", key, flipped)
		}
	}
}

func TestTheCheapestDesignChangesWhereItsPricesSay(t *testing.T) {
	e := quiet(64, 0)
	e.Topology.Rank = 3
	wantFlips(t, checkRanges(t, byLayout(e, virtualnode.Simple, virtualnode.Switched, virtualnode.Hybrid), "cost", "cost"), "costs.proc_port")
	e.Costs.ProcessorPort = 9
	wantFlips(t, checkRanges(t, byLayout(e, virtualnode.Simple, virtualnode.Switched), "cost", "cost"), "costs.proc_port", "costs.vns", "costs.port")

	e.Topology, e.Sizing.Terminals, e.Nodes.Layout = topology.Spec{}, 26, virtualnode.Direct
	e.Costs = virtualnode.DefaultCosts()
	sized := []Point{
		rival("ring", e, func(e *faults.Experiment) { e.Topology = topology.Spec{Kind: topology.Ring, Size: []int{25}} }),
		rival("clique", e, func(e *faults.Experiment) {
			e.Topology = topology.Spec{Kind: topology.HyperX, Size: []int{4}, Terminals: 7}
		}),
	}
	wantFlips(t, checkRanges(t, sized, "cost", "cost_per_terminal"), "costs.crosspoint")
}

// Without random faults, a design with an inner network differs from one with inner links in little but its cost.
func TestAPriceDecidesWhoIsBeaten(t *testing.T) {
	e := quiet(64, 0)
	points := []Point{
		rival("links", e, func(e *faults.Experiment) { e.Nodes.InnerLinks = true }),
		rival("network", e, func(e *faults.Experiment) { e.Nodes.InnerNetwork = true }),
	}
	points[0].Experiment.Topology.Rank, points[1].Experiment.Topology.Rank = 4, 4
	wantFlips(t, checkRanges(t, points, table.ParetoCriterion, "pareto"), "costs.proc_port", "costs.link")
}

func TestTheFastestDesignChangesWhereItsDelaysSay(t *testing.T) {
	e := quiet(64, 0)
	e.Traffic.Load, e.Run.Warmup, e.Run.Cycles = 0.1, 200, 2000
	checkRanges(t, byLayout(e, virtualnode.Direct, virtualnode.Switched), "latency", "latency_mean")
	e.Topology, e.Nodes.Layout = topology.Spec{Kind: topology.HyperX, Size: []int{16}}, virtualnode.Direct
	points := []Point{rival("clique", e, asIs), rival("grid", e, func(e *faults.Experiment) { e.Topology.Size = []int{4, 4} })}
	wantFlips(t, checkRanges(t, points, "latency", "latency_mean"), "network.cycles_per_doubling")
}

func TestTheSafestDesignChangesWhereItsChancesSay(t *testing.T) {
	layouts := []virtualnode.Layout{virtualnode.Simple, virtualnode.SwitchedAdvanced}
	e := quiet(200_000, 0.02)
	e.Campaign.Precision = 0.03
	wantFlips(t, checkRanges(t, byLayout(e, layouts...), "failure probability", "failure_probability"), "campaign.probability.vns", "campaign.probability.proc")
	// These failures are too rare to sample.
	c := &e.Campaign
	c.Model, c.Lifetime.Mission, c.Lifetime.MTTF.All, c.Lifetime.Shape.All, c.Precision = faults.ByLifetime, inHours(1e4), inHours(1e7), 2, 0.03
	wantFlips(t, checkRanges(t, byLayout(e, layouts...), "failure probability", "failure_probability"), "campaign.mttf.vns")
	c.Lifetime.MTTR.All, c.Lifetime.Shape.All = inHours(10), 0
	wantFlips(t, checkRanges(t, byLayout(e, layouts...), "unavailability", "unavailability_mean"), "campaign.mttf.vns")
}

func TestALeadWithinNoiseHasNoRange(t *testing.T) {
	e := quiet(2000, 0.05)
	e.Nodes.Layout = virtualnode.Direct
	points := []Point{rival("a", e, asIs), rival("b", e, func(e *faults.Experiment) { e.Campaign.PerPort = 1e-6 })}
	expect(t, must(Compare(t.Context(), points, Options{})).Find("sensitivity"), "basis: tied within noise")
}
