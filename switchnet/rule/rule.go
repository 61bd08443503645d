package rule

import "github.com/tritnet/tritnet/topology"

// Answers of Rule.Next that are no switch.
const (
	// None says that there is no route. The packet is dropped and later sent again.
	None = -1 - iota
	// Shortest leaves this one hop to the network, which takes a shortest route over working switches.
	Shortest
)

// Packet is a packet at a switch other than its goal. Switches are indices into the graph.
type Packet struct {
	At, Start, Goal int
	// Salt is random, and stays the same along one attempt. It is a rule's only source of chance.
	Salt uint32
	// Memo is 0 at the start, and keeps what the rule writes to it.
	Memo uint32
	// Class is for the rule to set, if it has several: that of the virtual channels for this hop.
	Class int
	// Ports is the load that the switch At sees. A rule that reads it has no throughput bound.
	Ports Ports
}

// Ports is what a switch knows of the load on its own links.
type Ports interface {
	// Credits counts the room for flits at a neighbour, in all virtual channels, less the flits that
	// wait here to go there. It can be negative, and is math.MinInt32 if no link that is believed to work leads there.
	Credits(neighbour int) int
}

// Links is what the machine believes of its switches.
type Links interface {
	// Works reports whether two switches and the link between them work.
	Works(from, to int) bool
	// AllWork reports whether every switch and every link between switches works.
	AllWork() bool
}

// Rule routes packets between switches. Each network makes its own, so it needs no locks.
// A packet that makes more hops than twice the number of switches is dropped as having no route.
type Rule interface {
	// Next returns a neighbour of p.At, None or Shortest. Any other answer counts as None.
	Next(p *Packet, links Links) int
	// Hops estimates the length of a route. It decides between a node's switches.
	Hops(from, to int) int
	// Classes is 0 if routes can wait for one another in a cycle. Otherwise the rule promises that
	// they cannot, given this many separate classes of virtual channels.
	Classes() int
}

// Maker makes a rule for a graph. Its error says why the rule does not fit the graph.
type Maker func(*topology.Graph) (Rule, error)

// Func is the simplest Rule: only its Next. It is given an escape route, and finds all of a node's
// switches equally near.
type Func func(p *Packet, links Links) int

// Next calls f.
func (f Func) Next(p *Packet, links Links) int { return f(p, links) }

// Hops returns 0.
func (Func) Hops(_, _ int) int { return 0 }

// Classes returns 0.
func (Func) Classes() int { return 0 }

// Toss returns a number below n that looks independent for each salt and place.
func Toss(salt uint32, place, n int) int {
	x := (uint64(salt)<<32 | uint64(uint32(place))) * 0x9e3779b97f4a7c15
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return int(x >> 32 * uint64(n) >> 32)
}
