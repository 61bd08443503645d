package route

import (
	"math"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// bidirectional finds a single best route, by Dijkstra's algorithm from both ends. It needs little memory,
// and on a de Bruijn graph visits about the square root of the switches.
type bidirectional struct {
	view  *View
	steps []step  // by channel; empty until a search needs them
	least [2]cost // of a step into a switch, and into anything

	request
	round  uint8
	marks  []mark     // by device; small, to stay in the cache
	visits [2][]visit // by side and device. Side 0 searches from the start.
	fronts [2]levels[Device]
	relays int // in the front from the end

	meeting Device
	total   cost // of the route through meeting
	scratch []int32
	order   []int32 // see expandShuffled

	geodesics     healthyPaths // may be nil
	firsts, lasts []access
	switches      []int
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

// mark holds the last round in which each side reached a device, and in which it was a switch
// beside a relay that is no tunnel.
type mark struct {
	reached     [2]uint8
	beside      uint8
	switchPorts uint8 // how many of a switch's first channels include all to other switches; 0 if too many
}

// visit's cost includes the passage of its device on side 0, and not on side 1.
type visit struct {
	cost cost
	by   int32 // the channel by which the search came, in its own direction; -1 if none
}

func (f *bidirectional) reset() { f.steps = f.steps[:0] }

func (f *bidirectional) index() {
	p, h := f.view, f.view.Graph
	f.steps, f.least = resize(f.steps, len(p.open)), [2]cost{math.MaxInt32, math.MaxInt32}
	for c, open := range p.open {
		ch, delay := &p.Channels[c], p.delay(int32(c))
		f.steps[c] = step{to: NoDevice}
		if open && h.Devices[ch.To].forwards() {
			f.steps[c] = step{ch.To, uint16(ch.Wire), uint16(delay - cost(ch.Wire))}
			f.least[1] = min(f.least[1], delay)
			if int(ch.To) < h.Switches {
				f.least[0] = min(f.least[0], delay)
			}
		}
	}
	if f.marks != nil {
		return
	}
	f.marks, f.visits = make([]mark, len(h.Devices)), [2][]visit{make([]visit, len(h.Devices)), make([]visit, len(h.Devices))}
	for d := range Device(h.Switches) {
		switchPorts := 0
		for i, port := range h.From(d) {
			if int(port.To) < h.Switches {
				switchPorts = i + 1
			}
		}
		if switchPorts <= math.MaxUint8 {
			f.marks[d].switchPorts = uint8(switchPorts)
		}
	}
}

func (f *bidirectional) begin(r request) {
	if len(f.steps) == 0 {
		f.index()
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
		for i := 0; a >= 0 && i < len(f.view.relays[a]); i++ {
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

func (f *bidirectional) reach(side int, d Device, c cost, by int32) {
	m, v := &f.marks[d], &f.visits[side&1][d]
	if m.reached[side&1] == f.round && c >= v.cost {
		return
	}
	m.reached[side&1], *v = f.round, visit{c, by}
	f.fronts[side&1].add(c, d)
	if side == 1 && int(d) >= f.view.Switches {
		f.relays++
	}
	if m.reached[1-side&1] == f.round && c+f.visits[1-side&1][d].cost < f.total {
		f.meeting, f.total = d, c+f.visits[1-side&1][d].cost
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
	f.reach(0, s.to, sofar+cost(s.wire)+cost(s.pass), c)
}

// backward follows a channel from the end's side, out of a device whose passage sofar includes.
func (f *bidirectional) backward(c int32, sofar cost, inDestination bool) {
	s := f.steps[c]
	if s.to == NoDevice {
		return
	}
	if int(s.to) >= f.view.Switches && f.marks[s.to].reached[0] != f.round {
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
	f.reach(1, s.to, sofar+wire, c)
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
			f.backward(from+at, sofar, inDestination)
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
			f.backward(c, sofar, inDestination)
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
			if f.visits[side][d].cost == at {
				f.expand(side, d, at)
			}
		}
	}
}
