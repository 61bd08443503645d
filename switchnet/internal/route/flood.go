package route

// Flood works out how fast a notice spreads that every device passes on to all its neighbours.
type Flood struct {
	*Graph
	processorsRelay bool
	search          dijkstra
}

// NewFlood returns a flood that goes through relaying processors only if routes may.
func NewFlood(g *Graph, tunnels Tunnels) *Flood {
	f := &Flood{Graph: g, processorsRelay: tunnels != NoTunnels}
	f.search.init(len(g.Devices))
	return f
}

// Spread returns the cycles until a notice from some devices has reached all that it can, over the channels that work.
func (f *Flood) Spread(from []Device, works func(channel int32) bool) (cycles int64) {
	s := &f.search
	s.clear()
	for _, d := range from {
		s.offer(d, 0, NoChannel)
	}
	for d, ok := s.next(); ok; d, ok = s.next() {
		spec, leaves := f.Devices[d], s.cost[d]
		cycles = int64(leaves)
		if s.by[d] != NoChannel {
			if !spec.forwards() || spec.Kind == Processor && !f.processorsRelay {
				continue
			}
			leaves += cost(spec.Cycles)
		}
		for c := f.First[d]; c < f.First[d+1]; c++ {
			if works(c) {
				s.offer(f.Channels[c].To, leaves+cost(f.Channels[c].Wire), c)
			}
		}
	}
	return cycles
}

// Reached reports whether the last Spread came to a device.
func (f *Flood) Reached(d Device) bool { return f.search.marked(d) }
