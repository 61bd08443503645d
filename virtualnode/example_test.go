package virtualnode_test

import (
	"fmt"
	"log"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// The machine of the paper's Fig. 15 with the faults of Fig. 16 gives Table 2.
func Example() {
	g, err := topology.NewExcess(2)
	if err != nil {
		log.Fatal(err)
	}
	spec := virtualnode.DefaultSpec()
	spec.ArtificialTunnels = virtualnode.NodeTunnels
	spec.Backups.Auto = true
	m, err := virtualnode.Build(g, spec)
	if err != nil {
		log.Fatal(err)
	}

	failed := m.Hardware().NewPartSet()
	for _, name := range []string{
		"proc/3", "proc/2", "proc/-1(1)", "proc/-2", "switch/10", "switch/00", "switch/TT", "switch/T1", "vns/1",
	} {
		part, err := m.Part(name)
		if err != nil {
			log.Fatal(err)
		}
		failed.Put(part, true)
	}

	service := m.Serve(failed, true)
	for a, node := range m.Nodes() {
		fmt.Printf("node %2d: %-3s P from", node.Number, service.NodePerformance(switchnet.Address(a)).RatString())
		for _, role := range service.Servers(switchnet.Address(a)) {
			fmt.Print(" ", m.Name(switchnet.Part(role.Processor)))
		}
		fmt.Println()
	}
	fmt.Println("survives:", service.Survives, "at", service.Performance, "P")
	// Output:
	// node -3: 1   P from proc/-3(0)
	// node -2: 1/2 P from proc/1(1)
	// node -1: 1/2 P from proc/-1(0)
	// node  0: 1   P from proc/0(0)
	// node  1: 1   P from proc/1(0) proc/1(1)
	// node  2: 1/2 P from proc/-1(0)
	// node  3: 1/2 P from proc/1(0)
	// survives: true at 5 P
}
