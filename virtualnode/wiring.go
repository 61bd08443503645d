package virtualnode

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
)

// The rules of wiring. Each function appends the devices that one device is linked to on behalf of node n.

// switchEnds appends n's switches and those that it gains by tunnels.
func (b *builder) switchEnds(ends []switchnet.Device, n *Node) []switchnet.Device {
	ends = append(ends, n.Switches...)
	if b.spec.ArtificialTunnels == SwitchTunnels {
		for _, partner := range n.Partners {
			for _, s := range b.nodes[partner].Switches {
				// Nodes may share a switch.
				if b.graph.OneTerminalEach() || !slices.Contains(ends, s) {
					ends = append(ends, s)
				}
			}
		}
	}
	return ends
}

// relayEnds appends the switches and the partners' relays that n's relay i is linked to.
func (b *builder) relayEnds(ends []switchnet.Device, n *Node, i int) []switchnet.Device {
	ends = b.switchEnds(ends, n)
	if b.spec.ArtificialTunnels == NodeTunnels {
		for _, partner := range n.Partners {
			theirs := b.nodes[partner].Relays()
			for j := i % len(theirs); j < len(theirs); j += len(n.Relays()) {
				ends = append(ends, theirs[j])
			}
		}
	}
	return ends
}

// portEnds appends the far ends of the ports for n of its candidate i.
func (b *builder) portEnds(ends []switchnet.Device, n *Node, i int) []switchnet.Device {
	own := i < len(n.Processors)
	switch {
	case n.Layout == Simple && !own:
		return b.switchEnds(ends, n)
	case n.Layout == Simple:
		if n.innerLinks {
			ends = append(append(ends, n.Processors[:i]...), n.Processors[i+1:]...)
		}
		return b.relayEnds(ends, n, i)
	case own && (n.Layout == Direct || n.Layout == Hybrid):
		ends = append(ends, n.Switches[i%len(n.Switches)])
	}
	return append(ends, n.VNS...)
}

// candidate returns n's own processor i, or past those, a backup.
func (n *Node) candidate(i int) switchnet.Device {
	if i < len(n.Processors) {
		return n.Processors[i]
	}
	return n.Backups[i-len(n.Processors)]
}

// nodeLinks yields each processor, inner network and VNS with devices that the rules link it to.
// A link comes twice only if it is part of a tunnel, or of a backup's wiring.
func (b *builder) nodeLinks() iter.Seq2[switchnet.Device, []switchnet.Device] {
	return func(yield func(switchnet.Device, []switchnet.Device) bool) {
		var ends []switchnet.Device
		for a := range b.nodes {
			n := &b.nodes[a]
			for i := range len(n.Processors) + len(n.Backups) {
				// Inner links are added from their lower end, whether or not they are ports.
				ends = slices.DeleteFunc(b.portEnds(ends[:0], n, i), n.owns)
				if n.innerLinks && i < len(n.Processors) {
					ends = append(ends, n.Processors[i+1:]...)
				}
				if !yield(n.candidate(i), ends) {
					return
				}
			}
			for _, inner := range n.InnerNetwork {
				if !yield(inner, n.Processors) {
					return
				}
			}
			for i, vns := range n.VNS {
				ends = b.relayEnds(ends[:0], n, i)
				if !yield(vns, ends) {
					return
				}
			}
		}
	}
}

// owns reports whether d is one of the node's own processors.
func (n *Node) owns(d switchnet.Device) bool {
	return n.Processors[0] <= d && d <= n.Processors[len(n.Processors)-1]
}

// addLinks makes the hardware. Sorting the links by their ends merges those that two rules ask for,
// and leaves every device's ports in the order of their peers.
func (b *builder) addLinks() error {
	between, count := b.graph.Links(), 0
	for _, ends := range b.nodeLinks() {
		count += len(ends)
		if len(between)+count > MaxLinks {
			return b.spec.tooManyLinks()
		}
	}
	keys := make([]uint64, 0, count)
	for d, ends := range b.nodeLinks() {
		for _, end := range ends {
			keys = append(keys, uint64(min(d, end))<<32|uint64(max(d, end)))
		}
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)

	links := make([]switchnet.LinkSpec, 0, len(between)+len(keys))
	for _, l := range between {
		forward, back := l.Delays()
		links = append(links, switchnet.LinkSpec{
			A: switchnet.Device(l.A), B: switchnet.Device(l.B), Cycles: int16(forward), Back: int16(back), Width: int16(l.Width),
		})
	}
	for _, key := range keys {
		links = append(links, switchnet.LinkSpec{A: switchnet.Device(key >> 32), B: switchnet.Device(uint32(key))})
	}
	b.hardware = switchnet.NewHardware(b.graph, b.devices, links)
	return nil
}

// addCandidates finds the links that are each processor's ports.
func (b *builder) addCandidates() {
	var ends []switchnet.Device
	for a := range b.nodes {
		n := &b.nodes[a]
		n.Candidates = make([]Candidate, len(n.Processors)+len(n.Backups))
		n.firstCandidate = int32(b.candidates)
		b.candidates += len(n.Candidates)
		for i := range n.Candidates {
			ends = b.portEnds(ends[:0], n, i)
			c := Candidate{n.candidate(i), make([]switchnet.Link, len(ends))}
			for j, end := range ends {
				c.Ports[j], _ = b.between(c.Processor, end)
			}
			slices.Sort(c.Ports)
			n.Candidates[i] = c
		}
	}
}

// between finds the first link by binary search, which the order of addLinks allows.
func (m *Machine) between(a, b switchnet.Device) (switchnet.Link, bool) {
	ports := m.hardware.Ports(a)
	i, linked := slices.BinarySearchFunc(ports, b, func(p switchnet.Port, d switchnet.Device) int { return cmp.Compare(p.Peer, d) })
	if !linked {
		return 0, false
	}
	return ports[i].Link, true
}
