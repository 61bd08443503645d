package virtualnode

import (
	"math/big"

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
	return !m.HasMinSpeed() || m.replacement == Fair || len(m.candidacy.uses) == len(m.candidacy.home)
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
