package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/internal/notation"
)

// Version is the version of tritnet. The same file, seed and version give the same bytes on one processor architecture.
const Version = "0.1.0"

// The exit statuses.
const (
	StatusResult   = 0 // there is a result, even if the emulated machine failed
	StatusFailure  = 1
	StatusBadInput = 2
)

// app is what every command needs.
type app struct {
	registry       configs.Registry
	stdout, stderr io.Writer
}

// failure is an error that is not the user's mistake.
type failure struct{ error }

// Main runs a command line, without the program's name, and returns the exit status.
func Main(registry configs.Registry, args []string, stdout, stderr io.Writer) (status int) {
	defer func() {
		if p := recover(); p != nil { // Go's own status for a panic would say "bad input"
			_, _ = fmt.Fprintf(stderr, "tritnet: internal error, please report it: %v\n%s", p, debug.Stack())
			status = StatusFailure
		}
	}()
	debug.SetMemoryLimit(faults.MemoryLimit()) // so that garbage does not double what was estimated
	out := &stickyWriter{w: stdout}
	root := (&app{registry, out, stderr}).rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra would take nil for os.Args
	err := root.Execute()
	if out.err != nil {
		err = failure{fmt.Errorf("cannot write the output: %w", out.err)}
	}
	if err == nil {
		return StatusResult
	}
	_, _ = fmt.Fprintln(stderr, "tritnet:", render.Printable(err.Error())) // there is nowhere else to report
	if errors.As(err, new(failure)) {
		return StatusFailure
	}
	return StatusBadInput
}

// stickyWriter remembers the first error, which cobra drops when it prints help.
type stickyWriter struct {
	w   io.Writer
	err error
}

func (w *stickyWriter) Write(p []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.w.Write(p)
	}
	return n, w.err
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tritnet COMMAND [FILE]",
		Short: "Emulate fault-tolerant de Bruijn multicomputers",
		Long: `tritnet emulates fault-tolerant de Bruijn multicomputers, cycle by cycle.

FILE is an experiment file or the name of a built-in example. Without it the defaults apply.`,
		Example: `  tritnet compare --set topology.rank=3  # find the layout to build
  tritnet campaign paper-campaign        # emulate four layouts under random faults
  tritnet inspect --set topology.rank=3  # describe a machine
  tritnet run load-sweep --out results   # plot latency against load, in results/report.html
  tritnet examples                       # list the built-in examples
  tritnet examples starter > my.yaml     # get a commented file to edit`,
		Version:       Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          cobra.ArbitraryArgs,
		RunE: func(root *cobra.Command, args []string) error {
			if len(args) > 0 {
				return unknownCommand(root, args[0])
			}
			return root.Help()
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("tritnet {{.Version}}\n")
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		if c == root && c.Flags().NArg() > 0 { // a mistyped command, with the flags of the intended one
			return unknownCommand(root, c.Flags().Arg(0))
		}
		return fmt.Errorf("%w; `%s --help` lists the flags", err, c.CommandPath())
	})
	root.AddCommand(a.inspectCommand(), a.routeCommand(), a.runCommand(), a.campaignCommand(), a.compareCommand(), a.verifyCommand(), a.optimizeCommand())
	root.AddCommand(a.exportCommand(), a.examplesCommand(), a.schemaCommand(), a.reportCommand(), a.statusCommand(), a.mergeCommand(), a.submitCommand())
	for _, c := range root.Commands() {
		a.completeLoadFlags(c)
	}
	return root
}

func unknownCommand(root *cobra.Command, name string) error {
	names := lists.Map(root.Commands(), (*cobra.Command).Name)
	return fmt.Errorf("unknown command %q%s `tritnet help` lists the commands", name, cmp.Or(notation.Suggest(name, slices.Values(names)), ";"))
}
