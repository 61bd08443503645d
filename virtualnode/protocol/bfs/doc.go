// Package bfs builds a breadth-first tree, one layer at a time.
//
// In round d the root sends a search down the tree, which finds the nodes at depth d, and waits for
// the answers. A branch that found nothing is not searched again. With m links that takes at most
// 4m + 2(n-1)·depth messages.
package bfs
