package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/weakness"
	"github.com/tritnet/tritnet/faults/study/internal/compare"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// candidate is a design of a search, or a standard layout, with all that is measured on it.
type candidate struct {
	compare.Design
	table     *table.Schema
	written   faults.Experiment // for its file
	campaign  *table.Table      // with one row, once it is measured
	setSteps  float64           // allowed for its fatal sets
	imprecise bool              // its failure probability falls short of the precision
	emulation compare.Emulation
	worst     *weakness.WorstFault // nil if it is unknown
	distance  float64
	notes     []virtualnode.Note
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
	c.Plan.Brief = true
	return cmp.Or(checkEmulation(c.Plan), c.Plan.CheckCampaign())
}

// loss orders candidates. Where the trials saw no failure, it ties, and the search's order stands.
func (c *candidate) loss() float64 {
	if c.Plan.Optimize.Objective == faults.BestPerformance {
		return -c.campaign.Cell(0, table.PerformanceMean.Name).Float()
	}
	return c.campaign.Cell(0, table.FailureProbability.Name).Float()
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

func (c *candidate) worstFields() table.Fields {
	w := cmp.Or(c.worst, new(weakness.WorstFault))
	return table.Join(
		table.ThroughputAfterFault.Of(w.Throughput),
		table.WorstFault.Of(c.Plan.Machine.Name(w.Part)),
		table.ScreenedShare.Of(w.Screened),
	).If(c.worst != nil)
}

func (b *builder) addCandidate(c *candidate, file string) {
	p, degrees := c.Plan, degreeFields(c.Plan.Machine)
	layouts, spares, backups, tunnels := c.shapes()
	row := table.Join(
		table.DesignName.Of(c.Name),
		costField(p),
		degrees,
		table.MeanDistance.Of(c.distance),
		table.Copy(c.campaign, 0, table.FailureProbability, table.Exact, table.Estimator, table.Trials, table.SmallestFatalSet, table.PerformanceMean),
		table.Latency.Mean.Of(compare.OrNaN(c.Latency)),
		table.RunDelivered.Of(compare.OrNaN(c.Delivered).Value),
		table.DesignSaturation.Of(compare.OrNaN(c.Limit)),
		table.SaturationThroughput.Of(compare.OrNaN(c.Throughput)),
		c.worstFields(),
		table.Layouts.Of(list(layouts)),
		table.SpareCount.Of(int64(spares)),
		table.BackupCount.Of(int64(backups)),
		table.TunnelCount.Of(int64(tunnels)),
		table.ArtificialTunnels.Of(string(p.Nodes.ArtificialTunnels)),
		table.WithinLimits.Of(p.Optimize.Allows(p.Machine, p.Costs) && !(c.distance > p.Optimize.DistanceLimit())),
		table.DesignFile.Of(file),
	)
	if p.Optimize.Objective == faults.BestPerformance {
		row.ShowBounds(table.PerformanceMean)
	} else {
		row.ShowBounds(table.FailureProbability)
	}
	if c.Latency != nil {
		row.Show(table.Latency.Mean)
	}
	if c.Throughput != nil {
		row.As(table.SaturationThroughput.Name, "sat rate>=") // its bounds are wide
	}
	if c.worst != nil {
		row.As(table.ThroughputAfterFault.Name, "after fault>=")
	}
	b.add(c.table, c.Point, row)
	for _, n := range slices.Concat(c.notes, c.TrafficNotes, c.SearchNotes) {
		b.note(c.Point, virtualnode.Note{Key: n.Key, Text: c.Name + ": " + n.Text})
	}
}

// addWinner lists the nodes of a point's best design, and draws it.
func (b *builder) addWinner(c *candidate) {
	m := c.Plan.Machine
	for _, n := range m.Nodes() {
		partners := lists.Map(n.Partners, func(a switchnet.Address) string { return fmt.Sprint("node/", m.Nodes()[a].Number) })
		backups := lists.Map(n.Backups, func(d switchnet.Device) switchnet.Part { return switchnet.Part(d) })
		b.add(table.WinnerTable, c.Point,
			table.WinnerNode.Of(int64(n.Number)),
			table.WinnerLayout.Of(string(n.Layout)),
			table.WinnerProcessors.Of(int64(len(n.Processors))),
			table.WinnerVNS.Of(int64(len(n.VNS))),
			table.TunnelsTo.Of(strings.Join(partners, " ")),
			table.BackedBy.Of(c.Plan.Names(backups)),
		)
	}
	if b.pictured(b.plans[c.Point]) {
		drawn := still(c.Plan, virtualnode.WholeHardware).Scene
		drawn.Machine = c.Name + ", " + drawn.Machine
		b.addScene(c.Point, drawn)
	}
}
