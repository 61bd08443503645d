package route

import "slices"

// sweeps counts the hops from all switches to 64 goals that lie close together, where all links take equally long.
// It is the Bellman-Ford algorithm with a byte for each goal. In the order of their distance from the goals,
// most switches need one visit, however many distinct costs their routes have.
type sweeps struct {
	first []int32 // by switch: its links
	links []openLink

	order   []Device // the switches that reach a goal, the nearest first
	nearest []int32  // by switch: the hops to its nearest goal, or -1
	extra   []extraHops
	changed []bool
}

type openLink struct {
	to      Device
	channel int32
}

// extraHops holds by how much each goal is farther than the nearest. That of goal i is byte i/8 of word i%8.
type extraHops [8]uint64

const (
	lowBits  = 0x0101010101010101
	highBits = lowBits << 7
	tooFar   = 120 // leaves the high bit clear when a hop is added
)

var allTooFar = extraHops(slices.Repeat([]uint64{tooFar * lowBits}, 8))

// index lists the open links between switches, and reports whether they take equally long.
func (s *sweeps) index(p *View) bool {
	s.first, s.links = append(s.first[:0], 0), s.links[:0]
	for v := range p.Switches {
		for c := p.First[v]; c < p.First[v+1]; c++ {
			if to := p.Channels[c].To; p.open[c] && int(to) < p.Switches {
				s.links = append(s.links, openLink{to, c})
			}
		}
		s.first = append(s.first, int32(len(s.links)))
	}
	s.nearest, s.extra, s.changed = resize(s.nearest, p.Switches), resize(s.extra, p.Switches), resize(s.changed, p.Switches)
	return !slices.ContainsFunc(s.links, func(l openLink) bool { return p.delay(l.channel) != p.delay(s.links[0].channel) })
}

func (s *sweeps) linksOf(v Device) []openLink { return s.links[s.first[v]:s.first[v+1]] }

// run reports false if the goals are too far from one another.
func (s *sweeps) run(goals []Device) bool {
	s.begin(goals)
	// A switch that is visited before those nearer have settled must be visited again, so the part that is swept grows by steps.
	for size := len(goals); ; size *= 4 {
		part := s.order[:min(size, len(s.order))]
		for s.sweep(part) {
		}
		if len(part) == len(s.order) {
			break
		}
	}
	for _, v := range goals {
		for i := range goals {
			if uint8(s.extra[v][i%8]>>(i&^7)) == tooFar {
				return false
			}
		}
	}
	return true
}

// begin orders the switches by a breadth-first search from all goals.
func (s *sweeps) begin(goals []Device) {
	for v := range s.nearest {
		s.nearest[v] = -1
	}
	s.order = s.order[:0]
	add := func(v Device, hops int32) {
		if s.nearest[v] < 0 {
			s.nearest[v], s.extra[v], s.changed[v] = hops, allTooFar, true
			s.order = append(s.order, v)
		}
	}
	for i, v := range goals {
		add(v, 0)
		s.extra[v][i%8] &^= 0xff << (i &^ 7)
	}
	for i := 0; i < len(s.order); i++ {
		v := s.order[i]
		for _, l := range s.linksOf(v) {
			add(l.to, s.nearest[v]+1)
		}
	}
}

// sweep goes outwards and back, and reports whether it found a change to pass on.
func (s *sweeps) sweep(part []Device) (busy bool) {
	for _, v := range part {
		if s.changed[v] {
			s.passOn(v)
			busy = true
		}
	}
	for _, v := range slices.Backward(part) {
		if s.changed[v] {
			s.passOn(v)
		}
	}
	return busy
}

// hop returns what a switch's extra hops gain when they are those of a neighbour's routes through it.
func (s *sweeps) hop(neighbour, through Device) uint64 {
	return uint64(s.nearest[through]+1-s.nearest[neighbour]) * lowBits
}

func (s *sweeps) passOn(v Device) {
	s.changed[v] = false
	own := &s.extra[v]
	for _, l := range s.linksOf(v) {
		theirs, hop, gains := &s.extra[l.to], s.hop(l.to, v), uint64(0)
		// Far from the goals, one of these two is the rule.
		if *theirs == *own {
			continue
		}
		if hop == 0 && *theirs == allTooFar {
			*theirs, s.changed[l.to] = *own, true
			continue
		}
		for i := range own {
			// A byte keeps its high bit if the offer is no worse, and its other bits are then the gain.
			difference := (theirs[i] | highBits) - (own[i] + hop)
			keeps := difference & highBits
			gain := difference & (keeps - keeps>>7)
			theirs[i] -= gain
			gains |= gain
		}
		if gains != 0 {
			s.changed[l.to] = true
		}
	}
}

// fill sets, for some of the goals, the columns of the channels that lead nearer.
func (s *sweeps) fill(columns []uint64, goals uint64) {
	for _, v := range s.order {
		own := &s.extra[v]
		for _, l := range s.linksOf(v) {
			theirs, hop, nearer := &s.extra[l.to], s.hop(v, l.to), uint64(0)
			if *theirs != *own {
				for i := range own {
					nearer = nearer>>1 | ((own[i]|highBits)-(theirs[i]+hop))&highBits
				}
			} else if hop == 0 {
				nearer = goals
			}
			columns[l.channel] = nearer & goals
		}
	}
}
