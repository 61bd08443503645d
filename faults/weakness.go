package faults

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tritnet/tritnet/faults/cuts"
	"github.com/tritnet/tritnet/faults/sample"
	"github.com/tritnet/tritnet/faults/stats"
	"github.com/tritnet/tritnet/switchnet"
)

// A search is quick, so that nobody waits for it, unless the user has asked for its result.
const (
	quickSearch    cuts.Effort = 2e6
	thoroughSearch cuts.Effort = 5e8
	quickCauses                = 100_000 // beyond these, even preparing takes too long
)

func searchEffort(thorough bool) cuts.Effort {
	if thorough {
		return thoroughSearch
	}
	return quickSearch
}

// SmallestFatalSets searches among the causes that can happen, with the script's faults as given.
// It takes a fraction of a second at most or, if thorough, about a quarter of a minute.
func (p *Plan) SmallestFatalSets(ctx context.Context, thorough bool) cuts.Fatal {
	if !thorough && p.Causes() > quickCauses {
		return cuts.Fatal{}
	}
	return cuts.Smallest(ctx, p.System(), searchEffort(thorough))
}

// FatalSetsKey is equal for plans that have the same machine and the same fatal sets.
func (p *Plan) FatalSetsKey() string {
	s := p.fixedSystem()
	key := fmt.Appendf(nil, "%p %v %v %v", s.Machine, s.Tunnels, s.Failed, s.Groups)
	for _, span := range p.spans() {
		key = fmt.Append(key, span.to, span.probability > 0)
	}
	return string(key)
}

// NodeCuts is cuts.NodeCuts under the plan's routing, with an effort that grows with the machine.
func (p *Plan) NodeCuts(ctx context.Context, thorough bool) []int {
	return cuts.NodeCuts(ctx, p.Machine, p.Network.Routing.TakesTunnels(), searchEffort(thorough)+cuts.Effort(4*p.Causes()))
}

var plainName = regexp.MustCompile(`^[\w/~()+.-]+$`)

// Scenario returns a value for --set that replaces the script: from cycle 0, the parts of some
// causes are failed, and those that the script leaves so.
func (p *Plan) Scenario(causes []cuts.Cause) string {
	system := p.fixedSystem()
	parts := system.Failed
	for _, c := range causes {
		parts = append(parts, system.Parts(c)...)
	}
	if len(parts) == 0 {
		return "faults=[]"
	}
	slices.Sort(parts)
	var names []string
	for _, part := range slices.Compact(parts) {
		names = append(names, p.yamlName(part))
	}
	return "faults=[{fail: [" + strings.Join(names, ", ") + "]}]"
}

// yamlName quotes the names that a topology file may give, and leaves no quote that would end a shell's.
func (p *Plan) yamlName(part switchnet.Part) string {
	name := p.Machine.Name(part)
	if plainName.MatchString(name) {
		return name
	}
	return strings.ReplaceAll(strconv.Quote(name), "'", `\x27`)
}

// Importance is the part that a cause has in failures.
type Importance struct {
	Cause       cuts.Cause
	Probability float64
	// Birnbaum is the chance that the cause decides: that the machine fails with it and survives without.
	Birnbaum stats.Estimate
	// Share is that of the failures which would not be without it.
	Share stats.Estimate
}

// Ranking lists the causes that can happen, the most important first.
type Ranking struct {
	Causes    []Importance
	Failures  int64 // that were examined; without any, there are no Causes
	Estimator Estimator
}

// tally counts the causes that are critical in some failures.
type tally struct {
	bench           *cuts.Bench
	critical        []int64 // by cause
	draws, failures int64
	batches         int64 // evaluated so far
	scratch         []cuts.Cause
}

func (t *tally) examine(causes []cuts.Cause) {
	t.scratch, _ = t.bench.Critical(t.scratch[:0], causes)
	for _, c := range t.scratch {
		t.critical[c]++
	}
	t.failures++
	t.batches += int64(1 + len(causes)/sample.BlockTrials)
}

// run draws blocks until so many batches have been evaluated.
func (t *tally) run(ctx context.Context, batches int64, draw func(block int64)) {
	for ; t.batches < batches && ctx.Err() == nil; t.draws += sample.BlockTrials {
		draw(t.draws / sample.BlockTrials)
		t.batches++
	}
}

// Importance ranks the causes of a campaign under ByProbability. A cause that is critical in a
// failure has happened, so its importance is the chance of such a failure over its own.
// Failures come from the campaign's first trials or, if they are rare, from the fatal sets.
func (p *Plan) Importance(ctx context.Context, thorough bool) (Ranking, error) {
	const tolerable = 0.04 // the share of the failures that the fatal sets may miss
	e, err := NewEvaluator(p)
	if err != nil {
		return Ranking{}, err
	}
	system, work, precision, effort := p.System(), 5e7, 0.02, quickSearch/4
	if thorough {
		work, precision, effort = 5e9, 0.005, thoroughSearch/8
	}
	batches := max(p.trialsFor(work)/sample.BlockTrials, 256)
	t := &tally{bench: cuts.NewBench(&system), critical: make([]int64, p.Causes())}
	plain := func(block int64) {
		e.strike(block)
		if failures := ^e.batch.Survivors(); failures != 0 {
			cuts.EachLane(e.sampler.Block(block), failures, t.examine)
		}
	}
	if t.run(ctx, batches/8, plain); 4*t.failures < t.batches {
		rare := cuts.Probability(ctx, system, precision, p.Seed, effort)
		if rare.Sets > 0 && (rare.Missed < tolerable*rare.Value || t.failures < 2) {
			t = &tally{bench: t.bench, critical: make([]int64, p.Causes())}
			t.run(ctx, batches, func(int64) { rare.Draw(t.examine) })
			return t.ranking(system.Chances, FromFatalSets, rare.Sum, rare.Missed), ctx.Err()
		}
	}
	t.run(ctx, batches, plain)
	return t.ranking(system.Chances, Sampled, 1, 0), ctx.Err()
}

// ranking takes the draws to stand for outcomes with this chance in all, and failures with another to be missed.
func (t *tally) ranking(chances []float64, estimator Estimator, covered, missed float64) Ranking {
	r := Ranking{Failures: t.failures, Estimator: estimator}
	if t.failures == 0 {
		return r
	}
	unseen := missed / (missed + covered*stats.Proportion(t.failures, t.draws).Low) // a share of all failures, at most
	known := map[int64][2]stats.Estimate{}
	for c, chance := range chances {
		if chance == 0 {
			continue
		}
		hits := t.critical[c]
		if _, ok := known[hits]; !ok {
			known[hits] = [2]stats.Estimate{stats.Proportion(hits, t.draws), stats.Proportion(hits, t.failures)}
		}
		joint, share, scale := known[hits][0], known[hits][1], covered/chance
		r.Causes = append(r.Causes, Importance{
			Cause: cuts.Cause(c), Probability: chance,
			Birnbaum: stats.Estimate{Value: min(1, scale*joint.Value), Low: min(1, scale*joint.Low), High: min(1, scale*joint.High+missed/chance)},
			Share:    stats.Estimate{Value: share.Value, Low: share.Low * (1 - unseen), High: share.High + unseen*(1-share.High)},
		})
	}
	slices.SortStableFunc(r.Causes, func(a, b Importance) int {
		return cmp.Or(cmp.Compare(b.Birnbaum.Value, a.Birnbaum.Value), cmp.Compare(b.Share.Value, a.Share.Value))
	})
	return r
}
