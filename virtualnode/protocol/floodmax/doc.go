// Package floodmax elects a leader in any connected graph, by echo with extinction.
//
// Every node floods its identifier, and takes part only in the greatest flood that it has heard of.
// Echoes tell the greatest node that its flood has reached everyone, so no node needs the size or
// diameter of the graph. With m links that takes at most 2mn messages, and n-1 more to announce the leader.
package floodmax
