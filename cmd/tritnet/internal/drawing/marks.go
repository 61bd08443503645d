package drawing

import (
	"math"
	"math/cmplx"
	"strconv"
	"strings"

	"gonum.org/v1/plot/text"

	"github.com/tritnet/tritnet/faults/scene"
)

// Look is all that decides how a part is drawn.
type Look struct {
	scene.State
	Dead bool // a link whose end has failed
}

// figure is a part with its place and its look.
type figure struct {
	scene.Part
	place
	Look
	overview bool
}

var (
	edge       = solid(ink, 1.1)
	failure    = solid(vermilion, 3)
	downEdge   = dashed(vermilion, 2.4, 2, 2)
	lentFill   = mix(orange, white, 0.15)
	failedFill = mix(vermilion, ink, 0.15)
)

func (p pen) draw(f figure) {
	switch {
	case f.Kind == scene.Link:
		p.link(f, f.line())
	case f.overview:
		p.dot(f)
	case f.Kind != scene.Node:
		p.device(f)
	default:
		p.node(f)
	}
}

func (f figure) failed() bool { return f.Failed >= f.Size }

func (f figure) line() line {
	switch {
	case f.failed():
		return dashed(vermilion, 1.3, 3, 3)
	case f.Dead:
		return dashed(grey(0x98), 0.9, 1.5, 2.5)
	case f.Role != scene.Usual:
		return solid(mix(orange, ink, 0.12), 3)
	case f.Use == scene.Tunnel:
		return dashed(green, 2, 9, 3.5)
	case f.Use == scene.Backup:
		return dashed(blue, 1.3, 6, 2, 1.5, 2)
	case f.Width > 1:
		return solid(grey(0x55), 3)
	case f.overview:
		return solid(grey(0x80), 0.7)
	case f.Use == scene.Network:
		return solid(grey(0x55), 1)
	}
	return solid(grey(0x55), 0.8)
}

func (p pen) link(f figure, l line) {
	p.stroke(f.path, l)
	if f.Failed == 0 && f.Width <= 1 {
		return
	}
	at, direction := f.path.along(0.5)
	if f.Failed == 0 {
		// Off the middle, where a route has its arrow.
		at, _ = f.path.along(0.35)
		p.shape(circle(at, 7), white, edge)
		p.write(at, centred(9, ink), strconv.Itoa(f.Width))
		return
	}
	if f.failed() {
		p.cross(at, direction*(4+4i), solid(vermilion, 2.2))
	} else {
		p.spot(at)
	}
}

// spot marks a group of parts in which some have failed.
func (p pen) spot(at point) { p.shape(circle(at, 4), failedFill, solid(white, 0.8)) }

func (f figure) body() path {
	r := complex(f.radius, 0)
	switch f.Kind {
	case scene.Processor:
		return polygon(f.at+r*(-1-1i), f.at+r*(1-1i), f.at+r*(1+1i), f.at+r*(-1+1i))
	case scene.VNS:
		return polygon(f.at-r, f.at-r*1i, f.at+r, f.at+r*1i)
	case scene.InnerNetwork:
		const corner = 0.5 + 0.866i
		return polygon(f.at-r, f.at-r*corner, f.at-r*corner*corner, f.at+r, f.at+r*corner, f.at+r*corner*corner)
	}
	return circle(f.at, f.radius)
}

// crossOut draws a cross behind a device, with arms that stand out from it.
func (p pen) crossOut(f figure) {
	reach := f.radius*map[scene.Kind]float64{scene.Processor: 1, scene.VNS: 0.5, scene.InnerNetwork: 0.68, scene.Switch: 0.71, scene.Node: 0.71}[f.Kind] + 4.5
	p.cross(f.at, complex(reach, reach), failure)
	p.shape(f.body(), failedFill, solid(failedFill, edge.width))
}

// paint fills a device or a dot according to its role. A shared one is half filled.
func (p pen) paint(f figure, usual colour) {
	body, r := f.body(), complex(f.radius, 0)
	switch f.Role {
	case scene.Idle:
		p.shape(body, white, dashed(ink, 1, 3, 2))
	case scene.Borrowed:
		p.shape(body, lentFill, solid(ink, 2.4))
	case scene.Shared:
		p.fill(body, white)
		lower := polygon(f.at-r, f.at+r, f.at+r*(1+1i), f.at+r*(-1+1i))
		if f.Kind == scene.Node {
			lower = path{f.at + r}.arc(f.at, math.Pi)
		}
		p.shape(lower, lentFill, edge)
		p.stroke(body, edge)
	default:
		p.shape(body, usual, edge)
	}
}

func (p pen) device(f figure) {
	size := labelSize * f.radius / max(f.radius, half) // smaller in a legend
	if f.failed() {
		p.crossOut(f)
		p.write(f.at, centred(size, white), f.label)
		return
	}
	p.paint(f, map[scene.Kind]colour{
		scene.Switch: white, scene.Processor: grey(0xd4), scene.VNS: mix(sky, white, 0.45), scene.InnerNetwork: grey(0xee),
	}[f.Kind])
	if f.Serves == "" {
		p.write(f.at, centred(size, ink), f.label)
		return
	}
	lent := minus(f.Serves)
	if nodes := strings.Fields(f.Serves); len(nodes) > 1 {
		lent = "×" + strconv.Itoa(len(nodes))
	}
	small, below := size*0.9, complex(0, f.radius/2)
	bold := centred(min(small, small*(2*half-6)/textWidth(lent, small)), ink)
	bold.bold = true
	p.write(f.at-below*0.9, centred(small, ink), f.label)
	p.write(f.at+below*0.95, bold, lent)
}

func (p pen) outline(f figure) {
	switch {
	case f.Lost > 0:
		p.shape(f.path, mix(vermilion, white, 0.9), dashed(vermilion, 1.8, 6, 3))
	case f.Down > 0:
		p.shape(f.path, white, downEdge)
	default:
		p.shape(f.path, grey(0xf6), solid(grey(0xa8), 0.9))
	}
}

func (p pen) node(f figure) {
	p.outline(f)
	number, below := centred(nodeSize, ink), f.Speed
	number.bold = true
	if f.Lost > 0 {
		below = "lost"
	} else if f.Down > 0 {
		below = "down"
	}
	if below == "" {
		p.write(f.labelAt, number, f.label)
		return
	}
	p.write(f.labelAt-6i, number, f.label)
	p.write(f.labelAt+7.5i, centred(speedSize*min(1, 2*real(nodeLabel)/textWidth(below, speedSize)), ink), below)
}

// dot is a node of an overview, or a block of switches.
func (p pen) dot(f figure) {
	fill := grey(0xe4)
	if f.Kind == scene.Switch {
		fill = white
	}
	switch {
	case f.Lost > 0:
		p.crossOut(f)
	case f.Down > 0:
		p.shape(f.body(), white, downEdge)
	default:
		p.paint(f, fill)
	}
	if f.Lost == 0 && f.Failed > 0 {
		p.spot(f.at)
	}
	s := centred(labelSize, ink)
	if f.turned {
		s.angle, s.align = cmplx.Phase(f.labelAt), text.XLeft
		if real(f.labelAt) < -1e-6 {
			s.angle, s.align = s.angle+math.Pi, text.XRight
		}
	}
	p.write(f.labelAt, s, f.label)
}

// band lies under a route.
func (p pen) band(way path) { p.stroke(way, solid(yellow, 8.5)) }

// step is a link of a route.
func (p pen) step(way path) {
	p.stroke(way, solid(ink, 2.6))
	at, direction := way.along(0.5)
	p.arrowhead(at, direction, ink)
}

// busy gives the line of a link at a share of the highest utilization: ever wider and darker.
func busy(share float64) line {
	if share <= 0 {
		return dashed(grey(0xa0), 0.8, 1.5, 2.5)
	}
	c := mix(mix(sky, white, 0.25), blue, min(2*share, 1))
	return solid(mix(c, colour{B: 0x30}, max(0, 2*share-1)*0.8), 0.8+5.2*share)
}
