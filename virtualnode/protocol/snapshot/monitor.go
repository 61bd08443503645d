package snapshot

import "github.com/tritnet/tritnet/virtualnode/protocol"

// bank is all the nodes, as the monitors see them.
type bank struct {
	spec  *Spec
	nodes []node
}

func (b bank) watch() *protocol.Watch {
	t := &tally{bank: b}
	return &protocol.Watch{
		Kind: kind,
		Monitors: []protocol.Monitor{
			{Name: "consistent cut", Step: b.consistent},
			{Name: "money in flight", Vars: len(b.nodes) * b.spec.Snapshots, Step: b.channelsRecorded},
			{Name: "conserved total", Step: b.conserved},
			{Name: "snapshots complete", Met: b.complete},
		},
		Clear: t.clear, Tally: t.count, Figures: t.figures,
	}
}

// sum is one snapshot of the whole bank.
type sum struct {
	balances, inFlight int64
	expected           int64 // what its nodes began with
}

// gather adds up the snapshot with an index, if every node has finished its part.
func (b bank) gather(k int) (s sum, complete bool) {
	for i := range b.nodes {
		n := &b.nodes[i]
		if !n.joined {
			continue
		}
		if k >= len(n.cuts) || len(n.cuts[k].awaited) > 0 {
			return sum{}, false
		}
		s.balances += n.cuts[k].balance
		s.inFlight += n.cuts[k].inFlight
		s.expected += b.spec.Balance
	}
	return s, true
}

// consistent demands that no transfer is sent after a cut and received before it.
func (b bank) consistent(_ protocol.World, _ []int64, at protocol.Node, a protocol.Action) bool {
	n := &b.nodes[at]
	return a != protocol.Received || n.heard.isMarker() || n.heard.cuts <= len(n.cuts)
}

// channelsRecorded demands that a transfer is recorded in just the snapshots whose cuts it crosses.
// It keeps the money that has truly crossed, by node and snapshot.
func (b bank) channelsRecorded(_ protocol.World, v []int64, at protocol.Node, a protocol.Action) bool {
	n := &b.nodes[at]
	if a != protocol.Received || n.heard.isMarker() {
		return true
	}
	crossed, right := v[int(at)*b.spec.Snapshots:], true
	for k := range n.cuts {
		if k >= n.heard.cuts {
			crossed[k] += n.heard.amount
		}
		if crossed[k] != n.cuts[k].inFlight {
			crossed[k], right = n.cuts[k].inFlight, false // one mistake counts once
		}
	}
	return right
}

// conserved adds up a snapshot in the step that completes it.
func (b bank) conserved(_ protocol.World, _ []int64, at protocol.Node, a protocol.Action) bool {
	n := &b.nodes[at]
	k := len(n.cuts) - 1
	if a == protocol.Received && n.heard.isMarker() {
		k = n.heard.cuts - 1
	} else if a != initiate {
		return true
	}
	s, complete := b.gather(k)
	return !complete || s.balances+s.inFlight == s.expected
}

func (b bank) complete(protocol.World, []int64) bool {
	for k := b.spec.Snapshots - 1; k >= 0; k-- { // the last is the first to be missing
		if _, complete := b.gather(k); !complete {
			return false
		}
	}
	return true
}
