package drawing

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/canvas"
	"github.com/tritnet/tritnet/faults/scene"
)

// Sheet is a scene that has been laid out. Its measures are in points, from the top left corner.
type Sheet struct {
	layout *layout
	// Width and Height leave out the legend.
	Width, Height float64
	origin        point // of the layout
}

// NewSheet lays out a scene.
func NewSheet(s *scene.Scene) *Sheet {
	const margin = 12
	l := layOut(s)
	size := l.bounds.size() + 2*margin*(1+1i)
	width := max(real(size), narrowest)
	return &Sheet{l, width, imag(size), complex(margin+(width-real(size))/2, margin) - l.bounds.from}
}

// Looks returns how each part looks while the parts are in some states. Their progress is left to the replay, which draws over them.
func (s *Sheet) Looks(states []scene.State) []Look {
	l, looks := s.layout, make([]Look, len(states))
	for i, p := range l.Parts {
		looks[i] = Look{states[i], p.Kind == scene.Link && !l.Overview && states[p.A].Failed+states[p.B].Failed > 0}
		looks[i].Progress = scene.Progress{}
	}
	return looks
}

// Layers lists the parts from back to front: outlines, links, and what covers the links' ends.
func (s *Sheet) Layers() (outlines, links, obstacles []int) {
	l := s.layout
	if !l.Overview {
		outlines = l.nodes
	}
	return outlines, l.links, l.obstacles
}

// Anchor returns a spot beside a node for marks that are about all of it.
func (s *Sheet) Anchor(node int) (x, y float64) {
	at := s.origin + s.layout.places[node].anchor
	return real(at), imag(at)
}

// Body returns the middle of a device or a dot, and its radius or half its side. The radius of any other part is 0.
func (s *Sheet) Body(part int) (x, y, radius float64) {
	if !slices.Contains(s.layout.obstacles, part) {
		return 0, 0, 0
	}
	place := s.layout.places[part]
	return real(s.origin + place.at), imag(s.origin + place.at), place.radius
}

// Part draws one part alone, as SVG elements. The first path of a link is its whole line.
func (s *Sheet) Part(part int, look Look) []byte {
	return s.page(s.Height, "", func(p pen) { p.draw(s.figure(part, look)) }).Elements()
}

// Legend draws the keys to all marks that parts have with any of some looks, which are listed by part.
func (s *Sheet) Legend(looks [][]Look) *canvas.Picture {
	var figures []figure
	for part := range looks {
		for _, look := range looks[part] {
			figures = append(figures, s.figure(part, look))
		}
	}
	const width = 560 // so that it stays legible on a phone
	g := flow(s.layout.keys(slices.Concat(s.layout.partMeanings(), linkMeanings()), figures), width)
	return canvas.Draw(width, vg.Length(g.height), "Legend", func(c draw.Canvas) { g.draw(pen{c}, complex(width/2, -g.height)) })
}

func (s *Sheet) figure(part int, look Look) figure {
	return figure{s.layout.Parts[part], s.layout.places[part], look, s.layout.Overview}
}

func (s *Sheet) page(height float64, title string, paint func(pen)) *canvas.Picture {
	return canvas.Draw(vg.Length(s.Width), vg.Length(height), title, func(c draw.Canvas) {
		c.Translate(onPage(s.origin - complex(0, height)))
		paint(pen{c})
	})
}

// finish draws the last frame above a legend. The caller draws the links.
func (s *Sheet) finish(title string, figures []figure, keys []key, links func(pen)) *canvas.Picture {
	zoom := max(1, s.Width/700) // a wide picture is printed smaller
	g := flow(keys, s.Width/zoom-16)
	outlines, _, obstacles := s.Layers()
	return s.page(s.Height+g.height*zoom+6, title, func(p pen) {
		for _, n := range outlines {
			p.draw(figures[n])
		}
		links(p)
		for _, d := range obstacles {
			p.draw(figures[d])
		}
		p.Translate(onPage(complex(s.Width/2, s.Height) - s.origin))
		p.Scale(zoom, zoom)
		g.draw(p, 0)
	})
}
