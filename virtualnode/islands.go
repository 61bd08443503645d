package virtualnode

import (
	"cmp"
	"iter"
	"math/big"
	"slices"

	"github.com/tritnet/tritnet/internal/unionfind"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

// islands holds the connected pieces of a damaged machine. An island is known by its first switch.
type islands struct {
	*Machine
	failed  switchnet.PartSet
	tunnels bool
	of      []switchnet.Device // by device: its island, or NoDevice
	all     []switchnet.Device // ascending

	// Without tunnels a VNS is in no island, and may lead to several.
	// Those of the VNS that is i devices after firstVNS are beyond[starts[i]:starts[i+1]].
	firstVNS switchnet.Device
	starts   []int32
	beyond   []switchnet.Device
}

// findIslands joins devices by union-find. A root is always the lowest device of its set, and switches come first,
// so a set is an island exactly if its root is a switch.
func (m *Machine) findIslands(failed switchnet.PartSet, tunnels bool) islands {
	h := m.hardware
	parent := make([]switchnet.Device, len(h.Devices))
	for d, spec := range h.Devices {
		parent[d] = switchnet.NoDevice
		if (spec.Kind == switchnet.Switch || tunnels && spec.Relay) && !failed.Has(switchnet.Part(d)) {
			parent[d] = switchnet.Device(d)
		}
	}
	for l, ends := range h.Links {
		a, b := parent[ends.A], parent[ends.B]
		if a != b && a != switchnet.NoDevice && b != switchnet.NoDevice && !failed.Has(h.LinkPart(switchnet.Link(l))) {
			a, b = unionfind.Root(parent, ends.A), unionfind.Root(parent, ends.B)
			parent[max(a, b)] = min(a, b)
		}
	}

	is := islands{Machine: m, failed: failed, tunnels: tunnels, of: parent}
	for d, up := range parent {
		switch {
		case up == switchnet.NoDevice:
		case int(up) < d:
			parent[d] = parent[up] // already final
		case d < h.Switches:
			is.all = append(is.all, up)
		default:
			parent[d] = switchnet.NoDevice
		}
	}
	if !tunnels {
		is.listIslandsOfVNS()
	}
	return is
}

func (is *islands) listIslandsOfVNS() {
	h := is.hardware
	count := is.Count(VNSClass)
	is.firstVNS = switchnet.Device(h.Switches + is.Count(ProcessorClass))
	is.starts = make([]int32, count+1)
	is.beyond = make([]switchnet.Device, 0, count)
	listedBy := make([]switchnet.Device, h.Switches)
	for i := range count {
		vns := is.firstVNS + switchnet.Device(i)
		for _, port := range h.Ports(vns) {
			if island := is.of[port.Peer]; island != switchnet.NoDevice && listedBy[island] != vns && h.Carries(port.Link, is.failed) {
				listedBy[island] = vns
				is.beyond = append(is.beyond, island)
			}
		}
		is.starts[i+1] = int32(len(is.beyond))
	}
}

// servedBy yields the islands in which a candidate can serve node a, some perhaps more than once.
func (is *islands) servedBy(c Candidate, a switchnet.Address) iter.Seq[switchnet.Device] {
	return func(yield func(switchnet.Device) bool) {
		for _, port := range c.Ports {
			for _, island := range is.behind(port, c.Processor, a) {
				if !yield(island) {
					return
				}
			}
		}
	}
}

// behind lists the islands that processor p enters over one of its ports for node a.
func (is *islands) behind(port switchnet.Link, p switchnet.Device, a switchnet.Address) []switchnet.Device {
	h := is.hardware
	if !h.Carries(port, is.failed) {
		return nil
	}
	peer := is.farEnd(port, p)
	switch {
	case is.of[peer] != switchnet.NoDevice:
		return is.of[peer : peer+1]
	case !is.tunnels && peer >= is.firstVNS && is.leadsOn(peer, a, false):
		i := peer - is.firstVNS
		return is.beyond[is.starts[i]:is.starts[i+1]]
	}
	return nil
}

// leadsOn reports whether a port for node a counts if it ends at this device.
func (m *Machine) leadsOn(peer switchnet.Device, a switchnet.Address, tunnels bool) bool {
	spec := m.hardware.Devices[peer]
	return tunnels || spec.Kind == switchnet.Switch || spec.Kind == switchnet.VNS && spec.Address == a
}

func (is *islands) canServe(c Candidate, a switchnet.Address, island switchnet.Device) bool {
	for found := range is.servedBy(c, a) {
		if found == island {
			return true
		}
	}
	return false
}

// main returns the island that can serve the most nodes. Of several that serve all, it is the one whose slowest node
// is fastest, if speed counts. A tie goes to the one with the most processors that can serve, and then to the first.
func (is *islands) main() switchnet.Device {
	if len(is.all) == 0 {
		return switchnet.NoDevice
	}
	best := is.all
	if len(best) > 1 {
		nodes := is.countNodes()
		best = highestCounts(best, nodes)
		if len(best) > 1 && int(nodes[best[0]].count) == len(is.nodes) && (is.replacement == Fair || is.HasMinSpeed()) {
			best = is.fastest(best)
		}
	}
	if len(best) > 1 {
		best = highestCounts(best, is.countProcessors())
	}
	return best[0]
}

// fastest keeps the islands in which the slowest node gets the most.
func (is *islands) fastest(among []switchnet.Device) (best []switchnet.Device) {
	most := new(big.Rat)
	for _, island := range among {
		switch speed := is.serveIn(island).Slowest(); speed.Cmp(most) {
		case 1:
			best, most = append(best[:0], island), speed
		case 0:
			best = append(best, island)
		}
	}
	return best
}

// tally counts the distinct nodes or processors of one island. Repeats must be consecutive.
type tally struct{ count, last int32 }

func (t *tally) add(thing int32) {
	if t.count == 0 || t.last != thing {
		t.count, t.last = t.count+1, thing
	}
}

// highestCounts keeps the islands with the highest count.
func highestCounts(among []switchnet.Device, tallies []tally) []switchnet.Device {
	byCount := func(a, b switchnet.Device) int { return cmp.Compare(tallies[a].count, tallies[b].count) }
	most := tallies[slices.MaxFunc(among, byCount)].count
	return slices.DeleteFunc(slices.Clone(among), func(island switchnet.Device) bool { return tallies[island].count < most })
}

func (is *islands) countNodes() []tally {
	tallies := make([]tally, is.hardware.Switches)
	for a := range is.nodes {
		for _, c := range is.eligible(&is.nodes[a]) {
			for island := range is.servedBy(c, switchnet.Address(a)) {
				tallies[island].add(int32(a))
			}
		}
	}
	return tallies
}

func (is *islands) countProcessors() []tally {
	type nodeCandidate struct {
		Candidate
		node switchnet.Address
	}
	candidates := make([]nodeCandidate, 0, is.candidates)
	for a := range is.nodes {
		for _, c := range is.eligible(&is.nodes[a]) {
			candidates = append(candidates, nodeCandidate{c, switchnet.Address(a)})
		}
	}
	// A backup is a candidate of several nodes, and counts once.
	slices.SortFunc(candidates, func(x, y nodeCandidate) int { return int(x.Processor - y.Processor) })
	tallies := make([]tally, is.hardware.Switches)
	for _, p := range candidates {
		for island := range is.servedBy(p.Candidate, p.node) {
			tallies[island].add(int32(p.Processor))
		}
	}
	return tallies
}

// Islands counts the islands that some failed parts leave. Without tunnels they are the pieces of the LiveGraph.
func (m *Machine) Islands(failed switchnet.PartSet, tunnels bool) int {
	return len(m.findIslands(failed, tunnels).all)
}

// LiveGraph returns the graph of the working switches and the working links between them.
// It is the machine's own Graph if none of those has failed, and nil if no switch works.
func (m *Machine) LiveGraph(failed switchnet.PartSet) *topology.Graph {
	return m.graph.Subgraph(
		func(v int) bool { return !failed.Has(switchnet.Part(v)) },
		func(l int) bool { return !failed.Has(m.hardware.LinkPart(switchnet.Link(l))) },
	)
}
