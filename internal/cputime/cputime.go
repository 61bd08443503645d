//go:build unix

package cputime

import "syscall"

// Nanos returns the user and system time of the process so far.
func Nanos() float64 {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // it fails only for bad arguments
	return float64(u.Utime.Nano() + u.Stime.Nano())
}
