package switchnet

import (
	"math"
	"math/rand/v2"

	"github.com/tritnet/tritnet/switchnet/internal/route"
	"github.com/tritnet/tritnet/topology"
)

// Run describes one run of a network.
type Run struct {
	Seed    uint64
	Traffic Traffic
	// View is both known and true at cycle 0.
	View View
	// The measured cycles follow the warm-up. Traffic is generated until they end.
	Warmup, Cycles Cycle
	// OpenEnded keeps traffic going after the measured cycles, until StopTraffic.
	OpenEnded bool
	// Pairs asks for the counts of Network.Pairs.
	Pairs bool
	// Grace is the last measured cycles, whose packets NodeFlow.Due leaves out since they may just be on their way.
	Grace Cycle
	// Listener hears of messages and timers. A run without them needs none.
	Listener Listener
	// Supervisor lets the devices recover by themselves under Distributed. Without one, routes change only by Reroute.
	Supervisor Supervisor
	// Trace, if set, is told of every hop, at the latest in the cycle in which it starts.
	Trace func(Hop)
	// Dropped, if set, is told of every packet that is dropped, and of where its head is or is going.
	Dropped func(packet uint32, at Device)
}

// Hop is the passage of a packet's head over one link.
type Hop struct {
	Packet          uint32 // numbered in order of entry; a resent packet keeps its number
	From, To        Device
	Leaves, Arrives Cycle
	Link            Link
	Lane            int32 // which channel of a wide link, from 0
	First, Last     bool  // From is the sender; To is the receiver
	Tunnel          bool  // it enters or leaves a relay of a third node

	Source, Destination Address
	Flits               int32
	Created, Departed   Cycle // the latter is when this attempt left the sender
	Message             bool  // a protocol's, not traffic
	Truncated           bool  // it has been dropped behind its head, which goes on to the receiver
}

// datapath carries packets from buffer to buffer. It asks Network.steer where they go, and reports
// to Network.advance and Network.arrive.
type datapath interface {
	reset()
	// enqueue puts a packet in its sender's queue.
	enqueue(id packetID)
	// lastQueued returns the packet at the end of a sender's queue, or 0.
	lastQueued(sender Device) packetID
	// uncredited counts the flits that a channel has been given and whose credits have not come back.
	// It also reports whether that may fall in the next cycle without a wake of the channel's queue.
	uncredited(c int32) (flits int32, falling bool)
	// queuedFor counts the flits of the packets in a channel's request queue.
	queuedFor(c int32) int32
	// step runs the cycle Network.now.
	step()
	// inside lists packets with flits still in a channel that their head has left.
	inside(c int32, into []packetID) []packetID
	// uncountDropped takes the flits that dropped packets have yet to move out of all counts.
	uncountDropped()
	// requestAgain makes every packet in a device that waits for a channel ask again.
	requestAgain(d Device)
	// occupy takes a channel's next turn, for so many flits of a control packet.
	occupy(c int32, flits Cycle)
	// flitHopsAhead counts the flit-hops that were reported to Network.advance but still lie ahead.
	flitHopsAhead() int64
	// eachBlocked visits each buffer that cannot move until one of some virtual channels of a channel does.
	eachBlocked(visit func(buffer, channel int32, vcs uint32))
}

// Network is the state of one emulated machine. It is not safe for concurrent use.
type Network struct {
	pauseAt Cycle // where RunUntil stops

	now Cycle
	pool
	channels []channel
	datapath datapath
	installed
	avoidance
	damageChances damageChances

	mayPass      bool // no packet is damaged or held for its tail
	readsCredits bool // steering may
	hasLanes     bool // some switches are joined by several channels
	hardware     *Hardware
	config       Config
	run          Run
	end          Cycle // of the measured cycles
	serial       uint32
	// busyUntil keeps the datapath stepping without packets, while credits are on their way.
	busyUntil Cycle

	manyRequests int   // tests lower it
	words        []int // room for prefetchTable
	sink         int32 // keeps reads that only prefetch the cache from being compiled away

	agenda agenda
	sources
	messages
	failures
	notices
	detours
	control *control // nil until a run needs it
	counters
}

// New allocates a network. It can be used for any number of runs.
// Its error is that of Config.CheckOn.
func New(h *Hardware, c Config) (*Network, error) {
	r, err := c.ruleFor(h)
	if err != nil {
		return nil, err
	}
	n := &Network{hardware: h, config: c, damageChances: newDamageChances(c), manyRequests: manyRequests}
	g := h.routingGraph(c)
	n.newRoutes = func() *routes { return newRoutes(h, g, c, r, (*ports)(n)) }
	n.sets = []*routes{n.newRoutes()}
	n.channels = newChannels(h, g)
	n.slowerBack = slowerBack(n.channels)
	if c.Switching == Wormhole {
		n.datapath = newWormhole(n)
	} else {
		n.datapath = newCutThrough(n)
	}
	n.avoidance = newAvoidance(h, c, r)
	for v := range Device(h.Switches) {
		n.hasLanes = n.hasLanes || h.hasParallelChannels(v)
	}
	n.readsCredits = n.hasLanes || r != nil && c.Routing != Tree || n.sets[0].choose != nil
	n.mayPass = n.damageChances == nil && c.Switching != StoreAndForward
	n.initSources()
	return n, nil
}

// Start empties the network and sets it to cycle 0 of a run.
func (n *Network) Start(r Run) error {
	if r.Warmup < 0 || r.Cycles < 0 || r.Warmup > MaxCycle-r.Cycles {
		return topology.Refuse("run.cycles", "a run lasts from 0 to %d cycles, warm-up included", MaxCycle)
	}
	if t := r.Traffic; t.Pattern == Worst && (t.Worst == nil || len(t.Worst.partners) != len(n.hardware.Terminals)) {
		return topology.Refuse("traffic.pattern", "worst needs Traffic.Worst; call FindWorst for this machine")
	}
	if err := n.generator.prepare(r.Traffic, n.config, r.Seed); err != nil {
		return err
	}
	n.run, n.now, n.end, n.serial = r, 0, r.Warmup+r.Cycles, 0
	n.busyUntil = 0
	n.resetPool()
	n.datapath.reset()
	n.resetCounters()
	n.resetNotices()
	n.resetFailures(r.View.Failed)
	n.resetAvoidance(max(n.config.BufferFlits, n.generator.largest))
	n.resetInstalled()
	n.resetSources()
	n.resetMessages()
	return nil
}

// Now returns the next cycle to run or, inside a Listener call, the running one.
func (n *Network) Now() Cycle { return n.now }

// quietStride is the cycles between two looks for idle time to skip.
const quietStride = 256

// Pause makes RunUntil return after the running cycle. It is for a Listener.
func (n *Network) Pause() { n.pauseAt = n.now + 1 }

// RunUntil runs the cycles from Now to end-1.
func (n *Network) RunUntil(end Cycle) {
	for n.pauseAt = end; n.now < n.pauseAt; n.now++ {
		if n.now%quietStride == 0 && n.empty() {
			if n.now = min(end, n.QuietUntil()); n.now == end {
				return
			}
		}
		if n.now >= n.nextRecovery {
			n.recover()
		}
		if len(n.refills)|len(n.hungry)|len(n.retries.items)|len(n.losses.items) != 0 {
			n.resend()
			n.refill()
			n.feedHungry()
			n.reportLosses()
		}
		for id := n.agenda.take(n.now); id != 0; {
			next := n.agenda.alarms[id].next
			if int(id) <= len(n.streams) {
				n.generate(id - 1)
			} else {
				n.ring(id)
			}
			id = next
		}
		if !n.empty() || n.now < n.busyUntil {
			n.datapath.step()
		}
	}
}

// The random streams of a run. Source i has sourceStreams+i.
const (
	messageStream = iota
	permutationStream
	sourceStreams
)

// randomStream returns the one with a number, which is independent of all others.
func randomStream(seed, number uint64) rand.PCG {
	// PCG streams from similar seeds are alike, so the seeds are drawn from a scrambled one.
	mix := rand.NewPCG(seed, number)
	a := mix.Uint64()
	mix.Seed(a, mix.Uint64())
	var s rand.PCG
	s.Seed(mix.Uint64(), mix.Uint64())
	return s
}

// launch hands a transfer to its sender. role is the sender's in its routes, and target the receiver's.
func (n *Network) launch(c *transfer, rs *routes, role, target, source int32) {
	id := n.alloc()
	p := &n.packets[id]
	p.Begin(&c.Header, role, target, int32(id))
	p.state, p.flits, p.routes, p.departed = atSource|entering, c.flits, rs.tag, n.now
	p.created, p.serial, p.tag, p.hit = c.created, c.serial, c.tag, c.hit
	p.tries, p.message, p.senderDied = c.tries, c.message, c.senderDied
	p.source, p.born, p.tunnels, p.escapes = source, c.created, 0, 0
	if c.message {
		// A young packet at the front of a sender's queue would hold up the old ones behind it.
		if before := n.datapath.lastQueued(Device(p.At)); before != 0 {
			p.born = min(p.born, n.packets[before].born)
		}
	}
	n.datapath.enqueue(id)
}

// hop describes the passage of a packet's head over a channel.
func (n *Network) hop(p *packet, c int32, start Cycle, first, last bool) Hop {
	h := n.hardware
	third := func(d Device) bool {
		spec := h.Devices[d]
		return spec.Relay && spec.Address != Address(p.From) && spec.Address != Address(p.To)
	}
	from, to := h.origin(c), n.channels[c].to
	return Hop{
		Packet: p.serial, From: from, To: to, Leaves: start, Arrives: start + Cycle(n.channels[c].wire), Link: h.ports[c].Link,
		Lane:  c - h.channelsOver(h.ports[c].Link, from).from,
		First: first, Last: last, Tunnel: !first && third(from) || !last && third(to),
		Source: Address(p.From), Destination: Address(p.To), Flits: p.flits, Created: p.created, Departed: p.departed, Message: p.message,
		Truncated: p.state&dropped != 0,
	}
}

// trace is kept out of line, lest it weigh on the datapaths' loops.
//
//go:noinline
func (n *Network) trace(p *packet, c int32, start Cycle, first, last bool) {
	n.run.Trace(n.hop(p, c, start, first, last))
}

// advance records that a packet has got the channel that it asked for.
func (n *Network) advance(p *packet, c *channel) {
	if p.state&atSource != 0 {
		n.unqueue(p)
		n.tally.FlitHops -= int64(p.flits) // leaving the sender is no hop
	}
	if c.toRelay && p.vcs != 0 {
		if owner := route.Address(n.hardware.Devices[c.to].Address); owner != p.From && owner != p.To {
			p.tunnels += min(1, math.MaxUint8-p.tunnels)
		}
	}
	p.state &^= stale | offered
	if p.state&jammed != 0 {
		n.warn(p, c)
	}
	if n.isLate(p) {
		p.state &^= entering
	}
	n.move(p, c)
}

// move is advance for a packet in no special state.
func (n *Network) move(p *packet, c *channel) {
	n.tally.FlitHops += int64(p.flits)
	p.At, p.in, p.Ahead = route.Device(c.to), p.out, c.ahead
	p.Hops++
}

// arrive ends a packet whose tail has reached its receiver or has been cleared away.
func (n *Network) arrive(id packetID) {
	p := &n.packets[id]
	state := p.state
	n.release(id)
	switch {
	case state&dropped != 0:
	case p.message:
		n.tally.Messages.Delivered++
		n.endPacket(p.tag, Device(p.At))
	default:
		n.count(p)
		if p.hit != 0 {
			n.closeHits(&p.record, true)
		}
	}
}
