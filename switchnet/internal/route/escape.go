package route

// Escape routes cannot wait for one another in a cycle, so a packet can always fall back on one.
// A packet that has been given to Next must keep to this router.
type Escape struct {
	upDown
	answers []answer // by Packet.Slot: the last of Hop, since a packet in a jam asks again and again
}

// question is all of a packet that its escape route depends on.
type question struct {
	Header
	at             Device
	target, wanted int32
	leg            leg
	asked          bool
}

type answer struct {
	question
	channel int32
}

// NewEscape returns the escape routes of a view.
func NewEscape(v *View) *Escape { return &Escape{upDown: upDown{view: v}} }

// Update implements Router.
func (e *Escape) Update() {
	e.reset()
	e.answers = e.answers[:0]
}

// Next implements Router.
func (e *Escape) Next(p *Packet) (channel int32, class int) {
	if !p.escaping {
		e.begin(p)
	}
	return e.step(p, NoChannel), AnyClass
}

// Hop returns a channel with which a packet's escape route could begin, the wanted one if it can. It leaves the packet as it is.
func (e *Escape) Hop(p *Packet, wanted int32) int32 {
	if missing := int(p.Slot) + 1 - len(e.answers); missing > 0 {
		e.answers = append(e.answers, make([]answer, missing)...)
	}
	last := &e.answers[p.Slot]
	if q := (question{p.Header, p.At, p.Target, wanted, p.leg, true}); last.question != q {
		trial := *p
		e.begin(&trial)
		*last = answer{q, e.step(&trial, wanted)}
	}
	return last.channel
}

// begin keeps in Packet.path the hops at which the packet began to escape.
func (e *Escape) begin(p *Packet) {
	p.escaping, p.path = true, p.Hops
	e.view.chooseReceiver(p)
}

// Redirect refuses every packet, since old and new escape routes could form a cycle together.
func (*Escape) Redirect(*Packet) bool { return false }

// Resume implements Router.
func (*Escape) Resume(*Packet) bool { return true }

// port returns the channel from a device to a role's processor, if that is a working port, or -1.
func (p *View) port(d Device, r *role) int32 {
	for _, c := range p.portsOf(r) {
		if p.Channels[c].To == d {
			return p.Reverse[c]
		}
	}
	return -1
}

// toGroup returns a working channel from a relay to a switch of goal's group, or -1.
func (p *View) toGroup(relay, goal Device) int32 {
	h, found := p.Graph, int32(-1)
	for c := h.First[relay]; c < h.First[relay+1]; c++ {
		if to := h.Channels[c].To; p.open[c] && int(to) < h.Switches && p.forest.group[to] == p.forest.group[goal] && (found < 0 || to == goal) {
			found = c
		}
	}
	return found
}

// chooseReceiver gives an escaping packet one receiver, and its goal. Where any server would do,
// the packet may have left the main island for one of them, and then cannot reach the others.
func (p *View) chooseReceiver(pk *Packet) {
	final := p.targets[p.finalTarget(pk)]
	pk.Target, pk.leg = p.oneReceiver(pk), homeward
	others := p.nodes[final.node].targets
	for ; !p.chooseGoal(pk) && final.role < 0 && others.from < others.to; others.from++ {
		pk.Target = others.from
	}
}

// chooseGoal picks the device at which an escaping packet leaves the forest: one that is linked to its receiver,
// directly or through a relay of its node. It reports whether the packet can get there.
func (p *View) chooseGoal(pk *Packet) bool {
	const sameTree, sameGroup = 8, 16
	h, t := p.Graph, p.targets[pk.Target]
	// The target's own switch beats all others if it is in the same group.
	if t.via != NoDevice && p.forest.group[t.via] == p.forest.group[pk.At] && len(p.fastestAccesses(&p.roles[t.role], t.via)) > 0 {
		pk.goal = t.via
		return true
	}
	best := -1
	pk.goal = NoDevice
	consider := func(d Device, score int) {
		if d == t.via {
			score += 4
		}
		if p.forest.group[d] == p.forest.group[pk.At] || h.Devices[pk.At].Relay && p.toGroup(pk.At, d) >= 0 {
			score += sameGroup
		} else if p.forest.root[d] == p.forest.root[pk.At] {
			score += sameTree
		}
		if score > best {
			best, pk.goal = score, d
		}
	}
	for _, port := range p.portsOf(&p.roles[t.role]) {
		peer := h.Channels[port].To
		if !p.relaysFor(peer, t.node) {
			consider(peer, 2)
			continue
		}
		consider(peer, 0)
		for c := h.First[peer]; c < h.First[peer+1]; c++ {
			if to := h.Channels[c].To; p.open[c] && int(to) < h.Switches {
				consider(to, 1)
			}
		}
	}
	return best >= sameTree
}

// step returns the next channel of an escaping packet, or -1.
//
// Two steps may leave the forest: the first, from a relay, and the one into the receiver's relay.
// No escaping packet waits for the first, and the other waits for nothing, so neither closes a cycle.
func (e *Escape) step(pk *Packet, wanted int32) int32 {
	p := e.view
	h, t := p.Graph, p.targets[pk.Target]
	r := &p.roles[t.role]
	if c := p.port(pk.At, r); c >= 0 || pk.goal == NoDevice {
		return c
	}
	if pk.At == pk.goal {
		for c := h.First[pk.At]; c < h.First[pk.At+1]; c++ {
			if to := h.Channels[c].To; p.open[c] && p.relaysFor(to, t.node) && p.port(to, r) >= 0 {
				return c
			}
		}
	}
	if pk.Hops == pk.path && h.Devices[pk.At].Relay {
		if c := p.toGroup(pk.At, pk.goal); c >= 0 {
			return c
		}
	}
	return e.upDown.step(pk.At, pk.goal, wanted, pk.Salt)
}
