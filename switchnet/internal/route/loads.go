package route

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// Flow is a steady stream of flits from one sender.
type Flow struct {
	Role int32
	Rate float64
}

// Senders appends the roles that send a node's packets whose positions lie between two shares of the range of SenderAt.
// Their rates add up to 1, unless the node is lost.
func (p *View) Senders(flows []Flow, a Address, from, to float64) []Flow {
	p.eachTarget(a, from, to, func(t int32, share float64) { flows = append(flows, Flow{p.targets[t].role, share}) })
	return flows
}

// eachTarget visits a node's targets between two positions from 0 to 1, each with its share of that interval.
func (p *View) eachTarget(a Address, from, to float64, visit func(target int32, share float64)) {
	const rounding = 1e-8 // of the limits to 32 bits
	begin := 0.0
	for t := p.nodes[a].targets; t.from < t.to; t.from++ {
		end := float64(p.limits[t.from]) / math.MaxUint32
		if overlap := min(end, to) - max(begin, from); overlap > rounding {
			visit(t.from, overlap/(to-from))
		}
		begin = end
	}
}

// Load is what a channel carries, in flits per cycle.
type Load struct {
	Channel int32
	Flits   float64
	Passed  float64 // those of them that the device at its start did not make itself
}

// Loads adds up what flows put on each channel, without regard to time or buffers.
// Under a Table the result is the exact mean over all ties. Under another router it is that of some packets of each flow.
type Loads struct {
	loads []Load
	place []int32 // by channel: 1 + its index in loads, or 0

	view    *View
	router  Router
	samples int // packets per flow and target, where routes are walked
	salts   *rand.PCG

	// A stop is where flow waits on its way to one target: a device, which it leaves by any best channel,
	// or a channel that leads straight on. Channels come first and keep their index.
	waiting  []float64
	visited  []bool
	order    []fork // a stop stands after all that it leads to
	branches []branch
}

// fork is a stop with its best channels.
type fork struct {
	stop     int32
	branches span // in Loads.branches
}

type branch struct{ channel, next int32 }

// NewLoads returns loads of 0. It follows so many packets of each flow where it cannot follow all ties at once.
func NewLoads(v *View, r Router, samples int, seed uint64) *Loads {
	devices, channels := len(v.Devices), len(v.Channels)
	return &Loads{
		place: make([]int32, channels), view: v, router: r, samples: samples, salts: rand.NewPCG(seed, seed),
		waiting: make([]float64, channels+devices), visited: make([]bool, channels+devices),
	}
}

// Seed decides the packets that are followed next.
func (l *Loads) Seed(seed uint64) { l.salts.Seed(seed, seed) }

// Take lists the channels that carry anything, and sets all loads to 0. The result is valid until the next Add.
func (l *Loads) Take() []Load {
	taken := l.loads
	for _, load := range taken {
		l.place[load.Channel] = 0
	}
	l.loads = l.loads[:0]
	return taken
}

// put adds to the load of a channel, which may be the first of its route.
func (l *Loads) put(c int32, rate float64, first bool) {
	if rate == 0 {
		return
	}
	if l.place[c] == 0 {
		l.loads = append(l.loads, Load{Channel: c})
		l.place[c] = int32(len(l.loads))
	}
	load := &l.loads[l.place[c]-1]
	load.Flits += rate
	if !first {
		load.Passed += rate
	}
}

// Add routes some flows to a node.
func (l *Loads) Add(to Address, flows []Flow) {
	v := l.view
	if len(flows) == 0 || v.Targets(to) == 0 {
		return
	}
	if t := v.nodes[to].nearest; t >= 0 {
		l.addTarget(t, 1, flows)
	} else {
		v.eachTarget(to, 0, 1, func(t int32, share float64) { l.addTarget(t, share, flows) })
	}
	// A packet to its own node comes back to its sender, whatever the shares of the targets.
	for _, f := range flows {
		if r := &v.roles[f.Role]; r.node == to {
			l.walk(f, r.targets.from)
		}
	}
}

func (l *Loads) addTarget(target int32, share float64, flows []Flow) {
	table, exact := l.router.(*Table)
	if exact {
		table.need(target)
	}
	for _, f := range flows {
		f.Rate *= share
		switch {
		case l.view.roles[f.Role].node == l.view.targets[target].node:
		case exact:
			l.inject(table, f, target)
		default:
			l.walk(f, target)
		}
	}
	if exact {
		l.propagate()
	}
}

// walk follows single packets of a flow.
func (l *Loads) walk(f Flow, target int32) {
	v, r := l.view, &l.view.roles[f.Role]
	rate := f.Rate / float64(l.samples)
	var p Packet
	for range l.samples {
		header := Header{Salt: uint32(l.salts.Uint64()), From: r.node, To: v.targets[target].node, Sender: r.processor, Receiver: NoDevice}
		p = Packet{Header: header, At: r.processor, Ahead: NoPort, Role: f.Role, Target: target}
		for c, _ := l.router.Next(&p); c != NoChannel && v.open[c]; c, _ = l.router.Next(&p) {
			l.put(c, rate, p.Hops == 0)
			if l.view.isLast(p.Target, c) {
				break
			}
			p.At, p.Ahead = v.Channels[c].To, v.Channels[c].Ahead
			p.Hops++
		}
	}
}

// inject divides a flow evenly among its sender's best exits.
func (l *Loads) inject(t *Table, f Flow, target int32) {
	r := &l.view.roles[f.Role]
	goOn := func(last int32, rate float64) {
		if stop := l.stopAfter(t, target, last); stop != arrived {
			l.waiting[stop] += rate
			l.visit(t, target, stop)
		}
	}
	if assigned := l.view.assignedAccesses(f.Role, target); len(assigned) > 0 {
		rate := f.Rate / float64(len(assigned))
		for _, way := range assigned {
			last := way.port
			l.put(last, rate, true)
			if way.relay >= 0 {
				last = way.relay
				l.put(last, rate, false)
			}
			goOn(last, rate)
		}
		return
	}
	exits := l.view.exitsOf(r)
	best, chooses := 1, len(exits) > 1
	if chooses {
		best = t.count(target, r.column, r.column+r.exits.len())
	}
	for i, e := range exits {
		if chooses && !t.has(target, r.column+int32(i)) {
			continue
		}
		rate := f.Rate / float64(best)
		for at := e.path; l.view.paths[at] >= 0; at++ {
			l.put(l.view.paths[at], rate, at == e.path)
		}
		goOn(e.last, rate)
	}
}

// arrived is the stop after the last channel of a route.
const arrived = -1

// stopAfter returns the stop to which a channel leads.
func (l *Loads) stopAfter(t *Table, target, c int32) int32 {
	ch := &l.view.Channels[c]
	switch onward := t.first[ch.To] + int32(ch.Ahead); {
	case l.view.isLast(target, c):
		return arrived
	case ch.Ahead != NoPort && t.has(target, onward):
		return onward
	}
	return int32(len(l.place)) + int32(ch.To)
}

// channelsOf returns the range of channels whose best ones lead on from a stop.
func (l *Loads) channelsOf(t *Table, stop int32) (from, to int32) {
	if d := stop - int32(len(l.place)); d >= 0 {
		return t.first[d], t.first[d+1]
	}
	return stop, stop + 1
}

// visit lists a stop and those to which it leads, depth first.
func (l *Loads) visit(t *Table, target, stop int32) {
	if stop == arrived || l.visited[stop] {
		return
	}
	l.visited[stop] = true
	own := span{from: int32(len(l.branches))}
	for from, to := l.channelsOf(t, stop); from < to; from += 64 {
		for set := t.window(target, from, min(to, from+64)); set != 0; set &= set - 1 {
			c := from + int32(bits.TrailingZeros64(set))
			l.branches = append(l.branches, branch{c, l.stopAfter(t, target, c)})
		}
	}
	own.to = int32(len(l.branches))
	for i := own.from; i < own.to; i++ {
		l.visit(t, target, l.branches[i].next)
	}
	l.order = append(l.order, fork{stop, own})
}

// propagate passes the injected flow on to the target, as Table.Next would on average.
func (l *Loads) propagate() {
	for _, f := range slices.Backward(l.order) {
		each := l.waiting[f.stop] / float64(max(1, f.branches.len()))
		l.waiting[f.stop], l.visited[f.stop] = 0, false
		for _, b := range l.branches[f.branches.from:f.branches.to] {
			l.put(b.channel, each, false)
			if b.next != arrived {
				l.waiting[b.next] += each
			}
		}
	}
	l.order, l.branches = l.order[:0], l.branches[:0]
}
