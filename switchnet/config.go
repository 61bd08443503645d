package switchnet

import (
	"math/bits"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// Delivery says which of a node's processors receives a packet.
type Delivery string

// The kinds of delivery.
const (
	Balanced Delivery = "balanced" // spread over servers and switches
	Nearest  Delivery = "nearest"  // the closest server
)

// Choices lists the kinds.
func (Delivery) Choices() []Delivery { return []Delivery{Balanced, Nearest} }

// Switching says when a packet may move on.
type Switching string

// The kinds of switching.
const (
	CutThrough      Switching = "cut-through"       // when the next buffer has room for all of it
	Wormhole        Switching = "wormhole"          // flit by flit
	StoreAndForward Switching = "store-and-forward" // as CutThrough, once its tail has arrived
)

// Choices lists the kinds.
func (Switching) Choices() []Switching { return []Switching{CutThrough, Wormhole, StoreAndForward} }

// Router says how switches work under wormhole switching. Under the other kinds they are Ideal.
type Router string

// The kinds of router.
const (
	// Classic is the textbook router. A link's virtual channels share one input of the crossbar, and
	// a head spends all but the last two of its cycles at the front of its buffer.
	Classic Router = "classic"
	// Ideal gives every virtual channel an input of its own, and pipelines all of a head's cycles.
	Ideal Router = "ideal"
)

// Choices lists the routers.
func (Router) Choices() []Router { return []Router{Classic, Ideal} }

// Avoidance says whether deadlock is ruled out.
type Avoidance string

// The choices of avoidance.
const (
	AutoAvoidance Avoidance = "auto" // by the rule's own classes of virtual channels, or else by an escape route
	NoAvoidance   Avoidance = "none" // every packet may use every virtual channel
)

// Choices lists the settings.
func (Avoidance) Choices() []Avoidance { return []Avoidance{AutoAvoidance, NoAvoidance} }

// Recovery says who finds new routes and roles after a fault.
type Recovery string

// The kinds of recovery.
const (
	Distributed Recovery = "distributed" // the devices, with control packets
	Instant     Recovery = "instant"     // the emulator, by Network.Reroute; an ideal bound
)

// Choices lists the kinds.
func (Recovery) Choices() []Recovery { return []Recovery{Distributed, Instant} }

// Auto stands for a span of cycles that follows from the machine.
const Auto Cycle = -1

// Limits on a configuration.
const (
	MaxCycle           Cycle = 1_000_000_000 // the length of a run, settling included
	MaxDelay           Cycle = 1_000_000     // detection and retry
	MaxRouteCycles     Cycle = 100_000_000   // and a lease
	MaxHopCycles       Cycle = 10_000        // one link or device
	MaxDoublingCycles  Cycle = 500           // keeps the delay of a channel within 15 bits
	MaxVirtualChannels       = 32
	MaxFlitBytes             = 1 << 20
	MaxFlits                 = 4096 // a packet or a buffer
)

// MaxTries is how often a packet may find no route before it is lost.
const MaxTries = 8

// Config holds the parameters of the network.
type Config struct {
	Routing Routing
	// Rule makes the rule of a Routing that is not built in. It is a pointer so that Configs can be compared.
	Rule *rule.Maker
	// Shortcuts lets Adaptive, Valiant and UGAL take tunnels wherever they are faster, as Shortcut does.
	Shortcuts         bool
	DeadlockAvoidance Avoidance
	Delivery          Delivery
	Switching         Switching
	Router            Router
	VirtualChannels   int // at least 2 where one is kept for escape routes
	BufferFlits       int // per virtual channel
	FlitBytes         int // what a flit of a message carries
	LinkCycles        Cycle
	SwitchCycles      Cycle
	VNSCycles         Cycle
	InnerCycles       Cycle // of an inner network
	ProcessorCycles   Cycle
	CyclesPerDoubling Cycle   // see DeviceCycles
	FlitErrorRate     float64 // the chance that a link damages a flit, and so must send its packet again
	DetectionCycles   Cycle
	RetryCycles       Cycle
	Recovery          Recovery
	Detours           bool // a device steers round a fault as soon as it notices it
	// These two are for Distributed, and may be Auto.
	RouteCycles, LeaseCycles Cycle
}

// DefaultConfig returns the defaults of the experiment file.
func DefaultConfig() Config {
	return Config{
		Routing: Tunnel, Delivery: Balanced, Switching: CutThrough, Router: Classic, DeadlockAvoidance: AutoAvoidance,
		VirtualChannels: 4, BufferFlits: 16, FlitBytes: 16,
		LinkCycles: 1, SwitchCycles: 2, VNSCycles: 1, InnerCycles: 1, ProcessorCycles: 10,
		DetectionCycles: 32, RetryCycles: 256,
		Recovery: Distributed, Detours: true, RouteCycles: Auto, LeaseCycles: Auto,
	}
}

// Doublings counts how often 8 ports must be doubled to reach so many.
func Doublings(ports int) int { return bits.Len(uint(max(ports-1, 0) / 8)) }

// DeviceCycles returns the time that a head spends in a device with so many ports. All but processors are crossbars, which are slower if large.
func (c Config) DeviceCycles(kind Kind, ports int) Cycle {
	if kind == Processor {
		return c.ProcessorCycles
	}
	return [...]Cycle{Switch: c.SwitchCycles, VNS: c.VNSCycles, InnerNetwork: c.InnerCycles}[kind] + c.CyclesPerDoubling*Cycle(Doublings(ports))
}

// credits counts those of a channel whose buffers are empty.
func (c Config) credits() int32 { return int32(c.VirtualChannels * c.BufferFlits) }
