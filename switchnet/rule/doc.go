// Package rule holds routings that compute a packet's next switch from where it is and where it
// is going, and the interface for writing more of them.
//
// A rule sees the graph of switches alone. The network brings a packet from its sender to a first
// switch and from its goal to its receiver, drops it where the rule leads into a failed part, and
// adds an escape route to any rule that does not rule out deadlock itself.
package rule
