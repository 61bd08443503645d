package cli

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tritnet/tritnet/cmd/tritnet/render"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/topology/graphfile"
	"github.com/tritnet/tritnet/topology/notation"
	"github.com/tritnet/tritnet/virtualnode"
)

func (a *app) exportCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write the hardware as a graph file",
		Long: `Write the hardware of one machine, as built and without faults, as a graph file.
Read with topology.kind: file, it gives the same switch graph.`,
		Example: `  tritnet export paper-table2 --format dot > machine.dot
  tritnet export topologies --case torus --format anynet > torus.anynet
  tritnet export --set topology.rank=3 --format graphml --scope switches`,
	}
	var (
		f             loadFlags
		format, scope string
	)
	f.register(c)
	choiceFlag(c, &format, "format", string(graphfile.DOT), "write the graph in this `FORMAT`: %s", graphfile.Formats())
	choiceFlag(c, &scope, "scope", "", "write this `PART` of the machine: %s (default: hardware in dot and graphml, else switches)",
		[]virtualnode.Scope{virtualnode.WholeHardware, virtualnode.SwitchesOnly})
	c.RunE = func(c *cobra.Command, args []string) error {
		o := virtualnode.ExportOptions{Format: graphfile.Format(notation.Fold(format)), Scope: virtualnode.Scope(notation.Fold(scope))}
		if err := topology.CheckChoice("--format", o.Format, graphfile.Formats()...); err != nil {
			return err
		}
		plan, err := a.load(args, f.parsed(c))
		if err != nil {
			return err
		}
		return a.export(plan, o)
	}
	return c
}

func (a *app) export(plan *configs.Plan, o virtualnode.ExportOptions) error {
	if err := checkOneMachine(plan.Points); err != nil {
		return err
	}
	point := plan.Points[0]
	e := faults.DefaultExperiment() // so that nothing but the hardware can be refused
	e.Topology, e.Nodes, o.LinkCycles = point.Experiment.Topology, point.Experiment.Nodes, point.Experiment.Network.LinkCycles
	built, err := faults.NewPlan(e)
	if err != nil {
		return plan.Explain(&study.PointError{Labels: point.Labels, Err: err})
	}
	if err := built.Machine.Export(a.stdout, o); err != nil {
		return err
	}
	for _, note := range built.Notes {
		_, _ = fmt.Fprintln(a.stderr, "note:", render.Printable(note.Key+": "+note.Text))
	}
	return nil
}

// checkOneMachine lets pass the cases and sweeps that leave the hardware alone, such as a sweep of the load.
func checkOneMachine(points []study.Point) error {
	first := points[0]
	differing := func(p study.Point) bool {
		e, f := &p.Experiment, &first.Experiment
		return !reflect.DeepEqual(e.Topology, f.Topology) || !reflect.DeepEqual(e.Nodes, f.Nodes) || e.Network.LinkCycles != f.Network.LinkCycles
	}
	if !slices.ContainsFunc(points, differing) {
		return nil
	}
	var flags []string
	for i, l := range first.Labels {
		section, _, _ := strings.Cut(l.Name, ".")
		other := slices.IndexFunc(points, func(p study.Point) bool { return p.Labels[i].Value != l.Value })
		switch {
		case other < 0:
		case l.Name == "case":
			flags = append(flags, fmt.Sprintf("--case NAME (such as %s or %s)",
				notation.Quote(l.Value.String()), notation.Quote(points[other].Labels[i].Value.String())))
		case section == "topology" || section == "nodes" || l.Name == "network" || l.Name == "network.link_cycles":
			flags = append(flags, "--set "+l.Name+"=VALUE")
		}
	}
	return errors.New("export writes one machine, and this experiment has several; choose one with " + strings.Join(flags, " and "))
}
