package switchnet

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// generator turns a Traffic into a sequence of packets for each source. Each terminal is one
// source, on behalf of its node. Sources are in the order of their nodes.
type generator struct {
	hardware  *Hardware
	terminals []int32   // by source: its index in Hardware.Terminals
	owners    []Address // by source
	sourcesOf []span    // by address

	Traffic
	usual                 float64 // the mean size
	largest               int
	plain                 bool   // uniform, one size and no bursts
	choices               []span // by source, in fixed; nil if the pattern draws from all terminals
	fixed                 []Address
	hot                   []Address  // ascending
	traced                [][]traced // by source
	cutting               Cutting
	packets, longMessages int       // of the trace
	outflows              []outflow // by address
	limits                []uint32  // by size: the last draw that gives it

	gap, burst, pause float64 // see geometric
	scratch           rand.PCG
	random            *rand.Rand // draws from scratch
}

// traced is a row of a trace.
type traced struct {
	due   Cycle
	to    Address
	flits int32
	long  uint32 // its number among the long messages, from 1; 0 for a single packet
}

// cursor is a place in a source's sequence of packets. A copy yields the same packets again.
type cursor struct {
	random rand.PCG
	due    Cycle
	extra  int32 // the place in a trace, or the cycles left in the burst after due
	pieces int32 // the packets that have been made of a long message
}

func newGenerator(h *Hardware) *generator {
	count := len(h.Terminals)
	o := &generator{hardware: h, terminals: make([]int32, count), owners: make([]Address, count), sourcesOf: make([]span, h.Addresses)}
	for t := range o.terminals {
		o.terminals[t] = int32(t)
	}
	slices.SortStableFunc(o.terminals, func(a, b int32) int { return cmp.Compare(h.Terminals[a].Address, h.Terminals[b].Address) })
	for i, t := range o.terminals {
		a := h.Terminals[t].Address
		o.owners[i] = a
		if o.sourcesOf[a].to == 0 {
			o.sourcesOf[a].from = int32(i)
		}
		o.sourcesOf[a].to = int32(i + 1)
	}
	o.random = rand.New(&o.scratch)
	return o
}

func (o *generator) prepare(t Traffic, c Config, seed uint64) error {
	if err := t.Check(c); err != nil {
		return err
	}
	o.Traffic, o.choices, o.fixed, o.hot, o.traced, o.limits = t, nil, o.fixed[:0], o.hot[:0], nil, o.limits[:0]
	o.outflows, o.packets, o.longMessages = nil, 0, 0
	o.plain = t.Pattern == Uniform && len(t.Sizes) == 0 && t.BurstCycles == 0
	o.gap = geometric(t.Load / t.MeanFlits())
	if t.BurstCycles != 0 {
		meanPause := t.BurstCycles * (t.BurstLoad/t.Load - 1)
		o.gap, o.burst, o.pause = geometric(t.BurstLoad/t.MeanFlits()), geometric(1/t.BurstCycles), geometric(1/(1+meanPause))
	}
	o.usual, o.largest = t.MeanFlits(), int(t.MeanFlits())
	total, sofar := 0.0, 0.0
	for _, s := range t.Sizes {
		total, o.largest = total+s.Weight, max(o.largest, s.Flits)
	}
	for _, s := range t.Sizes {
		sofar += s.Weight
		o.limits = append(o.limits, uint32(sofar/total*math.MaxUint32))
	}
	switch t.Pattern {
	case Hotspot:
		return o.findHotspots()
	case Traced:
		return o.splitTrace(c)
	case Flows:
		return o.scaleFlows()
	}
	return o.fix(seed)
}

// silent reports whether the pattern leaves a source no destination.
func (o *generator) silent(i int32) bool {
	if o.choices != nil {
		return o.choices[i].len() == 0
	}
	if o.outflows != nil {
		return o.outflows[o.owners[i]].load == 0
	}
	return !o.IncludeSelf && o.hardware.Addresses == 1
}

// first returns the cursor at a source's first packet.
func (o *generator) first(i int32, seed uint64) cursor {
	c := cursor{random: randomStream(seed, sourceStreams+uint64(i)), due: -1}
	switch {
	case o.traced != nil:
		c.extra = -1
	case o.Load == 0 || o.silent(i):
		return cursor{due: never}
	case o.BurstCycles != 0:
		// The source starts as it would be found at any later time.
		o.scratch = c.random
		if o.random.Float64() >= o.Load/o.BurstLoad {
			c.due += 1 + o.variate(o.pause)
		}
		c.extra, c.random = 1+int32(o.variate(o.burst)), o.scratch
	}
	o.skip(i, &c)
	return c
}

// variate draws from scratch; see geometric.
func (o *generator) variate(scale float64) Cycle {
	return Cycle(min(o.random.ExpFloat64()*scale, float64(MaxCycle)))
}

// skip moves a cursor to its next packet.
func (o *generator) skip(i int32, c *cursor) {
	if o.traced != nil {
		c.extra, c.due, c.pieces = c.extra+1, never, 0
		if int(c.extra) < len(o.traced[i]) {
			c.due = o.traced[i][c.extra].due
		}
		return
	}
	o.scratch = c.random
	scale := o.gap
	if o.outflows != nil {
		scale = o.outflows[o.owners[i]].gap
	}
	gap := 1 + o.variate(scale)
	due := int64(c.due) + int64(gap)
	if o.BurstCycles != 0 {
		// Only cycles within bursts count towards the gap.
		for c.extra -= int32(gap); c.extra < 0 && due < int64(MaxCycle); c.extra += 1 + int32(o.variate(o.burst)) {
			due += int64(o.variate(o.pause))
		}
	}
	c.random, c.due = o.scratch, Cycle(min(due, int64(MaxCycle)))
}

// below scales 32 random bits to a number below n.
func below(random uint32, n int32) int32 { return int32(uint64(random) * uint64(n) >> 32) }

// draw writes the packet at a source's cursor to p, which is zero, and moves the cursor on.
func (o *generator) draw(i int32, at *cursor, p *transfer) {
	r := at.random.Uint64()
	from := o.owners[i]
	p.Salt, p.From, p.Receiver = uint32(r), route.Address(from), route.NoDevice
	p.flits, p.created = int32(o.PacketFlits), at.due
	switch {
	case o.traced != nil:
		p.To, p.flits = route.Address(o.traced[i][at.extra].to), o.traced[i][at.extra].flits
	case o.choices != nil:
		p.To = route.Address(o.fixed[o.choices[i].from+below(uint32(r>>32), o.choices[i].len())])
	case o.outflows != nil:
		p.To = route.Address(o.outflows[from].pick(uint32(r >> 32)))
	default:
		own := o.sourcesOf[from]
		if o.IncludeSelf {
			own = span{}
		}
		to := below(uint32(r>>32), int32(len(o.owners))-own.len())
		to += own.len() & ((own.from - 1 - to) >> 31) // skips its own node, without a branch
		p.To = route.Address(o.owners[to])
	}
	if !o.plain && o.traced == nil {
		o.vary(at, p)
	}
	o.skip(i, at)
}

// vary draws a packet's size, and whether it goes to a hot spot.
func (o *generator) vary(at *cursor, p *transfer) {
	if len(o.limits) > 0 {
		size, _ := slices.BinarySearch(o.limits, uint32(at.random.Uint64()))
		p.flits = int32(o.Sizes[min(size, len(o.Sizes)-1)].Flits)
	}
	if len(o.hot) == 0 {
		return
	}
	r, spots := at.random.Uint64(), int32(len(o.hot))
	own, isHot := slices.BinarySearch(o.hot, Address(p.From))
	if isHot && !o.IncludeSelf {
		spots--
	} else {
		own = len(o.hot)
	}
	if spots > 0 && float64(uint32(r)) < o.HotspotShare*(1<<32) {
		spot := int(below(uint32(r>>32), spots))
		if spot >= own {
			spot++
		}
		p.To = route.Address(o.hot[spot])
	}
}
