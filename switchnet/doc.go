// Package switchnet emulates a network of switches, relays and processors cycle by cycle.
//
// [Hardware] is the fixed wiring. A [View] is what the machine believes about it: which parts
// have failed, and which processors answer for each address. A [Network] moves packets over the
// hardware along routes computed from its view. [Network.Change] breaks or mends parts at once,
// and [Network.Reroute] is the later moment at which the machine learns of it.
//
// The package has no clock, goroutine or global state: equal inputs give equal results.
// docs/network.md states the rules of the cycle.
package switchnet
