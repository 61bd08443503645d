package study

import (
	"runtime"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/aggregate"
	"github.com/tritnet/tritnet/faults/internal/memory"
	"github.com/tritnet/tritnet/faults/study/internal/compare"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// JobOf returns the memory that a command, such as "run", needs to give this table. It is nil for one that needs little.
func JobOf(command, asked string) faults.Job {
	const summary = 150 // cells in the tables that have a row or a few for each point
	// A node's row lists its switches and processors by name.
	nodeRows := func(x virtualnode.Extent, columns int) int { return columns*x.Nodes + x.Devices/2 }
	runCells := func(e *faults.Experiment, x virtualnode.Extent) int {
		rows := map[string]int{
			table.LinksTable.Name: 2 * x.Links, table.VNSTable.Name: x.Devices - x.Switches - x.Processors,
			table.ProcessorsTable.Name: x.Processors, table.TimelineTable.Name: 100, table.FlowsTable.Name: mostPairs(e, x),
		}[asked]
		if e.Run.Window > 0 && e.HasWorkload() {
			rows += 2 * min(faults.MaxTimelineRows, int(faults.MaxJobCycles/e.Run.Window))
		} else if e.Run.Window > 0 {
			rows += 2 * int(e.Run.End()/e.Run.Window) // of twice the width
		}
		return summary + nodeRows(x, 8) + 10*(rows+len(e.Script))
	}
	return map[string]faults.Job{
		"inspect": func(_ *faults.Experiment, x virtualnode.Extent) memory.Demand {
			return memory.Demand{Cells: nodeRows(x, 28)}
		},
		"route": func(*faults.Experiment, virtualnode.Extent) memory.Demand {
			return memory.Demand{Emulation: true, Cells: summary}
		},
		"run": func(e *faults.Experiment, x virtualnode.Extent) memory.Demand {
			return memory.Demand{Emulation: true, Cells: runCells(e, x)}
		},
		"campaign": func(e *faults.Experiment, x virtualnode.Extent) memory.Demand {
			d := memory.Demand{Emulation: e.Campaign.Method != faults.Structural, RandomFaults: true, Cells: summary}
			if d.Emulation && e.HasWorkload() { // a completion time takes a fifth of a cell
				d.Cells += summary + int(min(max(e.Campaign.Trials, e.Campaign.MaxTrials), int64(faults.MaxJobCycles))/5)
			}
			if e.Campaign.Model.Traits().Searched { // ten rows, which name each fault twice
				d.Cells += 10 * min(e.Campaign.Count, x.Devices+x.Links)
			}
			if measuresDecline(e, asked) { // a sample takes a few cells, and its row more
				samples := aggregate.MaxSamples
				if !e.Campaign.Model.Traits().Enumerated {
					samples = int(min(e.Campaign.Trials, aggregate.MaxSamples))
				}
				d.Cells += 3 * samples
				if asked == table.SamplesTable.Name {
					d.Cells += 15 * samples
				}
			}
			if e.Campaign.Model.Traits().Timed {
				d.Cells += 10 * max(e.Campaign.Lifetime.Steps, faults.DefaultSteps)
			}
			if e.Campaign.HasJob() {
				d.Cells += summary
			}
			return d
		},
		"verify": func(*faults.Experiment, virtualnode.Extent) memory.Demand {
			return memory.Demand{Protocols: true, Cells: summary} // the search has a limit of its own
		},
		"compare": func(e *faults.Experiment, _ virtualnode.Extent) memory.Demand {
			variants := 1
			if n := &e.Nodes; n.Backups.Auto || len(n.Backups.Listed) > 0 || n.Pool > 0 || n.ArtificialTunnels != virtualnode.NoTunnels {
				variants += 2 // without the backups, and without the tunnels too
			}
			return memory.Demand{Emulation: compare.IsEmulated(&faults.Plan{Experiment: *e}), Cells: 2 * summary, Variants: variants}
		},
		"optimize": func(e *faults.Experiment, x virtualnode.Extent) memory.Demand {
			machines := e.Optimize.Designs + len(virtualnode.Layouts())
			return memory.Demand{Emulation: mayEmulate(e, x.Nodes, x.Devices+x.Links), Cells: summary, Variants: machines}
		},
	}[command]
}

// mostPairs estimates the pairs of nodes that have a packet in a run, erring high.
func mostPairs(e *faults.Experiment, x virtualnode.Extent) int {
	t, pairs := &e.Traffic, 2*x.Links+x.Processors // under a pattern with fixed destinations
	switch t.Pattern {
	case switchnet.Traced, switchnet.Flows:
		pairs = len(t.Trace) + len(t.Flows)
	case switchnet.Uniform, switchnet.Hotspot:
		load := t.Load
		if e.FindSaturation {
			load = 1
		}
		pairs = int(load * float64(x.Processors) * float64(e.Run.End()) / t.MeanFlits())
	}
	return min(pairs, x.Nodes*x.Nodes)
}

// fitWorkers settles the number of goroutines. It lowers that to what the memory holds, which changes no result.
func (o *Options) fitWorkers(plans []*faults.Plan) {
	if o.Workers <= 0 {
		o.Workers = runtime.GOMAXPROCS(0)
	}
	if len(plans) > 0 && o.Workers > plans[0].MostWorkers() {
		o.Workers = plans[0].MostWorkers()
		o.announce("note: the memory limit of %.3g GiB leaves room for work on only %d of the cores; GOMEMLIMIT sets another",
			float64(faults.MemoryLimit())/(1<<30), o.Workers)
	}
}
