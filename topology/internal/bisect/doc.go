// Package bisect looks for a cut of a graph into halves that few edges cross.
//
// It merges vertices level by level, cuts the smallest graph, and improves the cut on the way back up
// by the method of Fiduccia and Mattheyses. It uses only whole numbers and a fixed seed, so its result
// is the same on every machine.
package bisect
