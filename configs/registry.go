package configs

import (
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/phasesync"
)

// Registry holds what an experiment file may name. Append to [Builtin] to add your own.
type Registry struct {
	Protocols protocol.Registry
}

// Builtin returns a registry of all that comes with tritnet.
func Builtin() Registry {
	return Registry{Protocols: protocol.Registry{phasesync.New}}
}
