package route

import (
	"runtime/debug"

	"github.com/tritnet/tritnet/switchnet/internal/hugepages"
)

// table holds, for each target, one bit per channel and exit: whether a best route takes it.
// A device's channels are neighbouring bits, so a hop costs one load.
// Rows are computed when first needed, a block of 64 targets at a time, and repaired after faults.
type table struct {
	words   []uint64
	width   int    // words per row
	ready   []bool // by target
	filler  filler
	batches batches
	batch   []int32
}

// reset gives the table a row for each target, with room for some columns. No row is ready.
func (t *table) reset(p *View, columns int32) {
	t.width = int(columns+63) / 64
	// One more word lets pick read past the end of the last row.
	words := len(p.targets)*t.width + 1
	if t.outgrows(words) {
		t.words = nil
		debug.FreeOSMemory()
	}
	t.words = hugepages.Advise(resize(t.words, words))
	t.ready = resize(t.ready, len(p.targets))
	clear(t.ready)
	t.filler.reset(p, t.width)
	t.batches.order = t.batches.order[:0]
}

// outgrows reports whether a large table needs new memory. Its old memory is then given back first, or the process would hold both.
func (t *table) outgrows(words int) bool {
	const large = 32 << 20
	return words > cap(t.words) && 8*cap(t.words) > large
}

func (t *table) rowOf(target int32) []uint64 {
	return t.words[int(target)*t.width:][:t.width]
}

func (t *table) has(target, column int32) bool {
	return t.words[int(target)*t.width+int(column>>6)]>>(column&63)&1 != 0
}

func (t *table) flip(target, column int32) {
	t.words[int(target)*t.width+int(column>>6)] ^= 1 << (column & 63)
}

// need makes sure that a target's row is ready.
func (t *table) need(target int32) {
	if !t.ready[target] {
		t.fill(target)
	}
}

// fill computes a target's row, and with it up to 63 others that are missing.
func (t *table) fill(target int32) {
	t.batch = t.batch[:0]
	for _, i := range t.batches.around(t.filler.view, target) {
		if len(t.batch) == 64 {
			break
		}
		if !t.ready[i] {
			t.ready[i], t.batch = true, append(t.batch, i)
		}
	}
	columns := t.filler.run(t.batch)
	for w := range t.width {
		square := (*[64]uint64)(columns[64*w:])
		if row, alike := oneRow(square); alike {
			for _, target := range t.batch {
				t.words[int(target)*t.width+w] = row
			}
			continue
		}
		transpose(square)
		for i, target := range t.batch {
			t.words[int(target)*t.width+w] = square[i]
		}
	}
}

// oneRow returns the word that all 64 targets have for some columns, if they agree. Far from a patch of targets they mostly do.
func oneRow(columns *[64]uint64) (row uint64, alike bool) {
	for i, targets := range columns {
		if targets+1 > 1 {
			return 0, false
		}
		row |= targets & 1 << i
	}
	return row, true
}

// transpose mirrors a square of bits by swapping ever smaller quarters.
func transpose(a *[64]uint64) {
	swapQuarters(a, 32, 0x00000000ffffffff)
	swapQuarters(a, 16, 0x0000ffff0000ffff)
	swapQuarters(a, 8, 0x00ff00ff00ff00ff)
	swapQuarters(a, 4, 0x0f0f0f0f0f0f0f0f)
	swapQuarters(a, 2, 0x3333333333333333)
	swapQuarters(a, 1, 0x5555555555555555)
}

func swapQuarters(a *[64]uint64, size int, mask uint64) {
	for j := range 32 {
		i := (j + j&-size) & 63
		swap := (a[i]>>size ^ a[(i+size)&63]) & mask
		a[i] ^= swap << size
		a[(i+size)&63] ^= swap
	}
}
