package recovery

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
)

// world runs a Machine over links with random delays, and observes it.
type world struct {
	Machine
	rand   *rand.Rand
	links  [][2]int32
	invite int64 // the longest delay of a packet
	notice int64

	now    int64
	events []event // by time, and then by age

	failed   []bool  // by device, and then by link
	changes  []int   // by link, so far
	noticed  []int64 // by link: when its last change is noticed
	arrival  []int64 // by port: when its last packet arrives
	settings [][Timers]int

	nodes     []uint8 // by device: a bit for each node that it serves
	committed []*View // by device, while its lease lasts
	installed []*View
	views     []*View // all that were concluded
	sent      [Commit + 1]int
	broken    string
}

type event struct {
	at int64
	do func()
}

func newWorld(seed uint64, serves []bool, voters int, links [][2]int32, dead ...int32) *world {
	r, devices := rand.New(rand.NewPCG(seed, 1)), len(serves)
	w := &world{
		rand: r, links: links, invite: r.Int64N(5), notice: r.Int64N(8),
		failed: make([]bool, devices+len(links)), changes: make([]int, len(links)), noticed: make([]int64, len(links)),
		arrival: make([]int64, 2*len(links)), settings: make([][Timers]int, devices),
		nodes: make([]uint8, devices), committed: make([]*View, devices), installed: make([]*View, devices),
	}
	timing := Timing{Routes: r.Int64N(1 << r.IntN(8)), Lease: r.Int64N(1 << r.IntN(8)), Hop: w.invite + w.notice}
	w.Machine = Machine{Wiring: NewWiring(serves, voters, links), Timing: timing, Env: w}
	for _, l := range dead {
		w.failed[devices+int(l)] = true
	}
	w.views = []*View{w.Reset(dead, 0)}
	for d := range int32(devices) {
		if w.views[0].Members.Has(d) {
			w.installed[d] = w.views[0]
			w.Commit(d, w.views[0])
		}
	}
	return w
}

func (w *world) breaks(property string) { w.broken = cmp.Or(w.broken, property) }

func (w *world) at(when int64, do func()) {
	i, _ := slices.BinarySearchFunc(w.events, when+1, func(e event, t int64) int { return cmp.Compare(e.at, t) })
	w.events = slices.Insert(w.events, i, event{when, do})
}

// delay favours the two ends of its range, where a wrong bound would show.
func (w *world) delay(most int64) int64 { return min(max(w.rand.Int64N(2*most+1)-most/2, 0), most) }

func (w *world) settle() {
	for steps := 0; len(w.events) > 0; steps++ {
		if steps == 1_000_000 {
			w.breaks("rest")
			return
		}
		e := w.events[0]
		w.now, w.events = e.at, w.events[1:]
		e.do()
	}
	w.judgeRest()
}

func (w *world) carries(l int32) bool {
	return !w.failed[len(w.Devices)+int(l)] && !w.failed[w.links[l][0]] && !w.failed[w.links[l][1]]
}

func (w *world) deadLinks() (dead []int32) {
	for l := range int32(len(w.links)) {
		if !w.carries(l) {
			dead = append(dead, l)
		}
	}
	return dead
}

// set fails or repairs a device or link.
func (w *world) set(part int, failed bool) {
	before := w.deadLinks()
	if part < len(w.Devices) && failed {
		w.Fail(int32(part))
		w.Suspend(int32(part))
	}
	w.failed[part] = failed
	for l := range int32(len(w.links)) {
		if works := w.carries(l); works == slices.Contains(before, l) {
			w.changes[l]++
			w.noticed[l] = max(w.noticed[l], w.now+w.delay(w.notice))
			w.at(w.noticed[l], func() { w.tellEnds(l, works) })
		}
	}
}

func (w *world) tellEnds(l int32, works bool) {
	for i, port := range w.Wiring.Ports {
		if d := w.Wiring.Ports[port.Far].Peer; port.Link == l && !w.failed[d] {
			w.Notice(int32(i), works)
			w.Begin(d)
		}
	}
}

func (w *world) Send(from int32, p Packet) {
	port := w.Wiring.Ports[from]
	w.sent[p.Kind]++
	if !w.carries(port.Link) {
		return
	}
	changes := w.changes[port.Link]
	w.arrival[from] = max(w.arrival[from], w.now+w.delay(w.invite))
	w.at(w.arrival[from], func() {
		if changes == w.changes[port.Link] {
			w.Receive(port.Peer, port.Far, &p)
		}
	})
}

func (w *world) Set(d int32, t Timer, cycles int64) {
	w.Cancel(d, t)
	setting := w.settings[d][t]
	w.at(w.now+cycles, func() {
		if setting == w.settings[d][t] {
			w.Expire(d, t)
		}
	})
}

func (w *world) Cancel(d int32, t Timer) { w.settings[d][t]++ }

func (w *world) Conclude(v *View) { w.views = append(w.views, v) }

// nodesOf gives each of eight nodes to one processor. Nearly every change of a view moves some.
func (w *world) nodesOf(d int32, v *View) (nodes uint8) {
	var processors []int32
	for p, serves := range w.Wiring.Serves {
		if serves && v.Members.Has(int32(p)) {
			processors = append(processors, int32(p))
		}
	}
	for node := range 8 {
		if v.Quorate && processors != nil && processors[node*(1+len(v.Dead))%len(processors)] == d {
			nodes |= 1 << node
		}
	}
	return nodes
}

func (w *world) Install(d int32, v *View) {
	w.installed[d] = v
	w.nodes[d] &= w.nodesOf(d, v)
	if !v.Quorate {
		w.Suspend(d)
	}
}

func (w *world) Suspend(d int32) { w.nodes[d], w.committed[d] = 0, nil }

func (w *world) Commit(d int32, v *View) {
	w.nodes[d], w.committed[d] = w.nodesOf(d, v), v
	if w.installed[d] != v {
		w.breaks("installed first")
	}
	for other, serves := range w.Wiring.Serves {
		switch {
		case !serves || !w.Wiring.Serves[d] || int32(other) == d:
		case w.nodes[other]&w.nodes[d] != 0:
			w.breaks("one host")
		case w.committed[other] != nil && !v.Members.Has(int32(other)):
			w.breaks("outsiders have stopped")
		}
	}
}

// islands labels each device with the lowest that it reaches.
func (w *world) islands() []int32 {
	labels := make([]int32, len(w.Devices))
	for d := range labels {
		labels[d] = int32(d)
	}
	for range labels {
		for l, ends := range w.links {
			if low := min(labels[ends[0]], labels[ends[1]]); w.carries(int32(l)) {
				labels[ends[0]], labels[ends[1]] = low, low
			}
		}
	}
	return labels
}

func (w *world) judgeRest() {
	labels := w.islands()
	for d, label := range labels {
		island := newSet(len(labels))
		for other := range labels {
			if labels[other] == label {
				island.add(int32(other))
			}
		}
		dead := slices.DeleteFunc(w.deadLinks(), func(l int32) bool { return !island.Has(w.links[l][0]) && !island.Has(w.links[l][1]) })
		// Whatever its devices remember, a majority of every view that ever had a quorum is one.
		sure := !slices.ContainsFunc(w.views, func(v *View) bool { return v.Quorate && !isMajority(island, v.Members, w.Wiring.Voters) })
		switch v, alone := w.committed[d], !slices.Contains(labels[d+1:], label) && int(label) == d; {
		case w.Devices[d].Phase != Idle:
			w.breaks("rest")
		case v != nil && (!slices.Equal(v.Members, island) || !slices.Equal(v.Dead, dead) || w.nodes[d] != w.nodesOf(int32(d), v)):
			w.breaks("the view is true")
		case v == nil && alone: // it may have failed, or have had no link to notice since
		case (v != nil) != w.HasQuorum(island) || sure && v == nil:
			w.breaks("a quorum commits")
		}
	}
}

// isMajority is the plain twin of Session.hasQuorum.
func isMajority(some, of Set, voters int) bool {
	var present []bool
	for d := range int32(voters) {
		if of.Has(d) {
			present = append(present, some.Has(d))
		}
	}
	lead := 0
	for _, is := range present {
		lead--
		if is {
			lead += 2
		}
	}
	return lead > 0 || lead == 0 && present != nil && present[0]
}

// serving lists the devices that hold a committed view.
func (w *world) serving() string {
	var devices []int
	for d, v := range w.committed {
		if v != nil {
			devices = append(devices, d)
		}
	}
	return fmt.Sprint(devices)
}
