package scene_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/scene"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/topologytest"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/ordering"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// paper is the machine of Fig. 15, in which the faults of Fig. 16 strike.
func paper(at switchnet.Cycle) faults.Experiment {
	e := faults.DefaultExperiment()
	e.Nodes.Backups.Auto, e.Nodes.ArtificialTunnels = true, virtualnode.NodeTunnels
	e.Run.Warmup, e.Run.Cycles = 0, 3000
	e.Script = []faults.Event{{At: at, Fail: strings.Fields("proc/3 proc/2 proc/-1(1) proc/-2 switch/10 switch/00 switch/TT switch/T1 vns/1")}}
	return e
}

func Example() {
	p := must(faults.NewPlan(paper(0)))
	stage, failed := scene.New(p.Machine, virtualnode.WholeHardware), p.ScriptedFailures()
	stage.Show(0, failed, p.Serve(failed))

	s := must(scene.Read(stage.AddTo(nil)))[0]
	for part, state := range s.States() {
		if state.Speed+state.Serves != "" {
			fmt.Printf("%s: %s\n", s.Parts[part].Name, state.Speed+state.Serves)
		}
	}
	// Output:
	// node -2: P/2
	// node -1: P/2
	// node 1: P
	// node 2: P/2
	// node 3: P/2
	// proc/-1(0): 2
	// proc/1(0): 3
	// proc/1(1): -2
}

func film(e faults.Experiment) (*scene.Scene, *faults.Result) {
	p := must(faults.NewPlan(e))
	stage := scene.New(p.Machine, virtualnode.WholeHardware)
	record := faults.Record{Figures: true, Log: true, Watchers: []faults.Watcher{stage.Record()}}
	return stage.Scene, must(new(faults.Emulator).Run(context.Background(), p, record))
}

func TestLinksAreToldApartByUse(t *testing.T) {
	for _, c := range []struct {
		layout           virtualnode.Layout
		kind             virtualnode.TunnelKind
		tunnels, backups int
	}{
		{virtualnode.Hybrid, virtualnode.NodeTunnels, 4, 6},
		{virtualnode.SwitchedAdvanced, virtualnode.SwitchTunnels, 16, 12},
		{virtualnode.Simple, virtualnode.NodeTunnels, 4, 6},
		// The backups of nodes ±2 have two switches each, and those of ±3 have three.
		// Those of node 0 have its switch, which is also a tunnel of theirs, and need no other link.
		{virtualnode.Simple, virtualnode.SwitchTunnels, 6, 12},
	} {
		e := paper(0)
		e.Nodes.Layout, e.Nodes.ArtificialTunnels, e.Script = c.layout, c.kind, nil
		uses := map[scene.Use]int{}
		for _, p := range scene.New(must(faults.NewPlan(e)).Machine, virtualnode.WholeHardware).Parts {
			uses[p.Use]++
		}
		if uses[scene.Network] != 21 || uses[scene.Tunnel] != c.tunnels || uses[scene.Backup] != c.backups {
			t.Errorf("%s with %s tunnels: %v", c.layout, c.kind, uses)
		}
	}
}

func TestFramesAddUpToTheRun(t *testing.T) {
	e := paper(1234)
	e.Traffic.Load = 0.2
	s, r := film(e)
	var delivered, dropped, tunnelled int64
	var now switchnet.Cycle
	for _, f := range s.Frames {
		if f.Start != now {
			t.Fatalf("a frame starts at %d, not %d", f.Start, now)
		}
		now, delivered = now+f.Cycles, delivered+f.Delivered
		for part := range f.Flits {
			dropped += f.Dropped[part]
			if f.Start < 1234 && f.Dropped[part]+f.Tunnelled[part] > 0 {
				t.Errorf("cycle %d, before the fault: %s drops or tunnels", f.Start, s.Parts[part].Name)
			}
			tunnelled += f.Tunnelled[part]
		}
	}
	if all := r.Total.Traffic; now != r.End || delivered != all.Delivered || dropped != all.Dropped || dropped == 0 || tunnelled == 0 {
		t.Errorf("%d cycles, %d delivered, %d dropped and %d tunnelled, in a run of %d cycles with %+v", now, delivered, dropped, tunnelled, r.End, all)
	}
	// The last device installs its routes within a cycle, so the next one shows them.
	for _, at := range []switchnet.Cycle{1234, 1234 + r.Recoveries[0].Rerouted + 1} {
		if !slices.ContainsFunc(s.Frames, func(f scene.Frame) bool { return f.Start == at && len(f.Changes) > 0 }) {
			t.Errorf("no frame shows the change of cycle %d", at)
		}
	}
}

func TestFramesCountTheFlitsThatTheEngineCounts(t *testing.T) {
	for _, switching := range []switchnet.Switching{switchnet.CutThrough, switchnet.Wormhole} {
		e := paper(0)
		e.Network.Switching, e.Nodes.Layout, e.Script = switching, virtualnode.Simple, []faults.Event{{Fail: []string{"switch/00"}}}
		e.Traffic.Pattern = switchnet.Traced // so that all of it arrives within the measured cycles
		for i := range 300 {
			e.Traffic.Trace = append(e.Traffic.Trace, switchnet.TracePacket{Cycle: switchnet.Cycle(i * 5), From: topology.Node(i%7 - 3), To: topology.Node((i%7+1+i%5)%7 - 3)})
		}
		s, r := film(e)
		links := len(s.Parts) - len(r.Usage.Links)
		var relayed int64
		for part, p := range s.Parts {
			var flits int64
			for _, f := range s.Frames[:len(s.Frames)-1] {
				flits += f.Flits[part]
				if p.Kind == scene.Processor {
					relayed += f.Tunnelled[part]
				}
			}
			if p.Kind != scene.Link {
				continue
			}
			if both := r.Usage.Links[part-links]; flits != both[0]+both[1] || p.Utilization != float64(max(both[0], both[1]))/3000 {
				t.Errorf("%s: %s has %d flits and utilization %v, not %v", switching, p.Name, flits, p.Utilization, both)
			}
		}
		if want := r.Total.Tunnels * int64(e.Traffic.PacketFlits); relayed != want || want == 0 {
			t.Errorf("%s: %d flits were tunnelled, not %d", switching, relayed, want)
		}
	}
}

func TestAFilmIsBoundedAndEndsInTheTrueState(t *testing.T) {
	e := paper(0)
	e.Topology.Rank, e.Run.Cycles, e.Traffic.Load, e.Script = 3, 200_000, 0.002, nil
	for at := range switchnet.Cycle(400) {
		e.Script = append(e.Script, faults.Event{At: 1 + 499*at, Fail: []string{"proc/7"}}, faults.Event{At: 250 + 499*at, Repair: []string{"proc/7"}})
	}
	e.Script = append(e.Script, faults.Event{At: 199_999, Fail: []string{"proc/4"}})
	s, _ := film(e)
	frames := 0
	for i := range s.Frames {
		if !s.IsMoment(i) {
			frames++
		}
	}
	if frames > scene.MostFrames || frames < 100 || len(s.Frames) > frames+2*scene.MostEvents || len(s.Events) != scene.MostEvents || s.Events[scene.MostEvents-1].Kind != "end" {
		t.Errorf("%d frames and %d events", len(s.Frames), len(s.Events))
	}
	p := must(faults.NewPlan(e))
	want := scene.New(p.Machine, virtualnode.WholeHardware)
	want.Show(0, p.ScriptedFailures(), p.Serve(p.ScriptedFailures()))
	got := s.States()
	for i := range got {
		got[i].Progress.Epoch = 0
	}
	if !slices.Equal(got, want.States()) {
		t.Error("the last frame differs from the machine after all its faults")
	}
}

func TestAnOverviewIsSmallAndLosesNoFault(t *testing.T) {
	e := paper(0)
	e.Topology.Rank, e.Script = 8, nil
	p := must(faults.NewPlan(e))
	h, random := p.Machine.Hardware(), rand.New(rand.NewPCG(1, 2))
	failed := h.NewPartSet()
	for range 9000 {
		failed.Put(switchnet.Part(random.IntN(h.Parts())), true)
	}
	stage, roles := scene.New(p.Machine, virtualnode.WholeHardware), p.Serve(failed)
	stage.Show(0, failed, roles)
	var sum scene.State
	for _, state := range stage.States() {
		sum.Failed, sum.Lost = sum.Failed+state.Failed, sum.Lost+state.Lost
	}
	if stage.Nodes() != 128 || len(stage.Parts) > h.Parts()/50 || sum.Failed != len(failed.List()) || sum.Lost != 511-roles.NodesServed || sum.Lost == 0 {
		t.Errorf("%d nodes and %d parts, with %+v", stage.Nodes(), len(stage.Parts), sum)
	}
}

func synchronized(rank int) faults.Experiment {
	e := paper(0)
	e.Topology.Rank, e.Protocols, e.Run.Cycles = rank, []protocol.Spec{ordering.NewPhaseSync()}, 1500
	e.Script = []faults.Event{{At: 300, Fail: []string{"proc/0", "vns/1"}}, {At: 900, Repair: []string{"proc/0"}, CorruptAll: true}}
	return e
}

func TestScenesSurviveTheirTables(t *testing.T) {
	for _, rank := range []int{2, 4} {
		s, _ := film(synchronized(rank))
		if read := must(scene.Read(s.AddTo(nil))); len(read) != 1 || !reflect.DeepEqual(read[0], s) {
			t.Errorf("rank %d: the scene came back changed", rank)
		}
	}
}

func TestScenesOfAnyTerminalsAndLinksSurviveTheirTables(t *testing.T) {
	for seed := range uint64(12) {
		e := faults.DefaultExperiment()
		e.Traffic.Load, e.Run.Warmup, e.Run.Cycles, e.Nodes.Backups.Auto = 0.5, 0, 300, true
		g := must(topology.NewExcess(2 + 2*int(seed%2)))
		e.Topology = topology.Given("varied", topologytest.Vary(rand.New(rand.NewPCG(seed, 1)), g))
		s, r := film(e)
		read, err := scene.Read(s.AddTo(nil))
		if err != nil || !reflect.DeepEqual(read[0].Parts, s.Parts) || s.Overview != (seed%2 == 1) {
			t.Fatalf("seed %d, overview %t: %v", seed, s.Overview, err)
		}
		links := 0
		for _, p := range s.Parts {
			if p.Kind == scene.Link {
				links++
			}
			if p.Utilization > 1 {
				t.Errorf("seed %d: %s has a utilization of %v", seed, p.Name, p.Utilization)
			}
		}
		if !s.Overview && links != len(r.Usage.Links) {
			t.Errorf("seed %d: %d of %d links are shown", seed, links, len(r.Usage.Links))
		}
	}
}

func TestDamagedTablesAreRefused(t *testing.T) {
	s, _ := film(synchronized(2))
	for _, c := range []struct {
		table, column string
		cell          table.Cell
	}{
		{"picture", "route", table.Text("9999")},
		{"picture", "columns", table.Int(2)},
		{"picture_parts", "a", table.Int(-1)},
		{"picture_parts", "kind", table.Null()},
		{"picture_frames", "flits", table.Text("1 2")},
		{"picture_frames", "clocks", table.Text("x")},
		{"picture_states", "part", table.Int(9999)},
		{"picture_events", "point", table.Int(1)},
	} {
		tables := s.AddTo(nil)
		damaged := tables.Find(c.table)
		damaged.Rows[len(damaged.Rows)-1][damaged.Index(c.column)] = c.cell
		if _, err := scene.Read(tables); err == nil || !strings.Contains(err.Error(), c.table+" is damaged") {
			t.Errorf("%s.%s: %v", c.table, c.column, err)
		}
	}
}

func TestPicturesChangeNoOtherTable(t *testing.T) {
	var points []study.Point
	for i := range scene.MostPoints + 1 {
		e := synchronized(2 + i%3)
		e.Seed, e.Campaign.Method = uint64(i), faults.Emulate
		if i == 1 {
			e.Network.Switching = switchnet.Wormhole
		}
		points = append(points, study.Point{Labels: []study.Label{{Name: "seed", Value: table.Int(i)}}, Experiment: e})
	}
	ctx := context.Background()
	for name, compute := range map[string]func(study.Options) (table.Set, error){
		"inspect": func(o study.Options) (table.Set, error) { return study.Inspect(ctx, points, o) },
		"route":   func(o study.Options) (table.Set, error) { return study.Route(ctx, points, -3, 2, o) },
		"run":     func(o study.Options) (table.Set, error) { return study.Run(ctx, points, o) },
		"replay":  func(o study.Options) (table.Set, error) { return study.Replay(ctx, points, 4, o) },
		"timeline": func(o study.Options) (table.Set, error) {
			o.Table = "timeline"
			return study.Run(ctx, points, o)
		},
	} {
		pictured := must(compute(study.Options{Pictures: true}))
		if scenes := must(scene.Read(pictured)); len(scenes) != scene.MostPoints || scenes[5].Labels != "seed=6" {
			t.Errorf("%s gives %d scenes", name, len(scenes))
		} else if scenes[0].HasRun() && (pictured.Find("timeline") == nil || pictured.Find("phases") == nil) {
			t.Errorf("%s gives only %v", name, pictured.Names())
		}
		if !reflect.DeepEqual(slices.DeleteFunc(pictured, func(t *table.Table) bool { return t.Extra }), must(compute(study.Options{}))) {
			t.Errorf("pictures change the tables of %s", name)
		}
	}
}
