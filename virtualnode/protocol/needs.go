package protocol

import "math/bits"

// Needs is what a protocol asks of whatever runs it.
type Needs struct {
	Timers       int // per automaton
	MessageFlits int // the least size of a message on the hardware; its key is message_flits
	// Window bounds the messages in flight from one node to another, so that no protocol can flood
	// a saturated network. A Datagram channel loses any more at once, and the others queue them.
	Window  int
	Channel Channel
	Shape   Shape
	Start   Cycle // at which the protocol begins, on the nodes that are served then
	// Endless says that the protocol is at work until the run ends, so a campaign need not find out how long it runs.
	Endless bool
	// FillsRun says that it computes, or makes load, for as long as the measured cycles last. It cannot run beside a workload.
	FillsRun bool
	// Excludes is the protocol's fault assumptions. The first of these mishaps halts it, before any
	// automaton has felt the effect.
	Excludes Mishap
}

// Options is the keys that most protocols share. Embed it in a Spec with the tag `yaml:",inline"`.
type Options struct {
	Channel      Channel `yaml:"channel" help:"what may happen to a message between two nodes: a kind, or a mapping of kind and that kind's keys"`
	MessageFlits int     `yaml:"message_flits" help:"the least size of a message in flits, up to network.buffer_flits"`
	Start        Cycle   `yaml:"start" help:"the cycle of the run at which the protocol begins, on the nodes that are served then"`
}

// DefaultOptions asks for reliable FIFO channels from cycle 0.
func DefaultOptions() Options { return Options{Channel: NewChannel(FIFO), MessageFlits: 1} }

// Needs returns the needs of a protocol with no timers that tolerates no mishap.
func (o Options) Needs() Needs {
	return Needs{MessageFlits: o.MessageFlits, Window: 4, Channel: o.Channel, Start: o.Start, Excludes: AnyMishap}
}

// Mishap is a set of things that can go wrong for a protocol. A fault that the machine hides is
// none of them, and nor is a handover of the state to a new host.
type Mishap uint8

// The mishaps.
const (
	NodeLoss    Mishap = 1 << iota // a node that took part is no longer served
	NodeReturn                     // a lost node is served again
	Restart                        // a node's memory died with its host
	Corruption                     // a node's state was scrambled
	MessageLoss                    // a message to a served node will never be received
	Duplication                    // a message is about to be received a second time
	Reordering                     // a message is about to be received before an older one of its channel

	AnyMishap      Mishap = 1<<iota - 1
	MessageMishaps        = MessageLoss | Duplication | Reordering
)

// String names the first mishap of the set.
func (m Mishap) String() string {
	return [...]string{
		"node lost", "node returned", "node restarted empty", "state corrupted",
		"message lost", "message duplicated", "messages reordered", "", "none",
	}[bits.TrailingZeros8(uint8(m))]
}

// Shape says which nodes Automaton.Connect gives as neighbours.
type Shape uint8

// The shapes.
const (
	Linked   Shape = iota // those of the Graph, bridged over lost nodes, in ascending order
	Ring                  // exactly two: the served node before this one and the one after, wrapping round
	Complete              // all other served nodes, in ascending order
)
