package route

import (
	"math"
	"math/bits"
	"slices"
)

// Limits of a spread. Finding one takes a search of the whole graph.
const (
	maxSpreadSwitches = 64      // of a node, one bit of a word each
	MaxSpreadGraph    = 1 << 15 // switches in all
	KeptSpreads       = 8       // for each node
)

// spread says how a sender that reaches several switches of its node loads them evenly. By delay alone, the best
// placed would get far more than their share, so the packets for some destinations are assigned to another.
// It follows from those switches and the healthy wiring alone, and assumes that all destinations are equally likely.
type spread struct {
	switches []Device // ascending
	assigned []uint8  // by the switch of a target: 1 + the index of the switch to begin at, or 0 for any best route; may be nil
}

// spreader finds spreads, and keeps them from one view to the next.
type spreader struct {
	graph *Graph
	known [][]*spread // by address
	first []int32     // by switch: its links
	links []switchLink
	// By address, the switches of other nodes that its relays are linked to. Packets may arrive by those too.
	gained [][]Device

	reach  []distance // by switch
	goals  []goal
	levels levels[Device]
}

type switchLink struct {
	to    Device
	delay int32
}

// distance says how far a switch is from those of a sender.
type distance struct {
	delay           cost
	nearest, nearby uint64 // those with that delay, and some that are one hop further
}

// goal is the switch of a target.
type goal struct {
	Device
	distance
}

func newSpreader(g *Graph) *spreader {
	s := &spreader{
		graph: g, known: make([][]*spread, g.Addresses), first: make([]int32, g.Switches+1),
		gained: make([][]Device, g.Addresses), reach: make([]distance, g.Switches),
	}
	for v := range Device(g.Switches) {
		for _, ch := range g.From(v) {
			if a := g.Devices[ch.To].Address; int(ch.To) < g.Switches {
				s.links = append(s.links, switchLink{ch.To, int32(ch.Delay)})
			} else if ch.ToRelay && !g.isSwitchOf(v, a) && len(s.gained[a]) < maxSpreadSwitches && !slices.Contains(s.gained[a], v) {
				s.gained[a] = append(s.gained[a], v)
			}
		}
		s.first[v+1] = int32(len(s.links))
	}
	return s
}

// over returns the spread of some switches of a node.
func (s *spreader) over(a Address, switches []Device) *spread {
	for _, known := range s.known[a] {
		if slices.Equal(known.switches, switches) {
			return known
		}
	}
	s.search(switches)
	found := &spread{slices.Clone(switches), s.assign(len(switches))}
	// The first one stays, since it is mostly that of the healthy node.
	if len(s.known[a]) == KeptSpreads {
		s.known[a] = slices.Delete(s.known[a], 1, 2)
	}
	s.known[a] = append(s.known[a], found)
	return found
}

// search lists the goals by their delay from some switches.
func (s *spreader) search(switches []Device) {
	for v := range s.reach {
		s.reach[v] = distance{delay: unreachable}
	}
	for i, v := range switches {
		s.reach[v] = distance{nearest: 1 << i}
		s.levels.add(0, v)
	}
	s.goals = s.goals[:0]
	for len(s.levels.list) > 0 {
		at, reached := s.levels.take()
		for _, v := range reached {
			if s.reach[v].delay != at {
				continue
			}
			s.expand(v)
			if at > 0 && s.graph.Devices[v].Address >= 0 {
				s.goals = append(s.goals, goal{v, s.reach[v]})
			}
		}
	}
	for i := range s.goals {
		g := &s.goals[i]
		for _, v := range s.gained[s.graph.Devices[g.Device].Address] {
			if d := s.reach[v]; d.delay < g.delay {
				g.distance = d
			} else if d.delay == g.delay {
				g.nearest, g.nearby = g.nearest|d.nearest, g.nearby|d.nearby
			}
		}
	}
}

func (s *spreader) expand(v Device) {
	here := s.reach[v]
	for _, l := range s.links[s.first[v]:s.first[v+1]] {
		switch there, delay := &s.reach[l.to], here.delay+cost(l.delay); {
		case delay < there.delay:
			there.delay, there.nearest = delay, here.nearest
			s.levels.add(delay, l.to)
		case delay == there.delay:
			there.nearest |= here.nearest
		case there.delay == here.delay:
			here.nearby |= there.nearest
		case there.delay < here.delay:
			here.nearby |= there.nearby
		}
	}
	s.reach[v].nearby = here.nearby
}

// assign moves goals away from the switches that have more than their share: first to one that is as near,
// then to one that is a hop further, and then to any. The furthest goals go first, as they have the most choices.
func (s *spreader) assign(switches int) []uint8 {
	const tolerance = 50 // a switch may have one part in so many above its share
	var loads switchLoads
	for _, g := range s.goals {
		loads.add(g.nearest, whole)
	}
	all, share := uint64(math.MaxUint64)>>(64-switches), whole*int64(len(s.goals))/int64(switches)
	assigned := make([]uint8, len(s.reach))
	for round, limit := range [...]int64{share, share + share/tolerance, share + share/tolerance} {
		busy := loads.above(limit, all)
		for _, g := range slices.Backward(s.goals) {
			choices := [...]uint64{g.nearest, g.nearest | g.nearby, all}[round]
			if g.nearest&busy == 0 || choices&(choices-1) == 0 || assigned[g.Device] != 0 {
				continue
			}
			if to := loads.least(choices); loads.evenerWith(g.nearest, to) {
				loads.add(g.nearest, -whole)
				loads[to] += whole
				assigned[g.Device] = uint8(to + 1)
				changed := g.nearest | 1<<to
				busy = busy&^changed | loads.above(limit, changed)
			}
		}
	}
	return assigned
}

// whole is the load of one goal. Loads are integers, so that all platforms round them alike.
const whole = 720720

// switchLoads holds the load of each of a sender's switches. Its methods take sets of them.
type switchLoads [maxSpreadSwitches]int64

// add divides a load evenly.
func (l *switchLoads) add(set uint64, load int32) {
	each := int64(load / int32(bits.OnesCount64(set)))
	for ; set != 0; set &= set - 1 {
		l[bits.TrailingZeros64(set)] += each
	}
}

func (l *switchLoads) above(limit int64, set uint64) (found uint64) {
	for ; set != 0; set &= set - 1 {
		if l[bits.TrailingZeros64(set)] > limit {
			found |= set & -set
		}
	}
	return found
}

func (l *switchLoads) least(set uint64) int {
	least := bits.TrailingZeros64(set)
	for ; set != 0; set &= set - 1 {
		if i := bits.TrailingZeros64(set); l[i] < l[least] {
			least = i
		}
	}
	return least
}

// evenerWith reports whether the sum of the squared loads falls if one switch takes a goal that a set has shared.
func (l *switchLoads) evenerWith(set uint64, to int) bool {
	count := int64(bits.OnesCount64(set))
	change := count*(2*l[to]+whole) + whole - 2*whole*int64(set>>to&1)
	for ; set != 0; set &= set - 1 {
		change -= 2 * l[bits.TrailingZeros64(set)]
	}
	return change < 0
}
