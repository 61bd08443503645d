package worst

import (
	"context"
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/virtualnode"
)

// ranking tries sets of causes, and keeps the worst of those that have the full count. Of equal ones it keeps the first.
type ranking struct {
	*cuts.System
	ctx          context.Context
	possible     []cuts.Cause
	count, most  int
	sets         []Set // worst first
	spent, limit cuts.Effort

	tester *cuts.Tester
	harms  [virtualnode.Lanes]Harm
	// pacer shares the tester's faults, on a machine whose least speed is pace.
	pacer *virtualnode.Batch
	pace  float64
}

func newRanking(ctx context.Context, system *cuts.System, count, most int) *ranking {
	return &ranking{System: system, ctx: ctx, possible: system.Possible(), count: count, most: most, tester: cuts.NewTester(system)}
}

func (r *ranking) exhausted() bool { return r.spent > r.limit || r.ctx.Err() != nil }

// batchWork is that of one batch in which so many causes are struck.
func (r *ranking) batchWork(strikes int) cuts.Effort {
	const overhead = 150
	return cuts.Effort(overhead + len(r.Chances)/5 + strikes/3)
}

// serviceWork is that of one Machine.Serve.
func (r *ranking) serviceWork() cuts.Effort { return cuts.Effort(100 + 2*len(r.Chances)) }

// try evaluates a base with each of up to 64 additions, none of which repeats a cause.
// Its result leaves out Harm.Slowest, and is valid until the next call.
func (r *ranking) try(base []cuts.Cause, additions [][]cuts.Cause) []Harm {
	r.tester.Clear()
	for _, c := range base {
		r.tester.Strike(c, ^uint64(0))
	}
	strikes := len(base)
	for lane, added := range additions {
		strikes += len(added)
		for _, c := range added {
			r.tester.Strike(c, 1<<lane)
		}
	}
	o := r.tester.Serve()
	r.spent += r.batchWork(strikes) + cuts.Effort(bits.OnesCount64(o.Contested))*r.serviceWork()
	if r.Machine.HasMinSpeed() {
		r.spent += r.levelWork(o.Survives)
	}
	nodes, processors := len(r.Machine.Nodes()), r.Machine.Count(virtualnode.ProcessorClass)
	var listable, tied uint64
	for lane, added := range additions {
		h := Harm{NodesServed: nodes - o.NodesLost.Get(lane), Survives: o.Survives>>lane&1 != 0, Performance: processors - o.Idle.Get(lane)}
		r.harms[lane] = h
		if len(base)+len(added) < r.count || !r.admits(h) {
			continue
		}
		listable |= 1 << lane
		if h.Slowest = r.last().Slowest; len(r.sets) == r.most && h == r.last() {
			tied |= 1 << lane
		}
	}
	if tied &^= o.Contested; tied != 0 {
		listable &^= tied & r.keepingPace(tied)
	}
	for ; listable != 0; listable &= listable - 1 {
		lane := bits.TrailingZeros64(listable)
		r.list(slices.Concat(base, additions[lane]), lane)
	}
	return r.harms[:len(additions)]
}

// levelWork is what a least speed adds to a batch that serves every node in some lanes.
func (r *ranking) levelWork(lanes uint64) cuts.Effort {
	return cuts.Effort(len(r.Chances)/10 + 2*r.count*bits.OnesCount64(lanes))
}

// last is the least harm that is listed.
func (r *ranking) last() Harm {
	if len(r.sets) == 0 {
		return Harm{}
	}
	return r.sets[len(r.sets)-1].Harm
}

func (r *ranking) admits(h Harm) bool { return len(r.sets) < r.most || h.Compare(r.last()) < 0 }

// keepingPace returns lanes in which no node is slower than in the last set. Ties in all else are common, and this settles 64 at once.
func (r *ranking) keepingPace(lanes uint64) uint64 {
	pace := r.last().Slowest
	if pace > 1 { // no level of service is so high
		return 0
	}
	if pace != r.pace {
		r.pace, r.pacer = pace, r.Machine.WithMinSpeed(pace).NewBatch(r.Tunnels)
		r.pacer.Failed = r.tester.Failed
		r.spent += r.serviceWork()
	}
	r.spent += r.batchWork(0) + r.levelWork(lanes)
	return r.pacer.Survivors()
}

// list adds the set in a lane, if it is new and among the worst.
func (r *ranking) list(causes []cuts.Cause, lane int) {
	h := r.harms[lane]
	slices.Sort(causes)
	r.spent += cuts.Effort(len(causes))
	if !r.admits(h) || slices.ContainsFunc(r.sets, func(s Set) bool { return slices.Equal(s.Causes, causes) }) {
		return
	}
	if h.NodesServed == len(r.Machine.Nodes()) {
		h.Slowest, _ = r.tester.Service(lane).Slowest().Float64()
		r.spent += r.serviceWork()
	}
	at := len(r.sets)
	for at > 0 && h.Compare(r.sets[at-1].Harm) < 0 {
		at--
	}
	r.sets = slices.Insert(r.sets, at, Set{Causes: causes, Harm: h})
	r.sets = r.sets[:min(len(r.sets), r.most)]
}
