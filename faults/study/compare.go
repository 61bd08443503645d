package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/study/internal/compare"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// MaxRivals is the most designs in one comparison. Its work and its differences grow with their square.
const MaxRivals = 64

// DefaultComparison returns the defaults of an experiment file that is compared. Without backups and artificial
// tunnels, the nodes with a single code would decide every result and all layouts would look alike.
func DefaultComparison() faults.Experiment {
	e := faults.DefaultExperiment()
	e.Nodes.Backups.Auto, e.Nodes.ArtificialTunnels = true, virtualnode.NodeTunnels
	e.Campaign.Method, e.Campaign.Trials = faults.Structural, 1_000_000
	return e
}

// Compare puts designs side by side on the same faults. Points are rivals if their labels differ only in
// `case`, in keys under nodes and network, and if they are sized, in keys under topology. Any other label, such as a rank or a fault rate, starts a
// comparison of its own. The tables are those of table.Compare, one for each protocol, and notes.
func Compare(ctx context.Context, points []Point, o Options) (table.Set, error) {
	job := slices.ContainsFunc(points, func(p Point) bool { return p.Experiment.Campaign.HasJob() })
	points, missions := atMissionEnd(points)
	b, err := newBuilder("compare", points, o, checkComparable)
	if err != nil {
		return nil, err
	}
	groups, err := b.groupRivals()
	if err != nil {
		return nil, err
	}
	work, culprit, err := compare.New(groups)
	if err != nil {
		return nil, &PointError{culprit, points[culprit].Labels, err}
	}
	c, complete := &comparison{b, groups, missions, job}, false
	err = b.withCheckpoint(ctx, func(ctx context.Context, pool schedule.Pool) error {
		if err := c.emulateJobs(ctx, pool); err != nil {
			return err
		}
		err := work.Run(ctx, pool, o.Progress, runMissions)
		complete = pool.Checkpoint.Complete()
		return err
	})
	if err != nil {
		return nil, err
	}
	if complete { // a verdict on some of the figures could differ from that on all
		c.addTables()
	}
	return b.finish(), ctx.Err()
}

// atMissionEnd gives the points whose parts wear out for good the matching probabilities, and reports whether there were any.
// If some point has repair, it changes none, so that all are measured alike.
func atMissionEnd(points []Point) (_ []Point, found bool) {
	changed := slices.Clone(points)
	for i := range changed {
		e := &changed[i].Experiment
		if !e.Campaign.Model.Traits().Timed || e.Campaign.Method != faults.Structural || e.HasWorkload() || e.Check() != nil {
			continue
		}
		c, ok := e.Campaign.AtMissionEnd()
		// With a least speed, the paper's rule can end an outage without any repair.
		if !ok || c.MinSpeed > 0 && e.Nodes.Replacement != virtualnode.Fair {
			return points, false
		}
		e.Campaign, found = c, true
	}
	return changed, found
}

func checkComparable(p *faults.Plan) error {
	switch model := p.Campaign.Model.Traits(); {
	case model.Timed && p.HasWorkload():
		return compare.JobCampaign(p).CheckCampaign()
	case model.Timed && p.Campaign.Method != faults.Structural:
		return topology.Refuse("campaign.model", "compare does not emulate lifetimes; "+
			"use `method: structural`, or use campaign with a sweep of nodes.layout")
	case model.Searched:
		return topology.Refuse("campaign.model", "compare judges designs by the same random faults, and each has worst sets of its own; "+
			"use count, or get each design's worst sets from campaign with a sweep of nodes.layout")
	case model.Enumerated:
		return topology.Refuse("campaign.model", "designs have different sets of parts, so %s gives them no faults in common; "+
			"use count, or get each design's exact figures from campaign with a sweep of nodes.layout", p.Campaign.Model)
	}
	if err := compare.Structural(p).CheckCampaign(); err != nil {
		return err
	}
	if compare.IsEmulated(p) {
		return p.CheckEmulation()
	}
	return refuseBlind(p, emulateInstead)
}

// comparison makes the tables of measured designs.
type comparison struct {
	*builder
	groups   []*compare.Group
	missions bool // some probabilities stand for lifetimes
	job      bool // some point has a campaign.job
}

// setsDesign reports whether a label tells rivals of the point apart.
func (p Point) setsDesign(l Label) bool {
	section, _, _ := strings.Cut(l.Name, ".")
	return section == "case" || section == "nodes" || section == "network" || section == "topology" && p.Experiment.Sizing.Wanted()
}

// groupRivals sorts the points into groups whose labels differ only in the design.
func (b *builder) groupRivals() (groups []*compare.Group, _ error) {
	known := map[string]*compare.Group{}
	for i, point := range b.points {
		var name, conditions []string
		for _, l := range point.Labels {
			switch {
			case !point.setsDesign(l):
				conditions = append(conditions, l.Value.String())
			case l.Name == "case" || l.Name == "nodes.layout" || l.Name == "topology.kind":
				name = append(name, l.Value.String())
			default:
				name = append(name, l.Name[strings.LastIndex(l.Name, ".")+1:]+"="+l.Value.String())
			}
		}
		key := strings.Join(conditions, "\x00")
		if known[key] == nil {
			known[key] = new(compare.Group)
			groups = append(groups, known[key])
		}
		g := known[key]
		if len(g.Designs) == MaxRivals {
			culprit := point.Labels[slices.IndexFunc(point.Labels, point.setsDesign)].Name
			return nil, &PointError{i, point.Labels, topology.Refuse(culprit, "more than %d designs would be compared with each other; keep fewer cases or values", MaxRivals)}
		}
		if len(g.Designs) > 0 {
			if err := compare.CheckSameJob(b.plans[i], g.Designs[0]); err != nil {
				return nil, &PointError{i, point.Labels, err}
			}
		}
		g.Designs = append(g.Designs, &compare.Design{Point: i, Fingerprint: point.Fingerprint, Name: strings.Join(name, " "), Plan: b.plans[i]})
	}
	return groups, nil
}

func (c *comparison) addNotes(d *compare.Design) {
	p := d.Plan
	notes := slices.Concat(p.Notes, cmp.Or(compare.JobCampaign(p), compare.Structural(p)).CampaignNotes(), d.TrafficNotes, d.SearchNotes)
	note := func(key, text string) { notes = append(notes, virtualnode.Note{Key: key, Text: text}) }
	// The defaults ask for tunnels and backups, and a line for each that the baseline drops would bury the result.
	if !slices.ContainsFunc(p.Machine.Nodes(), func(n virtualnode.Node) bool { return n.Layout != virtualnode.Direct }) {
		all := len(notes)
		notes = slices.DeleteFunc(notes, func(n virtualnode.Note) bool { return n.Key == "nodes.backups" || n.Key == "nodes.artificial_tunnels" })
		if len(notes) < all {
			note("nodes.layout", "every backup and artificial tunnel is dropped, since all nodes are direct")
		}
	}
	if d.Latency != nil && d.Outcome != "ok" && d.Outcome != "unfinished" {
		note("traffic.load", "the run is "+d.Outcome+" at this load, so its latency is not that of a steady state")
	}
	if trials := p.Campaign.Trials; p.HasWorkload() && trials > compare.MaxJobTrials && trials != DefaultComparison().Campaign.Trials {
		note("campaign.trials", fmt.Sprintf("the workload runs in only the first %d trials; campaign runs it in all", compare.MaxJobTrials))
	}
	if d.Blind {
		notes = append(notes, blindNote(p, emulateInstead))
	}
	if !d.Blind && !d.Fatal.Complete && len(d.Fatal.Sets) == 0 {
		note("campaign", fmt.Sprintf("the search for a fatal set was given up; none has fewer than %d parts", d.Fatal.Size))
	}
	if whole := d.Whole(); !d.Blind && !whole.Precise() {
		key := "campaign.trials"
		if whole.Missions != nil {
			key = "campaign.max_trials"
		}
		note(key, fmt.Sprintf("the failure probability is not known to within %.3g%%; read its bounds, or raise the trials", 100*compare.Precision(p)))
	}
	for i, n := range notes {
		if slices.Index(notes, n) == i {
			c.note(d.Point, n)
		}
	}
}

// addGeneralNotes tells, without labels, of what holds for whole comparisons.
func (c *comparison) addGeneralNotes() {
	note := func(key, text string) { c.notes.Add(table.Note(key, text)...) }
	if slices.ContainsFunc(c.plans, func(p *faults.Plan) bool { return p.Campaign.Model.Traits().FixedCount }) {
		note("campaign.model", "a fixed count of faults flatters the designs with more parts; a probability lets added hardware fail too")
	}
	if c.missions {
		note("campaign.model", "each part fails with its chance of wearing out in the mission, so performance and half_speed_failure are those at the mission's end")
	}
	distances := slices.ContainsFunc(c.plans, func(p *faults.Plan) bool { return p.Campaign.Distances })
	for _, n := range campaignOnlyNotes(c.job, distances) {
		note(n.Key, n.Text)
	}
	if slices.ContainsFunc(c.groups, func(g *compare.Group) bool { return !g.Has(compare.EqualRate) }) {
		note("campaign", "there is no ranking by the VNS's failure rate unless switches and VNS units fail with a probability")
	}
	if slices.ContainsFunc(c.groups, func(g *compare.Group) bool { return len(g.Designs) > 1 && !g.TriesChances() }) {
		note("campaign", "sensitivity has no chances or rates under a fixed count, a blind routing, or repairs that are long, wait for crews or leave parts to age")
	}
}

// campaignOnlyNotes tells of the given settings that Compare and Optimize ignore.
func campaignOnlyNotes(job, distances bool) (notes []virtualnode.Note) {
	if job {
		notes = append(notes, virtualnode.Note{Key: "campaign.job", Text: "ignored; campaign gives each design's useful share in the table job"})
	}
	if distances {
		notes = append(notes, virtualnode.Note{Key: "campaign.distances", Text: "ignored; campaign gives each design's distances in the table decline"})
	}
	return notes
}
