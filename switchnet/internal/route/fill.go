package route

import "slices"

// filler runs Dijkstra's algorithm backwards from 64 targets at once, one bit of a word each.
// It pays because routes have few distinct costs. Its vertices are the devices, then the roles.
type filler struct {
	view  *View
	first []int32 // by device: its arcs
	arcs  []arc   // empty until a run needs them, and followed by those of its seeds

	columns    []uint64 // by channel and exit: the targets whose best routes take it
	done       []uint64 // by vertex: targets whose cost is final
	fresh      []uint64 // by vertex: targets that the present level reaches
	touched    []int32
	owned      []uint64 // by address: its targets
	wanted     []uint64 // by switch: the targets that want to arrive by it
	withSwitch uint64   // the targets that want a switch
	levels     levels[reach]
	pendants   pendants
}

// arc leads into a device from a vertex, over a channel or an exit.
type arc struct {
	vertex, column int32
	cost           cost
	alike          int32 // where the arcs end that follow it with the same cost and kind
	tunnel         bool  // the device is a relay, and not the source's
}

// reach says that some targets are reached over some arcs.
type reach struct {
	arcs    span
	targets uint64
}

func (w *filler) reset(p *View, width int) {
	h := p.Graph
	w.view, w.arcs, w.pendants.known = p, w.arcs[:0], false
	w.columns = resize(w.columns, 64*width)
	w.done = resize(w.done, len(h.Devices)+len(p.roles))
	w.fresh = resize(w.fresh, len(w.done))
	w.owned, w.wanted = resize(w.owned, h.Addresses), resize(w.wanted, h.Switches)
	clear(w.fresh)
	w.touched = resize(w.touched, len(w.done)+1)
}

// eachArc calls do for every arc into a device that passes traffic on, tunnels last.
func (w *filler) eachArc(do func(into Device, a arc)) {
	p, h := w.view, w.view.Graph
	exits := func(tunnels bool) {
		for i, r := range p.roles {
			for e := r.exits.from; e < r.exits.to && r.chooses(); e++ {
				if ch := &p.Channels[p.exits[e].last]; tunnels == (ch.ToRelay && !p.relaysFor(ch.To, r.node)) {
					do(ch.To, arc{vertex: int32(len(h.Devices) + i), column: r.column + e - r.exits.from, cost: p.exits[e].cost + p.delay(p.exits[e].last), tunnel: tunnels})
				}
			}
		}
	}
	exits(false)
	for d, spec := range h.Devices {
		for c := h.First[d]; c < h.First[d+1] && spec.forwards(); c++ {
			if ch := &p.Channels[c]; p.open[c] && h.Devices[ch.To].forwards() {
				do(ch.To, arc{vertex: int32(d), column: c, cost: p.delay(c), tunnel: ch.ToRelay})
			}
		}
	}
	exits(true)
}

// into lists the arcs into a device, once they have an index.
func (w *filler) into(d Device) []arc { return w.arcs[w.first[d]:w.first[d+1]] }

func (w *filler) index() {
	w.first = resize(w.first, len(w.view.Devices)+2)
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
	for d := range w.view.Devices {
		for i, end := w.first[d+1]-1, w.first[d+1]; i >= w.first[d]; i-- {
			a, last := &w.arcs[i], w.arcs[end-1]
			if a.cost != last.cost || a.tunnel != last.tunnel {
				end = i + 1
			}
			a.alike = end
		}
	}
}

// run returns the columns for up to 64 targets. They are valid until the next run.
func (w *filler) run(targets []int32) []uint64 {
	if len(w.arcs) == 0 {
		w.index()
	}
	w.arcs = w.arcs[:w.first[len(w.first)-1]]
	if !w.pendants.known {
		w.findPendants()
	}
	clear(w.columns)
	clear(w.done)
	if w.pendants.apply {
		w.pendants.leaveOut(w.view, targets, w.done)
	}
	w.seed(targets)
	w.search(1<<len(targets) - 1)
	if w.pendants.apply {
		w.pendants.complete(w.done, w.columns)
	}
	return w.columns
}

// search settles the levels in the order of their costs.
func (w *filler) search(targets uint64) {
	for checked := false; len(w.levels.list) > 0; {
		at, reaches := w.levels.take()
		if at >= tunnelCost && !checked {
			checked = true
			if !w.wantsTunnels(targets) {
				w.levels.reset()
				break
			}
		}
		w.settle(reaches)
		for _, v := range w.touched {
			w.done[v] |= w.fresh[v]
		}
		for _, v := range w.touched {
			if int(v) < len(w.view.Devices) {
				w.expand(Device(v), w.fresh[v], at)
			}
			w.fresh[v] = 0
		}
	}
}

// wantsTunnels reports whether any vertex that a tunnel leads from has no route yet. Mostly none does.
func (w *filler) wantsTunnels(targets uint64) bool {
	return slices.ContainsFunc(w.arcs, func(a arc) bool { return a.tunnel && w.done[a.vertex] != targets })
}

// settle records the reaches of a level that are the first for their targets, and lists their vertices.
// Which ones are is as good as random, so it avoids branches.
func (w *filler) settle(reaches []reach) {
	touched, count := w.touched[:cap(w.touched)], 0
	done, fresh, columns := w.done, w.fresh[:len(w.done)], w.columns
	for _, r := range reaches {
		arcs := w.arcs[r.arcs.from:r.arcs.to]
		for i := range arcs {
			v := arcs[i].vertex
			m := r.targets &^ done[v]
			touched[count] = v
			count += nonzero(m) &^ nonzero(fresh[v])
			fresh[v] |= m
			columns[arcs[i].column] |= m
		}
	}
	w.touched = touched[:count]
}

func nonzero(m uint64) int { return int((m | -m) >> 63) }

// seed starts each target's search at the far ends of its receivers' ports.
func (w *filler) seed(targets []int32) {
	p, h := w.view, w.view.Graph
	clear(w.owned)
	clear(w.wanted)
	w.withSwitch = 0
	for i, target := range targets {
		t := p.targets[target]
		w.owned[t.node] |= 1 << i
		if t.via != NoDevice {
			w.wanted[t.via] |= 1 << i
			w.withSwitch |= 1 << i
		}
	}
	for i, target := range targets {
		t := p.targets[target]
		for r := p.receivers(t); r.from < r.to; r.from++ {
			if !p.accepts(t, r.from) {
				continue
			}
			for _, port := range p.portsOf(&p.roles[r.from]) {
				peer, c := h.Channels[port].To, h.Reverse[port]
				wire := cost(p.Channels[c].Wire)
				w.enter(wire, w.extraArc(int32(peer), c), 1<<i)
				for from := p.roleOf[peer]; from >= 0; from = p.roles[from].next {
					role := &p.roles[from]
					for j, e := range p.exitsOf(role) {
						if e.last == c && role.chooses() {
							w.enter(e.cost+wire, w.extraArc(int32(len(h.Devices))+from, role.column+int32(j)), 1<<i)
						}
					}
				}
			}
		}
	}
}

func (w *filler) extraArc(vertex, column int32) int32 {
	w.arcs = append(w.arcs, arc{vertex: vertex, column: column})
	return int32(len(w.arcs) - 1)
}

// enter adds an arc into the targets' own node. It costs more from one of the node's switches
// that is not the one they want.
func (w *filler) enter(c cost, i int32, targets uint64) {
	h, v, wrongSwitch := w.view.Graph, w.arcs[i].vertex, uint64(0)
	targets &^= w.done[v]
	if int(v) < h.Switches {
		wrongSwitch = targets & w.ownedAt(Device(v)) & w.withSwitch &^ w.wanted[v]
	}
	if wrongSwitch != 0 {
		w.levels.add(c+wrongSwitchCost, reach{span{i, i + 1}, wrongSwitch})
	}
	if targets != wrongSwitch {
		w.levels.add(c, reach{span{i, i + 1}, targets &^ wrongSwitch})
	}
}

// ownedAt returns the targets whose nodes a switch belongs to.
func (w *filler) ownedAt(v Device) (targets uint64) {
	g := w.view.Graph
	if g.Terminals == nil {
		return w.owned[g.Devices[v].Address]
	}
	for _, a := range g.nodesAt(v) {
		targets |= w.owned[a]
	}
	return targets
}

func (w *filler) expand(d Device, targets uint64, sofar cost) {
	from, to := w.first[d], w.first[d+1]
	if h := w.view.Graph; int(d) >= h.Switches {
		own := targets & w.owned[h.Devices[d].Address]
		for i := from; i < to && own != 0; i++ {
			w.enter(sofar+w.arcs[i].cost, i, own)
		}
		targets &^= own
	}
	for from < to && targets != 0 {
		a := &w.arcs[from]
		if !a.tunnel {
			w.levels.add(sofar+a.cost, reach{span{from, a.alike}, targets})
		} else if price, tunnels := w.view.tunnelPrice(); tunnels {
			w.levels.add(sofar+a.cost+price, reach{span{from, a.alike}, targets})
		}
		from = a.alike
	}
}
