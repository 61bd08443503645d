package switchnet

import "github.com/tritnet/tritnet/internal/recovery"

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
