// Package protocoltest runs a protocol on an abstract network, for quick tests.
//
// There is no hardware: every message and every action takes a seeded random time. The channels,
// shapes and fault assumptions are those of the protocol's Needs, as on the emulated machine.
package protocoltest
