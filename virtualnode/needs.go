package virtualnode

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet"
)

// Need is a number of candidates that a node must keep.
type Need struct {
	Node  switchnet.Address
	Among []Candidate
	Count int
}

// BareNeeds lists, by address, each node's need of some server.
func (m *Machine) BareNeeds() []Need {
	needs := make([]Need, len(m.nodes))
	for a := range needs {
		needs[a] = Need{switchnet.Address(a), m.eligible(&m.nodes[a]), 1}
	}
	return needs
}

// Needs lists what is enough for a machine that survives to do so after further faults: candidates that must
// stay able in one island, and parts that must not fail.
func (s Service) Needs() ([]Need, []switchnet.Part) {
	switch m := s.machine; {
	case !m.HasMinSpeed():
		return m.BareNeeds(), nil
	case m.replacement == Fair:
		return s.fairNeeds(), nil
	}
	return s.ruleNeeds()
}

// fairNeeds keeps one way to reach the level open. A borrowed or lent processor is needed itself, and
// a node's others can stand in for each other.
func (s Service) fairNeeds() (needs []Need) {
	m := s.machine
	r := m.newRoster(s.failed.Has)
	for i, state := range s.states {
		r.able[i] = uint64(min(state, 1))
	}
	r.keepsLevel(r.everyNode)
	for a, n := range r.ranges {
		lack, free := r.level*r.demand[a], []Candidate(nil)
		for i := n.own; i < n.end; i++ {
			p, c := r.processor[i], m.nodes[a].Candidates[i-n.own:][:1]
			lent := slices.ContainsFunc(r.uses[r.firstUse[p]:r.firstUse[p+1]], func(use int32) bool { return use != i && r.held[use] > 0 })
			switch {
			case r.held[i] == 0:
			case i < n.backups && !lent:
				free = append(free, c...)
			default:
				lack, needs = lack-r.held[i], append(needs, Need{switchnet.Address(a), c, 1})
			}
		}
		if lack > 0 {
			needs = append(needs, Need{switchnet.Address(a), free, wholeProcessors(lack)})
		}
	}
	return needs
}

// ruleNeeds keeps all that the paper's rule looks at as it is: the nodes that call on a backup, and those that could lend one.
// Any other node needs enough of its own processors.
func (s Service) ruleNeeds() (needs []Need, parts []switchnet.Part) {
	m, h := s.machine, s.machine.hardware
	borrows, lends := make([]bool, len(m.nodes)), make([]bool, len(m.nodes))
	for a := range m.nodes {
		n := &m.nodes[a]
		states := s.statesOf(n)
		borrows[a] = slices.Contains(states[len(n.Processors):], serving)
		for i := len(n.Processors); i < len(states) && borrows[a]; i++ {
			if states[i] != unable {
				lends[h.Devices[n.Candidates[i].Processor].Address] = true
			}
		}
	}
	for a := range switchnet.Address(len(m.nodes)) {
		n := &m.nodes[a]
		if !borrows[a] && !lends[a] {
			needs = append(needs, Need{a, n.Candidates[:len(n.Processors)], m.processorsFor(int64(len(n.Switches)))})
			continue
		}
		for i, state := range s.statesOf(n) {
			if state != unable && (borrows[a] || i < len(n.Processors)) {
				needs = append(needs, Need{a, n.Candidates[i:][:1], 1})
			}
		}
		if lends[a] && m.replacement == GiveAway {
			parts = s.appendInnerParts(parts, n)
		}
	}
	return needs, parts
}

// appendInnerParts appends the working links by which a node's processors reach its switches, and their far ends.
func (s Service) appendInnerParts(parts []switchnet.Part, n *Node) []switchnet.Part {
	h := s.machine.hardware
	for _, d := range slices.Concat(n.Processors, n.VNS) {
		for _, port := range h.Ports(d) {
			if h.Carries(port.Link, s.failed) && (slices.Contains(n.Switches, port.Peer) || slices.Contains(n.VNS, port.Peer)) {
				parts = append(parts, h.LinkPart(port.Link), switchnet.Part(port.Peer))
			}
		}
	}
	return parts
}
