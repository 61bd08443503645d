package switchnet

import "math/bits"

// PartSet is a set of parts, one bit each. Nil is the empty set, for reading.
type PartSet []uint64

// NewPartSet returns a set with room for every part of the hardware.
func (h *Hardware) NewPartSet(parts ...Part) PartSet {
	s := make(PartSet, (h.Parts()+63)/64)
	for _, p := range parts {
		s.Put(p, true)
	}
	return s
}

// Has reports whether p is in the set.
func (s PartSet) Has(p Part) bool {
	w := uint(p) / 64
	return w < uint(len(s)) && s[w]>>(uint(p)%64)&1 != 0
}

// Put adds p to the set or removes it.
func (s PartSet) Put(p Part, in bool) {
	if in {
		s[p/64] |= 1 << (p % 64)
	} else {
		s[p/64] &^= 1 << (p % 64)
	}
}

// List returns the members in ascending order.
func (s PartSet) List() []Part {
	var parts []Part
	for i, w := range s {
		for ; w != 0; w &= w - 1 {
			parts = append(parts, Part(64*i+bits.TrailingZeros64(w)))
		}
	}
	return parts
}

// Endpoint is a processor that can send and receive for an address.
type Endpoint struct {
	Processor Device
	// Ports are the links that it may use for this address, working or not.
	Ports []Link
	// Share is the part of its speed that the address gets. An endpoint with none is on standby:
	// it gets no new traffic, but can send what it holds.
	Share float64
}

// View is what the machine knows of itself. Routes follow from it.
type View struct {
	Failed PartSet
	// Endpoints holds, by address, processors that can all reach one another.
	// An address with no positive share is lost.
	Endpoints [][]Endpoint
}
