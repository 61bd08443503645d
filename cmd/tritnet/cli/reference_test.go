package cli_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/clitest"
	"github.com/tritnet/tritnet/faults/table"
)

// tables returns the columns of the tables that a command gives. A table without rows has none.
func tables(t *testing.T, args []string) map[string][]string {
	var result struct {
		Tables map[string][]map[string]json.RawMessage
	}
	clitest.Check(t, json.Unmarshal([]byte(run(t, append(args, "--format", "json")...)), &result))
	columns := map[string][]string{}
	for name, rows := range result.Tables {
		columns[name] = nil
		if len(rows) > 0 {
			columns[name] = slices.Sorted(maps.Keys(rows[0]))
		}
	}
	return columns
}

// mismatches lists the columns that were emitted and not declared, and the reverse. Labels need no declaration.
func mismatches(s *table.Schema, emitted []string) (found []string) {
	var declared []string
	for _, e := range s.Entries {
		declared = append(declared, e.Names()...)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(emitted))) {
		if !slices.Contains(declared, name) && name != "case" && !strings.Contains(name, ".") {
			found = append(found, fmt.Sprintf("%s.%s is not declared", s.Name, name))
		}
	}
	for _, name := range declared {
		if !slices.Contains(emitted, name) {
			found = append(found, fmt.Sprintf("%s.%s is never emitted", s.Name, name))
		}
	}
	return found
}

func TestMismatchesAreFound(t *testing.T) {
	got := mismatches(table.FindingsTable, []string{"case", "topology.rank", "trial", "extra"})
	if want := []string{"findings.extra is not declared", "findings.finding is never emitted"}; !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestCommandsEmitTheDeclaredColumnsAndNoOthers(t *testing.T) {
	t.Parallel()
	const short = " --set run.warmup=100 --set run.cycles=400"
	const job = " --set workload.kind=broadcast --set workload.bytes=64"
	dir, saved := t.TempDir(), t.TempDir()
	run(t, clitest.Args("campaign --set campaign.method=structural --shard 0/2 --out", saved)...)
	emitted := map[*table.Schema][]string{}
	for _, c := range []struct {
		table.Command
		flags    string
		variants []string // between them, they fill every table
	}{
		{table.Inspect, "", []string{"--set nodes.layout=simple --set nodes.vns=2", "paper-table2"}},
		{table.Route, "--from 1 --to 2", []string{"--set topology.kind=file --set topology.path=../../../topology/testdata/parallel.edges"}},
		{table.Run, "", []string{"fail-and-repair --set run.window=1000", "--table flows" + short, "deadlock", "--set traffic.load=saturation --set topology.kind=ring --set topology.size=8"}},
		{table.Replay, "0", []string{short, job}},
		{table.Campaign, "", []string{
			"--set campaign.trials=8" + job,
			"worst-faults --set campaign.method=emulate --set campaign.count=1" + short,
			"checkpoints --set campaign.trials=8",
			"--set campaign.trials=2 --set traffic.load=saturation --set topology.rank=1",
			"--set campaign.trials=8 --set run.settle=1 --set campaign.probability=0.02" + short,
			"lifetime --set campaign.trials=64 --set campaign.mttr=24h --set nodes.layout=switched", "lifetime-intermittent --set campaign.trials=2",
		}},
		{table.Compare, "--case hybrid --case simple --set topology.rank=1 --set campaign.trials=1000" + short, []string{
			`--set protocols=[{"kind":"task-farm"}]`, "--set sizing.terminals=3", job,
			"--set campaign.model=lifetime --set campaign.mission=1y --set campaign.mttf=100y --set campaign.mttr=1h --set campaign.precision=0.5",
		}},
		{table.Verify, "", []string{"verify-sync"}},
		{table.Optimize, "--out " + dir, []string{"--budget 150 --effort 0.001 --set topology.rank=1 --set campaign.trials=1000" + short}},
		{table.Status, "", []string{saved}},
		{table.Examples, "", []string{""}},
	} {
		schemas := append(slices.Clone(c.Tables), table.NotesTable)
		for _, variant := range c.variants {
			for name, columns := range tables(t, clitest.Args(c.Name+" "+c.flags+" "+variant)) {
				at := slices.IndexFunc(schemas, func(s *table.Schema) bool { return s.Name == name })
				if at >= 0 {
					emitted[schemas[at]] = append(emitted[schemas[at]], columns...)
				} else if protocolColumns()[name] == nil { // those have a test of their own
					t.Errorf("%s gives the table %s, which it does not declare", c.Name, name)
				}
			}
		}
	}
	for _, s := range table.Schemas() {
		for _, mismatch := range mismatches(s, emitted[s]) {
			t.Error(mismatch)
		}
	}
}

func TestEveryTableCanBeAskedForInEveryFormat(t *testing.T) {
	t.Parallel()
	const small = ` --set protocols=[{"kind":"phase-sync"}] --set topology.rank=1 --set run.warmup=0 --set run.cycles=200 --set campaign.trials=2`
	for _, command := range []string{"inspect", "route --from 0 --to 1", "run", "campaign", "campaign --replay 0", "compare --case hybrid --set traffic.load=0", "verify"} {
		for _, name := range offers(t, command+small+" --table ") {
			args := clitest.Args(command+small, "--table", name)
			for _, format := range []string{"table", "markdown", "csv", "latex"} {
				run(t, append(args, "--format", format)...)
			}
			if _, ok := tables(t, args)[name]; !ok {
				t.Errorf("%s does not give %s", command, name)
			}
		}
	}
}

func TestProtocolsEmitTheDeclaredColumnsAndNoOthers(t *testing.T) {
	t.Parallel()
	for kind, columns := range protocolColumns() {
		once, summed := table.ProtocolSchemas(kind, columns)
		for command, s := range map[string]*table.Schema{"run": once, "campaign --set campaign.trials=2": summed} {
			emitted := tables(t, clitest.Args(command+" --set traffic.load=0 --set run.cycles=2000", "--set", "protocols=[{kind: "+kind+"}]"))[kind]
			for _, mismatch := range mismatches(s, emitted) {
				t.Errorf("%s: %s", command, mismatch)
			}
		}
	}
}
