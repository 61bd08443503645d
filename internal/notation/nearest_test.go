package notation_test

import (
	"slices"
	"testing"

	"github.com/tritnet/tritnet/internal/notation"
)

func TestNearest(t *testing.T) {
	choices := slices.Values([]string{"direct", "simple", "switched", "switched-advanced", "hybrid"})
	for text, want := range map[string]string{
		"HYBRID": "hybrid", "hybird": "hybrid", "switch": "switched", "switched_adv.": "switched-advanced", "smple": "simple", "": "direct",
	} {
		if got := notation.Nearest(text, choices); got != want {
			t.Errorf("Nearest(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestOnlyANearMissIsSuggested(t *testing.T) {
	choices := slices.Values([]string{"mesh", "torus", "ring", "fat-tree", "debruijn", "hypercube", "run", "seed"})
	for text, want := range map[string]string{
		"mseh": "mesh", "MESH": "mesh", "toros": "torus", "fattree": "fat-tree", "de_brujin": "debruijn", "hyper": "hypercube", "rnu": "run", "sed": "seed",
		"kautz": "", "tree": "", "xyz": "", "x": "", "": "", "star": "", "butterfly": "",
	} {
		if got := notation.NearMiss(text, choices); got != want {
			t.Errorf("%q gets %q, want %q", text, got, want)
		}
	}
}
