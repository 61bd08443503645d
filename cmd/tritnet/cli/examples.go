package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

func (a *app) examplesCommand() *cobra.Command {
	var o outputFlags
	c := &cobra.Command{
		Use:   "examples [NAME]",
		Short: "List the built-in examples, or print one",
		Example: `  tritnet examples
  tritnet examples starter > my.yaml`,
		Args:              atMostOne,
		ValidArgsFunction: completeExamples(cobra.ShellCompDirectiveNoFileComp),
		RunE: func(c *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return a.listExamples(o)
			case c.Flags().NFlag() > 0:
				return errors.New("an example is printed as the YAML file that it is; leave out --format, --table and --columns")
			default:
				return a.printExample(args[0])
			}
		},
	}
	o.register(c)
	return c
}

func (a *app) listExamples(o outputFlags) error {
	t := table.ExamplesTable.New()
	if err := o.check(declared(nil, table.ExamplesTable)); err != nil {
		return err
	}
	for _, e := range configs.Examples() {
		t.Add(table.ExamplesTable.Row(table.ExampleName.Of(e.Name), table.ExampleCommand.Of(e.Command), table.ExampleDescription.Of(e.Description))...)
	}
	return a.write(o, render.Result{Tables: table.Set{t}})
}

func (a *app) printExample(name string) error {
	e, ok := configs.FindExample(name)
	if !ok {
		return fmt.Errorf("there is no example %q%s", name, configs.ExampleAdvice(name))
	}
	_, err := a.stdout.Write(e.Text)
	return err
}

func completeExamples(otherwise cobra.ShellCompDirective) cobra.CompletionFunc {
	names := lists.Map(configs.Examples(), func(e configs.Example) cobra.Completion { return cobra.CompletionWithDesc(e.Name, e.Description) })
	return cobra.FixedCompletions(names, otherwise)
}
