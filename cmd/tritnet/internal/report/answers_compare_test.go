package report

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/faults/table"
)

func TestATradeOffFollowsFromTheIntervals(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		designs := &table.Table{}
		var failures [2]estimate
		var costs [2]float64
		for i := range failures {
			value, margin := float64(rapid.IntRange(4, 20).Draw(t, "value"))/128, float64(rapid.IntRange(0, 3).Draw(t, "margin"))/128
			failures[i], costs[i] = estimate{value, value - margin, value + margin}, float64(100*rapid.IntRange(3, 5).Draw(t, "cost"))
			addCampaign(designs, costs[i], failures[i], label("case", table.Text(fmt.Sprint("d", i))))
		}
		text := contest{designs: rowsOf(designs, nil), keys: []string{"case"}}.tradeOff()
		for i, own := range failures {
			other := failures[1-i]
			trades := costs[i] < costs[1-i] && own.value > other.value
			if strings.HasPrefix(text, fmt.Sprint("the design “d", i)) != trades {
				t.Fatalf("d%d: %s", i, text)
			}
			saving := fmt.Sprintf(" %.0f%% less", 100*(costs[1-i]-costs[i])/costs[1-i])
			if trades && (strings.Contains(text, "nearly") != (own.high <= 2*other.low) || strings.Contains(text, "times as high") != (other.high < own.low) || !strings.Contains(text, saving)) {
				t.Fatal(text)
			}
		}
	})
}
