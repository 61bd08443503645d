package canvas

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/internal/lists"
)

// SVG writes the picture as a file that can also stand within an HTML page. Its text stays text.
func (p *Picture) SVG() []byte {
	var b bytes.Buffer
	w, h := number(p.width), number(p.height)
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%spt" height="%spt" viewBox="0 0 %s %s" role="img" aria-label="%s"`,
		w, h, w, h, escape(render.Printable(p.title)))
	fmt.Fprintf(&b, ` font-family="Liberation Sans,Arial,Helvetica,sans-serif" fill="none" stroke-linejoin="round">`+"\n"+
		`<rect width="%s" height="%s" fill="#fff"/>`+"\n", w, h)
	b.Write(p.Elements())
	b.WriteString("</svg>\n")
	return b.Bytes()
}

// Elements writes the marks alone, for an SVG element like that of SVG.
func (p *Picture) Elements() []byte {
	var b bytes.Buffer
	for i := 0; i < len(p.marks); {
		m := p.marks[i]
		i++
		if m.label != nil {
			m.svgText(&b)
			continue
		}
		style := m.svgStyle()
		fmt.Fprintf(&b, `<path%s d="%s`, style, m.svgPath())
		// Opaque lines of one style look the same as one path.
		for ; i < len(p.marks) && !m.fill && m.colour.A == 0xff && p.marks[i].label == nil && p.marks[i].svgStyle() == style; i++ {
			b.WriteString(p.marks[i].svgPath())
		}
		b.WriteString("\"/>\n")
	}
	return b.Bytes()
}

func (m mark) svgPaint(property string) string {
	s := fmt.Sprintf(` %s="#%02x%02x%02x"`, property, m.colour.R, m.colour.G, m.colour.B)
	if m.colour.A < 0xff {
		s += fmt.Sprintf(` opacity="%s"`, number(float64(m.colour.A)/0xff))
	}
	return s
}

func (m mark) svgStyle() string {
	if m.fill {
		return m.svgPaint("fill")
	}
	s := m.svgPaint("stroke") + ` stroke-width="` + number(m.width) + `"`
	if len(m.dashes) > 0 {
		s += ` stroke-dasharray="` + numbers(m.dashes...) + `"`
	}
	return s
}

// svgPath gives steps relative to the one before, which is shorter. It rounds first, so errors do not add up.
func (m mark) svgPath() string {
	var b strings.Builder
	var at, start point
	for _, s := range m.steps {
		var values []float64
		from := at
		if s.verb == 'M' {
			from = point{}
			b.WriteByte('M')
		} else {
			b.WriteByte(s.verb - 'A' + 'a')
		}
		for _, p := range s.points {
			at = point{hundredths(p.x), hundredths(p.y)}
			values = append(values, at.x-from.x, at.y-from.y)
		}
		b.WriteString(numbers(values...))
		switch s.verb {
		case 'M':
			start = at
		case 'Z':
			at = start
		}
	}
	return b.String()
}

func (m mark) svgText(b *bytes.Buffer) {
	l := m.label
	fmt.Fprintf(b, `<text x="%s" y="%s" font-size="%s"%s`, number(l.at.x), number(l.at.y), number(l.size), m.svgPaint("fill"))
	if l.anchor > 0.75 {
		b.WriteString(` text-anchor="end"`)
	} else if l.anchor > 0.25 {
		b.WriteString(` text-anchor="middle"`)
	}
	if utf8.RuneCountInString(l.text+l.exponent) > 1 { // so that it takes the same room in any font
		fmt.Fprintf(b, ` textLength="%s" lengthAdjust="spacingAndGlyphs"`, number(l.width))
	}
	if l.bold {
		b.WriteString(` font-weight="bold"`)
	}
	if hundredths(l.degrees) != 0 {
		fmt.Fprintf(b, ` transform="rotate(%s)"`, numbers(l.degrees, l.at.x, l.at.y))
	}
	b.WriteString(">" + escape(l.text))
	if l.exponent != "" {
		fmt.Fprintf(b, `<tspan dy="%s" font-size="%s">%s</tspan>`, number(-l.size*raisedBy), number(l.size*raisedSize), escape(l.exponent))
	}
	b.WriteString("</text>\n")
}

func escape(s string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(s)) // a Builder does not fail
	return b.String()
}

func hundredths(f float64) float64 { return math.Round(f*100)/100 + 0 } // adding 0 turns -0 into 0

func number(f float64) string { return strconv.FormatFloat(hundredths(f), 'f', -1, 64) }

func numbers(values ...float64) string { return strings.Join(lists.Map(values, number), " ") }
