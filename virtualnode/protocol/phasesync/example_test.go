package phasesync_test

import (
	"fmt"

	"github.com/tritnet/tritnet/virtualnode/protocol/phasesync"
)

// The smallest deadlock of the published rules: a root and one child.
func ExampleRules_Enabled() {
	root := phasesync.State{P: phasesync.Self, D: phasesync.F, C: 1}
	child := phasesync.State{P: 0, D: phasesync.FT, C: 0}
	for _, rules := range []phasesync.Rules{phasesync.Published, phasesync.Corrected} {
		atRoot := rules.Enabled(root, []phasesync.Sight{child.SeenBy(0)})
		atChild := rules.Enabled(child, []phasesync.Sight{root.SeenBy(0)})
		fmt.Println(rules, "stuck:", atRoot == phasesync.NoRule && atChild == phasesync.NoRule)
	}
	// Output:
	// published stuck: true
	// corrected stuck: false
}
