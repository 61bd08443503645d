package switchnet

import (
	"context"

	"github.com/tritnet/tritnet/switchnet/internal/route"
	"github.com/tritnet/tritnet/switchnet/internal/traffic"
)

// MaxWorstTerminals limits a machine under the pattern Worst, whose cost grows with their square.
const MaxWorstTerminals = 2200

// WorstBytes is about the most memory that FindWorst needs beside its network.
const WorstBytes = 8*worstEdges + 4*MaxWorstTerminals*MaxWorstTerminals

const (
	worstEdges = 1 << 24
	worstSteps = 400_000_000
)

// WorstCase is the permutation that makes a channel or a processor busiest.
type WorstCase struct {
	partners []int32 // by source: an address
	// Load is the throughput bound that it has. No permutation has one below Floor,
	// which is the same unless there were too many channels to rule them all out.
	Load, Floor float64
}

// FindWorst returns the Traffic.Worst of a machine as a view has it. Only the traffic's sizes and IncludeSelf matter.
func FindWorst(ctx context.Context, h *Hardware, c Config, v View, t Traffic) (*WorstCase, error) {
	t.Pattern = Worst
	if err := t.CheckOn(h, c); err != nil {
		return nil, err
	}
	n, err := New(h, c)
	if err != nil {
		return nil, err
	}
	t.Pattern = Uniform
	if err := n.Start(Run{View: v, Traffic: t}); err != nil {
		return nil, err
	}
	p, err := traffic.Worst(ctx, n.pairLoads(), traffic.Effort{Edges: worstEdges, Steps: worstSteps})
	if err != nil {
		return nil, err
	}
	return &WorstCase{p.Nodes, 1 / p.Busy, 1 / p.Ceiling}, nil
}

// pairLoads describes what each source would put on the present routes to each node.
func (n *Network) pairLoads() traffic.Network {
	const (
		enough = 500_000 // packets in all, where a router cannot follow all ties at once
		most   = 64      // of one pair
	)
	h, o := n.hardware, n.generator
	loads := route.NewLoads(n.routes.view, n.routes.shortest, min(max(enough/len(o.owners)/len(o.owners), 1), most), 0)
	senders, meter, owners := n.senders(), n.newMeter(), make([]int32, len(o.owners))
	for i, a := range o.owners {
		owners[i] = int32(a)
	}
	return traffic.Network{
		Owners: owners, Nodes: h.Addresses, Resources: len(meter.parts), AvoidSelf: !o.IncludeSelf,
		Loads: func(source, node int32) []traffic.Load {
			if owners[source] == node && !o.IncludeSelf {
				return nil
			}
			loads.Seed(uint64(source)<<32 | uint64(node))
			loads.Add(route.Address(node), senders[source])
			return meter.read(loads)
		},
	}
}
