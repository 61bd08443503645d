package route

import "github.com/tritnet/tritnet/switchnet/rule"

// leg says how far a packet has come under Valiant's routing.
type leg uint8

const (
	homeward      leg = iota // towards its receiver, as under any other routing
	outward                  // Packet.Target is the intermediate one
	undecided                // before its first switch
	reconsidering            // UGAL has gone straight on from there, and decides again at the second
	inside                   // it stays in its node; see Within
)

// Outward reports whether a packet is on its way to an intermediate switch.
func (p *Packet) Outward() bool { return p.leg == outward }

// Valiant is the Router that sends a packet by the switch of a random terminal, on best routes to there and from there.
// As UGAL it does so only where the way straight on is the more occupied.
type Valiant struct {
	Best
	view  *View
	ports Ports // nil unless it is UGAL
	bias  int32 // flits by which a channel must be more occupied before it matters
}

// NewValiant returns a router that takes every packet by an intermediate switch.
func NewValiant(v *View, best Best) *Valiant { return &Valiant{Best: best, view: v} }

// NewUGAL returns a router that takes a packet by an intermediate switch if the occupancy of its first channel,
// times its hops, is then less. It counts the bias on top of that occupancy. Both legs are Adaptive.
// It is progressive: a packet that goes straight on from its first switch is weighed again at its second, which may be the one that sees the load.
func NewUGAL(v *View, best Best, ports Ports, bias int32) *Valiant {
	return &Valiant{NewAdaptive(best, ports), v, ports, bias}
}

// Next implements Router.
func (r *Valiant) Next(p *Packet) (channel int32, class int) {
	v := r.view
	if p.Hops == 0 {
		p.leg = undecided
	}
	if p.leg >= undecided && int(p.At) < v.Switches {
		return r.decide(p), AnyClass
	}
	if p.leg == outward {
		if c := r.outward(p); c != NoChannel {
			return c, AnyClass
		}
		r.Resume(p)
	}
	return r.Best.Next(p)
}

// Resume implements Router. A packet that has left its route goes straight to its receiver.
func (r *Valiant) Resume(p *Packet) bool {
	r.aim(p, r.view.finalTarget(p))
	p.leg = homeward
	return true
}

// outward returns the next channel towards a packet's intermediate switch, or NoChannel if it is there.
func (r *Valiant) outward(p *Packet) int32 {
	v, t := r.view, r.view.targets[p.Target]
	if p.At == t.via {
		return NoChannel
	}
	c, _ := r.Best.Next(p)
	if c == NoChannel {
		return c
	}
	if to := v.Channels[c].To; int(to) >= v.Switches && (v.Devices[to].Address == t.node || v.isLast(p.Target, c)) {
		return NoChannel
	}
	return c
}

// decide chooses between the two ways at a packet's switch, and returns its next channel.
func (r *Valiant) decide(p *Packet) int32 {
	if p.leg == undecided && r.ports != nil {
		p.leg = reconsidering
	} else {
		p.leg = homeward
	}
	straight, _ := r.Best.Next(p)
	if straight == NoChannel || r.view.targets[p.Target].via == p.At || r.view.isLast(p.Target, straight) {
		return straight
	}
	waiting := int32(0)
	if r.ports != nil {
		waiting = r.ports.Occupancy(straight)
		if waiting <= r.bias {
			return straight
		}
	}
	around, target := *p, r.intermediate(p)
	if target < 0 {
		return straight
	}
	r.aim(&around, target)
	c := r.outward(&around)
	if c != NoChannel && (r.ports == nil || r.isFaster(p, &around, waiting, r.ports.Occupancy(c)+r.bias)) {
		*p = around
		p.leg = outward
		return c
	}
	if !p.pinned {
		return straight
	}
	// On demand, the route that the packet had is gone.
	r.aim(p, p.Target)
	straight, _ = r.Best.Next(p)
	return straight
}

// isFaster weighs the occupancy of each way's first channel by its hops between switches.
func (r *Valiant) isFaster(straight, around *Packet, ownFlits, otherFlits int32) bool {
	if otherFlits >= ownFlits {
		return false
	}
	onward := *straight
	onward.At = r.view.switchOf(around.Target)
	return int64(otherFlits)*int64(r.hops(around)+r.hops(&onward)-2) < int64(ownFlits)*int64(r.hops(straight)-1)
}

// intermediate returns the target of a random terminal, or -1 if that is lost or only a tunnel joins it or the receiver to the packet's switch.
func (r *Valiant) intermediate(p *Packet) int32 {
	const terminalPlace, targetPlace = -1, -2 // which no choice of a channel has
	v := r.view
	node := v.Devices[rule.Toss(p.Salt, terminalPlace, v.Switches)].Address
	if v.Terminals != nil {
		node = v.Terminals[rule.Toss(p.Salt, terminalPlace, len(v.Terminals))]
	}
	target := v.at(node, uint32(rule.Toss(p.Salt, targetPlace, 1<<30))<<2)
	joined := func(t int32) bool {
		d := v.switchOf(t)
		return d != NoDevice && v.forest.group[d] == v.forest.group[p.At]
	}
	if target < 0 || !joined(target) || !joined(v.oneReceiver(p)) {
		return -1
	}
	return target
}

// switchOf returns a switch by which a target with one receiver is reached, or NoDevice.
func (p *View) switchOf(target int32) Device {
	t := p.targets[target]
	if t.via != NoDevice {
		return t.via
	}
	if accesses := p.accessesOf(&p.roles[t.role]); len(accesses) > 0 {
		return accesses[0].to
	}
	return NoDevice
}

// finalTarget returns where a packet's whole route ends.
func (p *View) finalTarget(pk *Packet) int32 {
	if pk.leg == outward {
		return p.TargetFor(&pk.Header)
	}
	return pk.Target
}

// oneReceiver is finalTarget, except that it picks a server where any would do.
func (p *View) oneReceiver(pk *Packet) int32 {
	target := p.finalTarget(pk)
	if t := p.targets[target]; t.role < 0 {
		return p.at(t.node, pk.Salt)
	}
	return target
}
