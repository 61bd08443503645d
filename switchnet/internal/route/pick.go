package route

import (
	"math/bits"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// setBits lists the set bits of each byte.
var setBits = func() (t [256]struct {
	at    [8]uint8
	count uint64
}) {
	for b := range t {
		for m := uint8(b); m != 0; m &= m - 1 {
			t[b].at[t[b].count] = uint8(bits.TrailingZeros8(m))
			t[b].count++
		}
	}
	return t
}()

// window returns up to 64 bits of a target's row.
func (t *table) window(target, from, to int32) uint64 {
	return t.bitsFrom(uint32(target), uint32(from)) & (^uint64(0) >> ((from - to) & 63))
}

func (t *table) bitsFrom(target, from uint32) uint64 {
	i := uint(target)*uint(t.width) + uint(from>>6)
	return t.words[i+1]<<1<<(^from&63) | t.words[i]>>(from&63)
}

// Among returns first plus the place of one of the bits of a set that is not empty, each equally often.
func Among(set uint8, first int32, salt uint32) int32 {
	s := &setBits[set]
	return first + int32(s.at[rule.Toss(salt, int(first), int(s.count))&7])
}

// pick returns one of the set bits in a range of a target's row, or -1: that of the port
// ahead if it is set, and else each equally often.
func (t *table) pick(target, from, to int32, ahead uint8, salt uint32) int32 {
	if to-from <= 64 {
		m := t.window(target, from, to)
		if straight := m & (1 << (ahead & 63)) &^ (1 << NoPort); straight != 0 {
			return from + int32(ahead)
		}
		low := 0
		if to-from > 8 {
			low = bits.TrailingZeros64(m)
			m >>= uint(low) & 63
		}
		if m-1 < 255 {
			return int32(low) + Among(uint8(m), from, salt)
		}
	}
	return t.pickWide(target, from, to, salt)
}

// count counts the set bits in a range of a target's row.
func (t *table) count(target, from, to int32) (set int) {
	for at := from; at < to; at += 64 {
		set += bits.OnesCount64(t.window(target, at, min(to, at+64)))
	}
	return set
}

func (t *table) pickWide(target, from, to int32, salt uint32) int32 {
	skip := rule.Toss(salt, int(from), t.count(target, from, to))
	for at := from; at < to; at += 64 {
		for m := t.window(target, at, min(to, at+64)); m != 0; m &= m - 1 {
			if skip == 0 {
				return at + int32(bits.TrailingZeros64(m))
			}
			skip--
		}
	}
	return -1
}
