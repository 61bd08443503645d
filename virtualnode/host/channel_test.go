package host_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/host"
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/ordering"
)

const casts = 7 * 6 * 60 // the messages of chatter at rank 2

func chatter(kind protocol.ChannelKind) *ordering.Broadcast {
	s := ordering.NewBroadcast()
	s.Count, s.Channel.Kind = 60, kind
	return s
}

func TestEachChannelDoesItsHarmAndNoOther(t *testing.T) {
	cut := chatter(protocol.Partitioned)
	cut.Channel.Groups = [][]int{{0, 1}, {2}}
	healing := *cut
	healing.Channel.From, healing.Channel.Until = 10_000, 10_001
	for _, c := range []struct {
		spec             *ordering.Broadcast
		lost, duplicates float64
		late             bool
	}{
		{spec: chatter(protocol.FIFO)},
		{spec: chatter(protocol.Lossy), lost: 0.1},
		{spec: chatter(protocol.Duplicating), duplicates: 0.1},
		{spec: chatter(protocol.Reorder), late: true},
		{spec: cut, lost: 2 * (2*1 + 2*4 + 1*4) / 42.0},
		{spec: &healing},
	} {
		tr := newTrial(t, machine(2, virtualnode.Hybrid), c.spec)
		tr.start(1, 0.3)
		r := tr.settle()
		near := func(name string, share float64) bool { // within four standard deviations
			return math.Abs(float64(r.Figure(name).Number)-share*casts) <= 4*math.Sqrt(casts*share*(1-share))
		}
		if r.Verdict != protocol.Holds || r.Figure("messages").Number != casts ||
			!near("lost", c.lost) || !near("duplicates", c.duplicates) || (r.Figure("late").Number > 0) != c.late {
			t.Errorf("%+v: %+v", c.spec.Channel, r)
		}
		packets := casts + r.Figure("duplicates").Number
		if c.spec.Channel.Is(protocol.Partitioned) {
			packets -= r.Figure("lost").Number
		}
		if got := tr.net.Tally().Messages.Delivered; got != packets {
			t.Errorf("%+v: %d packets, want %d", c.spec.Channel, got, packets)
		}
	}
}

func TestALargeMessageTakesManyPackets(t *testing.T) {
	perPacket := switchnet.DefaultConfig().BufferFlits * flitBytes
	for bytes, packets := range map[int]int64{perPacket: 1, perPacket + 1: 2, 4 * perPacket: 4} {
		spec := ordering.NewBroadcast()
		spec.Bytes = bytes
		tr := newTrial(t, machine(2, virtualnode.Hybrid), spec)
		tr.start(1, 0)
		r := tr.settle()
		// A processor sends a flit a cycle, and each has twelve messages to send.
		if r.Verdict != protocol.Holds || tr.net.Tally().Messages.Delivered != 84*packets || r.Figure("cycles_to_finish").Number < int64(12*bytes/flitBytes) {
			t.Errorf("%d bytes: %+v in %d packets", bytes, r, tr.net.Tally().Messages.Delivered)
		}
	}
}

func TestTheNetworkSaysWhatAFlitCarries(t *testing.T) {
	c, spec := switchnet.DefaultConfig(), ordering.NewBroadcast()
	spec.Bytes = 1024
	for size, packets := range map[int]int64{4: 16, 64: 1} {
		c.FlitBytes = size
		tr := newTrial(t, machine(2, virtualnode.Hybrid))
		tr.Host = must(host.New(tr.machine, c, []protocol.Spec{spec}))
		tr.start(1, 0)
		if r, got := tr.settle(), tr.net.Tally().Messages.Delivered; r.Verdict != protocol.Holds || got != 84*packets {
			t.Errorf("flits of %d bytes: %+v in %d packets", size, r, got)
		}
	}
}

// Faults strike and heal while the messages flow. Unless a node's memory dies, all arrive in order.
func TestFIFOOutlivesFaultsAndHandovers(t *testing.T) {
	spec := chatter(protocol.FIFO)
	spec.Count, spec.Bytes = 12, 300
	m := machine(2, virtualnode.Hybrid)
	reused, handovers, statuses := newTrial(t, m, spec), 0, map[string]int{}
	for seed := range seeds(60) {
		play := func(tr *trial) protocol.Result {
			r := rand.New(rand.NewPCG(seed, 0))
			tr.start(seed, 0, "proc/3", "proc/2") // their repair relieves the backups, which hand over
			for range 3 {
				var parts []switchnet.Part
				for range 8 {
					if p := switchnet.Part(r.IntN(m.Hardware().Parts())); int(p) >= len(m.Hardware().Devices) || r.IntN(6) == 0 {
						parts = append(parts, p)
					}
				}
				tr.run(r.IntN(300))
				tr.change(parts[:min(len(parts), 1+r.IntN(8))], nil)
				tr.run(40)
				tr.notice()
				tr.run(r.IntN(300))
				tr.change(nil, tr.net.Failed().List())
				tr.notice()
			}
			return tr.settle()
		}
		r := play(reused)
		if r.Verdict != protocol.Holds && !r.Excused || r.Violations > 0 {
			t.Fatalf("seed %d: %+v", seed, r)
		}
		if fresh := play(newTrial(t, m, spec)); !reflect.DeepEqual(r, fresh) {
			t.Fatalf("seed %d: a reused host gives %+v, and a new one %+v", seed, r, fresh)
		}
		statuses[r.Figure("status").Text]++
		for _, e := range reused.events {
			if e.Kind == host.Handover && r.Verdict == protocol.Holds && int64(e.Cycle) < r.Figure("cycles_to_finish").Number {
				handovers++
			}
		}
	}
	if handovers < 5 || statuses["stalled: node restarted empty"] == 0 {
		t.Errorf("the faults are too tame: %d handovers, and %v", handovers, statuses)
	}
}

// strict tolerates no mishap.
type strict struct{ *ordering.Broadcast }

func (s strict) Needs() protocol.Needs { return s.Options.Needs() }

func TestAMishapOutsideTheAssumptionsStallsAtOnce(t *testing.T) {
	fail := func(name string) func(*trial) { return func(tr *trial) { tr.fail(name); tr.notice() } }
	for _, c := range []struct {
		layout virtualnode.Layout
		kind   protocol.ChannelKind
		lost   []string
		strike func(*trial)
		want   protocol.Mishap
	}{
		{virtualnode.Direct, protocol.FIFO, nil, fail("proc/3"), protocol.NodeLoss},
		{virtualnode.Direct, protocol.FIFO, []string{"proc/3"}, func(tr *trial) { tr.repair("proc/3"); tr.notice() }, protocol.NodeReturn},
		{virtualnode.Hybrid, protocol.FIFO, nil, fail("proc/3"), protocol.Restart},
		{virtualnode.Hybrid, protocol.FIFO, nil, (*trial).CorruptAll, protocol.Corruption},
		{virtualnode.Hybrid, protocol.Lossy, nil, func(*trial) {}, protocol.MessageLoss},
		{virtualnode.Hybrid, protocol.Duplicating, nil, func(*trial) {}, protocol.Duplication},
		{virtualnode.Hybrid, protocol.Reorder, nil, func(*trial) {}, protocol.Reordering},
	} {
		tr := newTrial(t, machine(2, c.layout), strict{chatter(c.kind)})
		tr.start(1, 0, c.lost...)
		tr.run(150)
		c.strike(tr)
		r := tr.Results()[0]
		if !tr.Settled() || r.Verdict != protocol.Stalled || !r.Excused || r.Figure("status").Text != protocol.StatusStalled+c.want.String() {
			t.Errorf("%v: %+v", c.want, r)
		}
		tr.run(2000)
		if !reflect.DeepEqual(tr.Results()[0], r) || tr.net.Tally().Messages.Pending() != 0 {
			t.Errorf("%v: it went on to %+v", c.want, tr.Results()[0])
		}
	}
}

func TestMishapsBeforeTheStartOrAfterTheEndDoNoHarm(t *testing.T) {
	spec := ordering.NewBroadcast()
	spec.Start = 500
	tr := newTrial(t, machine(2, virtualnode.Direct), spec)
	tr.start(1, 0)
	tr.run(100)
	tr.fail("proc/3")
	tr.notice()
	tr.CorruptAll()
	if tr.Settled() || tr.Results()[0].Verdict != protocol.Undecided {
		t.Errorf("before the start: %+v", tr.Results()[0])
	}
	r := tr.settle()
	if r.Verdict != protocol.Holds || r.Figure("messages").Number != 6*5*2 || r.Figure("cycles_to_finish").Number > 100 {
		t.Errorf("%+v", r)
	}
	tr.fail("proc/2")
	tr.notice()
	if !reflect.DeepEqual(tr.Results()[0], r) {
		t.Errorf("after the end: %+v", tr.Results()[0])
	}
}

func TestMessagesAllocateNothing(t *testing.T) {
	for _, kind := range []protocol.ChannelKind{protocol.FIFO, protocol.Lossy, protocol.Duplicating, protocol.Reorder, protocol.Datagram} {
		tr := newTrial(t, machine(2, virtualnode.Hybrid), chatter(kind))
		for range 2 { // the first run grows the storage
			tr.start(1, 0)
			tr.run(3000)
		}
		tr.start(1, 0)
		if allocations := testing.AllocsPerRun(3, func() { tr.run(70) }); allocations > 0 || tr.Results()[0].Figure("received").Number < 500 {
			t.Errorf("%s: %v allocations, for %+v", kind, allocations, tr.Results()[0])
		}
	}
}
