package switchnet_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// recoveryObserver watches a trial of a machine that recovers by itself. It keeps the first finding of each kind.
type recoveryObserver struct {
	plan     *faults.Plan
	mutate   func(*switchnet.Network) // may be nil
	findings map[string]string
	met      map[string]bool // the hard cases that the trial had

	net      *switchnet.Network
	arriving map[uint32]bool // by packet: it has taken its last link, and was not dropped there. False for a message.

	failed  switchnet.PartSet  // as last seen
	changes int                // cycles in which those have changed since the machine was last at rest
	voters  []switchnet.Device // the switches of the last quorum, or nil if overlapping faults have left that open
}

func newRecoveryObserver(p *faults.Plan, mutate func(*switchnet.Network)) *recoveryObserver {
	return &recoveryObserver{plan: p, mutate: mutate, findings: map[string]string{}, met: map[string]bool{}, arriving: map[uint32]bool{}}
}

func (o *recoveryObserver) find(kind, format string, args ...any) {
	if o.findings[kind] == "" {
		o.findings[kind] = fmt.Sprintf("cycle %d: ", o.net.Now()) + fmt.Sprintf(format, args...)
	}
}

func (o *recoveryObserver) Hop(h switchnet.Hop) {
	if !h.Last {
		return
	}
	if _, again := o.arriving[h.Packet]; again {
		o.find("delivered twice", "packet %d", h.Packet)
	}
	o.arriving[h.Packet] = !h.Message
}

func (o *recoveryObserver) Drop(_ switchnet.Cycle, packet uint32, _ switchnet.Device) {
	delete(o.arriving, packet)
}

// Look asks for every cycle that follows a step of a recovery.
func (o *recoveryObserver) Look(m faults.Moment) switchnet.Cycle {
	o.net = m.Network
	if o.mutate != nil {
		o.mutate(o.net)
	}
	o.checkHosts(m)
	next, recovering := o.net.Recovering()
	if o.failed == nil {
		o.failed = slices.Clone(o.net.Failed())
		if island := m.Roles.Island; island != switchnet.NoDevice && m.Roles.NodesServed > 0 {
			o.voters = o.switchesOf(o.piece(island))
		}
	}
	if !slices.Equal(o.failed, o.net.Failed()) {
		copy(o.failed, o.net.Failed())
		o.changes++
	}
	if recovering {
		return max(next, o.net.Now()) + 1
	}
	if o.changes > 0 {
		o.checkQuorum()
		o.checkRoles()
		o.changes = 0
	}
	return math.MaxInt32
}

// checkHosts holds that all who serve a node do so in the latest view, and that its protocols run on one of those.
func (o *recoveryObserver) checkHosts(m faults.Moment) {
	for i, node := range o.plan.Machine.Nodes() {
		a, servers, hasBackup := switchnet.Address(i), 0, false
		for k, c := range node.Candidates {
			if !o.net.Serves(c.Processor, a) {
				continue
			}
			servers, hasBackup = servers+1, hasBackup || k >= len(node.Processors)
			if !slices.Contains(faults.Servers(m.Roles, a), switchnet.Part(c.Processor)) || o.net.Failed().Has(switchnet.Part(c.Processor)) {
				o.find("two hosts", "device %d serves node %d outside the latest view", c.Processor, node.Number)
			}
		}
		if hasBackup && servers > 1 {
			o.find("two hosts", "node %d has a backup beside another server", node.Number)
		}
		host := m.Host.Processor(a)
		view, seen := m.Host.View(a)
		if seen && view.Presence == protocol.Running && !o.net.Serves(host, a) {
			o.find("two hosts", "node %d runs on device %d, which does not serve it", node.Number, host)
		}
		o.met["a backup"] = o.met["a backup"] || hasBackup
	}
}

// piece lists, in ascending order, the devices that a working one reaches over working links.
func (o *recoveryObserver) piece(from switchnet.Device) []switchnet.Device {
	h, reached := o.plan.Machine.Hardware(), []switchnet.Device{from}
	for i := 0; i < len(reached); i++ {
		for _, port := range h.Ports(reached[i]) {
			if h.Carries(port.Link, o.net.Failed()) && !slices.Contains(reached, port.Peer) {
				reached = append(reached, port.Peer)
			}
		}
	}
	slices.Sort(reached)
	return reached
}

func (o *recoveryObserver) pieces() (all [][]switchnet.Device) {
	var seen []switchnet.Device
	for d := range switchnet.Device(len(o.plan.Machine.Hardware().Devices)) {
		if !o.net.Failed().Has(switchnet.Part(d)) && !slices.Contains(seen, d) {
			all = append(all, o.piece(d))
			seen = append(seen, all[len(all)-1]...)
		}
	}
	return all
}

func (o *recoveryObserver) switchesOf(piece []switchnet.Device) []switchnet.Device {
	end, _ := slices.BinarySearch(piece, switchnet.Device(o.plan.Machine.Hardware().Switches))
	return piece[:end]
}

// checkQuorum counts the votes of a machine at rest. After a single change they are known exactly.
// After several, which views were tried depends on the timing, and only a piece with all switches is sure of its quorum.
func (o *recoveryObserver) checkQuorum() {
	voters, quorums := o.voters, 0
	if o.changes > 1 {
		voters, o.voters = nil, nil
		o.met["a change within a recovery"] = true
	}
	for _, piece := range o.pieces() {
		has, votes := o.net.HasRoutes(piece[0]), 0
		for _, d := range piece {
			if o.net.HasRoutes(d) != has {
				o.find("quorum", "devices %d and %d are connected, and only one has routes", piece[0], d)
			}
			if slices.Contains(voters, d) {
				votes++
			}
		}
		want := has
		switch {
		case len(piece) == 1: // it may have had nothing to notice
		case len(o.switchesOf(piece)) == o.plan.Machine.Hardware().Switches:
			want = true
		case voters != nil:
			want = 2*votes > len(voters) || 2*votes == len(voters) && slices.Contains(piece, voters[0])
			o.met["a counted quorum"] = o.met["a counted quorum"] || want
			o.met["a counted minority"] = o.met["a counted minority"] || !want && votes > 0
		}
		if has != want {
			o.find("quorum", "the piece %v has routes: %v, after a quorum of %v", piece, has, voters)
		}
		if has {
			o.voters, quorums = o.switchesOf(piece), quorums+1
		}
	}
	if quorums > 1 {
		o.find("quorum", "%d pieces have routes", quorums)
	}
}

// checkRoles holds a machine at rest whose main island has a quorum to the roles of its real faults, and each device to that view.
func (o *recoveryObserver) checkRoles() {
	want, h := o.plan.Serve(o.net.Failed()), o.plan.Machine.Hardware()
	if want.Island == switchnet.NoDevice || !o.net.HasRoutes(want.Island) {
		return
	}
	members := o.piece(want.Island)
	for i, node := range o.plan.Machine.Nodes() {
		a := switchnet.Address(i)
		for _, c := range node.Candidates {
			serves := slices.Contains(faults.Servers(want, a), switchnet.Part(c.Processor))
			if o.net.Serves(c.Processor, a) != serves {
				o.find("roles", "device %d should serve node %d: %v", c.Processor, node.Number, serves)
			}
			for _, d := range members {
				if o.net.HasRoutes(d) && o.net.Believes(d, c.Processor, a) != serves {
					o.find("routes", "device %d is wrong about who serves node %d", d, node.Number)
				}
			}
		}
	}
	for _, from := range members {
		for _, port := range h.Ports(from) {
			for _, d := range members {
				if o.net.HasRoutes(d) && o.net.Uses(d, from, port.Link) != h.Carries(port.Link, o.net.Failed()) {
					o.find("routes", "device %d is wrong about link %d", d, port.Link)
				}
			}
		}
	}
}

func (o *recoveryObserver) End(r *faults.Result) {
	if r.RanTwice {
		o.find("ran twice", "%s", r.Shortfall)
	}
	if r.Violations() > 0 {
		o.find("violation", "%+v", r.Protocols)
	}
	o.net.Drain(200_000)
	traffic, messages := o.net.Census()
	switch {
	case r.Deadlock != nil || o.net.Moving():
		o.find("deadlock", "%s", r.Shortfall)
		return
	case traffic != o.net.Backlog() || messages > 0 || r.Total.Traffic.Pending() != traffic || traffic > 0 && !r.Saturated():
		o.find("pending", "%d packets and %d messages, of %+v: %s", traffic, messages, r.Total.Traffic, r.Shortfall)
	}
	var delivered int64
	for _, isTraffic := range o.arriving {
		if isTraffic {
			delivered++
		}
	}
	if delivered != r.Total.Traffic.Delivered {
		o.find("miscounted", "%d packets arrived, and %d are counted", delivered, r.Total.Traffic.Delivered)
	}
	want := o.plan.Serve(o.plan.ScriptedFailures())
	quorate := want.Island != switchnet.NoDevice && o.net.HasRoutes(want.Island)
	if r.NoQuorum != (want.Survives && !quorate) {
		o.find("quorum", "NoQuorum is %v: %s", r.NoQuorum, r.Shortfall)
	}
	if quorate && want.Survives && !r.Recovered() && !r.Excused {
		o.find("shortfall", "%s: %+v", r.Shortfall, r.Protocols)
	}
	if quorate {
		o.checkWays(want.View())
	}
	o.met["recovered"], o.met["no quorum"] = r.Recovered(), r.NoQuorum
	o.met["routes compared"] = quorate
}

// checkWays leads a packet between each pair of nodes, here and in a network that has known the faults from the start.
func (o *recoveryObserver) checkWays(v switchnet.View) {
	fresh, err := switchnet.New(o.plan.Machine.Hardware(), o.plan.Network)
	if err == nil {
		err = fresh.Start(switchnet.Run{View: v, Traffic: o.plan.Traffic})
	}
	if err != nil {
		panic(err)
	}
	salt := uint32(o.plan.Seed)
	for from, endpoints := range v.Endpoints {
		for _, e := range endpoints {
			for to := range switchnet.Address(len(v.Endpoints)) {
				salt += 0x9e3779b1
				got, want := o.net.Walk(switchnet.Address(from), to, e.Processor, salt, -1), fresh.Walk(switchnet.Address(from), to, e.Processor, salt, -1)
				if !reflect.DeepEqual(got, want) {
					o.find("routes", "from address %d to %d: %+v, want %+v", from, to, got, want)
				}
			}
		}
	}
}
