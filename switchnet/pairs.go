package switchnet

import (
	"cmp"
	"slices"
)

// Pair counts the traffic from one node to another in the measured cycles.
type Pair struct {
	From, To                    Address
	OfferedFlits, AcceptedFlits int64
	// Of the packets that arrived:
	Packets, LatencyCycles int64
	LatencyMax             Cycle
}

// pairs holds those that have had a packet. It is nil unless Run.Pairs is set.
type pairs map[[2]Address]*Pair

func (ps pairs) of(c *transfer) *Pair {
	key := [2]Address{Address(c.From), Address(c.To)}
	if ps[key] == nil {
		ps[key] = &Pair{From: key[0], To: key[1]}
	}
	return ps[key]
}

// offerToPair also lists a pair whose packets all came in the warm-up, since they may never arrive.
//
//go:noinline
func (n *Network) offerToPair(c *transfer) {
	if n.now >= n.end {
		return
	}
	if pair := n.pairs.of(c); n.now >= n.run.Warmup {
		pair.OfferedFlits += int64(c.flits)
	}
}

//go:noinline
func (n *Network) deliverToPair(p *packet) {
	pair, latency := n.pairs.of(new(p.transfer())), n.now-p.created
	pair.AcceptedFlits += int64(p.flits)
	pair.Packets++
	pair.LatencyCycles += int64(latency)
	pair.LatencyMax = max(pair.LatencyMax, latency)
}

// Pairs lists the pairs of nodes that had a packet before the measured cycles ended, by source and then by destination.
// It needs Run.Pairs.
func (n *Network) Pairs() (list []Pair) {
	for _, p := range n.pairs {
		list = append(list, *p)
	}
	slices.SortFunc(list, func(a, b Pair) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	return list
}
