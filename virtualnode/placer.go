package virtualnode

import (
	"math/bits"
	"slices"
)

// Placement says where a tightly coupled job runs that fills the machine. A node's work is on its first servers,
// as many as meet its demand. So a spare holds none until it is needed.
type Placement struct {
	// Speed is the least share of its demand that any node gets, and at most 1.
	Speed float64
	// The candidates in which it differs from that of the healthy machine.
	added, removed []int32
}

// Placer places such a job in the lanes of a Batch, in a time that grows with the faults and not with the machine.
type Placer struct {
	batch   *Batch
	short   [Lanes][]int32 // the nodes whose usual processors do not meet their demand
	missing [Lanes][]int32 // the usual processors that cannot serve, as candidates
	slowest []int32
}

// NewPlacer returns a placer for the batch.
func (b *Batch) NewPlacer() *Placer { return &Placer{batch: b} }

// usualEnd ends the candidates that hold a node's work in the healthy machine.
func (r *roster) usualEnd(a int32) int32 {
	return min(r.ranges[a].backups, r.ranges[a].own+int32(r.demand[a]))
}

// Survey returns the batch's Survivors among some lanes. Place and Check may ask about those until the batch is next used.
func (p *Placer) Survey(lanes uint64) (survivors uint64) {
	b, r := p.batch, p.batch.roster
	survivors = lanes & b.Survivors()
	b.findAbleInMain(survivors)
	for lane := range Lanes {
		p.short[lane], p.missing[lane] = p.short[lane][:0], p.missing[lane][:0]
	}
	note := func(lists *[Lanes][]int32, item int32, lanes uint64) {
		for lanes &= survivors; lanes != 0; lanes &= lanes - 1 {
			list := &lists[bits.TrailingZeros64(lanes)]
			*list = append(*list, item)
		}
	}
	for a := range int32(len(r.ranges)) {
		own, end, short := r.ranges[a].own, r.usualEnd(a), uint64(0)
		if int64(end-own) < r.demand[a] {
			short = survivors
		}
		for i := own; i < end; i++ {
			note(&p.missing, i, ^r.able[i])
			short |= ^r.able[i]
		}
		note(&p.short, a, short)
	}
	return survivors
}

// findAbleInMain tells the roster which candidates can serve in the main island, in lanes that survive.
func (b *Batch) findAbleInMain(lanes uint64) {
	doubt, able := b.flood()&lanes, b.roster.able
	for i, c := range b.candidates {
		able[i] = b.joined(c)
	}
	if doubt == 0 {
		return
	}
	b.selectOtherIslands()
	for doubt &= b.allServed(b.addresses); doubt != 0; doubt &= doubt - 1 {
		lane := doubt & -doubt
		for i, state := range b.Service(bits.TrailingZeros64(lane)).states {
			able[i] &^= lane
			if state != unable {
				able[i] |= lane
			}
		}
	}
}

// Check says what becomes of a placement in a lane. It is intact if each of its processors
// can still serve some node, and in place if each can still serve the nodes whose work it holds.
func (p *Placer) Check(lane int, placed *Placement) (intact, inPlace bool) {
	r := p.batch.roster
	r.lane, intact, inPlace = 1<<lane, true, true
	check := func(candidate int32) {
		if processor := r.processor[candidate]; !r.can(candidate) {
			inPlace = false
			intact = intact && slices.ContainsFunc(r.uses[r.firstUse[processor]:r.firstUse[processor+1]], r.can)
		}
	}
	for _, i := range p.missing[lane] {
		if _, removed := slices.BinarySearch(placed.removed, i); !removed {
			check(i)
		}
	}
	for _, i := range placed.added {
		check(i)
	}
	return intact, inPlace
}

// Place overwrites a placement with that of a lane.
func (p *Placer) Place(lane int, into *Placement) {
	r := p.batch.roster
	r.lane = 1 << lane
	*into = Placement{Speed: 1, added: into.added[:0], removed: into.removed[:0]}
	fair := r.machine.replacement == Fair
	if fair {
		p.raiseSlowest(p.short[lane])
	} else {
		r.restart(speedUnits, 0)
		for _, a := range p.short[lane] {
			r.replace(a)
		}
	}
	for _, a := range r.opened {
		demand, got, usualEnd := r.demand[a]*r.whole, int64(0), r.usualEnd(a)
		for i := r.ranges[a].own; i < r.ranges[a].end; i++ {
			time := r.held[i]
			if time > 0 && !fair {
				time /= int64(r.roles[r.processor[i]])
			}
			switch holds := time > 0 && got < demand; {
			case holds && i >= usualEnd:
				into.added = append(into.added, i)
			case !holds && i < usualEnd:
				into.removed = append(into.removed, i)
			}
			got += time
		}
		into.Speed = min(into.Speed, float64(got)/float64(demand))
	}
	slices.Sort(into.removed)
}

// raiseSlowest gives every node the highest share of its demand, up to all of it, that all can have.
// It is Dinkelbach's method: nodes that cannot reach one level show the next to try, their processors over their demand.
func (p *Placer) raiseSlowest(short []int32) {
	r := p.batch.roster
	r.restart(1, 1)
	for slices.ContainsFunc(short, func(a int32) bool { return !r.draw(a) }) {
		demand := int64(0)
		p.slowest = p.slowest[:0]
		for _, s := range r.sources {
			if int(s.vertex) < len(r.ranges) {
				p.slowest, demand = append(p.slowest, s.vertex), demand+r.demand[s.vertex]
			}
		}
		r.restart(demand, r.markProcessors(p.slowest))
	}
}
