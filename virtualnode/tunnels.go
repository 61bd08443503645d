package virtualnode

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

// addTunnels gives each node its partners.
func (b *builder) addTunnels() error {
	if b.spec.ArtificialTunnels == NoTunnels {
		return nil
	}
	pairs := b.spec.TunnelPairs
	if pairs == nil && b.graph.Spec().Kind == topology.Excess {
		pairs = b.excessPairs()
	}
	if len(pairs) == 0 {
		b.note(keyTunnels, "no artificial tunnel is built, since no nodes are paired; list pairs under %s", keyPairs)
	}
	for _, pair := range pairs {
		if err := b.addTunnel(pair); err != nil {
			return err
		}
	}
	for a := range b.nodes {
		n := &b.nodes[a]
		slices.Sort(n.Partners)
		n.Partners = slices.Compact(n.Partners)
	}
	return nil
}

func (b *builder) addTunnel(pair [2]topology.Node) error {
	var ends [2]switchnet.Address
	for i, number := range pair {
		var err error
		if ends[i], err = b.addressIn(keyPairs, number); err != nil {
			return err
		}
	}
	for _, a := range ends {
		if n := &b.nodes[a]; n.Layout == Direct {
			b.note(keyTunnels, "the tunnel between nodes %d and %d is dropped, since node %d is direct", pair[0], pair[1], n.Number)
			return nil
		}
	}
	for i, a := range ends {
		b.nodes[a].Partners = append(b.nodes[a].Partners, ends[1-i])
	}
	return nil
}

// excessPairs joins each node with a single code to its negative, and node 0 to the two outermost nodes.
func (b *builder) excessPairs() [][2]topology.Node {
	var pairs [][2]topology.Node
	for _, n := range b.nodes {
		if n.Number > 0 && len(n.Switches) == 1 {
			pairs = append(pairs, [2]topology.Node{n.Number, -n.Number})
		}
	}
	last := b.nodes[len(b.nodes)-1].Number
	return append(pairs, [2]topology.Node{0, last}, [2]topology.Node{0, -last})
}
