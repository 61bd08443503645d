package workload

import (
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/replicated"
)

const (
	smallMachine      = 64 // the most nodes that get by with one partition
	nodesPerPartition = 32 // in a larger machine
)

// partitionsOf lets Partitions of 0 follow the size of the machine, unless the servers are listed.
func partitionsOf(s *replicated.Settings, g *protocol.Graph) int {
	switch nodes := len(g.Numbers); {
	case s.Partitions != 0:
		return s.Partitions
	case nodes <= smallMachine || len(s.Servers) > 0:
		return 1
	default:
		return (nodes + nodesPerPartition - 1) / nodesPerPartition
	}
}

// shareOf returns how many of some things one of n partitions gets, if they are dealt out in turn.
func shareOf(things int64, p, n int) int64 { return (things + int64(n-1-p)) / int64(n) }
