package cli_test

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/cli"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/clitest"
)

const twoCampaigns = "campaign --set campaign.method=structural --set campaign.trials=100 --sweep nodes.layout=simple,hybrid --table campaign "

func TestChosenColumnsFollowTheLabelsInEveryFormat(t *testing.T) {
	const line = twoCampaigns + "--columns survival,cost,nodes.layout,survival_low --format "
	for format, want := range map[string]string{
		"csv":      "nodes.layout,survival,survival_low,survival_high,cost\n",
		"markdown": "| nodes.layout | survival | survival_low | survival_high | cost |\n",
		"table":    " nodes.layout survival cost\n",
		"latex":    "\nlayout & survival probability & cost \\\\\n",
	} {
		lines := strings.Split(run(t, clitest.Args(line+format)...), "\n")
		for i := range lines {
			lines[i] = strings.Join(strings.Fields(lines[i]), " ")
		}
		if got := strings.Join(lines, "\n"); !strings.Contains(got, strings.TrimLeft(want, " ")) {
			t.Errorf("%s: no %q in\n%s", format, want, got)
		}
	}
	var result struct {
		Tables map[string][]map[string]json.RawMessage
	}
	clitest.Check(t, json.Unmarshal([]byte(run(t, clitest.Args(line+"json")...)), &result))
	if rows := result.Tables["campaign"]; len(result.Tables) != 2 || len(rows) != 2 || len(rows[0]) != 5 {
		t.Error(result.Tables)
	}
}

func TestMergeChoosesColumnsAsTheCommandDoesAndTheFolderKeepsAll(t *testing.T) {
	const choice = " --columns cost,survival --format csv"
	dir := filepath.Join(t.TempDir(), "out")
	direct := run(t, clitest.Args(twoCampaigns+choice, "--out", dir)...)
	if merged := run(t, clitest.Args("merge --table campaign"+choice, dir)...); merged != direct {
		t.Errorf("merge gives\n%s\nand the command\n%s", merged, direct)
	}
	if whole := run(t, "merge", dir, "--format", "csv"); !strings.Contains(whole, "estimator") {
		t.Error(whole)
	}
	if got := run(t, clitest.Args("status --table points --columns trials_done --format csv", dir)...); got != "nodes.layout,trials_done\nsimple,100\nhybrid,100\n" {
		t.Error(got)
	}
	stored := filepath.Join(t.TempDir(), "out")
	run(t, "inspect", "--out", stored)
	if got := run(t, clitest.Args("merge --table nodes --columns codes --format csv", stored)...); !strings.HasPrefix(got, "codes\nswitch/") {
		t.Error(got)
	}
	clitest.Run(t, 2, clitest.Args("merge --table machine --columns cots", stored), "did you mean cost?")
}

func TestAWrongColumnIsRefusedBeforeAnyWork(t *testing.T) {
	const endless = "campaign --set campaign.trials=1e7 "
	for line, want := range map[string]string{
		endless + "--columns cost":                                       "add --table with one of campaign, ",
		endless + "--table campaign --columns cost,":                     "with commas between them",
		endless + "--table campaign --columns survivl":                   "did you mean survival?",
		endless + "--table campaign --columns latency":                   "did you mean latency_mean or latency_p50",
		endless + "--table workload --columns finished":                  `no column "finished"`, // only a run's table of that name has it
		endless + "--table campaign --columns xyzzy":                     "docs/output.md lists",
		"campaign sync-scaling --table phase-sync --columns stabilised":  "did you mean stabilized",
		"submit --dry-run --out nowhere --table campaign --columns cots": "did you mean cost?",
	} {
		clitest.Run(t, 2, clitest.Args(line), want)
	}
	if script := run(t, clitest.Args("submit --dry-run --table campaign --columns cost,survival --out", t.TempDir())...); !strings.Contains(script, "--columns cost,survival") {
		t.Error(script)
	}
}

func TestAColumnThatTheExperimentDoesNotGiveIsEmptyWithANote(t *testing.T) {
	got := clitest.Run(t, cli.StatusResult, clitest.Args("run --set run.cycles=100 --table summary --columns saturation_load --format csv"), "gives no saturation_load")
	if want := "saturation_load,saturation_load_low,saturation_load_high\n,,\n"; got.Stdout != want {
		t.Errorf("got %q, want %q", got.Stdout, want)
	}
}

func TestTheLatencyOfASaturatedRunNeverStandsAlone(t *testing.T) {
	const line = "run --set traffic.pattern=worst --set run.cycles=2000 --table summary --columns latency_mean --format csv --sweep traffic.load=0.1,"
	for load, saturated := range map[string]bool{"0.2": false, "1": true} {
		if got := run(t, clitest.Args(line+load)...); strings.Contains(got, "outcome") != saturated || strings.HasSuffix(got, ",saturated\n") != saturated {
			t.Errorf("up to load %s:\n%s", load, got)
		}
	}
}

func TestJobsThatDifferByUnderOnePercentShareTheirPlace(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	got := run(t, clitest.Args("compare --set workload.kind=stencil --set workload.compute_cycles=100000 --set campaign.probability=0 --set campaign.trials=16 "+
		"--table workload --columns place,completion_cycles_p50 --format csv --set", "cases={a: {}, b: {network.link_cycles: 2}}", "--out", dir)...)
	rows, err := csv.NewReader(strings.NewReader(got)).ReadAll()
	if clitest.Check(t, err); rows[1][1] != "1" || rows[2][1] != "1" || rows[1][2] == rows[2][2] {
		t.Error(got)
	}
	report, err := os.ReadFile(filepath.Join(dir, "report.html"))
	if clitest.Check(t, err); strings.Contains(string(report), "The lowest median completion time is") {
		t.Error("the report names a winner")
	}
}
