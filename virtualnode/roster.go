package virtualnode

import (
	"sync"

	"github.com/tritnet/tritnet/switchnet"
)

// candidacy says who may serve whom, in flat arrays. Processors count from the first, and candidates run node by node.
type candidacy struct {
	ranges    []candidateRange // by address
	everyNode []int32          // the addresses
	demand    []int64          // by address, in P
	processor []int32          // by candidate
	node      []int32          // by candidate
	home      []int32          // by processor: the address of its own node
	// The candidates that count and are processor p are uses[firstUse[p]:firstUse[p+1]].
	firstUse, uses []int32
}

// candidateRange indexes a node's candidates: its own processors are [own:backups], and the backups that count [backups:end].
type candidateRange struct{ own, backups, end int32 }

func (m *Machine) listCandidates() *candidacy {
	processors := m.Count(ProcessorClass)
	c := &candidacy{
		ranges: make([]candidateRange, 0, len(m.nodes)), demand: make([]int64, 0, len(m.nodes)),
		processor: make([]int32, 0, m.candidates), node: make([]int32, 0, m.candidates),
		home: make([]int32, processors), firstUse: make([]int32, processors+1),
	}
	for a := range m.nodes {
		n := &m.nodes[a]
		own := n.firstCandidate
		c.ranges = append(c.ranges, candidateRange{own, own + int32(len(n.Processors)), own + int32(len(m.eligible(n)))})
		c.everyNode, c.demand = append(c.everyNode, int32(a)), append(c.demand, int64(len(n.Switches)))
		for i, candidate := range n.Candidates {
			p := int32(int(candidate.Processor) - m.hardware.Switches)
			c.processor, c.node = append(c.processor, p), append(c.node, int32(a))
			if i < len(n.Processors) {
				c.home[p] = int32(a)
			}
			if i < len(m.eligible(n)) {
				c.firstUse[p]++
			}
		}
	}
	for p := range processors {
		c.firstUse[p+1] += c.firstUse[p]
	}
	c.uses = make([]int32, c.firstUse[processors])
	for a := len(c.ranges) - 1; a >= 0; a-- {
		for i := c.ranges[a].own; i < c.ranges[a].end; i++ {
			c.firstUse[c.processor[i]]--
			c.uses[c.firstUse[c.processor[i]]] = i
		}
	}
	return c
}

// roster hands out the processors' time under one set of faults. Each processor starts with all its time at its own
// node. A node's entries are written only when it is opened, so that the work grows with the faults and not with the machine.
type roster struct {
	candidacy
	machine *Machine
	able    []uint64 // by candidate: the lanes in which it can serve its node
	lane    uint64
	failed  func(switchnet.Part) bool

	whole, level int64 // a processor's time, and what a node should get for each P of its demand
	round        uint64
	opened       []int32 // addresses
	openedIn     []uint64
	held         []int64 // by candidate: the time that its node has of it; under the paper's rule, all or none
	roles        []int32 // by processor, under the paper's rule
	// excess has, by address, what a node holds above the level, and then by processor, the time that no node holds.
	excess []int64

	search  uint64
	seenIn  []uint64 // by device in giveAway, and like excess in draw
	sources []source
}

// spareRosters keeps a trial with many faults from doubling its memory with garbage.
var spareRosters = sync.Pool{New: func() any { return new(roster) }}

func (m *Machine) newRoster(failed func(switchnet.Part) bool) *roster {
	c, r := m.candidacy, spareRosters.Get().(*roster)
	nodes, processors := len(c.ranges), len(c.home)
	*r = roster{
		candidacy: *c, machine: m, failed: failed, lane: 1,
		able: zeroed(r.able, len(c.node)), held: zeroed(r.held, len(c.node)), roles: make([]int32, processors),
		openedIn: zeroed(r.openedIn, nodes), excess: zeroed(r.excess, nodes+processors),
		seenIn: zeroed(r.seenIn, max(nodes+processors, len(m.hardware.Devices))), opened: r.opened[:0],
	}
	return r
}

func zeroed[E int64 | uint64](s []E, length int) []E { return append(s[:0], make([]E, length)...) }

// restart returns every processor to its own node.
func (r *roster) restart(whole, level int64) {
	r.whole, r.level, r.opened = whole, level, r.opened[:0]
	r.round++
}

func (r *roster) can(candidate int32) bool { return r.able[candidate]&r.lane != 0 }

func (r *roster) open(a int32) {
	if r.openedIn[a] != r.round {
		r.reset(a)
	}
}

func (r *roster) reset(a int32) {
	r.openedIn[a], r.opened = r.round, append(r.opened, a)
	n, excess := r.ranges[a], -r.level*r.demand[a]
	for i := n.own; i < n.backups; i++ {
		p, roles := r.processor[i], nonzero(r.able[i]&r.lane)
		time := int64(roles) * r.whole
		r.held[i], r.roles[p], r.excess[len(r.ranges)+int(p)] = time, int32(roles), r.whole-time
		excess += time
	}
	for i := n.backups; i < n.end; i++ {
		r.held[i] = 0
	}
	r.excess[a] = excess
}

// keepsLevel reports whether every node gets the machine's least speed. Short lists, in ascending order,
// at least the nodes whose own processors do not give them that.
func (r *roster) keepsLevel(short []int32) bool {
	r.restart(speedUnits, r.machine.minSpeed)
	if r.machine.replacement == Fair {
		for _, a := range short {
			if !r.draw(a) {
				return false
			}
		}
		return true
	}
	for _, a := range short {
		r.replace(a)
	}
	for _, a := range r.opened {
		if r.splitEqually(a) < r.level*r.demand[a] {
			return false
		}
	}
	return true
}
