package faults_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults"
)

func ExampleParseSpan() {
	for _, text := range []string{"10 years", "50FIT", "2e3cycles"} {
		span, _ := faults.ParseSpan(text)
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
		"30min": 0.5, "90 minutes": 1.5, "900s": 0.25, "1800 secs": 0.5,
	} {
		span, err := faults.ParseSpan(text)
		if again, _ := faults.ParseSpan(span.String()); err != nil || span.Length() != want || again != span {
			t.Errorf("%q gives %v, %v, and then %v; want a length of %v", text, span, err, again, want)
		}
	}
}

func TestMistakesInSpans(t *testing.T) {
	for text, want := range map[string]string{
		"10": "10 has no unit; write 10h", "5e5": "5e5cycles", "10m": `"m" is not a unit`, "10 ms": "not a unit", "10ds": "not a unit",
		"h": "a number and its unit", "": "a number and its unit", "1y 6d": "a number and its unit", "inf h": "a number and its unit",
		"500,000h": "write 500_000", "1,5y": "write 1.5", "1 000 000 h": "write 1_000_000", "1e999h": "too large", "1e-6/h": "expected a number",
	} {
		if span, err := faults.ParseSpan(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, %v; want %q", text, span, err, want)
		}
	}
}

func FuzzParseSpan(f *testing.F) {
	for _, text := range []string{"24h", "1.5 Years", "5e-7 FIT", "1_000cycles", "1e15d", "−3 hrs", "10", "1,5h", "3ms", "1e3", "h"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		span, err := faults.ParseSpan(text)
		if err != nil {
			if span.Given() {
				t.Fatalf("%q gives both %v and %v", text, span, err)
			}
			return
		}
		if span.Unit == "" || math.IsNaN(span.Value) || math.IsInf(span.Value, 0) || strings.Contains(text, ",") {
			t.Fatalf("%q gives %+v", text, span)
		}
		if again, err := faults.ParseSpan(span.String()); err != nil || again != span {
			t.Fatalf("%q gives %v, which reads back as %v, %v", text, span, again, err)
		}
	})
}
