package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tritnet/tritnet/cmd/tritnet/folder"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

func (a *app) statusCommand() *cobra.Command {
	var o outputFlags
	c := &cobra.Command{
		Use:   "status DIR",
		Short: "Show what is done and what is missing in a results folder",
		Example: `  tritnet campaign --out results --shard 0/2
  tritnet status results`,
	}
	o.register(c)
	return a.onFolder(c, func(c *cobra.Command, dir *folder.Folder) error {
		if err := o.check(lists.Map(append(table.Status.TableNames(), table.NotesTable.Name), undeclared)); err != nil {
			return err
		}
		s, err := a.reopen(dir)
		if err != nil {
			return explain(nil, err)
		}
		tables, err := s.status(c.Context())
		if err != nil {
			return explain(s.plan, err)
		}
		return a.write(o, render.Result{Tables: tables, Config: dir.Config})
	})
}

func (s *resumable) status(ctx context.Context) (table.Set, error) {
	status, points, notes := table.StatusTable.New(), table.PointsTable.New(), table.NotesTable.New()
	notes.Declare(table.Note("", "")...)
	note := func(key string, texts ...string) {
		for _, text := range texts {
			notes.Add(table.Note(key, text)...)
		}
	}
	note("damaged", s.blocks.Damaged()...)
	note("foreign", s.blocks.Foreign()...)
	sound := len(notes.Rows) == 0
	result, err := storedState(s.dir)
	if err != nil {
		note("damaged", err.Error())
	}
	complete, all := result == "complete", study.PointCoverage{}
	if s.plan != nil {
		coverage, err := s.savedCoverage(ctx)
		if err != nil {
			return nil, err
		}
		for i, a := range coverage.Points {
			all.Done, all.Total = all.Done+a.Done, all.Total+a.Total
			points.Add(table.PointsTable.Row(s.plan.Points[i].Fields(), progressFields(a.Complete(), a), table.MissingWork.Of(describeMissing(a)).If(!a.Complete()))...)
		}
		note("shards", s.missingShards(coverage)...)
		complete = coverage.Complete()
		if complete && sound && result != "complete" {
			note("result", "all is done; "+commandLine("merge", s.dir)+" prints the result and draws the report")
		}
	} else if points.Declare(table.PointsTable.Row(progressFields(false, all))...); s.otherEngine != "" {
		note("engine", fmt.Sprintf("this tritnet has engine version %s, so it can show the stored result but not go on with the work", s.otherEngine))
	}
	status.Add(table.StatusTable.Row(
		table.FolderCommand.Of(s.dir.Command),
		table.FolderPoints.Of(int64(len(s.dir.Points))),
		progressFields(complete, all),
		table.StoredResult.Of(result),
		table.BlockFiles.Of(int64(s.blocks.Files())),
		table.FolderEngine.Of(s.dir.Engine),
		table.FolderFormat.Of(int64(s.dir.Format)),
	)...)
	return table.Set{status, points, notes}, nil
}

func progressFields(complete bool, a study.PointCoverage) table.Fields {
	counts := table.Join(table.TrialsPlanned.Of(a.Total), table.TrialsDone.Of(a.Done), table.TrialsMissing.Of(a.Total-a.Done))
	return table.Join(table.Complete.Of(complete), counts.If(a.Total > 0))
}

func storedState(dir *folder.Folder) (string, error) {
	switch stored, err := dir.Result(); {
	case err != nil:
		return "damaged", err
	case stored == nil:
		return "none", nil
	case stored.Outdated:
		return "outdated", nil
	case stored.Partial != "":
		return "partial", nil
	}
	return "complete", nil
}
