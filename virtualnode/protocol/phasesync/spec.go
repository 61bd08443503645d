package phasesync

import (
	"fmt"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Limits on the settings.
const (
	MaxPhases                = 1 << 16
	MaxPeriod protocol.Cycle = 1_000_000
)

// Spec is the settings of the synchronizer.
type Spec struct {
	Phases       int            `yaml:"phases"` // the modulus K
	Rules        Rules          `yaml:"rules"`
	Root         *int           `yaml:"root"`   // a node number; nil for node 0, or the first if there is no node 0
	Period       protocol.Cycle `yaml:"period"` // the least time between the starts of two waves
	MessageFlits int            `yaml:"message_flits"`
}

// Default returns the default settings.
func Default() *Spec { return &Spec{Phases: 4, Rules: Corrected, Period: 1000, MessageFlits: 1} }

// New is the synchronizer's entry in a protocol.Registry.
func New() protocol.Spec { return Default() }

// Kind returns "phase-sync".
func (*Spec) Kind() string { return kind }

const kind = "phase-sync"

// Check returns a *protocol.KeyError for the first setting that cannot be used.
func (s *Spec) Check(g *protocol.Graph) error {
	bad := func(key, format string, args ...any) error {
		return &protocol.KeyError{Key: key, Problem: fmt.Sprintf(format, args...)}
	}
	switch {
	case s.Phases < 2 || s.Phases > MaxPhases:
		return bad("phases", "%d is out of range; use 2 to %d", s.Phases, MaxPhases)
	case s.Rules != Corrected && s.Rules != Published:
		return bad("rules", "%q is not a set of rules; use %s or %s", s.Rules, Corrected, Published)
	case s.Period < 0 || s.Period > MaxPeriod:
		return bad("period", "%d is out of range; use 0 to %d cycles", s.Period, MaxPeriod)
	case s.MessageFlits < 1:
		return bad("message_flits", "%d is too small; use 1 or more", s.MessageFlits)
	}
	if s.Root != nil {
		if _, ok := g.Find(*s.Root); !ok {
			return bad("root", "there is no node %d; the nodes run from %d to %d",
				*s.Root, g.Numbers[0], g.Numbers[len(g.Numbers)-1])
		}
	}
	return nil
}

// Needs asks for a window that only a congested network fills.
func (s *Spec) Needs() protocol.Needs {
	return protocol.Needs{Timers: int(timers), MessageFlits: s.MessageFlits, Window: 4}
}

// Build makes a node for each of the graph's, and their observer.
func (s *Spec) Build(g *protocol.Graph) protocol.System {
	root := s.root(g)
	nodes := make([]node, len(g.Numbers))
	automata := make([]protocol.Automaton, len(nodes))
	for i := range nodes {
		nodes[i] = node{settings: s.settings(protocol.Node(i) == root)}
		automata[i] = &nodes[i]
	}
	return protocol.System{Automata: automata, Observer: newObserver(nodes, root)}
}

func (s *Spec) root(g *protocol.Graph) protocol.Node {
	number := 0
	if s.Root != nil {
		number = *s.Root
	}
	if n, ok := g.Find(number); ok {
		return n
	}
	return 0
}
