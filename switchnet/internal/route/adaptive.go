package route

import "math/bits"

// Ports is what a device knows of the load on its own channels.
type Ports interface {
	// Occupancy counts the flits that wait for a channel, and those sent on it whose credits have not come back.
	Occupancy(channel int32) int32
}

// Best is a Router of best routes: a Table or OnDemand.
type Best interface {
	Router
	// aim gives a packet that has left its sender another target.
	aim(p *Packet, target int32)
	// LeastOccupied returns that of the channels as good as Next's which has the most credits. Next's wins a tie.
	LeastOccupied(p *Packet, next int32, ports Ports) int32
	// hops counts the channels of a best route from a packet's device, which it has been aimed at. It is 0 if there is none.
	hops(p *Packet) int32
}

// Adaptive is the Router that takes, of the best routes, the one whose next channel is least occupied.
type Adaptive struct {
	Best
	ports Ports
}

// NewAdaptive returns a router that chooses among those of another.
func NewAdaptive(best Best, ports Ports) *Adaptive { return &Adaptive{best, ports} }

// Next implements Router.
func (a *Adaptive) Next(p *Packet) (channel int32, class int) {
	channel, class = a.Best.Next(p)
	if channel != NoChannel && p.Hops > 0 {
		channel = a.LeastOccupied(p, channel, a.ports)
	}
	return channel, class
}

func (t *Table) aim(p *Packet, target int32) {
	p.Target, p.pinned = target, false
	t.need(target)
}

// LeastOccupied implements Best.
func (t *Table) LeastOccupied(p *Packet, next int32, ports Ports) int32 {
	if p.pinned {
		return next
	}
	first, end := t.first[p.At], t.first[p.At+1]
	if end-first <= 64 && bits.OnesCount64(t.window(p.Target, first, end)) == 1 {
		return next
	}
	chosen, least := next, ports.Occupancy(next)
	// Beginning after next keeps the ties among the others even.
	for _, s := range [...]span{{next + 1, end}, {first, next}} {
		for ; s.from < s.to && least > 0; s.from += 64 {
			for set := t.window(p.Target, s.from, min(s.to, s.from+64)); set != 0 && least > 0; set &= set - 1 {
				c := s.from + int32(bits.TrailingZeros64(set))
				if flits := ports.Occupancy(c); flits < least {
					chosen, least = c, flits
				}
			}
		}
	}
	return chosen
}

func (t *Table) hops(p *Packet) (count int32) {
	v := t.view
	for at := p.At; ; {
		c := t.pick(p.Target, t.first[at], t.first[at+1], NoPort, p.Salt)
		if c < 0 {
			return 0
		}
		count++
		if v.isLast(p.Target, c) {
			return count
		}
		at = v.Channels[c].To
	}
}

func (*OnDemand) aim(p *Packet, target int32) { p.Target, p.pinned = target, false }

// LeastOccupied implements Best. It searches from each neighbouring switch that would be a gain.
func (o *OnDemand) LeastOccupied(p *Packet, next int32, ports Ports) int32 {
	v := o.search.view
	if int(p.At) >= v.Switches || int(v.Channels[next].To) >= v.Switches {
		return next
	}
	delay := func(route []int32) (sum cost) {
		for _, c := range route {
			sum += v.delay(c)
		}
		return sum
	}
	chosen, least, best := next, ports.Occupancy(next), delay(o.lists.ahead(p))
	own := span{v.First[p.At], v.First[p.At+1]}
	for i := int32(1); i < own.len() && least > 0; i++ {
		c := own.from + (next-own.from+i)%own.len()
		if !v.open[c] || int(v.Channels[c].To) >= v.Switches || ports.Occupancy(c) >= least {
			continue
		}
		onward := *p
		onward.At = v.Channels[c].To
		o.other = o.route(&onward, o.other)
		if len(o.other) > 0 && v.delay(c)+delay(o.other) == best {
			chosen, least = c, ports.Occupancy(c)
			o.found = append(append(o.found[:0], c), o.other...)
			o.lists.set(p, o.found)
		}
	}
	return chosen
}

func (o *OnDemand) hops(p *Packet) int32 {
	o.other = o.route(p, o.other)
	return int32(len(o.other))
}
