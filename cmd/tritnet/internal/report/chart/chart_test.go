package chart

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/canvas"
)

func ExampleChart_Draw() {
	ch := Chart{
		X: Axis{Label: "Faults (parts)", Whole: true}, Y: Axis{Label: "Failure probability", Log: true},
		Series: []Series{{Name: "hybrid", Points: []Point{{X: 1, Y: 1e-6, Bound: true}, {X: 2, Y: 0.07, Low: 0.06, High: 0.08}}}},
	}
	fmt.Println(strings.Contains(string(ch.Draw().SVG()), ">upper bound</text>"))
	// Output: true
}

func TestEveryTickStandsWhereItsLabelSays(t *testing.T) {
	plain := strings.NewReplacer("×10"+canvas.Raised, "e", "10"+canvas.Raised, "1e", "−", "-", ",", "")
	rapid.Check(t, func(t *rapid.T) {
		low := math.Pow(10, rapid.Float64Range(-14, 9).Draw(t, "low"))
		high := low * (1 + math.Pow(10, rapid.Float64Range(-18, 12).Draw(t, "ratio")))
		s := newScale(Axis{Log: rapid.Bool().Draw(t, "log")}, []float64{low, high}, nil, float64(rapid.IntRange(5, 6).Draw(t, "ticks")))
		var labels []string
		for _, tick := range s.ticks {
			if tick.IsMinor() {
				continue
			}
			value, err := strconv.ParseFloat(plain.Replace(tick.Label), 64)
			if labels = append(labels, tick.Label); err != nil || math.Abs(s.place(value)-tick.Value) > (s.max-s.min)/1e3 {
				t.Fatalf("%q stands at %g, in %g to %g", tick.Label, tick.Value, s.min, s.max)
			}
		}
		if len(labels) < 2 || len(labels) > 9 || s.place(low) < s.min || s.place(high) > s.max {
			t.Fatalf("%q for %g to %g", labels, low, high)
		}
	})
}

func TestASimplifiedLineKeepsItsPeaks(t *testing.T) {
	line := make([]vg.Point, 100_000)
	for i := range line {
		line[i] = vg.Point{X: vg.Length(i) / 500, Y: vg.Length(i % 7)}
	}
	line[777].Y, line[54_321].Y = 99, -99
	if kept := simplify(line); len(kept) > 1700 || !slices.Contains(kept, line[777]) || !slices.Contains(kept, line[54_321]) {
		t.Errorf("%d points were kept", len(kept))
	}
}

func TestLabelsOfCrowdedPointsDoNotOverlap(t *testing.T) {
	p := painter{c: draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: 200, Y: 140}}}}
	var taken []vg.Rectangle
	for range 5 {
		box, _ := p.freePlace(vg.Point{X: 195, Y: 70}, vg.Point{X: 25, Y: 3.5}, labelGaps, taken)
		if box.Max.X > 200 || slices.ContainsFunc(taken, func(other vg.Rectangle) bool { return overlap(box, other) > 0 }) {
			t.Errorf("%v lies outside, or on one of %v", box, taken)
		}
		taken = append(taken, box)
	}
}

func TestALeaderGoesRoundALabel(t *testing.T) {
	p := painter{c: draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: 200, Y: 140}}}}
	at, label := vg.Point{X: 100, Y: 70}, vg.Rectangle{Min: vg.Point{X: 106, Y: 66}, Max: vg.Point{X: 116, Y: 74}}
	if _, lead := p.freePlace(at, vg.Point{X: 10, Y: 3.5}, []vg.Length{20}, []vg.Rectangle{label}); lead[1].X > at.X {
		t.Errorf("%v crosses %v", lead, label)
	}
}

func TestABandStopsBeforeAPointWithoutAnInterval(t *testing.T) {
	band := func(last Point) string {
		ch := Chart{Series: []Series{{Points: []Point{{X: 1, Y: 2, Low: 1, High: 3}, {X: 2, Y: 2, Low: 1, High: 3}, last}}}}
		return regexp.MustCompile(`opacity.* d="(.*)"`).FindStringSubmatch(string(ch.Draw().SVG()))[1]
	}
	exact, unknown := band(Point{X: 3, Y: 9, Low: 9, High: 9}), band(Point{X: 3, Y: 9, Low: math.NaN(), High: math.NaN()})
	if strings.Count(unknown, "l") != 3 || strings.Count(exact, "l") <= 3 {
		t.Errorf("the band is %s, and %s if the last point is exact", unknown, exact)
	}
}

func TestAnIntervalWithOneBoundRunsToTheEndOfTheAxis(t *testing.T) {
	ch := &Chart{Y: Axis{Names: []string{"a", "b"}}, Series: []Series{{Shape: Dots, Points: []Point{
		{X: 5, Y: 0, Low: 2, High: math.NaN()}, {X: 5, Y: 1, Low: math.NaN(), High: 9},
	}}}}
	p := painter{Chart: ch, c: draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: 200, Y: 140}}}}
	p.x, p.y = ch.scales()
	if at := p.spots(0); at[0].high.X != 200 || at[0].low.X >= at[0].at.X || at[1].low.X != 0 || at[1].high.X <= at[1].at.X {
		t.Errorf("%+v", at)
	}
}

func TestALoneValueOfATraceIsDrawn(t *testing.T) {
	ch := Chart{Series: []Series{{Shape: Trace, Points: []Point{{X: 1, Y: math.NaN()}, {X: 2, Y: 5}, {X: 3, Y: math.NaN()}}}}}
	if svg := string(ch.Draw().SVG()); !strings.Contains(svg, `<path fill="#0072b2"`) {
		t.Error(svg)
	}
}
