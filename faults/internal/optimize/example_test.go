package optimize_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/optimize"
	"github.com/tritnet/tritnet/faults/internal/weakness"
)

// The best rank 2 machine for a cost of 415. study.Optimize runs such a search on all cores, and measures what it finds.
func Example() {
	ctx, e := context.Background(), faults.DefaultExperiment()
	e.Optimize.Budget, e.Optimize.Effort, e.Optimize.Designs = new(415.0), 0.01, 1
	plan, err := faults.NewPlan(e)
	if err != nil {
		log.Fatal(err)
	}
	searcher, err := optimize.NewSearcher(optimize.NewProblem(plan))
	if err != nil {
		log.Fatal(err)
	}
	designs, err := searcher.Run(ctx, func(_ context.Context, _, jobs int, do func(job int)) error {
		for job := range jobs {
			do(job)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	e.Nodes = designs[0].Nodes
	plan, err = faults.NewPlan(e)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s nodes, %s tunnels, cost %v\n", e.Nodes.Layout, e.Nodes.ArtificialTunnels, plan.Machine.Cost(e.Costs))
	fmt.Println("it takes", weakness.SmallestFatalSets(ctx, plan, false).Size, "faults to fail")
	// Output:
	// simple nodes, switch tunnels, cost 415
	// it takes 4 faults to fail
}
