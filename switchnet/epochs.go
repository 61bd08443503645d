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
