package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/topology"
)

func (a *app) inspectCommand() *cobra.Command {
	return a.onExperiment(&cobra.Command{
		Use:   "inspect [FILE]",
		Short: "Describe the machine, and who serves whom after its scripted faults",
		Example: `  tritnet inspect paper-table2
  tritnet inspect --set topology.kind=torus --set topology.size=8x8 --table machine
  tritnet inspect --set topology.rank=3 --sweep nodes.layout=simple,hybrid --table machine`,
	}, func() (job, error) {
		return job{tables: table.Inspect.Tables, unit: "points", compute: study.Inspect, settings: []string{minSpeedKey}}, nil
	})
}

func (a *app) routeCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "route [FILE] --from=NODE --to=NODE",
		Short: "Follow one packet through the empty network, after the scripted faults",
		Example: `  tritnet route paper-fig6 --from=-3 --to=2
  tritnet route --from=-7 --to=7 --set topology.rank=3`,
	}
	from, to := nodeFlag(), nodeFlag()
	c.Flags().Var(from, "from", "the number of the `NODE` that sends")
	c.Flags().Var(to, "to", "the number of the `NODE` that receives")
	return a.onExperiment(c, func() (job, error) {
		j := job{
			tables: table.Route.Tables, unit: "points", flags: []string{"--from=" + from.String(), "--to=" + to.String()},
			compute: func(ctx context.Context, points []study.Point, o study.Options) (table.Set, error) {
				return study.Route(ctx, points, topology.Node(from.value), topology.Node(to.value), o)
			},
		}
		if !from.given || !to.given {
			return j, errors.New("route needs the numbers of two nodes; add, for example, --from=-3 --to=2")
		}
		return j, nil
	})
}

func runJob() job {
	return job{tables: table.Run.Tables, protocols: true, unit: "runs", compute: study.Run, saves: true, ignores: ignoredKeys(), settings: []string{minSpeedKey}}
}

func campaignJob() job {
	return job{
		tables: table.Campaign.Tables, protocols: true, unit: "trials", compute: study.Campaign, saves: true, ignores: ignoredKeys("costs"),
		settings: []string{"topology.rank", "topology.size", "nodes.backups", "nodes.artificial_tunnels", "campaign.probability", "campaign.count", minSpeedKey},
	}
}

func (a *app) runCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "run [FILE]",
		Short: "Emulate once, with traffic, protocols and the scripted faults",
		Example: `  tritnet run paper-table2
  tritnet run fail-and-repair --table timeline
  tritnet run --set traffic.load=saturation --sweep traffic.pattern=uniform,transpose
  tritnet run --sweep traffic.load=0.1,0.3,0.5 --format csv`,
	}
	trace := newTraceFlag(c)
	return a.onExperiment(c, func() (job, error) { return trace.around(runJob()) })
}

func (a *app) campaignCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "campaign [FILE]",
		Short: "Run many trials with random faults, and estimate survival",
		Example: `  tritnet campaign paper-campaign
  tritnet campaign paper-campaign --set nodes.layout=hybrid --replay 7
  tritnet campaign --set campaign.model=count --sweep campaign.count=1..4`,
	}
	replay := &wholeFlag{most: faults.MaxTrials - 1}
	c.Flags().Var(replay, "replay", "run only this `TRIAL`, counted from 0, and show its events in order")
	trace := newTraceFlag(c)
	return a.onExperiment(c, func() (job, error) {
		if !replay.given && trace.given() {
			return job{}, errors.New("--trace follows one trial; choose it with --replay TRIAL")
		} else if !replay.given {
			return campaignJob(), nil
		}
		return trace.around(job{
			tables: table.Replay.Tables, protocols: true, unit: "runs", flags: []string{"--replay=" + replay.String()},
			compute: func(ctx context.Context, points []study.Point, o study.Options) (table.Set, error) {
				return study.Replay(ctx, points, replay.value, o)
			},
		})
	})
}

func (a *app) compareCommand() *cobra.Command {
	return a.onExperiment(&cobra.Command{
		Use:   "compare [FILE]",
		Short: "Put the file's cases, or else all five layouts, side by side on the same faults",
		Long: `Put the file's cases, or else all five layouts, side by side on the same faults.

Unless the file says otherwise, the designs have backups: auto and artificial_tunnels: node, and see a million trials.`,
		Example: `  tritnet compare --set topology.rank=3
  tritnet compare --case simple --case hybrid --set campaign.probability=1e-4
  tritnet compare --set traffic.load=0 --sweep nodes.spares=0,1 --table designs`,
	}, func() (job, error) { return compareJob(), nil })
}

func compareJob() job {
	return job{
		tables: table.Compare.Tables, protocols: true, compare: true, unit: "steps", compute: study.Compare, saves: true, ignores: ignoredKeys(),
		settings: []string{
			"topology.rank", "topology.size", "nodes.backups", "nodes.artificial_tunnels", "campaign.probability", "campaign.count", minSpeedKey, "traffic.load",
		},
	}
}

func (a *app) verifyCommand() *cobra.Command {
	return a.onExperiment(&cobra.Command{
		Use:   "verify [FILE]",
		Short: "Explore every state of a protocol, or of the recovery, on a small machine",
		Example: `  tritnet verify verify-sync
  tritnet verify verify-sync-cycle --sweep verify.scheduler=central,distributed,synchronous --table verify
  tritnet verify fifo-chain --set protocols.fifo-chain.relation=swapped
  tritnet verify verify-recovery --set verify.faults=1`,
	}, func() (job, error) {
		return job{
			tables: table.Verify.Tables, unit: "states", compute: study.Verify,
			settings: []string{"verify.scheduler", "verify.fairness"},
		}, nil
	})
}

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print a JSON Schema of the experiment file, for editors",
		Long: `Print a JSON Schema of the experiment file, for editors.

Those that use the YAML language server complete and check a file whose first line is
# yaml-language-server: $schema=tritnet.schema.json`,
		Example: "  tritnet schema > tritnet.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			text, err := configs.JSONSchema(a.registry)
			if err == nil {
				_, err = a.stdout.Write(text)
			}
			return err
		},
	}
}
