package cli_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/clitest"
)

const simple, switched, advanced, hybrid = "simple", "switched", "switched-advanced", "hybrid"

var paperLayouts = []string{simple, switched, advanced, hybrid}

// sweptValues label a row. Those that its command does not sweep are zero.
type sweptValues struct {
	Rank     int    `json:"topology.rank"`
	Tunnels  string `json:"nodes.artificial_tunnels"`
	Routing  string `json:"network.routing"`
	Doubling int    `json:"network.cycles_per_doubling"`
}

// layoutRow holds the columns that docs/layouts.md speaks of.
type layoutRow struct {
	sweptValues
	Case, Mechanism, Criterion, Key, Below, Above string

	Cost, Assumed, Lowest, Highest float64

	Ports        float64 `json:"switch_degree_max"`
	Fatal        int     `json:"smallest_fatal_set"`
	Failure      float64 `json:"failure_probability"`
	AtTenth      float64 `json:"failure_probability_tenth"`
	Latency      float64 `json:"latency_mean"`
	Relay        float64 `json:"relay_share"`
	Saturation   float64 `json:"saturation_throughput"`
	Sustained    float64 `json:"saturation_load"`
	Finished     float64 `json:"finished_trials"`
	Median       float64 `json:"completion_cycles_p50"`
	MedianLow    float64 `json:"completion_cycles_p50_low"`
	MedianHigh   float64 `json:"completion_cycles_p50_high"`
	Recovery     float64 `json:"worst_recovery_cycles_mean"`
	RecoveryLow  float64 `json:"worst_recovery_cycles_mean_low"`
	RecoveryHigh float64 `json:"worst_recovery_cycles_mean_high"`
	LowestSure   float64 `json:"lowest_high"`
	HighestSure  float64 `json:"highest_low"`
}

type layoutRows []layoutRow

// layoutTables are the results of one command.
type layoutTables struct{ Designs, Ranking, Mechanisms, Sensitivity, Summary, Campaign, Workload layoutRows }

// first returns the first row that matches, or else an empty one.
func (rows layoutRows) first(matches func(layoutRow) bool) layoutRow {
	if i := slices.IndexFunc(rows, matches); i >= 0 {
		return rows[i]
	}
	return layoutRow{}
}

func (rows layoutRows) at(layout string, values sweptValues) layoutRow {
	return rows.first(func(r layoutRow) bool { return r.Case == layout && r.sweptValues == values })
}

func (rows layoutRows) of(layout string) layoutRow { return rows.at(layout, sweptValues{}) }

// all is false without rows, so that no claim holds for lack of results.
func (rows layoutRows) all(holds func(layoutRow) bool) bool {
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(r layoutRow) bool { return !holds(r) })
}

// least returns the layout with the least figure at the swept values.
func (rows layoutRows) least(values sweptValues, figure func(layoutRow) float64) string {
	least := simple
	for _, layout := range paperLayouts {
		if figure(rows.at(layout, values)) < figure(rows.at(least, values)) {
			least = layout
		}
	}
	return least
}

func costOf(r layoutRow) float64    { return r.Cost }
func failureOf(r layoutRow) float64 { return r.Failure }
func atTenthOf(r layoutRow) float64 { return r.AtTenth }
func latencyOf(r layoutRow) float64 { return r.Latency }

// The commands of the page, in its order.
const (
	plainTerms = iota
	fullTerms
	byRank
	byRouting
	withJob
	withUGAL
	withFig6
	layoutCommands
)

var bothTerms = []int{plainTerms, fullTerms}

// layoutClaims are the conclusions of the page, each with the commands whose results must bear it out.
var layoutClaims = []struct {
	what     string
	commands []int
	holds    func(layoutTables) bool
}{
	{"switched fails most by far, since one fault is fatal", bothTerms, func(c layoutTables) bool {
		s := c.Designs.of(switched)
		return s.Fatal == 1 && c.Designs.all(func(r layoutRow) bool { return r == s || r.Fatal == 2 && 10*r.Failure < s.Failure })
	}},
	{"hybrid fails more often than simple, unless its VNS is more reliable", bothTerms, func(c layoutTables) bool {
		return c.Designs.of(hybrid).Failure > c.Designs.of(simple).Failure && c.Ranking.of(hybrid).AtTenth < c.Ranking.of(simple).AtTenth
	}},
	{"hybrid never fails least", []int{plainTerms, fullTerms, byRank, withFig6}, func(c layoutTables) bool {
		return c.Designs.all(func(r layoutRow) bool {
			return c.Designs.least(r.sweptValues, failureOf) != hybrid && c.Ranking.least(r.sweptValues, atTenthOf) != hybrid
		})
	}},
	{"with a VNS at a tenth, switched-advanced fails least", []int{plainTerms, fullTerms, byRank}, func(c layoutTables) bool {
		return c.Ranking.all(func(r layoutRow) bool { return c.Ranking.least(r.sweptValues, atTenthOf) == advanced })
	}},
	{"without tunnels and backups, three layouts fail over ten times as often", bothTerms, func(c layoutTables) bool {
		return c.Designs.all(func(r layoutRow) bool {
			bare := c.Mechanisms.first(func(m layoutRow) bool { return m.Case == r.Case && m.Mechanism == "none" })
			return r.Case == switched || bare.Failure > 10*r.Failure
		})
	}},
	{"simple is the cheapest", []int{plainTerms}, func(c layoutTables) bool {
		return c.Designs.least(sweptValues{}, costOf) == simple
	}},
	{"hybrid costs as much as simple at rank 4, and less above", []int{byRank}, func(c layoutTables) bool {
		return c.Designs.all(func(r layoutRow) bool {
			ratio := c.Designs.at(hybrid, r.sweptValues).Cost / c.Designs.at(simple, r.sweptValues).Cost
			return (math.Abs(ratio-1) < 0.01) == (r.Rank == 4) && (ratio < 0.99) == (r.Rank > 4)
		})
	}},
	{"switched-advanced fails least at rank 3, and more than hybrid from rank 5", []int{byRank}, func(c layoutTables) bool {
		return c.Designs.least(sweptValues{Rank: 3, Tunnels: "node"}, failureOf) == advanced && c.Designs.all(func(r layoutRow) bool {
			return r.Case != advanced || r.Tunnels != "node" || (r.Failure > c.Designs.at(hybrid, r.sweptValues).Failure) == (r.Rank >= 5)
		})
	}},
	{"with switch tunnels, simple fails least", []int{byRank}, func(c layoutTables) bool {
		return c.Designs.all(func(r layoutRow) bool {
			return r.Case == simple || c.Designs.at(simple, sweptValues{Rank: r.Rank, Tunnels: "switch"}).Failure < r.Failure
		})
	}},
	{"simple has the lowest latency until large switches are slower, and then hybrid", []int{byRouting}, func(c layoutTables) bool {
		return c.Summary.all(func(r layoutRow) bool {
			return c.Summary.least(r.sweptValues, latencyOf) == []string{simple, hybrid}[r.Doubling]
		})
	}},
	{"adaptive routing changes latency by under 1%", []int{byRouting}, func(c layoutTables) bool {
		return c.Summary.all(func(r layoutRow) bool {
			r.Routing = "adaptive"
			return math.Abs(c.Summary.at(r.Case, r.sweptValues).Latency/r.Latency-1) < 0.01
		})
	}},
	{"the job sets only switched apart", []int{withJob}, func(c layoutTables) bool {
		return c.Workload.all(func(r layoutRow) bool {
			return c.Workload.all(func(other layoutRow) bool {
				return (r.MedianLow > other.MedianHigh) == (r.Case == switched && other.Case != switched)
			})
		})
	}},
	{"switched-advanced recovers last", []int{withJob}, func(c layoutTables) bool {
		return c.Campaign.of(advanced).RecoveryLow > max(c.Campaign.of(simple).RecoveryHigh, c.Campaign.of(hybrid).RecoveryHigh)
	}},
	{"ugal restores the throughput of simple", []int{withUGAL}, func(c layoutTables) bool {
		return c.Summary.of(simple).Sustained > 0.9
	}},
	{"relaying cuts simple to 0.3 while hybrid keeps 0.9, and switch tunnels avoid it", []int{withFig6}, func(c layoutTables) bool {
		node := sweptValues{Tunnels: "node"}
		relaying := c.Designs.at(simple, node)
		spared := c.Designs.at(simple, sweptValues{Tunnels: "switch"})
		return relaying.Relay > 0 && roundsTo(relaying.Saturation, "0.3") &&
			roundsTo(c.Designs.at(hybrid, node).Saturation, "0.9") && roundsTo(spared.Saturation, "0.9")
	}},
}

func (c layoutTables) changed(change func(index int, r *layoutRow)) layoutTables {
	for _, rows := range []*layoutRows{&c.Designs, &c.Ranking, &c.Mechanisms, &c.Sensitivity, &c.Summary, &c.Campaign, &c.Workload} {
		*rows = slices.Clone(*rows)
		for i := range *rows {
			change(i, &(*rows)[i])
		}
	}
	return c
}

// swapped returns wrong results, in which two layouts have each other's names.
func (c layoutTables) swapped(a, b string) layoutTables {
	return c.changed(func(_ int, r *layoutRow) {
		switch r.Case {
		case a:
			r.Case = b
		case b:
			r.Case = a
		}
	})
}

// falsified returns every swap of two layouts, and results in which one latency is 2% too high.
func (c layoutTables) falsified() []layoutTables {
	wrong := []layoutTables{c.changed(func(i int, r *layoutRow) {
		if i == 0 {
			r.Latency *= 1.02
		}
	})}
	for i, a := range paperLayouts {
		for _, b := range paperLayouts[:i] {
			wrong = append(wrong, c.swapped(a, b))
		}
	}
	return wrong
}

func runLayoutCommand(t *testing.T, command string) layoutTables {
	args := submatches(`('[^']*'|\S+)`, command)[1:]
	for i := range args {
		args[i] = strings.Trim(args[i], "'")
	}
	var result struct{ Tables layoutTables }
	clitest.Check(t, json.Unmarshal([]byte(run(t, append(args, "--format", "json")...)), &result))
	return result.Tables
}

func checkLayoutClaims(t *testing.T, command int, results layoutTables) {
	for _, claim := range layoutClaims {
		if !slices.Contains(claim.commands, command) {
			continue
		}
		if !claim.holds(results) {
			t.Errorf("command %d does not show that %s", command+1, claim.what)
		}
		if !slices.ContainsFunc(results.falsified(), func(wrong layoutTables) bool { return !claim.holds(wrong) }) {
			t.Errorf("all wrong results of command %d also show that %s", command+1, claim.what)
		}
	}
}

func TestPublishedFiguresOnLayouts(t *testing.T) {
	text := readPage(t, "docs/layouts.md").text
	commands := submatches(`(?m)^(tritnet .*)$`, strings.ReplaceAll(text, "\\\n", ""))
	if len(commands) != layoutCommands {
		t.Fatalf("the page has %d commands, and %d are checked", len(commands), layoutCommands)
	}
	if !long() {
		checkLayoutClaims(t, byRouting, runLayoutCommand(t, strings.Replace(commands[byRouting], "3..6", "3..4", 1)))
		return
	}
	var results layoutResults
	for i, command := range commands {
		results[i] = runLayoutCommand(t, command)
		checkLayoutClaims(t, i, results[i])
	}
	checkLayoutTables(t, text, results)
}
