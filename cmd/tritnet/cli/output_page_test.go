package cli_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/clitest"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

var update = flag.Bool("update", false, "write docs/output.md anew")

func TestOutputPageMatchesTheDeclarations(t *testing.T) {
	const path = "../../../docs/output.md"
	want := outputPage()
	if *update {
		clitest.Check(t, os.WriteFile(path, []byte(want), 0o644))
	}
	got, err := os.ReadFile(path)
	clitest.Check(t, err)
	if string(got) != want {
		t.Error("docs/output.md is out of date; run go test ./cmd/tritnet/cli -run TestOutputPage -update")
	}
}

// The prose of the page. Code is between ‹ and ›, since a raw string cannot hold a backquote.
const (
	outputIntro = `<!-- Generated from faults/table and the protocols' columns: go test ./cmd/tritnet/cli -run TestOutputPage -update -->

# Tables and columns

Every [command](commands.md) gives named tables, and every format renders the same ones.

- ‹case› and the swept keys are the leading columns.
- A figure X that is marked ± comes with X_low and X_high: its 95% interval, by the methods of [campaigns.md](campaigns.md).
- A sampled 0 or 1 is no certainty. The terminal, LaTeX and reports print its other bound instead, as in ‹<0.003682›, except for a delivered or connected share.
- A figure that does not exist, such as the latency of no packets, is null.
- The terminal shows only the main columns, some under the heading given in brackets. It drops minor ones from a wide table, and names the tables that it leaves out.
- A table that ‹--table› names is always there, even without rows.

`
	protocolsIntro = `
## Protocols

Each [protocol](protocols.md) has a table that is named by its kind, and covers the whole run. Most have these columns.
`
	protocolTotals = `
It also sums up each column X:

|Under ‹run›|In a campaign|
|---|---|
|‹violations›, and other totals|the sum|
|yes/no|X counts the trials with yes, and X_share ± is their share|
|a count or a whole time|X_mean ±, over the X_trials trials in which it is not null|
|a mean, a share or a speed|the same, under the name X ±|
|marked †, since a stall or a lost node could improve it|the same over the ‹whole› trials alone, and X_degraded_mean ± or X_degraded ± over those that hold with nodes lost|
|the worst of a run|also X_max, over all trials|
|text|each value, with its number of trials|
`
)

func protocolColumns() map[string][]protocol.Column {
	columns := map[string][]protocol.Column{}
	for _, fresh := range configs.Builtin().Protocols {
		columns[fresh().Kind()] = fresh().(protocol.Tabulated).Columns()
	}
	return columns
}

type pageWriter struct{ strings.Builder }

func (w *pageWriter) printf(format string, args ...any) { fmt.Fprintf(&w.Builder, format, args...) }

func outputPage() string {
	w := new(pageWriter)
	w.printf("%s|Command|Tables, besides [notes](#notes) and those of [protocols](#protocols)|\n|---|---|\n", outputIntro)
	for _, c := range table.Commands {
		var links []string
		for _, name := range c.TableNames() {
			links = append(links, fmt.Sprintf("[%s](#%[1]s)", name))
		}
		w.printf("|`%s`|%s|\n", c.Name, strings.Join(links, ", "))
	}
	w.printf("\n|Unit|Meaning|\n|---|---|\n")
	for _, u := range []table.Unit{table.UnitCycles, table.UnitLoad, table.UnitP, table.UnitCost, table.UnitShare} {
		w.printf("|%s|%s|\n", u, u.Meaning())
	}
	for _, namesakes := range groupBy(table.Schemas(), func(s *table.Schema) string { return s.Name }) {
		w.section(namesakes)
	}
	w.protocols()
	return strings.NewReplacer("‹", "`", "›", "`").Replace(w.String())
}

// section describes the tables of one name under one heading, so that a link needs only the name.
func (w *pageWriter) section(namesakes []*table.Schema) {
	w.printf("\n## %s\n", namesakes[0].Name)
	for _, s := range namesakes {
		intro := s.Meaning
		if len(namesakes) > 1 {
			intro = strings.TrimSpace("**Under `" + commandOf(s) + "`.** " + intro)
		}
		if intro != "" {
			w.printf("\n%s\n", intro)
		}
		var homes []*table.Schema
		byHome := map[*table.Schema][]table.Definition{}
		for _, e := range s.Entries {
			if e.Home != s && byHome[e.Home] == nil {
				homes = append(homes, e.Home)
			}
			byHome[e.Home] = append(byHome[e.Home], e.Definition)
		}
		w.columns(byHome[s])
		for i, home := range homes {
			if i == 0 {
				w.printf("\n")
			}
			w.printf("- As in [%s](#%[1]s): %s.\n", home.Name, nameList(byHome[home], false))
		}
	}
}

func commandOf(s *table.Schema) string {
	return table.Commands[slices.IndexFunc(table.Commands, func(c table.Command) bool { return slices.Contains(c.Tables, s) })].Name
}

func unitOf(d table.Definition) string {
	return cmp.Or(string(d.Unit), map[table.Kind]string{table.KindBool: "yes/no", table.KindText: "text"}[d.Kind], "number")
}

// groupBy keeps the order in which the keys first come.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	for _, item := range items {
		at := slices.IndexFunc(groups, func(group []T) bool { return key(group[0]) == key(item) })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

// columns gives one row to the columns that share a meaning. A row has one unit, or one for each column.
func (w *pageWriter) columns(all []table.Definition) {
	if len(all) > 0 {
		w.printf("\n|Column|Unit|Meaning|\n|---|---|---|\n")
	}
	for _, group := range groupBy(all, func(d table.Definition) string { return d.Meaning }) {
		rows := groupBy(group, unitOf)
		if len(group) <= 3 {
			rows = [][]table.Definition{group}
		}
		for _, row := range rows {
			var units []string
			for _, d := range row {
				units = append(units, unitOf(d))
			}
			if len(groupBy(row, unitOf)) == 1 {
				units = units[:1]
			}
			w.printf("|%s|%s|%s|\n", nameList(row, true), strings.Join(units, ", "), strings.ReplaceAll(row[0].Meaning, "|", `\|`))
		}
	}
}

func nameList(columns []table.Definition, headings bool) string {
	names := make([]string, len(columns))
	for i, d := range columns {
		names[i] = "`" + d.Name + "`"
		if d.Interval != table.NoInterval {
			names[i] += "±"
		}
		if headings && d.Short != "" && d.Short != d.Name {
			names[i] += " (" + d.Short + ")"
		}
	}
	return strings.Join(names, ", ")
}

func (w *pageWriter) protocols() {
	define := func(kind string, columns []protocol.Column) (defined []table.Definition) {
		for _, c := range columns {
			d := table.FigureOf(kind, c).Run
			if c.Whole {
				d.Meaning += " †"
			}
			defined = append(defined, d)
		}
		return defined
	}
	definitions := func(s *table.Schema) (defined []table.Definition) {
		for _, e := range s.Entries {
			defined = append(defined, e.Definition)
		}
		return defined
	}
	common, kinds := protocol.WatchColumns(), protocolColumns()
	w.printf("%s", protocolsIntro)
	w.columns(append(define("", common), definitions(table.ProtocolRun)...))
	w.printf("\nA campaign with `method: emulate` has these.\n")
	w.columns(definitions(table.ProtocolCampaign))
	w.printf("%s", protocolTotals)
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		w.printf("\n### %s\n", kind)
		own := slices.DeleteFunc(slices.Clone(kinds[kind]), func(c protocol.Column) bool { return slices.Contains(common, c) })
		lacking := slices.DeleteFunc(slices.Clone(common), func(c protocol.Column) bool {
			return slices.ContainsFunc(kinds[kind], func(other protocol.Column) bool { return other.Name == c.Name })
		})
		w.columns(define(kind, own))
		if len(lacking) > 0 {
			w.printf("\nIt lacks %s.\n", nameList(define(kind, lacking), false))
		} else if len(own) == 0 {
			w.printf("\nIt has only the common columns.\n")
		}
	}
}
