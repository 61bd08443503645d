package faults_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/tritnet/tritnet/faults"
)

func ExampleReadGOAL() {
	schedule, err := faults.ReadGOAL(strings.NewReader(`num_ranks 1
		rank 0 {
			first: calc 600
			second: calc 400 cpu 1
			second requires first
		}`))
	if err != nil {
		log.Fatal(err)
	}
	e := faults.DefaultExperiment()
	e.Workload.Kind, e.Workload.Schedule, e.Workload.CycleNs, e.Traffic.Load = faults.GOAL, schedule, 2, 0
	plan, err := faults.NewPlan(e)
	if err != nil {
		log.Fatal(err)
	}
	result, err := new(faults.Emulator).Run(context.Background(), plan, faults.Record{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Job.Completion, "cycles")
	// Output: 500 cycles
}
