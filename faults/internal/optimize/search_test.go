package optimize_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/optimize"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/internal/topologytest"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func inOrder(_ context.Context, _, jobs int, do func(int)) error {
	for job := range jobs {
		do(job)
	}
	return nil
}

// search returns the plans of the designs, the best first.
func search(t testing.TB, e faults.Experiment) []*faults.Plan {
	return plansOf(e, must(newSearcher(e).Run(t.Context(), inOrder)))
}

func newSearcher(e faults.Experiment) *optimize.Searcher {
	return must(optimize.NewSearcher(optimize.NewProblem(must(faults.NewPlan(e)))))
}

func plansOf(e faults.Experiment, designs []optimize.Design) (plans []*faults.Plan) {
	for _, d := range designs {
		e.Topology, e.Nodes = topology.Given("found", d.Graph), d.Nodes
		plans = append(plans, must(faults.NewPlan(e.FittedTo(must(virtualnode.Build(d.Graph, d.Nodes))))))
	}
	return plans
}

func experiment(probability, budget, effort float64) faults.Experiment {
	e := faults.DefaultExperiment()
	e.Campaign.Probability, e.Optimize.Budget, e.Optimize.Effort, e.Optimize.Designs = probability, &budget, effort, 1
	return e
}

func failure(t testing.TB, p *faults.Plan) float64 {
	return cuts.Probability(t.Context(), p.System(), 0.05, 99, 1e8).Value
}

func TestRank4FailsAThousandTimesLessThanHybridForItsCost(t *testing.T) {
	e := experiment(0.001, 0, 0.1)
	e.Topology.Rank, e.Nodes.Backups.Auto, e.Nodes.ArtificialTunnels = 4, true, virtualnode.NodeTunnels
	hybrid := must(faults.NewPlan(e))
	*e.Optimize.Budget = hybrid.Machine.Cost(e.Costs)
	best, baseline := search(t, e)[0], failure(t, hybrid)
	if got := failure(t, best); math.Abs(baseline/7.6e-5-1) > 0.05 || got > baseline/1000 || best.Machine.Cost(e.Costs) > *e.Optimize.Budget {
		t.Errorf("%v for %v, against %v for %v", got, best.Machine.Cost(e.Costs), baseline, *e.Optimize.Budget)
	}
}

// Clusters cannot see that two cuts split a ring, so this takes the measuring of whole machines.
func TestTunnelsBridgeAWeakSwitchNetwork(t *testing.T) {
	e := experiment(0.01, 1000, 0.1)
	e.Topology, e.Campaign.Parts = topology.Spec{Kind: topology.Ring, Size: []int{8}}, []faults.PartKind{faults.SwitchLinks}
	ring := failure(t, must(faults.NewPlan(e)))
	if got := failure(t, search(t, e)[0]); got > ring/1000 {
		t.Errorf("%v, against %v for the bare ring", got, ring)
	}
}

func TestBackupsComeFromAnotherBoard(t *testing.T) {
	e := experiment(0.001, 400, 0.05)
	e.Campaign.Groups = []faults.Group{
		{Name: "left", Parts: []string{"node/-3", "node/-2", "node/-1"}, Probability: 0.01},
		{Name: "right", Parts: []string{"node/1", "node/2", "node/3", "vns/1"}, Probability: 0.01},
	}
	if got := failure(t, search(t, e)[0]); got > 3e-4 {
		t.Errorf("%v, though only both boards together need be fatal", got)
	}
}

func TestPerformanceBuysSpares(t *testing.T) {
	e := experiment(0.001, 351+3*22+10, 0.05)
	e.Optimize.Objective = faults.BestPerformance
	if got := search(t, e)[0].Machine.Count(virtualnode.ProcessorClass); got != 12 {
		t.Errorf("%d processors, where the budget has room for 12", got)
	}
}

// drawLimits returns a small search with random limits and prices.
func drawLimits(r *rapid.T) faults.Experiment {
	e := experiment(rapid.SampledFrom([]float64{0, 1e-6, 0.01, 0.2, 1}).Draw(r, "p"), 560-rapid.Float64Range(0, 220).Draw(r, "saving"), faults.MinEffort)
	o := &e.Optimize
	o.Objective = rapid.SampledFrom(o.Objective.Choices()).Draw(r, "objective")
	o.Rewire = o.Objective == faults.LeastDistance || rapid.Bool().Draw(r, "rewire")
	o.Layouts = rapid.SliceOfN(rapid.SampledFrom(virtualnode.Layouts()), 1, 3).Draw(r, "layouts")
	o.MaxDegree, o.Designs = new(rapid.SampledFrom([]int{8, 9, 7, 10, 6, 5, 4}).Draw(r, "degree")), rapid.IntRange(1, 3).Draw(r, "designs")
	o.MaxProcDegree, o.MaxVNSDegree = rapid.Ptr(rapid.SampledFrom([]int{3, 2, 4, 1}), true).Draw(r, "proc"), rapid.Ptr(rapid.SampledFrom([]int{5, 6, 4, 3}), true).Draw(r, "vns degree")
	o.MaxDistance = rapid.Ptr(rapid.SampledFrom([]float64{1.6, 2, 1.5, 1.4}), true).Draw(r, "distance")
	o.MaxVNS, o.MaxSpares = rapid.IntRange(2, 3).Draw(r, "vns"), rapid.IntRange(0, 1).Draw(r, "spares")
	o.MaxBackups, o.MaxTunnels = rapid.IntRange(0, 2).Draw(r, "backups"), rapid.IntRange(0, 2).Draw(r, "tunnels")
	e.Costs.Port, e.Nodes.InnerLinks = rapid.SampledFrom([]float64{0, 0.1, 1}).Draw(r, "port"), rapid.Bool().Draw(r, "inner")
	e.Costs.Crosspoint, e.Costs.ProcessorPort = rapid.SampledFrom([]float64{0, 0.2}).Draw(r, "crosspoint"), rapid.SampledFrom([]float64{0, 1}).Draw(r, "proc port")
	e.Nodes.InnerNetwork, e.Nodes.Replacement = rapid.Bool().Draw(r, "inner network"), rapid.SampledFrom(e.Nodes.Replacement.Choices()).Draw(r, "replacement")
	e.Campaign.MinSpeed = rapid.SampledFrom([]float64{0, 0.5}).Draw(r, "speed")
	return e
}

// pastLimits describes the first limit that a design of a rank 2 search breaks, if any.
func pastLimits(o faults.OptimizeOptions, p *faults.Plan) string {
	m, own := p.Machine, must(topology.NewExcess(2))
	over := func(kind switchnet.Kind, limit *int) bool { return limit != nil && m.MaxDegree(kind) > *limit }
	distance := o.DistanceLimit()
	if o.MaxDistance == nil && o.Objective != faults.LeastDistance {
		distance = must(own.Distances()).Mean
	}
	switch {
	case m.Cost(p.Costs) > *o.Budget+1e-9:
		return "cost"
	case over(switchnet.Switch, o.MaxDegree) || over(switchnet.Processor, o.MaxProcDegree) || over(switchnet.VNS, o.MaxVNSDegree):
		return "degree"
	case must(m.Graph().Distances()).Mean > distance:
		return "distance"
	case !reflect.DeepEqual(m.Graph().Switches(), own.Switches()) || !o.Rewire && !slices.Equal(m.Graph().Links(), own.Links()):
		return "graph"
	case len(m.Notes()) > 0:
		return m.Notes()[0].Text
	}
	for _, n := range m.Nodes() {
		allowed := slices.Contains(o.Layouts, n.Layout) || n.Layout == virtualnode.Switched && len(n.VNS) >= 2 && slices.Contains(o.Layouts, virtualnode.SwitchedAdvanced)
		if !allowed || len(n.VNS) > o.MaxVNS || len(n.Processors)-len(n.Switches) > o.MaxSpares || len(n.Backups) > o.MaxBackups || len(n.Partners) > o.MaxTunnels {
			return "node"
		}
	}
	return ""
}

// Half of the searches are cancelled, at the start of a job in some round.
func TestDesignsKeepToEveryLimit(t *testing.T) {
	found, all := 0, 0
	rapid.Check(t, func(r *rapid.T) {
		e, last := drawLimits(r), rapid.IntRange(0, 2*optimize.Rounds).Draw(r, "round")
		all++
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var designs []optimize.Design
		s, err := optimize.NewSearcher(optimize.NewProblem(must(faults.NewPlan(e))))
		if err == nil {
			designs, err = s.Run(ctx, func(ctx context.Context, round, jobs int, do func(int)) error {
				for job := 0; job < jobs && ctx.Err() == nil; job++ {
					if round >= last && job == jobs/2 {
						cancel()
					}
					do(job)
				}
				return ctx.Err()
			})
		}
		if refusal, _ := errors.AsType[*setting.Error](err); refusal != nil || last == 0 && e.Optimize.Rewire && designs == nil {
			return
		}
		if !errors.Is(err, ctx.Err()) || len(designs) == 0 || len(designs) > e.Optimize.Designs {
			r.Fatalf("%d designs, and %v", len(designs), err)
		}
		found++
		for _, p := range plansOf(e, designs) {
			if limit := pastLimits(e.Optimize, p); limit != "" {
				r.Fatalf("past the limit on %s: %+v", limit, p.Nodes)
			}
		}
	})
	if found < all/2 {
		t.Errorf("only %d of %d searches were not refused", found, all)
	}
}

func TestEachLimitCanBeBroken(t *testing.T) {
	e := experiment(0.001, 1000, 1)
	for limit, tighten := range map[string]func(*faults.OptimizeOptions){
		"":         func(*faults.OptimizeOptions) {},
		"cost":     func(o *faults.OptimizeOptions) { o.Budget = new(400.0) },
		"degree":   func(o *faults.OptimizeOptions) { o.MaxProcDegree = new(1) },
		"distance": func(o *faults.OptimizeOptions) { o.MaxDistance = new(1.4) },
		"node":     func(o *faults.OptimizeOptions) { o.Layouts = o.Layouts[:2] },
	} {
		o := e.Optimize
		tighten(&o)
		if got := pastLimits(o, must(faults.NewPlan(e))); got != limit {
			t.Errorf("%q, not %q", got, limit)
		}
	}
}

func TestTheOrderOfJobsChangesNothing(t *testing.T) {
	e := experiment(0.01, 420, 0.015)
	e.Optimize.Designs = 4
	run := func(pool optimize.Executor) []optimize.Design { return must(newSearcher(e).Run(t.Context(), pool)) }
	backwards := func(ctx context.Context, round, jobs int, do func(int)) error {
		return inOrder(ctx, round, jobs, func(job int) { do(jobs - 1 - job) })
	}
	same := func(a, b optimize.Design) bool {
		return reflect.DeepEqual(a.Nodes, b.Nodes) && slices.Equal(a.Graph.Links(), b.Graph.Links())
	}
	for _, e.Optimize.Rewire = range []bool{false, true} {
		if a, b := run(inOrder), run(backwards); !slices.EqualFunc(a, b, same) {
			t.Errorf("%+v\n%+v", a, b)
		}
	}
}

func TestRareFaultsGetTheSameDesignAsCommonOnes(t *testing.T) {
	for _, p := range []float64{1e-3, 1e-7} {
		if got := failure(t, search(t, experiment(p, 415, 0.03))[0]); got > 2.1*math.Pow(p, 4) {
			t.Errorf("at %v it fails with %v, where pools of four and five nodes give twice the fourth power", p, got)
		}
	}
}

// So many sets of faults are likely that listing them tells nothing, and trials must rank the designs.
func TestCommonFaultsStillBuyPools(t *testing.T) {
	e := experiment(0.3, 420, faults.MinEffort)
	e.Optimize.Layouts, e.Optimize.MaxSpares = []virtualnode.Layout{virtualnode.Simple}, 0
	failures := func(p *faults.Plan) int64 { return must(faults.NewEvaluator(p)).Run(t.Context(), 0, 20_000).Failures }
	found := failures(search(t, e)[0])
	e.Nodes.Layout, e.Nodes.Pool = virtualnode.Simple, 4
	if pooled := failures(must(faults.NewPlan(e))); found > pooled*11/10 {
		t.Errorf("%d failures, against %d for pools of four", found, pooled)
	}
}

// Its tunnels do nothing for any cluster, and only keep the ring together.
func TestTheFilesOwnDesignIsNeverLost(t *testing.T) {
	e := experiment(0.001, 0, faults.MinEffort)
	e.Topology, e.Campaign.Parts = topology.Spec{Kind: topology.Ring, Size: []int{16}}, []faults.PartKind{faults.SwitchLinks, faults.Switches}
	e.Nodes.Layout, e.Nodes.Backups.Auto, e.Nodes.ArtificialTunnels = virtualnode.Simple, true, virtualnode.NodeTunnels
	for n := range topology.Node(8) {
		e.Nodes.TunnelPairs = append(e.Nodes.TunnelPairs, [2]topology.Node{n, n + 8})
	}
	own := must(faults.NewPlan(e))
	*e.Optimize.Budget = own.Machine.Cost(e.Costs)
	if got, had := failure(t, search(t, e)[0]), failure(t, own); got > had*1.1 {
		t.Errorf("%v, where the file's own design has %v", got, had)
	}
}

func TestDesignsOnSharedSwitchesKeepToTheLimitsAndBeatDirect(t *testing.T) {
	for seed := range uint64(4) {
		e := experiment(0.001, 0, faults.MinEffort)
		e.Topology, e.Nodes.Layout = topology.Spec{Kind: topology.FatTree, Radix: 3, Rank: 2}, virtualnode.Direct
		if seed > 0 {
			e.Topology = topology.Given("varied", topologytest.Vary(rand.New(rand.NewPCG(seed, 1)), must(topology.NewExcess(2))))
		}
		direct := must(faults.NewPlan(e))
		least, degree := direct.Machine.Cost(e.Costs), direct.Machine.MaxDegree(switchnet.Switch)+6
		e.Optimize.MaxDegree = &degree
		for budget, fits := range map[float64]bool{least: true, least - 0.5: false} {
			e.Optimize.Budget = &budget
			if _, err := optimize.NewSearcher(optimize.NewProblem(must(faults.NewPlan(e)))); (err == nil) != fits {
				t.Errorf("seed %d: direct costs %v, and a budget of %v gives %v", seed, least, budget, err)
			}
		}
		e.Optimize.Budget = new(1.5 * least)
		best := search(t, e)[0]
		if m := best.Machine; m.Cost(e.Costs) > 1.5*least || m.MaxDegree(switchnet.Switch) > degree || failure(t, best) > failure(t, direct)/10 {
			t.Errorf("seed %d: cost %v, degree %d, failure %v against %v", seed, m.Cost(e.Costs), m.MaxDegree(switchnet.Switch), failure(t, best), failure(t, direct))
		}
	}
}
