// Package optimize searches for the machine that is most dependable, or fastest, for its cost.
//
// A tie is a tunnel or a backup between two nodes, and ties join nodes into clusters. While the switch network holds together, clusters fail
// independently and their costs add up. The search therefore anneals on clusters: it builds each one as a
// small machine of its own, measures it once, and caches the result for all clusters of that pattern.
// A search that rewires first finds how many links the switches need, and then gives each of the best designs links of its own.
// The best designs are then measured whole, with the switch network's own faults, and improved further.
//
// Effort is counted in steps, never in time, so the result depends only on the problem and its seed.
package optimize
