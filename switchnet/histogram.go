package switchnet

import (
	"math"
	"math/bits"
)

// Histogram counts spans of cycles: exactly below 2048, and to within 0.1% above.
// It keeps the longest exactly. The zero value is empty.
type Histogram struct {
	counts  []int64
	longest Cycle
}

const histogramBits = 11 // significant bits kept

func bucketOf(c Cycle) int {
	shift := max(0, bits.Len32(uint32(c))-histogramBits)
	return shift<<(histogramBits-1) + int(c>>shift)
}

// bucketTop returns the largest span in a bucket.
func bucketTop(b int) Cycle {
	shift := max(0, b>>(histogramBits-1)-1)
	return Cycle((b-shift<<(histogramBits-1)+1)<<shift - 1)
}

func (h *Histogram) extend(buckets int) {
	if more := buckets - len(h.counts); more > 0 {
		h.counts = append(h.counts, make([]int64, more)...)
	}
}

// Add counts a span, which is not negative.
func (h *Histogram) Add(c Cycle) {
	b := bucketOf(c)
	h.extend(b + 1)
	h.counts[b]++
	h.longest = max(h.longest, c)
}

// Merge adds the counts of another histogram.
func (h *Histogram) Merge(o *Histogram) {
	h.extend(len(o.counts))
	for b, count := range o.counts {
		h.counts[b] += count
	}
	h.longest = max(h.longest, o.longest)
}

// Reset empties the histogram.
func (h *Histogram) Reset() { *h = Histogram{counts: h.counts[:0]} }

// Count returns the number of spans.
func (h *Histogram) Count() int64 { return h.AtMost(h.longest) }

// AtMost counts the spans up to c.
func (h *Histogram) AtMost(c Cycle) (count int64) {
	if c < 0 {
		return 0
	}
	for _, n := range h.counts[:min(len(h.counts), bucketOf(c)+1)] {
		count += n
	}
	return count
}

// Quantile returns the least span that a share q of all do not exceed. Count must be positive.
func (h *Histogram) Quantile(q float64) Cycle {
	// The small allowance keeps 0.07 of 100 from rounding up to 8.
	total := h.Count()
	left := min(max(int64(math.Ceil(q*float64(total)*(1-1e-15))), 1), total)
	for b, count := range h.counts {
		if left -= count; left <= 0 {
			return min(bucketTop(b), h.longest)
		}
	}
	panic("switchnet: quantile of an empty histogram")
}

// Delay is a packet's latency or one of its two parts.
type Delay int

// The delays.
const (
	Latency     Delay = iota // from creation to the tail's arrival
	SourceWait               // up to the head's last departure from the source
	NetworkTime              // the rest

	// Delays counts them.
	Delays = 3
)

// Histograms holds each delay of some packets.
type Histograms [Delays]Histogram

func (h *Histograms) add(created, departed, arrived Cycle) {
	whole, wait, rest := uint(arrived-created), uint(departed-created), uint(arrived-departed)
	// Most spans have a bucket of their own, and are no longer than an earlier one.
	if a, b, c := h[Latency].counts, h[SourceWait].counts, h[NetworkTime].counts; whole < 1<<histogramBits && whole < uint(len(a)) && wait < uint(len(b)) && rest < uint(len(c)) {
		a[whole]++
		b[wait]++
		c[rest]++
		return
	}
	h[Latency].Add(Cycle(whole))
	h[SourceWait].Add(Cycle(wait))
	h[NetworkTime].Add(Cycle(rest))
}

// Merge adds the packets of other histograms.
func (h *Histograms) Merge(o *Histograms) {
	for d := range h {
		h[d].Merge(&o[d])
	}
}
