package switchnet

import (
	"cmp"
	"slices"
)

// ramp joins a role's processor to a switch, directly or through one relay of its node.
type ramp struct {
	to    Device
	door  int32 // from the processor
	relay int32 // from the relay, or -1
	delay int32 // until the head can leave the switch
}

// rampsOf lists a role's working ramps. The result is valid until the next call.
func (p *plan) rampsOf(r *role) []ramp {
	h, found := p.hardware, p.scratch[:0]
	hop := int32(p.hop())
	for _, door := range p.doorsOf(r) {
		peer := h.ports[door].Peer
		if int(peer) < h.Switches {
			found = append(found, ramp{peer, door, -1, hop})
		}
		// Under a rule no processor relays: it might wait for packets that wait for it.
		if !p.relaysFor(peer, r.node) || h.Devices[peer].Kind == Processor && p.ruled {
			continue
		}
		for c := h.first[peer]; c < h.first[peer+1]; c++ {
			if to := h.ports[c].Peer; p.open[c] && int(to) < h.Switches {
				found = append(found, ramp{to, door, c, hop + int32(p.delay(door))})
			}
		}
	}
	p.scratch = found
	return found
}

// keepRamps stores the ramps that a rule can use: those to one group of switches that all reach.
func (p *plan) keepRamps() {
	group := p.forest.group
	p.tallies = resize(p.tallies, p.hardware.Switches)
	clear(p.tallies)
	for i := range p.roles {
		p.search.clear()
		for _, ramp := range p.rampsOf(&p.roles[i]) {
			if p.search.mark(group[ramp.to]) {
				p.tallies[group[ramp.to]]++
			}
		}
	}
	island := Device(slices.Index(p.tallies, slices.Max(p.tallies)))
	p.ramps = p.ramps[:0]
	for i := range p.roles {
		r := &p.roles[i]
		r.ramps.from = int32(len(p.ramps))
		for _, ramp := range p.rampsOf(r) {
			if group[ramp.to] == island {
				p.ramps = append(p.ramps, ramp)
			}
		}
		r.ramps.to = int32(len(p.ramps))
	}
}

// entries lists the switches over which a server's packets are spread: those of its node that it has
// a ramp to, within the largest group of connected switches among them.
// It is never empty, and valid until the next call.
func (p *plan) entries(r *role) []Device {
	var ramps []ramp
	switch {
	case p.ruled:
		ramps = p.ramps[r.ramps.from:r.ramps.to]
	case p.config.Delivery == Balanced:
		ramps = p.rampsOf(r)
	}
	found := p.reached[:0]
	for _, ramp := range ramps {
		if p.hardware.Devices[ramp.to].Address == r.node {
			found = append(found, ramp.to)
		}
	}
	if len(found) == 0 && p.ruled { // a rule needs a goal, if only a partner's switch
		for _, ramp := range ramps {
			found = append(found, ramp.to)
		}
	}
	if len(found) == 0 {
		found = append(found, NoDevice)
	} else {
		f := &p.forest
		slices.Sort(found)
		best := f.group[slices.MaxFunc(found, func(a, b Device) int { return cmp.Compare(f.weight[f.group[a]], f.weight[f.group[b]]) })]
		found = slices.DeleteFunc(slices.Compact(found), func(d Device) bool { return f.group[d] != best })
	}
	p.reached = found
	return found
}
