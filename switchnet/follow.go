package switchnet

// Step is the arrival of a packet's head at a device.
type Step struct {
	Device Device
	Cycle  Cycle
}

// Journey is the way of one packet through an empty network.
type Journey struct {
	Reachable bool
	Steps     []Step // from the sender, at cycle 0, to the receiver
	Latency   Cycle
	Tunnels   int
}

// Follow emulates one packet in an otherwise empty network. Of the senders and targets that
// delivery could choose, it takes the pair with the best route.
func Follow(h *Hardware, c Config, v View, from, to Address, flits int) (Journey, error) {
	n, err := New(h, c)
	if err != nil {
		return Journey{}, err
	}
	if err := n.Start(Run{View: v, Traffic: Traffic{Pattern: Uniform, PacketFlits: flits}}); err != nil {
		return Journey{}, err
	}
	p := &n.plan
	price, _ := p.tunnelPrice()
	score := func(j Journey) cost { return cost(j.Tunnels)*price + cost(j.Latency) }
	var best Journey
	for role := p.nodes[from].roles; role.from < role.to; role.from++ {
		previous := int32(-1)
		for t := p.nodes[to].targets; t.from < t.to && p.roles[role.from].share > 0; t.from++ {
			// The salt at a target's limit selects that target.
			c := parcel{flits: int32(flits), salt: p.limits[t.from], from: from, to: to, sender: p.roles[role.from].processor, receiver: NoDevice}
			if target := p.targetFor(&c); target != previous {
				previous = target
				if j := n.follow(&c, role.from, target); j.Reachable && (!best.Reachable || score(j) < score(best)) {
					best = j
				}
			}
		}
	}
	return best, nil
}

// follow runs an empty network until one parcel has arrived or has been dropped.
func (n *Network) follow(c *parcel, role, target int32) Journey {
	n.RunUntil(max(n.busyUntil, n.now+n.config.ProcessorCycles)) // the last packet leaves no trace
	n.tally, c.created = Tally{}, n.now
	j := Journey{Steps: []Step{{c.sender, 0}}}
	n.run.Trace = func(h Hop) { j.Steps = append(j.Steps, Step{h.To, h.Arrives - c.created}) }
	c.orphan = true // never resent
	for n.launch(c, role, target, -1); !n.empty(); {
		n.RunUntil(n.now + 1)
	}
	if n.tally.Traffic.Delivered == 0 {
		return Journey{}
	}
	j.Reachable, j.Latency, j.Tunnels = true, Cycle(n.tally.LatencyCycles), int(n.tally.Tunnels)
	return j
}
