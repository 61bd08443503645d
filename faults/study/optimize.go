package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/optimize"
	"github.com/tritnet/tritnet/faults/study/internal/compare"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Design is a machine that Optimize reports on.
type Design struct {
	Point      int
	File       string // as in its row: a name for its experiment file, with slashes
	Experiment faults.Experiment
	// Graph is the Experiment's if the search has chosen its links, and otherwise nil.
	Graph *topology.Graph
}

// GraphFile returns a name for the file of a design's Graph, beside its File.
func (d Design) GraphFile() string { return strings.TrimSuffix(d.File, ".yaml") + ".edges" }

// Optimize searches for each point's best designs, and then measures them and the standard layouts
// as Campaign and Run would. The search sees none of those trials. Start from DefaultComparison.
// If it is cancelled, it returns the best designs so far with the context's error. Those of the last point are not measured.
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
	b.reserve(table.Optimize)
	var designs []Design
	for point, s := range searchers {
		o.announce("searching for up to %d million steps%s; optimize.effort scales that", (s.Steps()+999_999)/1e6, points[point].Which())
		found, err := b.search(ctx, point, s)
		designs, searchers[point] = append(designs, found...), nil
		switch {
		case err == nil:
		case errors.Is(err, ctx.Err()) && len(designs) > 0:
			return b.finish(), designs, err
		default:
			return nil, nil, err
		}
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
	if p.Campaign.Model.Traits().Timed && p.Campaign.Method == faults.Emulate {
		return topology.Refuse("campaign.method", "optimize measures lifetimes structurally; use `method: structural`, with times in s, min, h, d or y")
	}
	if err := cmp.Or(checkEmulation(p), compare.Structural(p).CheckCampaign(), checkRewirable(p)); err != nil {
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
	found, err := s.Run(ctx, func(ctx context.Context, round, count int, do func(int)) error {
		jobs := make([]schedule.Job, count)
		for i := range jobs {
			jobs[i] = schedule.Job{Plan: b.plans[point], Do: func(context.Context, *faults.Emulator) error {
				do(i)
				return nil
			}}
		}
		return b.runJobs(ctx, jobs, stage(round, 1))
	})
	if refusal, ok := errors.AsType[*setting.Error](err); ok {
		return nil, &PointError{point, b.points[point].Labels, refusal}
	}
	var candidates []*candidate
	if err == nil {
		candidates = b.candidates(point, found, s.Baselines)
		err = b.measure(ctx, candidates, stage(optimize.Rounds, 4), stage(optimize.Rounds+4, 4))
	}
	switch {
	case err == nil: // the fresh figures decide the order
		slices.SortStableFunc(candidates, func(a, b *candidate) int {
			return cmp.Or(cmp.Compare(a.table.Name, b.table.Name), cmp.Compare(a.loss(), b.loss()))
		})
	case errors.Is(err, ctx.Err()):
		candidates = b.candidates(point, found, nil)
	default:
		return nil, err
	}
	b.noteSearch(point, candidates)
	return b.addDesigns(point, candidates), err
}

// addDesigns names the candidates, and gives each its row.
func (b *builder) addDesigns(point int, candidates []*candidate) []Design {
	designs := make([]Design, len(candidates))
	for i, c := range candidates {
		c.Name = cmp.Or(c.Name, fmt.Sprint("design-", i+1))
		designs[i] = Design{Point: point, File: "designs/" + c.Name + ".yaml", Experiment: c.written}
		if c.written.Topology.Kind == rewired {
			designs[i].Graph = c.Plan.Machine.Graph()
		}
		if len(b.points) > 1 {
			designs[i].File = fmt.Sprintf("designs/point-%d-%s.yaml", point+1, c.Name)
		}
		b.addCandidate(c, designs[i].File)
		if i == 0 && c.table == table.FoundTable {
			b.addWinner(c)
		}
	}
	return designs
}

// candidates leaves out a standard layout that cannot be built, with a note.
func (b *builder) candidates(point int, found []optimize.Design, standard []virtualnode.Spec) (all []*candidate) {
	p, designs := b.plans[point], slices.Clone(found)
	for _, spec := range standard {
		designs = append(designs, optimize.Design{Graph: p.Machine.Graph(), Nodes: spec})
	}
	for i, d := range designs {
		c := &candidate{table: table.FoundTable, Design: compare.Design{Point: point}, campaign: table.CampaignTable.New(), distance: math.NaN()}
		if i >= len(found) {
			c.table, c.Name = table.StandardTable, string(d.Nodes.Layout)
		}
		if err := c.build(p, d.Graph, d.Nodes); err != nil {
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
