package switchnet

// steer decides where the packets at the front of their buffers go next: it sets out and lanes.
// Taking a cycle's packets together lets their cache misses overlap.
func (n *Network) steer(batch []packetID) {
	first := n.hardware.first
	for _, id := range batch {
		p := &n.packets[id]
		if p.state&offTable != 0 {
			n.steerOffTable(id, p)
			continue
		}
		c := n.table.pick(p.target, first[p.at], first[p.at+1], p.ahead, p.salt)
		if c < 0 || n.channels[c].class >= doorway {
			n.aim(p, c, -1)
			continue
		}
		p.out, p.lanes = c, n.lanes[n.channels[c].class%8]
	}
}

// warmRoutes reads what steer will need; see manyRequests.
func (n *Network) warmRoutes(batch []packetID) {
	if n.style == computed {
		return
	}
	sum, t, h := uint64(0), &n.table, n.hardware
	for _, id := range batch {
		if p := &n.packets[id]; p.state&ghost == 0 {
			bit := h.first[p.at]
			if p.state&atSource != 0 {
				bit = n.plan.roles[p.role].column
			}
			sum += t.words[int(p.target)*t.width+int(bit>>6)]
		}
	}
	n.sink += int32(sum)
}

func (n *Network) steerOffTable(id packetID, p *packet) {
	c, class := int32(-1), -1
	if p.departed < 0 {
		p.departed = n.now
	}
	switch {
	case p.state&(ghost|escaping|computed) == 0:
		c = n.nextGuided(p)
	case p.state&ghost != 0:
	case p.state&escaping != 0:
		c = n.plan.escapeStep(p)
	case n.rule != nil:
		c, class = n.nextByRule(p)
	default:
		c = n.nextFound(id, p)
	}
	n.aim(p, c, class)
}

// nextGuided returns the next channel of a packet that has not got past its exit yet, or -1.
func (n *Network) nextGuided(p *packet) int32 {
	if p.state&atSource != 0 {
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
	return n.table.pick(p.target, n.hardware.first[p.at], n.hardware.first[p.at+1], p.ahead, p.salt)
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
		column := n.table.pick(p.target, r.column, r.column+r.exits.len(), noPort, p.salt)
		if column < 0 {
			return -1
		}
		exit += column - r.column
	}
	return n.plan.exits[exit].path
}

// aim is the general case of pointing a packet at a channel, with lanes of a rule's class unless
// that is -1. It drops a packet that cannot go on.
func (n *Network) aim(p *packet, c int32, ruleClass int) {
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
		switch {
		case class == ejection || class == doorway && n.plan.ends(p.target, c):
			p.lanes = 0
		case p.state&escaping != 0:
			p.lanes = escapeLane
		case ruleClass >= 0 && len(n.classLanes) > 0:
			p.lanes = n.classLanes[min(ruleClass, len(n.classLanes)-1)]
		case p.state&atSource != 0 && n.protected:
			n.hold(p, n.channels[c].to)
		}
	}
}

// longestHold is how many patiences a packet waits for a jam to clear before it goes anyway.
const longestHold = 64

// hold keeps a packet at its source, for a limited time, while others are stuck in the first device
// on its way or on the escape route anywhere. Without this, overload fills the buffers until most
// packets need the escape route, and throughput collapses for good.
func (n *Network) hold(p *packet, first Device) {
	if waited := n.now - p.departed; n.stalled[first] > 0 && waited < n.patience || n.now < n.jammedUntil && waited/longestHold < n.patience {
		p.out = held
	}
}

// stall notes that a packet begins to wait for room.
func (n *Network) stall(p *packet) {
	if n.stalled[p.at]++; p.state&escaping != 0 {
		n.jammedUntil = n.now + n.patience
	}
}

// mayEscape reports whether a packet that waits too long turns to the escape route.
// One at its source holds no buffer, so it cannot be part of a deadlock.
func (n *Network) mayEscape(p *packet) bool { return n.protected && p.state&(atSource|escaping) == 0 }

// escape moves a packet to the escape route for the rest of its way.
func (n *Network) escape(p *packet) {
	p.state = p.state&^guided | escaping
	p.escapeAt = p.hops
	n.plan.chooseGoal(p)
}
