package virtualnode

import "math/bits"

// findAble fills in, for each node's own processors, the lanes in which they can serve it in the island.
func (b *Batch) findAble() {
	able := b.roster.able
	for _, n := range b.nodes {
		for i := n.own; i < n.backups; i++ {
			able[i] = b.joined(b.candidates[i])
		}
	}
}

// findShort lists for each of some lanes the nodes whose own processors may not be enough. It returns the lanes
// that have any, and prepares the roster for them. It follows findAble.
func (b *Batch) findShort(lanes uint64) (some uint64) {
	for lane := range b.short {
		b.short[lane] = b.short[lane][:0]
	}
	able := b.roster.able
	for a, n := range b.nodes {
		// The lanes in which at least so many are missing. More are rare, and the roster counts them.
		var one, two, three, four uint64
		for _, in := range able[n.own:n.backups] {
			four |= three &^ in
			three |= two &^ in
			two |= one &^ in
			one |= ^in
		}
		short := lanes & [...]uint64{lanes, one, two, three, four}[b.tooMany[a]]
		for some |= short; short != 0; short &= short - 1 {
			list := &b.short[bits.TrailingZeros64(short)%Lanes]
			*list = append(*list, int32(a))
		}
	}
	if some != 0 {
		for _, n := range b.nodes {
			for i := n.backups; i < n.end; i++ {
				able[i] = b.joined(b.candidates[i])
			}
		}
	}
	return some
}

// passing returns those of some lanes in which the island keeps the level, and shares no processor if so asked.
// It must serve every node in them. It follows findAble.
func (b *Batch) passing(lanes uint64, unshared bool) uint64 {
	r := b.roster
	for doubt := b.findShort(lanes); doubt != 0; doubt &= doubt - 1 {
		short := b.short[bits.TrailingZeros64(doubt)]
		r.lane = doubt & -doubt
		b.Steps += int64(4 * len(short))
		if !r.keepsLevel(short) || unshared && r.shares() {
			lanes &^= r.lane
		}
	}
	return lanes
}

// atLevel returns the lanes in which the island keeps the level, of those in which it serves every node.
func (b *Batch) atLevel(lanes uint64) uint64 {
	if !b.machine.HasMinSpeed() || lanes == 0 {
		return lanes
	}
	b.findAble()
	return b.passing(lanes, false)
}
