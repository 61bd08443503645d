package switchnet

// NewsCycles returns how long news of some parts needs from their working neighbours to the
// farthest device in the island of a switch, over the parts that really work now.
// It is 0 if island is NoDevice, or if none of the neighbours is in it.
func (n *Network) NewsCycles(parts []Part, island Device) Cycle {
	if island == NoDevice {
		return 0
	}
	h, s := n.hardware, &n.plan.search
	n.flood([]Device{island})
	inIsland := make([]bool, len(h.Devices))
	for d := range inIsland {
		inIsland[d] = s.marked(Device(d))
	}
	farthest := cost(0)
	for _, p := range parts {
		var witnesses []Device
		for cs := h.channelsOf(p); cs.from < cs.to; cs.from++ {
			for _, d := range [...]Device{h.ports[cs.from].Peer, h.origin(cs.from)} {
				if Part(d) != p && inIsland[d] && !n.failed.Has(Part(d)) {
					witnesses = append(witnesses, d)
				}
			}
		}
		farthest = max(farthest, n.flood(witnesses))
	}
	return Cycle(min(farthest, cost(MaxCycle)))
}

// flood returns when news that some devices send now has reached everything that it can.
func (n *Network) flood(from []Device) cost {
	h, s := n.hardware, &n.plan.search
	s.clear()
	for _, d := range from {
		s.offer(d, 0, -1)
	}
	last := cost(0)
	for d, ok := s.next(); ok; d, ok = s.next() {
		spec := h.Devices[d]
		last = s.cost[d]
		leaves := last
		if s.by[d] >= 0 {
			if !spec.Forwards() || spec.Kind == Processor && !n.config.Routing.TakesTunnels() {
				continue
			}
			leaves += cost(n.config.deviceCycles(spec.Kind))
		}
		for c := h.first[d]; c < h.first[d+1]; c++ {
			if ch := &n.channels[c]; ch.class != broken {
				s.offer(ch.to, leaves+cost(ch.wire), c)
			}
		}
	}
	return last
}
