package compare

import (
	"math"
	"testing"

	"github.com/tritnet/tritnet/faults/table"
)

func TestADifferenceMustBeBothSureAndLargeToLead(t *testing.T) {
	for _, c := range []struct {
		low, value, high float64
		want             order
	}{
		{0.1, 0.2, 0.3, same}, {-0.9, 0, 0.9, same}, {1, 1, 1, better}, {0.5, 1.5, 2.5, better},
		{0.1, 0.9, 1.7, unsure}, {-0.1, 2, 4.1, unsure}, {math.NaN(), 0.1, math.NaN(), unsure},
	} {
		ahead, behind := table.Estimate{Value: c.value, Low: c.low, High: c.high}, table.Estimate{Value: -c.value, Low: -c.high, High: -c.low}
		if got, reverse := signBeyond(1, ahead), signBeyond(1, behind); got != c.want || reverse != c.want.reverse() {
			t.Errorf("%v gives %v, and its reverse %v", c, got, reverse)
		}
	}
}
