package route

// Detours finds the routes that a device keeps ready for when one of its links dies, as in IP fast reroute.
type Detours struct {
	search bidirectional
	closed []closure
}

// closure is a channel that is left out of one search.
type closure struct {
	channel int32
	step    step
}

// NewDetours returns those of a view.
func NewDetours(v *View) *Detours { return &Detours{search: bidirectional{view: v}} }

// Update follows the view, which has been built again.
func (d *Detours) Update() { d.search.reset() }

// Find returns the channels of a best route that leaves out some dead ones, or none. The packet has just asked for the one that is blocked.
// A link seldom dies alone, so the route keeps away from the device behind it if it can, and goes to another server if that is the receiver.
func (d *Detours) Find(p *Packet, blocked int32, dead, route []int32) []int32 {
	f, v := &d.search, d.search.view
	if len(f.steps) == 0 {
		f.index()
	}
	defer d.reopen(0)
	for _, c := range dead {
		d.close(c)
	}
	known, behind := len(d.closed), v.Channels[blocked].To
	for c := v.First[behind]; c < v.First[behind+1]; c++ {
		d.close(c)
	}
	route = f.route(p, route)
	if t := v.targets[p.Target]; len(route) == 0 && t.role >= 0 && p.Receiver == NoDevice && p.From != p.To {
		other, all := *p, v.nodes[p.To].targets
		for i := int32(1); i < all.len() && len(route) == 0; i++ {
			other.Target = all.from + (p.Target-all.from+i)%all.len()
			if v.targets[other.Target].role != t.role {
				route = f.route(&other, route)
			}
		}
	}
	if len(route) == 0 {
		d.reopen(known)
		route = f.route(p, route)
	}
	return route
}

// close takes a channel's link out of the view, in both directions.
func (d *Detours) close(channel int32) {
	v, steps := d.search.view, d.search.steps
	for _, c := range [...]int32{channel, v.Reverse[channel]} {
		if v.open[c] {
			d.closed = append(d.closed, closure{c, steps[c]})
			v.open[c], steps[c].to = false, NoDevice
		}
	}
}

// reopen puts back all closed channels but the first so many.
func (d *Detours) reopen(keep int) {
	for _, c := range d.closed[keep:] {
		d.search.view.open[c.channel], d.search.steps[c.channel] = true, c.step
	}
	d.closed = d.closed[:keep]
}
