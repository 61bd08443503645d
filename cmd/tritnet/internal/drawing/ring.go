package drawing

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/tritnet/tritnet/faults/scene"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/topology"
)

// ring builds a layout in which each node is a sector, with its switches innermost.
type ring struct {
	*layout
	order        []int      // of the nodes, clockwise
	radii        [3]float64 // by row
	inner, outer float64    // of the sectors
	label        point      // half of the room for the widest node label, which stands upright at any angle
	sectors      []sector   // by node
	detours      []*detour
}

// sector holds a node's angles. Its devices fill the core, and the links that leave it pass on either side.
type sector struct {
	middle, core float64
	exits        [2][]*exit // anticlockwise and clockwise of the core, from the core outwards
	through      int        // links that leave straight from processors
}

const (
	gutter     = 7.0 // between two sectors
	trackWidth = 8.0
)

func (l *layout) ring() {
	r := &ring{layout: l, order: l.ringOrder(), sectors: make([]sector, len(l.nodes))}
	r.label = nodeLabel
	for _, n := range l.nodes {
		r.label = complex(max(real(r.label), textWidth(l.places[n].label, nodeSize)/2), imag(nodeLabel))
	}
	r.planDetours()
	radius := 40 + 20*math.Sqrt(float64(l.count(scene.Network)))
	for r.setRadii(radius); r.span() > 2*math.Pi || r.inner < l.tiersNeed(l.switchRadius); r.setRadii(radius) {
		radius *= 1.02
	}
	r.placeNodes()
	l.placeTiers(r.inner, func(n int) float64 { return r.sectors[n].middle })
	for _, link := range l.links {
		switch use := l.Parts[link].Use; {
		case use == scene.Network:
			l.across(link, 0)
		case use == scene.Inner:
			l.bend(link)
		case l.endsInTier(link):
			r.inwards(link)
		}
	}
	r.routeDetours()
	r.placeLabels()
}

func (l *layout) count(use scene.Use) int {
	return len(lists.Filter(l.links, func(link int) bool { return l.Parts[link].Use == use }))
}

// ringOrder keeps the nodes in order of number. In a file numbers may mean nothing, so there it walks the links depth first.
func (l *layout) ringOrder() (order []int) {
	if l.Topology != topology.File || l.Parts[0].Size > 1 || len(l.tiers) > 0 {
		return l.nodes
	}
	neighbours := make([][]int, len(l.nodes))
	for _, link := range l.links {
		if p := l.Parts[link]; p.Use == scene.Network {
			a, b := l.nodeOf(p.A), l.nodeOf(p.B)
			neighbours[a], neighbours[b] = append(neighbours[a], b), append(neighbours[b], a)
		}
	}
	var visit func(int)
	visit = func(n int) {
		if !slices.Contains(order, n) {
			order = append(order, n)
			for _, next := range neighbours[n] {
				visit(next)
			}
		}
	}
	for _, n := range l.nodes {
		visit(n)
	}
	return order
}

// firstAngle is where the first node starts. Node 0 is at the top, and in an excess graph on symmetric digits n lies across from -n.
func (l *layout) firstAngle(width float64) float64 {
	if l.Topology == topology.Excess {
		return math.Pi / 2
	}
	return -math.Pi/2 - width/2
}

// setRadii leaves more room between wide rows, so that their links do not lie too flat.
func (r *ring) setRadii(switches float64) {
	gap := 16 + 5*float64(max(r.widest(switchRow), r.widest(processorRow), r.widest(vnsRow)))
	r.radii = [3]float64{switches, switches, switches}
	edge := switches + r.switchRadius
	if r.widest(switchRow) == 0 {
		edge = switches - r.switchRadius - gap + 8
	}
	if r.widest(vnsRow) > 0 {
		r.radii[vnsRow] = edge + gap + vnsHalf - 6
		edge = r.radii[vnsRow] + vnsHalf - 6
	} else if r.count(scene.Inner) > len(r.obstacles)/2 {
		gap *= 1.5
	}
	if r.has(scene.Processor) {
		r.radii[processorRow] = edge + gap + half
		edge = r.radii[processorRow] + half + 4
	}
	r.inner, r.outer = switches-r.switchRadius-6, edge+2*real(r.label)+14
}

// needs returns the least angles for a node's core and for each of its sides.
func (r *ring) needs(n int) (core float64, sides [2]float64) {
	pitches := [3]float64{2*r.switchRadius + 12, 2*vnsHalf + 22, 2*half + 20}
	for row, devices := range r.places[n].rows {
		core = max(core, float64(len(devices))*pitches[row]/r.radii[row])
	}
	s := &r.sectors[n]
	label := 2*real(r.label) + 12
	if s.through > 0 { // the label must fit on one side of these links
		label += float64(s.through)*trackWidth + 2*real(r.label) - 4
	}
	core = max(core, label/(r.outer-real(r.label)-6))
	for side, exits := range s.exits {
		sides[side] = (float64(len(exits)) + 0.3*float64(min(len(exits), 1))) * r.slot()
	}
	return core, sides
}

// slot is the angle that an exit takes.
func (r *ring) slot() float64 { return trackWidth / r.radii[processorRow] }

func (r *ring) span() (angle float64) {
	for _, n := range r.order {
		core, sides := r.needs(n)
		angle += core + sides[0] + sides[1] + gutter/r.inner
	}
	return angle
}

func (r *ring) placeNodes() {
	// A few nodes stay compact, and leave the rest to the gutters.
	stretch := min(2*math.Pi/r.span(), 1.5)
	spare := (2*math.Pi - stretch*r.span()) / float64(len(r.order))
	var angle float64
	for i, n := range r.order {
		core, sides := r.needs(n)
		width := (core + sides[0] + sides[1]) * stretch
		gap := gutter/r.inner*stretch + spare
		if i == 0 {
			angle = r.firstAngle(width + gap)
		}
		from := angle + gap/2
		angle += width + gap
		s, p := &r.sectors[n], &r.places[n]
		s.core = width - sides[0] - sides[1]
		s.middle = from + sides[0] + s.core/2
		for row, devices := range p.rows {
			for j, d := range devices {
				share := (float64(j)+0.5)/float64(len(devices)) - 0.5
				r.places[d].at = cmplx.Rect(r.radii[row], s.middle+share*s.core)
			}
		}
		p.path, p.anchor = r.outline(from, from+width), cmplx.Rect(r.inner-14, s.middle)
	}
}

// outline goes round a sector.
func (r *ring) outline(from, to float64) path {
	const corner = 7
	in, out := corner/r.inner, corner/r.outer
	return path{cmplx.Rect(r.outer, from+out)}.arc(0, to-from-2*out).
		turnTo(cmplx.Rect(r.outer, to), cmplx.Rect(r.outer-corner, to)).lineTo(cmplx.Rect(r.inner+corner, to)).
		turnTo(cmplx.Rect(r.inner, to), cmplx.Rect(r.inner, to-in)).arc(0, from-to+2*in).
		turnTo(cmplx.Rect(r.inner, from), cmplx.Rect(r.inner+corner, from)).lineTo(cmplx.Rect(r.outer-corner, from)).
		turnTo(cmplx.Rect(r.outer, from), cmplx.Rect(r.outer, from+out))
}

// chord crosses the ring, drawn towards its middle as far as it takes to clear the neighbours of its ends.
func (l *layout) chord(link int, pull float64) {
	a, b := l.ends(link)
	l.places[link].path, _ = l.clearest(link, 2*clearance, func(yield func(path) bool) {
		inwards := -(a + b) / 2
		if cmplx.Abs(inwards) < 1 { // or diameters would seem to meet at a hub
			inwards = (b - a) * 0.15i
		}
		depth := min(cmplx.Abs(inwards), cmplx.Abs(b-a))
		for ; pull < 2; pull += 0.08 {
			by := scale(unit(inwards), (pull+0.3)*depth)
			if !yield(path{a, between(a, b, 0.25) + by, between(a, b, 0.75) + by, b}) {
				return
			}
		}
	})
}

// placeLabels puts each node's number as near its middle as the links that leave it allow.
func (r *ring) placeLabels() {
	var crossing []point
	for _, d := range r.detours {
		crossing = append(crossing, slices.DeleteFunc(r.places[d.link].path.samples(), func(p point) bool { return cmplx.Abs(p) > r.outer })...)
	}
	radius := r.outer - real(r.label) - 6
	for n, s := range r.sectors {
		most := math.Inf(-1)
		for step := 0.0; step*2/radius <= max(0, s.core/2-(real(r.label)+4)/radius) && most < 2; step++ {
			for _, side := range [...]float64{1, -1} {
				at, room := cmplx.Rect(radius, s.middle+side*step*2/radius), math.Inf(1)
				for _, p := range crossing {
					room = min(room, boxAround(at, r.label).distance(p)+min(cmplx.Abs(p-at), 20)/20)
				}
				if room > most+1e-6 {
					r.places[n].labelAt, most = at, room
				}
			}
		}
	}
}

// dotRing lays out an overview.
func (l *layout) dotRing() {
	l.obstacles = slices.Concat(l.nodes, l.obstacles)
	step := 2 * math.Pi / float64(len(l.nodes))
	radius := max((2*dotRadius+7)/step, min(120+5*float64(len(l.nodes)), 300), l.tiersNeed(dotRadius))
	for i, n := range l.ringOrder() {
		p, out := &l.places[n], cmplx.Rect(1, l.firstAngle(step)+(float64(i)+0.5)*step)
		p.at, p.radius, p.anchor = scale(out, radius), dotRadius, scale(out, radius-2*dotRadius-6)
		p.labelAt, p.turned = scale(out, radius+dotRadius+7), true
		width := textWidth(p.label, labelSize)
		far := p.labelAt + scale(out, width)
		if len(l.nodes) <= 64 && width < 30 { // there is room to stand upright
			p.labelAt, p.turned = p.labelAt+complex(real(out)*width/2, imag(out)*labelSize/3), false
		}
		l.bounds = l.bounds.with(far + 8 + 8i).with(far - 8 - 8i)
	}
	l.placeTiers(radius, func(n int) float64 { return cmplx.Phase(l.places[n].at) })
	for _, d := range slices.Concat(l.tiers...) {
		l.places[d].radius = dotRadius
	}
	for _, link := range l.links {
		l.across(link, map[scene.Use]float64{scene.Tunnel: 0.1, scene.Backup: 0.2}[l.Parts[link].Use])
	}
}
