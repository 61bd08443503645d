package switchnet

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet/internal/traffic"
	"github.com/tritnet/tritnet/topology"
)

// maxFixed limits the destinations of all sources. A graph with one terminal at each switch stays within it.
const maxFixed = 2 * topology.MaxLinks

// fix lists the destinations that each source has under a pattern with fixed ones. Patterns map the indexes of Hardware.Terminals.
func (o *generator) fix(seed uint64) error {
	count := len(o.terminals)
	var image func(v int) []int32
	one := func(v int) []int32 { return []int32{int32(v)} }
	switch o.Pattern {
	case Complement:
		image = func(v int) []int32 { return one(count - 1 - v) }
	case Transpose:
		m := int(math.Round(math.Sqrt(float64(count))))
		if m*m != count {
			return topology.Refuse("traffic.pattern", "transpose swaps the two halves of an index, so it needs a square number of terminals, "+
				"and there are %d; use an even rank, a square grid or another pattern", count)
		}
		image = func(v int) []int32 { return one(v%m*m + v/m) }
	case Permutation:
		partners := o.permutation(seed)
		image = func(v int) []int32 { return one(partners[v]) }
	case Neighbour:
		vicinity := o.hardware.Graph.Vicinity()
		if err := o.checkNeighbours(vicinity); err != nil {
			return err
		}
		image = func(v int) []int32 { return o.neighbours(vicinity, v) }
	case Tornado:
		partner, err := o.hardware.tornado()
		if err != nil {
			return err
		}
		image = func(v int) []int32 { return one(partner(v)) }
	case Shuffle, BitReverse:
		partner, err := o.hardware.moveDigits(o.Pattern)
		if err != nil {
			return err
		}
		image = func(v int) []int32 { return one(partner(v)) }
	case Worst:
		if count > MaxWorstTerminals {
			return topology.Refuse("traffic.pattern", "worst follows the routes of all pairs, so it takes at most %d terminals, and there are %d; "+
				"use a smaller machine or another pattern", MaxWorstTerminals, count)
		}
		if o.Worst == nil {
			return nil
		}
		partners := make([]int32, count)
		for i, a := range o.Worst.partners {
			partners[o.terminals[i]] = o.terminals[o.sourcesOf[a].from]
		}
		image = func(v int) []int32 { return partners[v : v+1] }
	default:
		return nil
	}
	o.choices = make([]span, count)
	for i, v := range o.terminals {
		o.choices[i].from = int32(len(o.fixed))
		for _, w := range image(int(v)) {
			if to := o.hardware.Terminals[w].Address; o.IncludeSelf || to != o.owners[i] {
				o.fixed = append(o.fixed, to)
			}
		}
		o.choices[i].to = int32(len(o.fixed))
	}
	return nil
}

func (o *generator) checkNeighbours(vicinity *topology.Vicinity) error {
	g, destinations := o.hardware.Graph, 0
	for v := range g.Order() {
		if here := len(g.Terminals(v)); here > 0 {
			destinations += here * len(vicinity.Neighbours(v))
		}
		if destinations > maxFixed {
			return topology.Refuse("traffic.pattern", "neighbour would list more than %d destinations, since each terminal has so many neighbours; "+
				"use uniform or a smaller machine", maxFixed)
		}
	}
	return nil
}

// neighbours lists the terminals that have the same place as one, at the switches beside its own.
func (o *generator) neighbours(vicinity *topology.Vicinity, terminal int) (terminals []int32) {
	h := o.hardware
	v := h.Terminals[terminal].Switch
	var switches []int32
	if size, _ := h.Graph.Spec().Grid(); size != nil && h.Graph.Spec().Kind != topology.Hypercube {
		switches = []int32{int32(traffic.Shift(int(v), size, func(int) int { return 1 }))}
	} else {
		switches = vicinity.Neighbours(int(v))
	}
	for _, w := range switches {
		terminals = append(terminals, h.samePlace(terminal, int(w)))
	}
	return terminals
}

// samePlace returns the terminal at a switch that has the place which another has at its own.
func (h *Hardware) samePlace(terminal, at int) int32 {
	place := int32(terminal) - h.firstTerminal[h.Terminals[terminal].Switch]
	return h.firstTerminal[at] + place%int32(len(h.TerminalsAt(Device(at))))
}

// bySwitch extends a map of switches to their terminals.
func (h *Hardware) bySwitch(image func(v int) int) func(terminal int) int {
	return func(t int) int { return int(h.samePlace(t, image(int(h.Terminals[t].Switch)))) }
}

// tornado maps terminals by the coordinates of their switches, or by the digits of their codes.
func (h *Hardware) tornado() (func(terminal int) int, error) {
	spec := h.Graph.Spec()
	size, _ := spec.Grid()
	if radix := spec.ShiftRadix(); radix > 0 {
		size = slices.Repeat([]int{radix}, spec.Rank)
	} else if spec.Kind == topology.HyperX && spec.Family == nil {
		size = spec.Size
	}
	if !slices.ContainsFunc(size, func(side int) bool { return traffic.TornadoStep(side) > 0 }) {
		return nil, topology.Refuse("traffic.pattern", "tornado goes just under half way round each dimension, so it needs a grid, ring or hyperx with a side of 3 or more, "+
			"or codes with 3 or more values of a digit; use worst, which fits any topology")
	}
	return h.bySwitch(func(v int) int { return traffic.Shift(v, size, traffic.TornadoStep) }), nil
}

// moveDigits maps terminals by the bits of their indexes. If their count is no power of two,
// it takes the digits of their switches' codes, or else those in the smallest base that fits.
func (h *Hardware) moveDigits(p Pattern) (func(terminal int) int, error) {
	move := traffic.Shuffle
	if p == BitReverse {
		move = traffic.Reverse
	}
	count, spec := len(h.Terminals), h.Graph.Spec()
	base := traffic.Base(count)
	if radix := spec.ShiftRadix(); base != 2 && radix > 0 && spec.Rank > 1 {
		return h.bySwitch(func(v int) int { return move(v, radix, h.Switches) }), nil
	}
	if base == 0 {
		return nil, topology.Refuse("traffic.pattern", "%s moves the digits of an index, so the number of terminals must be a power such as 64 or 81, "+
			"and it is %d; use another size or pattern", p, count)
	}
	return func(t int) int { return move(t, base, count) }, nil
}

// permutation pairs terminals at random. Without IncludeSelf, it then swaps partners away from
// their own nodes, which succeeds unless one node has most of the terminals.
func (o *generator) permutation(seed uint64) []int {
	source := randomStream(seed, permutationStream)
	r, terminals := rand.New(&source), o.hardware.Terminals
	partners := r.Perm(len(terminals))
	same := func(v, w int) bool { return terminals[v].Address == terminals[w].Address }
	for v := range partners {
		for try := 0; try < 64 && !o.IncludeSelf && same(v, partners[v]); try++ {
			if u := r.IntN(len(partners)); !same(v, partners[u]) && !same(u, partners[v]) {
				partners[v], partners[u] = partners[u], partners[v]
			}
		}
	}
	return partners
}

// number returns that of a source's node.
func (o *generator) number(source int) topology.Node {
	h, t := o.hardware, o.terminals[source]
	v := h.Terminals[t].Switch
	return h.Graph.Terminals(int(v))[t-h.firstTerminal[v]]
}

// address returns the address of a node number, or an error for a key.
func (o *generator) address(node topology.Node, key string) (Address, error) {
	i, err := topology.FindNode(node, len(o.terminals), o.number)
	if err != nil {
		return 0, topology.Refuse(key, "%v", err)
	}
	return o.owners[i], nil
}

func (o *generator) findHotspots() error {
	for i, node := range o.Hotspots {
		key := "traffic.hotspots." + strconv.Itoa(i)
		a, err := o.address(node, key)
		if err != nil {
			return err
		}
		o.hot = append(o.hot, a)
	}
	if len(o.hot) == 0 {
		a, _ := o.address(0, "") // the first node if there is no node 0
		o.hot = append(o.hot, a)
	}
	if slices.Sort(o.hot); len(slices.Compact(o.hot)) < len(o.Hotspots) {
		return topology.Refuse("traffic.hotspots", "a node is listed twice; list each once")
	}
	return nil
}

// splitTrace hands each node's rows of a trace to its sources in turn, in the order of their cycles.
func (o *generator) splitTrace(c Config) error {
	const key = "traffic.trace"
	o.traced, o.cutting = make([][]traced, len(o.owners)), c.Cutting()
	turns := make([]int32, o.hardware.Addresses)
	trace := o.Trace
	if byCycle := func(a, b TracePacket) int { return cmp.Compare(a.Cycle, b.Cycle) }; !slices.IsSortedFunc(trace, byCycle) {
		trace = slices.Clone(trace)
		slices.SortStableFunc(trace, byCycle)
	}
	total := 0
	for _, p := range trace {
		from, err1 := o.address(p.From, key)
		to, err2 := o.address(p.To, key)
		flits := cmp.Or(p.Flits, o.PacketFlits)
		packets, each := o.cutting.Cut(flits)
		err := cmp.Or(err1, err2, setting.CheckRange(key, p.Cycle, 0, MaxCycle), setting.CheckRange(key, flits, 1, MaxMessageFlits), c.CheckFlits(key, each))
		if err != nil {
			return topology.Refuse(key, "the packet from %d to %d in cycle %d: %s", p.From, p.To, p.Cycle, problem(err))
		}
		own := o.sourcesOf[from]
		i := own.from + turns[from]%own.len()
		turns[from]++
		row := traced{due: p.Cycle, to: to, flits: int32(flits)}
		if packets > 1 {
			o.longMessages++
			row.long = uint32(o.longMessages)
		}
		o.traced[i] = append(o.traced[i], row)
		total, o.packets, o.largest = total+flits, o.packets+packets, max(o.largest, each)
	}
	if total > 0 {
		o.usual = float64(total) / float64(o.packets)
	}
	return nil
}

func problem(err error) string {
	if s, ok := errors.AsType[*setting.Error](err); ok {
		return s.Problem
	}
	return err.Error()
}
