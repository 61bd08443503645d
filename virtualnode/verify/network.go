package verify

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// network is the automata that run on the hardware, composed with their channels and monitors.
// Time is left out: any running timer may expire, and any message may arrive, at any moment.
type network struct {
	store
	system   protocol.System
	exchange *protocol.Exchange // or nil
	needs    protocol.Needs
	numbers  []int
	sides    []int
	monitors protocol.Monitors
	nodes    []node
	source   rand.PCG
	rand     *rand.Rand

	// The present state, which each step changes and restore brings back:
	present   []byte
	loaded    loaded
	faults    int // of the channels, so far
	partition partition
	messages  []message // by receiver, sender and age; then those of the step under way
	payloads  []byte    // of the latter

	encoded, scratch []byte
	actions          []protocol.Action
	sorted           []uint64 // a message's channel, then its index in the lower half
}

// loaded is what restore needs of the present state, besides the nodes'.
type loaded struct {
	both     uint64 // faults and partition
	vars     []int64
	messages int
}

type partition uint8

const (
	whole partition = iota
	apart
	healed
)

type message struct {
	protocol.Message
	gone   bool
	stored []byte // the payload in the present state
}

func newNetwork(spec protocol.Spec, g *protocol.Graph, o Options, r *Report) (*network, error) {
	w := &network{store: newStore(o, r), needs: spec.Needs(), numbers: g.Numbers}
	if e, ok := spec.(protocol.Exchanging); ok {
		w.exchange = new(e.Exchange(g))
		w.system = w.exchange.System
	} else {
		w.system = spec.Build(g)
	}
	w.sides, w.rand = w.needs.Channel.Sides(g), rand.New(&w.source)
	r.Form = Messages
	observer, ok := w.system.Observer.(protocol.Monitored)
	if !ok || len(observer.Properties()) == 0 {
		r.leaveOut("the protocol has no monitors, so there is nothing to check")
		return w, nil
	}
	w.monitors = protocol.NewMonitors(observer.Properties())
	if len(w.monitors.List) > MaxMonitors {
		return nil, fmt.Errorf("it has more than %d monitors", MaxMonitors)
	}
	w.loaded.vars = slices.Clone(w.monitors.Vars)
	r.note(channelNote(w.needs.Channel, o))
	if o.Crashes > 0 {
		r.note(fmt.Sprintf("any nodes restart empty at any moment, up to %d in an execution (verify.crashes)", o.Crashes))
	}
	served, survivors := slices.Repeat([]bool{true}, len(g.Numbers)), protocol.NewSurvivors(g)
	survivors.Update(served)
	for i, a := range w.system.Automata {
		n := protocol.Node(i)
		w.nodes = append(w.nodes, node{
			network: w, automaton: a, signature: protocol.SignatureOf(a), index: n,
			neighbours: survivors.Around(n, w.needs.Shape, nil),
		})
	}
	r.note(w.system.Note)
	w.source.Seed(o.Seed, 0)
	if w.system.Prepare != nil {
		w.system.Prepare(w.rand)
		r.note("what the protocol draws before it starts, such as identifiers, is fixed by the seed; sweep `seed` for other draws")
	}
	observer.Reset()
	if w.system.Begin != nil {
		w.system.Begin(served)
	}
	w.addStarts()
	if w.exchange != nil {
		w.noteExchange()
		w.addCorruptedStarts()
	}
	return w, nil
}

// addStarts numbers every combination of the nodes' start states.
func (w *network) addStarts() {
	choices, chosen := make([][][]byte, len(w.nodes)), make([]int, len(w.nodes))
	if w.system.Starts != nil {
		for i := range choices {
			choices[i] = w.system.Starts(protocol.Node(i))
		}
	}
	for more := true; more && !w.full; {
		w.addStart(choices, chosen, whole)
		if w.needs.Channel.Is(protocol.Partitioned) { // it may strike before the first message
			w.addStart(choices, chosen, apart)
		}
		more = false
		for i := 0; i < len(chosen) && !more; i++ {
			chosen[i]++
			if chosen[i] >= len(choices[i]) {
				chosen[i] = 0
			}
			more = chosen[i] > 0
		}
	}
}

func (w *network) addStart(choices [][][]byte, chosen []int, p partition) {
	w.connect(choices, chosen, p)
	w.reduce()
	w.number(w.encode(0))
}

// connect starts each node from its chosen state, or from empty memory if it has no choices.
func (w *network) connect(choices [][][]byte, chosen []int, p partition) {
	w.partition, w.messages, w.payloads = p, w.messages[:0], w.payloads[:0]
	for i := range w.nodes {
		n := &w.nodes[i]
		n.timers, n.stale = 0, true
		n.automaton.Reset()
		if len(choices[i]) > 0 {
			n.automaton.Decode(choices[i][chosen[i]])
		}
		n.automaton.Connect(n.acting(), n.neighbours)
	}
}

func (w *network) properties() (names []string) {
	for _, m := range w.monitors.List {
		names = append(names, m.Name)
	}
	return names
}

// encode returns the state as it is now.
func (w *network) encode(mark byte) []byte {
	w.encoded = append(w.encoded[:0], mark)
	b := w.encoded
	for i := range w.nodes {
		n := &w.nodes[i]
		state := n.state
		if n.stale {
			w.scratch = w.scratch[:0]
			if w.needs.Timers > 0 {
				w.scratch = binary.AppendUvarint(w.scratch, n.timers)
			}
			if w.options.Crashes > 0 {
				w.scratch = binary.AppendUvarint(w.scratch, uint64(n.life))
			}
			w.scratch = n.automaton.Encode(w.scratch)
			state = w.scratch
		}
		b = appendSized(b, state)
	}
	w.sort()
	b = binary.AppendUvarint(b, uint64(w.faults)<<2|uint64(w.partition))
	c := protocol.Writer(b)
	for i := range w.monitors.Vars {
		protocol.Int(c, &w.monitors.Vars[i])
	}
	b = c.Bytes()
	for _, key := range w.sorted {
		b = appendSized(binary.AppendUvarint(b, key>>32), w.messages[uint32(key)].Payload)
	}
	w.encoded = b
	return b
}

// sort lists the messages that are left by channel and age. Only the few of the last step are out of place.
func (w *network) sort() {
	w.sorted = w.sorted[:0]
	for i := range w.messages {
		m := &w.messages[i]
		if m.gone {
			continue
		}
		key, at := (uint64(m.To)*uint64(len(w.nodes))+uint64(m.From))<<32|uint64(i), len(w.sorted)
		for w.sorted = append(w.sorted, key); at > 0 && w.sorted[at-1] > key; at-- {
			w.sorted[at] = w.sorted[at-1]
		}
		w.sorted[at] = key
	}
}

func (w *network) load(s state) {
	w.present = w.get(s)
	b := w.present[1:]
	for i := range w.nodes {
		n := &w.nodes[i]
		var state []byte
		state, b = cut(b)
		n.state, n.stale = state, n.stale || !bytes.Equal(state, n.state)
	}
	w.loaded.both, b = uvarint(b)
	c := protocol.Reader(b)
	for i := range w.loaded.vars {
		protocol.Int(c, &w.loaded.vars[i])
	}
	w.messages = w.messages[:0]
	for b = c.Bytes(); len(b) > 0; {
		var m message
		var channel uint64
		channel, b = uvarint(b)
		m.To, m.From = protocol.Node(channel/uint64(len(w.nodes))), protocol.Node(channel%uint64(len(w.nodes)))
		m.stored, b = cut(b)
		w.messages = append(w.messages, m)
	}
	w.loaded.messages = len(w.messages)
	w.restore()
}

// restore undoes a step. It decodes only the nodes that differ.
func (w *network) restore() {
	for i := range w.nodes {
		if n := &w.nodes[i]; n.stale {
			state := n.state
			if w.needs.Timers > 0 {
				n.timers, state = uvarint(state)
			}
			if w.options.Crashes > 0 {
				var life uint64
				life, state = uvarint(state)
				n.life = int(life)
			}
			n.automaton.Decode(state)
			n.stale = false
		}
	}
	w.faults, w.partition = int(w.loaded.both>>2), partition(w.loaded.both&3)
	copy(w.monitors.Vars, w.loaded.vars)
	w.messages, w.payloads = w.messages[:w.loaded.messages], w.payloads[:0]
	for i := range w.messages {
		m := &w.messages[i]
		m.Payload, m.gone = m.stored, false
	}
}

func uvarint(b []byte) (uint64, []byte) {
	x, size := binary.Uvarint(b)
	return x, b[size:]
}

func (w *network) verdict() (broken string, unmet uint32, done bool) {
	broken = w.broken[w.present[0]]
	if broken != "" {
		return broken, 0, false
	}
	for i := w.monitors.Unmet(w, 0); i >= 0; i = w.monitors.Unmet(w, i+1) {
		unmet |= 1 << i
	}
	return "", unmet, unmet == 0
}
