package goal

import (
	"bytes"
	"hash/maphash"
)

// labelTable finds the operations of one rank by their labels. It is a hash table with linear probing that holds only
// their numbers, since a map of strings would take more memory than the schedule.
type labelTable struct {
	schedule *Schedule
	seed     maphash.Seed
	slots    []slot // a power of 2, and at most three quarters are used
	used     int
}

type slot struct {
	hash uint32 // 0 in a free one
	id   int32
}

func (t *labelTable) reset() {
	// As a rule, the next rank has about as many.
	if size := len(t.slots); size == 0 || t.used < size/8 {
		t.slots = make([]slot, 16)
	}
	clear(t.slots)
	t.used = 0
}

// find returns the slot of a label, or else the free one where it belongs.
func (t *labelTable) find(label []byte) (at *slot, hash uint32) {
	hash = uint32(maphash.Bytes(t.seed, label)) | 1<<31
	return t.probe(hash, func(s slot) bool { return s.hash == hash && bytes.Equal(t.schedule.label(s.id), label) }), hash
}

func (t *labelTable) probe(hash uint32, is func(slot) bool) *slot {
	for i := hash; ; i++ {
		if s := &t.slots[i&uint32(len(t.slots)-1)]; s.hash == 0 || is(*s) {
			return s
		}
	}
}

func (t *labelTable) get(label []byte) (id int32, ok bool) {
	s, _ := t.find(label)
	return s.id, s.hash != 0
}

// put adds a label, unless an operation has it already. It returns the one that has it now.
func (t *labelTable) put(label []byte, id int32) int32 {
	s, hash := t.find(label)
	if s.hash != 0 {
		return s.id
	}
	*s = slot{hash, id}
	t.used++
	if old := t.slots; 4*t.used > 3*len(old) {
		t.slots = make([]slot, 2*len(old))
		for _, s := range old {
			if s.hash != 0 {
				*t.probe(s.hash, func(slot) bool { return false }) = s
			}
		}
	}
	return id
}
