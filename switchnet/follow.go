package switchnet

import "github.com/tritnet/tritnet/switchnet/internal/route"

// Step is the arrival of a packet's head at a device.
type Step struct {
	Device Device
	Cycle  Cycle
	Link   Link // by which it came, unless this is the first step
}

// Journey is the way of one packet through an empty network.
type Journey struct {
	Reachable bool
	Steps     []Step // from the sender, at cycle 0, to the receiver
	Latency   Cycle
	Tunnels   int
}

// Follow emulates one packet in an otherwise empty network whose links damage nothing. Of the senders and
// targets that delivery could choose, it takes the pair with the best route.
func Follow(h *Hardware, c Config, v View, from, to Address, flits int) (Journey, error) {
	c.FlitErrorRate = 0
	n, err := New(h, c)
	if err != nil {
		return Journey{}, err
	}
	if err := n.Start(Run{View: v, Traffic: Traffic{Pattern: Uniform, PacketFlits: flits}}); err != nil {
		return Journey{}, err
	}
	// Under tunnel routing, fewer tunnels come before less delay.
	better := func(a, b Journey) bool {
		if c.tunnels() == route.FewestTunnels && a.Tunnels != b.Tunnels {
			return a.Tunnels < b.Tunnels
		}
		return a.Latency < b.Latency
	}
	var best Journey
	for _, header := range n.routes.view.Choices(route.Address(from), route.Address(to)) {
		j := n.follow(&transfer{Header: header, flits: int32(flits)})
		if j.Reachable && (!best.Reachable || better(j, best)) {
			best = j
		}
	}
	return best, nil
}

// follow runs an empty network until one transfer has arrived or has been dropped.
func (n *Network) follow(c *transfer) Journey {
	n.RunUntil(max(n.busyUntil, n.now+n.config.ProcessorCycles)) // the last packet leaves no trace
	n.tally, c.created = Tally{}, n.now
	j := Journey{Steps: []Step{{Device: Device(c.Sender)}}}
	n.run.Trace = func(h Hop) { j.Steps = append(j.Steps, Step{h.To, h.Arrives - c.created, h.Link}) }
	c.senderDied = true // never resent
	view := n.routes.view
	n.launch(c, n.routes, view.Role(c.Sender, c.From), view.TargetFor(&c.Header), -1)
	for !n.empty() {
		n.RunUntil(n.now + 1)
	}
	if n.tally.Traffic.Delivered == 0 {
		return Journey{}
	}
	j.Reachable, j.Latency, j.Tunnels = true, Cycle(n.tally.LatencyCycles), int(n.tally.Tunnels)
	return j
}
