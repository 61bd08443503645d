package virtualnode

import (
	"math/bits"
	"slices"
)

// Shares reports whether some processor serves more than one node.
func (s Service) Shares() bool {
	return slices.ContainsFunc(s.roles, func(roles int32) bool { return roles > 1 })
}

// Unshared returns the lanes in which the machine survives and no processor serves more than one node.
// Unlike survival, this can come back with a further fault.
func (b *Batch) Unshared() uint64 {
	unshared := b.Survivors()
	// Roles need to be handed out only where a backup is called on, or another island could be the main one.
	doubt := b.flood()
	for _, n := range b.nodes {
		doubt |= ^b.served(staff{n.own, n.backups, n.backups})
	}
	for doubt &= unshared; doubt != 0; doubt &= doubt - 1 {
		if b.Service(bits.TrailingZeros64(doubt)).Shares() {
			unshared &^= doubt & -doubt
		}
	}
	return unshared
}
