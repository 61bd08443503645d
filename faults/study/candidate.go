package study

import (
	"cmp"
	"context"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/study/internal/compare"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// candidate is a design of a search, or a standard layout, with all that is measured on it.
type candidate struct {
	compare.Design
	table    *table.Schema
	written  faults.Experiment // for its file
	campaign *table.Table      // that of all candidates
	row      int               // in it
	notes    []virtualnode.Note
}

// build makes the plan that measures the candidate. Where the user's campaign is structural and has no distances,
// the candidate's file has the same one, so that `campaign` gives the same figures.
func (c *candidate) build(p *faults.Plan, g *topology.Graph, spec virtualnode.Spec) error {
	m, err := virtualnode.Build(g, spec)
	if err != nil {
		return err
	}
	e := p.FittedTo(m)
	if g != p.Machine.Graph() {
		e.Topology = topology.Given(rewired, g)
	}
	e.Nodes, c.written = spec, e
	c.written.Nodes = spec
	campaign := &e.Campaign
	_, lasting := campaign.AtMissionEnd()
	// Good designs fail too rarely for plain trials. A precision makes the campaign use fatal sets.
	if e.Optimize.Objective != faults.BestPerformance && (campaign.Model.Traits().Independent || campaign.Model.Traits().Timed && (lasting || p.LifeModel().CheckRare() == nil)) {
		campaign.Precision, campaign.Trials = compare.Precision(p), faults.DefaultExperiment().Campaign.Trials
	}
	if campaign.Method == faults.Structural && !campaign.Distances { // distances take no precision
		c.written = e
	}
	campaign.Method, campaign.Distances = faults.Structural, false
	if c.Plan, err = faults.NewPlan(e); err != nil {
		return err
	}
	if c.Plan.Brief = true; compare.HasTraffic(c.Plan) {
		err = c.Plan.CheckEmulation()
	}
	return cmp.Or(err, c.Plan.CheckCampaign())
}

// measure runs the candidates' campaigns, and then their traffic.
func (b *builder) measure(ctx context.Context, candidates []*candidate, campaigns, emulations func(done, total int64)) error {
	const label = "candidate"
	points := make([]Point, len(candidates))
	var jobs []schedule.Job
	for i, c := range candidates {
		points[i] = Point{Labels: []Label{{label, table.Int(i)}}, Experiment: c.Plan.Experiment}
		if compare.HasTraffic(c.Plan) {
			jobs = append(jobs, c.TrafficJobs(nil)...)
		}
	}
	tables, err := Campaign(ctx, points, Options{Workers: b.options.Workers, Progress: campaigns})
	if err != nil {
		return err
	}
	for i, c := range candidates {
		c.campaign, c.row = table.CampaignTable.In(tables), i
	}
	notes := table.NotesTable.In(tables)
	for i := range notes.Rows {
		index, err := table.Read[int64](notes, i, label)
		if err != nil {
			return err
		}
		c, key := candidates[index], notes.Cell(i, table.NoteKey.Name).String()
		if !slices.Contains(table.Campaign.TableNames()[1:], key) { // a note on a table that is not passed on
			c.notes = append(c.notes, virtualnode.Note{Key: key, Text: notes.Cell(i, table.NoteText.Name).String()})
		}
	}
	return b.runJobs(ctx, jobs, emulations)
}

// loss orders candidates. Where the trials saw no failure, it ties, and the search's order stands.
func (c *candidate) loss() float64 {
	if c.Plan.Optimize.Objective == faults.BestPerformance {
		return -c.campaign.Cell(c.row, table.PerformanceMean.Name).Float()
	}
	return c.campaign.Cell(c.row, table.FailureProbability.Name).Float()
}

// shapes counts the nodes of each layout, as in "5 simple, 2 direct".
func (c *candidate) shapes() (text []string, spares, backups, tunnels int) {
	counts := map[virtualnode.Layout]int{}
	for _, n := range c.Plan.Machine.Nodes() {
		counts[n.Layout]++
		spares, backups, tunnels = spares+len(n.Processors)-len(n.Switches), backups+len(n.Backups), tunnels+len(n.Partners)
	}
	for _, layout := range virtualnode.Layouts() {
		if counts[layout] > 0 {
			text = append(text, table.Int(counts[layout]).String()+" "+string(layout))
		}
	}
	return text, spares, backups, tunnels / 2
}

func (b *builder) addCandidate(c *candidate, file string) {
	p, degrees := c.Plan, degreeFields(c.Plan.Machine)
	layouts, spares, backups, tunnels := c.shapes()
	row := table.Join(
		table.DesignName.Of(c.Name),
		costField(p),
		degrees[:1],
		table.Copy(c.campaign, c.row, table.FailureProbability, table.Exact, table.Estimator, table.Trials, table.SmallestFatalSet, table.PerformanceMean),
		table.Latency.Mean.Of(compare.OrNaN(c.Latency)),
		table.RunDelivered.Of(compare.OrNaN(c.Delivered).Value),
		table.DesignSaturation.Of(compare.OrNaN(c.Limit)),
		table.SaturationThroughput.Of(compare.OrNaN(c.Throughput)),
		degrees[1:],
		table.Layouts.Of(list(layouts)),
		table.SpareCount.Of(int64(spares)),
		table.BackupCount.Of(int64(backups)),
		table.TunnelCount.Of(int64(tunnels)),
		table.ArtificialTunnels.Of(string(p.Nodes.ArtificialTunnels)),
		table.WithinLimits.Of(p.Optimize.Allows(p.Machine, p.Costs)),
		table.DesignFile.Of(file),
	)
	if p.Optimize.Objective == faults.BestPerformance {
		row.ShowBounds(table.PerformanceMean)
	} else {
		row.ShowBounds(table.FailureProbability)
	}
	if c.Latency != nil {
		row.Show(table.Latency.Mean).As(table.SaturationThroughput.Name, "sat rate>=") // its bounds are wide
	}
	b.add(c.table, c.Point, row)
	for _, n := range slices.Concat(c.notes, c.TrafficNotes, c.SearchNotes) {
		b.note(c.Point, virtualnode.Note{Key: n.Key, Text: c.Name + ": " + n.Text})
	}
}
