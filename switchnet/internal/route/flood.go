package route

import "slices"

// Flood works out how fast notices spread that every device passes on to all its neighbours. It follows 64 at once, one bit of a word each.
type Flood struct {
	*Graph
	works   []bool   // by channel
	passes  []bool   // by device: it passes on what it has not begun itself
	coming  []coming // by device
	reached []uint64 // by device: the notices
	fresh   []uint64 // those of the present cycle
	touched []Device
	levels  levels[reach] // whose arcs are one device
}

// coming is some notices that have been sent to a device, and a cycle by which they all arrive.
type coming struct {
	notices uint64
	by      cost
}

// NewFlood returns a flood that goes through relaying processors only if routes may. All channels work.
func NewFlood(g *Graph, tunnels Tunnels) *Flood {
	f := &Flood{Graph: g, works: slices.Repeat([]bool{true}, len(g.Channels)), reached: make([]uint64, len(g.Devices)), fresh: make([]uint64, len(g.Devices))}
	f.coming = make([]coming, len(g.Devices))
	for _, spec := range g.Devices {
		f.passes = append(f.passes, spec.forwards() && (spec.Kind != Processor || tunnels != NoTunnels))
	}
	return f
}

// Set says whether a channel works.
func (f *Flood) Set(channel int32, works bool) { f.works[channel] = works }

// Spread returns the cycles until some notices have reached all that they can. Each begins at some devices.
func (f *Flood) Spread(notices [][]Device) (cycles int64) {
	for some := range slices.Chunk(notices, 64) {
		clear(f.reached)
		clear(f.coming)
		for i, from := range some {
			for _, d := range from {
				f.reached[d] |= 1 << i
			}
		}
		for i, from := range some {
			for _, d := range from {
				f.passOn(d, 1<<i, 0)
			}
		}
		cycles = max(cycles, f.run())
	}
	return cycles
}

func (f *Flood) run() (last int64) {
	for len(f.levels.list) > 0 {
		at, arrivals := f.levels.take()
		f.touched = f.touched[:0]
		for _, a := range arrivals {
			d := Device(a.arcs.from)
			if news := a.targets &^ f.reached[d]; news != 0 {
				if f.fresh[d] == 0 {
					f.touched = append(f.touched, d)
				}
				f.fresh[d], f.reached[d], last = f.fresh[d]|news, f.reached[d]|news, int64(at)
			}
		}
		for _, d := range f.touched {
			if f.passes[d] {
				f.passOn(d, f.fresh[d], at+cost(f.Devices[d].Cycles))
			}
			f.fresh[d] = 0
		}
	}
	return last
}

func (f *Flood) passOn(d Device, notices uint64, leaves cost) {
	for c := f.First[d]; c < f.First[d+1]; c++ {
		ch := &f.Channels[c]
		sent, arrives := &f.coming[ch.To], leaves+cost(ch.Wire)
		if (notices&^sent.notices != 0 || arrives < sent.by) && notices&^f.reached[ch.To] != 0 && f.works[c] {
			*sent = coming{sent.notices | notices, max(sent.by, arrives)}
			f.levels.add(arrives, reach{span{from: int32(ch.To)}, notices})
		}
	}
}

// Reaches reports whether a notice from one device comes to another. It searches from both, so it mostly stays near them.
func (f *Flood) Reaches(from, to Device) bool {
	const own, other = 1, 2
	if from == to {
		return true
	}
	queues := [2][]Device{{from}, {to}}
	f.fresh[from], f.fresh[to] = own, other
	defer func() {
		for _, d := range slices.Concat(queues[:]...) {
			f.fresh[d] = 0
		}
	}()
	for i := 0; i < len(queues[0]) && i < len(queues[1]); i++ {
		for side := range queues {
			d := queues[side][i]
			for c := f.First[d]; c < f.First[d+1]; c++ {
				switch peer := f.Channels[c].To; {
				case !f.works[c]:
				case f.fresh[peer] == other>>side:
					return true
				case f.fresh[peer] == 0 && f.passes[peer]:
					f.fresh[peer], queues[side] = own<<side, append(queues[side], peer)
				}
			}
		}
	}
	return false
}
