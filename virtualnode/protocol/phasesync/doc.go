// Package phasesync is the self-stabilizing phase synchronizer of Tzeng, Jiang and Huang,
// "Size-Independent Self-Stabilizing Asynchronous Phase Synchronization in General Graphs".
//
// Waves of tokens from a root build a spanning tree and carry each new phase down it. [Rules] holds
// the paper's rules, in which a node reads its neighbours' variables. [Spec] builds the form that
// runs on messages: the same rules over cached copies, which acknowledgements keep at most one
// move behind, and an observer that checks the paper's Definitions 1 and 2. Unless [Spec.Root]
// is set, each node is composed with an election, whose leader is the root.
package phasesync
