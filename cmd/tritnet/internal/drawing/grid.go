package drawing

import "github.com/tritnet/tritnet/faults/scene"

// grid puts each switch at a crossing, with its node's other devices above and to the right of it,
// where the links between switches leave room.
func (l *layout) grid() {
	const pitch, rowGap, cellGap = 38, 44, 20
	margin := l.switchRadius + 6
	origins := [3]point{vnsRow: complex(margin+28, -margin-12), processorRow: complex(margin+12, -margin-12)}
	if l.widest(vnsRow) > 0 {
		origins[processorRow] -= complex(0, rowGap+4*float64(max(l.widest(processorRow), l.widest(vnsRow))-1))
	}
	cell := boxAround(0, complex(margin, margin))
	for row, origin := range origins {
		if count := l.widest(row); count > 0 && row != switchRow {
			last := origin + complex(pitch*float64(count-1), 0)
			cell = cell.with(last + complex(half+7, -half-7))
		}
	}
	labelAt := origins[processorRow] + complex(pitch*float64(l.widest(processorRow)-1)+half+3+real(nodeLabel), -10)
	if !l.has(scene.Processor) {
		labelAt = complex(margin+10, -margin-4)
	}
	cell = cell.with(labelAt + complex(real(nodeLabel)+3, -imag(nodeLabel)-3))
	step := cell.size() + cellGap + cellGap*1i
	crossing := func(n int) point { return complex(float64(n%l.Columns)*real(step), float64(n/l.Columns)*imag(step)) }
	for _, n := range l.nodes {
		p, at := &l.places[n], crossing(n)
		for row, devices := range p.rows {
			for i, d := range devices {
				l.places[d].at = at + origins[row] + complex(pitch*float64(i), 0)
			}
		}
		p.path, p.labelAt, p.anchor = box{at + cell.from, at + cell.to}.outline(7), at+labelAt, at+cell.to-6-6i
		l.labels = append(l.labels, boxAround(p.labelAt, nodeLabel))
	}
	for i, link := range l.links {
		p := l.Parts[link]
		if p.Use == scene.Network {
			l.lattice(link, margin+cellGap/4)
		} else if !l.bend(link) && p.Use != scene.Inner {
			// It keeps to the gutters between the cells.
			aside := complex(cellGap*0.4+float64(i%3)*2, cellGap*0.6+float64(i%3)*2)
			a, b := l.toGutter(p.A, crossing(l.nodeOf(p.A))+cell.to+aside), l.toGutter(p.B, crossing(l.nodeOf(p.B))+cell.to+aside)
			l.places[link].path = rounded(6, a[0], a[1], a[2], complex(real(a[2]), imag(a[3])), complex(real(b[2]), imag(a[3])), b[2], b[1], b[0])
		}
	}
}

// toGutter leads from a device, beneath its row, to the gutter that passes through a corner.
func (l *layout) toGutter(device int, corner point) [4]point {
	p := l.places[device]
	under := p.at + complex(p.radius, p.radius+clearance+2)
	return [4]point{p.at, under, complex(real(corner), imag(under)), corner}
}

// lattice joins neighbours by a line. A link that wraps round runs back beside its row or column.
func (l *layout) lattice(link int, beside float64) {
	a, b := l.ends(link)
	line := path{a}.lineTo(b)
	if l.room(link, line) < clearance/2 {
		out := scale(unit(b-a), l.places[l.Parts[link].A].radius+12)
		aside := scale(unit(b-a), beside) * 1i
		line = path{a, a - out, a - out + aside, a + aside}.lineTo(b + aside)
		line = append(line, b+out+aside, b+out, b)
	}
	l.places[link].path = line
}

// dotGrid lays out an overview.
func (l *layout) dotGrid() {
	l.obstacles = l.nodes
	step := 52.0
	for _, n := range l.nodes {
		step = max(step, textWidth(l.places[n].label, labelSize)+2*dotRadius+12)
	}
	for _, n := range l.nodes {
		p := &l.places[n]
		p.at, p.radius = scale(complex(float64(n%l.Columns), float64(n/l.Columns)), step), dotRadius
		width := textWidth(p.label, labelSize)
		p.labelAt, p.anchor = p.at+complex(dotRadius+width/2, -dotRadius-6), p.at+dotRadius*(2+2i)
		l.bounds = l.bounds.with(p.labelAt + complex(width/2, -labelSize)).with(p.at + dotRadius*(-1+3i))
	}
	for _, link := range l.links {
		if l.Parts[link].Use == scene.Network {
			l.lattice(link, dotRadius+2*clearance)
			continue
		}
		a, b := l.ends(link)
		l.places[link].path, _ = l.clearest(link, clearance, func(yield func(path) bool) {
			for p := range bends(a, b) {
				if !p.straight() && !yield(p) { // a line may lie on another link
					return
				}
			}
		})
	}
}
