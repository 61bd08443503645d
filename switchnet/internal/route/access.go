package route

import (
	"cmp"
	"slices"
)

// access joins a role's processor to a switch, directly or through one relay of its node.
type access struct {
	to    Device
	port  int32 // from the processor
	relay int32 // from the relay, or -1
	delay int32 // until the head can leave the switch
}

// accessesOf lists a role's working accesses. The result is valid until the next call.
func (p *View) accessesOf(r *role) []access {
	h, found := p.Graph, p.scratch[:0]
	for _, port := range p.portsOf(r) {
		peer := h.Channels[port].To
		if int(peer) < h.Switches {
			found = append(found, access{peer, port, -1, int32(p.delay(port))})
		}
		// Under a rule no processor relays: it might wait for packets that wait for it.
		if !p.relaysFor(peer, r.node) || h.Devices[peer].Kind == Processor && p.Ruled {
			continue
		}
		for c := h.First[peer]; c < h.First[peer+1]; c++ {
			if to := h.Channels[c].To; p.open[c] && int(to) < h.Switches {
				found = append(found, access{to, port, c, int32(p.delay(port) + p.delay(c))})
			}
		}
	}
	p.scratch = found
	return found
}

// keepAccesses stores the accesses that a rule can use: those to one group of switches that all reach.
// With tunnels, a role that has none of those keeps its others.
func (p *View) keepAccesses() {
	group := p.forest.group
	p.votes = resize(p.votes, p.Switches)
	clear(p.votes)
	count := 0
	for i := range p.roles {
		p.search.clear()
		for _, way := range p.accessesOf(&p.roles[i]) {
			count++
			if p.search.mark(group[way.to]) {
				p.votes[group[way.to]]++
			}
		}
	}
	island := Device(slices.Index(p.votes, slices.Max(p.votes)))
	p.accesses = slices.Grow(p.accesses[:0], count)
	for i := range p.roles {
		r := &p.roles[i]
		r.accesses.from = int32(len(p.accesses))
		ways := p.accessesOf(r)
		all := p.Tunnels != NoTunnels && !slices.ContainsFunc(ways, func(way access) bool { return group[way.to] == island })
		for _, way := range ways {
			if all || group[way.to] == island {
				p.accesses = append(p.accesses, way)
			}
		}
		r.accesses.to = int32(len(p.accesses))
	}
}

// recentSwitches keeps what was last worked out for a role, since the next role of its node mostly reaches the same switches.
type recentSwitches struct {
	relays, behind     []Device // some relays, and the switches of their node that they reach
	switches, entries  []Device // the entries are those of the switches
	ownRelays, scratch []Device
}

func (s *recentSwitches) forget() {
	s.relays, s.behind, s.switches = s.relays[:0], s.behind[:0], s.switches[:0]
}

// ownSwitches lists in ascending order the switches of its node that a role has an access to. The result is valid until the next call.
func (p *View) ownSwitches(r *role, throughProcessors bool) []Device {
	s := &p.recent
	s.ownRelays, s.scratch = s.ownRelays[:0], s.scratch[:0]
	for _, port := range p.portsOf(r) {
		switch peer := p.Channels[port].To; {
		case p.isSwitchOf(peer, r.node):
			s.scratch = append(s.scratch, peer)
		case p.relaysFor(peer, r.node) && (throughProcessors || p.Devices[peer].Kind != Processor):
			s.ownRelays = append(s.ownRelays, peer)
		}
	}
	if !slices.Equal(s.ownRelays, s.relays) {
		s.relays, s.behind = append(s.relays[:0], s.ownRelays...), s.behind[:0]
		for _, relay := range s.relays {
			for c := p.First[relay]; c < p.First[relay+1]; c++ {
				if to := p.Channels[c].To; p.open[c] && p.isSwitchOf(to, r.node) {
					s.behind = append(s.behind, to)
				}
			}
		}
		slices.Sort(s.behind)
		s.behind = slices.Compact(s.behind)
	}
	if !slices.ContainsFunc(s.scratch, func(d Device) bool { return !slices.Contains(s.behind, d) }) {
		return s.behind
	}
	s.scratch = append(s.scratch, s.behind...)
	slices.Sort(s.scratch)
	return slices.Compact(s.scratch)
}

// ruledSwitches is ownSwitches under a rule. A rule needs a goal, if only a partner's switch.
func (p *View) ruledSwitches(r *role) []Device {
	accesses, found := p.accesses[r.accesses.from:r.accesses.to], p.recent.scratch[:0]
	hasOwn := slices.ContainsFunc(accesses, func(way access) bool { return p.isSwitchOf(way.to, r.node) })
	for _, way := range accesses {
		if !hasOwn || p.isSwitchOf(way.to, r.node) {
			found = append(found, way.to)
		}
	}
	slices.Sort(found)
	p.recent.scratch = found
	return slices.Compact(found)
}

// entries lists the switches over which a server's packets are spread: those of its node that it has
// an access to, within the largest group of connected switches among them.
// It is never empty, and valid until the next call.
func (p *View) entries(r *role) []Device {
	var switches []Device
	switch {
	case p.Ruled:
		switches = p.ruledSwitches(r)
	case !p.Nearest:
		switches = p.ownSwitches(r, true)
	}
	s, f := &p.recent, &p.forest
	if len(switches) == 0 {
		s.switches, s.entries = s.switches[:0], append(s.entries[:0], NoDevice)
	} else if !slices.Equal(switches, s.switches) {
		best := f.group[slices.MaxFunc(switches, func(a, b Device) int { return cmp.Compare(f.weight[f.group[a]], f.weight[f.group[b]]) })]
		s.switches = append(s.switches[:0], switches...)
		s.entries = slices.DeleteFunc(append(s.entries[:0], switches...), func(d Device) bool { return f.group[d] != best })
	}
	return s.entries
}

// measure returns the hops of a route between two switches, and false if there is none.
type measure func(from, to Device) (hops int, ok bool)

// enter returns the channel by which a packet leaves its sender under a rule, or NoChannel.
// Connected says that there is a route between any two switches.
func (p *View) enter(pk *Packet, connected bool, hops measure) int32 {
	own := p.roles[pk.Role].accesses
	way := p.chooseEnds(pk, p.accesses[own.from:own.to], connected, hops)
	pk.path, pk.start, pk.memo = way.relay, way.to, 0
	return way.port
}

// chooseEnds chooses among the ways into the switch graph, and sets a packet's goal and, under nearest delivery, its target.
// The result has no port if none leads to the goal.
func (p *View) chooseEnds(pk *Packet, ways []access, connected bool, hops measure) access {
	targets := span{pk.Target, pk.Target + 1}
	if p.Nearest && pk.Receiver == NoDevice && pk.From != pk.To {
		targets = p.nodes[pk.To].targets
	}
	chosen, choice, hop := access{NoDevice, NoChannel, NoChannel, 0}, newBest(pk.Salt), p.hop()
	for _, way := range ways {
		for t := targets.from; t < targets.to; t++ {
			goal, length, ok := p.targets[t].via, 0, true
			if goal == NoDevice || pk.From == pk.To && goal != way.to && p.targets[t].role == pk.Role {
				continue
			}
			if !connected || len(ways) > 1 || targets.len() > 1 {
				length, ok = hops(way.to, goal)
			}
			if ok && choice.prefers(int(way.delay)+hop*length) {
				chosen, pk.Target, pk.goal = way, t, goal
			}
		}
	}
	return chosen
}

// leave returns the channel from a packet's goal towards its receiver.
func (p *View) leave(pk *Packet) int32 {
	r := &p.roles[p.targets[pk.Target].role]
	c, choice := NoChannel, newBest(^pk.Salt)
	for _, way := range p.accesses[r.accesses.from:r.accesses.to] {
		if way.to == pk.At && choice.prefers(int(way.delay)) {
			c, pk.path = p.Reverse[way.port], -1
			if way.relay >= 0 {
				c, pk.path = p.Reverse[way.relay], c
			}
		}
	}
	return c
}
