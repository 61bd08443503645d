package optimize_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/optimize"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func meanDistance(p *faults.Plan) float64 { return must(p.Machine.Graph().Distances()).Mean }

func TestOnHybridsTermsRank4FallsBelowHalfSpeedAHundredTimesLessOften(t *testing.T) {
	e := experiment(0.001, 3870, 0.2)
	e.Topology.Rank, e.Campaign.MinSpeed = 4, 0.5
	e.Nodes.Backups.Auto, e.Nodes.ArtificialTunnels, e.Nodes.Replacement = true, virtualnode.NodeTunnels, virtualnode.Fair
	o := &e.Optimize
	o.Rewire, o.MaxDegree, o.MaxProcDegree, o.MaxDistance = true, new(8), new(3), new(2.83)
	hybrid, best := must(faults.NewPlan(e)), search(t, e)[0]
	for _, p := range []*faults.Plan{hybrid, best} {
		if m := p.Machine; m.Cost(e.Costs) > 3870 || m.MaxDegree(switchnet.Switch) != 8 || m.MaxDegree(switchnet.Processor) != 3 {
			t.Errorf("cost %v, with %d and %d ports", m.Cost(e.Costs), m.MaxDegree(switchnet.Switch), m.MaxDegree(switchnet.Processor))
		}
	}
	if got, had := failure(t, best), failure(t, hybrid); got > had/100 || meanDistance(best) > 2.83 {
		t.Errorf("%v at a distance of %v, against %v", got, meanDistance(best), had)
	}
}

func TestSixLinksGiveShorterPathsThanARandomGraph(t *testing.T) {
	targets, effort := map[int]float64{4: 2.53}, 0.05
	if os.Getenv("TRITNET_LONG") != "" {
		targets[6], effort = 3.95, 1
	}
	for rank, most := range targets {
		e := experiment(0.001, 0, effort)
		e.Topology.Rank, e.Optimize.Budget, e.Optimize.Objective, e.Optimize.Rewire = rank, nil, faults.LeastDistance, true
		if best := search(t, e)[0]; meanDistance(best) > most || best.Machine.Graph().MaxDegree() != 6 {
			t.Errorf("rank %d: %v with %v", rank, meanDistance(best), best.Machine.Graph().Degrees())
		}
	}
}

func TestABudgetBuysAsManyLinksAsItCan(t *testing.T) {
	const bare, link = 27 * (10 + 20 + 2), 3
	e := experiment(0.001, bare+50*link+2, 0.01)
	e.Topology.Rank, e.Optimize.Objective, e.Optimize.Rewire = 3, faults.LeastDistance, true
	if got := len(search(t, e)[0].Machine.Graph().Links()); got != 50 {
		t.Errorf("%d links", got)
	}
}

// The fewest links for the distance would leave switches with three, and these faults then cut one off.
func TestSpareMoneyBuysLinksWhereOnlyLinksFail(t *testing.T) {
	e := experiment(0.01, 2000, 0.01)
	e.Topology.Rank, e.Campaign.Parts = 3, []faults.PartKind{faults.SwitchLinks}
	o := &e.Optimize
	o.Layouts, o.MaxSpares = []virtualnode.Layout{virtualnode.Direct}, 0
	own := failure(t, search(t, e)[0])
	o.Rewire = true
	if got := failure(t, search(t, e)[0]); got > own/100 {
		t.Errorf("%v, against %v on the excess graph", got, own)
	}
}

// With a dear VNS the cheapest nodes are simple, and those take more ports than such short paths leave.
func TestRewiredDesignsKeepTheLimitsWhereCheapNodesTakeManyPorts(t *testing.T) {
	for _, budget := range []*float64{nil, new(3950.0), new(6000.0)} {
		e := experiment(0.01, 0, 0.01)
		e.Seed, e.Topology.Rank, e.Costs.VNS = 3, 4, 30
		o := &e.Optimize
		o.Rewire, o.Budget, o.Designs, o.MaxDegree, o.MaxDistance = true, budget, 2, new(8), new(2.48)
		o.Layouts = []virtualnode.Layout{virtualnode.Simple, virtualnode.Switched}
		designs, err := newSearcher(e).Run(t.Context(), inOrder)
		if refusal, ok := errors.AsType[*setting.Error](err); ok && o.CostLimit() < 4000 && refusal.Key == "optimize.budget" {
			continue
		}
		if err != nil || len(designs) == 0 {
			t.Fatalf("budget %v: %d designs, %v", o.CostLimit(), len(designs), err)
		}
		for _, p := range plansOf(e, designs) {
			if m := p.Machine; !o.Allows(m, e.Costs) || meanDistance(p) > 2.48 {
				t.Errorf("budget %v: %d ports for %v, at a distance of %v", o.CostLimit(), m.MaxDegree(switchnet.Switch), m.Cost(e.Costs), meanDistance(p))
			}
		}
	}
}

// A pool has the least failure while ports are free. Each of its switches has many.
func TestPortsThatFailOrCostMoreAreSpared(t *testing.T) {
	e := experiment(0.001, 500, 0.03)
	free := search(t, e)[0]
	e.Costs.Crosspoint, e.Campaign.PerPort = 0.3, 0.1
	best := search(t, e)[0]
	if got, had := best.Machine.MaxDegree(switchnet.Switch), free.Machine.MaxDegree(switchnet.Switch); got >= had || best.Machine.Cost(e.Costs) > 500 {
		t.Errorf("%d ports for %v, against %d", got, best.Machine.Cost(e.Costs), had)
	}
}

func TestLimitsThatNoDesignKeepsAreRefusedByName(t *testing.T) {
	for text, change := range map[string]func(*faults.Experiment, *faults.OptimizeOptions){
		"optimize.max_distance: the switches have a mean distance of 2.83": func(_ *faults.Experiment, o *faults.OptimizeOptions) {
			o.MaxDistance = new(2.8)
		},
		"optimize.max_distance: with up to 6 links from a switch to others, no graph has a mean distance below 2.475": func(_ *faults.Experiment, o *faults.OptimizeOptions) {
			o.Rewire, o.MaxDistance = true, new(2.4)
		},
		"optimize.max_distance: with up to 6 links from a switch to others, the best graph found": func(_ *faults.Experiment, o *faults.OptimizeOptions) {
			o.Rewire, o.MaxDistance = true, new(2.48)
		},
		"optimize.max_distance: with up to 3 links from a switch to others, no graph has a mean distance below 4.025, and by default": func(_ *faults.Experiment, o *faults.OptimizeOptions) {
			o.Rewire, o.MaxDegree = true, new(4)
		},
		"optimize.budget: the cheapest design costs": func(_ *faults.Experiment, o *faults.OptimizeOptions) {
			o.Rewire, o.Budget = true, new(3000.0)
		},
		"optimize.max_degree: with the ports that the nodes leave": func(_ *faults.Experiment, o *faults.OptimizeOptions) {
			o.Rewire, o.MaxDegree = true, new(2)
		},
		"optimize.max_degree: node": func(_ *faults.Experiment, o *faults.OptimizeOptions) { o.MaxDegree = new(6) },
		"optimize.max_proc_degree: node": func(_ *faults.Experiment, o *faults.OptimizeOptions) {
			o.Layouts, o.MaxProcDegree = []virtualnode.Layout{virtualnode.Hybrid}, new(1)
		},
		"optimize.max_vns_degree: node": func(_ *faults.Experiment, o *faults.OptimizeOptions) {
			o.Layouts, o.MaxVNSDegree, o.MaxProcDegree = []virtualnode.Layout{virtualnode.Hybrid}, new(8), new(2)
		},
		"optimize.rewire: links of this graph have delays": func(e *faults.Experiment, o *faults.OptimizeOptions) {
			o.Rewire = true
			e.Topology = topology.Given("slow", must(topology.New([]topology.Switch{{Name: "a"}, {Name: "b", Number: 1}}, []topology.Link{{B: 1, Cycles: 5}})))
		},
	} {
		e := experiment(0.001, 1e4, faults.MinEffort)
		e.Topology.Rank = 4
		change(&e, &e.Optimize)
		s, err := optimize.NewSearcher(optimize.NewProblem(must(faults.NewPlan(e))))
		if err == nil {
			_, err = s.Run(context.Background(), inOrder)
		}
		if refusal, ok := errors.AsType[*setting.Error](err); !ok || !strings.HasPrefix(refusal.Error(), text) {
			t.Errorf("%v, not %s", err, text)
		}
	}
}
