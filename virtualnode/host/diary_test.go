package host_test

import (
	"encoding/binary"
	"math/rand/v2"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// diary is a protocol that lets tests see what the host does to it. Each node counts the beats of
// a timer, and at each beat sends its count to every neighbour.
type diary struct {
	kind    string
	beat    protocol.Cycle
	ballast int // bytes added to the state

	pages        []page
	world        protocol.World
	disturbances int
}

type page struct {
	*diary
	beats      uint32
	neighbours []protocol.Node
	heard      map[protocol.Node][]uint32 // not part of the state
}

const (
	diaryWindow    = 2
	scrambledBeats = 1 << 30
)

func newDiary() *diary { return &diary{kind: "diary", beat: 100} }

func (d *diary) Kind() string              { return d.kind }
func (*diary) Check(*protocol.Graph) error { return nil }
func (*diary) Needs() protocol.Needs {
	return protocol.Needs{Timers: 1, MessageFlits: 2, Window: diaryWindow}
}

func (d *diary) Build(g *protocol.Graph) protocol.System {
	d.pages = make([]page, len(g.Numbers))
	s := protocol.System{Observer: d}
	for i := range d.pages {
		d.pages[i] = page{diary: d, heard: map[protocol.Node][]uint32{}}
		s.Automata = append(s.Automata, &d.pages[i])
	}
	return s
}

func (d *diary) Reset()                                               { d.disturbances = 0 }
func (d *diary) Disturb(w protocol.World)                             { d.world, d.disturbances = w, d.disturbances+1 }
func (*diary) Observe(protocol.World, protocol.Node, protocol.Action) {}
func (*diary) Settled(protocol.World) bool                            { return true }
func (d *diary) Result(protocol.World) protocol.Result                { return protocol.Result{Kind: d.kind} }

func (p *page) Reset() { p.beats, p.neighbours = 0, nil }

func (p *page) Connect(env protocol.Env, neighbours []protocol.Node) {
	p.neighbours = append(p.neighbours[:0], neighbours...)
	if p.beats == 0 { // a node with a past relies on its timer having moved with it
		env.Set(0, p.beat)
	}
}

func (p *page) Receive(_ protocol.Env, from protocol.Node, payload []byte) {
	p.heard[from] = append(p.heard[from], binary.LittleEndian.Uint32(payload))
}

func (p *page) Timeout(env protocol.Env, _ protocol.Timer) {
	p.beats++
	env.Set(0, p.beat)
	for _, n := range p.neighbours {
		env.Send(n, binary.LittleEndian.AppendUint32(nil, p.beats))
	}
}

func (*page) Enabled(_ protocol.Env, actions []protocol.Action) []protocol.Action { return actions }
func (*page) Do(protocol.Env, protocol.Action)                                    {}
func (p *page) Decode(b []byte)                                                   { p.beats = binary.LittleEndian.Uint32(b) }
func (p *page) Corrupt(*rand.Rand)                                                { p.beats = scrambledBeats }

func (p *page) Encode(b []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(b, p.beats), make([]byte, p.ballast)...)
}
