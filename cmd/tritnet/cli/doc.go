// Package cli is the tritnet command line. docs/commands.md describes it.
//
// It joins three packages and computes nothing: configs loads the points, faults/study turns them into
// tables, and render writes those. A program of your own can call [Main] with a larger registry.
package cli
