package virtualnode

import (
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
)

// Lanes is the number of fault sets in a Batch, one for each bit of a word, as in SIMD. Set i is bit i of every word.
const Lanes = 64

// Batch does the work of Machine.Serve for 64 sets of faults at once, in about the time of one.
// It is not safe for concurrent use.
//
// It floods one island in all lanes together. Where another could be the main
// island, it floods the others in turn, or takes a census of each lane if they are many.
type Batch struct {
	// Failed holds, by part, the lanes in which it has failed. The caller fills it.
	Failed []uint64
	// Steps measures the work on single lanes so far, in the unit of PathFinder.Steps. It can far exceed that on all lanes together.
	Steps int64

	*flatMachine
	island     []uint64 // by device: the lanes in which it is in the island, or leads to it
	best, seen []uint64 // like island, for the best of several and for all of them; see chooseMain
	idle       []uint64 // by processor, from the first: the lanes in which it has no role
	unserved   []uint64 // by address: the lanes in which none of its own processors serves it
	roster     *roster
	short      [Lanes][]int32 // see findShort
	pending    []int32
	plain      switchnet.PartSet
	outcome    Outcomes
	affected   []int32 // the nodes that may differ from the healthy machine's, in the island of the last flood
	near       vicinity
	census     *census  // nil until it is needed
	leader     *Batch   // see Follow
	flooded    []uint64 // island, as the last flood left it, if the batch leads others
	split      uint64   // what that flood returned
}

// Outcomes is what the machine does in each lane.
type Outcomes struct {
	Survives  uint64 // as in Service: with a least speed, a lane can fail and lose no node
	NodesLost Counts
	// Idle counts the processors without a role. Performance is the number of the others.
	Idle Counts
	// Contested holds the lanes in which another island could be the main one. Each may have cost as much as a call of Machine.Serve.
	Contested uint64
}

// NewBatch returns a batch in which nothing has failed. Tunnels is as for Serve.
func (m *Machine) NewBatch(tunnels bool) *Batch {
	return (&Batch{flatMachine: flatten(m, tunnels)}).Clone()
}

// Clone returns a batch for another goroutine, in which nothing has failed. It shares what never changes.
func (b *Batch) Clone() *Batch {
	h := b.machine.hardware
	c := &Batch{
		flatMachine: b.flatMachine, Failed: make([]uint64, h.Parts()), plain: h.NewPartSet(),
		island: make([]uint64, len(h.Devices)), idle: make([]uint64, b.machine.Count(ProcessorClass)),
		best: make([]uint64, len(h.Devices)), seen: make([]uint64, h.Switches),
		unserved: make([]uint64, len(b.nodes)), pending: make([]int32, len(b.members)),
		near: vicinity{members: newIndexSet(len(b.members)), nodes: newIndexSet(len(b.nodes))},
	}
	c.roster = b.machine.newRoster(func(p switchnet.Part) bool { return c.Failed[p]&c.roster.lane != 0 })
	return c
}

// Follow makes b judge, from now on, the faults that another batch has judged last, and take their islands from it.
// It reports whether it can: the two may differ in their levels and in who may serve whom, but not in hardware or tunnels.
func (b *Batch) Follow(leader *Batch) bool {
	if b.machine.hardware != leader.machine.hardware || b.tunnels != leader.tunnels {
		return false
	}
	b.leader, b.Failed, leader.flooded = leader, leader.Failed, make([]uint64, len(b.island))
	return true
}

// joined returns the lanes in which a working device has a working link into the island.
func (b *Batch) joined(m member) uint64 {
	return entered(b.arcs[m.from:m.to], b.island, b.Failed) &^ b.Failed[m.device]
}

func entered(arcs []arc, island, failed []uint64) (lanes uint64) {
	for _, a := range arcs {
		lanes |= island[a.peer] &^ failed[a.link]
	}
	return lanes
}

// flood finds the island of the first working switch. It returns the lanes that have other islands.
func (b *Batch) flood() (split uint64) {
	b.affected = b.addresses
	if b.leader != nil {
		copy(b.island, b.leader.flooded)
		return b.leader.split
	}
	split, done := b.floodRoundFaults()
	if !done {
		b.seed()
		split = b.spread()
	}
	b.split = split
	copy(b.flooded, b.island)
	return split
}

// seed begins an island at the first working switch.
func (b *Batch) seed() {
	switches := int32(b.machine.hardware.Switches)
	clear(b.island)
	for i, unseeded := 0, ^uint64(0); i < len(b.members) && unseeded != 0; i++ {
		if d := b.members[i].device; d < switches {
			b.island[d] = unseeded &^ b.Failed[d]
			unseeded &= b.Failed[d]
		}
	}
}

// spread completes the islands of the switches that are marked. It returns the lanes that have other islands.
func (b *Batch) spread() (split uint64) {
	// Which devices are complete is as good as random, so the lists are filtered without branches.
	arcs, island, failed := b.arcs, b.island, b.Failed
	pending, count := b.pending, 0
	for i, m := range b.members {
		missing := ^(island[m.device] | failed[m.device])
		gained := missing & entered(arcs[m.from:m.later], island, failed)
		island[m.device] |= gained
		pending[count] = int32(i)
		count += nonzero(missing &^ gained)
	}
	return b.complete(count)
}

// complete is the rest of spread, where only so many members may lack lanes. They are the first of b.pending.
func (b *Batch) complete(count int) (split uint64) {
	switches := int32(b.machine.hardware.Switches)
	arcs, island, failed, pending := b.arcs, b.island, b.Failed, b.pending
	for grew := uint64(1); grew != 0; {
		pending, count, grew = pending[:count], 0, 0
		for _, i := range pending {
			m := b.members[i]
			missing := ^(island[m.device] | failed[m.device])
			gained := missing & entered(arcs[m.from:m.to], island, failed)
			island[m.device] |= gained
			grew |= gained
			pending[count] = i
			count += nonzero(missing &^ gained)
		}
		slices.Reverse(pending[:count]) // so that a path against the order does not take one sweep for each device
	}
	for _, i := range pending[:count] {
		if d := b.members[i].device; d < switches {
			split |= ^(b.island[d] | b.Failed[d])
		}
	}
	b.openGateways()
	return split
}

func nonzero(lanes uint64) int { return int((lanes | -lanes) >> 63) }

func (b *Batch) openGateways() {
	for _, m := range b.gateway {
		b.island[m.device] = b.joined(m)
	}
}

// selectOtherIslands replaces the island by all the others taken together.
func (b *Batch) selectOtherIslands() {
	for _, m := range b.members {
		b.island[m.device] = ^(b.island[m.device] | b.Failed[m.device])
	}
	b.openGateways()
}

// served returns the lanes in which a node can be served in the island.
func (b *Batch) served(n candidateRange) (lanes uint64) {
	for _, p := range b.candidates[n.own:n.end] {
		lanes |= b.joined(p)
		if lanes == ^uint64(0) {
			break
		}
	}
	return lanes
}

func (b *Batch) allServed(nodes []int32) uint64 {
	lanes := ^uint64(0)
	for _, a := range nodes {
		lanes &= b.served(b.nodes[a])
	}
	return lanes
}

// Survivors returns the lanes in which the machine survives. It is faster than Serve.
func (b *Batch) Survivors() uint64 { return b.SurvivorsAmong(^uint64(0)) }

// SurvivorsAmong is Survivors for some lanes. The others cost no work of their own.
func (b *Batch) SurvivorsAmong(lanes uint64) uint64 {
	split := lanes & b.flood()
	survives := b.atLevel(lanes & b.allServed(b.affected))
	if split&^survives != 0 {
		b.selectOtherIslands()
		for doubt := split &^ survives & b.allServed(b.addresses); doubt != 0; doubt &= doubt - 1 {
			if b.Service(bits.TrailingZeros64(doubt)).Survives {
				survives |= doubt & -doubt
			}
		}
	}
	return survives
}

// Serve evaluates every lane. The result is valid until the next call.
func (b *Batch) Serve() *Outcomes {
	split, o := b.flood(), &b.outcome
	b.serveIsland(b.affected)
	if split != 0 {
		b.reconsider(split)
	}
	return o
}

// serveIsland finds the outcome as if the island were the main one. All nodes but some must have all their own processors.
func (b *Batch) serveIsland(nodes []int32) {
	o := &b.outcome
	*o = Outcomes{}
	first, able := int32(b.machine.hardware.Switches), b.roster.able
	clear(b.idle)
	for _, a := range nodes {
		n, unserved := b.nodes[a], ^uint64(0)
		for i := n.own; i < n.backups; i++ {
			p := b.candidates[i]
			able[i] = b.joined(p)
			b.idle[p.device-first] = ^able[i]
			unserved &^= able[i]
		}
		b.unserved[a] = unserved
	}
	failures := uint64(0)
	for _, a := range nodes {
		n, lost := b.nodes[a], b.unserved[a]
		// A backup without a role is taken first. One that has a role already changes only the count of lost nodes.
		for i, wants := n.backups, lost; i < n.end && wants != 0; i++ {
			p := b.candidates[i]
			joined := b.joined(p)
			taken := wants & joined & b.idle[p.device-first]
			b.idle[p.device-first] &^= taken
			wants, lost = wants&^taken, lost&^joined
		}
		o.NodesLost.Add(lost)
		failures |= lost
	}
	if b.machine.replacement == Fair {
		b.employAll()
	}
	b.countIdle(nodes)
	o.Survives = ^failures
	if b.machine.HasMinSpeed() {
		o.Survives = b.passing(o.Survives, false)
	}
}

// countIdle counts the idle processors of some nodes.
func (b *Batch) countIdle(nodes []int32) {
	if len(nodes) == len(b.nodes) {
		for _, lanes := range b.idle {
			b.outcome.Idle.Add(lanes)
		}
		return
	}
	for _, a := range nodes {
		for _, p := range b.roster.processor[b.nodes[a].own:b.nodes[a].backups] {
			b.outcome.Idle.Add(b.idle[p])
		}
	}
}

// employAll gives a role to every processor that can serve some node, as Fair does.
func (b *Batch) employAll() {
	for _, n := range b.nodes {
		for i := n.backups; i < n.end; i++ {
			p := b.candidates[i]
			if idle := &b.idle[b.roster.processor[i]]; *idle&^b.Failed[p.device] != 0 {
				*idle &^= b.joined(p)
			}
		}
	}
}

// Service returns Machine.Serve of one lane.
func (b *Batch) Service(lane int) Service {
	b.Steps += int64(len(b.Failed))
	clear(b.plain)
	for p, lanes := range b.Failed {
		b.plain[p/64] |= lanes >> (lane & 63) & 1 << (p % 64)
	}
	return b.machine.Serve(b.plain, b.tunnels)
}

// Unshared returns the lanes in which the machine survives and no processor serves more than one node.
// Unlike survival, this can come back with a further fault.
func (b *Batch) Unshared() uint64 {
	// The roster's quick test hands out the paper's roles, in one island.
	doubt := b.flood()
	if b.machine.replacement == Fair {
		doubt = ^uint64(0)
	}
	b.findAble()
	unshared := b.passing(b.allServed(b.affected)&^doubt, true)
	if doubt != 0 {
		doubt &= b.Survivors()
	}
	for ; doubt != 0; doubt &= doubt - 1 {
		if !b.Service(bits.TrailingZeros64(doubt)).Shares() {
			unshared |= doubt & -doubt
		}
	}
	return unshared
}
