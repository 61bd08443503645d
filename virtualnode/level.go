package virtualnode

import (
	"math/big"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
)

// speedUnits is one P when a level of service is tested. Six decimal places are whole in it, and so are thirds, sevenths and the like.
const speedUnits = 55_440 * 1_000_000

// WithMinSpeed returns the same machine with a level of service from 0 to 1. It survives only if every node gets that share
// of its demand, which is one P for each of its switches. At 0, any server will do.
func (m *Machine) WithMinSpeed(share float64) *Machine {
	const rounding = 1e-3 // of a unit: more than a float64 loses
	with := *m
	with.minSpeed = int64(float64(share*speedUnits) + rounding)
	return &with
}

// HasMinSpeed reports whether survival asks for more than a server for every node.
func (m *Machine) HasMinSpeed() bool { return m.minSpeed > 0 }

// Monotone reports whether a further fault can never turn failure into survival. With a least speed it can under the paper's
// rule, which calls on a backup only for a node that has lost all its own processors.
func (m *Machine) Monotone() bool {
	return !m.HasMinSpeed() || m.replacement == Fair || len(m.candidacy().uses) == len(m.candidacy().home)
}

// processorsFor returns the fewest whole processors that serve a demand at the machine's level.
func (m *Machine) processorsFor(demand int64) int { return max(1, wholeProcessors(m.minSpeed*demand)) }

func wholeProcessors(time int64) int { return int((time + speedUnits - 1) / speedUnits) }

// Slowest returns the least share of its demand that any node gets.
func (s Service) Slowest() *big.Rat {
	var least *big.Rat
	for a := range s.machine.nodes {
		share := s.NodePerformance(switchnet.Address(a))
		share.Quo(share, big.NewRat(int64(len(s.machine.nodes[a].Switches)), 1))
		if least == nil || share.Cmp(least) < 0 {
			least = share
		}
	}
	return least
}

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

// Needs lists conditions that hold in a service that survives. A Monotone machine survives further faults as long as they
// all hold in one island.
func (s Service) Needs() (needs []Need) {
	m := s.machine
	if !m.HasMinSpeed() {
		return m.BareNeeds()
	}
	r := m.newRoster(s.failed.Has)
	for i, state := range s.states {
		r.able[i] = uint64(min(state, 1))
	}
	r.keepsLevel(r.everyNode())
	for a, n := range r.ranges {
		// A borrowed or lent processor is needed itself. The node's others can stand in for each other.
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
