package faults_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// A processor dies in the middle of a run, and its backup takes over.
func ExampleEmulator_Run() {
	e := faults.DefaultExperiment()
	e.Nodes.Backups.Auto, e.Nodes.ArtificialTunnels = true, virtualnode.NodeTunnels
	e.Script = []faults.Event{{At: 2000, Fail: []string{"proc/3"}}}
	plan, err := faults.NewPlan(e)
	if err != nil {
		log.Fatal(err)
	}
	var emulator faults.Emulator
	result, err := emulator.Run(context.Background(), plan, faults.Record{Log: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range result.Log {
		if entry.Kind == faults.Fault || entry.Kind == faults.Replacement {
			fmt.Println(entry.Cycle, entry.Text)
		}
	}
	fmt.Println("recovered:", result.Recovered())
	// Output:
	// 2000 proc/3(0) fails
	// 2297 proc/1(1) takes over from proc/1(0) in node 1
	// 2297 proc/1(0) replaces proc/3(0) in node 3
	// recovered: true
}

// In a row of six switches, three sources share the middle link, so none can have more than a third of it.
func ExampleSaturation() {
	e := faults.DefaultExperiment()
	e.Topology, e.Nodes.Layout = topology.Spec{Kind: topology.Mesh, Size: []int{6}}, virtualnode.Direct
	e.Traffic.Pattern, e.Traffic.PacketFlits, e.FindSaturation = switchnet.Complement, 1, true
	plan, err := faults.NewPlan(e)
	if err != nil {
		log.Fatal(err)
	}
	result, err := new(faults.Emulator).Run(context.Background(), plan, faults.Record{})
	if err != nil {
		log.Fatal(err)
	}
	load := result.Saturation.Load
	fmt.Printf("sustains %.1f; the bounds hold a third: %v\n", load.Value, load.Low <= 1.0/3 && 1.0/3 <= load.High)
	// Output: sustains 0.3; the bounds hold a third: true
}

// Every pair of faults in the paper's machine, without emulating.
func ExampleEvaluator() {
	e := faults.DefaultExperiment()
	e.Nodes.Backups.Auto, e.Nodes.ArtificialTunnels = true, virtualnode.NodeTunnels
	e.Campaign.Method, e.Campaign.Model, e.Campaign.Count = faults.Structural, faults.Exhaustive, 2
	plan, err := faults.NewPlan(e)
	if err != nil {
		log.Fatal(err)
	}
	evaluator, err := faults.NewEvaluator(plan)
	if err != nil {
		log.Fatal(err)
	}
	s := evaluator.Run(context.Background(), 0, plan.MostTrials())
	fmt.Println(s.Failures, "of", s.Trials, "pairs are fatal")
	// Output: 34 of 3403 pairs are fatal
}
