package switchnet

// Cause says why a packet was lost.
type Cause uint8

// The causes of loss.
const (
	SenderDied Cause = iota // the only copy was in a processor that died or was cut off
	NodeLost                // its source or destination has no server
	NoRoute                 // the routing offered no route, MaxTries times

	// Causes counts them.
	Causes = 3
)

func (c Cause) String() string { return [Causes]string{"sender died", "node lost", "no route"}[c] }

// Ledger counts packets.
type Ledger struct {
	Generated, Delivered int64
	Dropped, Resent      int64
	Lost                 [Causes]int64
}

// LostTotal counts the losses of all causes.
func (l Ledger) LostTotal() int64 { return l.Lost[SenderDied] + l.Lost[NodeLost] + l.Lost[NoRoute] }

// Pending counts the packets that are neither delivered nor lost.
func (l Ledger) Pending() int64 { return l.Generated - l.Delivered - l.LostTotal() }

func (l Ledger) since(e Ledger) Ledger {
	d := Ledger{Generated: l.Generated - e.Generated, Delivered: l.Delivered - e.Delivered, Dropped: l.Dropped - e.Dropped, Resent: l.Resent - e.Resent}
	for c := range d.Lost {
		d.Lost[c] = l.Lost[c] - e.Lost[c]
	}
	return d
}

// Tally counts from cycle 0. All but Messages, FlitHops and LinkRetries is about traffic alone.
type Tally struct {
	Traffic, Messages           Ledger
	OfferedFlits, AcceptedFlits int64 // generated, and delivered
	FlitHops                    int64 // passages of a flit through a switch or relay
	LinkRetries                 int64 // damaged copies of packets, counted when a packet is granted the link

	// Sums over delivered packets.
	LatencyCycles int64 // from creation to the tail's arrival
	WaitCycles    int64 // from creation to the head's last departure from the source
	Hops          int64 // switches and relays passed
	Tunnels       int64
	Tunnelled     int64 // packets that took a tunnel
	Escaped       int64 // packets that took the escape route
}

// Since returns what happened after an earlier tally.
func (t Tally) Since(e Tally) Tally {
	return Tally{
		Traffic: t.Traffic.since(e.Traffic), Messages: t.Messages.since(e.Messages),
		OfferedFlits: t.OfferedFlits - e.OfferedFlits, AcceptedFlits: t.AcceptedFlits - e.AcceptedFlits,
		FlitHops: t.FlitHops - e.FlitHops, LinkRetries: t.LinkRetries - e.LinkRetries,
		LatencyCycles: t.LatencyCycles - e.LatencyCycles, WaitCycles: t.WaitCycles - e.WaitCycles,
		Hops: t.Hops - e.Hops, Tunnels: t.Tunnels - e.Tunnels,
		Tunnelled: t.Tunnelled - e.Tunnelled, Escaped: t.Escaped - e.Escaped,
	}
}

// Plus returns the sum of two tallies.
func (t Tally) Plus(o Tally) Tally { return t.Since(Tally{}.Since(o)) }

// NodeFlow counts a node's traffic packets that arrived in the measured cycles.
type NodeFlow struct {
	Sent, Received int64
	// Due counts those that it created in these cycles. It leaves out the last Run.Grace cycles.
	Due int64
}

type counters struct {
	tally       Tally
	delays      Histograms  // of the measured cycles
	collected   *Histograms // see Collect
	lastArrival Cycle
	flows       []NodeFlow
	dueUntil    Cycle // see NodeFlow.Due
	pairs       pairs
	received    []int64
	relayCycles []relayTime
	relayed     int64 // the sum of relayTime.all
}

// relayTime is the cycles that a processor has spent relaying.
type relayTime struct{ all, measured Cycle }

func (n *Network) resetCounters() {
	h := n.hardware
	n.tally, n.collected, n.lastArrival, n.relayed = Tally{}, nil, -1, 0
	for d := range n.delays {
		n.delays[d].Reset()
	}
	if n.flows == nil {
		n.flows, n.received, n.relayCycles = make([]NodeFlow, h.Addresses), make([]int64, len(h.Devices)), make([]relayTime, len(h.Devices))
	}
	n.dueUntil, n.pairs = n.end-n.run.Grace, nil
	if n.run.Pairs {
		n.pairs = pairs{}
	}
	clear(n.flows)
	clear(n.received)
	clear(n.relayCycles)
}

// measured counts the measured cycles among from to to-1.
func (n *Network) measured(from, to Cycle) Cycle {
	return max(0, min(to, n.end)-max(from, n.run.Warmup))
}

// chargeRelay takes the cycles from to to-1 from a processor's own work.
func (n *Network) chargeRelay(processor Device, from, to Cycle) {
	t := &n.relayCycles[processor]
	t.all, t.measured = t.all+to-from, t.measured+n.measured(from, to)
	n.relayed += int64(to - from)
}

// countOffer records the creation of some traffic packets, which together have the flits of c.
func (n *Network) countOffer(c *transfer, packets int64) {
	n.tally.Traffic.Generated += packets
	n.tally.OfferedFlits += int64(c.flits)
	if n.now >= n.run.Warmup && n.now < n.dueUntil {
		n.flows[c.From].Due += packets
	}
	if n.pairs != nil {
		n.offerToPair(c)
	}
}

// count records the delivery of a traffic packet.
func (n *Network) count(p *packet) {
	t, latency := &n.tally, n.now-p.created
	t.Traffic.Delivered++
	t.AcceptedFlits += int64(p.flits)
	t.LatencyCycles += int64(latency)
	t.WaitCycles += int64(p.departed - p.created)
	t.Hops += int64(p.Hops - 1)
	t.Tunnels += int64(p.tunnels)
	t.Tunnelled += int64(min(p.tunnels, 1))
	t.Escaped += int64(min(p.escapes, 1))
	n.lastArrival = n.now
	if p.tag != 0 {
		n.countPiece(p)
	}
	if n.collected != nil {
		n.collected.add(p.created, p.departed, n.now)
	}
	if n.now >= n.run.Warmup && n.now < n.end {
		n.delays.add(p.created, p.departed, n.now)
		n.flows[p.From].Sent++
		n.flows[p.To].Received++
		n.received[p.At]++
		if n.pairs != nil {
			n.deliverToPair(p)
		}
	}
}

// Tally returns the counts of the cycles before Now. It takes time in proportion to the buffers.
func (n *Network) Tally() Tally {
	t := n.tally
	t.FlitHops -= n.datapath.flitHopsAhead()
	return t
}

// LastArrival returns the cycle in which the latest traffic packet arrived, or -1.
func (n *Network) LastArrival() Cycle { return n.lastArrival }

// Collect adds the delays of the traffic packets that arrive from now on to h, unless that is nil.
func (n *Network) Collect(h *Histograms) { n.collected = h }

// Delays holds those of the traffic packets that arrived in the measured cycles.
// Like the results below, it is valid until the next Start.
func (n *Network) Delays() *Histograms { return &n.delays }

// Flows counts the same packets by address.
func (n *Network) Flows() []NodeFlow { return n.flows }

// Received counts the same packets by receiving device.
func (n *Network) Received() []int64 { return n.received }

// LinkFlits counts the flits that entered a link in the measured cycles, once those are over.
func (n *Network) LinkFlits(l Link) (aToB, bToA int64) {
	for s := n.hardware.channelsOf(n.hardware.LinkPart(l)); s.from < s.to; s.from++ {
		aToB += int64(n.channels[s.from].carried)
		bToA += int64(n.channels[n.hardware.reverse[s.from]].carried)
	}
	return aToB, bToA
}

// RelayCycles counts the measured cycles that a processor spent relaying, once those are over.
func (n *Network) RelayCycles(processor Device) int64 {
	return int64(n.relayCycles[processor].measured)
}

// RelayedCycles counts the cycles so far that all processors have spent relaying, as OwnCycles does.
func (n *Network) RelayedCycles() int64 { return n.relayed }

// OwnCycles counts the cycles so far that relaying has left to a processor. A packet is charged
// when its departure is fixed, so the count can fall back by a few cycles.
func (n *Network) OwnCycles(processor Device) Cycle { return n.now - n.relayCycles[processor].all }

// EndMeasuredCycles ends them early, before the cycle Now. Turns that whole packets have booked on their links stay counted.
func (n *Network) EndMeasuredCycles() {
	if m, ok := n.datapath.(*wormhole); ok {
		m.interruptAll()
	}
	n.end, n.dueUntil = n.now, n.now
}

// MeasuredCycles returns the first measured cycle, and the one after the last.
func (n *Network) MeasuredCycles() (from, until Cycle) { return n.run.Warmup, n.end }
