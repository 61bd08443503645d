//go:build unix

package slurm_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/clitest"
)

var check, args, run = clitest.Check, clitest.Args, clitest.Run

const experiment = " --set campaign.method=structural --set campaign.parts=[proc] --set campaign.trials=200000 "

// mock is a folder with stand-ins for Slurm's commands, and the only one on PATH.
type mock struct {
	t   *testing.T
	dir string
}

func newMock(t *testing.T, config string) mock {
	m := mock{t, t.TempDir()}
	cat, err := exec.LookPath("cat")
	check(t, err)
	t.Setenv("PATH", m.dir)
	t.Setenv("MOCK", m.dir)
	m.command("sbatch", `n=1; while [ -e "$MOCK/$n.args" ]; do n=$((n+1)); done
printf '%s\0' "$@" > "$MOCK/$n.args"; `+cat+` > "$MOCK/$n.script"; echo "$n;cluster"`)
	m.command("scontrol", "echo '"+config+"'")
	m.command("squeue", "")
	return m
}

func (m mock) command(name, script string) {
	check(m.t, os.WriteFile(filepath.Join(m.dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o777))
}

// take returns the arguments and the script of each call of sbatch, and forgets them.
func (m mock) take() (calls [][]string) {
	for n := 1; ; n++ {
		name := filepath.Join(m.dir, fmt.Sprint(n))
		text, err := os.ReadFile(name + ".args")
		if err != nil {
			return calls
		}
		script, _ := os.ReadFile(name + ".script")
		calls = append(calls, strings.Split(string(text)+string(script), "\x00"))
		check(m.t, os.Remove(name+".args"))
	}
}

func option(call []string, name string) string {
	for _, arg := range slices.Backward(call) {
		if value, ok := strings.CutPrefix(arg, "--"+name+"="); ok {
			return value
		}
	}
	return ""
}

func (m mock) expect(want ...string) [][]string {
	m.t.Helper()
	var got []string
	calls := m.take()
	for _, call := range calls {
		got = append(got, option(call, "array")+option(call, "dependency"))
	}
	if !slices.Equal(got, want) {
		m.t.Fatalf("got %q, want %q", got, want)
	}
	return calls
}

func shell(t *testing.T, script string, env ...string) {
	t.Helper()
	c := exec.Command("/bin/sh", "-c", script)
	c.Env = append(os.Environ(), env...)
	if out, err := c.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s\n%s", err, out, script)
	}
}

func TestArraysKeepWithinTheClustersLimits(t *testing.T) {
	m := newMock(t, "")
	for config, want := range map[string][]string{
		"MaxArraySize            = 1001":                                            {"0-1000", "0-1000", "0-497", "afterany:1:2:3"},
		"MaxArraySize = 100001\nSchedulerParameters = defer,max_array_tasks=2000,x": {"0-1999", "0-499", "afterany:1:2"},
		"nothing of use": {"0-1000", "0-1000", "0-497", "afterany:1:2:3"},
	} {
		m.command("scontrol", "echo '"+config+"'")
		run(t, 0, args("submit --shards 2500 --out", t.TempDir(), "--set", "campaign.trials=1e6"))
		m.expect(want...)
	}
	m.command("scontrol", "echo 'MaxArraySize = 0'")
	run(t, 1, args("submit --out", t.TempDir()), "no job arrays")
}

func TestTheDryRunWritesNothingAndItsScriptSubmitsTheSameJobs(t *testing.T) {
	m := newMock(t, "MaxArraySize = 2")
	for _, name := range []string{"it's \"my\" 100%j $(false) `false`\nEND\n#SBATCH -x", `back\slash %j`} {
		dir := filepath.Join(t.TempDir(), name)
		line := args("submit"+experiment+"--shards 3 --partition p --account a --time 5 --mem 1G --cpus 3 --out", dir, "--sbatch=--comment=a 'b'")
		script := run(t, 0, append(line, "--dry-run")).Stdout
		if _, err := os.Stat(dir); err == nil || m.take() != nil {
			t.Fatal("the dry run wrote or submitted something")
		}
		shell(t, script)
		scripted := m.take()
		run(t, 0, line)
		calls := m.expect("0-1", "0", "afterany:1:2")
		if !slices.EqualFunc(calls, scripted, slices.Equal) {
			t.Fatalf("got %q, and from the script %q", calls, scripted)
		}
		for name, want := range map[string]string{"partition": "p", "account": "a", "time": "5", "mem": "1G", "cpus-per-task": "3", "comment": "a 'b'"} {
			if option(calls[0], name) != want || option(calls[2], name) != want {
				t.Errorf("--%s is not %s in %q", name, want, calls)
			}
		}
		for _, task := range [][2]int{{0, 0}, {0, 1}, {1, 0}, {2, 0}} {
			call := calls[task[0]]
			shell(t, call[len(call)-1], "SLURM_CPUS_ON_NODE=3", fmt.Sprint("SLURM_ARRAY_TASK_ID=", task[1]))
		}
		if run(t, 0, args("merge --format json", dir)).Stdout != run(t, 0, args("campaign --format json"+experiment)).Stdout {
			t.Error("the jobs give another result")
		}
		run(t, 0, line, "all is done")
		m.expect()
	}
}

func TestOnlyWhatIsNeitherDoneNorQueuedIsSubmitted(t *testing.T) {
	m, dir := newMock(t, "MaxArraySize = 4"), t.TempDir()
	line := args("submit"+experiment+"--out", dir)
	run(t, 0, append(line, "--shards", "8"))
	calls := m.expect("0-3", "0-3", "afterany:1:2")
	run(t, 0, args("campaign"+experiment+"--shard 0/4 --out", dir))
	second, merge := option(calls[1], "job-name"), option(calls[2], "job-name")
	stranger := regexp.MustCompile(`tritnet-\w+`).ReplaceAllString(second, "tritnet-0")
	m.command("squeue", fmt.Sprintf(
		"echo 'RUNNING 71 1 %s\nREQUEUE_HOLD 71 3 %[1]s\nCANCELLED 70 2 %[1]s\nPENDING 72 N/A %s\nRUNNING 73 0 %s\nRUNNING 74 N/A some job'", second, merge, stranger))
	run(t, 0, line)
	m.expect("2-3", "0,2", "afterany:71:1:2")
	run(t, 2, append(line, "--shards", "9"), "scancel 71")

	for _, shard := range []string{"1/4", "4/8", "6/8"} {
		run(t, 0, args("campaign"+experiment+"--shard "+shard+" --out", dir))
	}
	run(t, 0, line, "is in the queue")
	m.command("squeue", "echo no answer >&2; exit 1")
	run(t, 1, line, "squeue failed: no answer")
	m.command("squeue", "")
	m.command("sbatch", "echo invalid partition >&2; exit 1")
	run(t, 1, line, "sbatch failed: invalid partition")
	m.expect()
}

func TestAThrottleHoldsOverAllArrays(t *testing.T) {
	m := newMock(t, "MaxArraySize = 4")
	line := args("submit"+experiment+"--shards 10 --throttle 3 --sbatch=--quiet --sbatch=-Q --out", t.TempDir())
	shell(t, run(t, 0, append(line, "--dry-run")).Stdout)
	want := []string{"0-3%3", "0-3%3afterany:1", "0-1%3afterany:1:2", "afterany:1:2:3"}
	m.expect(want...)
	run(t, 0, line)
	for _, call := range m.expect(want...) {
		if slices.Contains(call, "--quiet") || slices.Contains(call, "-Q") || option(call, "open-mode") != "append" {
			t.Errorf("sbatch would print no id, or a requeue would empty the log: %q", call)
		}
	}
}

func TestUnderALimitOnSubmittedJobsEachTryGetsFurther(t *testing.T) {
	m, dir := newMock(t, ""), t.TempDir()
	accept, err := os.ReadFile(filepath.Join(m.dir, "sbatch"))
	check(t, err)
	refuse := func(patterns string) {
		m.command("sbatch", `case "$*" in `+patterns+`) echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1; esac`+"\n"+string(accept))
	}
	line := args("submit"+experiment+"--shards 8 --out", dir)
	refuse("*--array=0-7|*--array=0-3|*afterany*")
	run(t, 1, line, "no room for 6 more shards")
	m.expect("0-1")
	run(t, 0, args("campaign"+experiment+"--shard 0/4 --out", dir))
	run(t, 1, line, "no room for 0 more shards and the merge")
	m.expect("2-7")
	refuse("*")
	run(t, 1, line, "QOSMaxSubmitJobPerUserLimit")
	m.expect()
}

func TestATaskPlansForTheMemoryThatItWasGranted(t *testing.T) {
	m := newMock(t, "")
	t.Setenv("GOMEMLIMIT", "")
	line := args("submit --set topology.rank=8 --set campaign.trials=1 --shards 1 --out", t.TempDir())
	run(t, 2, append(line, "--mem", "100"), "limit of 0.0879 GiB")
	run(t, 0, append(line, "--mem", "2g"))
	task := m.take()[0]
	for _, grant := range []string{"SLURM_MEM_PER_NODE=40", "SLURM_MEM_PER_CPU=20"} {
		c := exec.Command("/bin/sh", "-c", task[len(task)-1])
		c.Env = append(os.Environ(), grant, "SLURM_CPUS_ON_NODE=2", "SLURM_ARRAY_TASK_ID=0")
		if out, err := c.CombinedOutput(); err == nil || !strings.Contains(string(out), "limit of 0.0352 GiB") {
			t.Errorf("with %s: %v, %s", grant, err, out)
		}
	}
}

func TestAJobThatSubmitsDoesNotPassOnItsGrant(t *testing.T) {
	m := newMock(t, "")
	m.command("sbatch", `[ -z "$SLURM_MEM_PER_NODE$SLURM_MEM_PER_CPU$SBATCH_ARRAY_INX" ] && echo 1`)
	for _, name := range []string{"SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU", "SBATCH_ARRAY_INX"} {
		t.Setenv(name, "64000")
	}
	line := args("submit"+experiment+"--sbatch=--mem-per-cpu=200 --out", t.TempDir())
	shell(t, run(t, 0, append(line, "--dry-run")).Stdout)
	run(t, 0, line)
}

func TestAPointThatCannotBeSpreadIsPointedOut(t *testing.T) {
	m := newMock(t, "")
	run(t, 0, args("submit --set campaign.method=structural --set campaign.precision=0.1 --out", t.TempDir()), "go to one shard each")
	if calls := m.take(); len(calls) != 2 || option(calls[0], "array") != "0" {
		t.Errorf("got %q", calls)
	}
}

func TestAMistakeIsFoundBeforeAnythingIsSubmitted(t *testing.T) {
	m, dir := newMock(t, ""), filepath.Join(t.TempDir(), "new")
	run(t, 2, args("submit --out", dir, "--set", "faults=[{fail: [proc/99]}]"), "proc/99")
	run(t, 2, args("submit --sbatch qos --out", dir), "--sbatch")
	run(t, 2, args("submit --sbatch=--array=0-63%10 --out", dir), "makes the array itself")
	run(t, 2, args("submit --command compare --out", dir), "--command")
	run(t, 2, args("submit"), "--out")
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was made")
	}
	m.expect()
}
