package render

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/faults/table"
)

func written(format Format, tables ...*table.Table) string {
	var out, aside strings.Builder
	if err := Write(&out, &aside, format, Result{Version: "1", Tables: tables}); err != nil {
		panic(err)
	}
	return out.String() + aside.String()
}

func oneColumn(cells ...table.Cell) *table.Table {
	t := &table.Table{Name: "t"}
	for _, c := range cells {
		t.Add(table.Show("x", c))
	}
	return t
}

func TestEachFormat(t *testing.T) {
	main, notes := &table.Table{Name: "main"}, &table.Table{Name: table.NotesTable.Name}
	main.Add(table.Show("node", table.Int(-3)), table.Show("latency_p99", table.Null()), table.Keep("ok", table.Bool(true)),
		table.Show("s", table.Float(0.123456)), table.Show("s_low", table.Float(0.1)), table.Show("s_high", table.Float(0.2)),
		table.Show("speed", table.Performance(0.5)))
	notes.Add(table.Show("note", table.Text("-a|b")))
	for format, want := range map[Format]string{
		Terminal: `main
 node  latency_p99                        s  speed
---------------------------------------------------
   -3            -  0.1235 [0.1000, 0.2000]    P/2

notes
 note
------
 -a|b
`,
		Markdown: `## main

| node | latency_p99 | ok | s | s_low | s_high | speed |
| ---: | ---: | ---: | ---: | ---: | ---: | ---: |
| -3 |  | yes | 0.1235 | 0.1000 | 0.2000 | 0.5000 |

## notes

| note |
| --- |
| -a\|b |
`,
		CSV: "node,latency_p99,ok,s,s_low,s_high,speed\n-3,,true,0.123456,0.1,0.2,0.5\nnote: -a|b\n",
		JSON: `{
  "version": "1",
  "config": null,
  "tables": {
    "main": [
      {"node": -3, "latency_p99": null, "ok": true, "s": 0.123456, "s_low": 0.1, "s_high": 0.2, "speed": 0.5}
    ],
    "notes": [
      {"note": "-a|b"}
    ]
  }
}
`,
	} {
		if got := written(format, main, notes); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", format, got, want)
		}
	}
}

func TestNotesOnFatalSetsComeOnlyWithThatTable(t *testing.T) {
	sets, notes := table.FatalSetsTable.New(), table.NotesTable.New()
	sets.Add(table.FatalSetSize.Of(2)...)
	notes.Add(table.Note(sets.Name, "the search gave up")...)
	for only, want := range map[string]bool{"": false, "t": false, sets.Name: true, notes.Name: true} {
		var out strings.Builder
		err := Write(&out, &out, Terminal, Result{Tables: table.Set{oneColumn(table.Int(1)), sets, notes}, Only: only})
		if err != nil || strings.Contains(out.String(), "gave up") != want {
			t.Errorf("--table %q: %v\n%s", only, err, &out)
		}
	}
}

func TestNumbersForPeople(t *testing.T) {
	f, p := table.Float, table.Performance
	for want, cells := range map[string][]table.Cell{
		"375 1430":                    {f(375), f(1430)},
		"9.25 112.50 0.50":            {f(9.25), f(112.5), f(0.5)},
		"0.500 0.9999999 1.000":       {f(0.5), f(0.9999999), f(1)},
		"0.2500 1.20e-09 0":           {f(0.25), f(1.2e-9), f(0)},
		"0 P 2P P/2 3P/2 7P/6 0.770P": {p(0), p(1), p(2), p(0.5), p(1.5), p(0.5 + 2.0/3), p(0.77)},
	} {
		got := strings.Join(strings.Fields(written(Terminal, oneColumn(cells...)))[3:], " ")
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestASmallFigureKeepsItsInterval(t *testing.T) {
	tab := &table.Table{Name: "t"}
	for _, p := range []float64{0.03, 5.4e-5} {
		tab.Add(table.Show("p", table.Float(p)), table.Show("p_low", table.Float(p*0.995)), table.Show("p_high", table.Float(p*1.005)))
	}
	if got := written(Terminal, tab); !strings.Contains(got, "5.40e-05 [5.37e-05, 5.43e-05]") || !strings.Contains(got, "0.03000 [0.02985, 0.03015]") {
		t.Error(got)
	}
}

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{"=1+1": "'=1+1", "@x": "'@x", "\u00a0=x": "'\u00a0=x", "+1": "'+1", "-x": "'-x", "\t=1": `\u0009=1`, "a=b": "a=b",
		"01": "'01", "1T": "1T", "T1": "T1", "1e3": "'1e3", "3/4": "'3/4", "Mar-1": "'Mar-1", "TRUE": "'TRUE", "'x": "''x", "a;=1": "a;'=1", "8x8": "8x8", "10y": "10y",
		"2024-01-02T03:04": "'2024-01-02T03:04", `a,"b"`: `a,"b"`} {
		records, err := csv.NewReader(strings.NewReader(written(CSV, oneColumn(table.Text(text))))).ReadAll()
		if err != nil || records[1][0] != want {
			t.Errorf("%q is %q in CSV: %v", text, records, err)
		}
	}
	if got, want := markdownText("<b>[a](b) `c` _d_ e_f a~b~c &lt; \\|"), "\\<b\\>\\[a\\](b) \\`c\\` \\_d\\_ e_f a\\~b\\~c \\&lt; \\\\\\|"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	const hostile = "a\x1b[2J\r\n\x7f\u009b\u202e\u2028b"
	for _, format := range Formats() {
		if out := written(format, oneColumn(table.Text(hostile))); strings.ContainsAny(out, "\x1b\r\x7f\u009b\u202e\u2028") {
			t.Errorf("%s lets control characters through: %q", format, out)
		}
	}
	var back struct {
		Tables map[string][]map[string]string
	}
	if err := json.Unmarshal([]byte(written(JSON, oneColumn(table.Text(hostile)))), &back); err != nil || back.Tables["t"][0]["x"] != hostile {
		t.Errorf("JSON gives back %q: %v", back, err)
	}
}

func TestAnyTableFitsTheTerminalAndLosesNothing(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(rapid.StringOfN(rapid.RuneFrom([]rune("xx _.世")), 1, 12, -1).Draw(t, "text"), rapid.IntRange(1, 15).Draw(t, "times"))
	})
	rapid.Check(t, func(t *rapid.T) {
		tab := &table.Table{Name: "t"}
		columns, labels := rapid.IntRange(1, 14).Draw(t, "columns"), rapid.IntRange(0, 3).Draw(t, "labels")
		letters := 0
		for range 2 {
			var row []table.Field
			for i := range columns {
				cell := table.Int(rapid.Int64().Draw(t, "number"))
				if i%3 == 0 {
					cell = table.Text(text.Draw(t, "cell"))
					letters += strings.Count(cell.String(), "x")
				}
				f := table.Show(fmt.Sprint("a_rather.long_heading_", i), cell)
				f.Label = i < labels
				row = append(row, f)
			}
			tab.Add(row...)
		}
		out := written(Terminal, tab)
		if width(out) > Width || strings.Count(out, "x") < letters {
			t.Fatalf("%d wide, with %d of %d letters:\n%s", width(out), strings.Count(out, "x"), letters, out)
		}
	})
}

func TestEveryFormatWarnsOfAPartialResultAndHidesExtraTables(t *testing.T) {
	extra, notes := oneColumn(table.Text("hidden")), &table.Table{Name: table.NotesTable.Name}
	extra.Name, extra.Extra = "hidden", true
	notes.Add(table.Show("note", table.Text("older")))
	for _, format := range Formats() {
		for _, only := range []string{"", "t", table.NotesTable.Name} {
			var out strings.Builder
			err := Write(&out, &out, format, Result{Partial: "shard 3 is missing", Only: only, Tables: table.Set{extra, oneColumn(table.Int(1)), notes}})
			if s := out.String(); err != nil || strings.Contains(s, "hidden") || !strings.Contains(s, "PARTIAL RESULT: shard 3 is missing") || !strings.Contains(s, "older") {
				t.Errorf("%s of %q: %v\n%s", format, only, err, s)
			}
		}
	}
	if len(notes.Rows) != 1 || len(notes.Columns) != 1 {
		t.Errorf("the caller's notes were changed: %v", notes)
	}
}

func TestAMachineThatDeliversNothingDoesNotSeemToDeliverMost(t *testing.T) {
	name, figures := table.DeliveredShare.Name, &table.Table{Name: "t"}
	figures.Add(table.Show(name, table.Float(0)), table.Keep(name+"_low", table.Float(0)), table.Keep(name+"_high", table.Float(0.975)))
	if text := written(Terminal, figures); strings.Contains(text, "<") || !slices.Contains(strings.Fields(text), "0") {
		t.Error(text)
	}
}

func TestAFigureThatWasNeverSeenIsGivenAsItsBound(t *testing.T) {
	for _, c := range []struct {
		value, low, high float64
		terminal, latex  string
	}{
		{0, 0, 7.7e-6, "<7.70e-06", `$<7.70{\times}10^{-6}$`},
		{1, 0.9963, 1, ">0.9963", "$>0.9963$"},
		{0, 0, 0, "0", "0 "},
		{0, -0.25, 0.25, "0", "0 "},
	} {
		figures := &table.Table{Name: "t"}
		figures.Add(table.Show("x", table.Float(c.value)), table.Keep("x_low", table.Float(c.low)), table.Keep("x_high", table.Float(c.high)))
		if words := strings.Fields(written(Terminal, figures)); words[len(words)-1] != c.terminal {
			t.Errorf("%+v: %q", c, words)
		}
		if text := written(LaTeX, figures); !strings.Contains(text, "\\midrule\n"+c.latex) {
			t.Errorf("%+v: %s", c, text)
		}
	}
}

func TestMinorColumnsGiveWayOnlyIfThatSavesABlock(t *testing.T) {
	campaign := table.CampaignTable.New()
	campaign.Add(table.CampaignTable.Row(table.Cost.Of(375), table.Trials.Of(1000), table.Violations.Of(0), table.RecoveryCyclesMean.Of(table.Estimate{Value: 9}))...)
	for room, want := range map[int]string{36: "cost trials violations recovery", 35: "trials violations"} {
		var headings []string
		blocks := layOut(campaign, false, room)
		for _, c := range blocks[0] {
			headings = append(headings, c.heading)
		}
		if got := strings.Join(headings, " "); got != want || len(blocks) > 1 {
			t.Errorf("in %d characters: %s, in %d blocks", room, got, len(blocks))
		}
	}
}

func TestANoteOnImportanceComesOnlyWithItsTable(t *testing.T) {
	importance, notes := table.ImportanceTable.New(), table.NotesTable.New()
	importance.Add(table.Show("part", table.Text("ranked")))
	notes.Add(table.Note(importance.Name, "caveat")...)
	notes.Add(table.Note("seed", "other")...)
	for _, format := range Formats() {
		for _, only := range []string{"", "t", importance.Name, notes.Name} {
			var out strings.Builder
			err := Write(&out, &out, format, Result{Only: only, Tables: table.Set{oneColumn(table.Int(1)), importance, notes}})
			s := out.String()
			if want := strings.Contains(s, "ranked") || only == notes.Name; err != nil || strings.Contains(s, "caveat") != want || !strings.Contains(s, "other") {
				t.Errorf("%s of %q: %v\n%s", format, only, err, s)
			}
		}
	}
}
