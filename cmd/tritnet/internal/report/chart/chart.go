package chart

import (
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/canvas"
)

// Lengths, in points.
const (
	width      = 252 // 3.5 inches
	height     = 172 // without the legend
	margin     = 4
	textSize   = 8
	smallSize  = 7
	rowHeight  = 13 // of a name on a categorical axis
	markerSize = 2.4
)

// NotComputed marks what a partial result lacks.
const NotComputed = "(not computed)"

// Chart is one plot.
type Chart struct {
	Title   string // for screen readers; a paper has its own caption
	Heading string // stands above the plot, to tell it from its fellows
	X, Y    Axis
	Legend  string // what the series differ in
	Series  []Series
	Hollow  string // what a hollow marker means
	Events  []Event
	// Pending lists the names, by index, whose rows are marked as NotComputed.
	Pending []int
	// RowStyles, if set, gives each name a style of its own in place of the series'.
	RowStyles []int
}

// Axis says how values are placed. Only the vertical axis can have names.
type Axis struct {
	Label string
	// Names makes the axis categorical, from the top down. A value is then an index.
	Names []string
	// Log makes it logarithmic. An exact 0 then gets a place of its own, behind a break.
	Log   bool
	Whole bool // ticks fall on whole numbers
	// Include holds values that must be within range, such as 0 or the extremes of other panels.
	Include []float64
}

// Shape says how a series is drawn.
type Shape int

// The shapes.
const (
	Curve  Shape = iota // markers on a line, in a band
	Dots                // markers with whiskers
	Trace               // a line alone
	Stairs              // a line that holds each value until the next, without markers
	Front               // Dots on stairs
	Bars                // a bar from Low to High along a categorical axis, shaded by the series' place among all
)

// Series is a set of points in one style.
type Series struct {
	Name   string // for the legend, or empty
	Style  int    // below Styles
	Shape  Shape
	Points []Point
}

// Point is a value and its interval, which is vertical unless the vertical axis has names.
// A Y that is NaN breaks a line. Low and High are NaN without an interval, and one of them is if it has no end.
type Point struct {
	X, Y, Low, High float64
	Hollow          bool
	// Bound marks a value that is known only to lie below this one. It is drawn as an arrow.
	Bound bool
	Label string
}

// Open reports whether the interval has only one bound. It is then drawn to the end of the axis.
func (p Point) Open() bool { return math.IsNaN(p.Low) != math.IsNaN(p.High) }

// Event is a moment to mark with a vertical line.
type Event struct {
	X     float64
	Name  string
	Style int // 0, 1 or 2
}

// Draw draws the chart, which must have a point.
func (ch *Chart) Draw() *canvas.Picture {
	p := plot.New()
	p.BackgroundColor = nil
	x, y := ch.scales()
	x.apply(&p.X)
	y.apply(&p.Y)
	p.X.Tick.Label.YAlign -= 0.25 // or an exponent touches its tick
	p.Add(&painter{Chart: ch, x: x, y: y})

	body := vg.Length(height)
	if n := len(ch.Y.Names); n > 0 {
		body = min(max(vg.Length(n)*ch.rowHeight()+34, 90), 600)
	}
	across := vg.Length(width - 50)
	if ch.Y.Names != nil {
		across = width - 85
	}
	p.X.Label.Text, p.Y.Label.Text = fold(p.X.Label.Text, across), fold(p.Y.Label.Text, body-25)
	head := ch.header()
	return canvas.Draw(width, body+head.height+2*margin, ch.Title, func(c draw.Canvas) {
		c = draw.Crop(c, margin, -margin, margin, -margin)
		head.draw(c)
		p.Draw(draw.Crop(c, 0, -2, 0, -head.height-2))
	})
}

// fold breaks the label of an axis that is too short for it: before its unit, or else near its middle.
func fold(label string, room vg.Length) string {
	font := canvas.Font(textSize)
	if font.Width(label) <= room {
		return label
	}
	at := strings.LastIndex(label, " (")
	if at < 0 || font.Width(label[:at]) > room {
		at = strings.LastIndex(label[:len(label)*3/5], " ")
	}
	if at < 0 {
		return label
	}
	return label[:at] + "\n" + label[at+1:]
}

func (ch *Chart) rowHeight() vg.Length {
	if ch.Series[0].Shape == Bars {
		return 9
	}
	return max(rowHeight, vg.Length(len(ch.Series))*5.5+6)
}

// HasZeroBreak reports whether a logarithmic axis has a separate place for 0.
func (ch *Chart) HasZeroBreak() bool {
	x, y := ch.scales()
	return x.zero || y.zero
}

func (ch *Chart) scales() (x, y scale) {
	var xs, ys, bounds []float64
	for _, s := range ch.Series {
		for _, p := range s.Points {
			xs, ys = append(xs, p.X), append(ys, p.Y)
			bounds = append(bounds, p.Low, p.High)
		}
	}
	for _, e := range ch.Events {
		xs = append(xs, e.X)
	}
	if ch.Y.Names != nil {
		return newScale(ch.X, xs, bounds, 5), newScale(ch.Y, ys, nil, 0)
	}
	return newScale(ch.X, xs, nil, 6), newScale(ch.Y, ys, bounds, 6)
}
