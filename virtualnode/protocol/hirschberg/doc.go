// Package hirschberg is the leader election of Hirschberg and Sinclair on a two-way ring.
//
// In phase k a candidate probes 2^k nodes each way, and goes on only if none of them is greater.
// That takes at most 8n(1 + ⌈log2 n⌉) messages, and n more to announce the leader.
package hirschberg
