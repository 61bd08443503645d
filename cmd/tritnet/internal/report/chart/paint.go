package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/canvas"
	"github.com/tritnet/tritnet/internal/lists"
)

const (
	crowded   = 25 // points in a curve, beyond which only some get a marker
	markerGap = 16 // points between those
	bandAlpha = 0x30
)

// painter is the gonum plotter that draws everything within the axes.
type painter struct {
	*Chart
	x, y  scale
	c     draw.Canvas
	lines []vg.Rectangle // the steps of fronts, which labels keep clear of
}

// spot is a point on the page, with the ends of its interval.
type spot struct {
	Point
	at, low, high vg.Point
}

func (s spot) spread() bool { return s.low != s.high }

// lower is the direction of lower values.
func (ch *Chart) lower() vg.Point {
	if ch.Y.Names != nil {
		return vg.Point{X: -1}
	}
	return vg.Point{Y: -1}
}

func (p *painter) page(x, y float64) vg.Point {
	return vg.Point{X: p.c.X((x - p.x.min) / (p.x.max - p.x.min)), Y: p.c.Y((y - p.y.min) / (p.y.max - p.y.min))}
}

// Plot draws in layers, so that no band hides another series' line.
func (p *painter) Plot(c draw.Canvas, _ *plot.Plot) {
	p.c = c
	p.grid()
	p.pending()
	all := make([][]spot, len(p.Series))
	for i, s := range p.Series {
		all[i] = p.spots(i)
		switch s.Shape {
		case Curve:
			p.band(s, all[i])
		case Bars:
			p.bars(i, all[i])
		}
	}
	for _, e := range p.Events {
		x := p.page(p.x.place(e.X), 0).X
		if p.Series[0].Shape == Bars { // or the darkest would hide it
			c.StrokeLine2(draw.LineStyle{Color: color.White, Width: 1.8}, x, c.Min.Y, x, c.Max.Y)
		}
		c.StrokeLine2(eventStyles[e.Style], x, c.Min.Y, x, c.Max.Y)
	}
	for i, s := range p.Series {
		if s.Shape != Dots && s.Shape != Bars {
			p.line(s, all[i])
		}
	}
	p.offset(all)
	for i, s := range p.Series {
		if s.Shape == Curve || s.Shape == Dots || s.Shape == Front {
			p.markers(s, all[i])
		}
	}
	p.labels(slices.Concat(all...))
}

func (p *painter) grid() {
	c := p.c
	shared := p.Y.Names != nil && len(p.Series) > 1 // stripes show which markers belong to a row
	for row := 0.0; shared && p.Series[0].Shape != Bars && int(row) < len(p.Y.Names); row += 2 {
		c.SetColor(color.Gray{0xf2})
		c.Fill(vg.Rectangle{Min: p.page(p.x.min, -row-0.5), Max: p.page(p.x.max, -row+0.5)}.Path())
	}
	for _, t := range p.x.ticks {
		if x := p.page(t.Value, 0).X; !t.IsMinor() {
			c.StrokeLine2(gridStyle, x, c.Min.Y, x, c.Max.Y)
		}
	}
	for _, t := range p.y.ticks {
		if y := p.page(0, t.Value).Y; !t.IsMinor() && !shared {
			c.StrokeLine2(gridStyle, c.Min.X, y, c.Max.X, y)
		}
	}
	slashes := func(at, along vg.Point) {
		for _, side := range []vg.Length{-1, 1} {
			mid := at.Add(along.Scale(side * 1.2))
			c.StrokeLine2(draw.LineStyle{Color: colour(3), Width: 0.5}, mid.X-1.8, mid.Y-1.8, mid.X+1.8, mid.Y+1.8)
		}
	}
	if p.x.zero {
		slashes(p.page((p.x.zeroAt+p.x.floor)/2, p.y.min), vg.Point{X: 1})
	}
	if p.y.zero {
		slashes(p.page(p.x.min, (p.y.zeroAt+p.y.floor)/2), vg.Point{Y: 1})
	}
}

func (p *painter) pending() {
	font := canvas.Font(smallSize)
	font.XAlign = draw.XCenter
	for _, row := range p.Pending {
		p.c.FillText(font, vg.Point{X: p.c.Center().X, Y: p.page(0, p.y.place(float64(row))).Y - textDrop}, NotComputed)
	}
}

func (p *painter) spots(series int) []spot {
	s := p.Series[series]
	aside := 0.0 // series share a category's row
	if n := float64(len(p.Series)); p.Y.Names != nil && s.Shape != Bars {
		aside = ((n-1)/2 - float64(series)) / (n + 1)
	}
	spots := make([]spot, len(s.Points))
	for i, pt := range s.Points {
		x, y := p.x.place(pt.X), p.y.place(pt.Y)+aside
		at := p.page(x, y)
		spots[i] = spot{pt, at, at, at}
		switch {
		case !(pt.Low < pt.High) && !pt.Open():
		case p.Y.Names != nil:
			low, high := p.x.interval(pt)
			spots[i].low, spots[i].high = p.page(low, y), p.page(high, y)
		default:
			low, high := p.y.interval(pt)
			spots[i].low, spots[i].high = p.page(x, low), p.page(x, high)
		}
	}
	return spots
}

// offset moves apart the bounds and zeros that several curves share. Equal numbers of trials give equal bounds, so that is common.
func (p *painter) offset(all [][]spot) {
	stacks := map[vg.Point][]*spot{}
	for i, spots := range all {
		for j, s := range spots {
			if p.Series[i].Shape == Curve && (s.Bound || p.y.Log && s.Y == 0) {
				stacks[s.at] = append(stacks[s.at], &spots[j])
			}
		}
	}
	for _, stack := range stacks {
		for i, s := range stack {
			s.at.X += (vg.Length(i) - vg.Length(len(stack)-1)/2) * min(5, 14/vg.Length(len(stack)))
		}
	}
}

// stretches returns the runs of points that a line may join. Gaps, bounds and zeros behind a break stand alone.
func (p *painter) stretches(spots []spot) [][]spot {
	var runs [][]spot
	joined := false
	for _, s := range spots {
		alone := s.Bound || p.x.Log && s.X == 0 || p.y.Log && s.Y == 0
		switch {
		case math.IsNaN(s.Y):
			alone = true
		case joined && !alone:
			runs[len(runs)-1] = append(runs[len(runs)-1], s)
		default:
			runs = append(runs, []spot{s})
		}
		joined = !alone
	}
	return runs
}

func (p *painter) band(s Series, spots []spot) {
	tint := colour(s.Style)
	tint.A = bandAlpha
	spots = slices.Clone(spots)
	for i, at := range spots {
		if math.IsNaN(at.Low + at.High) { // a band that narrowed to this point would show it as exact
			spots[i].Y = math.NaN()
		}
	}
	for _, run := range p.stretches(spots) {
		if !slices.ContainsFunc(run, spot.spread) {
			continue
		}
		if len(run) == 1 {
			p.whisker(s, run[0])
			continue
		}
		lows := lists.Map(run, func(at spot) vg.Point { return at.low })
		highs := simplify(lists.Map(run, func(at spot) vg.Point { return at.high }))
		slices.Reverse(highs)
		p.c.FillPolygon(tint, append(simplify(lows), highs...))
	}
}

func (p *painter) line(s Series, spots []spot) {
	for _, run := range p.stretches(spots) {
		if len(run) == 1 && s.Shape == Trace { // a value between two gaps has no line to show it
			p.c.SetColor(colour(s.Style))
			p.c.Fill(around(run[0].at, 0.7).Path())
		}
		var line []vg.Point
		for i, at := range run {
			if i > 0 && (s.Shape == Stairs || s.Shape == Front) {
				if s.Shape == Stairs && at.Y == run[i-1].Y && i < len(run)-1 {
					continue
				}
				line = append(line, vg.Point{X: at.at.X, Y: run[i-1].at.Y})
			}
			line = append(line, at.at)
		}
		for i := 1; s.Shape == Front && i < len(line); i++ {
			a, b := line[i-1], line[i]
			p.lines = append(p.lines, vg.Rectangle{Min: vg.Point{X: a.X - 1, Y: min(a.Y, b.Y) - 1}, Max: vg.Point{X: b.X + 1, Y: max(a.Y, b.Y) + 1}})
		}
		p.c.StrokeLines(lineStyle(s.Style), simplify(line))
	}
}

// simplify keeps, of each half point of a line's width, only its lowest and highest corners. No peak is lost.
func simplify(line []vg.Point) []vg.Point {
	var kept []vg.Point
	for len(line) > 0 {
		n, low, high := 1, 0, 0
		for ; n < len(line) && line[n].X-line[0].X < 0.5; n++ {
			if line[n].Y < line[low].Y {
				low = n
			}
			if line[n].Y > line[high].Y {
				high = n
			}
		}
		kept = append(kept, line[0], line[min(low, high)], line[max(low, high)], line[n-1])
		line = line[n:]
	}
	return slices.Compact(kept)
}

func (p *painter) bars(series int, spots []spot) {
	var path vg.Path
	half := vg.Point{Y: (p.page(0, 0.42).Y - p.page(0, 0).Y)}
	for _, s := range spots {
		path = append(path, vg.Rectangle{Min: s.low.Sub(half), Max: s.high.Add(half)}.Path()...)
	}
	p.c.SetColor(shade(series, len(p.Series)))
	p.c.Fill(path)
}

func (p *painter) whisker(s Series, at spot) {
	if at.Bound || max(distance(at.at, at.low), distance(at.at, at.high)) < markerSize { // it would only blur the marker
		return
	}
	tip := vg.Point{X: p.lower().Y, Y: p.lower().X}.Scale(1.6)
	lines := [][]vg.Point{{at.low, at.high}}
	if !math.IsNaN(at.Low) {
		lines = append(lines, []vg.Point{at.low.Sub(tip), at.low.Add(tip)})
	}
	if !math.IsNaN(at.High) {
		lines = append(lines, []vg.Point{at.high.Sub(tip), at.high.Add(tip)})
	}
	p.c.StrokeLines(draw.LineStyle{Color: colour(s.Style), Width: 0.7}, lines...)
}

func (p *painter) markers(s Series, spots []spot) {
	type kind struct{ hollow, bound bool }
	type cell struct {
		kind
		x, y int
	}
	last, covered := map[kind]vg.Point{}, map[cell]bool{}
	for i, at := range spots {
		if p.RowStyles != nil && !math.IsNaN(at.Y) {
			s.Style = p.RowStyles[int(at.Y)]
		}
		k := kind{at.Hollow, at.Bound}
		before, seen := last[k]
		here := cell{k, int(at.at.X / 1.5), int(at.at.Y / 1.5)}
		switch {
		case math.IsNaN(at.Y) || len(spots) > crowded && covered[here]:
			continue
		case s.Shape != Curve || at.Open():
			p.whisker(s, at)
		case len(spots) > crowded && !seen && k == (kind{}) && at.at.X-spots[0].at.X < vg.Length(s.Style%4)*markerGap/4:
			continue // staggered, so that curves which coincide do not hide each other's markers
		case len(spots) > crowded && seen && i < len(spots)-1 && at.at.X-before.X < markerGap:
			continue
		}
		last[k], covered[here] = at.at, true
		if at.Bound {
			drawBound(p.c, s.Style, at.at, p.lower())
		}
		if !at.Bound || len(p.Series) > 1 { // in grey, only the marker tells whose bound it is
			drawMarker(p.c, s.Style, at.at, at.Hollow)
		}
	}
}
