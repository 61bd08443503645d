package virtualnode

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

// Build wires nodes to a graph. Its errors are of type *setting.Error.
// Time and memory grow about linearly with the links, and a machine past the limits is refused before any is made.
func Build(g *topology.Graph, spec Spec) (*Machine, error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	sizes := nodeSizes(g)
	spec = spec.SpelledOut(g)
	count := spec.countParts(g, sizes)
	if err := spec.checkLimits(count); err != nil {
		return nil, err
	}
	b := builder{Machine: &Machine{graph: g, replacement: spec.Replacement}, spec: spec, losses: map[string]int{}}
	for _, text := range g.Notes() {
		b.note(topology.KeyPath, "%s", text)
	}
	b.groupSwitches(sizes, count)
	b.addDevices(count)
	for _, step := range []func() error{b.checkOverrides, b.addTunnels, b.addBackups, b.addLinks} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	b.addCandidates()
	b.candidacy = b.listCandidates()
	b.noteFurtherLosses()
	b.noteIgnoredVNS()
	return b.Machine, nil
}

// builder holds a machine until its hardware is made.
type builder struct {
	*Machine
	spec    Spec
	devices []switchnet.DeviceSpec
	losses  map[string]int // by key, the tunnels or backups that were not built
}

func (b *builder) note(key, format string, args ...any) {
	b.notes = append(b.notes, Note{key, fmt.Sprintf(format, args...)})
}

// maxLossNotes bounds the notes of one key, since a large machine may drop a tunnel at every node.
const maxLossNotes = 10

// noteLoss tells of a tunnel or a backup that is not built.
func (b *builder) noteLoss(key, format string, args ...any) {
	b.losses[key]++
	if b.losses[key] <= maxLossNotes {
		b.note(key, format, args...)
	}
}

func (b *builder) noteFurtherLosses() {
	for _, key := range []string{keyTunnels, keyBackups} {
		if more := b.losses[key] - maxLossNotes; more > 0 {
			b.note(key, "direct nodes leave %d more unbuilt", more)
		}
	}
}

// addressIn looks up a node that a setting names.
func (b *builder) addressIn(key string, number topology.Node) (switchnet.Address, error) {
	a, err := b.Address(number)
	if err != nil {
		return 0, topology.Refuse(key, "%v", err)
	}
	return a, nil
}

// groupSwitches makes a node for each number.
func (b *builder) groupSwitches(sizes iter.Seq2[topology.Node, int], count partCounts) {
	b.nodes = make([]Node, 0, count.nodes)
	room := make([]switchnet.Device, count.terminals)
	for number, k := range sizes {
		b.nodes, room = append(b.nodes, Node{Number: number, Switches: room[:0:k]}), room[k:]
	}
	b.devices = make([]switchnet.DeviceSpec, count.devices())
	for v := range count.switches {
		b.devices[v] = switchnet.DeviceSpec{Kind: switchnet.Switch, Address: switchnet.NoAddress}
		for _, number := range slices.Backward(b.graph.Terminals(v)) {
			a := b.nearestNode(number)
			b.nodes[a].Switches = append(b.nodes[a].Switches, switchnet.Device(v))
			b.devices[v].Address = a
		}
	}
}

func (b *builder) checkOverrides() error {
	for _, number := range slices.Sorted(maps.Keys(b.spec.Overrides)) {
		if _, err := b.addressIn(nodeKey(keyOverrides, number), number); err != nil {
			return err
		}
	}
	return nil
}

// addDevices gives each node its layout, processors, VNS units and inner network.
func (b *builder) addDevices(c partCounts) {
	ids := make([]switchnet.Device, c.devices())
	add := func(next *int, count int, spec switchnet.DeviceSpec) []switchnet.Device {
		from := *next
		*next += count
		for d := from; d < *next; d++ {
			ids[d], b.devices[d] = switchnet.Device(d), spec
		}
		return slices.Clip(ids[from:*next])
	}
	nextInner := c.devices() - c.innerNetworks
	nextProcessor, nextVNS := c.switches, nextInner-c.vns
	for i := range b.nodes {
		n, a := &b.nodes[i], switchnet.Address(i)
		s := b.spec.shapeOf(n.Number, len(n.Switches))
		n.Layout, n.innerLinks = s.layout, s.innerLinks
		n.Processors = add(&nextProcessor, len(n.Switches)+s.spares,
			switchnet.DeviceSpec{Kind: switchnet.Processor, Relay: s.layout == Simple, Address: a})
		n.VNS = add(&nextVNS, s.vns, switchnet.DeviceSpec{Kind: switchnet.VNS, Relay: true, Address: a})
		n.InnerNetwork = add(&nextInner, s.innerNetworks, switchnet.DeviceSpec{Kind: switchnet.InnerNetwork, Address: a})
	}
}

// noteIgnoredVNS tells of a count of VNS units that no node took.
func (b *builder) noteIgnoredVNS() {
	if b.spec.VNS != nil && b.Count(VNSClass) == 0 {
		b.note("nodes.vns", "vns is ignored, since direct and simple nodes have no VNS")
	}
	for _, number := range slices.Sorted(maps.Keys(b.spec.Overrides)) {
		if n := b.nodes[b.nearestNode(number)]; b.spec.Overrides[number].VNS != nil && len(n.VNS) == 0 {
			b.note(nodeKey(keyOverrides, number)+".vns", "vns is ignored for node %d, since a %s node has no VNS", number, n.Layout)
		}
	}
}
