// Package recovery is the state machine by which the devices of a machine agree on its faults, and on when
// routes and roles may change. It follows Autonet (Rodeheffer and Schroeder, 1991), and adds quorums and leases.
// It imports no engine, so the same code runs on the emulated links and in the model checker.
//
// A device that notices a change at one of its links begins an epoch, and a greater epoch overtakes a lesser one.
// Five kinds of packet then pass, each over one link:
//
//  1. [Invite] floods the epoch. The first to arrive makes its sender the parent, which builds a spanning tree.
//  2. [Report] carries the dead links and the record of past quorums up the tree.
//  3. [Announce] carries the root's [View] down. Each device computes its routes, installs them, and gives up the roles that it has lost.
//  4. [Ack] tells the parent that a whole subtree has done so.
//  5. [Commit] goes down again, and only now does a processor take up new roles.
//
// No node is served under two views at once, for three reasons:
//
//   - Only a view with a quorum is committed (quorum.go), and any two quorums in a row share a switch.
//   - A member has given up its old roles before it acknowledges.
//   - A device that joins an epoch keeps its roles only for a lease, unless a view with a quorum reaches it.
//     A view that misses a processor is not installed until that processor must have joined an epoch and run out of lease.
//
// This rests on three assumptions. Both ends of a link notice each change of it in the same cycle, within a known time,
// even an end that has failed and been repaired since.
// An Invite crosses a working link within a known time. A device keeps its epoch and its record through a failure.
package recovery
