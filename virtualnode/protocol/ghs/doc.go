// Package ghs builds the minimum spanning tree, by the algorithm of Gallager, Humblet and Spira.
//
// Every node starts as a fragment of level 0. A fragment finds its lightest outgoing link, and over
// it joins a fragment of a higher level, or merges with one of its own level into the next. With m
// links that takes at most 2m + 5n·log2 n messages.
package ghs
