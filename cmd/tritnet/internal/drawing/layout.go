package drawing

import (
	"iter"
	"math"
	"math/cmplx"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/canvas"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/faults/scene"
	"github.com/tritnet/tritnet/topology"
	"gonum.org/v1/plot/vg"
)

// Sizes, in points.
const (
	labelSize   = 12.0 // of a device's label
	nodeSize    = 14.0 // of a node's
	half        = 13.0 // of a processor's side, and the least radius of a switch
	vnsHalf     = 14.0 // of a VNS unit's diagonal
	dotRadius   = 8.0  // of a node in an overview
	speedSize   = 11.0
	widestLabel = 52.0
	widestCode  = 72.0  // codes differ in their middles too, so they are shortened later
	narrowest   = 440.0 // the least width of a picture, which the widest legend entry must fit
	clearance   = 5.0   // between a link and a device that it passes
)

// nodeLabel is half of the room for a node's number above its speed.
const nodeLabel point = 14 + 13i

// place is where a part is.
type place struct {
	at     point   // the middle of a device or a dot
	radius float64 // of a device or a dot
	path   path    // of a link from its end A, or around a node
	label  string
	// For a node:
	labelAt point
	turned  bool  // the label points away from the middle of the ring
	anchor  point // for marks that are about the whole node
	rows    [3][]int
}

// The rows of a node's devices.
const (
	switchRow = iota
	vnsRow    // with the inner network
	processorRow
)

var rowOf = map[scene.Kind]int{scene.Switch: switchRow, scene.VNS: vnsRow, scene.InnerNetwork: vnsRow, scene.Processor: processorRow}

// layout gives every part of a scene its place.
type layout struct {
	*scene.Scene
	places       []place
	nodes, links []int
	tiers        [][]int // the switches outside the nodes, from the outermost ring of them
	obstacles    []int   // what links must keep clear of: the devices, or the dots of an overview
	labels       []box   // that links must keep clear of too
	switchRadius float64
	bounds       box
}

func layOut(s *scene.Scene) *layout {
	l := &layout{Scene: s, places: make([]place, len(s.Parts)), switchRadius: half + 1}
	var tiers [scene.MostTiers + 1][]int
	for i, p := range s.Parts {
		l.places[i].label = l.labelOf(p)
		switch p.Kind {
		case scene.Link:
			l.links = append(l.links, i)
		case scene.Node:
			l.nodes = append(l.nodes, i)
		default:
			row := &l.places[p.Node].rows[rowOf[p.Kind]]
			if p.Tier > 0 {
				row = &tiers[p.Tier]
			}
			*row, l.obstacles = append(*row, i), append(l.obstacles, i)
		}
		if p.Kind == scene.Switch {
			l.switchRadius = max(l.switchRadius, textWidth(l.places[i].label, labelSize)/2+4)
		}
	}
	l.tiers = slices.DeleteFunc(tiers[:], func(tier []int) bool { return tier == nil })
	for _, d := range l.obstacles {
		l.places[d].radius = [...]float64{l.switchRadius, vnsHalf, half}[rowOf[s.Parts[d].Kind]]
		if p := s.Parts[d]; p.Kind == scene.VNS && len(l.places[p.Node].rows[vnsRow]) == 1 {
			l.places[d].label = ""
		}
	}
	switch {
	case s.Overview && s.Columns > 0:
		l.dotGrid()
	case s.Overview:
		l.dotRing()
	case s.Columns > 0:
		l.grid()
	default:
		l.ring()
	}
	for _, p := range l.places {
		if p.path != nil {
			for _, at := range p.path.samples() {
				l.bounds = l.bounds.with(at)
			}
		}
	}
	return l
}

func textWidth(text string, size float64) float64 {
	return canvas.Font(vg.Length(size)).Width(text).Points()
}

// minus typesets the signs of numbers.
func minus(numbers string) string { return strings.ReplaceAll(numbers, "-", "−") }

func (l *layout) labelOf(p scene.Part) string {
	if p.Kind == scene.Node {
		return minus(p.Label)
	}
	if l.Topology == topology.Excess {
		return shorten(p.Label, labelSize, widestCode)
	}
	return shorten(p.Label, labelSize, widestLabel)
}

// shorten cuts the middle out of a name that is too wide, since names tend to differ at their ends.
func shorten(name string, size, width float64) string {
	const thinnest = 2 // of letters
	name = render.Printable(name)
	letters := []rune(name)
	for keep := min(len(letters)-1, int(width/thinnest)); keep > 0 && textWidth(name, size) > width; keep-- {
		name = string(letters[:keep/2]) + "…" + string(letters[len(letters)-(keep+1)/2:])
	}
	return name
}

// distance is how far a point lies outside a device or a dot.
func (l *layout) distance(part int, p point) float64 {
	at, radius := l.places[part].at, l.places[part].radius
	switch d := p - at; l.Parts[part].Kind {
	case scene.Processor:
		return boxAround(at, complex(radius, radius)).distance(p)
	case scene.VNS:
		side := radius / math.Sqrt2
		return boxAround(0, complex(side, side)).distance(d * cmplx.Rect(1, math.Pi/4))
	default:
		return cmplx.Abs(d) - radius
	}
}

// room returns the least distance from a link's path to a device that is not one of its ends. Labels count too,
// and so do the parallel links before it.
func (l *layout) room(link int, p path) float64 {
	hull := box{p[0], p[0]}
	for _, at := range p {
		hull = hull.with(at)
	}
	least, points := 4*clearance, p.samples()
	for other := link - 1; l.parallel(link, other); other-- {
		middle, _ := p.along(0.5)
		taken, _ := l.places[other].path.along(0.5)
		least = min(least, 0.6*cmplx.Abs(middle-taken))
	}
	for _, label := range l.labels {
		if hull.distance(between(label.from, label.to, 0.5)) < cmplx.Abs(label.size()) {
			for _, at := range points {
				least = min(least, label.distance(at)*clearance) // one point of clearance from a label is enough
			}
		}
	}
	for _, d := range l.obstacles {
		centre, reach := l.places[d].at, 1.5*l.places[d].radius+least
		if d == l.Parts[link].A || d == l.Parts[link].B || hull.distance(centre) > reach {
			continue
		}
		for _, at := range points {
			if off := at - centre; math.Abs(real(off)) < reach && math.Abs(imag(off)) < reach {
				least = min(least, l.distance(d, at))
			}
		}
	}
	return least
}

// parallel reports whether another part, which has its path already, is a link between the same two switches.
func (l *layout) parallel(link, other int) bool {
	p, q := l.Parts[link], l.Parts[other]
	return q.Kind == scene.Link && q.Use == scene.Network && p.Use == q.Use && p.A == q.A && p.B == q.B && l.places[other].path != nil
}

// clearest returns the first path that leaves enough room, or else the one that leaves most.
func (l *layout) clearest(link int, enough float64, paths iter.Seq[path]) (best path, found bool) {
	most := math.Inf(-1)
	for p := range paths {
		room := l.room(link, p)
		if room >= enough {
			return p, true
		}
		if room > most+1e-6 {
			best, most = p, room
		}
	}
	return best, false
}

// bends yields a line, and then ever wider bows and waves to either side.
func bends(a, b point) iter.Seq[path] {
	return func(yield func(path) bool) {
		if !yield(path{a}.lineTo(b)) {
			return
		}
		aside := unit(b-a) * 1i
		for width := 6.0; width <= 96; width += 6 {
			for _, by := range [...][2]float64{{1, 1}, {-1, -1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}} {
				if !yield(path{a, between(a, b, 0.25) + scale(aside, by[0]*width), between(a, b, 0.75) + scale(aside, by[1]*width), b}) {
					return
				}
			}
		}
	}
}

func (l *layout) ends(link int) (a, b point) {
	return l.places[l.Parts[link].A].at, l.places[l.Parts[link].B].at
}

// bend gives a link the straightest path that is clear, and reports whether there is one.
func (l *layout) bend(link int) (found bool) {
	l.places[link].path, found = l.clearest(link, clearance, bends(l.ends(link)))
	return found
}

// nodeOf returns the node of a device, or a node itself.
func (l *layout) nodeOf(part int) int {
	if l.Parts[part].Kind == scene.Node {
		return part
	}
	return l.Parts[part].Node
}

func (l *layout) has(kind scene.Kind) bool {
	return slices.ContainsFunc(l.Parts, func(p scene.Part) bool { return p.Kind == kind })
}

// widest returns the most devices that any node has in a row.
func (l *layout) widest(row int) (most int) {
	for _, n := range l.nodes {
		most = max(most, len(l.places[n].rows[row]))
	}
	return most
}
