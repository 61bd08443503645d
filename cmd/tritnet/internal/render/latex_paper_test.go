package render

import (
	"math"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults/table"
)

func TestAPaperTableIsOneTabularWithPlainHeadings(t *testing.T) {
	designs, notes := table.DesignsTable.New(), table.NotesTable.New()
	notes.Add(table.Note("key", "a remark")...)
	pattern := table.Fields{{Column: table.Column{Name: "traffic.pattern", Label: true}, Cell: table.Text("worst")}}
	for range 2 * latexLines {
		designs.Add(table.Join(pattern, table.Pareto.Of(true), table.FailureProbability.Of(table.Estimate{Value: math.NaN(), Low: 0.25, High: 0.5}),
			table.Fields{table.Keep("switch_degree_max", table.Int(7)), table.Keep("latency_p90", table.Int(40))})...)
	}
	r := Result{
		Title: "title", Settings: []string{"setting"}, Tables: table.Set{designs, notes},
		Only: designs.Name, Columns: []string{"switch_degree_max", "failure_probability", "latency_p90"},
	}
	var out, aside strings.Builder
	if err := Write(&out, &aside, LaTeX, r); err != nil {
		t.Fatal(err)
	}
	got := out.String()
	if !strings.Contains(got, "pattern & degree & probability & ") || !strings.Contains(got, " & switch & failure & ") || !strings.Contains(got, "percentile") ||
		!strings.Contains(got, `worst & 7 &  {\scriptsize [0.25, 0.50]} & 40`) || strings.Count(got, `\begin{tabular}`) != 1 {
		t.Error(got)
	}
	for _, unwanted := range []string{"title", "setting", "remark", "designs", `\textbf`} {
		if strings.Contains(got, unwanted) {
			t.Errorf("it has %s", unwanted)
		}
	}
	if aside.String() != "note: key: a remark\n" {
		t.Errorf("the notes are %q", &aside)
	}
	r.Partial = "half is missing"
	if err := Write(&out, &aside, LaTeX, r); err != nil || !strings.Contains(out.String(), r.Warning()) {
		t.Errorf("a partial result is not marked: %v", err)
	}
}

func TestNoTwoColumnsOfATableHaveTheSameHeading(t *testing.T) {
	for _, s := range table.Schemas() {
		named := map[string]string{}
		for _, e := range s.Entries {
			words, unit := paperHeading(e.Definition)
			if other, taken := named[words+string(unit)]; taken && other != e.Name {
				t.Errorf("%s and %s of %s are both %q", other, e.Name, s.Name, words)
			}
			named[words+string(unit)] = e.Name
		}
	}
}
