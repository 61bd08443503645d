package virtualnode_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	vn "github.com/tritnet/tritnet/virtualnode"
)

func TestFiguresOfThePaper(t *testing.T) {
	const fig6 = "switch/TT~switch/T0 switch/TT~switch/T1 switch/TT~switch/1T " +
		"switch/0T~switch/T0 switch/0T~switch/T1 switch/0T~switch/00 switch/0T~switch/10"
	fig12 := plain(vn.Simple)
	fig12.Backups.Listed = listed{-3: {"proc/-1(1)"}}
	shared, unreplaced, untunnelled := fig12, fig12, fig15()
	shared.Replacement, unreplaced.Replacement, untunnelled.ArtificialTunnels = vn.Share, vn.NoReplacement, vn.NoTunnels

	for _, c := range []struct {
		name    string
		spec    vn.Spec
		faults  string
		tunnels bool
		nodes   string // performance of -3 to 3
		total   int
		served  int
	}{
		{"Fig. 6", plain(vn.Simple), fig6, true, "1 1 2 1 2 1 1", 9, 7},
		{"Fig. 6 when routes take no tunnels", plain(vn.Simple), fig6, false, "0 1 2 1 2 1 1", 8, 6},
		{"Fig. 11", plain(vn.Simple), "proc/-1(0)", true, "1 1 1 1 2 1 1", 8, 7},
		{"Fig. 12", fig12, "proc/-3", true, "1 1 1 1 2 1 1", 8, 7},
		{"Fig. 12 with the lender's last processor", fig12, "proc/-3 proc/-1(0)", true, "1/2 1 1/2 1 2 1 1", 7, 7},
		{"Fig. 12 under share", shared, "proc/-3", true, "1/2 1 3/2 1 2 1 1", 8, 7},
		{"Fig. 12 without replacement", unreplaced, "proc/-3", true, "0 1 2 1 2 1 1", 8, 6},
		{"Table 2 healthy", fig15(), "", true, "1 1 2 1 2 1 1", 9, 7},
		{"Table 2", fig15(), fig16Faults, true, "1 1/2 1/2 1 1 1/2 1/2", 5, 7},
		{"Fig. 16 without artificial tunnels", untunnelled, fig16Faults, true, "0 1/2 1 0 1 0 1/2", 3, 4},
	} {
		m := build(t, excess(t, 2), c.spec)
		s := m.Serve(parts(t, m, c.faults), c.tunnels)
		if got := performances(m, s); got != c.nodes || s.Performance != c.total || s.NodesServed != c.served || s.Survives != (c.served == 7) {
			t.Errorf("%s: got %s, %dP, %d served, survives %v; want %s, %dP, %d served",
				c.name, got, s.Performance, s.NodesServed, s.Survives, c.nodes, c.total, c.served)
		}
	}
}

func TestFig17Roles(t *testing.T) {
	m := build(t, excess(t, 2), fig15())
	var got []string
	for _, endpoints := range m.Serve(parts(t, m, fig16Faults), true).View().Endpoints {
		text := ""
		for _, e := range endpoints {
			text += fmt.Sprint(m.Name(switchnet.Part(e.Processor)), "=", e.Share, " ")
		}
		got = append(got, text)
	}
	want := []string{
		"proc/-3(0)=1 ", "proc/1(1)=0.5 ", "proc/-1(0)=0.5 ", "proc/0(0)=1 proc/-3(0)=0 ",
		"proc/1(0)=0.5 proc/1(1)=0.5 ", "proc/-1(0)=0.5 ", "proc/1(0)=0.5 ",
	}
	if !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func TestAutoBackupsAreThoseOfFig15(t *testing.T) {
	m := build(t, excess(t, 2), guarded(vn.Hybrid, vn.NodeTunnels))
	partners := map[topology.Node][]topology.Node{-3: {0, 3}, -2: {2}, 0: {-3, 3}, 2: {-2}, 3: {-3, 0}}
	for _, n := range m.Nodes() {
		if got := deviceNames(m, n.Backups); !slices.Equal(got, fig15Backups[n.Number]) {
			t.Errorf("node %d is backed by %v, want %v", n.Number, got, fig15Backups[n.Number])
		}
		if !slices.EqualFunc(n.Partners, partners[n.Number], func(a switchnet.Address, b topology.Node) bool { return m.Nodes()[a].Number == b }) {
			t.Errorf("node %d has tunnels to addresses %v, want nodes %v", n.Number, n.Partners, partners[n.Number])
		}
	}
}

// paperTable1 holds the paper's formulas, with x and y as the prices of a link and a VNS.
func paperTable1(layout vn.Layout, n, k, m int, x, y float64) vn.Wiring {
	w := vn.Wiring{N: n, K: k, M: m}
	row := func(direct, minVNS, toProcessors, toSwitches, degree, growth int, independent bool, access vn.Access, cost float64, tolerance int) {
		w.ProcessorSwitchLinks, w.MinVNS, w.ProcessorVNSLinks, w.VNSSwitchLinks, w.VNSDegree = direct, minVNS, toProcessors, toSwitches, degree
		w.SwitchDegreeGrowth, w.IndependentRouting, w.AccessDelay, w.MinCost, w.FaultTolerance = growth, independent, access, cost, tolerance
	}
	switch layout {
	case vn.Simple:
		row(n*k, 0, 0, 0, 0, n, false, "x", float64(n*k)*x, n*k)
	case vn.Switched:
		row(0, 1, n, k, n+k, 1, true, "y", float64(n+k)*x+y, 1)
	case vn.SwitchedAdvanced:
		row(0, 2, n*m, k*m, n+k, m, true, "y", float64(2*(n+k))*x+2*y, m*k)
	case vn.Hybrid: // row 6 is the paper's M + 1 as long as there are no spares
		row(n, 1, n*m, k*m, n+k, m+(n+k-1)/k, true, "x", float64(2*n+k)*x+y, m*k+n)
	}
	return w
}

func TestTable1MatchesThePapersFormulas(t *testing.T) {
	costs := vn.Costs{Link: 3, VNS: 1000, Port: 7}
	for layout, counts := range map[vn.Layout][]int{vn.Simple: {0}, vn.Switched: {1}, vn.SwitchedAdvanced: {2, 3}, vn.Hybrid: {1, 3}} {
		for _, vns := range counts {
			for spares := range 3 {
				// Tunnels, backups and inner links must leave the ten rows alone.
				for _, spec := range []vn.Spec{plain(layout), guarded(layout, vn.SwitchTunnels), guarded(layout, vn.NodeTunnels)} {
					spec.Spares, spec.InnerLinks = spares, spec.Backups.Auto
					if vns != layout.DefaultVNS() {
						spec.VNS = &vns
					}
					m := build(t, excess(t, 4), spec)
					for a, n := range m.Nodes() {
						got := m.Wiring(switchnet.Address(a), costs)
						got.ConnectionCut, got.InnerLinks, got.OuterLinks, got.VNSPorts = 0, 0, 0, 0
						if want := paperTable1(layout, len(n.Switches)+spares, len(n.Switches), vns, 3, 1000); got != want {
							t.Fatalf("%s node %d:\n got %+v\nwant %+v", layout, n.Number, got, want)
						}
					}
				}
			}
		}
	}
}

func TestWiringBeyondTable1(t *testing.T) {
	spec := fig15()
	spec.InnerLinks = true
	m := build(t, excess(t, 2), spec)
	// Node 3 has two tunnels and a backup at its VNS, and lends its processor. Node 1 lends two.
	for number, want := range map[topology.Node][3]int{3: {0, 4, 5}, 1: {1, 2, 4}} {
		w := m.Wiring(address(t, m, number), vn.DefaultCosts())
		if got := [3]int{w.InnerLinks, w.OuterLinks, w.VNSPorts}; got != want {
			t.Errorf("node %d has inner links, outer links and VNS ports %v, want %v", number, got, want)
		}
	}
	config := switchnet.Config{LinkCycles: 3, VNSCycles: 5}
	if x, y := (vn.Wiring{AccessDelay: vn.OverLink}).AccessCycles(config), (vn.Wiring{AccessDelay: vn.ThroughVNS}).AccessCycles(config); x != 3 || y != 11 {
		t.Errorf("access takes %d and %d cycles, want 3 and 11", x, y)
	}
}
