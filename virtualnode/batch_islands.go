package virtualnode

import "math/bits"

// reconsider corrects the outcome of the lanes in which the other islands together serve as many nodes.
func (b *Batch) reconsider(split uint64) {
	o := &b.outcome
	copy(b.best, b.island)
	b.selectOtherIslands()
	elsewhere := b.countLost()
	contested := split &^ o.NodesLost.below(&elsewhere)
	if contested == 0 {
		return
	}
	changed, doubt := b.chooseMain(contested)
	if changed&^doubt != 0 {
		copy(b.island, b.best)
		b.serveIsland(b.addresses)
	}
	o.Contested = contested
	for ; doubt != 0; doubt &= doubt - 1 {
		lane := bits.TrailingZeros64(doubt)
		s := b.Service(lane)
		o.NodesLost.Set(lane, len(b.nodes)-s.NodesServed)
		o.Idle.Set(lane, len(b.idle)-s.Performance)
		if s.Survives {
			o.Survives |= 1 << lane
		}
	}
}

// chooseMain does the work of islands.main in some lanes, and leaves the main island in b.best, which begins with the first flood's.
// It returns the lanes in which that has changed, and those that it leaves to Serve.
func (b *Batch) chooseMain(open uint64) (changed, doubt uint64) {
	copy(b.island, b.best)
	copy(b.seen, b.best)
	lost, useless := b.outcome.NodesLost, b.countUseless()
	for floods := 0; ; floods++ {
		var earlier uint64
		open, earlier = b.markUnseen(open)
		if open == 0 {
			return changed, doubt
		}
		if floods&(floods-1) == 0 && !b.worthFlooding(open, floods) {
			unsettled := b.takeCensus(open)
			b.Steps += int64(len(b.Failed) * bits.OnesCount64(open&^unsettled))
			return changed | open, doubt | unsettled
		}
		b.Steps += int64(len(b.Failed))
		b.spread()
		rivalLost, rivalUseless := b.countLost(), b.countUseless()
		tied := open &^ (lost.below(&rivalLost) | rivalLost.below(&lost))
		if b.speedDecides() {
			doubt |= tied &^ new(Counts).below(&lost)
		}
		wins := open&rivalLost.below(&lost) | tied&rivalUseless.below(&useless) | tied&earlier&^useless.below(&rivalUseless)
		lost.take(&rivalLost, wins)
		useless.take(&rivalUseless, wins)
		b.keepIsland(wins)
		for d := range b.seen {
			b.seen[d] |= b.island[d]
		}
		changed, open = changed|wins, open&^doubt
	}
}

// speedDecides reports whether the slowest node decides between islands that serve all.
func (b *Batch) speedDecides() bool { return b.machine.replacement == Fair || b.machine.HasMinSpeed() }

// keepIsland makes the island the best one in some lanes.
func (b *Batch) keepIsland(lanes uint64) {
	for d, in := range b.island {
		b.best[d] = b.best[d]&^lanes | in&lanes
	}
}

// worthFlooding reports whether the islands that are not seen are so few that flooding each costs less than a census.
func (b *Batch) worthFlooding(lanes uint64, floods int) bool {
	const fewLanes = 8 // do not make up for the set-up of a census
	count, parts := int64(bits.OnesCount64(lanes)), int64(len(b.Failed))
	if count <= fewLanes && floods < 2 {
		return true
	}
	// About one switch of each island has no link to an earlier member.
	var islands Counts
	for _, m := range b.members {
		if int(m.device) < len(b.seen) {
			first := lanes &^ (b.seen[m.device] | b.Failed[m.device])
			for _, a := range b.arcs[m.from:m.later] {
				first &= b.Failed[a.peer] | b.Failed[a.link]
			}
			islands.Add(first)
		}
	}
	if count <= fewLanes {
		const setUp = 200 // in parts, for each lane
		return islands.Sum(lanes)/count*parts < count*(parts+setUp)
	}
	const lanesPerFlood = 4 // of a census, at the same cost
	return islands.Sum(lanes)*lanesPerFlood < count*count
}

// markUnseen begins an island at the first working switch that is not seen. It returns those of some lanes
// that have one, and those in which it comes before every switch of the best island.
func (b *Batch) markUnseen(lanes uint64) (marked, earlier uint64) {
	clear(b.island)
	passed := uint64(0)
	for d, seen := range b.seen {
		first := lanes &^ (marked | seen | b.Failed[d])
		b.island[d] = first
		marked, earlier, passed = marked|first, earlier|first&^passed, passed|b.best[d]
	}
	return marked, earlier
}

// countLost counts the nodes that cannot be served in the island.
func (b *Batch) countLost() (lost Counts) {
	for _, n := range b.nodes {
		lost.Add(^b.served(n))
	}
	return lost
}

// countUseless counts the processors that can serve no node in the island. It overwrites b.idle.
func (b *Batch) countUseless() (useless Counts) {
	clear(b.idle)
	for _, n := range b.nodes {
		for i := n.own; i < n.end; i++ {
			b.idle[b.roster.processor[i]] |= b.joined(b.candidates[i])
		}
	}
	for _, able := range b.idle {
		useless.Add(^able)
	}
	return useless
}
