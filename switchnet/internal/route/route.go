// Package route decides which channel a packet takes next. It knows nothing of time.
//
// A [Graph] is the fixed wiring, and a [View] is what is known of its faults and of who serves each node.
// A [Router] works from one view and from the packet's header. These are:
//
//   - [Table] holds the best routes to every target, as rows of bits (table.go, rows.go, pick.go).
//   - [OnDemand] finds the same routes packet by packet, where a table would be too large or is not ready (ondemand.go, lists.go).
//   - [Adaptive] and [Valiant] choose among the routes of either, and may read the credits of their device.
//   - [Ruled] follows a rule of package rule between two switches.
//   - [Trees] follows shift trees, and changes them through the tunnels between their roots (trees.go, roots.go).
//   - [Within] leads a packet between two processors of one node, where that needs no switch.
//   - [Escape] goes up and then down the ranks of a spanning forest, and so cannot deadlock (forest.go, updown.go).
//
// A table fills 64 rows at once (fill.go), for targets that lie close together (batches.go). It searches only the switches
// where each node hangs on one (pendants.go), and not even those where coordinates or sweeps give the routes (grid.go, sweeps.go).
// After faults it keeps the rows that still apply (renumber.go), and repairs them if the faults are few (repair.go).
//
// A route on demand is first read from the healthy graph (codes.go, fans.go), by its codes, coordinates, hops or landmarks
// (grid.go, hops.go, landmarks.go). If that one is broken, a search from both ends finds another (shifts.go, bidirectional.go, search.go).
//
// Routes begin and end by a processor's ways to the switches (access.go, exits.go), which a sender loads evenly (outlets.go, spread.go).
// dijkstra.go and levels.go hold the state of searches.
//
// Beside the routers, [Detours] leads round a link that has just died, [Flood] times the notices of faults,
// and [Loads] adds up what a router's routes put on each channel.
package route

// Router chooses the next channel of a packet. Devices that know different things need a Router and a View each.
type Router interface {
	// Update follows the view, which has been built again.
	Update()
	// Next returns the channel that a packet asks for at its device, or NoChannel if there is no route.
	// With it comes the class of virtual channels that the packet must use, or AnyClass.
	// It may be asked again at the same device.
	Next(p *Packet) (channel int32, class int)
	// Redirect gives a packet its target when it has come from another view, or from before an Update. It reports false if there is none.
	Redirect(p *Packet) bool
	// Resume prepares a packet to go on from a switch that is off its route. It reports false if it cannot.
	Resume(p *Packet) bool
}

// Answers of Router.Next.
const (
	NoChannel int32 = -1
	AnyClass  int   = -1
)

// Header is what a source says of a packet. It stays the same when the packet is sent again, except for the salt.
type Header struct {
	Salt     uint32 // decides every random choice on the way
	From, To Address
	Sender   Device
	Receiver Device // NoDevice unless a message names one
}

// Packet is what a router sees of a packet. The fields that every hop reads come first.
type Packet struct {
	Ahead    uint8 // the port of At that leads straight on, or NoPort
	pinned   bool  // it follows a list of channels that its router has chosen
	escaping bool
	leg      leg
	At       Device // where the head is, or is going
	Target   int32  // where its route ends; see View.TargetFor
	Hops     int32  // channels claimed, so 0 at the sender
	Header
	Role int32 // the sender's; see View.Role
	Slot int32 // a small number that no other packet under way has

	// What these hold is up to the router.
	path        int32
	start, goal Device
	memo        uint32
}

// Begin puts a packet at its sender. It copies the header field by field: a wider load of fields
// that have just been written would stall, which costs a small machine a twentieth of its speed.
func (p *Packet) Begin(h *Header, role, target, slot int32) {
	p.Salt, p.From, p.To, p.Sender, p.Receiver = h.Salt, h.From, h.To, h.Sender, h.Receiver
	p.At, p.Hops, p.Role, p.Target, p.Slot = h.Sender, 0, role, target, slot
	p.pinned, p.escaping, p.leg = false, false, homeward
}

// InTransit reports whether a packet has left its sender, and follows no list of channels.
func (p *Packet) InTransit() bool { return p.Hops > 0 && !p.pinned }

// Plain reports whether a packet is InTransit on a best route to its receiver, so that Table.Onward can lead it.
func (p *Packet) Plain() bool { return p.InTransit() && p.leg == homeward }

// NoPort is beyond the ports among which a packet can go straight on.
const NoPort = 63

// retarget is Redirect for a router that can lead a packet to any target from anywhere.
func (v *View) retarget(p *Packet) bool {
	p.pinned = false
	if p.leg == outward {
		p.leg = homeward
	}
	p.Role, p.Target = v.Role(p.Sender, p.From), v.TargetFor(&p.Header)
	return p.Target >= 0 && (p.Hops > 0 || p.Role >= 0)
}
