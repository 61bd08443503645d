package optimize

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// shape is what a node has within itself. SwitchedAdvanced is Switched with its two VNS units.
type shape struct {
	layout      virtualnode.Layout
	vns, spares int
}

func newShape(layout virtualnode.Layout, vns, spares int) shape {
	if layout == virtualnode.SwitchedAdvanced {
		layout = virtualnode.Switched
	}
	return shape{layout, vns, spares}
}

// allowedShapes lists the shapes that the options allow.
func (p *Problem) allowedShapes() (shapes []shape) {
	for _, layout := range virtualnode.Layouts() {
		for vns := layout.DefaultVNS(); slices.Contains(p.Layouts, layout) && vns <= p.MaxVNS*min(1, layout.DefaultVNS()); vns++ {
			for spares := range p.MaxSpares + 1 {
				if s := newShape(layout, vns, spares); !slices.Contains(shapes, s) {
					shapes = append(shapes, s)
				}
			}
		}
	}
	return shapes
}

// kinds lists the kinds of tunnel to search with. Each covers the designs without tunnels too.
func (p *Problem) kinds() []virtualnode.TunnelKind {
	kinds := slices.DeleteFunc([]virtualnode.TunnelKind{virtualnode.SwitchTunnels, virtualnode.NodeTunnels},
		func(k virtualnode.TunnelKind) bool { return p.MaxTunnels == 0 || !slices.Contains(p.Tunnels, k) })
	if len(kinds) == 0 {
		return []virtualnode.TunnelKind{virtualnode.NoTunnels}
	}
	return kinds
}

// backup names a processor that a node may borrow. Nodes go by their addresses.
type backup struct{ node, index int }

func (l backup) compare(o backup) int {
	return cmp.Or(cmp.Compare(l.node, o.node), cmp.Compare(l.index, o.index))
}

// choice is what a design gives one node. Its slices are shared, and never change.
type choice struct {
	shape    int // among the space's
	backups  []backup
	partners []int
}

// design is a point of the space.
type design struct {
	tunnels virtualnode.TunnelKind
	nodes   []choice // by address
}

// spec describes some nodes of a design, which have no ties to the others. The commonest shape needs no override.
func (sp *space) spec(d design, nodes []int) virtualnode.Spec {
	counts := make([]int, len(sp.shapes))
	for _, a := range nodes {
		counts[d.nodes[a].shape]++
	}
	usual := sp.shapes[slices.Index(counts, slices.Max(counts))]
	s := virtualnode.DefaultSpec()
	s.Layout, s.Spares, s.Replacement, s.InnerLinks = usual.layout, usual.spares, sp.Nodes.Replacement, sp.Nodes.InnerLinks
	s.InnerNetwork = sp.Nodes.InnerNetwork
	s.Overrides, s.Backups.Listed = map[topology.Node]virtualnode.Override{}, map[topology.Node][]string{}
	if usual.vns > 1 {
		s.VNS = &usual.vns
	}
	for _, a := range nodes {
		c, number := d.nodes[a], sp.sites[a].number
		if own := sp.shapes[c.shape]; own != usual {
			s.Overrides[number] = own.override(usual)
		}
		for _, l := range slices.SortedFunc(slices.Values(c.backups), backup.compare) {
			s.Backups.Listed[number] = append(s.Backups.Listed[number], fmt.Sprintf("proc/%d(%d)", sp.sites[l.node].number, l.index))
		}
		for _, b := range slices.Sorted(slices.Values(c.partners)) {
			if a < b {
				s.ArtificialTunnels, s.TunnelPairs = d.tunnels, append(s.TunnelPairs, [2]topology.Node{number, sp.sites[b].number})
			}
		}
	}
	if len(s.Backups.Listed) == 0 {
		s.Backups.Listed = nil
	}
	return s
}

func (s shape) override(usual shape) virtualnode.Override {
	o := virtualnode.Override{Layout: s.layout}
	if s.vns > 0 && s.vns != max(usual.vns, 1) {
		o.VNS = &s.vns
	}
	if s.spares != usual.spares {
		o.Spares = &s.spares
	}
	return o
}

// designOf reads a design off a machine that was built with a kind of tunnel. It reports false if the space lacks its choices.
// The limits on cost and degrees are left to the caller.
func (sp *space) designOf(m *virtualnode.Machine, tunnels virtualnode.TunnelKind) (d design, ok bool) {
	d.tunnels, ok = sp.kinds()[0], true
	for _, n := range m.Nodes() {
		c := choice{shape: slices.Index(sp.shapes, newShape(n.Layout, len(n.VNS), len(n.Processors)-len(n.Switches)))}
		for _, p := range n.Backups {
			home := m.Hardware().Devices[p].Address
			c.backups = append(c.backups, backup{int(home), slices.Index(m.Nodes()[home].Processors, p)})
		}
		for _, partner := range n.Partners {
			d.tunnels, c.partners = tunnels, append(c.partners, int(partner))
		}
		ok = ok && c.shape >= 0 && len(c.backups) <= sp.MaxBackups && len(c.partners) <= sp.MaxTunnels
		d.nodes = append(d.nodes, c)
	}
	return d, ok && slices.Contains(sp.kinds(), d.tunnels)
}
