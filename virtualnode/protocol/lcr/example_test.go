package lcr_test

import (
	"fmt"

	"github.com/tritnet/tritnet/virtualnode/protocol/lcr"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
)

// On its worst ring of ten nodes, LCR sends 10·11/2 identifiers.
func Example() {
	spec := lcr.Default()
	spec.Order = "descending"
	r := protocoltest.Run(spec, protocoltest.Ring(10), 1)
	fmt.Println(r.Figure("leader").Text, "leads after", r.Figure("identifier_messages").Number, "messages")
	// Output: node 0 leads after 55 messages
}
