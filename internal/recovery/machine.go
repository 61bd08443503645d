package recovery

import (
	"cmp"
	"slices"
)

// Epoch names one attempt to agree.
type Epoch struct {
	Number uint32
	Root   int32 // the device that began it
}

// Compare orders epochs by which overtakes which.
func (e Epoch) Compare(other Epoch) int { return cmp.Compare(e.rank(), other.rank()) }

// rank joins the number and the root, which is never negative, so that one comparison orders both.
func (e Epoch) rank() uint64 { return uint64(e.Number)<<32 | uint64(e.Root) }

// Kind says what a packet is.
type Kind uint8

// The kinds, in the order in which an epoch sends them.
const (
	Invite Kind = iota
	Report
	Announce
	Ack
	Commit
)

func (k Kind) String() string { return [...]string{"invite", "report", "view", "ack", "commit"}[k] }

// Packet is a control packet. Nobody may change what it points to.
type Packet struct {
	Kind   Kind
	Epoch  Epoch
	Dead   []int32 // of a Report: links, perhaps with repeats
	Record *Record // of a Report
	View   *View   // of an Announce
}

// Timer is one of a device's two timers.
type Timer uint8

// The timers.
const (
	RoutesTimer Timer = iota // runs while it computes routes, and waits for the leases of others
	LeaseTimer

	// Timers counts them.
	Timers = 2
)

// Env is all that devices do to the outside. It must not call the Machine back.
type Env interface {
	// Send puts a packet on one of the Wiring's ports.
	Send(port int32, p Packet)
	// Set makes a timer expire after some cycles, in place of any earlier setting. Cancel stops it.
	Set(device int32, t Timer, cycles int64)
	Cancel(device int32, t Timer)
	// Conclude tells of a view when its root has made it.
	Conclude(v *View)
	// Install gives a device the routes of a view, and takes away the roles that it lacks there.
	// A view without a quorum has no routes and no roles.
	Install(device int32, v *View)
	// Commit gives a device the roles of the view that it has installed.
	Commit(device int32, v *View)
	// Suspend takes all roles from a device whose lease has run out.
	Suspend(device int32)
}

// Phase is how far a device has come in its epoch.
type Phase uint8

// The phases.
const (
	Idle      Phase = iota // the epoch is over for it
	Gathering              // it awaits an answer at each working port
	Reported               // it awaits the view
	Computing              // it has the view
	Installed              // it awaits the acknowledgements of its children, or else the commit
)

// Lease is a device's right to its roles.
type Lease uint8

// The states of a lease.
const (
	Valid   Lease = iota // with no end, since the device would hear of any change
	Running              // until LeaseTimer expires
	Expired              // until the next commit
)

// NoPort is the parent of a root.
const NoPort int32 = -1

// Device is the state of one device, beside that of its ports.
type Device struct {
	Epoch   Epoch
	Record  *Record
	Phase   Phase
	Lease   Lease
	Parent  int32 // a port
	Awaited int32 // ports that have yet to answer, or children that have yet to acknowledge

	Dead     []int32 // while Gathering: the links that its subtree knows to be dead
	Gathered *Record // while Gathering: the records of its subtree, merged
	View     *View   // from Computing on
}

// Outdates reports whether the device ignores a packet, now and at any later time.
func (s *Device) Outdates(p *Packet) bool { return p.Epoch.Compare(s.Epoch) < 0 }

// PortState is what a device knows of one of its ports.
type PortState uint8

// The states of a port.
const (
	Down    PortState = iota
	Up                // and none of the others
	Invited           // it has yet to answer
	Child
)

// Machine holds the states of all devices. Each step is that of one device, which reads no other's state.
type Machine struct {
	Wiring  *Wiring
	Timing  Timing
	Env     Env
	Devices []Device
	Ports   []PortState // as Wiring.Ports

	survey survey
}

// Reset begins with some links dead, and returns the first view: that of the devices which a founder then reaches.
// They all have it, with a valid lease.
func (m *Machine) Reset(dead []int32, founder int32) *View {
	w := m.Wiring
	m.Devices, m.Ports = slices.Grow(m.Devices[:0], w.Devices())[:w.Devices()], slices.Grow(m.Ports[:0], len(w.Ports))[:len(w.Ports)]
	v := m.survey.view(w, Epoch{Root: founder}, dead)
	v.Quorate, v.Committed = true, &Record{Formed: &Session{v.Epoch, v.Members}}
	for d := range m.Devices {
		m.Devices[d] = Device{Epoch: v.Epoch, Record: v.Committed, Lease: Expired, Parent: NoPort}
		if v.Members.Has(int32(d)) {
			m.Devices[d].Lease = Valid
		}
	}
	for i, port := range w.Ports {
		m.Ports[i] = Up
		if _, isDead := slices.BinarySearch(v.Dead, port.Link); isDead {
			m.Ports[i] = Down
		}
	}
	return v
}

// Fail stops a device. When it is repaired, it has no roles and learns of its links anew.
func (m *Machine) Fail(d int32) {
	s := &m.Devices[d]
	*s = Device{Epoch: s.Epoch, Record: s.Record, Lease: Expired, Parent: NoPort}
	clear(m.Ports[m.Wiring.First[d]:m.Wiring.First[d+1]])
	m.Env.Cancel(d, RoutesTimer)
	m.Env.Cancel(d, LeaseTimer)
}

// Notice tells a device that the link at a port has died or works again. Begin must follow before any other step of it.
func (m *Machine) Notice(port int32, works bool) {
	m.Ports[port] = Down
	if works {
		m.Ports[port] = Up
	}
}

// Begin starts an epoch with a device as its root.
func (m *Machine) Begin(d int32) { m.join(d, Epoch{m.Devices[d].Epoch.Number + 1, d}, NoPort) }

// Receive takes a packet at one of a device's ports.
func (m *Machine) Receive(d, port int32, p *Packet) {
	s := &m.Devices[d]
	switch {
	case m.Ports[port] == Down || s.Outdates(p):
	case p.Epoch != s.Epoch:
		if p.Kind == Invite {
			m.join(d, p.Epoch, port)
		}
	case p.Kind <= Report && m.Ports[port] == Invited:
		// An Invite in the same epoch says that the neighbour has another parent.
		m.Ports[port] = Up
		if p.Kind == Report {
			m.Ports[port], s.Dead, s.Gathered = Child, append(s.Dead, p.Dead...), s.Gathered.merge(p.Record)
		}
		s.Awaited--
		m.report(d)
	case p.Kind == Announce && s.Phase == Reported:
		m.adopt(d, p.View)
	case p.Kind == Ack && m.Ports[port] == Child:
		s.Awaited--
		m.acknowledge(d)
	case p.Kind == Commit && s.Phase == Installed:
		m.commit(d)
	}
}

// Expire takes the end of a timer.
func (m *Machine) Expire(d int32, t Timer) {
	s := &m.Devices[d]
	if t == LeaseTimer {
		s.Lease = Expired
		m.Env.Suspend(d)
		return
	}
	m.Env.Install(d, s.View)
	if s.View.Quorate {
		s.Phase = Installed
		m.acknowledge(d)
		return
	}
	s.Phase, s.Lease, s.View = Idle, Expired, nil
	m.Env.Cancel(d, LeaseTimer)
}

func (m *Machine) join(d int32, e Epoch, parent int32) {
	s := &m.Devices[d]
	*s = Device{Epoch: e, Record: s.Record, Phase: Gathering, Lease: s.Lease, Parent: parent, Gathered: s.Record}
	m.Env.Cancel(d, RoutesTimer)
	if s.Lease == Valid {
		s.Lease = Running
		m.Env.Set(d, LeaseTimer, m.Timing.Lease)
	}
	for port := m.Wiring.First[d]; port < m.Wiring.First[d+1]; port++ {
		switch {
		case m.Ports[port] == Down:
			s.Dead = append(s.Dead, m.Wiring.Ports[port].Link)
		case port == parent:
			m.Ports[port] = Up
		default:
			m.Ports[port] = Invited
			s.Awaited++
			m.Env.Send(port, Packet{Kind: Invite, Epoch: e})
		}
	}
	m.report(d)
}

// report passes on what a subtree knows, once every port has answered.
func (m *Machine) report(d int32) {
	s := &m.Devices[d]
	if s.Awaited > 0 {
		return
	}
	dead, record := s.Dead, s.Gathered
	s.Phase, s.Dead, s.Gathered = Reported, nil, nil
	if s.Parent != NoPort {
		m.Env.Send(s.Parent, Packet{Kind: Report, Epoch: s.Epoch, Dead: dead, Record: record})
		return
	}
	v := m.conclude(s.Epoch, dead, record)
	m.Env.Conclude(v)
	m.adopt(d, v)
}

func (m *Machine) adopt(d int32, v *View) {
	s := &m.Devices[d]
	s.Phase, s.View = Computing, v
	if v.Quorate {
		s.Record = v.Adopted
		if s.Lease == Running {
			s.Lease = Valid
			m.Env.Cancel(d, LeaseTimer)
		}
	}
	s.Awaited = m.tellChildren(d, Packet{Kind: Announce, Epoch: s.Epoch, View: v})
	m.Env.Set(d, RoutesTimer, max(m.Timing.Routes, v.Wait))
}

// acknowledge tells the parent once a whole subtree has installed the view.
func (m *Machine) acknowledge(d int32) {
	switch s := &m.Devices[d]; {
	case s.Phase != Installed || s.Awaited > 0:
	case s.Parent == NoPort:
		m.commit(d)
	default:
		m.Env.Send(s.Parent, Packet{Kind: Ack, Epoch: s.Epoch})
	}
}

func (m *Machine) commit(d int32) {
	s := &m.Devices[d]
	v := s.View
	s.Phase, s.Lease, s.Record, s.View = Idle, Valid, v.Committed, nil
	m.tellChildren(d, Packet{Kind: Commit, Epoch: s.Epoch})
	m.Env.Commit(d, v)
}

func (m *Machine) tellChildren(d int32, p Packet) (children int32) {
	for port := m.Wiring.First[d]; port < m.Wiring.First[d+1]; port++ {
		if m.Ports[port] == Child {
			children++
			m.Env.Send(port, p)
		}
	}
	return children
}
