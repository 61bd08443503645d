package switchnet_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// dependencies is the graph of which channel's buffers wait for which.
type dependencies struct{ *simple.DirectedGraph }

func (g dependencies) add(channels []int32) {
	// The last channel ends at the receiver, which has no buffer to wait for.
	for i := 0; i+2 < len(channels); i++ {
		g.SetEdge(g.NewEdge(simple.Node(channels[i]), simple.Node(channels[i+1])))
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
	// On machine 4317, a route under nearest leaves the main island for the one server that it can reach there.
	for _, seed := range seedsAfter(200, 4317) {
		r := rand.New(rand.NewPCG(seed, 5))
		d := randomDamage(t, r)
		escapes, shortest := dependencies{simple.NewDirectedGraph()}, dependencies{simple.NewDirectedGraph()}
		d.eachPair(r, 1500, func(from, to switchnet.Address, sender switchnet.Endpoint) {
			shortest.add(d.Walk(from, to, sender.Processor, r.Uint32(), 0).Channels)
			w := d.Walk(from, to, sender.Processor, r.Uint32(), 1+r.IntN(3))
			// Without tunnels, a source's or destination's relay can lead outside the main island.
			if w.Escaped < 0 || !w.Arrives && d.config.Routing == switchnet.NoTunnel {
				return
			}
			_, receiver := d.weigh(t, w, from, to, sender)
			route := w.Devices[w.Escaped:]
			escapes.add(w.Channels[w.Escaped:])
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
func drains(t *testing.T, m *virtualnode.Machine, c switchnet.Config, seed uint64, timeout switchnet.Cycle) bool {
	t.Helper()
	const cycles = 3000
	r, h, n := rand.New(rand.NewPCG(seed, 6)), m.Hardware(), newNetwork(t, m, c)
	traffic := uniform(1, 5)
	traffic.Sizes = []switchnet.Size{{Flits: pick(r, 1, 5), Weight: 1}, {Flits: 1 + r.IntN(5), Weight: pick(r, 0.01, 1)}}
	start(t, n, switchnet.Run{Seed: seed, View: viewOf(m, c, nil), Traffic: traffic, Cycles: cycles})
	if timeout > 0 {
		n.SetEscapeTimeout(timeout)
	}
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
	n.RunUntil(100000)
	return n.InFlight() == 0
}

func TestNoDeadlockAtFullLoadWithTwoVirtualChannels(t *testing.T) {
	t.Parallel()
	for _, l := range virtualnode.Layouts() {
		m, stuck := build(t, excess(3), protected(l)), 0
		for seed := range uint64(seeds(10)) {
			c := switchnet.DefaultConfig()
			c.VirtualChannels, c.BufferFlits = 2, 5
			c.Routing = switchnet.Routings()[seed%5]
			if seed%2 == 1 {
				c.Switching, c.BufferFlits = switchnet.Wormhole, 3
			}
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

func TestDimensionOrderNeedsNoEscapeRoute(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(12)) {
		r := rand.New(rand.NewPCG(seed, 7))
		m := build(t, grid(pick(r, topology.Mesh, topology.Torus), 3+r.IntN(4), 2+r.IntN(4)), protected(pick(r, virtualnode.Layouts()...)))
		c := switchnet.DefaultConfig()
		c.Routing, c.VirtualChannels, c.BufferFlits = switchnet.DimensionOrder, 2, 5
		if c.Switching = pick(r, switchnet.CutThrough, switchnet.Wormhole); !drains(t, m, c, seed, 0) {
			t.Errorf("seed %d: deadlock", seed)
		}
	}
}

// A deadlock is reported if and only if the network then fails to drain.
func TestDeadlockIsReportedWithItsCycle(t *testing.T) {
	t.Parallel()
	found := map[switchnet.Switching]int{}
	for seed := range uint64(seeds(150)) {
		r := rand.New(rand.NewPCG(seed, 8))
		m, c := randomMachine(t, r), randomConfig(r)
		c.DeadlockAvoidance, c.VirtualChannels = switchnet.NoAvoidance, 1+r.IntN(2)
		if c.Switching = pick(r, switchnet.CutThrough, switchnet.Wormhole, switchnet.StoreAndForward); c.Switching == switchnet.Wormhole {
			c.BufferFlits = 1 + r.IntN(6)
		}
		traffic := uniform(pick(r, 0.4, 1), 5)
		traffic.Sizes = []switchnet.Size{{Flits: 5, Weight: 1}, {Flits: 1 + r.IntN(5), Weight: 1}}
		n := start(t, newNetwork(t, m, c), switchnet.Run{Seed: seed, View: viewOf(m, c, nil), Traffic: traffic, Cycles: 1500})
		early := false
		for n.Now() < 1500 {
			n.RunUntil(n.Now() + 50)
			early = early || n.Deadlock() != nil
		}
		n.HoldBacklog()
		n.RunUntil(30000)
		cycle := n.Deadlock()
		if stuck := n.InFlight() > 0; stuck != (cycle != nil) || early && !stuck {
			t.Fatalf("seed %d: %d packets are stuck; reported early %v, at last %v", seed, n.InFlight(), early, cycle)
		}
		for i, ch := range cycle {
			if l := m.Hardware().Links[ch.Link]; l.A != min(ch.From, ch.To) || l.B != max(ch.From, ch.To) || ch.To != cycle[(i+1)%len(cycle)].From {
				t.Fatalf("seed %d: %v is no cycle", seed, cycle)
			}
			found[c.Switching]++
		}
	}
	if len(found) < 3 {
		t.Errorf("deadlocks occurred only in %v", found)
	}
}
