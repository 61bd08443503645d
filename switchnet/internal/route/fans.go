package route

import (
	"math"
	"slices"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// fan holds the channels from a relay or a processor to switches, so that the nearest to a goal are found at once.
type fan struct {
	members []fanMember
	groups  []rule.Group // of 64 members each; nil if they are few, differ in delay, or have no codes
	others  bool         // the device also has channels to what is no switch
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

	// The last answer of nearest, which the other relays of a node mostly ask for too.
	asked  groupQuestion
	answer uint64
	length int
}

type groupQuestion struct {
	group *uint64
	among uint64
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

// hops returns the distance from the nearest switch of some relays to a goal.
func (s *fans) hops(relays []Device, goal Device) int {
	least := math.MaxInt16
	for _, relay := range relays {
		f := s.of(relay)
		for i, g := range f.groups {
			_, hops := s.nearest(g, f.all(i), goal)
			least = min(least, hops)
		}
		for i := 0; f.groups == nil && i < len(f.members); i++ {
			least = min(least, s.codes.Within(int(f.members[i].to), int(goal), least))
		}
	}
	return least
}

// all returns the members of one of a fan's groups.
func (f *fan) all(group int) uint64 { return math.MaxUint64 >> max(0, 64*(group+1)-len(f.members)) }

// nearest is rule.Geodesics.Nearest.
func (s *fans) nearest(g rule.Group, among uint64, goal Device) (members uint64, hops int) {
	if q := (groupQuestion{&g[0], among, goal}); q != s.asked {
		s.asked = q
		s.answer, s.length = s.codes.Nearest(g, among, int(goal))
	}
	return s.answer, s.length
}
