package host

import (
	"math/rand/v2"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// MoveCycles is the longest wait before an enabled action. The wait is random, from one cycle up,
// since a fixed order of moves can keep a self-stabilizing protocol from converging.
const MoveCycles = 8

// instance is one protocol at one node, and the protocol.Env of its automaton.
type instance struct {
	automaton protocol.Automaton
	host      *Host
	runner    *runner
	seat      *seat
	node      protocol.Node
	stepAlarm uint32 // times the next action; the automaton's timers follow it

	// A channel is an index into both: the nodes to which it has sent, and its messages in flight to each.
	addressees []protocol.Node
	inFlight   []int32

	saved []byte // the state that a handover carries
}

func (in *instance) Send(to protocol.Node, payload []byte) {
	h := in.host
	target, channel := &h.seats[to], slices.Index(in.addressees, to)
	if channel < 0 {
		channel = len(in.addressees)
		in.addressees, in.inFlight = append(in.addressees, to), append(in.inFlight, 0)
	}
	if int(in.inFlight[channel]) >= in.runner.needs.Window || target.host == switchnet.NoDevice {
		return
	}
	in.inFlight[channel]++
	in.runner.sent++
	tag, p := h.newPacket()
	p.payload = append(p.payload[:0], payload...)
	p.owner, p.to, p.channel = in, switchnet.Address(to), int32(channel)
	p.fromIncarnation, p.toIncarnation = in.seat.incarnation, target.incarnation
	h.net.Send(switchnet.Message{
		From: switchnet.Address(in.node), To: p.to, Sender: in.seat.host, Receiver: target.host,
		Flits: in.runner.needs.MessageFlits, Tag: tag,
	})
}

func (in *instance) Set(t protocol.Timer, delay protocol.Cycle) {
	in.host.setAlarm(in.alarmOf(t), switchnet.Cycle(delay))
}

func (in *instance) Running(t protocol.Timer) bool { return in.host.alarms[in.alarmOf(t)].at != never }

func (in *instance) Rand() *rand.Rand { return in.runner.rand }

func (in *instance) alarmOf(t protocol.Timer) uint32 {
	if int(t) >= in.runner.needs.Timers {
		panic("host: a protocol uses more timers than its Needs declare")
	}
	return in.stepAlarm + 1 + uint32(t)
}

func (in *instance) alarms() []alarm {
	return in.host.alarms[in.stepAlarm:][:1+in.runner.needs.Timers]
}

// wipe empties the memory, timers included.
func (in *instance) wipe() {
	in.automaton.Reset()
	for i := range in.alarms() {
		in.alarms()[i].at = never
	}
}

// wake sets again the alarms that may have passed while the node was suspended.
func (in *instance) wake() {
	for i, al := range in.alarms() {
		if al.at != never && al.at <= in.host.net.Now() {
			in.host.setAlarm(in.stepAlarm+uint32(i), 1)
		}
	}
}

// expire acts on one of the instance's alarms.
func (in *instance) expire(tag uint32) {
	if tag != in.stepAlarm {
		in.automaton.Timeout(in, protocol.Timer(tag-in.stepAlarm-1))
		in.acted(protocol.TimedOut)
		return
	}
	enabled := in.enabled()
	if len(enabled) == 0 {
		return // an input has disabled it during the wait
	}
	a := enabled[0]
	if len(enabled) > 1 {
		a = enabled[in.runner.rand.IntN(len(enabled))]
	}
	in.automaton.Do(in, a)
	in.acted(a)
}

func (in *instance) acted(a protocol.Action) {
	in.runner.observer.Observe(in.runner, in.node, a)
	in.schedule()
}

// schedule starts the wait for an action, if one is enabled and no wait is under way.
func (in *instance) schedule() {
	if in.host.alarms[in.stepAlarm].at == never && len(in.enabled()) > 0 {
		in.host.setAlarm(in.stepAlarm, 1+switchnet.Cycle(in.runner.rand.IntN(MoveCycles)))
	}
}

func (in *instance) enabled() []protocol.Action {
	p := in.runner
	p.enabled = in.automaton.Enabled(in, p.enabled[:0])
	return p.enabled
}

func (in *instance) Broadcast(payload []byte) {
	for n, served := range in.host.served {
		if served && protocol.Node(n) != in.node {
			in.Send(protocol.Node(n), payload)
		}
	}
}
