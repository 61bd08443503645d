package optimize

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Steps returns the effort of the search. It grows with the nodes, as far as more of them matter.
func (p *Problem) Steps() cuts.Effort {
	const perNode, fewestNodes, mostNodes = 6e6, 16, 64
	return cuts.Effort(p.Effort * perNode * float64(min(max(len(p.Machine.Nodes()), fewestNodes), mostNodes)))
}

// A search runs in rounds of jobs. Each round of the sweep raises the rate at least a hundredfold. The sweep may end early.
const (
	sweepRounds, tuningRounds = 10, 8
	jobsPerRound              = 8
	// Rounds is the most that a search takes. The last one polishes.
	Rounds = sweepRounds + tuningRounds + 1

	sweepShare, tuningShare, polishShare = 0.4, 0.35, 0.25 // of the steps
)

// Executor runs the jobs of a round, in any order and on any goroutines, and returns when all are done.
type Executor func(round, jobs int, do func(job int)) error

// Searcher is a search that has passed its checks.
type Searcher struct {
	*space
	known     cacheEntries
	fronts    []front  // by kind of tunnel
	baselines []design // within the space and the budget
	ceiling   float64  // the highest cost of a result
}

// NewSearcher returns a *setting.Error if no design keeps to the limits. The options have passed Check.
func NewSearcher(p Problem) (*Searcher, error) {
	s := &Searcher{space: newSpace(p), known: newCacheEntries()}
	l, least := s.newCache(context.Background()), s.core
	s.cheapest.nodes = make([]choice, len(s.sites))
	for a, site := range s.sites {
		best, cost := 0, math.Inf(1)
		for shape := range s.shapes {
			s.cheapest.nodes[a].shape = shape
			if c := l.score(s.cheapest, []int{a}, false).cost; c < cost {
				best, cost = shape, c
			}
		}
		s.cheapest.nodes[a].shape, s.sites[a].leastCost, least = best, cost, least+cost
		if math.IsInf(cost, 1) {
			return nil, topology.Refuse("optimize.max_degree", "node %d needs more than %d links at a switch in every layout, counting those to other switches; raise the limit",
				site.number, p.DegreeLimit())
		}
	}
	if least > p.CostLimit()*(1+rounding) {
		return nil, topology.Refuse("optimize.budget", "the cheapest design costs %.12g, which is more than %v; raise the budget", least, p.CostLimit())
	}
	l.share()
	s.ceiling = least
	for _, spec := range append(slices.Clip(p.Baselines), p.Nodes) {
		if m, err := virtualnode.Build(p.Machine.Graph(), spec); err == nil {
			s.ceiling = max(s.ceiling, m.Cost(p.Costs))
			if d, ok := s.designOf(m, spec.ArtificialTunnels); ok && m.Cost(p.Costs) <= p.CostLimit()*(1+rounding) {
				s.baselines = append(s.baselines, d)
			}
		}
	}
	if p.Budget != nil {
		s.ceiling = *p.Budget
	}
	return s, nil
}

func (s *Searcher) newCache(ctx context.Context) *scoreCache {
	return &scoreCache{space: s.space, ctx: ctx, known: s.known, added: newCacheEntries()}
}

// Run returns designs along the front, the best first. A searcher runs once.
func (s *Searcher) Run(ctx context.Context, execute Executor) ([]virtualnode.Spec, error) {
	l := s.newCache(ctx)
	for _, kind := range s.kinds() {
		w := newDraft(l, design{kind, s.cheapest.nodes}, nil)
		s.fronts = append(s.fronts, front{{w.total(), w.design}})
	}
	s.seed(l)
	l.share()
	if err := s.sweepRates(ctx, execute); err != nil {
		return nil, err
	}
	if err := s.tune(ctx, execute); err != nil {
		return nil, err
	}
	found, err := s.polishAll(ctx, execute)
	var specs []virtualnode.Spec
	for _, e := range slices.Backward(found) {
		specs = append(specs, s.spec(e.design, s.all))
	}
	return specs, err
}

// seed puts the baselines on the fronts, and pools as far as they are affordable, since random moves
// seldom build wide ones. The widest pool within the limits becomes a baseline too.
func (s *Searcher) seed(l *scoreCache) {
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
		if d, ok := s.designOf(m, virtualnode.SwitchTunnels); ok {
			enter(d)
			if m.Cost(s.Costs) <= s.ceiling*(1+rounding) {
				widest = []design{d}
			}
		}
	}
	s.baselines = append(s.baselines, widest...)
}

// round gives each job a draft of its own, and then shares their new cache entries.
func (s *Searcher) round(ctx context.Context, execute Executor, round int, starts []design, do func(job int, w *draft)) error {
	caches := make([]*scoreCache, len(starts))
	err := execute(round, len(starts), func(job int) {
		caches[job] = s.newCache(ctx)
		r := rand.New(rand.NewPCG(uint64(sample.NewKey(s.Seed, "design search")), uint64(round)<<32|uint64(job)))
		do(job, newDraft(caches[job], starts[job], r))
	})
	if err != nil {
		return err
	}
	for _, l := range caches {
		l.share()
	}
	return ctx.Err()
}

// annealing is one job of a round.
type annealing struct {
	front         int
	start         design
	rate, ceiling float64
}

func (s *Searcher) annealAll(ctx context.Context, execute Executor, round int, jobs []annealing, share float64) error {
	starts, passed := make([]design, len(jobs)), make([]front, len(jobs))
	for i, j := range jobs {
		starts[i], passed[i] = j.start, slices.Clone(s.fronts[j.front])
	}
	err := s.round(ctx, execute, round, starts, func(i int, w *draft) {
		w.anneal(jobs[i].rate, jobs[i].ceiling, cuts.Effort(float64(s.Steps())*share/float64(len(jobs))), &passed[i])
	})
	for i, j := range jobs {
		s.fronts[j.front].add(passed[i]...)
	}
	return err
}

// slack is how far a job may overspend, so that the front tells what the last steps below a limit are worth.
func (s *Searcher) slack() float64 { return 16*s.unit + s.Costs.Processor }

// joined is the front of all kinds of tunnel.
func (s *Searcher) joined() (all front) {
	for _, f := range s.fronts {
		all.add(f...)
	}
	return all
}

// floor is the loss at which the front ends. Without a budget it is higher, since otherwise
// most of the designs would differ by negligible amounts.
func (s *Searcher) floor() float64 {
	if s.Budget == nil {
		return math.Pow(s.negligible, 4.0/6)
	}
	return s.negligible
}

// sweepRates follows the front from the cheapest design up, by annealing at rising rates.
func (s *Searcher) sweepRates(ctx context.Context, execute Executor) error {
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
		if err := s.annealAll(ctx, execute, round, jobs, sweepShare/6); err != nil {
			return err
		}
		if top := s.joined().bestAtRate(rate); top.cost > s.ceiling || top.loss <= s.floor() {
			break
		}
	}
	return nil
}

// targets returns the costs for which designs are wanted, the highest first.
func (s *Searcher) targets() []float64 {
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
func (s *Searcher) tune(ctx context.Context, execute Executor) error {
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
		if err := s.annealAll(ctx, execute, sweepRounds+round, jobs, tuningShare/tuningRounds); err != nil {
			return err
		}
	}
	return nil
}

// polishAll improves, for each target, the best designs so far as whole machines.
func (s *Searcher) polishAll(ctx context.Context, execute Executor) (found front, _ error) {
	var (
		starts []design
		limits []float64
	)
	targets, coarse := s.targets(), s.joined()
	for _, cost := range targets {
		starts, limits = append(starts, coarse.best(cost).design), append(limits, cost)
	}
	// If faults of the switch network dominate, the clusters' loss is a poor guide.
	// So the highest target gets other starts too, and may spend up to the ceiling.
	for _, f := range s.fronts {
		starts, limits = append(starts, f.best(targets[0]).design), append(limits, s.ceiling)
	}
	for _, d := range s.baselines {
		starts, limits = append(starts, d), append(limits, s.ceiling)
	}
	targets[0], limits[0] = s.ceiling, s.ceiling
	polished, measured := make([]entry, len(starts)), make([]bool, len(starts))
	err := s.round(ctx, execute, Rounds-1, starts, func(i int, w *draft) {
		polished[i], measured[i] = w.polish(limits[i], s.floor(), cuts.Effort(float64(s.Steps())*polishShare/float64(len(starts))))
	})
	var whole front
	for i, e := range polished {
		if measured[i] {
			whole.add(e)
		}
	}
	for i, cost := range targets {
		if measured[i] {
			found.add(whole.best(cost))
		} else {
			found.add(polished[i])
		}
	}
	return found, err
}
