package phasesync

import (
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// phaseCounter follows each node's phase without wrapping, since with two or three phases any two
// values look consecutive.
type phaseCounter struct {
	modulus int
	phase   []uint16
	count   []int64 // phases entered since start; absent for a lost node
	low     int64   // the least count
	atLow   int     // nodes that have it
}

const absent = 1 << 62

func newPhaseCounter(nodes, modulus int) phaseCounter {
	return phaseCounter{modulus: modulus, phase: make([]uint16, nodes), count: make([]int64, nodes)}
}

// start begins with every served node in one phase.
func (c *phaseCounter) start(w protocol.World, phase uint16) {
	for n := range c.count {
		c.phase[n], c.count[n] = phase, 0
		if w.Presence(protocol.Node(n)) == protocol.Lost {
			c.count[n] = absent
		}
	}
	c.findLow()
}

// enter records a node's phase and reports whether Definition 1 allows it: a node may only go one
// phase on, and only when no node is behind it.
func (c *phaseCounter) enter(n protocol.Node, phase uint16) bool {
	if phase == c.phase[n] {
		return true
	}
	step := (int(phase) - int(c.phase[n]) + c.modulus) % c.modulus
	wasLow := c.count[n] == c.low
	c.phase[n] = phase
	c.count[n] += int64(step)
	if wasLow {
		if c.atLow--; c.atLow == 0 {
			c.findLow()
		}
	}
	return wasLow && step == 1
}

func (c *phaseCounter) findLow() {
	c.low, c.atLow = slices.Min(c.count), 0
	for _, count := range c.count {
		c.atLow += int(bit(count == c.low))
	}
}
