package drawing

import (
	"fmt"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults/scene"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// inside counts the crossings of a ray, so it knows nothing of the distances that the layout goes by.
func inside(outline []point, p point) (in bool) {
	for i := 1; i < len(outline); i++ {
		a, b := outline[i-1]-p, outline[i]-p
		if (imag(a) > 0) != (imag(b) > 0) && real(a)-imag(a)*(real(b)-real(a))/(imag(b)-imag(a)) > 0 {
			in = !in
		}
	}
	return in
}

// footprint is the room that a device or a label takes, with a margin.
type footprint struct {
	name       string
	part, node int // part is -1 for a label
	outline    []point
	middle     point
	reach      float64
}

func (b footprint) covers(points []point) bool {
	for _, p := range points {
		if d := p - b.middle; math.Abs(real(d)) < b.reach && math.Abs(imag(d)) < b.reach && inside(b.outline, p) {
			return true
		}
	}
	return false
}

func footprints(l *layout) (all []footprint) {
	const margin = 3
	add := func(name string, part, node int, middle point, outline path) {
		b := footprint{name, part, node, outline.samples(), middle, 0}
		for _, p := range b.outline {
			b.reach = max(b.reach, cmplx.Abs(p-middle))
		}
		all = append(all, b)
	}
	for _, d := range l.obstacles {
		f := figure{Part: l.Parts[d], place: l.places[d]}
		f.radius += margin
		node := l.nodeOf(d)
		if f.Tier > 0 { // it must lie outside every node
			node = -1
		}
		add(f.Name, d, node, f.at, f.body())
	}
	for _, n := range l.nodes {
		p := l.places[n]
		size, turn := complex(max(textWidth(p.label, nodeSize), textWidth("P/2", 11))/2, 12), point(1) // with a speed below it
		if l.Overview {
			size = complex(textWidth(p.label, labelSize)/2, 5)
		}
		if p.turned {
			turn = unit(p.labelAt)
			p.labelAt += scale(turn, real(size))
		}
		add("the label of "+l.Parts[n].Name, -1, n, p.labelAt,
			polygon(p.labelAt+turn*size, p.labelAt+turn*cmplx.Conj(size), p.labelAt-turn*size, p.labelAt-turn*cmplx.Conj(size)))
	}
	return all
}

// flaws lists what would mislead a reader.
func flaws(l *layout) (found []string) {
	all := footprints(l)
	for i, a := range all {
		for _, b := range all[:i] {
			if cmplx.Abs(a.middle-b.middle) < a.reach+b.reach && (a.covers(b.outline) || a.covers([]point{b.middle})) {
				found = append(found, a.name+" overlaps "+b.name)
			}
		}
	}
	for _, n := range l.nodes {
		if l.Overview {
			break
		}
		outline := l.places[n].path.samples()
		for _, b := range all {
			if inside(outline, b.middle) != (b.node == n) || b.covers(outline) {
				found = append(found, b.name+" is on the wrong side of the outline of "+l.Parts[n].Name)
			}
		}
	}
	for _, link := range l.links {
		p, way := l.Parts[link], l.places[link].path
		if a, b := l.ends(link); cmplx.Abs(way[0]-a)+cmplx.Abs(way.end()-b) > 1e-6 {
			found = append(found, p.Name+" misses its ends")
		}
		points := way.samples()
		for _, b := range all {
			if b.part != p.A && b.part != p.B && b.covers(points) {
				found = append(found, p.Name+" touches "+b.name)
			}
		}
	}
	return found
}

func sceneOf(t testing.TB, shape topology.Spec, nodes virtualnode.Spec, scope virtualnode.Scope) *scene.Scene {
	t.Helper()
	g, err := shape.Build()
	if err != nil {
		t.Fatal(err)
	}
	m, err := virtualnode.Build(g, nodes)
	if err != nil {
		t.Fatal(err)
	}
	stage := scene.New(m, scope)
	stage.Show(0, nil, m.Serve(nil, true))
	return stage.Scene
}

func checkLayout(t *testing.T, shape topology.Spec, nodes virtualnode.Spec, overview bool) {
	t.Helper()
	s := sceneOf(t, shape, nodes, virtualnode.WholeHardware)
	if found := flaws(layOut(s)); len(found) > 0 || s.Overview != overview {
		t.Errorf("%s, %d spares, %s tunnels, inner links %t, overview %t: %d flaws: %s", s.Machine, nodes.Spares, nodes.ArtificialTunnels,
			nodes.InnerLinks, s.Overview, len(found), strings.Join(found[:min(len(found), 3)], "; "))
	}
}

func equipped(layout virtualnode.Layout, tunnels virtualnode.TunnelKind, spares int) virtualnode.Spec {
	nodes := virtualnode.DefaultSpec()
	nodes.Layout, nodes.ArtificialTunnels, nodes.Spares, nodes.Backups.Auto = layout, tunnels, spares, tunnels != virtualnode.NoTunnels
	return nodes
}

func TestNothingOverlapsUpToRankThree(t *testing.T) {
	for rank := 1; rank <= 3; rank++ {
		for _, layout := range virtualnode.Layouts() {
			for _, tunnels := range []virtualnode.TunnelKind{virtualnode.NoTunnels, virtualnode.SwitchTunnels, virtualnode.NodeTunnels} {
				for spares := range 3 {
					nodes := equipped(layout, tunnels, spares)
					nodes.InnerLinks, nodes.InnerNetwork = spares == 1, spares == 2 && rank < 3 || spares == 0 && tunnels == virtualnode.NodeTunnels
					checkLayout(t, topology.Spec{Kind: topology.Excess, Rank: rank}, nodes, false)
				}
			}
		}
	}
}

func TestNothingOverlapsInOtherTopologies(t *testing.T) {
	var edges strings.Builder
	for i := range 12 {
		fmt.Fprintf(&edges, "a-long-name-%d a-long-name-%d\nhub a-long-name-%[1]d\n", i, (i+5)%12)
	}
	file := filepath.Join(t.TempDir(), "wheel.edges")
	if err := os.WriteFile(file, []byte(edges.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, shape := range []topology.Spec{
		{Kind: topology.Mesh, Size: []int{4, 3}}, {Kind: topology.Torus, Size: []int{5, 4}}, {Kind: topology.Mesh, Size: []int{2, 2, 3}},
		{Kind: topology.Ring, Size: []int{3}}, {Kind: topology.Ring, Size: []int{20}}, {Kind: topology.Hypercube, Rank: 1},
		{Kind: topology.Hypercube, Rank: 4}, {Kind: topology.DeBruijn, Rank: 4, Radix: 2}, {Kind: topology.File, Path: file},
	} {
		for i, layout := range virtualnode.Layouts() {
			nodes := equipped(layout, []virtualnode.TunnelKind{virtualnode.NodeTunnels, virtualnode.SwitchTunnels}[i%2], i/3)
			nodes.TunnelPairs = [][2]topology.Node{{0, 1}}
			if len(shape.Size) == 2 {
				nodes.TunnelPairs = [][2]topology.Node{{0, 11}, {1, 9}, {4, 7}}
			}
			checkLayout(t, shape, nodes, false)
		}
		if found := flaws(layOut(sceneOf(t, shape, virtualnode.DefaultSpec(), virtualnode.SwitchesOnly))); len(found) > 0 {
			t.Errorf("the switches of %v: %s", shape, found)
		}
	}
}

func TestNothingOverlapsInOtherAlphabets(t *testing.T) {
	for i, shape := range []topology.Spec{
		{Digits: []int{-2, -1, 0, 1, 2}, Base: 3, Rank: 2}, {Digits: []int{-2, 0, 11}, Base: 2, Rank: 3}, {Digits: []int{0, 1}, Base: 1, Rank: 4},
		{Digits: []int{0, 1, 2, 3}, Base: 2, Rank: 2}, {Digits: []int{-1, 1}, Base: 100_000, Rank: 3},
	} {
		shape.Kind = topology.Excess
		checkLayout(t, shape, equipped(virtualnode.Layouts()[4-i%4], virtualnode.NodeTunnels, 0), false)
	}
}

func TestNothingOverlapsWhereSwitchesAreSharedOrHaveNoNode(t *testing.T) {
	for _, shape := range []topology.Spec{
		{Kind: topology.FatTree, Radix: 4, Rank: 2}, {Kind: topology.FatTree, Radix: 2, Rank: 3}, {Kind: topology.FatTree, Radix: 2, Rank: 2, Terminals: 1},
		{Kind: topology.Excess, Rank: 2, Terminals: 3}, {Kind: topology.Mesh, Size: []int{3, 2}, Terminals: 2},
	} {
		for i, layout := range virtualnode.Layouts() {
			checkLayout(t, shape, equipped(layout, []virtualnode.TunnelKind{virtualnode.NodeTunnels, virtualnode.SwitchTunnels}[i%2], 0), false)
		}
	}
	for _, shape := range []topology.Spec{
		{Kind: topology.FatTree, Radix: 4, Rank: 3}, {Kind: topology.Excess, Rank: 4, Terminals: 3}, {Kind: topology.Torus, Size: []int{8, 8}, Terminals: 2},
	} {
		checkLayout(t, shape, virtualnode.DefaultSpec(), true)
	}
}

func TestParallelLinksLieApart(t *testing.T) {
	g, err := topology.New([]topology.Switch{{Name: "a", Number: 0}, {Name: "b", Number: 1}, {Name: "c", Terminals: []topology.Node{}}},
		[]topology.Link{{B: 1}, {B: 1, Width: 3}, {B: 1}, {B: 2}, {B: 2}})
	if err != nil {
		t.Fatal(err)
	}
	l := layOut(sceneOf(t, topology.Given("parallel", g), virtualnode.DefaultSpec(), virtualnode.SwitchesOnly))
	if len(l.links) != 5 || l.Parts[l.links[1]].Width != 3 {
		t.Fatalf("the parts are %+v", l.Parts)
	}
	for i, link := range l.links {
		middle, _ := l.places[link].path.along(0.5)
		for _, other := range l.links[:i] {
			if taken, _ := l.places[other].path.along(0.5); cmplx.Abs(middle-taken) < clearance {
				t.Errorf("%s hides %s", l.Parts[link].Name, l.Parts[other].Name)
			}
		}
	}
}

func TestNothingOverlapsInAnOverview(t *testing.T) {
	for _, rank := range []int{4, 5, 8} {
		checkLayout(t, topology.Spec{Kind: topology.Excess, Rank: rank}, equipped(virtualnode.Hybrid, virtualnode.NodeTunnels, 0), true)
	}
	for _, shape := range []topology.Spec{{Kind: topology.Torus, Size: []int{40, 12}}, {Kind: topology.Ring, Size: []int{1000}}} {
		checkLayout(t, shape, virtualnode.DefaultSpec(), true)
	}
}

func TestTheCheckerFindsFlaws(t *testing.T) {
	s := sceneOf(t, topology.DefaultSpec(), virtualnode.DefaultSpec(), virtualnode.WholeHardware)
	for want, spoil := range map[string]func(*layout){
		"overlaps":        func(l *layout) { l.places[l.obstacles[0]].at = l.places[l.obstacles[1]].at + 20 },
		"wrong side":      func(l *layout) { l.places[0].labelAt = 0 },
		"misses its ends": func(l *layout) { l.places[l.links[0]].path = l.places[l.links[1]].path },
		"touches vns/": func(l *layout) {
			for _, link := range l.links {
				a, b := l.ends(link)
				l.places[link].path = path{a}.lineTo(b)
			}
		},
	} {
		l := layOut(s)
		spoil(l)
		if !strings.Contains(strings.Join(flaws(l), "\n"), want) {
			t.Errorf("no flaw says %q", want)
		}
	}
}
