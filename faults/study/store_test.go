package study

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// memoryStore keeps every draft, as if each had been the last before a kill.
type memoryStore struct {
	t      *testing.T
	mu     sync.Mutex
	blocks []Block
	lose   func(Block) bool
}

func (s *memoryStore) List(key Key) []Block {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.blocks), func(b Block) bool { return b.Key != key })
}

func (s *memoryStore) Load(key Key, span Span) (data []byte, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.blocks = slices.DeleteFunc(s.blocks, func(b Block) bool {
		if b.Key != key || b.Span != span {
			return false
		}
		if s.lose != nil && s.lose(b) {
			return true
		}
		data = b.Data
		return false
	})
	return data, nil
}

func (s *memoryStore) Save(finished, drafts []Block) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, b := range slices.Concat(finished, drafts) {
		if slices.ContainsFunc(s.blocks, func(o Block) bool { return o.Key == b.Key && o.Span == b.Span && !bytes.Equal(o.Data, b.Data) }) {
			s.t.Errorf("%v %v has two results", b.Key, b.Span)
		}
		s.blocks = append(s.blocks, b)
	}
	return nil
}

// kind is a study that saves its work.
type kind struct {
	name    string
	compute func(context.Context, []Point, Options) (table.Set, error)
	points  []Point
}

// kinds has a study for each way of saving. TestTheEngineHasItsNumbers pins their figures.
func kinds() []kind {
	of := func(name string, compute func(context.Context, []Point, Options) (table.Set, error), change func(*faults.Experiment, *faults.Campaign)) kind {
		e := fig15()
		e.Run.Warmup, e.Run.Cycles, e.Campaign.Probability, e.Campaign.Trials = 20, 150, 0.07, 21
		e.Campaign.Parts = []faults.PartKind{faults.Switches, faults.Processors}
		change(&e, &e.Campaign)
		points := byLayout(e, virtualnode.Simple, virtualnode.Hybrid)
		for i := range points {
			points[i].Fingerprint = fmt.Sprint(i)
		}
		return kind{name, compute, points}
	}
	withLifetimes := func(c *faults.Campaign, method faults.Method, unit faults.TimeUnit, mttf, mttr float64) {
		c.Method, c.Model = method, faults.ByLifetime
		c.Lifetime.MTTF.All, c.Lifetime.MTTR.All = faults.Span{Value: mttf, Unit: unit}, faults.Span{Value: mttr, Unit: unit}
		if mttr == 0 {
			c.Lifetime.MTTR.All = faults.Span{}
		}
		if method == faults.Structural {
			c.Lifetime.Mission = inHours(100)
		}
	}
	return []kind{
		of("emulated", Campaign, func(_ *faults.Experiment, c *faults.Campaign) { c.Corrupt = 0.1 }),
		of("emulated-wormhole", Campaign, func(e *faults.Experiment, _ *faults.Campaign) { e.Network.Switching = switchnet.Wormhole }),
		of("emulated-exhaustive", Campaign, func(_ *faults.Experiment, c *faults.Campaign) { c.Model, c.Count = faults.Exhaustive, 1 }),
		of("emulated-precise", Campaign, func(e *faults.Experiment, c *faults.Campaign) {
			e.Protocols, e.Traffic.Load, c.Probability, c.Precision = nil, 0.01, 0.2, 0.13
		}),
		of("emulated-precise-with-repair", Campaign, func(e *faults.Experiment, c *faults.Campaign) {
			e.Protocols, e.Traffic.Load, c.Probability, c.Precision, c.MaxTrials = nil, 0.01, 0.2, 0.01, 270
			e.Script = []faults.Event{{At: 1, Fail: []string{"proc/3"}}, {At: 60, Repair: []string{"proc/3"}}}
		}),
		of("emulated-lifetime", Campaign, func(_ *faults.Experiment, c *faults.Campaign) {
			withLifetimes(c, faults.Emulate, faults.Cycles, 300, 50)
		}),
		of("structural", Campaign, func(_ *faults.Experiment, c *faults.Campaign) { c.Method, c.Trials = faults.Structural, 100_001 }),
		of("structural-count", Campaign, func(_ *faults.Experiment, c *faults.Campaign) {
			c.Method, c.Model, c.Count, c.Trials = faults.Structural, faults.ByCount, 4, 5001
		}),
		of("structural-exhaustive", Campaign, func(_ *faults.Experiment, c *faults.Campaign) {
			c.Method, c.Model, c.Count = faults.Structural, faults.Exhaustive, 4
		}),
		of("structural-precise", Campaign, func(_ *faults.Experiment, c *faults.Campaign) { c.Method, c.Precision = faults.Structural, 0.05 }),
		of("structural-rare", Campaign, func(_ *faults.Experiment, c *faults.Campaign) {
			c.Method, c.Probability, c.Precision, c.MaxTrials = faults.Structural, 1e-6, 0.1, 5000
		}),
		of("distances", Campaign, func(_ *faults.Experiment, c *faults.Campaign) {
			c.Method, c.Trials, c.Distances = faults.Structural, 701, true
		}),
		of("saturation", Campaign, func(e *faults.Experiment, c *faults.Campaign) {
			e.Topology.Rank, e.Protocols, e.FindSaturation, c.Probability, c.Trials = 1, nil, true, 0.2, 3
		}),
		of("lifetime", Campaign, func(_ *faults.Experiment, c *faults.Campaign) {
			withLifetimes(c, faults.Structural, faults.Hours, 200, 20)
			c.Trials = 701
		}),
		of("lifetime-rare", Campaign, func(_ *faults.Experiment, c *faults.Campaign) {
			withLifetimes(c, faults.Structural, faults.Hours, 1e7, 0)
			c.Precision, c.MaxTrials = 0.1, 300
		}),
		of("run", Run, func(e *faults.Experiment, _ *faults.Campaign) { e.Script = fig16(50).Script }),
		of("compare", Compare, func(e *faults.Experiment, c *faults.Campaign) {
			e.Protocols, e.Traffic.Load, c.Method, c.Trials, c.Precision, c.MaxTrials = nil, 0, faults.Structural, 1001, 0.3, 5000
		}),
	}
}

func (k kind) with(t *testing.T, o Options) (table.Set, *Coverage) {
	t.Helper()
	o.Coverage, o.Pictures = new(Coverage), true
	return must(k.compute(t.Context(), k.points, o)), o.Coverage
}

func (k kind) check(t *testing.T, how string, o Options, want table.Set) {
	t.Helper()
	if got, coverage := k.with(t, o); !reflect.DeepEqual(got, want) || !coverage.Complete() {
		t.Errorf("%s: the tables differ, or the coverage has the gaps %v", how, coverage.incomplete)
	}
}

// stopAt cancels a study once it has done so many thirds.
func (k kind) stopAt(t *testing.T, thirds int64, store Store) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := k.compute(ctx, k.points, Options{Store: store, Pictures: true, Workers: 1, Progress: func(done, total int64) {
		if 3*done >= thirds*min(total, 600) {
			cancel()
		}
	}})
	if err != nil && !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
}

func TestATrialThatIsMeasuredTwiceCountsOnce(t *testing.T) {
	all := kinds()
	k := all[slices.IndexFunc(all, func(k kind) bool { return k.name == "distances" })]
	store := &memoryStore{t: t}
	if _, c := k.with(t, Options{Store: store, Recall: true}); !reflect.DeepEqual(c.Points[0].Missing, []Span{{To: 701}}) || c.Points[0].Done != 0 {
		t.Errorf("before any work: %+v", c.Points[0])
	}
	if _, c := k.with(t, Options{Store: store}); c.Points[0].Done != 701 || c.Points[0].Total != 701 {
		t.Errorf("after all work: %+v", c.Points[0])
	}
}

func TestEveryKindGivesTheSameTablesHoweverItIsDivided(t *testing.T) {
	for _, k := range kinds() {
		t.Run(k.name, func(t *testing.T) {
			want, _ := k.with(t, Options{})

			resumed := &memoryStore{t: t}
			k.stopAt(t, 1, resumed)
			k.stopAt(t, 2, resumed)
			k.check(t, "resumed", Options{Store: resumed, Workers: 3}, want)
			finished := &memoryStore{t: t, blocks: slices.Clone(resumed.blocks)}
			for _, b := range resumed.blocks { // as if each round had ended during a save
				b.Draft = true
				finished.blocks = append(finished.blocks, b)
			}
			before := len(finished.blocks)
			if k.check(t, "again", Options{Store: finished}, want); len(finished.blocks) != before {
				t.Error("a finished study saved more")
			}
			loads := 0
			resumed.lose = func(Block) bool { loads++; return loads == 1 }
			k.check(t, "with a lost block", Options{Store: resumed}, want)
			if k.name == "compare" {
				return
			}

			// Each has a store of its own, so that they overlap.
			shared := &memoryStore{t: t}
			for _, shard := range []Shard{{6, 7}, {0, 2}, {1, 3}, {2, 3}} {
				if _, coverage := k.with(t, Options{Store: shared, Recall: true}); !coverage.Awaits(Shard{}) && shard.Index == 0 {
					t.Errorf("nothing is awaited before shard %v", shard)
				}
				own := &memoryStore{t: t}
				k.with(t, Options{Store: own, Shard: shard})
				_ = shared.Save(own.blocks, nil)
				if _, coverage := k.with(t, Options{Store: shared, Recall: true}); coverage.Awaits(shard) {
					t.Errorf("shard %v is still awaited", shard)
				}
			}
			k.check(t, "merged", Options{Store: shared, Recall: true}, want)
		})
	}
}

func named(name string) kind {
	all := kinds()
	return all[slices.IndexFunc(all, func(k kind) bool { return k.name == name })]
}

func (k kind) withTrials(trials int64) kind {
	k.points = slices.Clone(k.points)
	for i := range k.points {
		k.points[i].Experiment.Campaign.Trials = trials
	}
	return k
}

func TestMoreTrialsOrPointsComputeOnlyWhatIsMissing(t *testing.T) {
	for name, kept := range map[string]int64{"emulated": 13, "structural": 960, "lifetime": 320} {
		full, store := named(name), &memoryStore{t: t}
		few := full.withTrials(map[string]int64{"emulated": 13, "structural": 1000, "lifetime": 333}[name])
		few.points = few.points[1:]
		fewer, _ := few.with(t, Options{Store: store})
		if _, coverage := full.with(t, Options{Store: store, Recall: true}); coverage.Points[0].Done != 0 || coverage.Points[1].Done != kept {
			t.Errorf("%s has %+v, want %d trials of the second point", name, coverage.Points, kept)
		}
		want, _ := full.with(t, Options{})
		full.check(t, name+" raised", Options{Store: store}, want)
		few.check(t, name+" lowered again", Options{Store: store, Recall: true}, fewer)
	}
}

// A sweep of campaign.trials has points with one fingerprint.
func TestPointsMayShareAFingerprint(t *testing.T) {
	k, store := named("emulated"), &memoryStore{t: t}
	k.points = []Point{k.withTrials(11).points[0], k.points[0]}
	want, _ := k.with(t, Options{})
	for i := range int64(3) {
		k.with(t, Options{Store: store, Shard: Shard{i, 3}})
	}
	k.check(t, "merged", Options{Store: store, Recall: true}, want)
}

func TestAPartialResultIsThatOfTheFirstTrials(t *testing.T) {
	for _, name := range []string{"emulated", "emulated-lifetime", "structural", "structural-exhaustive"} {
		k, store := named(name), &memoryStore{t: t}
		k.with(t, Options{Store: store, Shard: Shard{0, 3}})
		k.with(t, Options{Store: store, Shard: Shard{2, 3}})
		got, coverage := k.with(t, Options{Store: store, Recall: true})
		if coverage.Complete() {
			t.Fatalf("%s is complete without a shard", name)
		}
		if name == "structural-exhaustive" {
			if got.Find("campaign") != nil {
				t.Error("the first sets of an exhaustive campaign were taken for a sample")
			}
			continue
		}
		want, _ := k.withTrials(coverage.Points[0].Missing[0].From).with(t, Options{})
		for _, column := range []string{"trials", "survival", "performance_mean_low"} {
			if got[0].Cell(0, column) != want[0].Cell(0, column) {
				t.Errorf("%s has %s %v, want %v", name, column, got[0].Cell(0, column), want[0].Cell(0, column))
			}
		}
	}
}

func TestShardsShareAPreciseEmulation(t *testing.T) {
	k, store := named("emulated-precise"), &memoryStore{t: t}
	k.with(t, Options{Store: store, Shard: Shard{1, 4}})
	_, coverage := k.with(t, Options{Store: store, Recall: true})
	for _, a := range coverage.Points {
		if a.Total <= 256 || 4*a.Done != a.Total || a.Open {
			t.Errorf("got %+v, want a quarter of several rounds", a)
		}
	}
}

// brokenStore fails from its second call on.
type brokenStore struct {
	memoryStore
	offered []Block
	calls   int
}

var errFull = errors.New("full")

func (s *brokenStore) Save(finished, drafts []Block) error {
	if s.calls++; s.calls == 1 {
		return nil
	}
	s.offered = slices.Concat(finished, drafts)
	return errFull
}

func TestAStoreThatFailsStopsTheWorkAndIsOfferedAllOfIt(t *testing.T) {
	k, store := named("emulated"), &brokenStore{}
	k.points[1].Experiment.Campaign.Trials = faults.MaxTrials
	if _, err := Campaign(t.Context(), k.points, Options{Store: store}); !errors.Is(err, errFull) {
		t.Fatal(err)
	}
	_, coverage := k.with(t, Options{Store: &memoryStore{blocks: store.offered}, Recall: true})
	if done := coverage.Points[0].Done + coverage.Points[1].Done; store.calls != 3 || done == 0 || len(store.offered) > 100 {
		t.Errorf("%d calls offered %d trials in %d blocks", store.calls, done, len(store.offered))
	}
}
