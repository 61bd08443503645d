package virtualnode

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/topology"
)

// Layout says how a node's processors reach its switches.
type Layout string

// The layouts.
const (
	Direct           Layout = "direct"            // each processor to its home switch; no relays
	Simple           Layout = "simple"            // each processor to each switch; processors relay
	Switched         Layout = "switched"          // through one VNS
	SwitchedAdvanced Layout = "switched-advanced" // through two
	Hybrid           Layout = "hybrid"            // through one VNS, and directly to the home switch
)

// Choices lists the layouts.
func (Layout) Choices() []Layout { return Layouts() }

// Layouts lists the layouts, the baseline first.
func Layouts() []Layout { return []Layout{Direct, Simple, Switched, SwitchedAdvanced, Hybrid} }

// DefaultVNS returns the VNS units that a node of this layout has unless told otherwise.
func (l Layout) DefaultVNS() int {
	switch l {
	case Switched, Hybrid:
		return 1
	case SwitchedAdvanced:
		return 2
	}
	return 0
}

// Virtualization says which nodes get the chosen layout. The others are Direct.
type Virtualization string

// The kinds of virtualization.
const (
	VirtualizeAll         Virtualization = "all"
	VirtualizeConflicting Virtualization = "conflicting" // only nodes with several switches
)

// Choices lists the kinds.
func (Virtualization) Choices() []Virtualization {
	return []Virtualization{VirtualizeAll, VirtualizeConflicting}
}

// TunnelKind says how an artificial tunnel joins two nodes.
type TunnelKind string

// The kinds of artificial tunnel.
const (
	NoTunnels     TunnelKind = "none"
	SwitchTunnels TunnelKind = "switch" // each node's relays to the other's switches
	NodeTunnels   TunnelKind = "node"   // relay to relay
)

// Choices lists the kinds.
func (TunnelKind) Choices() []TunnelKind { return []TunnelKind{NoTunnels, SwitchTunnels, NodeTunnels} }

// Replacement says what a backup does for a node that has no server.
type Replacement string

// The replacement policies.
const (
	GiveAway      Replacement = "give-away" // it leaves its own node if that can spare it, and is shared otherwise
	Share         Replacement = "share"     // it serves both nodes
	Fair          Replacement = "fair"      // all processors split their time so that the slowest node gets as much as it can, then the next
	NoReplacement Replacement = "none"      // nothing, though it stays wired
)

// Choices lists the policies.
func (Replacement) Choices() []Replacement {
	return []Replacement{GiveAway, Share, Fair, NoReplacement}
}

// Limits on a machine.
const (
	MaxSpares  = 256 // in one node
	MaxVNS     = 64  // in one node
	MaxDevices = 1 << 22
	MaxLinks   = 1 << 24
)

// Backups says which processors stand in for other nodes. The zero value is none.
type Backups struct {
	// Auto chooses them by rule. Listed must then be empty.
	Auto bool
	// Listed gives each node's backups in order of preference, by names such as "proc/1(0)".
	Listed map[topology.Node][]string
}

// Override changes one node. A field left at its zero value follows the Spec.
type Override struct {
	Layout       Layout // holds under VirtualizeConflicting too
	VNS          *int
	Spares       *int
	InnerLinks   *bool
	InnerNetwork *bool
}

// Spec describes the nodes of a machine. It is the nodes section of the experiment file.
// Start from DefaultSpec.
type Spec struct {
	Layout            Layout
	VNS               *int // units in each node; nil for the layout's default
	Spares            int  // processors in each node beyond one for each switch
	Virtualize        Virtualization
	InnerLinks        bool // join each node's processors pairwise
	InnerNetwork      bool // join them by a crossbar, where a node has several
	ArtificialTunnels TunnelKind
	TunnelPairs       [][2]topology.Node // nil for the default pairs
	Backups           Backups
	Replacement       Replacement
	Overrides         map[topology.Node]Override
	// Pool, unless it is 0, makes the nodes of up to so many switches simple, and ties them into groups of at least
	// so many, in which every processor can serve every node. It replaces the tunnels and backups above.
	Pool int
}

// DefaultSpec returns the defaults of the experiment file.
func DefaultSpec() Spec {
	return Spec{Layout: Hybrid, Virtualize: VirtualizeAll, ArtificialTunnels: NoTunnels, Replacement: GiveAway}
}

// Check returns a *setting.Error for a setting that is wrong on any graph. Build checks the rest.
func (s Spec) Check() error {
	err := cmp.Or(
		checkNode("nodes", s.Layout, s.VNS, &s.Spares),
		setting.CheckWord("nodes.virtualize", s.Virtualize),
		setting.CheckWord(keyTunnels, s.ArtificialTunnels),
		setting.CheckWord("nodes.replacement", s.Replacement),
		setting.CheckRange("nodes.pool", s.Pool, 0, MaxPool),
	)
	switch {
	case err != nil:
		return err
	case s.ArtificialTunnels == NoTunnels && len(s.TunnelPairs) > 0:
		return topology.Refuse(keyPairs, "has no effect without tunnels; set %s to switch or node, or remove the pairs", keyTunnels)
	case s.Backups.Auto && len(s.Backups.Listed) > 0:
		return topology.Refuse(keyBackups, "is both auto and a list; choose one")
	}
	for _, pair := range s.TunnelPairs {
		if pair[0] == pair[1] {
			return topology.Refuse(keyPairs, "node %d is paired with itself; a tunnel joins two different nodes", pair[0])
		}
	}
	for _, number := range slices.Sorted(maps.Keys(s.Overrides)) {
		o := s.Overrides[number]
		if err := checkNode(nodeKey(keyOverrides, number), cmp.Or(o.Layout, s.Layout), o.VNS, o.Spares); err != nil {
			return err
		}
	}
	return nil
}

func checkNode(section string, layout Layout, vns, spares *int) error {
	if vns != nil && (*vns < 1 || *vns > MaxVNS) {
		return topology.Refuse(section+".vns", "must be from 1 to %d, not %d; the layouts without a VNS are direct and simple", MaxVNS, *vns)
	}
	return cmp.Or(setting.CheckRange(section+".spares", valueOr(spares, 0), 0, MaxSpares), setting.CheckWord(section+".layout", layout))
}

// Keys of the experiment file.
const (
	keyTunnels   = "nodes.artificial_tunnels"
	keyPairs     = "nodes.tunnel_pairs"
	keyBackups   = "nodes.backups"
	keyOverrides = "nodes.overrides"
)

// nodeKey returns the key of one node's entry in a map.
func nodeKey(section string, number topology.Node) string {
	return fmt.Sprintf("%s.%d", section, number)
}

// shape is what a Spec asks of one node.
type shape struct {
	layout        Layout
	vns, spares   int
	innerLinks    bool
	innerNetworks int // 0 or 1
}

// shapeOf applies virtualization and overrides to a node with so many switches.
func (s Spec) shapeOf(number topology.Node, switches int) shape {
	layout := s.Layout
	if s.Virtualize == VirtualizeConflicting && switches == 1 {
		layout = Direct
	}
	o := s.Overrides[number]
	layout = cmp.Or(o.Layout, layout)
	vns := layout.DefaultVNS()
	if vns > 0 {
		vns = valueOr(o.VNS, valueOr(s.VNS, vns))
	}
	spares, innerNetworks := valueOr(o.Spares, s.Spares), 0
	if valueOr(o.InnerNetwork, s.InnerNetwork) && switches+spares > 1 {
		innerNetworks = 1
	}
	return shape{layout, vns, spares, valueOr(o.InnerLinks, s.InnerLinks), innerNetworks}
}

func valueOr[T any](p *T, otherwise T) T {
	if p == nil {
		return otherwise
	}
	return *p
}
