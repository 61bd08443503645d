// Package ranks runs an application on an emulated machine.
//
// A node has one rank for each of its terminals. Ranks run on its processors (placement.go), share their
// speed (compute.go), and send messages over the network (messages.go). When a processor is lost with a rank,
// all ranks go back to the last checkpoint (job.go).
package ranks
