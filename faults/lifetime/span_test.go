package lifetime_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults/lifetime"
)

func ExampleParseSpan() {
	for _, text := range []string{"10 years", "50FIT", "2e3cycles"} {
		span, _ := lifetime.ParseSpan(text)
		fmt.Println(span, span.Length())
	}
	// Output:
	// 10y 87600
	// 50FIT 2e+07
	// 2000cycles 2000
}

func TestSpansAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]float64{
		"10y": 87600, "10 y": 87600, "10Y": 87600, "10\u00a0yrs": 87600, "5e5h": 5e5, "5E+5 H": 5e5, "50FIT": 2e7, "50 fit": 2e7, "50 FITs": 2e7,
		"2000cycles": 2000, "1 cycle": 1, "1_000_000h": 1e6, "1.5d": 36, ".5 days": 12, " 24 hours ": 24, "1e-3hr": 1e-3, "1e18h": 1e18,
	} {
		span, err := lifetime.ParseSpan(text)
		if again, _ := lifetime.ParseSpan(span.String()); err != nil || span.Length() != want || again != span {
			t.Errorf("%q gives %v, %v, and then %v; want a length of %v", text, span, err, again, want)
		}
	}
}

func TestMistakesInSpans(t *testing.T) {
	for text, want := range map[string]string{
		"10": "10 has no unit; write 10h", "5e5": "5e5cycles", "10m": `"m" is not a unit`, "10 s": "not a unit", "10ds": "not a unit",
		"h": "a number and its unit", "": "a number and its unit", "1y 6d": "a number and its unit", "inf h": "a number and its unit",
		"500,000h": "write 500_000", "1,5y": "write 1.5", "1 000 000 h": "write 1_000_000", "1e999h": "too large", "1e-6/h": "expected a number",
	} {
		if span, err := lifetime.ParseSpan(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, %v; want %q", text, span, err, want)
		}
	}
}
