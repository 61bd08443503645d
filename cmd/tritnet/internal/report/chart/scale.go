package chart

import (
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"gonum.org/v1/plot"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/canvas"
)

// scale places values along a linear gonum axis: as they are, as their logarithms, or as rows from the top.
type scale struct {
	Axis
	min, max float64 // places
	zero     bool    // a logarithmic axis has a place for 0
	zeroAt   float64
	floor    float64 // the lowest place of a positive value
	ticks    []plot.Tick
}

// newScale fits an axis to values and their bounds, with at most about so many labelled ticks.
func newScale(a Axis, values, bounds []float64, ticks float64) scale {
	s := scale{Axis: a, min: math.Inf(1), max: math.Inf(-1)}
	if a.Names != nil {
		s.min, s.max = 0.5-float64(len(a.Names)), 0.5
		for i, name := range a.Names {
			s.ticks = append(s.ticks, plot.Tick{Value: -float64(i), Label: shorten(name, 0.42*width, smallSize)})
		}
		return s
	}
	for _, v := range slices.Concat(values, bounds, a.Include) {
		if !math.IsNaN(v) && (!a.Log || v > 0) {
			s.min, s.max = min(s.min, s.place(v)), max(s.max, s.place(v))
		}
	}
	if s.min > s.max {
		s.min, s.max = 0, 1
	}
	// Ticks need a range that is wider than rounding errors.
	switch size := max(math.Abs(s.min), math.Abs(s.max)); {
	case a.Log && s.max-s.min < 1e-9:
		s.min, s.max = s.min-0.5, s.max+0.5
	case size < 1e-290:
		s.max = 1
	case !a.Log && s.max-s.min <= size*1e-12:
		s.min, s.max = s.min-size/10, s.max+size/10
	}
	if !a.Log {
		s.linear(ticks)
		return s
	}
	s.logarithmic(ticks)
	if s.zero = slices.Contains(values, 0); s.zero {
		span := s.max - s.min
		s.zeroAt, s.min = s.min-span/10, s.min-span/7
		s.ticks = append(s.ticks, plot.Tick{Value: s.zeroAt, Label: "0"})
	}
	return s
}

func (s scale) place(v float64) float64 {
	switch {
	case s.Names != nil:
		return -v
	case !s.Log:
		return v
	case v <= 0:
		return s.zeroAt
	default:
		return math.Log10(v)
	}
}

// bound is like place, but an interval that reaches 0 runs to the end of a logarithmic range.
func (s scale) bound(v float64) float64 {
	if s.Log && v <= 0 {
		return s.floor
	}
	return s.place(v)
}

// interval places the bounds of a point.
func (s scale) interval(p Point) (low, high float64) {
	switch {
	case math.IsNaN(p.Low):
		return s.min, s.bound(p.High)
	case math.IsNaN(p.High):
		return s.bound(p.Low), s.max
	}
	return s.bound(p.Low), s.bound(p.High)
}

func (s *scale) linear(most float64) {
	low, span := s.min, s.max-s.min
	s.min, s.max = s.min-span/25, s.max+span/25
	if low == 0 {
		s.min = -span / 50
	}
	s.ticks = roundValues(s.min, s.max, most, s.Whole)
}

// roundValues returns the multiples of 1, 2 or 5 times a power of ten within a range, with the same decimals.
func roundValues(low, high, most float64, whole bool) []plot.Tick {
	power := math.Floor(math.Log10((high - low) / most))
	var finer []plot.Tick
	for i := 0; ; i++ {
		decade := power + float64(i/3)
		step := []float64{1, 2, 5}[i%3] * math.Pow(10, decade)
		if whole && step < 1 {
			continue
		}
		var ticks []plot.Tick
		letters := 0
		for k := math.Ceil(low / step); k*step <= high; k++ {
			label := strconv.FormatFloat(k*step+0, 'f', int(max(-decade, 0)), 64)
			if size := max(math.Abs(low), math.Abs(high)); k != 0 && (size >= 1e7 || size < 1e-3) {
				label = scientific(k*step, int(math.Floor(math.Log10(size))-decade))
			} else if k == 0 {
				label = "0"
			} else if size >= 1e4 {
				label = message.NewPrinter(language.English).Sprintf("%.*f", int(max(-decade, 0)), k*step)
			}
			ticks = append(ticks, plot.Tick{Value: k * step, Label: strings.Replace(label, "-", "−", 1)})
			letters += len(label) + 2
		}
		switch {
		case len(ticks) < 2 && finer != nil:
			return finer
		case (high-low)/step <= most+0.5 && letters <= 9*int(most) || len(ticks) < 2: // more would touch
			return ticks
		}
		finer = ticks
	}
}

func scientific(v float64, decimals int) string {
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', decimals, 64), "e")
	n, _ := strconv.Atoi(exponent)
	return digits + "×" + powerOfTen(n)
}

func powerOfTen(n int) string {
	return "10" + canvas.Raised + strings.Replace(strconv.Itoa(n), "-", "−", 1)
}

func (s *scale) logarithmic(most float64) {
	span := s.max - s.min
	s.min, s.max = s.min-span/12, s.max+span/20 // with room for the arrow of a bound
	s.floor = s.min
	if span < 0.75 {
		for _, t := range roundValues(math.Pow(10, s.min), math.Pow(10, s.max), most-1, s.Whole) {
			s.ticks = append(s.ticks, plot.Tick{Value: math.Log10(t.Value), Label: t.Label})
		}
		return
	}
	every := int(math.Ceil(span / most))
	for n := int(math.Floor(s.min)); float64(n) <= s.max; n++ {
		for digit := 1; digit <= 9 && (digit == 1 || span < 7); digit++ {
			t := plot.Tick{Value: float64(n) + math.Log10(float64(digit))}
			switch labelled := digit == 1 && n%every == 0 || span < 2 && (digit == 2 || digit == 5); {
			case t.Value < s.min || t.Value > s.max:
				continue
			case !labelled:
			case s.min > -3.3 && s.max < 5.3:
				t.Label = strconv.FormatFloat(float64(digit)*math.Pow10(n), 'f', max(-n, 0), 64)
			case digit == 1 && n == 0:
				t.Label = "1"
			case digit == 1:
				t.Label = powerOfTen(n)
			default:
				t.Label = strconv.Itoa(digit) + "×" + powerOfTen(n)
			}
			s.ticks = append(s.ticks, t)
		}
	}
}

func (s scale) apply(a *plot.Axis) {
	a.Min, a.Max, a.Padding = s.min, s.max, 0
	a.Color, a.Width = color.Black, 0.5
	a.Label.Text, a.Label.Padding = shorten(s.Label, 0.85*width, textSize), 4
	a.Label.TextStyle.Font, a.Label.TextStyle.Handler = canvas.Font(textSize).Font, canvas.Font(textSize).Handler
	a.Tick.Label.Font, a.Tick.Label.Handler = canvas.Font(smallSize).Font, canvas.Font(smallSize).Handler
	a.Tick.Length, a.Tick.Marker = 3, plot.ConstantTicks(s.ticks)
}
