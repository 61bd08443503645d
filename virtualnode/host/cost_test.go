//go:build unix

package host_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/internal/cputime"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/consensus"
	"github.com/tritnet/tritnet/virtualnode/protocol/ordering"
	"github.com/tritnet/tritnet/virtualnode/protocol/workload"
)

// busy lists protocols with settings under which they send as fast as they can, and never finish.
func busy() []protocol.Spec {
	sync := ordering.NewPhaseSync()
	sync.Period = 0
	log := consensus.NewPaxosLog()
	log.Operations, log.Gap = 100_000_000, 1
	space := workload.NewTuplespace()
	space.Pause, space.Cycles = 1, new(protocol.MaxCycle)
	farm := workload.NewTaskFarm()
	farm.TaskCycles = 10
	b, d, p := consensus.NewBenOr(), consensus.NewDLS(), consensus.NewPaxos()
	b.Decisions, d.Decisions, p.Decisions = 10_000, 10_000, 10_000
	b.Gap, d.Gap, p.Gap = 1, 1, 1
	return []protocol.Spec{sync, b, d, p, log, space, farm}
}

// BenchmarkProtocolCost sets the CPU time per flit-hop of each protocol, its observer included,
// against that of uniform traffic with the same mix of packet sizes and as many flit-hops per cycle.
func BenchmarkProtocolCost(b *testing.B) {
	for _, rank := range []int{2, 4} {
		for _, spec := range busy() {
			b.Run(fmt.Sprintf("%s/rank=%d", spec.Kind(), rank), func(b *testing.B) {
				m, quiet := machine(rank, virtualnode.Hybrid), switchnet.DefaultTraffic()
				quiet.Load = 0
				sizes := sizeSpy{spec, map[int]float64{}}
				_, hops := newTrial(b, m, sizes).cost(quiet)

				loaded, plain, like := newTrial(b, m, spec), newTrial(b, m), switchnet.DefaultTraffic()
				for _, flits := range slices.Sorted(maps.Keys(sizes.packets)) {
					like.Sizes = append(like.Sizes, switchnet.Size{Flits: flits, Weight: sizes.packets[flits]})
				}
				_, plainHops := plain.cost(like)
				like.Load *= hops / plainHops

				var nanos, plainNanos []float64
				for b.Loop() {
					n, h := loaded.cost(quiet)
					nanos = append(nanos, n/h)
					n, h = plain.cost(like)
					plainNanos = append(plainNanos, n/h)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(like.Load, "load")
				b.ReportMetric(like.MeanFlits(), "flits/packet")
				b.ReportMetric(slices.Min(nanos), "ns/flit-hop")
				b.ReportMetric(slices.Min(nanos)/slices.Min(plainNanos), "x-plain")
			})
		}
	}
}

// cost emulates 100,000 cycles.
func (t *trial) cost(traffic switchnet.Traffic) (nanos, flitHops float64) {
	t.startWith(1, traffic)
	began := cputime.Nanos()
	t.run(100_000)
	return cputime.Nanos() - began, float64(t.net.Tally().FlitHops)
}

// sizeSpy counts a protocol's packets by their flits.
type sizeSpy struct {
	protocol.Spec
	packets map[int]float64
}

func (s sizeSpy) Build(g *protocol.Graph) protocol.System {
	system := s.Spec.Build(g)
	spied := make([]protocol.Automaton, len(system.Automata))
	for n, a := range system.Automata {
		spied[n] = spiedNode{a, s.packets}
	}
	system.Automata = spied
	return system
}

type spiedNode struct {
	protocol.Automaton
	packets map[int]float64
}

func (n spiedNode) Receive(env protocol.Env, from protocol.Node, payload []byte) {
	most := switchnet.DefaultConfig().BufferFlits
	for flits := max(1, (len(payload)+flitBytes-1)/flitBytes); flits > 0; flits -= most {
		n.packets[min(flits, most)]++
	}
	n.Automaton.Receive(env, from, payload)
}
