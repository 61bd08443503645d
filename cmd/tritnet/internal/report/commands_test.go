package report_test

import (
	"bytes"
	"encoding/csv"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/cli"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/browsertest"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/canvas"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/report"
	"github.com/tritnet/tritnet/configs"
)

var update = flag.Bool("update", false, "write the README's plot anew")

func tritnet(t testing.TB, args ...string) {
	t.Helper()
	var stderr strings.Builder
	if cli.Main(configs.Builtin(), args, io.Discard, &stderr) != cli.StatusResult {
		t.Fatalf("%s: %s", args, &stderr)
	}
}

// out runs a command line that has no quotes, and returns its results folder.
func out(t testing.TB, line string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "out")
	tritnet(t, append(strings.Fields(line), "--out", dir)...)
	return dir
}

func read(t testing.TB, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEachCommandGetsItsAnswerAndPlots(t *testing.T) {
	const structural = "campaign --set campaign.method=structural --set campaign.trials=200 "
	for _, c := range []struct{ line, says, plots string }{
		{"inspect paper-fig12", "performance of 8P against 9P", ""},
		{"inspect paper-table2", "The damaged graph has diameter 3", ""},
		{"inspect paper-fig6", "The damaged graph is in 2 pieces, and the machine in 1 island.", ""},
		{"inspect --sweep topology.rank=2..3", "Healthy diameter ranges from 2 hops (topology.rank = 2) to 3 hops", "cost diameter"},
		{"inspect --set sizing.terminals=64 --sweep topology.kind=excess,ring", "Cost ranges", "uniform-bound bisection-upper-bound"},
		{"route paper-fig6 --from=-3 --to=2", "takes 28 cycles from proc/-3(0) to proc/2(0), and passes 1 tunnel.", ""},
		{"run --set topology.kind=ring --set topology.size=16 --set run.cycles=1000 --sweep traffic.load=0.05,1", "not sustained is 1.", "latency accepted"},
		{"run deadlock", "deadlocked in 1", "latency"},
		{"run fail-and-repair --set topology.rank=3 --set traffic.load=0.02 --set run.window=500", "3 parts failed and 3 were repaired, in 3 events", "recovery-steps latency-by-phase throughput-over-time latency-over-time phases machine link-utilization"},
		{"run task-farm --set run.cycles=50001", "recovered in both runs with faults.", ""},
		{"run --set nodes.layout=direct --set faults=[{\"at\":1500,\"fail\":[proc/0]}]", "did not get over 1 of the events", ""},
		{"run --set nodes.layout=direct --set faults=[{\"at\":1500,\"fail\":[proc/3]}]", "8P against 9P when healthy.</li>\n<li>Lost at the end: node 3.", ""},
		{"run --set nodes.layout=direct --set faults=[{\"at\":1500,\"fail\":[proc/3]},{\"at\":4000,\"repair\":[proc/3]}]", "Lost for a time, and served again: node 3.</li>\n<li>Service fell to 6 nodes at cycle 1,500.", ""},
		{"run fail-and-repair --set traffic.load=0.01 --set topology.rank=3 --sweep seed=1,2", "recovered in both runs", "slowest-recovery"},
		{"campaign checkpoints --set campaign.trials=20", "Useful share", "mission-losses"},
		{"inspect --sweep nodes.layout=simple,hybrid --sweep topology.rank=2,3", "2 hops (simple, topology.rank = 2, and 1 other point)", ""},
		{"run --set run.cycles=500 --sweep traffic.load=0,0.1,0.2", "That leaves out 1 point with no such figure.", ""},
		{"run corrupted-sync --seed 1 --set traffic.load=0 --set protocols.phase-sync.phases=9", "Stabilization time is", "phase-changes"},
		{structural + "--sweep campaign.probability=0,0.01,0.1 --sweep nodes.layout=simple,hybrid", "the upper bound", "survival failure-probability cost-dependability"},
		{"campaign lifetime --set campaign.trials=200", "Mean time to failure", "reliability-over-time"},
		{"campaign lifetime --set campaign.trials=200 --set campaign.mission=30d", "the upper bound", "failure-over-time"},
		{"campaign sync-scaling --set campaign.trials=2 --sweep topology.rank=2,3 --case corrupted", "“holds” in 4 trials", "phase-sync-stabilization-cycles"},
		{"campaign paper-campaign --set nodes.layout=hybrid --replay 7", "a single trial", ""},
		{"compare --case direct --case hybrid --set traffic.load=0 --set campaign.trials=1000", "probability is that of “hybrid”", "cost-dependability mechanisms ranking"},
		{"compare --set sizing.terminals=27 --sweep topology.kind=excess,torus --set traffic.load=0 --set campaign.trials=1000", "Cost per terminal ranges", "cost-performance"},
		{"compare --set sizing.terminals=27 --set topology.rank=3 --sweep topology.kind=excess,debruijn --set traffic.load=0 --set campaign.trials=1000", "has fewer nodes to keep served (15 against 27)", ""},
		{"compare --case simple --case switched --set traffic.load=0 --set campaign.trials=1000", "Among those left at 0: “simple” loses its lead in cost to “switched” once costs.proc_port is above", ""},
		{"compare --case simple --case switched-advanced --set traffic.load=0", "to “simple” once campaign.probability.vns is above 0.01", "sensitivity"},
		{"compare --case simple --case switched-advanced --set traffic.load=0 --sweep topology.rank=2,3 --set campaign.trials=1000",
			"At rank 2, the design “simple” is nearly as dependable as “switched-advanced” for 29% less", ""},
		{"compare --case simple --case switched-advanced --set traffic.load=0 --set campaign.trials=200000", "rival: “simple” in cost and VNS degree;", ""},
		{"optimize --budget 400 --effort 0.01 --set traffic.load=0", "The best is design-1. It costs", "front front-performance machine"},
		{"optimize short-paths --effort 0.01 --sweep topology.rank=3", "hops, against 2.08 hops for the standard layouts.", "front-distance"},
		{"verify fifo-chain", "holds in all", ""},
		{"verify fifo-chain --set protocols.fifo-chain.relation=swapped", "is broken", ""},
	} {
		t.Run(c.line, func(t *testing.T) {
			dir := out(t, c.line)
			answer, _, _ := strings.Cut(string(read(t, dir, report.Page)), "<nav")
			if _, answer, _ = strings.Cut(answer, "<body>"); !strings.Contains(answer, c.says) || strings.Contains(answer, "NaN") {
				t.Errorf("no %q in\n%s", c.says, answer)
			}
			for name := range strings.FieldsSeq(c.plots) {
				read(t, dir, "plots", name+".svg")
				read(t, dir, "plots", name+".pdf")
			}
		})
	}
}

func TestACampaignAtOneLoadPlotsWhatIsAcceptedAgainstThePartsThatFail(t *testing.T) {
	const line = "campaign --set run.cycles=300 --set run.warmup=100 --set campaign.trials=2 --sweep campaign.probability=0,0.01 "
	for more, axis := range map[string]string{"--set campaign.parts=[switch-link]": "a link between switches", "--sweep campaign.parts=[proc],[switch]": "a part"} {
		if svg := read(t, out(t, line+more), "plots", "accepted.svg"); !bytes.Contains(svg, []byte("Fault probability of "+axis)) {
			t.Errorf("the axis does not name %s", axis)
		}
	}
}

func TestACaseKeepsItsColourWhenOthersAreLeftOut(t *testing.T) {
	const line = "compare --set traffic.load=0 --set campaign.trials=100 --case simple --case hybrid"
	dir := out(t, line)
	first := read(t, dir, "plots", "cost-dependability.svg")
	for place, want := range []bool{false, true, false, false, true} { // of the five layouts
		c := canvas.Palette[place]
		if hex := fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B); place != 3 && bytes.Contains(bytes.ToLower(first), []byte(hex)) != want { // text is black too
			t.Errorf("colour %d: want %v", place, want)
		}
	}
	for _, command := range []string{"merge", "report"} {
		if tritnet(t, command, dir); !bytes.Equal(first, read(t, dir, "plots", "cost-dependability.svg")) {
			t.Errorf("%s draws another plot", command)
		}
	}
}

func TestASearchShowsItsWinnerAsItsFileHasIt(t *testing.T) {
	dir := out(t, "optimize --budget 400 --effort 0.01 --set traffic.load=0")
	page, file := string(read(t, dir, report.Page)), string(read(t, dir, "designs", "design-1.yaml"))
	if !strings.Contains(page, `href="designs/design-1.yaml"`) || !strings.Contains(page, "The machine: design-1, ") {
		t.Error("the page does not link or draw the winner")
	}
	nodes, err := csv.NewReader(bytes.NewReader(read(t, dir, "winner.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	backed := 0
	for _, n := range nodes[1:] {
		if backups := strings.Fields(n[len(n)-1]); len(backups) > 0 {
			backed++
			if want := n[0] + ": [" + strings.Join(backups, ", ") + "]"; !strings.Contains(file, want) {
				t.Errorf("no %s in\n%s", want, file)
			}
		}
	}
	if text := read(t, dir, "winner.csv"); bytes.Contains(text, []byte("'")) || !bytes.Contains(text, []byte("node/")) {
		t.Errorf("its tunnels are missing, or need a guard:\n%s", text)
	}
	if backed == 0 {
		t.Error("the winner has no backups")
	}
}

func TestASweepReplaysEachDesignUnderTheSameLoads(t *testing.T) {
	page := string(read(t, out(t, "run --set run.cycles=100 --set run.warmup=0 --sweep nodes.layout=simple,switched,hybrid --sweep traffic.load=0.01,0.02,0.03"), report.Page))
	for _, layout := range []string{"simple", "switched", "hybrid"} {
		for _, load := range []string{"0.01", "0.03"} {
			if !regexp.MustCompile("<summary>nodes.layout=" + layout + ",? traffic.load=" + load).MatchString(page) {
				t.Errorf("%s is not replayed at %s", layout, load)
			}
		}
	}
}

func TestInABrowserARunsReportPlaysItsReplayAndSorts(t *testing.T) {
	p := browsertest.Open(t, read(t, out(t, "run fail-and-repair"), report.Page))
	p.Click(".replay-play")
	p.Wait(`document.querySelector(".replay-cycle").value > 0`)
	p.Click(".replay-play")
	p.Click(`.replay [data-kind="fault"]`)
	p.Wait(`Math.abs(document.querySelector(".replay-cycle").value - 3000) < 200`)
	p.Click("#table-recovery th button")
	p.Click("#table-recovery th button")
	if first := p.Text("#table-recovery td"); first != "9000" {
		t.Errorf("the last event is at %s", first)
	}
	p.Screenshot("report-laptop")
	p.Resize(browsertest.Phone)
	if width := browsertest.Eval[int](p, "document.documentElement.scrollWidth"); width > browsertest.Phone {
		t.Errorf("the page is %d pixels wide on a phone", width)
	}
	p.Screenshot("report-phone")
}

func TestTheREADMEsPlotIsWhatItsCommandGives(t *testing.T) {
	const (
		command = "campaign rare-events --set topology.rank=3 --sweep nodes.layout=simple,switched,hybrid --sweep campaign.probability=1e-6,1e-5,1e-4,1e-3,1e-2"
		image   = "../../../../docs/images/failure-probability.svg"
	)
	got := read(t, out(t, command), "plots", filepath.Base(image))
	if *update {
		if err := os.WriteFile(image, got, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(got, read(t, image)) {
		t.Error("the plot has changed; look at it after `go test ./cmd/tritnet/internal/report -run README -update`")
	}
}

// BenchmarkReport times `tritnet report` on sweeps of 1,000 points, which also reads the result and writes the CSV files.
func BenchmarkReport(b *testing.B) {
	steps := func(n int) string {
		values := make([]string, n)
		for i := range values {
			values[i] = fmt.Sprint(float64(i+1) / float64(2*n))
		}
		return strings.Join(values, ",")
	}
	const (
		layouts  = " --sweep nodes.layout=direct,simple,switched,switched-advanced,hybrid --sweep seed=1..4"
		campaign = "campaign --set campaign.method=structural --set campaign.trials=1000 "
	)
	for _, c := range []struct{ name, line string }{
		{"run/one-key", "run paper-table2 --set run.cycles=1000 --table links --sweep traffic.load=" + steps(1000)},
		{"run/three-keys", "run fail-and-repair --set run.cycles=9000 --sweep traffic.load=" + strings.ReplaceAll(steps(50), "0.", "0.0") + layouts},
		{"campaign/one-key", campaign + "--sweep campaign.probability=" + steps(1000)},
		{"campaign/three-keys", "campaign paper-campaign --set campaign.trials=4 --sweep campaign.probability=" + strings.ReplaceAll(steps(50), "0.", "0.0") + layouts},
		{"campaign/lifetime", "campaign lifetime --set campaign.trials=100 --set campaign.steps=20 --sweep seed=1..250"},
	} {
		b.Run(c.name, func(b *testing.B) {
			dir := out(b, c.line)
			for b.Loop() {
				tritnet(b, "report", dir)
			}
			b.ReportMetric(float64(len(read(b, dir, report.Page)))/1e6, "MB")
		})
	}
}
