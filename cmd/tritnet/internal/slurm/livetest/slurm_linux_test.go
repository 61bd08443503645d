package livetest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/clitest"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/tooltest"
)

func TestMain(m *testing.M) {
	clitest.Serve()
	if os.Getuid() != 0 {
		tooltest.SkipAll("the Slurm test", "only root can start Slurm's daemons")
		return
	}
	tooltest.Main(m, "the Slurm test", "sbatch", "slurmctld", "slurmd", "munged")
}

var check, args, run = clitest.Check, clitest.Args, clitest.Run

func logs(t *testing.T, dir, prefix string) (all string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join(dir, "slurm"))
	check(t, err)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), prefix) {
			text, _ := os.ReadFile(filepath.Join(dir, "slurm", e.Name()))
			all += string(text)
		}
	}
	return all
}

func TestACancelledTaskIsResubmittedAndTheResultIsTheSame(t *testing.T) {
	const experiment = " paper-campaign --set nodes.layout=hybrid --set run.cycles=2000 --set campaign.trials=200 "
	dir := filepath.Join(t.TempDir(), "it's \"my\" 100%j\nfolder")
	startCluster(t) // after the folder, so that its jobs end before that is removed
	submit := args("submit"+experiment+"--shards 4 --cpus 2 --partition main --time 5 --mem 100M --sbatch=--quiet --out", dir)

	// The jobs are held, so that the queue stands still. MaxArraySize is 3, so there are two arrays and the merge.
	held := func(more string) (first, second, merge string) {
		said := run(t, 0, slices.Concat(submit, args("--sbatch=--hold "+more))).Stdout
		ids := regexp.MustCompile(`4 of 4 shards.* array (\d+), (\d+)\n.* job (\d+)`).FindStringSubmatch(said)
		return ids[1], ids[2], ids[3]
	}

	// A task that is cancelled while it runs saves its work. This one would take minutes,
	// and no more, since it would outlive a test that is killed.
	endless, _, _ := held("--set campaign.trials=1e6")
	slurm(t, "scontrol", "release", endless+"_1")
	clitest.Await(t, "the task has saved some trials", func() bool {
		entries, _ := os.ReadDir(filepath.Join(dir, "blocks"))
		return len(entries) > 0
	})
	// It is requeued and held, and so must not be submitted twice.
	slurm(t, "scontrol", "requeuehold", "State=SpecialExit", endless+"_1")
	clitest.Await(t, "the task is held", func() bool {
		return strings.Contains(slurm(t, "squeue", "--states=all", "--array", "--noheader", "--format=%T"), "SPECIAL_EXIT")
	})
	run(t, 0, slices.Concat(submit, args("--set campaign.trials=1e6")), "is in the queue")
	slurm(t, "scancel", "--partition=main")
	awaitEmptyQueue(t)
	if said := logs(t, dir, endless+"_1"); !strings.Contains(said, "the finished work is saved") {
		t.Fatalf("the cancelled task said %q", said)
	}

	first, second, merge := held("")
	run(t, 0, submit, "is in the queue")
	slurm(t, "scancel", first+"_1")
	slurm(t, "scontrol", "release", strings.Join([]string{first + "_0", first + "_2", second, merge}, ","))
	awaitEmptyQueue(t)
	if said := logs(t, dir, "merge"); !strings.Contains(said, "of 4 shards, these are not done: 1;") {
		t.Fatalf("the merge said %q", said)
	}

	if said := run(t, 0, submit).Stdout; !strings.Contains(said, "submitted 1 of 4 shards (1)") {
		t.Fatal(said)
	}
	awaitEmptyQueue(t)
	if want := run(t, 0, args("campaign"+experiment)).Stdout; !strings.Contains(logs(t, dir, "merge"), want) {
		t.Errorf("the merge jobs said\n%s\nwant\n%s", logs(t, dir, "merge"), want)
	}
	if nodes := slurm(t, "squeue", "--states=COMPLETED", "--noheader", "--format=%N/%C"); !strings.Contains(nodes, "n1/2") || !strings.Contains(nodes, "n2/2") {
		t.Errorf("the jobs had the nodes and CPUs %q", nodes)
	}
	run(t, 0, submit, "all is done")
}
