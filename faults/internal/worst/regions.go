package worst

import (
	"slices"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// bestBoundary returns the most harmful of the boundaries of some regions. Such a cut does little harm until it is whole,
// so greedy steps would not find it.
func (s *search) bestBoundary(effort cuts.Effort) []cuts.Cause {
	var boundaries [][]cuts.Cause
	for until := s.spent + effort; len(boundaries) < virtualnode.Lanes && s.spent <= until; {
		boundaries = append(boundaries, s.boundary(s.spent+effort/4))
	}
	return s.mostHarmful(boundaries)
}

// region is connected devices that pass traffic on.
type region struct {
	*search
	inside   map[switchnet.Device]bool
	links    map[switchnet.Device]int // into the region, for each device of the frontier
	frontier []switchnet.Device       // its neighbours, oldest first
	byLinks  bool                     // whether to cut links, where a device could fail too
}

// boundary grows a region from a random switch, up to half of all switches. Of the boundaries that fit in the count,
// it returns the one that leaves the fewest switches on its larger side.
func (s *search) boundary(until cuts.Effort) (best []cuts.Cause) {
	h := s.Machine.Hardware()
	g := region{search: s, inside: map[switchnet.Device]bool{}, links: map[switchnet.Device]int{}, byLinks: s.random.IntN(4) == 0}
	g.frontier = []switchnet.Device{switchnet.Device(s.random.IntN(h.Switches))}
	breadthFirst, least := s.random.IntN(4) == 0, h.Switches
	for switches := 0; len(g.frontier) > 0 && len(g.frontier) <= 3*s.count+16 && 2*switches < h.Switches && s.spent <= until; {
		next := 0
		if !breadthFirst {
			next = g.cheapest()
		}
		switches += oneIf(int(g.frontier[next]) < h.Switches)
		g.absorb(next)
		cut, fits := g.cut()
		outside := h.Switches - switches
		for _, c := range cut {
			outside -= oneIf(int(c) < h.Switches)
		}
		if larger := max(switches, outside); fits && larger < least {
			best, least = cut, larger
		}
	}
	return best
}

// leadsOn reports whether a port leads to a device that passes traffic on.
func (g *region) leadsOn(port switchnet.Port) bool {
	h, failed := g.Machine.Hardware(), g.lines.Blocked
	g.spent++
	return (int(port.Peer) < h.Switches || g.Tunnels && h.Devices[port.Peer].Relay) && failed[port.Peer] == 0 && failed[h.LinkPart(port.Link)] == 0
}

func (g *region) cutsDevice(d switchnet.Device) bool { return !g.byLinks && g.free(cuts.Cause(d)) }

// cheapest returns the place in the frontier of the first device that would add least to the boundary.
func (g *region) cheapest() (best int) {
	least := 0
	for i, d := range g.frontier {
		growth := -g.links[d]
		if g.cutsDevice(d) {
			growth = -1
		}
		for _, port := range g.Machine.Hardware().Ports(d) {
			growth += oneIf(g.leadsOn(port) && !g.inside[port.Peer] && (g.links[port.Peer] == 0 || !g.cutsDevice(port.Peer)))
		}
		if i == 0 || growth < least {
			best, least = i, growth
		}
	}
	return best
}

func (g *region) absorb(place int) {
	d := g.frontier[place]
	g.frontier, g.inside[d] = slices.Delete(g.frontier, place, place+1), true
	for _, port := range g.Machine.Hardware().Ports(d) {
		if g.leadsOn(port) && !g.inside[port.Peer] {
			if g.links[port.Peer] == 0 {
				g.frontier = append(g.frontier, port.Peer)
			}
			g.links[port.Peer]++
		}
	}
}

// cut returns the causes that cut the region off as far as they can, and whether they fit in the count.
func (g *region) cut() (causes []cuts.Cause, fits bool) {
	h := g.Machine.Hardware()
	for _, d := range g.frontier {
		g.spent++
		if g.cutsDevice(d) {
			causes = append(causes, cuts.Cause(d))
		} else {
			for _, port := range h.Ports(d) {
				if c := cuts.Cause(h.LinkPart(port.Link)); g.leadsOn(port) && g.inside[port.Peer] && g.free(c) {
					causes = append(causes, c)
				}
			}
		}
		if len(causes) > g.count {
			return nil, false
		}
	}
	return causes, true
}
