package ranks_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults/internal/ranks"
	"github.com/tritnet/tritnet/internal/goal"
	"github.com/tritnet/tritnet/switchnet"
)

// playSchedule runs a GOAL file where a message of s bytes takes 7 + (s - 1) cycles of a nanosecond.
// The buffers are so large that a message which waits for its receiver holds up no other.
func playSchedule(t *testing.T, text string) *ranks.Job {
	t.Helper()
	s, err := goal.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	c := switchnet.DefaultConfig()
	c.FlitBytes, c.BufferFlits = 1, 4096
	job := play(t, crossbar(t, s.Ranks()), c, ranks.Spec{Program: goal.Program(s, 1), Iterations: 1})
	return job
}

func TestSchedulesTakeTheirTimes(t *testing.T) {
	const answer = "r: recv 10b from -1 tag -1\nw: calc 500\nw requires r"
	for name, c := range map[string]struct {
		first, second string
		want          switchnet.Cycle
	}{
		"one cpu":                     {"calc 100\ncalc 30", "", 130},
		"two cpus":                    {"calc 100\ncalc 30 cpu 1", "", 100},
		"requires":                    {"a: calc 100\nb: calc 30 cpu 1\nb requires a", "", 130},
		"irequires":                   {"a: calc 100\nb: calc 130 cpu 1\nb irequires a", "", 130},
		"a send goes first":           {"calc 100\nsend 10b to 1", answer, 516},
		"a send waits for its cpu":    {"a: calc 100\ns: send 10b to 1\ns irequires a", answer, 616},
		"a posted receive has begun":  {"r: recv 1b from 1\ns: send 1b to 1\ns irequires r", "r: recv 1b from 0\ns: send 1b to 0\ns requires r", 14},
		"a tag passes an earlier one": {"send 1b to 1 tag 4294967296\nsend 100b to 1", "a: recv 1b from 0\nb: recv 1b from 0 tag 4294967296\nw: calc 50\nw requires a", 157},
	} {
		if got := playSchedule(t, "num_ranks 2\nrank 0 {\n"+c.first+"\n}\nrank 1 {\n"+c.second+"\n}").Result(); !got.Finished || got.Completion != c.want {
			t.Errorf("%s: %+v, want %d cycles", name, got, c.want)
		}
	}
}

func TestADeadlockedScheduleNamesLabelsAndLines(t *testing.T) {
	job := playSchedule(t, `num_ranks 2
		rank 0 { get: recv 1b from 1 tag 12000010300
			put: send 1b to 1
			put requires get }
		rank 1 { get: recv 1b from -1
			put: send 1b to 0 tag 12000010300
			put requires get }`)
	if want := "rank 0 get (line 2) from 1 with tag 12000010300; rank 1 get (line 5) from any with tag 0"; !strings.HasSuffix(job.Stuck(), want) {
		t.Error(job.Stuck())
	}
}

// TRITNET_LOGGOPSIM names a folder with the programs schedgen, txt2bin and LogGOPSim.
func TestAgainstLogGOPSim(t *testing.T) {
	folder := os.Getenv("TRITNET_LOGGOPSIM")
	if folder == "" {
		t.Skip("TRITNET_LOGGOPSIM is not set")
	}
	scratch := t.TempDir()
	run := func(name, args string) string {
		command := exec.CommandContext(t.Context(), filepath.Join(folder, name), strings.Fields(args)...)
		command.Dir = scratch
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", name, err, out)
		}
		return string(out)
	}
	for _, pattern := range strings.Fields(`binomialtreereduce binarytreebcast binomialtreebcast nwaydissemination pipelinedring pipelinedringdep
		doublering gather scatter linbarrier dissemination random_bisect random_bisect_fd_sym linear_alltoall linear_alltoallv allreduce_recdoub`) {
		for _, size := range []string{"-s 16 -d 4096 --segmentsize 512", "-s 64 -d 64 --segmentsize 8"} {
			run("schedgen", "-o s.goal --nway 3 -p "+pattern+" "+size)
			run("txt2bin", "-i s.goal -o s.bin")
			out := run("LogGOPSim", "-f s.bin -b -L 7 -o 0 -O 0 -g 1 -G 1 -S 2000000000")
			found := regexp.MustCompile(`finishing time at host \d+: (\d+)`).FindStringSubmatch(out)
			if found == nil {
				t.Fatalf("%s: %s", pattern, out)
			}
			want, _ := strconv.ParseFloat(found[1], 64)
			text, err := os.ReadFile(filepath.Join(scratch, "s.goal"))
			if err != nil {
				t.Fatal(err)
			}
			got := playSchedule(t, string(text)).Result()
			off := float64(got.Completion)/want - 1
			t.Logf("%s %s: %d against %.0f ns, %+.1f%%", pattern, size, got.Completion, want, 100*off)
			// LogGOPSim's processors cannot compute while a message comes in, and this pattern overlaps the two.
			alike := pattern != "nwaydissemination"
			if !got.Finished || alike && math.Abs(off) > 0.1 {
				t.Errorf("%s is off by more than 10%%", pattern)
			}
		}
	}
}
