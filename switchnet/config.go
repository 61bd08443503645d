package switchnet

import "github.com/tritnet/tritnet/topology"

// Routing names a rule for choosing routes.
type Routing string

// The routings that follow the live parts.
const (
	Tunnel   Routing = "tunnel"    // fewest tunnels, then least delay
	Shortcut Routing = "shortcut"  // least delay
	NoTunnel Routing = "no-tunnel" // least delay without tunnels
)

// TakesTunnels reports whether routes may pass through the relays of a third node.
func (r Routing) TakesTunnels() bool { return r == Tunnel || r == Shortcut }

// Delivery says which of a node's processors receives a packet.
type Delivery string

// The kinds of delivery.
const (
	Balanced Delivery = "balanced" // spread over servers and switches
	Nearest  Delivery = "nearest"  // the closest server
)

// Switching says when a packet may move on.
type Switching string

// CutThrough moves a packet on when the next buffer has room for all of it.
const CutThrough Switching = "cut-through"

// Limits on a configuration.
const (
	MaxCycle           Cycle = 1_000_000_000 // the length of a run, settling included
	MaxDelay           Cycle = 1_000_000     // detection and retry
	MaxHopCycles       Cycle = 10_000        // one link or device
	MaxVirtualChannels       = 32
	MaxFlits                 = 4096 // a packet or a buffer
)

// MaxTries is how often a packet may find no route before it is lost.
const MaxTries = 8

// Config holds the parameters of the network.
type Config struct {
	Routing         Routing
	Delivery        Delivery
	Switching       Switching
	VirtualChannels int // at least 2, since one is kept for escape routes
	BufferFlits     int // per virtual channel; must hold a whole packet
	LinkCycles      Cycle
	SwitchCycles    Cycle
	VNSCycles       Cycle
	ProcessorCycles Cycle
	DetectionCycles Cycle
	RetryCycles     Cycle
}

// DefaultConfig returns the defaults of the experiment file.
func DefaultConfig() Config {
	return Config{
		Routing: Tunnel, Delivery: Balanced, Switching: CutThrough,
		VirtualChannels: 4, BufferFlits: 16,
		LinkCycles: 1, SwitchCycles: 2, VNSCycles: 1, ProcessorCycles: 10,
		DetectionCycles: 32, RetryCycles: 256,
	}
}

// Pattern names a rule for choosing destinations.
type Pattern string

// Uniform picks a node with a probability in proportion to its switches.
const Uniform Pattern = "uniform"

// Traffic describes the packets that nodes offer.
type Traffic struct {
	Pattern     Pattern
	Load        float64 // flits per switch per cycle, from 0 to 1
	PacketFlits int
	IncludeSelf bool
}

// DefaultTraffic returns the defaults of the experiment file.
func DefaultTraffic() Traffic { return Traffic{Pattern: Uniform, Load: 0.1, PacketFlits: 5} }

// SettingError is a setting that cannot be used. Key is its dotted name in the experiment file.
type SettingError = topology.SettingError
