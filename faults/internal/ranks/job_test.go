package ranks_test

import (
	"math"
	"testing"

	"github.com/tritnet/tritnet/faults/internal/ranks"
	"github.com/tritnet/tritnet/internal/program"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func machineOf(t *testing.T, spec topology.Spec, edit func(*virtualnode.Spec)) *virtualnode.Machine {
	t.Helper()
	g, err := spec.Build()
	if err != nil {
		t.Fatal(err)
	}
	nodes := virtualnode.DefaultSpec()
	edit(&nodes)
	m, err := virtualnode.Build(g, nodes)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// crossbar has so many nodes, each two hops from all others, on links of its own.
func crossbar(t *testing.T, nodes int) *virtualnode.Machine {
	t.Helper()
	return machineOf(t, topology.Spec{Kind: topology.HyperX, Size: []int{nodes}}, func(s *virtualnode.Spec) { s.Layout = virtualnode.Direct })
}

// play runs a job on a machine that has lost some parts before it starts.
func play(t *testing.T, m *virtualnode.Machine, c switchnet.Config, s ranks.Spec, failed ...string) *ranks.Job {
	t.Helper()
	parts := m.Hardware().NewPartSet()
	for _, name := range failed {
		part, err := m.Part(name)
		if err != nil {
			t.Fatal(err)
		}
		parts.Put(part, true)
	}
	n, err := switchnet.New(m.Hardware(), c)
	if err != nil {
		t.Fatal(err)
	}
	job, service, traffic := ranks.New(m, c, s), m.Serve(parts, true), switchnet.DefaultTraffic()
	traffic.Load = 0
	if err := n.Start(switchnet.Run{View: service.View(), Traffic: traffic, Listener: job, Cycles: switchnet.MaxCycle}); err != nil {
		t.Fatal(err)
	}
	job.Start(n, service, 1)
	for job.Active() {
		n.RunUntil(max(n.QuietUntil(), n.Now()) + 256)
	}
	return job
}

// script is a program whose ranks each do a list of operations in turn.
type script [][]program.Op

func (s script) Ranks() int                      { return len(s) }
func (s script) NewExecution() program.Execution { return s }
func (script) Label(_, id int32) string          { return "l" + string('1'+id) }

func (script) Start(_, _ int32, ready []program.Op) []program.Op { return ready }

func (s script) Begin(rank int32, ready []program.Op) []program.Op { return s.Finish(rank, -1, ready) }

func (s script) Finish(rank, id int32, ready []program.Op) []program.Op {
	if int(id+1) == len(s[rank]) {
		return ready
	}
	op := s[rank][id+1]
	op.ID = id + 1
	return append(ready, op)
}

func pingPong(bytes int64) script {
	return script{
		{{Kind: program.Send, Peer: 1, Size: bytes}, {Kind: program.Receive, Peer: 1}},
		{{Kind: program.Receive, Peer: 0}, {Kind: program.Send, Peer: 0, Size: bytes}},
	}
}

func TestClosedFormsOnAnIdleNetwork(t *testing.T) {
	const nodes, iterations = 16, 10
	m := crossbar(t, nodes)
	for _, switching := range []switchnet.Switching{switchnet.CutThrough, switchnet.Wormhole} {
		c := switchnet.DefaultConfig()
		c.Switching = switching
		// A message passes three links and two switches.
		oneWay := func(bytes int64) float64 { return float64(3*1 + 2*2 + (bytes+15)/16 - 1) }
		for _, bytes := range []int64{16 * nodes, 1024 * nodes, 65536 * nodes} {
			for name, form := range map[string]struct {
				program    program.Program
				iterations int64
				cycles     float64
			}{
				"ping-pong":       {pingPong(bytes), iterations, 2 * oneWay(bytes)},
				"ring all-reduce": {program.RingAllReduce(nodes, bytes), iterations, 2 * (nodes - 1) * oneWay(bytes/nodes)},
				"broadcast":       {program.Broadcast(nodes, bytes), 1, 4 * oneWay(bytes)},
			} {
				job := play(t, m, c, ranks.Spec{Program: form.program, Iterations: form.iterations})
				got, want := job.Result(), float64(form.iterations)*form.cycles
				if !got.Finished || math.Abs(float64(got.Completion)/want-1) > 0.02 {
					t.Errorf("%s, %s of %d bytes: %+v, want %v cycles", switching, name, bytes, got, want)
				}
			}
		}
	}
}

func TestLeastCyclesIsABoundAndCloseForExchanges(t *testing.T) {
	const nodes, bytes = 16, 16384
	m, c := crossbar(t, nodes), switchnet.DefaultConfig()
	for name, form := range map[string]struct {
		program program.Program
		share   float64 // of the real time, at least
	}{
		"ring all-reduce":     {program.RingAllReduce(nodes, bytes), 0.9},
		"doubling all-reduce": {program.DoublingAllReduce(nodes, bytes), 0.9},
		"doubling of 11":      {program.DoublingAllReduce(11, bytes), 0.5},
		"doubling all-gather": {program.DoublingAllGather(11, bytes), 0.9},
		"all-to-all":          {program.AllToAll(nodes, bytes), 0.9},
		"broadcast":           {program.Broadcast(nodes, bytes), 0.2},
		"stencil":             {program.Stencil(nodes, 2, bytes), 0.1},
	} {
		spec := ranks.Spec{Program: form.program, Iterations: 2}
		least, took := spec.LeastCycles(c), float64(play(t, m, c, spec).Result().Completion)
		if least > took || least < form.share*took {
			t.Errorf("%s takes %v cycles, and the bound is %v", name, took, least)
		}
	}
}

func TestAMessageNeedsNoMemoryForItsSize(t *testing.T) {
	m, c := crossbar(t, 2), switchnet.DefaultConfig()
	allocations := func(bytes int64) float64 {
		return testing.AllocsPerRun(1, func() { play(t, m, c, ranks.Spec{Program: pingPong(bytes), Iterations: 1}) })
	}
	if small, large := allocations(1<<16), allocations(1<<24); large > small+5 {
		t.Errorf("%v allocations against %v", large, small)
	}
}

func TestRanksShareTheirProcessor(t *testing.T) {
	m := machineOf(t, topology.Spec{Kind: topology.Excess, Rank: 2}, func(s *virtualnode.Spec) { s.Backups.Auto = true })
	spec := ranks.Spec{Program: make(script, 9), Iterations: 3, ComputeCycles: 100_000_000}
	// The backup of node 3 leaves node 1, whose two ranks then share a processor.
	for want, failed := range map[switchnet.Cycle][]string{300_000_000: nil, 600_000_000: {"proc/3"}} {
		if job := play(t, m, switchnet.DefaultConfig(), spec, failed...); job.Result().Completion != want {
			t.Errorf("without %v: %+v", failed, job.Result())
		}
	}
}

func TestAScheduleThatCannotFinishNamesWhatWaits(t *testing.T) {
	stuck := script{{{Kind: program.Compute, Size: 5}, {Kind: program.Receive, Peer: 1, Tag: 7}}, {{Kind: program.Send, Peer: 0, Tag: 8}}}
	job := play(t, crossbar(t, 2), switchnet.DefaultConfig(), ranks.Spec{Program: stuck, Iterations: 1})
	if want := "no message will come for these receives: rank 0 l2 from 1 with tag 7"; job.Result().Finished || job.Stuck() != want {
		t.Errorf("%+v: %s", job.Result(), job.Stuck())
	}
}
