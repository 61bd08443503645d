package host_test

import (
	"os"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/host"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

const (
	settleCycles = 50_000
	endless      = switchnet.MaxCycle / 2
)

func long() bool { return os.Getenv("TRITNET_LONG") == "1" }

// seeds scales a number of seeds for the long campaign.
func seeds(n uint64) uint64 {
	if long() {
		return 20 * n
	}
	return n
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// machine has backups and artificial tunnels, like the paper's example.
func machine(rank int, layout virtualnode.Layout) *virtualnode.Machine {
	spec := virtualnode.DefaultSpec()
	spec.Layout, spec.Backups.Auto, spec.ArtificialTunnels = layout, true, virtualnode.NodeTunnels
	return must(virtualnode.Build(must(topology.NewExcess(rank)), spec))
}

// trial drives a host and its network by hand.
type trial struct {
	*host.Host
	testing.TB
	machine  *virtualnode.Machine
	net      *switchnet.Network
	guest    switchnet.Listener
	traffic  switchnet.Cycle // how long it is offered
	service  virtualnode.Service
	incident switchnet.Incident
	events   []host.Event
	trace    func(switchnet.Hop)
}

var flitBytes = switchnet.DefaultConfig().FlitBytes

func newTrial(t testing.TB, m *virtualnode.Machine, specs ...protocol.Spec) *trial {
	c := switchnet.DefaultConfig()
	return &trial{
		Host: must(host.New(m, c, specs)), TB: t, machine: m, net: must(switchnet.New(m.Hardware(), c)),
		traffic: endless,
	}
}

func (t *trial) start(seed uint64, load float64, failed ...string) {
	traffic := switchnet.DefaultTraffic()
	traffic.Load = load
	t.startWith(seed, traffic, failed...)
}

func (t *trial) startWith(seed uint64, traffic switchnet.Traffic, failed ...string) {
	t.events, t.incident = t.events[:0], -1
	t.service = t.machine.Serve(t.machine.Hardware().NewPartSet(t.parts(failed)...), true)
	err := t.net.Start(switchnet.Run{
		Seed: seed, Traffic: traffic, View: t.service.View(), Cycles: t.traffic, Listener: t.Host, Trace: t.trace,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Start(host.Setup{
		Network: t.net, Seed: seed, Service: t.service, Guest: t.guest,
		Log: func(e host.Event) { t.events = append(t.events, e) },
	})
}

func (t *trial) parts(names []string) (parts []switchnet.Part) {
	for _, name := range names {
		parts = append(parts, must(t.machine.Part(name)))
	}
	return parts
}

func (t *trial) change(fail, repair []switchnet.Part) {
	t.incident = t.net.Change(fail, repair)
	t.Change(fail, repair)
}

func (t *trial) fail(names ...string)   { t.change(t.parts(names), nil) }
func (t *trial) repair(names ...string) { t.change(nil, t.parts(names)) }

// notice lets the machine learn the truth.
func (t *trial) notice() { t.learn(t.net.Failed()) }

func (t *trial) learn(failed switchnet.PartSet) {
	t.service = t.machine.Serve(failed, true)
	t.net.Reroute(t.service.View(), t.incident)
	t.Reroute(t.service)
}

func (t *trial) run(cycles int) {
	t.net.RunUntil(t.net.Now() + switchnet.Cycle(cycles))
	if t.net.Now() >= t.traffic {
		t.net.HoldBacklog()
	}
}

// settle returns the first protocol's result once all have settled, or at the limit.
func (t *trial) settle() protocol.Result {
	for end := t.net.Now() + settleCycles; t.net.Now() < end && !t.Settled(); {
		t.run(100)
	}
	return t.Results()[0]
}

// wantStory compares the events since the last call, leaving out the observers' findings.
func (t *trial) wantStory(want ...string) {
	t.Helper()
	var got []string
	for _, e := range t.events {
		if e.Protocol == "" {
			got = append(got, e.Describe(t.machine))
		}
	}
	t.events = t.events[:0]
	if !slices.Equal(got, want) {
		t.Errorf("events\n%q, want\n%q", got, want)
	}
}
