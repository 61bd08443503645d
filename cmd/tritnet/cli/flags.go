package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/internal/notation"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/topology"
)

// maxWorkers keeps a mistyped number from filling the memory with emulators.
const maxWorkers = 4096

// wholeFlag is a flag that reads numbers as the experiment file does. The library's would read 010 as 8.
type wholeFlag struct {
	value, least, most int64
	given              bool
}

func nodeFlag() *wholeFlag { return &wholeFlag{least: -topology.MaxNode, most: topology.MaxNode} }

func (f *wholeFlag) Set(text string) (err error) {
	f.given = true
	f.value, err = notation.Int(text)
	if err == nil && (f.value < f.least || f.value > f.most) {
		return fmt.Errorf("use a number from %d to %d", f.least, f.most)
	}
	return err
}

func (f *wholeFlag) String() string { return strconv.FormatInt(f.value, 10) }

func (*wholeFlag) Type() string { return "number" }

// maxShards is far more than the cores that a cluster grants.
const maxShards = 100_000

// shardFlag reads I/N.
type shardFlag struct{ study.Shard }

func (f *shardFlag) Set(text string) error {
	i, n, _ := strings.Cut(text, "/")
	index, count := wholeFlag{most: maxShards}, wholeFlag{least: 1, most: maxShards}
	if index.Set(i) != nil || count.Set(n) != nil || index.value >= count.value {
		return fmt.Errorf("write I/N, such as 0/8, with N from 1 to %d and I from 0 to N-1", maxShards)
	}
	f.Shard = study.Shard{Index: index.value, Count: count.value}
	return nil
}

func (f *shardFlag) String() string {
	if f.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", f.Index, f.Count)
}

func (*shardFlag) Type() string { return "share" }

// tableName is the value of --table. It refuses a second name, which would silently replace the first.
type tableName string

func (f *tableName) Set(text string) error {
	if *f != "" && !strings.EqualFold(string(*f), text) {
		return fmt.Errorf("it takes one table, and already has %q; give it once, or get several tables with --format json or --out DIR", *f)
	}
	*f = tableName(text)
	return nil
}

func (f *tableName) String() string { return string(*f) }

func (*tableName) Type() string { return "string" }

// columnNames is the value of --columns. A second use of the flag adds to the first.
type columnNames []string

func (f *columnNames) Set(text string) error {
	names := lists.Map(strings.Split(text, ","), strings.TrimSpace)
	if slices.Contains(names, "") {
		return errors.New("write the names of columns with commas between them, such as cost,diameter")
	}
	*f = append(*f, names...)
	return nil
}

func (f *columnNames) String() string { return strings.Join(*f, ",") }

func (*columnNames) Type() string { return "names" }

// choiceFlag adds a flag that the shell can complete. The choices go into the %s of its usage.
func choiceFlag[T ~string](c *cobra.Command, p *string, name, value, usage string, choices []T) {
	words := lists.Strings(choices)
	c.Flags().StringVar(p, name, value, fmt.Sprintf(usage, strings.Join(words, ", ")))
	_ = c.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// outFlag adds --out.
func outFlag(c *cobra.Command, dir *string, usage string) {
	c.Flags().StringVar(dir, "out", "", usage)
	_ = c.MarkFlagDirname("out") // the flag exists
}

// loadFlags change the experiment that a command loads.
type loadFlags struct {
	changes configs.Flags
	seed    string
}

// register also lets the command take the name of the experiment.
func (f *loadFlags) register(c *cobra.Command) {
	flags := c.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.changes.Set, "set", nil, "change a key of the experiment, as `KEY=VALUE` with a YAML value; repeatable")
	flags.StringArrayVar(&f.changes.Sweep, "sweep", nil, "try several values of a key, as `KEY=A,B,C` or KEY=2..5; repeatable")
	flags.StringArrayVar(&f.changes.Cases, "case", nil, "keep only the case with this `NAME`; repeatable")
	flags.StringVar(&f.seed, "seed", "", "use this `SEED` in place of the file's")
	c.Args = atMostOne
	c.ValidArgsFunction = completeExamples(cobra.ShellCompDirectiveDefault)
}

func (f *loadFlags) parsed(c *cobra.Command) configs.Flags {
	if c.Flags().Changed("seed") {
		f.changes.Seed = &f.seed
	}
	return f.changes
}

// typed returns the flags as command-line arguments.
func (f *loadFlags) typed() (args []string) {
	add := func(flag string, values ...string) {
		for _, v := range values {
			args = append(args, flag, v)
		}
	}
	add("--set", f.changes.Set...)
	add("--sweep", f.changes.Sweep...)
	add("--case", f.changes.Cases...)
	if f.changes.Seed != nil {
		add("--seed", f.seed)
	}
	return args
}

// outputFlags choose what is written and how.
type outputFlags struct {
	format, table string
	columns       []string
}

func (o *outputFlags) register(c *cobra.Command) {
	choiceFlag(c, &o.format, "format", string(render.Terminal), "write the result in this `FORMAT`: %s", render.Formats())
	c.Flags().Var((*tableName)(&o.table), "table", "write only the table with this `NAME`")
	o.registerColumns(c)
}

func (o *outputFlags) registerColumns(c *cobra.Command) {
	c.Flags().Var((*columnNames)(&o.columns), "columns", "write only the case, the swept keys and the columns `A,B,C` of that table")
}

// check runs first, so that a misspelling is reported before a long campaign.
func (o *outputFlags) check(offered []offer) error {
	tables := tableNames(offered)
	o.format, o.table = strings.ToLower(o.format), strings.ToLower(o.table)
	if o.table != "" && !slices.Contains(tables, o.table) {
		return setting.CheckChoice("--table", o.table, tables...)
	}
	if o.columns != nil && o.table == "" {
		return fmt.Errorf("--columns chooses among the columns of one table; add --table with one of %s", strings.Join(tables, ", "))
	}
	if at := slices.Index(tables, o.table); at >= 0 && offered[at].columns != nil {
		if err := render.CheckColumns(o.table, o.columns, offered[at].columns); err != nil {
			return err
		}
	}
	return setting.CheckChoice("--format", render.Format(o.format), render.Formats()...)
}

func (a *app) write(o outputFlags, r render.Result) error {
	r.Version, r.Only, r.Columns, r.Protocols = cmp.Or(r.Version, Version), o.table, o.columns, a.registry.Protocols
	if err := r.CheckColumns(); err != nil {
		return err
	}
	if err := render.Write(a.stdout, a.stderr, render.Format(o.format), r); err != nil {
		return failure{err}
	}
	return nil
}

// atMostOne refuses a second argument, which is usually a value that a space cut off from its flag.
func atMostOne(c *cobra.Command, args []string) error {
	if len(args) > 1 {
		return fmt.Errorf("%s takes one name, but got %q and %q; put quotes around a value that holds spaces, and --set before each key=value",
			c.Name(), args[0], args[1])
	}
	return nil
}
