package switchnet_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
)

// record is everything that can be seen of a run.
type record struct {
	tallies []switchnet.Tally // after each cycle
	hops    []switchnet.Hop
	events  []string
	final   string
}

// chatter sends messages of mixed sizes from timers and from deliveries, and logs their fates.
type chatter struct {
	n         *switchnet.Network
	r         *rand.Rand
	addresses int
	until     switchnet.Cycle
	open      map[uint32]bool
	sent      uint32
	events    []string
	twice     int
}

func (c *chatter) send() {
	if c.n.Now() < c.until {
		c.sent++
		c.open[c.sent] = true
		c.n.Send(switchnet.Message{
			From: switchnet.Address(c.r.IntN(c.addresses)), To: switchnet.Address(c.r.IntN(c.addresses)),
			Sender: switchnet.NoDevice, Receiver: switchnet.NoDevice, Flits: 1 + c.r.IntN(pick(c.r, 5, 5, 5, 70)), Tag: c.sent,
		})
	}
}

func (c *chatter) end(tag uint32, how string) {
	if !c.open[tag] {
		c.twice++
	}
	delete(c.open, tag)
	c.events = append(c.events, fmt.Sprint(c.n.Now(), tag, how))
	if c.r.IntN(2) == 0 {
		c.send()
	}
}

func (c *chatter) Deliver(tag uint32, at switchnet.Device) { c.end(tag, fmt.Sprint(" at ", at)) }
func (c *chatter) Lose(tag uint32, why switchnet.Cause)    { c.end(tag, why.String()) }

func (c *chatter) Timer(uint32) {
	if c.send(); c.n.Now() < c.until {
		c.n.After(switchnet.Cycle(1+c.r.IntN(8)), 0)
	}
}

// engine says what plays a run.
type engine int

const (
	stepped engine = iota // the naive twin
	traced
	untraced // which alone lets packets pass, and worms burst from their heads on
)

// playRandomRun emulates a random machine under random load, with overlapping faults and repairs,
// until it is empty. It checks the books in every cycle.
func playRandomRun(t *testing.T, seed uint64, how engine, tamper func(*switchnet.Config)) record {
	t.Helper()
	const warmup, cycles = 30, 220
	r := rand.New(rand.NewPCG(seed, 1))
	m, c := randomMachine(t, r), randomConfig(r)
	if c.Switching = pick(r, switchnet.CutThrough, switchnet.CutThrough, switchnet.StoreAndForward); r.IntN(3) == 0 {
		randomRule(r, m, &c)
	}
	if r.IntN(3) == 0 {
		c.Routing, c.Shortcuts = pick(r, switchnet.Adaptive, switchnet.Valiant, switchnet.UGAL), r.IntN(3) == 0
	}
	if seed%4 == 3 {
		c.FlitErrorRate = []float64{0.002, 0.02, 0.1}[seed%3]
	}
	c.Recovery, c.Detours = pick(r, switchnet.Distributed.Choices()...), r.IntN(4) > 0
	c.DetectionCycles, c.RouteCycles, c.LeaseCycles = pick[switchnet.Cycle](r, 0, 5, 32), pick(r, 0, 15, switchnet.Auto), pick(r, 20, switchnet.Auto)
	tamper(&c)
	h, n := m.Hardware(), newNetwork(t, m, c)
	// Dimension order has no table, and no escape route that other routes could fall back on.
	if r.IntN(5) == 0 && c.Routing != switchnet.DimensionOrder {
		n.DropTable()
	}
	talk := &chatter{n: n, r: rand.New(rand.NewPCG(seed, 2)), addresses: h.Addresses, until: cycles, open: map[uint32]bool{}}
	run := switchnet.Run{
		Seed: seed, Traffic: uniform(pick(r, 0.05, 0.3, 0.6, 1), pick(r, 1, 2, 5)), Warmup: warmup, Cycles: cycles,
		View: viewOf(m, c, h.NewPartSet(randomParts(r, h, r.IntN(6))...)), Listener: talk,
	}
	run.Traffic.IncludeSelf = r.IntN(3) == 0
	roles := &supervisor{m: m, c: c, n: n}
	run.Supervisor = roles
	var rec record
	trace := func(hop switchnet.Hop) {
		hop.Truncated = false // the engine tells of a hop before it happens
		rec.hops = append(rec.hops, hop)
	}
	switch {
	case how == stepped && c.Switching == switchnet.Wormhole:
		run.Trace = trace
		n.UseNaiveWormhole()
	case how == stepped:
		n.UseNaive(trace)
	case how == traced:
		run.Trace = trace
	}
	if how == untraced && seed%2 == 0 {
		n.PrefetchFrom(3)
	}
	start(t, n, run).After(1, 0)
	n.SetEscapeTimeout(pick[switchnet.Cycle](r, 1, 6, 40))

	last := switchnet.Incident(-1)
	for rest := 0; rest < 20; {
		now := n.Now()
		switch {
		case now < cycles && r.IntN(40) == 0:
			failed := n.Failed().List()
			last = n.Change(randomParts(r, h, r.IntN(4)), failed[:r.IntN(len(failed)/2+1)])
		case last >= 0 && c.Recovery == switchnet.Instant && (now < cycles && r.IntN(40) == 0 || now == cycles):
			n.Reroute(viewOf(m, c, n.Failed()), last)
		case now == warmup+cycles:
			n.HoldBacklog()
		case now > 60000:
			t.Fatalf("seed %d: %d packets are stuck", seed, n.InFlight())
		}
		n.RunUntil(now + 1)
		tally := n.Tally()
		rec.tallies = append(rec.tallies, tally)
		if traffic, messages := n.Census(); traffic != tally.Traffic.Pending() || messages != tally.Messages.Pending() {
			t.Fatalf("seed %d, cycle %d: found %d packets and %d messages, but the books say %+v", seed, now, traffic, messages, tally)
		}
		if _, recovering := n.Recovering(); !recovering && now > warmup+cycles && n.InFlight() == 0 && len(talk.open) == 0 {
			rest++
		}
	}
	if talk.twice > 0 {
		t.Fatalf("seed %d: %d messages ended twice", seed, talk.twice)
	}
	rec.hops = slices.DeleteFunc(rec.hops, func(hop switchnet.Hop) bool { return hop.Leaves >= n.Now() })
	slices.SortFunc(rec.hops, func(a, b switchnet.Hop) int {
		return cmp.Or(cmp.Compare(a.Leaves, b.Leaves), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Packet, b.Packet))
	})
	rec.events = slices.Concat(talk.events, roles.log)
	rec.final = fmt.Sprint(n.Delays()[switchnet.Latency], n.Flows(), n.Received())
	for i := range last + 1 {
		if n.Damage(i).Open != 0 {
			t.Fatalf("seed %d: incident %d is still open in an empty network", seed, i)
		}
		rec.final += fmt.Sprint(n.Damage(i))
	}
	for l := range h.Links {
		there, back := n.LinkFlits(switchnet.Link(l))
		if max(there, back) > cycles*int64(h.Links[l].Channels()) {
			t.Fatalf("seed %d: link %d carried %d and %d flits in %d cycles", seed, l, there, back, cycles)
		}
		rec.final += fmt.Sprintln(there, back)
	}
	for d := range h.Devices {
		rec.final += fmt.Sprintln(n.RelayCycles(switchnet.Device(d)))
	}
	return rec
}

func firstDifference[T comparable](what string, a, b []T) error {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return fmt.Errorf("%s %d: %+v against %+v", what, i, a[i], b[i])
		}
	}
	if len(a) != len(b) {
		return fmt.Errorf("%d against %d of %s", len(a), len(b), what)
	}
	return nil
}

func (a record) differs(b record) error {
	return cmp.Or(
		firstDifference("hop", a.hops, b.hops),
		firstDifference("cycle", a.tallies, b.tallies),
		firstDifference("message", a.events, b.events),
		firstDifference("result", []string{a.final}, []string{b.final}),
	)
}

func TestEngineAgreesWithFlitByFlitStepping(t *testing.T) {
	t.Parallel()
	var seen switchnet.Tally
	// In run 2329, a packet that ends at a relay passes a late one that waits to go through it.
	// In run 131, damaged copies between two processors hold the receiver's port.
	for _, seed := range seedsAfter(120, 2329, 131) {
		asDrawn := func(*switchnet.Config) {}
		fast := playRandomRun(t, seed, traced, asDrawn)
		if err := fast.differs(playRandomRun(t, seed, stepped, asDrawn)); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		fast.hops = nil
		if err := playRandomRun(t, seed, untraced, asDrawn).differs(fast); err != nil {
			t.Fatalf("seed %d, without a trace: %v", seed, err)
		}
		end := fast.tallies[len(fast.tallies)-1]
		seen.Escaped += end.Escaped
		seen.Tunnels += end.Tunnels
		seen.LinkRetries += end.LinkRetries
		seen.Traffic.Resent += end.Traffic.Resent
		for why, count := range end.Traffic.Lost {
			seen.Traffic.Lost[why] += count
		}
	}
	if min(seen.Escaped, seen.Tunnels, seen.LinkRetries, seen.Traffic.Resent, slices.Min(seen.Traffic.Lost[:])) == 0 {
		t.Errorf("the random runs miss a mechanism: %+v", seen)
	}
}

// asWormhole changes a random configuration to wormhole switching, mostly on links of one cycle, which allow bursts.
func asWormhole(seed uint64) func(*switchnet.Config) {
	return func(c *switchnet.Config) {
		c.Switching, c.BufferFlits = switchnet.Wormhole, []int{1, 2, 4, 5, 8, 8, 16}[seed%7]
		if seed%3 == 0 {
			c.Router = switchnet.Ideal
		}
		if seed%5 > 0 {
			c.LinkCycles = 1
		}
	}
}

func TestWormholeAgreesWithFlitByFlitStepping(t *testing.T) {
	t.Parallel()
	// In runs 698 and 3092, an escaping packet takes a channel whose queue has yet to be served in that cycle.
	for _, seed := range seedsAfter(80, 698, 3092) {
		want := playRandomRun(t, seed, stepped, asWormhole(seed))
		if err := playRandomRun(t, seed, traced, asWormhole(seed)).differs(want); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		want.hops = nil
		if err := playRandomRun(t, seed, untraced, asWormhole(seed)).differs(want); err != nil {
			t.Fatalf("seed %d, with bursts: %v", seed, err)
		}
	}
}

func TestComparisonNoticesOneCreditMore(t *testing.T) {
	t.Parallel()
	for name, choose := range map[string]func(*switchnet.Config){"cut-through": func(*switchnet.Config) {}, "wormhole": asWormhole(4)} {
		noticed := false
		for seed := uint64(0); seed < 10 && !noticed; seed++ {
			larger := playRandomRun(t, seed, stepped, func(c *switchnet.Config) { choose(c); c.BufferFlits++ })
			noticed = playRandomRun(t, seed, traced, choose).differs(larger) != nil
		}
		if !noticed {
			t.Errorf("%s: a larger buffer in the stepper went unnoticed", name)
		}
	}
}
