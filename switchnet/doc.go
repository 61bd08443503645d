// Package switchnet emulates a network of switches, relays and processors cycle by cycle.
//
// [Hardware] is the fixed wiring. A [View] is what the machine believes about it: which parts
// have failed, and which processors answer for each address. A [Network] moves packets over the
// hardware along routes computed from its view. [Network.Change] fails or repairs parts at once. Given a [Supervisor],
// the devices then recover by themselves. Otherwise [Network.Reroute] is the later moment at which they all learn of it.
//
// A packet is made in generator.go and handed to a processor in sources.go. At each device, steer.go asks
// a router of internal/route for its next channel, and allocator.go grants it a virtual channel.
// A datapath then moves it: cutthrough.go whole, or wormhole.go as a string of flits. pass.go does the usual case of both in one step.
// A dropped packet goes to resend.go.
// routings.go lists the routings, avoidance.go rules out deadlock, and overload.go holds late packets back.
//
// After a fault, notices.go tells its neighbours, and detours.go steers round it. control.go carries the packets
// of package recovery, and control_parts.go cuts its long messages up. epochs.go turns its views into routes and roles,
// and installed.go says which device has which.
// Old and new routes take turns with a large table (handover.go). prefetch.go loads ahead what a large machine's packets will read.
//
// The package has no clock, goroutine or global state: equal inputs give equal results.
// docs/network.md and docs/recovery.md state the rules.
package switchnet
