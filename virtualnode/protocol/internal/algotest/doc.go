// Package algotest holds what the tests of the elections and tree algorithms share. Its own tests
// put all of them through the same faults, on the emulated hardware and under the checker.
package algotest
