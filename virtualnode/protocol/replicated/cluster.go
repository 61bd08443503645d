package replicated

import (
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
)

// FirstGroup is the name of the group that a cluster begins with. With several partitions, see Settings.PartitionName.
const FirstGroup = "main"

// Config describes a cluster. Its Settings have passed Check.
type Config struct {
	Settings
	Spaces    []string                       // of the first group, all different; with Partitions, each has a partition in each first group
	Initial   func(name string, s *ts.Space) // if set, gives each replica of those its first tuples and rights
	Operators map[string]ts.Operator         // one may write tuples with the ids from op.ID to op.ID+65535
	Threads   int                            // the operations that a node may have under way: 1 by default, up to MaxThreads
	Trace     func(*Update)                  // if set, lets an observer follow the servers; it must not keep the update
}

// Client is one thread of a node, in one of the node's lives.
type Client struct {
	Node         protocol.Node
	Thread, Life int32
}

// Update is a client's operation taking effect at a server.
type Update struct {
	Server protocol.Node
	Space  SpaceID
	Client Client
	Number int32 // counts from 1 the client's operations on the space, but for reads that are not replicated
	Stage  Stage
	Kind   ts.OpKind
	// Outdated marks the copy of a group that the space has left, which a server can fetch from a
	// lagging member while it holds a newer one.
	Outdated bool
	answer   []byte
	found    [1]ts.Entry
}

// Entries returns what the operation read, took or met.
func (u *Update) Entries() []ts.Entry {
	if u.found[0].Tuple != nil {
		return u.found[:]
	}
	var r Result
	r.code(protocol.Reader(u.answer))
	return r.Entries
}

// Stage says how an Update reached a server.
type Stage uint8

// The stages.
const (
	Held     Stage = iota // a weak write that no vote has covered yet
	Applied               // in a step of the group, or to a space that is not replicated
	Restored              // the client's latest in a checkpoint, which holds the earlier ones too
)

// Cluster is the endpoints of one protocol. They share only the Config; the methods that look at
// all of them are for observers.
type Cluster struct {
	config       Config
	graph        *protocol.Graph
	endpoints    []*Endpoint
	names        []string          // of the first spaces' partitions
	firstServers [][]protocol.Node // by partition

	// Scratch, since one endpoint runs at a time.
	in, out, part, replay protocol.Codec
	update                Update
	unpacked              [ts.OpCustom + 1]unpacked
	match                 [1]ts.Entry
	entries               []ts.Entry
	custom                []unpacked // by client's node
	spare                 []*call
	draft                 group
}

// NewCluster returns a cluster whose every node needs an Endpoint.
func NewCluster(g *protocol.Graph, c Config) *Cluster {
	c.Threads = max(c.Threads, 1)
	if c.Threads > MaxThreads {
		panic("replicated: more than MaxThreads threads")
	}
	return &Cluster{config: c, graph: g, names: c.partitionNames(), endpoints: make([]*Endpoint, len(g.Numbers)), custom: make([]unpacked, len(g.Numbers))}
}

// Endpoint makes a node's endpoint.
func (c *Cluster) Endpoint(n protocol.Node, h Handler) *Endpoint {
	c.endpoints[n] = &Endpoint{cluster: c, config: &c.config, self: n, handler: h, threads: make([]thread, c.config.Threads)}
	return c.endpoints[n]
}

// Begin founds the first group of each partition. It is, or belongs in, the protocol.System's Begin.
func (c *Cluster) Begin(served []bool) {
	c.chooseFirstServers(served)
	for p, servers := range c.firstServers {
		first := slices.IndexFunc(servers, func(n protocol.Node) bool { return served[n] })
		for _, n := range servers {
			if !served[n] {
				continue
			}
			r := c.endpoints[n].addReplica(firstGroupID + groupID(p))
			r.bootstrap(c.config.PartitionName(FirstGroup, p), servers, c.config.Weights, 0)
			for i := range c.config.Spaces {
				r.spaces = append(r.spaces, c.firstSpace(i, p, servers[first]))
			}
			if c.config.Replication.hasLeader() {
				r.promised, r.round, r.holder, r.leading, r.followed = 1, 1, servers[first], n == servers[first], true
			}
		}
	}
}
