package optimize

import (
	"context"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/virtualnode"
)

// accuracy is how accurately a machine is measured.
type accuracy struct {
	share  float64     // of a failure probability that may be missed
	blocks int64       // of trials for each cause, for the performance
	effort cuts.Effort // at most
	extra  cuts.Effort // for measuring more accurately than the share asks
}

// measurement is a loss: what a search lowers, in a form that adds up over independent clusters.
// It is -ln(survival), or the performance that is lacking beside a machine with every spare.
type measurement struct {
	loss     float64
	accurate bool // as the accuracy asked; otherwise the loss may be too high
	spent    cuts.Effort
}

// extraEffort is granted only on a small machine. That has few patterns, so there is time to measure them more accurately.
func (sp *space) extraEffort(effort cuts.Effort) cuts.Effort {
	const useful = 4000 // any less would not get through the pairs of faults
	if len(sp.sites) > maxCluster || effort < useful {
		return 0
	}
	return effort
}

// measure takes a machine of which the first so many nodes are the design's.
func (sp *space) measure(ctx context.Context, system cuts.System, nodes int, how accuracy) measurement {
	key := sample.NewKey(sp.Seed, "design search")
	if sp.Objective == faults.BestPerformance {
		idle, spent := meanIdle(system, key, how)
		for _, n := range system.Machine.Nodes()[:nodes] {
			idle += float64(len(n.Switches) + sp.MaxSpares - len(n.Processors))
		}
		return measurement{idle, true, spent}
	}
	// Certain failure keeps a finite loss, or it would hide the progress of every other cluster.
	const nearlyCertain = 1 - 1e-12
	m := failure(ctx, system, key, sp.negligible/float64(len(sp.sites)), how)
	m.loss = -math.Log1p(-min(m.loss, nearlyCertain))
	return m
}

// failure measures a plain probability: from fatal sets, or from trials where too many sets are likely.
func failure(ctx context.Context, system cuts.System, key sample.Key, negligible float64, how accuracy) measurement {
	var spent cuts.Effort
	fromSets := func(share float64, effort cuts.Effort) measurement {
		r := cuts.Approximate(ctx, system, share, negligible, effort)
		spent += r.Spent
		if r.Missed > max(how.share*r.Found, negligible) {
			return measurement{r.Found + r.Missed, false, spent}
		}
		return measurement{r.Found, true, spent}
	}
	const finest, crowded = 1e-5, 2 // the least share, and the mean number of faults from which fatal sets are slow
	if how.extra > 0 {
		if m := fromSets(finest, how.extra); m.accurate {
			return m
		}
	}
	if floats.Sum(system.Chances) < crowded {
		return fromSets(how.share, how.effort)
	}
	if m := fromSets(how.share, how.effort/16); m.accurate {
		return m
	}
	trials := sampled(system, key, how)
	spent += trials.spent
	if trials.accurate {
		return measurement{trials.loss, true, spent}
	}
	m := fromSets(how.share, how.effort)
	if !m.accurate {
		m.loss = min(m.loss, trials.loss)
	}
	return m
}

// sampled counts failures until it has plenty, or sees that the effort will give too few. With too few, its result errs high.
func sampled(system cuts.System, key sample.Key, how accuracy) measurement {
	const plenty, unseen = 2000, 3
	enough := int64(1 / (how.share * how.share))
	tester, odds := cuts.NewTester(&system), sample.NewChances(system.Chances)
	perBlock := cuts.Effort(len(odds))
	most, blocks, failures := int64(how.effort/perBlock), int64(0), int64(0)
	for ; blocks == 0 || blocks < most && failures < plenty && (failures+unseen)*most > enough*blocks; blocks++ {
		tester.Clear()
		for c, chance := range odds {
			tester.Strike(cuts.Cause(c), chance.Block(key.Join(sample.Key(c)), blocks))
		}
		failures += int64(bits.OnesCount64(^tester.Survivors()))
	}
	m := measurement{accurate: failures >= enough, spent: cuts.Effort(blocks) * perBlock}
	if !m.accurate {
		failures += unseen
	}
	// One more trial that survives keeps the loss near that of a design with a few survivors.
	m.loss = min(float64(failures)/float64(blocks*virtualnode.Lanes+1), 1)
	return m
}

// meanIdle estimates the mean number of processors without a role. It makes each cause happen in turn,
// lets all others happen by chance, and divides what is lost among those that did. So every trial
// counts however rare faults are, and the estimate is exact where two never meet.
func meanIdle(system cuts.System, key sample.Key, how accuracy) (idle float64, spent cuts.Effort) {
	tester, causes := cuts.NewTester(&system), len(system.Chances)
	healthy, serving := tester.Serve().Idle.Get(0), cuts.Effort(causes/4)
	odds, happened := sample.NewChances(system.Chances), make([]uint64, causes)
	var others virtualnode.Counts
	draw := func(block int64) {
		others = virtualnode.Counts{}
		tester.Clear()
		for c := range happened {
			happened[c] = odds[c].Block(key.Join(sample.Key(c)), block)
			tester.Strike(cuts.Cause(c), happened[c])
			others.Add(happened[c])
		}
	}
	draw(0)
	serving *= cuts.Effort(1 + bits.OnesCount64(tester.Serve().Contested)) // each such lane is served on its own
	drawing := cuts.Effort(causes)
	how.blocks = min(how.blocks, 1+int64(how.effort/(drawing+serving)))
	spent = drawing * cuts.Effort(how.blocks)
	// In a large machine the blocks take turns at the causes.
	stride := 1 + int(serving*cuts.Effort(causes)*cuts.Effort(how.blocks)/how.effort)
	if int64(stride) < how.blocks {
		how.blocks -= how.blocks % int64(stride)
	}
	for block := range how.blocks {
		draw(block)
		var share [virtualnode.Lanes][2]float64 // of the forced cause, by whether it has happened by chance too
		for lane, count := range others.All() {
			share[lane] = [2]float64{1 / float64(count+1), 1 / float64(count)}
		}
		for c := int(block) % stride; c < causes; c += stride {
			if system.Chances[c] == 0 {
				continue
			}
			o, lost := tester.ServeWith(cuts.Cause(c)), 0.0
			for lane, count := range o.Idle.All() {
				lost += float64(float64(int(count)-healthy) * share[lane][happened[c]>>lane&1])
			}
			idle, spent = idle+float64(system.Chances[c]*lost), spent+serving+virtualnode.Lanes/2
		}
	}
	return float64(healthy) + idle*float64(stride)/float64(how.blocks*virtualnode.Lanes), spent
}
