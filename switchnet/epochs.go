package switchnet

import (
	"slices"

	"github.com/tritnet/tritnet/internal/recovery"
	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// Supervisor is the software that works out roles, for devices that recover by themselves. It may call Send and After.
type Supervisor interface {
	// Serve returns the view of a machine in which some parts are dead. Each device would get the same.
	Serve(failed PartSet) View
	// Commit tells of an epoch whose members have all installed its routes. Its new roles are taken up next.
	Commit(Agreement)
	// Role tells that a processor takes up a node, or gives it up. One that dies does so without a word.
	Role(processor Device, a Address, serves bool)
	// Suspend tells that a processor is about to give up all its nodes.
	Suspend(processor Device, why Suspension)
}

// Suspension says why a working processor may serve nothing.
type Suspension uint8

// The reasons for a suspension.
const (
	LeaseEnded Suspension = iota
	NoQuorum              // its view has none
)

// Agreement is an epoch that has been committed.
type Agreement struct {
	Epoch uint32
	// Failed is what its members know: their dead links, and all devices that they do not reach.
	Failed    PartSet
	Incidents Incident // it has seen the effects of so many
	Installed Cycle    // when its last member got its routes
}

// epochs holds what the emulator keeps of each epoch with a quorum, on behalf of all its members.
type epochs struct {
	open      map[*recovery.View]*epoch
	committed recovery.Epoch // the latest
}

type epoch struct {
	Agreement
	routes *routes // once a member has installed them
	serial int32   // of those, which are reused once no device has them
}

func (e *epochs) resetEpochs() { *e = epochs{open: map[*recovery.View]*epoch{}} }

// Conclude implements recovery.Env.
func (c *control) Conclude(v *recovery.View) {
	if v.Quorate {
		c.open[v] = &epoch{Agreement: Agreement{Epoch: v.Epoch.Number, Incidents: c.n.latest + 1}}
	}
}

// routesOf computes an epoch's routes when the first member needs them. Most epochs are overtaken before that.
func (c *control) routesOf(v *recovery.View) *routes {
	n, h, e := c.n, c.n.hardware, c.open[v]
	if e.Failed == nil {
		e.Failed = h.NewPartSet()
		for d := range int32(len(h.Devices)) {
			e.Failed.Put(Part(d), !v.Members.Has(d))
		}
		for _, l := range v.Dead {
			e.Failed.Put(h.LinkPart(Link(l)), true)
		}
	}
	if e.routes == nil || e.routes.serial != e.serial {
		e.routes = n.spareRoutes()
		n.updateRoutes(e.routes, n.run.Supervisor.Serve(e.Failed))
		e.serial = e.routes.serial
	}
	e.Installed = n.now
	return e.routes
}

// Install implements recovery.Env.
func (c *control) Install(d int32, v *recovery.View) {
	if !v.Quorate {
		c.n.suspend(Device(d), NoQuorum)
		c.n.install(Device(d), nil)
		return
	}
	rs := c.routesOf(v)
	c.n.keepRoles(Device(d), rs.view.Serves(nil, route.Device(d)))
	c.n.install(Device(d), rs)
}

// Commit implements recovery.Env.
func (c *control) Commit(d int32, v *recovery.View) {
	n := c.n
	if v.Epoch.Compare(c.committed) > 0 {
		c.committed = v.Epoch
		n.run.Supervisor.Commit(c.open[v].Agreement)
	}
	for _, a := range n.ofDevice[d].view.Serves(nil, route.Device(d)) {
		if !slices.Contains(n.roles[d], a) {
			n.roles[d] = append(n.roles[d], a)
			n.run.Supervisor.Role(Device(d), Address(a), true)
		}
	}
	n.unpark(Device(d))
}

// Suspend implements recovery.Env.
func (c *control) Suspend(d int32) { c.n.suspend(Device(d), LeaseEnded) }

func (n *Network) suspend(d Device, why Suspension) {
	if len(n.roles[d]) > 0 {
		n.run.Supervisor.Suspend(d, why)
		n.keepRoles(d, nil)
	}
}

// keepRoles takes all but some nodes from a processor.
func (n *Network) keepRoles(d Device, kept []route.Address) {
	for i := len(n.roles[d]) - 1; i >= 0; i-- {
		if a := n.roles[d][i]; !slices.Contains(kept, a) {
			n.roles[d] = slices.Delete(n.roles[d], i, i+1)
			n.run.Supervisor.Role(d, Address(a), false)
		}
	}
}

// Progress is how far a device has come in recovering.
type Progress struct {
	Epoch     uint32 // the number of the latest that it has joined; 0 at the start
	Agreeing  bool   // it has yet to get that epoch's view
	Computing bool   // it has the view, and not yet the routes
	Installed bool   // it has the routes, and awaits the commit
	HasRoutes bool
	NoLease   bool // it is a processor, and may serve nothing until a commit
}

// Progress returns that of a working device.
func (n *Network) Progress(d Device) Progress {
	if !n.divided {
		return Progress{HasRoutes: true}
	}
	s := &n.control.machine.Devices[d]
	return Progress{
		Epoch: s.Epoch.Number, Agreeing: s.Phase == recovery.Gathering || s.Phase == recovery.Reported,
		Computing: s.Phase == recovery.Computing, Installed: s.Phase == recovery.Installed, HasRoutes: n.HasRoutes(d),
		NoLease: s.Lease == recovery.Expired && n.hardware.Devices[d].Kind == Processor,
	}
}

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
	epoch = int64(c.DetectionCycles) + 4*(flood.Spread([]route.Device{0}, func(int32) bool { return true })+int64(c.ProcessorCycles))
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
