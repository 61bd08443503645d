package cli_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layoutResults has the results of each command of docs/layouts.md.
type layoutResults [layoutCommands]layoutTables

// figures returns what a layout's cell must show, for each row of the page's table of figures.
func (all layoutResults) figures(layout string) map[string][]float64 {
	plain := all[plainTerms].Designs.of(layout)
	full := all[fullTerms].Designs.of(layout)
	large := all[byRank].Designs.at(layout, sweptValues{Rank: 6, Tunnels: "node"})
	job := all[withJob].Workload.of(layout)
	return map[string][]float64{
		"Cost":                     {plain.Cost, full.Cost},
		"Cost, rank 6":             {large.Cost},
		"Switch ports, rank 4 → 6": {full.Ports, large.Ports},
		"Failure, %":               {100 * plain.Failure, 100 * full.Failure},
		"with a VNS at a tenth":    {100 * all[plainTerms].Ranking.of(layout).AtTenth, 100 * all[fullTerms].Ranking.of(layout).AtTenth},
		"with switch tunnels":      {100 * all[byRank].Designs.at(layout, sweptValues{Rank: 4, Tunnels: "switch"}).Failure},
		"at rank 6":                {100 * large.Failure},
		"Latency at load 0.1":      {plain.Latency, full.Latency},
		"Saturation":               {plain.Saturation, full.Saturation},
		"Jobs finished, of 200":    {job.Finished},
		"Median job, 1,000 cycles": {job.Median / 1000},

		"Mean worst recovery in recovered trials, cycles": {all[withJob].Campaign.of(layout).Recovery},
	}
}

// tableUnder returns the cells below a header, without backticks.
func tableUnder(header, page string) (rows [][]string) {
	_, rest, _ := strings.Cut(strings.ReplaceAll(page, "`", ""), header+"\n")
	table, _, _ := strings.Cut(rest, "\n\n")
	for _, row := range submatches(`(?m)^\| (.*) \|$`, table) {
		rows = append(rows, strings.Split(row, " | "))
	}
	return rows
}

// wrongCells compares the page's two tables of numbers with results.
func (all layoutResults) wrongCells(page string) (wrong []string) {
	figures := tableUnder("| Figure | "+strings.Join(paperLayouts, " | ")+" |", page)
	limits := tableUnder("| Lead | Key | Assumed | Holds | Beyond noise to | Then |", page)
	if len(figures) == 0 || len(limits) == 0 {
		return []string{"a table is missing"}
	}
	for _, cells := range figures {
		for i, layout := range paperLayouts {
			got := all.figures(layout)[cells[0]]
			if !slices.EqualFunc(got, strings.Split(cells[i+1], " → "), roundsTo) {
				wrong = append(wrong, fmt.Sprintf("%s of %s is %v, not %s", cells[0], layout, got, cells[i+1]))
			}
		}
	}
	for _, cells := range limits {
		r := all[fullTerms].Sensitivity.first(func(r layoutRow) bool { return r.Case+": "+r.Criterion == cells[0] && r.Key == cells[1] })
		shows := func(direction, rival string, figures ...float64) bool {
			limit, found := strings.CutPrefix(cells[3], direction)
			return found && rival == cells[5] && slices.EqualFunc(figures, []string{cells[2], limit, cells[4]}, roundsTo)
		}
		if !shows("down to ", r.Below, r.Assumed, r.Lowest, r.LowestSure) && !shows("up to ", r.Above, r.Assumed, r.Highest, r.HighestSure) {
			wrong = append(wrong, fmt.Sprintf("%q is not a limit in %+v", cells, r))
		}
	}
	return wrong
}

// checkLayoutTables also shows that no number in a table goes unchecked, by making each wrong in turn.
func checkLayoutTables(t *testing.T, page string, results layoutResults) {
	for _, problem := range results.wrongCells(page) {
		t.Error(problem)
	}
	numbers := regexp.MustCompile(`(?:[|→]|down to|up to) ([\d.]+) `).FindAllStringSubmatchIndex(page, -1)
	for _, at := range numbers {
		if mistaken := page[:at[2]] + "1" + page[at[2]:]; len(results.wrongCells(mistaken)) == 0 {
			t.Errorf("a wrong number passes in place of %s", page[at[2]:at[3]])
		}
	}
	t.Logf("compared %d numbers", len(numbers))
}

// roundsTo reports whether a text shows a value, to as many decimals as it has.
func roundsTo(value float64, text string) bool {
	shown, err := strconv.ParseFloat(text, 64)
	_, decimals, _ := strings.Cut(text, ".")
	return err == nil && math.Abs(value-shown) <= 0.500001*math.Pow10(-len(decimals))
}

func TestAFigureOnLayoutsMustBeRightToItsLastDigit(t *testing.T) {
	for text, right := range map[string]bool{"3": true, "3.4": true, "3.45": true, "3.44": false, "3.5": false, "4": false, "": false} {
		if roundsTo(3.449, text) != right {
			t.Errorf("%q shows 3.449: want %v", text, right)
		}
	}
}
