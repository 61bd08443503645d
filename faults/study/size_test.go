package study

import (
	"math"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// mortalProcessors has processors of several sizes. Only they fail, and no node has a backup.
func mortalProcessors() faults.Experiment {
	e := quiet(100_000, 0.01)
	e.Nodes.Layout, e.Nodes.Backups.Auto = virtualnode.Simple, false
	e.Campaign.Parts, e.Campaign.PerPort = []faults.PartKind{faults.Processors}, 0.5
	return e
}

// lostNode is the chance that some node of mortalProcessors has lost all its processors, from the factor of each.
func lostNode(e faults.Experiment, down func(factor float64) float64) float64 {
	m, logSurvival := must(faults.NewPlan(e)).Machine, 0.0
	for _, n := range m.Nodes() {
		all := 1.0
		for _, d := range n.Processors {
			all *= down(1 + e.Campaign.PerPort*float64(len(m.Hardware().Ports(d))))
		}
		logSurvival += math.Log1p(-all)
	}
	return -math.Expm1(logSurvival)
}

func TestPortsRaiseAChanceOfFailure(t *testing.T) {
	for _, p := range []float64{0.02, 1e-9} {
		e := mortalProcessors()
		e.Campaign.Probability, e.Campaign.Precision = p, 0.03
		want := lostNode(e, func(factor float64) float64 { return p * factor })
		tables := must(Campaign(t.Context(), alone(e), Options{}))
		holds(t, tables[0], 0, "failure_probability", want)
		holds(t, must(Compare(t.Context(), alone(e), Options{}))[0], 0, "failure_probability", want)
		if got := tables.Find("importance").Cell(0, "probability").Float(); got < 1.5*p {
			t.Errorf("the most important part has the chance %v", got)
		}
	}
}

func TestPortsRaiseARateOfFailure(t *testing.T) {
	e := mortalProcessors()
	c := &e.Campaign
	c.Model, c.Lifetime.Mission, c.Lifetime.MTTF.All, c.Lifetime.Shape.All = faults.ByLifetime, inHours(20), inHours(100), 2
	hazard := math.Pow(0.2*math.Gamma(1.5), 2)
	want := lostNode(e, func(factor float64) float64 { return -math.Expm1(-factor * hazard) })
	holds(t, must(Campaign(t.Context(), alone(e), Options{}))[0], 0, "failure_probability", want)
	holds(t, must(Compare(t.Context(), alone(e), Options{}))[0], 0, "failure_probability", want)

	for _, mttf := range []float64{1000, 1e11} { // sampled, and rare
		c.Lifetime.Mission, c.Lifetime.MTTF.All, c.Lifetime.MTTR.All, c.Lifetime.Shape.All, c.Precision = inHours(10_000), inHours(mttf), inHours(4), 0, 0.05
		want = lostNode(e, func(factor float64) float64 { return 4 / (4 + mttf/factor) })
		holds(t, must(Campaign(t.Context(), alone(e), Options{}))[0], 0, "unavailability_mean", want)
		p := must(faults.NewPlan(e))
		if got := lostNode(e, func(factor float64) float64 {
			return p.Untimed().Campaign.Chance(virtualnode.ProcessorClass, int(2*(factor-1)))
		}); math.Abs(got/want-1) > 1e-6 {
			t.Errorf("at the mission's end %v, want %v", got, want)
		}
	}
}

func TestPairingHoldsWhenChancesDiffer(t *testing.T) {
	e := mortalProcessors()
	gaps := must(Compare(t.Context(), []Point{rival("large", e, asIs), rival("small", e, func(e *faults.Experiment) { e.Campaign.PerPort = 0.4 })}, Options{})).Find("differences")
	if gaps.Cell(0, "only_this_failed").Float() == 0 || gaps.Cell(0, "only_versus_failed").Float() > 0 {
		t.Errorf("the lower chances must give some of the same faults, and no others: %v", gaps.Rows[0])
	}
}

func TestACountOfFaultsRefusesPerPort(t *testing.T) {
	for _, model := range []faults.Model{faults.ByCount, faults.Exhaustive, "worst"} {
		e := mortalProcessors()
		e.Campaign.Model, e.Campaign.Count = model, 2
		if err := e.Check(); err == nil || !strings.Contains(err.Error(), "campaign.per_port") {
			t.Errorf("%s: %v", model, err)
		}
	}
}

// Each of the 12 switches has 11 links to the others and one to its processor.
func TestLargeCrossbarsCostMoreAndAreSlower(t *testing.T) {
	e := faults.DefaultExperiment()
	e.Topology, e.Nodes.Layout = topology.Spec{Kind: topology.HyperX, Size: []int{12}}, virtualnode.Direct
	e.Traffic.Load, e.Traffic.Pattern = 0.001, switchnet.Neighbour
	large := rival("large", e, func(e *faults.Experiment) {
		e.Costs.ProcessorPort, e.Costs.Crosspoint, e.Network.CyclesPerDoubling = 3, 0.5, 7
	})
	points := []Point{rival("free", e, asIs), large}
	machines, runs := must(Inspect(t.Context(), points, Options{}))[0], must(Run(t.Context(), points, Options{}))[0]
	if got := machines.Cell(1, "cost").Float() - machines.Cell(0, "cost").Float(); got != 12*(3+66*0.5) {
		t.Errorf("the cost rises by %v", got)
	}
	if got := runs.Cell(1, "latency_mean").Float() - runs.Cell(0, "latency_mean").Float(); math.Abs(got-2*7) > 0.1 {
		t.Errorf("the latency over two switches rises by %v", got)
	}
}
