package cli

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tritnet/tritnet/cmd/tritnet/render"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/topology"
)

// maxWorkers keeps a slip of the finger from filling the memory with emulators.
const maxWorkers = 4096

// wholeFlag is a flag that reads numbers as the experiment file does. The library's would read 010 as 8.
type wholeFlag struct {
	value, least, most int64
	given              bool
}

func nodeFlag() *wholeFlag { return &wholeFlag{least: math.MinInt32, most: math.MaxInt32} }

func (f *wholeFlag) Set(text string) (err error) {
	f.given = true
	if f.value, err = configs.ParseWhole(text); err == nil && (f.value < f.least || f.value > f.most) {
		return fmt.Errorf("use a number from %d to %d", f.least, f.most)
	}
	return err
}

func (f *wholeFlag) String() string { return strconv.FormatInt(f.value, 10) }

func (*wholeFlag) Type() string { return "number" }

// outputFlags choose what is written and how.
type outputFlags struct{ format, table string }

func (o *outputFlags) register(c *cobra.Command) {
	var formats []string
	for _, f := range render.Formats() {
		formats = append(formats, string(f))
	}
	c.Flags().StringVar(&o.format, "format", formats[0], "write the result in this `FORMAT`: "+strings.Join(formats, ", "))
	c.Flags().StringVar(&o.table, "table", "", "write only the table with this `NAME`")
	_ = c.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// check runs before the work, so that a misspelling costs no campaign.
func (o *outputFlags) check(tables []string) error {
	o.format, o.table = strings.ToLower(o.format), strings.ToLower(o.table)
	if o.table != "" && !slices.Contains(tables, o.table) {
		return topology.CheckChoice("--table", o.table, tables...)
	}
	return topology.CheckChoice("--format", render.Format(o.format), render.Formats()...)
}

func (a *app) write(o outputFlags, r render.Result) error {
	r.Version, r.Only = Version, o.table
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
