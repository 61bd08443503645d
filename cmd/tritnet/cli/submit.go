package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tritnet/tritnet/cmd/tritnet/folder"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/slurm"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/internal/setting"
)

// logsFolder takes the output of the jobs, within a results folder.
const logsFolder = "slurm"

type submitFlags struct {
	experimentFlags
	command                          string
	shards, cpus, throttle           wholeFlag
	partition, account, time, memory string
	extra                            []string
	dryRun                           bool
}

func (a *app) submitCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "submit [FILE] --out DIR",
		Short: "Submit a campaign to Slurm, as a job array and a merge job",
		Long: `Submit a campaign to Slurm, as a job array and a merge job.

The same command again submits only the shards that are neither done nor in the queue.`,
		Example: `  tritnet submit my.yaml --out results --shards 200 --partition short --time 4:00:00
  tritnet submit my.yaml --out results --cpus 8 --mem 4G --sbatch=--qos=low --dry-run`,
	}
	f := &submitFlags{shards: wholeFlag{value: 64, least: 1, most: maxShards}, cpus: wholeFlag{least: 1, most: maxWorkers}, throttle: wholeFlag{least: 1, most: maxShards}}
	f.loadFlags.register(c)
	outFlag(c, &f.out, "compute into the folder `DIR`, which the cluster's nodes must share")
	flags := c.Flags()
	choiceFlag(c, &f.command, "command", shardable[0], "the `COMMAND` to compute: %s", shardable)
	flags.Var((*tableName)(&f.table), "table", "ask the command for the table with this `NAME`")
	f.registerColumns(c)
	flags.Var(&f.shards, "shards", "divide the work into `N` array tasks")
	flags.Var(&f.throttle, "throttle", "run at most `N` tasks at once")
	flags.Var(&f.cpus, "cpus", "ask for `N` CPUs for each task")
	flags.StringVar(&f.partition, "partition", "", "run in this `PARTITION`")
	flags.StringVar(&f.account, "account", "", "charge this `ACCOUNT`")
	flags.StringVar(&f.time, "time", "", "give each task this `LIMIT` of time, such as 90 (minutes), 4:00:00 or 2-0 (days)")
	flags.StringVar(&f.memory, "mem", "", "give each task this `SIZE` of memory, such as 2G")
	flags.StringArrayVar(&f.extra, "sbatch", nil, "pass one more `OPTION` to sbatch, as in --sbatch=--qos=low; repeatable")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the script that would submit the jobs, and write nothing")
	c.RunE = func(c *cobra.Command, args []string) error {
		if err := f.checkOwn(); err != nil {
			return err
		}
		// The tasks must fit their grant, whatever this computer has.
		if grant := slurm.Bytes(f.memory); grant > 0 && os.Getenv("GOMEMLIMIT") == "" {
			defer debug.SetMemoryLimit(debug.SetMemoryLimit(grant / 10 * 9))
		}
		plan, err := a.load(args, f.parsed(c))
		if err != nil {
			return err
		}
		j := resumableJobs[f.command]()
		if err := f.check(j.offers(plan.Points)); err != nil {
			return err
		}
		dir, err := a.folderFor(f.command, j, plan, &f.experimentFlags)
		if err != nil {
			return err
		}
		return explain(plan, (&resumable{app: a, job: j, plan: plan, dir: dir, table: f.table}).submit(c.Context(), f))
	}
	return c
}

func (f *submitFlags) checkOwn() error {
	f.format = string(render.Terminal)
	if f.out == "" {
		return errors.New("submit needs a folder that the cluster's nodes share; add --out DIR")
	}
	for _, option := range f.extra {
		if !strings.HasPrefix(option, "-") { // sbatch would take it for the script
			return fmt.Errorf("--sbatch takes an option with its value, as in --sbatch=--qos=low, and not %q", option)
		}
		if strings.HasPrefix(option, "--array") || strings.HasPrefix(option, "-a") { // the merge would become an array too
			return fmt.Errorf("submit makes the array itself, so leave out --sbatch=%s; --shards gives its size, and --throttle its %%N", option)
		}
	}
	return setting.CheckChoice("--command", f.command, shardable...)
}

func (f *submitFlags) sbatchOptions() (options []string) {
	for _, o := range [][2]string{{"partition", f.partition}, {"account", f.account}, {"time", f.time}, {"mem", f.memory}} {
		if o[1] != "" {
			options = append(options, "--"+o[0]+"="+o[1])
		}
	}
	if f.cpus.given {
		options = append(options, "--cpus-per-task="+f.cpus.String())
	}
	return append(options, f.extra...)
}

// batch has absolute paths, since a job whose working folder is missing on its node starts in /tmp.
func (s *resumable) batch(f *submitFlags) (*slurm.Batch, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(f.out)
	return &slurm.Batch{
		Study:  fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendln(nil, dir, s.dir.Experiment, s.table))),
		Shards: f.shards.value, Throttle: f.throttle.value, Options: f.sbatchOptions(), Logs: filepath.Join(dir, logsFolder),
		Work:  slices.Concat([]string{program, f.command, filepath.Join(dir, folder.ExperimentFile), "--out", dir}, tableFlag(s.table)),
		Merge: slices.Concat([]string{program, "merge", dir}, tableFlag(s.table), columnsFlag(f.columns)),
	}, err
}

// askSlurm fills in what the cluster decides. A dry run works without one.
func (s *resumable) askSlurm(ctx context.Context, f *submitFlags, b *slurm.Batch) (queue slurm.Queue, err error) {
	if f.dryRun {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
	}
	if b.ArraySize, err = slurm.ArraySize(ctx); err != nil {
		s.say(fmt.Sprintf("note: MaxArraySize is taken to be %d, as %v", b.ArraySize, err))
	} else if b.ArraySize == 0 {
		return queue, errors.New("this cluster allows no job arrays (its MaxArraySize is 0); start jobs of your own with --shard")
	}
	if _, err := os.Stat(b.Logs); err != nil { // nothing was ever submitted
		return queue, nil
	}
	queue, err = slurm.Queued(ctx, b.Study)
	if err != nil && f.dryRun {
		s.say(fmt.Sprintf("note: the queue is taken to be empty, as %v", err))
	} else if err != nil {
		return queue, err
	}
	if queue.Shards > 0 && f.shards.given && queue.Shards != b.Shards {
		return queue, folder.Refuse("jobs in the queue divide this work into %d shards; leave out --shards, or first run `scancel %s`",
			queue.Shards, strings.Join(queue.Arrays, " "))
	} else if queue.Shards > 0 {
		b.Shards, b.After = queue.Shards, queue.Arrays
	}
	return queue, nil
}

func (s *resumable) submit(ctx context.Context, f *submitFlags) error {
	b, err := s.batch(f)
	if err != nil {
		return err
	}
	// Read the queue before the folder. Otherwise a task that ends in between would be seen in neither.
	queue, err := s.askSlurm(ctx, f, b)
	if err != nil {
		return err
	}
	if err := s.inspect(study.Shard{}); err != nil {
		return err
	}
	if err := s.refuseForeign(); err != nil {
		return err
	}
	coverage, err := s.savedCoverage(ctx)
	if err != nil {
		return err
	}
	b.Todo = slices.DeleteFunc(unfinishedShards(coverage, b.Shards), func(shard int64) bool { return queue.Tasks[shard] })
	if len(b.Todo) > 0 && int64(len(b.Todo)) < b.Shards && slices.ContainsFunc(coverage.Points, func(a study.PointCoverage) bool { return a.Open }) {
		s.say("note: under campaign.precision some of these points go to one shard each; to spread a point, give it campaign.trials in place of that")
	}
	if !f.dryRun {
		if err := s.prepare(b); err != nil {
			return err
		}
	}
	switch result, _ := storedState(s.dir); { // a damaged one is merged again
	case coverage.Complete() && result == "complete":
		s.say("nothing to submit: all is done, and " + commandLine("merge", s.dir) + " prints the result")
	case len(b.Todo) == 0 && queue.Merging:
		s.say("nothing to submit: all that is missing is in the queue")
	case f.dryRun:
		_, _ = fmt.Fprint(s.stdout, b.Script()) // Main reports the error
	default:
		return s.send(ctx, b)
	}
	return nil
}

func (s *resumable) prepare(b *slurm.Batch) error {
	for _, step := range []func() error{s.dir.Probe, s.dir.Claim, s.repair} {
		if err := step(); err != nil {
			return err
		}
	}
	return os.MkdirAll(b.Logs, 0o777) // Slurm makes no folders
}

func (s *resumable) send(ctx context.Context, b *slurm.Batch) error {
	sent, err := b.Submit(ctx)
	arrays := strings.Join(sent.Arrays, ", ")
	if err != nil && sent.Shards > 0 {
		return fmt.Errorf("%w; job %s was submitted before that, and the same command submits the rest", err, arrays)
	} else if err != nil {
		return err
	}
	if sent.Shards > 0 {
		_, _ = fmt.Fprintf(s.stdout, "submitted %d of %d shards (%s) as job array %s\n", sent.Shards, b.Shards, slurm.Ranges(b.Todo[:sent.Shards], 0), arrays)
	}
	if sent.Merge == "" {
		return failure{fmt.Errorf("the cluster's limit on submitted jobs leaves no room for %d more shards and the merge; "+
			"run the same command again when some have ended", len(b.Todo)-sent.Shards)}
	}
	_, _ = fmt.Fprintf(s.stdout, "submitted the merge as job %s\n", sent.Merge)
	s.say(commandLine("status", s.dir) + " shows the progress; the jobs write their output into " + s.dir.Path(logsFolder))
	return nil
}
