package switchnet

// crowded reports whether the buffers at a channel's end are more than an eighth full, and from when that may change.
// Late packets then leave the channel to those in transit. Without this, overload fills all buffers and most packets must escape.
func (n *Network) crowded(c int32) (full bool, until Cycle) {
	flits, falling := n.datapath.uncredited(c)
	until = never
	if falling {
		until = n.now + 1
	}
	return flits > int32(n.channels[c].roundTrip())+n.config.credits()/8, until
}

// warning is what a switch remembers of the oldest jammed packet that has lately left it.
type warning struct{ born, until Cycle }

// These were chosen by the throughput at load 1 of meshes and dragonflies with failed links.
const (
	jamTimeouts     = 12 // for which a packet must stand still to be jammed, with one ordinary virtual channel
	warningTimeouts = 32 // for which its warning lasts
)

// warn notes that a jammed packet leaves its device. Sources learn of a jam in no other way before it has grown to reach them.
func (n *Network) warn(p *packet, out *channel) {
	if int(p.At) >= n.switches {
		return
	}
	if w := &n.warnings[p.At]; w.until <= n.now || p.born <= w.born {
		*w = warning{p.born, n.now + warningTimeouts*n.timeoutOf(out)}
	}
}

// pausedUntil returns the cycle before which a late packet may not ask for a channel, because an older one was jammed.
func (n *Network) pausedUntil(p *packet) Cycle {
	if w := n.warnings[p.At]; w.born < p.born && p.state&escaping == 0 {
		return w.until
	}
	return 0
}
