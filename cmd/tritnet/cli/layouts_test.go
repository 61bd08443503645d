package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/cli"
	"github.com/tritnet/tritnet/configs"
)

const simple, switched, advanced, hybrid = "simple", "switched", "switched-advanced", "hybrid"

// comparedRow holds the columns of compare's tables that docs/layouts.md speaks of.
type comparedRow struct {
	Case, Versus, Mechanism string

	Rank         int     `json:"topology.rank"`
	VNS          float64 `json:"campaign.probability.vns"`
	Tunnels      string  `json:"nodes.artificial_tunnels"`
	Backups      string  `json:"nodes.backups"`
	Cost         float64
	Pareto       bool
	Fatal        int     `json:"smallest_fatal_set"`
	Failure      float64 `json:"failure_probability"`
	Low          float64 `json:"failure_probability_low"`
	High         float64 `json:"failure_probability_high"`
	Latency      float64 `json:"latency_mean"`
	Relay        float64 `json:"relay_share"`
	Saturation   float64 `json:"saturation_throughput"`
	PlaceEqual   int     `json:"place_equal"`
	PlaceAtTenth int     `json:"place_tenth"`
	Best         string  `json:"best_in"`
	Worst        string  `json:"worst_in"`
}

type comparedTable []comparedRow

type compared struct{ Designs, Differences, Mechanisms, Ranking, Choice comparedTable }

// find returns the one row with the labels of another.
func (rows comparedTable) find(like comparedRow, name string) comparedRow {
	return rows[slices.IndexFunc(rows, func(r comparedRow) bool {
		return r.Case == name && r.Rank == like.Rank && r.VNS == like.VNS && r.Tunnels == like.Tunnels && r.Backups == like.Backups
	})]
}

type claim func(holds bool, what string, about comparedRow)

func allCounts(c compared, claim claim) {
	alone := func(counts string) bool { return counts != "" && !strings.HasPrefix(counts, "tied") }
	for _, r := range c.Choice {
		claim(alone(r.Best) == (r.Case != hybrid), "all but hybrid are alone in first place somewhere", r)
		claim(r.Case != hybrid || !alone(r.Worst), "hybrid is never alone in last place", r)
		claim(r.Case == hybrid || alone(r.Worst), "the others are", r)
	}
	for _, r := range c.Ranking {
		claim([2]int{r.PlaceEqual, r.PlaceAtTenth} == map[string][2]int{advanced: {1, 1}, simple: {2, 3}, hybrid: {3, 2}, switched: {4, 4}}[r.Case], "the places", r)
	}
	for _, r := range c.Designs {
		if s, a := c.Designs.find(r, simple), c.Designs.find(r, advanced); r.Case == hybrid {
			claim(r.Pareto && s.Cost < r.Cost && r.Cost < a.Cost && s.Latency < r.Latency && r.Latency < a.Latency, "hybrid is unbeaten and in between", r)
		}
	}
}

// crossings checks between which rates simple overtakes hybrid, and then switched-advanced.
func crossings(lastAdvancedWin, firstSimpleWin float64) func(compared, claim) {
	return func(c compared, claim claim) {
		for _, r := range c.Differences {
			behindUpTo, aheadFrom := lastAdvancedWin, firstSimpleWin
			if r.Versus == hybrid {
				behindUpTo, aheadFrom = 0.003, 0.007
			}
			claim(r.Case != simple || (r.VNS > behindUpTo || r.Low > 0) && (r.VNS < aheadFrom || r.High < 0), "the crossing", r)
		}
		for _, r := range c.Designs {
			claim(r.Case != hybrid || r.Failure > min(c.Designs.find(r, simple).Failure, c.Designs.find(r, advanced).Failure), "hybrid never fails least", r)
		}
	}
}

func tunnelsAndBackups(c compared, claim claim) {
	for _, r := range c.Designs {
		other := func(tunnels, backups, name string) float64 {
			return c.Designs.find(comparedRow{Rank: r.Rank, Tunnels: tunnels, Backups: backups}, name).Failure
		}
		switch h := c.Designs.find(r, hybrid).Failure; {
		case r.Tunnels == "none" && r.Backups == "none":
			claim(h <= r.Failure, "with neither mechanism, hybrid fails least", r)
		case r.Case == switched:
			claim(r.Fatal == 1, "switched has a single point of failure", r)
		case r.Tunnels == "none" || r.Backups == "none":
			claim(r.Fatal == 1 && r.Failure < 1.05*h && h < 1.05*r.Failure, "one mechanism leaves the layouts alike", r)
		default:
			claim(r.Fatal == 2 && 10*r.Failure < other("none", "auto", r.Case), "both make it ten times better", r)
			if rank := c.Ranking.find(r, r.Case); r.Tunnels == "switch" && r.Case == simple {
				claim(2*r.Failure < other("node", "auto", simple) && rank.PlaceEqual == 1 && rank.PlaceAtTenth == 1, "switch tunnels make simple the winner", r)
			}
		}
	}
	for i, r := range c.Mechanisms {
		claim(r.Mechanism != "natural tunnels" || r.Failure > 0.99*c.Mechanisms[i-1].Failure, "natural tunnels change little", r)
	}
}

func forcedTunnels(c compared, claim claim) {
	for _, r := range c.Designs {
		claim(r.Relay > 0 == (r.Case == simple), "only simple pays with processor time", r)
		claim(r.Case != simple || r.Saturation < 0.36, "simple loses most of its throughput", r)
		claim(r.Case != hybrid || r.Saturation > 0.7, "hybrid keeps its throughput", r)
	}
}

func TestTheCommandsOnLayoutsGiveThePagesConclusions(t *testing.T) {
	page, err := os.ReadFile("../../../docs/layouts.md")
	if err != nil {
		t.Fatal(err)
	}
	commands := regexp.MustCompile(`(?m)^tritnet (.*)$`).FindAllStringSubmatch(string(page), -1)
	studies := []struct {
		check func(compared, claim)
		quick string // the flags of a part that runs without TRITNET_LONG
	}{
		{allCounts, ""},
		{crossings(0.012, 0.015), "--sweep campaign.probability.vns=0.001,0.02 --set campaign.trials=300000"},
		{crossings(0.012, 0.015), ""},
		{crossings(0.009, 0.012), ""},
		{tunnelsAndBackups, ""},
		{forcedTunnels, "--case hybrid --set campaign.trials=1000"},
		{forcedTunnels, ""},
	}
	if len(commands) != len(studies) {
		t.Fatalf("the page has %d commands, and %d are checked", len(commands), len(studies))
	}
	for i, s := range studies {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			line := strings.ReplaceAll(commands[i][1], "'", "") + " --format json "
			if os.Getenv("TRITNET_LONG") == "" {
				if line += s.quick; s.quick == "" {
					t.Skip("needs TRITNET_LONG=1")
				}
			}
			var stdout, stderr strings.Builder
			var result struct{ Tables compared }
			cli.Main(configs.Builtin(), strings.Fields(line), &stdout, &stderr)
			if err := json.Unmarshal([]byte(stdout.String()), &result); err != nil || len(result.Tables.Designs) == 0 {
				t.Fatalf("%s: %v, %s", line, err, &stderr)
			}
			s.check(result.Tables, func(holds bool, what string, about comparedRow) {
				if !holds {
					t.Errorf("%s: %s: not so in %+v", line, what, about)
				}
			})
		})
	}
}
