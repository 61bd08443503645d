package virtualnode

import "github.com/tritnet/tritnet/switchnet"

// Wiring is one node's column of Table 1 in the excess de Bruijn paper, counted from the hardware.
// As in the paper, the ten rows cover only the links that join the node's own switches to its own processors
// and VNS units, and these to each other. The last four fields cover the rest.
type Wiring struct {
	N, K, M int // own processors, switches and VNS units

	ProcessorSwitchLinks int     // row 1
	MinVNS               int     // row 2: the layout's default
	ProcessorVNSLinks    int     // row 3
	VNSSwitchLinks       int     // row 4
	VNSDegree            int     // row 5
	SwitchDegreeGrowth   int     // row 6: the most links that the node adds to one of its switches
	IndependentRouting   bool    // row 7: no processor relays
	AccessDelay          Access  // row 8
	MinCost              float64 // row 9: the links of rows 1, 3 and 4 and the VNS units, if M were MinVNS
	FaultTolerance       int     // row 10: the links of rows 1 and 4, but 1 if all of them end at one VNS. It is not a minimum cut.
	// ConnectionCut is the minimum cut that row 10 aims at: the fewest of those links and VNS units
	// whose loss parts all of the node's processors from all of its switches.
	ConnectionCut int

	InnerLinks int // between its own processors
	InnerPorts int // of its inner network
	OuterLinks int // between its devices and other nodes', for tunnels and backups
	VNSPorts   int // the most links at one of its VNS units, outer links included
}

// Access is the shortest way from a processor to a switch, in the paper's symbols.
type Access string

// The kinds of access.
const (
	OverLink   Access = "x"
	ThroughVNS Access = "y"
)

// AccessCycles returns the time that a head flit takes from the processor to the switch, through the largest VNS if it needs one.
func (w Wiring) AccessCycles(c switchnet.Config) switchnet.Cycle {
	if w.AccessDelay == ThroughVNS {
		return 2*c.LinkCycles + c.DeviceCycles(switchnet.VNS, w.VNSPorts)
	}
	return c.LinkCycles
}

// Wiring counts Table 1 for one node. The paper's prices x and y are c.Link and c.VNS.
func (m *Machine) Wiring(a switchnet.Address, c Costs) Wiring {
	n := &m.nodes[a]
	w := Wiring{
		N: len(n.Processors), K: len(n.Switches), M: len(n.VNS),
		MinVNS: n.Layout.DefaultVNS(), IndependentRouting: true, AccessDelay: ThroughVNS,
	}
	for _, s := range n.Switches {
		own, other := m.peerKinds(s, a)
		w.ProcessorSwitchLinks += own[switchnet.Processor]
		w.VNSSwitchLinks += own[switchnet.VNS]
		w.SwitchDegreeGrowth = max(w.SwitchDegreeGrowth, own[switchnet.Processor]+own[switchnet.VNS])
		w.OuterLinks += other.total() - other[switchnet.Switch]
	}
	for _, p := range n.Processors {
		own, other := m.peerKinds(p, a)
		w.ProcessorVNSLinks += own[switchnet.VNS]
		w.InnerLinks += own[switchnet.Processor]
		w.InnerPorts += own[switchnet.InnerNetwork]
		w.OuterLinks += other.total()
		w.IndependentRouting = w.IndependentRouting && !m.hardware.Devices[p].Relay
	}
	w.InnerLinks /= 2
	for _, vns := range n.VNS {
		own, other := m.peerKinds(vns, a)
		w.VNSDegree = max(w.VNSDegree, own.total())
		w.VNSPorts = max(w.VNSPorts, own.total()+other.total())
		w.OuterLinks += other.total()
	}

	w.MinCost = times(w.ProcessorSwitchLinks+w.MinVNS*w.VNSDegree, c.Link) + times(w.MinVNS, c.VNS)
	w.FaultTolerance = w.ProcessorSwitchLinks + w.VNSSwitchLinks
	w.ConnectionCut = w.ProcessorSwitchLinks + w.M // each is a way of its own, and there is no other
	if w.ProcessorSwitchLinks > 0 {
		w.AccessDelay = OverLink
	} else if w.M == 1 {
		w.FaultTolerance = 1
	}
	return w
}

// byKind counts devices by their switchnet.Kind.
type byKind [switchnet.InnerNetwork + 1]int

func (k byKind) total() int { return k[0] + k[1] + k[2] }

// peerKinds counts the devices linked to d, in its node a and in others. It leaves out those of the nodes that share d.
func (m *Machine) peerKinds(d switchnet.Device, a switchnet.Address) (own, other byKind) {
	h := m.hardware
	for _, port := range h.Ports(d) {
		if peer := h.Devices[port.Peer]; h.BelongsTo(port.Peer, a) {
			own[peer.Kind]++
		} else if !h.BelongsTo(d, peer.Address) {
			other[peer.Kind]++
		}
	}
	return own, other
}
