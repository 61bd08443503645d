package faults

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/replicated"
	"github.com/tritnet/tritnet/virtualnode/protocol/workload"
)

func farm(taskCycles int64) *workload.TaskFarm {
	s := workload.NewTaskFarm()
	s.TaskCycles = taskCycles
	return s
}

func TestAFarmMeasuresTable2(t *testing.T) {
	// Tasks are shorter than the run, longer than it, and longer than the time for settling too.
	for _, c := range []struct {
		task   int64
		cycles switchnet.Cycle
	}{{20_000, 10_000}, {20_000, 100_000}, {10_000, 23_456}, {1_000_000, 10_000}} {
		for _, load := range []float64{0, 0.05} {
			e := working(farm(c.task))
			e.Run.Cycles, e.Traffic.Load = c.cycles, load
			what := fmt.Sprint(c, load)
			wantSpeed(t, what+" healthy", workOf(t, e), "useful_performance", 9)
			e.Script = []Event{fail(0, figure16...)}
			wantSpeed(t, what+" damaged", workOf(t, e), "useful_performance", 5)
			e.Script[0].At, e.Run.Cycles = 5000, e.Run.Cycles+10_000
			wantSpeed(t, what+" struck", workOf(t, e), "steady_performance", 5)
			e.Run.Warmup = 8000
			wantSpeed(t, what+" struck in the warm-up", workOf(t, e), "useful_performance", 5)
		}
	}
}

func TestAFarmGetsWhatRelayingLeavesOfAnyMachine(t *testing.T) {
	experiments := []Experiment{grid(topology.Mesh, 1, 1), grid(topology.Ring, 5), grid(topology.Torus, 4, 4)}
	for _, layout := range virtualnode.Layouts() {
		for rank := 1; rank <= 4; rank++ {
			e := protected(layout)
			e.Topology.Rank = rank
			if rank == 1 {
				e.Nodes = with(DefaultExperiment(), func(d *Experiment) { d.Nodes.Layout = layout }).Nodes
			}
			e.Nodes.Spares = rank % 2
			experiments = append(experiments, e)
		}
	}
	relaying := protected(virtualnode.Simple)
	relaying.Network.Routing = switchnet.Shortcut
	relaying.Script = []Event{fail(0, "switch/00", "switch/10", "switch/T1")}
	for _, switching := range []switchnet.Switching{switchnet.CutThrough, switchnet.Wormhole} {
		relaying.Network.Switching = switching
		experiments = append(experiments, relaying)
	}
	relayed := 0.0
	for _, e := range experiments {
		e.Protocols, e.Run.Warmup, e.Run.Cycles = []protocol.Spec{farm(20_000)}, 6000, 3000 // every node has its first task by then
		e.Traffic.Load = 0.05
		if reflect.DeepEqual(e.Topology.Size, []int{1, 1}) {
			e.Traffic.Load = 0
		}
		_, r := runOnce(t, e)
		lost := float64(r.RelayCycles) / float64(e.Run.Cycles)
		want, f := float64(r.Service.Performance)-lost, r.Protocols[0].Figure("useful_performance")
		relayed += lost
		if math.Abs(f.Sum/f.Per-want) > want/200 || r.Protocols[0].Verdict != protocol.Holds {
			t.Errorf("%+v, %s: want %vP of %+v", e.Topology, e.Nodes.Layout, want, r.Protocols[0])
		}
	}
	if relayed < 0.5 {
		t.Errorf("only %vP went into relaying", relayed)
	}
}

func TestAFarmOfManyNodesDoesNotSwampItsServers(t *testing.T) {
	s := farm(20_000)
	s.Replication = replicated.PrimaryCopy
	e := working(s)
	e.Topology.Rank, e.Run.Warmup = 6, 5000
	wantSpeed(t, "rank 6", workOf(t, e), "useful_performance", 729)
}

func TestShortTasksFillALargeMachine(t *testing.T) {
	e := working(farm(2000))
	e.Topology.Rank, e.Run.Warmup, e.Run.Cycles = 7, 1000, 6000
	if f := workOf(t, e).Figure("useful_performance"); f.Sum/f.Per < 0.85*2187 || f.Sum/f.Per > 2187 {
		t.Errorf("%vP of 2187P", f.Sum/f.Per)
	}
}

func TestAFarmGoesOnWithThePartitionsThatAreLeft(t *testing.T) {
	s := farm(2000)
	s.Partitions, s.Servers = 2, []int{0, 3}
	e := working(s)
	e.Nodes.Backups.Auto, e.Script, e.Run.Cycles = false, []Event{fail(9000, "proc/3")}, 50_000
	// Nodes -3, -1 and 1 are left to the first partition, and have 5P.
	r := workOf(t, e)
	if f := r.Figure("steady_performance"); f.Sum < 4.7 || f.Sum > 5 || r.Figure("status").Text != workload.StatusSpaceLost || !r.Excused {
		t.Errorf("%+v", r)
	}
}

func TestATaskOnADeadProcessorIsDoneAgain(t *testing.T) {
	// The first two have a replacement. Without backups, the last loses its node.
	for _, dies := range []string{"proc/-1(0)", "proc/-1(1)", "proc/3"} {
		s := farm(10_000)
		s.Tasks = new(int64(9))
		e := working(s)
		e.Nodes.Backups.Auto, e.Script, e.Run.Cycles = false, []Event{fail(5000, dies)}, 50_000
		r, lost := workOf(t, e), int64(5000)
		if dies == "proc/-1(0)" { // the host of both tasks
			lost *= 2
		}
		repeated, took := r.Figure("repeated_work").Number, r.Figure("completion_cycles").Number
		if r.Figure("tasks_done").Number != 9 || r.Violations != 0 || repeated > lost || repeated < lost*3/4 || took < 15_000 || took > 30_000 {
			t.Errorf("%s: %+v", dies, r)
		}
	}
}

func TestWorkWhoseResultsCannotCountIsNotUseful(t *testing.T) {
	s := farm(20_000)
	s.Servers = []int{3}
	e := working(s)
	e.Script = []Event{fail(9000, "proc/3")}
	if r := workOf(t, e); r.Figure("useful_performance").Sum != 0 || r.Figure("status").Text != workload.StatusSpaceLost || !r.Excused {
		t.Errorf("without a space: %+v", r)
	}
	// Nodes 2 and 3 compute on behind a partition, but the others must do their tasks again.
	for _, task := range []int64{20_000, 1_000_000} {
		s = farm(task)
		s.Channel.Kind, s.Channel.Groups, s.Channel.From = protocol.Partitioned, [][]int{{2, 3}}, 5000
		if r := workOf(t, working(s)); r.Figure("useful_performance").Sum != 7 || r.Violations != 0 {
			t.Errorf("with a partition: %+v", r)
		}
	}
}

func TestTwoWorkloadsShareTheProcessors(t *testing.T) {
	e := working(farm(20_000), workload.NewBarrierSteps())
	e.Run.Warmup, e.Run.Cycles = 20_000, 60_000
	_, r := runOnce(t, e)
	a, b := r.Protocols[0].Figure("steady_performance").Sum, r.Protocols[1].Figure("steady_performance").Sum
	if a+b > 9.02 || a+b < 8.8 || b < 4 || b > a { // whole steps do not quite cover the measured cycles
		t.Errorf("the farm gets %vP and the steps %vP", a, b)
	}
}

func TestAFarmToleratesFaultsRepairsAndPartitions(t *testing.T) { stressFarm(t, 1) }

func TestAPartitionedFarmToleratesFaults(t *testing.T) { stressFarm(t, 2) }

func stressFarm(t *testing.T, partitions int) {
	repeats := 0
	counts := stressTest(t, func(r *rand.Rand, c protocol.Channel) protocol.Spec {
		s := farm(100 + r.Int64N(2000))
		s.Partitions, s.Channel, s.Replication = partitions, c, replicated.Schemes()[r.IntN(len(replicated.Schemes()))]
		s.Replicas, s.Heartbeat = 3+2*r.IntN(3), new(protocol.Cycle(200+r.IntN(1800)))
		if r.IntN(2) == 0 {
			s.Tasks = new(1 + 40_000/s.TaskCycles)
		}
		return s
	}, func(r *Result) bool {
		if r.Protocols[0].Figure("repeated_work").Number > 0 {
			repeats++
		}
		// A processor that is the only way round a fault can be swamped by the farm's own messages.
		status := r.Protocols[0].Figure("status").Text
		return status == protocol.StatusFinished || status == workload.StatusSpaceLost || r.RelayCycles > 0
	}, protocol.StatusFinished, protocol.StatusUnfinished, workload.StatusWorking, workload.StatusSpaceLost)
	t.Log(repeats, "repeated work")
	if repeats == 0 || counts[protocol.StatusFinished] < 10*counts[workload.StatusSpaceLost] ||
		counts[protocol.StatusFinished] < 200*(counts[protocol.StatusUnfinished]+counts[workload.StatusWorking]) {
		t.Errorf("%v, and %d repeated work", counts, repeats)
	}
}
