// Package distance measures the shortest paths of a damaged machine, between the switches that have terminals.
package distance

import (
	"context"
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
)

// MaxSwitches is the size of the largest machine to measure. The time grows with its square.
const MaxSwitches = 20_000

// Paths sums up the shortest paths between ordered pairs of different switches. Each link is one hop.
type Paths struct {
	Pairs, Joined int64 // in the healthy machine, and those that still have a path
	Diameter      int
	// Hops and HealthyHops are sums over the joined pairs, with the faults and without.
	Hops, HealthyHops int64
	Closeness         float64 // the sum of 1/hops, which no fault can raise
}

// Meter measures one machine. It never changes, so goroutines may share it.
type Meter struct {
	hardware *switchnet.Hardware
	tunnels  bool
	ends     []switchnet.Device
	whole    graph
	healthy  Paths
}

// NewMeter measures the healthy machine. With tunnels, paths may pass through relays.
func NewMeter(ctx context.Context, h *switchnet.Hardware, tunnels bool) *Meter {
	m := &Meter{hardware: h, tunnels: tunnels}
	for d := range switchnet.Device(h.Switches) {
		if len(h.TerminalsAt(d)) > 0 {
			m.ends = append(m.ends, d)
		}
	}
	m.whole = m.graphWithout(h.NewPartSet())
	m.healthy = m.paths(ctx, m.whole)
	return m
}

// Measure returns the paths that some failed parts leave. They mean nothing once the context is done.
func (m *Meter) Measure(ctx context.Context, failed switchnet.PartSet) Paths {
	damaged := m.graphWithout(failed)
	p := m.paths(ctx, damaged)
	if p.Joined == m.healthy.Joined {
		p.HealthyHops = m.healthy.Hops
		return p
	}
	for sources := range slices.Chunk(m.ends, 64) {
		joined := damaged.search(ctx, sources, func(int, []uint64) {})
		m.whole.search(ctx, sources, func(hops int, arrived []uint64) {
			for _, end := range m.ends {
				p.HealthyHops += int64(hops * bits.OnesCount64(arrived[end]&joined[end]))
			}
		})
	}
	return p
}

func (m *Meter) paths(ctx context.Context, g graph) Paths {
	p := Paths{Pairs: int64(len(m.ends)) * int64(len(m.ends)-1)}
	for sources := range slices.Chunk(m.ends, 64) {
		g.search(ctx, sources, func(hops int, arrived []uint64) {
			var pairs int64
			for _, end := range m.ends {
				pairs += int64(bits.OnesCount64(arrived[end]))
			}
			if pairs > 0 {
				p.Diameter = max(p.Diameter, hops)
			}
			p.Joined += pairs
			p.Hops += pairs * int64(hops)
			p.Closeness += float64(pairs) / float64(hops)
		})
	}
	return p
}

// graph lists the neighbours of device d in peers[starts[d]:starts[d+1]].
type graph struct {
	starts []int
	peers  []switchnet.Device
}

func (m *Meter) graphWithout(failed switchnet.PartSet) graph {
	h := m.hardware
	passes := func(d switchnet.Device) bool { return int(d) < h.Switches || m.tunnels && h.Devices[d].Relay }
	g := graph{make([]int, len(h.Devices)+1), make([]switchnet.Device, 0, len(m.whole.peers))}
	for d := range switchnet.Device(len(h.Devices)) {
		for _, port := range h.Ports(d) {
			if passes(d) && passes(port.Peer) && h.Carries(port.Link, failed) {
				g.peers = append(g.peers, port.Peer)
			}
		}
		g.starts[d+1] = len(g.peers)
	}
	return g
}

// search goes breadth first from up to 64 sources, each with a bit of its own. For each number of hops it tells,
// by device, the sources that are so far away. It returns all those that reach each device.
func (g graph) search(ctx context.Context, sources []switchnet.Device, visit func(hops int, arrived []uint64)) []uint64 {
	seen := make([]uint64, len(g.starts)-1)
	for i, d := range sources {
		seen[d] = 1 << i
	}
	frontier, next := slices.Clone(seen), make([]uint64, len(seen))
	for hops := 1; ctx.Err() == nil; hops++ {
		var moving uint64
		for d := range seen {
			var arriving uint64
			for _, peer := range g.peers[g.starts[d]:g.starts[d+1]] {
				arriving |= frontier[peer]
			}
			next[d] = arriving &^ seen[d]
			seen[d] |= arriving
			moving |= next[d]
		}
		if moving == 0 {
			break
		}
		visit(hops, next)
		frontier, next = next, frontier
	}
	return seen
}
