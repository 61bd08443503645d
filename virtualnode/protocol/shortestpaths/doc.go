// Package shortestpaths finds the shortest paths from a root, by the algorithm of Chandy and Misra.
//
// It is asynchronous Bellman-Ford in which every offer of a path is acknowledged, so that the root
// learns when the last one has been dealt with. An adversarial schedule can make the number of
// messages exponential in n.
package shortestpaths
