package drawing

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/faults/scene"
)

// key is an entry of a legend.
type key struct {
	text    string
	sample  func(pen, point) // draws round a point; it may be nil
	heading bool             // it starts a row
}

const (
	keySize, keyHeight = 13.0, 27.0
	sampleWidth        = 30.0
)

// sampleOf draws a small part.
func sampleOf(part scene.Part, look Look, overview bool) func(pen, point) {
	return func(p pen, at point) {
		f := figure{Part: part, place: place{at: at, radius: 8, path: stub(at)}, Look: look, overview: overview}
		if look.Serves != "" && !overview {
			f.radius = 12
		}
		if part.Kind == scene.Node {
			f.path = boxAround(at, 13+9i).outline(4)
		}
		f.Size = max(f.Size, 1)
		if part.Kind == scene.Node && !overview {
			p.outline(f)
			return
		}
		p.draw(f)
	}
}

func stub(at point) path { return path{at - sampleWidth/2}.lineTo(at + sampleWidth/2) }

// meaning is a kind of mark, and a test for the figures that show it.
type meaning struct {
	text  string
	part  scene.Part
	look  Look
	shows func(figure) bool
}

func ofKind(kind scene.Kind) func(figure) bool { return func(f figure) bool { return f.Kind == kind } }

func inRole(kind scene.Kind, role scene.Role) func(figure) bool {
	return func(f figure) bool { return f.Kind == kind && f.Role == role }
}

func (l *layout) partMeanings() []meaning {
	of := func(kind scene.Kind) scene.Part { return scene.Part{Kind: kind} }
	node, processor := of(scene.Node), of(scene.Processor)
	role := func(r scene.Role) Look { return Look{State: scene.State{Role: r, Serves: "n"}} }
	failed, lost := Look{State: scene.State{Failed: 1}}, Look{State: scene.State{Lost: 1}}
	isLost := func(f figure) bool { return f.Lost > 0 }
	down := Look{State: scene.State{Down: 1}}
	isDown := func(f figure) bool { return f.Down > 0 && f.Lost == 0 }
	if l.Overview {
		name, some := "virtual node", ""
		largest := slices.MaxFunc(l.Parts[:len(l.nodes)], func(a, b scene.Part) int { return a.Size - b.Size })
		if size := largest.Size; size > 1 {
			name, some = fmt.Sprintf("block of up to %d nodes, by its first number", size), "a node "
		}
		return []meaning{
			{name, node, Look{}, ofKind(scene.Node)},
			{"switches without a node", of(scene.Switch), Look{}, ofKind(scene.Switch)},
			{"has failed parts", node, failed, func(f figure) bool { return f.Kind != scene.Link && f.Failed > 0 && f.Lost == 0 }},
			{some + "served by a borrowed processor", node, role(scene.Borrowed), inRole(scene.Node, scene.Borrowed)},
			{some + "served by a shared processor", node, role(scene.Shared), inRole(scene.Node, scene.Shared)},
			{some + "down", node, down, isDown},
			{some + "lost", node, lost, isLost},
		}
	}
	return []meaning{
		{"switch", of(scene.Switch), Look{}, ofKind(scene.Switch)},
		{"processor", processor, Look{}, ofKind(scene.Processor)},
		{"VNS", of(scene.VNS), Look{}, ofKind(scene.VNS)},
		{"inner network", of(scene.InnerNetwork), Look{}, ofKind(scene.InnerNetwork)},
		{"virtual node", node, Look{}, ofKind(scene.Node)},
		{"node down", node, down, isDown},
		{"lost node", node, lost, isLost},
		{"failed", of(scene.Switch), failed, func(f figure) bool { return f.Kind != scene.Link && f.Kind != scene.Node && f.failed() }},
		{"borrowed by node n", processor, role(scene.Borrowed), inRole(scene.Processor, scene.Borrowed)},
		{"shared with node n", processor, role(scene.Shared), inRole(scene.Processor, scene.Shared)},
		{"serves no node", processor, Look{State: scene.State{Role: scene.Idle}}, inRole(scene.Processor, scene.Idle)},
	}
}

// linkMeanings starts with the failures, which are all that a map of utilization needs.
func linkMeanings() []meaning {
	link := func(use scene.Use) scene.Part { return scene.Part{Kind: scene.Link, Use: use} }
	works := func(f figure) bool { return f.Kind == scene.Link && !f.failed() && !f.Dead }
	plain := func(use scene.Use) func(figure) bool {
		return func(f figure) bool { return works(f) && f.Use == use && f.Role == scene.Usual }
	}
	failed := Look{State: scene.State{Failed: 1}}
	return []meaning{
		{"failed link", link(scene.Network), failed, func(f figure) bool { return f.Kind == scene.Link && f.failed() }},
		{"some links failed", scene.Part{Kind: scene.Link, Size: 2}, failed, func(f figure) bool { return works(f) && f.Failed > 0 }},
		{"link to a failed part", link(scene.Network), Look{Dead: true}, func(f figure) bool { return f.Dead && !f.failed() }},
		{"wide link, with its width", scene.Part{Kind: scene.Link, Width: 2}, Look{}, func(f figure) bool { return f.Width > 1 && !f.failed() }},
		{"artificial tunnel", link(scene.Tunnel), Look{}, plain(scene.Tunnel)},
		{"backup link", link(scene.Backup), Look{}, plain(scene.Backup)},
		{"backup link in use", link(scene.Backup), Look{State: scene.State{Role: scene.Borrowed}},
			func(f figure) bool { return works(f) && f.Role != scene.Usual }},
	}
}

// keys explains the marks that some figures show, and no others.
func (l *layout) keys(meanings []meaning, figures []figure) (keys []key) {
	for _, m := range meanings {
		if slices.ContainsFunc(figures, m.shows) {
			keys = append(keys, key{text: m.text, sample: sampleOf(m.part, m.look, l.Overview)})
		}
	}
	if i := slices.IndexFunc(figures, func(f figure) bool { return f.Speed != "" }); i >= 0 && !l.Overview {
		keys = append(keys, key{text: "speed of a node, if changed", sample: func(p pen, at point) { p.write(at, centred(speedSize, ink), figures[i].Speed) }})
	}
	return keys
}

// nameKeys spells out the names that do not fit their switches.
func (l *layout) nameKeys() (keys []key) {
	for _, d := range l.obstacles {
		if p := l.Parts[d]; p.Kind == scene.Switch && l.places[d].label != render.Printable(p.Label) {
			where := "in node " + l.places[p.Node].label
			if p.Tier > 0 {
				where = l.places[d].label
			}
			text := fmt.Sprintf("%s: %s", where, shorten(p.Label, keySize, narrowest-120))
			keys = append(keys, key{text: text, heading: keys == nil})
		}
	}
	return keys
}

// scaleKeys explains the lines of a map of utilization, and returns the round figure at the top of its scale.
func scaleKeys(highest float64) (keys []key, top float64) {
	step := math.Pow(10, math.Floor(math.Log10(max(highest, 1e-12)/5)))
	for _, factor := range [...]float64{1, 2, 5, 10} {
		if 5*factor*step >= highest {
			step *= factor
			break
		}
	}
	steps := math.Ceil(highest/step - 1e-9)
	keys = []key{{text: "Utilization (flits per cycle):", heading: true}}
	for i := 0.0; i <= steps; i++ {
		keys = append(keys, key{
			text: strconv.FormatFloat(i*step, 'g', 3, 64), sample: func(p pen, at point) { p.stroke(stub(at), busy(i/max(steps, 1))) },
		})
	}
	return keys, max(steps, 1) * step
}

// legend is keys in centred rows.
type legend struct {
	keys   []key
	starts []point // of each key, from the middle of the legend's top edge
	height float64
}

func (k key) width() float64 {
	if k.sample == nil {
		return textWidth(k.text, keySize)
	}
	return sampleWidth + 5 + textWidth(k.text, keySize)
}

func flow(keys []key, width float64) legend {
	const gap = 16
	g := legend{keys: keys, starts: make([]point, len(keys))}
	first, x := 0, 0.0
	for i, k := range keys {
		g.starts[i] = complex(x, g.height+keyHeight/2)
		x += k.width()
		if next := i + 1; next < len(keys) && !keys[next].heading && x+gap+keys[next].width() <= width {
			x += gap
			continue
		}
		for ; first <= i; first++ {
			g.starts[first] -= complex(x/2, 0)
		}
		x, g.height = 0, g.height+keyHeight
	}
	return g
}

func (g legend) draw(p pen, top point) {
	for i, k := range g.keys {
		at := top + g.starts[i]
		if k.sample != nil {
			k.sample(p, at+sampleWidth/2)
			at += sampleWidth + 5
		}
		p.write(at, textStyle{size: keySize, colour: ink}, k.text)
	}
}
