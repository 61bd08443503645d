package optimize

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// The search for nodes runs in rounds of jobs. Each round of the sweep raises the rate at least a hundredfold. The sweep may end early.
const (
	sweepRounds, tuningRounds = 10, 8
	jobsPerRound              = 8

	sweepShare, tuningShare, polishShare = 0.4, 0.35, 0.25 // of the steps
)

// nodeSearch chooses the nodes for one graph of switches.
type nodeSearch struct {
	scorer
	fronts    []front  // by kind of tunnel
	baselines []design // within the space and the limits
	ceiling   float64  // the highest cost of a result
	least     score    // of the cheapest design, without its loss
}

// newNodeSearch takes kept as newSpace does. It returns a *setting.Error if some node cannot keep to the degrees.
func newNodeSearch(p Problem, kept int) (*nodeSearch, error) {
	s := &nodeSearch{scorer: newScorer(p, kept)}
	l := s.newCache(context.Background())
	s.cheapest.nodes = make([]choice, len(s.sites))
	leanest := design{nodes: make([]choice, len(s.sites))}
	for a := range s.sites {
		site, fewest := &s.sites[a], score{ports: math.MaxInt}
		site.leastCost = math.Inf(1)
		for shape := range s.shapes {
			c := l.scoreAlone(a, shape)
			if c.cost < site.leastCost {
				s.cheapest.nodes[a].shape, site.leastCost = shape, c.cost
			}
			if !math.IsInf(c.cost, 1) && cmp.Or(cmp.Compare(c.ports, fewest.ports), cmp.Compare(c.cost, fewest.cost)) < 0 {
				leanest.nodes[a].shape, fewest = shape, c
			}
		}
		if math.IsInf(site.leastCost, 1) {
			return nil, s.refuseDegrees(a)
		}
		site.leastPorts = (fewest.ports + len(site.switches) - 1) / len(site.switches)
	}
	s.least = l.price(s.cheapest)
	if s.least.ports > s.mostPorts {
		s.cheapest, s.least = leanest, l.price(leanest)
	}
	l.share()
	return s, nil
}

// refuseDegrees names a limit that leaves a node no layout.
func (s *nodeSearch) refuseDegrees(a int) error {
	const remedy = "node %d needs more than %d links at %s in every layout that is allowed; raise the limit"
	number, free := s.sites[a].number, *s.space
	fits := func() bool {
		l := scorer{&free, newCacheEntries()}.newCache(context.Background())
		for shape := range s.shapes {
			if !math.IsInf(l.scoreAlone(a, shape).cost, 1) {
				return true
			}
		}
		return false
	}
	free.MaxVNSDegree = nil
	if fits() {
		return topology.Refuse("optimize.max_vns_degree", remedy, number, *s.MaxVNSDegree, "a VNS")
	}
	free.MaxProcDegree = nil
	if fits() {
		return topology.Refuse("optimize.max_proc_degree", remedy, number, *s.MaxProcDegree, "a processor")
	}
	return topology.Refuse("optimize.max_degree", remedy, number, s.DegreeLimit(switchnet.Switch), "a switch, counting those to other switches,")
}

func (s *nodeSearch) affordable() bool { return s.least.cost <= s.CostLimit()*(1+rounding) }

// checkBudget returns a *setting.Error if no design is affordable.
func (s *nodeSearch) checkBudget() error {
	if !s.affordable() {
		return topology.Refuse("optimize.budget", "the cheapest design costs %.12g, which is more than %v; raise the budget", s.least.cost, s.CostLimit())
	}
	return nil
}

// findBaselines sets the ceiling too.
func (s *nodeSearch) findBaselines(l *scoreCache) {
	s.ceiling = s.least.cost
	for _, spec := range append(slices.Clip(s.Baselines), s.Nodes) {
		if m, err := virtualnode.Build(s.Machine.Graph(), spec); err == nil {
			cost := m.Cost(s.Costs)
			s.ceiling = max(s.ceiling, cost)
			if d, ok := s.designOf(m, spec.ArtificialTunnels); ok && cost <= s.CostLimit()*(1+rounding) && l.fits(d) {
				s.baselines = append(s.baselines, d)
			}
		}
	}
	if s.Budget != nil {
		s.ceiling = *s.Budget
	}
}

// explore fills the fronts. They hold the best designs so far even after an error.
func (s *nodeSearch) explore(ctx context.Context, execute Executor) error {
	l := s.newCache(ctx)
	s.findBaselines(l)
	for _, kind := range s.kinds() {
		s.fronts = append(s.fronts, front{s.cheapestEntry(l, kind)})
	}
	s.seed(l)
	l.share()
	if err := s.sweepRates(ctx, execute); err != nil {
		return err
	}
	return s.tune(ctx, execute)
}

func (s *nodeSearch) cheapestEntry(l *scoreCache, kind virtualnode.TunnelKind) entry {
	w := newDraft(l, design{kind, s.cheapest.nodes}, nil)
	return entry{w.total(), w.design}
}

// seed puts the baselines on the fronts, and pools as far as they are affordable, since random moves
// seldom build wide ones. The widest pool within the limits becomes a baseline too.
func (s *nodeSearch) seed(l *scoreCache) {
	enter := func(d design) {
		w := newDraft(l, d, nil)
		s.fronts[slices.Index(s.kinds(), d.tunnels)].add(entry{w.total(), d})
	}
	// The file's own design is the last, and must win a tie: clusters cannot see what its tunnels do for the switch network.
	for _, d := range slices.Backward(s.baselines) {
		enter(d)
	}
	var widest []design
	spec, kind := virtualnode.DefaultSpec(), slices.Index(s.kinds(), virtualnode.SwitchTunnels)
	spec.Layout, spec.InnerLinks, spec.InnerNetwork = s.shapes[0].layout, s.Nodes.InnerLinks, s.Nodes.InnerNetwork
	for spec.Pool = 2; kind >= 0 && spec.Pool <= maxCluster && s.fronts[kind].best(s.ceiling).loss > s.floor() && l.ctx.Err() == nil; spec.Pool++ {
		m, err := virtualnode.Build(s.Machine.Graph(), spec)
		if err != nil || m.Cost(s.Costs) > s.ceiling+s.slack() {
			break
		}
		d, ok := s.designOf(m, virtualnode.SwitchTunnels)
		if ok && s.MinSpeed > 0 {
			newDraft(l, d, nil).tryPoolSpares()
		}
		if ok && l.fits(d) {
			enter(d)
			if m.Cost(s.Costs) <= s.ceiling*(1+rounding) {
				widest = []design{d}
			}
		}
	}
	s.baselines = append(s.baselines, widest...)
}

// annealing is one job of a round.
type annealing struct {
	front         int
	start         design
	rate, ceiling float64
}

// annealAll gives each job a draft of its own, and then shares their new cache entries.
func (s *nodeSearch) annealAll(ctx context.Context, execute Executor, round int, jobs []annealing, share float64) error {
	caches, passed := make([]*scoreCache, len(jobs)), make([]front, len(jobs))
	err := execute(ctx, round, len(jobs), func(i int) {
		j := jobs[i]
		caches[i], passed[i] = s.newCache(ctx), slices.Clone(s.fronts[j.front])
		w := newDraft(caches[i], j.start, s.random(round, i))
		w.anneal(j.rate, j.ceiling, cuts.Effort(float64(s.Steps())*share/float64(len(jobs))), &passed[i])
	})
	for i, j := range jobs {
		s.fronts[j.front].add(passed[i]...)
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	for _, l := range caches {
		l.share()
	}
	return nil
}

func (p *Problem) random(round, job int) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(sample.NewKey(p.Seed, "design search")), uint64(round)<<32|uint64(job)))
}

// slack is how far a job may overspend, so that the front tells what the last steps below a limit are worth.
func (s *nodeSearch) slack() float64 { return 16*s.unit + s.Costs.Processor }

// joined is the front of all kinds of tunnel.
func (s *nodeSearch) joined() (all front) {
	for _, f := range s.fronts {
		all.add(f...)
	}
	return all
}

// floor is the loss at which the front ends. Without a budget it is higher, since otherwise
// most of the designs would differ by negligible amounts.
func (s *nodeSearch) floor() float64 {
	if s.Budget == nil {
		return math.Pow(s.negligible, 4.0/6)
	}
	return s.negligible
}

// sweepRates follows the front from the cheapest design up, by annealing at rising rates.
func (s *nodeSearch) sweepRates(ctx context.Context, execute Executor) error {
	rate, ratesPerRound := s.unit/max(s.fronts[0][0].loss, s.negligible), jobsPerRound/len(s.fronts)
	if s.Objective == faults.BestPerformance {
		rate = s.unit
	}
	for round := range sweepRounds {
		var jobs []annealing
		for range ratesPerRound {
			rate *= math.Pow(s.negligible, -1/float64(ratesPerRound*(sweepRounds-1)))
			for i, f := range s.fronts {
				jobs = append(jobs, annealing{i, f.bestAtRate(rate).design, rate, s.ceiling + s.slack()})
			}
		}
		if err := s.annealAll(ctx, execute, firstSweep+round, jobs, sweepShare/6); err != nil {
			return err
		}
		if top := s.joined().bestAtRate(rate); top.cost > s.ceiling || top.loss <= s.floor() {
			break
		}
	}
	return nil
}

// targets returns the costs for which designs are wanted, the highest first.
func (s *nodeSearch) targets() []float64 {
	f, top := s.joined(), s.ceiling
	if i := slices.IndexFunc(f, func(e entry) bool { return e.loss <= s.floor() }); i >= 0 {
		top = min(top, f[i].cost)
	}
	costs := []float64{top}
	for i := s.Designs - 2; i >= 0; i-- {
		costs = append(costs, f[0].cost+(f.best(top).cost-f[0].cost)*float64(i)/float64(s.Designs-1))
	}
	return costs
}

// tune anneals around the targets, at rates that keep a design near each. A budget gets half of the jobs.
func (s *nodeSearch) tune(ctx context.Context, execute Executor) error {
	r, turn := rand.New(rand.NewPCG(s.Seed, 0)), 0
	for round := range tuningRounds {
		var jobs []annealing
		for targets := s.targets(); len(jobs) < jobsPerRound; {
			cost := targets[0]
			if s.Budget == nil || len(jobs)%2 == 1 {
				cost, turn = targets[turn%max(len(targets)-1, 1)], turn+1
			}
			// The better of two random fronts, so that the worse kind of tunnel is still tried.
			at := r.IntN(len(s.fronts))
			if other := r.IntN(len(s.fronts)); s.fronts[other].best(cost).loss < s.fronts[at].best(cost).loss {
				at = other
			}
			f := s.fronts[at]
			rate := max(f.rateAt(cost), s.unit/max(f.best(cost).loss, s.negligible)/10)
			j := annealing{at, f.best(cost).design, rate * math.Pow(3, 2*r.Float64()-1), cost + s.slack()}
			if r.IntN(2) == 0 { // to spend what is left over
				j.rate, j.ceiling = 4*j.rate, cost*(1+rounding)
			}
			jobs = append(jobs, j)
		}
		if err := s.annealAll(ctx, execute, firstTuning+round, jobs, tuningShare/tuningRounds); err != nil {
			return err
		}
	}
	return nil
}
