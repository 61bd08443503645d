package replicated

import (
	"cmp"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Scheme is a way to keep replicas equal.
type Scheme string

// The schemes.
const (
	Enterprise  Scheme = "enterprise"   // any server wins a vote for each take; writes and reads need none
	PrimaryCopy Scheme = "primary-copy" // one server does all, and waits for every live backup
	Active      Scheme = "active"       // all servers get, do and answer every operation, in one order
	Weighted    Scheme = "weighted"     // any server gathers a write quorum or a read quorum
	State       Scheme = "state"        // as PrimaryCopy, but the backups get the whole new state
)

// Schemes lists the schemes.
func Schemes() []Scheme { return []Scheme{Enterprise, PrimaryCopy, Active, Weighted, State} }

// Choices returns Schemes.
func (Scheme) Choices() []Scheme { return Schemes() }

func (s Scheme) hasPrimary() bool { return s == PrimaryCopy || s == State }

// hasLeader reports whether a server keeps the lock from one step to the next.
func (s Scheme) hasLeader() bool { return s.hasPrimary() || s == Active }

// The limits.
const (
	MaxServers = 32 // of a group
	MaxWeight  = 1000
	MaxThreads = 8
)

// Settings are the keys of the first groups, one for each partition. Embed them in a Spec with the tag `yaml:",inline"`.
type Settings struct {
	Replication Scheme         `yaml:"replication" help:"the scheme that keeps replicas equal: enterprise, primary-copy, active, weighted or state"`
	Partitions  int            `yaml:"partitions" help:"the parts of the space, each with servers of its own; 0 gives one for every 32 nodes if there are over 64, and otherwise one"`
	Replicas    int            `yaml:"replicas" help:"the servers of each partition, up to 32, spread evenly over the nodes that are served at start"`
	Servers     []int          `yaml:"servers" help:"the node numbers of the servers, in place of replicas; equally many for each partition, one partition after another"`
	Weights     []int          `yaml:"weights" only:"replication=weighted" help:"the votes of each server of a partition, up to 1,000; those left out have one"`
	Replace     bool           `yaml:"replace" help:"vote a lost server out, and a served node in, whenever the group is below its first size"`
	Timeout     protocol.Cycle `yaml:"timeout" help:"cycles between heartbeats, and before a vote is tried again; 0 scales it to the machine"`
	Backoff     protocol.Cycle `yaml:"backoff" help:"the longest first wait in cycles after a lost vote; it doubles with each failure, up to 16 times as long"`
}

// DefaultSettings returns one partition with three replicas under Enterprise.
func DefaultSettings() Settings {
	return Settings{Replication: Enterprise, Partitions: 1, Replicas: 3, Timeout: 400, Backoff: 50}
}

// ScaledTimeout returns cycles times nodes, but no less than least and no more than protocol.MaxPause.
func ScaledTimeout(nodes, cycles int, least protocol.Cycle) protocol.Cycle {
	return max(least, protocol.Cycle(min(cycles*nodes, int(protocol.MaxPause))))
}

// Size returns the number of servers that are asked for in each partition.
func (s *Settings) Size() int { return cmp.Or(len(s.Servers)/s.partitions(), s.Replicas) }

// Check returns a *protocol.KeyError for the first setting that cannot be used.
func (s *Settings) Check(g *protocol.Graph) error {
	switch err := protocol.CheckWord("replication", s.Replication); {
	case err != nil:
		return err
	case len(s.Servers)%s.partitions() != 0:
		return protocol.Refuse("servers", "%d do not divide among %d partitions; list equally many for each", len(s.Servers), s.Partitions)
	case len(s.Servers)/s.partitions() > MaxServers:
		return protocol.Refuse("servers", "%d are too many; list at most %d", len(s.Servers), MaxServers*s.partitions())
	case len(s.Weights) > s.Size():
		return protocol.Refuse("weights", "there are %d weights for %d servers; give one for each", len(s.Weights), s.Size())
	case len(s.Weights) > 0 && s.Replication != Weighted:
		return protocol.Refuse("weights", "only `replication: weighted` has weights; remove them")
	}
	err := cmp.Or(
		s.checkServers(g),
		protocol.CheckRange("timeout", s.Timeout, 50, protocol.MaxPause), protocol.CheckRange("backoff", s.Backoff, 10, protocol.MaxPause))
	for _, w := range s.Weights {
		err = cmp.Or(err, protocol.CheckRange("weights", w, 1, MaxWeight))
	}
	return err
}

// checkServers leaves each partition a client, and each of a node's groups a timer.
func (s *Settings) checkServers(g *protocol.Graph) error {
	nodes, size := len(g.Numbers), max(s.Size(), 1)
	var err error
	for servers := range slices.Chunk(s.Servers, size) {
		err = cmp.Or(err, protocol.CheckNodes("servers", g, servers...))
	}
	return cmp.Or(err, protocol.CheckRange("replicas", s.Size(), 1, min(MaxServers, nodes)),
		protocol.CheckRange("partitions", s.Partitions, 0, min(nodes, voteTimers*nodes/size)))
}

// An endpoint's timers.
const (
	tickTimer   protocol.Timer = 0
	voteTimer                  = tickTimer + 1 // the first of voteTimers, which further groups share
	voteTimers                 = 4
	threadTimer                = voteTimer + voteTimers

	// Timers is the first timer that an endpoint leaves to the protocol around it.
	Timers = int(threadTimer) + MaxThreads
)

// Needs returns the needs of endpoints. They tolerate every mishap but corruption.
func Needs(o protocol.Options) protocol.Needs {
	n := o.Needs()
	n.Timers, n.Shape, n.Excludes, n.Window = Timers, protocol.Complete, protocol.Corruption, 8
	return n
}
