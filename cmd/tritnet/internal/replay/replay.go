package replay

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/drawing"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/faults/scene"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

var (
	// Style is the CSS that a page with replays needs once.
	//go:embed replay.css
	Style string
	// Script is the JavaScript that a page needs once, after its replays.
	//go:embed replay.js
	Script string

	//go:embed replay.html
	markup string
	player = template.Must(template.New("replay").Parse(markup))
)

// mostBytes is what the replays of a page may take.
const mostBytes = 2 << 20

// HTML returns a replay for each run that some tables hold, or nothing if there is none.
func HTML(tables table.Set) (template.HTML, error) { return within(tables, mostBytes) }

// enoughFrames is how many a replay keeps, if it can, when it makes room for others.
const enoughFrames = 120

// within keeps the replays under a size. It halves the frames of those that exceed their share, and drops later ones that still do not fit.
func within(tables table.Set, budget int) (template.HTML, error) {
	scenes, err := scene.Read(tables)
	if err != nil {
		return "", err
	}
	scenes = slices.DeleteFunc(scenes, func(s *scene.Scene) bool { return !s.HasRun() })
	var all strings.Builder
	shown := 0
	for i, s := range scenes {
		one, err := write(s, i == 0)
		share := (budget - all.Len()) / (len(scenes) - i)
		for err == nil && (len(one) > share && spans(s) > enoughFrames || i == 0 && len(one) > budget && spans(s) > 1) {
			halve(s)
			one, err = write(s, i == 0)
		}
		if err != nil {
			return "", err
		}
		if all.Len()+len(one) > budget {
			break
		}
		all.WriteString(one)
		shown++
	}
	switch {
	case len(scenes) == 0:
	case shown == 0:
		all.WriteString(`<p class="replay-note">The machine has too many parts for a replay.</p>`)
	case shown < scenes[0].Points:
		fmt.Fprintf(&all, `<p class="replay-note">Only %d of the %d points are replayed. To see another, run it alone with --set or --case.</p>`,
			shown, scenes[0].Points)
	}
	return template.HTML(all.String()), nil
}

func write(s *scene.Scene, open bool) (string, error) {
	v, err := newView(s)
	if err != nil {
		return "", err
	}
	v.Open = open
	var out strings.Builder
	err = player.Execute(&out, v)
	return out.String(), err
}

// spans counts the frames that have counts.
func spans(s *scene.Scene) int {
	return len(lists.Filter(s.Frames, func(f scene.Frame) bool { return f.Flits != nil }))
}

// halve joins those frames in pairs. No count is lost, and the later of a pair stays as a moment if it shows an event.
func halve(s *scene.Scene) {
	var to *scene.Frame
	for i := range s.Frames {
		switch f := &s.Frames[i]; {
		case f.Flits == nil:
		case to == nil:
			to = f
		default:
			to.Cycles, to.Delivered = to.Cycles+f.Cycles, to.Delivered+f.Delivered
			to.Flits, to.Tunnelled, to.Dropped = sum(to.Flits, f.Flits), sum(to.Tunnelled, f.Tunnelled), sum(to.Dropped, f.Dropped)
			*f, to = scene.Frame{Start: f.Start, Changes: f.Changes, NodesServed: f.NodesServed}, nil
		}
	}
	s.DropMoments()
}

func sum(a, b []int64) []int64 {
	total := make([]int64, max(len(a), len(b)))
	copy(total, a)
	for i, n := range b {
		total[i] += n
	}
	return total
}

// view is what the template shows.
type view struct {
	Labels                  string
	Open, Tree, Epochs      bool
	Width, Height           float64
	Outlines, Links, Solids []drawn
	Legend                  template.HTML
	Events                  []scene.Event
	End                     int
	Recording               string // as JSON
}

// drawn is a part in each of its looks.
type drawn struct {
	Part  int
	Looks []template.HTML
}

// recording is what the script reads.
type recording struct {
	Parts   []part       `json:"parts"`
	Anchors [][2]float64 `json:"anchors"` // by node
	Ring    bool         `json:"ring"`
	Nodes   int          `json:"nodes"` // of the machine
	Frames  []frame      `json:"frames"`
}

type part struct {
	Name   string     `json:"name"`
	Kind   scene.Kind `json:"kind"`
	Size   int        `json:"size"`
	States []string   `json:"states"`         // in words, by look
	Body   []float64  `json:"body,omitempty"` // of a device or a dot: x, y and radius
}

type frame struct {
	Start     int      `json:"start"`
	Cycles    int      `json:"cycles"`
	Moment    bool     `json:"moment,omitempty"`
	Looks     [][2]int `json:"looks,omitempty"` // a part, and its new look
	Flits     []int64  `json:"flits,omitempty"`
	Tunnelled []int64  `json:"tunnelled,omitempty"`
	Dropped   []int64  `json:"dropped,omitempty"`
	Delivered int64    `json:"delivered"`
	Served    int      `json:"served"`
	Clocks    [][3]int `json:"clocks,omitempty"`   // parent, phase and advances
	Progress  [][]int  `json:"progress,omitempty"` // a part, its new epoch, and scene.Progress.Counts
}

func newView(s *scene.Scene) (view, error) {
	sheet := drawing.NewSheet(s)
	f := recording{Ring: s.Columns == 0}
	var looks [][]drawing.Look
	f.Frames, looks = frames(s, sheet)
	for i, p := range s.Parts {
		states := lists.Map(looks[i], func(look drawing.Look) string { return describe(p, look) })
		f.Parts = append(f.Parts, part{render.Printable(p.Name), p.Kind, p.Size, states, nil})
		if x, y, radius := sheet.Body(i); radius > 0 {
			f.Parts[i].Body = lists.Map([]float64{x, y, radius}, func(v float64) float64 { return math.Round(10*v) / 10 })
		}
		if p.Kind == scene.Node {
			x, y := sheet.Anchor(i)
			f.Anchors, f.Nodes = append(f.Anchors, [2]float64{math.Round(x), math.Round(y)}), f.Nodes+p.Size
		}
	}
	draw := func(parts []int) (all []drawn) {
		for _, p := range parts {
			inLook := func(look drawing.Look) template.HTML { return template.HTML(sheet.Part(p, look)) } // canvas has escaped its text
			all = append(all, drawn{p, lists.Map(looks[p], inLook)})
		}
		return all
	}
	outlines, links, solids := sheet.Layers()
	data, err := json.Marshal(f)
	v := view{
		Labels: render.Printable(s.Labels), Tree: s.Frames[0].Clocks != nil, Width: math.Ceil(sheet.Width), Height: math.Ceil(sheet.Height),
		Outlines: draw(outlines), Links: draw(links), Solids: draw(solids), Legend: template.HTML(sheet.Legend(looks).SVG()),
		End: f.Frames[len(f.Frames)-1].Start, Recording: string(data),
		Epochs: slices.ContainsFunc(f.Frames, func(f frame) bool { return f.Progress != nil }),
	}
	for _, e := range s.Events {
		e.Text = render.Printable(e.Text)
		v.Events = append(v.Events, e)
	}
	return v, err
}

// frames also lists the looks of each part, in the order in which they first appear.
func frames(s *scene.Scene, sheet *drawing.Sheet) (all []frame, looks [][]drawing.Look) {
	looks = make([][]drawing.Look, len(s.Parts))
	states, shown := make([]scene.State, len(s.Parts)), make([]int, len(s.Parts))
	progress := make([]scene.Progress, len(s.Parts))
	for i, f := range s.Frames {
		out := frame{
			Start: int(f.Start), Cycles: int(f.Cycles), Moment: s.IsMoment(i), Flits: unlessZero(f.Flits), Tunnelled: unlessZero(f.Tunnelled), Dropped: unlessZero(f.Dropped),
			Delivered: f.Delivered, Served: f.NodesServed,
		}
		for _, c := range f.Changes {
			states[c.Part] = c.State
		}
		for p, state := range states {
			if counts := state.Progress.Counts(); state.Progress != progress[p] && !out.Moment {
				progress[p], out.Progress = state.Progress, append(out.Progress, append([]int{p, state.Progress.Epoch}, counts[:]...))
			}
		}
		for p, look := range sheet.Looks(states) {
			index := slices.Index(looks[p], look)
			if index < 0 {
				index, looks[p] = len(looks[p]), append(looks[p], look)
			}
			if index != shown[p] {
				shown[p], out.Looks = index, append(out.Looks, [2]int{p, index})
			}
		}
		out.Clocks = lists.Map(f.Clocks, func(c scene.Clock) [3]int { return [3]int{c.Parent, c.Phase, c.Advances} })
		all = append(all, out)
	}
	return all, looks
}

func unlessZero(counts []int64) []int64 {
	if slices.ContainsFunc(counts, func(n int64) bool { return n != 0 }) {
		return counts
	}
	return nil
}
