package host

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Host runs a list of protocols on one machine. One host serves many runs in turn, on one goroutine.
type Host struct {
	machine *virtualnode.Machine
	config  switchnet.Config
	runners []*runner

	run Setup
	net *switchnet.Network

	placements []placement // by address
	served     []bool
	survivors  *protocol.Survivors
	around     []protocol.Node // scratch
	// sendsAs holds, by device, an address for which it is an endpoint now, or noAddress.
	sendsAs []switchnet.Address

	service   virtualnode.Service // as the machine knows it
	computing []nodeJobs          // by address
	span      protocol.Span

	alarms  []alarm  // a timer's tag is its index
	packets []packet // a packet's tag is its index
	free    []uint32 // unused packets
}

// Setup is what a host needs at the start of a trial.
type Setup struct {
	Network *switchnet.Network // just started, with the host as its listener
	Seed    uint64
	Service virtualnode.Service // at cycle 0
	Settle  switchnet.Cycle     // the most that the trial runs on after the measured cycles
	// Guest gets the packets and timers whose tags are GuestTag or more. It may be nil if there are none.
	Guest switchnet.Listener
	Log   func(Event) // may be nil
}

// GuestTag is the first tag that the host leaves to others.
const GuestTag uint32 = 1 << 31

// Graph returns the nodes of a machine as protocols see them.
func Graph(m *virtualnode.Machine) *protocol.Graph {
	n := len(m.Nodes())
	g := &protocol.Graph{Numbers: make([]int, n), Neighbours: make([][]protocol.Node, n)}
	for a, neighbours := range m.Neighbours() {
		g.Numbers[a] = int(m.Nodes()[a].Number)
		g.Neighbours[a] = make([]protocol.Node, len(neighbours))
		for i, b := range neighbours {
			g.Neighbours[a][i] = protocol.Node(b)
		}
	}
	return g
}

// Check returns a *setting.Error, with a key such as protocols.phase-sync.root, if the
// protocols cannot run on this machine and network.
func Check(m *virtualnode.Machine, c switchnet.Config, specs []protocol.Spec) error {
	return check(Graph(m), c, specs)
}

// flitChecker is a protocol whose settings must also suit the size of a flit.
type flitChecker interface {
	CheckFlitBytes(g *protocol.Graph, flitBytes int) error
}

func check(g *protocol.Graph, c switchnet.Config, specs []protocol.Spec) error {
	listed := map[string]bool{}
	for _, spec := range specs {
		if listed[spec.Kind()] {
			return &setting.Error{Key: "protocols", Problem: fmt.Sprintf(
				"%s is listed twice; list it once, and use a sweep to compare its settings", spec.Kind())}
		}
		listed[spec.Kind()] = true
		prefix := "protocols." + spec.Kind()
		err := protocol.Check(spec, g)
		if sized, ok := spec.(flitChecker); ok && err == nil {
			err = sized.CheckFlitBytes(g, c.FlitBytes)
		}
		if err != nil {
			if bad, ok := errors.AsType[*protocol.KeyError](err); ok {
				return &setting.Error{Key: prefix + "." + bad.Key, Problem: bad.Problem}
			}
			return &setting.Error{Key: prefix, Problem: err.Error()}
		}
		if err := c.CheckFlits(prefix+".message_flits", spec.Needs().MessageFlits); err != nil {
			return err
		}
	}
	return nil
}

// New builds a host for any number of protocols, none included. Its errors are those of Check.
func New(m *virtualnode.Machine, c switchnet.Config, specs []protocol.Spec) (*Host, error) {
	n := len(m.Nodes())
	g := &protocol.Graph{Numbers: make([]int, n), Neighbours: make([][]protocol.Node, n)}
	if len(specs) > 0 { // only they need the neighbours, of which a fat tree has very many
		g = Graph(m)
	}
	if err := check(g, c, specs); err != nil {
		return nil, err
	}
	h := &Host{
		placements: make([]placement, n), served: make([]bool, n), survivors: protocol.NewSurvivors(g),
		sendsAs: make([]switchnet.Address, len(m.Hardware().Devices)),
		alarms:  make([]alarm, n+1), // each node's own come first, and then edgeAlarm
		machine: m, config: c, computing: make([]nodeJobs, n),
	}
	for _, spec := range specs {
		h.runners = append(h.runners, newRunner(h, g, spec))
	}
	return h, nil
}

// Start begins a run at cycle 0. Every served node starts empty on its first server.
func (h *Host) Start(r Setup) {
	h.run, h.net = r, r.Network
	h.packets, h.free = h.packets[:0], h.free[:0]
	for i := range h.alarms {
		h.alarms[i].at = never
	}
	h.resetWork()
	for _, p := range h.runners {
		p.reset(r.Seed)
	}
	h.adoptService(r.Service)
	for a := range h.placements {
		h.placements[a] = placement{host: firstServer(r.Service, switchnet.Address(a)), holder: switchnet.NoDevice}
	}
	for a, s := range h.placements {
		if s.host != switchnet.NoDevice {
			h.resume(switchnet.Address(a))
		}
	}
	for _, p := range h.runners {
		if p.needs.Start == 0 {
			p.begin()
		}
	}
}

// Corrupt scrambles the protocol state of these nodes. State that is being handed over arrives scrambled.
func (h *Host) Corrupt(nodes []switchnet.Address) {
	for _, a := range nodes {
		h.corrupt(a)
	}
	if len(nodes) > 0 {
		h.disturb()
	}
}

// CorruptAll scrambles the protocol state of every node.
func (h *Host) CorruptAll() {
	for a := range h.placements {
		h.corrupt(switchnet.Address(a))
	}
	h.disturb()
}

func (h *Host) corrupt(a switchnet.Address) {
	s := &h.placements[a]
	if s.host == switchnet.NoDevice {
		return
	}
	for in := range h.active(a) {
		switch {
		case !in.runner.Tolerates(protocol.Corruption):
		case s.running:
			in.automaton.Corrupt(in.runner.rand)
			in.schedule()
		default:
			in.corrupted = true
		}
	}
}

// Settled reports whether every protocol has done what it should, or never will. It knows nothing
// of a Reroute that is still to come. It takes at most linear time in the nodes' neighbours.
func (h *Host) Settled() bool {
	return !slices.ContainsFunc(h.runners, func(p *runner) bool {
		return p.waiting || p.halted == 0 && !p.system.Observer.Settled(p)
	})
}

// Stabilizing reports whether a self-stabilizing protocol is still on its way to a legal state.
func (h *Host) Stabilizing() bool {
	return slices.ContainsFunc(h.runners, func(p *runner) bool {
		s, ok := p.system.Observer.(protocol.Stabilizer)
		return ok && p.active() && s.Stabilizing(p)
	})
}

// Results describes the run so far, with one new result for each protocol in the order of the specs.
func (h *Host) Results() []protocol.Result {
	results := make([]protocol.Result, len(h.runners))
	for i, p := range h.runners {
		results[i] = p.system.Observer.Result(p)
	}
	return results
}

// Activity is how far a protocol has come in a run.
type Activity struct {
	LastAction switchnet.Cycle
	AtRest     bool // it is halted, or nothing more can happen
	Finished   bool // by its own status, though it may go on with heartbeats
}

// Activity returns that of a protocol, by its place among the specs.
func (h *Host) Activity(i int) Activity {
	p := h.runners[i]
	o := p.system.Observer
	return Activity{
		LastAction: p.actedAt,
		AtRest:     p.halted != 0 || p.Idle(),
		Finished:   p.active() && o.Settled(p) && o.Result(p).Figure("status").Text == protocol.StatusFinished,
	}
}

// Processor returns a node's host, or NoDevice if the node is lost.
func (h *Host) Processor(a switchnet.Address) switchnet.Device { return h.placements[a].host }

func (h *Host) disturb() {
	for _, p := range h.runners {
		if p.active() {
			p.system.Observer.Disturb(p)
		}
	}
}

// active yields a node's instances of the protocols that have begun and have not been halted.
func (h *Host) active(a switchnet.Address) iter.Seq[*instance] {
	return func(yield func(*instance) bool) {
		for _, p := range h.runners {
			if p.active() && !yield(&p.instances[a]) {
				return
			}
		}
	}
}
