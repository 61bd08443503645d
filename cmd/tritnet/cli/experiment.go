package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/tritnet/tritnet/cmd/tritnet/folder"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/report"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/faults/table"
)

// job is what a command does with the points of an experiment.
type job struct {
	tables    []*table.Schema // besides the notes
	protocols bool            // whether it gives a table for each protocol too
	compare   bool            // whether the file is loaded with the defaults of a comparison
	optimize  bool            // or with those of a search for designs
	sets      []string        // what the command's own flags stand for, as the last values of --set
	settings  []string        // the keys to print above the tables, where all points agree on them
	unit      string          // what its progress counts
	compute   func(context.Context, []study.Point, study.Options) (table.Set, error)

	// For a results folder:
	saves    bool                                       // whether it keeps its work in a store; see resumableJobs
	needsOut bool                                       // whether --out is required
	flags    []string                                   // the command's own, as --name=value; they are part of the experiment's identity
	ignores  []string                                   // the keys of the file that may change without making it another experiment
	files    func(*configs.Plan) ([]report.File, error) // called after compute, for more files to write in the folder
	soFar    string                                     // if set, compute gives tables even when it is interrupted, and this says what they are
}

// experimentFlags are the flags of every command that computes tables.
type experimentFlags struct {
	loadFlags
	outputFlags
	workers wholeFlag
	out     string
	shard   shardFlag
}

// onExperiment completes a command that loads an experiment. Choose is called once the flags are parsed.
func (a *app) onExperiment(c *cobra.Command, choose func() (job, error)) *cobra.Command {
	f := &experimentFlags{workers: wholeFlag{most: maxWorkers}}
	f.loadFlags.register(c)
	c.Flags().Var(&f.workers, "workers", "compute on `N` cores (default: all); the result is the same for any N")
	f.outputFlags.register(c)
	a.completeTables(c, &f.loadFlags, choose)
	outFlag(c, &f.out, "write the experiment, the tables, the plots and report.html into the folder `DIR`")
	if slices.Contains(shardable, c.Name()) {
		c.Flags().Var(&f.shard, "shard", "compute only share `I/N` of the work into the folder of --out, with I from 0")
	}
	c.RunE = func(c *cobra.Command, args []string) error {
		j, err := choose()
		if err != nil {
			return err
		}
		if f.shard.Count > 0 && !j.saves {
			return errors.New("a single trial or trace cannot be shared out; leave out --shard")
		}
		if f.out == "" && (j.needsOut || f.shard.Count > 0 || c.Flags().Changed("out")) {
			return fmt.Errorf("%s needs the name of a folder for its results; add --out DIR", c.Name())
		}
		f.changes.Compare, f.changes.Optimize, f.changes.Set = j.compare, j.optimize, append(f.changes.Set, j.sets...)
		f.changes.Command = c.Name()
		plan, err := a.load(args, f.parsed(c))
		if err != nil {
			return err
		}
		if err := f.check(j.offers(plan.Points)); err != nil {
			return err
		}
		return a.perform(c.Context(), j, plan, f)
	}
	return c
}

func (a *app) load(args []string, changes configs.Flags) (*configs.Plan, error) {
	var source configs.Source
	if len(args) == 1 {
		var err error
		if source, err = configs.Open(args[0]); err != nil {
			return nil, err
		}
		if len(bytes.TrimSpace(source.Text)) == 0 { // a failed shell redirection leaves an empty file
			a.say("note: " + source.Name + " is empty, so the defaults apply")
		}
	}
	return configs.Load(source, changes, a.registry)
}

func (f *experimentFlags) options() study.Options {
	return study.Options{Workers: int(f.workers.value), Table: f.table, Pictures: f.out != ""}
}

// perform computes a job and prints its result. With --out it fills the results folder too.
func (a *app) perform(ctx context.Context, j job, plan *configs.Plan, f *experimentFlags) (err error) {
	var dir *folder.Folder
	if f.out != "" {
		if dir, err = a.folderFor(f.changes.Command, j, plan, f); err != nil {
			return err
		}
		if err := dir.Probe(); err != nil {
			return failure{err}
		}
		if j.saves {
			return explain(plan, (&resumable{app: a, job: j, plan: plan, dir: dir, table: f.table}).perform(ctx, f))
		}
	}
	switch tables, err := a.compute(ctx, j, plan.Points, f.options()); {
	case errors.Is(err, context.Canceled) && tables != nil && j.soFar != "":
		return a.publishSoFar(dir, j, plan, tables, f.outputFlags)
	case errors.Is(err, context.Canceled) && j.saves:
		return failure{errors.New("interrupted; no result was written; with --out DIR, the work is saved and can be resumed")}
	case errors.Is(err, context.Canceled):
		return failure{errors.New("interrupted; no result was written")}
	case err != nil:
		return explain(plan, err)
	case dir == nil:
		return a.print(f.outputFlags, plan, j.result(plan, tables))
	default:
		return explain(plan, a.publish(dir, j, plan, j.result(plan, tables), f.outputFlags))
	}
}

// print adds the resolved experiment to a result if the format has room for it.
func (a *app) print(o outputFlags, plan *configs.Plan, result render.Result) (err error) {
	if render.Format(o.format) == render.JSON {
		if result.Config, err = plan.Config(); err != nil {
			return failure{err}
		}
	}
	return a.write(o, result)
}

// explain tells a user's mistakes from the other errors of a study or a results folder.
func explain(plan *configs.Plan, err error) error {
	switch {
	case errors.As(err, new(*study.PointError)):
		return plan.Explain(err)
	case err == nil, errors.As(err, new(*configs.Error)), errors.As(err, new(folder.Refusal)):
		return err
	}
	return failure{err}
}

// minSpeedKey changes what survival means, so it is printed wherever it is set.
const minSpeedKey = "campaign.min_speed"

// result adds what the plan says to the tables that were computed from it.
func (j job) result(plan *configs.Plan, tables table.Set) render.Result {
	for _, note := range plan.Notes {
		table.NotesTable.In(tables).Add(table.Note(note.Key, note.Text)...)
	}
	result := render.Result{Tables: tables, Version: Version}
	result.Title, _ = plan.Shared("name")
	for _, key := range j.settings {
		if value, ok := plan.Shared(key); ok && (key != minSpeedKey || value != "0") {
			result.Settings = append(result.Settings, key+": "+value)
		}
	}
	return result
}

// compute runs a job until it is done or interrupted. A second Ctrl-C ends the process at once.
func (a *app) compute(ctx context.Context, j job, points []study.Point, o study.Options) (table.Set, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	o.Announce = a.say
	if isTerminal(a.stderr) {
		p := &progress{w: a.stderr, unit: j.unit, start: time.Now()}
		defer p.finish()
		o.Progress = p.update
	}
	return j.compute(ctx, points, o)
}

// say writes a line on standard error.
func (a *app) say(message string) { _, _ = fmt.Fprintln(a.stderr, render.Printable(message)) }
