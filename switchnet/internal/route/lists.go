package route

import "slices"

// channelLists holds a route for each Packet.Slot. Most fit one cache line, which is all that a hop reads.
type channelLists struct {
	short []channelList
	long  [][]int32
}

type channelList struct {
	length   int32
	channels [15]int32
}

// of returns a packet's route. It is valid until the next set.
func (l *channelLists) of(p *Packet) []int32 {
	list := &l.short[p.Slot]
	if int(list.length) > len(list.channels) {
		return l.long[p.Slot]
	}
	return list.channels[:list.length]
}

// set pins a packet to a route that begins at its device. It keeps in Packet.path the hops there.
func (l *channelLists) set(p *Packet, route []int32) {
	if missing := int(p.Slot) + 1 - len(l.short); missing > 0 {
		l.short = slices.Grow(l.short, missing)[:p.Slot+1]
	}
	list := &l.short[p.Slot]
	p.pinned, p.path, list.length = true, p.Hops, int32(len(route))
	if copy(list.channels[:], route) == len(route) {
		return
	}
	for int(p.Slot) >= len(l.long) {
		l.long = append(l.long, nil)
	}
	l.long[p.Slot] = append(l.long[p.Slot][:0], route...)
}

// ahead returns what is left of a pinned packet's route.
func (l *channelLists) ahead(p *Packet) []int32 {
	route := l.of(p)
	return route[min(int(p.Hops-p.path), len(route)):]
}
