package switchnet_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// dependencies is the graph of which channel's buffers wait for which.
type dependencies struct{ *simple.DirectedGraph }

func (g dependencies) add(h *switchnet.Hardware, route []switchnet.Device) {
	id := func(i int) simple.Node { return simple.Node(int(route[i])*len(h.Devices) + int(route[i+1])) }
	// The last channel ends at the receiver, which has no buffer to wait for.
	for i := 0; i+3 < len(route); i++ {
		g.SetEdge(g.NewEdge(id(i), id(i+1)))
	}
}

func (g dependencies) acyclic() bool {
	_, err := topo.Sort(g)
	return err == nil
}

// joinedBySwitches reports whether switches alone lead from a device to a receiver's ports.
func (d damaged) joinedBySwitches(at switchnet.Device, to switchnet.Address, receiver switchnet.Endpoint) bool {
	seen := map[switchnet.Device]bool{at: true}
	for queue := []switchnet.Device{at}; len(queue) > 0; queue = queue[1:] {
		for _, port := range d.h.Ports(queue[0]) {
			spec := d.h.Devices[port.Peer]
			switch {
			case !d.h.Carries(port.Link, d.view.Failed):
			case port.Peer == receiver.Processor && slices.Contains(receiver.Ports, port.Link):
				return true
			case spec.Kind == switchnet.Switch && !seen[port.Peer]:
				seen[port.Peer], queue = true, append(queue, port.Peer)
			case spec.Relay && spec.Address == to && d.h.Devices[queue[0]].Kind == switchnet.Switch:
				if l, ok := d.h.Between(port.Peer, receiver.Processor); ok && d.h.Carries(l, d.view.Failed) && slices.Contains(receiver.Ports, l) {
					return true
				}
			}
		}
	}
	return false
}

func TestEscapeRoutesArriveAndCannotDeadlock(t *testing.T) {
	t.Parallel()
	cyclic, tunnelled := 0, 0
	for seed := range uint64(seeds(200)) {
		r := rand.New(rand.NewPCG(seed, 5))
		d := randomDamage(t, r)
		escapes, shortest := dependencies{simple.NewDirectedGraph()}, dependencies{simple.NewDirectedGraph()}
		d.eachPair(r, 1500, func(from, to switchnet.Address, sender switchnet.Endpoint) {
			shortest.add(d.h, d.Walk(from, to, sender.Processor, r.Uint32(), 0).Devices)
			w := d.Walk(from, to, sender.Processor, r.Uint32(), 1+r.IntN(3))
			// Without tunnels, a source's or destination's relay can lead outside the main island.
			if w.Escaped < 0 || !w.Arrives && d.config.Routing == switchnet.NoTunnel {
				return
			}
			_, receiver := d.weigh(t, w, from, to, sender)
			route := w.Devices[w.Escaped:]
			escapes.add(d.h, route)
			if slices.ContainsFunc(route[1:len(route)-1], func(at switchnet.Device) bool {
				return d.h.Devices[at].Relay && d.h.Devices[at].Address != to
			}) {
				if tunnelled++; d.joinedBySwitches(route[0], to, receiver) {
					t.Fatalf("seed %d: escape route %v takes a needless tunnel", seed, route)
				}
			}
		})
		if !escapes.acyclic() {
			t.Fatalf("seed %d: escape routes wait for one another in a cycle", seed)
		}
		if !shortest.acyclic() {
			cyclic++
		}
	}
	if cyclic == 0 || tunnelled == 0 {
		t.Errorf("shortest routes were cyclic on %d machines, and %d escape routes took tunnels", cyclic, tunnelled)
	}
}

// drains runs at full load through overlapping faults and repairs, and reports whether every
// packet that entered the network then comes out.
func drains(t *testing.T, m *virtualnode.Machine, c switchnet.Config, seed uint64, patience switchnet.Cycle) bool {
	t.Helper()
	const cycles = 3000
	r, h, n := rand.New(rand.NewPCG(seed, 6)), m.Hardware(), newNetwork(t, m, c)
	if patience > 0 {
		n.SetPatience(patience)
	}
	start(t, n, switchnet.Run{Seed: seed, View: viewOf(m, c, nil), Traffic: uniform(1, pick(r, 1, 5)), Cycles: cycles})
	for n.Now() < cycles/2 {
		failed := n.Failed().List()
		i := n.Change(randomParts(r, h, 1+r.IntN(6)), failed[:r.IntN(len(failed)/2+1)])
		n.RunUntil(n.Now() + switchnet.Cycle(r.IntN(150)))
		if r.IntN(2) == 0 || n.Now() >= cycles/2 {
			n.Reroute(viewOf(m, c, n.Failed()), i)
		}
	}
	n.RunUntil(cycles)
	n.HoldBacklog()
	n.RunUntil(200000)
	return n.InFlight() == 0
}

func TestNoDeadlockAtFullLoadWithTwoVirtualChannels(t *testing.T) {
	t.Parallel()
	for _, l := range virtualnode.Layouts() {
		m, stuck := build(t, excess(3), protected(l)), 0
		for seed := range uint64(seeds(9)) {
			c := switchnet.DefaultConfig()
			c.VirtualChannels, c.BufferFlits = 2, 5
			c.Routing = []switchnet.Routing{switchnet.Tunnel, switchnet.Shortcut, switchnet.NoTunnel}[seed%3]
			if !drains(t, m, c, seed, 0) {
				t.Errorf("%s, seed %d: deadlock", l, seed)
			}
			if !drains(t, m, c, seed, switchnet.Never) {
				stuck++
			}
		}
		if stuck == 0 && l == virtualnode.Direct {
			t.Errorf("%s never deadlocks without escape routes, so this test shows nothing", l)
		}
	}
}

func TestThroughputHoldsPastSaturation(t *testing.T) {
	t.Parallel()
	m, c := build(t, deBruijn(4), layout(virtualnode.Direct)), switchnet.DefaultConfig()
	const window, windows = 4000, 5
	n := start(t, newNetwork(t, m, c), switchnet.Run{Seed: 1, View: viewOf(m, c, nil), Traffic: uniform(1, 5), Cycles: window * windows})
	for range windows {
		before := n.Tally()
		n.RunUntil(n.Now() + window)
		if accepted := float64(n.Tally().Since(before).AcceptedFlits) / window / 81; accepted < 0.65 {
			t.Errorf("up to cycle %d: accepted %.3f", n.Now(), accepted)
		}
	}
	if n.Backlog() < 20000 || n.Packets() > 6000 {
		t.Errorf("a backlog of %d packets took %d records", n.Backlog(), n.Packets())
	}
}
