package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/tritnet/tritnet/cmd/tritnet/folder"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/faults/table"
)

// resumableJobs holds the jobs that save their work, by command.
var resumableJobs = map[string]func() job{"campaign": campaignJob, "run": runJob, "compare": compareJob}

// shardable lists the commands whose work can be split into shards.
var shardable = []string{"campaign", "run"}

// ignoredKeys lists the keys that may change without making saved blocks invalid. A command adds its own.
func ignoredKeys(more ...string) []string {
	return append(more, "campaign.trials", "campaign.precision", "campaign.max_trials", "verify", "optimize")
}

// resumable is a job that saves its work, with its experiment and its folder.
type resumable struct {
	*app
	job    job
	plan   *configs.Plan
	dir    *folder.Folder
	table  string // the value of --table
	blocks *folder.Blocks
	// otherEngine is this program's engine, if that is not the folder's.
	otherEngine string
}

// inspect reads the folder's blocks. A shard checks only those that it loads, or all shards would read all.
func (s *resumable) inspect(shard study.Shard, elsewhere ...string) (err error) {
	s.blocks, err = s.dir.Blocks(shard, elsewhere...)
	if err != nil || shard.Count > 0 {
		return err
	}
	return s.blocks.Verify()
}

func (s *resumable) refuseForeign() error {
	if problems := s.blocks.Foreign(); problems != nil {
		return folder.Refuse("%s; move what does not belong out of the folder", joinFirst(problems))
	}
	return nil
}

func (s *resumable) repair() error {
	for _, problem := range s.blocks.Damaged() {
		s.say("warning: " + problem + "; its intact blocks are kept, and the others are computed again")
	}
	return s.blocks.Repair()
}

// joinFirst joins the first few items.
func joinFirst(items []string) string {
	const few = 8
	if len(items) > few {
		items = append(items[:few:few], fmt.Sprintf("and %d more", len(items)-few))
	}
	return strings.Join(items, "; ")
}

// commandLine writes a command on the folder as a user would type it.
func commandLine(command string, dir *folder.Folder) string {
	return "`" + shellescape.QuoteCommand([]string{"tritnet", command, dir.Dir()}) + "`"
}

// perform computes what the folder lacks of the whole or of a shard.
func (s *resumable) perform(ctx context.Context, f *experimentFlags) error {
	shard := f.shard.Shard
	if err := s.inspect(shard); err != nil {
		return err
	}
	if err := s.refuseForeign(); err != nil {
		return err
	}
	if err := s.repair(); err != nil {
		return err
	}
	o := f.options()
	o.Store, o.Shard = s.blocks, shard
	tables, err := s.compute(ctx, s.job, s.plan.Points, o)
	s.blocks.Close()
	if err != nil {
		return s.stopped(ctx, f, err)
	}
	tidying := cmp.Or(s.repair(), s.blocks.Tidy())
	if shard.Count == 0 {
		return cmp.Or(s.publish(s.dir, s.job, s.plan, s.job.result(s.plan, tables), f.outputFlags), tidying)
	}
	s.say(fmt.Sprintf("shard %s is done; %s prints the result once all are", &f.shard, commandLine("merge", s.dir)))
	return tidying
}

// stopped keeps and shows what there is after an interruption or an error, and says how to go on.
func (s *resumable) stopped(ctx context.Context, f *experimentFlags, cause error) error {
	interrupted, goOn := errors.Is(cause, context.Canceled), "run the same command again to go on"
	if errors.As(cause, new(*study.PointError)) || errors.As(cause, new(folder.Refusal)) {
		return cause
	}
	var rescued []string
	switch path, err := s.blocks.Rescue(); {
	case interrupted:
		cause = fmt.Errorf("interrupted; the finished work is saved in %s; %s", s.dir.Dir(), goOn)
	case err != nil:
		cause = fmt.Errorf("%w; what was saved before is kept; mend that, and %s", cause, goOn)
	case path == "":
		cause = fmt.Errorf("%w; no finished work is lost; mend that, and %s", cause, goOn)
	default:
		cause = fmt.Errorf("%w; what was saved before is kept, and the rest is in %s; mend that, move this file into %s, and %s",
			cause, path, s.dir.BlocksPath(), goOn)
		rescued = append(rescued, path)
	}
	if f.shard.Count > 0 {
		return cause
	}
	var (
		tables   table.Set
		coverage *study.Coverage
	)
	err := s.inspect(study.Shard{}, rescued...)
	if err == nil {
		tables, coverage, err = s.savedTables(ctx, s.table)
	}
	if main := tables.Find(s.job.tables[0].Name); main != nil && len(main.Rows) > 0 {
		err = s.showPartial(f.outputFlags, tables, coverage, interrupted)
	}
	if err != nil {
		s.say("warning: " + err.Error())
	}
	return cause
}

func (s *resumable) showPartial(o outputFlags, tables table.Set, coverage *study.Coverage, store bool) error {
	result := s.job.result(s.plan, tables)
	if !coverage.Complete() {
		result.Partial = summarize(coverage) + "; a point that is not complete has the figures of its first trials, or no rows"
		result.Tables = append(result.Tables, s.planned(coverage))
	}
	if tables.Find(o.table) == nil {
		o.table, o.columns = "", nil
	}
	if store {
		return s.publish(s.dir, s.job, s.plan, result, o)
	}
	return s.print(o, s.plan, result)
}

// planned lists every point, so that plots can show which are missing.
func (s *resumable) planned(c *study.Coverage) *table.Table {
	t := &table.Table{Name: table.PlannedTable.Name, Extra: true}
	for i, a := range c.Points {
		t.Add(table.Join(s.plan.Points[i].Fields(), table.Complete.Of(a.Complete()))...)
	}
	return t
}

// savedTables makes the tables from the saved work alone.
func (s *resumable) savedTables(ctx context.Context, asked string) (table.Set, *study.Coverage, error) {
	return s.recall(ctx, study.Options{Table: asked})
}

// savedCoverage tells what the saved work covers, without the cost of its tables.
func (s *resumable) savedCoverage(ctx context.Context) (*study.Coverage, error) {
	_, coverage, err := s.recall(ctx, study.Options{Table: s.table, CoverageOnly: true})
	return coverage, err
}

func (s *resumable) recall(ctx context.Context, o study.Options) (table.Set, *study.Coverage, error) {
	defer s.blocks.Close()
	o.Pictures, o.Store, o.Recall, o.Coverage = true, s.blocks, true, new(study.Coverage)
	tables, err := resumableJobs[s.dir.Command]().compute(ctx, s.plan.Points, o)
	return tables, o.Coverage, err
}

func summarize(c *study.Coverage) string {
	var done, total, complete int64
	least := ""
	for _, a := range c.Points {
		done, total = done+a.Done, total+a.Total
		if a.Open {
			least = "at least "
		}
		if a.Complete() {
			complete++
		}
	}
	points := fmt.Sprintf("%d of %d points are complete", complete, len(c.Points))
	if total == 0 {
		return points
	}
	return fmt.Sprintf("%d of %s%d trials are done, and %s", done, least, total, points)
}

// unfinishedShards lists the indexes of the shards that have work left.
func unfinishedShards(c *study.Coverage, shards int64) (todo []int64) {
	for i := range shards {
		if c.Awaits(study.Shard{Index: i, Count: shards}) {
			todo = append(todo, i)
		}
	}
	return todo
}
