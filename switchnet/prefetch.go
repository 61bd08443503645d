package switchnet

import "github.com/tritnet/tritnet/switchnet/internal/route"

// With manyRequests in a cycle, the machine does not fit the caches. Short loops then read what the long ones
// will need, because the misses of a short loop overlap. They take partRequests at a time, whose lines the caches keep.
const (
	manyRequests = 384
	partRequests = 128
)

// lookAhead is lookUp with prefetching, also of what aiming and granting will need. It returns the batch.
func (n *Network) lookAhead(batch []packetID, owner bufferOwner) []packetID {
	sum := int32(0)
	for _, id := range batch {
		sum += n.packets[uint32(id)].flits
	}
	n.sink += sum
	if table := n.sharedTable(); table != nil {
		n.prefetchTable(table, batch)
		n.lookUp(batch)
		owner.prefetch(batch)
	} else {
		n.prefetchOnDemand(batch)
		owner.prefetch(batch)
		n.lookUp(batch)
	}
	return batch
}

func (n *Network) prefetchTable(table *route.Table, batch []packetID) {
	words, sum := n.words[:0], uint64(0)
	for _, id := range batch {
		switch p := &n.packets[uint32(id)]; {
		case p.state&dropped != 0:
		case p.Hops == 0:
			sum += table.PrefetchExit(&p.Packet)
		default:
			words = append(words, table.WordOf(&p.Packet))
		}
	}
	n.words, n.sink = words, n.sink+int32(sum+table.Touch(words))
}

// prefetchOnDemand guesses out from routes that are found on demand. It also finds those of the packets that set out.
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
		p := &n.packets[id]
		p.out = o.Prefetch(&p.Packet)
	}
	n.sink += sum
}
