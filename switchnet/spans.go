package switchnet

import (
	"github.com/tritnet/tritnet/internal/recovery"
	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// timing works out the spans of the settings that are Auto.
//
// Computing routes takes a cycle per link. A lease must outlast an epoch, or healthy processors would pause.
// It may as well last as long as the computing, during which the others wait for it.
func (n *Network) timing() (t recovery.Timing, epoch int64) {
	c := n.config
	t = recovery.Timing{Routes: int64(c.RouteCycles), Lease: int64(c.LeaseCycles)}
	for _, ch := range n.channels {
		t.Hop = max(t.Hop, int64(ch.delay)+int64(c.DetectionCycles))
	}
	// Up to a detection, and two crossings of at most twice the way from one switch.
	flood := route.NewFlood(n.routes.view.Graph, route.FreeTunnels)
	epoch = int64(c.DetectionCycles) + 4*(flood.Spread([][]route.Device{{0}})+int64(c.ProcessorCycles))
	// The parts of long messages follow one another. Both ends report a dead link, and the view names it again.
	const linksPerDead = 64 // so a lease allows for twice as many, about what 1% of the parts take with them
	epoch += 3 * partCycles * int64(fullParts(len(n.hardware.Links)/linksPerDead))
	if c.RouteCycles == Auto {
		t.Routes = int64(len(n.hardware.Links))
	}
	if c.LeaseCycles == Auto {
		t.Lease = max(t.Routes, 2*epoch)
	}
	return t, epoch
}

// RecoverySpans returns Config.RouteCycles and Config.LeaseCycles, worked out. It is for Distributed.
func (n *Network) RecoverySpans() (routes, lease Cycle) {
	t := n.needControl().machine.Timing
	return Cycle(t.Routes), Cycle(t.Lease)
}

// RecoveryCycles returns about the longest that devices need to recover by themselves from their last fault. It is 0 under Instant.
func (n *Network) RecoveryCycles() int64 {
	if n.config.Recovery != Distributed {
		return 0
	}
	c := n.needControl()
	t := c.machine.Timing
	return 2*c.epochCycles + max(t.Routes, t.Lease+t.Hop*int64(len(n.hardware.Devices))/2)
}
