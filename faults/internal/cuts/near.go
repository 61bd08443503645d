package cuts

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// neighbourhood shortens the lifelines of needs that are far from the hub, since the branches grow with a power of their length.
//
// If some need fails, one is the first in the list to do so. Any earlier need then holds, so one of the
// switches by which its candidates enter the network is joined to the hub. The failing need is cut off from that switch too.
type neighbourhood struct {
	*search
	needs   []virtualnode.Need
	entries [][]switchnet.Device     // by need, as far as they were asked for
	firstAt map[switchnet.Device]int // by switch: the first of those needs that enters there
}

// Each entry of an earlier need costs a search, so it pays only if they are few and much nearer than the hub.
const (
	mostEntries = 6
	leastFar    = 6 // hops from the hub, for an entry that is one hop away; each further one takes two more
)

// cutFirst tries the ways in which a need can be the first to fail, and judges each.
func (n *neighbourhood) cutFirst(i int, hub switchnet.Device, chance float64) bool {
	need, from := n.needs[i], len(n.stack)
	atHub := func(chance float64) bool { return n.cut(need, hub, chance, n.judge) }
	own := n.Machine.Nodes()[need.Node].Switches
	if len(own) == 0 || n.lines.Hops(own[0], hub) < leastFar || n.exhausted() {
		return atHub(chance)
	}
	lifelines, givenUp := n.weigh(need, hub, chance)
	n.stack = n.stack[:from]
	if givenUp {
		return true
	}
	entries := n.earlierEntries(i, own[0], 1+(n.lines.Hops(own[0], hub)-leastFar)/2)
	if lifelines == 0 || entries == nil {
		return atHub(chance)
	}
	for _, entry := range entries {
		if n.lines.Blocked[entry] > 0 {
			continue
		}
		was := n.excluded[entry]
		n.excluded[entry] = true
		going := n.cut(need, entry, chance, atHub)
		n.excluded[entry] = was
		if !going {
			return false
		}
	}
	return true
}

// earlierEntries returns the entries of the nearest need before the i-th, within so many hops of a switch, or nil.
func (n *neighbourhood) earlierEntries(i int, from switchnet.Device, hops int) []switchnet.Device {
	const mostSwitches = 64
	if n.firstAt == nil {
		n.firstAt = map[switchnet.Device]int{}
	}
	for j := len(n.entries); j < i; j++ {
		n.entries = append(n.entries, n.entriesOf(n.needs[j]))
		for _, entry := range n.entries[j] {
			if _, known := n.firstAt[entry]; !known {
				n.firstAt[entry] = j
			}
		}
	}
	h := n.Machine.Hardware()
	queue, depths := []switchnet.Device{from}, []int{0}
	for at := 0; at < min(len(queue), mostSwitches) && depths[at] <= hops; at++ {
		n.spent += Effort(1 + len(queue)/8)
		if j, found := n.firstAt[queue[at]]; found {
			return n.entries[j]
		}
		for _, port := range h.Ports(queue[at]) {
			if int(port.Peer) < h.Switches && !slices.Contains(queue, port.Peer) {
				queue, depths = append(queue, port.Peer), append(depths, depths[at]+1)
			}
		}
	}
	return nil
}

// entriesOf lists the switches that can be the first on a path from a need's candidates, or nil if they are too many.
func (n *neighbourhood) entriesOf(need virtualnode.Need) (entries []switchnet.Device) {
	const mostRelays = 16
	h := n.Machine.Hardware()
	var relays []switchnet.Device
	reach := func(d switchnet.Device) {
		n.spent++
		switch spec := h.Devices[d]; {
		case spec.Kind == switchnet.Switch && !slices.Contains(entries, d):
			entries = append(entries, d)
		case spec.Kind != switchnet.Switch && (spec.Relay || spec.Kind == switchnet.VNS) && !slices.Contains(relays, d):
			relays = append(relays, d)
		}
	}
	for _, c := range need.Among {
		for _, port := range h.Ports(c.Processor) {
			if slices.Contains(c.Ports, port.Link) {
				reach(port.Peer)
			}
		}
	}
	for i := 0; i < len(relays) && len(relays) <= mostRelays && len(entries) <= mostEntries; i++ {
		for _, port := range h.Ports(relays[i]) {
			reach(port.Peer)
		}
	}
	if len(relays) > mostRelays || len(entries) > mostEntries || need.Count == 0 {
		return nil
	}
	return entries
}
