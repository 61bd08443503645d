package virtualnode

import (
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
)

// partsPerFault is the least for which working round each fault is quicker than a pass over the machine.
const partsPerFault = 100

// vicinity is what a few faults affect in a large machine. All else is as in the healthy one.
type vicinity struct {
	faults  []switchnet.Part // those that have failed in any lane
	members indexSet         // whose way from the hub may be cut
	nodes   indexSet         // whose own processors may be unable
	listed  []int32
}

// indexSet has a bit for each index.
type indexSet []uint64

func newIndexSet(size int) indexSet { return make(indexSet, size/64+1) }

func (s indexSet) add(i int32) { s[i/64] |= 1 << (i % 64) }

// drain takes out the indexes in ascending order, with any higher ones that are added meanwhile.
func (s indexSet) drain(yield func(int32) bool) {
	for w := range s {
		for s[w] != 0 {
			i := w*64 + bits.TrailingZeros64(s[w])
			s[w] &= s[w] - 1
			if !yield(int32(i)) {
				clear(s)
				return
			}
		}
	}
}

// healthyIsland returns Batch.island without faults, or nil unless that has all members and every node's own processors reach it.
func (f *flatMachine) healthyIsland() []uint64 {
	island := make([]uint64, len(f.machine.hardware.Devices))
	for i, m := range f.members {
		if i > 0 && m.from == m.later {
			return nil
		}
		island[m.device] = ^uint64(0)
	}
	for _, n := range f.nodes {
		for _, p := range f.candidates[n.own:n.backups] {
			if len(f.gateway) == 0 && !slices.ContainsFunc(f.arcs[p.from:p.to], func(a arc) bool { return island[a.peer] != 0 }) {
				return nil
			}
		}
	}
	return island
}

// listFaults reports whether the faults are few, and the hub is not among them.
func (b *Batch) listFaults() bool {
	const fewest, step = 16, 8 // a smaller machine is flooded too quickly to gain
	v, most := &b.near, len(b.Failed)/partsPerFault
	if most < fewest || b.healthy == nil || b.Failed[b.members[0].device] != 0 {
		return false
	}
	v.faults = v.faults[:0]
	for rest := b.Failed; len(rest) > 0 && len(v.faults) <= most; {
		for len(rest) >= step && rest[0]|rest[1]|rest[2]|rest[3]|rest[4]|rest[5]|rest[6]|rest[7] == 0 {
			rest = rest[step:]
		}
		some := rest[:min(step, len(rest))]
		for i, lanes := range some {
			if lanes != 0 {
				v.faults = append(v.faults, switchnet.Part(len(b.Failed)-len(rest)+i))
			}
		}
		rest = rest[len(some):]
	}
	return len(v.faults) <= most
}

// floodRoundFaults is flood for few faults. It also narrows b.affected. It gives up if they cut off too much of the way from the hub.
func (b *Batch) floodRoundFaults() (split uint64, done bool) {
	if !b.listFaults() {
		return 0, false
	}
	v := &b.near
	copy(b.island, b.healthy)
	b.eachFaultyDevice(func(d switchnet.Device) {
		if b.healthy[d] != 0 && b.place[d] > 0 {
			v.members.add(b.place[d])
		}
	})
	cut := v.listed[:0]
	for i := range v.members.drain {
		m := b.members[i]
		b.island[m.device] = entered(b.arcs[m.from:m.later], b.island, b.Failed) &^ b.Failed[m.device]
		if b.island[m.device] == ^uint64(0) {
			continue
		}
		if cut = append(cut, i); len(cut) > len(b.members)/4 {
			v.listed = cut
			return 0, false
		}
		for _, a := range b.arcs[m.later:m.to] {
			v.members.add(b.place[a.peer])
		}
	}
	split, v.listed = b.complete(copy(b.pending, cut)), cut
	if len(b.gateway) == 0 && !b.speedDecides() {
		b.narrowNodes()
	}
	return split, true
}

// eachFaultyDevice passes the devices that have failed, and the ends of the links that have.
func (b *Batch) eachFaultyDevice(do func(switchnet.Device)) {
	h := b.machine.hardware
	for _, part := range b.near.faults {
		if l, isLink := h.PartLink(part); isLink {
			do(h.Links[l].A)
			do(h.Links[l].B)
		} else {
			do(switchnet.Device(part))
		}
	}
}

// narrowNodes keeps the nodes that have a processor beside a fault, or beside a member that is not in the island.
func (b *Batch) narrowNodes() {
	v, h, home := &b.near, b.machine.hardware, b.roster.home
	mark := func(d switchnet.Device) {
		if p := int(d) - h.Switches; p >= 0 && p < len(home) {
			v.nodes.add(home[p])
		}
	}
	b.eachFaultyDevice(mark)
	for _, i := range v.listed {
		if d := b.members[i].device; b.island[d] != ^uint64(0) {
			for _, port := range h.Ports(switchnet.Device(d)) {
				mark(port.Peer)
			}
		}
	}
	v.listed = slices.AppendSeq(v.listed[:0], v.nodes.drain)
	b.affected = v.listed
}
