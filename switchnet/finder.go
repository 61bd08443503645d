package switchnet

import (
	"math"
	"slices"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// maxTableBytes is the size beyond which routes are found one by one, and not kept in a table.
const maxTableBytes = 512 << 20

// finder finds a single best route, by Dijkstra's algorithm from both ends. It needs little memory,
// and on these graphs visits about the square root of the devices.
type finder struct {
	plan    *plan
	fronts  [2]levels[Device] // from the start, and from the end
	visits  [][2]visit
	round   uint32
	steps   []step // by channel: what the search reads of it
	request request
	meeting Device
	least   cost
	ties    int
	scratch []int32
}

// request says what a search may pass freely, and how it must end.
type request struct {
	from, to Address
	via      Device
	salt     uint32
	bare     bool // switches only
}

type step struct {
	to   Device // NoDevice if the channel is closed, or leads to a device that passes nothing on
	wire uint16
	pass uint16 // the cycles in to
}

type visit struct {
	cost  cost
	round uint32
	by    int32 // the channel by which the search came, in its own direction
}

func (f *finder) reset(p *plan) { f.plan, f.steps = p, f.steps[:0] }

func (f *finder) begin(r request) {
	p := f.plan
	if len(f.steps) == 0 {
		f.steps = resize(f.steps, len(p.open))
		for c, open := range p.open {
			ch := &p.channels[c]
			if f.steps[c] = (step{ch.to, uint16(ch.wire), uint16(ch.delay - ch.wire)}); !open || !p.hardware.Devices[ch.to].Forwards() {
				f.steps[c].to = NoDevice
			}
		}
	}
	if f.round++; f.round == 1 || f.round == 0 {
		f.visits, f.round = make([][2]visit, len(p.hardware.Devices)), 1
	}
	f.request, f.meeting, f.least = r, NoDevice, math.MaxInt64
	f.fronts[0].reset()
	f.fronts[1].reset()
}

// The cost at a device includes passing it in the search from the start, and not in the other.

// toll returns the cost of passing a device beyond its delay, and false if that is forbidden.
func (f *finder) toll(d Device) (cost, bool) {
	h := f.plan.hardware
	if int(d) < h.Switches {
		return 0, true
	}
	if a := h.Devices[d].Address; f.request.bare || a == f.request.from || a == f.request.to {
		return 0, !f.request.bare
	}
	return f.plan.tunnelPrice()
}

// stray returns the cost of leaving the switches for the destination at a device.
func (f *finder) stray(d Device) cost {
	if h, r := f.plan.hardware, &f.request; int(d) < h.Switches && h.Devices[d].Address == r.to && r.via != NoDevice && r.via != d {
		return strayCost
	}
	return 0
}

func (f *finder) reach(side int, d Device, c cost, by int32) {
	v := &f.visits[d]
	if own := &v[side]; own.round != f.round || c < own.cost {
		*own = visit{c, f.round, by}
		f.fronts[side].add(c, d)
	} else if c == own.cost && rule.Toss(f.request.salt, int(by), 2) == 0 {
		own.by = by
		return
	} else {
		return
	}
	if other := &v[1-side]; other.round == f.round && c+other.cost <= f.least {
		if c+other.cost < f.least {
			f.least, f.ties = c+other.cost, 0
		}
		if f.ties++; rule.Toss(f.request.salt, int(d), f.ties) == 0 {
			f.meeting = d
		}
	}
}

// forward follows a channel from the start's side.
func (f *finder) forward(from Device, c int32, sofar cost) {
	s := f.steps[c]
	if s.to == NoDevice {
		return
	}
	if int(s.to) >= f.plan.hardware.Switches {
		toll, ok := f.toll(s.to)
		if !ok {
			return
		}
		if sofar += toll; f.plan.relaysFor(s.to, f.request.to) {
			sofar += f.stray(from)
		}
	}
	f.reach(0, s.to, sofar+cost(s.wire)+cost(s.pass), c)
}

func (f *finder) expand(side int, d Device, sofar cost) {
	h := f.plan.hardware
	if side == 0 {
		for c := h.first[d]; c < h.first[d+1]; c++ {
			f.forward(d, c, sofar)
		}
		return
	}
	toll, ok := f.toll(d)
	entry := int(d) >= h.Switches && f.plan.relaysFor(d, f.request.to)
	sofar += toll + cost(f.plan.config.deviceCycles(h.Devices[d].Kind))
	for c := h.first[d]; c < h.first[d+1] && ok; c++ {
		if s := f.steps[c]; s.to != NoDevice && entry {
			f.reach(1, s.to, sofar+cost(s.wire)+f.stray(s.to), c)
		} else if s.to != NoDevice {
			f.reach(1, s.to, sofar+cost(s.wire), c)
		}
	}
}

// run widens the smaller front until no better meeting is possible.
func (f *finder) run() {
	for {
		a, nearA := f.fronts[0].first()
		b, nearB := f.fronts[1].first()
		if len(nearA) == 0 || len(nearB) == 0 || a+b >= f.least {
			return
		}
		side := 0
		if len(nearB) < len(nearA) {
			side = 1
		}
		at, devices := f.fronts[side].take()
		for _, d := range devices {
			if f.visits[d][side].cost == at {
				f.expand(side, d, at)
			}
		}
	}
}

// trace appends the route through the meeting. Each search began at a channel that ends says.
func (f *finder) trace(route []int32, ends func(side int, by int32) bool) []int32 {
	h := f.plan.hardware
	for side := range 2 {
		for d := f.meeting; ; {
			c := f.visits[d][side].by
			if c < 0 {
				break
			}
			if d = h.origin(c); side == 1 {
				route = append(route, h.reverse[c])
			} else {
				route = append(route, c)
			}
			if ends(side, c) {
				break
			}
		}
		if side == 0 {
			slices.Reverse(route)
		}
	}
	return route
}

// route returns the channels of a best route from a packet's place to its target, or none.
func (f *finder) route(pk *packet, route []int32) []int32 {
	p, h := f.plan, f.plan.hardware
	t := p.targets[pk.target]
	f.begin(request{from: pk.from, to: pk.to, via: t.via, salt: pk.salt})
	var doors []int32
	if pk.state&atSource != 0 {
		doors = p.doorsOf(&p.roles[pk.role])
	} else {
		f.reach(0, pk.at, 0, -1)
	}
	for _, c := range doors {
		if h.Devices[h.ports[c].Peer].Kind == Processor && p.ends(pk.target, c) {
			return append(route[:0], c)
		}
		f.forward(pk.at, c, 0)
	}
	for r := p.receivers(t); r.from < r.to; r.from++ {
		for _, c := range p.doorsOf(&p.roles[r.from]) {
			if s := f.steps[c]; p.accepts(t, r.from) {
				f.reach(1, s.to, cost(s.wire)+f.stray(s.to), c)
			}
		}
	}
	if f.run(); f.meeting == NoDevice {
		return route[:0]
	}
	return f.trace(route[:0], func(side int, c int32) bool {
		if side == 0 {
			return slices.Contains(doors, c)
		}
		return h.Devices[h.origin(c)].Kind == Processor && p.ends(pk.target, h.reverse[c])
	})
}

// step returns the first channel of a shortest route between two switches over switches, or -1.
func (f *finder) step(from, to Device, salt uint32) int32 {
	f.begin(request{via: NoDevice, salt: salt, bare: true})
	f.reach(0, from, 0, -1)
	f.reach(1, to, 0, -1)
	if f.run(); f.meeting == NoDevice {
		return -1
	}
	f.scratch = f.trace(f.scratch[:0], func(int, int32) bool { return false })
	return f.scratch[0]
}
