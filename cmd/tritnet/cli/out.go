package cli

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tritnet/tritnet/cmd/tritnet/folder"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/report"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// folderFor returns the results folder of a command line, and writes nothing.
func (a *app) folderFor(command string, j job, plan *configs.Plan, f *experimentFlags) (*folder.Folder, error) {
	engine, err := a.engine()
	if err != nil {
		return nil, err
	}
	if err := plan.Fingerprint(engine, j.ignores...); err != nil {
		return nil, err
	}
	what := f.typed()
	if plan.Source.Dir != "" { // the user's file may change, and the folder's does not
		what = []string{folder.ExperimentFile}
	} else if plan.Source.Name != "" {
		what = slices.Insert(what, 0, plan.Source.Name)
	}
	if j.needsOut {
		what = append(what, "--out", "../again")
	}
	dir, err := folder.For(f.out, plan, folder.Manifest{
		Engine: engine, Command: command, Flags: j.flags, Table: f.table, Unsaved: !j.saves,
		Reproduce: slices.Concat([]string{"tritnet", command}, what, j.flags, tableFlag(f.table)),
	})
	if err != nil {
		return nil, explain(plan, err)
	}
	dir.Say, dir.Protocols = a.say, a.registry.Protocols
	return dir, nil
}

func tableFlag(name string) []string {
	if name == "" {
		return nil
	}
	return []string{"--table", name}
}

func columnsFlag(names []string) []string {
	if names == nil {
		return nil
	}
	return []string{"--columns", strings.Join(names, ",")}
}

// publish prints a result and writes it into a folder. It does each even if the other fails.
func (a *app) publish(dir *folder.Folder, j job, plan *configs.Plan, result render.Result, o outputFlags) (err error) {
	var files []report.File
	if j.files != nil {
		if files, err = j.files(plan); err != nil {
			return failure{err}
		}
	}
	stored := dir.Write(result, files) // first, since a closed pipe ends the process
	return cmp.Or(stored, a.print(o, plan, result))
}

// publishSoFar publishes the result of an interrupted job, unless the folder has a whole one. It always returns an error.
func (a *app) publishSoFar(dir *folder.Folder, j job, plan *configs.Plan, tables table.Set, o outputFlags) error {
	if stored, _ := dir.Result(); stored != nil && stored.Partial == "" { // a damaged one is replaced
		return failure{fmt.Errorf("interrupted; %s keeps its earlier result", dir.Dir())}
	}
	result := j.result(plan, tables)
	result.Partial = j.soFar
	return cmp.Or[error](explain(plan, a.publish(dir, j, plan, result, o)), failure{fmt.Errorf("interrupted; %s has the result so far", dir.Dir())})
}

// onFolder completes a command that works on a results folder.
func (a *app) onFolder(c *cobra.Command, run func(*cobra.Command, *folder.Folder) error) *cobra.Command {
	c.Args = func(c *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes the name of one results folder, as given to --out", c.Name())
		}
		return nil
	}
	c.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	c.RunE = func(c *cobra.Command, args []string) error {
		dir, err := folder.Open(args[0])
		if err != nil {
			return explain(nil, err)
		}
		dir.Say, dir.Protocols = a.say, a.registry.Protocols
		return run(c, dir)
	}
	return c
}

func (a *app) reportCommand() *cobra.Command {
	return a.onFolder(&cobra.Command{
		Use:   "report DIR",
		Short: "Draw the report, plots and tables of a results folder again, without computing",
		Long: `Draw the report, plots and tables of a results folder again, without computing.

To print its tables, in any format, use merge.`,
		Example: `  tritnet run paper-table2 --out results
  tritnet report results`,
	}, func(_ *cobra.Command, dir *folder.Folder) error {
		stored, err := dir.Result()
		if err == nil && stored == nil {
			err = folder.Refuse("%s holds no result yet; `tritnet status` tells what is missing, and `tritnet merge` puts finished shards together", dir.Dir())
		}
		if err == nil && stored.Outdated {
			a.say("note: the experiment has been extended since this result; `tritnet status` tells what is missing")
		}
		if err == nil {
			err = dir.Redraw(stored)
		}
		if err == nil {
			_, _ = fmt.Fprintln(a.stdout, dir.Path(report.Page)) // Main reports the error
		}
		return explain(nil, err)
	})
}

// engine identifies the code that computes the figures, so that a results folder never mixes the work of two.
// It holds the release, since any release may change a figure. A program with its own registry has no
// version number, so the hash of its executable is added.
func (a *app) engine() (string, error) {
	release := fmt.Sprintf("%s/%d", Version, study.Engine)
	if isBuiltin(a.registry) {
		return release, nil
	}
	var program []byte
	path, err := os.Executable()
	if err == nil {
		program, err = os.ReadFile(path)
	}
	if err != nil {
		return "", failure{fmt.Errorf("cannot read this program, by which a results folder knows its work: %w", err)}
	}
	return fmt.Sprintf("%s+%.6x", release, sha256.Sum256(program)), nil
}

func isBuiltin(r configs.Registry) bool {
	sameType := func(a, b func() protocol.Spec) bool { return reflect.TypeOf(a()) == reflect.TypeOf(b()) }
	return len(r.Topologies)+len(r.Routings) == 0 && slices.EqualFunc(r.Protocols, configs.Builtin().Protocols, sameType)
}
