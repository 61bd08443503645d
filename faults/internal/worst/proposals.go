package worst

import (
	"slices"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// groupClass stands for groups among the classes of parts.
const groupClass = virtualnode.Class(virtualnode.Classes)

func (s *search) classOf(c cuts.Cause) virtualnode.Class {
	if int(c) >= s.Machine.Hardware().Parts() {
		return groupClass
	}
	return s.Machine.Class(switchnet.Part(c))
}

// extend adds cuts of nodes and single causes, mostly near the set, until it has at least some size.
func (s *search) extend(size int) {
	for len(s.set) < size {
		before := len(s.set)
		part, device := s.nearby()
		if nodes := s.nodesAt[device]; len(nodes) > 0 && s.random.IntN(4) > 0 && !s.exhausted() {
			hub := pick(s.random, []switchnet.Device{s.hub, switchnet.NoDevice})
			s.cutOff(pick(s.random, nodes), s.count, aim{hub, pick(s.random, s.classes), s.random.IntN(3) == 0})
		}
		if len(s.set) > before {
			continue
		}
		if near := s.causesOf(nil, part); len(near) > 0 {
			s.add(pick(s.random, near))
			continue
		}
		c := pick(s.random, s.possible)
		for s.taken[c] {
			c = pick(s.random, s.possible)
			s.spent++
		}
		s.add(c)
	}
}

// nearby returns a part, and the device that it is or leads to. They end a short random walk, which mostly begins in the set.
func (s *search) nearby() (switchnet.Part, switchnet.Device) {
	h, from := s.Machine.Hardware(), s.set
	if len(from) == 0 || s.random.IntN(4) == 0 {
		from = s.possible
	}
	part := pick(s.random, s.Parts(pick(s.random, from)))
	device := switchnet.Device(part)
	if link, ok := h.PartLink(part); ok {
		device = pick(s.random, []switchnet.Device{h.Links[link].A, h.Links[link].B})
	}
	for steps := s.random.IntN(4); steps > 0 && len(h.Ports(device)) > 0; steps-- {
		port := pick(s.random, h.Ports(device))
		part, device = pick(s.random, []switchnet.Part{switchnet.Part(port.Peer), h.LinkPart(port.Link)}), port.Peer
	}
	s.spent += 8
	return part, device
}

// causesOf appends the free causes that take down a part.
func (s *search) causesOf(causes []cuts.Cause, p switchnet.Part) []cuts.Cause {
	if s.free(cuts.Cause(p)) {
		causes = append(causes, cuts.Cause(p))
	}
	for _, c := range s.groupsOf[p] {
		if s.free(c) {
			causes = append(causes, c)
		}
	}
	return causes
}

// aim says how to cut off a node.
type aim struct {
	hub   switchnet.Device  // from which, as for PathFinder.Find
	class virtualnode.Class // of the causes to favour
	mixed bool              // whether to favour it only half of the time
}

// cutOff breaks one service path of a node after another, near the node, until the set has some size. It reports whether that was enough.
func (s *search) cutOff(a switchnet.Address, size int, how aim) bool {
	const near = 5 // causes along a path
	from, hub := len(s.set), how.hub
	var along []cuts.Cause
	for s.findPath(a, hub) {
		along = along[:0]
		for _, p := range slices.Backward(s.path) {
			along = s.causesOf(along, p)
		}
		if len(along) == 0 || len(s.set) == size || s.exhausted() {
			return false
		}
		i := slices.IndexFunc(along, func(c cuts.Cause) bool { return s.classOf(c) == how.class })
		if i < 0 || how.mixed && s.random.IntN(2) == 0 {
			i = s.random.IntN(min(len(along), near))
		}
		s.add(along[i])
	}
	// A later cause may also break the path of an earlier one.
	for i := len(s.set) - 2; i >= from && !s.exhausted(); i-- {
		s.mark(s.set[i], -1)
		if s.findPath(a, hub) {
			s.mark(s.set[i], 1)
		} else {
			s.set = slices.Delete(s.set, i, i+1)
		}
	}
	return true
}

func (s *search) findPath(a switchnet.Address, hub switchnet.Device) bool {
	if hub != switchnet.NoDevice && s.lines.Blocked[hub] > 0 {
		hub = switchnet.NoDevice
	}
	s.path = s.lines.Find(s.path[:0], a, hub)
	s.spent += cuts.Effort(2*s.lines.Steps) + cuts.Effort(s.ports[a]/2+len(s.path)+1)
	s.lines.Steps = 0
	return len(s.path) > 0
}
