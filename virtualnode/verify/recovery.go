package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/internal/recovery"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// MaxRecoveryParts bounds the devices and links of a machine whose recovery is explored.
const MaxRecoveryParts = 64

// The spans of the recovery, in ticks. Computing routes takes any time, and so do the packets other than Invites.
const (
	inviteTicks = 1 // at most, over a link
	noticeTicks = 1 // at most, from a change of a link until its ends know
	leaseTicks  = 1 // exactly
)

// CheckRecovery explores how the devices of a machine recover from faults, with the code that runs on the hardware.
// Tunnels is as for Machine.Serve, and progress as for CheckWithProgress.
// Its errors are those of Options.Check and Options.CheckMachine, or the context's.
func CheckRecovery(ctx context.Context, m *virtualnode.Machine, tunnels bool, o Options, progress func(states int64)) (*Report, error) {
	if err := cmp.Or(o.Check(), o.CheckMachine(m)); err != nil {
		return nil, err
	}
	s := newSearch(ctx, o, progress)
	s.model = newRecovering(m, tunnels, o, s.report)
	return s.run()
}

// CheckMachine returns a *setting.Error if the recovery of a machine cannot be explored with these options.
func (o Options) CheckMachine(m *virtualnode.Machine) error {
	if parts := m.Hardware().Parts(); parts > MaxRecoveryParts {
		return &setting.Error{Key: "verify.subject", Problem: fmt.Sprintf("the recovery is explored on up to %d devices and links, and this machine has %d; "+
			"start with two switches, as in `tritnet verify verify-recovery`", MaxRecoveryParts, parts)}
	}
	if o.Scheduler != Central {
		return &setting.Error{Key: "verify.scheduler", Problem: "the recovery is explored only under `central`, where a tick holds any steps in any order"}
	}
	return nil
}

// recovering is the recovery's state machine on a machine's devices, composed with links, clocks and faults.
type recovering struct {
	store
	roles
	hardware *switchnet.Hardware
	devices  recovery.Machine // holds only the devices that were last woken
	linksAt  []mask           // by device

	stations catalogue[station]
	packets  catalogue[recovery.Packet]

	present, next moment
	acting        station // in the step under way
	encoded       []byte
}

func newRecovering(m *virtualnode.Machine, tunnels bool, o Options, r *Report) *recovering {
	h := m.Hardware()
	w := &recovering{store: newStore(o, r), roles: newRoles(m, tunnels), hardware: h, linksAt: make([]mask, len(h.Devices))}
	r.Form = Timed
	r.note(fmt.Sprintf("any of the %d devices and %d links fail at any moment, up to %d in an execution (verify.faults), and up to %d are repaired (verify.repairs)",
		len(h.Devices), len(h.Links), o.Faults, o.Repairs))
	serves, links := make([]bool, len(h.Devices)), make([][2]int32, len(h.Links))
	for d, spec := range h.Devices {
		serves[d] = spec.Kind == switchnet.Processor
	}
	for l, ends := range h.Links {
		links[l] = [2]int32{int32(ends.A), int32(ends.B)}
		w.linksAt[ends.A] |= 1 << l
		w.linksAt[ends.B] |= 1 << l
	}
	w.devices = recovery.Machine{
		Wiring: recovery.NewWiring(serves, h.Switches, links),
		Timing: recovery.Timing{Lease: leaseTicks, Hop: inviteTicks + noticeTicks},
		Env:    w,
	}
	if !o.Lease {
		w.devices.Env = withoutWait{withoutExpiry{w}}
	}
	first := w.devices.Reset(nil, 0)
	w.next = moment{stations: make([]uint32, len(serves)), timers: make([]uint8, recovery.Timers*len(serves))}
	for d := range int32(len(serves)) {
		w.acting = station{}
		if first.Members.Has(d) {
			w.takeUp(d, first)
		}
		w.file(d)
	}
	w.number(w.next.encode(nil))
	return w
}

// withoutExpiry lets no lease run out.
type withoutExpiry struct{ recovery.Env }

func (e withoutExpiry) Set(d int32, t recovery.Timer, ticks int64) {
	if t != recovery.LeaseTimer {
		e.Env.Set(d, t, ticks)
	}
}

// withoutWait lets no device wait for the leases of others.
type withoutWait struct{ recovery.Env }

func (e withoutWait) Conclude(v *recovery.View) {
	v.Wait = 0
	e.Env.Conclude(v)
}

func (w *recovering) size() (state, int64, bool) {
	states, bytes, full := w.store.size()
	return states, bytes + w.stations.bytes + w.packets.bytes, full
}

func (w *recovering) load(s state) { w.present.decode(w.get(s), len(w.hardware.Devices)) }

func (w *recovering) moves(list []move) []move {
	now := &w.present
	if now.broken != 0 {
		return list // nothing that follows a violation is of interest
	}
	add := func(kind moveKind, index int) {
		list = append(list, move{node: nobody, kind: kind, task: taskOf(0, kind, index), detail: int32(index)})
	}
	var earlier mask
	for i, c := range now.changes {
		if c.links&earlier == 0 {
			add(notice, i)
		}
		earlier |= c.links
	}
	for i, f := range now.flights {
		if i == 0 || f.port != now.flights[i-1].port {
			add(receive, int(f.port))
		}
	}
	for i, left := range now.timers {
		if left == due {
			add(expire, i)
		}
	}
	if now.canTick() {
		add(tick, 0)
	}
	for part := range int32(w.hardware.Parts()) {
		switch failed := now.failed.has(part); {
		case !failed && now.faults < w.options.Faults:
			list = append(list, move{node: nobody, kind: crash, task: noTask, detail: part})
		case failed && now.repairs < w.options.Repairs:
			list = append(list, move{node: nobody, kind: heal, task: noTask, detail: part})
		}
	}
	return list
}

func (w *recovering) after(step []move) state {
	next, wiring := &w.next, w.devices.Wiring
	next.copy(&w.present)
	switch at := step[0].detail; step[0].kind {
	case tick:
		next.tick()
	case crash:
		w.fail(at)
	case heal:
		w.repair(at)
	case notice:
		w.notice(next.changes[at])
		next.changes = slices.Delete(next.changes, int(at), int(at)+1)
	case receive:
		to := wiring.Ports[at]
		w.wake(to.Peer)
		w.devices.Receive(to.Peer, to.Far, &w.packets.list[next.flights.take(at).packet])
		w.file(to.Peer)
	default:
		d := at / recovery.Timers
		next.timers[at] = stopped
		w.wake(d)
		w.devices.Expire(d, recovery.Timer(at%recovery.Timers))
		w.file(d)
	}
	// A packet that can have no effect would only multiply the states.
	next.flights = slices.DeleteFunc(next.flights, func(f flight) bool {
		return w.stationAt(next, wiring.Ports[f.port].Peer).Outdates(&w.packets.list[f.packet])
	})
	w.encoded = next.encode(w.encoded[:0])
	return w.number(w.encoded)
}

// fail stops a part. Each link that dies with it is noticed in its own time.
func (w *recovering) fail(part int32) {
	next := &w.next
	next.faults++
	next.failed |= 1 << part
	lost := w.working(&w.present) &^ w.working(next)
	for l := range lost.all {
		next.addChange(change{links: 1 << l, left: due + noticeTicks})
	}
	next.flights = slices.DeleteFunc(next.flights, func(f flight) bool { return lost.has(w.devices.Wiring.Ports[f.port].Link) })
	if int(part) < len(next.stations) {
		w.wake(part)
		w.devices.Fail(part)
		w.Suspend(part)
		w.file(part)
	}
}

// repair lets a part work again. The links that return with it are noticed together.
func (w *recovering) repair(part int32) {
	next := &w.next
	next.repairs++
	next.failed &^= 1 << part
	if gained := w.working(next) &^ w.working(&w.present); gained != 0 {
		next.addChange(change{links: gained, works: true, left: due + noticeTicks})
	}
}

// notice tells the live devices at both ends.
func (w *recovering) notice(c change) {
	wiring := w.devices.Wiring
	for d := range int32(wiring.Devices()) {
		if w.next.failed.has(d) || w.linksAt[d]&c.links == 0 {
			continue
		}
		w.wake(d)
		for port := wiring.First[d]; port < wiring.First[d+1]; port++ {
			if c.links.has(wiring.Ports[port].Link) {
				w.devices.Notice(port, c.works)
			}
		}
		w.devices.Begin(d)
		w.file(d)
	}
}

func (w *recovering) working(at *moment) (links mask) {
	for l := range int32(len(w.hardware.Links)) {
		if w.carries(at, l) {
			links |= 1 << l
		}
	}
	return links
}

func (w *recovering) carries(at *moment, link int32) bool {
	return w.hardware.Carries(switchnet.Link(link), switchnet.PartSet{uint64(at.failed)})
}

// Send implements recovery.Env. Only an Invite has a deadline, since the recovery assumes no other.
func (w *recovering) Send(port int32, p recovery.Packet) {
	if !w.carries(&w.next, w.devices.Wiring.Ports[port].Link) {
		return
	}
	f := flight{port: port, packet: w.packets.number(appendPacket(w.packets.key[:0], &p), func() recovery.Packet { return p })}
	if p.Kind == recovery.Invite {
		f.left = due + inviteTicks
	}
	w.next.flights.add(f)
}

// Set implements recovery.Env. It leaves out the lease of a device that can have no roles to lose.
func (w *recovering) Set(d int32, t recovery.Timer, ticks int64) {
	if t != recovery.LeaseTimer || w.devices.Wiring.Serves[d] {
		w.next.timers[d*recovery.Timers+int32(t)] = due + uint8(ticks)
	}
}

// Cancel implements recovery.Env.
func (w *recovering) Cancel(d int32, t recovery.Timer) {
	w.next.timers[d*recovery.Timers+int32(t)] = stopped
}

// Conclude implements recovery.Env.
func (*recovering) Conclude(*recovery.View) {}
