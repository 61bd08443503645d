//go:build !linux

package switchnet

func inHugePages[E uint64 | buffer | flitBuffer](s []E) []E { return s }
