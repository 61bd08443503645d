// Package spanningtree builds a spanning tree by the echo algorithm.
//
// A node takes the first neighbour that it hears from as its parent, and answers it once it has
// heard from all the others. The tree depends on the schedule. Each link carries one message each way.
package spanningtree
