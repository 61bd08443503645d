package faults

import "github.com/tritnet/tritnet/switchnet"

// Usage says how busy each part was in the measured cycles. It counts protocols' packets, and
// those that were dropped later, along with the traffic.
type Usage struct {
	Links       [][2]int64 // by link: the flits that entered it at its end A, and at its end B
	RelayCycles []int64    // by device: the cycles that a processor spent relaying
	Received    []int64    // by device: the traffic packets that arrived
}

// Sent counts the flits that left a device over all of its links, and over the busiest.
func (u *Usage) Sent(h *switchnet.Hardware, d switchnet.Device) (all, most int64) {
	for _, port := range h.Ports(d) {
		flits := u.Links[port.Link][count(h.Links[port.Link].B == d)]
		all, most = all+flits, max(most, flits)
	}
	return all, most
}

// takeUsage reads the network's counts. They hold only once the measured cycles are over, since
// the engine books a packet's flits ahead.
func (t *trial) takeUsage() {
	h, r := t.plan.Machine.Hardware(), t.result
	if !r.Complete(t.plan) {
		return
	}
	for d := range switchnet.Device(len(h.Devices)) {
		r.RelayCycles += t.net.RelayCycles(d)
	}
	if !t.record.Figures {
		return
	}
	u := &Usage{make([][2]int64, len(h.Links)), make([]int64, len(h.Devices)), append([]int64(nil), t.net.Received()...)}
	for l := range u.Links {
		u.Links[l][0], u.Links[l][1] = t.net.LinkFlits(switchnet.Link(l))
	}
	for d := range u.RelayCycles {
		u.RelayCycles[d] = t.net.RelayCycles(switchnet.Device(d))
	}
	r.Usage = u
}
