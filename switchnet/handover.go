package switchnet

import "github.com/tritnet/tritnet/switchnet/internal/route"

// A large table takes too long to repair after each of many faults, and too much memory to be held for two views.
// So a network has only one. New routes are found on demand, and get the table once all devices have followed them for a while.

// settledCycles is that while. Repairing the table takes about as long as emulating so many.
const settledCycles = 256

// handover holds the one large table of a network.
type handover struct {
	largeTable *route.Table // nil unless its routes share one
	settledAt  Cycle        // unless routes are updated again
}

// findOnDemand takes the large table from some routes.
func (rs *routes) findOnDemand() {
	if rs.standIn != nil && rs.table != nil {
		rs.use(rs.standIn)
		rs.standIn.Update()
		rs.standIn.Forget()
	}
}

// handOverTable gives the large table to the routes that all devices and packets follow.
func (n *Network) handOverTable() {
	rs := n.routes
	if rs.standIn == nil || rs.table != nil {
		return
	}
	for _, other := range n.sets {
		other.findOnDemand()
	}
	if n.largeTable == nil {
		n.largeTable = route.NewTable(rs.view, route.WhereFaster)
	}
	n.largeTable.Follow(rs.view)
	rs.use(n.largeTable)
	for id := range n.packets {
		if p := &n.packets[id]; p.routes == rs.tag && p.state&(unused|escaping) == 0 {
			rs.table.Redirect(&p.Packet)
		}
	}
}
