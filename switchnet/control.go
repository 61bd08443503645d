package switchnet

import (
	"slices"

	"github.com/tritnet/tritnet/internal/recovery"
)

// control runs package recovery on the links: it carries the control packets, and keeps the devices' timers.
//
// A control packet needs no buffer or credit, and never waits, since its flits go between those of any other.
// The link makes up the time before its next packet. Each device takes its usual delay, from the packet's last flit on.
// It does not pass a processor's port, which only waits for the link. So the port loses the mean of what its links lose.
type control struct {
	n           *Network
	machine     recovery.Machine
	epochCycles int64         // that devices need to agree, at a generous guess
	ports       []controlPort // as recovery.Wiring.Ports
	portOf      []int32       // by link: that of its end A
	changedAt   []Cycle       // by link: when it last failed or was mended
	owed        []Cycle       // by gate: the control flits on its links that have yet to cost it a cycle

	arrivals wheel[controlPacket]
	underWay int               // of those, and of departures
	bodies   []recovery.Packet // of all but Invites, which are most of them; the first is unused
	spare    []int32           // of those
	greatest []recovery.Epoch  // by device: of the Invites that have reached it

	timers    [][recovery.Timers]Cycle // by device: when they expire, or never
	running   int                      // of those
	nextTimer Cycle                    // none expires earlier
	nextOf    []Cycle                  // the same for each timerGroup of devices
	beginning []int32                  // devices that have noticed a change in this cycle

	partSenders
	epochs
	damping
}

type controlPort struct {
	recovery.Port
	channel int32
	delay   Cycle
	links   Cycle // that share its gate
}

// controlPacket is one on its way. It holds all that its arrival needs, since a large machine has too many for the caches.
type controlPacket struct {
	to    recovery.Port
	epoch recovery.Epoch
	began Cycle // when the first part of its message was sent
	body  int32 // 0 for an Invite; for a part that is not the last, minus its kind
}

// startControl lets the devices recover by themselves from now on, if the run asks for that. A run without faults never pays for it.
func (n *Network) startControl() {
	if n.divided || n.config.Recovery != Distributed || n.run.Supervisor == nil {
		return
	}
	n.needControl().reset()
}

func (n *Network) needControl() *control {
	if n.control == nil {
		n.control = newControl(n)
	}
	return n.control
}

func newControl(n *Network) *control {
	h := n.hardware
	w := h.Wiring()
	c := &control{
		n: n, ports: make([]controlPort, len(w.Ports)), portOf: make([]int32, len(h.Links)), changedAt: make([]Cycle, len(h.Links)),
		owed: make([]Cycle, len(n.channels)), partSenders: partSenders{senders: make([]partSender, len(h.Devices))},
		nextOf:   make([]Cycle, (len(h.Devices)+timerGroup-1)/timerGroup),
		greatest: make([]recovery.Epoch, len(h.Devices)), timers: make([][recovery.Timers]Cycle, len(h.Devices)),
	}
	links := make([]Cycle, len(n.channels))
	for _, ch := range n.channels[:len(h.ports)] {
		links[ch.gate]++
	}
	for d := range Device(len(h.Devices)) {
		for i := w.First[d]; i < w.First[d+1]; i++ {
			l := Link(w.Ports[i].Link)
			channel := h.channelsOver(l, d).from
			c.ports[i] = controlPort{w.Ports[i], channel, Cycle(n.channels[channel].delay), links[n.channels[channel].gate]}
			if h.Links[l].A == d {
				c.portOf[l] = i
			}
		}
	}
	c.machine = recovery.Machine{Wiring: w, Env: c}
	c.machine.Timing, c.epochCycles = n.timing()
	return c
}

// Wiring describes the hardware as package recovery needs it.
func (h *Hardware) Wiring() *recovery.Wiring {
	serves, links := make([]bool, len(h.Devices)), make([][2]int32, len(h.Links))
	for d, spec := range h.Devices {
		serves[d] = spec.Kind == Processor
	}
	for l, ends := range h.Links {
		links[l] = [2]int32{int32(ends.A), int32(ends.B)}
	}
	return recovery.NewWiring(serves, h.Switches, links)
}

func (c *control) reset() {
	n, h := c.n, c.n.hardware
	c.bodies, c.spare = append(c.bodies[:0], recovery.Packet{}), c.spare[:0]
	c.underWay, c.running, c.nextTimer = 0, 0, never
	c.arrivals.reset()
	c.departures.reset()
	clear(c.senders)
	clear(c.owed)
	clear(c.greatest)
	for d := range c.timers {
		c.timers[d], c.nextOf[d/timerGroup] = [...]Cycle{never, never}, never
	}
	var dead []int32
	for l := range h.Links {
		c.changedAt[l] = -1
		if !h.Carries(Link(l), n.failed) {
			dead, n.noticedDead[l] = append(dead, int32(l)), true
		}
	}
	first := c.machine.Reset(dead, int32(n.founder()))
	c.resetEpochs()
	c.resetDamping()
	n.divide(func(d Device) bool { return first.Members.Has(int32(d)) && !n.failed.Has(Part(d)) })
}

// founder returns a device of the island that has the first quorum: a server or, if there is none, a switch.
func (n *Network) founder() Device {
	for _, endpoints := range n.run.View.Endpoints {
		if len(endpoints) > 0 {
			return endpoints[0].Processor
		}
	}
	for d := range Device(n.hardware.Switches) {
		if !n.failed.Has(Part(d)) {
			return d
		}
	}
	return 0
}

// cut loses the control messages that are under way on some links, which have just failed or been mended.
func (c *control) cut(links []Link) {
	for _, l := range links {
		c.changedAt[l] = c.n.now
	}
}

// fail stops the devices among some parts.
func (c *control) fail(parts []Part) {
	n := c.n
	for _, p := range parts {
		if int(p) < len(n.hardware.Devices) {
			c.machine.Fail(int32(p))
			n.roles[p] = n.roles[p][:0]
			n.install(Device(p), nil)
		}
	}
}

// notice tells the living ends of a link whether it works.
func (c *control) notice(l Link, works bool) {
	ports := c.machine.Wiring.Ports
	for _, port := range [...]int32{c.portOf[l], ports[c.portOf[l]].Far} {
		if d := ports[ports[port].Far].Peer; !c.n.failed.Has(Part(d)) {
			c.machine.Notice(port, works)
			c.beginning = append(c.beginning, d)
		}
	}
}

// step runs the cycle: first the devices that have noticed something, then the timers, and then the packets.
func (c *control) step() {
	c.endProbations()
	slices.Sort(c.beginning)
	for _, d := range slices.Compact(c.beginning) {
		c.machine.Begin(d)
	}
	c.beginning = c.beginning[:0]
	c.expireTimers()
	c.deliver()
	c.expireTimers() // those of no length
	c.sendParts()
}

// next returns the next cycle in which step has something to do, or never.
func (c *control) next() Cycle {
	next := never
	if waiting := c.probations.waiting(); len(waiting) > 0 {
		next = waiting[0].until
	}
	switch {
	case c.underWay > 0:
		return c.n.now
	case c.running > 0:
		return min(next, c.nextTimer)
	}
	return next
}

// Send implements recovery.Env.
func (c *control) Send(port int32, p recovery.Packet) {
	if p.Kind == recovery.Invite {
		c.transmit(port, 1, controlPacket{epoch: p.Epoch, began: c.n.now})
		return
	}
	full := fullParts(deadIn(&p))
	if full == 0 {
		c.transmit(port, lastFlits(&p), controlPacket{epoch: p.Epoch, began: c.n.now, body: c.store(p)})
		return
	}
	m := c.sending(c.ports[c.ports[port].Far].Peer, p.Kind, p.Epoch)
	m.Packet, m.whole, m.ready = p, true, int32(full)+1
}

// transmit puts a packet on a port's link.
func (c *control) transmit(port int32, flits Cycle, p controlPacket) {
	n, way := c.n, &c.ports[port]
	n.damage[n.latest].ControlFlits += int64(flits)
	if n.channels[way.channel].class == broken {
		c.release(p.body)
		return
	}
	cycles := flits
	if way.links > 1 {
		owed := &c.owed[n.channels[way.channel].gate]
		cycles, *owed = (*owed+flits)/way.links, (*owed+flits)%way.links
	}
	if cycles > 0 {
		n.datapath.occupy(way.channel, cycles)
	}
	p.to = way.Port
	c.underWay++
	c.arrivals.add(n.now, n.now+flits-1+way.delay, p)
}

func (c *control) release(body int32) {
	if body > 0 {
		c.spare = append(c.spare, body)
	}
}

func (c *control) store(p recovery.Packet) (body int32) {
	last := len(c.spare) - 1
	if last < 0 {
		c.bodies = append(c.bodies, p)
		return int32(len(c.bodies) - 1)
	}
	body, c.spare = c.spare[last], c.spare[:last]
	c.bodies[body] = p
	return body
}

func (c *control) deliver() {
	due := c.arrivals.take(c.n.now)
	c.underWay -= len(due)
	// A device looks at all its ports at once, and does not answer an Invite that another overtakes.
	heard := due[:0]
	for _, p := range due {
		switch order := p.epoch.Compare(c.greatest[p.to.Peer]); {
		case order >= 0 && c.changedAt[p.to.Link] <= p.began && c.machine.Ports[p.to.Far] != recovery.Down:
			heard = append(heard, p)
			if order > 0 && p.body == 0 {
				c.greatest[p.to.Peer] = p.epoch
			}
		default:
			c.release(p.body)
		}
	}
	for _, p := range heard {
		if p.body < 0 {
			c.passOn(p.to.Peer, recovery.Kind(-p.body), p.epoch)
			continue
		}
		whole := recovery.Packet{Kind: recovery.Invite, Epoch: p.epoch}
		if p.body > 0 {
			whole = c.bodies[p.body]
			c.release(p.body)
		}
		if p.epoch.Compare(c.greatest[p.to.Peer]) >= 0 {
			c.machine.Receive(p.to.Peer, p.to.Far, &whole)
		}
	}
}

// Set implements recovery.Env.
func (c *control) Set(d int32, t recovery.Timer, cycles int64) {
	c.Cancel(d, t)
	at := c.n.now + Cycle(min(cycles, int64(MaxCycle)))
	c.timers[d][t], c.nextTimer = at, min(c.nextTimer, at)
	c.nextOf[d/timerGroup] = min(c.nextOf[d/timerGroup], at)
	c.running++
}

// Cancel implements recovery.Env.
func (c *control) Cancel(d int32, t recovery.Timer) {
	if c.timers[d][t] != never {
		c.timers[d][t] = never
		c.running--
	}
}

const timerGroup = 256

// expireTimers looks at all those of the groups that are due. Nearly all are cancelled, so that beats a heap.
func (c *control) expireTimers() {
	if c.nextTimer > c.n.now {
		return
	}
	c.nextTimer = never
	for group := range c.nextOf {
		if c.nextOf[group] <= c.n.now {
			c.expireGroup(group)
		}
		c.nextTimer = min(c.nextTimer, c.nextOf[group])
	}
}

func (c *control) expireGroup(group int) {
	c.nextOf[group] = never
	for d := group * timerGroup; d < min((group+1)*timerGroup, len(c.timers)); d++ {
		for t := range recovery.Timer(recovery.Timers) {
			if at := c.timers[d][t]; at > c.n.now {
				c.nextOf[group] = min(c.nextOf[group], at)
				continue
			}
			c.Cancel(int32(d), t)
			c.machine.Expire(int32(d), t)
		}
	}
}
