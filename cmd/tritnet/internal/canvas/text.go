package canvas

import (
	"fmt"
	"image/color"
	"math"
	"strings"

	stdfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
)

// Raised separates a line of text from its exponent, as in "10" + Raised + "−6".
// It is a control character, so render.Printable keeps it out of users' names.
const Raised = "\x0e"

// An exponent's size and rise, as shares of the size of its line.
const (
	raisedSize = 0.72
	raisedBy   = 0.42
)

// Font returns the style of black text in Liberation Sans, which has the widths of Arial and Helvetica.
func Font(size vg.Length) text.Style {
	return text.Style{
		Color:   color.Black,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Handler: typesetter{text.Plain{Fonts: plot.DefaultTextHandler.Cache()}},
	}
}

// Styled is like Font, but may be bold.
func Styled(size vg.Length, bold bool) text.Style {
	s := Font(size)
	if bold {
		s.Font.Weight = stdfont.WeightBold
	}
	return s
}

type label struct {
	text, exponent string
	at             point
	size           float64
	degrees        float64 // clockwise
	anchor         float64 // the share of its width that lies before `at`
	bold           bool
	width          float64 // with the exponent
}

func (r *recorder) write(f font.Font, at vg.Point, anchor float64, s string) {
	s, exponent, _ := strings.Cut(s, Raised)
	s, exponent = render.Printable(s), render.Printable(exponent)
	r.add(mark{pen: pen{colour: r.colour}, label: &label{
		width: (widthOf(s, f) + raisedSize*widthOf(exponent, f)).Points() * r.zoom(),
		text:  s, exponent: exponent, at: r.place(at), size: f.Size.Points() * r.zoom(),
		degrees: math.Atan2(r.x.y, r.x.x) * 180 / math.Pi, anchor: anchor, bold: f.Weight >= stdfont.WeightBold,
	}})
}

// widthOf measures text as an SVG shows it. A character that the font lacks gets a square.
func widthOf(s string, f font.Font) vg.Length {
	known := strings.Map(func(r rune) rune {
		if lacks(r) {
			return '—'
		}
		return r
	}, s)
	measure := plot.DefaultTextHandler.Cache().Lookup(f, f.Size)
	return measure.Width(known)
}

// typesetter keeps the alignment of text, so that an SVG stays aligned in whatever font its viewer has.
type typesetter struct{ text.Plain }

// Box measures text as a PDF shows it, which is never narrower than in an SVG.
func (t typesetter) Box(s string, f font.Font) (width, height, depth vg.Length) {
	s, exponent, _ := strings.Cut(s, Raised)
	width, height, depth = t.Plain.Box(spell(s), f)
	raised, _, _ := t.Plain.Box(spell(exponent), f)
	return width + raised*raisedSize, height, depth
}

// Draw puts the baselines where text.Plain does, for which gonum's axes are laid out.
func (t typesetter) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	r := recorderOf(c)
	r.Push()
	defer r.Pop()
	r.SetColor(style.Color)
	r.Translate(at)
	r.Rotate(style.Rotation)
	lines := t.Lines(s)
	bottom := style.Height(s)*vg.Length(style.YAlign) - style.FontExtents().Ascent
	for i, line := range lines {
		if line != "" {
			r.write(style.Font, vg.Point{Y: bottom + vg.Length(len(lines)-i)*style.Font.Size}, -float64(style.XAlign), line)
		}
	}
}

// recorderOf looks beneath the canvases that gonum wraps round it.
func recorderOf(c vg.Canvas) *recorder {
	switch outer := c.(type) {
	case draw.Canvas:
		return recorderOf(outer.Canvas)
	case *draw.Canvas:
		return recorderOf(outer.Canvas)
	}
	return c.(*recorder)
}

func face(style text.Style) font.Face {
	return style.Handler.Cache().Lookup(style.Font, style.Font.Size)
}

// spell writes the characters that the font lacks as their code points, so that unlike names stay unlike.
func spell(s string) string {
	var b strings.Builder
	for _, r := range s {
		if lacks(r) {
			fmt.Fprintf(&b, "[%U]", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func lacks(r rune) bool {
	if r <= '~' {
		return false
	}
	glyph, err := face(Font(1)).Face.GlyphIndex(nil, r)
	return err != nil || glyph == 0 || r > math.MaxUint16
}
