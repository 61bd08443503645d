package chart

import (
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/canvas"
)

const (
	legendLine = 10.5
	sampleGap  = 3
	entryGap   = 8

	longestEntry     = width - 2*margin - sampleGap - 15
	mostHeadingLines = 3
)

// header is the heading and the legend. They stand above the plot, where they hide nothing.
type header struct {
	entries []entry
	height  vg.Length
}

type entry struct {
	text   string
	bold   bool
	room   vg.Length // for the sample
	sample func(c draw.Canvas, middle vg.Point)
	at     vg.Point // from the top left
}

func (ch *Chart) header() header {
	var h header
	var at vg.Point
	newLine := func() {
		if at.X > 0 {
			at = vg.Point{Y: at.Y + legendLine}
		}
	}
	add := func(e entry) {
		e.text = shorten(e.text, longestEntry-e.room, smallSize)
		need := e.room + sampleGap + canvas.Font(smallSize).Width(e.text)
		if at.X+need > width-2*margin {
			newLine()
		}
		e.at = at
		at.X += need + entryGap
		h.entries, h.height = append(h.entries, e), at.Y+legendLine+2
	}
	if ch.Heading != "" {
		lines := []string{ch.Heading}
		if canvas.Font(smallSize).Width(ch.Heading) > longestEntry {
			lines = strings.SplitAfterN(ch.Heading, ", ", mostHeadingLines)
		}
		for _, line := range lines {
			add(entry{text: strings.TrimSpace(line), bold: true})
		}
		newLine()
	}
	if ch.Legend != "" {
		add(entry{text: ch.Legend + ":"})
		at.X -= entryGap / 2
	}
	hollow, bound := false, false
	for i, s := range ch.Series {
		if s.Name != "" {
			add(ch.seriesEntry(i))
		}
		hollow = hollow || slices.ContainsFunc(s.Points, func(p Point) bool { return p.Hollow })
		bound = bound || slices.ContainsFunc(s.Points, func(p Point) bool { return p.Bound })
	}
	if hollow {
		add(entry{text: "hollow: " + ch.Hollow, room: 6, sample: func(c draw.Canvas, at vg.Point) { drawMarker(c, ch.Series[0].Style, at, true) }})
	}
	if bound {
		add(entry{text: "upper bound", room: arrowLength, sample: func(c draw.Canvas, at vg.Point) {
			drawBound(c, Styles-1, at.Sub(ch.lower().Scale(arrowLength/2.0)), ch.lower())
		}})
	}
	var named []string
	for _, e := range ch.Events {
		if !slices.Contains(named, e.Name) {
			named = append(named, e.Name)
			add(entry{text: e.Name, room: 2, sample: func(c draw.Canvas, at vg.Point) {
				c.StrokeLine2(eventStyles[e.Style], at.X, at.Y-4, at.X, at.Y+4)
			}})
		}
	}
	return h
}

func (ch *Chart) seriesEntry(i int) entry {
	s := ch.Series[i]
	e := entry{text: s.Name, room: 18}
	if s.Shape == Dots || s.Shape == Bars {
		e.room = 7
	}
	e.sample = func(c draw.Canvas, at vg.Point) {
		switch s.Shape {
		case Bars:
			c.SetColor(shade(i, len(ch.Series)))
			c.Fill(vg.Rectangle{Min: at.Sub(vg.Point{X: 3.5, Y: 3}), Max: at.Add(vg.Point{X: 3.5, Y: 3})}.Path())
		case Curve, Front, Trace, Stairs:
			c.StrokeLine2(lineStyle(s.Style), at.X-9, at.Y, at.X+9, at.Y)
		}
		if s.Shape == Curve || s.Shape == Front || s.Shape == Dots {
			drawMarker(c, s.Style, at, false)
		}
	}
	return e
}

func (h header) draw(c draw.Canvas) {
	for _, e := range h.entries {
		at := vg.Point{X: c.Min.X + e.at.X, Y: c.Max.Y - e.at.Y - legendLine/2}
		if e.sample != nil {
			e.sample(c, at.Add(vg.Point{X: e.room / 2}))
			at.X += e.room + sampleGap
		}
		c.FillText(canvas.Styled(smallSize, e.bold), at.Sub(vg.Point{Y: textDrop}), e.text)
	}
}

// textDrop is how far below a line's middle its text is anchored.
const textDrop = 3.2
