package route

// forest spans the devices that escape routes may pass.
//
// Devices are ranked in the order of their discovery. An escape route moves to ever lower ranks
// and then to ever higher ones, so its channels cannot wait for one another in a cycle.
// A group of connected switches is spanned whole before a relay is crossed, and routes use links
// outside the tree only within a group. So they take a tunnel only where switches give no path.
type forest struct {
	order  []Device
	rank   []int32  // by device: its place in order, or -1
	up     []int32  // the channel to its parent, or -1
	group  []Device // the first of its group of switches; a relay is alone
	root   []Device
	weight []int32 // by group: its devices
	later  []int32 // channels that leave the groups spanned so far
}

func (f *forest) build(p *View) {
	h := p.Graph
	n := len(h.Devices)
	f.rank, f.up = resize(f.rank, n), resize(f.up, n)
	f.group, f.weight = resize(f.group, n), resize(f.weight, n)
	f.root, f.order = resize(f.root, n), f.order[:0]
	for d := range f.rank {
		f.rank[d], f.group[d], f.root[d] = -1, Device(d), Device(d)
	}
	for i, spec := range h.Devices {
		root := Device(i)
		if spec.Kind == Switch {
			// The middle of the numbering tends to be the middle of a mesh.
			root = Device((i + h.Switches/2) % h.Switches)
		} else if !spec.Relay || p.Tunnels == NoTunnels {
			continue
		}
		f.later = f.later[:0]
		f.spanGroup(p, root, -1)
		for j := 0; j < len(f.later); j++ {
			c := f.later[j]
			f.spanGroup(p, h.Channels[c].To, h.Reverse[c])
		}
	}
}

func (f *forest) spanGroup(p *View, first Device, up int32) {
	if f.rank[first] >= 0 {
		return
	}
	h, start := p.Graph, len(f.order)
	root := first
	if up >= 0 {
		root = f.root[h.Channels[up].To]
	}
	add := func(d Device, up int32) {
		f.rank[d], f.up[d], f.group[d], f.root[d] = int32(len(f.order)), up, first, root
		f.order = append(f.order, d)
	}
	add(first, up)
	tunnels := p.Tunnels != NoTunnels
	for i := start; i < len(f.order); i++ {
		d := f.order[i]
		for c := h.First[d]; c < h.First[d+1]; c++ {
			switch ch := &p.Channels[c]; {
			case !p.open[c] || f.rank[ch.To] >= 0:
			case int(max(d, ch.To)) < h.Switches:
				add(ch.To, h.Reverse[c])
			case tunnels && (ch.ToRelay || int(ch.To) < h.Switches):
				f.later = append(f.later, c)
			}
		}
	}
	f.weight[first] = int32(len(f.order) - start)
}

// passes reports whether escape routes may take a channel from a device in the forest.
func (f *forest) passes(p *View, from Device, c int32) bool {
	to := p.Channels[c].To
	return p.open[c] && f.rank[to] >= 0 && (f.group[to] == f.group[from] || f.up[from] == c || f.up[to] == p.Reverse[c])
}
