package host_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/phasesync"
)

// storm strikes with overlapping faults, repairs and corruption. Half of the faults hit a host, and
// the machine's knowledge lags behind the truth.
func (t *trial) storm(r *rand.Rand) {
	hardware := t.machine.Hardware()
	var news switchnet.PartSet
	for range 1 + r.IntN(8) {
		t.run(r.IntN([]int{4, 60, 600}[r.IntN(3)]))
		failed := t.net.Failed().List()
		part := switchnet.Part(r.IntN(hardware.Parts()))
		if d := t.Processor(switchnet.Address(r.IntN(hardware.Addresses))); d != switchnet.NoDevice && r.IntN(2) == 0 {
			part = switchnet.Part(d)
		}
		switch luck := r.IntN(8); {
		case luck < 2 && len(failed) > 0:
			t.change(nil, failed[r.IntN(len(failed)):][:1])
		case luck == 2:
			t.CorruptAll()
		case luck == 3:
			t.Corrupt([]switchnet.Address{switchnet.Address(r.IntN(hardware.Addresses))})
		default:
			t.change([]switchnet.Part{part}, nil)
		}
		if news != nil && t.incident >= 0 && r.IntN(2) == 0 {
			t.learn(news)
		}
		news = slices.Clone(t.net.Failed())
	}
	if t.incident >= 0 {
		t.run(40)
		t.notice()
	}
}

// wantStable runs until the synchronizer stabilizes and then for more waves, and returns how long
// stabilization took. It returns -1 if the root is lost.
func (t *trial) wantStable(name string, waves int64) int64 {
	t.Helper()
	if !t.service.Served(must(t.machine.Address(0))) {
		if r := t.Results()[0]; !t.Settled() || figure(r, "status").Text != phasesync.StatusRootLost {
			t.Fatalf("%s: without a root, %+v", name, r)
		}
		return -1
	}
	r := t.settle()
	if r.Verdict != protocol.Holds {
		t.Fatalf("%s: %+v", name, r)
	}
	goal := figure(r, "phases_completed").Number + waves
	for end := t.net.Now() + 4*settleCycles; figure(r, "phases_completed").Number < goal; r = t.Results()[0] {
		if t.run(500); t.net.Now() > end {
			t.Fatalf("%s: the waves stopped: %+v", name, r)
		}
	}
	if r.Verdict != protocol.Holds || r.Violations != 0 {
		t.Fatalf("%s: after stabilization, %+v", name, r)
	}
	return figure(r, "stabilization_cycles").Number
}

func TestSynchronizerStabilizesAfterAnyStorm(t *testing.T) {
	for _, c := range []struct {
		rank  int
		load  float64
		seeds uint64 // for each layout
		waves int64
	}{
		{2, 0.1, 60, 4}, {3, 0.1, 20, 4}, {4, 0.1, 6, 3}, {5, 0.1, 2, 2},
		{2, 1, 12, 3}, {3, 1, 3, 2}, {4, 1, 1, 1},
	} {
		var times []int64
		for i, layout := range virtualnode.Layouts() {
			tr := newTrial(t, machine(c.rank, layout), phasesync.Default())
			for seed := range seeds(c.seeds) {
				tr.start(seed, c.load)
				tr.storm(rand.New(rand.NewPCG(seed, uint64(i))))
				name := fmt.Sprintf("rank %d, %s, load %v, seed %d", c.rank, layout, c.load, seed)
				if took := tr.wantStable(name, c.waves); took >= 0 {
					times = append(times, took)
				}
			}
		}
		slices.Sort(times)
		t.Logf("rank %d, load %v: %d trials with a root, median %d cycles, most %d",
			c.rank, c.load, len(times), times[len(times)/2], times[len(times)-1])
	}
}
