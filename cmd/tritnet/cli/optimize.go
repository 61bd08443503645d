package cli

import (
	"bytes"
	"context"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/report"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/topology/graphfile"
)

func (a *app) optimizeCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "optimize [FILE] [--budget COST] --out DIR",
		Short: "Search for the most dependable machine for a cost, or trace the front of the two",
		Long: `Search for the most dependable machine for a cost, or trace the front of the two.

It chooses each node's layout, VNS units, spares, backups and tunnels, and with optimize.rewire the links between switches.
It writes each design into DIR/designs as an experiment file.`,
		Example: `  tritnet optimize --budget 400 --out best
  tritnet optimize design-search --out front
  tritnet optimize --budget 450 --objective performance --max-degree 8 --out fast`,
	}
	// Each flag sets a key, so that the resolved experiment has it.
	keys := [][2]string{
		{"budget", "spend at most this `COST`; without it, trace the whole front"},
		{"max-degree", "give no switch more than `N` links, counting those to processors and VNS units"},
		{"objective", "what to improve: `GOAL` is failure (default), performance or distance"},
		{"effort", "search this many `TIMES` as long (default 1)"},
	}
	for _, k := range keys {
		c.Flags().String(k[0], "", k[1])
	}
	return a.onExperiment(c, func() (job, error) {
		var designs []study.Design
		j := job{
			tables: table.Optimize.Tables, optimize: true, needsOut: true, unit: "steps",
			settings: []string{
				"topology.rank", "topology.size", "campaign.probability", "campaign.count", minSpeedKey,
				"optimize.budget", "optimize.max_degree", "optimize.max_proc_degree", "optimize.max_vns_degree", "optimize.max_distance",
			},
			compute: func(ctx context.Context, points []study.Point, o study.Options) (tables table.Set, err error) {
				tables, designs, err = study.Optimize(ctx, points, o)
				return tables, err
			},
			soFar: "the search was interrupted; these are its best designs so far, and campaign and run can measure those that have no figures",
			files: func(plan *configs.Plan) ([]report.File, error) { return designFiles(plan, designs) },
		}
		for _, k := range keys {
			if f := c.Flags().Lookup(k[0]); f.Changed {
				j.sets = append(j.sets, "optimize."+strings.ReplaceAll(k[0], "-", "_")+"="+f.Value.String())
			}
		}
		return j, nil
	})
}

// designFiles returns each design's experiment file, and its graph if it has one of its own.
func designFiles(plan *configs.Plan, designs []study.Design) (files []report.File, _ error) {
	for _, d := range designs {
		text, err := plan.DesignFile(d, path.Join("..", "inputs"))
		if err != nil {
			return nil, err
		}
		files = append(files, report.File{Name: d.File, Data: text})
		if d.Graph != nil {
			var graph bytes.Buffer
			if err := d.Graph.Write(&graph, graphfile.Edges); err != nil {
				return nil, err
			}
			files = append(files, report.File{Name: d.GraphFile(), Data: graph.Bytes()})
		}
	}
	return files, nil
}
