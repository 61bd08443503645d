// Package distance measures the best routes of a damaged machine, between the switches that have terminals.
package distance

import (
	"context"
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
)

// MaxSwitches is the size of the largest machine to measure. The time grows with its square.
const MaxSwitches = 20_000

// Paths sums up the best routes between ordered pairs of different switches. Each link is one hop, and of equally good routes that with the fewest counts.
type Paths struct {
	Pairs, Joined int64 // in the healthy machine, and those that still have a path
	Diameter      int
	// Hops and HealthyHops are sums over the joined pairs, with the faults and without.
	Hops, HealthyHops int64
	// Closeness sums 1/hops of the paths with the fewest hops, tunnels included. Unlike a best route, no fault can shorten those.
	Closeness float64
}

// Meter measures one machine. It never changes, so goroutines may share it.
type Meter struct {
	hardware *switchnet.Hardware
	ends     []switchnet.Device
	whole    graph
	healthy  Paths
}

// NewMeter measures the healthy machine, with the routes that a network chooses for packets of so many flits.
func NewMeter(ctx context.Context, h *switchnet.Hardware, network switchnet.Config, flits float64) *Meter {
	m := &Meter{hardware: h, whole: newGraph(h, network, flits)}
	for d := range switchnet.Device(h.Switches) {
		if m.whole.isEnd[d] {
			m.ends = append(m.ends, d)
		}
	}
	m.healthy = m.paths(ctx, m.whole)
	return m
}

// Measure returns the paths that some failed parts leave. They mean nothing once the context is done.
func (m *Meter) Measure(ctx context.Context, failed switchnet.PartSet) Paths {
	damaged := m.whole.only(func(l switchnet.Link) bool { return m.hardware.Carries(l, failed) })
	p := m.paths(ctx, damaged)
	if len(damaged.costs) > 1 {
		hopsAlone := damaged
		hopsAlone.costs = make([]int64, len(damaged.costs))
		p.Closeness = m.paths(ctx, hopsAlone).Closeness
	}
	if p.Joined == m.healthy.Joined {
		p.HealthyHops = m.healthy.Hops
		return p
	}
	left, whole := newSearch(damaged), newSearch(m.whole)
	for sources := range slices.Chunk(m.ends, 64) {
		joined := left.run(ctx, sources, func(int, []arrival) {})
		whole.run(ctx, sources, func(hops int, ends []arrival) {
			for _, a := range ends {
				p.HealthyHops += int64(hops * bits.OnesCount64(a.sources&joined[a.at]))
			}
		})
	}
	return p
}

func (m *Meter) paths(ctx context.Context, g graph) Paths {
	p, s := Paths{Pairs: int64(len(m.ends)) * int64(len(m.ends)-1)}, newSearch(g)
	for sources := range slices.Chunk(m.ends, 64) {
		s.run(ctx, sources, func(hops int, ends []arrival) {
			var pairs int64
			for _, a := range ends {
				pairs += int64(bits.OnesCount64(a.sources))
			}
			p.Diameter = max(p.Diameter, hops)
			p.Joined += pairs
			p.Hops += pairs * int64(hops)
			p.Closeness += float64(pairs) / float64(hops)
		})
	}
	return p
}
