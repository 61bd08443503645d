package workload

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/replicated"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
)

// Space is the name of the space that the clients use.
const Space = "shared"

// Operation is a step of a client's routine.
type Operation string

var operationKinds = []ts.OpKind{ts.OpWrite, ts.OpRead, ts.OpTake, ts.OpWaitRead, ts.OpWaitTake, ts.OpReadAll, ts.OpTakeAll}

// Choices lists what a client can do.
func (Operation) Choices() (names []Operation) {
	for _, k := range operationKinds {
		names = append(names, Operation(k.String()))
	}
	return names
}

func (o Operation) kind() ts.OpKind { return operationKinds[slices.Index(o.Choices(), o)] }

// Tuplespace is the protocol kind "tuplespace": clients that write, read and take in a
// replicated space, an administrator who follows a script, and an observer that checks the
// replicas from outside and measures latency and availability.
type Tuplespace struct {
	replicated.Settings `yaml:",inline"`
	Clients             []int           `yaml:"clients" help:"the node numbers of the clients; all nodes if left out"`
	Operations          []Operation     `yaml:"operations" help:"what each client repeats, one at a time: write, read, take, wait-to-read, wait-to-take, readall or takeall"`
	Pause               protocol.Cycle  `yaml:"pause" help:"the mean wait in cycles before each operation"`
	Cycles              *protocol.Cycle `yaml:"cycles" help:"how long after start clients begin operations; if left out, until the measured cycles end"`
	Tuples              int             `yaml:"tuples" help:"the tuples in the space at the start, up to 10,000"`
	Deadline            protocol.Cycle  `yaml:"deadline" help:"an operation that takes more cycles than this is an outage"`
	Changes             []Change        `yaml:"changes" help:"the administrator's changes to groups and spaces, in order"`
	protocol.Options    `yaml:",inline"`
}

// Change is an order in the administrator's script.
type Change struct {
	At        protocol.Cycle  `yaml:"at" help:"the cycle at which the change begins, or later if the one before it has not ended"`
	Do        replicated.Verb `yaml:"do" help:"the change to make, such as add-server or remove-space"`
	By        *int            `yaml:"by" help:"the server that gets the order; if left out, the first working server of the clients' space"`
	Partition int             `yaml:"partition" help:"the partition, from 0, whose group and space are meant where those are left out"`
	Group     string          `yaml:"group" help:"the name of the group; if left out, the first group"`
	Space     string          `yaml:"space" help:"the name of the space; if left out, the clients' space"`
	Server    *int            `yaml:"server" help:"the node to add or remove"`
	Weight    int             `yaml:"weight" help:"the votes of an added server under weighted replication"`
}

// NewTuplespace returns the default settings.
func NewTuplespace() *Tuplespace {
	s := &Tuplespace{
		Settings: replicated.DefaultSettings(), Operations: []Operation{"write", "read", "take"},
		Pause: 400, Tuples: 16, Deadline: 1500, Options: protocol.DefaultOptions(),
	}
	s.Timeout = 0
	return s
}

// space lets a Timeout of 0 allow for a request from every client at once: with a shorter one,
// repeated requests can swamp the servers.
func (s *Tuplespace) space(g *protocol.Graph) replicated.Settings {
	space := s.Settings
	space.Partitions = partitionsOf(&space, g)
	if space.Timeout == 0 {
		space.Timeout = replicated.ScaledTimeout(cmp.Or(len(s.Clients), len(g.Numbers)), 4*s.Size(), replicated.DefaultSettings().Timeout)
	}
	return space
}

// Kind returns "tuplespace".
func (*Tuplespace) Kind() string { return "tuplespace" }

const maxTuples = 10_000

// Check returns a *protocol.KeyError for the first setting that cannot be used.
func (s *Tuplespace) Check(g *protocol.Graph) error {
	space := s.space(g)
	err := cmp.Or(
		space.Check(g), protocol.CheckNodes("clients", g, s.Clients...), s.checkOperations(),
		protocol.CheckRange("pause", s.Pause, 1, protocol.MaxPause), protocol.CheckRange("cycles", *cmp.Or(s.Cycles, new(protocol.Cycle(1))), 1, protocol.MaxCycle),
		protocol.CheckRange("tuples", s.Tuples, 0, maxTuples), protocol.CheckRange("deadline", s.Deadline, 1, protocol.MaxCycle))
	for i := range s.Changes {
		err = cmp.Or(err, s.checkChange(i, g))
	}
	return err
}

// CheckFlitBytes refuses a state that takes longer than the timeout to send in flits of this size. Check must have passed.
func (s *Tuplespace) CheckFlitBytes(g *protocol.Graph, flitBytes int) error {
	const tupleBytes = 8 // roughly
	space := s.space(g)
	// The primary sends the copies one after another.
	if cycles := s.Tuples * (s.Size() - 1) * tupleBytes / max(flitBytes, 1) / space.Partitions; s.Replication == replicated.State && cycles > int(space.Timeout) {
		return protocol.Refuse("timeout", "sending the state takes about %d cycles, so the primary would seem dead; raise it to that, or lower tuples", cycles)
	}
	return nil
}

// checkOperations refuses a routine in which a client could wait for ever.
func (s *Tuplespace) checkOperations() error {
	if len(s.Operations) == 0 {
		return protocol.Refuse("operations", "the list is empty; write one such as [write, read, take]")
	}
	written, waits, starves := 0, false, false
	for _, o := range s.Operations {
		if err := protocol.CheckWord("operations", o); err != nil {
			return err
		}
		k := o.kind()
		waits = waits || k == ts.OpWaitRead || k == ts.OpWaitTake
		starves = starves || k == ts.OpTakeAll || written == 0 && (takes(k) || k == ts.OpWaitRead)
		if k == ts.OpWrite {
			written++
		} else if takes(k) {
			written--
		}
	}
	if waits && starves {
		return protocol.Refuse("operations", "a client could wait for ever; put a write before each take or wait, and leave out takeall")
	}
	return nil
}

func takes(k ts.OpKind) bool { return k == ts.OpTake || k == ts.OpWaitTake || k == ts.OpTakeAll }

func (s *Tuplespace) checkChange(i int, g *protocol.Graph) error {
	c, key := &s.Changes[i], func(name string) string { return fmt.Sprintf("changes.%d.%s", i, name) }
	node := func(name string, number *int) error {
		if number == nil {
			return nil
		}
		return protocol.CheckNodes(key(name), g, *number)
	}
	if err := protocol.CheckWord(key("do"), c.Do); err != nil {
		return err
	}
	switch ofServer := c.Do == replicated.AddServer || c.Do == replicated.RemoveServer; {
	case ofServer && c.Server == nil:
		return protocol.Refuse(key("do"), "%s needs a node; add one, as in `server: 0`", c.Do)
	case !ofServer && c.Server != nil:
		return protocol.Refuse(key("server"), "%s has no server; use `by` for the one that gets the order", c.Do)
	case c.Weight != 0 && (c.Do != replicated.AddServer || s.Replication != replicated.Weighted):
		return protocol.Refuse(key("weight"), "only add-server under `replication: weighted` has a weight; remove it")
	case i > 0 && c.At != 0 && c.At < s.Changes[i-1].At:
		return protocol.Refuse(key("at"), "%d is before the change above it; list the changes in order", c.At)
	}
	return cmp.Or(protocol.CheckRange(key("at"), c.At, 0, protocol.MaxCycle), node("by", c.By), node("server", c.Server),
		protocol.CheckRange(key("partition"), c.Partition, 0, partitionsOf(&s.Settings, g)-1), protocol.CheckRange(key("weight"), c.Weight, 0, replicated.MaxWeight))
}

// Needs tolerates every mishap but corruption.
func (s *Tuplespace) Needs() protocol.Needs {
	n := replicated.Needs(s.Options)
	n.Timers, n.Endless, n.FillsRun = int(scriptTimer)+1, s.Cycles == nil, true
	return n
}

// Build makes a node for each of the graph's, and their observer.
func (s *Tuplespace) Build(g *protocol.Graph) protocol.System {
	o := &tupleObserver{Tuplespace: s, settings: s.space(g), graph: g, nodes: make([]tupleNode, len(g.Numbers)), sides: s.Channel.Sides(g)}
	for _, name := range s.Operations {
		o.routine = append(o.routine, name.kind())
	}
	o.cluster = replicated.NewCluster(g, replicated.Config{
		Settings: o.settings, Spaces: []string{Space}, Trace: o.trace,
		Initial: func(_ string, space *ts.Space) {
			for id := range int64(s.Tuples) {
				n := int64(o.settings.Partitions)
				space.Write(ts.ID(id+1), o.tupleOf(nil, int(id%n), id/n))
			}
		},
	})
	system := protocol.System{Observer: o.watch(), Begin: o.cluster.Begin, Prepare: o.prepare}
	for i := range o.nodes {
		n := &o.nodes[i]
		*n = tupleNode{o: o, self: protocol.Node(i), isClient: len(s.Clients) == 0 || slices.Contains(s.Clients, g.Numbers[i])}
		n.Endpoint = o.cluster.Endpoint(n.self, n)
		system.Automata = append(system.Automata, n)
	}
	return system
}
