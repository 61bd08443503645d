package faults

import (
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// serving returns the service on paper, unless the machine has come to rest with no quorum for it.
func (t *trial) serving() virtualnode.Service {
	switch {
	case !t.lacksQuorum():
		return t.actual
	case !t.net.Halted():
		return t.roles
	}
	h := t.plan.Machine.Hardware()
	all := h.NewPartSet()
	for d := range h.Devices {
		all.Put(switchnet.Part(d), true)
	}
	return t.plan.Serve(all)
}

// working counts the nodes that are served now, and the processors that serve them.
// Roles that trail a fault do not count, or a slower recovery would seem to keep more.
func (t *trial) working() (nodesServed, performance int) {
	if _, recovering := t.nextStep(); recovering {
		return t.actual.Honour(t.net.Serves)
	}
	s := t.serving()
	return s.NodesServed, s.Performance
}

// takeServing records what the machine's own recovery has left of its service, and the spans that it took.
func (t *trial) takeServing() {
	r := t.result
	r.Serving = r.Service
	if t.plan.Network.Recovery != switchnet.Distributed || t.unchanged() {
		return
	}
	r.Spans.Route, r.Spans.Lease = t.net.RecoverySpans()
	if _, recovering := t.nextStep(); !recovering && r.Deadlock == nil {
		r.Serving, r.Halted = t.serving(), t.net.Halted()
	}
}
