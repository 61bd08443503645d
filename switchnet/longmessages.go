package switchnet

import "sort"

// MaxMessageFlits limits a row of a trace. A longer one could not leave its source within a run.
const MaxMessageFlits = int(MaxCycle)

// Cutting says how the rows of a trace become packets.
type Cutting struct {
	whole int // the most flits that the network carries as one packet
	bulk  int // Config.BulkFlits
}

// Cutting returns that of the network.
func (c Config) Cutting() Cutting {
	return Cutting{sort.Search(MaxFlits, func(i int) bool { return c.CheckFlits("", i+1) != nil }), c.BulkFlits()}
}

// Cut returns how many packets a row of so many flits becomes, and the flits of each but the last.
func (c Cutting) Cut(flits int) (packets, each int) {
	if flits <= max(c.whole, c.bulk) {
		return 1, flits
	}
	return (flits + c.bulk - 1) / c.bulk, c.bulk
}

// LongMessages counts the rows of a trace that were cut into packets, from cycle 0.
// One is delivered when all of its packets are.
type LongMessages struct {
	Offered, Delivered int64
	LatencyCycles      int64 // from the row's cycle until its last packet has arrived; a sum over the delivered
	LatencyMax         Cycle
}

// LongMessages returns the counts so far.
func (n *Network) LongMessages() LongMessages { return n.long }

// cuts reports whether a source's cursor is at a long message.
func (o *generator) cuts(i int32, at *cursor) bool {
	return o.traced != nil && o.traced[i][at.extra].long != 0
}

// drawPiece is draw for the next packet of a long message.
func (o *generator) drawPiece(i int32, at *cursor, p *transfer) {
	row, next := o.traced[i][at.extra], *at
	o.draw(i, &next, p)
	p.Salt += uint32(at.pieces) * 0x9e3779b9
	rest := row.flits - at.pieces*int32(o.cutting.bulk)
	p.flits, p.tag = min(rest, int32(o.cutting.bulk)), row.long
	at.pieces++
	if p.flits == rest {
		*at = next
	}
}

// offerLong adds all packets of a long message to a source's backlog, where they are only counted.
func (n *Network) offerLong(i int32) {
	s, o := &n.streams[i], n.generator
	if s.backlog == 0 {
		s.lag = s.lead
	}
	long := o.traced[i][s.lead.extra].long
	var c transfer
	o.draw(i, &s.lead, &c)
	packets, _ := o.cutting.Cut(int(c.flits))
	n.countOffer(&c, int64(packets))
	n.long.Offered++
	n.missing[long] = int32(packets)
	s.backlog += int64(packets)
	n.counted += int64(packets)
	n.workOff(i)
}

// submitPiece takes the next packet of a long message from a source's backlog. It reports false if that must wait
// until a processor takes up the node: parking each packet would need memory for the whole message.
func (n *Network) submitPiece(i int32) bool {
	s, o := &n.streams[i], n.generator
	next := s.lag
	var c transfer
	o.drawPiece(i, &next, &c)
	if n.divided && n.awaitsRole(i, &c) {
		return false
	}
	taken, before := int64(1), n.tally.Traffic.Lost
	n.submit(i, &c)
	for why, lost := range n.tally.Traffic.Lost {
		if lost > before[why] && next.pieces > 0 { // the rest would be lost one by one in this cycle
			packets, _ := o.cutting.Cut(int(o.traced[i][next.extra].flits))
			rest := int64(packets) - int64(next.pieces)
			n.tally.Traffic.Lost[why] += rest
			taken += rest
			o.draw(i, &next, &c)
		}
	}
	s.lag = next
	s.backlog -= taken
	n.counted -= taken
	return true
}

// awaitsRole reports whether offer would park a transfer.
func (n *Network) awaitsRole(i int32, c *transfer) bool {
	sender, rs, role := n.senderAt(c.From, n.positionOf(i, c))
	return rs == nil && role >= 0 && !n.failed.Has(Part(sender)) && !n.lacksRoutes(Device(sender))
}

// countPiece records the delivery of a packet of a long message.
//
//go:noinline
func (n *Network) countPiece(p *packet) {
	n.missing[p.tag]--
	if n.missing[p.tag] == 0 {
		n.long.Delivered++
		n.long.LatencyCycles += int64(n.now - p.created)
		n.long.LatencyMax = max(n.long.LatencyMax, n.now-p.created)
	}
}
