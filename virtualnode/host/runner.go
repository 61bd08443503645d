package host

import (
	"hash/fnv"
	"iter"
	"math/rand/v2"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// runner is one protocol on the whole machine, and the protocol.World of its observer.
type runner struct {
	host      *Host
	kind      string
	needs     protocol.Needs
	instances []instance // by address
	observer  protocol.Observer

	source  *rand.PCG
	rand    *rand.Rand
	stream  uint64 // from the kind, so that other protocols in the list do not change its draws
	sent    int64
	enabled []protocol.Action // scratch
}

func newRunner(h *Host, g *protocol.Graph, spec protocol.Spec) *runner {
	system := spec.Build(g)
	name := fnv.New64a()
	name.Write([]byte(spec.Kind()))
	p := &runner{
		host: h, kind: spec.Kind(), needs: spec.Needs(), observer: system.Observer,
		instances: make([]instance, len(system.Automata)), source: new(rand.PCG), stream: name.Sum64(),
	}
	p.rand = rand.New(p.source)
	for a, automaton := range system.Automata {
		in := &p.instances[a]
		*in = instance{
			automaton: automaton, host: h, runner: p, seat: &h.seats[a], node: protocol.Node(a),
			stepAlarm: uint32(len(h.alarms)),
		}
		for range 1 + p.needs.Timers {
			h.alarms = append(h.alarms, alarm{owner: in})
		}
	}
	return p
}

func (p *runner) reset(seed uint64) {
	p.source.Seed(seed, p.stream)
	p.sent = 0
	for a := range p.instances {
		in := &p.instances[a]
		in.addressees, in.inFlight = in.addressees[:0], in.inFlight[:0]
		in.automaton.Reset()
	}
	p.observer.Reset()
}

func (p *runner) Now() protocol.Cycle { return protocol.Cycle(p.host.net.Now()) }

func (p *runner) Sent() int64 { return p.sent }

func (p *runner) Presence(n protocol.Node) protocol.Presence {
	switch s := &p.host.seats[n]; {
	case s.running:
		return protocol.Running
	case s.host == switchnet.NoDevice:
		return protocol.Lost
	}
	return protocol.Suspended
}

func (p *runner) InFlight() iter.Seq[protocol.Message] {
	return func(yield func(protocol.Message) bool) {
		for i := range p.host.packets {
			m := &p.host.packets[i]
			if m.owner != nil && m.owner.runner == p && p.host.current(m) &&
				!yield(protocol.Message{From: m.owner.node, To: protocol.Node(m.to), Payload: m.payload}) {
				return
			}
		}
	}
}

func (p *runner) Note(f protocol.Finding, n protocol.Node) {
	kind := Stabilized
	if f == protocol.Violation {
		kind = Violation
	}
	p.host.log(Event{
		Kind: kind, Node: switchnet.Address(n), From: switchnet.NoDevice, To: switchnet.NoDevice, Protocol: p.kind,
	})
}

func (p *runner) Idle() bool { return false }

func (p *runner) Halted() protocol.Mishap { return 0 }
