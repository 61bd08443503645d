package study

import (
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/virtualnode"
)

// DefaultComparison returns the defaults of an experiment file that is compared. Without backups and artificial
// tunnels, the nodes with a single code would decide every result and all layouts would look alike.
func DefaultComparison() faults.Experiment {
	e := faults.DefaultExperiment()
	e.Nodes.Backups.Auto, e.Nodes.ArtificialTunnels = true, virtualnode.NodeTunnels
	e.Campaign.Trials = 1_000_000
	return e
}
