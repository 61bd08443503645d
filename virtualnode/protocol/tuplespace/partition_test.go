package tuplespace

import (
	"math"
	"strconv"
	"testing"
)

func TestATemplateFixesThePartitionOfWhatItMatches(t *testing.T) {
	values := []Value{Int(math.MinInt64), Int(-1), Int(math.MaxInt64), Float(0), Float(math.NaN()), Bool(true), String("")}
	for i := range 1000 {
		values = append(values, String("long common prefix "+strconv.Itoa(i)))
	}
	var counts [5]int
	for _, v := range values {
		p, fixed := Template{Is(v), Any(IntType)}.Partition(len(counts))
		if !fixed || p != (Tuple{v, Int(7)}).Partition(len(counts)) {
			t.Errorf("%v: partition %d, fixed %v", v, p, fixed)
		}
		counts[p]++
	}
	for _, count := range counts {
		if count < 150 {
			t.Errorf("the partitions hold %v", counts)
		}
	}
}
