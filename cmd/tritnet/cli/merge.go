package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tritnet/tritnet/cmd/tritnet/folder"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/slurm"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

// reopen checks a folder's blocks. It also loads the experiment, if this engine can put its result together from them.
func (a *app) reopen(dir *folder.Folder) (*resumable, error) {
	engine, err := a.engine()
	if err != nil {
		return nil, err
	}
	s := &resumable{app: a, dir: dir, table: dir.Table}
	if dir.Engine != engine {
		s.otherEngine = engine
	}
	if err := s.inspect(study.Shard{}); err != nil {
		return nil, err
	}
	newJob := resumableJobs[dir.Command]
	if newJob == nil || dir.Unsaved || s.otherEngine != "" {
		return s, nil
	}
	s.job = newJob()
	source, err := dir.Source()
	if err != nil {
		return nil, err
	}
	if s.plan, err = configs.Load(source, configs.Flags{Compare: s.job.compare}, a.registry); err != nil {
		return nil, err
	}
	if err := s.plan.Fingerprint(engine, s.job.ignores...); err != nil {
		return nil, folder.Refuse("%w", err)
	}
	if !slices.EqualFunc(s.plan.Points, dir.Points, func(p study.Point, saved string) bool { return p.Fingerprint == saved }) {
		return nil, folder.Refuse("%s now gives a different experiment than the one that was run, so a file that it names was changed; restore that", source.Name)
	}
	return s, nil
}

func (a *app) mergeCommand() *cobra.Command {
	var o outputFlags
	c := &cobra.Command{
		Use:   "merge DIR",
		Short: "Put the shards in a results folder together, and print the result",
		Example: `  tritnet campaign --out results --shard 0/2
  tritnet campaign --out results --shard 1/2
  tritnet merge results --format csv`,
	}
	o.register(c)
	return a.onFolder(c, func(c *cobra.Command, dir *folder.Folder) error {
		s, err := a.reopen(dir)
		switch {
		case err != nil:
			return explain(nil, err)
		case s.plan == nil:
			return s.printStored(o)
		}
		if err := o.check(s.job.offers(s.plan.Points)); err != nil {
			return err
		}
		return explain(s.plan, s.merge(c.Context(), o))
	})
}

func (s *resumable) printStored(o outputFlags) error {
	dir := s.dir
	stored, err := dir.Result()
	switch whole := stored != nil && stored.Partial == "" && !stored.Outdated; {
	case err != nil:
		return explain(nil, err)
	case !whole && s.otherEngine != "":
		return fmt.Errorf("%s holds unfinished work of engine version %s, and this is %s; finish and merge it with the tritnet that began it",
			dir.Dir(), dir.Engine, s.otherEngine)
	case !whole:
		return fmt.Errorf("%s holds no result; run the command with --out again", dir.Dir())
	}
	if err := o.check(lists.Map(stored.Printed().Names(), undeclared)); err != nil {
		return err
	}
	return s.write(o, stored.Result)
}

func (s *resumable) merge(ctx context.Context, o outputFlags) error {
	if err := s.refuseForeign(); err != nil {
		return err
	}
	if damaged := s.blocks.Damaged(); damaged != nil {
		return folder.Refuse("%s; run the command, the shard or `submit` again, which keeps what is intact and computes the rest", joinFirst(damaged))
	}
	tables, coverage, err := s.savedTables(ctx, s.table)
	if err != nil {
		return err
	}
	if !coverage.Complete() {
		return folder.Refuse("%s has gaps: %s; run the command, the missing shards or `submit` again; %s lists all",
			s.dir.Dir(), joinFirst(slices.Concat(s.missingShards(coverage), s.gaps(coverage))), commandLine("status", s.dir))
	}
	result := s.job.result(s.plan, tables)
	stored := s.dir.Write(result, nil)
	if o.table != "" && o.table != s.table {
		if tables, err = s.otherTable(ctx, o.table); err != nil {
			return err
		}
		result = s.job.result(s.plan, tables)
	}
	result.Config = s.dir.Config
	return cmp.Or(s.write(o, result), stored)
}

// otherTable gives what the command does with a --table that the shards did not have. In a campaign that may
// take a longer search, but no trials. Runs would have to be made again.
func (s *resumable) otherTable(ctx context.Context, name string) (table.Set, error) {
	tables, coverage, err := s.savedTables(ctx, name)
	if err != nil || coverage.Complete() {
		return tables, err
	}
	if s.dir.Command != "campaign" {
		return nil, folder.Refuse("the saved runs have not recorded the table %s; run the command or the shards again with --table %[1]s", name)
	}
	defer s.blocks.Close()
	return s.compute(ctx, s.job, s.plan.Points, study.Options{Table: name, Store: s.blocks})
}

func (s *resumable) missingShards(c *study.Coverage) (texts []string) {
	for _, count := range s.blocks.ShardCounts() {
		if todo := unfinishedShards(c, count); todo != nil {
			texts = append(texts, fmt.Sprintf("of %d shards, these are not done: %s", count, slurm.Ranges(todo, 0)))
		}
	}
	return texts
}

func (s *resumable) gaps(c *study.Coverage) (texts []string) {
	for i, a := range c.Points {
		if !a.Complete() {
			texts = append(texts, "missing "+describeMissing(a)+s.plan.Points[i].Which())
		}
	}
	return texts
}

// describeMissing says what a point lacks.
func describeMissing(a study.PointCoverage) string {
	const few = 4
	parts := lists.Map(a.Missing[:min(len(a.Missing), few)], func(s study.Span) string { return fmt.Sprintf("trials %d-%d", s.From, s.To-1) })
	if len(a.Missing) > few {
		parts = append(parts, fmt.Sprintf("%d more ranges", len(a.Missing)-few))
	}
	if a.Open {
		parts = append(parts, "any more that the precision takes")
	}
	return strings.Join(slices.Compact(append(parts, a.Other...)), ", ")
}
