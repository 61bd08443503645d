package switchnet

import "github.com/tritnet/tritnet/switchnet/internal/route"

// prefetchOnDemand is prefetchRoutes for routes that are found on demand. It also finds those of the packets that set out.
func (n *Network) prefetchOnDemand(batch []packetID) {
	rs := n.routes
	o, ok := rs.router.(*route.OnDemand)
	if !ok || n.mixed && n.divided {
		return
	}
	var leaving [16]*route.Packet
	count, sum := 0, int32(0)
	for _, id := range batch {
		if p := &n.packets[id]; p.Hops == 0 && p.routes == rs.tag && p.state&(dropped|escaping|detouring) == 0 && p.From != p.To {
			leaving[count] = &p.Packet
			if count++; count == len(leaving) {
				sum, count = sum+o.Prepare(leaving[:]), 0
			}
		}
	}
	sum += o.Prepare(leaving[:count])
	for _, id := range batch {
		sum += o.Prefetch(&n.packets[id].Packet)
	}
	for _, id := range batch {
		sum += int32(n.channels[o.Prefetch(&n.packets[id].Packet)].class)
	}
	n.sink += sum
}
