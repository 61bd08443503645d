package optimize

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// The rounds of a search, in order.
const (
	linkRound   = 0
	firstSweep  = linkRound + 1
	firstTuning = firstSweep + sweepRounds
	wiringRound = firstTuning + tuningRounds
	polishRound = wiringRound + 1
	// Rounds is the most that a search takes.
	Rounds = polishRound + 1
)

// Executor runs the jobs of a round, in any order and on any goroutines, and returns when none is running.
// It returns an error if it has left some out.
type Executor func(ctx context.Context, round, jobs int, do func(job int)) error

// Design is a machine that a search has found. Its graph is the problem's own unless it was rewired.
type Design struct {
	Graph *topology.Graph
	Nodes virtualnode.Spec
}

// Searcher is a search that has passed its checks.
type Searcher struct {
	Problem
	own   *nodeSearch // on the problem's graph; nil if no design on that keeps to the limits
	wirer *wirer      // nil without Rewire
}

// NewSearcher returns a *setting.Error if it is plain that no design keeps to the limits. The options have passed Check.
func NewSearcher(p Problem) (*Searcher, error) {
	distances := sync.OnceValues(p.Machine.Graph().Distances)
	own, err := newNodeSearch(p, fixedLinks)
	if err == nil {
		err = cmp.Or(own.checkBudget(), p.checkDistance(distances))
	}
	s := &Searcher{Problem: p}
	if err == nil {
		s.own = own
	}
	if p.Rewire {
		s.wirer, err = newWirer(p, distances)
	}
	return s, err
}

// Run returns designs along the front, the best first. A searcher runs once.
// If it is cancelled, it returns the best designs so far with the context's error.
func (s *Searcher) Run(ctx context.Context, execute Executor) ([]Design, error) {
	nodes := s.own
	if s.Rewire {
		var refusal error
		// The job is begun in any case, and ends with the best graph so far.
		err := execute(context.WithoutCancel(ctx), linkRound, 1, func(int) { nodes, refusal = s.wirer.begin(ctx) })
		if err != nil || refusal != nil {
			return nil, cmp.Or(err, ctx.Err(), refusal)
		}
	}
	if err := nodes.explore(ctx, execute); err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	finalists := nodes.finalists()
	if s.Rewire && s.Objective != faults.LeastDistance {
		var err error
		if finalists, err = s.wire(ctx, execute, nodes, finalists); err != nil {
			return nil, err
		}
	} else {
		finalists = append(finalists, nodes.baselineFinalists(nodes.ceiling)...)
	}
	effort := cuts.Effort(float64(s.Steps()) * polishShare / float64(len(finalists)))
	err := execute(ctx, polishRound, len(finalists), func(i int) {
		f := &finalists[i]
		polished, whole := newDraft(f.newCache(ctx), f.design, s.random(polishRound, i)).polish(f.limit, nodes.floor(), effort)
		if ctx.Err() == nil {
			f.entry, f.whole = polished, &whole
		}
	})
	return choose(finalists), cmp.Or(err, ctx.Err())
}

// wire gives each finalist links of its own or leaves it out, and adds the baselines on the problem's graph.
func (s *Searcher) wire(ctx context.Context, execute Executor, nodes *nodeSearch, finalists []finalist) ([]finalist, error) {
	if s.Budget != nil {
		spender := finalists[0]
		spender.wanted, spender.spends = false, true
		finalists = append(finalists, spender)
	}
	// A design is of no use without its links, so a cancelled search still finds some, with less work.
	refusals := make([]error, len(finalists))
	err := execute(context.WithoutCancel(ctx), wiringRound, len(finalists), func(i int) { refusals[i] = s.wirer.wire(ctx, nodes, &finalists[i]) })
	var wired []finalist
	for i, f := range finalists {
		if refusals[i] == nil {
			wired = append(wired, f)
		}
	}
	if s.own != nil && ctx.Err() == nil {
		s.own.findBaselines(s.own.newCache(ctx))
		wired = append(wired, s.own.baselineFinalists(nodes.ceiling)...)
	}
	if len(wired) == 0 {
		return nil, cmp.Or(err, ctx.Err(), refusals[0])
	}
	// The first stands for the highest target, even if the one that did was left out.
	wired[0].wanted, wired[0].limit = true, max(wired[0].limit, nodes.ceiling)
	return wired, err
}

// finalist is a design that is to be improved as a whole machine.
type finalist struct {
	scorer // on its graph
	entry
	limit  float64      // on its cost
	wanted bool         // the result has a design for that cost
	spends bool         // it buys links with what the ceiling leaves
	whole  *measurement // nil until it is polished
}

// finalists returns the best design for each target. If faults of the switch network dominate, the clusters' loss is a poor guide.
// So the highest target gets other starts too, and may spend up to the ceiling.
func (s *nodeSearch) finalists() (all []finalist) {
	targets, coarse := s.targets(), s.joined()
	for _, cost := range targets {
		all = append(all, finalist{scorer: s.scorer, entry: coarse.best(cost), limit: cost, wanted: true})
	}
	all[0].limit = s.ceiling
	for _, f := range s.fronts {
		all = append(all, finalist{scorer: s.scorer, entry: f.best(targets[0]), limit: s.ceiling})
	}
	return all
}

func (s *nodeSearch) baselineFinalists(limit float64) (all []finalist) {
	for _, d := range s.baselines {
		all = append(all, finalist{scorer: s.scorer, entry: entry{design: d}, limit: limit})
	}
	return all
}

// choose returns the best design for each cost that is wanted, the best first.
func choose(finalists []finalist) (designs []Design) {
	var whole, found front
	owners := map[score]*finalist{}
	enter := func(to *front, f *finalist, e entry) {
		owners[e.score] = cmp.Or(owners[e.score], f)
		to.add(e)
	}
	// A measurement that is not accurate errs high, and the clusters' loss errs low. So the one may beat the other.
	for i, f := range finalists {
		if f.whole != nil {
			f.loss = f.whole.loss
			enter(&whole, &finalists[i], f.entry)
		}
	}
	for i, f := range finalists {
		switch {
		case !f.wanted:
		case f.whole != nil && (f.whole.accurate || whole.best(f.limit).loss < f.loss):
			found.add(whole.best(f.limit))
		default:
			enter(&found, &finalists[i], f.entry)
		}
	}
	for _, e := range slices.Backward(found) {
		f := owners[e.score]
		designs = append(designs, Design{f.Machine.Graph(), f.spec(f.design, f.all)})
	}
	return designs
}
