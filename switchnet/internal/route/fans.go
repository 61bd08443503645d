package route

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// fan holds the channels from a relay or a processor to switches, so that the nearest to a goal are found at once.
type fan struct {
	members []fanMember
	groups  []rule.Group // of 64 members each; nil if they are few, differ in delay, or have no codes
	others  bool         // the device also has channels to what is no switch
	tied    bool         // some of those are of another node
}

type fanMember struct {
	channel int32
	to      Device
	delay   int32
}

// fewMembers are quicker to weigh one by one.
const fewMembers = 3

// fans makes each fan when it is first needed.
type fans struct {
	graph    *Graph
	codes    *rule.Geodesics // may be nil
	byDevice []*fan          // from the first device that is no switch
	byNode   []*fan          // the last made, whose groups the next can mostly share

	// The last answer of distances.
	paths rule.Paths
	group *uint64
	goal  Device
}

func (s *fans) of(d Device) *fan {
	g := s.graph
	if s.byDevice == nil {
		s.byDevice, s.byNode = make([]*fan, len(g.Devices)-g.Switches), make([]*fan, g.Addresses)
	}
	f := &s.byDevice[int(d)-g.Switches]
	if *f == nil {
		*f = s.build(d)
	}
	return *f
}

func (s *fans) build(d Device) *fan {
	g, f := s.graph, &fan{}
	var switches []int
	for i, ch := range g.From(d) {
		if int(ch.To) < g.Switches {
			f.members, switches = append(f.members, fanMember{g.First[d] + int32(i), ch.To, int32(ch.Delay)}), append(switches, int(ch.To))
		} else if g.Devices[ch.To].Address != g.Devices[d].Address {
			f.tied = true
		}
	}
	f.members, f.others = slices.Clone(f.members), len(f.members) < len(g.From(d))
	if s.codes == nil || len(f.members) <= fewMembers || slices.ContainsFunc(f.members, func(m fanMember) bool { return m.delay != f.members[0].delay }) {
		return f
	}
	last := &s.byNode[g.Devices[d].Address]
	if *last != nil && slices.EqualFunc(f.members, (*last).members, func(a, b fanMember) bool { return a.to == b.to }) {
		f.groups = (*last).groups
		return f
	}
	for some := range slices.Chunk(switches, 64) {
		f.groups = append(f.groups, s.codes.NewGroup(some))
	}
	*last = f
	return f
}

// hops returns the distance from the nearest switch of some relays to a goal. It is 0 if a relay is tied to another node.
func (s *fans) hops(relays []Device, goal Device) int {
	least := len(s.paths)
	for _, relay := range relays {
		f := s.of(relay)
		if f.tied {
			return 0
		}
		for _, g := range f.groups {
			least = min(least, slices.IndexFunc(s.distances(g, goal)[:], func(members uint64) bool { return members != 0 }))
		}
		for i := 0; f.groups == nil && i < len(f.members); i++ {
			least = min(least, s.codes.Within(int(f.members[i].to), int(goal), least))
		}
	}
	return least
}

// distances is rule.Geodesics.FromGroup. The result is valid until the next call.
func (s *fans) distances(g rule.Group, goal Device) *rule.Paths {
	if s.group != &g[0] || s.goal != goal {
		s.group, s.goal = &g[0], goal
		s.codes.FromGroup(&s.paths, g, int(goal))
	}
	return &s.paths
}
