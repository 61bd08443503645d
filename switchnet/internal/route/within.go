package route

import "math"

// Within is the Router of packets between two processors of one node, under any routing. It takes the fastest way
// that needs no switch: their inner link, the node's inner network, or one of its VNS units.
//
// Such a packet waits in at most one buffer, and there only for its receiver, so it closes no cycle.
type Within struct {
	view    *View
	avoided func(channel int32) bool // the device that it leaves has noticed that it is dead
}

// NewWithin returns the router for a view.
func NewWithin(v *View, avoided func(channel int32) bool) *Within { return &Within{v, avoided} }

// Takes reports whether a packet is this router's. It is small enough to be inlined.
func (w *Within) Takes(p *Packet) bool { return p.From == p.To && w.takes(p) }

func (w *Within) takes(p *Packet) bool {
	if p.Hops > 0 {
		return p.leg == inside
	}
	if p.leg == inside {
		p.leg = homeward
	}
	return p.Receiver != NoDevice && p.Receiver != p.Sender && w.first(p) != NoChannel
}

// first returns the channel by which a packet leaves its sender, or NoChannel. Equally fast VNS units share the packets,
// but an inner network goes before them, since they carry the node's other traffic too.
func (w *Within) first(p *Packet) int32 {
	v := w.view
	target := v.TargetFor(&p.Header)
	chosen, choice := NoChannel, newBest(p.Salt)
	for c := v.First[p.Sender]; c < v.First[p.Sender+1] && target >= 0; c++ {
		if !v.open[c] || w.avoided(c) {
			continue
		}
		to, price := v.Channels[c].To, math.MaxInt
		switch spec := v.Devices[to]; {
		case to == p.Receiver && v.isLast(target, c):
			price = 0
		case spec.Address != p.To:
		case spec.Kind == InnerNetwork && w.last(to, p, target) != NoChannel:
			price = 2 * int(v.delay(c))
		case spec.Kind == VNS && w.last(to, p, target) != NoChannel:
			price = 2*int(v.delay(c)) + 1
		}
		if price < math.MaxInt && choice.prefers(price) {
			chosen = c
		}
	}
	return chosen
}

// last returns the working channel from a VNS or an inner network to a packet's receiver, or NoChannel.
func (w *Within) last(from Device, p *Packet, target int32) int32 {
	v := w.view
	back := v.between(p.Receiver, from) // a processor has fewer links to search
	if back == NoChannel || !v.open[back] || !v.isLast(target, v.Reverse[back]) {
		return NoChannel
	}
	return v.Reverse[back]
}

// Update implements Router.
func (*Within) Update() {}

// Next implements Router.
func (w *Within) Next(p *Packet) (channel int32, class int) {
	if p.Hops > 0 {
		return w.last(p.At, p, p.Target), AnyClass
	}
	p.leg, p.Target = inside, w.view.TargetFor(&p.Header)
	return w.first(p), AnyClass
}

// Redirect implements Router.
func (w *Within) Redirect(p *Packet) bool { return w.view.retarget(p) }

// Resume refuses, since no other route leads on from an inner network. The sender finds another way.
func (*Within) Resume(*Packet) bool { return false }
