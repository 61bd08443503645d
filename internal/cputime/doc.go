// Package cputime lets benchmarks on Unix compare CPU time, which other programs disturb less than the clock.
package cputime
