package recovery

// Wiring says which devices are linked. Every device passes control packets on, even one that relays no traffic.
type Wiring struct {
	Ports  []Port
	First  []int32 // the ports of device d are First[d] to First[d+1]-1
	Links  int
	Voters int    // devices 0 to Voters-1, which are the switches
	Serves []bool // by device: it can have roles
}

// Port is one end of a link.
type Port struct {
	Link int32
	Peer int32 // the device at the other end
	Far  int32 // the port there
}

// NewWiring returns that of some links, each given by its two devices.
func NewWiring(serves []bool, voters int, links [][2]int32) *Wiring {
	w := &Wiring{Ports: make([]Port, 2*len(links)), First: make([]int32, len(serves)+1), Links: len(links), Voters: voters, Serves: serves}
	for _, ends := range links {
		w.First[ends[0]+1]++
		w.First[ends[1]+1]++
	}
	for d := range serves {
		w.First[d+1] += w.First[d]
	}
	used := make([]int32, len(serves))
	for l, ends := range links {
		a, b := w.First[ends[0]]+used[ends[0]], w.First[ends[1]]+used[ends[1]]
		w.Ports[a], w.Ports[b] = Port{int32(l), ends[1], b}, Port{int32(l), ends[0], a}
		used[ends[0]]++
		used[ends[1]]++
	}
	return w
}

// Devices counts them.
func (w *Wiring) Devices() int { return len(w.Serves) }

// Timing holds the spans that devices are set up with, in cycles.
type Timing struct {
	Routes int64 // for computing routes
	Lease  int64
	// Hop is the longest that word of an epoch takes to get one device further: an Invite's way
	// over a link, and then the time to notice that the link has died under it.
	Hop int64
}

// Set is a set of devices or links, one bit each.
type Set []uint64

func newSet(size int) Set { return make(Set, (size+63)/64) }

// Has reports whether i is in the set.
func (s Set) Has(i int32) bool { return s[i/64]>>(i%64)&1 != 0 }

func (s Set) add(i int32) { s[i/64] |= 1 << (i % 64) }
