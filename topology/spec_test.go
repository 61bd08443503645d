package topology_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/topology"
)

func TestBadSpecsNameTheirKeyAndRemedy(t *testing.T) {
	for _, c := range []struct {
		spec      topology.Spec
		key, want string
	}{
		{topology.Spec{Kind: "de-bruijn", Rank: 2}, "kind", "did you mean debruijn?"},
		{topology.Spec{Kind: topology.Excess}, "rank", "1 or more"},
		{topology.Spec{Kind: topology.Excess, Rank: 13}, "rank", "from 1 to 12"},
		{topology.Spec{Kind: topology.Excess, Rank: 40}, "rank", "from 1 to 12"},
		{topology.Spec{Kind: topology.Excess, Rank: math.MaxInt}, "rank", "from 1 to 12"},
		{topology.Spec{Kind: topology.Excess, Rank: 2, Radix: 3}, "radix", "remove the key"},
		{topology.Spec{Kind: topology.DeBruijn, Rank: 2}, "radix", "2 or more"},
		{topology.Spec{Kind: topology.DeBruijn, Rank: 21, Radix: 2}, "rank", "from 1 to 20"},
		{topology.Spec{Kind: topology.DeBruijn, Rank: 2, Radix: 1000}, "rank", "from 1 to 1"},
		{topology.Spec{Kind: topology.DeBruijn, Rank: 1, Radix: 4097}, "radix", "smaller radix"},
		{topology.Spec{Kind: topology.DeBruijn, Rank: 1, Radix: math.MaxInt}, "radix", "smaller radix"},
	} {
		_, err := c.spec.Build()
		var setting *topology.SettingError
		if !errors.As(err, &setting) || setting.Key != "topology."+c.key || !strings.Contains(setting.Problem, c.want) {
			t.Errorf("%+v: got %v, want %s and %q", c.spec, err, c.key, c.want)
		}
	}
}

func TestSpecsAtTheLimitsPass(t *testing.T) {
	for _, spec := range []topology.Spec{
		topology.DefaultSpec(),
		{Kind: topology.Excess, Rank: 12},
		{Kind: topology.DeBruijn, Rank: 20, Radix: 2},
		{Kind: topology.DeBruijn, Rank: 1, Radix: 4096},
	} {
		if err := spec.Check(); err != nil {
			t.Errorf("%+v: %v", spec, err)
		}
	}
}

func TestNearest(t *testing.T) {
	choices := slices.Values([]string{"direct", "simple", "switched", "switched-advanced", "hybrid"})
	for text, want := range map[string]string{
		"HYBRID": "hybrid", "hybird": "hybrid", "switch": "switched", "switched_adv.": "switched-advanced", "smple": "simple", "": "direct",
	} {
		if got := topology.Nearest(text, choices); got != want {
			t.Errorf("Nearest(%q) = %s, want %s", text, got, want)
		}
	}
}
