package virtualnode

import (
	"maps"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

// addBackups gives each node its backups.
func (b *builder) addBackups() error {
	switch spec := b.graph.Spec(); {
	case !b.spec.Backups.Auto:
		return b.addListedBackups()
	case spec.Kind == topology.Excess && spec.Rank >= 2:
		b.addExcessBackups(spec.Rank)
	default:
		b.addNeighbourBackups()
	}
	return nil
}

// lend makes processor p a backup of n, unless either node is direct.
func (b *builder) lend(p switchnet.Device, n *Node) {
	for _, party := range []*Node{n, &b.nodes[b.devices[p].Address]} {
		if party.Layout == Direct {
			b.note(keyBackups, "backup %s of node %d is dropped, since node %d is direct",
				b.appendDevice(nil, p, b.devices[p]), n.Number, party.Number)
			return
		}
	}
	n.Backups = append(n.Backups, p)
}

func (b *builder) addListedBackups() error {
	listed := b.spec.Backups.Listed
	for _, number := range slices.Sorted(maps.Keys(listed)) {
		key := nodeKey(keyBackups, number)
		a, err := b.addressIn(key, number)
		if err != nil {
			return err
		}
		seen := map[switchnet.Device]bool{}
		for _, name := range listed[number] {
			p, err := b.device(name)
			switch {
			case err != nil:
				return topology.Refuse(key, "%v", err)
			case b.devices[p].Kind != switchnet.Processor:
				return topology.Refuse(key, "%s is not a processor; a backup has a name such as proc/1(0)", name)
			case b.devices[p].Address == a:
				return topology.Refuse(key, "%s belongs to node %d itself; name another node's processor, or use nodes.spares", name, number)
			case seen[p]:
				return topology.Refuse(key, "%s is listed twice; remove one", name)
			}
			seen[p] = true
			b.lend(p, &b.nodes[a])
		}
	}
	return nil
}

// addExcessBackups covers the 2*rank + 1 nodes with a single code. Nodes 1 and -1 have rank codes each,
// so between them they have one processor for each of those nodes but 0.
func (b *builder) addExcessBackups(rank int) {
	node := func(number topology.Node) *Node { return &b.nodes[b.nearestNode(number)] }
	for i := range rank {
		n := topology.Node(1<<rank - 1<<i)
		if i%2 == 1 {
			n = -n
		}
		b.lend(node(1).Processors[i], node(n))
		b.lend(node(-1).Processors[rank-1-i], node(-n))
	}
	last := topology.Node(1<<rank - 1)
	b.lend(node(last).Processors[0], node(0))
	b.lend(node(-last).Processors[0], node(0))
}

// addNeighbourBackups backs each node that has one processor, in ascending order,
// by the processor of a neighbouring node that has been lent least, the first on a tie.
func (b *builder) addNeighbourBackups() {
	loans := make([]int32, len(b.devices))
	direct := 0
	for a, around := range neighbours(b.graph, b.nodes, b.devices) {
		n := &b.nodes[a]
		if len(n.Processors) > 1 {
			continue
		}
		if n.Layout == Direct {
			direct++
			continue
		}
		best := switchnet.NoDevice
		for _, lender := range around {
			for _, p := range b.nodes[lender].Processors {
				if b.nodes[lender].Layout != Direct && (best == switchnet.NoDevice || loans[p] < loans[best]) {
					best = p
				}
			}
		}
		if best == switchnet.NoDevice {
			b.note(keyBackups, "node %d gets no backup, since no neighbouring node lends processors", n.Number)
			continue
		}
		loans[best]++
		b.lend(best, n)
	}
	if direct > 0 {
		b.note(keyBackups, "direct nodes get no backups, which leaves %d with a single processor", direct)
	}
}
