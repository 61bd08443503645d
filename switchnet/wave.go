package switchnet

import "slices"

// wave runs Dijkstra's algorithm backwards from 64 targets at once, one bit of a word each.
// It pays because routes have few distinct costs. Its vertices are the devices, then the roles.
type wave struct {
	plan  *plan
	first []int32 // by device: its arcs
	arcs  []arc   // empty until a run needs them

	columns []uint64 // by channel and exit: the targets whose best routes take it
	done    []uint64 // by vertex: targets whose cost is final
	fresh   []uint64 // by vertex: targets that the present level reaches
	touched []int32
	owned   []uint64 // by address: its targets
	wanted  []uint64 // by switch: the targets that want to arrive by it
	picky   uint64   // the targets that want a switch
	levels  levels[reach]
}

// arc leads into a device from a vertex, over a channel or an exit.
type arc struct {
	vertex, column int32
	cost           cost
	tunnel         bool // the device is a relay, and not the source's
}

// postponed is the column of a reach that stands for all the tunnels into its vertex.
const postponed = -1

// reach says that some targets are reached from a vertex, by the channel or exit of a column.
type reach struct {
	vertex, column int32
	targets        uint64
}

func (w *wave) reset(p *plan, width int) {
	h := p.hardware
	w.plan, w.arcs = p, w.arcs[:0]
	w.columns = resize(w.columns, 64*width)
	w.done = resize(w.done, len(h.Devices)+len(p.roles))
	w.fresh = resize(w.fresh, len(w.done))
	w.owned, w.wanted = resize(w.owned, h.Addresses), resize(w.wanted, h.Switches)
	clear(w.fresh)
	w.touched = resize(w.touched, len(w.done)+1)
}

// eachArc calls do for every arc into a device that passes traffic on, tunnels last.
func (w *wave) eachArc(do func(into Device, a arc)) {
	p, h := w.plan, w.plan.hardware
	exits := func(tunnels bool) {
		for i, r := range p.roles {
			for e := r.exits.from; e < r.exits.to && r.exits.len() > 1; e++ {
				if ch := &p.channels[p.exits[e].last]; tunnels == (ch.toRelay && !p.relaysFor(ch.to, r.node)) {
					do(ch.to, arc{int32(len(h.Devices) + i), int32(len(h.ports)) + e, p.exits[e].cost + p.delay(p.exits[e].last), tunnels})
				}
			}
		}
	}
	exits(false)
	for d, spec := range h.Devices {
		for c := h.first[d]; c < h.first[d+1] && spec.Forwards(); c++ {
			if ch := &p.channels[c]; p.open[c] && h.Devices[ch.to].Forwards() {
				do(ch.to, arc{int32(d), c, p.delay(c), ch.toRelay})
			}
		}
	}
	exits(true)
}

func (w *wave) indexArcs() {
	w.first = resize(w.first, len(w.plan.hardware.Devices)+2)
	clear(w.first)
	w.eachArc(func(into Device, _ arc) { w.first[into+2]++ })
	for d := 1; d < len(w.first); d++ {
		w.first[d] += w.first[d-1]
	}
	w.arcs = resize(w.arcs, int(w.first[len(w.first)-1]))
	w.eachArc(func(into Device, a arc) {
		w.arcs[w.first[into+1]] = a
		w.first[into+1]++
	})
}

// run returns the columns for up to 64 targets. They are valid until the next run.
func (w *wave) run(targets []target) []uint64 {
	if len(w.arcs) == 0 {
		w.indexArcs()
	}
	clear(w.columns)
	clear(w.done)
	w.seed(targets)
	for len(w.levels.list) > 0 {
		at, reaches := w.levels.take()
		w.settle(at, reaches)
		for _, v := range w.touched {
			w.done[v] |= w.fresh[v]
		}
		for _, v := range w.touched {
			if int(v) < len(w.plan.hardware.Devices) {
				w.expand(Device(v), w.fresh[v], at)
			}
			w.fresh[v] = 0
		}
	}
	return w.columns
}

// settle records the reaches of a level that are the first for their targets, and lists their vertices.
// Which ones are is as good as random, so it avoids branches.
func (w *wave) settle(at cost, reaches []reach) {
	touched, count := w.touched[:cap(w.touched)], 0
	for _, r := range reaches {
		if r.column == postponed {
			w.spread(w.tunnelsInto(Device(r.vertex)), r.targets, at)
			continue
		}
		m, fresh := r.targets&^w.done[r.vertex], w.fresh[r.vertex]
		touched[count] = r.vertex
		count += nonzero(m) &^ nonzero(fresh)
		w.fresh[r.vertex] = fresh | m
		w.columns[r.column] |= m
	}
	w.touched = touched[:count]
}

func nonzero(m uint64) int { return int((m | -m) >> 63) }

// seed starts each target's wave at the far ends of its receivers' ports.
func (w *wave) seed(targets []target) {
	p, h := w.plan, w.plan.hardware
	clear(w.owned)
	clear(w.wanted)
	w.picky = 0
	for i, t := range targets {
		w.owned[t.node] |= 1 << i
		if t.via != NoDevice {
			w.wanted[t.via] |= 1 << i
			w.picky |= 1 << i
		}
	}
	for i, t := range targets {
		for r := p.receivers(t); r.from < r.to; r.from++ {
			if !p.accepts(t, r.from) {
				continue
			}
			for _, door := range p.doorsOf(&p.roles[r.from]) {
				peer, c := h.ports[door].Peer, h.reverse[door]
				wire := cost(p.channels[c].wire)
				w.enter(wire, reach{int32(peer), c, 1 << i})
				for from := p.roleOf[peer]; from >= 0; from = p.roles[from].next {
					for e := p.roles[from].exits; e.from < e.to; e.from++ {
						if p.exits[e.from].last == c {
							w.add(p.exits[e.from].cost+wire, reach{int32(len(h.Devices)) + from, int32(len(h.ports)) + e.from, 1 << i})
						}
					}
				}
			}
		}
	}
}

// enter adds a step into the targets' own node. It costs more from one of the node's switches
// that is not the one they want.
func (w *wave) enter(c cost, r reach) {
	if h := w.plan.hardware; int(r.vertex) < h.Switches {
		stray := r.targets & w.owned[h.Devices[r.vertex].Address] & w.picky &^ w.wanted[r.vertex]
		w.add(c+strayCost, reach{r.vertex, r.column, stray})
		r.targets &^= stray
	}
	w.add(c, r)
}

func (w *wave) expand(d Device, targets uint64, sofar cost) {
	arcs, spec := w.arcs[w.first[d]:w.first[d+1]], w.plan.hardware.Devices[d]
	if spec.Relay {
		if own := targets & w.owned[spec.Address]; own != 0 {
			for _, a := range arcs {
				w.enter(sofar+a.cost, reach{a.vertex, a.column, own})
			}
			targets &^= own
		}
		arcs = arcs[:len(arcs)-len(w.tunnelsInto(d))]
		// By the time that a dear tunnel is due, few of its arcs still matter.
		if price, tunnels := w.plan.tunnelPrice(); price > 0 {
			w.levels.add(sofar+price, reach{int32(d), postponed, targets})
		} else if tunnels {
			w.spread(w.tunnelsInto(d), targets, sofar)
		}
	}
	w.spread(arcs, targets, sofar)
}

func (w *wave) tunnelsInto(relay Device) []arc {
	arcs := w.arcs[w.first[relay]:w.first[relay+1]]
	for len(arcs) > 0 && !arcs[0].tunnel {
		arcs = arcs[1:]
	}
	return arcs
}

// spread is add for each of some arcs, without branches among those of one cost.
func (w *wave) spread(arcs []arc, targets uint64, sofar cost) {
	for len(arcs) > 0 {
		c, level := arcs[0].cost, w.levels.at(sofar+arcs[0].cost)
		count := len(*level)
		if cap(*level) < count+len(arcs) {
			*level = slices.Grow(*level, len(arcs))
		}
		reaches := (*level)[:cap(*level)]
		for ; len(arcs) > 0 && arcs[0].cost == c; arcs = arcs[1:] {
			a := &arcs[0]
			reaches[count] = reach{a.vertex, a.column, targets}
			count += nonzero(targets &^ w.done[a.vertex])
		}
		*level = (*level)[:count]
	}
}

func (w *wave) add(c cost, r reach) {
	if r.targets&^w.done[r.vertex] != 0 {
		w.levels.add(c, r)
	}
}
