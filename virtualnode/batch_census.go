package virtualnode

import (
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/internal/unionfind"
)

// census finds the main island of a lane that has too many islands to flood each. It works only on the
// links that carry in that lane, which are then few.
type census struct {
	joins   []join
	entries []entry  // node by node
	live    []uint64 // the lanes in which each join, and then each entry, works
	working []int32  // indexes into live, for one lane
	parent  []int32  // by device, for union-find; a root is the lowest device of its set
	tallies []tally  // by device
	tied    []uint64 // an island in the high half, and a processor that can serve in it in the low one
}

// join is a link between two members of islands.
type join struct{ a, b, link int32 }

// entry is a way for a processor to serve a node in the island of a member. One without a gateway names its link in place of that and the onward link.
type entry struct{ member, node, processor, link, gateway, onward int32 }

func (f *flatMachine) newCensus() *census {
	devices := len(f.machine.hardware.Devices)
	c := &census{parent: make([]int32, devices), tallies: make([]tally, devices)}
	for _, m := range f.members {
		for _, a := range f.arcs[m.from:m.later] {
			c.joins = append(c.joins, join{m.device, a.peer, a.link})
		}
	}
	onward := map[int32][]arc{}
	for _, m := range f.gateway {
		onward[m.device] = f.arcs[m.from:m.to]
	}
	for node, n := range f.nodes {
		for _, p := range f.candidates[n.own:n.end] {
			for _, port := range f.arcs[p.from:p.to] {
				arcs, gateway := onward[port.peer]
				if !gateway {
					c.entries = append(c.entries, entry{port.peer, int32(node), p.device, port.link, port.link, port.link})
				}
				for _, a := range arcs {
					c.entries = append(c.entries, entry{a.peer, int32(node), p.device, port.link, port.peer, a.link})
				}
			}
		}
	}
	c.live, c.working = make([]uint64, len(c.joins)+len(c.entries)), make([]int32, len(c.joins)+len(c.entries))
	return c
}

// takeCensus does the work of islands.main in some lanes, and leaves the main island in b.best. It returns the lanes that it leaves to Serve.
func (b *Batch) takeCensus(lanes uint64) (doubt uint64) {
	if b.census == nil {
		b.census = b.newCensus()
	}
	c, failed := b.census, b.Failed
	for i, j := range c.joins {
		c.live[i] = ^(failed[j.a] | failed[j.b] | failed[j.link])
	}
	for i, e := range c.entries {
		c.live[len(c.joins)+i] = ^(failed[e.member] | failed[e.processor] | failed[e.link] | failed[e.gateway] | failed[e.onward])
	}
	clear(b.island)
	for open := lanes; open != 0; {
		lane := bits.TrailingZeros64(open)
		joins, entries, within := c.selectLane(lane)
		main, served, tied := c.main(joins, entries, int32(b.machine.hardware.Switches))
		if tied && served == len(b.nodes) && b.speedDecides() {
			doubt, open = doubt|1<<lane, open&^(1<<lane)
			continue
		}
		// Further faults outside the main island only weaken its rivals. That settles most states of a lifetime.
		alike := open & within
		if alike&(alike-1) != 0 {
			alike &= c.intact(main, joins, entries)
		}
		for d, island := range c.parent {
			if island == main && served > 0 {
				b.island[d] |= alike
			}
		}
		open &^= alike
	}
	b.openGateways()
	b.keepIsland(lanes)
	return doubt
}

// selectLane lists the joins and the entries that work in a lane, by their indexes in live. It also returns the lanes in which no others work.
func (c *census) selectLane(lane int) (joins, entries []int32, within uint64) {
	working, count, others := c.working, 0, uint64(0)
	for i, lanes := range c.live {
		works := lanes >> (lane & 63) & 1
		working[count] = int32(i)
		count, others = count+int(works), others|lanes&(works-1)
	}
	split, _ := slices.BinarySearch(working[:count], int32(len(c.joins)))
	return working[:split], working[split:count], ^others
}

func (c *census) entry(i int32) *entry { return &c.entries[int(i)-len(c.joins)] }

// main returns the first switch of the main island, the nodes that it can serve, and whether another can serve as many.
// It leaves each device's root in parent.
func (c *census) main(joins, entries []int32, switches int32) (main int32, served int, tied bool) {
	c.unite(joins)
	clear(c.tallies)
	for _, i := range entries {
		e := c.entry(i)
		c.tallies[c.parent[e.member]].add(e.node)
	}
	most := int32(0)
	for island, t := range c.tallies[:switches] {
		if t.count > most {
			main, most, tied = int32(island), t.count, false
		} else if t.count == most {
			tied = true
		}
	}
	if tied && most > 0 {
		main = c.withMostProcessors(entries, most, switches)
	}
	return main, int(most), tied
}

func (c *census) unite(joins []int32) {
	parent := c.parent
	for d := range parent {
		parent[d] = int32(d)
	}
	for _, i := range joins {
		a, b := unionfind.Root(parent, c.joins[i].a), unionfind.Root(parent, c.joins[i].b)
		parent[max(a, b)] = min(a, b)
	}
	for d, up := range parent {
		parent[d] = parent[up] // already final
	}
}

// withMostProcessors returns, of the islands that can serve so many nodes, the first with the most processors that can serve.
func (c *census) withMostProcessors(entries []int32, nodes, switches int32) (best int32) {
	c.tied = c.tied[:0]
	for _, i := range entries {
		e := c.entry(i)
		if island := c.parent[e.member]; island < switches && c.tallies[island].count == nodes {
			c.tied = append(c.tied, uint64(island)<<32|uint64(e.processor))
		}
	}
	slices.Sort(c.tied)
	last, count, most := int32(-1), 0, 0
	for _, pair := range slices.Compact(c.tied) {
		if island := int32(pair >> 32); island != last {
			last, count = island, 0
		}
		if count++; count > most {
			best, most = last, count
		}
	}
	return best
}

// intact returns the lanes in which all the joins and entries of an island work.
func (c *census) intact(island int32, joins, entries []int32) uint64 {
	lanes := ^uint64(0)
	for _, i := range joins {
		if c.parent[c.joins[i].a] == island {
			lanes &= c.live[i]
		}
	}
	for _, i := range entries {
		if c.parent[c.entry(i).member] == island {
			lanes &= c.live[i]
		}
	}
	return lanes
}
