package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/optimize"
	"github.com/tritnet/tritnet/faults/study/internal/compare"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Design is a machine that Optimize reports on.
type Design struct {
	Point      int
	File       string // as in its row: a name for its experiment file, with slashes
	Experiment faults.Experiment
}

// Optimize searches for each point's best designs, and then measures them and the standard layouts
// as Campaign and Run would. The search sees none of those trials. Start from DefaultComparison.
func Optimize(ctx context.Context, points []Point, o Options) (table.Set, []Design, error) {
	b, err := newBuilder("optimize", points, o, checkSearchable)
	if err != nil {
		return nil, nil, err
	}
	searchers := make([]*optimize.Searcher, len(points))
	for i, p := range b.plans {
		if searchers[i], err = optimize.NewSearcher(optimize.NewProblem(p)); err != nil {
			return nil, nil, &PointError{i, points[i].Labels, err}
		}
	}
	var designs []Design
	for point, s := range searchers {
		o.announce("searching for up to %d million steps%s; optimize.effort scales that", (s.Steps()+999_999)/1e6, points[point].Which())
		found, err := b.search(ctx, point, s)
		if err != nil {
			return nil, nil, err
		}
		designs, searchers[point] = append(designs, found...), nil
	}
	return b.finish(), designs, nil
}

func checkSearchable(p *faults.Plan) error {
	if p.HasWorkload() {
		return topology.Refuse("workload", "optimize does not search by completion time; remove the workload, and then run it on the designs found with compare")
	}
	if p.Campaign.Model.Traits().Searched {
		return topology.Refuse("campaign.model", "optimize judges designs by random faults; use count, and then find the worst sets of the designs with campaign")
	}
	if p.Campaign.MinSpeed > 0 {
		return topology.Refuse("campaign.min_speed", "optimize searches only for bare survival; remove it, and then judge the designs found with campaign or compare")
	}
	if p.Campaign.Model.Traits().Timed && p.Campaign.Method == faults.Emulate {
		return topology.Refuse("campaign.method", "optimize measures lifetimes structurally; use `method: structural`, with times in s, min, h, d or y")
	}
	if compare.HasTraffic(p) {
		if err := p.CheckEmulation(); err != nil {
			return err
		}
	}
	if err := compare.Structural(p).CheckCampaign(); err != nil {
		return err
	}
	return refuseBlind(compare.Structural(p), emulateInstead)
}

// search does all the work of one point. Its progress counts the search's rounds, and then the measuring.
func (b *builder) search(ctx context.Context, point int, s *optimize.Searcher) ([]Design, error) {
	const stages, ticks = optimize.Rounds + 8, 100 // the last eight are the measuring
	stage := func(first, count int) func(done, total int64) {
		return func(done, total int64) {
			if show := b.options.Progress; show != nil {
				show(int64(point*stages+first)*ticks+int64(count)*ticks*done/total, int64(len(b.points))*stages*ticks)
			}
		}
	}
	specs, err := s.Run(ctx, func(round, count int, do func(int)) error {
		jobs := make([]schedule.Job, count)
		for i := range jobs {
			jobs[i] = schedule.Job{Plan: b.plans[point], Do: func(context.Context, *faults.Emulator) error {
				do(i)
				return nil
			}}
		}
		return b.runJobs(ctx, jobs, stage(round, 1))
	})
	if err != nil {
		return nil, err
	}
	candidates := b.candidates(point, specs, s.Baselines)
	if err := b.measure(ctx, candidates, stage(optimize.Rounds, 4), stage(optimize.Rounds+4, 4)); err != nil {
		return nil, err
	}
	b.noteSearch(point, candidates)
	// The fresh figures decide the order.
	slices.SortStableFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.table.Name, b.table.Name), cmp.Compare(a.loss(), b.loss()))
	})
	designs := make([]Design, len(candidates))
	for i, c := range candidates {
		c.Name = cmp.Or(c.Name, fmt.Sprint("design-", i+1))
		designs[i] = Design{point, "designs/" + c.Name + ".yaml", c.written}
		if len(b.points) > 1 {
			designs[i].File = fmt.Sprintf("designs/point-%d-%s.yaml", point+1, c.Name)
		}
		b.addCandidate(c, designs[i].File)
	}
	return designs, nil
}

// candidates leaves out a standard layout that cannot be built, with a note.
func (b *builder) candidates(point int, found, standard []virtualnode.Spec) (all []*candidate) {
	p := b.plans[point]
	for i, spec := range slices.Concat(found, standard) {
		c := &candidate{table: table.FoundTable, Design: compare.Design{Point: point}}
		if i >= len(found) {
			c.table, c.Name = table.StandardTable, string(spec.Layout)
		}
		if err := c.build(p, spec); err != nil {
			b.notef(point, "optimize", "%s is left out: %v", cmp.Or(c.Name, "a design"), err)
			continue
		}
		all = append(all, c)
	}
	return all
}

// noteSearch tells where the search's result needs care.
func (b *builder) noteSearch(point int, candidates []*candidate) {
	p := b.plans[point]
	if c := &p.Campaign; c.Model.Traits().FixedCount {
		b.notef(point, "campaign.model", "a fixed count of faults flatters designs with more parts, so the search gave each part a probability; the figures are for the count")
	}
	if p.Campaign.Model.Traits().Timed && p.LifeModel().WaitsOrAges() {
		b.notef(point, "campaign.model", "the search left out waiting for crews and the ageing of repaired parts; the figures include them")
	}
	b.note(point, campaignOnlyNotes(p.Campaign.HasJob(), p.Campaign.Distances)...)
	fitted := func(c *candidate) bool {
		return c.table == table.FoundTable && partsNamed(&c.written) < partsNamed(&p.Experiment)
	}
	if slices.ContainsFunc(candidates, fitted) {
		b.notef(point, "faults", "some designs lack parts that the script or a group names; their files leave those out")
	}
}

// partsNamed counts those in the script and the groups.
func partsNamed(e *faults.Experiment) (count int) {
	for _, event := range e.Script {
		count += len(event.Fail) + len(event.Repair)
	}
	for _, g := range e.Campaign.Groups {
		count += len(g.Parts)
	}
	return count
}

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
func (c *candidate) build(p *faults.Plan, spec virtualnode.Spec) error {
	m, err := virtualnode.Build(p.Machine.Graph(), spec)
	if err != nil {
		return err
	}
	e := p.FittedTo(m)
	e.Nodes, c.written = spec, e
	c.written.Nodes = spec
	campaign := &e.Campaign
	_, lasting := campaign.AtMissionEnd()
	// Good designs fail too rarely for plain trials. A precision makes the campaign use fatal sets.
	if e.Optimize.Objective == faults.LeastFailure && (campaign.Model.Traits().Independent || campaign.Model.Traits().Timed && (lasting || p.LifeModel().CheckRare() == nil)) {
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
		table.WithinLimits.Of(p.Optimize.Allows(p.Machine.Cost(p.Costs), p.Machine.MaxDegree(switchnet.Switch))),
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
