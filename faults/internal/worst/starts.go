package worst

import (
	"slices"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/switchnet"
)

// plainAttack returns the most harmful of some sets that follow no paths, and so are cheap at any count.
// Each has one class of causes: those of the smallest nodes, or evenly spaced ones.
func (s *search) plainAttack() []cuts.Cause {
	h, size := s.Machine.Hardware(), make([]int, len(s.Chances))
	for _, c := range s.possible {
		part := s.Parts(c)[0]
		ends := []switchnet.Device{switchnet.Device(part)}
		if link, ok := h.PartLink(part); ok {
			ends = []switchnet.Device{h.Links[link].A, h.Links[link].B}
		}
		for _, d := range ends {
			for _, a := range s.nodesAt[d] {
				if own := s.ports[a]*len(s.ports) + int(a); size[c] == 0 || own < size[c] {
					size[c] = own
				}
			}
		}
	}
	s.spent += cuts.Effort(4 * len(s.possible))
	var attacks [][]cuts.Cause
	for _, class := range s.classes {
		causes := lists.Filter(s.possible, func(c cuts.Cause) bool { return s.classOf(c) == class })
		spaced := make([]cuts.Cause, min(s.count, len(causes)))
		for i := range spaced {
			spaced[i] = causes[i*len(causes)/len(spaced)]
		}
		slices.SortStableFunc(causes, func(a, b cuts.Cause) int { return size[a] - size[b] })
		attacks = append(attacks, causes[:len(spaced)], spaced)
	}
	return s.mostHarmful(attacks)
}

// weakestNodes cuts off the nodes that take the fewest causes, with the class that does most harm that way.
func (s *search) weakestNodes(effort cuts.Effort) []cuts.Cause {
	const passes = 16 // on a large machine, each reaches only the smaller nodes
	nodes := make([]switchnet.Address, len(s.ports))
	for a := range nodes {
		nodes[a] = switchnet.Address(a)
	}
	slices.SortStableFunc(nodes, func(a, b switchnet.Address) int { return s.ports[a] - s.ports[b] })
	effort /= cuts.Effort(len(s.classes))
	var attacks [][]cuts.Cause
	for _, class := range s.classes {
		until := s.spent + effort
		for most := 1; len(s.set)+most <= s.count && s.spent < until; {
			before, end := len(s.set), s.spent+effort/passes
			for i := 0; i < len(nodes) && s.spent <= end; i++ {
				if size := len(s.set); !s.cutOff(nodes[i], min(size+most, s.count), aim{hub: switchnet.NoDevice, class: class}) {
					s.truncate(size)
				}
			}
			most += oneIf(len(s.set) == before)
		}
		attacks = append(attacks, slices.Clone(s.set))
		s.truncate(0)
	}
	return s.mostHarmful(attacks)
}
