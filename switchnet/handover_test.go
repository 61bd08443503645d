package switchnet_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func TestATableThatIsHandedOverServesAsWellAsTwo(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(20)) {
		r := rand.New(rand.NewPCG(seed, 23))
		m, c := build(t, excess(4), protected(pick(r, virtualnode.Layouts()...))), switchnet.DefaultConfig()
		c.Recovery, c.RouteCycles = switchnet.Distributed.Choices()[seed%2], 50
		// run fails and repairs parts, and counts the times at which the newest routes have no table.
		run := func(n *switchnet.Network) (onDemand int) {
			r := rand.New(rand.NewPCG(seed, 25))
			start(t, n, switchnet.Run{Seed: seed, View: viewOf(m, c, nil), Supervisor: &supervisor{m: m, c: c, n: n}, Traffic: uniform(0.1, 5), Cycles: 3000})
			for n.Now() < 6000 {
				if failed := n.Failed().List(); n.Now() < 2000 && r.IntN(16) == 0 {
					i := n.Change(randomParts(r, m.Hardware(), 1), failed[:min(len(failed), r.IntN(2))])
					if c.Recovery == switchnet.Instant {
						n.Reroute(viewOf(m, c, n.Failed()), i)
					}
				}
				if n.RunUntil(n.Now() + 10); !n.HasTable() {
					onDemand++
				}
			}
			return onDemand
		}
		plain, shared := newNetwork(t, m, c), newNetwork(t, m, c)
		shared.ShareTable()
		run(plain)
		onDemand, first := run(shared), shared.Tally()
		got, want := first.Traffic, plain.Tally().Traffic
		if onDemand == 0 || !shared.HasTable() || got.Pending() != want.Pending() || got.Delivered < want.Delivered*995/1000 {
			t.Fatalf("seed %d: on demand at %d times, table at the end: %v; %+v, and with two tables %+v", seed, onDemand, shared.HasTable(), got, want)
		}
		if run(shared); shared.Tally() != first {
			t.Fatalf("seed %d: a second run differs", seed)
		}
		rows, _ := shared.FillTable()
		if fresh, _ := plain.FillTable(); !slices.EqualFunc(rows, fresh, slices.Equal) {
			t.Fatalf("seed %d: the tables differ", seed)
		}
	}
}

func TestAPacketKeepsARouteFoundOnDemandOnlyWhileItIsBest(t *testing.T) {
	t.Parallel()
	m, c := build(t, excess(5), layout(virtualnode.Direct)), switchnet.DefaultConfig()
	c.Recovery, c.DetectionCycles = switchnet.Instant, 0
	h := m.Hardware()
	for seed := range uint64(seeds(40)) {
		r := rand.New(rand.NewPCG(seed, 24))
		views := [2]switchnet.PartSet{h.NewPartSet(), h.NewPartSet()}
		for range 60 { // links between switches, which fail or are repaired
			views[seed%2].Put(h.LinkPart(switchnet.Link(r.IntN(len(m.Graph().Links())))), true)
		}
		traffic, hops := uniform(0, 5), []switchnet.Hop(nil)
		traffic.Pattern, traffic.Trace = switchnet.Traced, []switchnet.TracePacket{{From: topology.Node(-1 - r.IntN(31)), To: topology.Node(r.IntN(32))}}
		n := newNetwork(t, m, c)
		n.DropTable()
		start(t, n, switchnet.Run{View: viewOf(m, c, views[0]), Traffic: traffic, Cycles: 1000, Trace: func(hop switchnet.Hop) { hops = append(hops, hop) }})
		n.RunUntil(2)
		n.Reroute(viewOf(m, c, views[1]), n.Change(views[1].List(), views[0].List()))
		n.RunUntil(1000)
		d, first, last := damaged{n, h, c, viewOf(m, c, views[1])}, switchnet.Endpoint{Processor: hops[0].To}, hops[len(hops)-1]
		for _, port := range h.Ports(first.Processor) {
			first.Ports = append(first.Ports, port.Link)
		}
		want, _ := d.best(switchnet.NoAddress, last.Destination, first, []switchnet.Endpoint{{Processor: last.To, Ports: []switchnet.Link{last.Link}}})
		if got := last.Arrives - hops[1].Leaves; float64(got) != want || n.Tally().Traffic.Dropped != 0 {
			t.Errorf("seed %d: %d cycles from the first switch, want %v; %+v", seed, got, want, n.Tally().Traffic)
		}
	}
}
