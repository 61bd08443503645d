package host_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/host"
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/ordering"
)

// The addresses of some nodes at rank 2.
const (
	nodeMinus1 = 2
	node0      = 3
	node1      = 4
	node2      = 5
	node3      = 6
)

// paperTrial has run the heartbeats on the paper's example for ten and a half beats.
func paperTrial(t *testing.T) (*trial, *heartbeats) {
	d := newHeartbeats()
	tr := newTrial(t, machine(2, virtualnode.Hybrid), d)
	tr.start(1, 0)
	tr.run(1050)
	return tr, d
}

func (d *heartbeats) wantBeats(t *testing.T, node int, want uint32) {
	t.Helper()
	if got := d.nodes[node].beats; got != want {
		t.Errorf("address %d has counted %d beats, want %d", node, got, want)
	}
}

func (d *heartbeats) wantPresence(t *testing.T, node protocol.Node, want protocol.Presence) {
	t.Helper()
	if got := d.world.Presence(node); got != want {
		t.Errorf("address %d has presence %d, want %d", node, got, want)
	}
}

func TestDeadHostIsReplacedEmptyAndDoesNotTakeItsRoleBack(t *testing.T) {
	tr, d := paperTrial(t)
	tr.fail("proc/-1(0)")
	tr.run(200)
	d.wantBeats(t, nodeMinus1, 10)
	d.wantPresence(t, nodeMinus1, protocol.Suspended)
	tr.notice()
	tr.wantStory("node -1 changes host from proc/-1(0) to proc/-1(1)", "node -1 starts empty on proc/-1(1)")
	tr.run(250)
	d.wantBeats(t, nodeMinus1, 2)

	tr.repair("proc/-1(0)")
	before := d.disturbances
	tr.notice()
	tr.wantStory()
	if name := tr.machine.Name(switchnet.Part(tr.Processor(nodeMinus1))); name != "proc/-1(1)" || d.disturbances != before {
		t.Errorf("the host is %s after %d more disturbances", name, d.disturbances-before)
	}
}

// giveAway makes proc/1(0) leave node 1 for node 3, so that node 1 moves while its host lives.
func giveAway(tr *trial) {
	tr.fail("proc/3")
	tr.notice()
	tr.wantStory(
		"node 1 changes host from proc/1(0) to proc/1(1)",
		"node 3 changes host from proc/3(0) to proc/1(0)",
		"node 3 starts empty on proc/1(0)")
}

func TestLiveHostHandsOverStateAndTimersInPackets(t *testing.T) {
	d := newHeartbeats()
	tr := newTrial(t, machine(2, virtualnode.Hybrid), d)
	var sizes []int32
	tr.trace = func(h switchnet.Hop) {
		if h.First && h.Source == node1 && h.Destination == node1 {
			sizes = append(sizes, h.Flits)
		}
	}
	tr.start(1, 0)
	tr.run(1050)
	d.ballast = 100*flitBytes - 8 // with the count and the timer, 100 flits
	giveAway(tr)
	tr.run(100)
	d.wantPresence(t, node1, protocol.Suspended)
	d.wantBeats(t, node1, 10)
	tr.run(80)
	tr.wantStory("node 1 resumes on proc/1(1) with its state from proc/1(0)")
	d.wantBeats(t, node1, 11) // the beat that fell due on the way
	if want := []int32{16, 16, 16, 16, 16, 16, 4}; !slices.Equal(sizes, want) {
		t.Errorf("packets of %v flits, want %v", sizes, want)
	}
}

func TestBackupHandsBackToARepairedProcessor(t *testing.T) {
	d := newHeartbeats()
	tr := newTrial(t, machine(2, virtualnode.Hybrid), d)
	tr.start(1, 0, "proc/2")
	tr.run(1010)
	tr.repair("proc/2")
	tr.notice()
	tr.run(200)
	tr.wantStory("node 2 changes host from proc/-1(0) to proc/2(0)", "node 2 resumes on proc/2(0) with its state from proc/-1(0)")
	d.wantBeats(t, node2, 12)
}

func TestUnreachableHostKeepsItsState(t *testing.T) {
	tr, d := paperTrial(t)
	tr.fail("proc/-1(0)~vns/-1", "proc/-1(0)~switch/T1", "proc/-1(0)~vns/2")
	tr.notice()
	tr.wantStory("node -1 changes host from proc/-1(0) to proc/-1(1)", "node -1 starts empty on proc/-1(1)")
	d.wantBeats(t, nodeMinus1, 0)
}

func TestHostThatOnlyServesAnotherNodeStillHandsOver(t *testing.T) {
	tr, d := paperTrial(t)
	tr.fail("proc/-1(0)~vns/-1", "proc/-1(0)~switch/T1")
	tr.notice()
	tr.run(100)
	tr.wantStory("node -1 changes host from proc/-1(0) to proc/-1(1)",
		"node -1 resumes on proc/-1(1) with its state from proc/-1(0)")
	d.wantBeats(t, nodeMinus1, 11)
}

func TestStateDiesWithItsHolderDuringAHandover(t *testing.T) {
	tr, d := paperTrial(t)
	d.ballast = 2000
	giveAway(tr)
	tr.run(30)
	tr.fail("proc/1(0)")
	tr.run(50)
	tr.wantStory("node 1 starts empty on proc/1(1)")
	d.wantBeats(t, node1, 0)
}

func TestHandoverBeginsAgainIfItsTargetReboots(t *testing.T) {
	tr, d := paperTrial(t)
	d.ballast = 2000
	giveAway(tr)
	tr.run(30)
	tr.fail("proc/1(1)")
	tr.run(30)
	tr.repair("proc/1(1)")
	tr.run(1000)
	tr.wantStory("node 1 resumes on proc/1(1) with its state from proc/1(0)")
	if d.nodes[node1].beats <= 11 {
		t.Errorf("%d beats", d.nodes[node1].beats)
	}
}

func TestCorruptionReachesOnlyItsNodesEvenDuringAHandover(t *testing.T) {
	tr, d := paperTrial(t)
	giveAway(tr)
	tr.Corrupt([]switchnet.Address{node0, node1})
	tr.run(45)
	d.wantBeats(t, node0, scrambledBeats)
	d.wantBeats(t, node1, scrambledBeats)
	d.wantBeats(t, node2, 10)
}

func TestUnnoticedRebootEmptiesTheNodeAndVoidsItsMessages(t *testing.T) {
	tr, d := paperTrial(t)
	tr.run(54) // the messages of beat 11 are under way
	tr.change(tr.parts([]string{"proc/2"}), tr.parts([]string{"proc/2"}))
	if e := tr.events[0]; e.Incarnation != 1 || e.Cycle != 1104 {
		t.Errorf("%+v", e)
	}
	tr.wantStory("node 2 starts empty on proc/2(0)")
	tr.run(80)
	d.wantBeats(t, node2, 0)
	for _, n := range d.nodes[node2].neighbours {
		if heard := d.nodes[node2].heard[n]; slices.Contains(heard, 11) {
			t.Errorf("the new incarnation got mail for the old one from %d", n)
		}
		if heard := d.nodes[n].heard[node2]; slices.Contains(heard, 11) {
			t.Errorf("address %d got mail from the old incarnation", n)
		}
	}
	if heard := d.nodes[node1].heard[node3]; !slices.Contains(heard, 11) {
		t.Errorf("other mail was lost too: %v", heard)
	}
}

func TestNodeIsLostBridgedAndBack(t *testing.T) {
	d := newHeartbeats()
	tr := newTrial(t, machine(2, virtualnode.Direct), d)
	tr.start(1, 0)
	tr.run(1050)
	healthy := slices.Clone(d.nodes[node3].neighbours)
	var hosts []string
	for _, n := range healthy {
		for _, p := range tr.machine.Nodes()[n].Processors {
			hosts = append(hosts, tr.machine.Name(switchnet.Part(p)))
		}
	}
	tr.fail(hosts...)
	tr.notice()
	tr.run(200)
	d.wantPresence(t, healthy[0], protocol.Lost)
	bridged := d.nodes[node3].neighbours
	if len(bridged) == 0 || slices.Contains(healthy, bridged[0]) || len(d.nodes[node3].heard[bridged[0]]) != 2 {
		t.Errorf("node 3 has neighbours %v and heard %v", bridged, d.nodes[node3].heard)
	}
	tr.repair(hosts...)
	tr.notice()
	d.wantBeats(t, int(healthy[0]), 0)
	if got := d.nodes[node3].neighbours; !slices.Equal(got, healthy) {
		t.Errorf("neighbours %v, want %v", got, healthy)
	}
}

func TestWindowBoundsAFlood(t *testing.T) {
	d := newHeartbeats()
	d.beat = 1
	m := machine(2, virtualnode.Hybrid)
	tr := newTrial(t, m, d)
	tr.start(1, 1)
	bound, most := int64(0), int64(0)
	for _, neighbours := range m.Neighbours() {
		bound += diaryWindow * int64(len(neighbours))
	}
	for range 3000 {
		tr.run(1)
		most = max(most, tr.net.Tally().Messages.Pending())
	}
	if sent := tr.net.Tally().Messages.Generated; most != bound || sent != d.world.Sent() || sent < 3*bound {
		t.Errorf("at most %d in flight, want %d; %d sent and %d counted", most, bound, sent, d.world.Sent())
	}
}

func TestProtocolsRunSideBySide(t *testing.T) {
	d := newHeartbeats()
	tr := newTrial(t, machine(2, virtualnode.Hybrid), ordering.NewPhaseSync(), d)
	tr.start(1, 0.1)
	tr.run(1050)
	giveAway(tr)
	tr.wantStable("beside the heartbeats", 2)
	results := tr.Results()
	if len(results) != 2 || results[1].Kind != "heartbeats" || d.nodes[node1].beats < 30 {
		t.Errorf("%+v, %d beats", results, d.nodes[node1].beats)
	}
}

func TestNoProtocolsSendNothing(t *testing.T) {
	tr := newTrial(t, machine(2, virtualnode.Hybrid))
	tr.start(1, 0)
	tr.fail("proc/3")
	tr.notice()
	tr.CorruptAll()
	tr.run(1000)
	tr.wantStory()
	if !tr.Settled() || len(tr.Results()) != 0 || tr.net.Tally().Messages.Generated != 0 {
		t.Errorf("settled: %v, %+v", tr.Settled(), tr.net.Tally().Messages)
	}
}

type guest []string

func (g *guest) note(what string, tag uint32) { *g = append(*g, fmt.Sprint(what, tag-host.GuestTag)) }

func (g *guest) Deliver(tag uint32, _ switchnet.Device) { g.note("deliver ", tag) }
func (g *guest) Lose(tag uint32, _ switchnet.Cause)     { g.note("lose ", tag) }
func (g *guest) Timer(tag uint32)                       { g.note("timer ", tag) }

func TestGuestGetsItsOwnTags(t *testing.T) {
	var g guest
	tr := newTrial(t, machine(2, virtualnode.Direct), ordering.NewPhaseSync())
	tr.guest = &g
	tr.start(1, 0, "proc/3")
	for i, to := range []switchnet.Address{node3, node2} {
		tr.net.Send(switchnet.Message{
			From: node0, To: to, Sender: switchnet.NoDevice, Receiver: switchnet.NoDevice, Flits: 1, Tag: host.GuestTag + uint32(i),
		})
	}
	tr.net.After(500, host.GuestTag+2)
	tr.run(1000)
	if want := (guest{"lose 0", "deliver 1", "timer 2"}); !slices.Equal(g, want) {
		t.Errorf("%q, want %q", g, want)
	}
}

func TestCheckNamesTheKey(t *testing.T) {
	with := func(change func(*ordering.PhaseSync)) []protocol.Spec {
		s := ordering.NewPhaseSync()
		change(s)
		return []protocol.Spec{s}
	}
	for key, specs := range map[string][]protocol.Spec{
		"protocols":                          {ordering.NewPhaseSync(), newHeartbeats(), ordering.NewPhaseSync()},
		"protocols.phase-sync.root":          with(func(s *ordering.PhaseSync) { s.Root = new(4) }),
		"protocols.phase-sync.message_flits": with(func(s *ordering.PhaseSync) { s.MessageFlits = 17 }),
	} {
		err := host.Check(machine(2, virtualnode.Hybrid), switchnet.DefaultConfig(), specs)
		if bad, ok := errors.AsType[*setting.Error](err); !ok || bad.Key != key {
			t.Errorf("%v, want an error at %s", err, key)
		}
	}
}
