package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed" // for the page
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/canvas"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/drawing"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/replay"
	"github.com/tritnet/tritnet/faults/scene"
	"github.com/tritnet/tritnet/faults/table"
)

// Page is the name of the report itself.
const Page = "report.html"

// mostPictureBytes bounds the plots and pictures within the page. All of them are written as files.
const mostPictureBytes = 2_000_000

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// File is a file to write. Its name is Page, or plots/NAME.svg or plots/NAME.pdf.
type File struct {
	Name string
	Data []byte
}

// subject is a result that is being reported.
type subject struct {
	render.Result
	scenes []*scene.Scene
	read   map[string]rows
	// planned has the points of a partial result.
	planned rows
	places  places
}

func (s *subject) rows(schema *table.Schema) rows { return s.named(schema.Name) }

func (s *subject) named(name string) rows {
	if _, ok := s.read[name]; !ok {
		s.read[name] = s.adopt(rowsOf(s.Tables.Find(name), s.Protocols))
	}
	return s.read[name]
}

// adopt tells the rows of a table what only the whole result knows.
func (s *subject) adopt(rs rows) rows {
	if len(rs) == 0 {
		return nil
	}
	rs[0].places = s.places
	rs = rs.expect(s.planned)
	if d, swept := rs[0].columns[probabilityKey]; swept {
		d.Title = render.FaultProbabilityOf(s.failingKinds()...)
		rs[0].columns[probabilityKey] = d
	}
	return rs
}

// failingKinds returns campaign.parts, unless a case or a sweep may change it.
func (s *subject) failingKinds() []string {
	type changes map[string]json.RawMessage
	var config struct {
		Campaign struct{ Parts []string }
		Cases    map[string]changes
		Sweep    changes
	}
	_ = json.Unmarshal(s.Config, &config) // without it, no kind is named
	if slices.ContainsFunc(append(slices.Collect(maps.Values(config.Cases)), config.Sweep), func(c changes) bool { return c["campaign"] != nil || c["campaign.parts"] != nil }) {
		return nil
	}
	return config.Campaign.Parts
}

// kinds tells results apart by a table and a column of it. The first that fits applies.
var kinds = []struct {
	table         *table.Schema
	column, title string
	main          *table.Schema // has a row for each point
	thing         string        // what a point is
	answer        func(*subject) []string
	plots         func(*subject) []plot
}{
	{table.FoundTable, table.DesignName.Name, "A search for designs", new(table.Schema), "", (*subject).optimizeAnswer, (*subject).optimizePlots},
	{table.DesignsTable, table.Pareto.Name, "A comparison of designs", table.DesignsTable, "design", (*subject).compareAnswer, (*subject).comparePlots},
	{table.CampaignTable, table.Trials.Name, "A fault campaign", table.CampaignTable, "campaign", (*subject).campaignAnswer, (*subject).campaignPlots},
	{table.WorstTable, table.Exact.Name, "The worst faults", new(table.Schema), "", (*subject).worstAnswer, (*subject).worstPlots},
	{table.EventsTable, table.EventKind.Name, "A trial replayed", table.SummaryTable, "run", (*subject).replayAnswer, (*subject).runPlots},
	{table.SummaryTable, table.Outcome.Name, "An emulation", table.SummaryTable, "run", (*subject).runAnswer, (*subject).runPlots},
	{table.JourneyTable, table.Reachable.Name, "The route of a packet", table.JourneyTable, "route", (*subject).routeAnswer, (*subject).routePlots},
	{table.MachineTable, table.Cost.Name, "The machine as built", table.MachineTable, "machine", (*subject).inspectAnswer, (*subject).inspectPlots},
	{table.VerifyTable, table.SearchVerdict.Name, "A search of every state", table.VerifyTable, "check", (*subject).verifyAnswer, (*subject).verifyPlots},
}

// findings is the title, the answer in words and the plots of a result.
type findings struct {
	title, scope string
	answer       []string
	plots        []plot
	files        []string // of the best designs
}

// find gives only a title for a result of no known kind.
func find(r render.Result) findings {
	scenes, _ := scene.Read(r.Tables) // drawing reports a mistake in them
	s := &subject{Result: r, scenes: scenes, read: map[string]rows{}, planned: rowsOf(table.PlannedTable.In(r.Tables), nil), places: places{}}
	for _, kind := range kinds {
		if rs := s.rows(kind.table); len(rs) > 0 && rs[0].has(kind.column) {
			points := s.rows(kind.main).withPending()
			maps.Copy(s.places, placesOf(points, r.Cases)) // the rows that were read share this map
			answer := slices.Insert(kind.answer(s), 0, points.pendingAnswer())
			return findings{kind.title, points.scope(kind.thing), given(answer...), kind.plots(s), s.winnerFiles()}
		}
	}
	return findings{title: "Results"}
}

// page is what page.html shows.
type page struct {
	Title, Version, Warning string
	Settings, Answer        []string
	Files                   []string
	Brackets                bool // the answer has intervals
	Notes                   string
	Plots, Drawings         []figure
	Replay                  template.HTML
	Tables                  []pageTable
	Units                   map[string]string
	Command, Config         string
	Policy                  string
	Style                   template.CSS
	Script                  template.JS
}

type figure struct {
	Name, Caption string
	SVG           template.HTML // empty if the page has no room
}

// gallery collects the files of figures.
type gallery struct {
	warning string // that each figure bears, or empty
	files   []File
	named   map[string]int
	bytes   int
	err     error
}

// add numbers a name from its second use on.
func (g *gallery) add(name, caption string, p *canvas.Picture) figure {
	g.named[name]++
	if g.named[name] > 1 {
		name = fmt.Sprint(name, "-", g.named[name])
	}
	f := figure{Name: "plots/" + name, Caption: render.Printable(caption)}
	if g.warning != "" {
		p = p.WithBanner(g.warning)
	}
	svg := p.SVG()
	pdf, err := p.PDF()
	g.files, g.err = append(g.files, File{f.Name + ".svg", svg}, File{f.Name + ".pdf", pdf}), cmp.Or(g.err, err)
	if g.bytes+len(svg) <= mostPictureBytes {
		g.bytes, f.SVG = g.bytes+len(svg), template.HTML(svg)
	}
	return f
}

// Files returns the report, and then each plot and picture.
func Files(r render.Result) ([]File, error) {
	found := find(r)
	p := page{
		Title: render.Printable(cmp.Or(r.Title, found.title)), Settings: given(found.scope, render.Printable(strings.Join(r.Settings, ", "))),
		Version: r.Version, Warning: render.Printable(r.Warning()), Answer: found.answer, Brackets: strings.Contains(strings.Join(found.answer, ""), "]"),
		Files: found.files, Command: shellescape.QuoteCommand(r.Command),
	}
	g := gallery{warning: r.ShortWarning(), named: map[string]int{}}
	for _, plot := range found.plots {
		p.Plots = append(p.Plots, g.add(plot.name, plot.caption, plot.chart.Draw()))
	}
	drawings, err := drawing.All(r.Tables)
	for _, d := range drawings {
		p.Drawings = append(p.Drawings, g.add(d.Name, d.Caption, d.Picture))
	}
	if err = cmp.Or(err, g.err); err != nil {
		return nil, err
	}
	if p.Replay, err = replay.HTML(r.Tables); err != nil {
		return nil, err
	}
	p.Tables, p.Units = pageTables(r)
	if notes := table.NotesTable.In(r.Tables); notes != nil && len(notes.Rows) > 0 {
		p.Notes = strings.TrimPrefix(count(len(notes.Rows), "note"), "1 ")
	}
	var config bytes.Buffer
	if json.Indent(&config, []byte(render.Printable(string(r.Config))), "", "  ") == nil && config.Len() <= reservedBytes {
		p.Config = config.String()
	}
	text, err := p.write()
	return append([]File{{Page, text}}, g.files...), err
}

// write fills in the page. Its policy lets the browser load nothing, and run no script but this one.
func (p page) write() ([]byte, error) {
	style, script := pageStyle, pageScript
	if p.Replay != "" {
		style, script = style+replay.Style, script+replay.Script
	}
	hash := func(s string) string {
		sum := sha256.Sum256([]byte(s))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	p.Style, p.Script = template.CSS(style), template.JS(script)
	p.Policy = "default-src 'none'; img-src data:; style-src " + hash(style) + "; script-src " + hash(script)
	var out bytes.Buffer
	err := template.Must(template.New(Page).Parse(pageHTML)).Execute(&out, p)
	return out.Bytes(), err
}
