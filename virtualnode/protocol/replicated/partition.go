package replicated

import (
	"errors"
	"slices"
	"strconv"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
)

// ErrNoPartition answers an operation on a partitioned space that no single partition could do.
var ErrNoPartition = errors.New("the operation does not fix a partition; give the first field one value, or call each partition by its name")

func (s *Settings) partitions() int { return max(s.Partitions, 1) }

// PartitionName returns the name of one partition of a first space, or of its group: the name, a slash and
// the partition's number from 0. An only partition has the name of the whole.
func (s *Settings) PartitionName(name string, p int) string {
	if s.partitions() == 1 {
		return name
	}
	return name + "/" + strconv.Itoa(p)
}

// partitionNames lists the partitions of the first spaces, each at its SpaceID less 1.
func (c *Config) partitionNames() (names []string) {
	for _, name := range c.Spaces {
		for p := range c.partitions() {
			names = append(names, c.PartitionName(name, p))
		}
	}
	return names
}

// FirstID returns the SpaceID of a first space, or of a partition of one, and 0 for any other name.
func (c *Cluster) FirstID(name string) SpaceID { return SpaceID(slices.Index(c.names, name) + 1) }

// partitionFor returns the name of the space that takes an operation, or false if no single one can.
func (c *Cluster) partitionFor(name string, op *ts.Op, await bool) (string, bool) {
	n := c.config.partitions()
	if n == 1 {
		return name, true
	}
	i := slices.Index(c.config.Spaces, name)
	if i < 0 {
		return name, true
	}
	p, fixed := op.Partition(n)
	return c.names[i*n+p], fixed && !await
}

// chooseFirstServers spaces all servers evenly over the served nodes, and deals them to the partitions
// in turn. So each partition spans the machine, and a node serves two only if nodes are too few.
func (c *Cluster) chooseFirstServers(served []bool) {
	var nodes []protocol.Node
	for n, is := range served {
		if is {
			nodes = append(nodes, protocol.Node(n))
		}
	}
	partitions, size := c.config.partitions(), c.config.Size()
	c.firstServers = make([][]protocol.Node, partitions)
	for i, number := range c.config.Servers {
		n, _ := c.graph.Find(number)
		c.firstServers[i/size] = append(c.firstServers[i/size], n)
	}
	if len(c.config.Servers) > 0 {
		return
	}
	size = min(size, len(nodes))
	for p := range partitions {
		for i := range size {
			slot := (i+p)%size*partitions + p // the first servers, which lead, are spread too
			c.firstServers[p] = append(c.firstServers[p], nodes[(2*slot+1)*len(nodes)/(2*size*partitions)])
		}
	}
}

// firstSpace makes a partition of one of the first spaces, with its share of the first tuples.
func (c *Cluster) firstSpace(i, p int, origin protocol.Node) *space {
	n := c.config.partitions()
	s := c.newSpace(SpaceID(i*n+p+1), c.names[i*n+p], origin)
	if c.config.Initial == nil {
		return s
	}
	c.config.Initial(c.config.Spaces[i], &s.tuples)
	var elsewhere []ts.ID
	for e := range s.tuples.All() {
		s.serial = e.ID >> idBits
		if e.Tuple.Partition(n) != p {
			elsewhere = append(elsewhere, e.ID)
		}
	}
	for _, id := range elsewhere {
		s.tuples.Remove(id)
	}
	return s
}
