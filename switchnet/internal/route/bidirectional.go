package route

import (
	"math"
	"slices"

	"github.com/tritnet/tritnet/switchnet/internal/hugepages"
	"github.com/tritnet/tritnet/switchnet/rule"
)

// bidirectional finds a single best route, by Dijkstra's algorithm from both ends. It needs little memory,
// and on a de Bruijn graph visits about the square root of the switches.
type bidirectional struct {
	view     *View
	steps    []step       // by channel
	stepOpen []bool       // View.open, as the steps have it
	gains    uint32       // counts the changes of the steps that may have made a route faster
	current  bool         // they follow the view
	stepTail int          // the View.tailCycles that they include
	least    [2]cost      // of a step into a switch, and into anything
	shifts   *shiftSearch // is told of every step that changes; may be nil
	parallel bool         // some devices are joined by several channels

	request
	round uint8
	marks []mark // by device
	// The visits of a search stand in their order, since that keeps them in the cache. Side 0 searches from the start.
	visits  []visit
	visitOf [][2]uint32 // by device and side: earlier + its place in visits, if it has one
	earlier uint32      // visits of earlier searches
	fronts  [2]levels[Device]
	relays  int // in the front from the end

	meeting Device
	total   cost // of the route through meeting
	scratch []int32
	order   []int32 // see expandShuffled
}

// request says what a search may pass, and how it must end.
type request struct {
	from, to Address // whose relays are no tunnels, or -1
	via      Device
	salt     uint32
	tunnels  bool
}

// step is the little that a search reads of a channel.
type step struct {
	to         Device // NoDevice if the channel is closed, or leads to a device that passes nothing on
	wire, pass uint16
}

// mark holds the last round in which a switch was beside a relay that is no tunnel.
type mark struct {
	beside      uint8
	switchPorts uint8 // how many of a switch's first channels include all to other switches; 0 if too many
}

// visit's cost includes the passage of its device on side 0, and not on side 1.
type visit struct {
	cost cost
	by   int32  // the channel by which the search came, in its own direction; -1 if none
	from Device // its origin
}

// visit returns nil if a side has not reached a device.
func (f *bidirectional) visit(side int, d Device) *visit {
	if i := f.visitOf[d][side&1] - f.earlier; uint(i) < uint(len(f.visits)) {
		return &f.visits[i]
	}
	return nil
}

func (f *bidirectional) reset() { f.current = false }

// index makes the steps follow the view.
func (f *bidirectional) index() {
	p := f.view
	if f.current {
		return
	}
	if f.steps == nil {
		f.allocate()
	}
	all := f.stepTail != p.tailCycles
	if all {
		f.stepTail, f.least = p.tailCycles, [2]cost{math.MaxInt32, math.MaxInt32}
	}
	for c, open := range p.open {
		if all || open != f.stepOpen[c] {
			f.follow(int32(c))
			if all || open {
				f.gains++
			}
		}
	}
	f.current = true
}

// follow makes a channel's step follow the view.
func (f *bidirectional) follow(c int32) {
	p := f.view
	ch, delay, open := &p.Channels[c], p.delay(c), p.open[c]
	if f.shifts != nil && open != f.stepOpen[c] && int(max(ch.To, p.origin(c))) < p.Switches {
		f.shifts.setOpen(p.origin(c), ch.To, open)
	}
	f.steps[c], f.stepOpen[c] = step{to: NoDevice}, open
	if int(ch.To) < p.Switches {
		f.least[0] = min(f.least[0], delay)
	} else if !ch.ToRelay {
		return
	}
	f.least[1] = min(f.least[1], delay)
	if open {
		f.steps[c] = step{ch.To, uint16(ch.Wire), uint16(delay - cost(ch.Wire))}
	}
}

func (f *bidirectional) allocate() {
	h := f.view.Graph
	f.steps, f.stepOpen, f.stepTail = hugepages.Advise(make([]step, len(h.Channels))), slices.Repeat([]bool{true}, len(h.Channels)), -1
	f.marks, f.visitOf, f.earlier = make([]mark, len(h.Devices)), make([][2]uint32, len(h.Devices)), 1
	for d := range Device(len(h.Devices)) {
		switchPorts, ports := 0, h.From(d)
		for i, port := range ports {
			if int(port.To) < h.Switches {
				switchPorts = i + 1
			}
			f.parallel = f.parallel || i > 0 && port.To == ports[i-1].To
		}
		if int(d) < h.Switches && switchPorts <= math.MaxUint8 {
			f.marks[d].switchPorts = uint8(switchPorts)
		}
	}
}

func (f *bidirectional) begin(r request) {
	f.index()
	f.earlier, f.visits = f.earlier+uint32(len(f.visits)), f.visits[:0]
	if f.earlier > math.MaxInt32 {
		clear(f.visitOf)
		f.earlier = 1
	}
	f.round++
	if f.round == 0 {
		for d := range f.marks {
			f.marks[d] = mark{switchPorts: f.marks[d].switchPorts}
		}
		f.round++
	}
	f.request, f.meeting, f.total, f.relays = r, NoDevice, math.MaxInt64, 0
	f.fronts[0].reset()
	f.fronts[1].reset()
	for _, a := range [...]Address{r.from, r.to} {
		for i := 0; a >= 0 && !r.tunnels && i < len(f.view.relays[a]); i++ {
			for _, port := range f.view.From(f.view.relays[a][i]) {
				f.marks[port.To].beside = f.round
			}
		}
	}
}

// relayCost returns the cost of passing a relay beyond its delay, and false if that is forbidden.
func (f *bidirectional) relayCost(relay Device) (cost, bool) {
	if a := f.view.Devices[relay].Address; a == f.from || a == f.to {
		return 0, true
	}
	price, _ := f.view.tunnelPrice()
	return price, f.tunnels
}

// wrongSwitch returns the cost of stepping from a device into the destination.
func (f *bidirectional) wrongSwitch(d Device) cost {
	if f.via != NoDevice && f.via != d && f.view.isSwitchOf(d, f.to) {
		return wrongSwitchCost
	}
	return 0
}

func (f *bidirectional) reach(side int, d Device, v visit) {
	if old := f.visit(side, d); old == nil {
		f.visitOf[d][side&1] = f.earlier + uint32(len(f.visits))
		f.visits = append(f.visits, v)
	} else if v.cost < old.cost {
		*old = v
	} else {
		return
	}
	f.fronts[side&1].add(v.cost, d)
	if side == 1 && int(d) >= f.view.Switches {
		f.relays++
	}
	if other := f.visit(1-side, d); other != nil && v.cost+other.cost < f.total {
		f.meeting, f.total = d, v.cost+other.cost
	}
}

// forward follows a channel from the start's side.
func (f *bidirectional) forward(from Device, c int32, sofar cost) {
	s := f.steps[c]
	if s.to == NoDevice {
		return
	}
	if int(s.to) >= f.view.Switches {
		relayCost, ok := f.relayCost(s.to)
		if !ok {
			return
		}
		sofar += relayCost
		if f.view.relaysFor(s.to, f.to) {
			sofar += f.wrongSwitch(from)
		}
	}
	f.reach(0, s.to, visit{sofar + cost(s.wire) + cost(s.pass), c, from})
}

// backward follows a channel from the end's side, out of a device whose passage sofar includes.
func (f *bidirectional) backward(from Device, c int32, sofar cost, inDestination bool) {
	s := f.steps[c]
	if s.to == NoDevice {
		return
	}
	if int(s.to) >= f.view.Switches && f.visit(0, s.to) == nil {
		if _, ok := f.relayCost(s.to); !ok {
			return
		}
	} else if inDestination {
		sofar += f.wrongSwitch(s.to)
	}
	wire := cost(s.wire)
	if g := f.view.Graph; g.Asymmetric {
		wire = cost(g.Channels[g.Reverse[c]].Wire)
	}
	f.reach(1, s.to, visit{sofar + wire, c, from})
}

func (f *bidirectional) expand(side int, d Device, sofar cost) {
	p, h := f.view, f.view.Graph
	from, count := h.First[d], h.First[d+1]-h.First[d]
	if m := f.marks[d]; m.switchPorts > 0 && m.beside != f.round && !f.tunnels {
		count = int32(m.switchPorts)
	}
	inDestination := false
	if side == 1 {
		pass := cost(p.SwitchCycles)
		if int(d) >= h.Switches || h.Uneven { // most searches are spared this read
			pass = cost(h.Devices[d].Cycles)
		}
		sofar += pass + cost(p.tailCycles)
		if int(d) >= h.Switches {
			relayCost, ok := f.relayCost(d)
			if !ok {
				return
			}
			sofar += relayCost
			inDestination = p.relaysFor(d, f.to)
		}
	}
	if h.Terminals != nil {
		f.expandShuffled(side, d, count, sofar, inDestination)
		return
	}
	// The first of equal ways wins, so the salt says where to begin.
	for i, at := int32(0), int32(rule.Toss(f.salt, int(d), int(count))); i < count; i++ {
		at++
		if at == count {
			at = 0
		}
		if side == 0 {
			f.forward(d, from+at, sofar)
		} else {
			f.backward(d, from+at, sofar, inDestination)
		}
	}
}

// expandShuffled follows a device's first channels in a random order. In a fat tree only the upper half of them
// leads on, so a random place to begin would favour the first of that half.
func (f *bidirectional) expandShuffled(side int, d Device, count int32, sofar cost, inDestination bool) {
	from := f.view.First[d]
	f.order = resize(f.order, int(count))
	for i := range count {
		j := rule.Toss(f.salt, int(from+i), int(i)+1)
		f.order[i] = f.order[j]
		f.order[j] = from + i
	}
	for _, c := range f.order {
		if side == 0 {
			f.forward(d, c, sofar)
		} else {
			f.backward(d, c, sofar, inDestination)
		}
	}
}

// run widens the smaller front until no better meeting is possible. A route that has not been seen
// needs at least one step from one front to the other.
func (f *bidirectional) run() {
	for {
		a, nearA := f.fronts[0].first()
		b, nearB := f.fronts[1].first()
		if len(nearA) == 0 || len(nearB) == 0 {
			return
		}
		side := 0
		if len(nearB) < len(nearA) {
			side = 1
		}
		at, devices := f.fronts[side].take()
		for _, d := range devices {
			if a+b+f.least[min(f.relays, 1)] >= f.total {
				return
			}
			if side == 1 && int(d) >= f.view.Switches {
				f.relays--
			}
			if f.visit(side, d).cost == at {
				f.expand(side, d, at)
			}
		}
	}
}
