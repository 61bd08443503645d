package folder_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/clitest"
)

func TestMain(m *testing.M) {
	clitest.Serve()
	m.Run()
}

var check, args, run = clitest.Check, clitest.Args, clitest.Run

const (
	// Its means are sums of fractions, which show any other grouping in their last digits.
	missions = "campaign lifetime --set nodes.layout=hybrid --set campaign.trials=1500 --format json"
	sweep    = "campaign --set campaign.method=structural --set campaign.parts=[proc] --sweep campaign.probability=0.1,0.2 --format json"
)

// contents reads all files below a folder.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			text, err := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(text)
			return err
		}
		return err
	}))
	return files
}

// results leaves out the blocks, whose files depend on how the work was divided.
func results(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := contents(t, dir)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, "blocks/") })
	return files
}

func sameFiles(t *testing.T, got, want map[string]string) {
	t.Helper()
	for name := range maps.Keys(got) {
		if text, ok := want[name]; !ok || text != got[name] {
			t.Errorf("%s differs or should not be there", name)
		}
	}
	if len(got) != len(want) {
		t.Errorf("got %v, want %v", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, []byte(text), 0o666))
}

func blockFiles(dir string) []string {
	paths, _ := filepath.Glob(filepath.Join(dir, "blocks", "*"))
	return paths
}

type progress struct {
	Complete bool
	Result   string
	Done     int64 `json:"trials_done"`
}

func statusOf(t *testing.T, dir string) progress {
	t.Helper()
	var out struct{ Tables struct{ Status []progress } }
	check(t, json.Unmarshal([]byte(run(t, 0, args("status --format json", dir)).Stdout), &out))
	return out.Tables.Status[0]
}

func TestEveryCommandWritesAFolderThatCanBeRedrawnAndRunAgain(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "home/ring.edges", "0 1\n1 2\n2 0\n")
	write(t, "home/packets.csv", "0,0,1\n9,1,2\n")
	write(t, "home/x.yaml", "topology: {kind: file, path: ring.edges}\ntraffic: {pattern: trace, trace: packets.csv}\n"+
		"run: {warmup: 0, cycles: 100}\ncampaign: {trials: 5}\n")
	lines := map[string]string{
		"inspect": "", "route": "--from=0 --to=1", "run": "--table timeline", "campaign": "", "compare": "", "campaign --replay=3": "",
	}
	printed := map[string]string{}
	for command, flags := range lines {
		line := command + " home/x.yaml --format markdown " + flags
		if printed[command] = run(t, 0, args(line)).Stdout; run(t, 0, args(line, "--out", "!"+command)).Stdout != printed[command] {
			t.Errorf("%s prints something else with --out", command)
		}
	}
	check(t, os.RemoveAll("home"))
	for command, flags := range lines {
		dir, asked := "!"+command, map[bool]string{true: flags}[command == "run"]
		want := contents(t, dir)
		var drawn map[string]string
		check(t, json.Unmarshal([]byte(want["written.json"]), &drawn))
		if drawn["report.html"] == "" || drawn["notes.csv"] == "" {
			t.Errorf("%s draws %v", command, drawn)
		}
		for name := range drawn {
			check(t, os.Remove(filepath.Join(dir, name)))
		}
		run(t, 0, args("report", dir))
		sameFiles(t, contents(t, dir), want)
		for _, again := range [][]string{
			args("merge --format markdown "+asked, dir), args(command+" --format markdown "+flags, dir+"/experiment.yaml", "--out", dir),
		} {
			if run(t, 0, again).Stdout != printed[command] {
				t.Errorf("%v prints something else", again)
			}
		}
		sameFiles(t, contents(t, dir), want)
	}
}

func TestAFolderThatHoldsSomethingElseIsLeftAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "theirs/campaign.csv", "mine")
	run(t, 0, args(sweep+" --out ours"))
	run(t, 0, args("route --from=0 --to=1 --out route"))
	before := contents(t, ".")
	const endless = " --set campaign.trials=1e12" // so that a refusal after the work would never come
	for line, text := range map[string]string{
		sweep + endless + " --out theirs":                             "not tritnet's",
		sweep + endless + " --out theirs/campaign.csv":                "no folder",
		sweep + endless + " --out ours --seed 2":                      "another experiment",
		sweep + endless + " --out ours --set campaign.probability=.1": "1 points that this one lacks",
		sweep + " --out ours --sweep topology.rank=2,99":              "rank",
		sweep + " --out new --set faults=[{fail:\t[proc/99]}]":        "",
		sweep + " --shard 0/2":                                        "--out",
		sweep + " --out new --shard 2/2":                              "I/N",
		"campaign --replay 0 --shard 0/2 --out new":                   "leave out --shard",
		"inspect --out ours":                                          "`campaign`, not of `inspect`",
		"route --from=0 --to=2 --out route":                           "--to=1",
		"report theirs":                                               "no results folder",
		"status nowhere":                                              "no results folder",
	} {
		run(t, 2, strings.Split(line, " "), text)
	}
	sameFiles(t, contents(t, "."), before)
}

func TestUsersFilesStayAndStaleOnesGo(t *testing.T) {
	dir := t.TempDir()
	line := args("run --set run.cycles=100 --out", dir)
	run(t, 0, line)
	want := results(t, dir)
	run(t, 0, append(line, "--table", "timeline"))
	if results(t, dir)["timeline.csv"] == "" {
		t.Fatal("there is no timeline.csv")
	}
	for _, name := range []string{"paper.csv", "plots/mine.svg"} {
		want[name] = "mine"
		write(t, filepath.Join(dir, name), "mine")
	}
	// Another computer may still be writing the second.
	write(t, filepath.Join(dir, ".tritnet-ABANDONED"), "half a file")
	check(t, os.Chtimes(filepath.Join(dir, ".tritnet-ABANDONED"), time.Time{}, time.Now().Add(-2*time.Hour)))
	want[".tritnet-ELSEWHERE"] = "half a file"
	write(t, filepath.Join(dir, ".tritnet-ELSEWHERE"), "half a file")
	run(t, 0, line)
	sameFiles(t, results(t, dir), want)

	write(t, filepath.Join(dir, "timeline.csv"), "mine")
	if run(t, 2, append(line, "--table", "timeline"), "timeline.csv is not tritnet's").Stdout == "" || results(t, dir)["timeline.csv"] != "mine" {
		t.Error("the result or the user's file is lost")
	}
}

func TestAnExperimentCanBeExtended(t *testing.T) {
	dir, fresh := t.TempDir(), t.TempDir()
	run(t, 0, args(sweep+" --out", dir))
	more := sweep + " --sweep campaign.probability=0.05,0.2,0.1 --set campaign.trials=3000 --set name=more --out"
	more = strings.Replace(more, "--sweep campaign.probability=0.1,0.2", "", 1)
	run(t, 0, args(more, dir, "--shard", "2/3"))
	if got := statusOf(t, dir); got.Complete || got.Result != "outdated" || got.Done < 2*960+2900 {
		t.Errorf("got %+v", got)
	}
	if run(t, 0, args(more, dir)).Stdout != run(t, 0, args(more, fresh)).Stdout {
		t.Error("the extended result differs")
	}
	sameFiles(t, results(t, dir), results(t, fresh))
}

func TestAGrowingSweepOfRunsKeepsItsRuns(t *testing.T) {
	dir := t.TempDir()
	const line = "run --set run.warmup=0 --set run.cycles=50 --format json --sweep"
	run(t, 0, args(line, "seed=101..108", "--out", dir))
	run(t, 0, args(line, "seed=101..160", "--out", dir, "--shard", "0/100000"))
	if got := strings.Count(run(t, 0, args("status --table points --format csv", dir)).Stdout, ",true,"); got != 8 {
		t.Errorf("%d of 8 runs were kept", got)
	}
	if run(t, 0, args(line, "seed=160,101..159", "--out", dir)).Stdout != run(t, 0, args(line, "seed=160,101..159")).Stdout {
		t.Error("the result differs")
	}
}

func TestShardsInOneFolderOrInManyGiveTheSameBytes(t *testing.T) {
	whole, shared, copied := t.TempDir(), filepath.Join(t.TempDir(), "new"), t.TempDir()
	want := run(t, 0, args(missions+" --out", whole)).Stdout
	var all []*clitest.Process
	for _, shard := range []string{"0/2", "1/3", "2/3", "2/3", "3/7", "99/100"} {
		all = append(all, clitest.Start(t, args(missions+" --shard "+shard+" --out", shared)))
	}
	for _, p := range all {
		p.Finish().Expect(t, 0)
	}
	for i, shard := range []string{"0/3", "2/3", "0/3", "1/3"} {
		if i == 3 {
			run(t, 2, args("merge", copied), "gaps", "of 3 shards, these are not done: 1", "trials 512-1023")
		}
		own := t.TempDir()
		run(t, 0, args(missions+" --shard "+shard+" --out", own))
		for name, text := range contents(t, own) {
			write(t, filepath.Join(copied, name), text)
		}
	}
	for _, dir := range []string{shared, copied} {
		if run(t, 0, args("merge --format json", dir)).Stdout != want {
			t.Errorf("%s gives other bytes", dir)
		}
		sameFiles(t, results(t, dir), results(t, whole))
	}
}

func TestMergeGivesATableThatTheShardsWereNotAskedFor(t *testing.T) {
	dir := t.TempDir()
	run(t, 0, args(sweep+" --shard 0/1 --out", dir))
	if run(t, 0, args("merge --format json --table fatal_sets", dir)).Stdout != run(t, 0, args(sweep+" --table fatal_sets")).Stdout {
		t.Error("the tables differ")
	}
}

func TestMergeNamesWhatDoesNotBelong(t *testing.T) {
	other := t.TempDir()
	run(t, 0, args(sweep+" --seed 2 --out", other))
	foreign, _ := os.ReadFile(blockFiles(other)[0])
	old, _ := os.ReadFile(blockFiles("testdata/format-1")[0])
	for text, content := range map[string][]byte{"stray.blocks is of a different experiment": foreign, "stray.blocks is of engine version": old} {
		dir := t.TempDir()
		run(t, 0, args(sweep+" --out", dir))
		write(t, filepath.Join(dir, "blocks", "stray.blocks"), string(content))
		run(t, 2, args("merge", dir), text)
		run(t, 2, args(sweep+" --out", dir), text)
	}
	write(t, filepath.Join(other, "experiment.yaml"), "seed: 3\n")
	run(t, 2, args("merge", other), "experiment.yaml is not the experiment")
}

func TestDamageIsNamedAndOnlyItIsComputedAgain(t *testing.T) {
	want := run(t, 0, args(missions)).Stdout
	for name, c := range map[string]struct {
		damage func([]byte) []byte
		kept   bool // some of the file's own blocks
	}{
		"cut short":     {func(b []byte) []byte { return b[:len(b)-5] }, true},
		"a flipped bit": {func(b []byte) []byte { b[len(b)-9] ^= 4; return b }, true},
		"a cut index":   {func(b []byte) []byte { return b[:80] }, false},
		"a wrong index": {func(b []byte) []byte { b[90] ^= 1; return b }, false},
		"empty":         {func([]byte) []byte { return nil }, false},
	} {
		dir := t.TempDir()
		run(t, 0, args(missions+" --shard 0/2 --out", dir))
		victim := blockFiles(dir)[0]
		run(t, 0, args(missions+" --shard 1/2 --out", dir))
		content, _ := os.ReadFile(victim)
		write(t, victim, string(c.damage(content)))
		run(t, 2, args("merge", dir), victim+" is damaged")
		if done := statusOf(t, dir).Done; done < 1500-768 || done == 1500 || c.kept != (done > 1500-768) {
			t.Errorf("%s leaves %d trials", name, done)
		}
		run(t, 0, args(missions+" --shard 0/2 --out", dir), victim+" is damaged")
		if run(t, 0, args("merge --format json", dir)).Stdout != want {
			t.Errorf("%s changes the result", name)
		}
	}
}

func TestADamagedResultIsNotDrawn(t *testing.T) {
	dir := t.TempDir()
	run(t, 0, args(sweep+" --out", dir))
	want := contents(t, dir)
	write(t, filepath.Join(dir, "result.json"), strings.Replace(want["result.json"], ",1000,", ",1001,", 1))
	run(t, 2, args("report", dir), "result.json is damaged")
	run(t, 0, args("merge", dir))
	sameFiles(t, contents(t, dir), want)
}
