package switchnet_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

const tunnelWeight = 1e6

// damaged is a random machine with random faults, all of them known.
type damaged struct {
	*switchnet.Network
	h      *switchnet.Hardware
	config switchnet.Config
	view   switchnet.View
}

func randomDamage(t *testing.T, r *rand.Rand) damaged {
	t.Helper()
	m, c := randomMachine(t, r), randomConfig(r)
	h := m.Hardware()
	c.Switching = pick(r, switchnet.CutThrough, switchnet.CutThrough, switchnet.StoreAndForward)
	v := viewOf(m, c, h.NewPartSet(randomParts(r, h, r.IntN(h.Parts()/4))...))
	n := newNetwork(t, m, c)
	if r.IntN(3) == 0 {
		n.DropTable()
	}
	return damaged{start(t, n, switchnet.Run{View: v}), h, c, v}
}

func (d damaged) servers(a switchnet.Address) []switchnet.Endpoint {
	return slices.DeleteFunc(slices.Clone(d.view.Endpoints[a]), func(e switchnet.Endpoint) bool { return e.Share == 0 })
}

// eachPair visits some pairs of different served nodes, with a server of the first.
func (d damaged) eachPair(r *rand.Rand, count int, visit func(from, to switchnet.Address, sender switchnet.Endpoint)) {
	for range count {
		from, to := switchnet.Address(r.IntN(d.h.Addresses)), switchnet.Address(r.IntN(d.h.Addresses))
		if senders := d.servers(from); from != to && len(senders) > 0 && len(d.servers(to)) > 0 {
			visit(from, to, senders[r.IntN(len(senders))])
		}
	}
}

func (d damaged) wire(l switchnet.Link, from switchnet.Device) float64 {
	own := d.h.Links[l].Cycles
	if from == d.h.Links[l].B {
		own = d.h.Links[l].Back
	}
	return float64(cmp.Or(switchnet.Cycle(own), d.config.LinkCycles))
}

// passage is the weight of passing through a device on the way between two nodes.
func (d damaged) passage(at switchnet.Device, from, to switchnet.Address) float64 {
	spec := d.h.Devices[at]
	w := float64(switchnet.PlainCycles(d.h, d.config, at))
	if d.config.Switching == switchnet.StoreAndForward {
		w += 4 // the packets have five flits
	}
	switch tunnel := spec.Relay && spec.Address != from && spec.Address != to; {
	case !spec.Forwards(), tunnel && d.config.Routing == switchnet.NoTunnel:
		return math.Inf(1)
	case tunnel && d.config.Routing == switchnet.Tunnel:
		return w + tunnelWeight
	}
	return w
}

// best asks gonum for the weight of the best route from a sender to any of some receivers.
// doublesBack says that the route returns to a relay of the source from one of the destination,
// which tables do not consider.
func (d damaged) best(from, to switchnet.Address, sender switchnet.Endpoint, receivers []switchnet.Endpoint) (weight float64, doublesBack bool) {
	const source, sink = -1, -2
	g := simple.NewWeightedDirectedGraph(0, math.Inf(1))
	edge := func(a, b int64, w float64) {
		if old, ok := g.Weight(a, b); w < old || !ok {
			g.SetWeightedEdge(g.NewWeightedEdge(simple.Node(a), simple.Node(b), w))
		}
	}
	for i, ends := range d.h.Links {
		l := switchnet.Link(i)
		for _, e := range [][2]switchnet.Device{{ends.A, ends.B}, {ends.B, ends.A}} {
			starts := []int64{int64(e[0])}
			if e[0] == sender.Processor && slices.Contains(sender.Ports, l) {
				starts = append(starts, source)
			}
			for _, a := range starts {
				if !d.h.Carries(l, d.view.Failed) {
					continue
				}
				edge(a, int64(e[1]), d.wire(l, e[0])+d.passage(e[1], from, to))
				if slices.ContainsFunc(receivers, func(r switchnet.Endpoint) bool { return r.Processor == e[1] && slices.Contains(r.Ports, l) }) {
					edge(a, sink, d.wire(l, e[0]))
				}
			}
		}
	}
	route, weight := path.DijkstraFrom(simple.Node(source), g).To(sink)
	arrived := false
	for _, n := range route {
		if n.ID() >= 0 && d.h.Devices[n.ID()].Relay {
			owner := d.h.Devices[n.ID()].Address
			arrived, doublesBack = arrived || owner == to, doublesBack || arrived && owner == from
		}
	}
	return weight, doublesBack
}

// weigh checks that a walk is allowed, and returns its weight and its receiver.
func (d damaged) weigh(t *testing.T, w switchnet.Walk, from, to switchnet.Address, sender switchnet.Endpoint) (float64, switchnet.Endpoint) {
	t.Helper()
	if !w.Arrives {
		t.Fatalf("no route from %d to %d: %v", from, to, w)
	}
	weight, links := 0.0, w.Links
	for i, at := range w.Devices[1:] {
		if weight += d.wire(links[i], w.Devices[i]); i+2 < len(w.Devices) {
			weight += d.passage(at, from, to)
		}
	}
	servers := d.servers(to)
	i := slices.IndexFunc(servers, func(e switchnet.Endpoint) bool { return e.Processor == w.Devices[len(links)] })
	if i < 0 || !slices.Contains(sender.Ports, links[0]) || !slices.Contains(servers[i].Ports, links[len(links)-1]) ||
		math.IsInf(weight, 1) || slices.ContainsFunc(links, func(l switchnet.Link) bool { return !d.h.Carries(l, d.view.Failed) }) {
		t.Fatalf("route %v from %d to %d breaks a rule", w, from, to)
	}
	return weight, servers[i]
}

// mayBeAssigned reports whether a route begins at a switch of its source that may have been chosen for an even load.
func (d damaged) mayBeAssigned(w switchnet.Walk, from switchnet.Address) bool {
	ownSwitch := func(at switchnet.Device) bool { return int(at) < d.h.Switches && d.h.BelongsTo(at, from) }
	return d.config.Delivery == switchnet.Balanced &&
		(ownSwitch(w.Devices[1]) || d.h.Devices[w.Devices[1]].Kind == switchnet.VNS && ownSwitch(w.Devices[2]))
}

func TestRoutesAreTheBestThatGonumFinds(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(300)) {
		r := rand.New(rand.NewPCG(seed, 3))
		d := randomDamage(t, r)
		d.eachPair(r, 12, func(from, to switchnet.Address, sender switchnet.Endpoint) {
			w := d.Walk(from, to, sender.Processor, r.Uint32(), 0)
			got, receiver := d.weigh(t, w, from, to, sender)
			receivers, switches := d.servers(to), 0
			if d.config.Delivery == switchnet.Balanced {
				receivers = []switchnet.Endpoint{receiver}
				for _, terminal := range d.h.Terminals {
					if terminal.Address == to {
						switches++
					}
				}
			}
			want, doublesBack := d.best(from, to, sender, receivers)
			if switches > 1 { // the choice of a switch may add delay, but no tunnel
				got, want = math.Floor(got/tunnelWeight), math.Floor(want/tunnelWeight)
			}
			if got > want && d.mayBeAssigned(w, from) {
				// It still takes the fewest tunnels, and from its first switch on the best route.
				first := slices.IndexFunc(w.Devices, func(at switchnet.Device) bool { return int(at) < d.h.Switches })
				at := switchnet.Endpoint{Processor: w.Devices[first]}
				for _, port := range d.h.Ports(at.Processor) {
					at.Ports = append(at.Ports, port.Link)
				}
				if switches == 1 && got < tunnelWeight {
					rest := switchnet.Walk{Devices: w.Devices[first:], Links: w.Links[first:], Arrives: true}
					got, _ = d.weigh(t, rest, switchnet.NoAddress, to, at)
					want, doublesBack = d.best(switchnet.NoAddress, to, at, receivers)
				}
			}
			if got < want || got > want && !doublesBack {
				t.Fatalf("seed %d, %+v: route %v from %d to %d weighs %v, the best %v", seed, d.config, w.Devices, from, to, got, want)
			}
		})
	}
}

func TestFig6(t *testing.T) {
	m, c := build(t, excess(2), layout(virtualnode.Simple)), switchnet.DefaultConfig()
	failed := m.Hardware().NewPartSet(named(t, m,
		"switch/TT~switch/T0", "switch/TT~switch/T1", "switch/TT~switch/1T",
		"switch/0T~switch/T0", "switch/0T~switch/T1", "switch/0T~switch/00", "switch/0T~switch/10")...)
	follow := func() switchnet.Journey {
		j, err := switchnet.Follow(m.Hardware(), c, viewOf(m, c, failed), address(t, m, -3), address(t, m, 2), 5)
		if err != nil {
			t.Fatal(err)
		}
		return j
	}
	for _, c.Routing = range []switchnet.Routing{switchnet.Tunnel, switchnet.Tree} {
		j := follow()
		var route []string
		for _, s := range j.Steps {
			route = append(route, m.Name(switchnet.Part(s.Device)))
		}
		if len(route) == 7 && route[3] == "proc/-1(1)" {
			route[3] = "proc/-1(0)"
		}
		want := []string{"proc/-3(0)", "switch/TT", "switch/0T", "proc/-1(0)", "switch/T1", "switch/10", "proc/2(0)"}
		if !slices.Equal(route, want) || j.Latency != 28 || j.Tunnels != 1 {
			t.Errorf("%s: got %v in %d cycles with %d tunnels", c.Routing, route, j.Latency, j.Tunnels)
		}
	}
	if c.Routing = switchnet.NoTunnel; follow().Reachable {
		t.Error("node 2 is reachable without tunnels")
	}
}

func TestEmptyNetworkLatencyIsTheSumOfDelays(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(100)) {
		r := rand.New(rand.NewPCG(seed, 4))
		d := randomDamage(t, r)
		d.config.Routing, d.config.Delivery = switchnet.Shortcut, switchnet.Nearest
		d.config.Switching = pick(r, switchnet.CutThrough, switchnet.Wormhole)
		d.eachPair(r, 3, func(from, to switchnet.Address, _ switchnet.Endpoint) {
			flits := 1 + r.IntN(5)
			j, err := switchnet.Follow(d.h, d.config, d.view, from, to, flits)
			want := math.Inf(1)
			for _, sender := range d.servers(from) {
				delay, _ := d.best(from, to, sender, d.servers(to))
				want = min(want, delay+float64(flits-1))
			}
			// A processor that relays its own packet must first finish sending it.
			loops := slices.ContainsFunc(j.Steps[1:], func(s switchnet.Step) bool {
				return s.Device == j.Steps[0].Device || s != j.Steps[len(j.Steps)-1] && s.Device == j.Steps[len(j.Steps)-1].Device
			})
			if err != nil || float64(j.Latency) != want && !loops {
				t.Fatalf("seed %d: %+v, %v; want latency %v", seed, j, err, want)
			}
		})
	}
}

func TestStoreAndForwardWaitsForTheTailInEverySwitch(t *testing.T) {
	m, c := build(t, grid(topology.Ring, 8), layout(virtualnode.Direct)), switchnet.DefaultConfig()
	// Five links and four switches, with twelve flits.
	for switching, want := range map[switchnet.Switching]switchnet.Cycle{
		switchnet.CutThrough: 5 + 4*2 + 11, switchnet.Wormhole: 5 + 4*2 + 11, switchnet.StoreAndForward: 5 + 4*(2+11) + 11,
	} {
		c.Switching = switching
		if j, err := switchnet.Follow(m.Hardware(), c, viewOf(m, c, nil), 0, 3, 12); err != nil || j.Latency != want {
			t.Errorf("%s: %+v, %v; want latency %d", switching, j, err, want)
		}
	}
}

func TestBalancedDeliveryGivesEachProcessorItsShare(t *testing.T) {
	t.Parallel()
	for _, l := range virtualnode.Layouts() {
		for delivery, within := range map[switchnet.Delivery]bool{switchnet.Balanced: true, switchnet.Nearest: l != virtualnode.Hybrid} {
			m, c := build(t, excess(4), layout(l)), switchnet.DefaultConfig()
			c.Delivery = delivery
			n := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, nil), Traffic: uniform(0.1, 1), Cycles: 10000})
			n.RunUntil(10000)
			most := float64(slices.Max(n.Received())) / 1000
			if delivery == switchnet.Balanced && most > 1.15 || !within && most < 1.5 {
				t.Errorf("%s, %s: one processor gets %.2f times its share", l, delivery, most)
			}
		}
	}
}

func TestEquallyGoodRoutesShareTheLoad(t *testing.T) {
	m, c := build(t, excess(2), layout(virtualnode.SwitchedAdvanced)), switchnet.DefaultConfig()
	n := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, nil)})
	sender, r := switchnet.Device(named(t, m, "proc/3")[0]), rand.New(rand.NewPCG(1, 1))
	counts := map[[2]switchnet.Device]int{}
	for range 4000 {
		w := n.Walk(address(t, m, 3), address(t, m, 2), sender, r.Uint32(), 0).Devices
		counts[[2]switchnet.Device{w[1], w[len(w)-2]}]++
	}
	for units, count := range counts {
		if len(counts) != 4 || count < 900 || count > 1100 {
			t.Errorf("VNS units %v carry %d of 4000 packets, as one of %d pairs", units, count, len(counts))
		}
	}
}

func TestPacketToItsOwnNodeCrossesOneSwitch(t *testing.T) {
	for _, l := range virtualnode.Layouts() {
		m, c := build(t, excess(3), protected(l)), switchnet.DefaultConfig()
		h, v := m.Hardware(), viewOf(m, c, nil)
		n := start(t, newNetwork(t, m, c), switchnet.Run{View: v})
		for a, node := range m.Nodes() {
			for _, p := range node.Processors {
				w := n.Walk(switchnet.Address(a), switchnet.Address(a), p, 7, 0)
				switches := slices.DeleteFunc(slices.Clone(w.Devices), func(d switchnet.Device) bool { return int(d) >= h.Switches })
				if !w.Arrives || len(switches) != 1 || !slices.Contains(node.Switches, switches[0]) {
					t.Errorf("%s, node %d: %v", l, node.Number, w)
				}
			}
		}
	}
}
