// Package packettrace writes the packets of a run in the Trace Event JSON format, which Perfetto opens.
//
// A node is a process, and each one-way channel that leaves one of its devices is a thread. A packet's passage
// over a channel is a slice, and flow arrows join the slices of one attempt to send it. One cycle is one microsecond.
package packettrace

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// Header is how every trace starts.
const Header = `{"otherData":{"writer":"tritnet","microsecond":"one cycle"},"traceEvents":[`

// MostBytes is the size at which a trace takes no more packets.
const MostBytes = 256 << 20

// eventTrack is the process and the thread of the run's events. Perfetto gives 0 a meaning of its own.
const eventTrack = 1

// Writer is a faults.Watcher that writes a trace as the run goes. It keeps a few bytes for each channel, and no packet.
type Writer struct {
	out   *bufio.Writer
	plan  *faults.Plan
	room  int64
	named []bool // by process, and then by thread
	first []int  // by link: its first thread
	cut   switchnet.Cycle
	err   error
}

// NewWriter starts the trace of a run, which takes no more packets once it has so many bytes.
func NewWriter(w io.Writer, p *faults.Plan, mostBytes int64) *Writer {
	h := p.Machine.Hardware()
	t := &Writer{
		out: bufio.NewWriterSize(w, 1<<16), plan: p, room: mostBytes, cut: faults.NotYet,
		named: make([]bool, firstNode+h.Addresses+len(h.Devices)+h.Channels()+1), first: []int{len(h.Devices)},
	}
	for i, l := range h.Links {
		t.first = append(t.first, t.first[i]+2*int(l.Channels()))
	}
	t.printf(Header+"\n"+`{"ph":"M","name":"process_name","pid":%d,"tid":%[1]d,"args":{"name":"events"}}`, eventTrack)
	t.name("thread_name", eventTrack, eventTrack, "faults and recovery")
	return t
}

// firstNode is the process of the first node. Threads follow the processes, since the two share their numbers.
const firstNode = eventTrack + 1

func (t *Writer) printf(format string, args ...any) {
	n, _ := fmt.Fprintf(t.out, format, args...) // Flush reports the error
	t.room -= int64(n)
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // any string can be written
	return quoted
}

func (t *Writer) name(what string, pid, tid int, name string) {
	t.printf(",\n"+`{"ph":"M","name":"%s","pid":%d,"tid":%d,"args":{"name":%s}}`, what, pid, tid, quote(name))
}

// track returns the process of a device's node and one of its threads, and names them when they are first used.
// The switches that are not one node's have a process of their own, after the threads.
func (t *Writer) track(d switchnet.Device, thread int, name func() string) (pid, tid int) {
	h := t.plan.Machine.Hardware()
	a := h.Devices[d].Address
	pid, tid = firstNode+int(a), firstNode+h.Addresses+thread
	switch {
	case !h.HasOneNode(d):
		pid = len(t.named) - 1
		if !t.named[pid] {
			t.name("process_name", pid, pid, "switches")
		}
	case !t.named[pid]:
		t.name("process_name", pid, pid, fmt.Sprint("node ", t.number(a)))
	}
	if !t.named[tid] {
		t.name("thread_name", pid, tid, name())
	}
	t.named[pid], t.named[tid] = true, true
	return pid, tid
}

func (t *Writer) number(a switchnet.Address) int { return int(t.plan.Machine.Nodes()[a].Number) }

// full notes the cycle of the first packet that finds no room.
func (t *Writer) full(now switchnet.Cycle) bool {
	if t.room <= 0 && (t.cut == faults.NotYet || now < t.cut) {
		t.cut = now
	}
	return t.room <= 0
}

// Look takes no snapshots of the machine.
func (*Writer) Look(faults.Moment) switchnet.Cycle { return math.MaxInt32 }

// Hop writes a slice. Under wormhole switching packets take turns on a channel, so it covers only the head.
func (t *Writer) Hop(h switchnet.Hop) {
	if t.full(h.Leaves) {
		return
	}
	m := t.plan.Machine
	channel := t.first[h.Link] + 2*int(h.Lane)
	if h.From > h.To {
		channel++
	}
	pid, tid := t.track(h.From, channel, func() string { return channelName(m, h) })
	category, cycles := "traffic", h.Flits
	if h.Message {
		category = "protocol"
	}
	if t.plan.Network.Switching == switchnet.Wormhole {
		cycles = 1
	}
	t.printf(",\n"+`{"ph":"X","name":"%d→%d","cat":"%s","pid":%d,"tid":%d,"ts":%d,"dur":%d,"bind_id":"0x%x","flow_in":%t,"flow_out":%t,`+
		`"args":{"packet":%d,"flits":%d,"created":%d,"tunnel":%t}}`,
		t.number(h.Source), t.number(h.Destination), category, pid, tid, h.Leaves, cycles, flowOf(h), !h.First, !h.Last,
		h.Packet, h.Flits, h.Created, h.Tunnel)
}

// flowOf sets the attempts of a resent packet apart, since Perfetto refuses a flow that begins twice. It is not 0.
func flowOf(h switchnet.Hop) uint64 { return uint64(h.Departed+1)<<32 | uint64(h.Packet) }

func channelName(m *virtualnode.Machine, h switchnet.Hop) string {
	name := m.Name(switchnet.Part(h.From)) + " → " + m.Name(switchnet.Part(h.To))
	if earlier := m.Parallel(h.Link); earlier > 0 {
		name += fmt.Sprint(" #", earlier+1)
	}
	if m.Hardware().Links[h.Link].Channels() > 1 {
		name += fmt.Sprint(", channel ", h.Lane+1)
	}
	return name
}

// Drop writes an instant on a thread of the device's own.
func (t *Writer) Drop(now switchnet.Cycle, packet uint32, at switchnet.Device) {
	if t.full(now) {
		return
	}
	pid, tid := t.track(at, int(at), func() string { return t.plan.Machine.Name(switchnet.Part(at)) + " drops" })
	t.printf(",\n"+`{"ph":"i","s":"t","name":"drop","cat":"drop","pid":%d,"tid":%d,"ts":%d,"args":{"packet":%d}}`, pid, tid, now, packet)
}

// mostEvents bounds the run's events, which are written even after the packets have filled the trace.
const mostEvents = 100_000

// End writes the run's events and ends the trace.
func (t *Writer) End(r *faults.Result) {
	for _, e := range r.Log[:min(len(r.Log), mostEvents)] {
		t.event(e)
	}
	if t.cut != faults.NotYet {
		t.event(faults.Entry{Cycle: t.cut, Kind: "limit", Text: "the trace is full: later packets are left out"})
	}
	t.printf("\n]}\n")
	t.err = t.out.Flush()
}

func (t *Writer) event(e faults.Entry) {
	t.printf(",\n"+`{"ph":"i","s":"t","name":%s,"cat":%s,"pid":%d,"tid":%[3]d,"ts":%d}`, quote(e.Text), quote(string(e.Kind)), eventTrack, e.Cycle)
}

// Outcome returns, after End, the first cycle whose packets did not all fit or else faults.NotYet, and any error in writing.
func (t *Writer) Outcome() (cut switchnet.Cycle, err error) { return t.cut, t.err }
