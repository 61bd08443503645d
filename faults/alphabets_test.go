package faults

import (
	"math/rand/v2"
	"testing"

	"github.com/tritnet/tritnet/internal/proptest"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// A trial has recovered only if its probes arrive, so this compares packets with the structure.
func TestEmulationAndStructureAgreeInAnyAlphabet(t *testing.T) {
	var emulator Emulator
	verdicts := map[bool]int{}
	for seed := range uint64(repeats(30)) {
		r := rand.New(rand.NewPCG(seed, 16))
		e := protected(oneOf(r, virtualnode.Layouts()...))
		e.Topology.Digits, e.Topology.Base, e.Topology.Rank = proptest.Alphabet(r, 36)
		e.Seed, e.Protocols, e.Run.Warmup, e.Run.Cycles = seed, nil, 0, 200
		e.Network.Routing = oneOf(r, switchnet.Tunnel, switchnet.Shortcut, switchnet.NoTunnel)
		e.Nodes.Pool = oneOf(r, 0, 0, 3)
		e.Campaign.Model, e.Campaign.Probability = ByProbability, oneOf(r, 0.03, 0.15)
		p := planOf(t, e)
		survivors := evaluatorOf(t, p).Block(0).Survives
		for trial := range int64(12) {
			survives := survivors>>trial&1 != 0
			if got := trialOf(t, &emulator, p, trial, Record{}); (got.Recovered() || got.NoQuorum) != survives {
				t.Errorf("seed %d, trial %d, %s: survives %v, but %q", seed, trial, e.Topology.Title(), survives, got.Shortfall)
			}
			verdicts[survives]++
		}
	}
	if min(verdicts[true], verdicts[false]) < 60 {
		t.Errorf("the trials were too alike: %v", verdicts)
	}
}
