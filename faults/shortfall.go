package faults

import (
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/reach"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// shortfall says why the machine has not recovered, or is empty.
func (t *trial) shortfall() string {
	r := t.result
	if r.Deadlock != nil {
		return fmt.Sprintf("a deadlock was found at cycle %d", r.End)
	}
	if r.RanTwice {
		return t.twice
	}
	if r.NoQuorum {
		return "the machine survives on paper, but its main island has no quorum, so it may not recover"
	}
	if !r.Service.ServesAll() && t.lacksQuorum() {
		return fmt.Sprintf("only %d of %d nodes are served on paper, and the main island has no quorum", r.Service.NodesServed, len(t.plan.Machine.Nodes()))
	}
	if !r.Service.ServesAll() {
		return fmt.Sprintf("only %d of %d nodes are served", r.Service.NodesServed, len(t.plan.Machine.Nodes()))
	}
	if !r.Service.Survives {
		return fmt.Sprintf("the slowest node gets %s of its demand, which is below campaign.min_speed", r.Service.Slowest().RatString())
	}
	if !r.Settled {
		return t.stillActive() + " when run.settle ends"
	}
	if i := slices.IndexFunc(r.Protocols, func(p protocol.Result) bool { return p.Verdict != protocol.Holds && !p.Excused }); i >= 0 {
		return r.Protocols[i].Kind + " " + verdictText[r.Protocols[i].Verdict]
	}
	text := ""
	if t.needsProbes() {
		text = t.probe()
	}
	if i := slices.IndexFunc(r.Protocols, func(p protocol.Result) bool { return p.Excused }); i >= 0 && text == "" {
		r.Excused = true
		return r.Protocols[i].Kind + " has stalled outside its fault assumptions"
	}
	return text
}

var verdictText = [...]string{
	protocol.Undecided: "has not shown that it meets its properties",
	protocol.Broken:    "has violated a property",
	protocol.Stalled:   "has stalled",
}

// needsProbes is false where every probe is sure to arrive: on the best routes of a machine in which nothing has ever failed.
// Probes would have the routes to all nodes computed, which is most of a short run on a large machine.
func (t *trial) needsProbes() bool {
	c := &t.plan.Network
	return len(t.result.Recoveries) > 0 || c.Routing.FollowsRule() || c.FlitErrorRate > 0 || c.DeadlockAvoidance == switchnet.NoAvoidance
}

// probe names a pair of nodes that do not reach each other, or is empty.
func (t *trial) probe() string {
	nodes, limit := t.plan.Machine.Nodes(), t.net.Now()+t.allowance
	c := &t.plan.Network
	options := reach.Options{
		OneAtATime:  c.DeadlockAvoidance == switchnet.NoAvoidance,
		AllPartners: c.Routing.FollowsRule() && len(t.result.Recoveries) > 0,
	}
	from, to, missing := t.prober.Check(t.net, t.plan.Machine.Hardware(), options, func(done func() bool) { t.await(limit, done) })
	why := "is lost"
	switch {
	case !missing:
		return ""
	case t.deadlock != nil:
		why = "is caught in a deadlock"
	case !t.prober.Done():
		why = "does not arrive within run.settle"
	}
	return fmt.Sprintf("a probe from node %d to node %d %s", nodes[from].Number, nodes[to].Number, why)
}
