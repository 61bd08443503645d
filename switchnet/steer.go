package switchnet

// steer decides where the packets at the front of their buffers go next: it sets out and lanes.
// Taking a cycle's packets together lets their cache misses overlap.
func (n *Network) steer(batch []packetID) {
	first := n.hardware.first
	for _, id := range batch {
		p := &n.packets[id]
		if p.state&offTable != 0 {
			n.aim(p, n.nextOffTable(p))
			continue
		}
		c := n.table.pick(p.target, first[p.at], first[p.at+1], p.salt)
		if c < 0 || n.channels[c].class >= doorway {
			n.aim(p, c)
			continue
		}
		p.out, p.lanes = c, n.lanes[n.channels[c].class%8]
	}
}

func (n *Network) nextOffTable(p *packet) int32 {
	switch {
	case p.state&ghost != 0:
		return -1
	case p.state&escaping != 0:
		return n.plan.escapeStep(p)
	case p.state&atSource != 0:
		if p.path = n.exitPath(p); p.path < 0 {
			return -1
		}
		if n.plan.paths[p.path+1] >= 0 {
			p.state |= guided
		}
	}
	if c := n.plan.paths[p.path+p.hops]; c >= 0 {
		return c
	}
	p.state &^= guided
	return n.table.pick(p.target, n.hardware.first[p.at], n.hardware.first[p.at+1], p.salt)
}

// exitPath returns where in plan.paths the first channels of a packet's route stand, or -1.
func (n *Network) exitPath(p *packet) int32 {
	r := &n.plan.roles[p.role]
	if p.from == p.to {
		if path := n.plan.pathWithin(p.role, p.target); path >= 0 {
			return path
		}
	}
	exit := r.exits.from
	switch r.exits.len() {
	case 0:
		return -1
	case 1:
	default:
		base := int32(len(n.hardware.ports))
		if exit = n.table.pick(p.target, base+r.exits.from, base+r.exits.to, p.salt) - base; exit < 0 {
			return -1
		}
	}
	return n.plan.exits[exit].path
}

// aim is the general case of pointing a packet at a channel. It drops one that cannot go on.
func (n *Network) aim(p *packet, c int32) {
	p.out = cleared
	switch {
	case p.state&ghost != 0:
	case c < 0:
		// Only the routing's own refusal counts as a try.
		n.drop(p, n.rerouted, p.state&escaping == 0)
	case n.channels[c].class == broken:
		n.drop(p, n.culprit(c), !n.plan.open[c])
	default:
		class := n.channels[c].class
		p.out, p.lanes = c, n.lanes[class]
		if class == ejection || class == doorway && n.plan.ends(p.target, c) {
			p.lanes = 0
		} else if p.state&escaping != 0 {
			p.lanes = escapeLane
		} else if p.state&atSource != 0 && n.stalled[n.channels[c].to] > 0 {
			n.hold(p)
		}
	}
}

// hold keeps a packet at its source, for a limited time, while others are stuck in the first device
// on its way. Without this, overload fills the buffers until most packets need the escape route,
// and throughput collapses.
func (n *Network) hold(p *packet) {
	if p.departed < 0 {
		p.departed = n.now
	}
	if n.now-p.departed < n.patience {
		p.out = held
	}
}

// mayEscape reports whether a packet that waits too long turns to the escape route.
// One at its source holds no buffer, so it cannot be part of a deadlock.
func (n *Network) mayEscape(p *packet) bool { return p.state&(atSource|escaping) == 0 }

// escape moves a packet to the escape route for the rest of its way.
func (n *Network) escape(p *packet) {
	p.state = p.state&^guided | escaping
	p.escapeAt = p.hops
	n.plan.chooseGoal(p)
}

// patience is how long the first packet in a line waits before it escapes. It is several times
// what a full buffer needs to empty, so that mere congestion seldom exhausts it.
func patience(c Config, channels []channel) Cycle {
	slowest := Cycle(0)
	for _, ch := range channels {
		if ch.class != ejection {
			slowest = max(slowest, Cycle(ch.delay)+Cycle(ch.wire))
		}
	}
	return 4 * (Cycle(c.BufferFlits) + slowest)
}
