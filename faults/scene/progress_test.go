package scene_test

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/scene"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// eachFrame gives a frame with the states of all parts in it.
func eachFrame(s *scene.Scene, visit func(scene.Frame, []scene.State)) {
	states := make([]scene.State, len(s.Parts))
	for _, f := range s.Frames {
		for _, c := range f.Changes {
			states[c.Part] = c.State
		}
		visit(f, states)
	}
}

func TestAnEpochIsSeenToSpreadOnSmallAndLargeMachines(t *testing.T) {
	for _, rank := range []int{2, 3, 6} {
		e := paper(0)
		e.Topology.Rank, e.Run.Cycles, e.Traffic.Load = rank, 600, 0.001
		e.Script = []faults.Event{{At: 333, Fail: []string{"proc/1(0)"}}}
		s, _ := film(e)
		var reached []int // how many parts have joined, whenever that grows
		var steps [5]bool
		eachFrame(s, func(_ scene.Frame, states []scene.State) {
			joined := 0
			for _, state := range states {
				joined += min(state.Progress.Epoch, 1)
				for i, count := range state.Progress.Counts() {
					steps[i] = steps[i] || count > 0
				}
			}
			if joined > 0 && !slices.Contains(reached, joined) {
				reached = append(reached, joined)
			}
		})
		t.Logf("rank %d: %d frames of %d parts; the epoch reaches %v", rank, len(s.Frames), len(s.Parts), reached)
		if len(reached) < 4 || reached[0] > 3 || steps != [5]bool{true, true, true} || len(s.Frames) > 80 {
			t.Errorf("rank %d: in %d frames the epoch reaches %v parts, with the steps %v", rank, len(s.Frames), reached, steps)
		}
	}
}

// everyCycle notes the nodes that each processor serves, in all cycles.
type everyCycle struct {
	machine *virtualnode.Machine
	roles   []map[string][]string // by cycle and processor
}

func (w *everyCycle) Look(m faults.Moment) switchnet.Cycle {
	roles := map[string][]string{}
	for d, spec := range w.machine.Hardware().Devices {
		for a, node := range w.machine.Nodes() {
			if spec.Kind == switchnet.Processor && !m.Network.Failed().Has(switchnet.Part(d)) && m.Network.Serves(switchnet.Device(d), switchnet.Address(a)) {
				name := w.machine.Name(switchnet.Part(d))
				roles[name] = append(roles[name], strconv.Itoa(int(node.Number)))
			}
		}
	}
	w.roles = append(w.roles[:m.Network.Now()], roles)
	return m.Network.Now() + 1
}

func (*everyCycle) Hop(switchnet.Hop)                              {}
func (*everyCycle) Drop(switchnet.Cycle, uint32, switchnet.Device) {}
func (*everyCycle) End(*faults.Result)                             {}

func TestFramesShowTheRolesThatAreHeld(t *testing.T) {
	for _, recovery := range []switchnet.Recovery{switchnet.Distributed, switchnet.Instant} {
		e := paper(500)
		e.Network.Recovery = recovery
		e.Script = append(e.Script, faults.Event{At: 1500, Repair: []string{"proc/3"}}, faults.Event{At: 2200, Fail: []string{"vns/0"}})
		s, filmed := film(e)
		p := must(faults.NewPlan(e))
		truth := &everyCycle{machine: p.Machine}
		must(new(faults.Emulator).Run(context.Background(), p, faults.Record{Figures: true, Watchers: []faults.Watcher{truth}}))
		if plain := must(new(faults.Emulator).Run(context.Background(), p, faults.Record{Figures: true, Log: true})); !reflect.DeepEqual(plain, filmed) {
			t.Errorf("%s: recording changes the result", recovery)
		}
		var down, noRoutes, noLease int
		eachFrame(s, func(f scene.Frame, states []scene.State) {
			served := map[string]bool{}
			for i, part := range s.Parts {
				state, held := states[i], truth.roles[f.Start][part.Name]
				down, noRoutes, noLease = down+state.Down, noRoutes+state.Progress.NoRoutes, noLease+state.Progress.NoLease
				if part.Kind != scene.Processor || state.Failed > 0 {
					continue
				}
				for _, node := range held {
					served[node] = true
				}
				others := slices.DeleteFunc(slices.Clone(held), func(node string) bool { return node == s.Parts[part.Node].Label })
				if state.Serves != strings.Join(others, " ") || (state.Role == scene.Idle) != (held == nil) || state.Progress.NoLease > 0 && held != nil {
					t.Fatalf("%s, cycle %d: %s serves %v, and is shown as %+v", recovery, f.Start, part.Name, held, state)
				}
			}
			if f.NodesServed != len(served) {
				t.Fatalf("%s, cycle %d: %d nodes are served, not %d", recovery, f.Start, len(served), f.NodesServed)
			}
		})
		if distributed := recovery == switchnet.Distributed; down == 0 || (noRoutes > 0) != distributed || (noLease > 0) != distributed {
			t.Errorf("%s: over all frames, %d down, %d without routes and %d without a lease", recovery, down, noRoutes, noLease)
		}
	}
}

func TestTablesWithoutProgressAreReadWhole(t *testing.T) {
	s, _ := film(synchronized(2))
	tables := s.AddTo(nil)
	states := tables.Find("picture_states")
	first := states.Index("down")
	states.Columns = states.Columns[:first]
	for i, row := range states.Rows {
		states.Rows[i] = row[:first]
	}
	for _, f := range s.Frames {
		for i := range f.Changes {
			f.Changes[i].Down, f.Changes[i].Progress = 0, scene.Progress{}
		}
	}
	if read := must(scene.Read(tables)); !reflect.DeepEqual(read[0], s) {
		t.Error("the scene came back changed")
	}
}
