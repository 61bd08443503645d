package switchnet_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// ends notes how each message ends.
type ends struct {
	at   map[uint32][]switchnet.Device // NoDevice for a loss
	lost int
}

func (e *ends) Deliver(tag uint32, at switchnet.Device) { e.at[tag] = append(e.at[tag], at) }
func (*ends) Timer(uint32)                              {}
func (e *ends) Lose(tag uint32, _ switchnet.Cause) {
	e.lost++
	e.Deliver(tag, switchnet.NoDevice)
}

// randomInner returns a machine with some ways within its nodes, and any routing that fits it.
func randomInner(t *testing.T, r *rand.Rand) (*virtualnode.Machine, switchnet.Config) {
	m := build(t, excess(2), func(s *virtualnode.Spec) {
		randomNodes(r)(s)
		s.InnerNetwork, s.Pool = r.IntN(4) > 0, pick(r, 0, 0, 0, 3)
	})
	c := randomConfig(r)
	c.InnerCycles, c.Switching = pick[switchnet.Cycle](r, 0, 1, 4), pick(r, switchnet.Switching("").Choices()...)
	other := c
	if other.Routing = pick(r, switchnet.Routings()...); other.CheckOn(m.Hardware()) == nil {
		c = other
	}
	return m, c
}

func randomTransfer(r *rand.Rand, v switchnet.View, tag int) (m switchnet.Message, from, to switchnet.Endpoint, ok bool) {
	a := switchnet.Address(r.IntN(len(v.Endpoints)))
	if len(v.Endpoints[a]) < 2 {
		return m, from, to, false
	}
	order := r.Perm(len(v.Endpoints[a]))
	from, to = v.Endpoints[a][order[0]], v.Endpoints[a][order[1]]
	return switchnet.Message{From: a, To: a, Sender: from.Processor, Receiver: to.Processor, Flits: 1, Tag: uint32(tag)}, from, to, true
}

func TestTransfersWithinANodeTakeTheFastestWayWithoutASwitch(t *testing.T) {
	taken := map[switchnet.Kind]int{}
	for seed := range uint64(seeds(150)) {
		r := rand.New(rand.NewPCG(seed, 61))
		m, c := randomInner(t, r)
		h := m.Hardware()
		failed := h.NewPartSet(randomParts(r, h, r.IntN(12))...)
		view, e := viewOf(m, c, failed), &ends{at: map[uint32][]switchnet.Device{}}
		var hops []switchnet.Hop
		n := start(t, newNetwork(t, m, c), switchnet.Run{Seed: seed, View: view, Listener: e, Trace: func(h switchnet.Hop) { hops = append(hops, h) }})
		for tag := range 20 {
			message, from, to, ok := randomTransfer(r, view, tag)
			if !ok {
				continue
			}
			// A relaying processor takes a packet for its own only at a port, or from its inner network.
			enters := func(d switchnet.Device) bool {
				l, linked := h.Between(d, to.Processor)
				return linked && h.Carries(l, failed) &&
					(!h.Devices[to.Processor].Relay || slices.Contains(to.Ports, l) || h.Devices[d].Kind == switchnet.InnerNetwork)
			}
			delay := func(d switchnet.Device) switchnet.Cycle {
				switch spec := h.Devices[d]; {
				case d == from.Processor:
					return -1
				case spec.Kind == switchnet.InnerNetwork && spec.Address == message.To:
					return 2 * switchnet.PlainCycles(h, c, d)
				case spec.Kind == switchnet.VNS && spec.Address == message.To:
					return 2*switchnet.PlainCycles(h, c, d) + 1
				}
				return math.MaxInt32
			}
			best := switchnet.Cycle(math.MaxInt32)
			for d := range switchnet.Device(len(h.Devices)) {
				if l, linked := h.Between(from.Processor, d); (d == from.Processor || linked && h.Carries(l, failed)) && enters(d) {
					best = min(best, delay(d))
				}
			}
			hops = hops[:0]
			n.Send(message)
			n.RunUntil(n.Now() + 2000)
			if best == math.MaxInt32 {
				continue
			}
			last := hops[len(hops)-1]
			if len(hops) > 2 || delay(last.From) != best || !slices.Equal(e.at[message.Tag], []switchnet.Device{to.Processor}) {
				t.Fatalf("seed %d, %s: %+v took %+v and ended at %v", seed, c.Routing, message, hops, e.at[message.Tag])
			}
			taken[h.Devices[last.From].Kind]++
		}
	}
	if len(taken) != 3 {
		t.Errorf("the transfers passed only %v", taken)
	}
}

func TestInnerNetworksCarryOnlyTheirOwnTransfersUnderLoadAndFaults(t *testing.T) {
	passed := 0
	for seed := range uint64(seeds(60)) {
		r := rand.New(rand.NewPCG(seed, 62))
		m, c := randomInner(t, r)
		c.RouteCycles, c.Detours = 40, r.IntN(4) > 0
		h, view, e := m.Hardware(), viewOf(m, c, nil), &ends{at: map[uint32][]switchnet.Device{}}
		n, _ := supervised(t, m, c, switchnet.Run{Seed: seed, Traffic: uniform(0.5, 5), Cycles: 600, Listener: e, Trace: func(hop switchnet.Hop) {
			if spec := h.Devices[hop.To]; spec.Kind == switchnet.InnerNetwork {
				passed++
				if !hop.First || hop.Source != spec.Address || hop.Destination != spec.Address {
					t.Fatalf("seed %d: %+v enters an inner network", seed, hop)
				}
			}
		}})
		sent := map[uint32]switchnet.Device{}
		for step := range 200 {
			message, from, to, ok := randomTransfer(r, view, step)
			if ok {
				message.Flits, sent[message.Tag] = 1+r.IntN(40), to.Processor
				n.Send(message)
			}
			n.RunUntil(n.Now() + 3)
			if ports := h.Ports(to.Processor); ok && step%25 == 0 && from.Share > 0 {
				port := ports[len(ports)-1] // to the inner network, if there is one
				if part := pick(r, h.LinkPart(port.Link), switchnet.Part(port.Peer)); int(port.Peer) >= h.Switches && !n.Failed().Has(part) {
					n.Change([]switchnet.Part{part}, nil)
				}
			}
		}
		n.RunUntil(100_000)
		if n.InFlight() > 0 || n.Deadlock() != nil {
			t.Fatalf("seed %d, %s: %d packets never arrive", seed, c.Routing, n.InFlight())
		}
		whole := m.Serve(n.Failed(), c.Routing.TakesTunnels())
		for tag, to := range sent {
			if at := e.at[tag]; len(at) != 1 || at[0] != to && at[0] != switchnet.NoDevice {
				t.Fatalf("seed %d, %s: message %d for %d ended at %v", seed, c.Routing, tag, to, at)
			}
		}
		onlyInner := !slices.ContainsFunc(n.Failed().List(), func(p switchnet.Part) bool {
			if l, isLink := h.PartLink(p); isLink {
				p = switchnet.Part(h.Links[l].B)
			}
			return m.Class(p) != virtualnode.InnerClass
		})
		if onlyInner && (e.lost > 0 || !whole.Survives) {
			t.Fatalf("seed %d, %s: faults of inner networks alone lose %d messages; survives: %v", seed, c.Routing, e.lost, whole.Survives)
		}
	}
	if passed == 0 {
		t.Error("nothing passed an inner network")
	}
}
