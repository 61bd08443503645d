package drawing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/canvas"
	"github.com/tritnet/tritnet/faults/scene"
	"github.com/tritnet/tritnet/faults/table"
)

// Picture is a finished drawing, with the methods SVG and PDF.
type Picture struct {
	Name    string // fit for a file, and unlike those of the other pictures
	Caption string
	*canvas.Picture
}

// All draws each scene that some tables hold: its machine and, after a run, the utilization of its links.
// A machine that looks like an earlier one is left out.
func All(tables table.Set) ([]Picture, error) {
	scenes, err := scene.Read(tables)
	var pictures []Picture
	drawn := map[string]bool{}
	for _, s := range scenes {
		sheet := NewSheet(s)
		suffix := ""
		if s.Points > 1 {
			suffix = fmt.Sprint("-", s.Point+1)
		}
		var figures []figure
		for part, look := range sheet.Looks(s.States()) {
			figures = append(figures, sheet.figure(part, look))
		}
		if machine := sheet.machine(figures); !drawn[string(machine.Elements())] {
			drawn[string(machine.Elements())] = true
			pictures = append(pictures, Picture{"machine" + suffix, machineCaption(s) + which(s), machine})
		}
		if slices.ContainsFunc(s.Parts, func(p scene.Part) bool { return p.Utilization > 0 }) {
			pictures = append(pictures, Picture{"link-utilization" + suffix, mapCaption(s) + which(s), sheet.utilization(figures)})
		}
	}
	return pictures, err
}

// which returns the end of a caption, which names the point of a sweep. It is empty without a sweep.
func which(s *scene.Scene) string {
	switch {
	case s.Points > scene.MostPoints:
		return fmt.Sprintf(" With %s; not all of the %d points are drawn.", s.Labels, s.Points)
	case s.Labels != "":
		return " With " + s.Labels + "."
	}
	return ""
}

func machineCaption(s *scene.Scene) string {
	caption := "The machine"
	if s.Overview {
		caption += " by node"
	}
	if s.HasRun() {
		caption += " at the end of the run"
	} else if len(s.Frames[0].Changes) > 0 {
		caption += " after its faults"
	}
	return caption + ": " + s.Machine + "."
}

func mapCaption(s *scene.Scene) string {
	what := "each link, in its busier direction,"
	if s.Overview {
		what = "the busiest link between each two nodes, in its busier direction,"
	}
	return fmt.Sprintf("Utilization of %s over cycles %d to %d. Marks show the state at the end of the run.", what, s.Warmup, s.Warmup+s.Cycles-1)
}

func (s *Sheet) title(what string) string {
	return strings.TrimPrefix(s.layout.Title+": "+what, ": ")
}

func (s *Sheet) machine(figures []figure) *canvas.Picture {
	l := s.layout
	keys, steps := l.keys(slices.Concat(l.partMeanings(), linkMeanings()), figures), l.steps()
	if text := minus(l.RouteText); len(steps) > 0 {
		keys = append(keys, key{text: text, sample: func(p pen, at point) { p.band(stub(at)); p.step(stub(at)) }})
	} else if text != "" {
		keys = append(keys, key{text: text})
	}
	keys = append(keys, l.nameKeys()...)
	// What stands out is drawn last.
	links := slices.SortedStableFunc(slices.Values(l.links), func(a, b int) int { return cmp.Compare(figures[a].line().width, figures[b].line().width) })
	return s.finish(s.title(l.Machine), figures, keys, func(p pen) {
		for _, way := range steps {
			p.band(way)
		}
		for _, link := range links {
			p.draw(figures[link])
		}
		for _, way := range steps {
			p.step(way)
		}
	})
}

// steps returns the paths of the route's links, each in the direction of travel.
func (l *layout) steps() (steps []path) {
	var at int
	for _, part := range l.Route {
		switch p, way := l.Parts[part], l.places[part].path; {
		case p.Kind != scene.Link:
			at = part
		case p.A == at:
			steps, at = append(steps, way), p.B
		default:
			steps, at = append(steps, way.reversed()), p.A
		}
	}
	return steps
}

func (s *Sheet) utilization(figures []figure) *canvas.Picture {
	l := s.layout
	links := slices.SortedStableFunc(slices.Values(l.links), func(a, b int) int { return cmp.Compare(l.Parts[a].Utilization, l.Parts[b].Utilization) })
	scale, top := scaleKeys(l.Parts[links[len(links)-1]].Utilization)
	keys := slices.Concat(l.keys(slices.Concat(l.partMeanings(), linkMeanings()[:2]), figures), scale)
	return s.finish(s.title("link utilization"), figures, keys, func(p pen) {
		for _, link := range links {
			p.link(figures[link], busy(l.Parts[link].Utilization/top))
		}
	})
}
