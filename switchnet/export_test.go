package switchnet

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// Census counts pending traffic packets and messages by looking for them, without the ledgers.
func (n *Network) Census() (traffic, messages int64) {
	add := func(c transfer) {
		if c.message {
			messages++
		} else {
			traffic++
		}
	}
	for _, p := range n.packets {
		if p.state&(unused|dropped) == 0 {
			add(p.transfer())
		}
	}
	for _, r := range n.retries.waiting() {
		add(r.transfer)
	}
	for _, parked := range n.parked {
		for _, r := range parked {
			add(r.transfer)
		}
	}
	for _, s := range n.streams {
		traffic += s.backlog
	}
	return traffic, messages
}

// steer is what the allocator does with a cycle's requests before it grants any.
func (n *Network) steer(batch []packetID) {
	n.lookUp(batch)
	n.aimAll(batch)
}

// PrefetchFrom makes a small network prefetch, in parts of so many requests.
func (n *Network) PrefetchFrom(requests int) { n.manyRequests = requests }

// SetEscapeTimeout sets how long packets wait before they escape.
func (n *Network) SetEscapeTimeout(c Cycle) { n.escapeTimeout = c }

// Never is an escape timeout that turns escape routes off.
const Never = 1 << 18

// Packets counts the packet records that the run has needed.
func (n *Network) Packets() int { return len(n.packets) }

// Walk is the route of one packet, without time.
type Walk struct {
	Devices  []Device
	Channels []int32 // between them
	Links    []Link
	Arrives  bool
	Escaped  int // the index in Devices from which it is on the escape route, or -1
}

// Walk routes a packet that takes to the escape route after some hops, if that is positive.
func (n *Network) Walk(from, to Address, sender Device, salt uint32, escapeAfter int) Walk {
	header := route.Header{Salt: salt, From: route.Address(from), To: route.Address(to), Sender: route.Device(sender), Receiver: route.NoDevice}
	w, view := Walk{Devices: []Device{sender}, Escaped: -1}, n.routes.view
	target := view.TargetFor(&header)
	if target < 0 {
		return w
	}
	id := n.alloc()
	defer n.release(id)
	p := &n.packets[id]
	*p = packet{
		state: atSource, routes: n.routes.tag, flits: 1, source: -1, record: record{senderDied: true},
		Packet: route.Packet{Header: header, At: header.Sender, Role: view.Role(header.Sender, header.From), Target: target, Slot: int32(id)},
	}
	for range 2 * len(n.hardware.Devices) {
		if n.steer([]packetID{id}); p.out >= 0 && p.vcs != 0 && int(p.Hops) == escapeAfter && n.mayEscape(p) {
			p.state |= escaping
			n.steer([]packetID{id})
			w.Escaped = escapeAfter
		}
		if p.out < 0 {
			break
		}
		w.Channels, w.Links = append(w.Channels, p.out), append(w.Links, n.hardware.ports[p.out].Link)
		n.advance(p, &n.channels[p.out])
		if w.Devices, w.Arrives = append(w.Devices, Device(p.At)), p.vcs == 0; w.Arrives {
			break
		}
	}
	return w
}

// Routes returns the delays of best routes for a packet, by its hops: from its sender with a table and on demand,
// and from each device as detours round its next channel, without and with the codes. A delay is 0 if there is no route.
func (n *Network) Routes(from, to Address, sender Device, salt uint32) (delays [][4]int64) {
	v := n.routes.view
	p := route.Packet{Header: route.Header{Salt: salt, From: route.Address(from), To: route.Address(to), Sender: route.Device(sender), Receiver: route.NoDevice}}
	p.Begin(&p.Header, v.Role(p.Sender, p.From), v.TargetFor(&p.Header), 0)
	onDemand, detours := route.NewOnDemand(v, false), [...]*route.Detours{route.NewDetours(v, false), route.NewDetours(v, true)}
	onDemand.Update()
	detours[1].Update()
	delay := func(channels []int32) (sum int64) {
		for _, c := range channels {
			sum += int64(v.Channels[c].Delay)
		}
		return sum
	}
	follow := func(r route.Router, p route.Packet) (channels []int32) {
		for c, _ := r.Next(&p); c != route.NoChannel; c, _ = r.Next(&p) {
			channels = append(channels, c)
			if p.At, p.Hops = v.Channels[c].To, p.Hops+1; int(p.At) >= v.Switches && v.Ends(p.Target, c) {
				return channels
			}
		}
		return nil
	}
	for _, c := range follow(n.routes.router, p) {
		var d [4]int64
		if p.Hops == 0 {
			d[0], d[1] = delay(follow(n.routes.router, p)), delay(follow(onDemand, p))
		}
		for i, finder := range detours {
			d[2+i] = delay(finder.Find(&p, c, []int32{c}, nil))
		}
		delays = append(delays, d)
		p.At, p.Hops = v.Channels[c].To, p.Hops+1
	}
	return delays
}

// DropTable makes a network that has not started find each route by itself, as huge ones do.
func (n *Network) DropTable() {
	n.useRouter(func(v *route.View) route.Router { return route.NewOnDemand(v, n.config.Recovery == Instant) })
}

// ShareTable makes a network that has not started hand its table over, as large ones do, if its routing allows.
func (n *Network) ShareTable() {
	if _, isTable := n.sets[0].router.(*route.Table); !isTable {
		return
	}
	n.DropTable()
	plain := n.newRoutes
	n.newRoutes = func() *routes {
		rs := plain()
		rs.standIn = rs.router.(*route.OnDemand)
		return rs
	}
	n.sets = []*routes{n.newRoutes()}
}

// HasTable reports whether the newest routes have one now.
func (n *Network) HasTable() bool { return n.routes.table != nil }

func (n *Network) useRouter(router func(*route.View) route.Router) {
	plain := n.newRoutes
	n.newRoutes = func() *routes {
		rs := plain()
		rs.use(router(rs.view))
		return rs
	}
	n.sets = []*routes{n.newRoutes()}
}

// RepairWhen gives a network that has not started a table that is repaired under other conditions.
func (n *Network) RepairWhen(when route.Repair) {
	n.useRouter(func(v *route.View) route.Router { return route.NewTable(v, when) })
}

// FillTable is route.Table.Fill.
func (n *Network) FillTable() (rows [][]uint64, wereReady int) {
	return n.routes.table.Fill()
}

// Between returns the first link that joins two devices, if there is one.
func (h *Hardware) Between(a, b Device) (Link, bool) {
	if c := h.channelTo(a, b); c >= 0 {
		return h.ports[c].Link, true
	}
	return 0, false
}

type deaf struct{}

func (deaf) Deliver(uint32, Device) {}
func (deaf) Lose(uint32, Cause)     {}
func (deaf) Timer(uint32)           {}

// Drain cuts the protocols off, and runs on until no packet moves or waits for its resend, or for some cycles.
func (n *Network) Drain(cycles Cycle) {
	n.run.Listener = deaf{}
	for end := n.now + cycles; n.now < end && (!n.empty() || len(n.retries.waiting()) > 0 || n.now <= n.busyUntil); {
		n.RunUntil(n.now + 64)
	}
	n.RunUntil(n.now + 64)
}

// Uses reports whether a device would send over a link, as far as its own routes and notices go.
func (n *Network) Uses(d, from Device, l Link) bool {
	c := n.hardware.channelsOver(l, from).from
	return n.routesAt(d).view.Open(c) && (d != from || !n.avoids[c])
}

// Believes reports whether a device's routes have a processor as a server of a node.
func (n *Network) Believes(d, processor Device, a Address) bool {
	return slices.Contains(n.routesAt(d).view.Serves(nil, route.Device(processor)), route.Address(a))
}

// Moving reports whether any packet is in the network.
func (n *Network) Moving() bool { return !n.empty() }

// Mislead gives one device the routes of a view of its own, for good.
func (n *Network) Mislead(d Device, v View) {
	n.startControl()
	rs := n.spareRoutes()
	n.updateRoutes(rs, v)
	n.install(d, rs)
}

// Block closes a link to traffic for some cycles.
func (n *Network) Block(l Link, cycles Cycle) {
	n.hardware.eachChannel(l, func(c int32) { n.datapath.occupy(c, cycles) })
}
