// Package compare measures designs under the same faults, and calls one better only where the evidence shows it.
//
// [New] takes groups of rivals and [Comparison.Run] measures them. The results are then in each [Design],
// and in the [Standing], the differences and each [Range] that its [Group] gives.
package compare
