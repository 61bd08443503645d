package switchnet_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// randomTrees returns a machine that tree routing fits.
func randomTrees(t *testing.T, r *rand.Rand) (*virtualnode.Machine, switchnet.Config) {
	t.Helper()
	spec := pick(r, &topology.Spec{Kind: topology.DeBruijn, Radix: pick(r, 2, 4), Rank: pick(r, 1, 3)}, new(excess(1)),
		new(excess(2)), new(excess(2)), new(excess(3)), new(excess(3)))
	spec.Terminals = pick(r, 1, 1, 1, 2)
	c := randomConfig(r)
	c.Routing = switchnet.Tree
	return build(t, *spec, randomNodes(r)), c
}

// treeFaults fails parts of any kind, and links between switches besides, since only those break trees.
func treeFaults(r *rand.Rand, m *virtualnode.Machine) switchnet.PartSet {
	h, links := m.Hardware(), len(m.Graph().Links())
	parts := randomParts(r, h, r.IntN(1+h.Parts()/4))
	for range r.IntN(links) {
		parts = append(parts, h.LinkPart(switchnet.Link(r.IntN(links))))
	}
	return h.NewPartSet(parts...)
}

func (d damaged) tunnels(w switchnet.Walk, from, to switchnet.Address) (count int) {
	for _, at := range w.Devices[1 : len(w.Devices)-1] {
		if spec := d.h.Devices[at]; spec.Relay && spec.Address != from && spec.Address != to {
			count++
		}
	}
	return count
}

func TestTreeConnectsAllThatTunnelServes(t *testing.T) {
	t.Parallel()
	tunnelled := 0
	for seed := range uint64(seeds(400)) {
		r := rand.New(rand.NewPCG(seed, 11))
		m, c := randomTrees(t, r)
		var failed switchnet.PartSet
		if seed%8 > 0 {
			failed = treeFaults(r, m)
		}
		v := m.Serve(failed, switchnet.Tunnel.TakesTunnels()).View()
		d := damaged{start(t, newNetwork(t, m, c), switchnet.Run{View: v}), m.Hardware(), c, v}
		d.eachPair(r, 100, func(from, to switchnet.Address, sender switchnet.Endpoint) {
			w := d.Walk(from, to, sender.Processor, r.Uint32(), pick(r, 0, 0, 1, 2, 4))
			d.weigh(t, w, from, to, sender)
			if tunnelled += d.tunnels(w, from, to); failed == nil && d.tunnels(w, from, to) > 0 {
				t.Fatalf("seed %d: %v takes a tunnel on a healthy machine", seed, w.Devices)
			}
			if w := d.Walk(from, from, sender.Processor, r.Uint32(), 0); !w.Arrives {
				t.Fatalf("seed %d: %v does not come back", seed, w.Devices)
			}
		})
	}
	if tunnelled == 0 || !switchnet.Tree.TakesTunnels() || !switchnet.Tree.FollowsFaults() {
		t.Errorf("%d tunnels were taken", tunnelled)
	}
}

// cutsOffASender reports whether a working processor can no longer send for its node. No routing saves what it holds.
func cutsOffASender(m *virtualnode.Machine, failed switchnet.PartSet) bool {
	after := m.Serve(failed, true).View().Endpoints
	for a, before := range m.Serve(nil, true).View().Endpoints {
		for _, e := range before {
			remains := slices.ContainsFunc(after[a], func(f switchnet.Endpoint) bool { return f.Processor == e.Processor })
			if e.Share > 0 && !remains && !failed.Has(switchnet.Part(e.Processor)) {
				return true
			}
		}
	}
	return false
}

func TestTreeLosesNothingAtFullLoadWhenRoutesChange(t *testing.T) {
	t.Parallel()
	survivors := 0
	for seed := range uint64(seeds(40)) {
		r := rand.New(rand.NewPCG(seed, 12))
		m, c := randomTrees(t, r)
		c.Switching = pick(r, switchnet.CutThrough, switchnet.Wormhole, switchnet.StoreAndForward)
		n := start(t, newNetwork(t, m, c), switchnet.Run{Seed: seed, View: viewOf(m, c, nil), Traffic: uniform(1, 5), Cycles: 400})
		n.RunUntil(100)
		failed := treeFaults(r, m)
		for !m.Serve(failed, true).Survives || cutsOffASender(m, failed) {
			failed = m.Hardware().NewPartSet(slices.DeleteFunc(failed.List(), func(switchnet.Part) bool { return r.IntN(5) == 0 })...)
		}
		survivors += min(1, m.Islands(failed, false)-1)
		n.Reroute(viewOf(m, c, failed), n.Change(failed.List(), nil))
		n.RunUntil(400)
		n.HoldBacklog()
		n.RunUntil(200_000)
		if traffic := n.Tally().Traffic; n.Deadlock() != nil || n.InFlight() > 0 || traffic.Lost[switchnet.NoRoute] > 0 || traffic.Delivered == 0 {
			t.Errorf("seed %d: %+v", seed, traffic)
		}
	}
	if survivors == 0 {
		t.Error("no machine needed a tunnel")
	}
}

// treeWay lists the codes between two in a tree, by their names.
func treeWay(from, to, digit string) []string {
	toRoot := func(code string) []string {
		way := []string{code}
		for strings.Trim(code, digit) != "" {
			code = code[1:] + digit
			way = append(way, code)
		}
		return way
	}
	up, down := toRoot(from), toRoot(to)
	turn := slices.IndexFunc(up, func(code string) bool { return slices.Contains(down, code) })
	down = down[:slices.Index(down, up[turn])]
	slices.Reverse(down)
	return append(up[:turn+1], down...)
}

func TestTreePrefersOneTreeAndThenAChangeAtTheRoots(t *testing.T) {
	t.Parallel()
	var within, changed, neither int
	for seed := range uint64(seeds(100)) {
		r := rand.New(rand.NewPCG(seed, 13))
		m := build(t, excess(3), func(s *virtualnode.Spec) {
			s.Layout = pick(r, virtualnode.Simple, virtualnode.Switched, virtualnode.Hybrid)
			s.ArtificialTunnels = pick(r, virtualnode.NodeTunnels, virtualnode.SwitchTunnels)
		})
		h, g, c := m.Hardware(), m.Graph(), switchnet.DefaultConfig()
		c.Routing = switchnet.Tree
		var parts []switchnet.Part
		for range 1 + r.IntN(14) {
			parts = append(parts, h.LinkPart(switchnet.Link(r.IntN(len(g.Links())))))
		}
		v := viewOf(m, c, h.NewPartSet(parts...))
		if m.Islands(v.Failed, false) > 1 {
			continue
		}
		works := func(way []string) bool {
			for i := range way[1:] {
				a, _ := g.Find(way[i])
				b, _ := g.Find(way[i+1])
				if l, _ := h.Between(switchnet.Device(a), switchnet.Device(b)); !h.Carries(l, v.Failed) {
					return false
				}
			}
			return true
		}
		d := damaged{start(t, newNetwork(t, m, c), switchnet.Run{View: v}), h, c, v}
		d.eachPair(r, 200, func(from, to switchnet.Address, sender switchnet.Endpoint) {
			w := d.Walk(from, to, sender.Processor, r.Uint32(), 0)
			var codes []string
			arrives := false // by a switch of its destination
			for i, at := range w.Devices {
				if int(at) < h.Switches {
					codes, arrives = append(codes, g.Name(int(at))), h.BelongsTo(at, to)
				} else if slices.Contains(w.Devices[:i], at) {
					t.Fatalf("seed %d: %v comes back to a relay", seed, w.Devices)
				}
			}
			if !arrives { // it has left a root tunnel half way, so its goal cannot be seen
				return
			}
			var trees, changes [][]string
			first, last := codes[0], codes[len(codes)-1]
			for _, a := range []string{"T", "0", "1"} {
				if way := treeWay(first, last, a); works(way) {
					trees = append(trees, way)
				}
				for _, b := range []string{"T", "0", "1"} {
					up, down := treeWay(first, strings.Repeat(a, 3), a), treeWay(strings.Repeat(b, 3), last, b)
					if a != b && works(up) && works(down) {
						changes = append(changes, slices.Concat(up, down))
					}
				}
			}
			want := trees
			switch {
			case len(trees) > 0:
				within++
			case len(changes) > 0:
				want, changed = changes, changed+1
			default:
				neither++
				return
			}
			if !slices.ContainsFunc(want, func(way []string) bool { return slices.Equal(way, codes) }) {
				t.Fatalf("seed %d: from %d to %d by %v, want one of %v", seed, from, to, codes, want)
			}
		})
	}
	if within == 0 || changed == 0 || neither == 0 {
		t.Errorf("%d routes within a tree, %d with a change and %d others", within, changed, neither)
	}
}
