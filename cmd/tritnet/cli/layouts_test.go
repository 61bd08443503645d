package cli_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/clitest"
)

const simple, switched, advanced, hybrid = "simple", "switched", "switched-advanced", "hybrid"

// comparedRow holds the columns of compare's tables that docs/layouts.md speaks of.
type comparedRow struct {
	Case, Versus, Mechanism, Bottleneck string

	Rank           int     `json:"topology.rank"`
	VNS            float64 `json:"campaign.probability.vns"`
	Tunnels        string  `json:"nodes.artificial_tunnels"`
	Backups        string  `json:"nodes.backups"`
	Cost           float64
	Pareto         bool
	Degree         int     `json:"switch_degree_max"`
	Performance    float64 `json:"performance_mean"`
	Delivered      float64 `json:"delivered_share"`
	FailureAtTenth float64 `json:"failure_probability_tenth"`
	Fatal          int     `json:"smallest_fatal_set"`
	Failure        float64 `json:"failure_probability"`
	Low            float64 `json:"failure_probability_low"`
	High           float64 `json:"failure_probability_high"`
	Latency        float64 `json:"latency_mean"`
	Relay          float64 `json:"relay_share"`
	Saturation     float64 `json:"saturation_throughput"`
	PlaceEqual     int     `json:"place_equal"`
	PlaceAtTenth   int     `json:"place_tenth"`
	Best           string  `json:"best_in"`
	Worst          string  `json:"worst_in"`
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
		claim(alone(r.Best) == (r.Case != hybrid || r.Rank == 2), "each is alone in first place somewhere, but hybrid only at rank 2", r)
		claim(r.Case != hybrid || !alone(r.Worst), "hybrid is never alone in last place", r)
		claim(r.Case == hybrid || alone(r.Worst) == (r.Case != simple || r.Rank > 2), "the others are, simple from rank 3 on", r)
		claim(strings.Contains(r.Worst, "saturation") == (r.Case == switched && r.Rank > 2), "only switched falls behind in saturation, from rank 3 on", r)
	}
	for _, r := range c.Ranking {
		claim([2]int{r.PlaceEqual, r.PlaceAtTenth} == map[string][2]int{advanced: {1, 1}, simple: {2, 3}, hybrid: {3, 2}, switched: {4, 4}}[r.Case], "the places", r)
	}
	for _, r := range c.Designs {
		if s, a := c.Designs.find(r, simple), c.Designs.find(r, advanced); r.Case == hybrid {
			claim(r.Pareto && s.Cost < r.Cost && r.Cost < a.Cost, "hybrid is unbeaten and second in cost", r)
			claim(s.Latency < r.Latency == (r.Rank > 2) && r.Latency < a.Latency, "hybrid is first in latency at rank 2, and then second", r)
			claim(r.Failure > 1.35*a.Failure && r.Failure < 2.05*a.Failure, "hybrid fails 1.4 to 2 times as often as switched-advanced", r)
		}
		claim(r.Delivered == 1, "every packet is delivered", r)
		claim(strings.HasPrefix(r.Bottleneck, "proc/") && r.Saturation > 0.9*c.Designs.find(r, advanced).Saturation, "a processor's port limits all alike", r)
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
		claim(r.Delivered == 1, "every packet is delivered", r)
		claim(r.Relay > 0 == (r.Case == simple), "only simple pays with processor time", r)
		claim(r.Case != simple || r.Saturation < 0.36, "simple loses most of its throughput", r)
		claim(r.Case != hybrid || r.Saturation > 0.85, "hybrid keeps its throughput", r)
	}
}

// layoutCommands has, for each command of the page in turn, the check of its conclusions.
var layoutCommands = []struct {
	check func(compared, claim)
	quick string // the flags of a part that runs without TRITNET_LONG
	rank  int    // of a command that does not sweep it, and so has no such column
}{
	{allCounts, "", 0},
	{crossings(0.012, 0.015), "--sweep campaign.probability.vns=0.001,0.02 --set campaign.trials=300000", 2},
	{crossings(0.012, 0.015), "", 3},
	{crossings(0.009, 0.012), "", 4},
	{tunnelsAndBackups, "", 0},
	{forcedTunnels, "--case hybrid --set campaign.trials=1000", 2},
	{forcedTunnels, "", 4},
}

// swapped returns wrong results, in which simple and hybrid have each other's names.
func (c compared) swapped() compared {
	for _, rows := range []*comparedTable{&c.Designs, &c.Differences, &c.Mechanisms, &c.Ranking, &c.Choice} {
		*rows = slices.Clone(*rows)
		for i, r := range *rows {
			(*rows)[i].Case = cmp.Or(map[string]string{simple: hybrid, hybrid: simple}[r.Case], r.Case)
		}
	}
	return c
}

func falseClaims(check func(compared, claim), c compared) (found []string) {
	check(c, func(holds bool, what string, about comparedRow) {
		if !holds {
			found = append(found, fmt.Sprintf("%s: not so in %+v", what, about))
		}
	})
	return found
}

func runComparison(t *testing.T, line string, rank int) compared {
	var result struct{ Tables compared }
	clitest.Check(t, json.Unmarshal([]byte(run(t, clitest.Args(line, "--format", "json")...)), &result))
	c := result.Tables
	for _, rows := range []comparedTable{c.Designs, c.Ranking} {
		for i := range rows {
			rows[i].Rank = cmp.Or(rows[i].Rank, rank)
		}
	}
	return c
}

func TestPublishedFiguresOnLayouts(t *testing.T) {
	text := readPage(t, "docs/layouts.md").text
	commands := submatches(`(?m)^tritnet (.*)$`, text)
	if len(commands) != len(layoutCommands) {
		t.Fatalf("the page has %d commands, and %d are checked", len(commands), len(layoutCommands))
	}
	results := map[string]compared{}
	for i, c := range layoutCommands {
		line := strings.ReplaceAll(commands[i], "'", "")
		if !long() {
			if c.quick == "" {
				continue
			}
			line += " " + c.quick
		}
		result := runComparison(t, line, c.rank)
		for _, problem := range falseClaims(c.check, result) {
			t.Errorf("%s: %s", line, problem)
		}
		if len(falseClaims(c.check, result.swapped())) == 0 {
			t.Errorf("%s: the conclusions also hold for wrong results", line)
		}
		results[commands[i]] = result
	}
	if long() {
		checkLayoutTables(t, text, results)
	}
}
