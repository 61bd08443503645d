package switchnet_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// supervisor hands out a machine's roles, and logs what it is told.
type supervisor struct {
	m      *virtualnode.Machine
	c      switchnet.Config
	n      *switchnet.Network
	log    []string
	agreed []switchnet.Agreement
}

func (s *supervisor) Serve(failed switchnet.PartSet) switchnet.View { return viewOf(s.m, s.c, failed) }
func (s *supervisor) Commit(a switchnet.Agreement)                  { s.agreed = append(s.agreed, a) }
func (s *supervisor) Suspend(d switchnet.Device, why switchnet.Suspension) {
	if why == switchnet.LeaseEnded {
		s.log = append(s.log, fmt.Sprint(s.n.Now(), " expires ", d))
	}
}

func (s *supervisor) Role(d switchnet.Device, a switchnet.Address, serves bool) {
	s.log = append(s.log, fmt.Sprint(s.n.Now(), d, a, serves))
}

// supervised starts a run of a healthy machine that recovers by itself.
func supervised(t *testing.T, m *virtualnode.Machine, c switchnet.Config, run switchnet.Run) (*switchnet.Network, *supervisor) {
	t.Helper()
	s := &supervisor{m: m, c: c, n: newNetwork(t, m, c)}
	run.View, run.Supervisor = viewOf(m, c, nil), s
	return start(t, s.n, run), s
}

// In a row of switches, each packet of an epoch passes every link once.
func TestRecoveryTakesTheTimeOfItsPackets(t *testing.T) {
	m, c := build(t, grid(topology.Ring, 9), layout(virtualnode.Direct)), switchnet.DefaultConfig()
	c.LinkCycles, c.SwitchCycles, c.ProcessorCycles, c.DetectionCycles, c.RouteCycles = 3, 4, 10, 20, 500
	n, s := supervised(t, m, c, switchnet.Run{Cycles: 2000})
	n.RunUntil(100)
	i := n.Change(named(t, m, "switch/0~switch/8"), nil)
	n.RunUntil(2000)
	// The epoch of switch 8 wins. The Invite has one flit, and a packet that names the dead link has two.
	const toSwitch, toProcessor = 3 + 4, 3 + 10
	invite, report, announce := 8*toSwitch+toProcessor, toSwitch+8*(toSwitch+1), 8*(toSwitch+1)+toProcessor+1
	if want := switchnet.Cycle(100 + 20 + invite + report + announce + 500); len(s.agreed) != 1 || s.agreed[0].Installed != want {
		t.Errorf("%+v, want the last routes in cycle %d", s.agreed, want)
	}
	// The winner sends seven flits over a link between switches, and six to a processor. Switch 0 got half way.
	if flits := n.Damage(i).ControlFlits; flits <= 8*7+9*6 || flits > 8*7+9*6+20 {
		t.Errorf("%d control flits", flits)
	}
}

func TestControlPacketsTakeTimeFromTraffic(t *testing.T) {
	for _, switching := range pipelined {
		m, c := build(t, grid(topology.Mesh, 3, 1), layout(virtualnode.Direct)), switchnet.DefaultConfig()
		c.Switching, c.Recovery, c.RouteCycles, c.DetectionCycles = switching, switchnet.Distributed, 10_000, 1
		traffic := uniform(0, 5)
		traffic.Pattern, traffic.Trace = switchnet.Traced, slices.Repeat([]switchnet.TracePacket{{From: 0, To: 1}}, 100)
		last := func(fails bool) switchnet.Cycle {
			n, _ := supervised(t, m, c, switchnet.Run{Traffic: traffic, Cycles: 1000})
			n.RunUntil(100)
			if fails {
				n.Change(named(t, m, "proc/2"), nil)
			}
			n.RunUntil(1000)
			return n.LastArrival()
		}
		// The sender's own link carries its Report, and the receiver's an Invite and the view.
		if delay := last(true) - last(false); delay != 3 {
			t.Errorf("%s: the last packet came %d cycles later", switching, delay)
		}
	}
}

func TestNeighboursSteerRoundADeadLink(t *testing.T) {
	t.Parallel()
	m := build(t, grid(topology.Mesh, 32, 2), layout(virtualnode.Direct))
	for _, recovery := range switchnet.Distributed.Choices() {
		dropped := map[bool]int64{}
		for _, detours := range []bool{false, true} {
			c := switchnet.DefaultConfig()
			c.Recovery, c.Detours = recovery, detours
			n, _ := supervised(t, m, c, switchnet.Run{Seed: 1, Traffic: uniform(0.04, 5), Cycles: 2000})
			n.RunUntil(1000)
			i := n.Change(named(t, m, "switch/15~switch/16"), nil)
			n.RunUntil(1000 + c.DetectionCycles)
			unavoidable := n.Damage(i).Dropped
			if recovery == switchnet.Instant {
				n.RunUntil(1300)
				n.Reroute(viewOf(m, c, n.Failed()), i)
			}
			n.RunUntil(5000)
			d := n.Damage(i)
			dropped[detours] = d.Dropped - unavoidable
			if d.Lost+d.Open != 0 || d.Resent != d.Dropped || d.Detoured > 0 != detours {
				t.Errorf("%s, detours %v: %+v", recovery, detours, d)
			}
		}
		if dropped[true] != 0 || dropped[false] < 20 {
			t.Errorf("%s: after the fault was noticed, %v were dropped", recovery, dropped)
		}
	}
}

func TestNoResendComesBeforeWordOfTheDrop(t *testing.T) {
	m, c := build(t, grid(topology.Ring, 12), layout(virtualnode.Direct)), switchnet.DefaultConfig()
	c.LinkCycles, c.RetryCycles, c.DetectionCycles = 50, 1, 70
	traffic, sent := uniform(0, 5), []switchnet.Cycle{}
	traffic.Pattern, traffic.Trace = switchnet.Traced, []switchnet.TracePacket{{From: 0, To: 5}}
	n, _ := supervised(t, m, c, switchnet.Run{Traffic: traffic, Cycles: 100, Trace: func(h switchnet.Hop) {
		if h.First {
			sent = append(sent, h.Leaves)
		}
	}})
	n.RunUntil(230) // it is on the link from switch 3 to switch 4
	n.Change(named(t, m, "switch/3~switch/4"), nil)
	n.RunUntil(20_000)
	if soonest := 230 + 70 + 4*c.LinkCycles; len(sent) != 2 || sent[1] < soonest || n.Tally().Traffic.Delivered != 1 {
		t.Errorf("sent in cycles %v; word could be back in %d", sent, soonest)
	}
}

// reach returns the first cycle after a part's change in which a signal can be at each device.
// A processor's links share its ports without delay, and a device feels at once that a link of its own has died.
func reach(h *switchnet.Hardware, c switchnet.Config, part switchnet.Part) []switchnet.Cycle {
	cycles := slices.Repeat([]switchnet.Cycle{math.MaxInt32 / 2}, len(h.Devices))
	if l, isLink := h.PartLink(part); isLink {
		cycles[h.Links[l].A], cycles[h.Links[l].B] = 0, 0
	} else {
		cycles[part] = 0
		for _, port := range h.Ports(switchnet.Device(part)) {
			cycles[port.Peer] = 0
		}
	}
	for range h.Devices {
		for _, l := range h.Links {
			there, back := cmp.Or(switchnet.Cycle(l.Cycles), c.LinkCycles), cmp.Or(switchnet.Cycle(l.Back), c.LinkCycles)
			shares := func(d switchnet.Device) bool { return h.Devices[d].Kind == switchnet.Processor && len(h.Ports(d)) > 1 }
			if shares(l.A) || shares(l.B) {
				there, back = 0, 0
			}
			cycles[l.B], cycles[l.A] = min(cycles[l.B], cycles[l.A]+there), min(cycles[l.A], cycles[l.B]+back)
		}
	}
	return cycles
}

// earlyDifference plays a random run twice, once with one more fault. It describes the first thing that a device did
// differently before a signal from that fault could have reached it, and counts the hops that it has compared.
func earlyDifference(t *testing.T, seed uint64, recovery switchnet.Recovery) (difference string, compared int) {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 15))
	m, c := randomMachine(t, r), randomConfig(r)
	if r.IntN(2) == 0 {
		m = build(t, []topology.Spec{grid(topology.Mesh, 12, 2), excess(3)}[r.IntN(2)], layout(pick(r, virtualnode.Direct, virtualnode.Switched)))
	}
	c.Routing, c.Switching = pick(r, switchnet.Routings()...), pick(r, switchnet.CutThrough.Choices()...)
	if c.CheckOn(m.Hardware()) != nil {
		c.Routing = switchnet.Tunnel
	}
	c.Recovery, c.Detours, c.LinkCycles = recovery, r.IntN(4) > 0, pick[switchnet.Cycle](r, 1, 7, 25)
	c.DetectionCycles, c.RouteCycles, c.LeaseCycles = pick[switchnet.Cycle](r, 0, 3, 32), pick(r, 0, 40, switchnet.Auto), pick(r, 30, switchnet.Auto)
	h, traffic := m.Hardware(), uniform(pick(r, 0.05, 0.4, 1), pick(r, 1, 5))
	extra, extraAt := randomParts(r, h, 1), switchnet.Cycle(100+r.IntN(500))
	shared := map[switchnet.Cycle][]switchnet.Part{}
	for range r.IntN(4) {
		shared[switchnet.Cycle(1+r.IntN(600))] = randomParts(r, h, 1+r.IntN(2))
	}
	signal := reach(h, c, extra[0])
	play := func(withExtra bool) (acts []string) {
		early := func(d switchnet.Device, at switchnet.Cycle) bool { return extraAt <= at && at < extraAt+signal[d] }
		n, _ := supervised(t, m, c, switchnet.Run{Seed: seed, Traffic: traffic, Cycles: 2000, Trace: func(hop switchnet.Hop) {
			hop.Packet, hop.Truncated = 0, false // which only the emulator knows
			if early(hop.From, hop.Leaves) {
				acts = append(acts, fmt.Sprintf("%06d %+v", hop.Leaves, hop))
			}
		}})
		for n.Now() < extraAt+slices.Max(signal) {
			fail := shared[n.Now()]
			if withExtra && n.Now() == extraAt {
				fail = slices.Concat(fail, extra)
			}
			if len(fail) > 0 {
				i := n.Change(fail, nil)
				if recovery == switchnet.Instant {
					n.Reroute(viewOf(m, c, n.Failed()), i)
				}
			}
			n.RunUntil(n.Now() + 1)
			for d := range switchnet.Device(len(h.Devices)) {
				if early(d, n.Now()-1) {
					acts = append(acts, fmt.Sprintf("%06d device %d: %+v", n.Now()-1, d, n.Progress(d)))
				}
			}
		}
		slices.Sort(acts)
		return acts
	}
	with, without := play(true), play(false)
	if err := firstDifference("act", with, without); err != nil {
		difference = fmt.Sprintf("%s fails in cycle %d under %+v: %v", m.Name(extra[0]), extraAt, c, err)
	}
	return difference, len(with)
}

func TestNoDeviceActsOnAFaultBeforeASignalCouldReachIt(t *testing.T) {
	t.Parallel()
	all := 0
	for seed := range uint64(seeds(150)) {
		difference, compared := earlyDifference(t, seed, switchnet.Distributed)
		if difference != "" {
			t.Errorf("seed %d: %s", seed, difference)
		}
		all += compared
	}
	if all < 20_000 {
		t.Errorf("only %d acts were compared", all)
	}
}

func TestRoutesThatChangeEverywhereAtOnceAreNotLocal(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		if difference, _ := earlyDifference(t, seed, switchnet.Instant); difference != "" {
			return
		}
	}
	t.Error("no device was seen to act early")
}

func TestAFlappingLinkPausesNobody(t *testing.T) {
	t.Parallel()
	m, c := build(t, excess(3), layout(virtualnode.Hybrid)), switchnet.DefaultConfig()
	link := named(t, m, "switch/001~switch/010")
	for _, period := range []switchnet.Cycle{5, 20, 100} {
		n, s := supervised(t, m, c, switchnet.Run{Seed: 1, Traffic: uniform(0.2, 5), Cycles: 6000})
		for n.RunUntil(100); n.Now() < 3000; n.RunUntil(n.Now() + period) {
			n.Change(link, nil)
			n.RunUntil(n.Now() + period)
			n.Change(nil, link)
		}
		during := len(s.agreed)
		n.RunUntil(6000)
		if _, recovering := n.Recovering(); len(s.log) > 0 || during == 0 || recovering || len(s.agreed[len(s.agreed)-1].Failed.List()) > 0 {
			t.Errorf("every %d cycles: %d views while it flapped, then %+v; roles changed: %v", period, during, s.agreed[during:], s.log)
		}
	}
}
