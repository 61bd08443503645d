package study

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/weakness"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/virtualnode"
)

// A point lists this many fatal sets, or partRows if they were asked for.
const fatalSetRows = 100

// weakPoints is a point's weakest points.
type weakPoints struct {
	searched bool
	missing  bool // from a partial result
	fatal    cuts.Fatal
	ranking  weakness.Ranking
}

// findWeaknesses ranks the parts only on request, or if that gives a small table of few points.
func (b *builder) findWeaknesses(ctx context.Context, pool schedule.Pool) ([]weakPoints, error) {
	const fewPoints = 16
	askedSets, askedRanks, causes := b.options.asked(table.FatalSetsTable), b.options.asked(table.ImportanceTable), 0
	searches := map[string]func() (*cuts.Fatal, error){} // each is saved with the first point that needs it
	plans := lists.Map(b.plans, (*faults.Plan).Untimed)
	for point, p := range slices.Backward(plans) {
		causes += p.Causes()
		if !b.plans[point].Blind() {
			searches[p.FatalSetsKey()] = sync.OnceValues(func() (*cuts.Fatal, error) {
				return schedule.FatalSets(ctx, pool.Checkpoint, point, p, askedSets)
			})
		}
	}
	rank := askedRanks || causes <= partRows && len(b.plans) <= fewPoints
	found := make([]weakPoints, len(b.plans))
	find := func(ctx context.Context, _ *faults.Emulator, point int) (w weakPoints, err error) {
		p := plans[point]
		if b.plans[point].Blind() {
			return w, nil
		}
		fatal, err := searches[p.FatalSetsKey()]()
		w.searched, w.missing = fatal != nil, fatal == nil
		if w.searched {
			w.fatal = *fatal
		}
		if err != nil || !rank || !p.Campaign.Model.Traits().Independent {
			return w, err
		}
		task := checkpoint.Task{Point: point, Name: "the ranking of parts", Inputs: fmt.Sprint(askedRanks)}
		ranking, err := checkpoint.Do(ctx, pool.Checkpoint, task, func() (weakness.Ranking, error) { return weakness.Rank(ctx, p, askedRanks) })
		if ranking == nil {
			w.missing = true
		} else {
			w.ranking = *ranking
		}
		return w, err
	}
	return found, schedule.Each(ctx, pool, b.plans, find, func(point int, w weakPoints) { found[point] = w })
}

// fields are its columns of the campaign table.
func (w *weakPoints) fields() table.Fields {
	return table.Join(
		table.SmallestFatalSet.Of(int64(w.fatal.Size)).If(len(w.fatal.Sets) > 0),
		table.SmallestFatalSetCount.Of(int64(len(w.fatal.Sets))).If(w.fatal.Complete),
	)
}

// searchNote adds the remedy for a search that gave up, if there is one.
func (b *builder) searchNote(problem string, s *table.Schema) string {
	if b.options.asked(s) {
		return problem
	}
	return problem + "; --table " + s.Name + " searches for longer"
}

func causeNames(p *faults.Plan, set []cuts.Cause) string {
	return strings.Join(lists.Map(set, p.CauseName), " ")
}

func (b *builder) addFatalSets(point int, w *weakPoints) {
	p, f, asked := b.plans[point], w.fatal, b.options.asked(table.FatalSetsTable)
	note := func(text string) { b.note(point, virtualnode.Note{Key: table.FatalSetsTable.Name, Text: text}) }
	most := fatalSetRows
	if asked {
		most = partRows
	}
	b.offer(table.FatalSetsTable, point, table.Nulls(table.FatalSetSize, table.FatalSetCount, table.FatalSetParts, table.Scenario))
	for _, set := range f.Sets[:min(len(f.Sets), most)] {
		b.add(table.FatalSetsTable, point,
			table.FatalSetSize.Of(int64(f.Size)),
			table.FatalSetCount.Of(int64(len(f.Sets))).If(f.Complete),
			table.FatalSetParts.Of(causeNames(p, set)),
			table.Scenario.Of(p.Scenario(set)),
		)
	}
	switch gaveUp := w.searched && !f.Complete; {
	case gaveUp && len(f.Sets) > 0:
		note(b.searchNote(fmt.Sprintf("the search gave up after %d fatal sets of size %d, and there may be more", len(f.Sets), f.Size), table.FatalSetsTable))
	case gaveUp && f.Size > 1:
		note(b.searchNote(fmt.Sprintf("no fatal set has a size below %d, where the search gave up", f.Size), table.FatalSetsTable))
	case gaveUp:
		note(b.searchNote("the machine is too large for this search for the smallest fatal sets", table.FatalSetsTable))
	case !asked || !w.searched:
	case len(f.Sets) == 0:
		note("there are none: the machine survives even if all that can fail does")
	case len(f.Sets) > most:
		note(fmt.Sprintf("only the first %d of %d are listed", most, len(f.Sets)))
	}
}

func (b *builder) addImportance(point int, ranking weakness.Ranking) {
	p := b.plans[point]
	b.offer(table.ImportanceTable, point, importanceFields(0, "", weakness.Importance{}, ranking))
	for i, c := range ranking.Causes[:min(len(ranking.Causes), partRows)] {
		b.add(table.ImportanceTable, point, importanceFields(i+1, p.CauseName(c.Cause), c, ranking))
	}
	note := func(text string) { b.note(point, virtualnode.Note{Key: table.ImportanceTable.Name, Text: text}) }
	if ranking.Failures > 0 && p.Campaign.Model.Traits().Timed && p.LifeModel().WaitsOrAges() {
		note("it holds for the probabilities in its table, which leave out waiting for crews and the ageing of repaired parts")
	}
	switch {
	case !b.options.asked(table.ImportanceTable):
	case !p.Untimed().Campaign.Model.Traits().Independent:
		note("it is defined for parts that fail independently; use `model: probability` or `lifetime`")
	case ranking.Failures == 0:
		note("no failure was found, so there is nothing to rank")
	case len(ranking.Causes) > partRows:
		note(fmt.Sprintf("only the first %d of %d parts are listed", partRows, len(ranking.Causes)))
	}
	if b.options.asked(table.ImportanceTable) && ranking.Failures > 0 && !p.Monotone() {
		note(fmt.Sprintf("under `replacement: %s` a fault can also bring a node back to campaign.min_speed; "+
			"only the harm is counted, so a better part may gain less", p.Nodes.Replacement))
	}
}

func importanceFields(rank int, name string, c weakness.Importance, of weakness.Ranking) table.Fields {
	return table.Join(
		table.ImportanceRank.Of(int64(rank)),
		table.Part.Of(name),
		table.PartProbability.Of(c.Probability),
		table.Importance.Of(c.Birnbaum),
		table.FailureShare.Of(c.Share),
		table.FailuresExamined.Of(of.Failures),
		table.Estimator.Of(string(of.Estimator)),
	)
}
